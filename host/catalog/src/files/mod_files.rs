//! What a mod's folder or zip holds: its manifest, its code and its packs.

use std::collections::BTreeMap;
use std::env::consts::DLL_EXTENSION;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::code_file::{CodeFile, hash_file, library_kind};
use super::names::{is_copy_of, is_garbled, refuse_garbled};
use super::{Found, SCRIPT_EXTENSIONS, Tree};
use crate::text::fold;
use crate::{JsonFile, Manifest, Pack, Problem, limits};

const WASM: [&str; 2] = ["wasm", "wat"];
const LIBRARIES: [&str; 3] = ["dll", "so", "dylib"];
const PROJECT_FILES: [&str; 3] = ["cargo.toml", "build.zig", "compile_flags.txt"];
const ICON: &str = "icon.png";

/// A mod whose manifest is sound. Its other files are read when they are asked for.
///
/// ```
/// use towbar_catalog::ModFiles;
///
/// # let folder = tempfile::tempdir()?;
/// std::fs::write(folder.path().join("mod.json"), r#"{"id": "hats", "version": "1.0"}"#)?;
/// let files = ModFiles::open(folder.path())?;
/// assert!(files.manifest().id == "hats" && files.wasm().is_none() && files.packs()?.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Opening fails if there is no manifest, or if it is broken. A damaged pack or module fails only when it is read.
pub struct ModFiles {
    manifest: Manifest,
    /// What its files call it, if its manifest gives no id and its folder is called something else.
    own_name: Option<String>,
    /// For code that cannot be told to be its own.
    garbled_code: Option<Problem>,
    tree: Tree,
    wasm: Option<CodeFile>,
    script: Option<CodeFile>,
    libraries: Vec<CodeFile>,
    /// The other libraries, and debug information.
    brought: Vec<CodeFile>,
    packs: Vec<PackFile>,
    icon: Option<String>,
    idl: Option<CodeFile>,
    has_project_file: bool,
    is_stand_in: bool,
    warnings: Vec<Problem>,
}

/// The code that a mod runs, unless native code is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ModKind {
    /// A sandboxed module.
    Wasm,
    /// A library, which the player must allow.
    Native,
    /// None: it has only resources.
    Data,
    /// Source, which an interpreter runs in the sandbox.
    Script,
}

struct PackFile {
    name: String,
    stem: String,
    /// None for a folder, which can change without a sign and is listed each time.
    zipped: Option<OnceLock<Result<Arc<Pack>, Problem>>>,
}

impl ModFiles {
    /// Opens a mod's folder, or a zip of it.
    pub fn open(path: &Path) -> Result<Arc<Self>, Problem> {
        Found::only_in(path).files
    }

    pub(super) fn new(
        manifest: Manifest,
        own_name: Option<String>,
        tree: &Tree,
        children: &BTreeMap<String, bool>,
    ) -> Self {
        let mut files = Self {
            warnings: manifest.unknown_keys().to_vec(),
            manifest,
            own_name,
            garbled_code: None,
            tree: tree.clone(),
            wasm: None,
            script: None,
            libraries: Vec::new(),
            brought: Vec::new(),
            packs: Vec::new(),
            icon: None,
            idl: None,
            has_project_file: false,
            is_stand_in: false,
        };
        let id = fold(files.own_name());
        children.iter().for_each(|(name, &is_folder)| files.add(&id, name, is_folder));
        files.ignore_copies_of_packs();
        files.sort_out_brought(&id);
        files.sort_out_scripts(&id, children);
        files.warnings.extend(files.check_is_built().err());
        files
    }

    pub(crate) fn stand_in(id: &str, version: &str) -> Result<Arc<Self>, Problem> {
        let text =
            serde_json::json!({ "id": id, "version": version, "sides": ["server"] }).to_string();
        let manifest = Manifest::read(JsonFile::parse(id, text.as_bytes())?, id)?;
        let files =
            Self::new(manifest, None, &Tree::embedded(id, BTreeMap::new()), &BTreeMap::new());
        Ok(Arc::new(Self { is_stand_in: true, ..files }))
    }

    /// Whether it has no files, and only stands on a client for a mod that the server alone has.
    pub fn is_stand_in(&self) -> bool {
        self.is_stand_in
    }

    /// What its code and its packs are named after. That is its id, unless it was installed under another.
    pub(crate) fn own_name(&self) -> &str {
        self.own_name.as_deref().unwrap_or(&self.manifest.id)
    }

    /// Each goes with the mod's own library for its system. A project has yet to build that.
    fn sort_out_brought(&mut self, id: &str) {
        for name in Vec::from_iter(self.brought.iter().map(|it| it.name().to_owned())) {
            let kind = library_kind(&name);
            let is_for = |own: &&mut CodeFile| library_kind(own.name()) == kind.or(Some("dll"));
            let stem =
                |name: &str| name.rsplit_once('.').map(|it| it.0.to_owned()).unwrap_or_default();
            match (self.libraries.iter_mut().find(is_for), kind) {
                (Some(own), _)
                    if !is_garbled(&name) && !is_copy_of(&stem(&name), &stem(own.name())) =>
                {
                    own.beside.push(name);
                }
                (_, Some(kind)) if !self.has_project_file => self.ignore_code(id, &name, kind),
                _ => {}
            }
        }
    }

    /// A mod with compiled code may have a use of its own for such files.
    fn sort_out_scripts(&mut self, id: &str, children: &BTreeMap<String, bool>) {
        if let Some(code) = self.wasm.as_ref().or(self.libraries.first()) {
            self.warnings.extend(self.script.take().map(|it| {
                let why = format!("{} is ignored, since {} is there too", it.name(), code.name());
                Problem::new(why).at(it.shown())
            }));
        } else if self.script.is_none() {
            for name in children.iter().filter(|it| !*it.1).map(|it| it.0) {
                // Notepad adds `.txt`, and Lua's editors know another ending.
                let spelt = fold(name).trim_end_matches(".txt").replace(".lua", ".luau");
                let spelt = spelt.replace(".luauu", ".luau");
                let known = SCRIPT_EXTENSIONS.into_iter().find(|it| spelt.ends_with(it));
                known.into_iter().for_each(|extension| self.ignore_code(id, name, extension));
            }
        }
    }

    fn ignore_code(&mut self, id: &str, name: &str, extension: &str) {
        let garbled = refuse_garbled(name).map_err(|it| it.at(self.tree.shown(""))).err();
        self.garbled_code = self.garbled_code.take().or(garbled);
        let why = format!(
            "{name} is ignored: a mod's code is named after its id, as in {id}.{extension}"
        );
        self.warnings.push(Problem::new(why).at(self.tree.shown(name)));
    }

    fn ignore_copies_of_packs(&mut self) {
        let stem = |pack: &PackFile| match pack.zipped {
            Some(_) => pack.name.rsplit_once('.').map_or("", |it| it.0).to_owned(),
            None => pack.name.clone(),
        };
        let originals = Vec::from_iter(self.packs.iter().map(|it| (stem(it), it.name.clone())));
        self.packs.retain(|pack| {
            let (own, name) = (stem(pack), &pack.name);
            let found = originals.iter().find(|it| is_copy_of(&own, &it.0));
            self.warnings.extend(found.map(|(_, original)| {
                Problem::new(format!(
                    "{name} is ignored, since it looks like a stray copy of {original}"
                ))
                .at(self.tree.shown(name))
                .help("delete it, or give it a name that ends in _res if it is a pack of its own")
            }));
            found.is_none()
        });
    }

    /// Names come in order, so a folder is seen before its `.bp4`, and `.wasm` before `.wat`.
    fn add(&mut self, id: &str, name: &str, is_folder: bool) {
        let (folded, tree) = (fold(name), &self.tree);
        let (stem, extension) =
            folded.rsplit_once('.').filter(|_| !is_folder).unwrap_or((&folded, ""));
        let code = |limit: u64| CodeFile::new(tree, name, limit);
        let mut ignore = |why: String| self.warnings.push(Problem::new(why).at(tree.shown(name)));
        if extension == "bp4" || (is_folder && stem.ends_with("_res")) {
            if self.packs.iter().any(|pack| pack.stem == stem) {
                ignore(format!(
                    "{name} is ignored, since the folder of the same name serves instead"
                ));
            } else if self.packs.len() <= limits::PACKS {
                let zipped = (!is_folder).then(OnceLock::new);
                self.packs.push(PackFile { name: name.into(), stem: stem.into(), zipped });
            }
        } else if WASM.contains(&extension) && stem == id {
            match &self.wasm {
                Some(first) => {
                    ignore(format!("{name} is ignored, since {} is there too", first.name()))
                }
                None => self.wasm = Some(code(limits::WASM_BYTES)),
            }
        } else if SCRIPT_EXTENSIONS.contains(&extension) && stem == id {
            self.script = Some(code(limits::SCRIPT_BYTES));
        } else if LIBRARIES.contains(&extension)
            && (stem == id || stem.strip_prefix("lib") == Some(id))
        {
            self.libraries.push(code(limits::WHOLE_FILE_BYTES));
        } else if !is_folder && (library_kind(name).is_some() || extension == "pdb") {
            self.brought.push(code(limits::WHOLE_FILE_BYTES));
        } else if WASM.contains(&extension) {
            self.ignore_code(id, name, extension);
        } else if extension == "idl" && stem == id {
            self.idl = Some(code(limits::JSON_BYTES));
        } else if extension == "idl" {
            ignore(format!(
                "{name} is ignored: a mod's IDL file is named after its id, as in {id}.idl"
            ));
        } else if folded == ICON {
            self.icon = Some(name.to_owned());
        }
        self.has_project_file |= PROJECT_FILES.contains(&&*folded);
    }

    /// A project has a manifest too, and would pass for a mod that does nothing.
    pub(crate) fn check_is_built(&self) -> Result<(), Problem> {
        if !self.has_project_file || self.kind() != ModKind::Data {
            return Ok(());
        }
        let help = format!("use its release, or build/{} after `towbar build`", self.manifest.id);
        let problem = Problem::new("this is a mod's source code, which has not been built");
        Err(problem.at(self.tree.shown("")).help(help))
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Its folder, or the zip that it lies in.
    pub fn path(&self) -> &Path {
        self.tree.on_disk()
    }

    /// What the mod says about itself.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The code that it runs, unless native code is asked for.
    pub fn kind(&self) -> ModKind {
        match (&self.wasm, self.libraries.is_empty()) {
            (Some(_), _) => ModKind::Wasm,
            (None, false) => ModKind::Native,
            (None, true) if self.script.is_some() => ModKind::Script,
            (None, true) => ModKind::Data,
        }
    }

    /// Its `.wasm` or `.wat`.
    pub fn wasm(&self) -> Option<&CodeFile> {
        self.wasm.as_ref()
    }

    /// Its main script, such as `<id>.luau`.
    pub fn script(&self) -> Option<&CodeFile> {
        self.script.as_ref()
    }

    /// The IDL file of its services and channels, from which other mods get their bindings.
    pub fn idl(&self) -> Option<&CodeFile> {
        self.idl.as_ref()
    }

    /// Its native libraries, for any system.
    pub fn libraries(&self) -> &[CodeFile] {
        &self.libraries
    }

    /// The libraries that are not named after it, for any system, and its `.pdb` files.
    pub fn brought_files(&self) -> &[CodeFile] {
        &self.brought
    }

    /// The library that is named as one for this system.
    pub fn library(&self) -> Option<&CodeFile> {
        self.libraries.iter().find(|file| library_kind(file.name()) == Some(DLL_EXTENSION))
    }

    /// Opens its packs, in order of name.
    pub fn packs(&self) -> Result<Vec<Arc<Pack>>, Problem> {
        let open = |PackFile { name, zipped, .. }: &PackFile| match zipped {
            Some(once) => {
                once.get_or_init(|| Pack::from_file(name, &self.tree).map(Arc::new)).clone()
            }
            None => Pack::from_folder(name, self.tree.subfolder(name)).map(Arc::new),
        };
        let refuse = |message: String| Err(Problem::new(message).at(self.tree.shown("")));
        self.garbled_code
            .iter()
            .filter(|_| self.kind() == ModKind::Data)
            .try_for_each(|it| Err(it.clone()))?;
        if self.packs.len() > limits::PACKS {
            return refuse(format!("it has more than {} packs", limits::PACKS));
        }
        let in_memory = self.packs.iter().filter_map(|pack| self.tree.zipped_size(&pack.name));
        if in_memory.sum::<u64>() > limits::ZIPPED_PACKS_BYTES {
            let limit = limits::ZIPPED_PACKS_BYTES >> 20;
            return refuse(format!("its packs have over {limit} MiB, so it must be unzipped"));
        }
        let (mut packs, mut entries) = (Vec::new(), 0);
        for file in &self.packs {
            entries += packs.push_mut(open(file)?).entries().count();
            if entries > limits::ENTRIES {
                return refuse(format!("its packs have more than {} entries", limits::ENTRIES));
            }
        }
        Ok(packs)
    }

    /// The bytes of its `icon.png`, if it has one within the limit.
    pub fn icon(&self) -> Option<Vec<u8>> {
        self.tree.read(self.icon.as_ref()?, limits::ICON_BYTES).ok()
    }

    /// A hash of all its files, the same whether it is zipped or not: the SHA-256 of the lines
    /// `<a file's SHA-256>  <its path>`, in order of path.
    pub fn sha256(&self) -> Result<String, Problem> {
        let mut lines = Sha256::new();
        for file in self.tree.files()?.into_iter().filter(|it| !is_garbled(&it.path)) {
            let hash = hash_file(&self.tree, &file.path, limits::UNPACKED_BYTES)?;
            lines.update(format!("{hash}  {}\n", file.path));
        }
        Ok(hex::encode(lines.finalize()))
    }

    /// What looks wrong, but does not keep it from loading.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}

impl fmt::Display for ModKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Debug for ModFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ModFiles").field(&self.tree.shown("")).finish()
    }
}
