//! A client leaves one that breaks the rules, and says why.

use std::time::Duration;

use quinn::Endpoint;
use towbar::catalog::Plan;

use super::rig::{no_mods, wait_until};
use crate::link::frame;
use crate::network::Network;
use crate::wire::{Greeting, Tick, ToClient};
use crate::{Client, Destination, Status, transport};

/// Why a client leaves a server that says this after its greeting.
fn ending(frames: Vec<u8>) -> String {
    let (network, home) = (Network::start("rogue", "").unwrap(), tempfile::tempdir().unwrap());
    let (config, _) = transport::server(Duration::from_secs(120)).unwrap();
    let bind = async { Endpoint::server(config, ([127, 0, 0, 1], 0).into()).unwrap() };
    let endpoint = network.runtime.block_on(bind);
    let to = Destination::new(endpoint.local_addr().unwrap().to_string());
    network.runtime.spawn(async move {
        let connection = endpoint.accept().await.unwrap().await.unwrap();
        let (mut send, _receive) = connection.accept_bi().await.unwrap();
        send.write_all(&[frame(&Greeting { proof: None }), frames].concat()).await.unwrap();
        connection.closed().await
    });
    let (mut client, mut said) =
        (Client::connect(to, home.path(), Plan::default(), &no_mods()).unwrap(), None);
    wait_until(|| {
        (0..client.poll()).for_each(|_| client.tick(true));
        if let Status::Ended(ending) = client.status() {
            said = Some(ending.problem().summary());
        }
        said.is_some()
    });
    said.unwrap()
}

#[test]
fn each_breach_is_named() {
    let tick =
        |game: &[u8]| Tick { ticks: 9, notices: Vec::new().into(), game: game.to_vec().into() };
    let lineup =
        |bytes: &[u8]| frame(&ToClient::Lineup { number: 0, bytes: bytes.to_vec().into() });
    for (words, frames) in [
        ("bytes are damaged", frame(&u64::MAX)),
        ("the limit is 67108864", vec![255; 4]),
        ("spoken out of turn", frame(&ToClient::Welcome(tick(&[])))),
        ("spoken out of turn", frame(&ToClient::Tick(tick(&[])))),
        ("list of mods is damaged", lineup(b"[")),
        ("a newer Towbar", lineup(br#"{"format": 99, "mods": []}"#)),
    ] {
        let said = ending(frames);
        assert!(said.contains(words), "expected `{words}` in: {said}");
    }
}
