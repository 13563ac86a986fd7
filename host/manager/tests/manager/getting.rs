//! Browsing a source, and the list of a player who has many mods.

use towbar::catalog::Plan;
use towbar_fixtures::{Fault, Site};

use super::*;

fn shop(home: &Home) -> Site {
    let site = Site::new();
    site.write("hats/README.md", "# Wearing\nPut one on. <script>alert(1)</script>");
    site.write("hats/hats_res/blueprints/Vehicles/Hatmobile.blueprint", "{}");
    site.publish("wool", "1.0", r#""name": "Wool", "tags": ["library"],"#);
    site.publish(
        "hats",
        "1.0",
        r#""name": "Hats", "tags": ["fashion"], "dependencies": {"wool": "*"},"#,
    );
    home.catalog().apply(Edit::AddSource(site.source("shop"))).unwrap();
    site
}

#[test]
fn a_mod_is_found_got_with_what_it_needs_updated_and_that_is_undone() {
    let home = Home::new();
    let (site, mut window) = (shop(&home), home.window(false));
    window.button("Browse mods").until(|it| it.rows() == "Hats Wool");
    assert_eq!(window.button("library 1").rows(), "Wool");
    assert_eq!(window.button("All").type_in("Search", "hat").rows(), "Hats");
    window.until(|it| it.shows("Put one on. <script>alert(1)</script>") && it.shows("Hatmobile"));
    assert!(window.button("Get").shows("Wool 1.0"));
    assert_eq!(home.listed(), "");
    window.button("Download and install");
    assert_eq!(home.listed(), "+wool@1.0 +hats@1.0");

    site.publish("hats", "1.1", r#""name": "Hats", "capabilities": ["storage"],"#);
    window.button("Refresh").button("Mods").until(|it| it.shows("A mod has an update."));
    assert_eq!(window.button("Updates 1").rows(), "Hats");
    assert!(window.button("All").button("Update all").shows("This version may also use: storage"));
    window.button("Agree and install");
    assert_eq!(home.listed(), "+wool@1.0 +hats@1.1");
    window.button("Undo");
    assert_eq!(home.listed(), "+wool@1.0 +hats@1.0");
}

#[test]
fn what_a_mod_lacks_is_got_from_its_row_once_the_source_answers() {
    let home = Home::new();
    home.manifest("scarf", r#""name": "Scarf", "dependencies": {"wool": "*"},"#).install("scarf");
    let site = shop(&home);
    site.server.fail("", Fault::Answers(503));
    let mut window = home.window(false);
    assert!(window.shows("A mod is missing.") && !window.shows("503"));
    assert!(window.button("Get").shows("503"));
    site.server.mend();
    window.button("Get all").button("Download and install");
    assert_eq!(home.listed(), "+wool@1.0 +scarf@1.0");
}

#[test]
fn a_mod_that_is_lacking_has_the_name_that_its_source_gives_it() {
    let home = Home::new();
    home.manifest("scarf", r#""name": "Scarf", "dependencies": {"wool": "*"},"#).install("scarf");
    let _site = shop(&home);
    let mut window = home.window(false);
    window.click(Role::ListItem, "Scarf");
    window.until(|it| it.shows("It needs Wool, which is not installed"));
}

#[test]
fn the_mods_of_a_friends_save_are_got_in_its_versions() {
    let (friend, home) = (Home::new(), Home::new());
    let site = shop(&home);
    friend.catalog().apply(Edit::Install(vec![site.path("wool-1.0.zip")])).unwrap();
    let save = friend.window(true).0.state_mut().1.as_mut().unwrap().save().unwrap();
    towbar::catalog::Saves::in_home(home.path("home")).write("trip", &save).unwrap();
    site.publish("wool", "2.0", r#""name": "Wool","#);
    let mut window = home.window(true);
    window
        .button("Saves")
        .until(|it| it.shows("Continue"))
        .button("Continue")
        .button("Use the save's mods");
    window.until(|it| it.shows("Wool 1.0"));
    window.button("Get them").button("Download and install");
    assert_eq!(home.listed(), "+wool@1.0");
    assert!(!window.button("Continue").shows("other mods"));
}

#[test]
fn the_empty_screen_offers_the_games_examples() {
    let home = Home::new();
    let (mut catalog, game) =
        (home.manifest("examples/hats", "").catalog(), br#"{"examples": "examples"}"#);
    catalog
        .read_game_file(&towbar::catalog::JsonFile::parse("game.json", game).unwrap(), home.root())
        .unwrap();
    let mut window = Window::<Yard>::of(&home.path("home"), false, |_| {
        towbar_manager::Manager::new("yard", catalog)
    });
    window.button("Show the examples").click(Role::CheckBox, "hats");
    assert_eq!(home.listed(), "+hats@1.0");
}

#[test]
fn a_source_is_added_in_the_window() {
    let (home, site) = (Home::new(), Site::new());
    let (source, mut window) = (site.publish("wool", "1.0", "").source("shop"), home.window(false));
    window
        .button("Browse")
        .button("Add a source…")
        .type_in("Name", "shop")
        .type_in("Address", &source.url);
    assert!(window.type_in("Public key", "hello").button("Add").shows("not a public key"));
    window.type_in("Public key", &source.key).button("Add").until(|it| it.rows() == "wool");
}

#[test]
fn rows_have_marks_notes_separators_and_names() {
    let home = Home::new();
    home.manifest("base", r#""name": "The Base","#)
        .write("base/base_res/a.txt", "")
        .manifest("plain", "");
    home.manifest("skin", r#""dependencies": {"base": "*"},"#)
        .write("skin/skin_res/overrides/base_res/a.txt", "");
    ["base", "plain", "skin"].into_iter().for_each(|id| home.install(id));
    let mut window = home.window(false);
    assert!(window.shows("wins 1") && window.shows("loses 1"));
    assert_eq!(window.button("Same files 2").rows(), "The Base skin");
    window.button("All").node(Role::ListItem, "plain").click_secondary();
    window
        .settle()
        .button("Separator above…")
        .type_in("Its title. With none, it is taken away.", "Looks");
    window.button("Note…").type_in("Only you see it, and those who get this profile.", "for Ada");
    let tall = window.node(Role::ListItem, "skin").rect().height();
    assert!(window.button("Compact").node(Role::ListItem, "skin").rect().height() < tall * 0.6);
    assert!(window.shows("Looks") && window.type_in("Search", "ada").rows() == "plain");
    window.click(Role::TextInput, "Search").press(Modifiers::NONE, Key::Escape);
    assert!(window.click(Role::CheckBox, "The Base").shows("Enable The Base"));
}

#[test]
fn a_servers_mods_are_shown_and_kept_and_the_store_is_pruned() {
    let home = Home::new();
    home.manifest("a", r#""name": "Axles","#).manifest("old", "").install("a old");
    home.catalog().apply(Edit::Remove(vec!["old".into()])).unwrap();
    let mut window = home.window(false);
    window
        .0
        .state_mut()
        .0
        .set_server(Some(("example.org:7777", &Plan::of_paths([home.path("a")]))));
    assert!(window.settle().shows("Axles"));
    window.button("Keep them");
    assert_eq!(home.catalog().profiles(), ["default", "example.org 7777"]);
    assert!(window.button("Install").button("Prune the store…").shows("old 1.0"));
    window.0.get_by_label_contains("for good").click();
    window.settle();
    assert!(home.catalog().listing().removed().is_empty());
}
