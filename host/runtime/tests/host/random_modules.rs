//! Seeded random modules, whose NaNs are left as they come. Each gives the results and traps that it
//! gives on bare Wasmtime, where no gate has touched it and the compiler makes every NaN canonical.
//! One without SIMD also gives the same results, traps and fuel on both runtimes and across a move.

use std::collections::HashMap;
use std::fmt::Write;

use arbitrary::Unstructured;
use rand_xoshiro::Xoshiro256StarStar;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use towbar::catalog::Runtime;
use towbar::{Determinism, FaultKind, Limits, Options};
use wasm_smith::{Config, InstructionKind, InstructionKinds, Module};
use wasmparser::{ValType, Validator};
use wasmtime::{Caller, Engine, Linker, Store, Trap};

use crate::rig::{Mods, Rig, SAY};

/// Each calls another function.
const TICKS: u32 = 6;

fn random_module(seed: u64) -> Vec<u8> {
    use InstructionKind::{Memory, Numeric, Parametric, Variable, Vector};
    let mut noise = vec![0; 8 << 10];
    Xoshiro256StarStar::seed_from_u64(seed).fill_bytes(&mut noise);
    let config = Config {
        exports: Some(wat::parse_str(r#"(module (memory (export "memory") 1 2))"#).unwrap()),
        // Most modules trap early, unless they are made not to.
        disallow_traps: seed.is_multiple_of(2),
        min_types: 3,
        min_funcs: TICKS as usize,
        max_funcs: 12,
        // With branches and calls, few long functions ever return.
        max_instructions: [400, 400, 60][seed as usize % 3],
        allowed_instructions: match seed % 3 {
            0 => InstructionKinds::new(&[Numeric, Vector, Parametric, Variable, Memory]),
            _ => InstructionKinds::all(),
        },
        max_imports: 0,
        max_table_elements: 1000,
        table_max_size_required: true,
        max_tables: 2,
        // The exported one comes on top.
        max_memories: 0,
        exceptions_enabled: false,
        extended_const_enabled: false,
        gc_enabled: false,
        memory64_enabled: false,
        relaxed_simd_enabled: false,
        simd_enabled: seed % 4 >= 2,
        tail_call_enabled: false,
        threads_enabled: false,
        wide_arithmetic_enabled: false,
        ..Config::default()
    };
    Module::new(config, &mut Unstructured::new(&noise)).unwrap().to_bytes()
}

fn argument(ty: ValType, place: usize) -> String {
    match ty {
        ValType::Ref(_) => "ref.null func".into(),
        ValType::V128 => format!("v128.const f32x4 {place} nan:0x1 -nan:0x200002 inf"),
        ValType::F32 | ValType::F64 if place % 2 == 1 => format!("{ty}.const -nan:0x{place}"),
        number => format!("{number}.const {}", place * 7 + 1),
    }
}

/// Logs the value that is on the stack.
fn tell(ty: ValType) -> &'static str {
    match ty {
        ValType::I32 => "i64.extend_i32_u call $say",
        ValType::I64 => "call $say",
        ValType::F32 => "i32.reinterpret_f32 i64.extend_i32_u call $say",
        ValType::F64 => "i64.reinterpret_f64 call $say",
        ValType::V128 => {
            "local.tee $lanes i64x2.extract_lane 0 call $say local.get $lanes i64x2.extract_lane 1 call $say"
        }
        _ => "ref.is_null i64.extend_i32_u call $say",
    }
}

/// The module's text, with a tick that logs a function's results, the globals and the memory's hash.
fn observed(module: &[u8]) -> String {
    let types = Validator::new().validate_all(module).unwrap();
    let (types, mut tick) = (types.as_ref(), String::new());
    for function in 0..types.function_count().min(TICKS) {
        let ty = types[types.core_function_at(function)].unwrap_func();
        write!(tick, "(if (i32.eq (global.get $tick) (i32.const {function})) (then ").unwrap();
        tick.extend(ty.params().iter().zip(0..).map(|(&ty, place)| argument(ty, place) + " "));
        write!(tick, "call $#func{function} ").unwrap();
        tick.extend(ty.results().iter().rev().map(|&ty| format!("{} ", tell(ty))));
        tick += "))";
    }
    for global in 0..types.global_count() {
        let ty = types.global_at(global).content_type;
        write!(tick, " global.get $#global{global} {}", tell(ty)).unwrap();
    }
    let mut text = String::new();
    let mut printer = wasmprinter::Config::new();
    printer.name_unnamed(true).print(module, &mut wasmprinter::PrintFmtWrite(&mut text)).unwrap();
    // A module with an `externref` is never compiled, and wasm-smith cannot leave out just those.
    let text = text.replace("extern", "func");
    let lanes = if tick.contains("$lanes") { "(local $lanes v128)" } else { "" };
    let body = text.trim().strip_prefix("(module").unwrap().strip_suffix(')').unwrap();
    format!(
        r#"{SAY} {body} (global $tick (mut i32) (i32.const 0))
        (func (export "server_tick") (param f32) (local $at i32) (local $hash i64) {lanes} {tick}
          (loop
            (local.set $hash (i64.add (i64.mul (local.get $hash) (i64.const 31)) (i64.load (local.get $at))))
            (local.set $at (i32.add (local.get $at) (i32.const 8)))
            (br_if 0 (i32.lt_u (local.get $at) (i32.shl (memory.size) (i32.const 16)))))
          (call $say (local.get $hash))
          (global.set $tick (i32.add (global.get $tick) (i32.const 1))))"#
    )
}

/// What it logs, and its trap.
fn without_the_gate(engine: &Engine, body: &str) -> (Vec<String>, Option<Trap>) {
    let (mut store, mut linker) = (Store::new(engine, Vec::new()), Linker::new(engine));
    let log = |mut caller: Caller<'_, Vec<String>>, at: u32, size: u32| {
        let memory = caller.get_export("memory").unwrap().into_memory().unwrap();
        let (bytes, log) = memory.data_and_store_mut(&mut caller);
        log.push(str::from_utf8(&bytes[at as usize..][..size as usize]).unwrap().into());
    };
    linker.func_wrap("core", "log.info", log).unwrap();
    let bytes = wat::parse_str(format!("(module {body})")).unwrap();
    let module = wasmtime::Module::from_binary(engine, &bytes).unwrap();
    let outcome = linker.instantiate(&mut store, &module).and_then(|instance| {
        let tick = instance.get_typed_func::<f32, ()>(&mut store, "server_tick")?;
        (0..TICKS).try_for_each(|_| tick.call(&mut store, 0.0))
    });
    (store.into_data(), outcome.err().map(|error| *error.downcast_ref().unwrap()))
}

/// Statements that pass NaNs among three vectors, by way of arithmetic, branches and loops.
fn nan_traffic(random: &mut Xoshiro256StarStar, depth: u32) -> String {
    const UNARY: [&str; 7] = [
        "f32x4.neg",
        "f64x2.abs",
        "f32x4.sqrt",
        "f64x2.ceil",
        "v128.not",
        "f32x4.demote_f64x2_zero",
        "f64x2.promote_low_f32x4",
    ];
    const BINARY: [&str; 9] = [
        "f32x4.add",
        "f32x4.mul",
        "f64x2.add",
        "f64x2.div",
        "f32x4.min",
        "f64x2.max",
        "f32x4.pmin",
        "f32x4.lt",
        "i32x4.add",
    ];
    let mut statements = String::new();
    for _ in 0..4 {
        let [kind, to, a, b, pick] =
            [10, 3, 3, 3, 63].map(|count| random.next_u32() as usize % count);
        let (a, b) = (format!("(local.get $v{a})"), format!("(local.get $v{b})"));
        let bit = format!("(i32.and (i32.load (i32.const 160)) (i32.const {}))", 1 << (pick % 2));
        let mut inner = || nan_traffic(random, depth - 1);
        statements += &match kind {
            0 if depth > 0 => format!("(if {bit} (then {}) (else {}))", inner(), inner()),
            1 if depth > 0 => format!(
                "(loop {} (br_if 0 (i32.lt_u (local.tee $turn (i32.add (local.get $turn) (i32.const 1))) (i32.const 3))))",
                inner()
            ),
            0..=2 => {
                format!("(v128.store (i32.const 64) {a}) (call $say (i64.load (i32.const 64)))")
            }
            3 => format!("(local.set $v{to} (select {a} {b} {bit}))"),
            4 => format!(
                "(local.set $v{to} {})",
                ["(v128.load (i32.const 128))", "(v128.const i64x2 0 0)"][pick % 2]
            ),
            5 => format!("(local.set $v{to} ({} {a}))", UNARY[pick % 7]),
            _ => format!("(local.set $v{to} ({} {a} {b}))", BINARY[pick % 9]),
        };
    }
    statements
}

#[test]
fn a_vector_shows_the_nans_that_it_would_if_every_result_were_canonical() {
    let engine = Engine::new(wasmtime::Config::new().cranelift_nan_canonicalization(true)).unwrap();
    for seed in 0..number("TOWBAR_SEEDS", 120) {
        let mut random = Xoshiro256StarStar::seed_from_u64(seed);
        let [one, two, three] = [0; 3].map(|_| nan_traffic(&mut random, 2));
        let body = format!(
            r#"{SAY} (memory (export "memory") 1) (data (i32.const 160) "\01")
            (func (export "server_tick") (param f32) (local $turn i32) (local $v0 v128) (local $v1 v128) (local $v2 v128)
              (i64.store (i32.const 128) (i64.const 0xfff21234ffa01234))
              (local.set $v0 (local.tee $v1 (v128.load (i32.const 128)))) {one} {two} {three})"#
        );
        let options = Options::new().determinism(Determinism::CrossPlatform);
        let log = Rig::of(&Mods::of(&[&body]).prepare(Runtime::Auto, options)).tick(TICKS).log();
        assert_eq!((log, None), without_the_gate(&engine, &body), "{body}");
    }
}

fn number(variable: &str, usual: u64) -> u64 {
    std::env::var(variable).map_or(usual, |it| it.parse().unwrap())
}

#[test]
fn random_modules_do_the_same_everywhere() {
    let mut limits = Limits::default();
    limits.fuel = 500_000;
    let options = Options::new().limits(limits).without_advice();
    let engine = Engine::new(wasmtime::Config::new().cranelift_nan_canonicalization(true)).unwrap();
    let (mut outcomes, mut moved) = (HashMap::<_, u32>::new(), 0);
    let (first, mut with_simd) = (number("TOWBAR_FIRST_SEED", 0), 0);
    for seed in first..first + number("TOWBAR_SEEDS", 120) {
        println!("seed {seed}");
        let body = observed(&random_module(seed));
        let mods = Mods::of(&[&body]);
        let interpreted = mods.prepare(Runtime::Wamr, options.clone());
        match interpreted.mods()[0].skipped().map(|it| it.message()) {
            Some(why) if why.contains("past the limit") => continue,
            Some(why) if why.contains("SIMD") => with_simd += 1,
            _ => {
                let mut rig = Rig::of(&interpreted);
                rig.0.extend(Rig::of(&interpreted).0);
                let compiled = interpreted.next(&mods.plan().with_runtime(Runtime::Wasmtime));
                rig.0.extend(Rig::of(&compiled).0);
                moved += u32::from(rig.tick(2).compile(0).is_ok());
                rig.tick(TICKS - 2).log();
                rig.status(0);
            }
        }
        // At this level the one NaN has the sign that Wasmtime gives it.
        let everywhere = options.clone().determinism(Determinism::CrossPlatform);
        let mut rig = Rig::of(&mods.prepare(Runtime::Auto, everywhere));
        let (mut log, fault) = (rig.tick(TICKS).log(), rig.status(0).fault);
        *outcomes.entry(fault.as_ref().map(|it| format!("{:?}", it.kind))).or_default() += 1;
        if fault.as_ref().is_some_and(|it| matches!(it.kind, FaultKind::Fuel | FaultKind::Depth)) {
            continue;
        }
        let (bare_log, trap) = without_the_gate(&engine, &body);
        log.retain(|line| line.parse::<u64>().is_ok());
        assert_eq!((log, fault.is_some()), (bare_log, trap.is_some()), "{fault:?}, {trap:?}");
        if let Some((fault, trap)) = fault.filter(|it| it.kind == FaultKind::Trap).zip(trap) {
            let words = fault.message.trim_start_matches("it trapped: ");
            assert!(trap.to_string().contains(words), "{fault:?}, {trap}");
        }
    }
    let count = |kind: Option<&str>| outcomes.get(&kind.map(str::to_owned)).copied().unwrap_or(0);
    let counts = [count(None), count(Some("Trap")), count(Some("Fuel")), moved, with_simd];
    println!("{outcomes:?}, {moved} moved, {with_simd} with SIMD");
    assert!(counts.iter().all(|&count| count >= 3));
}
