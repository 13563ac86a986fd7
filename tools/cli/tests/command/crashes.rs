//! Native code: allowing it, and what follows a hard crash in it.

use std::env::consts::DLL_SUFFIX;
use std::fs;

use towbar_fixtures::ModFolder;

use crate::support::Scratch;

const BLAME: &str = "keeper: the game crashed last time";

#[test]
fn a_library_runs_once_allowed_and_a_changed_one_asks_again() {
    let scratch = Scratch::new();
    scratch
        .keeper(true)
        .towbar("mods install keeper")
        .expect(0)
        .says("run: towbar mods allow keeper");
    scratch.towbar("run --ticks 1").expect(1).says("has not been allowed");
    scratch.towbar("mods allow keeper").expect(2).says("not sandboxed").says("add --yes");
    scratch.towbar("mods allow keeper --yes").expect(0);
    assert_eq!(
        scratch.towbar("run --ticks 1 --json").expect(0).json()["mods"][0]["backend"],
        "native"
    );

    let files = fs::read_dir(scratch.path("keeper")).unwrap().map(|entry| entry.unwrap().path());
    let library =
        files.into_iter().find(|path| path.to_str().unwrap().ends_with(DLL_SUFFIX)).unwrap();
    fs::write(&library, [fs::read(&library).unwrap(), vec![0]].concat()).unwrap();
    scratch.towbar("mods install keeper").expect(0);
    scratch.towbar("run --ticks 1").expect(1).says("has changed since it was allowed");
    scratch.towbar("mods rollback keeper").expect(0);
    scratch.towbar("run --ticks 1").expect(0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_library_brings_those_that_it_needs_and_its_trust_covers_them() {
    use crate::support::Ran;
    use crate::support::projects::{C, ticking};

    let scratch = Scratch::new();
    let compile = |name: &str, code: &str, needs: &[&str]| {
        let mut compile = scratch.write("lib.c", code).command("cc");
        compile.args(["-shared", "-fPIC", "lib.c", "-o", &format!("p/{name}")]);
        Ran::of(compile.arg(format!("-Wl,-soname,{name}")).args(needs)).expect(0);
    };
    let build = || {
        scratch.towbar("build p --target native --out built").expect(0);
        scratch.write("built/p/p.pdb", "").towbar("mods install built/p").expect(0);
    };
    scratch.towbar("new p --lang c").expect(0);
    scratch.write("p/src/mod.c", ticking(C, r#"int twice(void); tb_info("got %d", twice());"#));
    compile("libz-base.so.1", "int base(void) { return 21; }", &[]);
    let twice = "int base(void); int twice(void) { return 2 * base(); }";
    compile("liba-twice.so", twice, &["p/libz-base.so.1"]);
    build();
    scratch.towbar("mods allow p --yes").expect(0);
    let ran = scratch.towbar("run --ticks 1");
    assert!(!ran.expect(0).says("got 42").stderr.contains("ignored"), "{}", ran.stderr);

    compile("libz-base.so.1", "int base(void) { return 4; }", &[]);
    build();
    scratch.towbar("run --ticks 1").expect(1).says("has changed since it was allowed");
    scratch.towbar("mods allow p --yes").expect(0);
    scratch.towbar("run --ticks 1").expect(0).says("got 8");
}

#[test]
fn the_next_start_names_the_mod_that_crashed() {
    let scratch = Scratch::new();
    scratch.keeper(true).talker("bystander");
    for command in ["install bystander keeper", "allow keeper --yes", "set keeper crash on"] {
        scratch.towbar(&format!("mods {command}")).expect(0);
    }
    let first = scratch.towbar("run --ticks 5");
    assert!(first.status.is_none_or(|status| status > 2) && !first.stderr.contains("crashed"));
    scratch.towbar("mods list").says("crashed last time");
    let second = scratch.towbar("run --ticks 5");
    second.says(BLAME).says("run: towbar mods disable keeper");
    assert_eq!(second.stderr.matches("crashed").count(), 1);

    scratch.towbar("mods reset keeper crash").expect(0);
    scratch.towbar("run keeper --native --ticks 5").expect(0).says(BLAME);
    assert_eq!(scratch.towbar("run --ticks 5").expect(0).stderr, "");
    assert_eq!(fs::read_dir(scratch.path("home/running")).unwrap().count(), 0);
}

#[test]
fn allowing_a_mod_that_has_wasm_says_which_runs() {
    let scratch = Scratch::new();
    scratch.keeper(false).towbar("mods install keeper").expect(0);
    scratch.towbar("mods allow keeper --yes").expect(0).says("It has wasm too");
}
