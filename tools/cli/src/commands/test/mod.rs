//! `towbar test`.

#[cfg(feature = "window")]
mod screenshots;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;
use serde_json::{Value, json};
use towbar::Determinism;
use towbar::catalog::Plan;
use towbar::catalog::text::{Inert, fold};
use towbar_build::{Building, TESTS, Targets};
use towbar_harness::{AnyGame, Driver, Launcher, Photographer, Play, Scenario};

use crate::company::Company;
use crate::output::{Outcome, Output, inert};
use crate::{Global, Passed};

#[derive(Args)]
pub struct Test {
    /// A mod project, which is built first, or a built mod
    #[arg(value_name = "MOD", default_value = ".")]
    path: PathBuf,
    /// Run only the scenarios with this in their name
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Run native code too. It can do anything on this computer
    #[arg(long)]
    native: bool,
    #[command(flatten)]
    company: Company,
    /// How far results must repeat: off, local or cross-platform
    #[arg(long, default_value = "local", value_name = "LEVEL")]
    determinism: Determinism,
    /// Store each screenshot that is new or differs, in place of failing
    #[arg(long)]
    update: bool,
    /// Leave the screenshots out, as on a machine with no graphics adapter
    #[arg(long, conflicts_with = "update")]
    no_screenshots: bool,
    /// Take commands on standard input, as the Rust SDK's test crate gives them
    #[arg(long, hide = true)]
    driven: bool,
    #[command(flatten)]
    pub passed: Passed,
}

impl Test {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        let game = &*global.game()?.launcher()?;
        let building = Building::Release(Targets::with_native(self.native));
        let bench =
            self.company.bench(std::slice::from_ref(&self.path), global, building, output)?;
        let id = towbar::catalog::ModFiles::open(&self.path)?.manifest().id.clone();
        if self.driven {
            return super::driven::serve(game, bench.plan(self.native), &id, output);
        }
        let mut scenarios =
            bench.mods.iter().find(|it| it.id == id).map_or(Ok(Vec::new()), |it| it.scenarios())?;
        ensure!(
            !scenarios.is_empty(),
            "{} has no scenarios: they are {TESTS}/<name>.scenario",
            Inert(&id)
        );
        scenarios.retain(|(name, _)| {
            self.only.as_ref().is_none_or(|only| fold(name).contains(&fold(only)))
        });
        ensure!(
            !scenarios.is_empty(),
            "no scenario has `{}` in its name",
            Inert(self.only.as_deref().unwrap_or_default())
        );
        let mut notes = Vec::new();
        let back_ends = bench.back_ends(self.native, self.determinism, &mut notes);
        notes.iter().for_each(|note| output.aside(format_args!("note: {note}")));
        ensure!(!back_ends.is_empty(), "there is nothing to run without native code");
        #[cfg(feature = "window")]
        let mut album = screenshots::Album::new(&self.path, self.update);
        #[cfg(feature = "window")]
        let mut photographer =
            |session: &mut (dyn Driver + 'static), shot: &_| album.compare(session, shot);
        #[cfg(not(feature = "window"))]
        let mut photographer = |_: &mut (dyn Driver + 'static), _: &_| {
            Err("that this command was built without the cargo feature `window`".into())
        };
        let mut results = Vec::new();
        for (name, scenario) in &scenarios {
            for (back_end, plan) in &back_ends {
                let (mut result, lines) =
                    match self.play(game, scenario, plan, &id, &mut photographer) {
                        Ok(played) => played,
                        Err(error) => (
                            json!({ "passed": false, "error": error.to_string() }),
                            vec![error.to_string()],
                        ),
                    };
                let verdict = if lines.is_empty() { "ok    " } else { "FAILED" };
                output.line(format_args!("{verdict} {} ({back_end})", Inert(name)));
                lines
                    .iter()
                    .flat_map(|text| text.lines())
                    .for_each(|line| output.line(format_args!("    {line}")));
                (result["scenario"], result["backend"]) =
                    (name.as_str().into(), back_end.to_string().into());
                results.push(result);
            }
        }
        #[cfg(feature = "window")]
        album
            .written
            .iter()
            .for_each(|path| output.line(format_args!("Stored {}", Inert(path.display()))));
        let failed = results.iter().filter(|result| result["passed"] == false).count();
        output.line(format_args!("{} passed, {failed} failed.", results.len() - failed));
        Outcome::new(failed == 0, json!({ "results": results, "notes": notes }))
    }

    /// The result, and the lines that say what went wrong.
    fn play<'s>(
        &self,
        game: &dyn Launcher,
        scenario: &'s Result<Scenario>,
        plan: &Plan,
        id: &str,
        photographer: Photographer<'s, AnyGame>,
    ) -> Result<(Value, Vec<String>)> {
        let scenario = match scenario {
            Ok(scenario) if scenario.has_checks() => scenario,
            Ok(_) => bail!(
                "it checks nothing: add a step with `object`, `stage`, `screenshot`, `signal`, `log` or `reply`"
            ),
            Err(error) => bail!("{error}"),
        };
        let options = game.options().determinism(self.determinism).without_advice().exact_lines();
        let launch = scenario.prepare_for(game, plan.clone(), id, options)?;
        let photographer = (!self.no_screenshots).then_some(photographer);
        let mut play = Play::launch(scenario, &*launch, photographer).map_err(inert)?;
        while play.advance().map_err(inert)? {}
        let mut lines = Vec::from_iter(play.failures().iter().map(ToString::to_string));
        if !lines.is_empty() && play.recent_lines().next().is_some() {
            lines.push("the log ends with:".into());
            lines.extend(play.recent_lines().map(ToString::to_string));
        }
        let ticks = play.session().ticks();
        Ok((
            json!({ "passed": lines.is_empty(), "ticks": ticks, "failures": play.failures() }),
            lines,
        ))
    }
}
