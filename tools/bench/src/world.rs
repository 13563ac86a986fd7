//! How loading, ticking, memory and saves grow with the number of objects that have behaviour.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use towbar::catalog::Plan;
use towbar::catalog::sealed::SAVE;
use towbar::{Prepared, Side};
use towbar_harness::{Game, Session, Setup};
use towbar_sandbox::Sandbox;

use crate::race::{in_new_processes, print_table, race, resident_kib};

/// The argument with which this program calls [`measure_once`].
pub const ONCE: &str = "--world-once";

const SIZES: [usize; 2] = [1_000, 10_000];
const FIGURES: [&str; 6] =
    ["load, ms", "tick, ms", "resident KiB", "save, ms", "load the save, ms", "KiB of the save"];
const ROUNDS: u32 = 7;
const TICKS: u32 = 15;

/// Reads its object's position, and moves it up or down.
const SCRIPT: &str = r#"(module
  (import "rusting" "entity" (func $entity (result i64)))
  (import "rusting" "get" (func $get (param i64 i32 i32 i32 i32 i32 i32) (result i32)))
  (import "rusting" "set" (func $set (param i64 i32 i32 i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (global $turn (mut i32) (i32.const 0))
  (data (i32.const 0) "transform") (data (i32.const 16) "/position/1") (data (i32.const 32) "01")
  (func (export "update") (param f32)
    (drop (call $get (call $entity) (i32.const 0) (i32.const 9) (i32.const 16) (i32.const 9) (i32.const 64) (i32.const 64)))
    (global.set $turn (i32.eqz (global.get $turn)))
    (drop (call $set (call $entity) (i32.const 0) (i32.const 9) (i32.const 16) (i32.const 11)
      (i32.add (i32.const 32) (global.get $turn)) (i32.const 1)))))"#;

pub const LEVEL: &str = "crowd_res/Crowd.scene";

pub fn with_spinner() -> Value {
    json!({ "subject.spinner": {} })
}

pub fn with_script() -> Value {
    json!({ "rusting.script": { "module": "crowd_res/bob.wat" } })
}

pub fn write_crowd(folder: &Path, count: usize, components: &Value) -> Result<()> {
    let entity = |number: usize| {
        let transform = json!({ "position": [number % 100, 0, number / 100] });
        json!({ "name": format!("Object {number}"), "transform": transform, "components": components })
    };
    let scene = json!({ "entities": Vec::from_iter((0..count).map(entity)) });
    fs::create_dir_all(folder.join("crowd_res"))?;
    fs::write(folder.join("mod.json"), r#"{"id": "crowd", "version": "1"}"#)?;
    fs::write(folder.join(LEVEL), scene.to_string())?;
    Ok(fs::write(folder.join("crowd_res/bob.wat"), SCRIPT)?)
}

/// Each of [`FIGURES`], for both sides together.
pub fn measure_once(mods: &[String]) -> Result<Vec<f64>> {
    let prepared =
        Prepared::with_options(&Plan::of_paths(mods), Sandbox::api(), Sandbox::options());
    let mut setup = Setup::default();
    setup.level = Some(LEVEL.into());
    let (before, began) = (resident_kib()?, Instant::now());
    let mut session = Session::start(&prepared, &setup)?;
    // Scripts are instantiated in their first tick.
    session.tick()?;
    let load = began.elapsed().as_secs_f64();
    let tick = |ticks: u32| (0..ticks).for_each(|_| session.tick().expect("the sandbox ticks"));
    let tick = race(TICKS, 1, &mut [Box::new(tick)])[0].median();
    let (after, log) = (resident_kib()?, session.take_log());
    ensure!(log.is_empty() && session.mods_that_are_out().is_empty(), "{log:?}");
    let (began, hash) = (Instant::now(), |game: &mut Sandbox| game.world_hash());
    let file = SAVE.pack(&session.save()?)?;
    let (save, began) = (began.elapsed().as_secs_f64(), Instant::now());
    setup.save = Some(SAVE.unpack(&file)?);
    let mut loaded = Session::start(&prepared, &setup)?;
    loaded.tick()?;
    let restore = began.elapsed().as_secs_f64();
    session.tick()?;
    ensure!(loaded.with_game(Side::Server, hash) == session.with_game(Side::Server, hash));
    Ok(vec![
        load * 1e3,
        tick / 1e6,
        after - before,
        save * 1e3,
        restore * 1e3,
        file.len() as f64 / 1024.0,
    ])
}

pub fn report(subject: &Path) -> Result<()> {
    for (kind, components) in [("component", with_spinner()), ("script", with_script())] {
        let folder = tempfile::tempdir()?;
        let crowds = SIZES.map(|size| folder.path().join(size.to_string()));
        for (crowd, size) in crowds.iter().zip(SIZES) {
            write_crowd(crowd, size, &components)?;
        }
        let runs = crowds.map(|crowd| vec![ONCE.into(), subject.into(), crowd.into()]);
        let [few, many] = in_new_processes(ROUNDS, runs)?;
        for (what, (few, many)) in FIGURES.iter().zip(few.iter().zip(many)) {
            let title = format!("Objects with a {kind}: {what}");
            print_table(&title, [("1,000 objects", few), ("10,000 objects", &many)]);
        }
    }
    Ok(())
}
