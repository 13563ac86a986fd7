//! Each is dropped with a reason, while a good one plays on.

use std::time::Duration;

use quinn::{Connection, Endpoint};
use serde_bytes::ByteBuf;
use towbar::catalog::KnownServers;
use towbar::replication::encode;
use towbar_harness::Game;
use towbar_sandbox::Sandbox;

use super::rig::Rig;
use crate::client::dialling;
use crate::link::{Link, frame};
use crate::network::Network;
use crate::wire::{Hello, PROTOCOL, ToClient, ToServer};
use crate::{Ending, transport};

struct Rogue {
    link: Link<ToClient>,
    network: Network,
}

impl Rogue {
    fn at_the_door(rig: &Rig) -> Self {
        let (to, network) = (rig.destination("Rogue"), Network::start("rogue", "").unwrap());
        let (home, endpoints) = (tempfile::tempdir().unwrap(), network.endpoints.clone());
        let known = KnownServers::in_home(&home);
        let dialling = dialling::dial(to, Sandbox::simulation(), known, endpoints);
        Self { link: network.runtime.block_on(dialling).unwrap().0, network }
    }

    fn playing(rig: &mut Rig) -> Self {
        let mut rogue = Self::at_the_door(rig);
        rig.until(|_| rogue.link.receive().is_some());
        rogue.link.send(&ready());
        rig.until(|rig| rig.server.players().len() == 2);
        rogue
    }
}

fn ready() -> ToServer {
    ToServer::Ready { lineup: 0, ticket: "rogue".into() }
}

fn packet(content: &impl serde::Serialize) -> ToServer {
    ToServer::Game(encode(content).into())
}

fn messages(count: usize, bytes: usize) -> ToServer {
    packet(&(None::<()>, vec![("m", "note", ByteBuf::from(vec![0; bytes])); count]))
}

/// `meanwhile` runs on each tick. Both ends must have the reason.
#[track_caller]
fn expect_dropped(rig: &mut Rig, connection: &Connection, words: &str, meanwhile: impl Fn()) {
    rig.until(|_| {
        meanwhile();
        connection.close_reason().is_some()
    });
    let told = Ending::of(&connection.close_reason().unwrap()).problem().summary();
    assert!(told.contains(words), "expected `{words}` in: {told}");
    rig.expect_logged(words);
}

#[test]
fn one_that_is_malformed_or_floods() {
    type Deed = fn(&Link<ToClient>);
    let deeds: [(&str, Deed); 10] = [
        ("bytes are damaged", |link| link.send(&u64::MAX)),
        ("bytes are damaged", |link| link.send_loose([u64::MAX].iter())),
        ("bytes are damaged", |link| link.send(&packet(&(None::<()>, u64::MAX)))),
        ("spoken out of turn", |link| link.send(&ready())),
        ("the limit is 1048576", |link| link.send(&messages(1, 2 << 20))),
        ("a message is too large", |link| link.send(&messages(1, 100 << 10))),
        ("more than 16 messages a tick", |link| link.send(&messages(100, 1))),
        ("it floods the server", |link| (0..1000).for_each(|_| link.send(&ToServer::Alive))),
        ("from 0 to 1, not NaN", |link| {
            let input = (vec![("vehicle.forward", f32::NAN, false, false)], [0.0_f32; 2]);
            link.send(&packet(&(Some(input), 0_u8)));
        }),
        ("a finite number", |link| link.send(&packet(&(Some((0_u8, [f32::INFINITY; 2])), 0_u8)))),
    ];
    let mut rig = Rig::new();
    for (words, deed) in deeds {
        let rogue = Rogue::playing(&mut rig);
        expect_dropped(&mut rig, &rogue.link.connection, words, || deed(&rogue.link));
    }
}

#[test]
fn one_that_plays_or_asks_for_what_is_not_there_before_it_has_joined() {
    let mut rig = Rig::new();
    let Rogue { link, network: _network } = Rogue::at_the_door(&rig);
    expect_dropped(&mut rig, &link.connection, "out of turn", || link.send(&messages(1, 1)));
    let Rogue { link, network } = Rogue::at_the_door(&rig);
    let request = br#"{"parcel": "../saves/server.save", "from": 0}"#.to_vec();
    network.runtime.block_on(dialling::ask(link.connection.clone(), request)).unwrap_err();
    expect_dropped(&mut rig, &link.connection, "does not have what was asked for", || {});
}

#[test]
fn one_that_stalls_or_gives_a_bad_greeting() {
    let mut rig = Rig::with_timeout(Duration::from_secs(3));
    let rogue = Rogue::playing(&mut rig);
    expect_dropped(&mut rig, &rogue.link.connection, "its game has stood still for 9 s", || {});

    let hello = |game: &str, name: &str| {
        [frame(&PROTOCOL), frame(&Hello { game: game.into(), name: name.into(), offer: None })]
            .concat()
    };
    for (words, greeting) in [
        ("it took too long to say who it is", vec![0]),
        ("the limit is 1024", b"GET / HTTP/1.1\r\n".to_vec()),
        ("update the server", frame(&(PROTOCOL + 1))),
        ("both need the same release", hello("chess", "")),
        ("no control characters", hello(&Sandbox::simulation(), "\x1b[2J\nAda has left")),
    ] {
        let greet = async {
            let endpoint = Endpoint::client(([127, 0, 0, 1], 0).into()).unwrap();
            let (config, address) = (transport::client().unwrap(), rig.server.address());
            let connecting = endpoint.connect_with(config, address, transport::SERVER_NAME);
            let connection = connecting.unwrap().await.unwrap();
            let mut streams = connection.open_bi().await.unwrap();
            streams.0.write_all(&greeting).await.unwrap();
            (connection, streams)
        };
        let (connection, _streams) = rogue.network.runtime.block_on(greet);
        expect_dropped(&mut rig, &connection, words, || {});
    }
}
