//! What each release has stored and built, which every later one must open. `../released/README.md`
//! says how a release's folder is made.

use std::fs;

use serde_json::{Value, json};
use towbar_fixtures::ModFolder;
use towbar_harness::{Game, Replay};
use towbar_sandbox::Sandbox;

use crate::support::{RUNTIMES, Scratch, texts};

const RELEASES: [&str; 2] = ["0.1", "0.2"];

pub fn copy_of(release: &str) -> Scratch {
    let (scratch, folder) =
        (Scratch::new(), xtask::shell::root().join("tools/cli/tests/released").join(release));
    for file in
        walkdir::WalkDir::new(&folder).into_iter().flatten().filter(|it| it.file_type().is_file())
    {
        let relative = file.path().strip_prefix(&folder).unwrap();
        scratch.write(relative.to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    scratch
}

#[test]
fn the_home_the_save_and_the_mods_of_the_first_release_work() {
    expect_it_to_work(&copy_of("0.1"));
}

#[test]
fn the_samples_of_format_2_work() {
    expect_its_history_and_server_to_work("format-2");
}

#[test]
fn what_the_second_release_stored_and_built_works() {
    expect_its_history_and_server_to_work("0.2");
}

fn expect_its_history_and_server_to_work(release: &str) {
    let scratch = copy_of(release);
    expect_it_to_work(&scratch);
    let listed = scratch.towbar("saves list");
    listed.expect(0).says("later: tick 62").says("later.previous: tick 61").says("(deleted)");
    scratch.towbar("saves restore gone").expect(0);
    scratch.towbar("run --load gone --ticks 1").expect(0);
    scratch.towbar("replay first.replay").says("Ran 60 ticks");
    let known = towbar::catalog::KnownServers::in_home(scratch.path("home"));
    let key = known.key_at("127.0.0.1:7461").unwrap().unwrap();
    let served = scratch.towbar("serve --listen 127.0.0.1:0 --save server --ticks 1");
    served.expect(0).says("Going on from the save server").says(&format!("Its key is {key}"));
}

#[test]
fn the_first_format_of_an_index_and_what_a_home_keeps_of_it_work() {
    let (scratch, friend) = (copy_of("index-1"), Scratch::new());
    assert_eq!(scratch.towbar("sources list --json").expect(0).json()["sources"][0]["mods"], 2);
    scratch.towbar("profile switch old").expect(0);
    let catalog = towbar::catalog::Catalog::open(scratch.path("home")).unwrap();
    let [wool, hats] = catalog.listing().rows() else { panic!() };
    assert_eq!(
        (wool.separator(), hats.note(), hats.version()),
        (Some("Clothes"), Some("For the long save"), Some("1.0"))
    );
    assert!(catalog.listing().origin_of("hats").is_some());

    let [site, key, export] =
        ["site", "key.pub", "old.zip"].map(|it| scratch.path(it).display().to_string());
    friend.towbar(&format!("sources add shop {site} --key {key}")).expect(0);
    friend.towbar("mods get hats").expect(0);
    assert_eq!(friend.listed(), "+wool@1.0 +hats@1.1");
    friend.towbar(&format!("profile import {export}")).expect(0);
    friend.towbar("profile switch old").expect(0);
    assert_eq!(friend.listed(), "+wool@1.0 +hats@1.0");
}

#[test]
fn the_first_format_of_luaus_state_loads() {
    let ran = copy_of("luau-1").towbar("run keeper --load kept --ticks 1 --json");
    assert_eq!(
        texts(&ran.expect(0).json(), "keeper"),
        [
            "own bytes",
            "turn 4",
            "3 é true 1, 2, 3 b 9007199254740993 0, 0, 0, 1 true z Player true nil"
        ]
    );
}

#[test]
fn a_patch_comes_and_goes_in_a_save_of_the_first_release() {
    let scratch = copy_of("0.1-more");
    let player = |save: &str| {
        let ran = scratch.towbar(&format!("run --load {save} --ticks 0 --watch Player --json"));
        let it = ran.expect(0).json()["objects"]["Player"].take();
        let has_moved = it["position"][2].as_f64().unwrap() < -0.1;
        json!([it["components"]["body"]["gravity_scale"], it["classes"], has_moved])
    };
    for save in ["with", "after", "after.previous"] {
        assert_eq!(player(save), json!([1.0, [], true]), "{save}");
    }
    scratch.towbar("mods restore moon").expect(0);
    assert_eq!(player("after"), json!([0.25, ["lunar"], true]));
    assert_eq!(player("plain"), json!([0.25, ["lunar"], false]));
    scratch.towbar("run --load after --ticks 1 --save after").expect(0);
    scratch.towbar("saves list").says("after:0: tick 31").says("after.previous: tick 32");
}

fn expect_it_to_work(scratch: &Scratch) {
    assert_eq!(
        scratch.listed(),
        "+flyingscout@1.0 +speedometer@1.0 +hoarder@1.0 +curator@1.0 +doors@1.0 +ringrace@1.0 -zigscout@1.0"
    );
    scratch.towbar("mods show doors").says("stopped in the last game: it trapped");
    scratch.towbar("profile import shared.json").expect(0).says("Switch to it");
    assert_eq!(scratch.towbar("mods disallow hoarder --json").expect(0).json()["changed"], true);
    let (preferences, notice) = towbar::catalog::Storage::of_game(&scratch.path("home")).unwrap();
    assert_eq!((&*preferences.values()["controls for vehicle.mod"], notice), ("J, PadWest", None));
    let saved: Value = serde_json::from_str(&scratch.read("objects.json")).unwrap();
    let report = scratch
        .towbar("run --load first --ticks 0 --watch Player --watch Hoard --json")
        .expect(0)
        .json();
    let fields = [
        "/Player/position",
        "/Player/velocity",
        "/Player/components/flyingscout.jetpack",
        "/Hoard/components/hoarder.sack",
    ];
    fields.iter().for_each(|it| {
        assert_eq!(report["objects"].pointer(it).unwrap(), saved.pointer(it).unwrap())
    });
    assert_eq!(texts(&report, "hoarder")[0], "entered for reason 1 with 3060");
    assert_eq!(texts(&report, "curator"), ["shared 3, own 5, stored 2"]);

    let native = cfg!(all(target_os = "linux", target_arch = "x86_64")).then_some("--native");
    for flag in RUNTIMES.into_iter().chain(native) {
        scratch.towbar(&format!("run --load first --ticks 30 {flag}")).expect(0);
    }
    scratch.towbar("run home/mods/zigscout --avatar Vehicles/ZigScout --ticks 30").expect(0);
    let race = "run --level ringrace_res/levels/Circuit.scene --ticks 1 --watch Race --json";
    assert_eq!(
        scratch.towbar(race).expect(0).json()["objects"]["Race"]["components"]["ringrace.race"]["best_lap"],
        12.5
    );
}

/// If this differs, a change has altered the simulation, and must raise its `SIMULATION`.
#[test]
fn the_replay_of_each_release_plays_the_same_or_says_why_not() {
    for scratch in RELEASES.map(copy_of) {
        let ran = scratch.towbar("replay first.replay");
        let replay = Replay::open(&scratch.path("first.replay")).unwrap();
        match replay.simulation() == Sandbox::simulation() {
            true => ran.expect(0).says("The world is as it was recorded"),
            false => ran.says("from another simulation version").says("Ran 60 ticks"),
        };
    }
}

#[test]
fn no_api_of_a_release_has_been_broken() {
    for scratch in RELEASES.map(copy_of) {
        for api in ["core", "world", "stage", "sandbox"] {
            let current = xtask::shell::root().join(format!("idl/{api}.idl"));
            scratch.write(&format!("now/{api}.idl"), fs::read(current).unwrap());
            let diff = format!("idl diff idl/{api}.idl now/{api}.idl");
            scratch.towbar(&diff).expect(0).says("0 breaking");
        }
        // It would notice, even in the API that every other one uses.
        scratch.write("now/core.idl", scratch.read("now/core.idl").replace("fn tick(", "fn tock("));
        scratch.towbar("idl diff idl/core.idl now/core.idl").expect(1).says("core.time.tick");
    }
}
