//! The Flying Scout, and the other example mods.

use std::process::Command;

use serde_json::Value;
use towbar_fixtures::ModFolder;

use crate::support::{BACK_ENDS, Ran, Scratch, built, texts};

fn fly(flags: &str) -> Value {
    let scratch = Scratch::new();
    scratch.copy(&built("mods/flyingscout"));
    let run = "run flyingscout --avatar Vehicles/FlyingScout --watch Player --json";
    scratch.towbar(&format!("{run} {flags}")).expect(0).json()
}

fn height(report: &Value) -> f64 {
    report["objects"]["Player"]["position"][1].as_f64().unwrap()
}

#[test]
fn it_flies_the_same_on_each_back_end() {
    let [wasm, compiled, native] =
        BACK_ENDS.map(|it| fly(&format!("{it} --hold vehicle.mod@60..400 --ticks 400")));
    let backends = [&wasm, &compiled, &native].map(|it| &it["mods"][0]["backend"]);
    assert_eq!(backends, ["wamr", "wasmtime", "native"]);
    assert!(height(&wasm) > 20.0);
    assert_eq!([&compiled["world_hash"], &native["world_hash"]], [&wasm["world_hash"]; 2]);
    assert_ne!(wasm["world_hash"], fly("--hold vehicle.mod@61..400 --ticks 400")["world_hash"]);
}

#[test]
fn without_the_key_it_stands_on_its_wheels() {
    assert!((0.9..1.1).contains(&height(&fly("--ticks 400"))));
}

#[test]
fn thrust_ramps_up_and_down_and_the_client_sees_it() {
    let thrust = |ticks: u32| {
        let report = fly(&format!("--hold vehicle.mod@0..50 --ticks {ticks}"));
        let jetpack = &report["objects"]["Player"]["components"]["flyingscout.jetpack"];
        (jetpack["thrust"].as_f64().unwrap() * 100.0).round()
    };
    assert_eq!([1, 11, 51, 61, 100].map(thrust), [0.0, 30.0, 100.0, 70.0, 0.0]);
    let report = fly("--hold vehicle.mod@0..50 --ticks 100");
    assert_eq!(
        texts(&report, "flyingscout"),
        ["Player's jetpack is lit", "Player's jetpack is out"]
    );
    assert_eq!(report["log"][0]["side"], "client");
}

#[test]
fn it_stays_level_when_it_takes_off_from_a_turn() {
    let flags = "--hold vehicle.forward --hold vehicle.left --hold vehicle.mod@200.. --ticks 600";
    let [wasm, compiled, native] = BACK_ENDS.map(|it| fly(&format!("{it} {flags}")));
    assert_eq!([&compiled["world_hash"], &native["world_hash"]], [&wasm["world_hash"]; 2]);
    assert!(height(&wasm) > 60.0, "{}", wasm["objects"]);
}

#[test]
fn a_run_repeats_exactly() {
    let flags = "--hold vehicle.mod@5..40 --ticks 90 --no-timing";
    assert_eq!(fly(flags), fly(flags));
}

#[test]
fn the_scout_drives_forward_along_its_nose() {
    let ran = Scratch::new().towbar("run --hold vehicle.forward --ticks 240 --watch Player --json");
    let position = ran.expect(0).json()["objects"]["Player"]["position"].clone();
    assert!(position[2].as_f64().unwrap() < -20.0 && position[0].as_f64().unwrap().abs() < 0.5);
}

#[test]
fn the_zig_jetpack_flies_the_same_path() {
    let scratch = Scratch::new();
    scratch.copy(&built("mods/zigscout"));
    let flags =
        "--hold vehicle.forward --hold vehicle.left --hold vehicle.mod@200..500 --ticks 600";
    let in_rust = fly(flags);
    for back_end in BACK_ENDS {
        let run = "run zigscout --avatar Vehicles/ZigScout --watch Player --json";
        let in_zig = scratch.towbar(&format!("{run} {flags} {back_end}")).expect(0).json();
        for part in ["position", "velocity"] {
            let [zig, rust] =
                [&in_zig, &in_rust].map(|it| it["objects"]["Player"][part].as_array().unwrap());
            assert_eq!(zig, rust);
        }
        assert_eq!(texts(&in_zig, "zigscout"), texts(&in_rust, "flyingscout"));
    }
}

/// Luau works out the thrust in 64 bits, so its last bits differ.
#[test]
fn the_luau_jetpack_flies_nearly_the_same_path() {
    let scratch = Scratch::new();
    scratch.copy(&built("mods/luauscout"));
    let flags =
        "--hold vehicle.forward --hold vehicle.left --hold vehicle.mod@200..500 --ticks 500";
    let run = format!("run luauscout --avatar Vehicles/LuauScout --watch Player --json {flags}");
    let [interpreted, compiled] = ["wamr", "wasmtime"]
        .map(|runtime| scratch.towbar(&format!("{run} --runtime {runtime}")).expect(0).json());
    assert_eq!(interpreted["world_hash"], compiled["world_hash"]);
    let in_rust = fly(flags);
    for axis in 0..3 {
        let [luau, rust] = [&compiled, &in_rust]
            .map(|it| it["objects"]["Player"]["position"][axis].as_f64().unwrap());
        assert!((luau - rust).abs() < 0.01, "{luau} and {rust}");
    }
    assert_eq!(texts(&compiled, "luauscout"), texts(&in_rust, "flyingscout"));
}

#[test]
fn the_speedometer_calls_out_each_step() {
    let scratch = Scratch::new();
    scratch.copy(&built("mods/speedometer"));
    let run =
        "run speedometer --avatar Vehicles/TimedScout --hold vehicle.forward --ticks 240 --json";
    let [wasm, compiled, native] =
        BACK_ENDS.map(|it| scratch.towbar(&format!("{run} {it}")).expect(0).json());
    assert_eq!([&compiled["world_hash"], &native["world_hash"]], [&wasm["world_hash"]; 2]);
    assert_eq!(
        texts(&wasm, "speedometer")[..2],
        ["Player has passed 10 km/h", "Player has passed 20 km/h"]
    );
}

#[test]
fn the_pond_runs_its_own_mod() {
    xtask::programs::build_everything().unwrap();
    let mut pond = Command::new(xtask::programs::built("embed-rust"));
    Ran::of(pond.arg(built("examples/embed-rust/angler")))
        .expect(0)
        .says("[angler] caught a fish of 3.1 kg")
        .says("2 fish are left in the pond");
}
