//! A Rust mod that goes wrong, on each back end.

use towbar_fixtures::ModFolder;

use crate::support::{BACK_ENDS, RUNTIMES, Scratch, built, texts};

fn mischief(deed: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&built("tools/cli/tests/mods/mischief")).write("mischief/deed_res/deed", deed);
    scratch
}

fn log_of(deed: &str, back_end: &str) -> String {
    let ran = mischief(deed).towbar(&format!("run mischief --ticks 5 --json {back_end}"));
    texts(&ran.expect(0).json(), "mischief").join("\n")
}

#[test]
fn a_panic_gives_its_message_file_and_line() {
    let source = include_str!("../mods/mischief/src/lib.rs");
    let line = source.lines().position(|line| line.contains("panic!(")).unwrap() + 1;
    for back_end in BACK_ENDS {
        let cause = format!("at tick 3, it panicked at src/lib.rs:{line}: oh dear");
        assert_eq!(
            mischief("panic").run_bad("mischief", back_end, &cause)["fault"]["kind"],
            "panic"
        );
    }
}

#[test]
fn a_fault_on_the_client_leaves_the_server_running() {
    for back_end in BACK_ENDS {
        let row = mischief("client panic").run_bad("mischief", back_end, "only here");
        let states = ["server", "client"].map(|side| &row["instances"][side]["state"]);
        assert_eq!(states, ["running", "stopped"]);
    }
}

#[test]
fn wasm_is_stopped_at_its_limits_of_depth_and_memory() {
    for runtime in RUNTIMES {
        let row = mischief("recurse").run_bad("mischief", runtime, "endless recursion");
        assert_eq!(row["fault"]["stack"][0], "recurse (src/lib.rs:12)");
        mischief("hoard").run_bad("mischief", runtime, "its limit is 64 MiB");
    }
}

#[test]
fn a_manifest_can_ask_for_more_memory() {
    let scratch = mischief("hoard");
    scratch.manifest("mischief", r#""limits": {"memory_mib": 200},"#);
    scratch.towbar("run mischief --ticks 5").expect(0).says("104857600");
}

#[test]
fn a_mod_can_use_900_kib_of_its_stack() {
    assert_eq!(BACK_ENDS.map(|it| log_of("stack", it)), ["the stack held 7"; 3]);
}

#[test]
fn only_wasm_has_fuel() {
    let expected = [true, true, false].map(|it| format!("it has fuel: {it}"));
    assert_eq!(BACK_ENDS.map(|it| log_of("fuel", it)), expected);
}

#[test]
fn a_missing_capability_is_an_error_that_the_mod_can_handle() {
    let refusal =
        r#"Err(MissingCapability: Blueprint.spawn: add "spawn" to `capabilities` in mod.json)"#;
    assert_eq!(BACK_ENDS.map(|it| log_of("spawn", it)), [refusal; 3]);
}

#[test]
fn what_a_mod_holds_as_it_stops_draws_no_warning() {
    assert_eq!(BACK_ENDS.map(|it| log_of("leak", it)), [""; 3]);
}

#[cfg(unix)]
#[test]
fn what_a_native_mod_prints_stays_out_of_the_json() {
    let ran = mischief("print").towbar("run mischief --ticks 5 --json --native");
    assert_eq!(ran.expect(0).says("this is not JSON").json()["ticks"], 5);
}
