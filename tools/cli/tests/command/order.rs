//! The player's order, and mods that need each other.

use towbar_fixtures::ModFolder;

use crate::support::Scratch;

/// A mod that sets the player's throttle, which the last one to do so decides.
fn driver(scratch: &Scratch, id: &str, throttle: f32) {
    let body = format!(
        r#"(import "world" "Object.find" (func $find (param i32 i32 i32) (result i32)))
        (import "sandbox" "Vehicle.set_controls" (func $set (param i64 i32) (result i32)))
        (memory 1) (data (i32.const 0) "Player")
        (func (export "server_tick") (param f32)
          (drop (call $find (i32.const 0) (i32.const 6) (i32.const 8)))
          (f32.store (i32.const 16) (f32.const {throttle}))
          (drop (call $set (i64.load (i32.const 8)) (i32.const 16))))"#
    );
    scratch.wat(id, &body);
}

#[test]
fn swapping_two_mods_swaps_their_effects() {
    let scratch = Scratch::new();
    driver(&scratch, "ahead", 1.0);
    driver(&scratch, "astern", -1.0);
    let z = |mods: &str| {
        let report = scratch.towbar(&format!("run {mods} --ticks 90 --watch Player --json")).json();
        report["objects"]["Player"]["position"][2].as_f64().unwrap()
    };
    assert!(z("ahead astern") > 1.0 && z("astern ahead") < -1.0);
    assert_eq!(z("ahead astern"), z("astern"));
}

#[test]
fn a_mod_before_one_that_it_needs_is_skipped() {
    let scratch = Scratch::new();
    scratch.talker("base").manifest("top", r#""dependencies": {"base": ">=1"},"#);
    scratch.towbar("run base top --ticks 1").expect(0);
    scratch
        .towbar("run top base --ticks 1")
        .expect(1)
        .says("put base before top")
        .says("[base] base");
}

#[test]
fn a_fault_on_the_server_stops_what_requires_the_mod_on_both_sides() {
    let scratch = Scratch::new();
    scratch.wat("base", r#"(func (export "server_tick") (param f32) unreachable)"#);
    scratch.talker("top").manifest("top", r#""dependencies": {"base": "*"},"#).talker("free");
    let report = scratch.towbar("run base top free --ticks 3 --json").expect(1).json();
    for side in ["server", "client"] {
        let states = [0, 1, 2].map(|place| &report["mods"][place]["instances"][side]["state"]);
        assert_eq!(states, ["stopped", "stopped", "running"]);
    }
    assert_eq!(report["mods"][1]["reason"], "it requires base, which was stopped");
}

#[test]
fn the_list_of_mods_is_not_in_the_world_hash() {
    let scratch = Scratch::new();
    scratch.talker("idle");
    let hash = |mods: &str| {
        scratch.towbar(&format!("run {mods} --ticks 20 --json")).json()["world_hash"].clone()
    };
    assert_eq!(hash(""), hash("idle"));
}
