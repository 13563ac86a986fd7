//! Physics with the sandbox's vehicles and terrains, or through the command. The world's own tests
//! have the rest.

use serde_json::json;
use towbar_fixtures::{ModFolder, entity};

use crate::support::Scratch;

fn warnings(scratch: &Scratch, ticks: u32) -> Vec<String> {
    let report = scratch.run_level(&format!("--ticks {ticks}")).expect(0).json();
    let lines = report["log"].as_array().unwrap().iter().filter(|it| it["level"] == "warn");
    lines.map(|line| line["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_trailer_follows_on_an_articulated_hitch() {
    let scratch = Scratch::with_level(
        r#"{"name": "Player", "blueprint": "Vehicles/Scout", "transform": {"position": [0, 1, 0]}},
        {"name": "Trailer", "blueprint": "Vehicles/Scout", "transform": {"position": [0, 1, 5]}, "components": {
            "vehicle": {"drivetrain": null}, "joint": {"kind": "ball", "to": "Player", "anchor": [0, 0, -2.5], "articulated": true}}}"#,
    );
    scratch.steps(
        r#"{"tick": 60, "press": "vehicle.forward"},
        {"tick": 360, "object": "Trailer", "field": "/position/2", "below": -15},
        {"object": "Trailer", "field": "/position/1", "near": 0.97, "within": 0.1}"#,
    );
}

#[test]
fn a_stretched_spring_stays_so_in_a_load_that_rebuilds_the_solver() {
    let scratch = Scratch::with_level(
        r#"{"name": "Hook", "transform": {"position": [20, 11, 0]}, "components": {"body": {"kind": "fixed"}}},
        {"name": "Weight", "transform": {"position": [20, 10, 0]}, "components": {
            "body": {"mass": 100, "drag": 2, "spin_drag": 2}, "collider": {},
            "joint": {"kind": "spring", "to": "Hook", "stiffness": 150, "damping": 100}}}"#,
    );
    let height = |ran: crate::support::Ran| {
        ran.expect(0).json()["objects"]["Weight"]["position"][1].as_f64().unwrap()
    };
    let saved = height(scratch.run_level("--ticks 400 --save s --watch Weight"));
    std::fs::remove_dir_all(scratch.path("home/keys")).unwrap();
    let loaded = height(scratch.towbar("run m --load s --ticks 1 --watch Weight --json"));
    assert!(saved < 5.0 && (loaded - saved).abs() < 0.1, "{saved}, and then {loaded}");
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
    scratch.compiled("caster", code);
    let fuel = |count: usize| {
        scratch.level(&entity("A", [0.0, 50.0, 0.0], json!({ "collider": {} })).repeat(count));
        let report = scratch.run_level("caster --ticks 1").expect(0).json();
        report["mods"][1]["fuel_used"].as_u64().unwrap()
    };
    assert_eq!(fuel(101) - fuel(1), 100 * 160);
}

#[test]
fn each_two_cells_of_a_terrain_count_as_an_overlap() {
    let ground = json!({ "collider": { "size": [0.02, 1, 0.02] }, "terrain": { "height": 0 } });
    let speck = json!({ "name": "Speck", "transform": { "position": [0, 100, 0], "scale": [0.1, 0.1, 0.1] },
        "components": { "body": {}, "collider": { "size": [0.01, 0.01, 0.01] } } });
    let level = entity("Plot", [0.0, 100.0, 0.0], ground) + &format!("{speck},").repeat(40);
    assert!(warnings(&Scratch::with_level(&level), 1)[0].starts_with("too many things overlap"));
}
