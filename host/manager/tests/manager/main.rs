//! The manager by itself, and beside a small game. Those tests that launch a game are the command's.

mod getting;
mod window;

use std::path::Path;

use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::json;
use towbar::Side;
use towbar::catalog::{Catalog, Edit, Runtime};
use towbar_fixtures::{ModFolder, Mods, Yard};
use towbar_manager::egui::{Key, Modifiers, Role};

use window::Window;

/// Mods to install, and in `home` what the player has.
struct Home(Mods);

impl ModFolder for Home {
    fn root(&self) -> &Path {
        self.0.root()
    }
}

impl Home {
    fn new() -> Self {
        Self(Mods::with_level(""))
    }

    fn catalog(&self) -> Catalog {
        Catalog::open(self.path("home")).unwrap()
    }

    fn install(&self, ids: &str) {
        let folders = ids.split(' ').map(|id| self.path(id)).collect();
        self.catalog().apply(Edit::Install(folders)).unwrap();
    }

    fn window(&self, is_beside_game: bool) -> Window<Yard> {
        Window::of(&self.path("home"), is_beside_game, |manager| manager)
    }

    /// Each id with its version, after `+` if it is on and `-` if not.
    fn listed(&self) -> String {
        let catalog = self.catalog();
        let rows = catalog.listing().rows().iter().map(|row| {
            let mark = if row.is_enabled() { '+' } else { '-' };
            format!("{mark}{}@{}", row.id(), row.version().unwrap())
        });
        Vec::from_iter(rows).join(" ")
    }
}

#[test]
fn several_mods_are_found_selected_and_moved_by_keyboard() {
    let home = Home::new();
    for id in ["a1", "a2", "b1", "b2"] {
        home.manifest(&format!("home/mods/{id}"), "");
    }
    let mut window = home.window(false);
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
    assert_eq!(home.listed(), "+a2@1.0 -b2@1.0 -b1@1.0 +a1@1.0");
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(home.listed(), "-b1@1.0 +a1@1.0");
    assert_eq!(window.press(Modifiers::COMMAND, Key::Z).rows(), "a2 b2");
}

#[test]
fn the_player_chooses_the_language_of_the_manager_and_of_the_mods() {
    let home = Home::new();
    home.manifest("hats", r#""name": "Hats", "settings": {"brim": {"type": "bool"}},"#);
    home.write("hats/hats_res/languages/de.ftl", "mod-name = Hüte\nsetting-brim = Krempe");
    home.install("hats");
    let mut window = home.window(false);
    window.button("🌐 Language").button("Deutsch").click(Role::ListItem, "Hüte");
    assert!(window.shows("Krempe") && window.shows("1 von 1 werden geladen"));
    assert_eq!(window.button("Rückgängig").rows(), "Hats");
}

/// A key that is mistyped would be shown as it is.
#[test]
fn each_message_that_a_manager_names_is_there() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let english = std::fs::read_to_string(root.join("../catalog/languages/en.ftl")).unwrap();
    let own = walkdir::WalkDir::new(root.join("src")).into_iter().map(|it| it.unwrap().into_path());
    let of_imgui =
        ["imgui.hpp", "imgui_browse.hpp"].map(|it| root.join("../capi/include/towbar").join(it));
    let files = own.filter(|it| it.is_file()).chain(of_imgui);
    let source = String::from_iter(files.map(|it| std::fs::read_to_string(it).unwrap()));
    let source = source.replace(char::is_whitespace, "");
    let calls = ["say(\"", "say_of(\"", "say_with(\"", "say_count(\"", "tab(\"", "(button(\""];
    let keys = calls.iter().flat_map(|call| source.split(call).skip(1));
    let keys = Vec::from_iter(keys.map(|it| it.split(['"', '.']).next().unwrap()));
    assert!(keys.len() > 150);
    assert_eq!(keys.iter().find(|key| !english.contains(&format!("\n{key} = "))), None);
}

#[test]
fn profiles_are_made_and_switched() {
    let home = Home::new();
    home.talker("a").install("a");
    let mut window = home.window(false);
    window
        .click(Role::ComboBox, "Profile")
        .button("New profile…")
        .type_in("Its name. It starts with every mod off.", "bare");
    assert_eq!(home.listed(), "-a@1.0");
    window.click(Role::ComboBox, "Profile").button("default");
    assert_eq!(home.listed(), "+a@1.0");
}

#[test]
fn beside_a_running_game_it_shows_each_mod_and_changes_them_live() {
    let home = Home::new();
    let busy = "(local $i i32) (loop (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 200000))))";
    home.diarist("brittle", 100, "")
        .wat("heavy", &format!(r#"(memory 32) (func (export "server_tick") (param f32) {busy})"#));
    home.install("brittle heavy");
    let mut window = home.window(true);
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
    let home = Home::new();
    home.diarist("brittle", 30, "").talker("late").install("brittle");
    let mut window = home.window(true);
    window.0.state_mut().2 = true;
    let has_toast = |window: &Window<Yard>| window.shows("brittle was stopped");
    assert!(!has_toast(window.until(has_toast).settle().button("Restart")));
    window.until(has_toast).settle().button("Disable").until(|it| !it.0.state().0.has_toasts());
    home.install("late");
    assert_eq!(home.listed(), "-brittle@1.0 +late@1.0");
    window.until(|it| {
        it.0.state().1.as_ref().unwrap().prepared().mods().iter().any(|it| it.id() == "late")
    });
}

#[test]
fn a_toast_names_the_mod_that_the_game_cannot_keep_up_with() {
    let home = Home::new();
    let busy = r#"(func (export "server_tick") (param f32) (local i32) (local.set 1 (i32.const 12000000))
        (loop (br_if 0 (local.tee 1 (i32.sub (local.get 1) (i32.const 1))))))"#;
    home.wat("heavy", busy).manifest("heavy", r#""limits": {"fuel": 100000000},"#);
    home.talker("light").install("light heavy");
    home.catalog().apply(Edit::SetRuntime(Runtime::Wamr)).unwrap();
    let mut window = home.window(true);
    window.0.state_mut().2 = true;
    window
        .until(|window| window.shows("heavy is slowing the game down"))
        .settle()
        .button("Disable");
    window.until(|it| !it.0.state().0.has_toasts());
    assert_eq!(home.listed(), "+light@1.0 -heavy@1.0");
}

#[test]
fn a_busy_mod_is_compiled_once_the_player_takes_the_advice() {
    let home = Home::new();
    let busy = r#"(func (export "server_tick") (param f32) (local i32) (local.set 1 (i32.const 600000))
        (loop (br_if 0 (local.tee 1 (i32.sub (local.get 1) (i32.const 1))))))"#;
    home.wat("heavy", busy).install("heavy");
    home.catalog().apply(Edit::SetRuntime(Runtime::Wamr)).unwrap();
    let mut window = home.window(true);
    window.button("Running").until(|window| window.shows("Turn on compiling"));
    assert!(window.button("Details").shows("server_tick"));
    assert!(!window.button("Turn on compiling").shows("would run faster"));
    window.until(|window| window.0.query_by_label("compiled").is_some());
    assert_eq!(home.catalog().listing().runtime(), Runtime::Auto);
    window.button("Mods").click(Role::CheckBox, "Compile busy mods");
    assert_eq!(home.catalog().listing().runtime(), Runtime::Wamr);
}

#[test]
fn a_typed_number_is_stored_exactly_or_not_at_all() {
    let home = Home::new();
    home.manifest(
        "home/mods/a",
        r#""settings": {"seed": {"type": "integer"}, "power": {"type": "float"}},"#,
    );
    let mut window = home.window(false);
    window.click(Role::ListItem, "a").type_in("seed", "76561198012345679");
    assert!(window.type_in("power", "2,5").shows("must be a number"));
    window.click(Role::TextInput, "seed").node(Role::TextInput, "seed").type_text("1");
    window.press(Modifiers::NONE, Key::Escape);
    let catalog = home.catalog();
    let settings = catalog.listing().get("a").unwrap().settings();
    assert_eq!(json!(settings.chosen()), json!({"seed": 76561198012345679i64}));
}

#[test]
fn a_mods_quotas_show_what_it_has_used() {
    let home = Home::new();
    home.hoarder("1.0", "").install("hoarder");
    let mut window = home.window(true);
    // Only the rows that can be seen are made, and the quotas come after the hooks.
    window.0.set_size(towbar_manager::egui::vec2(1180.0, 2000.0));
    assert!(!window.button("Running").shows("1 of 16,384"));
    assert!(window.button("Details").shows("spawned objects, on the server"));
    assert!(window.shows("1 of 16,384"));
}
