//! Times contestants in turns, so that a noisy machine slows them all alike, and prints how they
//! compare. A ratio is taken within each round.

use std::env;
use std::ffi::OsString;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

/// Work that can be done a given number of times.
pub type Contestant<'a> = Box<dyn FnMut(u32) + 'a>;

/// One figure from each round.
#[derive(Clone, Default)]
pub struct Rounds(pub Vec<f64>);

impl Rounds {
    fn percentile(&self, percent: usize) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[((sorted.len() - 1) * percent + 50) / 100]
    }

    pub fn median(&self) -> f64 {
        self.percentile(50)
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self(self.0.iter().map(|figure| figure * factor).collect())
    }

    pub fn over(&self, other: &Self) -> Ratio {
        Ratio(Self(self.0.iter().zip(&other.0).map(|(one, other)| one / other).collect()))
    }
}

/// It prints as its median, with its 10th and 90th percentiles.
pub struct Ratio(Rounds);

impl std::fmt::Display for Ratio {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [low, median, high] = [10, 50, 90].map(|percent| self.0.percentile(percent));
        let places = (2.0 - median.log10().floor()).clamp(0.0, 4.0) as usize;
        f.pad(&format!("{median:.places$}x ({low:.places$} to {high:.places$})"))
    }
}

impl Ratio {
    pub fn print_aim(&self, what: &str, at_most: f64) {
        let verdict = if self.0.median() <= at_most { "holds" } else { "MISSED" };
        println!("  aim: {what:<52}{self:>28}, at most {at_most}x: {verdict}");
    }
}

/// The nanoseconds that each takes to do its work once.
pub fn race(rounds: u32, repeats: u32, contestants: &mut [Contestant<'_>]) -> Vec<Rounds> {
    let mut times = vec![Rounds::default(); contestants.len()];
    for _ in 0..rounds {
        for (contestant, times) in contestants.iter_mut().zip(&mut times) {
            // The others have had the caches meanwhile.
            contestant(repeats.div_ceil(10));
            let began = Instant::now();
            contestant(repeats);
            times.0.push(began.elapsed().as_nanos() as f64 / f64::from(repeats));
        }
    }
    times
}

/// Runs this program with each list of arguments, and gathers each figure that it prints. In one
/// process, only the later runs would find their memory mapped already.
pub fn in_new_processes<const N: usize>(
    rounds: u32,
    runs: [Vec<OsString>; N],
) -> Result<[Vec<Rounds>; N]> {
    let mut all = [const { Vec::<Rounds>::new() }; N];
    for _ in 0..rounds {
        for (arguments, gathered) in runs.iter().zip(&mut all) {
            let ran = Command::new(env::current_exe()?).args(arguments).output()?;
            ensure!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
            let figures: Vec<f64> = serde_json::from_slice(&ran.stdout)?;
            gathered.resize(figures.len(), Rounds::default());
            gathered.iter_mut().zip(figures).for_each(|(rounds, figure)| rounds.0.push(figure));
        }
    }
    Ok(all)
}

/// Each row's median, and its ratio to the first row.
pub fn print_table<'a>(title: &str, rows: impl IntoIterator<Item = (&'a str, &'a Rounds)>) {
    println!("\n{title}");
    let mut first = None;
    for (name, rounds) in rows {
        let ratio = rounds.over(first.get_or_insert(rounds));
        println!("  {name:<44}{:>13.2}{ratio:>28}", rounds.median());
    }
}

pub fn milliseconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1e3
}

pub fn resident_kib() -> Result<f64> {
    let memory = memory_stats::memory_stats().context("the system does not tell its memory")?;
    Ok(memory.physical_mem as f64 / 1024.0)
}
