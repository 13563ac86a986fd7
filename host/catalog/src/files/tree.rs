//! Files in a folder, in a zip or in the game's own binary, behind one way of reading them.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use walkdir::WalkDir;

use super::archives;
use super::location::Location;
use super::names::{is_leftover, name_on_disk};
use super::zip_index::{ZipIndex, check_totals};
use super::zip_source::ZipSource;
use crate::{Problem, limits};

enum Store {
    Folder(Arc<Location>),
    Zip(ZipIndex),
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
    /// The zip on disk that it lies in.
    archive: Option<Arc<Path>>,
}

pub struct Entry {
    pub path: String,
    pub size: u64,
    /// None unless it lies in a folder.
    pub modified: Option<SystemTime>,
}

impl Tree {
    pub fn folder(path: &Path) -> Self {
        Self::new(Store::Folder(Location::new(path).into()), path, None)
    }

    pub fn embedded(name: &str, files: BTreeMap<String, &'static [u8]>) -> Self {
        Self::new(Store::Embedded(files), Path::new(name), None)
    }

    pub fn archive(path: &Path) -> io::Result<Self> {
        let source = ZipSource::on_disk(Location::new(path).into(), "")?;
        Ok(Self::new(Store::Zip(archives::open(source)?), path, Some(path.into())))
    }

    fn new(store: Store, shown: &Path, archive: Option<Arc<Path>>) -> Self {
        Self { store: Arc::new(store), prefix: String::new(), shown: shown.to_owned(), archive }
    }

    pub fn shown(&self, path: &str) -> String {
        if path.is_empty() {
            self.shown.display().to_string()
        } else {
            self.shown.join(path).display().to_string()
        }
    }

    /// The folder itself, or the zip that it lies in.
    pub fn on_disk(&self) -> &Path {
        self.archive.as_deref().unwrap_or(&self.shown)
    }

    pub fn is_zipped(&self) -> bool {
        self.archive.is_some()
    }

    pub fn subfolder(&self, name: &str) -> Self {
        let prefix = format!("{}{name}/", self.prefix);
        Self { prefix, shown: self.shown.join(name), ..self.clone() }
    }

    /// An archive of any kind that lies in this folder.
    pub fn inner_archive(&self, name: &str) -> io::Result<Self> {
        self.inner(name, archives::open)
    }

    /// A zip that lies in this folder. On disk, it is not read until its entries are.
    pub fn inner_zip(&self, name: &str) -> io::Result<Self> {
        self.inner(name, |source| match ZipIndex::of(source)? {
            ZipIndex { slow_method: Some(method), .. } => Err(io::Error::new(
                io::ErrorKind::Unsupported,
                format!("it is compressed with {method}, which is too slow for a running game"),
            )),
            zip => Ok(zip),
        })
    }

    fn inner(&self, name: &str, open: fn(ZipSource) -> io::Result<ZipIndex>) -> io::Result<Self> {
        let (zip, path) = (open(self.source_of(name)?)?, self.shown.join(name));
        let archive = self.archive.clone().unwrap_or_else(|| path.as_path().into());
        Ok(Self::new(Store::Zip(zip), &path, Some(archive)))
    }

    fn source_of(&self, name: &str) -> io::Result<ZipSource> {
        match &*self.store {
            Store::Folder(root) => {
                ZipSource::on_disk(root.clone(), &format!("{}{name}", self.prefix))
            }
            _ => self.read(name, limits::WHOLE_FILE_BYTES).map(ZipSource::in_memory),
        }
    }

    /// Enough of a file to tell its kind by.
    pub fn first_bytes(&self, name: &str) -> io::Result<Vec<u8>> {
        archives::first_bytes(&mut self.source_of(name)?)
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
        let child = |entry: io::Result<std::fs::DirEntry>| {
            let entry = entry?;
            let kind = entry.file_type()?;
            let is_folder = kind.is_dir() || (kind.is_symlink() && entry.path().is_dir());
            Ok((name_on_disk(&entry.file_name()), is_folder))
        };
        let children: io::Result<BTreeMap<_, _>> =
            root.at(|root| root.join(&self.prefix).read_dir()?.map(child).collect());
        let mut children = children.map_err(|cause| self.unreadable("", &cause))?;
        children.retain(|name, _| !is_leftover(name));
        Ok(children)
    }

    pub fn is_link(&self, path: &str) -> bool {
        let Store::Folder(root) = &*self.store else { return false };
        root.at(|root| root.join(&self.prefix).join(path).is_symlink())
    }

    /// The size of a file, if it lies in a zip.
    pub fn zipped_size(&self, name: &str) -> Option<u64> {
        let Store::Zip(ZipIndex { files, .. }) = &*self.store else { return None };
        files.get(&format!("{}{name}", self.prefix)).map(|&(_, size)| size)
    }

    /// Every file under this folder, in order of path.
    pub fn files(&self) -> Result<Vec<Entry>, Problem> {
        match &*self.store {
            Store::Folder(root) => {
                root.at(|root| self.walk(&root.join(self.prefix.trim_end_matches('/'))))
            }
            Store::Zip(zip) => Ok(self.under(&zip.files, |it| it.1)),
            Store::Embedded(files) => Ok(self.under(files, |it| it.len() as u64)),
        }
    }

    fn under<T>(&self, files: &BTreeMap<String, T>, size: fn(&T) -> u64) -> Vec<Entry> {
        let entry = |(path, file): (&String, &T)| {
            let path = path.strip_prefix(&self.prefix)?.to_owned();
            Some(Entry { path, size: size(file), modified: None })
        };
        files.range(self.prefix.clone()..).map_while(entry).collect()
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
                return Err(refuse("this is a link, which could lead out of the mod"));
            }
            if entry.file_type().is_dir() {
                continue;
            }
            let path = Vec::from_iter(relative.iter().map(name_on_disk)).join("/");
            let facts = entry.metadata().map_err(|cause| self.unreadable(&path, &cause.into()))?;
            files.push(Entry { path, size: facts.len(), modified: facts.modified().ok() });
            check_totals(files.len(), 0).map_err(|cause| self.unreadable("", &cause))?;
        }
        files.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(files)
    }

    /// Reads a file of at most `limit` bytes, whatever size it claims to have.
    pub fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        self.with_file(path, limit, |file, size| {
            let mut bytes = Vec::with_capacity(size as usize + 1);
            file.read_to_end(&mut bytes)?;
            Ok((bytes.len() as u64, bytes))
        })
    }

    /// The same, without holding it all in memory.
    pub fn copy(&self, path: &str, limit: u64, to: &mut impl Write) -> io::Result<()> {
        self.with_file(path, limit, |file, _| Ok((io::copy(file, to)?, ())))
    }

    /// `consume` gets the file and its size, and says how much it read.
    fn with_file<T>(
        &self,
        path: &str,
        limit: u64,
        consume: impl FnOnce(&mut dyn Read, u64) -> io::Result<(u64, T)>,
    ) -> io::Result<T> {
        let checked = |file: &mut dyn Read, size: u64| {
            if size > limit {
                let limit = limit >> 20;
                return Err(io::Error::other(format!(
                    "it is larger than the limit of {limit} MiB"
                )));
            }
            match consume(&mut file.take(size + 1), size)? {
                (read, value) if read == size => Ok(value),
                _ => Err(io::Error::other("its size is not the one that is recorded")),
            }
        };
        let path = format!("{}{path}", self.prefix);
        match &*self.store {
            Store::Folder(root) => {
                let (mut file, (size, _)) = root.open(&path)?;
                checked(&mut file, size)
            }
            Store::Zip(ZipIndex { archive, files, .. }) => {
                let &(index, size) = files.get(&path).ok_or(io::ErrorKind::NotFound)?;
                checked(&mut archive.clone().by_index(index)?, size)
            }
            Store::Embedded(files) => {
                let bytes = *files.get(&path).ok_or(io::ErrorKind::NotFound)?;
                checked(&mut &*bytes, bytes.len() as u64)
            }
        }
    }

    pub fn unreadable(&self, path: &str, cause: &io::Error) -> Problem {
        Problem::new(format!("cannot read {}: {cause}", self.shown(path)))
    }
}
