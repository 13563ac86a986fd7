//! What a mod's folder or zip holds: its manifest, its code and its packs.

use std::collections::BTreeMap;
use std::env::consts::DLL_EXTENSION;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::text::fold;
use crate::tree::Tree;
use crate::{JsonFile, Manifest, Pack, Problem, limits};

const MANIFEST: &str = "mod.json";
const WASM: [&str; 2] = ["wasm", "wat"];
const LIBRARIES: [&str; 3] = ["dll", "so", "dylib"];

/// A mod whose manifest and packs could be opened. Its code has not been looked at.
#[derive(Debug)]
pub struct ModFiles {
    manifest: Manifest,
    wasm: Option<CodeFile>,
    libraries: Vec<CodeFile>,
    packs: Vec<Arc<Pack>>,
    warnings: Vec<Problem>,
}

/// A wasm module or a native library.
pub struct CodeFile {
    tree: Tree,
    name: String,
    limit: u64,
}

/// Why a mod could not be opened, with its manifest if that much could be read.
pub(crate) type Broken = (Problem, Option<Box<Manifest>>);

impl ModFiles {
    /// Opens a mod's folder, or a zip of it.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        Self::open_or_explain(path).map_err(|(problem, _)| problem)
    }

    pub(crate) fn open_or_explain(path: &Path) -> Result<Self, Broken> {
        let (tree, names, manifest) = find_manifest(path).map_err(|problem| (problem, None))?;
        let mut found = Self {
            warnings: manifest.unknown_keys(),
            manifest,
            wasm: None,
            libraries: Vec::new(),
            packs: Vec::new(),
        };
        for (name, &is_folder) in &names {
            if let Err(problem) = found.add(&tree, name, is_folder) {
                return Err((problem, Some(Box::new(found.manifest))));
            }
        }
        Ok(found)
    }

    /// Names come in order, so a folder is seen before its `.bp4`, and `.wasm` before `.wat`.
    fn add(&mut self, tree: &Tree, name: &str, is_folder: bool) -> Result<(), Problem> {
        let (folded, id) = (fold(name), fold(&self.manifest.id));
        let (stem, extension) =
            folded.rsplit_once('.').filter(|_| !is_folder).unwrap_or((&folded, ""));
        let code = |limit: u64| CodeFile { tree: tree.clone(), name: name.to_owned(), limit };
        let mut ignore = |why: String| self.warnings.push(Problem::new(why).at(tree.shown(name)));
        if extension == "bp4" || (is_folder && stem.ends_with("_res")) {
            if self.packs.iter().any(|pack| fold(pack.name()) == stem) {
                ignore(format!(
                    "{name} is ignored, since the folder of the same name serves instead"
                ));
            } else if is_folder {
                self.packs.push(Arc::new(Pack::from_folder(name, tree.subfolder(name))?));
            } else {
                self.packs.push(Arc::new(Pack::from_file(name, tree)?));
            }
        } else if WASM.contains(&extension) && stem == id {
            match &self.wasm {
                Some(first) => {
                    ignore(format!("{name} is ignored, since {} is there too", first.name))
                }
                None => self.wasm = Some(code(limits::WASM_BYTES)),
            }
        } else if LIBRARIES.contains(&extension)
            && (stem == id || stem.strip_prefix("lib") == Some(&id))
        {
            self.libraries.push(code(limits::WHOLE_FILE_BYTES));
        } else if WASM.contains(&extension) || LIBRARIES.contains(&extension) {
            ignore(format!(
                "{name} is ignored: a mod's code is named after its id, as in {id}.{extension}"
            ));
        }
        Ok(())
    }

    /// What the mod says about itself.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Its `.wasm` or `.wat`.
    pub fn wasm(&self) -> Option<&CodeFile> {
        self.wasm.as_ref()
    }

    /// Its native libraries, for any system.
    pub fn libraries(&self) -> &[CodeFile] {
        &self.libraries
    }

    /// The library that is named as one for this system.
    pub fn library(&self) -> Option<&CodeFile> {
        self.libraries.iter().find(|file| fold(&file.name).ends_with(&format!(".{DLL_EXTENSION}")))
    }

    /// Its packs, in order of name.
    pub fn packs(&self) -> &[Arc<Pack>] {
        &self.packs
    }

    /// What looks wrong, but does not keep it from loading.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}

/// The name that stands for a mod's id when its manifest gives none.
pub(crate) fn folder_name(path: &Path) -> String {
    // `.` and `..` have no name of their own.
    let named = if path.file_name().is_some() { None } else { path.canonicalize().ok() };
    let path = named.as_deref().unwrap_or(path);
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    name.unwrap_or_default().display().to_string()
}

/// The manifest is at the top, or inside the only folder there, as zipping a folder leaves it.
fn find_manifest(path: &Path) -> Result<(Tree, BTreeMap<String, bool>, Manifest), Problem> {
    let not_a_zip = |cause| {
        Problem::new(format!("this is neither a folder nor a zip: {cause}")).at(path.display())
    };
    let mut tree =
        if path.is_dir() { Tree::folder(path) } else { Tree::zip_file(path).map_err(not_a_zip)? };
    let (mut names, mut folder) = (tree.children()?, folder_name(path));
    if let [(only, true)] = Vec::from_iter(names.clone()).as_slice() {
        (tree, folder) = (tree.subfolder(only), only.clone());
        names = tree.children()?;
    }
    let Some(name) = names.keys().find(|name| fold(name) == MANIFEST) else {
        let problem = Problem::new(format!("there is no {MANIFEST}")).at(path.display());
        return Err(match names.keys().find(|name| fold(name).starts_with(MANIFEST)) {
            Some(near) => problem.help(format!("rename {near} to {MANIFEST}")),
            None => problem,
        });
    };
    let bytes =
        tree.read(name, limits::JSON_BYTES).map_err(|cause| tree.unreadable(name, &cause))?;
    let manifest = Manifest::read(JsonFile::parse(tree.shown(name), &bytes)?, &folder)?;
    Ok((tree, names, manifest))
}

impl CodeFile {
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
        self.tree
            .read(&self.name, self.limit)
            .map_err(|cause| self.tree.unreadable(&self.name, &cause))
    }
}

impl fmt::Debug for CodeFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CodeFile").field(&self.shown()).finish()
    }
}
