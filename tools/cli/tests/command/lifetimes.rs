//! An object that is destroyed stays dead, whichever way it was on its way to a mod or from one.

use towbar::{Backend, Host, Prepared, Side};
use towbar_fixtures::ModFolder;
use towbar_lab::lab::{Thing, Token, api, hooks};
use towbar_lab::{Lab, plan_on};

use crate::lab::in_the_cpp_engine;
use crate::support::Scratch;

/// `$destroy` logs "done", or "gone" if its thing was.
const TOOLS: &str = r#"(import "lab" "Thing.destroy" (func $try (param i64) (result i32)))
    (import "lab" "Thing.make" (func $make (param i32 i32 i32) (result i32)))
    (import "lab" "Token.mint" (func $mint (param i32 i32) (result i32)))
    (import "lab" "bench.signal" (func $signal (param i32) (result i32)))
    (import "core" "abi.answer" (func $answer (param i32 i32)))
    (import "core" "log.info" (func $info (param i32 i32)))
    (memory 1) (data (i32.const 0) "donegone")
    (func $destroy (param i64)
      (call $info (select (i32.const 4) (i32.const 0) (call $try (local.get 0))) (i32.const 4)))"#;

/// It answers with the thing that it was offered, after it has done this.
fn choosing(body: &str) -> String {
    format!(
        r#"{TOOLS} (func (export "lab.choose") (param i64 i64)
          (i64.store (i32.const 8) (local.get 0)) {body} (call $answer (i32.const 8) (i32.const 8)))"#
    )
}

fn start(bodies: [&str; 2]) -> (Lab, Host<Lab>, hooks::Choose) {
    let scratch = Scratch::new();
    scratch.wat("first", bodies[0]).wat("second", bodies[1]);
    let plan = plan_on(Backend::Wamr, &[&scratch.path("first"), &scratch.path("second")]);
    let (mut game, mut mods) =
        (Lab::default(), Host::new(Side::Server, &Prepared::new(&plan, api())));
    mods.start(&mut game);
    let question = hooks::Choose { thing: game.make("prize"), fee: Token(5) };
    (game, mods, question)
}

fn log(mods: &mut Host<Lab>) -> Vec<String> {
    mods.take_log().into_iter().map(|line| line.text).collect()
}

#[test]
fn what_one_mod_destroys_in_a_question_reaches_the_next_dead() {
    let destroyer = format!(
        r#"{TOOLS} (func (export "lab.choose") (param i64 i64) (call $destroy (local.get 0)))"#
    );
    let (mut game, mut mods, question) = start([&destroyer, &destroyer]);
    assert_eq!(mods.ask(&mut game, &question).count(), 0);
    assert_eq!(log(&mut mods), ["done", "gone"]);
}

#[test]
fn a_mod_that_is_not_asked_gets_none_of_a_questions_resources() {
    let (mut game, mut mods, question) = start([&choosing(""), &choosing("")]);
    assert_eq!(mods.ask(&mut game, &question).next().map(|it| it.1), Some(Thing(1)));
    assert_eq!(Vec::from_iter(mods.mods().map(|it| mods.status(it.0).resources)), [1, 0]);
    mods.stop(&mut game);
    assert_eq!(game.notes, ["released token 5"]);
}

#[test]
fn an_answer_cannot_name_what_its_own_events_have_destroyed() {
    let sly = choosing("(drop (call $signal (i32.const 0)))")
        + r#"(func (export "lab.on_signal") (param i32) (call $destroy (i64.load (i32.const 8))))"#;
    let (mut game, mut mods, question) = start([&sly, ""]);
    assert_eq!(mods.ask(&mut game, &question).count(), 0);
    let said = log(&mut mods);
    assert!(said[0] == "done" && said[1].contains("the Thing is gone"), "{said:?}");
}

#[test]
fn what_a_cpp_engine_destroys_with_a_stopped_mods_resource_is_dead_for_the_next() {
    let in_two_ticks = |first: &str, second: &str| {
        format!(
            r#"{TOOLS} (global $ticks (mut i32) (i32.const 0))
            (func (export "server_tick") (param f32)
              (if (i32.eq (global.get $ticks) (i32.const 0)) (then {first}))
              (if (i32.eq (global.get $ticks) (i32.const 1)) (then {second}))
              (global.set $ticks (i32.add (global.get $ticks) (i32.const 1))))"#
        )
    };
    let holder = in_two_ticks("(drop (call $mint (i32.const 1000) (i32.const 8)))", "unreachable");
    let maker = in_two_ticks(
        "(drop (call $make (i32.const 0) (i32.const 4) (i32.const 8)))",
        "(call $destroy (i64.load (i32.const 8)))",
    );
    let scratch = Scratch::new();
    scratch.wat("holder", &holder).wat("maker", &maker);
    let trace =
        in_the_cpp_engine(&[&scratch.path("holder"), &scratch.path("maker")], Backend::Wamr);
    assert!(trace.contains("\n1 gone\n"), "{trace}");
}
