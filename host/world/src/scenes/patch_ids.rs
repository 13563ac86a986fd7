//! Two patches of one blueprint or scene may each add an object with the same name, and the later one's id
//! then gets `~2`. A game remembers which has which, so that reordering or removing a mod does not
//! hand one mod's object to the other.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use towbar::catalog::text::fold;

use crate::World;

/// By blueprint, and then by id. Both the blueprint and the paths are folded.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct PatchIds(BTreeMap<String, BTreeMap<String, Claimant>>);

/// The path of a patch, and the id that an entity would have if the patch were alone.
type Claimant = (String, String);

impl World {
    /// The ids for the entities of a patch of the blueprint that is being read. `alone` is what each
    /// would get without the others, or none for one that gives its own id.
    pub(super) fn ids_in_patch(
        &mut self,
        path: &str,
        alone: Vec<Option<(&str, String)>>,
        take: &mut dyn FnMut(&str) -> bool,
    ) -> Vec<Option<String>> {
        let blueprint = self.scenes.composing.last().map(|it| it.0.1.clone()).unwrap_or_default();
        let (path, all) = (fold(path), &mut self.scenes.patch_ids.0);
        let mut claims = all.remove(&blueprint).unwrap_or_default();
        let own = claims.iter().filter(|(_, it)| it.0 == path);
        let own = BTreeMap::from_iter(own.map(|(id, it)| (it.1.clone(), id.clone())));
        let kept =
            |it: &Option<(&str, String)>| own.get(&it.as_ref()?.1).filter(|id| take(id)).cloned();
        let mut ids = Vec::from_iter(alone.iter().map(kept));
        let mut counts = BTreeMap::<&str, usize>::new();
        for (id, alone) in ids.iter_mut().zip(&alone).filter(|it| it.0.is_none()) {
            let Some((stem, alone)) = alone else { continue };
            // The id of a patch that has gone is free, so that a mod can stand in for another.
            let is_reserved =
                |id: &str| claims.get(id).is_some_and(|it| it.0 != path && self.roster.has(&it.0));
            let count = counts.entry(stem).or_default();
            let found = super::entities::next_id(stem, count, |id| !is_reserved(id) && take(id));
            own.get(alone).map(|earlier| claims.remove(earlier));
            claims.insert(found.clone(), (path.clone(), alone.clone()));
            *id = Some(found);
        }
        self.scenes.patch_ids.0.extend((!claims.is_empty()).then_some((blueprint, claims)));
        ids
    }
}
