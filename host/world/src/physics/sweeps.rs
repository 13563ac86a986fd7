//! rapier sweeps each fast body along its way, so that it cannot pass through a wall. That work
//! grows with the bodies times what lies in their way, and a blow can make any body fast, even one
//! that sleeps.

use std::collections::BTreeMap;

use rapier3d::prelude::*;

use super::effort::pieces;
use super::excess::Limit;
use super::{Physics, carried_by, is_fixed};
use crate::{Object, quotas};

/// The side of the cubes that bodies are grouped by, in metres.
const CUBE: f32 = 8.0;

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
}

impl Census {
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
    fn pieces_at_worst(&self, Census { dynamic, continuous }: Census) -> usize {
        let cells: usize = self.grounds.values().map(|it| it.nrows() * it.ncols()).sum();
        dynamic * (self.rapier.colliders.len().saturating_sub(dynamic) + cells + continuous)
    }

    fn first_past(&self, limit: usize, dt: f32) -> Option<Object> {
        let (queries, mut sum) = (self.rapier.query_pipeline(), 0);
        let is_too_many = |group: &Group| {
            let span = group.reach.extents().max_element();
            queries.intersect_aabb_conservative(group.reach).any(|(_, other)| {
                let swept =
                    if is_fixed(&self.rapier, other) { group.count } else { group.continuous };
                sum += (swept * pieces(other, span)).max(1);
                sum > limit
            })
        };
        self.groups(dt).into_values().find(is_too_many).map(|group| group.first)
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
                group.count += 1;
                group.continuous += usize::from(body.is_ccd_enabled());
            }
        }
        groups
    }
}
