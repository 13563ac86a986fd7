//! Scripts' memory while they do not run: in a save, after a fault, while their mod is away, and
//! while another version of their code has their place.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use towbar::glue::{CHECKPOINT_TICKS, Script, ScriptImage};
use towbar::{Host, ModIndex};

use super::{Owner, ScriptFields, Scripts, State};
use crate::quotas::SAVED_SCRIPTS;
use crate::{EngineComponent, Object, World};

/// For one object: that of the code which ran last, and those of the code before it.
const IMAGES: usize = 5;

/// One object may have several. That of the code which ran last comes first.
#[derive(Deserialize, Serialize)]
pub struct SavedScript {
    object: Object,
    image: Arc<ScriptImage>,
}

#[derive(Clone, Default)]
pub struct Images {
    by_object: BTreeMap<Object, Vec<Kept>>,
    /// What each mod's take. One from a save counts once its script has run.
    bytes: BTreeMap<Option<ModIndex>, usize>,
    /// The objects whose files are taking their script away, and may give it back.
    pub spared: BTreeSet<Object>,
}

#[derive(Clone)]
struct Kept {
    image: Arc<ScriptImage>,
    payer: Option<Option<ModIndex>>,
}

impl Images {
    /// That of the code which ran last comes first.
    pub fn of(&self, object: Object) -> impl Iterator<Item = &Arc<ScriptImage>> {
        self.by_object.get(&object).into_iter().flatten().map(|kept| &kept.image)
    }

    pub fn forget(&mut self, object: Object) {
        self.by_object.remove(&object).into_iter().flatten().for_each(|kept| self.refund(&kept));
    }

    fn refund(&mut self, Kept { image, payer }: &Kept) {
        payer.iter().for_each(|payer| *self.bytes.entry(*payer).or_default() -= image.weight());
    }

    /// Returns whether there was room.
    pub fn take<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        object: Object,
        script: Script,
        owner: Owner,
    ) -> bool {
        let Some(image) = mods.script_image(script) else { return true };
        let all = self.by_object.get(&object).map_or(&[][..], Vec::as_slice);
        let (same, mut others): (Vec<_>, Vec<_>) =
            all.iter().cloned().partition(|it| it.image.is_like(&image));
        let dropped = [same, others.split_off(others.len().min(IMAGES - 1))].concat();
        let paid = dropped.iter().filter(|it| it.payer == Some(owner.payer));
        let freed: usize = paid.map(|it| it.image.weight()).sum();
        let taken = self.bytes.entry(owner.payer).or_default();
        // With no limit, one mod could keep the game from being saved.
        if mods.ledger().allows(&SAVED_SCRIPTS, *taken - freed + image.weight()).is_err() {
            return false;
        }
        *taken += image.weight();
        dropped.iter().for_each(|kept| self.refund(kept));
        mods.ledger().set(owner.payer, &SAVED_SCRIPTS, self.bytes[&owner.payer]);
        others.insert(0, Kept { image: image.into(), payer: Some(owner.payer) });
        self.by_object.insert(object, others);
        true
    }

    /// So that a fault takes no more from a script than from a mod. Objects take turns by their keys.
    pub fn is_checkpoint_due(object: Object, tick: u64) -> bool {
        (tick + object.0).is_multiple_of(CHECKPOINT_TICKS)
    }
}

impl Scripts {
    pub fn saved<G: 'static>(&self, mods: &mut Host<G>) -> Vec<SavedScript> {
        let (mut images, mut full) = (self.images.clone(), BTreeSet::new());
        for (&object, slot) in &self.slots {
            if let State::Running(script, owner) = slot.state
                && !full.contains(&owner.payer)
                && !images.take(mods, object, script, owner)
            {
                full.insert(owner.payer);
                let rule = mods.ledger().rule(&SAVED_SCRIPTS);
                owner.report(mods, format!("{rule}; the newer scripts will start afresh"));
            }
        }
        let of_object = |(object, all): (Object, Vec<Kept>)| {
            all.into_iter().map(move |Kept { image, .. }| SavedScript { object, image })
        };
        images.by_object.into_iter().flat_map(of_object).collect()
    }

    pub fn restore(&mut self, saved: Vec<SavedScript>) {
        for SavedScript { object, image } in saved {
            let all = self.images.by_object.entry(object).or_default();
            all.extend((all.len() < IMAGES).then_some(Kept { image, payer: None }));
        }
    }

    pub fn forget_if_unused(&mut self, object: Object) {
        if !self.slots.contains_key(&object) {
            self.images.forget(object);
        }
    }
}

impl World {
    /// Call it before the files change an object's row or take it away. If that is its script, the
    /// memory waits for them to change back.
    pub(crate) fn spare_script<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        table: usize,
        object: Object,
    ) {
        let Scripts { slots, images, .. } = &mut self.scripts;
        if let Some(slot) =
            slots.get(&object).filter(|_| self.components[table].schema.name == ScriptFields::NAME)
        {
            images.spared.insert(object);
            if let State::Running(script, owner) = slot.state {
                images.take(mods, object, script, owner);
            }
        }
    }
}
