//! The mods of a host. They lie in load order, so that a mod finds its providers by their places.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use super::loaded_mod::LoadedMod;
use crate::ModIndex;

/// Where a mod lies until the mods are next arranged, which is never within a call.
#[derive(Clone, Copy)]
pub struct Position(u32);

/// A mod that leaves the plan stays, after the others, in case it returns.
pub struct LoadedMods<G> {
    in_order: Vec<LoadedMod<G>>,
    /// By [`ModIndex`].
    positions: Vec<u32>,
}

impl<G> LoadedMods<G> {
    pub fn new() -> Self {
        Self { in_order: Vec::new(), positions: Vec::new() }
    }

    /// It takes the next [`ModIndex`].
    pub fn push(&mut self, loaded: LoadedMod<G>) {
        self.positions.push(self.in_order.len() as u32);
        self.in_order.push(loaded);
    }

    #[inline(always)]
    pub fn position(&self, index: ModIndex) -> Position {
        Position(self.positions[index.0])
    }

    /// Sorts them by their places.
    pub fn arrange(&mut self) {
        self.in_order.sort_by_cached_key(|loaded| loaded.place.unwrap_or(usize::MAX));
        for (loaded, position) in self.in_order.iter().zip(0..) {
            self.positions[loaded.state.index.0] = position;
        }
    }
}

impl<G> Index<ModIndex> for LoadedMods<G> {
    type Output = LoadedMod<G>;

    #[inline(always)]
    fn index(&self, index: ModIndex) -> &LoadedMod<G> {
        &self.in_order[self.positions[index.0] as usize]
    }
}

impl<G> IndexMut<ModIndex> for LoadedMods<G> {
    #[inline(always)]
    fn index_mut(&mut self, index: ModIndex) -> &mut LoadedMod<G> {
        &mut self.in_order[self.positions[index.0] as usize]
    }
}

impl<G> Index<Position> for LoadedMods<G> {
    type Output = LoadedMod<G>;

    #[inline(always)]
    fn index(&self, Position(position): Position) -> &LoadedMod<G> {
        &self.in_order[position as usize]
    }
}

impl<G> IndexMut<Position> for LoadedMods<G> {
    #[inline(always)]
    fn index_mut(&mut self, Position(position): Position) -> &mut LoadedMod<G> {
        &mut self.in_order[position as usize]
    }
}

impl<G> Deref for LoadedMods<G> {
    type Target = [LoadedMod<G>];

    fn deref(&self) -> &[LoadedMod<G>] {
        &self.in_order
    }
}

impl<G> DerefMut for LoadedMods<G> {
    fn deref_mut(&mut self) -> &mut [LoadedMod<G>] {
        &mut self.in_order
    }
}
