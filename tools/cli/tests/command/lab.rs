//! One scenario in five languages, on each back end, and in a Rust engine and a C++ one.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use towbar::{Backend, Host, Prepared, Side};
use towbar_fixtures::ModFolder;
use towbar_lab::lab::{self, DamageEvent};
use towbar_lab::{BACKENDS, Lab, Played, comparable, plan_on, play};

use crate::support::engines::lab_engine;
use crate::support::projects::{C, LANGUAGES, lab_game};
use crate::support::{Ran, Scratch, built};

static CPP_ENGINE: LazyLock<PathBuf> = LazyLock::new(|| lab_engine("lab.cpp"));

fn scenario(language: &str) -> PathBuf {
    built(&format!("tools/lab/mods/{language}"))
}

fn in_rust() -> Played {
    play(&[&scenario("rust")], Backend::Wamr)
}

pub fn in_the_cpp_engine(paths: &[&Path], backend: Backend) -> String {
    let ran = Ran::of(Command::new(&*CPP_ENGINE).arg(backend.to_string()).args(paths));
    assert_eq!(ran.expect(0).stderr, backend.to_string());
    ran.stdout
}

#[test]
fn the_trace_is_the_expected_one() {
    let trace = in_rust().trace.join("\n");
    assert!(!trace.contains("BAD"), "{trace}");
    insta::assert_snapshot!(trace);
}

#[test]
fn every_language_leaves_the_same_trace_on_each_back_end() {
    let expected = comparable(in_rust().trace.iter().map(String::as_str));
    for language in LANGUAGES {
        let all = BACKENDS.map(|backend| play(&[&scenario(language.name)], backend));
        assert_eq!(all.each_ref().map(|played| played.backend), BACKENDS);
        let [wasm, compiled, native] = all;
        similar_asserts::assert_eq!(wasm.trace, compiled.trace, "{}", language.name);
        similar_asserts::assert_eq!(wasm.trace, native.trace, "{}", language.name);
        let trace = comparable(wasm.trace.iter().map(String::as_str));
        similar_asserts::assert_eq!(trace, expected, "{}", language.name);
    }
}

#[test]
fn luau_leaves_the_same_trace_on_each_runtime_and_in_each_engine() {
    let (trace, source) = (in_rust().trace, towbar_fixtures::root().join("tools/lab/mods/luau"));
    let lines = || trace.iter().map(String::as_str);
    for backend in [Backend::Wamr, Backend::Wasmtime] {
        let played = play(&[&source], backend);
        assert_eq!(played.backend, backend);
        similar_asserts::assert_eq!(
            comparable(played.trace.iter().map(String::as_str)),
            comparable(lines())
        );
        // A script holds a resource once, however many of its variables have it.
        let uncalled = played.uncalled.into_iter().filter(|it| !it.contains(":re"));
        assert_eq!(Vec::from_iter(uncalled), ["Coin.on_flipped", "bench.explode"]);
        similar_asserts::assert_eq!(
            comparable(in_the_cpp_engine(&[&source], backend).lines()),
            comparable(lines().filter(|it| !it.starts_with("got ")))
        );
    }
}

#[test]
fn each_mod_calls_everything_and_its_memory_grows() {
    for language in LANGUAGES {
        let Played { uncalled, memory_bytes: [before, after], .. } =
            play(&[&scenario(language.name)], Backend::Wamr);
        // A language may count a derived resource as its base.
        let uncalled = uncalled.into_iter().filter(|it| !it.starts_with("Coin:re"));
        assert_eq!(
            Vec::from_iter(uncalled),
            ["Coin.on_flipped", "bench.explode"],
            "{}",
            language.name
        );
        assert!(after >= before + (3 << 20), "{}: from {before} to {after}", language.name);
    }
}

#[test]
fn an_event_goes_through_every_language_until_one_cancels_it() {
    let paths = LANGUAGES.map(|language| scenario(language.name));
    for backend in BACKENDS {
        let plan = plan_on(backend, &paths.each_ref().map(PathBuf::as_path));
        let (mut game, mut mods) =
            (Lab::default(), Host::new(Side::Server, &Prepared::new(&plan, lab::api())));
        mods.start(&mut game);
        let target = game.make("x");
        let outcomes = [(3, false), (3, true), (-3, false)].map(|(amount, fire)| {
            let mut damage = DamageEvent::new(target, amount, Vec::new(), fire);
            (mods.send(&mut game, &mut damage), damage.amount, damage.tags.len())
        });
        assert_eq!(outcomes, [(true, 48, 4), (false, 6, 1), (true, -3, 0)], "{backend}");
    }
}

#[test]
fn a_cpp_engine_leaves_the_trace_of_the_rust_one() {
    let trace = in_rust().trace;
    let expected =
        comparable(trace.iter().map(String::as_str).filter(|it| !it.starts_with("got ")));
    for language in LANGUAGES {
        for backend in BACKENDS {
            let trace = in_the_cpp_engine(&[&scenario(language.name)], backend);
            similar_asserts::assert_eq!(
                comparable(trace.lines()),
                expected,
                "{} on {backend}",
                language.name
            );
        }
    }
}

#[test]
fn a_panic_or_an_exception_of_the_engine_stops_only_the_calling_mod() {
    let scratch = Scratch::new();
    let exploder = r#"(import "lab" "bench.explode" (func $explode (result i32)))
        (func (export "server_tick") (param f32) (drop (call $explode)))"#;
    scratch.wat("exploder", exploder).talker("after");
    let paths = [&*scratch.path("exploder"), &*scratch.path("after")];
    for backend in [Backend::Wamr, Backend::Wasmtime] {
        let in_cpp = in_the_cpp_engine(&paths, backend);
        assert!(in_cpp.contains("a mod is running"), "{in_cpp}");
        for trace in [play(&paths, backend).trace.join("\n"), in_cpp] {
            let counts = [trace.matches("boom").count(), trace.matches(" after").count()];
            assert_eq!(counts, [1, 5], "{trace}");
        }
    }
}

#[test]
fn a_malformed_value_is_refused_before_the_engine_sees_it() {
    let (count, case) = (
        |it: u32| it.to_le_bytes().to_vec(),
        |tag: u32, payload: Vec<u8>| {
            [&tag.to_le_bytes()[..], &(payload.len() as u32).to_le_bytes(), &payload].concat()
        },
    );
    let entry = [case(0, vec![]), case(1, vec![1])].concat();
    let values = [
        (case(8, [count(2), entry.clone(), entry].concat()), "the same key twice"),
        (case(99, vec![]), "a case that is not known"),
        (case(7, count(u32::MAX)), "ends early"),
        (case(1, vec![1, 0]), "bytes after its end"),
        (case(6, vec![7; 8]), "handle"),
        (
            (0..2000).fold(case(0, vec![]), |inner, _| case(7, [count(1), inner].concat())),
            "64 deep",
        ),
    ];
    for (value, cause) in values {
        let (scratch, data) =
            (Scratch::new(), String::from_iter(value.iter().map(|byte| format!("\\{byte:02x}"))));
        let sender = format!(
            r#"(import "lab" "echo.any" (func $echo (param i32 i32 i32 i32 i32) (result i32)))
            (import "core" "abi.error_message" (func $why (param i32 i32 i32)))
            (import "core" "log.info" (func $info (param i32 i32)))
            (memory 1) (data (i32.const 1000) "{data}")
            (func (export "start")
              (drop (call $echo (i32.const 1000) (i32.const {}) (i32.const 8) (i32.const 900) (i32.const 0)))
              (call $why (i32.const 8) (i32.const 900) (i32.const 0))
              (call $info (i32.const 8) (i32.load (i32.const 0))))"#,
            value.len()
        );
        let path = scratch.wat("sender", &sender).path("sender");
        for backend in [Backend::Wamr, Backend::Wasmtime] {
            for trace in
                [play(&[&path], backend).trace.join("\n"), in_the_cpp_engine(&[&path], backend)]
            {
                assert!(trace.contains(cause) && !trace.contains("got "), "{cause}: {trace}");
            }
        }
    }
}

/// Its callback grows its memory, then calls the same function without end, and at last panics.
const VISITOR: &str = r#"#include <stdlib.h>
    #include <towbar.h>
    static int depth;
    static tb_status visit(void *context, TB_UNUSED lab_Thing thing, bool *goes_on) {
        uint32_t shown;
        if (core_Time_tick() == 1) TB_PANIC("deep down");
        void *volatile kept = malloc(1 << 20);
        depth++;
        *goes_on = lab_Thing_each((lab_Thing_each_Visit){visit, context, NULL}, &shown) == TB_OK && shown == 1;
        free(kept);
        return TB_OK;
    }
    static tb_status tick(TB_UNUSED float dt) {
        lab_Thing thing; uint32_t shown;
        TB_TRY(lab_Thing_make(tb_text("one"), &thing));
        TB_TRY(lab_Thing_each((lab_Thing_each_Visit){.run = visit}, &shown));
        tb_info("%u shown, %d deep", shown, depth);
        return TB_OK;
    }
    TB_HOOK(core_Hook_server_tick, tick);"#;

#[test]
fn scoped_callbacks_nest_only_so_far_and_a_panic_in_one_stops_its_mod() {
    let scratch = Scratch::new();
    let path = scratch.build("visitor", C, Some(&lab_game()), VISITOR);
    scratch.talker("after");
    for backend in BACKENDS {
        let trace = play(&[&path, &scratch.path("after")], backend).trace.join("\n");
        let counts = ["shown", "1 shown, 15 deep", "deep down", " after"]
            .map(|it| trace.matches(it).count());
        assert_eq!(counts, [1, 1, 1, 5], "{backend}: {trace}");
    }
}

/// It keeps the first token that it is lent, and tries it the next time.
const COLLECTOR: &str = r#"#include <towbar.h>
    static lab_Token kept;
    static tb_status flipped(TB_UNUSED void *context, lab_CoinFlippedEvent *event) {
        uint32_t value;
        if (kept.handle && lab_Token_value(kept, &value) != TB_DEAD_HANDLE) return tb_fail("it lives");
        TB_TRY(lab_Token_value(kept = event->with, &value));
        event->worth += value;
        return lab_Coin_release(event->sender);
    }
    static tb_status start(void) {
        lab_Coin coin;
        TB_TRY(lab_Coin_strike(2026, &coin));
        return lab_Coin_on_flipped(coin, (lab_Coin_on_flipped_Handler){.run = flipped}, NULL);
    }
    TB_HOOK(core_Hook_start, start);"#;

#[test]
fn an_event_only_lends_its_resources() {
    let scratch = Scratch::new();
    let path = scratch.build("collector", C, Some(&lab_game()), COLLECTOR);
    let prepared = Prepared::new(&plan_on(Backend::Wamr, &[&path]), lab::api());
    let (mut game, mut mods) = (Lab::default(), Host::new(Side::Server, &prepared));
    mods.start(&mut game);
    let mut flipped = lab::CoinFlippedEvent::new(lab::Coin(2026), 0, lab::Token(7));
    (0..3).for_each(|_| _ = mods.send(&mut game, &mut flipped));
    mods.stop(&mut game);
    assert_eq!((flipped.worth, game.notes), (21, vec!["released token 2026".into()]));
}
