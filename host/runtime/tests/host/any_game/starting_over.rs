//! A new game, and a load in mid-game, on the same host.

use super::*;

#[test]
fn a_new_game_forgets_the_clock_the_data_and_the_faults() {
    for on in ALL {
        let mut game = Game::new(on, &["a", "b"]);
        game.act("a", "mark", 0);
        game.act("b", "tick", 0);
        game.tick(9, 0.5);
        game.mods.new_game(&mut game.world);
        game.mods.start(&mut game.world);
        assert_eq!(game.act("a", "clock", 0), ["a: act 1, tick 0, 0 ms"], "{on:?}");
        assert_eq!(game.act("a", "marks", 0), [""; 0]);
        assert_eq!(game.act("b", "who", 0), ["b: a Running, b Running"]);
    }
}

#[test]
fn a_damaged_save_leaves_the_game_as_it_is() {
    let mut game = Game::new(On::Wamr, &["a"]);
    let save = game.save();
    game.act("a", "mark", 0);
    for damaged in [&save[..save.len() - 1], &[]] {
        game.mods.load_game(&mut game.world, damaged).unwrap_err();
    }
    assert_eq!(game.act("a", "marks", 0), ["a: 1 has a"]);
}

#[cfg(target_os = "linux")]
#[test]
fn fifty_loads_leave_one_copy_of_a_native_mod_mapped() {
    let mut game = Game::new(On::Native, &["a"]);
    let save = game.save();
    for _ in 0..50 {
        game.load(&save);
        assert_eq!(game.act("a", "clock", 0), ["a: act 1, tick 0, 0 ms"]);
    }
    let (maps, own) =
        (fs::read_to_string("/proc/self/maps").unwrap(), game.folder.path().to_str().unwrap());
    assert_eq!(
        maps.lines().filter(|it| it.contains(own) && it.contains(" r-xp ")).count(),
        1,
        "{maps}"
    );
}
