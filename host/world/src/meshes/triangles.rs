//! The triangles that a collider names, and making them one surface with no bumps at its inner edges.

use rapier3d::prelude::*;
use towbar::catalog::text::suggestion;

use super::MeshNode;
use crate::numbers::DISTANCE;

const GATHERING_FUEL: u64 = 20;
const SUGGESTION_FUEL: u64 = 2_000;

pub struct Triangles {
    /// Each is finite.
    pub points: Vec<Vector>,
    /// There is at least one.
    pub indices: Vec<[u32; 3]>,
}

impl Triangles {
    /// Those of one node on its own axes, or else those of all nodes on the file's.
    pub fn gather(
        nodes: &[MeshNode],
        name: Option<&str>,
        scale: Vector,
        fuel: &mut u64,
    ) -> Result<Self, String> {
        let mut all = Self { points: Vec::new(), indices: Vec::new() };
        let is_wanted = |node: &&MeshNode| name.is_none_or(|name| node.name == name);
        if let Some(name) = name.filter(|_| !nodes.iter().any(|it| is_wanted(&it))) {
            *fuel += nodes.len() as u64 * SUGGESTION_FUEL;
            let similar = suggestion(name, nodes.iter().map(|it| &*it.name));
            return Err(format!("its file has no node `{name}`{similar}"));
        }
        for node in nodes.iter().filter(is_wanted) {
            let [x, y, z, origin] = match name {
                Some(_) => [Vector::X, Vector::Y, Vector::Z, Vector::ZERO],
                None => node.axes.map(Vector::from),
            };
            let first = all.points.len() as u32;
            // Adding zero turns -0 into 0, so that equal points have equal bits.
            let placed = |it: &[f32; 3]| (x * it[0] + y * it[1] + z * it[2] + origin) * scale + 0.0;
            all.points.extend(node.points.iter().map(placed));
            all.indices.extend(node.triangles.iter().map(|it| it.map(|index| first + index)));
        }
        *fuel += (all.points.len() + all.indices.len()) as u64 * GATHERING_FUEL;
        if !all.points.iter().all(|it| it.is_finite() && it.abs().max_element() <= DISTANCE) {
            return Err(format!("it reaches more than {DISTANCE} m from its origin"));
        }
        (!all.indices.is_empty()).then_some(all).ok_or_else(|| "it has no triangles".into())
    }

    pub fn corners(&self) -> impl Iterator<Item = [Vector; 3]> {
        self.indices.iter().map(|it| it.map(|index| self.points[index as usize]))
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::from_points_ref(&self.points)
    }

    /// It is solid from both sides, since nothing in a modelling tool shows a face that is inside out.
    pub fn into_surface(mut self) -> Result<SharedShape, String> {
        self.weld();
        self.wind_alike();
        let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
        SharedShape::trimesh_with_flags(self.points, self.indices, flags)
            .map_err(|_| "none of its triangles has an area".into())
    }

    /// Exporters give each face of a corner its own copy of it. This also drops each triangle that
    /// has no area or is there twice.
    fn weld(&mut self) {
        let key =
            |it: &Vector| it.to_array().iter().fold(0, |key, it| key << 32 | it.to_bits() as u128);
        let mut order =
            Vec::from_iter(self.points.iter().zip(0..).map(|(it, at)| key(it) << 32 | at));
        order.sort_unstable();
        let mut first_copy = vec![0; order.len()];
        for copies in order.chunk_by(|one, other| one >> 32 == other >> 32) {
            copies.iter().for_each(|&it| first_copy[it as u32 as usize] = copies[0] as u32);
        }
        self.indices.retain_mut(|triangle| {
            *triangle = triangle.map(|index| first_copy[index as usize]);
            let [a, b, c] = triangle.map(|index| self.points[index as usize]);
            (b - a).cross(c - a) != Vector::ZERO
        });
        let corners = |&[a, b, c]: &[u32; 3]| (a.min(b).min(c), a.max(b).max(c), a ^ b ^ c);
        self.indices.sort_by_cached_key(corners);
        self.indices.dedup_by_key(|it| corners(it));
    }

    fn ends_of(&self, edge: usize) -> (u32, u32) {
        let triangle = &self.indices[edge / 3];
        (triangle[edge % 3], triangle[(edge + 1) % 3])
    }

    /// For each edge of each triangle, the one other edge that lies on it.
    fn twins(&self) -> Vec<Option<usize>> {
        let keyed = |edge: usize| {
            let (from, to) = self.ends_of(edge);
            u128::from(from.min(to)) << 64 | u128::from(from.max(to)) << 32 | edge as u128
        };
        let mut edges = Vec::from_iter((0..self.indices.len() * 3).map(keyed));
        edges.sort_unstable();
        let mut twins = vec![None; edges.len()];
        for same in edges.chunk_by(|one, other| one >> 32 == other >> 32) {
            if let &[one, other] = same {
                let [one, other] = [one, other].map(|it| it as u32 as usize);
                (twins[one], twins[other]) = (Some(other), Some(one));
            }
        }
        twins
    }

    /// Turns over each triangle that faces the other way than most of its sheet. The edge between
    /// two that disagree would be a bump.
    fn wind_alike(&mut self) {
        let twins = self.twins();
        let mut differs_from_first = vec![None; self.indices.len()];
        for first in 0..self.indices.len() {
            if differs_from_first[first].is_some() {
                continue;
            }
            differs_from_first[first] = Some(false);
            let (mut sheet, mut next) = (vec![(first, false)], 0);
            while let Some(&(triangle, differs)) = sheet.get(next) {
                for (edge, twin) in (triangle * 3..).zip(&twins[triangle * 3..][..3]) {
                    let unseen = twin.filter(|it| differs_from_first[it / 3].is_none());
                    let Some(twin) = unseen else { continue };
                    let differs = differs != (self.ends_of(edge) == self.ends_of(twin));
                    differs_from_first[twin / 3] = Some(differs);
                    sheet.push((twin / 3, differs));
                }
                next += 1;
            }
            let most_differ = sheet.iter().filter(|it| it.1).count() * 2 > sheet.len();
            for (triangle, _) in sheet.into_iter().filter(|it| it.1 != most_differ) {
                self.indices[triangle].reverse();
            }
        }
    }
}
