//! The engine team's commands.

use std::fs;

use towbar_fixtures::ModFolder;

use crate::support::Scratch;

#[test]
fn check_shows_every_error_with_its_line() {
    let scratch = Scratch::new();
    scratch.write(
        "bell.idl",
        "api bell 1;\nmodule bell {\n  fn ring(tone: strng);\n  @clint fn hush();\n}",
    );
    let ran = scratch.towbar("idl check bell.idl");
    ran.expect(1)
        .says("bell.idl:3:17")
        .says("did you mean `string`?")
        .says("did you mean `client`?");
    assert_eq!(
        scratch.towbar("idl check bell.idl --json").json()["errors"].as_array().unwrap().len(),
        2
    );
}

#[test]
fn gen_touches_only_the_files_that_change() {
    let scratch = Scratch::new();
    scratch.write("bell.idl", "api bell 1; module bell { fn ring() -> result<u32>; }");
    scratch.towbar("idl gen bell.idl --out out --check").expect(1).says("Outdated");
    assert!(!scratch.path("out").exists());
    scratch.towbar("idl gen bell.idl --out out").expect(0);
    scratch.towbar("idl gen bell.idl --out out --check").expect(0);
    assert!(scratch.read("out/reference/bell_api.md").contains("fn ring() -> result<u32>"));

    let modified = |path: &str| fs::metadata(scratch.path(path)).unwrap().modified().unwrap();
    let before = modified("out/host/rust/mod.rs");
    scratch.write("bell.idl", "api bell 1; module bell { fn ring(); fn hush(); }");
    scratch.towbar("idl gen bell.idl --out out").expect(0);
    assert!(scratch.read("out/host/rust/bell.rs").contains("fn bell_hush"));
    assert_eq!(modified("out/host/rust/mod.rs"), before);
}

#[test]
fn diff_asks_for_a_new_version_and_takes_a_result_as_its_type() {
    let scratch = Scratch::new();
    scratch.write("old/bell.idl", "api bell 1; module bell { fn ring() -> u32; }");
    for (version, is_noted) in [(1, true), (2, false)] {
        let functions = "fn ring() -> result<u32>; fn hush();";
        scratch.write("bell.idl", format!("api bell {version}; module bell {{ {functions} }}"));
        let ran = scratch.towbar("idl diff old/bell.idl bell.idl");
        assert_eq!(ran.expect(0).says("0 breaking").stderr.contains("raise it"), is_noted);
    }
}
