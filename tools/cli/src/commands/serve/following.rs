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
use crate::game::SANDBOX;
use crate::output::Output;
use crate::watching::Look;
use crate::{Global, player};

const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

type Change = Result<(Prepared<Sandbox>, Supply), Problem>;

pub struct Source {
    mods: Mods,
    back_end: BackEnd,
    home: PathBuf,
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
        paths.iter().try_for_each(|path| crate::commands::require_existing(path))?;
        let home = global.home(SANDBOX)?;
        let mods = match paths {
            [] => Mods::Profile(Box::new(player::open(home.clone(), output)?)),
            paths => Mods::Paths(paths.iter().map(|path| (path.clone(), Look::at(path))).collect()),
        };
        Ok(Self { mods, back_end, home })
    }

    pub fn plan(&self) -> Plan {
        match &self.mods {
            Mods::Profile(catalog) => self.back_end.chosen_in(catalog.plan()),
            Mods::Paths(all) => self.back_end.plan_of(all.iter().map(|(path, _)| path), &self.home),
        }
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
            // A stamp is read when it is first asked for, and the files may have changed by then.
            let (first, mut is_stale) = (what_runs(&prepared), self.has_changed());
            let mut running = (!is_stale).then_some(first);
            loop {
                while !std::mem::take(&mut is_stale) && !self.has_changed() {}
                while self.has_changed() {}
                if let Mods::Profile(catalog) = &self.mods
                    && let Some(refusal) = catalog.refusal()
                {
                    sender.send(Err(refusal.clone())).ok()?;
                    continue;
                }
                let next = prepared.next(&self.plan());
                if running.replace(what_runs(&next)) != running {
                    let change = next.supply(Some(&supply)).map(|supplied| (next, supplied));
                    (prepared, supply) = change.clone().unwrap_or((prepared, supply));
                    sender.send(change).ok()?;
                }
            }
        });
        changes
    }
}

fn what_runs(prepared: &Prepared<Sandbox>) -> impl PartialEq + use<> {
    let of = |it: &PreparedMod| {
        let skipped = it.skipped().map(Problem::summary);
        (it.id().to_owned(), it.stamp().cloned(), skipped, it.settings().chosen(), it.backend())
    };
    Vec::from_iter(prepared.mods().iter().map(of))
}

pub fn apply(server: &mut Server<Sandbox>, change: Change) {
    let applied = change.map_err(|problem| problem.summary()).and_then(|(prepared, supply)| {
        server.apply(&prepared, supply).map_err(|error| error.to_string())
    });
    if let Err(why) = applied {
        note(server, Level::Error, format!("the mods cannot be changed: {why}"));
    }
}
