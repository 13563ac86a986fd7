//! Where a save lies, and in whose format. Another game's may also be a file of its own.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use towbar::catalog::{Problem, SaveLabel, Saves, unused_path, write_atomically};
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
    /// A name is one of the home's, unless it is a path or that of a file here.
    pub fn of(name: &'a str, global: &Global) -> Result<Self> {
        let (saves, path) = (Saves::in_home(global.home()?), Path::new(name));
        let is_bare = path.components().count() <= 1;
        let is_path = !is_bare || path.is_file();
        Ok(match global.game()?.is_built_in() {
            true => Self::Sandbox(saves, name),
            false if is_bare && is_path && saves.label(name).is_ok() => {
                Err(Problem::new(format!("`{name}` is both a save in the home and a file here"))
                    .help(format!(
                        "write ./{name} for the file, or go to another folder for the save"
                    )))?
            }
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
                let mut save = ForeignSave::in_file(path)?;
                save.purge(ids)?;
                let copy = keep_copy(path)?;
                save.write_to_file(path)?;
                Ok(copy.display().to_string())
            }
        }
    }

    /// Refuses to replace another game's save, or a file that is no save.
    pub fn check_is_writable_by(&self, game: &SaveLabel) -> Result<(), Problem> {
        match self {
            Self::Sandbox(saves, name) | Self::Home(saves, name) => {
                saves.check_is_writable_by(name, game)
            }
            Self::File(path) if path.exists() => {
                self.summary().map(drop).map_err(|it| it.at(path.display()))
            }
            Self::File(_) => Ok(()),
        }
    }

    pub fn write(&self, save: &Save, game: &SaveLabel) -> Result<()> {
        match self {
            Self::Sandbox(saves, name) | Self::Home(saves, name) => {
                save.write(saves, name, game)?
            }
            Self::File(path) => {
                path.exists().then(|| keep_copy(path)).transpose()?;
                write_atomically(path, save.games_own().context("it is not the game's own")?)?;
            }
        }
        Ok(())
    }
}

/// It has the file's own permissions.
fn keep_copy(path: &Path) -> Result<PathBuf> {
    let ending = |number| if number == 1 { "previous".into() } else { format!("previous{number}") };
    let copy = unused_path(|number| path.with_added_extension(ending(number)));
    let copied = fs::copy(path, &copy).and_then(|_| fs::File::open(&copy));
    // Windows flushes no file that is open only for reading.
    copied.with_context(|| format!("cannot write {}", copy.display()))?.sync_all().ok();
    Ok(copy)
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
