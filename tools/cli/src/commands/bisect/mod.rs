//! `towbar bisect`.

mod child;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde_json::json;
use towbar::catalog::text::Inert;
use towbar::catalog::{JsonFile, ModFiles};
use towbar_harness::bisect::{Subject, Symptom, Verdict};
use towbar_harness::{Launcher, Replay, Scenario};

use super::replay::{self, Casting};
use super::run::staging;
use crate::output::{Outcome, Output, inert};
use crate::{Global, Passed, player};

#[derive(Args)]
pub struct Bisect {
    /// What `towbar play` or `run --record` wrote [default with --scenario: the active profile's mods]
    #[arg(required_unless_present = "scenario")]
    replay: Option<PathBuf>,
    /// Look for the mods that make this scenario fail
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// Look into this mod's fault, and not the first
    #[arg(long = "mod", value_name = "ID", conflicts_with = "scenario")]
    faulted: Option<String>,
    #[command(flatten)]
    casting: Casting,
    #[command(flatten)]
    pub passed: Passed,
}

impl Bisect {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        let info = global.game()?;
        let game = &*info.launcher()?;
        let subject = self.subject(game, global, output)?;
        let try_here = |chosen: &[bool]| {
            subject.try_with(game, staging::options(global)?, chosen).map_err(inert)
        };
        if let Some(chosen) = child::chosen() {
            return Outcome::new(true, try_here(&chosen)?);
        }
        let mut tries = 0;
        let mut attempt =
            |chosen: &[bool], sought: Option<&Symptom>, output: &mut Output| -> Result<_> {
                let verdict = match info.is_built_in() {
                    true => child::attempt(chosen, subject.ticks(), global)?,
                    false => try_here(chosen)?,
                };
                tries += 1;
                let (count, all) = (chosen.iter().filter(|it| **it).count(), chosen.len());
                output.aside(format_args!(
                    "try {tries}, with {count} of {all} mods: {}",
                    said(&verdict, sought)
                ));
                Ok(verdict)
            };
        let advice = self.advice(&subject);
        let sought =
            self.sought(&subject, || attempt(&vec![true; subject.ids().len()], None, output))?;
        let sought =
            sought.with_context(|| format!("nothing goes wrong with all the mods{advice}"))?;
        output.aside(format_args!("Looking for the mods that give {}", Inert(&sought)));
        let ids = subject.smallest(&sought, |chosen| attempt(chosen, Some(&sought), output));
        let ids = ids.map_err(|error| error.downcast().map_or_else(|other| other, inert))?;
        let ids = ids
            .with_context(|| format!("it does not happen again, even with all the mods{advice}"))?;
        output.line(Inert(match ids[..] {
            [] => "It happens without any mod.".to_owned(),
            [only] => format!("To blame: {only}"),
            _ => format!("To blame, together: {}", ids.join(", ")),
        }));
        Outcome::new(true, json!({ "mods": ids, "tries": tries, "sought": sought }))
    }

    fn subject(
        &self,
        game: &dyn Launcher,
        global: &Global,
        output: &mut Output,
    ) -> Result<Subject> {
        let (base, replay) = match &self.replay {
            Some(file) => {
                let replay = replay::open(file, game, output)?;
                let (cast, base) = self.casting.cast(&replay, file, global)?;
                (base, Some((replay, cast)))
            }
            None => (self.casting.back_end.chosen_in(player::open(global, output)?.plan()), None),
        };
        Ok(Subject::new(base, replay, self.scenario.as_deref().map(read_scenario).transpose()?))
    }

    /// What was recorded, or else what goes wrong with all the mods.
    fn sought(
        &self,
        subject: &Subject,
        try_all: impl FnOnce() -> Result<Verdict>,
    ) -> Result<Option<Symptom>> {
        let (recorded, has_end) = (
            subject.recorded(self.faulted.as_deref()),
            subject.replay().is_some_and(Replay::has_end),
        );
        if recorded.is_some() && (has_end || self.faulted.is_some()) {
            return Ok(recorded);
        }
        let ids =
            Vec::from_iter(subject.replay().into_iter().flat_map(Replay::faults).map(|it| &*it.id));
        let others = if ids.is_empty() {
            String::new()
        } else {
            format!("; it has faults of {}", ids.join(", "))
        };
        ensure!(
            self.scenario.is_some() || !has_end,
            "the replay has no such fault, and its game did not crash{}",
            Inert(others)
        );
        let verdict = try_all()?;
        if let Verdict::NotStarted(why, None) = verdict {
            bail!(inert(why.into()).context("the game does not start"));
        }
        let found = verdict.symptoms();
        Ok(found.iter().find(|it| it.is_fatal()).or(recorded.as_ref()).or(found.first()).cloned())
    }

    /// The end of a sentence about a try in which nothing went wrong.
    fn advice(&self, subject: &Subject) -> &'static str {
        let ran_native = subject.replay().into_iter().flat_map(Replay::mods).any(|it| it.is_native);
        match ran_native && !self.casting.back_end.native {
            true => "; native code ran in the recording, so add --native if you trust it",
            false => "",
        }
    }
}

fn said(verdict: &Verdict, sought: Option<&Symptom>) -> &'static str {
    match (verdict, verdict.symptoms()) {
        (_, found) if sought.map_or(!found.is_empty(), |it| found.contains(it)) => "it happens",
        (Verdict::Ran(_), _) => "it does not happen",
        (Verdict::NotStarted(..), _) => "the game does not start",
    }
}

/// With the id of the mod whose folder it lies in.
fn read_scenario(file: &Path) -> Result<(Scenario, Option<String>)> {
    let folder =
        file.canonicalize().ok().and_then(|it| ModFiles::open(it.parent()?.parent()?).ok());
    Ok((Scenario::read(JsonFile::open(file)?)?, folder.map(|it| it.manifest().id.clone())))
}
