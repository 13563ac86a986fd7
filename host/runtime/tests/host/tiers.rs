//! Moving a mod to the compiled tier.

use std::thread;
use std::time::Duration;

use towbar::catalog::Runtime;
use towbar::{Backend, FaultKind, Options, Prepared};

use crate::rig::{Mods, Rig, burn, burning, ticking};

/// It changes a global of each type and its memory, and burns more each tick, until it runs dry.
fn restless() -> String {
    let tick = ticking(
        "(local $left i32)
         (global.set $turns (i32.add (global.get $turns) (i32.const 2000)))
         (global.set $wide (i64.add (i64.mul (global.get $wide) (i64.const 31)) (i64.load (i32.const 64))))
         (global.set $single (f32.mul (global.get $single) (f32.const 1.1)))
         (global.set $double (f64.add (global.get $double) (f64.promote_f32 (global.get $single))))
         (i64.store (i32.const 64) (i64.xor (global.get $wide) (i64.reinterpret_f64 (global.get $double))))
         (i64.store (i32.shl (memory.grow (i32.const 1)) (i32.const 16)) (global.get $wide))
         (call $say (i64.add (i64.load (i32.const 65536)) (global.get $wide)))
         (local.set $left (global.get $turns))
         (loop (br_if 0 (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))",
    );
    format!(
        "{tick} (global $turns (mut i32) (i32.const 0)) (global $wide (mut i64) (i64.const 1))
         (global $single (mut f32) (f32.const 1)) (global $double (mut f64) (f64.const 1))"
    )
}

/// Its blocks times its values are about `blocks * 3000` in each of these functions.
fn tangled(functions: usize, blocks: usize) -> String {
    let locals = "i32 ".repeat(3000);
    let step = |at: usize| {
        let local = at % 3000;
        format!("(if (i32.load (local.get 0)) (then (local.set {local} (i32.const {at}))))")
    };
    let steps: String = (0..blocks / 2).map(step).collect();
    let uses: String = (1..3000).map(|it| format!(" local.get {it} i32.add")).collect();
    format!("(func (result i32) (local {locals}) {steps} local.get 0 {uses})").repeat(functions)
}

fn tick_until(rig: &mut Rig, has_happened: impl Fn(&Rig) -> bool) {
    let happened = (0..100_000).any(|_| {
        thread::sleep(Duration::from_millis(2));
        has_happened(rig.tick(1))
    });
    assert!(happened);
}

#[test]
fn results_fuel_and_the_tick_of_a_fault_are_the_same_whenever_a_mod_moves() {
    let mods = Mods::of(&[]).and(r#""limits": {"fuel": 150000},"#, &restless());
    let prepared = mods.prepare(Runtime::Wamr, Options::new());
    let (kind, last_tick) = Rig::of(&prepared).tick(60).fault(0).unwrap();
    assert!(kind == FaultKind::Fuel && last_tick > 20, "{kind:?} at {last_tick}");
    for tick in 0..=last_tick as u32 {
        let mut rig = Rig::of(&prepared);
        rig.0.extend(Rig::of(&prepared).0);
        rig.tick(tick).compile(0).unwrap();
        assert!(rig.tick(60).log().len() > 20);
        assert_eq!(rig.status(0).backend, Backend::Wasmtime);
    }
}

#[test]
fn auto_moves_a_busy_mod_and_neither_a_light_one_nor_one_that_compiles_slowly() {
    let slow = format!("{} {}", burning(900_000), tangled(30, 3000));
    let mods = Mods::of(&[&slow, &burning(900_000), &burning(10_000)]);
    let mut rig = Rig::of(&mods.prepare(Runtime::Auto, Options::new()));
    tick_until(&mut rig, |rig| rig.status(1).backend == Backend::Wasmtime);
    for status in [0, 2].map(|place| rig.status(place)) {
        assert_eq!((status.backend, status.not_compiled), (Backend::Wamr, None));
    }
    assert_eq!(rig.status(0).fuel_per_tick, rig.status(1).fuel_per_tick);
}

#[test]
fn by_default_a_mod_moves_by_its_fuel_and_starts_compiled_next_time() {
    let (mods, cache) =
        (Mods::of(&[&burning(900_000), &burning(150_000)]), tempfile::tempdir().unwrap());
    let start = |waits| {
        let options = Options::new().cache_folder(cache.path()).wait_for_compiler(waits);
        Rig::of(&Prepared::with_options(&mods.plan(), towbar::idl::api(), options))
    };
    let back_ends = |rig: &Rig| [0, 1].map(|place| rig.status(place).backend);
    let (before, after) = ([Backend::Wamr; 2], [Backend::Wasmtime, Backend::Wamr]);
    for _ in 0..2 {
        let mut rig = start(true);
        assert_eq!(back_ends(rig.tick(3)), before);
        assert_eq!(back_ends(rig.tick(1)), after);
        assert_eq!(back_ends(rig.tick(100)), after);
    }
    assert_eq!(back_ends(&start(false)), after);
}

#[test]
fn a_compiled_mod_can_pass_what_lies_in_a_page_that_it_has_just_grown() {
    let step = "(i32.store8 (i32.shl (memory.grow (i32.const 1)) (i32.const 16)) (i32.const 97))
        (call $info (i32.shl (i32.sub (memory.size) (i32.const 1)) (i32.const 16)) (i32.const 1))";
    let mut rig = Rig::new(&[&ticking(&format!("(call $say (i64.const 1)) {step}"))]);
    assert_eq!(rig.tick(2).log(), ["1", "a", "1", "a"]);
}

#[test]
fn a_table_that_would_pass_its_limit_gives_minus_one() {
    let grow = |by: i64| {
        format!("(call $say (i64.extend_i32_u (table.grow (ref.null func) (i32.const {by}))))")
    };
    let body = [1 << 31, 1000, 24, 0xffff_ffff, 23].map(grow).concat();
    let mut rig = Rig::new(&[&(ticking(&body) + "(table 1 funcref)")]);
    let refused = &*u32::MAX.to_string();
    assert_eq!(rig.tick(1).log(), [refused, "1", refused, refused, "1001"]);
    assert!(rig.status(0).fuel_used < 5000);
}

#[test]
fn a_function_that_would_take_the_compiler_gigabytes_stays_interpreted() {
    let module = format!("{} {}", ticking("(call $say (i64.const 1))"), tangled(1, 4000));
    let mut rig = Rig::of(&Mods::of(&[&module]).prepare(Runtime::Wasmtime, Options::new()));
    assert_eq!(rig.tick(1).log(), ["1"]);
    assert_eq!(rig.status(0).backend, Backend::Wamr);
    assert!(rig.status(0).not_compiled.unwrap().contains("too large and tangled"));
}

#[test]
fn a_mod_that_changes_its_tables_can_start_compiled_but_cannot_move() {
    let change = "(table.set (i32.const 0) (ref.null func))";
    let mods = Mods::of(&[&(ticking(&(burn(900_000) + change)) + "(table 1 funcref)")]);
    let refusal = mods.on_both(Options::new()).tick(1).compile(0).unwrap_err();
    assert!(refusal.message().contains("it changes its tables"));
    let mut rig = Rig::of(&mods.prepare(Runtime::Auto, Options::new()));
    tick_until(&mut rig, |rig| rig.status(0).not_compiled.is_some());
    assert_eq!((rig.status(0).backend, rig.fault(0)), (Backend::Wamr, None));
}

#[test]
fn the_switch_is_suggested_once_for_a_mod_that_keeps_using_millions() {
    let roomy = r#""limits": {"fuel": 5000000},"#;
    let mods = Mods::of(&[]).and(roomy, &burning(2_100_000)).and(roomy, &burning(900_000));
    let mut rig = Rig::of(&mods.prepare(Runtime::Wamr, Options::new()));
    assert_eq!(rig.tick(120).log(), [""; 0]);
    let log = rig.tick(50).log();
    assert!(matches!(&log[..], [only] if only.contains("Compile busy mods")), "{log:?}");
    assert_eq!([0, 1].map(|place| rig.status(place).would_gain_from_compiling), [true, false]);
}
