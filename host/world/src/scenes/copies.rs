//! The world keeps a copy of each scene and blueprint that it was made from. When such a file goes
//! with its mod, the objects stay, and the copy lets them go on following the patches.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use towbar::catalog::JsonFile;
use towbar::catalog::text::fold;

use super::blueprints::Definition;
use super::{Key, Scenes, Sort};
use crate::World;
use crate::fields::Blamed;
use crate::roster::Source;

#[derive(Clone, Deserialize, Serialize)]
pub struct FileCopy {
    path: String,
    text: Arc<str>,
    /// The files that it extends or places.
    uses: Vec<Key>,
}

impl Scenes {
    pub(super) fn copy_file(&mut self, key: &Key, source: &Source) {
        let (path, text) = (source.path.clone(), source.file.text().into());
        self.copies.insert(key.clone(), FileCopy { path, text, uses: Vec::new() });
    }

    /// Notes that the file which is being read needs another.
    pub(super) fn note_use(&mut self, used: &Key) {
        let user = self.composing.last().and_then(|(user, _)| self.copies.get_mut(user));
        if let Some(FileCopy { uses, .. }) = user.filter(|user| !user.uses.contains(used)) {
            uses.push(used.clone());
        }
    }

    /// The copies of these files, and of all that they use.
    pub fn copies_for(&self, mut wanted: Vec<Key>) -> Vec<(Key, FileCopy)> {
        let mut found = BTreeMap::new();
        while let Some(key) = wanted.pop() {
            if let Some(copy) = self.copies.get(&key).filter(|_| !found.contains_key(&key)) {
                wanted.extend(copy.uses.iter().cloned());
                found.insert(key, copy.clone());
            }
        }
        found.into_iter().collect()
    }

    /// The copy that stands for a missing file, in [`World::with_copies`].
    pub(super) fn stand_in(&self, key: &Key) -> Option<&FileCopy> {
        self.copies.get(key).filter(|_| self.uses_copies)
    }
}

impl FileCopy {
    pub(super) fn path(&self) -> &str {
        &self.path
    }

    pub(super) fn read(&self) -> Result<Source, Blamed> {
        let file = JsonFile::parse(&self.path, self.text.as_bytes()).map_err(|it| (None, it))?;
        Ok(Source { file: file.into(), path: self.path.clone(), owner: None })
    }
}

impl World {
    /// Runs `work` as if no file were missing. Nothing that it reads is remembered.
    pub(crate) fn with_copies<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let mut definitions = self.scenes.definitions.clone();
        for ((_, name), copy) in self.scenes.copies.iter().filter(|it| it.0.0 == Sort::Blueprint) {
            definitions.entry(name.clone()).or_insert_with(|| {
                let patches = self.roster.files("patch");
                let own =
                    patches.filter(|it| it.patched_blueprint().map(fold).as_ref() == Some(name));
                let paths = [&*copy.path].into_iter().chain(own.map(|it| it.path()));
                Definition { name: name.clone(), paths: paths.map(str::to_owned).collect() }
            });
        }
        let (scenes, roster) = (&mut self.scenes, self.roster.clone());
        let definitions = std::mem::replace(&mut scenes.definitions, definitions);
        let read = (scenes.templates.clone(), scenes.nodes, scenes.bytes);
        scenes.templates.retain(|_, template| template.is_ok());
        (scenes.uses_copies, self.roster.excuses_any_mod) = (true, true);
        let result = work(self);
        let scenes = &mut self.scenes;
        (scenes.templates, scenes.nodes, scenes.bytes) = read;
        (scenes.definitions, scenes.uses_copies, self.roster) = (definitions, false, roster);
        result
    }
}
