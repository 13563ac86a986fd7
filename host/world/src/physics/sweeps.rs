//! rapier sweeps each fast body along its way, so that it cannot pass through a wall. That work
//! grows with the bodies times what lies in their way, and a blow can make any body fast, even one
//! that sleeps.

use std::collections::BTreeMap;

use rapier3d::prelude::*;
use rustc_hash::FxHashMap;

use super::effort::pieces;
use super::excess::Limit;
use super::mesh_parts::{Way, hulls_of, is_from_mesh, parts_on};
use super::{Physics, carried_by, is_fixed};
use crate::{Object, quotas};

/// The side of the cubes that bodies are grouped by, in metres.
const CUBE: f32 = 8.0;

/// A mesh's parts are counted within whole cubes of this side, so that a count serves for many ticks.
const GRAIN: f32 = 2.0;
const KEPT_COUNTS: usize = 1 << 16;

/// How many parts a shape has within a box: by the shape's address, and the box's corners in grains.
#[derive(Default)]
pub struct SweptParts(FxHashMap<(usize, [[i32; 3]; 2]), usize>);

impl SweptParts {
    /// Call it whenever a shape is made from a mesh, since that may have an earlier one's address.
    pub fn clear(&mut self) {
        self.0 = FxHashMap::default();
    }

    fn within(&mut self, mesh: &Collider, reach: Aabb, most: usize) -> usize {
        if self.0.len() > KEPT_COUNTS {
            self.clear();
        }
        let own = Way::within(reach).on_axes_of(mesh.position()).start;
        let [low, high] = [(own.mins / GRAIN).floor(), (own.maxs / GRAIN).ceil()];
        let corners = [low, high].map(|it| it.to_array().map(|part| part as i32));
        *self.0.entry((std::ptr::from_ref(mesh.shape()).addr(), corners)).or_insert_with(|| {
            let way = Way::within(Aabb::new(low * GRAIN, high * GRAIN));
            parts_on(mesh.shape(), &way, most, |_| false)
        })
    }
}

/// Dynamic colliders that are near each other. One search serves them all.
struct Group {
    first: Object,
    /// Where they may be in this tick, however they are struck or turned.
    reach: Aabb,
    count: usize,
    /// Those that are swept against other bodies too.
    continuous: usize,
}

/// How many colliders the dynamic bodies have.
#[derive(Default)]
pub struct Census {
    dynamic: usize,
    continuous: usize,
    /// The parts of all meshes, and how many of those are hulls.
    meshes: (usize, usize),
}

impl Census {
    pub fn with_meshes(meshes: (usize, usize)) -> Self {
        Self { meshes, ..Self::default() }
    }

    pub fn count(&mut self, body: &RigidBody) {
        self.dynamic += body.colliders().len();
        self.continuous += if body.is_ccd_enabled() { body.colliders().len() } else { 0 };
    }
}

pub fn dynamic_bodies(
    rapier: &PhysicsWorld,
) -> impl Iterator<Item = (RigidBodyHandle, &RigidBody)> {
    rapier.bodies.iter().filter(|(_, body)| body.is_dynamic() && body.is_enabled())
}

impl Physics {
    /// Switches sweeping off for a tick in which it could take too long.
    pub(super) fn bound_sweeps(&mut self, census: Census, ledger: &towbar::Ledger, dt: f32) {
        // Of colliders and cells of ground, for all dynamic colliders together.
        let limit = ledger.limit(&quotas::SWEPT_PAIRS).try_into().unwrap_or(usize::MAX);
        let is_safe = self.pieces_at_worst(census) <= limit;
        let too_many = if is_safe { None } else { self.first_past(limit, dt) };
        self.rapier.integration_parameters.max_ccd_substeps = too_many.is_none().into();
        too_many.into_iter().for_each(|object| self.excess.note(Limit::Sweeps, object));
    }

    /// If everything were within reach of everything.
    fn pieces_at_worst(&self, census: Census) -> usize {
        let Census { dynamic, continuous, meshes: (parts, hulls) } = census;
        let cells: usize = self.grounds.values().map(|it| it.nrows() * it.ncols()).sum();
        let others = self.rapier.colliders.len().saturating_sub(dynamic);
        (dynamic + hulls).saturating_mul(others + cells + continuous + parts)
    }

    fn first_past(&mut self, limit: usize, dt: f32) -> Option<Object> {
        let groups = self.groups(dt);
        let (queries, mut sum) = (self.rapier.query_pipeline(), 0);
        let is_too_many = |group: &Group| {
            let span = group.reach.extents().max_element();
            queries.intersect_aabb_conservative(group.reach).any(|(_, other)| {
                let swept =
                    if is_fixed(&self.rapier, other) { group.count } else { group.continuous };
                let parts = match swept > 0 && is_from_mesh(other) {
                    true => self.swept_parts.within(other, group.reach, limit),
                    false => pieces(other, span),
                };
                sum += (swept * parts).max(1);
                sum > limit
            })
        };
        groups.into_values().find(is_too_many).map(|group| group.first)
    }

    fn groups(&self, dt: f32) -> BTreeMap<[i32; 3], Group> {
        let (rapier, mut groups) = (&self.rapier, BTreeMap::new());
        let stride = rapier.integration_parameters.max_linear_velocity() * dt;
        for (handle, body) in dynamic_bodies(rapier) {
            let centre = body.center_of_mass();
            let cube = centre.to_array().map(|along| (along / CUBE).floor() as i32);
            for (first, collider) in carried_by(rapier, handle) {
                let own = rapier.colliders[collider].compute_aabb();
                let radius = own.center().distance(centre) + own.half_extents().length();
                let reach = Aabb::from_half_extents(centre, Vector::splat(radius + stride));
                let group =
                    groups.entry(cube).or_insert(Group { first, reach, count: 0, continuous: 0 });
                group.reach.merge(&reach);
                let hulls = hulls_of(rapier.colliders[collider].shape());
                group.count += hulls;
                group.continuous += if body.is_ccd_enabled() { hulls } else { 0 };
            }
        }
        groups
    }
}
