//! The ways in which WAMR is known to surprise its embedders. `docs/wasm.md` explains each.

use std::fmt::Write;

use towbar::catalog::Runtime;
use towbar::{FaultKind, Options};

use crate::rig::{Mods, Rig, SAY, ticking};

#[test]
fn what_runs_at_instantiation_is_under_the_budget() {
    for module in [
        "(func $spin (loop (br 0))) (start $spin)",
        r#"(func (export "__wasm_call_ctors") (loop (br 0)))"#,
        r#"(func (export "_initialize") (loop (br 0)))"#,
    ] {
        assert_eq!(Rig::new(&[module]).fault(0), Some((FaultKind::Fuel, 0)), "{module}");
    }
}

#[test]
fn constructors_run_once_and_before_start() {
    let module = format!(
        r#"{SAY} (memory 1) (start $first) (func $first (call $say (i64.const 1)))
        (func $constructors (export "__wasm_call_ctors") (call $say (i64.const 2)))
        (func (export "_initialize") (call $constructors))
        (func (export "start") (call $say (i64.const 3)))"#
    );
    assert_eq!(Rig::new(&[&module]).log(), ["1", "2", "3"]);
}

#[test]
fn the_same_bytes_load_twice_with_separate_state() {
    let module = ticking(
        "(i64.store (i32.const 64) (i64.add (i64.load (i32.const 64)) (i64.const 1)))
         (call $say (i64.load (i32.const 64)))",
    );
    assert_eq!(Rig::new(&[&module, &module]).tick(2).log(), ["1", "1", "2", "2"]);
}

#[test]
fn the_last_declared_byte_is_readable_and_the_next_traps() {
    let shrinking = r#"(global (export "__heap_base") i32 (i32.const 1024))
        (global (export "__data_end") i32 (i32.const 512)) (global (mut i32) (i32.const 1024))"#;
    for pages in [1, 3, 40] {
        let read = |address: u32| {
            let tick = format!("(drop (i32.load8_u (i32.const {address})))");
            format!(
                r#"(memory {pages}) {shrinking} (func (export "server_tick") (param f32) {tick})"#
            )
        };
        let mut rig = Rig::new(&[&read(pages * 65536 - 1), &read(pages * 65536)]);
        rig.tick(1);
        assert_eq!([rig.fault(0), rig.fault(1)], [None, Some((FaultKind::Trap, 0))]);
    }
}

#[test]
fn the_host_sees_memory_that_has_grown_and_moved() {
    let module = ticking(
        "(call $say (i64.extend_i32_u (memory.grow (i32.const 500))))
         (i32.store16 (i32.const 32000000) (i32.const 0x6968))
         (call $info (i32.const 32000000) (i32.const 2))
         (call $info (i32.mul (memory.size) (i32.const 65536)) (i32.const 0))",
    );
    assert_eq!(Rig::new(&[&module]).tick(1).log(), ["1", "hi", ""]);
}

#[test]
fn growth_past_a_limit_fails_as_wasm_says_it_should() {
    let module = ticking(
        "(call $say (i64.extend_i32_u (memory.grow (i32.const 1024))))
         (call $say (i64.extend_i32_u (memory.grow (i32.const 1023))))
         (call $say (i64.extend_i32_u (table.grow (ref.null func) (i32.const 200000))))",
    );
    let mut rig = Rig::new(&[&format!("{module} (table 1 funcref)")]);
    assert_eq!(rig.tick(1).log()[..3], ["4294967295", "1", "4294967295"]);
    assert_eq!(rig.status(0).memory_bytes, 64 << 20);
}

#[test]
fn a_function_with_40_000_constants_loads_and_adds_them_up() {
    let mut sum = "i64.const 0".to_owned();
    (1..=40_000).for_each(|value| write!(sum, " i64.const {value} i64.add").unwrap());
    assert_eq!(Rig::new(&[&ticking(&format!("{sum} call $say"))]).tick(1).log(), ["800020000"]);
}

#[test]
fn constants_in_dead_code_do_no_harm() {
    let dead = "f64.const 1.5 drop ".repeat(40_000);
    let module = ticking(&format!("(call $say (i64.const 7)) return {dead}"));
    assert_eq!(Rig::new(&[&module]).tick(1).log(), ["7"]);
}

#[test]
fn min_and_max_give_one_nan() {
    let module = ticking(
        "(call $say (i64.reinterpret_f64 (f64.min (f64.const -nan:0x123) (f64.const 1))))
         (call $say (i64.extend_i32_u (i32.reinterpret_f32 (f32.max (f32.const 1) (f32.const -nan)))))",
    );
    assert_eq!(
        Rig::new(&[&module]).tick(1).log(),
        [0x7ff8u64 << 48, 0x7fc0_0000].map(|it| it.to_string())
    );
}

#[test]
fn recursion_is_stopped_however_it_is_reached() {
    let locals = "(local i64) ".repeat(9000);
    for module in [
        r#"(func $a (call $b)) (func $b (call $a)) (export "start" (func $a))"#.to_owned(),
        r#"(table funcref (elem $a)) (func $a (export "start") (call_indirect (i32.const 0)))"#
            .into(),
        format!(r#"(func $a (export "start") {locals} (call $a))"#),
    ] {
        assert_eq!(Rig::new(&[&module]).fault(0), Some((FaultKind::Depth, 0)));
    }
}

#[test]
fn a_long_chain_of_large_frames_is_stopped_without_recursion() {
    let locals = format!("(local {})", "i64 ".repeat(9000));
    let chain: String = (1..200).map(|next| format!("(func {locals} (call {next}))")).collect();
    let module = format!(r#"{chain} (func) (export "start" (func 0))"#);
    assert_eq!(Rig::new(&[&module]).fault(0), Some((FaultKind::Depth, 0)));
}

#[test]
fn honest_recursion_goes_ten_thousand_deep() {
    let down = "(func $down (param i64) (result i64)
        (if (result i64) (i64.eqz (local.get 0)) (then (i64.const 0))
          (else (call $down (i64.sub (local.get 0) (i64.const 1))))))";
    let module = format!("{} {down}", ticking("(call $say (call $down (i64.const 10000)))"));
    assert_eq!(Rig::new(&[&module]).tick(2).log(), ["0", "0"]);
}

#[test]
fn hosts_on_many_threads_share_one_preparation() {
    let mods = Mods::of(&[&ticking("(call $say (i64.const 5))")]);
    for runtime in [Runtime::Wamr, Runtime::Wasmtime] {
        let prepared = mods.prepare(runtime, Options::new());
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| assert_eq!(Rig::of(&prepared).tick(50).log(), ["5"; 50]));
            }
        });
    }
}

#[test]
fn a_branch_with_a_value_spares_the_operands_that_wait_below_its_block() {
    let waiting = |branch: &str| {
        format!(
            "memory.size i64.extend_i32_u block (result i64) memory.size memory.size
             if else i64.const 9 {branch} end
             memory.size i32.const 40 i32.add i32.add i64.extend_i32_u end i64.add"
        )
    };
    for branch in ["br 1", "return"] {
        let module = format!(
            "{} (func $sum (result i64) {})",
            ticking("(call $say (call $sum))"),
            waiting(branch)
        );
        assert_eq!(Rig::new(&[&module]).tick(1).log(), ["43"], "{branch}");
    }
    let module = ticking(
        "(local $zero i64) memory.size i64.extend_i32_u block (result i32) memory.size memory.size local.get $zero
         i32.const 1 if else i32.const 9 br 1 end drop drop end i64.extend_i32_u call $say call $say",
    );
    assert_eq!(Rig::new(&[&module]).tick(1).log(), ["1", "1"]);
}

#[test]
fn a_null_in_an_element_segment_stays_null() {
    let is_null = |slot| {
        format!("(call $say (i64.extend_i32_u (ref.is_null (table.get (i32.const {slot})))))")
    };
    let module = |last: u32| {
        format!(
            "{} (func $f) (table 4 funcref) (elem (i32.const 0) $f $f $f)
             (elem (i32.const 1) funcref (ref.null func) (ref.func $f)) (elem (i32.const {last}) funcref (ref.null func))",
            ticking(&String::from_iter((0..4).map(is_null)))
        )
    };
    assert_eq!(Rig::new(&[&module(3)]).tick(1).log(), ["0", "1", "0", "1"]);
    let past_the_end = Rig::of(&Mods::of(&[&module(4)]).prepare(Runtime::Wamr, Options::new()));
    assert_eq!(past_the_end.fault(0), Some((FaultKind::Load, 0)));
}
