//! A file of a mod's code, and what a native library brings beside it.

use std::fmt;
use std::sync::OnceLock;

use digest_io::IoWrapper;
use sha2::{Digest, Sha256};

use super::Tree;
use crate::text::fold;
use crate::{Problem, limits, sha256};

/// A wasm module, a native library or an IDL file.
pub struct CodeFile {
    tree: Tree,
    name: String,
    limit: u64,
    /// For a mod's own library: the others for the same system, and its debug information.
    pub(super) beside: Vec<String>,
    sha256: OnceLock<Result<String, Problem>>,
}

/// The bytes of a [`CodeFile`], and of what it brings.
#[derive(Default)]
#[non_exhaustive]
pub struct CodeBytes {
    /// The file's own.
    pub own: Vec<u8>,
    /// The libraries that it needs, and its `.pdb`, each with its name.
    pub beside: Vec<(String, Vec<u8>)>,
    /// What [`CodeFile::sha256`] gives for these very bytes.
    pub sha256: String,
}

/// `dll`, `so` or `dylib`, if it names a library. On Linux a version may follow, as in `libz.so.1`.
pub fn library_kind(name: &str) -> Option<&'static str> {
    let folded = fold(name);
    let unversioned = folded.trim_end_matches(|it: char| it == '.' || it.is_ascii_digit());
    let kinds = [(".dll", &*folded), (".dylib", &folded), (".so", unversioned)];
    kinds.into_iter().find(|(ending, name)| name.ends_with(ending)).map(|(ending, _)| &ending[1..])
}

pub(super) fn hash_file(tree: &Tree, path: &str, limit: u64) -> Result<String, Problem> {
    let mut hash = IoWrapper(Sha256::new());
    tree.copy(path, limit, &mut hash).map_err(|cause| tree.unreadable(path, &cause))?;
    Ok(hex::encode(hash.0.finalize()))
}

/// `others` has the hash and the name of each library beside it.
fn joined(own: String, others: &[(String, &String)]) -> String {
    let lines = String::from_iter(others.iter().map(|(hash, name)| format!("{hash}  {name}\n")));
    if others.is_empty() { own } else { sha256(format!("{own}\n{lines}").as_bytes()) }
}

impl CodeFile {
    pub(super) fn new(tree: &Tree, name: &str, limit: u64) -> Self {
        let (beside, sha256) = Default::default();
        Self { tree: tree.clone(), name: name.to_owned(), limit, beside, sha256 }
    }

    /// Its name in the mod's folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its whole path, for messages.
    pub fn shown(&self) -> String {
        self.tree.shown(&self.name)
    }

    /// Its bytes.
    pub fn read(&self) -> Result<Vec<u8>, Problem> {
        self.read_file(&self.name, self.limit)
    }

    fn read_file(&self, name: &str, limit: u64) -> Result<Vec<u8>, Problem> {
        self.tree.read(name, limit).map_err(|cause| self.tree.unreadable(name, &cause))
    }

    /// With what it brings. The libraries have one library's limit together, and a `.pdb` that does
    /// not fit in the rest is left out.
    pub fn read_all(&self) -> Result<CodeBytes, Problem> {
        let (own, mut beside, mut hashes) = (self.read()?, Vec::new(), Vec::new());
        let mut room = limits::WHOLE_FILE_BYTES;
        for name in self.libraries_beside() {
            let bytes = self.read_file(name, room)?;
            room -= bytes.len() as u64;
            hashes.push((sha256(&bytes), name));
            beside.push((name.clone(), bytes));
        }
        for name in self.beside.iter().filter(|it| library_kind(it).is_none()) {
            let bytes = self.read_file(name, room).ok();
            room -= bytes.as_ref().map_or(0, Vec::len) as u64;
            beside.extend(bytes.map(|bytes| (name.clone(), bytes)));
        }
        Ok(CodeBytes { sha256: joined(sha256(&own), &hashes), own, beside })
    }

    fn libraries_beside(&self) -> impl Iterator<Item = &String> {
        self.beside.iter().filter(|it| library_kind(it).is_some())
    }

    /// Its SHA-256, as it was when this was first asked for. That of a library which brings others
    /// covers their names and bytes too, so a player allows them all at once.
    pub fn sha256(&self) -> Result<&str, Problem> {
        let hash = self.sha256.get_or_init(|| {
            let hash = |name| hash_file(&self.tree, name, self.limit);
            let others = self.libraries_beside().map(|name| Ok((hash(name)?, name)));
            Ok(joined(hash(&self.name)?, &others.collect::<Result<Vec<_>, Problem>>()?))
        });
        hash.as_deref().map_err(Problem::clone)
    }
}

impl fmt::Debug for CodeFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CodeFile").field(&self.shown()).finish()
    }
}
