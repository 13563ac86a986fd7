//! Noticing that a server's mods have changed, and getting the new ones ready beside its ticks.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use towbar::catalog::{Catalog, Plan, Problem, Supply};
use towbar::{Level, Prepared, PreparedMod};
use towbar_net::Server;
use towbar_sandbox::Sandbox;

use super::note;
use crate::commands::run::staging::BackEnd;
use crate::output::Output;
use crate::{Global, player};
use towbar_build::Look;

const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

type Change = Result<(Prepared<Sandbox>, Supply), Problem>;

pub struct Source {
    mods: Mods,
    back_end: BackEnd,
    home: PathBuf,
    /// Of the last plan, and taken before any of its code was read.
    hashes: Vec<Option<String>>,
}

enum Mods {
    Profile(Box<Catalog>),
    Paths(Vec<(PathBuf, Look)>),
}

impl Source {
    pub fn new(
        paths: &[PathBuf],
        back_end: BackEnd,
        global: &Global,
        output: &mut Output,
    ) -> Result<Self> {
        paths.iter().try_for_each(|path| towbar_build::require_existing(path))?;
        let home = global.home()?;
        let mods = match paths {
            [] => Mods::Profile(Box::new(player::open(global, output)?)),
            paths => Mods::Paths(paths.iter().map(|path| (path.clone(), Look::at(path))).collect()),
        };
        Ok(Self { mods, back_end, home, hashes: Vec::new() })
    }

    pub fn plan(&mut self) -> Plan {
        let plan = match &self.mods {
            Mods::Profile(catalog) => self.back_end.chosen_in(catalog.plan()),
            Mods::Paths(all) => self.back_end.plan_of(all.iter().map(|(path, _)| path), &self.home),
        };
        self.hashes = plan.entries().iter().map(|it| it.found()?.sha256().ok()).collect();
        plan
    }

    fn has_changed(&mut self) -> bool {
        thread::sleep(BETWEEN_LOOKS);
        match &mut self.mods {
            Mods::Profile(catalog) => catalog.refresh(),
            Mods::Paths(all) => all.iter_mut().fold(false, |any, (path, look)| {
                any | (std::mem::replace(look, Look::at(path)) != *look)
            }),
        }
    }

    /// Gives each change, once the files are no longer being written to.
    pub fn follow(
        mut self,
        mut prepared: Prepared<Sandbox>,
        mut supply: Supply,
    ) -> Receiver<Change> {
        let (sender, changes) = mpsc::channel();
        thread::spawn(move || -> Option<()> {
            let mut running = self.what_runs(&prepared);
            loop {
                while !self.has_changed() {}
                while self.has_changed() {}
                if let Mods::Profile(catalog) = &self.mods
                    && let Some(refusal) = catalog.refusal()
                {
                    sender.send(Err(refusal.clone())).ok()?;
                    continue;
                }
                let next = prepared.next(&self.plan());
                if std::mem::replace(&mut running, self.what_runs(&next)) != running {
                    let change = next.supply(Some(&supply)).map(|supplied| (next, supplied));
                    (prepared, supply) = change.clone().unwrap_or((prepared, supply));
                    sender.send(change).ok()?;
                }
            }
        });
        changes
    }

    fn what_runs(&self, prepared: &Prepared<Sandbox>) -> impl PartialEq + use<> {
        let of = |it: &PreparedMod| {
            (
                it.id().to_owned(),
                it.skipped().map(Problem::summary),
                it.settings().chosen(),
                it.backend(),
            )
        };
        (self.hashes.clone(), Vec::from_iter(prepared.mods().iter().map(of)))
    }
}

pub fn apply(server: &mut Server<Sandbox>, change: Change) {
    let applied = change.map_err(|problem| problem.summary()).and_then(|(prepared, supply)| {
        let ids = prepared.mods().iter().map(PreparedMod::id);
        let is_rebuild = server.with_game(|_, mods| mods.mods().map(|(_, id)| id).eq(ids));
        let change = if is_rebuild { Server::reload } else { Server::apply };
        change(server, &prepared, supply).map_err(|error| error.to_string())
    });
    if let Err(why) = applied {
        note(server, Level::Error, format!("the mods go on as they were: {why}"));
    }
}
