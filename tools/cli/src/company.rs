//! The mods that an author's own runs with.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use towbar_build::{Building, Finder, Workbench};

use crate::output::Output;
use crate::{Global, player};

#[derive(Args, Clone, Default)]
pub struct Company {
    /// A further mod to use. Dependencies are also looked for beside each mod, and in the home
    #[arg(long, value_name = "MOD")]
    pub with: Vec<PathBuf>,
}

impl Company {
    pub fn finder(&self, global: &Global) -> Result<Finder> {
        Finder::new(&self.with, global.home().ok())
    }

    /// These and then `mods`. With none at all, the mods of the active profile.
    pub fn bench(
        &self,
        mods: &[PathBuf],
        global: &Global,
        building: Building<'_>,
        output: &mut Output,
    ) -> Result<Workbench> {
        let (paths, home) = ([&self.with, mods].concat(), global.home()?);
        let finder = if paths.is_empty() {
            let plan = player::open(global, output)?.plan();
            let paths =
                plan.entries().iter().filter_map(|it| Some(it.files().ok()?.path().to_owned()));
            Finder::new(&Vec::from_iter(paths), None)?
        } else {
            Finder::new(&paths, Some(home))?
        };
        Workbench::gather(&finder, global.game()?, building)
    }
}
