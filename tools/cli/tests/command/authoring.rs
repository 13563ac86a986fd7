//! An author's commands, outside the checkout.

use std::fs;

use towbar_fixtures::ModFolder;

use crate::support::projects::LANGUAGES;
use crate::support::{BACK_ENDS, Ran, Scratch, TOWBAR};

#[test]
fn a_new_mod_builds_and_runs_on_each_back_end() {
    for language in LANGUAGES {
        let scratch = Scratch::new();
        scratch.towbar(&format!("new 1st-möd --lang {}", language.name)).expect(0);
        scratch.towbar("build 1st-möd --target all").expect(0);
        scratch.towbar("check 1st-möd/build/1st-möd").expect(0);
        for back_end in BACK_ENDS {
            let ran = scratch.towbar(&format!("run 1st-möd/build/1st-möd --ticks 60 {back_end}"));
            ran.expect(0).says("hello from the client").says("1 s of play");
        }
        scratch.towbar("determinism 1st-möd/build/1st-möd --saves --ticks 125").expect(0);

        let wasm = || fs::read(scratch.path("1st-möd/build/1st-möd/1st-möd.wasm")).unwrap();
        let built = wasm();
        scratch.write(&format!("1st-möd/{}", language.source), "fn broken(");
        scratch.towbar("build 1st-möd").expect(1).says("did not compile");
        assert_eq!(wasm(), built);
    }
}

#[test]
fn a_new_mod_without_code_builds_and_runs() {
    let scratch = Scratch::new();
    scratch.towbar("new heavy --lang data").expect(0);
    scratch.towbar("build heavy").expect(0);
    scratch.towbar("run heavy/build/heavy --avatar Vehicles/Heavy --ticks 5").expect(0);
}

#[test]
fn a_build_with_errors_leaves_the_last_one() {
    let scratch = Scratch::new();
    scratch.towbar("new heavy --lang data").expect(0);
    scratch.towbar("build heavy").expect(0);
    scratch.write("heavy/more_res/blueprints/A.blueprint", r#"{"components": {"bodi": {}}}"#);
    scratch.write("heavy/heavy_res/blueprints/B.blueprint", r#"{"components": {"bodi": {}}}"#);
    scratch.towbar("build heavy").expect(1).says("bodi");
    scratch.towbar("check heavy/build/heavy").expect(0);
    assert!(!scratch.path("heavy/build/heavy/more_res.bp4").exists());
    let unknown = |flag: &str| scratch.towbar(&format!("run heavy/build/heavy --ticks 1 {flag}"));
    unknown("--avatar heavy").says("did you mean `Vehicles/Heavy`?");
    unknown("--level playground").says("/Playground.scene`?");
}

#[test]
fn a_build_warns_of_another_target_that_it_leaves_behind() {
    let scratch = Scratch::new();
    scratch.towbar("new m --lang c").expect(0);
    scratch.towbar("build m --target native").expect(0);
    assert!(!scratch.towbar("build m").expect(0).stderr.contains("older"));
    let library = format!("m/build/m/m.{}", std::env::consts::DLL_EXTENSION);
    let library = fs::File::options().write(true).open(scratch.path(&library)).unwrap();
    library.set_modified(std::time::UNIX_EPOCH).unwrap();
    scratch.towbar("build m").expect(0).says("this code is older than its source");
}

#[test]
fn new_leaves_a_folder_with_files_alone() {
    let scratch = Scratch::new();
    scratch.write("mine/mod.json", "precious").towbar("new mine").expect(2).says("already there");
    assert_eq!(scratch.read("mine/mod.json"), "precious");
}

#[test]
fn pack_gives_the_same_bytes_for_the_same_files() {
    let scratch = Scratch::new();
    scratch.write("one/x_res/a.txt", "a").write("one/x_res/deep/b.txt", "b");
    scratch
        .write("two/x_res/deep/b.txt", "b")
        .write("two/x_res/a.txt", "a")
        .write("two/x_res/.DS_Store", "");
    let [one, two] = ["one", "two"].map(|folder| {
        scratch.towbar(&format!("pack {folder}/x_res")).expect(0).says("Packed 2 files");
        fs::read(scratch.path(&format!("{folder}/x_res.bp4"))).unwrap()
    });
    assert_eq!(one, two);
    scratch.towbar("check one/x_res.bp4").expect(0);
}

#[test]
fn check_warns_of_slips_that_do_not_stop_a_mod() {
    let scratch = Scratch::new();
    scratch
        .wat("slip", r#"(func (export "server_tik") (param f32))"#)
        .manifest("slip", r#""autor": "me","#);
    scratch
        .towbar("check slip")
        .expect(0)
        .says("did you mean `author`?")
        .says("did you mean `server_tick`?");
}

#[test]
fn check_doubts_a_signal_that_is_nearly_the_worlds_own() {
    let scratch = Scratch::new();
    let connections = ["enterd", "exited", "ignited", "spawned"]
        .map(|signal| serde_json::json!({ "signal": signal, "handler": "log" }));
    let blueprint = serde_json::json!({ "connections": connections }).to_string();
    scratch.manifest("m", "").write("m/m_res/blueprints/Gate.blueprint", blueprint);
    assert_eq!(
        scratch.towbar("check m --json").expect(0).json()["warnings"],
        serde_json::json!([
            "m: the signal `enterd` comes only if a mod emits it; did you mean `entered`?"
        ])
    );
}

#[test]
fn doctor_says_what_is_missing() {
    let scratch = Scratch::new();
    scratch.towbar("doctor").expect(0);
    let without_wasm =
        Ran::of(scratch.command(TOWBAR).arg("doctor").env("TOWBAR_WASM_RUSTC", "no-such-rustc"));
    without_wasm.expect(1).says("FAILED Rust to wasm");
}
