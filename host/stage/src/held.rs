//! The resources of one type that mods hold, each under a key that is never used again.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use towbar::{Call, ModIndex, Quota, Result};

use crate::charge::Charge;
use crate::quotas::{EMITTERS, STAGE_ITEMS, VOICES};

/// What one resource counts for, beside the quota `resources`.
pub struct Price(&'static Quota, usize);

impl Price {
    pub const FREE: Self = Self(&STAGE_ITEMS, 0);
    pub const NODE: Self = Self(&STAGE_ITEMS, 4);
    pub const LIGHT: Self = Self(&STAGE_ITEMS, 32);
    pub const WIDGET: Self = Self(&STAGE_ITEMS, 128);
    pub const BATCH: Self = Self(&STAGE_ITEMS, 256);
    pub const CAMERA: Self = Self(&STAGE_ITEMS, 4096);
    pub const VOICE: Self = Self(&VOICES, 1);
    pub const EMITTER: Self = Self(&EMITTERS, 1);
}

pub struct Held<T> {
    all: FxHashMap<u64, Entry<T>>,
    last_key: u64,
}

struct Entry<T> {
    owner: ModIndex,
    item: T,
    _charge: Charge,
}

impl<T> Default for Held<T> {
    fn default() -> Self {
        Self { all: FxHashMap::default(), last_key: 0 }
    }
}

impl<T> Held<T> {
    pub fn add(&mut self, item: T, call: &Call<'_>, Price(quota, amount): Price) -> Result<u64> {
        let _charge = Charge::take(call, quota, amount)?;
        self.last_key += 1;
        self.all.insert(self.last_key, Entry { owner: call.caller(), item, _charge });
        Ok(self.last_key)
    }

    pub fn remove(&mut self, key: u64) {
        self.all.remove(&key);
    }

    pub fn get(&self, key: u64) -> Option<&T> {
        self.all.get(&key).map(|entry| &entry.item)
    }

    pub fn owner(&self, key: u64) -> Option<ModIndex> {
        self.all.get(&key).map(|entry| entry.owner)
    }

    /// Oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (u64, ModIndex, &T)> {
        let mut all = Vec::from_iter(self.all.iter().map(|(key, it)| (*key, it.owner, &it.item)));
        all.sort_unstable_by_key(|(key, ..)| *key);
        all.into_iter()
    }

    /// In no order.
    pub fn keys_where(&self, is_wanted: impl Fn(&T) -> bool) -> impl Iterator<Item = u64> {
        self.all.iter().filter(move |(_, entry)| is_wanted(&entry.item)).map(|(key, _)| *key)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.all.values_mut().map(|entry| &mut entry.item)
    }
}

/// The host has checked that the handle is alive.
impl<T> Index<u64> for Held<T> {
    type Output = T;

    fn index(&self, key: u64) -> &T {
        &self.all[&key].item
    }
}

impl<T> IndexMut<u64> for Held<T> {
    fn index_mut(&mut self, key: u64) -> &mut T {
        &mut self.all.get_mut(&key).expect("a living handle has its resource").item
    }
}
