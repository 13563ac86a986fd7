//! The ids of a `@lasting` class, and the data that mods keep on its objects.

use towbar::SavedMods;

use super::*;

/// The second beast has the id 1, and the third the id 2.
fn marked(on: On) -> Game {
    let mut game = Game::new(on, &["red", "blue"]);
    for (id, beast) in [("red", 1), ("red", 2), ("blue", 2)] {
        assert_eq!(game.act(id, "mark", beast), [""; 0]);
    }
    game
}

#[test]
fn ids_and_data_outlast_a_save_and_each_mod_sees_only_its_own() {
    for on in ALL {
        let mut first = marked(on);
        let (save, mut game) = (first.save(), Game::new(on, &["blue", "red"]));
        game.act("blue", "mark", 0);
        game.load(&save);
        assert_eq!(game.act("red", "marks", 0), ["red: 1 has red", "red: 2 has red"], "{on:?}");
        assert_eq!(game.act("blue", "marks", 0), ["blue: 2 has blue"]);
        assert_eq!(game.act("blue", "find", 1), ["blue: it is there"]);
    }
}

#[test]
fn they_outlast_a_restart_and_a_time_without_the_mod() {
    let mut game = marked(On::Wamr);
    let restarted = game.mods.prepared().restarting("blue");
    game.mods.apply(&mut game.world, &restarted);
    game.change_to(&["blue"]);
    game.change_to(&["blue", "red"]);
    assert_eq!(game.act("red", "marks", 0).len(), 2);
    assert_eq!(game.act("blue", "marks", 0), ["blue: 2 has blue"]);
}

#[test]
fn data_lies_dormant_with_its_mod_and_goes_with_its_object() {
    let mut first = marked(On::Wamr);
    let mut without = Game::new(On::Wamr, &["blue"]);
    without.load(&first.save());
    // The engine uses the key again, for another beast.
    without.mods.retire(Beast(2));
    let save = without.save();
    assert_eq!(
        Vec::from_iter(SavedMods::read(&save).unwrap().dormant().map(|it| it.id.clone())),
        ["red"]
    );
    first.load(&save);
    assert_eq!(first.act("red", "marks", 0), ["red: 2 has red"]);
    assert_eq!(first.act("red", "find", 1), ["red: it is gone"]);
    first.act("red", "mark", 1);
    assert_eq!(first.act("red", "marks", 0), ["red: 2 has red", "red: 3 has red"]);
}

#[test]
fn a_purge_within_a_games_own_save_moves_no_other_byte() {
    let mut game = marked(On::Wamr);
    let part = game.save();
    let mut whole = [b"before", &*part, b"after"].concat();
    SavedMods::purge_within(&mut whole, &["RED"]).unwrap();
    game.load(whole.strip_prefix(b"before").unwrap().strip_suffix(b"after").unwrap());
    assert_eq!(game.act("red", "marks", 0), [""; 0]);
    assert_eq!(game.act("blue", "marks", 0), ["blue: 2 has blue"]);
}

#[test]
fn a_mod_that_faults_loses_nothing_that_it_had_kept() {
    let mut game = marked(On::Wamr);
    game.act("red", "burn", -1);
    let save = game.save();
    game.load(&save);
    assert_eq!(game.act("red", "marks", 0).len(), 2);
}

#[test]
fn a_mods_data_on_objects_has_a_quota() {
    let options = Options::new().quota(&towbar::quotas::ATTACHED_DATA, 1);
    let (mut game, most) = (Game::with(On::Wamr, &["a"], arena::api(), options), (1 << 20) - 64);
    assert_eq!(game.act("a", "load", most), ["a: it fits"]);
    assert_eq!(game.act("a", "load", most + 1), ["a: it is too much"]);
}
