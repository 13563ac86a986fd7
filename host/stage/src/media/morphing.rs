//! Morph targets: other shapes of the same triangles, which are blended by weights.

use std::sync::Arc;

use glam::Vec3;

use super::Primitive;

/// How far each vertex is from the base at a weight of 1. Either list may be empty.
pub struct MorphTarget {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
}

pub struct Morph {
    pub base: Arc<Primitive>,
    pub targets: Vec<MorphTarget>,
}

impl Morph {
    fn active<'a>(&'a self, weights: &'a [f32]) -> impl Iterator<Item = (&'a MorphTarget, f32)> {
        self.targets.iter().zip(weights.iter().copied()).filter(|&(_, weight)| weight != 0.0)
    }

    /// How many vectors [`Self::blended`] writes.
    pub fn cost(&self, weights: &[f32]) -> usize {
        self.base.vertices.len() * (4 + self.active(weights).count()) + self.base.indices.len() / 4
    }

    pub fn blended(&self, weights: &[f32]) -> Primitive {
        let mut blended = self.base.copied();
        let add = |value: &mut [f32; 3], offset: Vec3| {
            let sum = Vec3::from(*value) + offset;
            *value = if sum.is_finite() { sum.into() } else { *value };
        };
        for (target, weight) in self.active(weights) {
            for (vertex, &offset) in blended.vertices.iter_mut().zip(&target.positions) {
                add(&mut vertex.position, offset * weight);
            }
            for (vertex, &offset) in blended.vertices.iter_mut().zip(&target.normals) {
                add(&mut vertex.normal, offset * weight);
            }
        }
        blended
    }
}
