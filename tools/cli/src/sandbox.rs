//! The game that is built into the command. It alone has a window, a server and scenes here.

use std::sync::Arc;

use anyhow::{Result, ensure};
use towbar::catalog::{Catalog, GameCheck, Pack, Plan, Problem};
use towbar::{Prepared, Side};
use towbar_build::GameInfo;
use towbar_codegen::Idl;
use towbar_harness::{Game, InProcess, Session, Setup};
use towbar_sandbox::Sandbox;
use towbar_world::{HasWorld, World};

use crate::Global;

pub fn info() -> Result<GameInfo> {
    let idl = Idl::parse("sandbox.idl", towbar_sandbox::IDL)?;
    Ok(GameInfo::built_in("sandbox", idl, InProcess::<Sandbox>::default()))
}

pub fn require(global: &Global, command: &str) -> Result<()> {
    ensure!(
        global.game.is_none(),
        "`towbar {command}` runs only the sandbox; start another game by itself"
    );
    Ok(())
}

/// Has the catalog's rows say all that the game would find wrong as it starts.
pub fn check_with_game(catalog: &mut Catalog, game: &GameInfo) -> Result<()> {
    match game.is_built_in() {
        true => catalog.check_with(WithBlueprints(game.checker()?)),
        false => catalog.check_with(game.checker()?),
    }
    Ok(())
}

struct WithBlueprints(Prepared<()>);

impl GameCheck for WithBlueprints {
    fn packs(&self) -> &[Arc<Pack>] {
        self.0.packs()
    }

    fn fitting(&self) -> towbar::catalog::Fitting {
        self.0.fitting()
    }

    fn check(&self, plan: &Plan) -> Vec<(Option<Problem>, Vec<Problem>)> {
        let (mut verdicts, mut game) = (self.0.check(plan), <Sandbox as Game>::new(Side::Server));
        let world = std::mem::replace(game.world(), World::new(Side::Server));
        let mut broken = world.broken_blueprints(self.0.next(plan).resources().clone());
        for (place, entry) in plan.entries().iter().enumerate() {
            let unmet = plan.unmet_need(entry, |needed| verdicts[needed].0.is_some());
            let skipped = &mut verdicts[place].0;
            *skipped = skipped.take().or(unmet).or(broken.remove(entry.id()));
        }
        verdicts
    }
}

/// A game that has started with these mods, and stores nothing.
pub fn started(plan: &Plan) -> Result<Session<Sandbox>> {
    let prepared = Prepared::with_options(plan, Sandbox::api(), Sandbox::options());
    Ok(Session::start(&prepared, &Setup::default())?)
}
