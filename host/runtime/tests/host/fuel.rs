//! Fuel, its reserve, the game's ceilings and the quota of log lines.

use towbar::{FaultKind, Limits, Options};

use crate::rig::{Rig, SAY, burning, ticking};

fn limited(change: impl FnOnce(&mut Limits)) -> Options {
    let mut limits = Limits::default();
    limits.fuel = 100_000;
    change(&mut limits);
    Options::new().limits(limits)
}

#[test]
fn a_loop_is_charged_for_each_turn() {
    let mut rig = Rig::new(&[&burning(80_000), &burning(160_000)]);
    rig.tick(1);
    assert_eq!(rig.status(1).fuel_used - rig.status(0).fuel_used, 80_000);
}

#[test]
fn the_reserve_carries_a_mod_for_a_while_and_it_is_warned_once() {
    let mut rig = Rig::with_options(&[&burning(99_000), &burning(199_000)], limited(|_| {}));
    let log = rig.tick(100).log();
    assert_eq!([rig.fault(0), rig.fault(1)], [None, Some((FaultKind::Fuel, 10))]);
    assert!(
        matches!(&log[..], [warning, _] if warning.contains("more than its 100000 units")),
        "{log:?}"
    );
}

#[test]
fn starting_gets_a_hundred_ticks_of_fuel() {
    let at_start =
        |fuel: u64| burning(fuel).replace(r#""server_tick") (param f32)"#, r#""start")"#);
    let rig = Rig::with_options(&[&at_start(9_900_000), &at_start(10_100_000)], limited(|_| {}));
    assert_eq!([rig.fault(0), rig.fault(1)], [None, Some((FaultKind::Fuel, 0))]);
}

#[test]
fn a_mod_can_ask_what_fuel_it_has_left() {
    let module = format!(
        r#"(import "core" "instance.fuel_left" (func $left (param i32 i32 i32))) {SAY} (memory 1)
        (func (export "server_tick") (param f32)
          (call $left (i32.const 64) (i32.const 9) (i32.const 80))
          (call $say (i64.div_u (i64.load (i32.const 65)) (i64.const 1000))))"#
    );
    assert_eq!(Rig::with_options(&[&module], limited(|_| {})).tick(1).log(), ["1099"]);
}

#[test]
fn past_the_games_ceiling_of_fuel_the_heaviest_is_stopped() {
    let modules = [50_000, 90_000, 60_000].map(burning);
    let options = limited(|limits| limits.total_fuel = 150_000);
    let mut rig = Rig::with_options(&modules.each_ref().map(String::as_str), options);
    rig.tick(100);
    assert_eq!(
        [0, 1, 2].map(|it| rig.fault(it).map(|it| it.0)),
        [None, Some(FaultKind::Ceiling), None]
    );
}

#[test]
fn past_the_games_ceiling_of_memory_the_heaviest_is_stopped() {
    let options = limited(|limits| limits.total_memory_mib = 4);
    let rig = Rig::with_options(&["(memory 16)", "(memory 40)", "(memory 16)"], options);
    assert_eq!(
        [0, 1, 2].map(|it| rig.fault(it).map(|it| it.0)),
        [None, Some(FaultKind::Ceiling), None]
    );
}

#[test]
fn log_lines_past_the_quota_are_dropped_and_counted() {
    let module = ticking(&"(call $say (i64.const 1)) ".repeat(2000));
    let mut rig = Rig::new(&[&module]);
    let written = rig.tick(2).log().iter().filter(|line| *line == "1").count();
    assert_eq!((written, rig.status(0).dropped_log_lines), (1024 + 64, 4000 - 1024 - 64));
}

#[test]
fn random_numbers_depend_on_the_seed_and_the_mod() {
    let module = format!(
        r#"(import "core" "random.bits" (func $bits (result i64))) {SAY} (memory 1)
        (func (export "start") (call $say (call $bits)))"#
    );
    let drawn = |seed: u64| Rig::with_options(&[&module, &module], Options::new().seed(seed)).log();
    assert_eq!(drawn(1), drawn(1));
    assert_ne!(drawn(1)[0], drawn(1)[1]);
    assert_ne!(drawn(1)[0], drawn(2)[0]);
}
