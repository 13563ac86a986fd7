//! The game that is built into the command. It alone has a window, a server and scenes here.

use anyhow::{Result, ensure};
use towbar::Prepared;
use towbar::catalog::Plan;
use towbar_build::GameInfo;
use towbar_codegen::Idl;
use towbar_harness::{Game, InProcess, Session, Setup};
use towbar_sandbox::Sandbox;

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

/// A game that has started with these mods, and stores nothing.
pub fn started(plan: &Plan) -> Result<Session<Sandbox>> {
    let prepared = Prepared::with_options(plan, Sandbox::api(), Sandbox::options());
    Ok(Session::start(&prepared, &Setup::default())?)
}
