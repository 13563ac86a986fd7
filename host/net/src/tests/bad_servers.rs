//! A client leaves one that breaks the rules, and says why.

use std::time::Duration;

use quinn::{Connection, Endpoint, RecvStream, SendStream};
use serde_bytes::ByteBuf;
use towbar::Side;
use towbar::catalog::Plan;

use super::rig::{no_mods, wait_until};
use crate::link::{frame, read_frame};
use crate::network::Network;
use crate::password::{Exchange, Proof};
use crate::wire::{GREETING_BYTES, Greeting, Hello, Tick, ToClient};
use crate::{Client, Destination, Status, identity, transport};

/// Why a client leaves a server that says this after its greeting.
fn ending(frames: Vec<u8>) -> String {
    ending_of("", |_, mut send, receive| async move {
        let greeting = frame(&Greeting { proof: None, has_lasting_key: false });
        send.write_all(&[greeting, frames].concat()).await.unwrap();
        (send, receive)
    })
}

/// Why a client with this password leaves a server that does this.
fn ending_of<F: Future<Output = (SendStream, RecvStream)> + Send>(
    password: &str,
    serve: impl FnOnce(Connection, SendStream, RecvStream) -> F + Send + 'static,
) -> String {
    let (network, home) = (Network::start("rogue", "").unwrap(), tempfile::tempdir().unwrap());
    let key = identity::server_key(None).unwrap();
    let config = transport::server(Duration::from_secs(120), &key).unwrap();
    let bind = async { Endpoint::server(config, ([127, 0, 0, 1], 0).into()).unwrap() };
    let endpoint = network.runtime.block_on(bind);
    let mut to = Destination::new(endpoint.local_addr().unwrap().to_string());
    to.password = password.into();
    network.runtime.spawn(async move {
        let connection = endpoint.accept().await.unwrap().await.unwrap();
        let (send, receive) = connection.accept_bi().await.unwrap();
        let _streams = serve(connection.clone(), send, receive).await;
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

/// It has to bet on one password before it hears the proof, and can try no other on what it heard.
#[test]
fn one_that_poses_as_a_server_cannot_test_guesses_on_what_it_has_heard() {
    for (bet, wins) in [("guess", false), ("secret", true)] {
        let (outbox, verdicts) = std::sync::mpsc::channel();
        let said = ending_of("secret", move |connection, mut send, mut receive| async move {
            read_frame::<u32>(&mut receive, GREETING_BYTES).await.ok().unwrap();
            let (hello, _): (Hello, _) =
                read_frame(&mut receive, GREETING_BYTES).await.ok().unwrap();
            let begin = |password| Exchange::begin(password, &connection, Side::Server).unwrap();
            let ((sent, offer), theirs) = (begin(bet), hello.offer.unwrap());
            send.write_all(&frame(&Some::<ByteBuf>(offer))).await.unwrap();
            let (proof, _): (Option<Proof>, _) =
                read_frame(&mut receive, GREETING_BYTES).await.ok().unwrap();
            let fits = |it: Exchange| it.finish(&theirs).unwrap().is_proven(Side::Client, proof);
            outbox.send([fits(sent), fits(begin("secret").0)]).unwrap();
            send.write_all(&frame(&Greeting { proof, has_lasting_key: true })).await.unwrap();
            (send, receive)
        });
        assert!(said.contains("does not know the password"), "{said}");
        assert_eq!(verdicts.recv().unwrap(), [wins, false]);
    }
}
