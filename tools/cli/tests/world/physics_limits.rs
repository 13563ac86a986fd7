//! The limits on a step of physics, which no fuel pays for: each holds, and is told of.

use serde_json::{Value, json};
use towbar::Side;
use towbar::catalog::sealed::SAVE;
use towbar_world::HasWorld;

use crate::subject::{resumed, session};
use crate::support::Scratch;
use crate::support::projects::C;

pub fn entity(name: &str, position: [f32; 3], components: Value) -> String {
    json!({ "name": name, "transform": { "position": position }, "components": components })
        .to_string()
        + ","
}

fn warnings(scratch: &Scratch, ticks: u32) -> Vec<String> {
    let report = scratch.run_level(&format!("--ticks {ticks}")).expect(0).json();
    let lines = report["log"].as_array().unwrap().iter().filter(|it| it["level"] == "warn");
    lines.map(|line| line["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_body_holds_256_others_and_no_more() {
    let hub = entity("Hub", [0.0; 3], json!({ "body": { "kind": "fixed" } }));
    let hung = entity("A", [0.0, 90.0, 0.0], json!({ "body": {}, "joint": { "to": "Hub" } }));
    let scratch = Scratch::with_level(&(hub + &hung.repeat(258)));
    scratch.steps(
        r#"{"tick": 60, "object": "A~256", "field": "/position", "near": [0, 90, 0], "within": 0.1},
        {"object": "A~257", "field": "/position", "near": [0, 85, 0], "within": 0.5}"#,
    );
    assert_eq!(
        warnings(&scratch, 2),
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
    let of = |chains: &[String]| warnings(&Scratch::with_level(&chains.concat()), 1);
    let ordinary = "too many joints are articulated, so an ordinary one holds";
    assert_eq!(of(&[chain("A", 63), chain("B", 63)]), [""; 0]);
    assert_eq!(of(&[chain("A", 64)]), [format!("{ordinary} `A63`")]);
    let three = of(&[chain("A", 63), chain("B", 63), chain("C", 63)]);
    assert!(three.len() == 1 && three[0].starts_with(&format!("{ordinary} `C38`")), "{three:?}");
}

#[test]
fn wheels_past_the_limit_are_told_of_once() {
    let mist = json!({ "collider": { "size": [1000, 0.1, 10], "layer": "mist" } });
    let wheels = json!({ "wheels": vec![json!({ "position": [0, -2, 0] }); 10] });
    let cart = |number: u16| {
        let components = json!({
            "body": { "gravity_scale": 0 }, "collider": { "ignores": ["mist"] }, "vehicle": wheels,
        });
        entity(&format!("Cart{number}"), [f32::from(number) * 2.0, 52.5, 0.0], components)
    };
    let carts = String::from_iter((0..202).map(cart));
    let scratch =
        Scratch::with_level(&(entity("Mist", [0.0, 50.0, 0.0], mist).repeat(500) + &carts));
    let said = warnings(&scratch, 3);
    let expected = "wheels meet too many colliders, so there are no wheels under `Cart200`";
    assert!(said.len() == 1 && said[0].starts_with(expected), "{said:?}");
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
    let said = |height| warnings(&Scratch::with_level(&(sheets(200, height) + &motes(600))), 1);
    assert_eq!(said(100.5), [""; 0]);
    assert!(said(100.115)[0].starts_with("too many things overlap"));

    let ground = json!({ "collider": { "size": [0.02, 1, 0.02] }, "terrain": { "height": 0 } });
    let speck = json!({ "name": "Speck", "transform": { "position": [0, 100, 0], "scale": [0.1, 0.1, 0.1] },
        "components": { "body": {}, "collider": { "size": [0.01, 0.01, 0.01] } } });
    let level = entity("Plot", [0.0, 100.0, 0.0], ground) + &format!("{speck},").repeat(40);
    assert!(warnings(&Scratch::with_level(&level), 1)[0].starts_with("too many things overlap"));
}

#[test]
fn bodies_are_swept_unless_too_much_is_within_their_reach() {
    let shot = json!({ "body": { "velocity": [0, -300, 0] }, "collider": {} });
    let wall = json!({ "collider": { "size": [9, 0.1, 9] } });
    let range =
        entity("Shot", [500.0, 52.0, 0.0], shot) + &entity("Wall", [500.0, 50.0, 0.0], wall);
    let level = |height| Scratch::with_level(&(sheets(1100, height) + &motes(2000) + &range));
    let is_stopped = r#"{"tick": 1, "object": "Shot", "field": "/position", "near": [500, 50.5, 0], "within": 0.3}"#;
    level(150.0).steps(is_stopped);
    let crowded = level(102.0);
    crowded.try_steps(is_stopped).expect(1);
    assert!(warnings(&crowded, 1)[0].starts_with("too much is within reach"));
}

#[test]
fn overlaps_with_sleeping_bodies_do_not_pile_up() {
    let scratch = Scratch::with_level(&(motes(2000) + &sheets(290, 300.0)));
    let lower = |number: u32| {
        let (tick, object) = (100 + number / 90, format!("Sheet~{number}"));
        format!(
            "{},",
            json!({ "tick": tick, "object": object, "component": "transform", "field": "/position", "set": [0, 100, 0] })
        )
    };
    let steps = String::from_iter((2..=290).map(lower));
    scratch.steps(
        &(steps + r#"{"tick": 104, "log": "leaves out the collider of `Sheet` (and 20 more)"}"#),
    );
}

#[test]
fn a_load_leaves_out_no_collider_that_play_had_kept() {
    let scratch = Scratch::with_level(&(motes(2000) + &sheets(120, 300.0)));
    let mut game = session(&scratch, "m");
    (0..100).for_each(|_| game.tick_without_frame().unwrap());
    for number in 2..=120 {
        game.set(&format!("Sheet~{number}"), "transform", "/position", &json!([0, 100, 0]))
            .unwrap();
        (number % 60 == 0).then(|| game.tick_without_frame().unwrap());
    }
    let mut loaded = resumed(&scratch, "m", game.save().unwrap());
    for game in [&mut game, &mut loaded] {
        game.tick_without_frame().unwrap();
        assert!(game.take_log().iter().all(|line| !line.text.contains("too many things overlap")));
    }
}

#[test]
fn a_body_moves_at_most_400_metres_a_second() {
    let shot = json!({ "body": { "velocity": [900, 0, 0], "gravity_scale": 0 } });
    Scratch::with_level(&entity("Shot", [0.0, 50.0, 0.0], shot)).steps(
        r#"{"tick": 60, "object": "Shot", "field": "/position", "near": [400, 50, 0], "within": 0.1}"#,
    );
}

#[test]
fn the_handler_log_does_not_flood_the_log() {
    let sheet = json!({ "name": "Sheet", "transform": { "position": [0, 100, 0] },
        "components": { "collider": { "size": [100, 1, 100], "trigger": true } },
        "connections": [{ "signal": "entered", "handler": "log" }] });
    let ran = Scratch::with_level(&format!("{sheet}, {}", motes(300))).run_level("--ticks 2");
    ran.expect(0).says("the rest are dropped");
    assert_eq!(ran.stdout.matches("Sheet: entered").count(), 256);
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
    let said = warnings(&Scratch::with_level(&level), 1);
    assert_eq!(said[1], "a tick has 1000000 runs of handlers; the rest are dropped");
}

#[test]
fn a_ninth_terrain_is_told_of() {
    let hill = |number: u16| {
        let components = json!({ "collider": { "size": [10, 1, 10] }, "terrain": {} });
        entity(&format!("Hill{number}"), [f32::from(number) * 50.0, 0.0, 0.0], components)
    };
    assert_eq!(
        warnings(&Scratch::with_level(&String::from_iter((1..=9).map(hill))), 2),
        ["there are too many terrains, so a plain collider stands in for `Hill9`"]
    );
}

#[test]
fn a_cast_pays_for_each_collider_that_it_passes_through() {
    let code = r#"#include <towbar.h>
        static tb_status tick(TB_UNUSED float dt) {
            const tb_str rock = tb_text("rock");
            const world_Filter filter = {.layers = {&rock, 1}};
            tb_Option_world_Hit hit;
            return world_Physics_cast_ray((core_Vec3){0, 60, 0}, (core_Vec3){0, -1, 0}, 20, filter, &hit);
        }
        TB_HOOK(core_Hook_server_tick, tick);"#;
    let scratch = Scratch::with_level("");
    scratch.build("caster", C, None, code);
    let fuel = |count: usize| {
        scratch.level(&entity("A", [0.0, 50.0, 0.0], json!({ "collider": {} })).repeat(count));
        let report = scratch.run_level("caster --ticks 1").expect(0).json();
        report["mods"][1]["fuel_used"].as_u64().unwrap()
    };
    assert_eq!(fuel(101) - fuel(1), 100 * 160);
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
    let scratch = Scratch::with_level(&[floor, cloud.repeat(30), falling, resting].concat());
    let (mut game, mut sizes) = (session(&scratch, "m"), Vec::new());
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
