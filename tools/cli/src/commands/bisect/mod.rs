//! `towbar bisect`.

mod child;
mod search;
mod subject;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;
use towbar::catalog::text::{Inert, fold};

use super::replay::Casting;
use crate::Global;
use crate::output::{Outcome, Output};
use crate::workbench::require_sandbox;
use subject::{Subject, Symptom};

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
}

impl Bisect {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        require_sandbox(global, "bisect")?;
        let subject = Subject::of(&self, global, output)?;
        if let Some(chosen) = child::chosen() {
            return Outcome::new(true, subject.try_with(&chosen, global)?);
        }
        let (all, mut tries) = (vec![true; subject.mods.len()], 0);
        let mut attempt =
            |chosen: &[bool], sought: Option<&Symptom>, output: &mut Output| -> Result<_> {
                let (found, count) = (
                    child::attempt(chosen, subject.ticks(), global)?,
                    chosen.iter().filter(|it| **it).count(),
                );
                let verdict = if sought.map_or(!found.is_empty(), |it| found.contains(it)) {
                    "it happens"
                } else {
                    "it does not happen"
                };
                tries += 1;
                output.aside(format_args!(
                    "try {tries}, with {count} of {} mods: {verdict}",
                    chosen.len()
                ));
                Ok(found)
            };
        let recorded = subject.recorded(self.faulted.as_deref());
        let sought = match recorded {
            Some(fault) if subject.has_end() || self.faulted.is_some() => fault,
            _ => {
                ensure!(
                    self.scenario.is_some() || !subject.has_end(),
                    "the replay has no such fault, and its game did not crash{}",
                    Inert(subject.faulted_mods())
                );
                let found = attempt(&all, None, output)?;
                let first = found
                    .iter()
                    .find(|it| **it == Symptom::Crash)
                    .or(recorded.as_ref())
                    .or(found.first());
                first.cloned().with_context(|| {
                    format!("nothing goes wrong with all the mods{}", subject.advice())
                })?
            }
        };
        output.aside(format_args!("Looking for the mods that give {}", Inert(&sought)));
        let is_given = |id: &String| {
            sought.mod_id().or(subject.owner()).is_some_and(|it| fold(it) == fold(id))
        };
        let given = Vec::from_iter(subject.mods.iter().map(|it| is_given(&it.id)));
        let needs = Vec::from_iter(subject.mods.iter().map(|it| &it.needs[..]));
        let happens =
            |chosen: &[bool]| Ok(attempt(chosen, Some(&sought), output)?.contains(&sought));
        let found = search::smallest(&needs, given, happens)?;
        let found = found.with_context(|| {
            format!("it does not happen again, even with all the mods{}", subject.advice())
        })?;
        let ids =
            Vec::from_iter(subject.mods.iter().zip(found).filter(|it| it.1).map(|it| &*it.0.id));
        output.line(Inert(match ids[..] {
            [] => "It happens without any mod.".to_owned(),
            [only] => format!("To blame: {only}"),
            _ => format!("To blame, together: {}", ids.join(", ")),
        }));
        Outcome::new(true, json!({ "mods": ids, "tries": tries, "sought": sought }))
    }
}
