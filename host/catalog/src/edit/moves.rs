//! The moves of folders and zips that a draft has planned, and what they leave free.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::home::Relocation;
use crate::text::fold;

#[derive(Default)]
pub struct Moves {
    all: Vec<Relocation>,
    leaving: HashSet<PathBuf>,
    /// Folded, since some systems ignore letter case, and with the folders above.
    arriving: HashSet<String>,
    count_by_id: HashMap<String, u64>,
}

fn folded(path: &Path) -> String {
    fold(&path.to_string_lossy())
}

impl Moves {
    /// Nothing is moved twice.
    pub fn add(&mut self, id: &str, from: &Path, to: PathBuf) {
        if self.leaving.insert(from.to_owned()) {
            self.arriving.extend(to.ancestors().map(folded));
            *self.count_by_id.entry(fold(id)).or_default() += 1;
            self.all.push(Relocation { id: id.to_owned(), from: from.to_owned(), to });
        }
    }

    pub fn all(&self) -> &[Relocation] {
        &self.all
    }

    pub fn count_of(&self, id: &str) -> u64 {
        self.count_by_id.get(&fold(id)).copied().unwrap_or(0)
    }

    /// Whether something will be at a path once the moves so far are made.
    pub fn is_taken(&self, path: &Path) -> bool {
        self.arriving.contains(&folded(path))
            || (path.symlink_metadata().is_ok() && !self.leaving.contains(path))
    }
}
