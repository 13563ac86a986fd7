//! Saving and loading the player's own game.

use towbar::catalog::{Plan, Saves};
use towbar_harness::Replay;

use super::{FIELD, ask, drive, field, start};
use crate::camera::Camera;
use crate::game::Link;

fn load(link: &Link, name: &'static str) {
    ask(link, |running| running.load(name, Plan::default())).unwrap();
}

#[test]
fn the_game_that_is_left_is_kept_and_a_failed_change_goes_back_to_it() {
    let home = tempfile::tempdir().unwrap();
    let link = start(home.path(), &[], FIELD);
    drive(&link, "W", 60);
    let position = field(&link, "Player", "/position");
    assert!(
        ask(&link, |running| running.enter(Some("gone.scene".into()), None))
            .unwrap_err()
            .contains("gone.scene")
    );
    assert_eq!(field(&link, "Player", "/position"), position);
    ask(&link, |running| running.enter(Some(towbar_sandbox::PLAYGROUND.into()), None)).unwrap();
    ask(&link, |running| running.enter(None, Some("Vehicles/Scout".into()))).unwrap();
    assert_eq!(Replay::open(&home.path().join("logs/previous.replay")).unwrap().ticks(), 60);
    load(&link, "autosave");
    assert_eq!(field(&link, "Player", "/position"), position);
    drive(&link, "Z", 3);
    assert_eq!(field(&link, "Player", "/components/vehicle/controls/throttle"), 0.0);
    std::fs::write(home.path().join("saves/autosave.save"), "damaged").unwrap();
    ask(&link, |running| running.enter(None, None)).unwrap();
    load(&link, "autosave 2");
}

#[test]
fn a_race_outlasts_any_number_of_short_plays_that_load_it() {
    let home = tempfile::tempdir().unwrap();
    let race = start(home.path(), &[], FIELD);
    drive(&race, "W", 120);
    let position = field(&race, "Player", "/position");
    drop(race);
    for name in ["autosave", "autosave.previous"].repeat(8) {
        let link = start(home.path(), &[], FIELD);
        drive(&link, "S", 2);
        load(&link, name);
    }
    let games = Saves::in_home(&home).games();
    let race = games.iter().find(|it| it.latest.label.as_ref().unwrap().ticks == 120).unwrap();
    let link = start(home.path(), &[], FIELD);
    load(&link, race.latest.name.clone().leak());
    assert_eq!(field(&link, "Player", "/position"), position);
}

#[test]
fn a_game_that_is_played_is_saved_when_its_time_comes() {
    let home = tempfile::tempdir().unwrap();
    let (link, saves) = (start(home.path(), &[], FIELD), Saves::in_home(&home));
    let let_minutes_pass = |is_paused: bool| {
        ask(&link, move |running| {
            running.saving.next_autosave = std::time::Instant::now();
            (!is_paused).then(|| running.clock.step());
            running.catch_up();
            // Loading waits for what is being written.
            running.load("none", Plan::default()).unwrap_err();
        });
        saves.label("autosave").ok().map(|label| label.ticks)
    };
    assert_eq!(let_minutes_pass(false), None);
    drive(&link, "W", 30);
    assert_eq!(let_minutes_pass(false), Some(32));
    drive(&link, "W", 30);
    assert_eq!(let_minutes_pass(true), Some(32));
}

#[test]
fn a_save_has_a_picture_of_the_last_frame() {
    let (home, mut offscreen) =
        (tempfile::tempdir().unwrap(), towbar_render::Offscreen::new().unwrap());
    let (link, camera) = (start(home.path(), &[], FIELD), Camera::default());
    let sight = ask(&link, |running| running.frame([800.0, 600.0].into())).unwrap();
    let (device, queue, renderer) = offscreen.parts();
    // Its rows do not fill the card's alignment.
    let frame = renderer.draw(&sight.show, [333, 200]);
    camera.point_at(device, queue, frame.texture());
    ask(&link, |running| {
        running.saving.camera = camera;
        running.save("trip").unwrap();
    });
    drop(link);
    let png = Saves::in_home(&home).label("trip").unwrap().picture.unwrap();
    let picture = image::load_from_memory(&png).unwrap().into_rgb8();
    let [sky, ground] = [2, 177].map(|y| picture[(10, y)]);
    assert!(picture.dimensions() == (320, 180) && sky[2] > sky[0] && sky != ground, "{sky:?}");
}
