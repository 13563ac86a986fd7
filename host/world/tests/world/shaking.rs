//! Random changes to a world, of every kind that a mod can make. None may take the game down.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use towbar::{Side, Vec3};
use towbar_fixtures::Mods;
use towbar_world::{HasWorld, World};

/// Numbers from the tame to the ends of what fields allow.
const NUMBERS: [f32; 10] = [0.0, 1.0, -1.0, 0.5, 3.0, 0.01, 100.0, 1e4, -1e6, 1e7];

fn change(world: &mut World, [what, one, other, a, b, c]: [u8; 6]) -> towbar::Result {
    let all = Vec::from_iter(world.objects().filter(|&it| world.name(it) != Some("Ground")));
    if all.is_empty() {
        return world.spawn("Props/Crate", "Crate", Vec3::default()).map(drop);
    }
    let [object, other] = [one, other].map(|it| all[usize::from(it) % all.len()]);
    let [x, y, z] = [a, b, c].map(|it| NUMBERS[usize::from(it) % if what > 200 { 10 } else { 5 }]);
    let pick = |names: &[&'static str]| names[usize::from(a) % names.len()];
    let (other_id, vector) = (json!(world.id(other)), json!([x, y, z]));
    let mut put = |component: &str, fields: Value| {
        world
            .set(object, component, "", &fields)
            .or_else(|_| world.add_component(object, component, &fields))
    };
    match what % 20 {
        0 => put(
            "body",
            json!({ "kind": pick(&["dynamic", "dynamic", "kinematic", "fixed"]), "continuous": b > 128 }),
        ),
        1 => put("body", json!({ "mass": x, "velocity": vector, "angular_velocity": vector })),
        2 => put(
            "collider",
            json!({ "shape": pick(&["cuboid", "sphere", "capsule", "cylinder"]), "trigger": b > 200 }),
        ),
        3 => put("collider", json!({ "size": vector, "offset": vector, "bounce": 1 })),
        4..=6 => {
            let kind = pick(&["fixed", "hinge", "slider", "ball", "spring"]);
            put(
                "joint",
                json!({ "kind": kind, "to": other_id, "anchor": vector, "articulated": b > 100, "broken": false }),
            )
        }
        7 => put(
            "joint",
            json!({ "to": null, "motor": { "speed": x }, "limits": { "min": y, "max": z } }),
        ),
        8 => put("joint", json!({ "break_force": x * 100.0, "to_anchor": vector })),
        9 => put("transform", json!({ "position": vector, "rotation": vector })),
        10 => put("transform", json!({ "scale": vector })),
        11 => put("character", json!({}))
            .and_then(|()| world.walk(object, Vec3 { x, y, z }).map(drop)),
        12 => put(
            "vehicle",
            json!({ "wheels": [{ "position": vector }], "controls": { "throttle": 1 }, "drivetrain": { "force": y } }),
        ),
        13 => world
            .remove_component(object, pick(&["body", "collider", "joint", "vehicle", "character"])),
        14 => world.set_parent(object, (a > 60).then_some(other)),
        15 => world.despawn(object),
        16 => world.set_class(object, pick(&["a", "b"]), b > 100),
        17 => world
            .cast_ray(Vec3 { x, y, z }, Vec3 { x: z, y: x, z: y }, 1e9, &Default::default())
            .map(drop),
        _ => world.spawn("Props/Crate", "Crate", Vec3 { x, y, z }).map(drop),
    }
}

/// All but what only the server knows.
fn shared(world: &mut World) -> Vec<Value> {
    let of = |object: &Value| {
        let (all, components) = (["id", "position", "parent", "classes"], &object["components"]);
        json!([
            all.map(|key| &object[key]),
            components["joint"]["to"],
            components["joint"]["broken"],
            components["body"]["kind"]
        ])
    };
    world.snapshot().values().map(of).collect()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::with_cases(60) })]

    #[test]
    fn the_world_stays_finite_and_its_client_in_step(changes in prop::collection::vec(any::<[u8; 6]>(), 150)) {
        let crate_at = |x| format!(r#"{{"name": "Crate", "blueprint": "Props/Crate", "transform": {{"position": [{x}, 1, 4]}}}},"#);
        let mut session = Mods::with_level(&String::from_iter((0..6).map(crate_at))).start("m");
        for batch in changes.chunks(3).map(<[_]>::to_vec) {
            session.with_game(Side::Server, |game| batch.into_iter().for_each(|it| drop(change(game.world(), it))));
            session.tick().unwrap();
        }
        let [server, client] = [Side::Server, Side::Client].map(|side| session.with_game(side, |game| shared(game.world())));
        prop_assert!(server.iter().all(|object| object[0][1][0].is_number()));
        prop_assert_eq!(server, client);
    }
}
