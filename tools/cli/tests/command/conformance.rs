//! The conformance mod: every function of the sandbox's APIs, with one trace on each back end.

use std::collections::BTreeSet;

use towbar::{Backend, CallRecord, Prepared, Side};
use towbar_harness::{Game, Report, Session, Setup};
use towbar_lab::{BACKENDS, plan_on};
use towbar_sandbox::Sandbox;

use crate::support::built;

fn run(backend: Backend) -> (Report, Vec<CallRecord>) {
    let plan = plan_on(backend, &[&built("tools/cli/tests/mods/conformance")]);
    let options = Sandbox::options().record_calls(true);
    let prepared = Prepared::with_options(&plan, Sandbox::api(), options);
    let mut session = Session::start(&prepared, &Setup::default()).unwrap();
    (0..45).for_each(|_| session.tick().unwrap());
    let calls = [Side::Server, Side::Client].map(|side| session.take_calls(side)).concat();
    (session.finish(&["Player"]), calls)
}

#[test]
fn each_back_end_leaves_the_same_trace() {
    let all = BACKENDS.map(run);
    assert_eq!(all.each_ref().map(|(report, _)| report.mods[0].status.backend), BACKENDS);
    let (wasm, wasm_calls) = &all[0];
    assert_eq!(all[1].0.log, wasm.log);
    // Native code has no stacks.
    let bare = |report: &Report| {
        Vec::from_iter(report.log.iter().map(|it| (it.tick, it.side, it.level, it.text.clone())))
    };
    for (report, calls) in &all {
        assert_eq!(bare(report), bare(wasm));
        assert_eq!(calls, wasm_calls);
        assert_eq!(report.world_hash, wasm.world_hash);
    }
    insta::assert_snapshot!(Vec::from_iter(wasm.log.iter().map(ToString::to_string)).join("\n"));
}

#[test]
fn it_calls_every_function_of_the_idl_files() {
    let called: BTreeSet<_> =
        run(Backend::Wamr).1.iter().map(|call| (call.api, call.function)).collect();
    let api = Sandbox::api();
    let missing: Vec<_> =
        api.functions().filter(|it| !called.contains(&(it.api, it.name))).collect();
    assert!(missing.is_empty(), "the conformance mod never calls {missing:#?}");
}

#[test]
fn statics_are_separate_on_each_side() {
    for (report, _) in BACKENDS.map(run) {
        let starts = report.log.iter().filter(|line| line.text.starts_with("STARTS"));
        let counts: Vec<_> = starts.map(|line| (line.side, line.text.ends_with("= 0"))).collect();
        assert_eq!(counts, [(Side::Server, true), (Side::Client, true)]);
    }
}
