//! From an author's project to a player's profile, and on to a friend.

use std::fs;

use serde_json::json;
use towbar_fixtures::{ModFolder, Site, WebServer};

use crate::support::{Ran, Scratch, TOWBAR};

fn entries(scratch: &Scratch, zip: &str) -> String {
    let archive = zip::ZipArchive::new(fs::File::open(scratch.path(zip)).unwrap()).unwrap();
    Vec::from_iter(archive.file_names().map(|it| it.unwrap().to_string())).join(" ")
}

#[test]
fn the_same_project_gives_the_same_package() {
    let packaged = [(); 2].map(|()| {
        let scratch = Scratch::new();
        scratch.towbar("new hats --lang c").expect(0);
        for name in [
            "README.md",
            "CHANGELOG.md",
            "LICENSE",
            "screenshots/1.png",
            "notes.txt",
            "hats_res/a.txt",
            "tests/a.scenario",
        ] {
            scratch.write(&format!("hats/{name}"), "{}");
        }
        scratch.towbar("package hats --out hats.zip").expect(0);
        scratch
    });
    let [one, other] = packaged.each_ref().map(|it| fs::read(it.path("hats.zip")).unwrap());
    assert!(one == other);
    let (scratch, usual) = (
        &packaged[0],
        "hats/mod.json hats/hats.wasm hats/CHANGELOG.md hats/LICENSE hats/README.md hats/screenshots/1.png hats/hats_res.bp4",
    );
    assert_eq!(entries(scratch, "hats.zip"), usual);
    scratch.towbar("package hats --native --tests --out all.zip").expect(0);
    let all = entries(scratch, "all.zip");
    assert!(
        all.contains("tests/a.scenario") && all.contains(std::env::consts::DLL_SUFFIX),
        "{all}"
    );
    scratch.towbar("run hats.zip --ticks 2").expect(0);
    scratch
        .write("hats/hats_res/blueprints/A.blueprint", "{")
        .towbar("package hats --out bad.zip")
        .expect(1);
    assert!(!scratch.path("bad.zip").exists());
    scratch.towbar("package hats.zip --out hats/mod.json").expect(2).says("is no zip");
}

#[test]
fn a_mod_is_published_got_updated_and_given_to_a_friend() {
    let scratch = Scratch::new();
    let publish = |id: &str, manifest: serde_json::Value| {
        scratch
            .write(&format!("{id}/mod.json"), manifest.to_string())
            .write(&format!("{id}/{id}_res/a.txt"), "");
        scratch.towbar(&format!("package {id} --out {id}.zip")).expect(0);
        scratch.towbar(&format!("index add site {id}.zip --key secret.key")).expect(0);
    };
    scratch.towbar("mods search hat").expect(2).says("there is no source");
    scratch.towbar("index init site --key site/secret.key").expect(2).says("inside the index");
    scratch.towbar("index init site --key secret.key").expect(0);
    publish("wool", json!({ "version": "1.0" }));
    publish("hats", json!({ "version": "1.0", "name": "Hats\u{1b}[2J", "dependencies": ["wool"] }));
    let server = WebServer::serve(scratch.path("site"));
    scratch.towbar(&format!("sources add shop {} --key secret.key.pub", server.url)).expect(0);
    assert!(
        !scratch.towbar("mods search hat").expect(0).says("hats 1.0").stdout.contains('\u{1b}')
    );
    scratch.towbar("mods install hats.zip").expect(0).says("run: towbar mods get");
    scratch.towbar("mods get hats --source shop").expect(2).says("another source's copy");
    scratch.towbar("mods get hats --source shop --yes").expect(0);
    assert_eq!(scratch.listed(), "+wool@1.0 +hats@1.0");

    publish("hats", json!({ "version": "1.1", "capabilities": ["spawn"] }));
    assert_eq!(scratch.towbar("mods outdated --json").expect(0).json()["mods"][0]["latest"], "1.1");
    scratch.towbar("mods update").expect(2).says("the capability spawn");
    scratch.towbar("profile copy default old").expect(0);
    scratch.towbar("mods keep hats").expect(0);
    scratch.towbar("profile switch old").expect(0);
    scratch.towbar("mods update --yes").expect(0);
    assert_eq!(scratch.listed(), "+wool@1.0 +hats@1.1");
    scratch.towbar("mods prune --yes").expect(0).says("nothing that is not needed");
    scratch.towbar("profile export default --with-mods --out mine.zip").expect(0);

    let friend = Scratch::new();
    friend
        .towbar(&format!("profile import {} --name theirs", scratch.path("mine.zip").display()))
        .expect(0);
    friend.towbar("profile switch theirs").expect(0);
    assert_eq!(friend.listed(), "+wool@1.0 +hats@1.0");
}

#[test]
fn minisign_and_towbar_accept_each_others_signatures() {
    let scratch = Scratch::new();
    let minisign = |arguments: &str| {
        _ = Ran::of(scratch.command("minisign").args(arguments.split(' '))).expect(0)
    };
    scratch.towbar("index init site --key ours.key").expect(0);
    minisign("-V -p ours.key.pub -m site/index.json");
    minisign("-G -W -s theirs.key -p theirs.pub");
    minisign("-S -s theirs.key -m site/index.json");
    scratch.towbar("sources add shop site --key theirs.pub").expect(0);
    scratch.towbar("mods search").expect(0);
    scratch.towbar("index renew site --key theirs.key").expect(0);
    minisign("-V -p theirs.pub -m site/index.json");
    minisign("-S -s ours.key -m site/index.json");
    scratch.towbar("mods search").expect(1).says("from another key");
}

#[test]
fn downloads_go_through_the_proxy() {
    let (scratch, site) = (Scratch::new(), Site::new());
    let key = site.publish("hats", "1.0", "").source("shop").key;
    scratch.towbar(&format!("sources add shop http://mods.invalid --key {key}")).expect(0);
    let mut get = scratch.command(TOWBAR);
    for name in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"] {
        get.env_remove(name).env_remove(name.to_lowercase());
    }
    Ran::of(get.env("http_proxy", &site.server.url).args(["mods", "get", "hats"])).expect(0);
    assert_eq!(scratch.listed(), "+hats@1.0");
}

#[test]
fn a_workshops_folders_are_listed_with_the_rest_and_never_changed() {
    let scratch = Scratch::new();
    scratch
        .manifest("workshop/2881031201", r#""id": "hats","#)
        .manifest("workshop/2881031202", "")
        .write("workshop/2881031202/wool_res/a.txt", "");
    scratch.write("pond.idl", "api pond 1; use core;");
    scratch
        .write("game.json", r#"{"id": "pond", "idl": "pond.idl", "folders": ["workshop"]}"#)
        .manifest("own", "");
    let towbar = |arguments: &str| scratch.towbar(&format!("{arguments} --game game.json"));
    let order = || {
        let list = towbar("mods list --json").json();
        Vec::from_iter(
            list["mods"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| format!("{} {}", it["id"], it["will_load"])),
        )
        .join(",")
        .replace('"', "")
    };
    ["mods install own", "mods enable hats wool", "mods move wool 1"]
        .into_iter()
        .for_each(|it| _ = towbar(it).expect(0));
    assert_eq!(order(), "wool true,hats true,own true");
    towbar("mods remove hats").expect(2).says("workshop");
    assert!(scratch.path("workshop/2881031201/mod.json").exists());
    fs::rename(scratch.path("workshop/2881031202"), scratch.path("away")).unwrap();
    assert_eq!(order(), "wool false,hats true,own true");
    fs::rename(scratch.path("away"), scratch.path("workshop/2881031203")).unwrap();
    assert_eq!(order(), "wool true,hats true,own true");
}

#[test]
fn pruning_spares_what_a_save_or_a_replay_needs() {
    let scratch = Scratch::new();
    for (version, run) in
        [(1, "--save trip"), (2, "--record home/logs/last.replay"), (3, ""), (4, "")]
    {
        scratch
            .talker("a")
            .write("a/mod.json", format!(r#"{{"version": "{version}.0"}}"#))
            .towbar("mods install a")
            .expect(0);
        scratch.towbar(&format!("run --ticks 2 {run}")).expect(0);
    }
    scratch.towbar("mods prune").expect(2).says("--yes");
    let pruned = scratch.towbar("mods prune --yes --json").expect(0).json();
    assert_eq!(
        (&pruned["copies"][0]["title"], &pruned["copies"][1]),
        (&json!("a 3.0"), &json!(null))
    );
    scratch.towbar("replay home/logs/last.replay").expect(0);
    scratch.towbar("saves match trip").expect(0);
    assert_eq!(scratch.listed(), "+a@1.0");
    scratch.towbar("profile switch default").expect(0);
    assert_eq!(scratch.listed(), "+a@4.0");
    scratch
        .write("home/saves/trip.save", "damaged")
        .towbar("mods prune --yes")
        .expect(2)
        .says("nothing can be pruned");
}
