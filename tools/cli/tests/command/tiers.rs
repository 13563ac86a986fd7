//! The compiled tier in the sandbox, and the report of where the time goes.

use serde_json::Value;
use towbar::catalog::Plan;
use towbar::{Backend, Prepared, Side};
use towbar_fixtures::ModFolder;
use towbar_harness::{Game, Session, Setup};
use towbar_sandbox::Sandbox;

use crate::support::{Scratch, built};

const TICKS: u64 = 40;

const BUSY: &str = r#"(func (export "server_tick") (param f32) (local i32)
    (local.set 1 (i32.const 100000)) (loop (br_if 0 (local.tee 1 (i32.sub (local.get 1) (i32.const 1))))))"#;

#[test]
fn the_world_is_the_same_whenever_a_mod_moves() {
    let ids = ["flyingscout", "neighbours", "swarm"];
    let plan = Plan::of_paths(ids.map(|id| built(&format!("mods/{id}"))));
    let prepared = Prepared::with_options(&plan, Sandbox::api(), Sandbox::options());
    let mut setup = Setup::default();
    setup.level = Some("swarm_res/levels/Garden.scene".into());
    setup.avatar = Some("Vehicles/FlyingScout".into());
    // Each mod and side moves at a tick of its own.
    let play = |first_move: u64| {
        let mut session = Session::start(&prepared, &setup).unwrap();
        let moves = [Side::Server, Side::Client].map(|side| ids.map(|id| (side, id)));
        session.hold(&["vehicle.mod", "vehicle.left"]).unwrap();
        for tick in 0..TICKS {
            let due =
                tick.checked_sub(first_move).and_then(|it| moves.as_flattened().get(it as usize));
            due.into_iter().for_each(|&(side, id)| session.compile(side, id).unwrap());
            session.tick().unwrap();
        }
        let report = session.finish(&["Player"]);
        let fuel = Vec::from_iter(report.mods.iter().map(|it| it.status.fuel_used));
        (report.mods[2].status.backend, (report.world_hash, report.log, fuel))
    };
    let (backend, unmoved) = play(TICKS);
    assert_eq!(backend, Backend::Wamr);
    for first_move in 0..TICKS - 6 {
        assert_eq!(play(first_move), (Backend::Wasmtime, unmoved.clone()), "from {first_move}");
    }
}

/// Had the run waited for the compiler, the cache would have the compiled module too.
#[test]
fn a_module_that_compiles_very_slowly_holds_up_neither_the_ticks_nor_the_exit() {
    let step = |at: usize| {
        format!("(if (i32.load (local.get 0)) (then (local.set {at} (i32.const {at}))))")
    };
    let steps: String = (0..1500).map(step).collect();
    let uses: String = (1..3000).map(|local| format!(" local.get {local} i32.add")).collect();
    let tangled =
        format!("(func (result i32) (local {}) {steps} local.get 0 {uses})", "i32 ".repeat(3000));
    let scratch = Scratch::new();
    let module = wat::parse_str(format!("(module (memory 1) {BUSY} {})", tangled.repeat(30)));
    scratch.manifest("slow", "").write("slow/slow.wasm", module.unwrap());
    let report = scratch.towbar("run slow --runtime auto --ticks 200 --json").expect(0).json();
    assert_eq!(
        [&report["mods"][0]["backend"], &report["mods"][0]["not_compiled"]],
        [&"wamr".into(), &Value::Null]
    );
    assert_eq!(std::fs::read_dir(scratch.path("home/cache/wasm")).unwrap().count(), 1);
}

#[test]
fn a_profile_keeps_its_runtime_and_a_flag_overrides_it() {
    let scratch = Scratch::new();
    scratch.wat("busy", BUSY).towbar("mods install busy").expect(0);
    let backend = |flags: &str| {
        let mut report = scratch.towbar(&format!("run --ticks 2 --json {flags}")).expect(0).json();
        report["mods"][0]["backend"].take()
    };
    assert_eq!(backend(""), "wamr");
    scratch.towbar("profile runtime wasmtime").expect(0);
    assert_eq!(backend(""), "wasmtime");
    assert_eq!(backend("--runtime wamr"), "wamr");
    scratch.towbar("profile runtime fast").expect(2).says("auto");
}

#[test]
fn a_profile_that_chose_the_interpreter_keeps_it_and_a_report_without_timing_repeats() {
    let scratch = Scratch::new();
    scratch.wat("busy", BUSY).towbar("mods install busy").expect(0);
    let run = || scratch.towbar("run --ticks 9 --json --no-timing");
    let (cold, warm) = (run(), run());
    assert_eq!(
        (&cold.json()["mods"][0]["backend"], &cold.stdout),
        (&"wasmtime".into(), &warm.stdout)
    );
    scratch.towbar("profile runtime wamr").expect(0);
    assert_eq!(run().json()["mods"][0]["backend"], "wamr");
}

#[test]
fn the_report_and_the_trace_have_each_hook_of_each_mod() {
    let scratch = Scratch::new();
    scratch.copy(&built("mods/neighbours")).copy(&built("mods/swarm"));
    let run = "run neighbours swarm --level swarm_res/levels/Garden.scene --ticks 4";
    scratch.towbar(&format!("{run} --hooks --trace t.json")).expect(0).says("search_nearest");
    let events: Vec<Value> = serde_json::from_str(&scratch.read("t.json")).unwrap();
    let spans = |name: &str| {
        let time = |event: &Value, key: &str| event[key].as_f64().unwrap();
        let named = events.iter().filter(|it| it["name"] == name && it["ph"] == "X");
        Vec::from_iter(named.map(|it| (time(it, "ts"), time(it, "ts") + time(it, "dur"))))
    };
    let (callers, services) = (spans("swarm: server_tick"), spans("neighbours: search_nearest"));
    assert_eq!([callers.len(), services.len()], [4, 4]);
    assert!(callers.iter().zip(services).all(|(out, it)| out.0 <= it.0 && it.1 <= out.1));
    scratch.towbar(&format!("{run} --trace swarm")).expect(2).says("swarm");
}
