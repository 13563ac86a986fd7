//! A long game with the example mods, in which all that a player can do keeps happening.
//! It needs Linux, to count open files and threads.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fastrand::Rng;
use tempfile::TempDir;
use towbar::catalog::Plan;
use towbar::{Host, Prepared, Side};
use towbar_harness::{Game, Session, Setup};
use towbar_sandbox::{PLAYGROUND, Sandbox};

use crate::race::resident_kib;
use crate::stage::EXAMPLES;

const SAMPLES: u64 = 10;
const TICKS_BETWEEN_EVENTS: u64 = 500;

/// The allocator's own slack moves by a few MiB.
const MEMORY_MAY_GROW: f64 = 1.1;

const ACTIONS: [&str; 7] = [
    "vehicle.forward",
    "vehicle.back",
    "vehicle.left",
    "vehicle.right",
    "vehicle.mod",
    "MouseLeft",
    "C",
];

const LEVELS: [&str; 5] = [
    PLAYGROUND,
    "doors_res/levels/Corridor.scene",
    "horde_res/levels/Siege.scene",
    "ringrace_res/levels/Circuit.scene",
    "truck_res/levels/Gateway.scene",
];

/// What the process holds, in the same level and order each time.
struct Sample {
    resident_mib: f64,
    /// Open files, threads, resources, callbacks and objects.
    counts: [usize; 5],
}

struct Soak {
    game: Session<Sandbox>,
    order: Vec<PathBuf>,
    random: Rng,
    home: TempDir,
    /// Reloads, reorders, faults and saves so far.
    events: [u32; 4],
}

/// Fails if anything that is held has grown between the second sample and the last.
pub fn soak(built: &Path, ticks: u64) -> Result<()> {
    let (mut soak, mut samples) = (Soak::start(built)?, Vec::new());
    println!("    ticks  resident MiB  files, threads, resources, callbacks, objects");
    for number in 1..=SAMPLES {
        while soak.game.ticks() < ticks * number / SAMPLES {
            soak.disturb()?;
            soak.play()?;
        }
        let Sample { resident_mib, counts } = samples.push_mut(soak.sample()?);
        println!("{:>9}  {resident_mib:>12.1}  {counts:?}", soak.game.ticks());
    }
    let [reloads, reorders, faults, saves] = soak.events;
    println!(
        "{reloads} reloads, {reorders} reorders, {faults} faults with a new level, {saves} saves"
    );
    let (early, last) = (&samples[1], &samples[samples.len() - 1]);
    ensure!(last.resident_mib < early.resident_mib * MEMORY_MAY_GROW, "memory has grown");
    ensure!(
        last.counts.iter().zip(early.counts).all(|(&last, early)| last <= early),
        "a count has grown"
    );
    Ok(())
}

impl Soak {
    fn start(built: &Path) -> Result<Self> {
        let (order, home) = (Vec::from(EXAMPLES.map(|id| built.join(id))), tempfile::tempdir()?);
        let plan = Plan::of_paths(&order).in_home(home.path());
        let prepared =
            Prepared::with_options(&plan, Sandbox::api(), Sandbox::options().timing(true));
        let mut setup = Setup::default();
        setup.avatar = Some("Vehicles/FlyingScout".into());
        let game = Session::start(&prepared, &setup)?;
        Ok(Self { game, order, random: Rng::with_seed(1), home, events: [0; 4] })
    }

    fn play(&mut self) -> Result<()> {
        for tick in 0..TICKS_BETWEEN_EVENTS {
            if tick % 20 == 0 {
                let held = Vec::from_iter(ACTIONS.into_iter().filter(|_| self.random.bool()));
                self.game.hold(&held)?;
            }
            self.game.tick()?;
            self.game.with_client(Sandbox::show);
        }
        self.game.take_log();
        let stray = self.game.faults().iter().find(|fault| fault.id != "mayfly");
        ensure!(stray.is_none(), "{stray:?}");
        Ok(())
    }

    fn disturb(&mut self) -> Result<()> {
        let event = self.random.usize(..self.events.len());
        self.events[event] += 1;
        match event {
            0 => {
                let id = EXAMPLES[self.random.usize(..EXAMPLES.len())];
                self.game.reload(&self.game.prepared().restarting(id))?;
                // Now and then, so that both runtimes are at work. A mod that is skipped refuses.
                if self.random.usize(..8) == 0 {
                    self.game.compile(Side::Server, id).ok();
                }
            }
            1 => {
                // A mod that lands before one that it needs is skipped, and later returns.
                self.random.shuffle(&mut self.order);
                self.apply(None)?;
            }
            2 => {
                let level = LEVELS[self.random.usize(..LEVELS.len())];
                self.apply(Some(level))?;
            }
            _ => drop(self.game.save()?),
        }
        Ok(())
    }

    /// With a level, a new build of a mod comes last, which loads it, takes resources and traps.
    fn apply(&mut self, level: Option<&str>) -> Result<()> {
        let mayfly = self.home.path().join("mayfly");
        if let Some(level) = level {
            let code = include_str!("mayfly.wat")
                .replace("LEVEL", level)
                .replace("SIZE", &level.len().to_string())
                .replace("BUILD", &self.game.ticks().to_string());
            fs::create_dir_all(&mayfly)?;
            fs::write(
                mayfly.join("mod.json"),
                r#"{"version": "1.0", "capabilities": ["levels"]}"#,
            )?;
            fs::write(mayfly.join("mayfly.wat"), code)?;
        }
        let plan = Plan::of_paths(self.order.iter().chain(level.map(|_| &mayfly)));
        Ok(self.game.apply(&self.game.prepared().next(&plan.in_home(self.home.path())))?)
    }

    fn sample(&mut self) -> Result<Sample> {
        self.order.sort_by_key(|path| EXAMPLES.iter().position(|id| path.ends_with(id)));
        self.apply(Some(PLAYGROUND))?;
        self.game.hold(&[])?;
        (0..TICKS_BETWEEN_EVENTS).try_for_each(|_| self.game.tick())?;
        let out = self.game.mods_that_are_out();
        ensure!(out.keys().eq(["mayfly"]) && out["mayfly"].contains("unreachable"), "{out:?}");
        let held = |mods: &Host<Sandbox>| {
            let all = mods.mods().map(|(index, _)| mods.status(index));
            all.fold([0, 0], |sum, it| [sum[0] + it.resources as usize, sum[1] + it.callbacks])
        };
        let [server, client] =
            [Side::Server, Side::Client].map(|side| self.game.inspect(side, held));
        let objects = self.game.with_game(Side::Server, |game| game.snapshot().len());
        let [files, threads] = [fs::read_dir("/proc/self/fd")?, fs::read_dir("/proc/self/task")?];
        Ok(Sample {
            resident_mib: resident_kib()? / 1024.0,
            counts: [
                files.count(),
                threads.count(),
                server[0] + client[0],
                server[1] + client[1],
                objects,
            ],
        })
    }
}
