//! The history of saves.

use towbar_catalog::limits::{HISTORY_FILES, SAVE_GENERATIONS};
use towbar_catalog::{SaveLabel, SaveQueue, Saves, Stamp};

use crate::support::{Disk, says};

fn saves(disk: &Disk) -> Saves {
    Saves::in_home(disk.path("home"))
}

/// What each save that is not deleted holds, game by game.
fn held(saves: &Saves) -> Vec<Vec<u32>> {
    let games = saves.games().into_iter().filter(|game| !game.latest.is_deleted);
    let files = games.map(|game| [game.latest].into_iter().chain(game.history));
    files.map(|all| all.map(|it| saves.read(&it.name).unwrap()).collect()).collect()
}

fn with_mod(game: &SaveLabel, version: &str) -> SaveLabel {
    let stamp = serde_json::json!({ "id": "bank", "version": version, "sha256": version });
    let mut label = game.clone();
    label.mods = vec![serde_json::from_value::<Stamp>(stamp).unwrap()];
    label
}

#[test]
fn a_game_rotates_only_its_own_generations() {
    let disk = Disk::new();
    let (saves, [race, errand]) = (saves(&disk), [(); 2].map(|()| SaveLabel::new_game()));
    (1..=2_u32).for_each(|it| saves.write_labelled("auto", &it, &race).unwrap());
    (100..130_u32).for_each(|it| saves.write_labelled("auto", &it, &errand).unwrap());
    let latest = Vec::from_iter((100..130).rev().take(SAVE_GENERATIONS + 1));
    assert_eq!(held(&saves), [latest, vec![2, 1]]);
}

#[test]
fn rotation_leaves_the_save_that_was_loaded_the_one_that_was_abandoned_and_one_with_other_mods() {
    let disk = Disk::new();
    let (saves, game) = (saves(&disk), SaveLabel::new_game());
    (1..=2_u32).for_each(|it| saves.write_labelled("trip", &it, &with_mod(&game, "1")).unwrap());
    (3..=5_u32).for_each(|it| saves.write_labelled("trip", &it, &with_mod(&game, "2")).unwrap());
    let (_, game): (u32, _) = saves.load("trip.previous").unwrap();
    (100..130_u32).for_each(|it| saves.write_labelled("trip", &it, &game).unwrap());
    assert_eq!(held(&saves)[0][SAVE_GENERATIONS + 1..], [5, 4, 2]);
}

#[test]
fn the_history_is_bounded_and_keeps_the_last_save_of_each_game() {
    let disk = Disk::new();
    let saves = saves(&disk);
    saves.write_labelled("trip", &1_u32, &SaveLabel::new_game()).unwrap();
    saves.write_labelled("trip", &2_u32, &SaveLabel::new_game()).unwrap();
    for number in 10..HISTORY_FILES + 100 {
        disk.write(&format!("home/saves/history/other/{number}-7-kept.save"), "");
    }
    saves.write_labelled("more", &3_u32, &SaveLabel::new_game()).unwrap();
    assert_eq!(disk.files("home/saves/history/other").len(), HISTORY_FILES + 1);
    assert_eq!(saves.read::<u32>("trip.previous"), Ok(1));
}

#[test]
fn deleting_takes_one_game_and_is_undone_even_when_its_name_has_been_taken() {
    let disk = Disk::new();
    let (saves, [race, errand]) = (saves(&disk), [(); 2].map(|()| SaveLabel::new_game()));
    saves.write_labelled("auto", &1_u32, &race).unwrap();
    (2..=3_u32).for_each(|it| saves.write_labelled("auto", &it, &errand).unwrap());
    let kept = saves.delete("auto").unwrap();
    assert_eq!(held(&saves), [[1]]);
    saves.write_labelled("auto", &4_u32, &race).unwrap();
    saves.restore(&kept).unwrap();
    assert_eq!(held(&saves), [[4, 1], [3, 2]]);
    says(saves.restore("auto").unwrap_err().summary(), "has not been deleted");
}

#[test]
fn a_queue_writes_in_order_while_its_owner_goes_on() {
    let disk = Disk::new();
    let ((open, gate), mut queue) = (std::sync::mpsc::channel(), SaveQueue::default());
    queue.push(move || gate.recv().unwrap());
    for (name, number) in [("trip", 1_u32), ("no/name", 2), ("trip", 3)] {
        let saves = saves(&disk);
        queue.push(move || saves.write(name, &number));
    }
    assert!(queue.next_finished().is_none());
    open.send(Ok(())).unwrap();
    assert_eq!(Vec::from_iter(queue.finish().iter().map(Result::is_ok)), [true, true, false, true]);
    assert_eq!(held(&saves(&disk)), [[3, 1]]);
}
