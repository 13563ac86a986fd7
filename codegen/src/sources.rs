//! Reads an IDL file and the files that it uses.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use towbar_abi::shared::api_name;
use towbar_idl::BUILT_IN;

use crate::diagnostics::{Diagnostics, Span};
use crate::limits;
use crate::model::Origin;
use crate::syntax::{self, tree};

/// The IDL file of a mod's services and channels.
#[derive(Clone, Debug)]
pub struct ModIdl {
    mod_id: String,
    path: String,
    bytes: Vec<u8>,
}

impl ModIdl {
    /// Errors name the file as `path`.
    pub fn new(mod_id: &str, path: &str, bytes: Vec<u8>) -> Self {
        Self { mod_id: mod_id.into(), path: path.into(), bytes }
    }
}

pub struct Source {
    pub tree: tree::File,
    pub text: String,
    pub built_in: bool,
    pub origin: Origin,
    /// The sources that its `use` lines name.
    pub uses: Vec<usize>,
    /// Whether a `use` failed, in which case unknown types are not worth reporting.
    pub lacks_a_use: bool,
}

/// Gives the bytes of a file that is not on the disk, as in an engine's own archive.
pub type Fetch = fn(&Path) -> Option<Vec<u8>>;

/// Loads each API once, after those that it uses.
#[derive(Default)]
pub struct Loader {
    /// It takes the place of the disk.
    pub fetch: Option<Fetch>,
    pub sources: Vec<Source>,
    pub paths: Vec<PathBuf>,
    pub errors: Diagnostics,
    /// The APIs whose `use` lines are being followed, outermost first.
    open: Vec<String>,
}

impl Loader {
    pub fn new() -> Self {
        let mut loader = Self::default();
        loader.load_text("core.idl".into(), BUILT_IN[0].1.into(), None);
        loader
    }

    pub fn load_file(&mut self, path: &Path) -> Result<usize, String> {
        let text = match self.fetch.map(|fetch| fetch(path)) {
            Some(bytes) => bytes.map_or(Err(io::ErrorKind::NotFound.into()), |it| read(&*it)),
            None => File::open(path).and_then(read),
        };
        let text = text.map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
        self.paths.push(path.to_owned());
        Ok(self.load_text(path.display().to_string(), text, path.parent()))
    }

    pub fn load_text(&mut self, path: String, text: String, folder: Option<&Path>) -> usize {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if let Some(loaded) = self.sources.iter().position(|source| source.text == text) {
            return loaded;
        }
        let file = self.errors.add_file(path, text.clone());
        if let Some(start) = text.find(char::REPLACEMENT_CHARACTER) {
            let span = Span { file, start, end: start + 3 };
            self.errors.error(span, "this is not UTF-8").help("save the file as UTF-8");
        }
        let tree = syntax::parse(&text, file, &mut self.errors);
        self.open.push(tree.name.text.clone());
        let uses: Vec<usize> =
            tree.uses.iter().filter_map(|name| self.follow(name, folder)).collect();
        self.open.pop();

        let name = &tree.name;
        let same_name = |source: &Source| crate::check::collide(&source.tree.name.text, &name.text);
        if !name.text.is_empty() && self.sources.iter().any(same_name) {
            self.errors.error(name.span, format!("there is already an API named `{}`", name.text));
        }
        let built_in = BUILT_IN.iter().any(|&(_, built_in)| built_in == text);
        let lacks_a_use = uses.len() < tree.uses.len();
        let serves = tree.items.iter().any(|item| matches!(item.kind, tree::ItemKind::Service(_)));
        let origin = if serves { Origin::Own } else { Origin::Game };
        self.sources.push(Source { tree, text, built_in, origin, uses, lacks_a_use });
        self.sources.len() - 1
    }

    /// Its `use` lines name APIs that have been loaded.
    pub fn load_mod(&mut self, file: &ModIdl, origin: Origin) -> usize {
        let text = encoding_rs::UTF_8.decode(&file.bytes).0.into_owned();
        let (known, wanted) = (self.sources.len(), api_name(&file.mod_id));
        let index = self.load_text(file.path.clone(), text, None);
        let source = &mut self.sources[index];
        if index >= known {
            source.origin = origin;
        }
        if source.tree.name.text != wanted && !source.tree.name.text.is_empty() {
            let help = match wanted.starts_with(|c: char| c.is_ascii_alphabetic())
                && wanted.is_ascii()
            {
                true => format!("write `api {wanted} 1;`"),
                false => "give the mod an id of ASCII letters and digits that starts with a letter"
                    .into(),
            };
            self.errors
                .error(source.tree.name.span, "a mod's API is named after its id")
                .help(help);
        }
        index
    }

    fn follow(&mut self, name: &tree::Name, folder: Option<&Path>) -> Option<usize> {
        if let Some(first) = self.open.iter().position(|open| *open == name.text) {
            let chain = format!("{} -> {}", self.open[first..].join(" -> "), name.text);
            self.errors.error(name.span, format!("these APIs use each other: {chain}"));
            return None;
        }
        if let Some(loaded) = self.sources.iter().position(|it| it.tree.name.text == name.text) {
            return Some(loaded);
        }
        if self.open.len() > limits::NESTING {
            self.errors.error(name.span, format!("`use` nests at most {} deep", limits::NESTING));
            return None;
        }
        let file_name = format!("{}.idl", name.text);
        let is_file =
            |path: &PathBuf| self.fetch.map_or_else(|| path.is_file(), |it| it(path).is_some());
        let beside = folder.map(|folder| folder.join(&file_name)).filter(is_file);
        let built_in = BUILT_IN.iter().find(|(api, _)| *api == name.text);
        let loaded = match (beside, built_in) {
            (Some(path), _) => self.load_file(&path),
            (None, Some(&(_, text))) => Ok(self.load_text(file_name.clone(), text.into(), None)),
            (None, None) => {
                let beside = folder.map(apis_in).unwrap_or_default();
                let known = BUILT_IN.iter().map(|it| it.0).chain(beside.iter().map(String::as_str));
                self.errors.unknown(name.span, "API", &name.text, known);
                return None;
            }
        };
        let named_well =
            loaded.and_then(|index| match self.sources[index].tree.name.text.as_str() {
                declared if declared == name.text || declared.is_empty() => Ok(index),
                declared => {
                    Err(format!("{file_name} declares `api {declared}`, not `{}`", name.text))
                }
            });
        named_well.map_err(|problem| self.errors.error(name.span, problem)).ok()
    }
}

fn read(file: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(io::Error::other(format!("it is over {} MiB", limits::FILE_BYTES >> 20)));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn apis_in(folder: &Path) -> Vec<String> {
    let files = folder.join(".").read_dir().into_iter().flatten().flatten();
    files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".idl")?.into())).collect()
}
