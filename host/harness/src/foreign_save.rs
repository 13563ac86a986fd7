//! A save in a game's own format. Only the mods' parts inside it are understood.

use std::path::Path;

use rmpv::Value;
use towbar::SavedMods;
use towbar::catalog::{Problem, SaveLabel, Saves, limits, write_atomically};

use crate::{Save, SaveSummary};

/// What a game has written to its home's saves, or a file of its own.
pub struct ForeignSave(Value);

/// Visits each run of bytes. Serde stores a plain `Vec<u8>` as a list of numbers.
fn each_run(
    value: &mut Value,
    visit: &mut dyn FnMut(&mut [u8]) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let byte = |item: &Value| u8::try_from(item.as_u64()?).ok();
    match value {
        Value::Binary(bytes) => visit(bytes),
        Value::Array(items) => match items.iter().map(byte).collect::<Option<Vec<_>>>() {
            Some(mut bytes) => {
                visit(&mut bytes).map(|()| *items = bytes.into_iter().map(Value::from).collect())
            }
            None => items.iter_mut().try_for_each(|item| each_run(item, visit)),
        },
        Value::Map(entries) => {
            entries.iter_mut().try_for_each(|entry| each_run(&mut entry.1, visit))
        }
        _ => Ok(()),
    }
}

impl ForeignSave {
    /// Reads one of a home's saves.
    ///
    /// # Errors
    /// As for [`Saves::read`].
    pub fn in_home(saves: &Saves, name: &str) -> Result<Self, Problem> {
        saves.read(name).map(Self)
    }

    /// The same in order to write it again, as [`Saves::load`] does.
    ///
    /// # Errors
    /// As for that.
    pub fn load(saves: &Saves, name: &str) -> Result<(Self, SaveLabel), Problem> {
        saves.load(name).map(|(value, label)| (Self(value), label))
    }

    /// Reads a file that the game has written itself.
    ///
    /// # Errors
    /// If it cannot be read, or is larger than a save may be.
    pub fn in_file(path: &Path) -> Result<Self, Problem> {
        let unreadable = |cause| Problem::new(format!("cannot read {}: {cause}", path.display()));
        if path.metadata().map_err(unreadable)?.len() > limits::SAVE_BYTES {
            return Err(Problem::new(format!(
                "a save has at most {} MiB",
                limits::SAVE_BYTES >> 20
            )));
        }
        Ok(Self(Value::Binary(std::fs::read(path).map_err(unreadable)?)))
    }

    /// One that came from a file, to go on from.
    pub fn into_save(self) -> Option<Save> {
        if let Value::Binary(bytes) = self.0 { Some(Save::of_own_format(bytes)) } else { None }
    }

    /// Which mods it has.
    ///
    /// # Errors
    /// If no mods' part can be found in it.
    pub fn summary(&mut self) -> Result<SaveSummary, Problem> {
        let mut sides = Vec::new();
        each_run(&mut self.0, &mut |bytes| {
            SavedMods::all_in(bytes).map(|found| sides.extend(found))
        })?;
        SaveSummary::of(&sides)
    }

    /// Takes all that its mods' parts have of these mods out of them. All else stays byte for byte.
    ///
    /// # Errors
    /// If such a part cannot be read.
    pub fn purge(&mut self, ids: &[impl AsRef<str>]) -> Result<(), Problem> {
        each_run(&mut self.0, &mut |bytes| SavedMods::purge_within(bytes, ids))
    }

    /// Writes it to a home, as a save of this `game`.
    ///
    /// # Errors
    /// As for [`Saves::write_labelled`].
    pub fn write_to_home(
        &mut self,
        saves: &Saves,
        name: &str,
        game: &SaveLabel,
    ) -> Result<(), Problem> {
        let label = self.summary()?.label(game);
        saves.write_labelled(name, &self.0, &label)
    }

    /// Writes one that came from a file to a file.
    ///
    /// # Errors
    /// If it came from a home, or cannot be written.
    pub fn write_to_file(&self, path: &Path) -> Result<(), Problem> {
        write_atomically(
            path,
            self.0
                .as_slice()
                .ok_or_else(|| Problem::new("the save is not a file of the game's"))?,
        )
    }
}
