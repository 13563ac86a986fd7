//! Floats are the same on each runtime, and on any thread.

use crate::rig::{Rig, SAY};

/// The one that this processor makes of 0 / 0.
const QUIET_NAN: u64 = if cfg!(target_arch = "x86_64") { 0xffc0_0000 } else { 0x7fc0_0000 };
const SIGN: u64 = 1 << 31;

/// `$nan` is computed from the tick's length, so that no compiler knows it.
fn said(declarations: &str, body: &str) -> Vec<u64> {
    let module = format!(
        r#"{SAY} (memory 1) {declarations}
        (func $bits (param f32) (call $say (i64.extend_i32_u (i32.reinterpret_f32 (local.get 0)))))
        (func (export "server_tick") (param $dt f32) (local $zero f32) (local $kept f32)
          (local.set $zero (f32.sub (local.get $dt) (local.get $dt))) {body})"#
    );
    let nan = "(f32.mul (f32.neg (f32.div (local.get $zero) (local.get $zero))) (f32.neg (local.get $dt)))";
    let log = Rig::new(&[&module.replace("$nan", nan)]).tick(1).log();
    log.iter().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn a_computed_nan_has_the_same_bits_wherever_they_can_be_seen() {
    let declarations = "(global $place (mut f32) (f32.const 0)) (func $same (param f32) (result f32) (local.get 0))
        (func $made (param $zero f32) (param $dt f32) (result f32) $nan)";
    for way in [
        "(call $bits $nan)",
        "(call $say (i64.extend_i32_u (i32.reinterpret_f32 $nan)))",
        "(f32.store (i32.const 64) $nan) (call $say (i64.load32_u (i32.const 64)))",
        "(global.set $place $nan) (call $bits (global.get $place))",
        "(local.set $kept $nan) (call $bits (local.get $kept))",
        "(call $bits (select $nan (local.get $dt) (i32.const 1)))",
        "(call $bits (block (result f32) (br_if 0 $nan (i32.const 1)) drop (local.get $dt)))",
        "(call $bits (if (result f32) (i32.const 1) (then $nan) (else (local.get $dt))))",
        "(call $bits (call $same $nan))",
        "(call $bits (call $made (local.get $zero) (local.get $dt)))",
        "(call $bits (f32.demote_f64 (f64.neg (f64.promote_f32 $nan))))",
        "(call $bits (f32.add (f32.const nan:0x1) (f32.mul (f32.const -nan:0x2) (local.get $dt))))",
    ] {
        assert_eq!(said(declarations, way), [QUIET_NAN], "{way}");
    }
    let signs = "(call $bits (f32.copysign (f32.const 1) $nan)) (call $bits (f32.neg $nan))";
    assert_eq!(said("", signs), [0x3f80_0000 | QUIET_NAN & SIGN, QUIET_NAN ^ SIGN]);
}

#[test]
fn a_nan_that_is_only_carried_keeps_its_bits() {
    let body = "(i32.store (i32.const 64) (i32.const 0xffc01234))
        (local.set $kept (f32.load (i32.const 64))) (call $bits (local.get $kept))
        (local.set $kept (select $nan (local.get $kept) (i32.const 0))) (call $bits (local.get $kept))";
    assert_eq!(said("", body), [0xffc0_1234; 2]);
}

#[test]
fn tiny_numbers_survive_on_a_thread_that_flushes_them_to_zero() {
    let half_of_tiny = || std::hint::black_box(f32::from_bits(8)) * std::hint::black_box(0.5);
    towbar::StandardFloats::flush_to_zero();
    assert_eq!(half_of_tiny().to_bits(), 0);
    let body = "(call $bits (f32.mul (f32.add (f32.reinterpret_i32 (i32.const 8)) (local.get $zero)) (f32.const 0.5)))";
    assert_eq!(said("", body), [4]);
    assert_eq!(half_of_tiny().to_bits(), 0, "the engine's own setting is put back");
}
