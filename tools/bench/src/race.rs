//! Times several contestants in turns, so that a noisy machine slows them all alike.

use std::env;
use std::ffi::OsString;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

/// Work that can be done a given number of times.
pub type Contestant<'a> = Box<dyn FnMut(u32) + 'a>;

/// What doing the work once costs.
#[derive(Clone, Copy)]
pub struct Cost {
    /// In the quickest round.
    pub nanoseconds: f64,
    /// In the last round, when every buffer has its size.
    pub allocations: f64,
}

pub fn race<const N: usize>(
    rounds: u32,
    repeats: u32,
    mut contestants: [Contestant<'_>; N],
) -> [Cost; N] {
    let mut costs = [Cost { nanoseconds: f64::INFINITY, allocations: 0.0 }; N];
    for _ in 0..rounds {
        for (contestant, cost) in contestants.iter_mut().zip(&mut costs) {
            let began = Instant::now();
            let heap = allocation_counter::measure(|| contestant(repeats));
            let elapsed = began.elapsed();
            let each = |total: f64| total / f64::from(repeats);
            cost.nanoseconds = cost.nanoseconds.min(each(elapsed.as_nanos() as f64));
            cost.allocations = each(heap.count_total as f64);
        }
    }
    costs
}

/// Runs this program with each list of arguments, and keeps the least of each figure that it prints.
/// In one process, only the later runs would find their memory mapped already.
pub fn least_in_new_processes<const N: usize>(
    rounds: u32,
    runs: [Vec<OsString>; N],
) -> Result<[Vec<f64>; N]> {
    let mut least = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (arguments, least) in runs.iter().zip(&mut least) {
            let ran = Command::new(env::current_exe()?).args(arguments).output()?;
            ensure!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
            let figures: Vec<f64> = serde_json::from_slice(&ran.stdout)?;
            least.resize(figures.len(), f64::INFINITY);
            least.iter_mut().zip(figures).for_each(|(least, figure)| *least = least.min(figure));
        }
    }
    Ok(least)
}
