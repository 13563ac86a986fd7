//! An author who has Crypt's SDK and the installed game, and nothing of the checkout.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use towbar_fixtures::ModFolder;

use super::*;

const TEST: &str = r#"
#[test]
fn a_rat_is_hurt() {
    let mut game = towbar_testing::Game::start();
    assert_eq!(game.run(1).object("rat 1")["health"], 19);
}"#;

const CODE: &str = r#"use towbar::prelude::*;
#[derive(Default)]
struct Nip;
#[export]
impl Mod for Nip {
    fn server_tick(&mut self, _: f32) -> Result<()> {
        Monster::all()?.iter().try_for_each(|it| it.hurt(1))
    }
}"#;

#[test]
fn an_author_does_it_all_from_the_sdk() {
    let (scratch, installed) = (Scratch::new(), game("crypt"));
    scratch.towbar_for(Some(&installed), "sdk --out kit").expect(0);
    let command = |arguments: &str| {
        let mut command = scratch.command(scratch.path("kit/bin/towbar"));
        command.args(["--game", "kit"]).args(arguments.split_whitespace());
        command
    };
    let towbar = |arguments: &str| Ran::of(&mut command(arguments));
    let shown = [
        "reference/core_api.md",
        "guest/c/include/towbar.h",
        "guest/rust/sdk/rust/core/src/generated.rs",
    ];
    for text in shown.map(|file| scratch.read(&format!("kit/{file}"))) {
        assert!(text.contains("server_tick") && !text.contains("client_tick"));
    }

    towbar("new hello --lang c").expect(0);
    towbar("build hello").expect(0);
    towbar("run hello/build/hello").expect(2).says("say so once: towbar locate DIR");
    towbar("locate hello").expect(2).says("it has no crypt");
    towbar(&format!("locate {}", installed.display())).expect(0);
    // A newer SDK does not forget it.
    scratch.towbar_for(Some(&installed), "sdk --out kit").expect(0);
    towbar("run hello/build/hello --ticks 9 --record good.replay")
        .expect(0)
        .says("hello from hello");
    towbar("replay good.replay").expect(0);
    scratch.write(
        "hello/tests/greets.scenario",
        r#"{"steps": [{"log": "hello"}, {"object": "rat 1", "exists": true}]}"#,
    );
    towbar("test hello").expect(0);
    scratch.diarist("fuse", 5, "");
    towbar("run hello/build/hello fuse --ticks 9 --record bad.replay").expect(1);
    towbar("bisect bad.replay").expect(0).says("To blame: fuse");

    towbar("new nip").expect(0);
    scratch.write("nip/src/lib.rs", CODE).write("nip/tests/play.rs", TEST);
    towbar("build nip").expect(0);
    let mut cargo = scratch.command("cargo");
    Ran::of(cargo.current_dir(scratch.path("nip")).args(["test", "--test", "play"]))
        .expect(0)
        .says("1 passed");

    // The game ends when its keyboard does.
    let mut dev = command("dev hello -- --floor 2")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(dev.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(
        lines.any(|line| line.contains("Floor 2"))
            && lines.any(|line| line.contains("hello from hello"))
    );
    let source = scratch.path("hello/src/mod.c");
    fs::write(&source, fs::read_to_string(&source).unwrap().replace("hello from", "goodbye from"))
        .unwrap();
    assert!(lines.any(|line| line.contains("goodbye from hello")));
    drop(dev.stdin.take());
    assert!(lines.any(|line| line.contains("The game has ended")) && dev.wait().unwrap().success());
}
