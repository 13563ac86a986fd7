//! Games that lack a callback, do not start, hang or die.

use std::fs;

use towbar_fixtures::ModFolder;

use super::*;
use crate::support::engines::{PREFIX, STRICT, package_flags};
use crate::support::projects::{C, ticking};

#[test]
fn a_few_lines_give_three_tools_and_the_rest_name_their_callback() {
    let desk = Desk::of("game.json");
    desk.write("game.json", r#"{"id": "bare", "idl": "bare.idl", "launch": "bare"}"#);
    desk.write("bare.idl", "api bare 1;")
        .towbar("idl gen bare.idl --out . --only host/c")
        .expect(0);
    let mut compile = desk.command("cc");
    compile.args(["-Ihost/c", "-o", "bare", "host/c/bare_host.c"]).args(STRICT);
    compile
        .arg(xtask::shell::root().join("tools/cli/tests/programs/bare_loop.c"))
        .args(package_flags(&["--cflags", "--libs"]));
    Ran::of(compile.arg(format!("-Wl,-rpath,{}", PREFIX.join("lib").display()))).expect(0);

    desk.talker("talker").diarist("fuse", 5, "");
    desk.towbar("run talker fuse --ticks 9 --record bad.replay").expect(1).says("Ran 9 ticks.\n");
    desk.towbar("bisect bad.replay").expect(0).says("To blame: fuse");
    desk.towbar("mods try talker --seconds 1").expect(0);
    let needs = [
        ("replay bad.replay", "tb_tools_on_hash"),
        ("determinism talker", "tb_tools_on_hash"),
        ("run --hold jump", "tb_tools_on_input"),
        ("run --watch Player", "tb_tools_on_describe"),
        ("run --save one", "tb_tools_on_saves"),
        ("run --level two", "tb_tools_level"),
    ];
    for (command, callback) in needs {
        desk.towbar(command).expect(2).says(callback);
    }
    desk.write("talker/tests/logs.scenario", r#"{"steps": [{"tick": 2, "log": "talker"}]}"#);
    desk.towbar("test talker").expect(0);
    desk.write(
        "talker/tests/looks.scenario",
        r#"{"steps": [{"object": "Player", "exists": true}]}"#,
    );
    desk.towbar("test talker").expect(1).says("tb_tools_on_describe");

    desk.towbar("run talker -- no-start").expect(2).says("tb_host_start");
    desk.towbar("run talker --ticks 1 -- late-crash").expect(1).says("has died as it shut down");
    desk.write("game.json", r#"{"id": "bear", "idl": "bare.idl", "launch": "bare"}"#);
    desk.towbar("run").expect(2).says("the id `bear`, but the game calls itself `bare`");
    desk.write("game.json", r#"{"id": "bare", "idl": "bare.idl", "lanch": "bare"}"#);
    desk.towbar("run").expect(2).says("is `lanch` meant");

    // The tool kills only the shell. The pipe closes once the game has gone too.
    let script = ["sh", "-c", "./bare late-hang 3>alive; true"];
    let game = json!({ "id": "bare", "idl": "bare.idl", "launch": script, "patience": 3 });
    Ran::of(desk.write("game.json", game.to_string()).command("mkfifo").arg("alive")).expect(0);
    let mut reader = desk.command("cat").arg("alive").spawn().unwrap();
    desk.towbar("run --ticks 1").expect(1).says("has hung as it shut down");
    assert!(reader.wait().unwrap().success());
}

#[test]
fn a_program_that_never_answers_is_told_what_to_call() {
    let desk = Desk::of("game.json");
    let cases = [
        (json!("true"), "ended without answering: it must call `tb_tools_new`"),
        (json!(["sleep", "60"]), "has not answered in"),
        (json!(["sh", "-c", "echo no screen; exit 3"]), "no screen"),
        (json!("./missing"), "cannot start"),
        (json!(null), "game.json has no `launch`"),
    ];
    for (launch, cause) in cases {
        let game = json!({ "id": "bare", "idl": "bare.idl", "launch": launch, "patience": 2 });
        desk.write("game.json", game.to_string()).write("bare.idl", "api bare 1;");
        desk.towbar("run").expect(2).says(cause);
    }
}

#[test]
fn a_tool_adds_the_arguments_for_an_unattended_game() {
    let desk = Desk::of("game.json");
    let launch = json!(["sh", "-c", "echo given \"$@\"", "sh", "--own"]);
    let game =
        json!({ "id": "bare", "idl": "bare.idl", "launch": launch, "unattended": ["--headless"] });
    desk.write("game.json", game.to_string()).write("bare.idl", "api bare 1;");
    desk.towbar("run").expect(2).says("given --own --headless");
}

#[test]
fn a_game_that_dies_or_hangs_is_reported_and_bisected() {
    let (desk, crypt) = (Desk::of("game.json"), game("crypt"));
    let game = json!({ "id": "crypt", "idl": crypt.join("crypt.idl"), "launch": crypt.join("crypt"), "patience": 4 });
    desk.write("game.json", game.to_string())
        .write("crypt.dat", fs::read(crypt.join("crypt.dat")).unwrap());
    let cases = [
        ("crasher", "*(volatile int *)8 = 1;", "died", "crash"),
        ("sleeper", "for (;;) core_Time_tick();", "hung", "hang"),
    ];
    for (id, deed, how, symptom) in cases {
        let code = ticking(C, &format!("if (core_Time_tick() == 7) {{ {deed} }}"));
        desk.talker("talker").build(id, C, Some(&desk.1), &code);
        let ran = desk.towbar(&format!("run talker {id} --native --record last.replay --json"));
        assert_eq!(
            ran.expect(1).says(&format!("the game has {how} in tick 7")).json()["game"],
            how
        );
        let found = desk.towbar("bisect last.replay --native --json").expect(0).json();
        assert_eq!((&found["mods"], &found["sought"]["what"]), (&json!([id]), &json!(symptom)));
    }
    desk.towbar("mods try crasher --native")
        .expect(1)
        .says("it does not work with this profile: the game has died");
}

#[test]
fn a_try_that_does_not_start_is_not_taken_for_one_in_which_nothing_happens() {
    let desk = Desk::crypt(&[]);
    desk.manifest("attic", "").write("attic/attic_res/overrides/maps/7.map", "@.r");
    desk.talker("talker").diarist("fuse", 5, "");
    desk.towbar("run attic talker fuse --ticks 9 --level 7 --record level.replay").expect(1);
    desk.towbar("bisect level.replay").expect(0).says("To blame: fuse");

    // Now the game cannot do without that map.
    desk.towbar("run attic talker fuse --ticks 9 --record own.replay -- --floor 7").expect(1);
    let needed = desk.towbar("bisect own.replay -- --floor 7");
    needed.expect(0).says("the game does not start").says("To blame, together: attic, fuse");
    desk.towbar("bisect own.replay -- --floor 8")
        .expect(2)
        .says("did not start")
        .says("no such floor");
}
