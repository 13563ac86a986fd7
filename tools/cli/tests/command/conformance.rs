//! The conformance mod: every function of the sandbox's APIs, with one trace on each back end.

use std::collections::BTreeSet;

use towbar::catalog::Plan;
use towbar::{Backend, CallRecord, Prepared, Side};
use towbar_harness::{Game, Report, Session, Setup};
use towbar_sandbox::Sandbox;

use crate::support::built;

fn run(native: bool) -> (Report, Vec<CallRecord>) {
    let plan = Plan::of_paths([built("tools/cli/tests/mods/conformance")]).prefer_native(native);
    let options = Sandbox::options().record_calls(true);
    let prepared = Prepared::with_options(&plan, Sandbox::api(), options);
    let mut session = Session::start(&prepared, &Setup::default()).unwrap();
    (0..45).for_each(|_| session.tick().unwrap());
    let calls = [Side::Server, Side::Client].map(|side| session.take_calls(side)).concat();
    (session.finish(&["Player"]), calls)
}

#[test]
fn both_back_ends_leave_the_same_trace() {
    let [(wasm, wasm_calls), (native, native_calls)] = [false, true].map(run);
    let backends = [&wasm, &native].map(|report| report.mods[0].status.backend);
    assert_eq!(backends, [Backend::Wamr, Backend::Native]);
    assert_eq!(wasm.log, native.log);
    assert_eq!(wasm_calls, native_calls);
    assert_eq!(wasm.world_hash, native.world_hash);
    insta::assert_snapshot!(Vec::from_iter(wasm.log.iter().map(ToString::to_string)).join("\n"));
}

#[test]
fn it_calls_every_function_of_the_idl_files() {
    let called: BTreeSet<_> = run(false).1.iter().map(|call| (call.api, call.function)).collect();
    let api = Sandbox::api();
    let missing: Vec<_> =
        api.functions().filter(|it| !called.contains(&(it.api, it.name))).collect();
    assert!(missing.is_empty(), "the conformance mod never calls {missing:#?}");
}

#[test]
fn statics_are_separate_on_each_side() {
    for (report, _) in [false, true].map(run) {
        let starts = report.log.iter().filter(|line| line.text.starts_with("STARTS"));
        let counts: Vec<_> = starts.map(|line| (line.side, line.text.ends_with("= 0"))).collect();
        assert_eq!(counts, [(Side::Server, true), (Side::Client, true)]);
    }
}
