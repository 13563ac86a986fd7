//! Saves, and a mod's data through faults.

use towbar_fixtures::ModFolder;

use super::run;
use crate::support::{RUNTIMES, Scratch, texts};

const SERVE: &str = "serve --listen 127.0.0.1:0";

impl Scratch {
    /// It earns a coin a tick, and logs its coins as it enters. It traps when it has `limit` of them.
    fn bank(&self, version: &str, limit: u32) -> &Self {
        let code = format!(
            r#"(module (import "core" "log.info" (func $info (param i32 i32)))
            (import "core" "abi.answer" (func $answer (param i32 i32)))
            (import "core" "abi.take" (func $take (param i32 i32 i32)))
            (memory 1) (data (i32.const 0) "\04")
            (func (export "save") (call $answer (i32.const 0) (i32.const 8)))
            (func (export "load") (param i32) (call $take (i32.const 0) (i32.const 64) (i32.const 96)))
            (func (export "enter") (param i32) (local $left i32) (local $at i32)
              (local.set $left (i32.load (i32.const 4))) (local.set $at (i32.const 104))
              (loop (local.set $at (i32.sub (local.get $at) (i32.const 1)))
                (i32.store8 (local.get $at) (i32.add (i32.const 48) (i32.rem_u (local.get $left) (i32.const 10))))
                (br_if 0 (local.tee $left (i32.div_u (local.get $left) (i32.const 10)))))
              (call $info (local.get $at) (i32.sub (i32.const 104) (local.get $at))))
            (func (export "server_tick") (param f32)
              (if (i32.ge_u (i32.load (i32.const 4)) (i32.const {limit})) (then unreachable))
              (i32.store (i32.const 4) (i32.add (i32.load (i32.const 4)) (i32.const 1)))))"#
        );
        let manifest = format!(r#"{{"version": "{version}", "sides": ["server"]}}"#);
        self.write("bank/mod.json", manifest).write("bank/bank.wat", code)
    }
}

fn coins(scratch: &Scratch, arguments: &str) -> u32 {
    let report = run(scratch, &format!("{arguments} --ticks 0"), 0);
    texts(&report, "bank").last().unwrap().parse().unwrap()
}

#[test]
fn a_servers_world_is_replaced_by_no_other_game() {
    let scratch = Scratch::new();
    scratch.towbar(&format!("{SERVE} --ticks 6")).expect(0);
    run(&scratch, "--load server --ticks 1 --save server", 0);
    scratch.towbar("run --ticks 1 --save server").expect(2).says("is a server's world");
    scratch.towbar(&format!("{SERVE} --ticks 1")).expect(0).says("Going on from the save");
    scratch.towbar("saves list").says("server: tick 8");
    scratch.towbar(&format!("{SERVE} --load server:1 --ticks 20")).expect(0);
    scratch.towbar(&format!("{SERVE} --ticks 1")).expect(0);
    scratch.towbar("saves list").says("server: tick 27").says("server:3: tick 8");
}

#[test]
fn a_save_is_deleted_and_restored_and_so_is_an_earlier_one() {
    let scratch = Scratch::new();
    run(&scratch, "--ticks 1 --save trip", 0);
    run(&scratch, "--load trip --ticks 1 --save trip", 0);
    scratch.towbar("saves delete Trip").expect(0).says("towbar saves restore");
    scratch.towbar("run --load trip").expect(2).says("can be restored");
    scratch.towbar("saves restore trip").expect(0);
    scratch.towbar("saves list").says("trip: tick 2").says("trip.previous: tick 1");
    scratch.towbar("saves restore trip.previous").expect(0);
    scratch.towbar("saves list").says("trip: tick 1").says("trip.previous: tick 2");
}

#[test]
fn a_bad_update_is_undone_however_often_the_game_was_saved_with_it() {
    let scratch = Scratch::new();
    scratch.bank("1.0", 9999).hoarder("1.0", "").towbar("mods install bank hoarder").expect(0);
    run(&scratch, "--ticks 120 --save s", 0);
    scratch.bank("1.1", 0).towbar("mods install bank").expect(0);
    (0..12).for_each(|_| _ = run(&scratch, "--load s --ticks 5 --save s", 1));
    scratch.towbar("mods rollback bank").expect(0);
    assert_eq!(coins(&scratch, "--load s"), 120);
    let hoard = |from| super::watched(&scratch, from, "Hoard")["components"]["hoarder.sack"].take();
    assert_eq!(hoard("--load s --ticks 0"), hoard("--ticks 180"));
    scratch.towbar("saves list").says("s:1: tick 120, mods: bank 1.0");
}

#[test]
fn an_update_that_spoils_the_data_is_undone_and_going_back_is_undone_too() {
    let scratch = Scratch::new();
    run(scratch.bank("1.0", 9999), "bank --ticks 10 --save s", 0);
    run(scratch.bank("1.1", 9999), "bank --load s --ticks 50 --save s", 0);
    run(scratch.bank("1.0", 9999), "bank --load s --ticks 1 --save s", 0);
    assert_eq!(coins(&scratch, "bank --load s"), 11);
    assert_eq!(coins(scratch.bank("1.1", 9999), "bank --load s"), 60);
}

#[test]
fn a_fault_takes_at_most_ten_seconds_and_the_same_on_each_runtime() {
    let scratch = Scratch::new();
    let kept = RUNTIMES.map(|runtime| {
        let ran =
            scratch.bank("1.0", 1500).towbar(&format!("run bank --ticks 1600 --save s {runtime}"));
        let kept = coins(&scratch, "bank --load s");
        ran.expect(1).says(&format!("it lacks the last {} ticks", 1500 - kept));
        kept
    });
    assert!(kept[0] == kept[1] && kept[0] >= 900, "{kept:?}");
    scratch.towbar("saves show s").says("The data of bank lacks its last");
}

#[test]
fn data_that_cannot_be_kept_fails_every_command() {
    let scratch = Scratch::new();
    scratch.hoarder("1.0", "mute");
    for command in [
        "run hoarder --ticks 2 --save s",
        "run hoarder --ticks 600",
        "serve hoarder --listen 127.0.0.1:0 --ticks 2",
        "mods try hoarder --seconds 0",
    ] {
        scratch.towbar(command).expect(1).says("it cannot say");
    }
    let writer = r#"(import "core" "storage.set" (func $set (param i32 i32 i32 i32) (result i32)))
        (memory 1) (data (i32.const 0) "key") (func (export "server_tick") (param f32)
          (drop (call $set (i32.const 0) (i32.const 3) (i32.const 0) (i32.const 3))))"#;
    scratch.wat("writer", writer).write("home/storage/writer/lock/in the way", "");
    for command in ["run writer", "serve writer --listen 127.0.0.1:0 --no-save"] {
        scratch.towbar(&format!("{command} --ticks 2")).expect(1).says("storage");
    }
    std::fs::remove_dir_all(scratch.path("home/storage")).unwrap();
    let report = run(scratch.write("home/storage", "no folder"), "writer --ticks 2", 1);
    assert!(report["failed_writes"]["writer"].is_string(), "{report}");
}

#[test]
fn a_mod_that_cannot_load_is_no_difference() {
    let scratch = Scratch::new();
    run(&scratch, "--ticks 1 --save s", 0);
    scratch.wat("broken", r#"(import "core" "no.such" (func))"#).towbar("mods install broken");
    assert_eq!(
        scratch.towbar("saves show s --json").expect(0).json()["mismatches"],
        serde_json::json!([])
    );
    assert!(!scratch.towbar("run --load s --ticks 1").stderr.contains("not in the save"));
}
