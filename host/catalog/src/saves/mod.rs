//! `saves/<name>.save`, and under `saves/history` what each name held before.

mod deleting;
mod history;
mod label;
mod listing;
mod queue;
mod writing;

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::Problem;
use crate::files::names::check_title;
use crate::home::entries;
use crate::sealed::SAVE;
use crate::text::{fold, suggestion};
use history::{Generation, History};
pub use label::SaveLabel;
pub use listing::{SaveFile, SavedGame};
pub use queue::SaveQueue;
pub use writing::Claim;

const NAME_LENGTH: usize = 100;
const PREVIOUS: &str = ".previous";

/// The saved games of a home. Each is checksummed, and written whole or not at all.
///
/// What a name held before is kept as `name:1`, `name:2` and so on. The latest of those is also
/// `name.previous`.
///
/// ```
/// use towbar_catalog::{SaveLabel, Saves};
///
/// # let home = tempfile::tempdir()?;
/// let (saves, game) = (Saves::in_home(&home), SaveLabel::new_game());
/// saves.write_labelled("trip", &"at the bridge", &game)?;
/// saves.write_labelled("trip", &"at the castle", &game)?;
///
/// let (place, game): (String, _) = saves.load("trip.previous")?;
/// assert_eq!(place, "at the bridge");
/// saves.write_labelled("trip", &"in the woods", &game)?;
/// assert_eq!(saves.read::<String>("trip:2")?, "at the castle");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Reading fails if the save is missing, damaged, or of a newer format. A write that fails leaves the earlier save whole.
#[derive(Clone, Debug)]
pub struct Saves(PathBuf);

/// Which of the saves under one name is meant.
#[derive(Clone, Copy, PartialEq)]
enum Which {
    Latest,
    Previous,
    Numbered(u64),
}

fn parse(full: &str) -> Result<(&str, Which), Problem> {
    let numbered = full.rsplit_once(':').and_then(|(name, it)| Some((name, it.parse().ok()?)));
    let ending = full.len().checked_sub(PREVIOUS.len()).and_then(|at| full.split_at_checked(at));
    let (name, which) = match (numbered, ending) {
        (Some((name, number)), _) => (name, Which::Numbered(number)),
        (_, Some((name, end))) if end.eq_ignore_ascii_case(PREVIOUS) => (name, Which::Previous),
        _ => (full, Which::Latest),
    };
    check_title(name, NAME_LENGTH)
        .map_err(|why| Problem::new(format!("the name of the save `{full}` {why}")))?;
    Ok((name, which))
}

impl Saves {
    /// Those in a game's home.
    pub fn in_home(home: impl AsRef<Path>) -> Self {
        Self(home.as_ref().join("saves"))
    }

    /// Their names, in order. The last good copy of `name` is `name.previous`.
    /// [`games`](Self::games) has the older ones too.
    pub fn names(&self) -> Vec<String> {
        let with_previous = |name: String| {
            let previous = self.history(&name).previous().map(|_| format!("{name}{PREVIOUS}"));
            [Some(name), previous]
        };
        self.latest_names().flat_map(with_previous).flatten().collect()
    }

    /// `trip` for `trip:3` and `trip.previous`. None for a name that is not of an earlier save.
    pub fn name_of_earlier(save: &str) -> Option<&str> {
        parse(save).ok().filter(|it| it.1 != Which::Latest).map(|it| it.0)
    }

    fn file_stems(&self) -> impl Iterator<Item = String> {
        let stem = |path: PathBuf| Some(path.file_name()?.to_str()?.strip_suffix(".save")?.into());
        entries(&self.0).filter_map(stem)
    }

    fn latest_names(&self) -> impl Iterator<Item = String> {
        self.file_stems().filter(|name| matches!(parse(name), Ok((_, Which::Latest))))
    }

    /// Letter case makes no difference to a name, on any system.
    fn file_named(&self, name: &str) -> PathBuf {
        let alike = self.file_stems().filter(|known| fold(known) == fold(name));
        let known = alike.min_by_key(|known| known != name);
        self.0.join(format!("{}.save", known.as_deref().unwrap_or(name)))
    }

    fn history(&self, name: &str) -> History {
        let first_format = self.file_named(&format!("{name}{PREVIOUS}"));
        History::read(self.0.join(history::FOLDER).join(fold(name)), first_format)
    }

    /// None for the latest save of a name.
    fn generation(&self, full: &str) -> Result<Option<Generation>, Problem> {
        let found = match parse(full)? {
            (_, Which::Latest) => return Ok(None),
            (name, Which::Previous) => self.history(name).previous().cloned(),
            (name, Which::Numbered(number)) => self.history(name).numbered(number).cloned(),
        };
        found.map(Some).ok_or_else(|| self.missing(full))
    }

    /// The file of a save. Letter case makes no difference to a name, on any system.
    pub fn path(&self, name: &str) -> Result<PathBuf, Problem> {
        let generation = parse(name).map(|_| self.generation(name).ok().flatten())?;
        Ok(generation.map_or_else(|| self.file_named(name), |it| it.path))
    }

    fn missing(&self, name: &str) -> Problem {
        let similar = suggestion(name, self.names().iter().map(String::as_str));
        Problem::new(format!("there is no save `{name}`{similar}"))
    }

    /// What a save holds.
    ///
    /// # Errors
    /// If it is not there, or is cut short, damaged or from a newer Towbar.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Result<T, Problem> {
        self.open(name, |bytes, _| SAVE.unpack(bytes))
    }

    /// What a save says about itself. It fails as [`read`](Self::read) does.
    pub fn label(&self, name: &str) -> Result<SaveLabel, Problem> {
        self.open(name, |bytes, path| Ok(SaveLabel::of(bytes, path)))
    }

    /// Reads a save in order to go on from it, with the label to [write](Self::write_labelled)
    /// that game under. An earlier save becomes a restore point, so that playing cannot rotate it out.
    pub fn load<T: DeserializeOwned>(&self, name: &str) -> Result<(T, SaveLabel), Problem> {
        // A home that cannot be written to can still be played from, and rotates nothing.
        let lock = self.lock().ok();
        let loaded = self.open(name, |bytes, path| {
            Ok((SAVE.unpack(bytes)?, SaveLabel::of(bytes, path).continued()))
        })?;
        if let Some(generation) = self.generation(name)?.filter(|_| lock.is_some()) {
            generation.change(|it| it.is_restore_point = true)?;
        }
        Ok(loaded)
    }

    fn open<T>(
        &self,
        name: &str,
        take: impl FnOnce(&[u8], &Path) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let path = self.path(name)?;
        let read = SAVE.read(&path).and_then(|bytes| {
            take(&bytes.ok_or_else(|| self.missing(name))?, &path)
                .map_err(|it| it.at(path.display()))
        });
        read.map_err(|problem| match self.way_back(name) {
            Some(help) if problem.next_step().is_none() => problem.help(help),
            _ => problem,
        })
    }

    fn way_back(&self, name: &str) -> Option<String> {
        let (Ok((_, Which::Latest)), history) = (parse(name), self.history(name)) else {
            return None;
        };
        if !self.file_named(name).exists() && history.last_deleted().is_some() {
            return Some("it has been deleted, and can be restored".into());
        }
        SAVE.read(&history.previous()?.path).ok()??;
        Some(format!("its last good copy is the save `{name}{PREVIOUS}`"))
    }
}
