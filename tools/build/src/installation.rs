//! Where a game is installed. Its own `game.json` lies there, and an SDK's must be told.

use std::env::consts::EXE_EXTENSION;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use towbar::catalog::{JsonFile, write_atomically};

/// It lies beside an SDK's `game.json`, which a newer SDK replaces.
const FILE: &str = "installed.json";

#[derive(Deserialize, Serialize)]
#[serde(expecting = "an object with `folder`")]
pub struct Installation {
    /// The paths of `launch` and `packs` start here, and the game runs here.
    pub folder: PathBuf,
}

impl Installation {
    pub(crate) fn around(file: &Path) -> Self {
        Self { folder: file.parent().unwrap_or(file).to_owned() }
    }

    /// `place` is the game's folder, or a file in it such as its program.
    pub(crate) fn at(place: &Path) -> Result<Self> {
        crate::require_existing(place)?;
        let place = std::path::absolute(place)?;
        let folder = if place.is_dir() { place } else { Self::around(&place).folder };
        Ok(Self { folder: folder.canonicalize()? })
    }

    pub(crate) fn told_to(game_file: &Path) -> Result<Option<Self>> {
        let path = game_file.with_file_name(FILE);
        Ok(path.exists().then(|| JsonFile::open(&path)?.read()).transpose()?)
    }

    pub(crate) fn tell_to(&self, game_file: &Path) -> Result<()> {
        let text =
            serde_json::to_string_pretty(self).context("the folder needs a name in UTF-8")?;
        Ok(write_atomically(&game_file.with_file_name(FILE), text + "\n")?)
    }

    /// A bare name that is not in the folder is a program on the PATH.
    pub(crate) fn program(&self, name: &Path) -> PathBuf {
        let here = self.folder.join(name);
        let is_here = name.components().count() > 1 || is_program(&here);
        if is_here { here } else { name.to_owned() }
    }

    /// Refuses a folder that cannot be the game's.
    pub(crate) fn check(&self, program: Option<&Path>, packs: &[PathBuf]) -> Result<()> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let is_on_path =
            |name: &Path| std::env::split_paths(&path).any(|it| is_program(&it.join(name)));
        let folder = self.folder.display();
        if let Some(name) = program {
            let is_found = is_program(&self.folder.join(name)) || is_on_path(&self.program(name));
            ensure!(
                is_found,
                "{folder} is not where the game is installed: it has no {}",
                name.display()
            );
        }
        for pack in packs {
            let is_found = self.folder.join(pack).exists();
            ensure!(
                is_found,
                "{folder} is not where the game is installed: it has no {}",
                pack.display()
            );
        }
        Ok(())
    }
}

fn is_program(path: &Path) -> bool {
    path.is_file() || cfg!(windows) && path.with_added_extension(EXE_EXTENSION).is_file()
}
