//! The instances of scripts, side by side, so that a tick reads them from one end to the other.

use std::collections::{BTreeMap, BTreeSet};

use super::scripts::{Running, ScriptMods};
use crate::ModIndex;

/// An instance of a script. It ends with either of its mods. An older one sorts first.
#[doc(hidden)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Script {
    /// No other has the same, so one that has ended is never taken for the next in its slot.
    number: u64,
    slot: usize,
}

pub struct ScriptSlots<G> {
    slots: Vec<Option<(u64, Running<G>)>>,
    free: Vec<usize>,
    /// Those that end with each mod.
    by_mod: BTreeMap<ModIndex, BTreeSet<Script>>,
}

impl<G> Default for ScriptSlots<G> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new(), by_mod: BTreeMap::new() }
    }
}

fn mods_of(ScriptMods { owner, payer }: ScriptMods) -> impl Iterator<Item = ModIndex> {
    owner.into_iter().chain(payer.filter(|_| payer != owner))
}

impl<G> ScriptSlots<G> {
    pub fn insert(&mut self, number: u64, running: Running<G>) -> Script {
        let slot = self.free.pop().unwrap_or(self.slots.len());
        self.slots.resize_with(self.slots.len().max(slot + 1), || None);
        let script = Script { number, slot };
        mods_of(running.mods).for_each(|it| _ = self.by_mod.entry(it).or_default().insert(script));
        self.slots[slot] = Some((number, running));
        script
    }

    pub fn remove(&mut self, script: Script) -> Option<Running<G>> {
        let (_, running) = self.slots.get_mut(script.slot)?.take_if(|it| it.0 == script.number)?;
        mods_of(running.mods).for_each(|it| _ = self.by_mod.entry(it).or_default().remove(&script));
        self.free.push(script.slot);
        Some(running)
    }

    #[inline]
    pub fn get(&self, script: Script) -> Option<&Running<G>> {
        let (number, running) = self.slots.get(script.slot)?.as_ref()?;
        (*number == script.number).then_some(running)
    }

    #[inline]
    pub fn get_mut(&mut self, script: Script) -> Option<&mut Running<G>> {
        let (number, running) = self.slots.get_mut(script.slot)?.as_mut()?;
        (*number == script.number).then_some(running)
    }

    /// The one that most likely runs after this one.
    #[inline]
    pub fn after(&self, script: Script) -> Option<&Running<G>> {
        Some(&self.slots.get(script.slot + 1)?.as_ref()?.1)
    }

    /// Those that a mod owns or pays for.
    pub fn of_mod(&self, index: ModIndex) -> Vec<Script> {
        self.by_mod.get(&index).into_iter().flatten().copied().collect()
    }
}
