//! `towbar mods` and `towbar profile`, and the run that follows them.

use std::process::Stdio;

use serde_json::json;
use towbar_fixtures::ModFolder;

use crate::support::{Scratch, TOWBAR, built, texts};

#[test]
fn a_run_loads_what_the_player_chose() {
    let scratch = Scratch::new();
    scratch.talker("a").talker("b").talker("c").diarist("d", 0, "");
    for command in ["install a b c d", "move c 1", "disable b", "set d word -fancy"] {
        scratch.towbar(&format!("mods {command}")).expect(0);
    }
    assert_eq!(scratch.listed(), "+c@1.0 +a@1.0 -b@1.0 +d@1.0");
    let report = scratch.towbar("run --ticks 1 --json").expect(0).json();
    let order = Vec::from_iter(report["mods"].as_array().unwrap().iter().map(|row| &row["id"]));
    assert_eq!(order, ["c", "a", "d"]);
    assert_eq!(texts(&report, "d")[0], "-fancy");
}

#[test]
fn a_setting_changes_how_the_scout_flies() {
    let scratch = Scratch::new();
    scratch.copy(&built("mods/flyingscout")).towbar("mods install flyingscout").expect(0);
    let height = || {
        let flight = "run --avatar Vehicles/FlyingScout --hold vehicle.mod --ticks 200 --watch Player --json";
        scratch.towbar(flight).expect(0).json()["objects"]["Player"]["position"][1]
            .as_f64()
            .unwrap()
    };
    assert!(height() > 5.0);
    scratch.towbar("mods set flyingscout power 9").expect(2).says("a number from 0.1 to 5");
    scratch.towbar("mods set flyingscout power 0.2").expect(0);
    assert!(height() < 2.0);
}

#[test]
fn the_list_has_a_row_for_each_broken_missing_and_unfit_mod() {
    let scratch = Scratch::new();
    scratch.talker("gone").wat("unfit", r#"(import "core" "log.inf" (func))"#);
    scratch
        .towbar("mods install gone unfit")
        .expect(0)
        .says("unfit will not load")
        .says("did you mean `log.info`?");
    std::fs::remove_dir_all(scratch.path("home/mods/gone")).unwrap();
    scratch.write("home/mods/broken/mod.json", "{\n\"version\": }");
    let list = scratch.towbar("--home home mods list --json").expect(0).json();
    assert_eq!(scratch.listed(), "+gone@? +unfit@1.0 -broken@?");
    let paths = Vec::from_iter((0..3).map(|place| list["mods"][place]["path"].clone()));
    assert_eq!(
        json!(paths),
        json!([null, scratch.path("home/mods/unfit"), scratch.path("home/mods/broken")])
    );
    for (place, cause) in ["not in the mods folder", "`core.log.inf` is unknown", "mod.json:2:12"]
        .into_iter()
        .enumerate()
    {
        assert!(list["mods"][place]["problems"][0].as_str().unwrap().contains(cause), "{list:#}");
    }
    scratch.towbar("run --ticks 0").expect(1).says("gone was skipped");
}

#[test]
fn each_command_that_is_offered_does_what_it_is_offered_for() {
    let scratch = Scratch::new();
    scratch.manifest("race", r#""dependencies": {"-the lib": "*"},"#).manifest("-the lib", "");
    scratch.towbar("mods install race").expect(0).says("not installed");
    scratch.manifest("home/mods/-the lib", "").manifest("home/mods/race-copy", r#""id": "race","#);
    let mut offered = Vec::new();
    while let Some((_, rest)) = scratch.towbar("mods list").stdout.split_once("run: towbar ") {
        let command = offered.push_mut(rest.lines().next().unwrap().to_owned());
        assert!(
            scratch
                .command(TOWBAR)
                .args(shlex::split(command).unwrap())
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    assert_eq!(offered, ["mods enable -- '-the lib'", "mods sort", "mods remove --copies race"]);
    scratch.towbar("run --ticks 0").expect(0);
}

#[test]
fn sort_shows_its_moves_first() {
    let scratch = Scratch::new();
    scratch.manifest("home/mods/a", r#""dependencies": {"b": "*"},"#).manifest("home/mods/b", "");
    scratch.towbar("mods enable a --with-dependencies").expect(0);
    scratch.towbar("mods move a 1").expect(0).says("a will not load");
    let preview = scratch.towbar("mods sort --dry-run --json").expect(0).json();
    assert_eq!(
        (&preview["moves"], &*scratch.listed()),
        (&json!([{"id": "b", "from": 2, "to": 1}]), "+a@1.0 +b@1.0")
    );
    scratch.towbar("mods sort").expect(0).says("b: 2 -> 1\nSorted");
    assert_eq!(scratch.towbar("mods sort --json").expect(0).json()["changed"], false);
}

#[test]
fn conflicts_count_the_games_own_files() {
    let scratch = Scratch::new();
    for id in ["a", "b"] {
        scratch.manifest(id, "").write(
            &format!("{id}/{id}_res/overrides/sandbox_res/blueprints/Props/Crate.blueprint"),
            "{}",
        );
    }
    scratch.towbar("mods install b a").expect(0);
    scratch
        .towbar("mods conflicts")
        .expect(0)
        .says("Props/Crate.blueprint: a wins over the game, b");
}

#[test]
fn a_profile_travels_to_another_home() {
    let scratch = Scratch::new();
    scratch.talker("a").talker("b");
    let commands = [
        "mods install a b",
        "profile copy default race",
        "profile switch race",
        "mods move b 1",
        "profile export --out race.json",
        "--home other mods install a",
    ];
    commands.iter().for_each(|command| _ = scratch.towbar(command).expect(0));
    scratch.towbar("--home other profile import race.json").expect(0).says("b 1.0 is missing");
    assert_eq!(
        scratch.towbar("--home other profile list --json").json(),
        json!({"active": "default", "profiles": ["default", "race"]})
    );
    scratch.towbar("profile import a/mod.json").expect(2).says("missing field `mods`");
}

#[test]
fn a_profile_from_a_newer_towbar_is_refused() {
    let scratch = Scratch::new();
    scratch.write("home/profiles/default.json", r#"{"format": 2}"#);
    for command in ["run", "mods list", "mods sort", "profile export"] {
        scratch.towbar(command).expect(2).says("from a newer Towbar");
    }
}

#[test]
fn processes_at_once_keep_each_others_changes() {
    let (scratch, ids) = (Scratch::new(), Vec::from_iter((0..12).map(|id| format!("m{id}"))));
    ids.iter().for_each(|id| _ = scratch.manifest(id, ""));
    let install = |id| {
        scratch
            .command(TOWBAR)
            .args(["mods", "install"])
            .arg(id)
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut process in Vec::from_iter(ids.iter().map(install)) {
        assert!(process.wait().unwrap().success());
    }
    assert_eq!(scratch.listed().matches('+').count(), ids.len());
}

#[test]
fn an_export_replaces_nothing_unasked() {
    let scratch = Scratch::new();
    scratch.talker("a").write("notes.txt", "mine").towbar("mods install a").expect(0);
    scratch.towbar("profile export --out notes.txt").expect(2).says("add --force");
    scratch
        .towbar("profile export --force --out a/../home/profiles/default.json")
        .expect(2)
        .says("outside");
    assert_eq!(scratch.read("notes.txt"), "mine");
    scratch.towbar("profile export --out notes.txt --force").expect(0);
    assert!(scratch.read("notes.txt").contains("sha256"));
}

#[test]
fn removed_mods_are_missed_by_other_profiles_and_come_back_together() {
    let scratch = Scratch::new();
    scratch.talker("a").talker("b").towbar("mods install b a").expect(0);
    scratch.towbar("profile copy default other").expect(0);
    scratch.towbar("mods restore a").expect(2).says("has not been removed");
    scratch.towbar("mods remove a b").expect(0).says("the profile other uses b and a");
    scratch.towbar("profile switch other").expect(0).says("run: towbar mods restore a");
    scratch.towbar("profile switch default").expect(0);
    scratch.towbar("mods restore --all").expect(0);
    assert_eq!(scratch.listed(), "+b@1.0 +a@1.0");
}

#[test]
fn another_games_mods_are_judged_by_its_own_api_and_packs() {
    let (scratch, root) = (Scratch::new(), xtask::shell::root());
    let idl = root.join("examples/embed-rust/pond.idl");
    let game = json!({"id": "pond", "idl": idl, "packs": "pond_res"});
    scratch.write("pond/game.json", game.to_string()).write("pond/pond_res/fish.txt", "carp");
    scratch.manifest("pike", "").write("pike/pike_res/overrides/pond_res/fish.txt", "pike");
    scratch.copy(&built("examples/embed-rust/angler")).copy(&built("mods/flyingscout"));
    let installed = scratch.towbar("--game pond mods install angler pike flyingscout");
    installed.expect(0).says("flyingscout will not load: it is for the game sandbox, not pond");
    let list = scratch.towbar("--game pond mods list --json").expect(0).json();
    let loads = Vec::from_iter((0..3).map(|place| &list["mods"][place]["will_load"]));
    assert_eq!(loads, [true, true, false]);
    scratch.towbar("--game pond mods conflicts").says("pond_res/fish.txt: pike wins over the game");
}

#[test]
fn the_list_names_a_mod_that_the_last_game_stopped() {
    let scratch = Scratch::new();
    scratch.diarist("fuse", 5, "").talker("sound").towbar("mods install fuse sound").expect(0);
    let problems = || {
        let list = scratch.towbar("mods list --json").expect(0).json();
        [0, 1].map(|place| list["mods"][place]["problems"].as_array().unwrap().len())
    };
    let first = scratch.towbar("run --ticks 9 --json").expect(1).json();
    assert_eq!(problems(), [1, 0]);
    let shown = scratch.towbar("mods show fuse");
    shown.says("stopped in the last game: in server_tick").says("run: towbar mods disable fuse");
    assert_eq!(scratch.towbar("run --ticks 9 --json").json()["log"], first["log"]);

    scratch.towbar("run sound --ticks 1").expect(0);
    assert_eq!(problems(), [1, 0]);
    scratch.towbar("run --ticks 1").expect(0);
    assert_eq!(problems(), [0, 0]);

    let (file, newer) = ("home/logs/faults-server.json", r#"{"format": 2}"#);
    scratch.write(file, newer).towbar("run --ticks 9").expect(1);
    assert_eq!(scratch.read(file), newer);
}

#[test]
fn nobody_is_advised_to_enable_a_broken_mod() {
    let scratch = Scratch::new();
    scratch.talker("base").manifest("top", r#""dependencies": {"base": "*"},"#);
    scratch.towbar("mods install base top").expect(0);
    scratch.write("home/mods/base/mod.json", "{").towbar("mods disable base").expect(0);
    let shown = scratch.towbar("mods show top");
    shown.says("it needs base, which is broken").says("run: towbar mods disable top");
}
