//! Recording, playing, and finding the mods to blame.

use std::fs;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use towbar::catalog::{Plan, sealed};
use towbar::{Prepared, Vec2};
use towbar_fixtures::ModFolder;
use towbar_harness::{Game, Recording, Session, Setup};
use towbar_sandbox::Sandbox;

use crate::support::projects::{C, ticking};
use crate::support::{BACK_ENDS, Scratch, built, texts};

#[test]
fn a_replay_has_all_that_reached_the_game_and_plays_on_any_back_end() {
    let scratch = Scratch::new();
    scratch.hoarder("1.0", "").copy(&built("mods/flyingscout"));
    let plan = |ids: &[&str]| Plan::of_paths(ids.iter().map(|id| scratch.path(id)));
    let mut setup = Setup::default();
    (setup.avatar, setup.recording) =
        (Some("Vehicles/FlyingScout".into()), Some(Recording::to(scratch.path("r"))));
    let prepared =
        Prepared::with_options(&plan(&["flyingscout"]), Sandbox::api(), Sandbox::options().seed(9));
    let mut game = Session::start(&prepared, &setup).unwrap();
    let stronger = json!({"power": 3}).as_object().unwrap().clone();
    let stronger =
        plan(&["flyingscout", "hoarder"]).with_settings("flyingscout", &stronger).unwrap();
    for tick in 0..60 {
        match tick {
            3 => game.hold(&["vehicle.mod"]),
            5 => game.move_mouse(Vec2 { x: 1.0, y: 2.0 }),
            10 => game.apply(&prepared.next(&plan(&["hoarder", "flyingscout"]))),
            20 => game.set("Player", "body", "/mass", &900.into()),
            25 => game.save().map(drop),
            30 => game.apply(&prepared.next(&stronger)),
            40 => game.reload(&game.prepared().restarting("hoarder")),
            _ => Ok(()),
        }
        .and_then(|()| game.tick())
        .unwrap();
    }
    let recorded = json!(game.finish(&["Player"]));
    for back_end in BACK_ENDS {
        let played = scratch.towbar(&format!("replay r --json {back_end}")).expect(0).json();
        for key in ["world_hash", "log", "difference"] {
            assert_eq!(played[key], recorded[key]);
        }
    }
}

#[test]
fn mods_are_found_by_hash_and_another_build_shows_the_first_tick_that_differs() {
    let scratch = Scratch::new();
    let manifest = scratch.copy(&built("mods/flyingscout")).read("flyingscout/mod.json");
    scratch.towbar("mods install flyingscout").expect(0);
    scratch.towbar("run --avatar Vehicles/FlyingScout --ticks 10 --save a").expect(0);
    let game = "run --load a --hold vehicle.mod@30..60 --ticks 50";
    scratch.towbar(&format!("{game} --record r")).expect(0);
    scratch.towbar(&format!("{game} --record sparse --hash-every 20")).expect(0);
    scratch
        .write("flyingscout/mod.json", manifest.replace(r#""default": 1.0"#, r#""default": 2.0"#));
    scratch.towbar("mods install flyingscout").expect(0);
    fs::remove_dir_all(scratch.path("home/saves")).unwrap();
    scratch.towbar("replay r").expect(0).says("as it was recorded");
    scratch.towbar("replay r --with flyingscout").expect(1).says("first differs in tick 31.");
    scratch.towbar("replay sparse --with flyingscout").expect(1).says("tick 20 and tick 39");
    fs::remove_dir_all(scratch.path("home/store")).unwrap();
    scratch.towbar("replay r").expect(2).says("needs flyingscout 1.0 with the hash");
}

#[test]
fn a_replay_has_its_own_storage_and_says_when_its_simulation_is_another() {
    let counts = r#"tb_Option_str had; TB_TRY(core_Storage_get(tb_text("n"), &had));
        const tb_str next = tb_format("%sx", had.present ? had.value.data : "");
        tb_info("%s", next.data); TB_TRY(core_Storage_set(tb_text("n"), next));"#;
    let scratch = Scratch::new();
    scratch.build("tally", C, None, &ticking(C, counts));
    for flags in ["", "--record r", ""] {
        scratch.towbar(&format!("run tally --ticks 1 {flags}")).expect(0);
    }
    let stored = scratch.read("home/storage/tally/server.json");
    assert_eq!(texts(&scratch.towbar("replay r --json").expect(0).json(), "tally"), ["xx"]);
    assert_eq!(scratch.read("home/storage/tally/server.json"), stored);

    let mut body = fs::read(scratch.path("r")).unwrap().split_off(sealed::HEADER_BYTES);
    let version = body.windows(5).position(|it| it == b"host ").unwrap() + 5;
    body[version] = b'0';
    let header = sealed::REPLAY.header(body.len() as u64, Sha256::new_with_prefix(&body));
    scratch.write("r", [header, body].concat());
    scratch.towbar("replay r").expect(0).says("from another simulation version (host 0");
}

#[test]
fn a_run_that_never_starts_leaves_the_last_replay_and_a_fault_that_moves_is_a_difference() {
    let scratch = Scratch::new();
    scratch.diarist("it", 5, "").towbar("run it --ticks 9 --record r").expect(1);
    let recorded = fs::read(scratch.path("r")).unwrap();
    scratch.towbar("run it --avatar Nope --record r").expect(2);
    scratch.towbar("run it --record it/r").expect(2).says("would change its hash");
    assert_eq!(fs::read(scratch.path("r")).unwrap(), recorded);
    scratch.towbar("replay r").expect(1).says("as it was recorded");
    scratch.towbar("bisect r --mod ti").expect(2).says("it has faults of it");
    scratch.diarist("it", 7, "").towbar("replay r --with it").expect(1).says("but not the faults");
}

/// 100 mods. `m40` needs `m10`, and faults if the Scout is heavy, which `m73` makes it.
fn crowd() -> Scratch {
    let scratch = Scratch::new();
    let ids = Vec::from_iter((0..100).map(|number| format!("m{number}")));
    ids.iter().for_each(|id| _ = scratch.manifest(id, ""));
    let weighs = r#"world_Object player; tb_str mass; TB_TRY(world_Object_find(tb_text("Player"), &player));
        TB_TRY(world_Object_get(player, tb_text("body"), tb_text("/mass"), &mass));
        if (mass.data[0] == '7') __builtin_trap();"#;
    scratch.build("m40", C, None, &ticking(C, weighs));
    scratch.manifest("m40", r#""dependencies": {"m10": "*"},"#);
    scratch.write(
        "m73/m73_res/patches/Vehicles/Scout.patch",
        r#"{"components": {"body": {"mass": 7000}}}"#,
    );
    scratch.towbar(&format!("mods install {}", ids.join(" "))).expect(0);
    scratch
}

fn blamed(scratch: &Scratch, arguments: &str) -> (Value, u64) {
    let mut found = scratch.towbar(&format!("bisect {arguments} --json")).expect(0).json();
    (found["mods"].take(), found["tries"].as_u64().unwrap())
}

#[test]
fn bisect_finds_one_culprit_among_100_and_a_pair_with_its_dependency() {
    let scratch = crowd();
    let profile = scratch.read("home/profiles/default.json");
    scratch.towbar("run --ticks 3 --record r").expect(1);
    assert_eq!(blamed(&scratch, "r"), (json!(["m10", "m40", "m73"]), 9));
    assert_eq!(scratch.read("home/profiles/default.json"), profile);

    scratch.towbar("mods disable m40").expect(0);
    scratch.towbar("run --ticks 3 --record r").expect(0);
    scratch.towbar("bisect r").expect(2).says("no such fault");
    let light =
        r#"{"tick": 1, "object": "Player", "component": "body", "field": "/mass", "below": 5000}"#;
    scratch.write("light.scenario", format!(r#"{{"steps": [{light}]}}"#));
    let (mods, tries) = blamed(&scratch, "r --scenario light.scenario");
    assert!(mods == json!(["m73"]) && tries <= 9, "{mods} in {tries}");
    let ran = scratch.towbar("bisect --scenario light.scenario");
    assert_eq!(ran.expect(0).says("try 2, with 49 of 99 mods").stdout, "To blame: m73\n");
}

#[test]
fn a_native_crash_leaves_a_replay_that_bisect_can_use() {
    let scratch = crowd();
    assert_eq!(scratch.towbar("run --ticks 3 --native --record r").status, None);
    scratch.towbar("replay r").expect(1).says("crashed or was killed").says("m40 1.0 was stopped");
    assert_eq!(blamed(&scratch, "r --native").0, json!(["m10", "m40", "m73"]));
}

#[test]
fn trying_a_mod_reports_its_faults_conflicts_and_cost_and_installs_nothing() {
    let scratch = Scratch::new();
    let patch = |id: &str| {
        let path = format!("{id}/{id}_res/patches/Vehicles/Scout.patch");
        scratch.write(&path, r#"{"components": {"body": {"mass": 900}}}"#);
    };
    scratch.diarist("brittle", 5, "").talker("sound").diarist("late", 100, "");
    ["brittle", "sound"].into_iter().for_each(patch);
    scratch.towbar("mods install brittle").expect(0);
    let ran = scratch.towbar("mods try sound --seconds 1");
    ran.expect(0).says("cost: sound takes").says("body/mass: sound wins over brittle");
    scratch
        .towbar("mods try late --seconds 2")
        .expect(1)
        .says("fault: late does not run: in server_tick");
    scratch
        .wat("sulky", r#"(func (export "stop") unreachable)"#)
        .towbar("mods try sulky --seconds 0")
        .expect(1)
        .says("in stop");
    scratch.write("junk.zip", "no zip").towbar("mods try junk.zip").expect(2).says("junk.zip");
    assert_eq!(scratch.listed(), "+brittle@1.0");
}

#[test]
fn the_mod_of_the_level_is_not_blamed_for_being_played_in() {
    let scratch = Scratch::with_level("");
    scratch.diarist("brittle", 3, "").run_level("brittle --ticks 5 --record r").expect(1);
    scratch.towbar("bisect r").expect(0).says("To blame: brittle");
}

#[test]
fn a_replay_of_a_script_names_its_vm_and_plays_on_either_runtime() {
    let scratch = Scratch::new();
    let shove =
        "Body.cast(Object.find('Player')):add_angular_impulse(vector.one * math.random(99))";
    scratch.luau("moon", &format!("return {{ server_tick = function() {shove} end }}"));
    scratch.towbar("run moon --ticks 30 --seed 5 --runtime wamr --record r").expect(0);
    let replay = towbar_harness::Replay::open(&scratch.path("r")).unwrap();
    assert_eq!(replay.mods()[0].interpreter.as_deref(), towbar::interpreter_build("luau").ok());
    scratch.towbar("replay r --runtime wasmtime").expect(0).says("Ran 30 ticks");
    scratch.towbar("determinism moon --ticks 10 --saves").expect(0);
}
