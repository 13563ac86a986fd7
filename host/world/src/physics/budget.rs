//! The solver's work grows with the pairs of colliders that overlap: a thousand crates in one place
//! are half a million pairs. So the work is counted before each step, in fuel, and charged to the mod
//! that spawned the collider or supplied the level. What does not fit is [held](super::holding).

use std::collections::BTreeMap;

use rapier3d::prelude::*;
use rustc_hash::FxHashMap;
use towbar::ModIndex;

use super::effort::{MARGIN, pieces, span_of};
use super::mesh_parts::{is_from_mesh, part_pairs};
use super::{Simulation, carried_by, is_fixed};
use crate::payers::Payers;
use crate::{Object, quotas};

/// For two colliders that physics must keep apart, and for each collider that moves.
const CONTACT: u64 = 2_000;

/// For two that it only has to know of, such as fixed ones. Also for each that a search passes over.
const NEIGHBOUR: u64 = CONTACT / 32;

/// A trigger needs no contact points, and nothing is solved for it.
const TRIGGER: u64 = CONTACT / 4;

/// How many contacts it counts as if one shape is a cylinder or a capsule, if the two lie deep within
/// each other, and if both are so. Round shapes are then parted by a slow search.
const ROUND: u64 = 2;
const DEEP: u64 = 4;
const ROUND_AND_DEEP: u64 = 64;

/// The same for a part of a mesh that goes through the middle of a round shape or of a hull.
const DEEP_PART: u64 = 8;

/// A pile has about this many contacts for each of its bodies. So each body that moves brings that
/// much room to its mod, and a crowd in one place runs out long before the mod's whole budget does.
const ROOM_PER_BODY: u64 = 24 * CONTACT;

/// The room that a mod has beyond that, as for a platform that carries many things.
const SPARE_ROOM: u64 = 1_000 * CONTACT;

/// Even a search that fails costs time. After so many, a mod's newer bodies are held without one.
pub const MOST_REFUSALS: usize = 64;

/// The mod that pays. None is the game.
pub type Payer = Option<ModIndex>;

/// One payer's share of a step.
struct Account {
    spent: u64,
    /// What is left for the contacts of its dynamic bodies.
    room: u64,
    refusals: usize,
}

/// A collider that moves in this step, or has been put somewhere since the last.
struct Mover {
    object: Object,
    handle: ColliderHandle,
    is_dynamic: bool,
    payer: Payer,
}

/// Where each mover comes in the order of judgement. One that has been refused comes last.
type Turns = FxHashMap<ColliderHandle, usize>;

impl Simulation<'_> {
    /// Charges for the next step, and holds what does not fit. Returns whether all did.
    pub(super) fn pay_for_step(&mut self, payers: &Payers) -> bool {
        let (movers, limit) = (self.take_movers(payers), self.ledger.limit(&quotas::PHYSICS_FUEL));
        let mut turns = Turns::from_iter(movers.iter().map(|it| it.handle).zip(0..));
        let rapier = &self.physics.rapier;
        let pairs = rapier.narrow_phase.contact_graph().interactions().count()
            + rapier.narrow_phase.intersection_graph().interactions().count();
        // Pairs stay in memory while their bodies sleep. With too many, no mod has spare room.
        let has_spare_room = self.ledger.allows(&quotas::OVERLAPS, pairs + 1).is_ok();
        let spare = if has_spare_room { SPARE_ROOM } else { 0 };
        let (mut accounts, mut refused) = (BTreeMap::new(), Vec::new());
        let mut left_for_mods = limit.saturating_mul(2);
        for (turn, mover) in movers.iter().enumerate() {
            let fresh = Account { spent: 0, room: spare, refusals: 0 };
            let account = accounts.entry(mover.payer).or_insert(fresh);
            let shared = if mover.payer.is_some() { left_for_mods } else { u64::MAX };
            let budget = limit.saturating_sub(account.spent).min(shared);
            let room = match mover.is_dynamic {
                true => account.room + ROOM_PER_BODY,
                false if has_spare_room => budget,
                false => ROOM_PER_BODY,
            };
            let cost = match account.refusals < MOST_REFUSALS {
                true => cost_within(rapier, (mover, turn), &turns, budget, room),
                false => Cost { fits: false, contacts: 0, in_all: 0 },
            };
            account.spent += cost.in_all;
            left_for_mods -= if mover.payer.is_some() { cost.in_all.min(left_for_mods) } else { 0 };
            if !cost.fits {
                account.refusals += 1;
                turns.insert(mover.handle, usize::MAX);
                refused.push(mover.object);
            } else if mover.is_dynamic {
                account.room = room - cost.contacts;
            }
        }
        accounts.into_iter().for_each(|(payer, it)| self.physics.meter.charge(payer, it.spent));
        refused.iter().for_each(|&object| self.hold(object));
        refused.is_empty()
    }

    /// What cannot fall comes first, so that a floor is never refused for what lies on it. Then the
    /// game's comes before the mods', and the oldest first.
    fn take_movers(&mut self, payers: &Payers) -> Vec<Mover> {
        let mut all = Vec::from_iter(std::mem::take(&mut self.physics.placed));
        let rapier = &self.physics.rapier;
        all.extend(rapier.islands.active_bodies().flat_map(|body| carried_by(rapier, body)));
        let mover = |(object, handle)| {
            let body = rapier.colliders.get(handle)?.parent();
            let is_dynamic = body.is_some_and(|body| rapier.bodies[body].is_dynamic());
            Some(Mover { object, handle, is_dynamic, payer: payers.of(self.objects, object) })
        };
        let mut movers = Vec::from_iter(all.into_iter().filter_map(mover));
        movers.sort_by_key(|it| (it.is_dynamic, it.payer.is_some(), it.object));
        movers.dedup_by_key(|it| it.object);
        movers
    }
}

struct Cost {
    fits: bool,
    contacts: u64,
    /// With the search, which is all that a refused collider costs.
    in_all: u64,
}

/// A pair of two movers is paid for by the later one. The search ends as soon as it cannot fit.
fn cost_within(
    rapier: &PhysicsWorld,
    (mover, turn): (&Mover, usize),
    turns: &Turns,
    budget: u64,
    room: u64,
) -> Cost {
    let own = &rapier.colliders[mover.handle];
    let (mut contacts, mut search) = (0, if mover.is_dynamic { CONTACT } else { NEIGHBOUR });
    // These take none of a body's room, which is there to find crowds: a fine floor is not one.
    let mut parts = 0;
    let (queries, span) = (rapier.query_pipeline(), span_of(own.shape()));
    let mut near = queries.intersect_aabb_conservative(own.compute_aabb().loosened(MARGIN));
    let fits = near.all(|(handle, other)| {
        search += NEIGHBOUR;
        let is_idle =
            own.parent() == other.parent() || (is_fixed(rapier, own) && is_fixed(rapier, other));
        if !is_idle && turns.get(&handle).is_none_or(|&other| other < turn) {
            contacts += price(own, other) * pieces(other, span).div_ceil(2) as u64;
            if is_from_mesh(own) || is_from_mesh(other) {
                let left = budget.saturating_sub(contacts + search + parts);
                let (count, price) = price_of_parts([own, other], left);
                search += count * NEIGHBOUR / 4;
                parts += price;
            }
        }
        contacts <= room && contacts + search + parts <= budget
    });
    Cost { fits, contacts, in_all: search + if fits { contacts + parts } else { 0 } }
}

/// One that is parted from another by a search.
fn is_round(collider: &Collider) -> bool {
    use ShapeType::{Capsule, Compound, ConvexPolyhedron, Cylinder};
    matches!(collider.shape().shape_type(), Cylinder | Capsule | ConvexPolyhedron | Compound)
}

/// How many parts of meshes were counted, and what they cost. The count ends once that is past `left`.
fn price_of_parts(pair: [&Collider; 2], left: u64) -> (u64, u64) {
    if pair.iter().all(|it| it.shape().is_convex()) {
        return (0, 0);
    }
    let is_trigger = pair.iter().any(|it| it.is_sensor());
    let each = if is_trigger { TRIGGER } else { CONTACT };
    let most = usize::try_from(left / each).unwrap_or(usize::MAX);
    let near = part_pairs(pair, most, |it| it.loosened(MARGIN)) as u64;
    if is_trigger || !pair.into_iter().any(is_round) {
        return (near, near * each);
    }
    let deep = part_pairs(pair, most, |it| it.scaled_wrt_center(Vector::splat(0.25))) as u64;
    (near + deep, CONTACT * (near * ROUND + deep * DEEP_PART))
}

fn price(one: &Collider, other: &Collider) -> u64 {
    if one.is_sensor() || other.is_sensor() {
        return TRIGGER;
    }
    // A mesh's origin is often at its foot.
    let middle = |it: &Collider| match is_from_mesh(it) {
        true => it.compute_aabb().center(),
        false => it.position().translation,
    };
    let holds_middle = |outer: &Collider, inner: &Collider| {
        outer.shape().is_convex()
            && (inner.shape().is_convex() || !is_from_mesh(inner))
            && outer.shape().contains_point(outer.position(), middle(inner))
    };
    let is_deep = holds_middle(one, other) || holds_middle(other, one);
    CONTACT
        * match (is_round(one) || is_round(other), is_deep) {
            (false, false) => 1,
            (true, false) => ROUND,
            (false, true) => DEEP,
            (true, true) => ROUND_AND_DEEP,
        }
}
