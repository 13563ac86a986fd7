//! Finds the mods in a folder or a zip, through whatever they are wrapped in.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archives::EXTENSIONS;
use super::names::{check_title, refuse_garbled};
use super::naming::OwnName;
use super::{ModFiles, Naming, Tree};
use crate::text::fold;
use crate::{JsonFile, Manifest, Problem, limits};

const MANIFEST: &str = "mod.json";
const NO_MANIFEST: &str = "there is no mod.json";

/// A mod, or something that was meant to be one.
#[derive(Clone, Debug)]
pub struct Found {
    /// Its folder's name, if its manifest does not tell.
    pub id: String,
    /// Its folder, or the zip that it lies in.
    pub path: PathBuf,
    pub files: Result<Arc<ModFiles>, Problem>,
}

struct Search<'a> {
    naming: Naming<'a>,
    found: Vec<Found>,
    folders: usize,
    /// A file such as `mod.json.txt`.
    near_miss: Option<String>,
}

impl Found {
    /// Every mod there, in order of path. With none, there is one entry that says why.
    pub fn all_in(path: &Path) -> Vec<Self> {
        Self::all_in_known(path, path.is_dir(), Naming::At(path))
    }

    pub fn all_in_known(path: &Path, is_folder: bool, naming: Naming<'_>) -> Vec<Self> {
        let tree = if is_folder { Ok(Tree::folder(path)) } else { open_archive(path) };
        Self::all_in_tree(path, is_folder, tree, naming)
    }

    pub fn all_in_tree(
        path: &Path,
        is_folder: bool,
        tree: Result<Tree, Problem>,
        naming: Naming<'_>,
    ) -> Vec<Self> {
        let name = name_of(path, is_folder);
        let mut search = Search { naming, found: Vec::new(), folders: 0, near_miss: None };
        let problem = match tree.and_then(|tree| search.look(&tree, &name, 0)) {
            Ok(()) if !search.found.is_empty() => return search.found,
            Ok(()) => Problem::new(NO_MANIFEST).at(path.display()).help(match search.near_miss {
                Some(near) => format!("rename {near} to {MANIFEST}"),
                None => format!("a mod is a folder or a zip with a {MANIFEST} in it"),
            }),
            Err(problem) => problem,
        };
        vec![Self { id: name, path: path.to_owned(), files: Err(problem) }]
    }

    pub fn has_no_manifest(&self) -> bool {
        self.files.as_ref().is_err_and(|it| it.message() == NO_MANIFEST)
    }

    /// The mod there. Several are a problem.
    pub fn only_in(path: &Path) -> Self {
        match <[Self; 1]>::try_from(Self::all_in(path)) {
            Ok([only]) => only,
            Err(all) => {
                let problem = Problem::new(format!("there are {} mods here, not one", all.len()));
                let files = Err(problem.at(path.display()));
                Self { id: name_of(path, path.is_dir()), path: path.to_owned(), files }
            }
        }
    }

    /// Whether a loose file among the mods was meant as one, unlike a note or a picture.
    pub fn is_meant_as_mod(name: &str) -> bool {
        let extension = extension_of(name);
        name.eq_ignore_ascii_case(MANIFEST)
            || EXTENSIONS.contains(&&*extension)
            || super::SCRIPT_EXTENSIONS.contains(&&*extension)
            || ["bp4", "wasm", "wat", "dll", "so", "dylib"].contains(&&*extension)
    }

    pub fn is_zipped(&self) -> bool {
        self.files.as_ref().is_ok_and(|files| files.tree().is_zipped())
    }

    /// Its path, on into its zip.
    pub fn shown(&self) -> String {
        self.files
            .as_ref()
            .map_or_else(|_| self.path.display().to_string(), |it| it.tree().shown(""))
    }

    pub fn manifest(&self) -> Option<&Manifest> {
        self.files.as_ref().ok().map(|files| files.manifest())
    }
}

impl Search<'_> {
    fn look(&mut self, tree: &Tree, name: &str, depth: usize) -> Result<(), Problem> {
        self.folders += 1;
        if self.folders > limits::SEARCHED_FOLDERS {
            let limit = limits::SEARCHED_FOLDERS;
            let message = format!("there are more than {limit} folders to search for mods");
            return Err(Problem::new(message).at(tree.shown("")));
        }
        let children = match tree.children() {
            Ok(children) => children,
            Err(problem) => {
                self.add(tree.on_disk(), name, Err(problem));
                return Ok(());
            }
        };
        let mut manifests = children.keys().filter(|it| it.eq_ignore_ascii_case(MANIFEST));
        if let Some(first) = manifests.next() {
            let file = match manifests.next() {
                Some(second) => {
                    let problem = Problem::new(format!("there is both a {first} and a {second}"));
                    Err(problem.at(tree.shown("")).help("delete one of the two"))
                }
                None => read_json(tree, first),
            };
            self.add_mod(tree, name, &children, file);
            return Ok(());
        }
        let (first, mut unreadable) = (self.found.len(), Vec::new());
        for (child, &is_folder) in &children {
            let folded = fold(child);
            if folded.starts_with(MANIFEST) {
                self.near_miss.get_or_insert_with(|| child.clone());
            } else if depth == limits::WRAPPERS {
                continue;
            } else if is_folder {
                self.look(&tree.subfolder(child), child, depth + 1)?;
            } else if EXTENSIONS.contains(&&*extension_of(child)) {
                let (stem, is_zip) = (name_of(Path::new(child), false), folded.ends_with(".zip"));
                match tree.inner_archive(child) {
                    Ok(inner) => self.look(&inner, &stem, depth + 1)?,
                    Err(cause) if is_zip => self.add_unreadable(tree, child, &cause),
                    Err(cause) => unreadable.push((child, cause)),
                }
            }
        }
        // Beside a mod, such a file is more likely its source or its art.
        if let Some((child, cause)) = unreadable.first().filter(|_| self.found.len() == first) {
            self.add_unreadable(tree, child, cause);
        }
        Ok(())
    }

    fn add_mod(
        &mut self,
        tree: &Tree,
        folder: &str,
        children: &BTreeMap<String, bool>,
        file: Result<JsonFile, Problem>,
    ) {
        let typed = file.as_ref().ok().and_then(|file| file.value()["id"].as_str());
        let own = typed.is_none().then(|| OwnName::of(children, folder)).flatten();
        let name = self.naming.id(folder, tree.is_zipped(), own.as_ref());
        let named = if typed.is_none() { refuse_garbled(name) } else { Ok(()) };
        let id = typed.map(str::trim).filter(|id| check_title(id, limits::ID_LENGTH).is_ok());
        let id = id.unwrap_or(name).trim().to_owned();
        let named = named.map_err(|problem| problem.at(tree.on_disk().display()));
        let manifest = named.and(file).and_then(|file| Manifest::read(file, name));
        let files = manifest.map(|it| ModFiles::new(it, own.map(|own| own.name), tree, children));
        self.add(tree.on_disk(), &id, files);
    }

    fn add_unreadable(&mut self, tree: &Tree, child: &str, cause: &io::Error) {
        let path =
            if tree.is_zipped() { tree.on_disk().into() } else { tree.on_disk().join(child) };
        let problem = tree.unreadable(child, cause).help(cure_for(cause));
        self.add(&path, &name_of(Path::new(child), false), Err(problem));
    }

    fn add(&mut self, path: &Path, id: &str, files: Result<ModFiles, Problem>) {
        self.found.push(Found { id: id.into(), path: path.into(), files: files.map(Arc::new) });
    }
}

fn read_json(tree: &Tree, name: &str) -> Result<JsonFile, Problem> {
    let bytes = tree.read(name, limits::MANIFEST_BYTES).map_err(|it| tree.unreadable(name, &it))?;
    JsonFile::parse(tree.shown(name), &bytes)
}

fn extension_of(name: &str) -> String {
    fold(name.rsplit_once('.').map_or("", |it| it.1))
}

fn cure_for(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::Unsupported => "unpack it, and use the folder that comes out",
        io::ErrorKind::NotFound => "check the path",
        io::ErrorKind::PermissionDenied => "give yourself the permission to read it",
        io::ErrorKind::StorageFull => "make room in the system's folder for temporary files",
        _ => "download it again, or ask its author",
    }
}

pub fn open_archive(path: &Path) -> Result<Tree, Problem> {
    let name = name_of(path, true);
    let extension = extension_of(&name);
    let (message, help) = match Tree::archive(path) {
        Ok(tree) if extension != "bp4" => return Ok(tree),
        Err(cause) if cause.kind() == io::ErrorKind::Unsupported => {
            (cause.to_string(), cure_for(&cause))
        }
        Err(cause) if extension == "rar" && cause.kind() != io::ErrorKind::NotFound => {
            ("a .rar file cannot be read".into(), "unpack it, and use the folder that comes out")
        }
        Err(cause) if EXTENSIONS.contains(&&*extension) || !Found::is_meant_as_mod(&name) => {
            let kind = if extension == "zip" { "a zip" } else { "an archive" };
            (
                format!("this is not a folder, nor {kind} that can be used: {cause}"),
                cure_for(&cause),
            )
        }
        _ => (
            "this is only one file of a mod".to_owned(),
            "a mod's files go together in a folder of its own, with its mod.json",
        ),
    };
    Err(Problem::new(message).at(path.display()).help(help))
}

/// The name that stands for a mod's id when its manifest gives none.
fn name_of(path: &Path, is_folder: bool) -> String {
    // `.` and `..` have no name of their own.
    let named = if path.file_name().is_some() { None } else { path.canonicalize().ok() };
    let path = named.as_deref().unwrap_or(path);
    let name = if is_folder { path.file_name() } else { path.file_stem() };
    let name = super::names::name_on_disk(name.unwrap_or_default());
    let name = name.strip_suffix(".tar").filter(|_| !is_folder).unwrap_or(&name).to_owned();
    // A browser calls a second download `name (1).zip`.
    let numbered =
        name.strip_suffix(')').and_then(|it| it.rsplit_once(" (")).filter(|_| !is_folder);
    numbered.filter(|it| it.1.parse::<u16>().is_ok()).map_or(name.clone(), |it| it.0.to_owned())
}
