//! `towbar determinism`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;
use towbar::catalog::Plan;
use towbar::catalog::text::Inert;
use towbar::{Backend, Determinism, Limits, Options};
use towbar_build::{Building, Targets, Workbench};
use towbar_harness::{AnyGame, Difference, Hold, Launcher, Play, Scenario, Setup};

use crate::company::Company;
use crate::cores::Cores;
use crate::output::{Outcome, Output, inert};
use crate::{Global, Passed};

const TICKS: u64 = 600;

#[derive(Args)]
pub struct Compare {
    /// Mod projects or built mods, in load order [default: the active profile]
    #[arg(value_name = "MOD")]
    mods: Vec<PathBuf>,
    /// Compare native code too. It can do anything on this computer
    #[arg(long)]
    native: bool,
    /// Compare with a game that is saved and loaded at every tick, to find the state that a mod forgets
    #[arg(long)]
    saves: bool,
    #[command(flatten)]
    company: Company,
    /// How far results must repeat: off, local or cross-platform
    #[arg(long, default_value = "local", value_name = "LEVEL")]
    determinism: Determinism,
    #[command(flatten)]
    pub passed: Passed,
    #[command(flatten)]
    run: OwnRun,
}

#[derive(Args)]
#[command(next_help_heading = "A run of your own, in place of the mods' scenarios")]
struct OwnRun {
    /// How many ticks to run [default: 600]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// The resource path of the level
    #[arg(long, value_name = "PATH")]
    level: Option<String>,
    /// The blueprint of the player's object
    #[arg(long, value_name = "BLUEPRINT")]
    avatar: Option<String>,
    /// Hold an input action, always or from one tick up to another
    #[arg(long, value_name = "ACTION[@FROM..TO]")]
    hold: Vec<Hold>,
    /// The seed of the mods' random numbers [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

/// One way of running the mods.
struct Way {
    name: String,
    plan: Plan,
    options: Options,
    cores: Cores,
    /// Whether it goes on from a save before each tick.
    saves: bool,
}

/// A scenario with its name and its mod's id.
type Run = (String, String, Scenario);

impl Compare {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        let game = &*global.game()?.launcher()?;
        ensure!(
            self.determinism != Determinism::Off,
            "with determinism off, no two runs need be the same"
        );
        let targets = Targets::with_native(self.native);
        let bench = self.company.bench(&self.mods, global, Building::Release(targets), output)?;
        let (mut notes, scratch) = (Vec::new(), tempfile::tempdir()?);
        if bench.mods.is_empty() {
            notes.push("the active profile has no mod on; name a project to compare it".into());
        }
        let debug = (bench.has_projects() && !self.saves).then(|| {
            self.company.bench(&self.mods, global, Building::Debug(targets, scratch.path()), output)
        });
        let ways = self.ways(game, &bench, debug.transpose()?, &mut notes)?;
        notes.iter().for_each(|note| output.aside(format_args!("note: {note}")));
        let mut results = Vec::new();
        for run in self.runs(&bench)? {
            for other in &ways[1..] {
                let (ticks, difference) = compare(game, &run, [&ways[0], other])?;
                let pair = format!("{}: {} and {}", Inert(&run.0), ways[0].name, other.name);
                match &difference {
                    Some(difference) => {
                        output.line(format_args!("DIFFERENT {pair}\n    {difference}"))
                    }
                    None => output.line(format_args!("same      {pair}, for {ticks} ticks")),
                }
                results.push(json!({ "run": run.0, "compared": [ways[0].name, other.name], "ticks": ticks, "difference": difference }));
            }
        }
        if self.saves && results.iter().any(|result| !result["difference"].is_null()) {
            output.line(
                "help: keep what that depends on in a field, or hand it over in `save` and `load`",
            );
        }
        let is_same = results.iter().all(|result| result["difference"].is_null());
        Outcome::new(is_same, json!({ "results": results, "notes": notes }))
    }

    /// The first is the one that the rest are compared with.
    fn ways(
        &self,
        game: &dyn Launcher,
        bench: &Workbench,
        debug: Option<Workbench>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Way>> {
        let options = game.options().determinism(self.determinism).without_advice();
        let way = |(back_end, plan): (Backend, Plan), more: &str, options: &Options| Way {
            name: format!("{back_end}{more}"),
            plan,
            options: options.clone(),
            cores: Cores::All,
            saves: false,
        };
        let mut left_out = Vec::new();
        let built = bench.back_ends(self.native, self.determinism, &mut left_out);
        ensure!(!built.is_empty(), "there is nothing to run without --native");
        if self.saves {
            // Each load of a native library takes memory for good.
            notes.push(format!("with --saves, only {} is compared", built[0].0));
            let saved =
                Way { saves: true, ..way(built[0].clone(), " saved at every tick", &options) };
            return Ok(vec![way(built[0].clone(), "", &options), saved]);
        }
        notes.append(&mut left_out);
        let mut ways = Vec::from_iter(built.iter().map(|it| way(it.clone(), "", &options)));
        ways.push(match Cores::one()? {
            Some(cores) => Way { cores, ..way(built[0].clone(), " on one core", &options) },
            None => {
                notes.push("one core cannot be compared with two here, so a second run is".into());
                way(built[0].clone(), " again", &options)
            }
        });
        match debug {
            Some(debug) => {
                let built = debug.back_ends(self.native, self.determinism, &mut Vec::new());
                ways.extend(
                    built
                        .into_iter()
                        .filter(|it| it.0 != Backend::Wasmtime)
                        .map(|it| way(it, " in debug", &options.clone().limits(roomy()))),
                );
            }
            None => notes
                .push("debug builds are left out, since no mod is a project with source".into()),
        }
        Ok(ways)
    }

    fn runs(&self, bench: &Workbench) -> Result<Vec<Run>> {
        let OwnRun { ticks, level, avatar, hold, seed } = &self.run;
        let mut runs = Vec::new();
        if ticks.or(*seed).is_none()
            && level.as_ref().or(avatar.as_ref()).is_none()
            && hold.is_empty()
        {
            for found in &bench.mods {
                for (name, scenario) in found.scenarios()? {
                    runs.push((format!("{}/{name}", found.id), found.id.clone(), scenario?));
                }
            }
        }
        if runs.is_empty() {
            let mut setup = Setup::default();
            (setup.level, setup.avatar) = (level.clone(), avatar.clone());
            runs.push((
                "run".into(),
                String::new(),
                Scenario::holding(setup, seed.unwrap_or(0), hold, ticks.unwrap_or(TICKS)),
            ));
        }
        Ok(runs)
    }
}

/// Unoptimised code needs far more fuel for the same work.
fn roomy() -> Limits {
    let mut limits = Limits::default();
    (limits.fuel, limits.max_fuel, limits.total_fuel) =
        (limits.fuel * 100, limits.max_fuel * 100, limits.total_fuel * 100);
    limits
}

/// How many ticks ran, and what differed then.
fn compare(
    game: &dyn Launcher,
    (_, id, scenario): &Run,
    ways: [&Way; 2],
) -> Result<(u64, Option<Difference>)> {
    let start = |way: &Way| -> Result<Play<'_, AnyGame>> {
        let prepared = way
            .cores
            .in_pool(|| scenario.prepare_for(game, way.plan.clone(), id, way.options.clone()))?;
        if let Some((found, problem)) =
            prepared.mods().iter().find_map(|it| Some((it.id(), it.skipped()?)))
        {
            return Err(problem.clone().within(format_args!("{found} was skipped")).into());
        }
        way.cores.run(|| Play::launch(scenario, &*prepared, None))?.map_err(inert)
    };
    let (mut one, mut other) = (start(ways[0])?, start(ways[1])?);
    loop {
        let difference = Difference::between([&mut one, &mut other]).map_err(inert)?;
        if difference.is_none() && ways[1].saves {
            other.save_and_load().map_err(inert)?;
        }
        let mut advance = || -> Result<bool> {
            Ok(one.advance().map_err(inert)?
                & ways[1].cores.run(|| other.advance())?.map_err(inert)?)
        };
        if difference.is_some() || !advance()? {
            return Ok((one.session().ticks(), difference));
        }
    }
}
