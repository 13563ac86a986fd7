//! Deleting a save so that it can be undone, and bringing one back.

use std::fs;

use super::history::{Generation, History, move_file};
use super::{SaveLabel, Saves, parse};
use crate::Problem;
use crate::sealed::SAVE;

impl Saves {
    /// Deletes an earlier save, or with a game's last save all of that game. Returns the name by
    /// which [`restore`](Self::restore) undoes that, for as long as the history has room for it.
    ///
    /// # Errors
    /// If there is no such save, or a running game has [claimed](Self::claim) it.
    pub fn delete(&self, save: &str) -> Result<String, Problem> {
        let ((name, _), _lock) = (parse(save)?, self.lock()?);
        let (history, latest) = (self.history(name), self.file_named(name));
        let (gone, is_whole_game) = match self.generation(save)? {
            Some(earlier) => {
                earlier.change(|it| it.is_deleted = true)?;
                let is_last = self.is_last_of_its_game(name, &history, &earlier);
                (earlier, is_last)
            }
            None if latest.is_file() => {
                self.require_unclaimed(name)?;
                let gone = history.next(self.game_of_latest(name).unwrap_or(u64::MAX), false, true);
                move_file(&latest, &gone.path)?;
                (gone, true)
            }
            None => return Err(self.missing(save)),
        };
        if is_whole_game {
            mark_before(&history, &gone, true)?;
        }
        Ok(format!("{name}:{}", gone.number))
    }

    /// Brings back a save that was deleted, or makes an earlier one the latest of its name. What
    /// that name held becomes a restore point. Returns the name that the save has now.
    ///
    /// # Errors
    /// If there is no such save, or the latest one is [claimed](Self::claim) or from a newer Towbar.
    pub fn restore(&self, save: &str) -> Result<String, Problem> {
        let ((name, _), _lock) = (parse(save)?, self.lock()?);
        let (history, latest) = (self.history(name), self.file_named(name));
        let wanted = self.generation(save)?.or_else(|| history.last_deleted().cloned());
        let wanted = wanted.ok_or_else(|| match latest.exists() {
            true => Problem::new(format!("the save `{name}` has not been deleted"))
                .help(format!("to go back, name an earlier save, such as `{name}.previous`")),
            false => self.missing(save),
        })?;
        if !wanted.is_deleted {
            return self.make_latest(name, &wanted).map(|()| name.to_owned());
        }
        if self.is_last_of_its_game(name, &history, &wanted) {
            mark_before(&history, &wanted, false)?;
            if !latest.exists() && self.require_unclaimed(name).is_ok() {
                return move_file(&wanted.path, &latest).map(|()| name.to_owned());
            }
        }
        wanted.change(|it| it.is_deleted = false).map(|()| format!("{name}:{}", wanted.number))
    }

    fn make_latest(&self, name: &str, wanted: &Generation) -> Result<(), Problem> {
        self.require_unclaimed(name)?;
        let file = SAVE.read(&wanted.path)?.ok_or_else(|| self.missing(name))?;
        let latest = self.file_named(name);
        // This is the way out of a damaged save, which is kept for whoever can make sense of it.
        if fs::read(&latest).is_ok_and(|it| SAVE.is_damaged(&it)) {
            move_file(&latest, &self.history(name).next(u64::MAX, false, true).path)?;
        }
        self.put(name, &file, self.outgoing(name)?, true)
    }

    pub(super) fn game_of_latest(&self, name: &str) -> Option<u64> {
        SaveLabel::at(&self.file_named(name)).ok().map(|label| label.game)
    }

    fn is_last_of_its_game(&self, name: &str, history: &History, one: &Generation) -> bool {
        let is_later = |other: &Generation| other.number > one.number && !other.is_deleted;
        self.game_of_latest(name) != Some(one.game) && !history.of_game(one.game).any(is_later)
    }
}

fn mark_before(history: &History, last: &Generation, is_deleted: bool) -> Result<(), Problem> {
    let mut earlier = history.of_game(last.game).filter(|it| it.number < last.number);
    earlier.try_for_each(|earlier| earlier.change(|it| it.is_deleted = is_deleted))
}
