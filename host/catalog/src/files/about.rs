//! What a mod's page tells: its README, its changelog, and what it adds to the game.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::ModFiles;
use crate::text::fold;
use crate::{Problem, limits};

/// How the names of a mod's documents begin.
const DOCUMENTS: [&str; 5] = ["readme", "changelog", "license", "licence", "copying"];
const SCREENSHOTS: &str = "screenshots";

/// So many of each kind of addition are named.
const ADDITIONS: usize = 100;

/// A mod's page. All of it is the mod's own text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default)]
#[non_exhaustive]
pub struct About {
    /// In Markdown. It is empty if there is none.
    pub readme: String,
    /// The same.
    pub changelog: String,
    /// The names of its `levels`, `vehicles`, other `blueprints`, `languages`, `commands` and
    /// `settings`, and of the files that it `changes`.
    pub additions: BTreeMap<String, BTreeSet<String>>,
}

fn addition(path: &str) -> Option<(&'static str, &str)> {
    let (folder, rest) = path.split_once('/')?;
    let (stem, extension) = rest.rsplit_once('.')?;
    let name = stem.rsplit('/').next()?;
    Some(match (&*fold(folder), &*fold(extension)) {
        ("overrides", _) => ("changes", rest),
        ("patches", _) => ("changes", stem),
        ("levels", "scene" | "glb" | "gltf") => ("levels", name),
        ("blueprints", "blueprint") if fold(stem).starts_with("vehicles/") => ("vehicles", name),
        ("blueprints", "blueprint") => ("blueprints", stem),
        ("languages", "ftl") => ("languages", stem.split('/').next()?),
        _ => return None,
    })
}

impl ModFiles {
    /// The paths of its README, its changelog and its licences.
    fn document_names(&self) -> Vec<String> {
        let is_document = |name: &str| {
            let (name, ending) = name.rsplit_once('.').unwrap_or((name, "txt"));
            DOCUMENTS.iter().any(|it| name.starts_with(it))
                && ["md", "txt", "markdown"].contains(&ending)
        };
        let children = self.tree().children().unwrap_or_default().into_iter();
        children
            .filter(|(name, is_folder)| !is_folder && is_document(&fold(name)))
            .map(|it| it.0)
            .collect()
    }

    /// Those files and its screenshots, each with its path.
    pub fn documents(&self) -> Result<Vec<(String, Vec<u8>)>, Problem> {
        let texts = self.document_names().into_iter().map(|name| self.read_whole(name));
        texts.chain(self.screenshots()?.into_iter().map(Ok)).collect()
    }

    /// The PNG and JPEG files in its folder `screenshots`, in order of name.
    pub fn screenshots(&self) -> Result<Vec<(String, Vec<u8>)>, Problem> {
        let Some((folder, _)) =
            self.tree().children()?.into_iter().find(|it| it.1 && fold(&it.0) == SCREENSHOTS)
        else {
            return Ok(Vec::new());
        };
        let is_picture =
            |name: &String| [".png", ".jpg", ".jpeg"].iter().any(|it| fold(name).ends_with(it));
        let names = Vec::from_iter(
            self.tree().subfolder(&folder).children()?.into_keys().filter(is_picture),
        );
        if names.len() > limits::SCREENSHOTS {
            let problem =
                Problem::new(format!("a mod has at most {} screenshots", limits::SCREENSHOTS));
            return Err(problem.at(self.tree().shown(&folder)));
        }
        names.into_iter().map(|name| self.read_whole(format!("{folder}/{name}"))).collect()
    }

    fn read_whole(&self, path: String) -> Result<(String, Vec<u8>), Problem> {
        let bytes = self
            .tree()
            .read(&path, limits::ICON_BYTES)
            .map_err(|it| self.tree().unreadable(&path, &it))?;
        Ok((path, bytes))
    }

    /// What cannot be read is left out.
    pub fn about(&self) -> About {
        let names = self.document_names();
        let text = |start: &str| {
            let (_, bytes) = self
                .read_whole(names.iter().find(|it| fold(it).starts_with(start))?.clone())
                .ok()?;
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            Some(text[..text.floor_char_boundary(limits::PAGE_BYTES)].to_owned())
        };
        let [readme, changelog] = ["readme", "changelog"].map(|it| text(it).unwrap_or_default());
        let (packs, manifest) = (self.packs().unwrap_or_default(), self.manifest());
        let of_packs = packs.iter().flat_map(|pack| pack.entries()).filter_map(|it| addition(it.0));
        let commands = manifest.commands.iter().map(|it| ("commands", &*it.name));
        let settings = manifest.settings.iter().map(|it| ("settings", &*it.label));
        let mut additions = BTreeMap::<String, BTreeSet<String>>::new();
        for (kind, name) in of_packs.chain(commands).chain(settings) {
            let names = additions.entry(kind.into()).or_default();
            names.extend(
                (names.len() < ADDITIONS).then(|| name[..name.floor_char_boundary(200)].to_owned()),
            );
        }
        About { readme, changelog, additions }
    }
}
