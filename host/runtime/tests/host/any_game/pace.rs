//! The game's own clock, and fuel that follows what the game asks for.

use towbar::{Genre, Limits};

use super::*;
use crate::rig::Mods;

#[test]
fn seconds_follow_the_ticks_that_the_game_gives() {
    let mut game = Game::new(On::Wamr, &["a"]);
    game.tick(35, 1.0 / 35.0);
    assert_eq!(game.act("a", "clock", 0), ["a: act 1, tick 35, 1000 ms"]);
    game.tick(4, 0.25);
    let save = game.save();
    game.tick(7, 3.0);
    game.load(&save);
    assert_eq!(game.act("a", "clock", 0), ["a: act 1, tick 39, 2000 ms"]);
}

#[test]
fn any_number_of_short_hooks_in_a_pause_stop_nobody() {
    let fuel = Limits::default().fuel as i64;
    for on in METERED {
        let mut game = Game::new(on, &["a"]);
        for _ in 0..3 {
            (0..2000).for_each(|_| drop(game.act("a", "burn", fuel / 200)));
            game.tick(1, 1.0 / 35.0);
        }
        assert!(game.mods.status(game.index("a")).fuel_used > 15 * fuel as u64);
        assert_eq!(game.fault("a"), None);
        assert!(game.act("a", "burn", -1)[0].contains("endless loop"));
        assert_eq!(game.fault("a"), Some(FaultKind::Fuel));
    }
}

#[test]
fn long_hooks_in_every_tick_still_stop_their_mod() {
    let mut game = Game::new(On::Wasmtime, &["a"]);
    for _ in 0..100 {
        (0..4).for_each(|_| drop(game.act("a", "burn", Limits::default().fuel as i64)));
        game.tick(1, 1.0 / 35.0);
    }
    assert_eq!(game.fault("a"), Some(FaultKind::Fuel));
}

#[test]
fn a_hook_with_a_budget_may_use_it_and_no_more() {
    let mut game = Game::new(On::Wasmtime, &["a", "b", "c"]);
    let [a, c] = ["a", "c"].map(|id| game.index(id));
    for _ in 0..3 {
        game.mods.call(&mut game.world, a, &hooks::BuildLevel { fuel: 200_000_000 });
        game.tick(1, 1.0 / 35.0);
    }
    game.act("b", "burn", 200_000_000);
    game.mods.call(&mut game.world, c, &hooks::BuildLevel { fuel: -1 });
    assert_eq!(
        ["a", "b", "c"].map(|id| game.fault(id)),
        [None, Some(FaultKind::Fuel), Some(FaultKind::Fuel)]
    );
}

#[test]
fn a_game_with_no_ticks_plays_any_number_of_turns() {
    let mut api = arena::api();
    api.set_genre(Genre::new(true, true));
    let mut game = Game::with(On::Wasmtime, &["a", "b"], api, Options::new());
    for _ in 0..300 {
        game.act("a", "burn", Limits::default().fuel as i64 / 2);
        assert_eq!(
            game.act("a", "hurt", 5).iter().filter(|it| it.starts_with("b: heard")).count(),
            5
        );
    }
    assert!(game.act("a", "clock", 0)[0].ends_with(" 0 ms"));
    game.act("b", "burn", -1);
    assert_eq!([game.fault("a"), game.fault("b")], [None, Some(FaultKind::Fuel)]);
}

#[test]
fn a_mod_whose_hooks_the_game_never_calls_says_so() {
    let exports = |names: &[&str]| {
        String::from_iter(names.iter().map(|it| format!(r#"(func (export "{it}") (param f32))"#)))
    };
    let judge = |genre, names: &[&str]| {
        let mut api = towbar::idl::api::<()>();
        api.set_genre(genre);
        let mods = Mods::of(&[&exports(names)]);
        let prepared = Prepared::new(&mods.plan(), api);
        let found = &prepared.mods()[0];
        let mut said = found.skipped().into_iter().chain(found.warnings());
        (
            found.skipped().is_none(),
            said.next().map(|it| it.message().to_owned()).unwrap_or_default(),
        )
    };
    let (one_side, no_ticks) = (Genre::new(true, false), Genre::new(true, true));
    assert_eq!(judge(one_side, &["server_tick", "client_update"]), (true, String::new()));
    let never = "`client_tick` is never called, since the game has no client and server";
    assert_eq!(
        judge(one_side, &["client_tick"]),
        (false, format!("it can never run in this game: {never}"))
    );
    assert_eq!(
        judge(one_side, &["client_tick", "server_tick"]),
        (true, format!("its hook {never}"))
    );
    assert!(judge(no_ticks, &["server_tick"]).1.ends_with("since the game has no ticks"));
}

#[test]
fn the_one_instance_gets_frames_too_whatever_its_sides() {
    let mut api = towbar::idl::api::<()>();
    api.set_genre(Genre::new(true, false));
    let hook = |name, said| {
        format!(r#"(func (export "{name}") (param f32) (call $say (i64.const {said})))"#)
    };
    let body = format!(
        "{} (memory 1) {} {}",
        crate::rig::SAY,
        hook("server_tick", 1),
        hook("client_update", 2)
    );
    let mods = Mods::of(&[&body]).and(r#""sides": ["client"],"#, &body);
    let mut host = Host::new(Side::Server, &Prepared::new(&mods.plan(), api));
    host.start(&mut ());
    host.tick(&mut (), 0.1);
    host.update(&mut (), 0.1);
    assert_eq!(Vec::from_iter(host.take_log().into_iter().map(|it| it.text)), ["1", "1", "2", "2"]);
}
