//! Both ends in one process, and ends that break the rules. Those that keep to them are tested
//! through the command.

mod bad_clients;
mod bad_servers;
mod decoders;
mod rig;

use towbar::Side;
use towbar::catalog::Problem;
use towbar::replication::Player;
use towbar_harness::half::{Half, Role};
use towbar_harness::{Game, Setup};

use crate::address::{parse, shown};
use rig::{Rig, no_mods};

#[test]
fn an_address_is_read_as_people_type_it() {
    for (typed, meant) in [
        ("Example.ORG", "example.org:7461"),
        (" example.org:80\r\n", "example.org:80"),
        ("192.0.2.7", "192.0.2.7:7461"),
        ("9000", "127.0.0.1:9000"),
        (":9000", "127.0.0.1:9000"),
        ("::1", "[::1]:7461"),
        ("[::1]", "[::1]:7461"),
        ("[::1]:9", "[::1]:9"),
    ] {
        assert_eq!(shown(&parse(typed).unwrap()), meant);
    }
    for typed in ["", "example.org:", "a:70000", "https://example.org", "a b"] {
        let refusal: Problem = parse(typed).unwrap_err();
        assert!(refusal.summary().contains("is not an address"), "{typed}");
    }
}

#[test]
fn a_players_input_moves_their_own_avatar_and_no_other() {
    let mut rig = Rig::new();
    rig.add_client("Bo");
    rig.clients[1].with_game(|game, _| game.set_input("vehicle.forward", 1.0).unwrap());
    rig.until(|rig| rig.depths(None)[1] < -5.0 && rig.depths(Some(0))[1] < -5.0);
    assert!(rig.depths(None)[0].abs() < 0.1 && rig.depths(Some(1))[0].abs() < 0.1);
}

#[test]
fn parked_vehicles_cost_nothing() {
    let mut server = Half::new(Side::Server, &no_mods());
    server.start(&Setup::default(), Role::LocalServer).unwrap();
    (1..4).for_each(|it| _ = server.game.join(&mut server.mods, Player(it), "", "").unwrap());
    let bytes = Vec::from_iter((1..600).map(|tick| {
        server.run_tick(false);
        let (_, sent) = server.game.take_for_players(tick).pop().unwrap();
        sent.reliable.iter().chain(&sent.unreliable).map(|it| it.len()).sum::<usize>()
    }));
    assert!(bytes[10] > 0, "they are still settling on their springs");
    assert_eq!(bytes[300..].iter().sum::<usize>(), 0);
}

#[test]
fn the_whole_world_and_a_ticks_changes_are_held_once_for_all_players() {
    let mut server = Half::new(Side::Server, &no_mods());
    server.start(&Setup::default(), Role::LocalServer).unwrap();
    for (tick, joining) in [(1, 1..3), (2, 3..4)] {
        joining.for_each(|it| _ = server.game.join(&mut server.mods, Player(it), "", "").unwrap());
        server.run_tick(false);
        let sent = server.game.take_for_players(tick);
        let [one, other] = [1, 2].map(|number| {
            let (_, own) = sent.iter().find(|it| it.0 == Player(number)).unwrap();
            own.reliable.iter().max_by_key(|piece| piece.len()).unwrap()
        });
        assert!(std::sync::Arc::ptr_eq(one, other), "in tick {tick}");
    }
}
