//! Cutting convex polygons down to a convex region.

use std::sync::Arc;

use glam::Vec2;
use towbar::Result;

use super::Outline;
use crate::numbers::invalid;

const CORNERS: usize = 256;

/// A corner of a convex polygon.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Corner {
    /// In points.
    pub at: [f32; 2],
    /// Where it is in a picture.
    pub uv: [f32; 2],
    /// Whether the side from here to the next is on the shape's outline, and no seam between two pieces.
    pub starts_edge: bool,
}

impl Corner {
    /// One on the outline.
    pub fn new(at: [f32; 2], uv: [f32; 2]) -> Self {
        Self { at, uv, starts_edge: true }
    }
}

/// A convex region, outside which nothing is drawn.
#[derive(Clone, Debug)]
pub struct Clip {
    /// Clockwise. With none, the region is empty.
    corners: Arc<[Vec2]>,
    middle: Vec2,
    /// Of the circles about that which lie within it and around it. They settle most cases at once.
    radii: [f32; 2],
}

fn sides<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

impl Clip {
    pub(super) fn new(outline: &[Corner]) -> Result<Self> {
        if outline.len() > CORNERS {
            return Err(invalid(format!("clips together have at most {CORNERS} corners")));
        }
        let mut corners = Vec::from_iter(outline.iter().map(|it| Vec2::from(it.at)));
        // A side with no length has no direction, and rounding would give it any.
        corners.dedup_by(|one, other| one.distance(*other) < 1e-3);
        if corners.last().is_some_and(|last| last.distance(corners[0]) < 1e-3) {
            corners.pop();
        }
        if corners.len() < 3 {
            corners.clear();
        }
        let middle = corners.iter().sum::<Vec2>() / corners.len().max(1) as f32;
        let depths = sides(&corners).map(|(a, b)| (b - a).normalize().perp_dot(middle - a));
        let inner = depths.reduce(f32::min).unwrap_or(0.0);
        let outer = corners.iter().map(|it| it.distance(middle)).fold(0.0, f32::max);
        Ok(Self { corners: corners.into(), middle, radii: [inner, outer] })
    }

    pub(super) fn outline(&self) -> Outline {
        self.corners.iter().map(|&it| Corner::new(it.into(), [0.0; 2])).collect()
    }

    /// Leaves the part of a convex polygon that is inside. Returns how many comparisons that took.
    pub fn cut(&self, polygon: &mut Vec<Corner>) -> usize {
        let points = || polygon.iter().map(|it| Vec2::from(it.at));
        let (min, max) = (points().fold(Vec2::MAX, Vec2::min), points().fold(Vec2::MIN, Vec2::max));
        if self.corners.is_empty()
            || self.middle.max(min).min(max).distance(self.middle) > self.radii[1]
        {
            polygon.clear();
            return 0;
        } else if points().all(|it| it.distance(self.middle) <= self.radii[0]) {
            return 0;
        }
        let (mut work, mut kept) = (0, Vec::new());
        for (from, to) in sides(&self.corners) {
            let depth = |it: Corner| (to - from).perp_dot(Vec2::from(it.at) - from);
            for (a, b) in sides(polygon) {
                let (here, there) = (depth(a), depth(b));
                kept.extend((here >= 0.0).then_some(a));
                if (here >= 0.0) != (there >= 0.0) {
                    let between =
                        |a, b| Vec2::from(a).lerp(Vec2::from(b), here / (here - there)).into();
                    let starts_edge = here >= 0.0 || a.starts_edge;
                    kept.push(Corner {
                        at: between(a.at, b.at),
                        uv: between(a.uv, b.uv),
                        starts_edge,
                    });
                }
            }
            work += polygon.len();
            std::mem::swap(polygon, &mut kept);
            kept.clear();
        }
        work
    }
}
