//! Each change, killed at each of its steps on the disk.

use std::collections::BTreeSet;
use std::fs;

use towbar_fixtures::ModFolder;

use crate::support::{Ran, Scratch, TOWBAR};

/// All that a player would miss.
fn state(scratch: &Scratch) -> String {
    let list = scratch.towbar("mods list --json");
    assert_eq!(list.expect(0).stderr, "");
    let files =
        walkdir::WalkDir::new(scratch.path("home/mods")).sort_by_file_name().into_iter().flatten();
    let files =
        Vec::from_iter(files.map(|it| (it.path().to_owned(), fs::read_to_string(it.path()).ok())));
    format!("{}{}{files:?}", list.stdout, scratch.towbar("profile list").stdout)
}

fn is_whole_or_absent(command: &str) {
    let scratch = Scratch::new();
    let source = xtask::shell::root().join("tools/cli/tests/programs/kill_at.c");
    Ran::of(
        scratch
            .command("cc")
            .args(["-shared", "-fPIC", "-o", "kill_at.so"])
            .arg(source)
            .arg("-ldl"),
    )
    .expect(0);
    scratch.diarist("a", 0, "").talker("b");
    scratch
        .manifest("new/a", r#""name": "New","#)
        .write("new/a/a_res/deep/file", "text")
        .manifest("new/c", "");
    for step in ["install a b", "move b 1", "set a word mine"] {
        scratch.towbar(&format!("--home start mods {step}")).expect(0);
    }
    let reset = || {
        fs::remove_dir_all(scratch.path("home")).ok();
        Ran::of(scratch.command("cp").args(["-r", "start", "home"])).expect(0);
    };
    reset();
    let before = state(&scratch);
    scratch.towbar(command).expect(0);
    let (after, mut seen) = (state(&scratch), BTreeSet::new());
    for step in 1.. {
        reset();
        let mut doomed = scratch.command(TOWBAR);
        doomed.env("LD_PRELOAD", scratch.path("kill_at.so")).env("KILL_AT", step.to_string());
        if Ran::of(doomed.args(command.split(' '))).status.is_some() {
            break;
        }
        let now = state(&scratch);
        assert!(now == before || now == after, "killed at step {step}:\n{now}");
        if now == before {
            scratch.towbar(command).expect(0);
            assert_eq!(state(&scratch), after, "tried again after step {step}");
        }
        seen.insert(now);
    }
    assert_eq!(seen.len(), 2, "it was killed both before and after the point of no return");
}

#[test]
fn an_update_and_an_install_together() {
    is_whole_or_absent("mods install new");
}

#[test]
fn a_removal() {
    is_whole_or_absent("mods remove a");
}

#[test]
fn a_profile_write() {
    is_whole_or_absent("mods move a 1");
}

#[test]
fn renaming_the_active_profile() {
    is_whole_or_absent("profile rename default main");
}
