//! The resources of one type that mods hold, each under a key that is never used again.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use towbar::{ErrorKind, ModIndex, Result};

pub struct Held<T, const PER_MOD: usize> {
    all: FxHashMap<u64, (ModIndex, T)>,
    counts: FxHashMap<ModIndex, usize>,
    last_key: u64,
}

impl<T, const PER_MOD: usize> Default for Held<T, PER_MOD> {
    fn default() -> Self {
        Self { all: FxHashMap::default(), counts: FxHashMap::default(), last_key: 0 }
    }
}

impl<T, const PER_MOD: usize> Held<T, PER_MOD> {
    /// `plural` names them in a refusal.
    pub fn add(&mut self, owner: ModIndex, plural: &str, item: T) -> Result<u64> {
        let count = self.counts.entry(owner).or_default();
        if *count >= PER_MOD {
            return Err(ErrorKind::Quota.because(format!("the mod already has {PER_MOD} {plural}")));
        }
        *count += 1;
        self.last_key += 1;
        self.all.insert(self.last_key, (owner, item));
        Ok(self.last_key)
    }

    pub fn remove(&mut self, key: u64) -> Option<(ModIndex, T)> {
        let (owner, item) = self.all.remove(&key)?;
        self.counts.entry(owner).and_modify(|count| *count -= 1);
        Some((owner, item))
    }

    pub fn get(&self, key: u64) -> Option<&T> {
        self.all.get(&key).map(|(_, item)| item)
    }

    pub fn owner(&self, key: u64) -> Option<ModIndex> {
        self.all.get(&key).map(|(owner, _)| *owner)
    }

    /// Oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (u64, ModIndex, &T)> {
        let mut all =
            Vec::from_iter(self.all.iter().map(|(key, (owner, item))| (*key, *owner, item)));
        all.sort_unstable_by_key(|(key, ..)| *key);
        all.into_iter()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.all.values_mut().map(|(_, item)| item)
    }
}

/// The host has checked that the handle is alive.
impl<T, const PER_MOD: usize> Index<u64> for Held<T, PER_MOD> {
    type Output = T;

    fn index(&self, key: u64) -> &T {
        &self.all[&key].1
    }
}

impl<T, const PER_MOD: usize> IndexMut<u64> for Held<T, PER_MOD> {
    fn index_mut(&mut self, key: u64) -> &mut T {
        &mut self.all.get_mut(&key).expect("a living handle has its resource").1
    }
}
