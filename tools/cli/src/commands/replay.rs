//! `towbar replay`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use serde_json::json;
use towbar::Side;
use towbar::catalog::SCRIPT_EXTENSIONS;
use towbar::catalog::text::Inert;
use towbar::catalog::{ModFiles, Plan};
use towbar_harness::{Cast, Divergence, Launcher, Playback, RecordedFault, RecordedMod, Replay};

use super::run::KeptLog;
use super::run::staging::{self, BackEnd};
use crate::output::{Outcome, Output, inert};
use crate::{Global, Passed};

#[derive(Args)]
pub struct PlayReplay {
    /// What `towbar play` or `run --record` wrote
    file: PathBuf,
    #[command(flatten)]
    casting: Casting,
    /// Report on the object with this id, path or name
    #[arg(long, value_name = "OBJECT")]
    watch: Vec<String>,
    #[command(flatten)]
    pub passed: Passed,
}

#[derive(Args)]
pub struct Casting {
    /// Play with this mod in place of the recorded one of its id, whatever its hash
    #[arg(long, value_name = "MOD")]
    with: Vec<PathBuf>,
    #[command(flatten)]
    pub back_end: BackEnd,
}

impl Casting {
    /// The files of each of a replay's builds, and a plan with the player's trust in native code.
    pub fn cast(&self, replay: &Replay, file: &Path, global: &Global) -> Result<(Cast, Plan)> {
        let catalog = crate::player::catalog(global)?;
        self.with.iter().try_for_each(|path| towbar_build::require_existing(path))?;
        let given =
            self.with.iter().map(|path| ModFiles::open(path)).collect::<Result<Vec<_>, _>>()?;
        Ok((Cast::find(replay, file, &catalog, &given)?, self.back_end.chosen_in(catalog.plan())))
    }
}

/// It may be played all the same, to see how far it agrees.
pub fn open(file: &Path, game: &dyn Launcher, output: &mut Output) -> Result<Replay> {
    let replay = Replay::open(file)?;
    let (recorded, own) = (Inert(replay.simulation()), game.simulation());
    // A simulation's name ends with that of its game, and a number.
    let game_of = |simulation: &str| simulation.rsplit(' ').nth(1).unwrap_or_default().to_owned();
    let (its_game, this_game) = (game_of(replay.simulation()), game_of(&own));
    if its_game != this_game && !its_game.is_empty() {
        bail!(
            "the replay is of the game {}, not {this_game}: name its game.json with --game",
            Inert(its_game)
        );
    }
    if replay.simulation() != own {
        output.aside(format_args!("warning: the replay is from another simulation version ({recorded}, not {own}), so it may play differently"));
    }
    let builds = Vec::from_iter(SCRIPT_EXTENSIONS.into_iter().flat_map(towbar::interpreter_build));
    let mut recorded = replay.mods().iter().filter_map(|it| it.interpreter.as_deref());
    if let Some(other) = recorded.find(|it| !builds.contains(it)) {
        let (other, own) = (Inert(other), builds.join(", "));
        output.aside(format_args!("warning: the replay's scripts ran on another interpreter ({other}, not {own}), so it may play differently"));
    }
    Ok(replay)
}

impl PlayReplay {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        let game = &*global.game()?.launcher()?;
        let replay = open(&self.file, game, output)?;
        if !replay.has_end() {
            output.aside("note: the recorded game crashed or was killed, so the replay ends in its last tick");
        }
        let (cast, base) = self.casting.cast(&replay, &self.file, global)?;
        let (find, options) =
            (|it: &RecordedMod| cast.files_of(it), staging::options(global)?.timing(true));
        let mut playback =
            Playback::launch(game, (&replay, true), (&find, base), options, |launch| {
                staging::show_problems(launch, None, output)
            })
            .map_err(inert)?;
        if !replay.has_hashes() {
            playback.session().hash(Side::Server).map_err(inert)?;
            bail!(
                "the replay has no hashes to compare, since the game gave none then: record it again"
            );
        }
        let mut log = KeptLog::default();
        while playback.advance().map_err(inert)? {
            log.take(playback.session().take_log(), output);
        }
        let divergence = playback.divergence();
        let has_same_faults =
            !replay.has_end() || moments(replay.faults()) == moments(playback.session().faults());
        let report = log.finish(playback.into_driver().report(&self.watch).map_err(inert)?, output);
        output.line(match divergence {
            None if !has_same_faults => {
                "DIFFERENT: the world is the same, but not the faults.".to_owned()
            }
            None => "The world is as it was recorded.".to_owned(),
            Some(Divergence { tick: Some(tick), earliest: Some(first), .. }) if first < tick => {
                format!("DIFFERENT: the world first differs between tick {first} and tick {tick}.")
            }
            Some(Divergence { tick: Some(tick), .. }) => {
                format!("DIFFERENT: the world first differs in tick {tick}.")
            }
            Some(_) => "DIFFERENT: the world differs before the first tick.".to_owned(),
        });
        let mut json = json!(report);
        (json["difference"], json["simulation"]) = (json!(divergence), replay.simulation().into());
        json["same_faults"] = has_same_faults.into();
        Outcome::new(divergence.is_none() && has_same_faults && report.all_is_well(), json)
    }
}

/// Without those that come only as the mods stop.
fn moments(faults: &[RecordedFault]) -> Vec<(&str, &str, &str, u64)> {
    let in_play = faults.iter().filter(|it| it.hook.as_deref() != Some("stop"));
    in_play.map(|it| (&*it.id, &*it.side, &*it.kind, it.tick)).collect()
}
