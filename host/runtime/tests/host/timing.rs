//! Where the time goes, by hook and in a trace, and what a tick costs the host.

use serde_json::Value;
use towbar::{Options, TraceWriter};

use crate::rig::{Rig, burn, ticking};

fn worker() -> String {
    let tick = burn(8000) + "(drop (memory.grow (i32.const 1))) (call $say (i64.const 1))";
    format!(r#"{} (func (export "start") {})"#, ticking(&tick), burn(80_000))
}

#[test]
fn each_hook_has_its_own_calls_fuel_host_calls_and_memory() {
    let mut rig = Rig::with_options(&[&worker()], Options::new().timing(true));
    let status = rig.tick(5).status(0);
    let [start, tick] = ["start", "server_tick"]
        .map(|name| status.hooks.iter().find(|used| used.hook == name).unwrap());
    assert_eq!((start.calls, start.fuel / 1000, start.host_calls), (1, 80, 0));
    assert_eq!((tick.calls, tick.host_calls, tick.memory_bytes), (5, 5, 5 << 16));
    assert_eq!(status.hooks.iter().map(|used| used.fuel).sum::<u64>(), status.fuel_used);
    let history = Vec::from_iter(rig.0[0].history(rig.0[0].numbered(0).unwrap()));
    let each = history.iter().map(|it| (it.tick, it.fuel, it.memory_bytes >> 16));
    assert_eq!(Vec::from_iter(each), [0, 1, 2, 3, 4].map(|it| (it, tick.fuel / 5, it + 2)));
}

#[test]
fn a_mod_is_not_entered_for_a_hook_that_it_lacks() {
    let module = r#"(func (export "client_tick") (param f32) unreachable)"#;
    let mut rig = Rig::with_options(&[module], Options::new().tracing());
    rig.0[0].take_trace();
    let at_start = rig.status(0).fuel_used;
    assert_eq!(rig.tick(10).status(0).fuel_used, at_start);
    assert!(rig.0[0].take_trace().is_empty());
}

#[test]
fn a_trace_has_a_span_for_each_run_of_a_hook() {
    let mut rig = Rig::with_options(&[&worker()], Options::new().tracing());
    let mut text = Vec::new();
    let mut writer = TraceWriter::new(&mut text).unwrap();
    writer.write(&rig.tick(3).0[0].take_trace()).unwrap();
    writer.finish().unwrap();
    let events: Vec<Value> = serde_json::from_slice(&text).unwrap();
    let ticks = Vec::from_iter(events.iter().filter(|it| it["name"] == "m0: server_tick"));
    assert_eq!(Vec::from_iter(ticks.iter().map(|it| it["args"]["tick"].clone())), [0, 1, 2]);
    let time = |event: &Value, key: &str| event[key].as_f64().unwrap();
    assert!(ticks.is_sorted_by(|one, next| time(one, "ts") + time(one, "dur") <= time(next, "ts")));
}

#[test]
fn entering_a_mod_and_calling_the_host_allocate_nothing() {
    let module = r#"(import "core" "random.bits" (func $bits (result i64)))
        (func (export "server_tick") (param f32) (drop (call $bits)))"#;
    let mut rig = Rig::new(&[module]);
    rig.tick(2);
    assert_eq!(allocation_counter::measure(|| _ = rig.tick(100)).count_total, 0);
    assert_eq!(rig.status(0).host_calls, 102);
}
