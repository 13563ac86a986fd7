//! One side's handles. A handle is a slot's number below a stamp, which holds the side and the
//! slot's generation. It is never 0 or negative, and tells nothing of the host's memory.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use towbar_abi::{Error, ErrorKind, Result, Side};

use super::Kind;
use crate::ModIndex;

const GENERATION_MASK: u32 = (1 << 28) - 1;

#[derive(Clone, Copy)]
struct Live {
    kind: &'static Kind,
    key: u64,
    /// A resource's mod. Objects are the engine's, and every mod has the same handle to one.
    owner: Option<ModIndex>,
    references: u64,
    /// The game has not given it out, and so hears of no release.
    is_lent: bool,
}

struct Slot {
    stamp: u32,
    live: Option<Live>,
}

pub struct Handles {
    first_stamp: u32,
    slots: Vec<Slot>,
    free: Vec<u32>,
    objects: FxHashMap<(usize, u64), u64>,
    /// How many handles each resource has.
    resources: FxHashMap<(usize, u64), u32>,
    resource_counts: Vec<u32>,
    /// The mod that is being given values, and so owns the resources among them.
    pub recipient: ModIndex,
    /// The slot of the object that was last looked up. A list of objects mostly has them in the order
    /// of their slots, so the next one is tried before the map.
    last_found: u32,
    /// While it is set, each new handle to a resource is added.
    pub given: Option<Vec<u64>>,
    /// The same, and it is only lent.
    pub lent: Option<Vec<u64>>,
}

impl Handles {
    pub fn new(side: Side) -> Self {
        Self {
            first_stamp: (side as u32 + 1) << 28,
            slots: Vec::new(),
            free: Vec::new(),
            objects: FxHashMap::default(),
            resources: FxHashMap::default(),
            resource_counts: Vec::new(),
            recipient: ModIndex(0),
            last_found: 0,
            given: None,
            lent: None,
        }
    }

    /// Makes room for the next [`ModIndex`].
    pub fn add_mod(&mut self) {
        self.resource_counts.push(0);
    }

    /// The handle of an object, which stays the same until it is retired.
    pub fn for_object(&mut self, kind: &'static Kind, key: u64) -> u64 {
        let next = self.last_found.wrapping_add(1);
        if let Some(Slot { stamp, live: Some(live) }) = self.slots.get(next as usize)
            && (live.key, live.kind.id(), live.owner) == (key, kind.id(), None)
        {
            self.last_found = next;
            return u64::from(*stamp) << 32 | u64::from(next);
        }
        if let Some(&handle) = self.objects.get(&(kind.id(), key)) {
            self.last_found = handle as u32;
            return handle;
        }
        let handle = self.insert(Live { kind, key, owner: None, references: 1, is_lent: false });
        self.objects.insert((kind.id(), key), handle);
        handle
    }

    /// A new handle to a resource, for the recipient.
    pub fn for_resource(&mut self, kind: &'static Kind, key: u64) -> u64 {
        self.resource_counts[self.recipient.0] += 1;
        *self.resources.entry((kind.id(), key)).or_default() += 1;
        let (owner, is_lent) = (Some(self.recipient), self.lent.is_some());
        let handle = self.insert(Live { kind, key, owner, references: 1, is_lent });
        self.lent.iter_mut().for_each(|lent| lent.push(handle));
        self.given.iter_mut().for_each(|given| given.push(handle));
        handle
    }

    /// Kills a handle that was lent or never reached its mod, unless it is dead already.
    pub fn take_back(&mut self, handle: u64) -> Option<(&'static Kind, u64)> {
        let is_live = self.slots[handle as u32 as usize].stamp == (handle >> 32) as u32;
        is_live.then(|| self.remove(handle as u32)).flatten().map(|live| (live.kind, live.key))
    }

    pub fn holds_resource(&self, kind: &'static Kind, key: u64) -> bool {
        self.resources.contains_key(&(kind.id(), key))
    }

    pub fn resources_of(&self, owner: ModIndex) -> u32 {
        self.resource_counts[owner.0]
    }

    /// The engine's key, if the handle is alive, of this kind, and the caller's to use.
    #[inline]
    pub fn key(&mut self, handle: u64, kind: &'static Kind, caller: ModIndex) -> Result<u64> {
        self.live(handle, kind, caller).map(|live| live.key)
    }

    pub fn retain(&mut self, handle: u64, kind: &'static Kind, caller: ModIndex) -> Result {
        self.live(handle, kind, caller).map(|live| live.references += 1)
    }

    /// Returns the engine's key if that was the last reference. One that is lent lasts until it is taken back.
    pub fn release(
        &mut self,
        handle: u64,
        kind: &'static Kind,
        caller: ModIndex,
    ) -> Result<Option<u64>> {
        let live = self.live(handle, kind, caller)?;
        live.references -= u64::from(!live.is_lent);
        Ok((live.references == 0)
            .then(|| self.remove(handle as u32))
            .flatten()
            .map(|live| live.key))
    }

    /// Returns the handle that the object had.
    pub fn retire(&mut self, kind: &'static Kind, key: u64) -> Option<u64> {
        self.objects.remove(&(kind.id(), key)).inspect(|&handle| _ = self.remove(handle as u32))
    }

    /// An object's handle, if it has one yet.
    pub fn of_object(&self, kind: &'static Kind, key: u64) -> Option<u64> {
        self.objects.get(&(kind.id(), key)).copied()
    }

    /// The engine's key, if the handle is that of a living object of any class.
    pub fn object(&self, handle: u64) -> Result<u64> {
        self.any_object(handle).map(|(_, key)| key)
    }

    /// The same, after its kind.
    pub fn any_object(&self, handle: u64) -> Result<(&'static Kind, u64)> {
        let slot = self.slots.get(handle as u32 as usize);
        let live = slot.filter(|it| it.stamp == (handle >> 32) as u32).and_then(|slot| slot.live);
        let object = live.filter(|live| live.owner.is_none());
        object.map(|live| (live.kind, live.key)).ok_or_else(|| refusal(&Kind("object"), None))
    }

    /// Takes all of a mod's resources from it.
    pub fn release_all(&mut self, owner: ModIndex) -> Vec<(&'static Kind, u64)> {
        let released = self.owned_by(owner).into_iter().filter_map(|index| self.remove(index));
        released.filter(|live| !live.is_lent).map(|live| (live.kind, live.key)).collect()
    }

    /// Puts a mod's resources out of its reach, and gives it back those that were.
    pub fn exchange(&mut self, owner: ModIndex, aside: &mut Vec<u32>) {
        let back = std::mem::replace(aside, self.owned_by(owner));
        for (indices, to) in [(&*aside, ModIndex(usize::MAX)), (&back, owner)] {
            for &index in indices {
                self.slots[index as usize].live.iter_mut().for_each(|live| live.owner = Some(to));
            }
        }
        self.resource_counts[owner.0] = back.len() as u32;
    }

    fn owned_by(&self, owner: ModIndex) -> Vec<u32> {
        let is_own = |slot: &Slot| slot.live.is_some_and(|live| live.owner == Some(owner));
        let own = self.slots.iter().zip(0..).filter(|it| is_own(it.0)).map(|it| it.1);
        own.take(self.resource_counts[owner.0] as usize).collect()
    }

    #[inline]
    fn live(&mut self, handle: u64, kind: &'static Kind, caller: ModIndex) -> Result<&mut Live> {
        let slot = self
            .slots
            .get_mut(handle as u32 as usize)
            .filter(|it| it.stamp == (handle >> 32) as u32);
        match slot
            .and_then(|slot| slot.live.as_mut())
            .filter(|it| it.owner.is_none_or(|it| it == caller))
        {
            Some(live) if std::ptr::eq(live.kind, kind) => Ok(live),
            other => Err(refusal(kind, other.map(|live| live.kind))),
        }
    }

    fn insert(&mut self, live: Live) -> u64 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot { stamp: self.first_stamp, live: None });
            self.slots.len() as u32 - 1
        });
        let slot = &mut self.slots[index as usize];
        slot.live = Some(live);
        u64::from(slot.stamp) << 32 | u64::from(index)
    }

    fn remove(&mut self, index: u32) -> Option<Live> {
        let slot = &mut self.slots[index as usize];
        let live = slot.live.take()?;
        // A slot that has used every generation is left empty, so that no handle comes back.
        if slot.stamp & GENERATION_MASK < GENERATION_MASK {
            slot.stamp += 1;
            self.free.push(index);
        }
        if let Some(owner) = live.owner {
            self.resource_counts[owner.0] -= 1;
            if let Entry::Occupied(mut count) = self.resources.entry((live.kind.id(), live.key)) {
                *count.get_mut() -= 1;
                (*count.get() == 0).then(|| count.remove());
            }
        }
        Some(live)
    }
}

#[cold]
fn refusal(wanted: &Kind, found: Option<&Kind>) -> Error {
    match found {
        Some(found) => ErrorKind::WrongType
            .because(format!("the handle is of type {}, not {}", found.0, wanted.0)),
        None => ErrorKind::DeadHandle
            .because(format!("the {} is gone, or the handle was never this mod's", wanted.0)),
    }
}
