//! What the SDKs of C, C++ and Zig have beyond the lab's scenario.

use std::fs;

use towbar_fixtures::ModFolder;

use crate::support::projects::{C, CPP, LANGUAGES, RUST, ZIG, lab_game, ticking};
use crate::support::{BACK_ENDS, Scratch, texts};

#[test]
fn a_panic_stops_only_its_mod_on_each_back_end() {
    let deeds = [
        (C, r#"TB_PANIC("oh %s", "dear");"#, "src/mod.c:4: oh dear"),
        (C, "assert(core_Time_tick() < 3);", "core_Time_tick() < 3"),
        (C, "abort();", "it called abort()"),
        (C, "exit(3);", "it called exit()"),
        (C, "_Exit(3);", "it called _Exit()"),
        (CPP, "std::vector<int>{}.at(core::time::tick());", "vector"),
        (CPP, r#"(void)*core::resources::read("none");"#, "panicked"),
        (ZIG, r#"if (towbar.core.time.tick() == 3) @panic("oh dear");"#, "oh dear"),
        (
            ZIG,
            "towbar.core.log.info(\"abc\"[0..@intCast(towbar.core.time.tick())]);",
            "out of bounds",
        ),
    ];
    for (language, deed, cause) in deeds {
        let scratch = Scratch::new();
        scratch.build("bad", language, None, &ticking(language, deed));
        for back_end in BACK_ENDS {
            assert_eq!(scratch.run_bad("bad", back_end, cause)["fault"]["kind"], "panic", "{deed}");
        }
    }
}

#[test]
fn a_new_project_builds_for_windows() {
    let scratch = Scratch::new();
    scratch.towbar("new fresh --lang c").expect(0);
    for (flags, has_pdb) in [("", false), ("--debug", true)] {
        scratch.towbar(&format!("build fresh --target windows {flags}")).expect(0);
        assert!(scratch.path("fresh/build/fresh/fresh.dll").exists());
        assert_eq!(scratch.path("fresh/build/fresh/mod.pdb").exists(), has_pdb);
    }
}

#[test]
fn a_cpp_component_keeps_its_fields_and_replicates_them() {
    let scratch = Scratch::new();
    scratch.build("tally", CPP, None, include_str!("../mods/tally.cpp"));
    let blueprint =
        r#"{ "extends": "Vehicles/Scout", "components": { "tally.marks": { "step": 2 } } }"#;
    scratch.write("tally/tally_res/blueprints/Tallied.blueprint", blueprint);
    for back_end in BACK_ENDS {
        let run = format!("run tally --avatar Tallied --ticks 3 --watch Player --json {back_end}");
        let report = scratch.towbar(&run).expect(0).json();
        let marks = &report["objects"]["Player"]["components"]["tally.marks"];
        assert_eq!(*marks, serde_json::json!({ "count": 6, "step": 2, "drawn": "é|||" }));
        assert_eq!(texts(&report, "tally").last(), Some(&"Player has é|||"));
    }
}

#[test]
fn a_deprecated_function_warns_with_its_note() {
    let uses = [
        (RUST, "bench::old()?;"),
        (C, "lab_Bench_old();"),
        (CPP, "(void)lab::bench::old();"),
        (ZIG, "try towbar.lab.bench.old();"),
    ];
    for (language, statement) in uses {
        let code = ticking(language, statement);
        let ran = Scratch::new().try_build("dated", language, Some(&lab_game()), &code);
        ran.expect(0).says("it uses bench.old, which is deprecated: use `ramp`");
        // Each compiler that has warnings gives its own, with the line.
        assert_eq!(ran.stderr.contains(language.source), language.name != "zig", "{}", ran.stderr);
    }
}

#[test]
fn a_project_is_told_which_game_and_which_version_it_needs() {
    let scratch = Scratch::new();
    let code = ticking(ZIG, "_ = try towbar.lab.echo.sureTexts(towbar.scratch(), &.{});");
    scratch.build("modern", ZIG, Some(&lab_game()), &code);
    scratch.towbar("build projects/modern").expect(1).says("for the game lab").says("--game");
    scratch.write("modern/mod.json", r#"{"version": "1.0", "env_version": 1}"#);
    scratch.towbar_for(Some(&lab_game()), "check modern").says("set `env_version` to 2");
}

#[test]
fn zig_names_a_field_that_a_component_cannot_have() {
    let code = r#"const Wallet = struct { coins: []const i32 = &.{} };
        pub fn start() !void { try @import("towbar").register(Wallet, "wallet"); }"#;
    let ran = Scratch::new().try_build("thrifty", ZIG, None, code);
    ran.expect(1).says("Wallet.coins cannot be i32; make it i64");
}

#[test]
fn a_mod_carries_and_binds_only_what_it_uses() {
    let calls = [
        "bench::signal(1)?;",
        "lab_Bench_signal(1);",
        "(void)lab::bench::signal(1);",
        "try towbar.lab.bench.signal(1);",
    ];
    for (language, call) in LANGUAGES.into_iter().zip(calls) {
        let scratch = Scratch::new();
        let path = scratch.build("frugal", language, Some(&lab_game()), &ticking(language, call));
        let wasm = fs::read(path.join("frugal.wasm")).unwrap();
        assert!(wasm.len() < 40_000, "{}: {} bytes", language.name, wasm.len());
        let library =
            fs::read(path.join("frugal").with_extension(std::env::consts::DLL_EXTENSION)).unwrap();
        for bytes in [wasm, library] {
            let text = String::from_utf8_lossy(&bytes);
            assert!(
                text.contains("bench.signal#") && !text.contains("bench.ramp#"),
                "{}",
                language.name
            );
        }
    }
}
