//! Flies the Flying Scout with a built command, to show that the build works.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

const FLIGHT: &str =
    "--avatar Vehicles/FlyingScout --hold vehicle.mod@60..400 --ticks 400 --watch Player --json";

/// Gives the world's hash at the end. `back_end` is what must have run the mod, given the `flags`.
pub fn fly(mut towbar: Command, scout: &Path, flags: &str, back_end: &str) -> Result<String> {
    towbar.arg("run").arg(scout).args(FLIGHT.split(' ')).args(flags.split(' '));
    let output = towbar.stderr(Stdio::inherit()).output().context("cannot start the command")?;
    ensure!(output.status.success(), "the flight with {flags} failed ({})", output.status);
    let report: Value = serde_json::from_slice(&output.stdout)?;
    let height = report["objects"]["Player"]["position"][1].as_f64().unwrap_or_default();
    let (ran_on, hash) = (&report["mods"][0]["backend"], &report["world_hash"]);
    ensure!(ran_on == back_end, "the Scout ran on {ran_on}, and not on {back_end}");
    ensure!(height > 20.0, "the Scout rose to only {height} m on {back_end}");
    let hash = hash.as_str().context("the report has no hash")?;
    println!("With {flags}, the Scout rose to {height:.1} m. The world's hash is {hash}");
    Ok(hash.into())
}
