//! Modules that use SIMD.

use towbar::catalog::{Edit, Runtime};
use towbar::{Backend, FaultKind, Options};

use crate::rig::{Mods, Rig, ticking};

const SIGN: u64 = if cfg!(target_arch = "x86_64") { 1 << 63 } else { 0 };
const TWO_SINGLES: u64 = SIGN | SIGN >> 32 | 0x7fc0_0000_7fc0_0000;
const DOUBLE: u64 = SIGN | 0x7ff8 << 48;

fn started(body: &str) -> Rig {
    Rig::of(&Mods::of(&[&ticking(body)]).prepare(Runtime::default(), Options::new()))
}

/// The low half of `$v` once it has been stored. `$odd` is loaded, and has NaNs with a payload.
fn stored(body: &str) -> u64 {
    let odd = "(v128.load (i32.const 128))";
    let body = format!(
        "(local $v v128) (local $turns i32) (i64.store (i32.const 128) (i64.const 0x7ffa12347fa01234))
        {body} (v128.store (i32.const 64) (local.get $v)) (call $say (i64.load (i32.const 64)))"
    );
    started(&body.replace("$odd", odd)).tick(1).log()[0].parse().unwrap()
}

#[test]
fn a_computed_nan_has_the_same_bits_wherever_they_can_be_seen() {
    let (sum, carried) = ("(f32x4.add $odd $odd)", 0x7ffa_1234_7fa0_1234);
    for (value, expected) in [
        (sum, TWO_SINGLES),
        ("(f64x2.sqrt $odd)", DOUBLE),
        ("(f32x4.min $odd $odd)", 0x7fc0_0000_7fc0_0000),
        ("(f32x4.neg $sum)", TWO_SINGLES ^ 0x8000_0000_8000_0000),
        ("(i32x4.add $sum (v128.const i64x2 0 0))", TWO_SINGLES),
        ("(f32x4.pmin $sum $odd)", TWO_SINGLES),
        ("(f32x4.splat (f32.add (f32x4.extract_lane 0 $odd) (local.get 0)))", TWO_SINGLES),
        ("(f64x2.abs $sum)", TWO_SINGLES & !(1 << 63)),
        ("(f64x2.mul $sum (v128.const f64x2 1 1))", TWO_SINGLES),
        ("(select $sum $odd (i32.const 0))", carried),
        ("(select $sum $odd (i32.const 1))", TWO_SINGLES),
    ] {
        assert_eq!(
            stored(&format!("(local.set $v {})", value.replace("$sum", sum))),
            expected,
            "{value}"
        );
    }
    let summing = "(loop (local.set $v (f32x4.add (local.get $v) $odd))
        (br_if 0 (i32.lt_u (local.tee $turns (i32.add (local.get $turns) (i32.const 1))) (i32.const 3))))";
    assert_eq!(stored(&format!("(local.set $v (v128.const i64x2 0 0)) {summing}")), TWO_SINGLES);
    let skipped = format!("(local.set $v $odd) (if (local.get $turns) (then {summing}))");
    assert_eq!(stored(&skipped), carried);
}

#[test]
fn it_starts_compiled_and_pays_fuel() {
    let mut rig = started("(local v128) (loop (local.set 1 (i8x16.popcnt (local.get 1))) (br 0))");
    assert_eq!(rig.status(0).backend, Backend::Wasmtime);
    assert_eq!(rig.tick(1).fault(0), Some((FaultKind::Fuel, 0)));
}

#[test]
fn a_player_who_chose_the_interpreter_is_told_both_ways_out() {
    let prepared = Mods::of(&[&ticking("(local v128)")]).prepare(Runtime::Wamr, Options::new());
    let problem = prepared.mods()[0].skipped().unwrap();
    assert!(problem.to_string().contains("-mno-simd128"), "{problem}");
    assert_eq!(problem.fix(), Some(&Edit::SetRuntime(Runtime::Auto)));
}
