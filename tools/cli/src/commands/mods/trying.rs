//! `towbar mods try`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use towbar::catalog::text::{Inert, fold};
use towbar::catalog::{Catalog, Conflict, Edit, Plan};
use towbar::{ModState, ModStatus};
use towbar_harness::{Breakdown, Launcher, ModReport, Report, Setup};

use crate::Passed;
use crate::commands::run::physics_in_words;
use crate::commands::run::staging::BackEnd;
use crate::output::{Outcome, Output, inert};
use crate::player::Player;

#[derive(Args)]
pub struct Try {
    /// A mod's zip or folder
    archive: PathBuf,
    /// How many seconds of play to run, as fast as possible
    #[arg(long, default_value_t = 10, value_name = "N")]
    seconds: u32,
    #[command(flatten)]
    back_end: BackEnd,
    #[command(flatten)]
    pub passed: Passed,
}

/// How a profile has fared.
struct Trial {
    report: Report,
    ticks_per_second: u32,
    conflicts: Vec<Conflict>,
    /// The reason of each mod that is out, or whose data could not be kept.
    out: BTreeMap<String, String>,
}

impl Try {
    pub fn run(self, player: &mut Player<'_>) -> Result<Outcome> {
        let game = &*player.global.game()?.launcher()?;
        let home = tempfile::tempdir()?;
        let mut scratch = Catalog::open(&home)?;
        scratch.apply(Edit::Install(vec![self.archive.clone()]))?;
        let tried = Plan::of_paths(scratch.listing().rows().iter().filter_map(|row| row.path()));
        let is_tried = |id: &str| tried.entries().iter().any(|it| fold(it.id()) == fold(id));
        let usual = self.back_end.chosen_in(player.catalog.plan()).in_home(home.path());

        let Trial { report, ticks_per_second, mut conflicts, mut out } =
            match self.play(game, &usual.clone().including(&tried)) {
                Err(error) if Breakdown::of(&error).is_some() => {
                    let is_its_doing = self.play(game, &usual).is_ok();
                    let verdict = if is_its_doing {
                        "it does not work with this profile"
                    } else {
                        "this profile fails without it too"
                    };
                    return Err(inert(error).context(verdict));
                }
                trial => trial.map_err(inert)?,
            };
        conflicts
            .retain(|it| it.losers.iter().chain([&it.winner]).flatten().any(|id| is_tried(id)));
        // What is wrong without it too is not its doing.
        let earlier = match out.keys().any(|id| !is_tried(id)) {
            true => self.play(game, &usual).map_err(inert)?.out,
            false => BTreeMap::new(),
        };
        out.retain(|id, _| is_tried(id) || !earlier.contains_key(id));

        let (rows, output) =
            (Vec::from_iter(report.mods.iter().filter(|it| is_tried(&it.id))), &mut *player.output);
        rows.iter().for_each(|row| show_cost(row, ticks_per_second, output));
        conflicts.iter().for_each(|it| {
            output.line(format_args!("conflict: {}", Inert(super::show::describe(it))))
        });
        out.iter().for_each(|(id, why)| {
            output.line(Inert(format_args!("fault: {id} does not run: {why}")))
        });
        let verdict = if out.is_empty() {
            "No mod was skipped or stopped for it"
        } else {
            "It does not work with this profile"
        };
        output.line(format_args!(
            "{verdict} in {} seconds of play. Nothing was installed.",
            self.seconds
        ));
        let faults =
            Vec::from_iter(out.iter().map(|(id, reason)| json!({ "id": id, "reason": reason })));
        Outcome::new(
            out.is_empty(),
            json!({ "ticks": report.ticks, "mods": rows, "faults": faults, "conflicts": conflicts }),
        )
    }

    fn play(&self, game: &dyn Launcher, plan: &Plan) -> towbar::Result<Trial> {
        let mut session =
            game.prepare(plan, game.options().timing(true)).start(&Setup::default())?;
        let ticks_per_second = session.ticks_per_second();
        for _ in 0..u64::from(self.seconds) * u64::from(ticks_per_second) {
            session.tick()?;
            session.take_log();
        }
        let conflicts = session.conflicts()?;
        // A player will save, so a `save` hook that fails must show here.
        session.save().ok();
        let report = session.report(&[])?;
        let out =
            report.mods.iter().filter_map(|it| Some((it.id.clone(), it.status.reason.clone()?)));
        let out = report.failed_writes.clone().into_iter().chain(out).collect();
        Ok(Trial { report, ticks_per_second, conflicts, out })
    }
}

fn show_cost(row: &ModReport, ticks_per_second: u32, output: &mut Output) {
    row.warnings
        .iter()
        .for_each(|it| output.line(Inert(format_args!("warning: {}: {it}", row.id))));
    if row.status.state == ModState::Running {
        let sum = |figure: fn(&ModStatus) -> f64| row.instances.values().map(figure).sum::<f64>();
        let time = sum(|it| it.tick_us.map_or(0.0, |times| times.p50));
        output.line(format_args!(
            "cost: {} takes {time:.1} µs a tick ({:.2}% of one), {:.0} units of fuel a tick, and {:.1} MiB",
            Inert(&row.id),
            time * f64::from(ticks_per_second) / 1e4,
            sum(|it| it.fuel_per_tick as f64),
            sum(|it| it.memory_bytes as f64) / f64::from(1 << 20),
        ));
        if let Some(physics) = row.status.physics {
            output.line(format_args!("      {}", physics_in_words(physics)));
        }
    }
}
