//! What `run`, `play`, `serve` and `dev` share: how the game is set up, and what the player does in it.

use std::path::Path;
use std::sync::Arc;
use std::thread;

use anyhow::Result;
use clap::Args;
use serde_json::Value;
use towbar::catalog::text::Inert;
use towbar::catalog::{Edit, Mismatch, Plan, Problem, Runtime, SaveLabel};
use towbar::{Clock, Options, Side};
use towbar_harness::{Driver, Hold, Launch, Setup};

use crate::commands::saves;
use crate::output::{Output, inert};
use crate::{Global, player};

/// What runs the mods' code.
#[derive(Args, Clone, Copy)]
pub struct BackEnd {
    /// What runs wasm: wamr, wasmtime, or auto to compile busy mods [default: the profile's, or auto]
    #[arg(long, value_parser = player::runtime)]
    runtime: Option<Runtime>,
    /// Allow native code, and prefer it to wasm. It can do anything on this computer
    #[arg(long)]
    pub native: bool,
}

#[derive(Args)]
pub struct Start {
    /// The level to play in. The sandbox takes a scene's resource path [default there: the Playground in a window or on a server, or else the Field]
    #[arg(long, value_name = "PATH")]
    pub level: Option<String>,
    /// What the player plays as. The sandbox takes a blueprint [default there: Vehicles/Scout]
    #[arg(long, value_name = "BLUEPRINT")]
    avatar: Option<String>,
    /// Go on from a save, which has its own level, avatar and seed
    #[arg(long, value_name = "NAME")]
    pub load: Option<String>,
}

#[derive(Args)]
pub struct Staging {
    #[command(flatten)]
    pub start: Start,
    /// Hold an input action, always or from one of the game's ticks up to another
    #[arg(long, value_name = "ACTION[@FROM..TO]")]
    pub hold: Vec<Hold>,
    /// Report on the object with this id, path or name
    #[arg(long, value_name = "OBJECT")]
    pub watch: Vec<String>,
    /// Give a mod's setting a value, for this run only
    #[arg(long = "set", value_name = "MOD.NAME=VALUE", value_parser = assignment)]
    pub settings: Vec<(String, String)>,
}

fn assignment(typed: &str) -> Result<(String, String), &'static str> {
    let (name, value) = typed.split_once('=').ok_or("write it as mod.name=value")?;
    Ok((name.trim().into(), value.into()))
}

impl BackEnd {
    pub fn chosen_in(&self, plan: Plan) -> Plan {
        self.runtime.into_iter().fold(plan.prefer_native(self.native), Plan::with_runtime)
    }

    pub fn plan_of(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>, home: &Path) -> Plan {
        let plan = Plan::of_paths(paths);
        self.chosen_in(if self.native { plan.in_home(home) } else { plan })
    }
}

/// The game's, with the home's cache and storage.
pub fn options(global: &Global) -> Result<Options> {
    let home = global.home()?;
    Ok(global.game()?.launcher()?.options().cache_folder(home.join("cache")).storage_home(home))
}

/// Only the active profile's problems have a command that fixes them.
pub fn show_problems(prepared: &dyn Launch, of_profile: Option<&Global>, output: &mut Output) {
    let shown = |problem: Problem| match (of_profile, problem.fix()) {
        (Some(global), _) => player::with_command(global, &problem),
        (None, Some(Edit::Allow { .. })) => {
            problem.help("if you trust it, add --native").to_string()
        }
        (None, _) => problem.to_string(),
    };
    for found in prepared.mods() {
        for warning in found.warnings() {
            output.aside(format_args!("warning: {}", shown(warning.clone().within(found.id()))));
        }
        if let Some(problem) = found.skipped() {
            let problem = problem.clone().within(format_args!("{} was skipped", found.id()));
            output.aside(format_args!("error: {}", shown(problem)));
        }
    }
}

impl Start {
    /// The same, for another run of this program.
    pub fn arguments(&self) -> Vec<String> {
        let given = [("level", &self.level), ("avatar", &self.avatar), ("load", &self.load)];
        given
            .into_iter()
            .filter_map(|(flag, value)| Some(format!("--{flag}={}", value.as_ref()?)))
            .collect()
    }

    /// With the label that the game is saved under.
    pub fn setup(&self, global: &Global, output: &mut Output) -> Result<(Setup, SaveLabel)> {
        let mut setup = Setup::default();
        (setup.avatar, setup.level) = (self.avatar.clone(), self.level.clone());
        let Some(name) = &self.load else { return Ok((setup, SaveLabel::new_game())) };
        let (save, label) = saves::load(name, global)?;
        if self.level.is_some() || self.avatar.is_some() {
            output.aside("warning: the save has its own level and avatar, and keeps them");
        }
        setup.save = Some(Arc::new(save));
        Ok((setup, label))
    }

    /// Says how the mods of a save differ from those that will load, and returns whether they do.
    pub fn show_mismatches(
        &self,
        setup: &Setup,
        prepared: &dyn Launch,
        global: &Global,
        output: &mut Output,
    ) -> Result<bool> {
        let Some((name, save)) = self.load.as_ref().zip(setup.save.as_ref()) else {
            return Ok(false);
        };
        let summary = save.summary()?;
        let now = Vec::from_iter(prepared.mods().iter().filter_map(|it| it.stamp().cloned()));
        let all = Mismatch::between(&now, &summary.mods, &summary.dormant);
        saves::show_mismatches(name, &all, global, output);
        Ok(!all.is_empty())
    }
}

impl Staging {
    pub fn with_settings(&self, plan: Plan) -> Result<Plan, Problem> {
        let set = |plan: Plan, (name, value): &(String, String)| {
            plan.with_setting(name, &(**value).into())
        };
        self.settings.iter().try_fold(plan, set)
    }

    pub fn has_no_script(&self) -> bool {
        self.hold.is_empty() && self.watch.is_empty()
    }

    pub fn setup(&self, global: &Global, output: &mut Output) -> Result<(Setup, SaveLabel)> {
        let (setup, label) = self.start.setup(global, output)?;
        let Some(summary) = setup.save.as_ref().map(|save| save.summary()).transpose()? else {
            return Ok((setup, label));
        };
        for hold in self.hold.iter().filter(|hold| hold.ticks().end <= summary.ticks) {
            let (action, ticks) = (Inert(hold.action()), summary.ticks);
            output.aside(format_args!(
                "warning: the hold of {action} is over before the save's tick, {ticks}"
            ));
        }
        Ok((setup, label))
    }

    pub fn check_holds(&self, game: &mut dyn Driver) -> Result<()> {
        self.hold.iter().try_for_each(|hold| game.check_action(hold.action())).map_err(inert)
    }

    pub fn tick(&self, game: &mut dyn Driver) -> Result<()> {
        let held = self.hold.iter().filter(|hold| hold.covers(game.ticks())).map(Hold::action);
        game.hold(&Vec::from_iter(held)).and_then(|()| game.tick()).map_err(inert)
    }

    pub fn show_watched_in(&self, game: &mut dyn Driver, output: &mut Output) -> Result<()> {
        let time = (game.ticks(), game.ticks_per_second());
        self.show_watched(time, |name| game.object(Side::Server, name).map_err(inert), output)
    }

    /// Twice a second.
    pub fn show_watched(
        &self,
        (ticks, ticks_per_second): (u64, u32),
        mut describe: impl FnMut(&str) -> Result<Option<Value>>,
        output: &mut Output,
    ) -> Result<()> {
        for name in
            self.watch.iter().filter(|_| ticks.is_multiple_of(ticks_per_second.div_ceil(2).into()))
        {
            let object = describe(name)?.unwrap_or_default();
            output.line(format_args!("{ticks:>5} {}", Inert(format_args!("{name}: {object}"))));
        }
        Ok(())
    }
}

/// How many are due.
pub fn wait_for_ticks(clock: &mut Clock) -> usize {
    thread::sleep(clock.until_next_tick());
    clock.due().len()
}
