//! Every mod's seat. They lie in load order, so that a mod finds its providers by their places.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use super::seat::Seat;
use crate::ModIndex;

/// A mod that leaves the plan keeps its seat, after the others, should it return.
pub struct Seats<G> {
    in_order: Vec<Seat<G>>,
    /// By [`ModIndex`].
    positions: Vec<u32>,
}

impl<G> Seats<G> {
    pub fn new() -> Self {
        Self { in_order: Vec::new(), positions: Vec::new() }
    }

    /// It takes the next [`ModIndex`].
    pub fn push(&mut self, seat: Seat<G>) {
        self.positions.push(self.in_order.len() as u32);
        self.in_order.push(seat);
    }

    /// Puts each seat at its place.
    pub fn arrange(&mut self) {
        self.in_order.sort_by_cached_key(|seat| seat.place.unwrap_or(usize::MAX));
        for (seat, position) in self.in_order.iter().zip(0..) {
            self.positions[seat.state.index.0] = position;
        }
    }
}

impl<G> Index<ModIndex> for Seats<G> {
    type Output = Seat<G>;

    #[inline(always)]
    fn index(&self, index: ModIndex) -> &Seat<G> {
        &self.in_order[self.positions[index.0] as usize]
    }
}

impl<G> IndexMut<ModIndex> for Seats<G> {
    #[inline(always)]
    fn index_mut(&mut self, index: ModIndex) -> &mut Seat<G> {
        &mut self.in_order[self.positions[index.0] as usize]
    }
}

impl<G> Deref for Seats<G> {
    type Target = [Seat<G>];

    fn deref(&self) -> &[Seat<G>] {
        &self.in_order
    }
}

impl<G> DerefMut for Seats<G> {
    fn deref_mut(&mut self) -> &mut [Seat<G>] {
        &mut self.in_order
    }
}
