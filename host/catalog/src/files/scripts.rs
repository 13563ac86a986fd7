//! The source files of a mod that an interpreter runs.

use super::names::is_garbled;
use super::{ModFiles, Tree};
use crate::text::fold;
use crate::{Problem, limits};

/// One for each interpreter.
pub const SCRIPT_EXTENSIONS: [&str; 1] = ["luau"];

/// A source file of a script mod.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Script {
    /// From the mod's folder, with `/` between its parts.
    pub path: String,
    /// As it was saved.
    pub bytes: Vec<u8>,
}

impl Script {
    /// Its text with `\n` after each line, however it was saved. None if it is not Unicode.
    pub fn text(&self) -> Option<String> {
        crate::text::decode(&self.bytes)
    }
}

/// Files such as `types.d.luau` are for editors, and editors leave hidden ones behind.
fn is_source(path: &str, extension: &str) -> bool {
    let name = fold(path.rsplit('/').next().unwrap_or(path));
    let stem = name.strip_suffix(extension).and_then(|it| it.strip_suffix('.'));
    stem.is_some_and(|it| !it.starts_with('.') && !it.ends_with(".d")) && !is_garbled(path)
}

/// The scripts that have been read, within the limits.
struct Reading<'a> {
    tree: &'a Tree,
    scripts: Vec<Script>,
    bytes: u64,
}

impl Reading<'_> {
    fn add(&mut self, path: String, bytes: Vec<u8>) -> Result<(), Problem> {
        self.bytes += bytes.len() as u64;
        self.scripts.push(Script { path, bytes });
        if self.scripts.len() > limits::SCRIPTS || self.bytes > limits::ALL_SCRIPTS_BYTES {
            let (files, mib) = (limits::SCRIPTS, limits::ALL_SCRIPTS_BYTES >> 20);
            let message = format!("a mod has at most {files} scripts, with {mib} MiB in all");
            return Err(Problem::new(message).at(self.tree.shown("")));
        }
        Ok(())
    }
}

impl ModFiles {
    /// The extension of its main script, or else of those in its packs if it has no other code.
    pub fn script_language(&self) -> Option<&'static str> {
        let is_its = |extension: &&str| match self.script() {
            Some(main) => is_source(main.name(), extension),
            None if self.kind() != super::ModKind::Data => false,
            None => (self.packs().iter().flatten())
                .any(|pack| pack.entries().any(|(path, _)| is_source(path, extension))),
        };
        SCRIPT_EXTENSIONS.into_iter().find(is_its)
    }

    /// Reads its main script, and the others outside its packs, in order of path.
    pub fn scripts(&self) -> Result<Vec<Script>, Problem> {
        let Some(extension) = self.script().and_then(|_| self.script_language()) else {
            return Ok(Vec::new());
        };
        let (tree, mut folders, mut searched) = (self.tree(), vec![String::new()], 0);
        let mut reading = Reading { tree, scripts: Vec::new(), bytes: 0 };
        while let Some(folder) = folders.pop() {
            let within = if folder.is_empty() { tree.clone() } else { tree.subfolder(&folder) };
            for (name, is_folder) in within.children()? {
                let path = [&*folder, &name].join("/").trim_start_matches('/').to_owned();
                let is_apart = name.starts_with('.')
                    || folder.is_empty() && (name == "build" || fold(&name).ends_with("_res"));
                if !is_apart && tree.is_link(&path) && (is_folder || is_source(&path, extension)) {
                    let why = "this is a link, which could lead out of the mod";
                    return Err(Problem::new(why).at(tree.shown(&path)));
                }
                if is_folder {
                    folders.extend((!is_apart).then_some(path));
                } else if is_source(&path, extension) {
                    let bytes = tree.read(&path, limits::SCRIPT_BYTES);
                    reading.add(path.clone(), bytes.map_err(|it| tree.unreadable(&path, &it))?)?;
                }
            }
            searched += 1;
            if searched > limits::SCRIPTS {
                let message = format!("a script mod has at most {} folders", limits::SCRIPTS);
                return Err(Problem::new(message).at(tree.shown("")));
            }
        }
        reading.scripts.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(reading.scripts)
    }

    /// Reads the scripts in its packs. The path of each starts with its pack's name.
    pub fn packed_scripts(&self, extension: &str) -> Result<Vec<Script>, Problem> {
        let mut reading = Reading { tree: self.tree(), scripts: Vec::new(), bytes: 0 };
        for pack in self.packs()? {
            for (entry, size) in pack.entries().filter(|it| is_source(it.0, extension)) {
                let path = format!("{}/{entry}", pack.name());
                if size > limits::SCRIPT_BYTES {
                    let message =
                        format!("a script has at most {} MiB", limits::SCRIPT_BYTES >> 20);
                    return Err(Problem::new(message).at(self.shown(&path)));
                }
                reading.add(path, pack.read(entry)?)?;
            }
        }
        Ok(reading.scripts)
    }

    /// The whole path of one of its files, for messages.
    pub fn shown(&self, path: &str) -> String {
        self.tree().shown(path)
    }
}
