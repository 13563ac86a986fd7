//! The limits on a step of physics, beside its budget: each holds, and is told of.

use serde_json::{Value, json};
use towbar::Side;
use towbar::catalog::sealed::SAVE;
use towbar_fixtures::{Mods, entity};
use towbar_world::HasWorld;

#[test]
fn a_body_holds_256_others_and_no_more() {
    let hub = entity("Hub", [0.0; 3], json!({ "body": { "kind": "fixed" } }));
    let hung = entity("A", [0.0, 90.0, 0.0], json!({ "body": {}, "joint": { "to": "Hub" } }));
    let level = Mods::with_level(&(hub + &hung.repeat(258)));
    level.steps(
        r#"{"tick": 60, "object": "A~256", "field": "/position", "near": [0, 90, 0], "within": 0.1},
        {"object": "A~257", "field": "/position", "near": [0, 85, 0], "within": 0.5}"#,
    );
    assert_eq!(
        level.warnings(2),
        ["a body has too many joints, so nothing is held by that of `A` (and 1 more)"]
    );
}

/// It hangs from the world, which is its articulation's first link.
fn chain(name: &str, joints: u16) -> String {
    let link = |place: u16| {
        let to = place.checked_sub(1).map(|above| format!("{name}{above}"));
        let joint = json!({ "kind": "hinge", "to": to, "articulated": true });
        let position = [20.0, 200.0 - f32::from(place), 0.0];
        entity(&format!("{name}{place}"), position, json!({ "body": {}, "joint": joint }))
    };
    (0..joints).map(link).collect()
}

#[test]
fn joints_past_an_articulations_links_or_the_work_of_all_are_ordinary() {
    let of = |chains: &[String]| Mods::with_level(&chains.concat()).warnings(1);
    let ordinary = "too many joints are articulated, so an ordinary one holds";
    assert_eq!(of(&[chain("A", 63), chain("B", 63)]), [""; 0]);
    assert_eq!(of(&[chain("A", 64)]), [format!("{ordinary} `A63`")]);
    let three = of(&[chain("A", 63), chain("B", 63), chain("C", 63)]);
    assert!(three.len() == 1 && three[0].starts_with(&format!("{ordinary} `C38`")), "{three:?}");
}

/// Small bodies that float side by side at a height of 100 m.
fn motes(count: u16) -> String {
    let mote = |number: u16| {
        let position = [f32::from(number % 50) * 0.5, 100.0, f32::from(number / 50) * 0.5];
        let collider = json!({ "size": [0.1, 0.1, 0.1] });
        entity("Mote", position, json!({ "body": { "gravity_scale": 0 }, "collider": collider }))
    };
    (0..count).map(mote).collect()
}

fn sheets(count: usize, height: f32) -> String {
    let collider = json!({ "size": [100, 0.1, 100], "trigger": true });
    entity("Sheet", [0.0, height, 0.0], json!({ "collider": collider })).repeat(count)
}

#[test]
fn what_all_but_touches_counts_as_overlapping() {
    let said = |height| Mods::with_level(&(sheets(200, height) + &motes(600))).warnings(1);
    assert_eq!(said(100.5), [""; 0]);
    assert!(said(100.115)[0].starts_with("too many things overlap"));
}

#[test]
fn bodies_are_swept_unless_too_much_is_within_their_reach() {
    let shot = json!({ "body": { "velocity": [0, -300, 0] }, "collider": {} });
    let wall = json!({ "collider": { "size": [9, 0.1, 9] } });
    let range =
        entity("Shot", [500.0, 52.0, 0.0], shot) + &entity("Wall", [500.0, 50.0, 0.0], wall);
    let level = |height| Mods::with_level(&(sheets(1100, height) + &motes(2000) + &range));
    let is_stopped = r#"{"tick": 1, "object": "Shot", "field": "/position", "near": [500, 50.5, 0], "within": 0.3}"#;
    level(150.0).steps(is_stopped);
    let crowded = level(102.0);
    crowded.fails(is_stopped);
    assert!(crowded.warnings(1)[0].starts_with("too much is within reach"));
}

#[test]
fn overlaps_with_sleeping_bodies_do_not_pile_up() {
    let level = Mods::with_level(&(motes(2000) + &sheets(290, 300.0)));
    let lower = |number: u32| {
        let (tick, object) = (100 + number / 90, format!("Sheet~{number}"));
        format!(
            "{},",
            json!({ "tick": tick, "object": object, "component": "transform", "field": "/position", "set": [0, 100, 0] })
        )
    };
    let steps = String::from_iter((2..=290).map(lower));
    level.steps(&(steps + r#"{"tick": 104, "log": "budget of m, so `Sheet` (and"}"#));
}

#[test]
fn a_load_leaves_out_no_collider_that_play_had_kept() {
    let level = Mods::with_level(&(motes(2000) + &sheets(120, 300.0)));
    let mut game = level.start("m");
    (0..100).for_each(|_| game.tick_without_frame().unwrap());
    for number in 2..=120 {
        game.set(&format!("Sheet~{number}"), "transform", "/position", &json!([0, 100, 0]))
            .unwrap();
        (number % 60 == 0).then(|| game.tick_without_frame().unwrap());
    }
    let mut loaded = level.resume("m", &game.save().unwrap());
    for game in [&mut game, &mut loaded] {
        game.tick_without_frame().unwrap();
        assert!(game.take_log().iter().all(|line| !line.text.contains("too many things overlap")));
    }
}

#[test]
fn a_body_moves_at_most_400_metres_a_second() {
    let shot = json!({ "body": { "velocity": [900, 0, 0], "gravity_scale": 0 } });
    Mods::with_level(&entity("Shot", [0.0, 50.0, 0.0], shot)).steps(
        r#"{"tick": 60, "object": "Shot", "field": "/position", "near": [400, 50, 0], "within": 0.1}"#,
    );
}

#[test]
fn the_handler_log_does_not_flood_the_log() {
    let sheet = json!({ "name": "Sheet", "transform": { "position": [0, 100, 0] },
        "components": { "collider": { "size": [100, 1, 100], "trigger": true } },
        "connections": [{ "signal": "entered", "handler": "log" }] });
    let ran = Mods::with_level(&format!("{sheet}, {}", motes(300))).run("m", 2);
    let count = |words| ran.log.iter().filter(|line| line.text.contains(words)).count();
    assert_eq!([count("Sheet: entered"), count("the rest are dropped")], [256, 1]);
}

#[test]
fn handlers_run_only_so_often_in_a_tick() {
    let targets =
        String::from_iter((0..64).map(|it| entity(&format!("T{it}"), [0.0; 3], json!({}))));
    let to = |it| json!({ "signal": "entered", "target": format!("T{it}"), "handler": "log" });
    let sheet = json!({ "name": "Sheet", "transform": { "position": [0, 100, 0] },
        "components": { "collider": { "size": [100, 1, 100], "trigger": true } },
        "connections": Value::from_iter((0..64).map(to)) });
    let level = targets + &format!("{sheet},").repeat(80) + &motes(200);
    let said = Mods::with_level(&level).warnings(1);
    assert_eq!(said[1], "a tick has 1000000 runs of handlers; the rest are dropped");
}

#[test]
fn colliders_that_are_made_again_and_again_leave_nothing_behind() {
    let floor = entity("Floor", [0.0, 50.0, 0.0], json!({ "collider": { "size": [99, 1, 99] } }));
    let cloud = entity(
        "Cloud",
        [9.0, 60.0, 0.0],
        json!({ "body": { "kind": "kinematic" }, "collider": { "trigger": true } }),
    );
    let falling = entity("Crate", [0.0, 90.0, 0.0], json!({ "body": {}, "collider": {} }));
    let resting = entity("Rock", [-9.0, 51.0, 0.0], json!({ "body": {}, "collider": {} }));
    let level = Mods::with_level(&[floor, cloud.repeat(30), falling, resting].concat());
    let (mut game, mut sizes) = (level.start("m"), Vec::new());
    for tick in 0..400 {
        game.with_game(Side::Server, move |game| {
            let world = game.world();
            for cloud in
                Vec::from_iter(world.objects().filter(|&it| world.name(it) == Some("Cloud")))
            {
                world.set(cloud, "collider", "/friction", &json!(f64::from(tick % 2))).unwrap();
            }
        });
        game.tick().unwrap();
        sizes.extend((tick % 10 == 0).then(|| SAVE.pack(&game.save().unwrap()).unwrap().len()));
    }
    let [early, late] = [&sizes[..10], &sizes[30..]].map(|some| *some.iter().max().unwrap());
    assert!(late < early * 3 / 2, "{sizes:?}");
    for name in ["Crate", "Rock"] {
        let height = game.describe(Side::Server, name).unwrap()["position"][1].as_f64().unwrap();
        assert!((height - 51.0).abs() < 0.05, "{name} is at {height}");
    }
}
