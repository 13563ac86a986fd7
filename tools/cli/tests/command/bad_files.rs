//! Mods whose files are broken, and arguments that cannot be used.

use std::env::consts::DLL_EXTENSION;
use std::fs;
use std::io::Write;

use towbar_fixtures::ModFolder;
use zip::write::SimpleFileOptions;

use crate::support::{COMPILERS, Ran, Scratch, built};

#[test]
fn a_broken_manifest_skips_its_mod() {
    let cases = [
        (r#"{"version": "1.0""#, "not valid JSON"),
        (r#"{"name": "x"}"#, "has no `version`"),
        (
            r#"{"version": "1.0", "env_version": 2}"#,
            "env_version is 2, but the game's API is at version 1",
        ),
        (r#"{"version": "1.0", "game": "chess"}"#, "is for the game chess"),
        (r#"{"version": "1.0", "dependencies": {"jetlib": "*"}}"#, "it needs jetlib"),
        (r#"{"version": "1.0", "limits": {"memory_mib": 99999}}"#, "past the game's ceiling"),
    ];
    for (manifest, cause) in cases {
        let row = Scratch::new().write("bad/mod.json", manifest).run_bad("bad", "", cause);
        assert_eq!([&row["id"], &row["state"]], ["bad", "skipped"]);
    }
}

#[test]
fn a_file_that_is_not_code_skips_its_mod() {
    let library = format!("bad/bad.{DLL_EXTENSION}");
    let cases = [
        ("bad/bad.wasm", "<html>", "bad.wasm is not a wasm module"),
        ("bad/bad.wasm", "", "bad.wasm is not a wasm module"),
        ("bad/bad.wasm", "\0asm\x01\0\0\0\x01\x7f", "not a valid wasm module"),
        (&library, "this is only some text", "not a native library"),
    ];
    for (path, bytes, cause) in cases {
        Scratch::new().manifest("bad", "").write(path, bytes).run_bad("bad", "--native", cause);
    }
}

#[test]
fn a_library_must_be_for_this_system_and_have_the_entry_symbol() {
    let foreign = if cfg!(target_os = "macos") { "x86_64-linux" } else { "aarch64-macos" };
    let other_name = if cfg!(windows) { "so" } else { "dll" };
    let cases = [
        ("native", DLL_EXTENSION, "lacks the entry symbol `towbar_mod_entry`"),
        (foreign, DLL_EXTENSION, "the library is for another system"),
        (foreign, other_name, "a library for another system"),
    ];
    for (target, extension, cause) in cases {
        let scratch = Scratch::new();
        scratch.manifest("bad", "").write("plain.zig", "export fn plain() void {}");
        let out = format!("-femit-bin=bad/bad.{extension}");
        let build =
            ["build-lib", "-dynamic", "-OReleaseSmall", "plain.zig", "-target", target, &out];
        Ran::of(scratch.command(COMPILERS.zig()).args(build)).expect(0);
        scratch.run_bad("bad", "--native", cause);
    }
}

#[test]
fn native_code_is_refused_unless_it_is_allowed() {
    let scratch = Scratch::new();
    scratch.copy(&built("mods/flyingscout"));
    fs::remove_file(scratch.path("flyingscout/flyingscout.wasm")).unwrap();
    scratch.run_bad("flyingscout", "", "has not been allowed");
    scratch.towbar("run flyingscout --native --ticks 1").expect(0);
}

#[test]
fn a_damaged_pack_is_named() {
    let scratch = Scratch::new();
    scratch.manifest("bad", "").write("bad/bad_res.bp4", "BP4 and so on");
    scratch.run_bad("bad", "", "is damaged, or is not a zip");

    // A sound zip, whose entry is not the one that its index was made for.
    let mut zip = zip::ZipWriter::new(fs::File::create(scratch.path("bad/bad_res.bp4")).unwrap());
    let index = r#"{"format": 1, "entries": {"blueprints/A.blueprint": {"sha256": "00"}}}"#;
    for (name, text) in [("blueprints/A.blueprint", "{}"), ("pack.json", index)] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let row = scratch.run_bad("bad", "", "does not match its hash");
    assert_eq!(row["fault"]["kind"], "pack");
    scratch.towbar("check bad").expect(1).says("does not match its hash");
    scratch.towbar("check bad/bad_res.bp4").expect(1).says("does not match its hash");
}

#[test]
fn unusable_arguments_exit_with_2() {
    let cases = [
        ("run nowhere", "cannot open nowhere"),
        ("run --hold vehicle.mud", "did you mean `vehicle.mod`?"),
        ("run --hold vehicle.mod@9..3", "end before they start"),
        ("run --avatar Vehicles/Scoot", "did you mean `Vehicles/Scout`?"),
        ("check nowhere", "cannot open nowhere"),
        ("idl check nowhere.idl", "cannot read nowhere.idl"),
        ("doctor --game nowhere.json", "cannot read nowhere.json"),
    ];
    for (arguments, cause) in cases {
        Scratch::new().towbar(arguments).expect(2).says(cause);
    }
    let error = Scratch::new().towbar("run nowhere --json").expect(2).json();
    assert!(error["error"].as_str().unwrap().contains("nowhere"));
}
