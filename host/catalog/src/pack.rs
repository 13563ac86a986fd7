//! Reading a pack: a `.bp4`, a plain zip or a folder. An entry is read only when it is asked for.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use crate::files::Tree;
use crate::files::names::refuse_garbled;
use crate::text::fold;
use crate::{Problem, limits, sha256};

pub const INDEX: &str = "pack.json";
pub const FORMAT: u32 = 1;

#[derive(Deserialize, Serialize)]
pub struct Index {
    pub format: u32,
    pub entries: BTreeMap<String, Indexed>,
}

#[derive(Deserialize, Serialize)]
pub struct Indexed {
    pub sha256: String,
}

#[derive(Deserialize)]
struct AnyIndex {
    format: u32,
}

struct Entry {
    path: String,
    size: u64,
    sha256: Option<String>,
    modified: Option<SystemTime>,
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        (&self.path, self.size, &self.sha256) == (&other.path, other.size, &other.sha256)
    }
}

/// A set of resources. The pack `x_res.bp4` serves its entries as `x_res/<entry>`.
///
/// ```
/// use towbar_catalog::Pack;
///
/// let pack = Pack::embedded("game_res", [("maps/one.map", &b"####"[..])])?;
/// assert_eq!(Vec::from_iter(pack.entries()), [("maps/one.map", 4)]);
/// pack.verify()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Opening fails if the index is damaged or past a limit, and reading if an entry does not match its hash.
pub struct Pack {
    name: String,
    tree: Tree,
    /// By folded path.
    entries: BTreeMap<String, Entry>,
    /// Whether it only names files that the game keeps itself.
    pub(crate) has_only_names: bool,
}

impl Pack {
    /// Opens a `.bp4` or a folder.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let name = path.file_name().unwrap_or_default().display().to_string();
        match path.metadata().map_err(Problem::cannot("open the pack", path))?.is_dir() {
            true => Self::from_folder(&name, Tree::folder(path)),
            false => Self::from_file(&name, &Tree::folder(path.parent().unwrap_or(path))),
        }
    }

    /// A game's own resources, from files that are compiled into it.
    pub fn embedded<'a>(
        name: &str,
        files: impl IntoIterator<Item = (&'a str, &'static [u8])>,
    ) -> Result<Self, Problem> {
        let files = files.into_iter().map(|(path, bytes)| (path.replace('\\', "/"), bytes));
        Self::from_folder(name, Tree::embedded(name, files.collect()))
    }

    /// The names of the files that a game keeps in a format of its own, such as `maps/e1m1.map`.
    /// Towbar never reads them. A mod's `overrides/maps/e1m1.map` is then shown to hide the game's.
    pub fn of_names(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let entry =
            |path: String| (fold(&path), Entry { path, size: 0, sha256: None, modified: None });
        let plain = |name: &str| {
            Vec::from_iter(name.split(['/', '\\']).filter(|part| !["", "."].contains(part)))
                .join("/")
        };
        let entries = names.into_iter().map(|name| entry(plain(name.as_ref())));
        let tree = Tree::embedded("the game's files", BTreeMap::new());
        Self { name: String::new(), tree, entries: entries.collect(), has_only_names: true }
    }

    pub(crate) fn from_folder(name: &str, tree: Tree) -> Result<Self, Problem> {
        let mut entries = BTreeMap::new();
        let check_name =
            |path: &str| refuse_garbled(path).map_err(|it| it.at(tree.on_disk().display()));
        check_name(name)?;
        for file in tree.files()? {
            check_name(&file.path)
                .map_err(|problem| problem.within(format!("in the pack {name}")))?;
            let refuse = |message: String| Err(Problem::new(message).at(tree.shown("")));
            if file.size > limits::ENTRY_BYTES {
                return refuse(format!(
                    "`{}` is larger than {} MiB",
                    file.path,
                    limits::ENTRY_BYTES >> 20
                ));
            }
            let (path, size, modified) = (file.path.clone(), file.size, file.modified);
            let entry = Entry { path, size, sha256: None, modified };
            if let Some(other) = entries.insert(fold(&file.path), entry) {
                return refuse(format!(
                    "`{}` and `{}` differ only in letter case",
                    other.path, file.path
                ));
            }
        }
        Ok(Self { name: name.to_owned(), tree, entries, has_only_names: false })
    }

    pub(crate) fn from_file(file_name: &str, parent: &Tree) -> Result<Self, Problem> {
        let tree = parent.inner_zip(file_name).map_err(|cause| {
            let what = match cause.kind() {
                io::ErrorKind::Unsupported | io::ErrorKind::PermissionDenied => "cannot be used",
                _ => "is damaged, or is not a zip",
            };
            Problem::new(format!("the pack {file_name} {what}: {cause}"))
                .at(parent.shown(file_name))
                .help(cure_for(&cause, &parent.first_bytes(file_name).unwrap_or_default()))
        })?;
        let name = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
        let mut pack = Self::from_folder(name, tree)?;
        if let Some(index) = pack.entries.remove(INDEX) {
            pack.apply_index(&index.path)?;
        }
        Ok(pack)
    }

    fn apply_index(&mut self, path: &str) -> Result<(), Problem> {
        let bytes = self
            .tree
            .read(path, limits::ENTRY_BYTES)
            .map_err(|cause| self.damaged(INDEX, cause))?;
        let AnyIndex { format } =
            serde_json::from_slice(&bytes).map_err(|it| self.damaged(INDEX, it))?;
        if format > FORMAT {
            let message =
                format!("the pack {} has format {format}, from a newer Towbar", self.name);
            return Err(Problem::new(message).at(self.tree.shown("")).help("update the game"));
        }
        let index: Index =
            serde_json::from_slice(&bytes).map_err(|cause| self.damaged(INDEX, cause))?;
        for (path, indexed) in index.entries {
            match self.entries.get_mut(&fold(&path)) {
                Some(entry) => entry.sha256 = Some(indexed.sha256),
                None => return Err(self.damaged(&path, "it is in the index, but not in the pack")),
            }
        }
        match self.entries.values().find(|entry| entry.sha256.is_none()) {
            Some(entry) => {
                Err(self.damaged(&entry.path, "it is in the pack, but not in the index"))
            }
            None => Ok(()),
        }
    }

    fn damaged(&self, path: &str, cause: impl fmt::Display) -> Problem {
        Problem::new(format!("the pack {} is damaged at `{path}`: {cause}", self.name))
            .at(self.tree.shown(""))
            .help("install the mod again")
    }

    /// The first part of its resources' paths.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The path and size of each entry, in order.
    pub fn entries(&self) -> impl Iterator<Item = (&str, u64)> {
        self.entries.values().map(|entry| (entry.path.as_str(), entry.size))
    }

    /// The folder is given in lower case, with a `/` at its end.
    pub(crate) fn has_folder(&self, folder: &str) -> bool {
        self.entries.range(folder.to_owned()..).next().is_some_and(|it| it.0.starts_with(folder))
    }

    /// Reads an entry, and checks it against its hash.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, Problem> {
        let missing = || Problem::new(format!("the pack {} has no `{path}`", self.name));
        let entry = self.entries.get(&fold(path)).ok_or_else(missing)?;
        let bytes = self
            .tree
            .read(&entry.path, limits::ENTRY_BYTES)
            .map_err(|it| self.damaged(path, it))?;
        match &entry.sha256 {
            Some(hash) if *hash != sha256(&bytes) => {
                Err(self.damaged(path, "it does not match its hash"))
            }
            _ => Ok(bytes),
        }
    }

    /// As the index has it, if there is one.
    pub(crate) fn sha256_of(&self, path: &str) -> Result<String, Problem> {
        let indexed = self.entries.get(&fold(path)).and_then(|entry| entry.sha256.clone());
        indexed.map_or_else(|| self.read(path).map(|bytes| sha256(&bytes)), Ok)
    }

    /// Whether an entry is known to have the bytes of another pack's. Neither is read.
    pub(crate) fn has_same(&self, path: &str, other: &Self, other_path: &str) -> bool {
        let entries = self.entries.get(&fold(path)).zip(other.entries.get(&fold(other_path)));
        entries.is_some_and(|(own, theirs)| match own.sha256.as_ref().zip(theirs.sha256.as_ref()) {
            Some((own, theirs)) => own == theirs,
            None => {
                let is_one_file = self.tree.shown(&own.path) == other.tree.shown(&theirs.path);
                is_one_file
                    && own == theirs
                    && own.modified.is_some_and(|it| Some(it) == theirs.modified)
            }
        })
    }

    /// Reads and checks every entry.
    pub fn verify(&self) -> Result<(), Problem> {
        self.entries().try_for_each(|(path, _)| self.read(path).map(drop))
    }
}

/// What to do about a pack that does not open, by how its file starts.
fn cure_for(cause: &io::Error, start: &[u8]) -> &'static str {
    let is_blank = start.iter().all(|&byte| byte == 0);
    if cause.kind() == io::ErrorKind::PermissionDenied {
        "give yourself the permission to read it"
    } else if start.starts_with(b"version https://git-lfs") {
        "this is only Git LFS's pointer to the pack: use the mod's release, or run `git lfs pull`"
    } else if cause.kind() != io::ErrorKind::Unsupported && (is_blank || start.starts_with(b"PK")) {
        "download the mod again, or tell its author"
    } else if infer::get(start).is_some() {
        "its author should make it again with `towbar pack`"
    } else {
        "Towbar's packs are zips, made by `towbar pack`; Traction Point's own packs cannot be read"
    }
}

/// By names, sizes and any hashes. No entry is read.
impl PartialEq for Pack {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.entries) == (&other.name, &other.entries)
    }
}

impl fmt::Debug for Pack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pack").field(&self.tree.shown("")).finish()
    }
}
