//! Where a save lies, and in whose format. Another game's may also be a file of its own.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use towbar::catalog::{Problem, SaveLabel, Saves, write_atomically};
use towbar_harness::{ForeignSave, Save, SaveSummary};
use towbar_sandbox::Sandbox;

use crate::Global;
use crate::output::inert;

pub enum Place<'a> {
    Sandbox(Saves, &'a str),
    Home(Saves, &'a str),
    File(&'a Path),
}

impl<'a> Place<'a> {
    /// A save in the home comes before a file of the same name.
    pub fn of(name: &'a str, global: &Global) -> Result<Self> {
        let (saves, path) = (Saves::in_home(global.home()?), Path::new(name));
        let is_path = path.components().count() > 1 || path.is_file() && saves.label(name).is_err();
        Ok(match global.game()?.is_built_in() {
            true => Self::Sandbox(saves, name),
            false if is_path => Self::File(path),
            false => Self::Home(saves, name),
        })
    }

    pub fn summary(&self) -> Result<SaveSummary, Problem> {
        match self {
            Self::Sandbox(saves, name) => saves.read::<Save>(name)?.summary(),
            Self::Home(saves, name) => ForeignSave::in_home(saves, name)?.summary(),
            Self::File(path) => ForeignSave::in_file(path)?.summary(),
        }
    }

    /// Takes these mods out of it, and returns what the save as it was is now called.
    pub fn purge(&self, ids: &[&String]) -> Result<String> {
        match self {
            Self::Sandbox(saves, name) => {
                let (save, mut game): (Save, _) = saves.load(name)?;
                game.picture = saves.label(name)?.picture;
                save.without::<Sandbox>(ids).map_err(inert)?.write(saves, name, &game)?;
                Ok(format!("{name}.previous"))
            }
            Self::Home(saves, name) => {
                let (mut save, mut game): (ForeignSave, _) = ForeignSave::load(saves, name)?;
                game.picture = saves.label(name)?.picture;
                save.purge(ids)?;
                save.write_to_home(saves, name, &game)?;
                Ok(format!("{name}.previous"))
            }
            Self::File(path) => {
                let (mut save, copy) = (ForeignSave::in_file(path)?, free_name(path));
                save.purge(ids)?;
                write_atomically(&copy, std::fs::read(path)?)?;
                save.write_to_file(path)?;
                Ok(copy.display().to_string())
            }
        }
    }
}

fn free_name(path: &Path) -> PathBuf {
    let mut copy = path.with_added_extension("previous");
    for number in 2.. {
        if !copy.exists() {
            break;
        }
        copy = path.with_added_extension(format!("previous{number}"));
    }
    copy
}

/// A save to go on from, with the label that its game is saved under.
pub fn load(name: &str, global: &Global) -> Result<(Save, SaveLabel)> {
    Ok(match Place::of(name, global)? {
        Place::Sandbox(saves, _) | Place::Home(saves, _) => {
            Save::load(&saves, name, &*global.game()?.launcher()?)?
        }
        Place::File(path) => (
            ForeignSave::in_file(path)?.into_save().context("it is no save")?,
            SaveLabel::new_game(),
        ),
    })
}
