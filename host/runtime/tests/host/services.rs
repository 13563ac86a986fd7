//! Calls between mods: who pays, and what a caller gets when the provider fails it.

use towbar::{ErrorKind, FaultKind, Limits, ModState, Options};

use crate::rig::{Mods, Rig, SAY, burn};

const REQUIRES: &str = r#""dependencies": {"m0": "*"},"#;
const MAY_USE: &str = r#""optional_dependencies": {"m0": "*"},"#;

/// Of `fn(u32) -> u32`.
const TYPES: &str = "#0000abcdUZSiERFiE";

const ANSWER: &str = r#"(import "core" "abi.answer" (func $answer (param i32 i32)))"#;

/// It does `work`, and answers with twice its argument.
fn provider(work: &str) -> String {
    format!(
        r#"{ANSWER} (memory 1) (func (export "m0.maths_twice{TYPES}") (param i32) {work}
          (i32.store (i32.const 0) (i32.shl (local.get 0) (i32.const 1)))
          (call $answer (i32.const 0) (i32.const 4)))"#
    )
}

/// Each tick it does `work`, and then logs the status and the answer of a call.
fn caller(work: &str) -> String {
    format!(
        r#"(import "m0" "maths.twice{TYPES}" (func $twice (param i32 i32) (result i32)))
        {SAY} (memory 1) (func (export "server_tick") (param f32) {work}
          (call $say (i64.extend_i32_u (call $twice (i32.const 21) (i32.const 64))))
          (call $say (i64.load32_u (i32.const 64))))"#
    )
}

fn pair(providing: &str, dependency: &str, calling: &str) -> Rig {
    let mut limits = Limits::default();
    limits.fuel = 100_000;
    let mods = Mods::of(&[&provider(providing)]).and(dependency, &caller(calling));
    mods.on_both(Options::new().limits(limits))
}

fn status(kind: ErrorKind) -> String {
    (kind as u32).to_string()
}

#[test]
fn the_caller_pays_for_what_the_provider_used() {
    let [mut light, mut heavy] = [8, 40_008].map(|fuel| pair(&burn(fuel), REQUIRES, ""));
    assert_eq!([light.tick(1).log(), heavy.tick(1).log()], [["0", "42"]; 2]);
    let extra = [0, 1].map(|place| heavy.status(place).fuel_used - light.status(place).fuel_used);
    assert_eq!(extra, [0, 40_000]);
}

#[test]
fn a_caller_that_has_spent_its_fuel_cannot_get_the_provider_stopped() {
    let mut rig = pair(&burn(80_000), REQUIRES, &burn(1_090_000));
    rig.tick(1);
    assert_eq!([rig.fault(0), rig.fault(1)], [None, Some((FaultKind::Fuel, 0))]);
}

#[test]
fn a_provider_that_faults_is_an_error_value_and_then_is_not_found() {
    for (work, kind) in [("unreachable", FaultKind::Trap), ("(loop (br 0))", FaultKind::Fuel)] {
        let mut rig = pair(work, MAY_USE, "");
        let mut log = rig.tick(2).log();
        log.retain(|line| line.len() == 1 && line != "0");
        assert_eq!(log, [ErrorKind::Failed, ErrorKind::NotFound].map(status));
        assert_eq!([rig.fault(0), rig.fault(1)], [Some((kind, 0)), None]);
        assert_eq!(rig.status(0).fault.unwrap().hook.as_deref(), Some("maths_twice"));
        assert!(rig.status(1).fuel_used < 10_000);
    }
}

#[test]
fn a_mod_that_requires_a_faulted_provider_finishes_its_hook_and_is_stopped() {
    let mut rig = pair("unreachable", REQUIRES, "");
    assert_eq!(rig.tick(1).log()[0], status(ErrorKind::Failed));
    assert_eq!((rig.status(1).state, rig.fault(1)), (ModState::Stopped, None));
}

#[test]
fn a_missing_optional_provider_is_an_error_value() {
    let mods = Mods::of(&[]).and(
        r#""optional_dependencies": {"gone": "*"},"#,
        &caller("").replace(r#""m0""#, r#""gone""#),
    );
    assert_eq!(mods.on_both(Options::new()).tick(1).log()[0], status(ErrorKind::NotFound));
}

#[test]
fn a_provider_on_the_other_side_is_refused() {
    let mods = Mods::of(&[]).and(r#""sides": ["client"],"#, &provider(""));
    let prepared = mods.and(MAY_USE, &caller("")).prepare(Default::default(), Options::new());
    assert_eq!(Rig::of(&prepared).tick(1).log()[0], status(ErrorKind::WrongSide));
}

#[test]
fn a_malformed_answer_does_not_reach_the_caller() {
    let short = provider("(call $answer (i32.const 0) (i32.const 3)) return");
    for provider in [short, provider("return")] {
        let mut rig = Mods::of(&[&provider]).and(REQUIRES, &caller("")).on_both(Options::new());
        assert_eq!(rig.tick(1).log(), [status(ErrorKind::Failed), "0".into()]);
    }
}

#[test]
fn a_call_that_could_never_work_is_refused_before_anything_runs() {
    let (provider, caller) = (provider(""), caller(""));
    let cases = [
        ("", caller.clone(), "a mod that it does not depend on"),
        (REQUIRES, caller.replace("maths.twice", "maths.twine"), "did you mean `maths_twice`?"),
        (REQUIRES, caller.replace("abcd", "abce"), "has other types in m0"),
        (REQUIRES, caller.replace("RFiE", "RFfE"), "has other types in m0"),
        (REQUIRES, caller.replace("UZSiE", "UZSlE"), "but must have (i64, i32) -> i32"),
        (REQUIRES, caller.replace("UZSiE", "UZSLE"), "is malformed"),
        (REQUIRES, caller.replace(r#""m0""#, r#""m1""#), "of its own service"),
    ];
    for (dependency, caller, cause) in cases {
        let refusal = Mods::of(&[&provider]).and(dependency, &caller).refusal().unwrap();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn services_call_each_other_eight_deep_and_no_deeper() {
    let chain = |providers: usize| {
        let mut mods = Mods::of(&[&provider("")]);
        for place in 1..=providers {
            let (next, own) = (format!("m{}", place - 1), format!("m{place}"));
            let module = format!(
                r#"(import "{next}" "maths.twice{TYPES}" (func $twice (param i32 i32) (result i32)))
                {ANSWER} {SAY} (memory 1)
                (func $pass (export "{own}.maths_twice{TYPES}") (param i32) (local $status i32)
                  (if (local.tee $status (call $twice (local.get 0) (i32.const 64)))
                    (then (call $say (i64.extend_i32_u (local.get $status)))))
                  (call $answer (i32.const 64) (i32.const 4)))"#
            );
            let first = r#"(func (export "start") (drop (call $twice (i32.const 21) (i32.const 64)))
                (call $say (i64.load32_u (i32.const 64))))"#;
            let module = if place == providers { module + first } else { module };
            mods = mods.and(&REQUIRES.replace("m0", &next), &module);
        }
        mods.on_both(Options::new()).log()
    };
    assert_eq!(chain(8), ["42"]);
    assert_eq!(chain(9), [status(ErrorKind::Quota), "0".into()]);
}
