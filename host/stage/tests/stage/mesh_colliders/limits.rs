//! Meshes that cannot be used, or that would take too much.

use serde_json::json;
use towbar::{ErrorKind, Side, Vec3};
use towbar_fixtures::gltf::{block, glb_of, sheet};
use towbar_fixtures::theatre;
use towbar_fixtures::{ModFolder, Playing, entity};
use towbar_world::idl::{Filter, Shape, ShapeKind};
use towbar_world::{HasWorld, Transform, quotas};

use super::{fixed, floor, height_at, vector};

#[test]
fn a_cuboid_stands_in_for_a_mesh_that_cannot_be_used() {
    let cases = [
        ("mesh", "Flor.glb", "there is no resource `m_res/Flor.glb`; did you mean"),
        ("mesh", "Floor.glb#Onyl", "its file has no node `Onyl`; did you mean `Only`?"),
        ("convex", "Bad.glb", "it is not a whole glTF 2 file"),
        ("mesh", "Line.glb", "none of its triangles has an area"),
        ("heightmap", "Line.glb", "seen from above, it has no area"),
        ("convex", "Far.glb", "it reaches more than 1000000 m"),
    ];
    let level = cases
        .iter()
        .zip(0_u8..)
        .map(|((shape, file, _), x)| fixed("A", [f32::from(x) * 5.0, 0.0, 0.0], shape, file));
    let mods = theatre::level(&String::from_iter(level));
    mods.resource("Floor.glb", glb_of(sheet(4.0, 1, |_, _| 0.0)))
        .resource("Bad.glb", "damaged")
        .resource("Line.glb", glb_of(vec![[[0.0; 3], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0]]]))
        .resource("Far.glb", glb_of(block([0.0; 3], [1e30; 3])));
    let mut game = mods.start("m");
    let said = game.after(3).said_on(Side::Server);
    let checked = game.with_game(Side::Server, |game| game.world().check_files("m").1);
    assert_eq!((said.len(), checked.len()), (cases.len(), cases.len()), "{said:#?}");
    for ((_, file, why), x) in cases.iter().zip(0_u8..) {
        let line = format!("a plain cuboid stands in for the collider `m_res/{file}`: {why}");
        assert!(said.iter().any(|it| it.starts_with(&line)), "{line} {said:#?}");
        assert!(checked.iter().any(|it| it.message().starts_with(&line)), "{line}");
        assert_eq!(height_at(&mut game, f32::from(x) * 5.0, 0.0), Some(0.5));
    }
    let nameless = entity("A", [0.0; 3], json!({ "collider": { "shape": "convex" } }));
    assert!(mods.level(&nameless).refusal("m").contains("need a path in `mesh`"));
}

#[test]
fn each_quota_of_meshes_holds() {
    let level = |quota, value| {
        let copies = [0.0, 100.0].map(|x| fixed("Floor", [x, 0.0, 0.0], "mesh", "Floor.glb"));
        let mods = theatre::level(&copies.concat()).with_quota(quota, value);
        mods.resource("Floor.glb", glb_of(sheet(40.0, 50, |_, _| 2.0)));
        mods
    };
    let mods = level(&quotas::MESH_TRIANGLES, 9_000);
    let mut game = mods.start("m");
    game.after(1).says("`mesh_triangles`");
    assert_eq!([0.0, 100.0].map(|x| height_at(&mut game, x, 0.0)), [Some(2.0), Some(0.5)]);

    // There is room for one shape, which the copies share. One that nothing has any more makes way.
    let mods = level(&quotas::MESH_MEMORY, 1);
    let mut game = mods.start("m");
    assert_eq!(game.after(1).said_on(Side::Server), [""; 0]);
    game.set("Floor", "transform", "/scale/1", &json!(2)).unwrap();
    game.after(1).says("`mesh_memory_mib`");
    game.set("Floor~2", "transform", "/scale/1", &json!(3)).unwrap();
    assert_eq!(game.after(1).said_on(Side::Server), [""; 0]);

    // A mod that keeps asking for new shapes gets one only now and then.
    let mods = level(&quotas::MESH_FUEL, 9_000_000);
    let mut game = mods.start("m");
    for scale in 2..20 {
        game.after(1).set("Floor", "transform", "/scale/1", &json!(scale)).unwrap();
    }
    game.says("`mesh_fuel`");
    let top = |game: &mut towbar_fixtures::theatre::Theatre| {
        let (from, down) = (Vec3 { x: 0.0, y: 50.0, z: 0.0 }, Vec3 { x: 0.0, y: -1.0, z: 0.0 });
        let hit = game.world().cast_ray(from, down, 99.0, &Filter::default()).unwrap();
        hit.map(|it| it.point.y.round())
    };
    assert_eq!(game.with_game(Side::Server, top), None);
    assert_eq!(game.after(500).with_game(Side::Server, top), Some(38.0));
}

#[test]
fn triangles_cost_a_body_fuel_but_no_room() {
    let slab = json!({ "body": {}, "collider": { "size": [3, 1, 3] } });
    let level = floor() + &entity("Slab", [0.0, 0.6, 0.0], slab);
    for (fuel, height) in [(300_000_000, 0.5), (1_000_000, 0.6)] {
        let mods = theatre::level(&level).with_quota(&quotas::PHYSICS_FUEL, fuel);
        let mut game = mods.resource("Floor.glb", glb_of(sheet(4.0, 34, |_, _| 0.05))).start("m");
        let found = vector(game.after(8), "Slab", "position")[1];
        assert!((found - f32::max(height, 0.55)).abs() < 0.02, "{found}");
        let is_held = game.said_on(Side::Server).concat().contains("held still");
        assert_eq!(is_held, height == 0.6);
    }
}

#[test]
fn a_cast_through_too_many_triangles_is_refused() {
    let mods = theatre::level(&floor());
    let mut game = mods.resource("Floor.glb", glb_of(sheet(10.0, 170, |_, _| 0.0))).start("m");
    game.with_game(Side::Server, |game| {
        let (world, filter, level) =
            (game.world(), Filter::default(), Transform::IDENTITY.rotation);
        let ball = |radius| Shape { kind: ShapeKind::Sphere, radius, ..Shape::default() };
        let (above, down) = (Vec3 { x: 0.0, y: 9.0, z: 0.0 }, Vec3 { x: 0.0, y: -1.0, z: 0.0 });
        let hit = world.cast_shape(ball(0.5), (above, level), down, 20.0, &filter).unwrap();
        assert!((hit.unwrap().distance - 8.5).abs() < 0.01);
        let refusal = world.cast_shape(ball(8.0), (above, level), down, 20.0, &filter).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Quota);
        // An overlap ends at its first triangle, however many there are.
        assert_eq!(world.overlapping(ball(50.0), (above, level), &filter).unwrap().len(), 1);
    });
}
