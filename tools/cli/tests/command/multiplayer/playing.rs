//! Playing together, on a good network and on a bad one.

use serde_json::Value;
use towbar_fixtures::{LEVEL, ModFolder};

use super::relay::Relay;
use crate::support::projects::RUST;
use crate::support::{Ran, Scratch, built, texts};

/// Up and down through rings that no delay and no bump can make a racer miss.
const WIDE: &str = r#"{"extends": "ringrace_res/levels/Tower.scene", "overrides": {
    "Line": {"components": {"collider": {"radius": 200}}},
    "Leap": {"components": {"collider": {"radius": 200}}, "transform": {"position": [0, 10, 0]}}
}}"#;

/// Ada and Bo race, and Cy comes when they have finished. Each goes by an address of their own.
fn race(mut route: impl FnMut(&str) -> String) {
    let scratch = Scratch::new();
    scratch.copy(&built("mods/flyingscout")).copy(&built("mods/ringrace"));
    scratch.manifest("m", r#""dependencies": {"ringrace": "*"},"#).resource("levels/L.scene", WIDE);
    let (server, address) =
        scratch.serve(&format!("flyingscout ringrace m --level {LEVEL} --watch Race --json"));
    let racer = "flyingscout ringrace m --hold vehicle.mod@60..250 --watch Race";
    let mut ada = scratch.join("Ada", &route(&address), &format!("{racer} --native"));
    let bo = scratch.join("Bo", &route(&address), &format!("{racer} --json"));
    ada.wait_for("Ada finished in");
    ada.wait_for("Bo finished in");
    let cy = scratch.look_in("Cy", &route(&address), "--accept-mods --name Cy --watch Race --json");
    cy.says("ringrace: the server has 1.0, and you have none");
    let finishers = |ran: Ran| {
        let report = ran.expect(0).json();
        let standings = &report["objects"]["Race"]["components"]["ringrace.race"]["standings"];
        let mut all = standings.as_array().unwrap()[..2].to_vec();
        all.iter_mut().for_each(|racer| racer["has_left"] = Value::Null);
        all
    };
    let players = cy.json()["server"]["players"].clone();
    assert_eq!([0, 1, 2].map(|it| &players[it]["name"]), ["Ada", "Bo", "Cy"]);
    let [cy, bo, server] = [cy, bo.stop(), server.stop()].map(finishers);
    assert!(server.iter().all(|it| it["next_ring"].is_null() && it["lap_times"][0].is_number()));
    assert_eq!((&cy, &bo), (&server, &server));
    ada.wait().expect(1).says("the server has shut down");
}

#[test]
fn two_race_and_one_who_comes_late_with_no_mods_sees_the_same_standings() {
    race(str::to_owned);
}

#[test]
fn the_race_is_the_same_on_a_bad_network() {
    let mut relays = Vec::new();
    race(|server| relays.push_mut(Relay::to(server)).address.clone());
    relays[..2].iter().for_each(Relay::assert_it_was_bad);
}

#[test]
fn on_a_bad_network_what_is_reliable_all_arrives_in_order_and_the_rest_converges() {
    let scratch = Scratch::with_level(
        r#"{"name": "Post", "components": {"courier.post": {}}},
           {"name": "Crate", "blueprint": "Props/Crate", "transform": {"position": [9, 1, 0]}}"#,
    );
    scratch.build("courier", RUST, None, include_str!("../../mods/courier.rs"));
    scratch.manifest("m", r#""dependencies": {"courier": "*"},"#);
    let watch = "--watch Post --watch Crate --json";
    let (server, address) = scratch.serve(&format!("courier m --level {LEVEL} {watch}"));
    let relay = Relay::to(&address);
    let mut client = scratch.join("Ada", &relay.address, watch);
    client.wait_for("all is delivered");
    let [client, server] = [client, server].map(|it| it.stop().expect(0).json());
    relay.assert_it_was_bad();

    let numbers = |report: &Value, kind: &str| -> Vec<u32> {
        let lines = texts(report, "courier").into_iter();
        lines.filter_map(|it| it.strip_prefix(kind)?.parse().ok()).collect()
    };
    for (report, kind) in [(&server, "letter "), (&client, "letter "), (&client, "count ")] {
        assert_eq!(numbers(report, kind), Vec::from_iter(1..=200), "{kind}");
    }
    let (hums, cards) = (numbers(&client, "hum "), numbers(&server, "card "));
    assert!(hums.is_sorted() && hums.len() < 200 && hums.last() == Some(&200), "{hums:?}");
    assert!((1..200).contains(&cards.len()), "{cards:?}");
    let [seen, real] = [client, server].map(|it| it["objects"].clone());
    assert_eq!(seen["Post"], real["Post"]);
    assert_eq!(seen["Crate"]["position"], real["Crate"]["position"]);
    assert_ne!(real["Crate"]["position"][0], 9.0);
}

#[test]
fn a_server_saves_on_its_timer_and_at_a_signal_and_a_player_has_their_place_again() {
    let scratch = Scratch::new();
    scratch.talker("talker");
    let (mut server, address) = scratch.serve("talker --save-every 1");
    server.wait_for("saved as server");
    server.wait_for("the heaviest mods, in µs a tick (median/99th percentile): talker");
    let drive = "run --accept-mods --ticks 200 --hold vehicle.forward --watch Player --json";
    let driven = scratch.start("Ada", &format!("{drive} --connect {address}")).wait();
    let depth = |ran: &Ran| ran.expect(0).json()["objects"]["Player"]["position"][2].as_f64();
    assert!(depth(&driven).unwrap() < -3.0);
    server.wait_for("has left");
    for command in ["serve --listen 0", "run --ticks 1 --save server", "saves purge server talker"]
    {
        scratch.start("server", command).wait().expect(2).says("another game is keeping");
    }
    server.signal("INT");
    server.wait().expect(0);

    let mut server = scratch.start("server", &format!("serve talker --listen {address}"));
    server.wait_for("Going on from the save server.");
    server.wait_for("Listening on");
    let stranger = scratch.look_in("Bo", &address, "--accept-mods --json").expect(0).json();
    let returned = scratch.look_in("Ada", &address, "--watch Player --json");
    assert_eq!(returned.json()["server"]["avatar"], driven.json()["server"]["avatar"]);
    assert_ne!(stranger["server"]["avatar"], driven.json()["server"]["avatar"]);
    assert!(depth(&returned).unwrap() < -3.0);
    server.stop().expect(0).says("saved as server");
}

#[test]
fn an_end_that_vanishes_is_named_by_the_other() {
    let scratch = Scratch::new();
    let (mut server, address) = scratch.serve("--no-save --timeout 4");
    let (ada, bo) = (scratch.join("Ada", &address, ""), scratch.join("Bo", &address, ""));
    ada.signal("STOP");
    assert!(server.wait_for("was dropped: it has not answered for 4 s").contains("Ada"));
    server.signal("KILL");
    bo.wait().expect(1).says("the server has stopped answering");
}

#[test]
fn one_whose_game_has_crashed_takes_their_own_place_even_on_a_full_server() {
    let scratch = Scratch::new();
    let (mut server, address) = scratch.serve("--no-save --max-players 2");
    let [crashed, _alive] = ["Ada", "Bo"].map(|name| scratch.join(name, &address, ""));
    drop(crashed);
    let seen = |home: &str| {
        let ran = scratch.look_in(home, &address, &format!("--name {home} --json"));
        ran.expect(0).json()["server"].clone()
    };
    assert_eq!(seen("Ada")["avatar"], "Player");
    server.wait_for("was dropped: its player has joined again");
    server.wait_for("has left");
    assert_eq!(seen("Bo")["players"][1]["name"], "Bo 2");
}

#[test]
fn a_server_takes_commands_from_its_terminal_and_goes_on_when_that_ends() {
    let (scratch, typed) = (Scratch::new(), "\u{feff}pay 5\r\n\r\n/PAY lots\nsay Hello\n/pay 7");
    let mut command = scratch.bank().write("typed", typed).command(crate::support::TOWBAR);
    command.stdin(std::fs::File::open(scratch.path("typed")).unwrap());
    let mut server = scratch.start_with(command, "server", "serve bank --listen 0 --timeout 60");
    let address = server.wait_for("Listening on").split(' ').nth(2).unwrap().to_owned();
    server.wait_for("Paid 7.");
    scratch.look_in("Ada", &address, "--accept-mods").expect(0);
    server.stop().expect(0).says("Paid 5.").says("whole number");
}

#[test]
fn a_server_saves_when_its_terminal_closes_and_goes_on_under_nohup() {
    let scratch = Scratch::new();
    let (server, _) = scratch.serve("");
    server.signal("HUP");
    server.wait().expect(0).says("saved as server");

    let mut nohup = scratch.command("nohup");
    nohup.arg(crate::support::TOWBAR);
    let mut server = scratch.start_with(nohup, "server", "serve --listen 0 --timeout 60");
    let address = server.wait_for("Listening on").split(' ').nth(2).unwrap().to_owned();
    server.signal("HUP");
    scratch.look_in("Ada", &address, "").expect(0);
    server.stop().expect(0).says("saved as server");
}
