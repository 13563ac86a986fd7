//! Rings that mods declare: who gets which event, and what does not fit.

use towbar::{FaultKind, Options};

use crate::rig::{Mods, Rig, SAY};

const REQUIRES: &str = r#""dependencies": {"m0": "*"},"#;

/// A module that uses `m0`'s ring of three `u32`s. `$tell` logs each event that it receives.
fn using(access: &str, tick: &str) -> String {
    let import = |verb: &str| {
        format!(
            r#"(import "m0" "pings.{verb}#0000abcdG{access}3Zi"
              (func ${verb} (param i32 i32 i32) (result i32)))"#
        )
    };
    let (send, receive) = (import("send"), import("receive"));
    format!(
        r#"{send} {receive} {SAY} (memory 1) (data (i32.const 32) "\01\00\00\00\02\00\00\00\03")
        (func $post (param i32) (drop (call $send (i32.const 32) (local.get 0) (i32.const 24))))
        (func $tell (local $at i32)
          (drop (call $receive (i32.const 1024) (i32.const 64) (i32.const 28)))
          (loop (if (i32.lt_u (local.get $at) (i32.load (i32.const 28))) (then
            (call $say (i64.load32_u offset=1024 (local.get $at)))
            (local.set $at (i32.add (local.get $at) (i32.const 4)))
            (br 1)))))
        (func (export "server_tick") (param f32) {tick})"#
    )
}

fn rig(declarer: &str, others: &[&str]) -> Rig {
    let mods = Mods::of(&[&using("rw", declarer)]);
    let mods = others.iter().fold(mods, |mods, tick| mods.and(REQUIRES, &using("rw", tick)));
    mods.on_both(Options::new())
}

#[test]
fn each_reader_gets_each_event_once_whether_it_runs_before_the_sender_or_after() {
    let mut rig = rig("(call $tell)", &["(call $post (i32.const 2))", "(call $tell) (call $tell)"]);
    assert_eq!(rig.tick(1).log(), ["1", "2"]);
    assert_eq!(rig.tick(1).log(), ["1", "2", "1", "2"]);
}

#[test]
fn what_does_not_fit_in_a_tick_is_counted_and_reported() {
    let mut rig = rig("(call $post (i32.const 2))", &["(call $post (i32.const 3)) (call $tell)"]);
    let warning = "events were dropped, since the channel `m0.pings` takes 3 a tick";
    assert_eq!(rig.tick(1).log(), [warning, "1", "2", "1"]);
    assert_eq!([0, 1].map(|place| rig.tick(2).status(place).dropped_events), [0, 10]);
}

#[test]
fn a_write_beside_what_was_received_stops_the_mod_and_names_the_channel() {
    for (address, place) in [(1020, "before the first"), (1028, "past the last")] {
        let write = format!("(i32.store (i32.const {address}) (i32.const 0))");
        let mut rig = rig(&format!("(call $post (i32.const 1)) (call $tell) {write}"), &[]);
        let fault = rig.tick(1).status(0).fault.unwrap();
        let message = format!("it wrote {place} item of the channel `m0.pings`");
        assert_eq!((fault.kind, fault.message), (FaultKind::Overrun, message));
    }
}

#[test]
fn the_declarer_says_what_others_may_do() {
    let mods = Mods::of(&[&using("r", "")]).and(REQUIRES, &using("rw", ""));
    assert_eq!(mods.refusal().unwrap(), "the channel `m0.pings` does not offer `pings.send`");
}

#[test]
fn a_ring_past_the_limit_is_refused() {
    let module = using("rw", "").replace("rw3Z", "rw1048577Z");
    assert!(Mods::of(&[&module]).refusal().unwrap().contains("is malformed"));
}
