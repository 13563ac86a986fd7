//! Getting onto a server: its password, and its mods.

use serde_json::{Value, json};
use towbar_fixtures::ModFolder;

use crate::support::{Scratch, built, texts};

fn running(report: &Value) -> Vec<&str> {
    let all = report["mods"].as_array().unwrap().iter();
    all.filter(|it| it["state"] == "running").map(|it| it["id"].as_str().unwrap()).collect()
}

#[test]
fn a_password_and_a_limit_on_players_keep_others_out() {
    let scratch = Scratch::new();
    let (mut server, address) = scratch.serve("--no-save --password sesame --max-players 1");
    scratch.look_in("Ada", &address, "").expect(2).says("has a password").says("--password");
    scratch.look_in("Ada", &address, "--password Sesame").expect(2).says("the password is wrong");
    let _ada = scratch.join("Ada", &address, "--password sesame");
    scratch.look_in("Bo", &address, "--password sesame").expect(2).says("the server is full");
    server.wait_for("was refused: the password is wrong");
    server.wait_for("has joined, which makes 1");
    scratch.towbar(&format!("serve --listen {address}")).expect(2).says("cannot listen on");

    let (_open, address) = scratch.serve("--no-save");
    scratch
        .look_in("Ada", &address, "--password sesame")
        .expect(2)
        .says("does not know the password");
}

#[test]
fn a_player_is_asked_and_then_has_the_servers_mods_order_and_settings_beside_their_own() {
    let scratch = Scratch::new();
    scratch.diarist("a", 0, r#""capabilities": ["spawn"],"#).diarist("b", 0, "");
    scratch.diarist("admin", 0, r#""sides": ["server"],"#);
    scratch.start("server", "mods install b a admin").wait().expect(0);
    scratch.start("server", "mods set b word fancy").wait().expect(0);
    scratch.diarist("own", 0, "").diarist("hud", 0, r#""sides": ["client"],"#);
    scratch.write("a/mod.json", r#"{"version": "2.0"}"#);
    scratch.towbar("mods install a own b hud").expect(0);
    let (own, profile) = (scratch.listed(), scratch.read("home/profiles/default.json"));
    let (_server, address) = scratch.serve("--no-save");

    let asked = scratch.look_in("home", &address, "--json");
    asked.expect(1).says("--accept-mods").says("with the capabilities: spawn");
    asked.says("a: the server has 1.0, and you have 2.0; ");
    asked.says("own: the server has none, and you have 1.0; it is left out");
    let differences = asked.json()["server"]["differences"].clone();
    assert_eq!(
        [0, 1, 2].map(|it| &differences[it]["remedy"]),
        [&json!("download"), &json!("left_out"), &Value::Null]
    );

    for consent in ["--accept-mods", ""] {
        let report =
            scratch.look_in("home", &address, &format!("{consent} --json")).expect(0).json();
        assert_eq!(running(&report), ["b", "a", "admin", "hud"]);
        assert_eq!(
            (&report["mods"][1]["version"], texts(&report, "b")[0]),
            (&json!("1.0"), "fancy")
        );
    }
    assert_eq!((scratch.listed(), scratch.read("home/profiles/default.json")), (own, profile));
}

#[test]
fn a_script_is_sent_with_the_files_that_it_requires() {
    let scratch = Scratch::new();
    scratch.luau(
        "moon",
        "return { start = function() print(require('./lib/word'), instance.side()) end }",
    );
    scratch.write("moon/lib/word.luau", "return 'shining'").write("moon/notes.txt", "private");
    let (_server, address) = scratch.serve("moon --no-save");
    let report = scratch.look_in("Ada", &address, "--accept-mods --json").expect(0).json();
    assert_eq!(texts(&report, "moon"), ["shining client"]);
    let mut kept = walkdir::WalkDir::new(scratch.path("Ada")).into_iter().flatten();
    assert!(!kept.any(|it| it.file_name() == "notes.txt"));
}

#[test]
fn native_code_is_never_sent() {
    let scratch = Scratch::new();
    scratch.copy(&built("mods/flyingscout"));
    let (server, address) = scratch.serve("flyingscout --native --no-save");
    let report = scratch.look_in("Ada", &address, "--accept-mods --native --json").expect(0).json();
    assert_eq!(report["mods"][0]["backend"], "wamr");
    let is_library = |it: walkdir::DirEntry| {
        it.path().extension() == Some(std::env::consts::DLL_EXTENSION.as_ref())
    };
    assert!(!walkdir::WalkDir::new(scratch.path("Ada")).into_iter().flatten().any(is_library));
    drop(server);

    std::fs::remove_file(scratch.path("flyingscout/flyingscout.wasm")).unwrap();
    let (_server, address) = scratch.serve("flyingscout --native --no-save");
    let lacking = scratch.look_in("Bo", &address, "--accept-mods");
    lacking.expect(1).says("it is native code, which is never sent");
    let report = scratch.look_in("Bo", &address, "flyingscout --native --json").expect(0).json();
    assert_eq!(report["mods"][0]["backend"], "native");
}

fn avatar(scratch: &Scratch, address: &str, arguments: &str) -> Value {
    let ran = scratch.look_in("Ada", address, &format!("{arguments} --json"));
    ran.expect(0).json()["server"]["avatar"].take()
}

#[test]
fn a_player_is_known_by_the_servers_key_and_is_warned_of_another() {
    let scratch = Scratch::new();
    let (server, address) = scratch.serve("");
    let own = avatar(&scratch, &address, "");
    let tickets = format!("Ada/servers/at-{}", address.replace(['.', ':'], "_"));
    for secret in [&tickets, "server/keys/server.key"] {
        let facts = scratch.path(secret).metadata().unwrap();
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&facts) & 0o077, 0, "{secret}");
    }
    assert_eq!(avatar(&scratch, &address.replace("127.0.0.1", "localhost"), ""), own);
    server.stop().expect(0);
    let (server, moved) = scratch.serve("");
    assert_eq!(avatar(&scratch, &moved, ""), own);
    server.stop().expect(0);

    std::fs::remove_file(scratch.path("server/keys/server.key")).unwrap();
    let mut server = scratch.start("server", &format!("serve --listen {moved}"));
    let key = server.wait_for("Its key is").replace("Its key is ", "").replace('.', "");
    let refused = scratch.look_in("Ada", &moved, "");
    refused.expect(2).says("may not be the one that you mean").says(&format!("--accept-key {key}"));
    assert_eq!(avatar(&scratch, &moved, &format!("--accept-key {key}")), own);
    assert_eq!(avatar(&scratch, &moved, ""), own);
}

#[test]
fn one_who_joins_late_learns_no_more_than_one_who_was_there() {
    let dealer = r#"#include <towbar.h>
        typedef struct { int64_t hidden, shown; } Hand;
        static tb_status deal(void *self, TB_UNUSED world_Object object, TB_UNUSED float dt) {
            if (core_Instance_side() == core_Side_server) *(Hand *)self = (Hand){777, 5};
            return TB_OK;
        }
        static const tb_component hand = {.name = "hand",
            TB_FIELDS(Hand, TB_FIELD(Hand, hidden), TB_REPLICATED(Hand, shown)), .tick = deal};
        static tb_status start(void) { return tb_register(&hand); }
        TB_HOOK(core_Hook_start, start);"#;
    let scratch =
        Scratch::with_level(r#"{"name": "It", "components": {"dealer.hand": {"hidden": 1}}}"#);
    scratch.build("dealer", crate::support::projects::C, None, dealer);
    for start in [format!("--level {}", towbar_fixtures::LEVEL), "--load kept".into()] {
        let (server, address) = scratch.serve(&format!("dealer m --save kept {start}"));
        let report =
            scratch.look_in("Ada", &address, "--accept-mods --watch It --json").expect(0).json();
        assert_eq!(
            report["objects"]["It"]["components"]["dealer.hand"],
            json!({"hidden": 1, "shown": 5})
        );
        server.stop().expect(0);
    }
}

#[test]
fn a_server_of_the_first_release_knows_its_players_again() {
    let scratch = crate::released::copy_of("0.1-more");
    let (_server, address) = scratch.serve("--save server");
    // The player had typed `localhost`, and the server has another port now.
    let folder = |port| scratch.path(&format!("home/servers/at-localhost_{port}"));
    std::fs::rename(folder("58328"), folder(address.rsplit(':').next().unwrap())).unwrap();
    let report = scratch.look_in("home", &address, "--json").expect(0).json();
    // A stranger would be Player 3.
    assert_eq!(report["server"]["avatar"], "Player 2");
}
