//! The hash that is kept up to date, against one that is worked out afresh.

use serde_json::json;
use towbar::Vec3;
use towbar_fixtures::{Server, entity};
use towbar_world::Object;

fn yard() -> Server {
    let body = json!({ "body": {}, "collider": {}, "timer": { "seconds": 0.2, "running": true } });
    let crates = (0..12u8).map(|it| {
        entity("Crate", [f32::from(it % 3) * 1.5, 0.6 + f32::from(it / 3), 0.0], body.clone())
    });
    let net = entity(
        "Net",
        [1.0, 1.0, 0.0],
        json!({ "collider": { "size": [2, 2, 2], "trigger": true } }),
    );
    Server::of(&(String::from_iter(crates) + &net))
}

/// Makes one change of some sort, or ticks. The world may refuse it.
fn change(server: &mut Server, random: &mut fastrand::Rng) {
    let world = server.world();
    let all = Vec::from_iter(world.objects().filter(|&it| world.name(it) != Some("Ground")));
    let [one, other]: [Object; 2] = [(); 2].map(|()| all[random.usize(..all.len())]);
    let up = Vec3 { x: 0.0, y: random.f32(), z: 0.0 };
    _ = match random.u8(..12) {
        0 => world.set(one, "transform", "/position/0", &json!(random.u8(..5))),
        1 => world.set_motion(one, [up, up]),
        2 => world.set_class(one, "marked", random.bool()),
        3 => world.set_parent(one, Some(other)),
        4 if world.family(one).len() + 3 < all.len() => world.despawn(one),
        5 => world.remove_component(one, "timer"),
        6 => world.set(
            one,
            "body",
            "/kind",
            &json!(["fixed", "dynamic", "kinematic"][random.usize(..3)]),
        ),
        7 => world.set(one, "collider", "/friction", &json!(random.f32())),
        _ => return server.tick(random.u32(1..40)),
    };
}

#[test]
fn a_hash_that_is_read_after_each_change_equals_one_that_is_read_only_at_the_end() {
    for seed in 0..10 {
        let hashes = [true, false].map(|is_watched| {
            let (mut server, mut random) = (yard(), fastrand::Rng::with_seed(seed));
            for _ in 0..60 {
                is_watched.then(|| server.world().hash());
                change(&mut server, &mut random);
            }
            server.world().hash()
        });
        assert_eq!(hashes[0], hashes[1], "seed {seed}");
    }
}

#[test]
fn a_change_that_is_undone_leaves_the_hash_as_it_was() {
    let mut server = yard();
    let world = server.world();
    let (net, before) = (world.find("Net").unwrap(), world.hash());
    let mut hash_with = |friction: f32| {
        world.set(net, "collider", "/friction", &json!(friction)).unwrap();
        world.hash()
    };
    assert_ne!(hash_with(0.7), before);
    assert_eq!(hash_with(0.6), before);
}
