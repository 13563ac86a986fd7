//! Reloading a mod in a game that is running.

use serde_json::{Value, json};
use towbar::catalog::{Plan, Runtime};
use towbar::{Backend, Side};
use towbar_fixtures::{ModFolder, Mods, Yard};
use towbar_harness::{Game, Session};

const BACKENDS: [Backend; 3] = [Backend::Wamr, Backend::Wasmtime, Backend::Native];
const SIDES: [Side; 2] = [Side::Server, Side::Client];

fn start(mods: &Mods, plan: &Plan) -> Session<Yard> {
    mods.try_start(plan, None).unwrap()
}

fn on(backend: Backend, plan: Plan) -> Plan {
    let runtime = if backend == Backend::Wasmtime { Runtime::Wasmtime } else { Runtime::Wamr };
    plan.with_runtime(runtime).prefer_native(backend == Backend::Native)
}

fn reload(game: &mut Session<Yard>, plan: &Plan) -> Result<(), String> {
    game.reload(&game.prepared().next(plan)).map_err(|error| error.to_string())
}

fn tick(game: &mut Session<Yard>, ticks: u32) -> String {
    (0..ticks).for_each(|_| game.tick().unwrap());
    game.with_game(Side::Server, |game| game.world_hash())
}

fn component(game: &mut Session<Yard>, object: &str, name: &str) -> Value {
    game.describe(Side::Server, object).unwrap()["components"][name].take()
}

#[test]
fn after_500_reloads_all_is_flat_and_the_world_is_as_without_them() {
    let (one, other) = (Mods::with_level(""), Mods::with_level(""));
    // They have one version, since going back to an earlier one also goes back to its data.
    let builds = [one.hoarder("1.0", ""), other.hoarder("1.0", "none")];
    let expected = tick(&mut one.start("hoarder m"), 500);
    for backend in BACKENDS {
        let plans = builds.each_ref().map(|it| on(backend, it.plan("hoarder m")));
        let mut game = start(&one, &plans[0]);
        let prepared = plans.map(|plan| game.prepared().next(&plan));
        let held = |game: &mut Session<Yard>| {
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
    let (good, bad) = (Mods::with_level(""), Mods::with_level(""));
    good.hoarder("1.0", "").diarist("fan", 0, r#""dependencies": {"hoarder": "*"},"#);
    for backend in BACKENDS {
        let plan = |of: &Mods| {
            on(backend, Plan::of_paths([of.path("hoarder"), good.path("fan"), good.path("m")]))
        };
        let [mut game, mut twin] = [(); 2].map(|()| start(&good, &plan(&good)));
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
fn blueprints_and_scripts_change_in_place() {
    let script = |word: &str| {
        format!(
            r#"(module (import "rusting" "log" (func $log (param i32 i32))) (memory (export "memory") 1)
            (data (i32.const 0) "{word}") (func (export "update") (param f32) (call $log (i32.const 0) (i32.const 3))))"#
        )
    };
    let blueprint = |mass: u32| json!({"components": {"body": {"mass": mass, "drag": mass}, "rusting.script": {"module": "m_res/it.wat"}}});
    let mods = Mods::with_level(r#"{"name": "It", "blueprint": "Thing"}"#);
    mods.resource("blueprints/Thing.blueprint", blueprint(5).to_string())
        .resource("it.wat", script("old"));
    let plan = || Plan::of_paths([mods.path("m")]);
    let mut game = mods.start("m");
    tick(&mut game, 1);
    game.set("It", "body", "/drag", &1.into()).unwrap();
    let mut change_to = |text: &str| {
        mods.resource("it.wat", text);
        reload(&mut game, &plan()).unwrap();
        tick(&mut game, 1);
        let (body, mut log) = (component(&mut game, "It", "body"), game.take_log());
        (json!([body["mass"], body["drag"]]), log.pop().unwrap().text, log.pop().map(|it| it.text))
    };
    mods.resource("blueprints/Thing.blueprint", blueprint(8).to_string());
    let (body, said, _) = change_to(&script("new"));
    assert_eq!((body, &*said), (json!([8.0, 1.0]), "[script m_res/it.wat] new"));
    let (_, said, before) = change_to("(module");
    assert!(said.ends_with("new") && before.unwrap().contains("goes on as it was"));
}
