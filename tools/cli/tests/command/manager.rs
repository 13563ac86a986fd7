//! The manager's real widget, driven as a player drives it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use towbar::catalog::{Catalog, Saves};
use towbar::{Prepared, Side};
use towbar_harness::{Game, Session, Setup};
use towbar_manager::egui::{self, Key, Modifiers, Role, vec2};
use towbar_manager::{Launch, Live, Manager, Request};
use towbar_sandbox::Sandbox;

use crate::support::{Scratch, TOWBAR, texts};

/// Only so that a test which would hang fails instead.
const PATIENCE: Duration = Duration::from_secs(120);

/// The manager, the game beside it, and whether the manager is closed.
type State = (Manager, Option<Session<Sandbox>>, bool);

struct Window(Harness<'static, State>);

impl Window {
    fn open(scratch: &Scratch, is_beside_game: bool) -> Self {
        let mut catalog = Catalog::open(scratch.path("home")).unwrap();
        let prepared = Prepared::with_options(
            &catalog.plan(),
            Sandbox::api(),
            Sandbox::options().timing(true),
        );
        let game = is_beside_game.then(|| Session::start(&prepared, &Setup::default()).unwrap());
        catalog.check_with(prepared);
        let launch = |line: &str| Launch::new(TOWBAR.into(), line.split(' '), scratch.path("home"));
        let manager = Manager::new("sandbox", catalog)
            .launching(
                launch("run --ticks 2 --record logs/latest.replay").loading_with(["--load="]),
            )
            .bisecting(launch("bisect logs/latest.replay"));
        let manager = if is_beside_game { manager.saving() } else { manager };
        let builder = Harness::builder()
            .with_size([1180.0, 740.0])
            .with_context_setup(towbar_manager::set_style);
        let mut window = Self(builder.build_ui_state(frame, (manager, game, false)));
        window.settle();
        window
    }

    fn until(&mut self, is_done: impl Fn(&Self) -> bool) -> &mut Self {
        let began = Instant::now();
        while !is_done(self) {
            assert!(began.elapsed() < PATIENCE, "{:#?}", self.0.root());
            std::thread::sleep(Duration::from_millis(5));
            self.0.step();
        }
        self
    }

    fn settle(&mut self) -> &mut Self {
        self.0.run_steps(2);
        self.until(|window| !window.0.state().0.is_busy()).0.run_steps(3);
        self
    }

    fn node<'a>(&'a self, role: Role, label: &'a str) -> Node<'a> {
        self.0.get_all_by_role_and_label(role, label).next().unwrap()
    }

    fn click(&mut self, role: Role, label: &str) -> &mut Self {
        self.node(role, label).click();
        self.settle()
    }

    fn button(&mut self, label: &str) -> &mut Self {
        self.click(Role::Button, label)
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.0.key_press_modifiers(modifiers, key);
        self.settle()
    }

    fn type_in(&mut self, label: &str, text: &str) -> &mut Self {
        self.click(Role::TextInput, label)
            .press(Modifiers::COMMAND, Key::A)
            .node(Role::TextInput, label)
            .type_text(text);
        self.press(Modifiers::NONE, Key::Enter)
    }

    fn drag_above(&mut self, dragged: &str, target: &str) -> &mut Self {
        let [from, to] = [dragged, target].map(|label| self.node(Role::ListItem, label).rect());
        let to = to.center_top() + vec2(0.0, 4.0);
        self.0.hover_at(from.center());
        self.0.drag_at(from.center());
        self.0.hover_at(to);
        self.0.run_steps(2);
        self.0.drop_at(to);
        self.settle()
    }

    fn rows(&self) -> String {
        Vec::from_iter(
            self.0.query_all_by_role(Role::ListItem).filter_map(|row| row.accesskit_node().label()),
        )
        .join(" ")
    }

    fn shows(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }
}

/// A game's frame: a tick, the widget, and what the widget asks for.
fn frame(ui: &mut egui::Ui, (manager, game, is_closed): &mut State) {
    let Some(game) = game else { return assert!(manager.show(ui, None).is_none()) };
    game.tick().unwrap();
    manager.log(game.take_log());
    let live = game.inspect(Side::Server, Live::of).and(game.inspect(Side::Client, Live::of));
    let request = if *is_closed {
        manager.show_closed(ui.ctx(), &live)
    } else {
        manager.show(ui, Some(&live))
    };
    let saves = Saves::in_home(game.prepared().home().unwrap());
    let next = match request {
        Some(Request::Apply(plan)) => game.prepared().next(&plan),
        Some(Request::Restart(id)) => game.prepared().restarting(&id),
        Some(Request::Save(name)) => return saves.write(&name, &game.save().unwrap()).unwrap(),
        Some(Request::Load { name, plan, .. }) => {
            let mut setup = Setup::default();
            setup.save = Some(Arc::new(saves.read(&name).unwrap()));
            return *game = Session::start(&game.prepared().next(&plan), &setup).unwrap();
        }
        _ => return,
    };
    game.apply(&next).unwrap();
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
    let mut window = Window::open(&scratch, false);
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
fn several_mods_are_found_selected_and_moved_by_keyboard() {
    let scratch = Scratch::new();
    for id in ["a1", "a2", "b1", "b2"] {
        scratch.manifest(&format!("home/mods/{id}"), "");
    }
    let mut window = Window::open(&scratch, false);
    window
        .click(Role::ListItem, "a1")
        .press(Modifiers::SHIFT, Key::ArrowDown)
        .press(Modifiers::NONE, Key::Space);
    assert_eq!(window.press(Modifiers::ALT, Key::ArrowDown).rows(), "b1 a1 a2 b2");
    assert_eq!(window.button("Off").rows(), "b1 b2");
    assert_eq!(window.button("All").type_in("Search", "2").rows(), "a2 b2");
    window.node(Role::ListItem, "a2").click();
    window.node(Role::ListItem, "b2").click_modifiers(Modifiers::COMMAND);
    window.settle().press(Modifiers::ALT, Key::Home);
    assert_eq!(scratch.listed(), "+a2@1.0 -b2@1.0 -b1@1.0 +a1@1.0");
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(scratch.listed(), "-b1@1.0 +a1@1.0");
    assert_eq!(window.press(Modifiers::COMMAND, Key::Z).rows(), "a2 b2");
}

#[test]
fn a_newcomer_drops_a_mod_launches_the_game_and_copies_a_report() {
    let scratch = Scratch::new();
    scratch.diarist("hello", 2, "").write("bad.zip", "?");
    let mut window = Window::open(&scratch, false);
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
    let mut window = Window::open(&scratch, false);
    window.click(Role::ListItem, "keeper").click(Role::CheckBox, "crash");
    window.button("Launch").until(|window| window.shows("ended with a problem"));
    assert!(window.button("Launch").shows("the native code of keeper"));
    window.button("Launch without it").until(|window| window.shows("The game has ended"));
    assert_eq!(scratch.listed(), "-keeper@1.0");
}

#[test]
fn profiles_are_made_and_switched() {
    let scratch = Scratch::new();
    scratch.talker("a").towbar("mods install a").expect(0);
    let mut window = Window::open(&scratch, false);
    window
        .click(Role::ComboBox, "Profile")
        .button("New profile…")
        .type_in("Its name. It starts with every mod off.", "bare");
    window.click(Role::ComboBox, "Profile").button("bare");
    assert_eq!(scratch.listed(), "-a@1.0");
}

#[test]
fn beside_a_running_game_it_shows_each_mod_and_changes_them_live() {
    let scratch = Scratch::new();
    let busy = "(local $i i32) (loop (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 200000))))";
    scratch
        .diarist("brittle", 100, "")
        .wat("heavy", &format!(r#"(memory 32) (func (export "server_tick") (param f32) {busy})"#));
    scratch.towbar("mods install brittle heavy").expect(0);
    let mut window = Window::open(&scratch, true);
    window.button("Running").until(|window| window.shows("stopped"));
    let links =
        window.0.query_all_by_role(Role::Link).filter_map(|link| link.accesskit_node().label());
    assert_eq!(Vec::from_iter(links), ["heavy", "brittle"]);
    assert!(window.shows("4.0 MiB") && (window.shows(" µs") || window.shows(" ms")));
    assert!(!window.button("Restart").shows("stopped"));

    window.button("Mods").click(Role::CheckBox, "heavy");
    let game = window.0.state_mut().1.as_mut().unwrap();
    assert_eq!(game.inspect(Side::Server, |mods| mods.find("heavy")), None);
}

#[test]
fn while_it_is_closed_a_fault_is_a_toast_and_an_install_takes_effect() {
    let scratch = Scratch::new();
    scratch.diarist("brittle", 30, "").talker("late").towbar("mods install brittle").expect(0);
    let mut window = Window::open(&scratch, true);
    window.0.state_mut().2 = true;
    let has_toast = |window: &Window| window.shows("brittle was stopped");
    assert!(!has_toast(window.until(has_toast).settle().button("Restart")));
    window.until(has_toast).settle().button("Disable").until(|it| !it.0.state().0.has_toasts());
    scratch.towbar("mods install late").expect(0);
    assert_eq!(scratch.listed(), "-brittle@1.0 +late@1.0");
    window.until(|it| {
        it.0.state().1.as_ref().unwrap().prepared().mods().iter().any(|it| it.id() == "late")
    });
}

#[test]
fn a_toast_names_the_mod_that_the_game_cannot_keep_up_with() {
    let scratch = Scratch::new();
    let busy = r#"(func (export "server_tick") (param f32) (local i32) (local.set 1 (i32.const 12000000))
        (loop (br_if 0 (local.tee 1 (i32.sub (local.get 1) (i32.const 1))))))"#;
    scratch.wat("heavy", busy).manifest("heavy", r#""limits": {"fuel": 100000000},"#);
    scratch.talker("light").towbar("mods install light heavy").expect(0);
    let mut window = Window::open(&scratch, true);
    window.0.state_mut().2 = true;
    window
        .until(|window| window.shows("heavy is slowing the game down"))
        .settle()
        .button("Disable");
    window.until(|it| !it.0.state().0.has_toasts());
    assert_eq!(scratch.listed(), "+light@1.0 -heavy@1.0");
}

#[test]
fn a_busy_mod_is_compiled_once_the_player_takes_the_advice() {
    let scratch = Scratch::new();
    let busy = r#"(func (export "server_tick") (param f32) (local i32) (local.set 1 (i32.const 600000))
        (loop (br_if 0 (local.tee 1 (i32.sub (local.get 1) (i32.const 1))))))"#;
    scratch.wat("heavy", busy).towbar("mods install heavy").expect(0);
    let mut window = Window::open(&scratch, true);
    window.button("Running").until(|window| window.shows("Turn on compiling"));
    assert!(window.button("Hooks").shows("server_tick"));
    assert!(!window.button("Turn on compiling").shows("would run faster"));
    window.until(|window| window.0.query_by_label("compiled").is_some());
    scratch.towbar("profile runtime").expect(0).says("auto");
    window.button("Mods").click(Role::CheckBox, "Compile busy mods");
    scratch.towbar("profile runtime").expect(0).says("wamr");
}

#[test]
fn beside_a_fault_it_offers_to_find_the_mods_to_blame() {
    let scratch = Scratch::new();
    scratch
        .talker("sound")
        .diarist("brittle", 1, "")
        .towbar("mods install sound brittle")
        .expect(0);
    let mut window = Window::open(&scratch, false);
    window.button("Launch").until(|window| window.shows("ended with a problem"));
    window.button("Log").button("Find the cause").until(|it| it.shows("To blame: brittle"));
}

#[test]
fn a_typed_number_is_stored_exactly_or_not_at_all() {
    let scratch = Scratch::new();
    scratch.manifest(
        "home/mods/a",
        r#""settings": {"seed": {"type": "integer"}, "power": {"type": "float"}},"#,
    );
    let mut window = Window::open(&scratch, false);
    window.click(Role::ListItem, "a").type_in("seed", "76561198012345679");
    assert!(window.type_in("power", "2,5").shows("must be a number"));
    window.click(Role::TextInput, "seed").node(Role::TextInput, "seed").type_text("1");
    window.press(Modifiers::NONE, Key::Escape);
    let settings = &scratch.towbar("mods show a --json").json()["settings"];
    assert_eq!(*settings, serde_json::json!({"seed": 76561198012345679i64, "power": 0.0}));
}

#[test]
fn why_a_mod_was_skipped_is_in_its_own_log() {
    let scratch = Scratch::new();
    scratch.manifest("needy", r#""dependencies": {"absent": "*"},"#).talker("chatty");
    scratch.towbar("mods install needy chatty").expect(0);
    let mut window = Window::open(&scratch, false);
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
    let ticks = |window: &Window| window.0.state().1.as_ref().unwrap().ticks();

    let mut window = Window::open(&scratch, true);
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
    let mut window = Window::open(&scratch, false);
    window.button("Saves").until(|it| it.shows("Continue")).button("Continue");
    let log = scratch.path("home/logs/latest.log");
    window.until(|_| std::fs::read_to_string(&log).is_ok_and(|it| it.contains("78 server")));
}
