//! Where a player's mods come from, as it is stored. The crate `towbar-index` fetches them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::names::check_title;
use crate::{JsonFile, Listing, Problem, Stamp, limits};

/// An index of mods, and the key that must have signed it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(expecting = "an object with `name`, `url` and `key`")]
#[non_exhaustive]
pub struct Source {
    /// What the player knows it by.
    pub name: String,
    /// An `http` or `https` address, or the absolute path of a folder.
    pub url: String,
    /// The last line of minisign's public key file.
    pub key: String,
    /// Whether the game names it, so that the player cannot remove it.
    #[serde(skip)]
    pub is_games: bool,
}

/// A mod to get from a source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wanted {
    /// Its id.
    pub id: String,
    /// The version that a save or a profile was made with. If no source has it, the latest serves.
    pub version: Option<String>,
    /// An installed mod that it must fit.
    pub needed_by: Option<String>,
    /// The name of the source to take it from, in place of the one that it came from.
    pub source: Option<String>,
}

/// A checked download, for [`Edit::InstallFetched`](crate::Edit::InstallFetched).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fetched {
    /// The mod's id.
    pub id: String,
    /// Where it lies.
    pub zip: PathBuf,
    /// That of its source, with which it then stays.
    pub key: String,
    /// Whether only the active profile uses it, and the others the version that is installed.
    pub is_for_profile: bool,
}

/// What a `game.json` says of where mods come from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub(crate) struct GamePlaces {
    pub sources: Vec<Source>,
    pub folders: Vec<PathBuf>,
    pub examples: Option<PathBuf>,
}

impl Source {
    /// `key` is the text of a public key file, or only its last line. A relative path starts from `base`.
    ///
    /// # Errors
    /// If the name could not be a file's, the address is of another kind, or the key is not a public one.
    pub fn new(name: &str, url: &str, key: &str, base: &Path) -> Result<Self, Problem> {
        let (name, url) = (name.trim(), url.trim());
        check_title(name, limits::ID_LENGTH)
            .map_err(|why| Problem::new(format!("the name `{name}` {why}")))?;
        let url = match url.split_once("://").map(|it| it.0.to_ascii_lowercase()).as_deref() {
            Some("http" | "https") => url.to_owned(),
            None if base.join(url).is_dir() => {
                std::path::absolute(base.join(url)).unwrap_or_default().display().to_string()
            }
            _ => {
                let problem = Problem::new(format!("`{url}` is no web address, and no folder"));
                return Err(problem.help("begin it with https:// or http://"));
            }
        };
        let key = key.split_whitespace().last().unwrap_or_default().to_owned();
        let is_base64 = key.chars().all(|it| it.is_ascii_alphanumeric() || "+/".contains(it));
        if key.len() != 56 || !is_base64 {
            let problem = Problem::new("that is not a public key of minisign's");
            return Err(problem.help("use the file that ends with .pub, or its last line"));
        }
        Ok(Self { name: name.into(), url, key, is_games: false })
    }
}

impl Wanted {
    /// In any version.
    pub fn new(id: &str) -> Self {
        Self { id: id.to_owned(), ..Self::default() }
    }

    /// For the C API and Godot: the mod in the version that the profile lacks, or with an empty id all that it lacks.
    #[doc(hidden)]
    pub fn typed(listing: &Listing, id: &str, source: &str) -> Vec<Self> {
        let mut all =
            Vec::from_iter(listing.lacking().into_iter().filter(|it| id.is_empty() || it.id == id));
        all.extend((all.is_empty() && !id.is_empty()).then(|| Self::new(id)));
        all.iter_mut().for_each(|it| it.source = (!source.is_empty()).then(|| source.into()));
        all
    }
}

impl From<&Stamp> for Wanted {
    fn from(Stamp { id, version, .. }: &Stamp) -> Self {
        Self { version: Some(version.clone()), ..Self::new(id) }
    }
}

impl GamePlaces {
    pub fn read(file: &JsonFile, base: &Path) -> Result<Self, Problem> {
        let Self { mut sources, folders, examples } = file.read()?;
        for (place, source) in sources.iter_mut().enumerate() {
            let refuse =
                |why: Problem| file.problem(&["sources", &place.to_string()], why.summary());
            let checked =
                Source::new(&source.name, &source.url, &source.key, base).map_err(refuse)?;
            *source = Source { is_games: true, ..checked };
        }
        let whole = |path: PathBuf| std::path::absolute(base.join(&path)).unwrap_or(path);
        Ok(Self {
            sources,
            folders: folders.into_iter().map(whole).collect(),
            examples: examples.map(whole),
        })
    }
}
