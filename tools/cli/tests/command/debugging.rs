//! What an author sees when a mod goes wrong, and the ordinary library calls that reach the game.

use serde_json::Value;
use towbar_fixtures::ModFolder;

use crate::support::projects::{C, CPP, LANGUAGES, RUST, ticking};
use crate::support::{Scratch, texts};

/// A file and its source. Each prints, passes a refusal on, and then faults two calls deep on its line 2.
fn faulty(language: &str) -> (&'static str, &'static str) {
    match language {
        "rust" => (
            "src/lib.rs",
            r#"use towbar::{prelude::*, print::println};
            fn divide(by: u64) -> u64 { 10 / by }
            #[derive(Default)] struct It;
            #[export] impl Mod for It { fn server_tick(&mut self, _: f32) -> Result<()> {
                if time::tick() == 0 { println!("hello {}", "7".parse::<u8>()?); random::below(0)?; }
                Ok(info!("{}", divide(time::tick() - 1)))
            } }"#,
        ),
        "zig" => (
            "src/mod.zig",
            r#"const core = @import("towbar").core; const std = @import("std");
            fn divide(by: u64) u64 { return 10 / by; }

            pub fn serverTick(_: f32) !void {
                if (core.time.tick() == 0) { std.debug.print("hello {d}\n", .{7}); _ = try core.random.below(0); }
                std.log.info("{d}", .{divide(core.time.tick() - 1)});
            }"#,
        ),
        name => (
            if name == "c" { "src/mod.c" } else { "src/mod.cpp" },
            r#"#include <towbar.h>
            static int divide(int by) { if (by == 0) __builtin_trap(); return 10 / by; }
            #include <stdio.h>
            static tb_status tick(TB_UNUSED float dt) { uint32_t drawn;
                if (core_Time_tick() == 0) { printf("hello "), printf("%d\n", 7); TB_TRY(core_Random_below(0, &drawn)); }
                tb_info("%d", divide((int)core_Time_tick() - 1));
                return TB_OK;
            }
            TB_HOOK(core_Hook_server_tick, tick);"#,
        ),
    }
}

#[test]
fn each_language_prints_to_the_log_and_names_its_own_lines_alone() {
    for language in LANGUAGES {
        let (scratch, (file, source)) = (Scratch::new(), faulty(language.name));
        let built = scratch.build("it", language, None, source);
        let run =
            |flags: &str| scratch.towbar(&format!("run {} --json {flags}", built.display())).json();
        assert_eq!(texts(&run("--ticks 1 --native"), "it")[0], "hello 7", "{}", language.name);
        for runtime in ["wamr", "wasmtime"] {
            let report = run(&format!("--ticks 3 --runtime {runtime}"));
            let places = |line: &Value| {
                let frames = line["stack"].as_array().into_iter().flatten();
                Vec::from_iter(
                    frames.map(|it| it.as_str().unwrap().rsplit(' ').next().unwrap().to_owned()),
                )
            };
            let at = |line: u32| format!("({file}:{line})");
            assert_eq!(report["log"][0]["text"], "hello 7");
            assert_eq!(
                [1, 2].map(|it| places(&report["log"][it])),
                [vec![at(5)], vec![at(2), at(6)]],
                "{report:#}"
            );
        }
        scratch.write("it/tests/a.scenario", r#"{"steps": [{"tick": 3, "log": "no number"}]}"#);
        scratch.towbar("test it").expect(1).says(&format!("divide ({file}:2), from "));
    }
}

#[test]
fn the_c_librarys_time_and_chance_are_the_games_on_each_target() {
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        #include <time.h>
        #include <iostream>
        #include <towbar.h>
        static tb_status tick(TB_UNUSED float dt) {
            if (core_Time_tick() != 90) return TB_OK;
            std::cout << time(nullptr) << ' ' << clock() * 10 / CLOCKS_PER_SEC << std::endl;
            fprintf(stderr, "%d", rand());
            return TB_OK;
        }
        TB_HOOK(core_Hook_server_tick, tick);"#;
    let scratch = Scratch::new();
    let built = scratch.build("it", CPP, None, source);
    let [wasm, native, other] = ["--seed 1", "--seed 1 --native", "--seed 2"].map(|flags| {
        scratch
            .towbar(&format!("run {} --ticks 91 --json {flags}", built.display()))
            .expect(0)
            .json()["log"]
            .clone()
    });
    assert_eq!((&wasm[0]["text"], &wasm[1]["level"]), (&"1 15".into(), &"warn".into()));
    assert!(wasm == native && wasm[1] != other[1], "{wasm} {native} {other}");
}

#[test]
fn the_crate_rand_draws_from_the_games_seed() {
    let scratch = Scratch::new();
    scratch.towbar("new it").expect(0);
    scratch.write(
        "it/Cargo.toml",
        scratch.read("it/Cargo.toml").replace("[dev-", "rand = \"0.9\"\n[dev-"),
    );
    scratch.write(
        "it/src/lib.rs",
        scratch.read("it/src/lib.rs").replace("{side}\")", "{side} {}\", rand::random::<u64>())"),
    );
    scratch.towbar("build it --target all").expect(0);
    let [wasm, native, other] = ["--seed 1", "--seed 1 --native", "--seed 2"]
        .map(|flags| scratch.towbar(&format!("run it/build/it --ticks 1 --json {flags}")).expect(0).json()["log"].clone());
    assert!(wasm == native && wasm != other, "{wasm} {native} {other}");
}

#[test]
fn all_that_needs_a_system_is_listed_at_once_and_leaves_no_mod_behind() {
    let source = r#"#include <stdio.h>
        #include <towbar.h>
        static tb_status start(void) { return fopen("x", "r") ? TB_OK : TB_FAILED; }
        static tb_status stop(void) { return remove("x") ? TB_OK : TB_FAILED; }
        TB_HOOK(core_Hook_start, start); TB_HOOK(core_Hook_stop, stop);"#;
    let scratch = Scratch::new();
    let ran = scratch.try_build("it", C, None, source);
    ran.expect(1)
        .says("`fopen`, called in start (src/mod.c:3)")
        .says("`remove`, called in stop (src/mod.c:4)");
    ran.says("core_Storage_set");
    assert!(!scratch.path("it/build/it").exists());

    let in_rust = r#"info!("{:?}", std::time::Instant::now());"#;
    let ran = scratch.try_build("hasty", RUST, None, &ticking(RUST, in_rust));
    ran.expect(0).says("::now`, called in server_tick (src/lib.rs:");

    scratch.manifest("data", "").write("data/data_res/blueprints/A.blueprint", "{");
    scratch.towbar("build data").expect(1);
    assert!(!scratch.path("data/build/data").exists());
}

#[test]
fn a_profile_lists_a_mods_own_functions_and_puts_them_in_the_trace() {
    let source = r#"#include <towbar.h>
        __attribute__((noinline)) static void heavy(void) { for (volatile int turn = 0; turn < 9999; turn++) {} }
        static tb_status tick(TB_UNUSED float dt) { heavy(); heavy(); return TB_OK; }
        TB_HOOK(core_Hook_server_tick, tick);"#;
    let scratch = Scratch::new();
    let built = scratch.build("it", C, None, source);
    scratch.luau("moon", "local function spin()\n for _ = 1, 9999 do end end return { server_tick = function() spin() end }");
    for runtime in ["wamr", "wasmtime"] {
        let run = format!("run {} moon --ticks 5 --profile --runtime {runtime}", built.display());
        let ran = scratch.towbar(&format!("{run} --trace trace.json"));
        ran.expect(0)
            .says(" 10  server  it: heavy (src/mod.c)")
            .says(" 5  server  moon: spin (moon.luau:1)");
        assert!(
            ["heavy (src/mod.c)", "spin (moon.luau:1)"]
                .iter()
                .all(|it| scratch.read("trace.json").contains(it))
        );
    }
}

#[test]
fn a_signals_handler_goes_by_its_name() {
    let source = "signals.define_handler('ring', function() end)
        return { enter = function()
            local player = Object.find('Player')
            if instance.side() == 'server' then player:connect('knock', player, 'moon.ring') player:emit('knock', nil, '') end
        end }";
    Scratch::new()
        .luau("moon", source)
        .towbar("run moon --ticks 2 --hooks")
        .expect(0)
        .says("moon: signal moon.ring");
}

#[test]
fn a_setting_can_be_given_for_one_run() {
    let scratch = Scratch::new();
    scratch.diarist("it", 0, "");
    for command in ["run", "dev"] {
        scratch
            .towbar(&format!("{command} it --ticks 1 --set it.word=a=b"))
            .expect(0)
            .says("] a=b");
        scratch.towbar(&format!("{command} it --ticks 1 --set it.wrod=x")).expect(2).says("`word`");
    }
}

#[test]
fn dev_leaves_a_mod_that_has_faulted_alone_until_it_is_edited() {
    let scratch = Scratch::new();
    scratch.diarist("it", 3, "").towbar("mods install it").expect(0);
    let ran = scratch.towbar("dev it --ticks 70");
    assert!(!ran.expect(1).stdout.contains("Reloaded"), "{}", ran.stdout);
}
