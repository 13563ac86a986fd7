//! Blueprints in mods that are only data, and what the server sends its client.

use towbar::catalog::Plan;
use towbar::{Host, Prepared, Side, TICK_SECONDS};
use towbar_fixtures::ModFolder;
use towbar_harness::{Game, Setup};
use towbar_sandbox::Sandbox;
use towbar_world::HasWorld;

use crate::support::{Scratch, built};

#[test]
fn a_blueprint_changes_only_the_fields_that_it_gives() {
    let scratch = Scratch::new();
    let tall = r#"{"extends": "vehicles/scout", "components": {"vehicle": {"suspension": {"rest_length": 1.45}}}}"#;
    scratch.manifest("tall", "").write("tall/tall_res/blueprints/Tall.blueprint", tall);
    let report =
        scratch.towbar("run tall --avatar Tall --ticks 300 --watch Player --json").expect(0).json();
    assert!((1.9..2.1).contains(&report["objects"]["Player"]["position"][1].as_f64().unwrap()));
}

#[test]
fn a_broken_blueprint_stops_its_mod() {
    let cases = [
        (r#"{"extends": "Vehicles/Scoot"}"#, "did you mean `Vehicles/Scout`?"),
        (r#"{"extends": "A"}"#, "extends itself: A -> A"),
        (r#"{"components": {"bodi": {}}}"#, "did you mean `body`?"),
        (r#"{"components": {"body": {"mas": 1}}}"#, "has no field `mas`"),
        (r#"{"components": {"body": {"mass": -1}}}"#, "`body.mass` is -1"),
        (r#"{"components": {"vehicle": {"wheels": []}}}"#, "`vehicle` needs a `body`"),
        ("{", "not valid JSON"),
    ];
    for (blueprint, cause) in cases {
        let scratch = Scratch::new();
        scratch.manifest("bad", "").write("bad/bad_res/blueprints/A.blueprint", blueprint);
        scratch.run_bad("bad", "", cause);
        scratch.towbar("check bad").expect(1).says(cause);
    }
}

#[test]
fn a_field_is_sent_only_when_it_changes() {
    let plan = Plan::of_paths([built("mods/flyingscout")]);
    let prepared = Prepared::with_options(&plan, Sandbox::api(), Sandbox::options());
    let (mut game, mut mods) = (Sandbox::new(Side::Server), Host::new(Side::Server, &prepared));
    let mut setup = Setup::default();
    setup.avatar = Some("Vehicles/FlyingScout".into());
    mods.register(&mut game);
    game.begin(&mut mods, &setup).unwrap();
    game.entered(&mut mods);
    let mut client = Sandbox::new(Side::Client);
    let sends_thrust = |&tick: &u32| {
        client.set_input("vehicle.mod", (tick >= 10).into()).unwrap();
        client.world().take_input();
        game.receive(&mut mods, &client.take_outgoing()).unwrap();
        game.tick(&mut mods, TICK_SECONDS);
        mods.end_tick(&mut game);
        game.take_outgoing().windows(6).any(|bytes| bytes == b"thrust")
    };
    assert_eq!(Vec::from_iter((0..100).filter(sends_thrust)), Vec::from_iter(10..44));
}
