//! Hooks that the game calls while a mod is running.

use super::*;

#[test]
fn a_veto_is_asked_when_another_mod_does_the_damage() {
    for on in ALL {
        let mut game = Game::new(on, &["first", "veto", "last"]);
        assert_eq!(
            game.act("first", "hurt", 1),
            ["veto: asked about 1", "first: hurt it"],
            "{on:?}"
        );
        assert_eq!(game.health(), 100);
    }
}

#[test]
fn the_running_mod_is_not_asked_and_hears_once_it_has_returned() {
    for on in ALL {
        let mut game = Game::new(on, &["a", "b", "c"]);
        let expected = [
            "a: asked about 1",
            "c: asked about 1",
            "a: heard of 1",
            "c: heard of 1",
            "b: hurt it",
            "b: heard of 1",
        ];
        assert_eq!(game.act("b", "hurt", 1), expected, "{on:?}");
        assert_eq!(game.health(), 99);
    }
}

#[test]
fn a_mod_that_faults_within_a_call_is_stopped_alone() {
    for on in METERED {
        let mut game = Game::new(on, &["a", "trap", "spin", "b"]);
        let log = game.act("a", "hurt", 2);
        let faults = ["a", "trap", "spin", "b"].map(|id| game.fault(id));
        assert_eq!(faults, [None, Some(FaultKind::Trap), Some(FaultKind::Fuel), None], "{log:#?}");
        assert!(log.contains(&"a: hurt it".into()) && game.health() == 98, "{log:#?}");
    }
}

#[test]
fn who_causes_too_much_work_is_refused_and_nobody_is_stopped() {
    for on in METERED {
        let mut game = Game::new(on, &["a", "heavy"]);
        for _ in 0..20 {
            assert!(game.act("a", "hurt", 10_000).contains(&"a: was refused".into()));
            game.tick(1, 1.0 / 35.0);
        }
        game.tick(35, 1.0 / 35.0);
        assert_eq!(game.act("a", "hurt", 1), ["a: hurt it", "a: heard of 1"]);
        assert_eq!([game.fault("a"), game.fault("heavy")], [None, None]);
        let used = |id| game.mods.status(game.index(id)).fuel_used;
        assert!(used("a") > 20_000_000 && used("heavy") < 1_000_000);
    }
}

#[test]
fn nesting_ends_at_its_limit() {
    let ids = Vec::from_iter((0..18).map(|number| format!("echo{number}")));
    let mut game = Game::new(On::Wamr, &Vec::from_iter(ids.iter().map(String::as_str)));
    // Each asks the game to hurt it by one more, and the innermost is the first to log.
    assert_eq!(game.act("echo0", "hurt", 1)[0], "echo15: asked about 15");
    assert!(ids.iter().all(|id| game.fault(id).is_none()));
}

#[test]
fn mods_that_answer_each_other_for_ever_come_to_an_end() {
    for on in ALL {
        let mut game = Game::new(on, &["again1", "again2", "bystander"]);
        game.world.hurt(&mut game.mods, Beast(1), 1);
        game.tick(1, 1.0);
        assert!(game.health() < 0 && game.fault("bystander").is_none(), "{on:?}");
    }
}

#[test]
fn an_object_that_an_inner_mod_removes_is_gone_for_the_outer_one() {
    for on in ALL {
        let mut game = Game::new(on, &["a", "reaper"]);
        assert!(game.act("a", "hurt", 2).contains(&"a: was refused".into()));
        assert_eq!((game.world.0.len(), game.fault("a")), (2, None));
    }
}

#[test]
fn the_getters_work_in_a_call_and_a_tick_there_stops_only_the_caller() {
    for on in ALL {
        let mut game = Game::new(on, &["a", "b"]);
        assert_eq!(game.act("a", "who", 0), ["a: a Running, b Running"]);
        assert!(game.act("a", "tick", 0)[0].contains("must wait until it returns"));
        assert_eq!(game.act("b", "who", 0), ["b: a Stopped, b Running"]);
        assert_eq!(game.mods.current_tick(), 0);
    }
}

#[test]
fn mods_run_when_the_game_calls_from_a_fiber() {
    for on in ALL {
        let mut game = Game::new(on, &["a", "veto"]);
        for _ in 0..2 {
            let stack = corosensei::stack::DefaultStack::new(256 << 10).unwrap();
            let log = corosensei::on_stack(stack, || game.act("a", "hurt", 1));
            assert_eq!(log, ["veto: asked about 1", "a: hurt it"], "{on:?}");
            assert_eq!(game.act("a", "hurt", 1), log);
        }
    }
}
