//! Assets in a save: their types, and the shared ones as mods have left them.

use serde::{Deserialize, Serialize};
use towbar::catalog::text::fold;
use towbar::{Host, ModIndex, Result};

use super::files::File;
use super::{Assets, Defined};
use crate::fields::{Layouts, SavedData};

#[derive(Deserialize, Serialize)]
pub struct SavedAssets {
    /// Each with its mod, and the number of its layout.
    types: Vec<(String, usize)>,
    files: Vec<SavedFile>,
}

#[derive(Deserialize, Serialize)]
struct SavedFile {
    path: String,
    owner: Option<String>,
    data: SavedData,
    unchanged: Option<SavedData>,
    contents: String,
    revision: u32,
}

impl Assets {
    pub fn saved<G: 'static>(&self, mods: &Host<G>, layouts: &mut Layouts) -> SavedAssets {
        let numbered = |it: &Defined| (mods.id(it.owner).to_owned(), layouts.number(&it.schema));
        let types = self.types.values().map(numbered).collect();
        let saved = |file: &File| SavedFile {
            path: file.path.clone(),
            owner: file.owner.clone(),
            data: layouts.saved_data(&file.data),
            unchanged: file.unchanged.as_ref().map(|data| layouts.saved_data(data)),
            contents: file.contents.clone(),
            revision: file.revision,
        };
        SavedAssets { types, files: self.files.values().map(saved).collect() }
    }

    pub fn restore<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        saved: SavedAssets,
        layouts: &Layouts,
    ) -> Result {
        for (id, layout) in saved.types {
            let (owner, schema) = (mods.index_for(&id), layouts.get(layout)?);
            self.types.insert(fold(&schema.name), Defined { owner, is_saved: true, schema });
        }
        for SavedFile { path, owner, data, unchanged, contents, revision } in saved.files {
            let data = layouts.restored_data(&data)?;
            let unchanged = unchanged.map(|data| layouts.restored_data(&data)).transpose()?;
            let (key, is_stale, payer, weight) = (fold(&path).into(), false, None, 0);
            let file =
                File { path, data, unchanged, contents, revision, is_stale, owner, payer, weight };
            self.files.insert(key, file);
        }
        Ok(())
    }

    pub fn purge(&mut self, gone: ModIndex, id: &str) {
        self.types.retain(|_, defined| defined.owner != gone);
        let is_gone = |_: &_, it: &mut File| {
            it.owner.as_deref().map(fold) == Some(fold(id))
                || !self.types.contains_key(&fold(&it.data.schema.name))
        };
        for (_, file) in self.files.extract_if(.., is_gone) {
            self.ledger.give_back(file.payer, &crate::quotas::WORLD_MEMORY, file.weight);
        }
    }
}
