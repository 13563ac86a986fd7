//! Files in a folder, in a zip or in the game's own binary, behind one way of reading them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use walkdir::WalkDir;
use zip::ZipArchive;

use crate::{Problem, limits};

trait Seekable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Seekable for T {}

enum Store {
    Folder(PathBuf),
    /// With the index and size of each file, by a path that uses `/`.
    Zip(Mutex<ZipArchive<Box<dyn Seekable>>>, BTreeMap<String, (usize, u64)>),
    Embedded(BTreeMap<String, &'static [u8]>),
}

/// One folder of a store.
#[derive(Clone)]
pub struct Tree {
    store: Arc<Store>,
    /// Empty, or a path that ends with `/`.
    prefix: String,
    /// What messages call it.
    shown: PathBuf,
}

pub struct Entry {
    pub path: String,
    pub size: u64,
}

impl Tree {
    pub fn folder(path: &Path) -> Self {
        Self::new(Store::Folder(path.to_owned()), path)
    }

    pub fn embedded(name: &str, files: BTreeMap<String, &'static [u8]>) -> Self {
        Self::new(Store::Embedded(files), Path::new(name))
    }

    pub fn zip_file(path: &Path) -> io::Result<Self> {
        Self::zip(Box::new(BufReader::new(open_plain_file(path)?)), path)
    }

    fn new(store: Store, shown: &Path) -> Self {
        Self { store: Arc::new(store), prefix: String::new(), shown: shown.to_owned() }
    }

    fn zip(reader: Box<dyn Seekable>, shown: &Path) -> io::Result<Self> {
        let archive = ZipArchive::new(reader)?;
        if archive.len() > limits::ENTRIES {
            return Err(too_many_entries());
        }
        let mut files = BTreeMap::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index)?;
            let path = entry.name()?.replace('\\', "/");
            if !path.ends_with('/') && !path.split('/').any(is_leftover) {
                files.insert(path.trim_start_matches("./").to_owned(), (index, entry.size()));
            }
        }
        Ok(Self::new(Store::Zip(Mutex::new(archive), files), shown))
    }

    pub fn shown(&self, path: &str) -> String {
        if path.is_empty() {
            self.shown.display().to_string()
        } else {
            self.shown.join(path).display().to_string()
        }
    }

    pub fn subfolder(&self, name: &str) -> Self {
        let prefix = format!("{}{name}/", self.prefix);
        Self { store: self.store.clone(), prefix, shown: self.shown.join(name) }
    }

    /// A zip that lies in this folder. On disk, it is not read until its entries are.
    pub fn inner_zip(&self, name: &str) -> io::Result<Self> {
        match &*self.store {
            Store::Folder(root) => Self::zip_file(&root.join(&self.prefix).join(name)),
            _ => {
                let bytes = self.read(name, limits::WHOLE_FILE_BYTES)?;
                Self::zip(Box::new(Cursor::new(bytes)), &self.shown.join(name))
            }
        }
    }

    /// The names directly in this folder, in order, each with whether it is a folder.
    pub fn children(&self) -> Result<BTreeMap<String, bool>, Problem> {
        let Store::Folder(root) = &*self.store else {
            let first_part = |entry: Entry| match entry.path.split_once('/') {
                Some((folder, _)) => (folder.to_owned(), true),
                None => (entry.path, false),
            };
            return Ok(self.files()?.into_iter().map(first_part).collect());
        };
        let entries =
            root.join(&self.prefix).read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let entries = entries.map_err(|cause| self.unreadable("", &cause))?.into_iter();
        let named =
            entries.map(|entry| (entry.file_name().display().to_string(), entry.path().is_dir()));
        Ok(named.filter(|(name, _)| !is_leftover(name)).collect())
    }

    /// Every file under this folder, in order of path.
    pub fn files(&self) -> Result<Vec<Entry>, Problem> {
        let under = |(path, size): (&String, u64)| {
            Some(Entry { path: path.strip_prefix(&self.prefix)?.to_owned(), size })
        };
        match &*self.store {
            Store::Folder(root) => self.walk(&root.join(self.prefix.trim_end_matches('/'))),
            Store::Zip(_, files) => {
                Ok(files.iter().map(|(path, it)| (path, it.1)).filter_map(under).collect())
            }
            Store::Embedded(files) => Ok(files
                .iter()
                .map(|(path, it)| (path, it.len() as u64))
                .filter_map(under)
                .collect()),
        }
    }

    fn walk(&self, root: &Path) -> Result<Vec<Entry>, Problem> {
        let mut files = Vec::new();
        let walk = WalkDir::new(root).follow_root_links(false).into_iter();
        for entry in walk
            .filter_entry(|it| it.depth() == 0 || !it.file_name().to_str().is_some_and(is_leftover))
        {
            let entry = entry.map_err(|cause| self.unreadable("", &cause.into()))?;
            let relative = entry.path().strip_prefix(root).unwrap_or(entry.path());
            let refuse = |why: &str| Problem::new(why).at(entry.path().display());
            if entry.path_is_symlink() {
                return Err(refuse("a pack cannot hold a link, which could lead out of the mod"));
            }
            if entry.file_type().is_dir() {
                continue;
            }
            let path = relative.to_str().ok_or_else(|| refuse("this file's name is not UTF-8"))?;
            let size =
                entry.metadata().map_err(|cause| self.unreadable(path, &cause.into()))?.len();
            files.push(Entry { path: path.replace(std::path::MAIN_SEPARATOR, "/"), size });
            if files.len() > limits::ENTRIES {
                return Err(self.unreadable("", &too_many_entries()));
            }
        }
        files.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(files)
    }

    /// Reads a file of at most `limit` bytes, whatever size it claims to have.
    pub fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let path = format!("{}{path}", self.prefix);
        match &*self.store {
            Store::Folder(root) => {
                let file = open_plain_file(&root.join(path))?;
                read_limited(file.metadata()?.len(), file, limit)
            }
            Store::Zip(archive, files) => {
                let &(index, size) = files.get(&path).ok_or(io::ErrorKind::NotFound)?;
                let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                read_limited(size, archive.by_index(index)?, limit)
            }
            Store::Embedded(files) => Ok(files.get(&path).ok_or(io::ErrorKind::NotFound)?.to_vec()),
        }
    }

    pub fn unreadable(&self, path: &str, cause: &io::Error) -> Problem {
        Problem::new(format!("cannot read {}: {cause}", self.shown(path)))
    }
}

/// Opening a pipe or a device could wait for ever.
fn open_plain_file(path: &Path) -> io::Result<File> {
    if path.metadata()?.is_file() {
        File::open(path)
    } else {
        Err(io::Error::other("it is not a file"))
    }
}

fn read_limited(size: u64, file: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    if size > limit {
        return Err(io::Error::other(format!(
            "it is larger than the limit of {} MiB",
            limit >> 20
        )));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 != size {
        return Err(io::Error::other("its size is not the one that is recorded"));
    }
    Ok(bytes)
}

fn too_many_entries() -> io::Error {
    io::Error::other(format!("it has more than {} entries", limits::ENTRIES))
}

/// What an operating system or version control leaves in folders.
fn is_leftover(name: &str) -> bool {
    let known = [".DS_Store", "__MACOSX", "Thumbs.db", "desktop.ini", ".git"];
    name.starts_with("._") || known.iter().any(|known| known.eq_ignore_ascii_case(name))
}
