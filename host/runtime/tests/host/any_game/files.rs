//! The mods' files, as the engine reads them.

use super::*;

fn give(game: &Game, id: &str, files: &[(&str, &str)]) {
    game.prepare(&[id]);
    for (path, text) in files {
        let path = game.folder.path().join(format!("{id}/{id}_res/{path}"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

#[test]
fn the_engine_reads_lists_and_hears_of_changes() {
    let options = Options::new().game_files(["maps/1.map", "maps\\2.map"]);
    let mut game = Game::with(On::Wamr, &[], arena::api(), options);
    give(&game, "a", &[("overrides/maps/1.map", "first of a"), ("overrides/maps/9.map", "ninth")]);
    give(&game, "b", &[("overrides/Maps/1.MAP", "first of b"), ("own.txt", "")]);
    game.change_to(&["a"]);
    assert_eq!(game.mods.take_changed_resources(), ["maps/1.map", "maps/9.map"]);
    let earlier = game.mods.resources().clone();
    game.change_to(&["a", "b"]);
    assert_eq!(game.mods.take_changed_resources(), ["b_res/own.txt", "Maps/1.MAP"]);
    assert_eq!(game.mods.take_changed_resources(), [""; 0]);

    let resources = game.mods.resources().clone();
    std::thread::scope(|threads| {
        threads.spawn(|| {
            assert_eq!(earlier.find("maps/1.map").unwrap().read().unwrap(), b"first of a")
        });
        threads.spawn(|| assert_eq!(resources.read_range("maps/1.map", 6, 99).unwrap(), b"of b"));
        threads.spawn(|| assert_eq!(resources.read_range("maps/1.map", u64::MAX, 9).unwrap(), b""));
    });
    assert_eq!(resources.find("maps/1.map").unwrap().owner(), Some("b"));
    // The game reads that one itself.
    assert!(resources.get("maps/2.map").is_none());
    assert_eq!(resources.conflicts()[0].losers, [None, Some("a".to_owned())]);
    assert_eq!(game.act("a", "files", 0), ["a: Maps/1.MAP", "a: maps/9.map"]);
}
