//! The saves of a home as a player sees them: game by game, each with its history.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::history::{self, Generation};
use super::{SaveLabel, Saves, parse};
use crate::Problem;
use crate::home::entries;
use crate::text::fold;

/// One game's saves under one name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SavedGame {
    /// The name, which a later game may have taken over.
    pub name: String,
    /// Its last save.
    pub latest: SaveFile,
    /// Its other saves, the newest first. Their labels have no pictures.
    pub history: Vec<SaveFile>,
}

/// One save.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SaveFile {
    /// What to load it by, such as `trip` or `trip:3`.
    pub name: String,
    /// What it says about itself, or why it cannot be read.
    pub label: Result<SaveLabel, Problem>,
    /// Whether `.previous` leads to it.
    pub is_previous: bool,
    /// Whether rotation leaves it alone.
    pub is_restore_point: bool,
    /// Whether it waits to be [restored](Saves::restore).
    pub is_deleted: bool,
}

impl Saves {
    /// Every game, also those that have been deleted. The one that was saved last comes first.
    pub fn games(&self) -> Vec<SavedGame> {
        let folders = entries(&self.0.join(history::FOLDER));
        let of_history = folders.filter_map(|it| Some(it.file_name()?.to_str()?.to_owned()));
        let of_files = self.file_stems().filter_map(|it| Some(parse(&it).ok()?.0.to_owned()));
        let names = of_history.chain(of_files).chain(self.latest_names());
        let names = BTreeMap::from_iter(names.map(|name| (fold(&name), name)));
        let mut games = Vec::from_iter(names.values().flat_map(|name| self.games_under(name)));
        games.sort_by_key(|it| Reverse(it.latest.label.as_ref().ok().map(SaveLabel::written)));
        games
    }

    /// A number that changes whenever [`games`](Self::games) may give something else. It reads no save.
    pub fn revision(&self) -> u64 {
        let mut hash = DefaultHasher::new();
        let earlier = entries(&self.0.join(history::FOLDER)).flat_map(|folder| entries(&folder));
        earlier.for_each(|path| path.hash(&mut hash));
        for path in entries(&self.0).filter(|it| it.extension().is_some_and(|it| it == "save")) {
            (path.metadata().and_then(|it| it.modified()).ok(), path).hash(&mut hash);
        }
        hash.finish()
    }

    fn games_under(&self, name: &str) -> Vec<SavedGame> {
        let history = self.history(name);
        let earlier = |it: &Generation| SaveFile {
            name: format!("{name}:{}", it.number),
            label: SaveLabel::at(&it.path),
            is_previous: history.previous().is_some_and(|previous| previous.number == it.number),
            is_restore_point: it.is_restore_point,
            is_deleted: it.is_deleted,
        };
        let latest = self.file_named(name).is_file().then(|| {
            let (name, label) = (name.to_owned(), self.label(name));
            let [is_previous, is_restore_point, is_deleted] = [false; 3];
            SaveFile { name, label, is_previous, is_restore_point, is_deleted }
        });
        // A damaged save is most likely of the same game as the one before it.
        let game = self.game_of_latest(name).or(history.previous().map(|it| it.game));
        let mut games = BTreeMap::<u64, Vec<SaveFile>>::new();
        games.extend(latest.map(|latest| (game.unwrap_or(u64::MAX), vec![latest])));
        history.all.iter().for_each(|it| games.entry(it.game).or_default().push(earlier(it)));
        let gathered = |mut all: Vec<SaveFile>| {
            let latest = all.remove(all.iter().position(|it| !it.is_deleted).unwrap_or(0));
            all.iter_mut().flat_map(|it| &mut it.label).for_each(|label| label.picture = None);
            SavedGame { name: name.to_owned(), latest, history: all }
        };
        games.into_values().map(gathered).collect()
    }
}
