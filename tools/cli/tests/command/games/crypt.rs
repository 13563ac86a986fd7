//! The game in C, with its four mods.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use towbar_fixtures::ModFolder;

use super::*;

impl Desk {
    /// Plays the real game with these keys, and the mods of the home. It ends with the last key.
    fn play(&self, keys: &str) -> Ran {
        self.write("crypt.dat", fs::read(self.1.join("crypt.dat")).unwrap()).write("keys", keys);
        Ran::of(self.command(self.1.join("crypt")).stdin(File::open(self.path("keys")).unwrap()))
    }
}

#[test]
fn its_mods_pass_their_scenarios() {
    for id in ["arena", "mercy", "scars"] {
        let path = built(&format!("examples/embed-c/mods/{id}"));
        Desk::crypt(&[])
            .towbar(&format!("test {} --native", path.display()))
            .expect(0)
            .says(" 0 failed");
    }
}

#[test]
fn a_veto_holds_against_another_mods_damage() {
    let desk = Desk::crypt(&["poison", "mercy", "scars"]);
    for flag in crate::support::BACK_ENDS {
        let mut run = desk.command(crate::support::TOWBAR);
        run.args([
            "run",
            "poison",
            "mercy",
            "scars",
            "--ticks=175",
            "--json",
            "--watch=rat 1",
            flag,
        ]);
        let report = Ran::of(run.arg("--game").arg(&desk.1)).expect(0).json();
        assert_eq!(report["objects"]["rat 1"], json!({ "health": 5 }));
        // Two rats are spared twice each, and are hurt three times to the ghoul's five.
        assert_eq!((texts(&report, "mercy").len(), texts(&report, "scars").len()), (4, 11));
    }
}

#[test]
fn a_luau_mod_remembers_its_monsters_across_a_save() {
    let desk = Desk::crypt(&["poison", "grudge"]);
    let run =
        |more: &str| desk.towbar(&format!("run poison grudge --json {more}")).expect(0).json();
    let whole = run("--ticks 110");
    assert_eq!(texts(&whole, "grudge")[0], "monster 1 shrugs off blow 3");
    run("--ticks 80 --save trip");
    let rest = run("--ticks 30 --load trip");
    assert_eq!((texts(&rest, "grudge").len(), &rest["world_hash"]), (3, &whole["world_hash"]));
}

#[test]
fn a_mod_of_data_replaces_a_map_and_is_shown_to() {
    let desk = Desk::crypt(&["arena"]);
    desk.towbar("mods try arena --seconds 1")
        .expect(0)
        .says("maps/1.map: arena wins over the game");
    desk.towbar("mods install arena").expect(0);
    desk.towbar("mods conflicts").says("maps/1.map: arena wins over the game");
    desk.play("x").expect(0).says("#.......@k......>.#");
}

#[test]
fn the_players_own_save_keeps_a_mods_data_and_the_command_reads_it() {
    let desk = Desk::crypt(&["arena", "scars"]);
    desk.towbar("mods install arena scars").expect(0);
    let (strike, save, load) = (" xxxxxxxxxxxx", "ps ", "pss ");
    desk.play(&[strike, strike, save].concat())
        .expect(0)
        .says("scar 2 on monster 1")
        .says("Saved.");
    desk.play(&[load, strike].concat()).expect(0).says("scar 3 on monster 1");

    desk.towbar("mods disable scars").expect(0);
    desk.play(&[load, strike, save].concat()).expect(0);
    desk.towbar("saves show crypt.sav").expect(0).says("Mods: arena 1.0\nDormant: scars 1.0");
    desk.towbar("mods enable scars").expect(0);
    desk.play(&[load, strike].concat()).expect(0).says("scar 3 on monster 1");

    let before = fs::read(desk.path("crypt.sav")).unwrap();
    desk.towbar("saves purge crypt.sav scars").expect(0).says("crypt.sav.previous");
    assert_eq!(fs::read(desk.path("crypt.sav.previous")).unwrap(), before);
    desk.play(&[load, strike].concat()).expect(0).says("Loaded.").says("scar 1 on monster 1");
    desk.towbar("saves match crypt.sav").expect(0);
    desk.towbar("saves show crypt.dat").expect(2).says("no mods' part can be found");
    desk.write("cut.sav", &before[..before.len() - 9]);
    desk.towbar("saves show cut.sav").expect(2).says("is cut short");

    // A file is written where it lies, behind a link too, and stays private.
    let is_private = |name: &str| desk.path(name).metadata().unwrap().mode() & 0o777 == 0o600;
    fs::set_permissions(desk.path("crypt.sav"), fs::Permissions::from_mode(0o600)).unwrap();
    std::os::unix::fs::symlink("crypt.sav", desk.path("link")).unwrap();
    desk.write("crypt.sav", &before);
    desk.towbar("run --load link --save link --ticks 1").expect(0);
    desk.towbar("saves purge link scars").expect(0);
    assert!(desk.path("link").is_symlink() && is_private("link") && is_private("link.previous2"));
    desk.towbar("saves show crypt.sav").expect(0).says("Mods: arena 1.0\nDormant: none");
    desk.towbar("run --save crypt.dat --ticks 1").expect(2).says("no mods' part");
    desk.towbar("run --save both --ticks 1 --record crypt.replay").expect(0);
    desk.write("both", "");
    desk.towbar("saves show both").expect(2).says("both a save in the home");
    desk.0.towbar("replay crypt.replay").expect(2).says("is of the game crypt, not sandbox");
}

#[test]
fn a_run_is_saved_loaded_and_paused() {
    let desk = Desk::crypt(&["poison", "scars"]);
    let run = |more: &str| desk.towbar(&format!("run poison scars --json {more}")).expect(0).json();
    let whole = run("--ticks 100 --level 3 --seed 5");
    run("--ticks 40 --level 3 --seed 5 --save trip");
    let rest = run("--ticks 60 --load trip");
    assert_eq!(
        (&rest["world_hash"], texts(&rest, "scars")[0]),
        (&whole["world_hash"], "scar 2 on monster 1")
    );
    desk.towbar("saves list").expect(0).says("trip: tick 40, mods: poison 1.0, scars 1.0");
    desk.towbar("saves purge trip scars").expect(0);
    assert_eq!(texts(&run("--ticks 60 --load trip"), "scars")[0], "scar 1 on monster 1");
    desk.towbar("determinism poison scars --saves --ticks 80").expect(0);

    let paused = run("--ticks 600 --level 3 --seed 5 --hold menu@50..51 --hold menu@550..551");
    assert_eq!(paused["world_hash"], whole["world_hash"]);
}

#[test]
fn arguments_reach_the_game() {
    let desk = Desk::crypt(&[]);
    let hash = |more: &str| {
        desk.towbar(&format!("run --ticks 1 --json {more}")).expect(0).json()["world_hash"].clone()
    };
    assert_eq!(hash("-- --floor 2"), hash("--level 2"));
    assert_ne!(hash("-- --hard"), hash(""));
    desk.towbar("run -- --soft").expect(2).says("the options are --hard");
    desk.0.towbar("run -- --hard").expect(2).says("the sandbox has none");
}

#[test]
fn a_mod_that_can_never_run_says_so() {
    let desk = Desk::crypt(&[]);
    desk.wat("hud", r#"(func (export "client_tick") (param f32))"#);
    desk.towbar("check hud").expect(1).says("it can never run in this game");
    desk.towbar("mods install hud").says("it can never run in this game");
    assert_eq!(desk.towbar("mods list --json").json()["mods"][0]["will_load"], false);
}
