//! What it costs to ask mods for their data as they run.

use std::fs;

use anyhow::{Result, ensure};
use towbar::catalog::Plan;
use towbar::{Host, Prepared, Side, TICK_SECONDS};

use crate::race::{Rounds, milliseconds, print_table};

const ROUNDS: usize = 9;
/// Over 40 minutes of play, so that even the rarest checkpoints come several times.
const TICKS: u32 = 256 * 600;

/// Each with how many bytes its `save` gives, and how many turns of a loop that takes first.
const HOOKS: [(&str, u32, u32); 5] = [
    ("8 bytes", 8, 1),
    ("64 KiB", 64 << 10, 1),
    ("1.8 MB", 1_800_000, 1),
    ("15 MiB", 15 << 20, 1),
    ("8 bytes, for 28 million units of fuel", 8, 3_500_000),
];

/// The time of all the ticks. The module is the same whatever its function is exported as.
fn play(export: &str, bytes: u32, turns: u32) -> Result<f64> {
    let module = format!(
        r#"(module (import "core" "abi.answer" (func $answer (param i32 i32))) (memory 256)
          (func (export "{export}") (local $left i32) (local.set $left (i32.const {turns}))
            (loop (br_if 0 (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
            (i32.store (i32.const 0) (i32.const {bytes}))
            (call $answer (i32.const 0) (i32.add (i32.const 4) (i32.const {bytes})))))"#
    );
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("mod.json"), r#"{"id": "saver", "version": "1"}"#)?;
    fs::write(folder.path().join("saver.wat"), module)?;
    let prepared = Prepared::new(&Plan::of_paths([folder.path()]), towbar::idl::api());
    let mut host = Host::new(Side::Server, &prepared);
    host.start(&mut ());
    let time = milliseconds(|| (0..TICKS).for_each(|_| host.tick(&mut (), TICK_SECONDS)));
    let is_well = host.mods().all(|(index, _)| host.is_running(index));
    ensure!(is_well && host.failed_writes().next().is_none(), "{:?}", host.take_log());
    Ok(time)
}

pub fn report() -> Result<()> {
    let played = Rounds(vec![f64::from(TICKS) * f64::from(TICK_SECONDS) * 1e3; ROUNDS]);
    for (name, bytes, turns) in HOOKS {
        let (mut with, mut without) = (Rounds::default(), Rounds::default());
        for _ in 0..ROUNDS {
            with.0.push(play("save", bytes, turns)?);
            without.0.push(play("stop", bytes, turns)?);
        }
        let title = format!("{TICKS} ticks of a mod that gives {name}, ms");
        print_table(&title, [("with no `save` hook", &without), ("with checkpoints", &with)]);
        let added = Rounds(with.0.iter().zip(&without.0).map(|(one, other)| one - other).collect());
        added.scaled(100.0).over(&played).print_aim("checkpoints / a hundredth of a tick", 1.0);
    }
    Ok(())
}
