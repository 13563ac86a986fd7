//! `towbar replay`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use towbar::catalog::text::{Inert, fold};
use towbar::catalog::{Catalog, ModFiles, Plan, Problem, Stamp};
use towbar_harness::{Divergence, Game, Playback, RecordedFault, RecordedMod, Replay};
use towbar_sandbox::Sandbox;

use super::run::KeptLog;
use super::run::staging::{self, BackEnd, inert};
use crate::Global;
use crate::game::SANDBOX;
use crate::output::{Outcome, Output};
use crate::workbench::require_sandbox;

#[derive(Args)]
pub struct PlayReplay {
    /// What `towbar play` or `run --record` wrote
    file: PathBuf,
    #[command(flatten)]
    casting: Casting,
    /// Report on the object with this id, path or name
    #[arg(long, value_name = "OBJECT")]
    watch: Vec<String>,
}

#[derive(Args)]
pub struct Casting {
    /// Play with this mod in place of the recorded one of its id, whatever its hash
    #[arg(long, value_name = "MOD")]
    with: Vec<PathBuf>,
    #[command(flatten)]
    pub back_end: BackEnd,
}

/// The files of each of a replay's builds, and the player's trust in native code.
pub struct Cast {
    pub builds: Vec<(Stamp, Arc<ModFiles>)>,
    pub base: Plan,
}

impl Cast {
    pub fn files_of(&self, recorded: &RecordedMod) -> Option<Arc<ModFiles>> {
        self.builds.iter().find(|it| Some(&it.0) == recorded.stamp.as_ref()).map(|it| it.1.clone())
    }
}

fn mods_at(path: impl AsRef<Path>) -> Vec<Arc<ModFiles>> {
    Plan::of_paths([path]).entries().iter().filter_map(|it| it.found().cloned()).collect()
}

impl Casting {
    /// Looks for each build where it lay, among the installed mods, and in the store.
    pub fn cast(&self, (replay, file): (&Replay, &Path), global: &Global) -> Result<Cast> {
        let (catalog, mut builds) = (Catalog::open(global.home(SANDBOX)?)?, Vec::new());
        self.with.iter().try_for_each(|path| super::require_existing(path))?;
        let given =
            self.with.iter().map(|path| ModFiles::open(path)).collect::<Result<Vec<_>, _>>()?;
        for recorded in replay.mods() {
            let Some(stamp) = &recorded.stamp else { continue };
            let places = recorded.places(file, catalog.home());
            let chosen =
                given.iter().find(|it| fold(&it.manifest().id) == fold(&stamp.id)).cloned();
            let where_it_lay = || places.iter().flat_map(mods_at).find(|it| stamp.is_of(it));
            let files = chosen.or_else(where_it_lay).or_else(|| catalog.listing().build(stamp));
            builds.push((stamp.clone(), files.ok_or_else(|| {
                let at = places.first().map(|it| format!(", or at {}", it.display())).unwrap_or_default();
                let message = format!("the replay needs {stamp} with the hash {}, which is not installed or in the store{at}", stamp.sha256);
                Problem::new(message).help("install that build, or name another with --with")
            })?));
        }
        Ok(Cast { builds, base: self.back_end.chosen_in(catalog.plan()) })
    }
}

/// It may be played all the same, to see how far it agrees.
pub fn open(file: &Path, output: &mut Output) -> Result<Replay> {
    let replay = Replay::open(file)?;
    let (recorded, own) = (Inert(replay.simulation()), Sandbox::simulation());
    if replay.simulation() != own {
        output.aside(format_args!("warning: the replay is from another simulation version ({recorded}, not {own}), so it may play differently"));
    }
    Ok(replay)
}

impl PlayReplay {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        require_sandbox(global, "replay")?;
        let replay = open(&self.file, output)?;
        if !replay.has_end() {
            output.aside("note: the recorded game crashed or was killed, so the replay ends in its last tick");
        }
        let cast = self.casting.cast((&replay, &self.file), global)?;
        let (find, options) =
            (|it: &RecordedMod| cast.files_of(it), staging::options(global)?.timing(true));
        let mut playback = Playback::<Sandbox>::start(&replay, &find, cast.base.clone(), options)
            .map_err(inert)?;
        staging::show_problems(playback.session().prepared(), None, output);
        let mut log = KeptLog::default();
        while playback.advance().map_err(inert)? {
            log.take(playback.session().take_log(), output);
        }
        let divergence = playback.divergence();
        let has_same_faults =
            !replay.has_end() || moments(replay.faults()) == moments(playback.session().faults());
        let report = log.finish(playback.into_session().finish(&self.watch), output);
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
