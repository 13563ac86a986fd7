//! What it takes to test a shape against a collider, so that a mod's casts pay for what they meet.

use std::cell::Cell;

use rapier3d::prelude::*;

/// For each shape, or cell of ground.
pub const PIECE_FUEL: u64 = 160;

/// How near rapier lets two shapes come before it tests them against each other, in metres.
pub const MARGIN: f32 = 0.1;

/// The shapes in `other` that something as wide as `span` may meet: one, or the cells of a ground.
pub fn pieces(other: &Collider, span: f32) -> usize {
    let Some(ground) = other.shape().as_heightfield() else { return 1 };
    let (rows, columns) = ground.num_cells_ij();
    let along = |cell: f32, count: usize| ((span / cell) as usize).saturating_add(1).min(count);
    along(ground.cell_height(), rows) * along(ground.cell_width(), columns)
}

pub fn span_of(shape: &dyn Shape) -> f32 {
    shape.compute_local_aabb().extents().max_element() + 2.0 * MARGIN
}

/// Adds up what the filter of a query is shown.
pub struct Effort {
    span: f32,
    pieces: Cell<u64>,
}

impl Effort {
    /// For a shape, or a ray.
    pub fn of(shape: Option<&dyn Shape>) -> Self {
        Self { span: shape.map_or(0.0, span_of), pieces: Cell::new(0) }
    }

    pub fn note(&self, collider: &Collider) {
        self.pieces.update(|sum| sum + pieces(collider, self.span) as u64);
    }

    pub fn pieces(&self) -> u64 {
        self.pieces.get()
    }

    pub fn fuel(&self) -> u64 {
        self.pieces() * PIECE_FUEL
    }
}
