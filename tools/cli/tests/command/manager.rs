//! The manager, where it launches the command or the command uses what it has stored.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui_kittest::kittest::Queryable;
use towbar_fixtures::ModFolder;
use towbar_manager::Launch;
use towbar_manager::egui::{self, Key, Modifiers, Role};
use towbar_sandbox::Sandbox;

use crate::support::{Scratch, TOWBAR, texts};

#[path = "../../../../host/manager/tests/manager/window.rs"]
mod window;

use window::Window;

fn open(scratch: &Scratch, is_beside_game: bool) -> Window<Sandbox> {
    let home = scratch.path("home");
    let launch = |line: &str| Launch::new(TOWBAR.into(), line.split(' '), home.clone());
    let run = launch("run --ticks 2 --record logs/latest.replay").loading_with(["--load="]);
    Window::of(&home, is_beside_game, |manager| {
        manager.launching(run).bisecting(launch("bisect logs/latest.replay"))
    })
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|cause| cause.to_string())
    }
}

#[test]
fn a_run_loads_exactly_what_was_set_up_in_the_window() {
    let scratch = Scratch::new();
    scratch
        .keeper(true)
        .diarist("race", 0, r#""dependencies": {"lib": "*"},"#)
        .talker("lib")
        .talker("idle");
    for id in ["keeper", "race", "lib", "idle"] {
        scratch.write("home/mods/.keep", "");
        std::fs::rename(scratch.path(id), scratch.path(&format!("home/mods/{id}"))).unwrap();
    }
    let mut window = open(&scratch, false);
    assert_eq!(window.rows(), "idle keeper lib race");
    window.click(Role::CheckBox, "race").button("Enable lib").drag_above("race", "idle");
    assert_eq!(window.rows(), "race idle keeper lib");
    assert!(window.button("Sort…").shows("from 4 to 1"));
    assert_eq!(window.button("Move them").rows(), "lib race idle keeper");
    assert_eq!(window.button("Undo").rows(), "race idle keeper lib");
    assert_eq!(window.press(Modifiers::COMMAND, Key::Y).rows(), "lib race idle keeper");
    window.click(Role::ListItem, "race").type_in("word", "fancy");
    assert!(window.click(Role::CheckBox, "keeper").button("Allow keeper…").shows("not sandboxed"));
    assert!(window.button("Cancel").shows("2 of 4 will load"));
    assert!(window.button("Allow keeper…").button("I trust it: allow").shows("3 of 4 will load"));
    drop(window);

    let report = scratch.towbar("run --ticks 1 --json").expect(0).json();
    let loaded = report["mods"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| format!("{} {}", row["id"], row["backend"]));
    assert_eq!(
        Vec::from_iter(loaded),
        [r#""lib" "wamr""#, r#""race" "wamr""#, r#""keeper" "native""#]
    );
    assert_eq!(texts(&report, "race")[0], "fancy");
}

#[test]
fn a_newcomer_drops_a_mod_launches_the_game_and_copies_a_report() {
    let scratch = Scratch::new();
    scratch.diarist("hello", 2, "").write("bad.zip", "?");
    let mut window = open(&scratch, false);
    assert!(window.shows("No mods yet"));
    for (name, outcome) in [("bad.zip", "Nothing was installed"), ("hello", "Installed hello 1.0")]
    {
        window.0.input_mut().dropped_files.push(Arc::new(Dropped(scratch.path(name))));
        assert!(window.settle().shows(outcome));
    }
    window.button("Launch").until(|window| window.shows("ended with a problem"));
    assert!(window.button("Log").shows("[hello] tick"));
    assert!(
        !window.button("Errors").shows("[hello] tick") && window.shows("hello 1.0 was stopped")
    );
    window.node(Role::Button, "Copy report").click();
    window.0.step();
    let copied = &window.0.output().platform_output.commands;
    assert!(
        matches!(&copied[..], [egui::OutputCommand::CopyText(it)] if it.contains("on  hello 1.0 (wasm)") && it.contains("was stopped"))
    );
}

#[test]
fn after_a_crash_launching_offers_to_go_without_the_mod() {
    let scratch = Scratch::new();
    scratch.keeper(true).towbar("mods install keeper").expect(0);
    scratch.towbar("mods allow keeper --yes").expect(0);
    let mut window = open(&scratch, false);
    window.click(Role::ListItem, "keeper").click(Role::CheckBox, "crash");
    window.button("Launch").until(|window| window.shows("ended with a problem"));
    assert!(window.button("Launch").shows("the native code of keeper"));
    window.button("Launch without it").until(|window| window.shows("The game has ended"));
    assert_eq!(scratch.listed(), "-keeper@1.0");
}

#[test]
fn beside_a_fault_it_offers_to_find_the_mods_to_blame() {
    let scratch = Scratch::new();
    scratch
        .talker("sound")
        .diarist("brittle", 1, "")
        .towbar("mods install sound brittle")
        .expect(0);
    let mut window = open(&scratch, false);
    window.button("Launch").until(|window| window.shows("ended with a problem"));
    window.button("Log").button("Find the cause").until(|it| it.shows("To blame: brittle"));
}

#[test]
fn why_a_mod_was_skipped_is_in_its_own_log() {
    let scratch = Scratch::new();
    scratch.manifest("needy", r#""dependencies": {"absent": "*"},"#).talker("chatty");
    scratch.towbar("mods install needy chatty").expect(0);
    let mut window = open(&scratch, false);
    window.button("Launch").until(|window| window.shows("a problem: error: needy was skipped"));
    window.button("Log").click(Role::ComboBox, "Mod").button("needy");
    assert!(window.shows("help: install absent") && !window.shows("[chatty]"));
}

#[test]
fn a_save_with_other_mods_asks_first_and_can_have_its_own() {
    let scratch = Scratch::new();
    scratch.talker("old").talker("gone").towbar("mods install old gone").expect(0);
    scratch.towbar("run --ticks 3600 --save trip").expect(0);
    scratch.write("old/mod.json", r#"{"version": "1.1", "name": "Old Faithful"}"#).talker("new");
    scratch.towbar("mods install old new").expect(0);
    scratch.towbar("mods disable gone").expect(0);
    let ticks = |window: &Window<Sandbox>| window.0.state().1.as_ref().unwrap().ticks();

    let mut window = open(&scratch, true);
    window.button("Saves").until(|it| it.shows("1 min played")).button("Continue");
    for words in ["Old Faithful", "has 1.0, and you have 1.1", "will not load", "new to this save"]
    {
        assert!(window.shows(words), "{words}");
    }
    assert!(ticks(window.button("Cancel")) < 3600);
    assert!(ticks(window.button("Continue").button("Use the save's mods")) >= 3600);
    assert_eq!(scratch.listed(), "+old@1.0 +gone@1.0 -new@1.0");
    assert!(!window.button("Continue").shows("other mods"));

    window.button("Delete").until(|it| it.shows("There is no saved game yet"));
    window.button("Undo delete").until(|it| it.shows("Continue"));
    window.0.get_by_role(Role::TextInput).focus();
    window.settle().0.get_by_role(Role::TextInput).type_text("trip");
    window.settle().button("Save").until(|it| it.shows("History (1)"));
    assert!(window.button("History (1)").shows("Restore"));
}

#[test]
fn the_window_alone_launches_the_game_from_a_save() {
    let scratch = Scratch::new();
    scratch.talker("talker").towbar("mods install talker").expect(0);
    scratch.towbar("run --ticks 77 --save trip").expect(0);
    let mut window = open(&scratch, false);
    window.button("Saves").until(|it| it.shows("Continue")).button("Continue");
    let log = scratch.path("home/logs/latest.log");
    window.until(|_| std::fs::read_to_string(&log).is_ok_and(|it| it.contains("78 server")));
}
