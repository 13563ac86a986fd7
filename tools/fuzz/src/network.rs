//! What one end of a network takes from the other.

use std::sync::LazyLock;

use towbar::Side;
use towbar::catalog::{Joining, Plan, Supply};
use towbar::replication::{Player, Replica, encode};
use towbar_harness::half::{Half, Packet, Role};
use towbar_harness::{Game, Setup};
use towbar_sandbox::Sandbox;

use crate::game::{EXAMPLES, LEVELS, assert_is_text, flying_in, folder_of};
use crate::samples::released;

const ADA: Player = Player(1);

/// What the first byte of an input says that the rest is.
#[derive(Clone, Copy)]
enum Kind {
    WholeState,
    Changes,
    Notices,
    Input,
    Lineup,
    Request,
    Replica,
}

fn server() -> Half<Sandbox> {
    let mut server = Half::new(Side::Server, &EXAMPLES);
    server.start(&flying_in(LEVELS[1]), Role::LocalServer).unwrap();
    server.game.join(&mut server.mods, ADA, "key", "Ada").unwrap();
    server
}

/// The whole state, and then changes.
static FROM_SERVER: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let (mut server, mut packets) = (server(), Vec::new());
    for tick in 1..6 {
        server.run_tick(false);
        let (_, outgoing) = server.game.take_for_players(tick).pop().unwrap();
        packets.push(outgoing.reliable.concat());
        packets.extend(outgoing.unreliable.iter().map(|it| it.to_vec()));
        server.game.join(&mut server.mods, Player(tick as u32 + 1), "", "Another").unwrap();
        server.game.leave(&mut server.mods, Player(tick as u32 + 1)).unwrap();
    }
    packets
});

static SUPPLY: LazyLock<Supply> =
    LazyLock::new(|| Supply::new(Plan::of_paths([released("doors")]).entries(), None).unwrap());

pub fn packet(input: &[u8]) {
    use Kind::*;
    let Some((&first, rest)) = input.split_first() else { return };
    let of_game = |game: &[u8]| Packet { notices: Vec::new(), game: game.into() };
    let whole = || of_game(&FROM_SERVER[0]);
    match [WholeState, Changes, Notices, Input, Lineup, Request, Replica][usize::from(first) % 7] {
        WholeState => to_client(&[of_game(rest), of_game(&FROM_SERVER[1])]),
        Changes => to_client(&[whole(), of_game(rest)]),
        Notices => to_client(&[whole(), Packet { notices: rest.into(), game: Vec::new() }]),
        Input => to_server(rest),
        Lineup => join(rest),
        Request => SUPPLY.answer(rest).err().iter().for_each(assert_is_text),
        Replica => _ = self::Replica::new().receive(rest),
    }
}

fn to_client([first, second]: &[Packet; 2]) {
    let mut client = Half::new(Side::Client, &EXAMPLES);
    if client
        .start(&Setup::default(), Role::Client(first, 0))
        .and_then(|()| client.take_in(second))
        .is_ok()
    {
        (0..2).for_each(|_| client.run_tick(true));
        client.game.show(&mut client.mods);
        assert!(client.game.snapshot().values().all(|it| it["position"][0].is_number()));
    }
}

fn to_server(bytes: &[u8]) {
    let mut server = server();
    server.game.receive_from(&mut server.mods, ADA, bytes).ok();
    server.run_tick(false);
    let other = server.game.describe("Player").unwrap();
    assert_eq!(other["components"]["vehicle"]["controls"]["throttle"], 0.0);
}

fn join(lineup: &[u8]) {
    let folder = folder_of(&[]);
    let joining = Joining::new(folder.path().join("home"), "server", &Plan::default(), lineup);
    let joined = joining.and_then(|mut joining| {
        joining.differences().iter().for_each(assert_is_text);
        joining.accept();
        while let Some(request) = joining.request()? {
            joining.receive(&SUPPLY.answer(&request)?)?;
        }
        joining.plan()
    });
    joined.err().iter().for_each(assert_is_text);
    assert!(folder.path().read_dir().unwrap().flatten().all(|it| it.file_name() == "home"));
}

pub fn packets() -> Vec<Vec<u8>> {
    let seed = |kind: Kind, bytes: &[u8]| [&[kind as u8], bytes].concat();
    let input = (vec![("vehicle.forward", 1.0_f32, true, false)], [2.0_f32; 2]);
    let mut replica = Replica::new();
    replica.set(7, 1, b"value", true).unwrap();
    let mut seeds = vec![
        seed(Kind::WholeState, &FROM_SERVER[0]),
        seed(Kind::Notices, &encode(&vec![("doors", "it trapped")])),
        seed(Kind::Input, &encode(&(Some(input), vec![("ringrace", "note", "data")]))),
        seed(Kind::Lineup, SUPPLY.lineup()),
        seed(Kind::Request, br#"{"parcel": "", "from": 0}"#),
        seed(Kind::Replica, &replica.whole_state()),
    ];
    seeds.extend(FROM_SERVER[1..].iter().map(|changes| seed(Kind::Changes, changes)));
    seeds
}
