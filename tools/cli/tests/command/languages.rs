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
fn each_language_can_ask_for_simd_and_gives_the_same_natively() {
    let in_c = r#"static float all[256];
        const float divisor = 3 + (float)core_Time_tick();
        for (int at = 0; at < 256; at++) all[at] = all[at] * 1.1F + (float)at / divisor;
        tb_info("%d", (int)(all[100 + core_Time_tick()] * 1e5F));"#;
    let in_rust = r#"let (mut all, tick) = (std::hint::black_box([0.0_f32; 256]), time::tick());
        for turn in 0..=tick {
            all.iter_mut().zip(0_i32..).for_each(|(it, at)| *it = *it * 1.1 + at as f32 / (3.0 + turn as f32));
        }
        info!("{}", (std::hint::black_box(all)[100 + tick as usize] * 1e5) as i32);"#;
    let in_zig = r#"const Kept = struct { var all: @Vector(4, f32) = @splat(0); };
        const tick: usize = @intCast(towbar.core.time.tick());
        const Four = @Vector(4, f32);
        Kept.all = Kept.all * @as(Four, @splat(1.1)) + Four{ 100, 101, 102, 103 } / @as(Four, @splat(3 + @as(f32, @floatFromInt(tick))));
        var text: [16]u8 = undefined;
        const all: [4]f32 = Kept.all;
        towbar.core.log.info(try @import("std").fmt.bufPrint(&text, "{d}", .{@as(i32, @intFromFloat(all[tick] * 1e5))}));"#;
    let (scratch, mut logs) = (Scratch::new(), Vec::new());
    for (language, deed) in [(C, in_c), (CPP, in_c), (RUST, in_rust), (ZIG, in_zig)] {
        let id = &format!("wide_{}", language.name);
        scratch.towbar(&format!("new projects/{id} --lang {}", language.name)).expect(0);
        scratch.manifest(&format!("projects/{id}"), r#""simd": true,"#);
        scratch.write(&format!("projects/{id}/{}", language.source), ticking(language, deed));
        scratch.towbar(&format!("build projects/{id} --target all --out .")).expect(0);
        scratch.towbar(&format!("run {id} --runtime wamr")).expect(1).says("it uses SIMD");
        for flag in ["", "--native"] {
            let report =
                scratch.towbar(&format!("run {id} --ticks 3 --json {flag}")).expect(0).json();
            logs.push(texts(&report, id).join(" "));
        }
    }
    assert!(logs[0].starts_with("3333333 ") && logs.iter().all(|it| *it == logs[0]), "{logs:?}");
    scratch.write("wide_c/tests/a.scenario", r#"{"steps": [{"tick": 1, "log": "3333333"}]}"#);
    scratch.towbar("test wide_c").expect(0).says("WAMR is left out");
}

#[test]
fn a_stack_that_overflows_names_its_limit_in_each_language() {
    let in_c = "volatile char all[2 << 20]; all[core_Time_tick()] = 1;";
    let in_rust = "std::hint::black_box(&mut [time::tick() as u8; 2 << 20]);";
    let in_zig = "var all: [2 << 20]u8 = undefined; @import(\"std\").mem.doNotOptimizeAway(&all); all[0] = 1; towbar.core.log.info(all[0..1]);";
    for (language, deed) in [(C, in_c), (RUST, in_rust), (ZIG, in_zig)] {
        let scratch = Scratch::new();
        scratch.build("deep", language, None, &ticking(language, deed));
        for runtime in crate::support::RUNTIMES {
            scratch.run_bad("deep", runtime, "its limit is 1024 KiB");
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
        assert!(wasm.len() < 45_000, "{}: {} bytes", language.name, wasm.len());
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
