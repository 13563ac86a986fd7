//! What it takes to test a shape against a collider, so that a mod's casts pay for what they meet.

use std::cell::Cell;

use rapier3d::prelude::*;
use towbar::{ErrorKind, Result};

use super::mesh_parts::{Way, hulls_of, is_from_mesh, parts_on};

/// For each shape, or cell of ground.
pub const PIECE_FUEL: u64 = 160;

/// How near rapier lets two shapes come before it tests them against each other, in metres.
pub const MARGIN: f32 = 0.1;

/// The most triangles, cells and hulls of meshes that one cast, walk or vehicle is tested against.
const MESH_PARTS: usize = 50_000;

/// The shapes in `other` that something as wide as `span` may meet: one, or the cells of a ground.
pub fn pieces(other: &Collider, span: f32) -> usize {
    let Some(ground) = other.shape().as_heightfield().filter(|_| !is_from_mesh(other)) else {
        return 1;
    };
    let (rows, columns) = ground.num_cells_ij();
    let along = |cell: f32, count: usize| ((span / cell) as usize).saturating_add(1).min(count);
    along(ground.cell_height(), rows) * along(ground.cell_width(), columns)
}

pub fn span_of(shape: &dyn Shape) -> f32 {
    shape.compute_local_aabb().extents().max_element() + 2.0 * MARGIN
}

/// Adds up what the filter of a query is shown.
pub struct Effort<'a> {
    span: f32,
    hulls: usize,
    way: Way,
    /// Where the shape is, if the first triangle that it overlaps ends the question.
    overlapping: Option<(&'a dyn Shape, Pose)>,
    pieces: Cell<u64>,
    mesh_parts: Cell<usize>,
    /// A walk or a vehicle meets the same mesh several times over: its mark, and its count.
    last_mesh: Cell<(u128, usize)>,
}

impl<'a> Effort<'a> {
    /// For a shape, or rays, that keep to a way.
    pub fn of(shape: Option<&dyn Shape>, way: Way) -> Self {
        let (span, hulls) = shape.map_or((0.0, 1), |it| (span_of(it), hulls_of(it)));
        let (pieces, mesh_parts, last_mesh) = Default::default();
        Self { span, hulls, way, overlapping: None, pieces, mesh_parts, last_mesh }
    }

    pub fn of_overlap(shape: &'a dyn Shape, pose: Pose) -> Self {
        let way = Way::within(shape.compute_aabb(&pose));
        Self { overlapping: Some((shape, pose)), ..Self::of(Some(shape), way) }
    }

    /// Returns whether to test the collider: if it `is_wanted`, and has not too many parts in the way.
    pub fn admits(&self, collider: &Collider, is_wanted: bool) -> bool {
        self.pieces.update(|sum| sum + (pieces(collider, self.span) * self.hulls) as u64);
        let (mark, pose) = (collider.user_data, collider.position());
        is_wanted && (!is_from_mesh(collider) || self.admits_mesh(mark, collider.shape(), pose))
    }

    /// `mark` tells this mesh from the others, and is not 0.
    pub fn admits_mesh(&self, mark: u128, shape: &dyn Shape, pose: &Pose) -> bool {
        let Some(left) = MESH_PARTS.checked_sub(self.mesh_parts.get()) else { return false };
        if self.last_mesh.get().0 != mark {
            let is_last = |it: &Triangle| {
                self.overlapping.is_some_and(|(own, at)| own.contains_point(&at, pose * it.a))
            };
            self.last_mesh.set((mark, parts_on(shape, &self.way.on_axes_of(pose), left, is_last)));
        }
        let parts = self.last_mesh.get().1 * self.hulls;
        self.mesh_parts.update(|sum| sum + parts);
        // What is only counted costs far less than what is tested.
        self.pieces.update(|sum| sum + if parts <= left { parts } else { left / 8 } as u64);
        parts <= left
    }

    /// Refuses a question that has had to pass over a mesh.
    pub fn require_whole(&self) -> Result {
        let refusal = || {
            ErrorKind::Quota.because(format!(
                "more than {MESH_PARTS} triangles of meshes are in its way; use a smaller shape, \
                 a shorter way or a simpler mesh"
            ))
        };
        (self.mesh_parts.get() <= MESH_PARTS).then_some(()).ok_or_else(refusal)
    }

    pub fn pieces(&self) -> u64 {
        self.pieces.get()
    }

    pub fn fuel(&self) -> u64 {
        self.pieces() * PIECE_FUEL
    }
}
