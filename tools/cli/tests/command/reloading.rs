//! Reloading a mod in a game that is running.

use serde_json::{Value, json};
use towbar::catalog::Plan;
use towbar::{Backend, Prepared, Side};
use towbar_harness::{Game, Session, Setup};
use towbar_lab::{BACKENDS, plan_on};
use towbar_sandbox::Sandbox;

use crate::support::levels::LEVEL;
use crate::support::{Scratch, built};

const SIDES: [Side; 2] = [Side::Server, Side::Client];

fn start(plan: &Plan, level: Option<&str>, avatar: Option<&str>) -> Session<Sandbox> {
    let mut setup = Setup::default();
    (setup.level, setup.avatar) = (level.map(String::from), avatar.map(String::from));
    Session::start(&Prepared::with_options(plan, Sandbox::api(), Sandbox::options()), &setup)
        .unwrap()
}

fn reload(game: &mut Session<Sandbox>, plan: &Plan) -> Result<(), String> {
    game.reload(&game.prepared().next(plan)).map_err(|error| error.to_string())
}

fn tick(game: &mut Session<Sandbox>, ticks: u32) -> String {
    (0..ticks).for_each(|_| game.tick().unwrap());
    game.with_game(Side::Server, |game| game.world_hash())
}

fn component(game: &mut Session<Sandbox>, object: &str, name: &str) -> Value {
    game.describe(Side::Server, object).unwrap()["components"][name].take()
}

#[test]
fn after_500_reloads_all_is_flat_and_the_world_is_as_without_them() {
    let (one, other) = (Scratch::new(), Scratch::new());
    // They have one version, since going back to an earlier one also goes back to its data.
    let builds =
        [one.hoarder("1.0", ""), other.hoarder("1.0", "none")].map(|it| it.path("hoarder"));
    let expected = tick(&mut start(&Plan::of_paths([&builds[0]]), None, None), 500);
    for backend in BACKENDS {
        let plans = builds.each_ref().map(|it| plan_on(backend, &[it]));
        let mut game = start(&plans[0], None, None);
        let prepared = plans.map(|plan| game.prepared().next(&plan));
        let held = |game: &mut Session<Sandbox>| {
            let status =
                SIDES.map(|it| game.inspect(it, |mods| mods.status(mods.numbered(0).unwrap())));
            status.map(|it| (it.backend, it.resources, it.callbacks, it.memory_bytes))
        };
        tick(&mut game, 1);
        let at_first = held(&mut game);
        assert_eq!((at_first[0].0, at_first[0].1, at_first[0].2), (backend, 1, 1));
        for turn in 1..500 {
            game.reload(&prepared[turn % 2]).unwrap();
            game.tick().unwrap();
        }
        assert_eq!((tick(&mut game, 0), held(&mut game)), (expected.clone(), at_first));
        assert!(game.take_log().iter().all(|line| line.level == towbar::Level::Info));
    }
}

#[test]
fn a_build_that_does_not_start_on_both_sides_leaves_the_old_one_untouched() {
    let (good, bad) = (Scratch::new(), Scratch::new());
    good.hoarder("1.0", "").diarist("fan", 0, r#""dependencies": {"hoarder": "*"},"#);
    for backend in BACKENDS {
        let plan = |of: &Scratch| plan_on(backend, &[&of.path("hoarder"), &good.path("fan")]);
        let [mut game, mut twin] = [(); 2].map(|()| start(&plan(&good), None, None));
        for (flaw, cause) in [
            ("server", "start on the server"),
            ("client", "start on the client"),
            ("picky", "1.0 is too old"),
            ("traps", "it trapped"),
        ] {
            // A trap in native code ends the process.
            if backend != Backend::Native || flaw != "traps" {
                let refusal = reload(&mut game, &plan(bad.hoarder("1.1", flaw))).unwrap_err();
                assert!(
                    refusal.contains("hoarder did not start") && refusal.contains(cause),
                    "{refusal}"
                );
                assert_eq!(tick(&mut game, 20), tick(&mut twin, 20));
            }
        }
        bad.write("hoarder/hoarder.wasm", "half").write("hoarder/hoarder.so", "half");
        assert!(reload(&mut game, &plan(&bad)).unwrap_err().contains("hoarder was refused"));
        assert_eq!(tick(&mut game, 20), tick(&mut twin, 20));
        assert!(
            SIDES
                .iter()
                .all(|&it| game.inspect(it, |mods| mods.storage_of("hoarder").values().is_empty()))
        );
        assert_eq!(game.take_log(), twin.take_log());
        assert_eq!(game.finish(&["Hoard"]).log, twin.finish(&["Hoard"]).log);
    }
}

#[test]
fn the_jetpack_keeps_its_thrust_in_mid_air_and_flies_on_with_more_power() {
    let scratch = Scratch::new();
    let manifest = scratch.copy(&built("mods/flyingscout")).read("flyingscout/mod.json");
    for backend in BACKENDS {
        let plan = || plan_on(backend, &[&scratch.path("flyingscout")]);
        scratch.write("flyingscout/mod.json", &manifest);
        let mut games = [(); 2].map(|()| start(&plan(), None, Some("Vehicles/FlyingScout")));
        for game in &mut games {
            game.hold(&["vehicle.mod"]).unwrap();
            tick(game, 90);
        }
        scratch.write(
            "flyingscout/mod.json",
            manifest.replace(r#""default": 1.0"#, r#""default": 2.0"#),
        );
        reload(&mut games[1], &plan()).unwrap();
        assert_eq!(component(&mut games[1], "Player", "flyingscout.jetpack")["thrust"], 1.0);
        let [before, after] = games.map(|mut game| {
            tick(&mut game, 30);
            game.describe(Side::Server, "Player").unwrap()["position"][1].as_f64().unwrap()
        });
        assert!(before > 3.0 && after > before + 1.0, "{before}, {after}");
    }
}

#[test]
fn blueprints_and_scripts_change_in_place() {
    let script = |word: &str| {
        format!(
            r#"(module (import "rusting" "log" (func $log (param i32 i32))) (memory (export "memory") 1)
            (data (i32.const 0) "{word}") (func (export "update") (param f32) (call $log (i32.const 0) (i32.const 3))))"#
        )
    };
    let blueprint = |mass: u32| json!({"components": {"body": {"mass": mass, "drag": mass}, "rusting.script": {"module": "m_res/it.wat"}}});
    let scratch = Scratch::with_level(r#"{"name": "It", "blueprint": "Thing"}"#);
    scratch
        .resource("blueprints/Thing.blueprint", &blueprint(5).to_string())
        .resource("it.wat", &script("old"));
    let plan = || Plan::of_paths([scratch.path("m")]);
    let mut game = start(&plan(), Some(LEVEL), None);
    tick(&mut game, 1);
    game.set("It", "body", "/drag", &1.into()).unwrap();
    let mut change_to = |text: &str| {
        scratch.resource("it.wat", text);
        reload(&mut game, &plan()).unwrap();
        tick(&mut game, 1);
        let (body, mut log) = (component(&mut game, "It", "body"), game.take_log());
        (json!([body["mass"], body["drag"]]), log.pop().unwrap().text, log.pop().map(|it| it.text))
    };
    scratch.resource("blueprints/Thing.blueprint", &blueprint(8).to_string());
    let (body, said, _) = change_to(&script("new"));
    assert_eq!((body, &*said), (json!([8.0, 1.0]), "[script m_res/it.wat] new"));
    let (_, said, before) = change_to("(module");
    assert!(said.ends_with("new") && before.unwrap().contains("goes on as it was"));
}
