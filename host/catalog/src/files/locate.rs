//! Finds the mods in a folder or a zip, through whatever they are wrapped in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::names::check_title;
use super::{ModFiles, Tree};
use crate::text::fold;
use crate::{JsonFile, Manifest, Problem, limits};

const MANIFEST: &str = "mod.json";
const OTHER_ARCHIVES: [&str; 7] = ["7z", "rar", "tar", "gz", "tgz", "xz", "zst"];

/// A mod, or something that was meant to be one.
#[derive(Clone, Debug)]
pub struct Found {
    /// Its folder's name, if its manifest does not tell.
    pub id: String,
    /// Its folder, or the zip that it lies in.
    pub path: PathBuf,
    pub files: Result<Arc<ModFiles>, Problem>,
}

#[derive(Default)]
struct Search {
    found: Vec<Found>,
    folders: usize,
    /// A file such as `mod.json.txt`.
    near_miss: Option<String>,
}

impl Found {
    /// Every mod there, in order of path. With none, there is one entry that says why.
    pub fn all_in(path: &Path) -> Vec<Self> {
        Self::all_in_known(path, path.is_dir())
    }

    pub fn all_in_known(path: &Path, is_folder: bool) -> Vec<Self> {
        let name = name_of(path, is_folder);
        let mut search = Search::default();
        let tree = if is_folder { Ok(Tree::folder(path)) } else { open_archive(path) };
        let problem = match tree.and_then(|tree| search.look(&tree, &name, 0)) {
            Ok(()) if !search.found.is_empty() => return search.found,
            Ok(()) => Problem::new(format!("there is no {MANIFEST}")).at(path.display()).help(
                match search.near_miss {
                    Some(near) => format!("rename {near} to {MANIFEST}"),
                    None => format!("a mod is a folder or a zip with a {MANIFEST} in it"),
                },
            ),
            Err(problem) => problem,
        };
        vec![Self { id: name, path: path.to_owned(), files: Err(problem) }]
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
        let name = fold(name);
        let extension = name.rsplit_once('.').map_or("", |it| it.1);
        name == MANIFEST
            || OTHER_ARCHIVES.contains(&extension)
            || ["zip", "bp4", "wasm", "wat", "dll", "so", "dylib"].contains(&extension)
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

impl Search {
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
            let typed_id = file.as_ref().ok().and_then(|file| file.value()["id"].as_str());
            let id =
                typed_id.map(str::trim).filter(|id| check_title(id, limits::ID_LENGTH).is_ok());
            let id = id.unwrap_or(name).trim().to_owned();
            let manifest = file.and_then(|file| Manifest::read(file, name));
            self.add(tree.on_disk(), &id, manifest.map(|it| ModFiles::new(it, tree, &children)));
            return Ok(());
        }
        for (child, &is_folder) in &children {
            let folded = fold(child);
            if folded.starts_with(MANIFEST) {
                self.near_miss.get_or_insert_with(|| child.clone());
            } else if depth == limits::WRAPPERS {
                continue;
            } else if is_folder {
                self.look(&tree.subfolder(child), child, depth + 1)?;
            } else if folded.ends_with(".zip") {
                let stem = name_of(Path::new(child), false);
                match tree.inner_zip(child) {
                    Ok(inner) => self.look(&inner, &stem, depth + 1)?,
                    Err(cause) => {
                        let path = if tree.is_zipped() {
                            tree.on_disk().into()
                        } else {
                            tree.on_disk().join(child)
                        };
                        self.add(&path, &stem, Err(tree.unreadable(child, &cause)));
                    }
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, id: &str, files: Result<ModFiles, Problem>) {
        self.found.push(Found { id: id.into(), path: path.into(), files: files.map(Arc::new) });
    }
}

fn read_json(tree: &Tree, name: &str) -> Result<JsonFile, Problem> {
    let bytes = tree.read(name, limits::MANIFEST_BYTES).map_err(|it| tree.unreadable(name, &it))?;
    JsonFile::parse(tree.shown(name), &bytes)
}

fn open_archive(path: &Path) -> Result<Tree, Problem> {
    let extension = fold(&path.extension().unwrap_or_default().display().to_string());
    let (message, help) = match Tree::zip_file(path) {
        Ok(tree) if extension != "bp4" => return Ok(tree),
        Err(_) if OTHER_ARCHIVES.contains(&&*extension) => (
            format!("a .{extension} file cannot be read"),
            "unpack it, and use the folder that comes out",
        ),
        Err(cause) if extension == "zip" || !Found::is_meant_as_mod(&name_of(path, true)) => (
            format!("this is not a folder, nor a zip that can be used: {cause}"),
            "download it again, or ask its author",
        ),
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
    let name = name.unwrap_or_default().display().to_string();
    // A browser calls a second download `name (1).zip`.
    let numbered =
        name.strip_suffix(')').and_then(|it| it.rsplit_once(" (")).filter(|_| !is_folder);
    numbered.filter(|it| it.1.parse::<u16>().is_ok()).map_or(name.clone(), |it| it.0.to_owned())
}
