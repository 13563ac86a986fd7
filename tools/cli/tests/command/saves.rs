//! Saves: going on from one, and what becomes of a mod's data while the mod is away.

use rmpv::Value as Packed;
use serde_json::Value;
use towbar::catalog::{Saves, sealed};
use towbar_fixtures::{HOARDER, ModFolder};

use crate::support::{BACK_ENDS, Scratch, built, texts};

fn run(scratch: &Scratch, arguments: &str, status: i32) -> Value {
    scratch.towbar(&format!("run {arguments} --json")).expect(status).json()
}

fn hash(scratch: &Scratch, arguments: &str) -> Value {
    run(scratch, arguments, 0)["world_hash"].take()
}

#[test]
fn going_on_from_a_save_is_as_never_having_stopped_on_any_back_end() {
    let scratch = Scratch::new();
    scratch.hoarder("1.0", "").copy(&built("mods/flyingscout"));
    let game = "hoarder flyingscout --hold vehicle.mod@20..90 --hold vehicle.left@50..51";
    let start = "--avatar Vehicles/FlyingScout --seed 7";
    let whole = hash(&scratch, &format!("{game} {start} --ticks 120"));
    for (saver, loader) in BACK_ENDS.into_iter().zip(BACK_ENDS.into_iter().cycle().skip(1)) {
        hash(&scratch, &format!("{game} {start} --ticks 51 --save half {saver}"));
        let report = run(&scratch, &format!("{game} --load half --ticks 69 {loader}"), 0);
        assert_eq!([&report["world_hash"], &report["ticks"]], [&whole, &69.into()]);
        let entered = ["entered for reason 1 with 3051", "entered for reason 1 with 0"];
        assert_eq!(texts(&report, "hoarder"), entered);
    }
}

#[test]
fn the_examples_forget_nothing_and_a_mod_that_does_is_shown_where() {
    let scratch = Scratch::new();
    built("mods/neighbours");
    for (id, flags) in [
        ("truck", "--level truck_res/levels/Gateway.scene --hold vehicle.forward --ticks 120"),
        ("doors", "--level doors_res/levels/Corridor.scene --hold vehicle.forward --ticks 150"),
        ("swarm", "--level swarm_res/levels/Garden.scene --ticks 5"),
    ] {
        let path = built(&format!("mods/{id}"));
        scratch.towbar(&format!("determinism {} --saves {flags}", path.display())).expect(0);
    }
    let check = "determinism hoarder --saves --ticks 20";
    scratch.hoarder("1.0", "").towbar(check).expect(0).says("saved at every tick, for 20 ticks");
    let ran = scratch.hoarder("1.0", "forgets").towbar(check);
    ran.expect(1).says("in tick 1, on the server, `hoarder.sack/coins` of `hoarder#1`");
}

#[test]
fn a_mods_data_lies_dormant_until_it_returns_or_is_purged() {
    let scratch = Scratch::new();
    scratch.hoarder("1.0", "").talker("other");
    let saved = hash(&scratch, "hoarder --ticks 40 --save a");
    let ran = scratch.towbar("run other --load a --ticks 0 --save a --watch Hoard");
    ran.expect(0).says("hoarder 1.0 is in the save, but will not load").says("no such object");
    hash(&scratch, "other --load a --ticks 0 --save a");
    assert_eq!(hash(&scratch, "hoarder --load a --ticks 0"), saved);
    let back = scratch.towbar("run other hoarder --load a --ticks 0").stderr;
    assert_eq!(back, "warning: hoarder 1.0 is back, and gets its dormant data\n");

    hash(&scratch, "other --load a --ticks 100 --save b");
    let coins = |arguments: &str| {
        let mut report = run(&scratch, &format!("hoarder {arguments} --watch Hoard"), 0);
        report["objects"]["Hoard"]["components"]["hoarder.sack"].take()
    };
    assert_eq!(coins("--load b --ticks 40"), coins("--ticks 80"));

    scratch.towbar("saves show b").expect(0).says("Dormant: hoarder 1.0");
    scratch.towbar("saves purge b horder").expect(2).says("did you mean `hoarder`");
    scratch.towbar("saves purge b --dormant").expect(0).says("b.previous");
    scratch.towbar("saves show b").expect(0).says("Mods: other 1.0\nDormant: none");
    assert_eq!(coins("--load b --ticks 0")["coins"], 0);
    assert_eq!(coins("--load b.previous --ticks 0"), coins("--load a --ticks 0"));
}

#[test]
fn data_that_a_mod_cannot_take_is_left_as_it_was_with_the_mod_off() {
    let scratch = Scratch::new();
    let saved = hash(scratch.hoarder("2.0", ""), "hoarder --ticks 20 --save a");
    let refused = |cause: &str| {
        let row = run(&scratch, "hoarder --load a --ticks 0 --save a", 1)["mods"][0].take();
        assert!(
            row["fault"]["kind"] == "data" && row["reason"].to_string().contains(cause),
            "{row}"
        );
        assert_eq!(hash(scratch.hoarder("2.0", ""), "hoarder --load a --ticks 0"), saved);
    };
    scratch.hoarder("1.9", "");
    refused("data of its later version 2.0");
    scratch.hoarder("3.0", "picky");
    refused("could not take the data of its version 2.0: 2.0 is too old");
    scratch.hoarder("3.0", "shy");
    refused("on the client at tick 20, it could not take");
    scratch
        .hoarder("2.0", "mute")
        .towbar("run hoarder --load a --ticks 0 --save a")
        .expect(1)
        .says("cannot say");
    assert_eq!(
        texts(&run(&scratch, "hoarder --load a --ticks 0", 0), "hoarder")[0],
        "entered for reason 1 with 1020"
    );
    let renamed = HOARDER.replace("coins", "gold");
    scratch.hoarder_from(&renamed, "3.0", "");
    refused("`hoarder.sack` had a field `coins`, and no migration");

    let migrated = renamed.replace("(Sack, gold)", r#"(Sack, gold, .renamed_from = "coins")"#);
    let sack = |scratch: &Scratch| {
        let mut report = run(scratch, "hoarder --load a --ticks 5 --watch Hoard", 0);
        report["objects"]["Hoard"]["components"]["hoarder.sack"].take()
    };
    let coins = sack(&scratch)["coins"].take();
    assert_eq!(sack(scratch.hoarder_from(&migrated, "3.0", ""))["gold"], coins);
}

#[test]
fn a_script_goes_on_with_its_memory_even_after_a_time_without_its_mod() {
    let counter = r#"(module (import "rusting" "log" (func $log (param i32 i32)))
        (memory (export "memory") 1) (global $at (mut i32) (i32.const 65536))
        (func (export "start") (drop (memory.grow (i32.const 1))))
        (func (export "update") (param f32)
          (i32.store8 (global.get $at) (i32.const 120)) (global.set $at (i32.add (global.get $at) (i32.const 1)))
          (call $log (i32.const 65536) (i32.sub (global.get $at) (i32.const 65536)))))"#;
    let scratch = Scratch::with_level(
        r#"{"name": "It", "components": {"rusting.script": {"module": "m_res/it.wat"}}}"#,
    );
    scratch
        .resource("it.wat", counter)
        .manifest("other", "")
        .run_level("--ticks 2 --save a")
        .expect(0);
    assert_eq!(
        run(&scratch, "other --load a --ticks 5 --save a", 0)["log"],
        Value::Array(Vec::new())
    );
    assert_eq!(
        texts(&run(&scratch, "m --load a --ticks 1", 0), "m"),
        ["[script m_res/it.wat] xxx"]
    );
}

#[test]
fn a_mod_that_is_new_to_a_save_adds_what_its_patches_do() {
    let scratch = Scratch::new();
    hash(scratch.talker("other").copy(&built("mods/speedometer")), "other --ticks 5 --save a");
    let patch = r#"{"components": {"speedometer.dial": {"step": 25}}}"#;
    scratch.write("speedometer/more_res/patches/Vehicles/Scout.patch", patch);
    let report = run(&scratch, "other speedometer --load a --ticks 0 --watch Player", 0);
    assert_eq!(report["objects"]["Player"]["components"]["speedometer.dial"]["step"], 25.0);
}

#[test]
fn matching_a_save_makes_a_profile_with_its_versions_and_order() {
    let scratch = Scratch::new();
    scratch.talker("a").talker("b").talker("c").towbar("mods install a b").expect(0);
    scratch.towbar("run --ticks 1 --save trip").expect(0);
    scratch.write("a/mod.json", r#"{"version": "1.1"}"#).towbar("mods install a c").expect(0);
    scratch.towbar("mods move b 1").expect(0);
    let ran = scratch.towbar("run --load Trip --ticks 0");
    ran.expect(0).says("has a 1.0, not 1.1").says("c 1.0 is not in").says("another order");
    ran.says("run: towbar saves match Trip");
    scratch.towbar("saves match trip").expect(0);
    assert_eq!(scratch.listed(), "+a@1.0 +b@1.0 -c@1.0");
    assert_eq!(scratch.towbar("run --load trip --ticks 0").expect(0).stderr, "");
    scratch.towbar("profile switch default").expect(0);
    assert_eq!(scratch.listed(), "+b@1.0 +a@1.1 +c@1.0");
}

/// As after an update of the physics engine, whose own state is then of no use.
#[test]
fn a_save_from_another_simulation_goes_on_from_its_fields() {
    fn field<'a>(map: &'a mut Packed, name: &str) -> &'a mut Packed {
        let Packed::Map(entries) = map else { panic!("{map}") };
        &mut entries.iter_mut().find(|it| it.0.as_str() == Some(name)).unwrap().1
    }
    let scratch = Scratch::new();
    let game = "truck --level truck_res/levels/Gateway.scene --hold vehicle.forward --watch Player";
    hash(scratch.copy(&built("mods/truck")), &format!("{game} --ticks 60 --save a"));
    let saves = Saves::in_home(scratch.path("home"));
    let mut save: Packed = saves.read("a").unwrap();
    let part = field(field(&mut save, "server"), "game");
    let mut world: Packed = sealed::WORLD.unpack(part.as_slice().unwrap()).unwrap();
    *field(field(&mut world, "physics"), "simulation") = 0.into();
    *field(field(&mut world, "physics"), "solver") = b"another engine's"[..].into();
    *part = sealed::WORLD.pack(&world).unwrap().into();
    saves.write("b", &save).unwrap();
    let [exact, rebuilt] = ["a", "b"].map(|name| {
        let report = run(&scratch, &format!("{game} --load {name} --ticks 30"), 0);
        report["objects"]["Player"]["position"][2].as_f64().unwrap()
    });
    assert!(exact.abs() > 1.0 && (exact - rebuilt).abs() < 0.02, "{exact}, {rebuilt}");
}

#[test]
fn physics_is_whole_in_a_save_made_just_after_a_body_has_gone() {
    let scratch = Scratch::new();
    let remover = r#"(import "world" "Object.find" (func $find (param i32 i32 i32) (result i32)))
        (import "world" "Object.remove_component" (func $remove (param i64 i32 i32) (result i32)))
        (memory 1) (data (i32.const 0) "Ballbody")
        (func (export "save")
          (if (call $find (i32.const 0) (i32.const 4) (i32.const 8)) (then return))
          (drop (call $remove (i64.load (i32.const 8)) (i32.const 4) (i32.const 4))))"#;
    let level = "--level sandbox_res/levels/Playground.scene";
    hash(scratch.wat("remover", remover), &format!("remover {level} --ticks 5 --save a"));
    let report = run(&scratch, "remover --load a --ticks 1 --watch Ball", 0);
    let ball = &report["objects"]["Ball"]["components"];
    assert!(ball["body"].is_null() && ball["collider"].is_object(), "{ball}");
    assert_eq!(report["log"], serde_json::json!([]));
}
