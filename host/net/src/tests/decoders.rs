//! Real packets, spoilt at random. Each is taken or refused, and the game goes on or ends in order.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use towbar::Side;
use towbar::replication::{Player, encode};
use towbar_harness::half::{Half, Packet, Role};
use towbar_harness::{Game, Setup};
use towbar_sandbox::{PLAYGROUND, Sandbox};
use towbar_world::HasWorld;

use super::rig::no_mods;
use crate::wire::{Greeting, Hello, Tick, ToClient, ToServer, decode};

const ADA: Player = Player(1);

type Changes = Vec<(Index, u8)>;

fn changes() -> impl Strategy<Value = Changes> {
    prop::collection::vec((any::<Index>(), prop_oneof![0..20_u8, Just(255), any::<u8>()]), 1..4)
}

fn spoilt(bytes: &[u8], changes: &Changes) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    changes.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
    bytes
}

fn server(level: Option<&str>) -> Half<Sandbox> {
    let (mut half, mut setup) = (Half::new(Side::Server, &no_mods()), Setup::default());
    setup.level = level.map(String::from);
    half.start(&setup, Role::LocalServer).unwrap();
    half.game.join(&mut half.mods, ADA, "key", "Ada").unwrap();
    half
}

/// The whole state, and then packets with changes of every kind that needs no mod.
static FROM_SERVER: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let (mut half, mut packets) = (server(None), Vec::new());
    for tick in 1..5 {
        half.run_tick(false);
        let (_, outgoing) = half.game.take_for_players(tick).pop().unwrap();
        packets.extend(Some(outgoing.reliable.concat()).filter(|it| !it.is_empty()));
        packets.extend(outgoing.unreliable.iter().map(|it| it.to_vec()));
        let world = half.game.world();
        let [kept, gone] =
            [(); 2].map(|()| world.spawn("Props/Crate", "Crate", Default::default()).unwrap());
        world
            .set_class(kept, "marked", true)
            .and_then(|()| world.set_parent(kept, world.avatar_of(ADA)))
            .unwrap();
        world.remove_component(kept, "collider").and_then(|()| world.despawn(gone)).unwrap();
    }
    packets
});

fn config(cases: u32) -> Config {
    Config {
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::with_cases(cases)
    }
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn a_frame_that_is_taken_is_taken_whole(which: Index, changes in changes()) {
        let tick = || Tick { ticks: 300, notices: vec![0].into(), game: vec![1, 2].into() };
        let frames = [
            encode(&Hello { game: "game".into(), name: "Ada".into(), offer: Some(vec![7; 33].into()) }),
            encode(&ToServer::Ready { lineup: 1, ticket: "ticket".into() }),
            encode(&ToClient::Change { lineup: vec![1].into(), restarted: vec!["m".into()], then: tick() }),
            encode(&ToClient::Loose(tick())),
        ];
        let takes = |it: &[u8]| [decode::<Hello>(it).is_ok(), decode::<Greeting>(it).is_ok(), decode::<ToServer>(it).is_ok(), decode::<ToClient>(it).is_ok()];
        prop_assert!(takes(&frames[which.index(frames.len())]).contains(&true));
        let bytes = spoilt(&frames[which.index(frames.len())], &changes);
        let (longer, shorter) = (takes(&[&bytes[..], &[0]].concat()), takes(&bytes[..bytes.len() - 1]));
        prop_assert!((0..4).all(|it| !takes(&bytes)[it] || !longer[it] && !shorter[it]));
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn a_client_shows_a_finite_world_or_leaves(which: Index, changes in changes()) {
        let (mut client, spoilt_one) = (Half::<Sandbox>::new(Side::Client, &no_mods()), which.index(FROM_SERVER.len()));
        let nothing = Packet { notices: Vec::new(), game: Vec::new() };
        client.start(&Setup::default(), Role::Client(&nothing, 0)).unwrap();
        for (number, packet) in FROM_SERVER.iter().enumerate() {
            let game = if number == spoilt_one { spoilt(packet, &changes) } else { packet.clone() };
            if client.take_in(&Packet { notices: Vec::new(), game }).is_err() {
                prop_assert!(number >= spoilt_one);
                break;
            }
            client.run_tick(true);
            client.game.show(&mut client.mods);
            prop_assert!(client.game.snapshot().values().all(|it| it["position"][0].is_number()));
        }
    }

    #[test]
    fn spoilt_notices_stop_no_game(changes in changes()) {
        let mut client = Half::<Sandbox>::new(Side::Client, &no_mods());
        let notices = spoilt(&encode(&vec![("m", "it trapped"); 2]), &changes);
        let refusal = client.take_in(&Packet { notices, game: Vec::new() }).err();
        prop_assert!(refusal.is_none_or(|it| it.message().contains("damaged")));
    }
}

#[test]
fn no_input_moves_another_players_avatar() {
    let half = std::cell::RefCell::new(server(Some(PLAYGROUND)));
    let input = (
        vec![("vehicle.forward", 1.0_f32, true, false), ("vehicle.brake", 0.5, true, true)],
        [2.0_f32; 2],
    );
    let sound = encode(&(Some(input), vec![("m", "note", "data")]));
    half.borrow_mut().game.world().receive_from(ADA, &sound).unwrap();
    proptest!(config(400), |(changes in changes())| {
        let half = &mut *half.borrow_mut();
        half.game.receive_from(&mut half.mods, ADA, &spoilt(&sound, &changes)).ok();
        half.run_tick(false);
        let other = half.game.describe("Player").unwrap();
        prop_assert_eq!(&other["components"]["vehicle"]["controls"]["throttle"], 0.0);
    });
}
