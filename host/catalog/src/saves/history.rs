//! `saves/history/<name>/<number>-<game>[-kept][-deleted].save`: what a name held before.
//! A file's name says all that rotation needs, so that reads no save.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::Problem;
use crate::home::{entries, sync_folder};
use crate::limits::{HISTORY_BYTES, HISTORY_FILES, SAVE_GENERATIONS};

pub const FOLDER: &str = "history";

/// One earlier save.
#[derive(Clone, Debug)]
pub struct Generation {
    pub path: PathBuf,
    /// The history that it belongs to.
    folder: PathBuf,
    pub number: u64,
    pub game: u64,
    pub is_restore_point: bool,
    pub is_deleted: bool,
}

pub struct History {
    folder: PathBuf,
    /// The newest first.
    pub all: Vec<Generation>,
}

impl Generation {
    fn parse(path: PathBuf) -> Option<Self> {
        let stem = path.file_name()?.to_str()?.strip_suffix(".save")?;
        let [number, game, marks @ ..] = &Vec::from_iter(stem.split('-'))[..] else { return None };
        Some(Self {
            number: number.parse::<u32>().ok()?.into(),
            game: u64::from_str_radix(game, 16).ok()?,
            is_restore_point: marks.contains(&"kept"),
            is_deleted: marks.contains(&"deleted"),
            folder: path.parent()?.to_owned(),
            path,
        })
    }

    fn placed(self) -> Self {
        let kept = if self.is_restore_point { "-kept" } else { "" };
        let deleted = if self.is_deleted { "-deleted" } else { "" };
        let file = format!("{}-{:016x}{kept}{deleted}.save", self.number, self.game);
        Self { path: self.folder.join(file), ..self }
    }

    /// Renames its file to say something else.
    pub fn change(&self, edit: impl FnOnce(&mut Self)) -> Result<(), Problem> {
        let mut changed = self.clone();
        edit(&mut changed);
        move_file(&self.path, &changed.placed().path)
    }
}

pub fn move_file(from: &Path, to: &Path) -> Result<(), Problem> {
    let moved = to
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| crate::files::rename(from, to));
    moved.map_err(Problem::cannot("move", from))?;
    to.parent().into_iter().chain(from.parent()).for_each(sync_folder);
    Ok(())
}

impl History {
    /// Format 1 kept one earlier save, beside the latest. It is number 0, and of no known game.
    pub fn read(folder: PathBuf, first_format: PathBuf) -> Self {
        let mut history = Self::in_folder(folder);
        history.all.extend(first_format.is_file().then(|| Generation {
            path: first_format,
            folder: history.folder.clone(),
            number: 0,
            game: 0,
            is_restore_point: true,
            is_deleted: false,
        }));
        history
    }

    fn in_folder(folder: PathBuf) -> Self {
        let mut all = Vec::from_iter(entries(&folder).filter_map(Generation::parse));
        all.sort_by_key(|it| std::cmp::Reverse(it.number));
        Self { folder, all }
    }

    pub fn previous(&self) -> Option<&Generation> {
        self.all.iter().find(|it| !it.is_deleted)
    }

    pub fn last_deleted(&self) -> Option<&Generation> {
        self.all.iter().find(|it| it.is_deleted)
    }

    pub fn numbered(&self, number: u64) -> Option<&Generation> {
        self.all.iter().find(|it| it.number == number)
    }

    pub fn of_game(&self, game: u64) -> impl Iterator<Item = &Generation> {
        self.all.iter().filter(move |it| it.game == game)
    }

    /// Where the next save to leave the name goes.
    pub fn next(&self, game: u64, is_restore_point: bool, is_deleted: bool) -> Generation {
        let number = self.all.first().map_or(1, |newest| newest.number + 1);
        let (path, folder) = (PathBuf::new(), self.folder.clone());
        Generation { path, folder, number, game, is_restore_point, is_deleted }.placed()
    }

    /// Lets a game's oldest generations go. No other game's are touched, and no restore point.
    pub fn rotate(&self, game: u64) {
        let ordinary = self.of_game(game).filter(|it| !it.is_restore_point && !it.is_deleted);
        ordinary.skip(SAVE_GENERATIONS).for_each(|it| _ = fs::remove_file(&it.path));
    }

    /// All but the newest of each game, which may be the only save that is left of it.
    fn into_spare(self) -> impl Iterator<Item = Generation> {
        let mut seen = BTreeSet::new();
        self.all.into_iter().filter(move |it| it.is_deleted || !seen.insert(it.game))
    }
}

/// Holds the histories of a home to their room. Ordinary generations go first, then what was
/// deleted, and restore points last; of each kind, the oldest.
pub fn trim(root: &Path) {
    let measured = |it: Generation| {
        let facts = it.path.metadata().ok()?;
        let rank = if it.is_deleted { 1 } else { 2 * u8::from(it.is_restore_point) };
        Some((rank, facts.modified().ok(), it.number, facts.len(), it.path))
    };
    let spare = entries(root).flat_map(|folder| History::in_folder(folder).into_spare());
    let mut spare = Vec::from_iter(spare.filter_map(measured));
    spare.sort();
    let mut bytes = 0;
    for (count, (.., size, path)) in spare.into_iter().rev().enumerate() {
        bytes += size;
        if bytes > HISTORY_BYTES || count >= HISTORY_FILES {
            fs::remove_file(path).ok();
        }
    }
}
