//! The window's parts with no window: its panels over a real game.

mod hosting;
mod saving;
mod shopping;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc;

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde_json::{Value, json};
use towbar::catalog::{Catalog, Plan, SaveLabel};
use towbar::{Prepared, Side};
use towbar_harness::{Game, Playback, Replay, Setup};
use towbar_manager::Manager;
use towbar_net::{Destination, Listening, Server, Status};
use towbar_sandbox::Sandbox;

use crate::camera::Camera;
use crate::console::Console;
use crate::game::{Edit, Link, Running, Saving};
use crate::inspector::Inspector;
use crate::joining::Joining;
use crate::menu::{Menu, Surroundings};
use crate::preferences::Preferences;
use towbar_render::Quality;

/// It is paused, so that only a test moves it on.
fn start(home: &Path, mods: &[&Path], level: &str) -> Link {
    let (home, plan, mut setup) = (home.to_owned(), Plan::of_paths(mods), Setup::default());
    setup.level = Some(level.into());
    let prepared = Prepared::with_options(&plan, Sandbox::api(), Sandbox::options());
    let paused = |news| {
        let opening = (setup, Saving::new(SaveLabel::new_game(), Camera::default()), None);
        let mut running = Running::new(home, (plan, prepared), opening, BTreeMap::new(), news)?;
        running.clock.set_paused(true);
        Ok(running)
    };
    Link::start(paused).unwrap()
}

fn ask<T: Send + 'static>(link: &Link, job: impl FnOnce(&mut Running) -> T + Send + 'static) -> T {
    let (reply, answer) = mpsc::channel();
    link.send(move |running| drop(reply.send(job(running))));
    answer.recv().unwrap()
}

fn drive(link: &Link, key: &'static str, ticks: u32) {
    ask(link, move |running| {
        running.press(key.into(), 1.0);
        for _ in 0..ticks {
            running.clock.step();
            running.frame([800.0, 600.0].into());
        }
        running.press(key.into(), 0.0);
    });
}

fn field(link: &Link, object: &'static str, pointer: &str) -> Value {
    let described =
        ask(link, move |running| running.session().unwrap().describe(Side::Server, object));
    described.unwrap().pointer(pointer).unwrap().clone()
}

fn edit(
    link: &Link,
    object: &str,
    [component, field]: [&str; 2],
    value: Value,
    gesture: u64,
) -> Result<String, String> {
    let edit = Edit {
        object: object.into(),
        component: component.into(),
        field: field.into(),
        value,
        gesture,
    };
    ask(link, |running| running.edit(edit))
}

const FIELD: &str = "sandbox_res/levels/Field.scene";
const MASS: &str = "/components/body/mass";

#[test]
fn a_play_with_frames_edits_and_rebinding_replays_exactly() {
    let home = tempfile::tempdir().unwrap();
    let mut link = start(home.path(), &[], FIELD);
    ask(&link, |running| running.bind("vehicle.forward".into(), Some(vec!["I".into()]))).unwrap();
    drive(&link, "I", 40);
    edit(&link, "Player", ["body", "mass"], json!(600), 0).unwrap();
    drive(&link, "A", 80);
    let position = field(&link, "Player", "/position");
    assert!(position[2].as_f64().unwrap() < -5.0);
    link.end();
    let replay = Replay::open(&home.path().join(crate::LATEST_REPLAY)).unwrap();
    let mut playback =
        Playback::<Sandbox>::start(&replay, &|_| None, Plan::default(), Sandbox::options())
            .unwrap();
    while playback.advance().unwrap() {}
    assert_eq!((replay.ticks(), playback.divergence()), (120, None));
    assert_eq!(playback.session().describe(Side::Server, "Player").unwrap()["position"], position);
}

#[test]
fn edits_are_undone_by_the_drag_and_saved_as_a_level() {
    let home = tempfile::tempdir().unwrap();
    let (link, folder) =
        (start(home.path(), &[], towbar_sandbox::PLAYGROUND), home.path().join("mine"));
    for (mass, gesture) in [(900, 1), (700, 2), (600, 2)] {
        edit(&link, "Player", ["body", "mass"], json!(mass), gesture).unwrap();
    }
    assert!(edit(&link, "Player", ["body", "mass"], json!(-1), 3).unwrap_err().contains("mass"));
    ask(&link, Running::undo).unwrap();
    assert_eq!(field(&link, "Player", MASS), 900.0);
    ask(&link, Running::redo).unwrap();
    edit(&link, "Pyramid/Crate", ["transform", "position"], json!([0, 9, 0]), 4).unwrap();
    let save = |link: &Link, name: &'static str| {
        let folder = folder.clone();
        ask(link, move |running| running.save_scene(&folder, name))
    };
    drive(&link, "W", 30);
    edit(&link, "Jump", ["transform", "scale"], json!([2, 2, 2]), 5).unwrap();
    save(&link, "Light").unwrap();
    ask(&link, Running::undo).unwrap();
    edit(&link, "Player", ["body", "drag"], json!(1), 6).unwrap();
    save(&link, "Light").unwrap();

    let file = folder.join("mine_res/levels/Light.scene");
    std::fs::write(&file, format!("// Mine.\n{}", std::fs::read_to_string(&file).unwrap()))
        .unwrap();
    let link = start(home.path(), &[&folder], "mine_res/levels/Light.scene");
    assert_eq!(
        [field(&link, "Player", MASS), field(&link, "Pyramid/Crate", "/position/1")],
        [600.0, 9.0]
    );
    assert_eq!(
        [
            field(&link, "Player", "/position/2"),
            field(&link, "Jump", "/components/transform/scale/0")
        ],
        [0.0, 1.0]
    );
    edit(&link, "Player", ["body", "mass"], json!(500), 1).unwrap();
    save(&link, "Light").unwrap();
    let text = std::fs::read_to_string(&file).unwrap();
    assert!(
        text.starts_with("// Mine.") && text.contains("500") && text.contains("Pyramid/Crate"),
        "{text}"
    );
    assert!(
        save(&start(home.path(), &[], FIELD), "Light").unwrap_err().contains("is another level")
    );
}

#[test]
fn the_inspector_edits_a_field_through_its_widget() {
    let home = tempfile::tempdir().unwrap();
    let (link, mut inspector) = (start(home.path(), &[], FIELD), Inspector::new(home.path()));
    let mut panel =
        Harness::builder().with_size([500.0, 1400.0]).build_ui(|ui| inspector.show(ui, &link));
    let settle = |panel: &mut Harness<'_>| {
        for _ in 0..4 {
            ask(&link, |_| ());
            panel.step();
        }
    };
    settle(&mut panel);
    panel.get_by_value("dynamic").click();
    settle(&mut panel);
    panel.get_by_label("fixed").click();
    settle(&mut panel);
    assert_eq!(field(&link, "Player", "/components/body/kind"), "fixed");
    panel.get_by_label("Undo").click();
    settle(&mut panel);
    assert_eq!(field(&link, "Player", "/components/body/kind"), "dynamic");
}

#[test]
fn a_control_is_rebound_kept_and_shown_to_clash() {
    let home = tempfile::tempdir().unwrap();
    let (link, mut preferences) =
        (start(home.path(), &[], FIELD), Preferences::open(home.path()).0);
    let mut manager = Manager::new("sandbox", Catalog::open(&home).unwrap());
    let show = |ui: &mut egui::Ui, menu: &mut Menu| {
        let (actions, [is_paused, shows_mods, shows_inspector]) =
            (&ask(&link, Running::actions).unwrap(), &mut [false; 3]);
        let (link, preferences, quality, time_scale) =
            (&link, &mut preferences, Quality::Fast, &mut 1.0);
        menu.show(
            ui,
            Surroundings {
                link,
                manager: &mut manager,
                console: &mut Console::default(),
                preferences,
                actions,
                visiting: None,
                quality,
                has_sound: false,
                is_paused,
                time_scale,
                shows_mods,
                shows_inspector,
            },
        );
        preferences.save().unwrap();
    };
    let mut menu = Harness::new_ui_state(show, Menu::default());
    menu.get_by_label_contains("Controls").click();
    menu.run_steps(3);
    menu.get_all_by_label("Add").next().unwrap().click();
    menu.run_steps(3);
    menu.state_mut().bindings.heard = Some("W".into());
    menu.run_steps(3);
    menu.get_by_label("⚠ W is also Drive forward");
    menu.get_by_label("Left Shift");
    assert_eq!(
        Preferences::open(home.path()).0.bindings()["vehicle.back"],
        ["S", "Down", "LeftTrigger", "W"]
    );
    menu.get_by_label("Reset").click();
    menu.run_steps(3);
    assert!(menu.query_by_label_contains("is also").is_none());
}

#[test]
fn one_click_joins_a_modded_server_and_the_players_own_game_waits() {
    let [home, theirs] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let scenery = theirs.path().join("scenery");
    std::fs::create_dir(&scenery).unwrap();
    std::fs::write(scenery.join("mod.json"), r#"{"version": "1.0"}"#).unwrap();
    let plan = Plan::of_paths([scenery]);
    let prepared = Prepared::with_options(&plan, Sandbox::api(), Sandbox::options());
    let (supply, listening) = (prepared.supply(None).unwrap(), Listening::new().on("0"));
    let mut server = Server::start(&prepared, supply, &Setup::default(), listening).unwrap();

    let link = start(home.path(), &[], FIELD);
    drive(&link, "W", 60);
    let (position, to) =
        (field(&link, "Player", "/position"), Destination::new(server.address().to_string()));
    ask(&link, |running| running.join(to)).unwrap();
    let mut until = |is_it: fn(&Status) -> bool| {
        let next = |_| {
            server.tick();
            std::thread::sleep(std::time::Duration::from_millis(10));
            ask(&link, Running::visiting).filter(|it| is_it(&it.status))
        };
        (0..6000).find_map(next).unwrap()
    };
    let (asking, mut joining) = (until(|it| matches!(it, Status::Asking)), Joining::default());
    let mut window = Harness::new_ui(|ui| _ = joining.show(ui, &link, &asking));
    window.get_by_label("scenery");
    window.get_by_label("Download and join").click();
    window.run_steps(2);
    let playing = until(|it| matches!(it, Status::Playing));
    assert_eq!((playing.players.len(), playing.mods), (1, vec![("scenery".into(), "1.0".into())]));
    ask(&link, Running::leave).unwrap();
    assert_eq!(field(&link, "Player", "/position"), position);
}
