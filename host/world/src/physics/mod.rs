//! Rigid bodies, on rapier. Only the server simulates; a client is sent the transforms.

mod articulations;
mod body;
mod breaking;
mod budget;
mod character;
mod client_rays;
mod colliders;
mod contacts;
mod controls;
mod dispatcher;
mod effort;
mod excess;
mod holding;
mod joint_fields;
mod joint_load;
mod joints;
mod large_boxes;
mod layers;
mod mesh_colliders;
mod mesh_parts;
mod mesh_saving;
mod meter;
mod queries;
mod rejoining;
mod restart;
mod saving;
mod stale_pairs;
mod sweeps;
mod wheels;

use std::collections::{BTreeMap, BTreeSet};

use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};
use towbar::{Ledger, Side};

use crate::Object;
use crate::changes::{Cue, Mover};
use crate::components::Tables;
use crate::meshes::Meshes;
use crate::objects::{Frame, Objects};
use crate::payers::Payers;
use crate::roster::Roster;
pub use body::Push;
pub use saving::SavedPhysics;
pub use wheels::{Suspension, WheelInput, WheelMount, WheelState};

// However hard mods push, a body stays within what the solver can work with. In a step, rapier
// itself allows no more than 400 m/s and an eighth of a turn.
const MAX_ACCELERATION: f32 = 10_000.0;
const MAX_SPEED: f32 = 1_000.0;
const MAX_SPIN: f32 = 100.0;

/// In metres, and in the parts of a rotation.
const TREMBLE: f32 = 1e-4;

/// Into how many parts the solver divides a tick.
const SUBSTEPS: usize = 4;

#[derive(Default, Deserialize, Serialize)]
pub struct Physics {
    rapier: PhysicsWorld,
    /// Each with the velocity and the spin that it was given.
    kinematic: BTreeMap<Object, (Vector, Vector)>,
    /// The objects whose collider must be made anew, and those whose collider has only moved.
    stale: BTreeSet<Object>,
    shifted: BTreeSet<Object>,
    /// The bodies whose mass or colliders have changed.
    unweighed: BTreeSet<Object>,
    stale_pairs: usize,
    layers: layers::Layers,
    #[serde(skip)]
    contacts: contacts::Contacts,
    joints: BTreeMap<Object, joints::Linkage>,
    articulations: articulations::Articulations,
    wheeled: BTreeMap<Object, wheels::Wheels>,
    /// The heights of the colliders that are ground.
    grounds: BTreeMap<Object, rapier3d::parry::utils::Array2<f32>>,
    /// Whether it was made anew in this tick, and whether it ever was.
    restarted: (bool, bool),
    held: holding::Held,
    #[serde(skip)]
    meter: meter::Meter,
    #[serde(skip)]
    known_shapes: client_rays::KnownShapes,
    #[serde(skip)]
    has_panicked: bool,
    /// The colliders that have been put somewhere since the last step.
    #[serde(skip)]
    placed: BTreeMap<Object, ColliderHandle>,
    /// The colliders from meshes that have been made, or moved on their bodies, since then.
    #[serde(skip)]
    fresh_meshes: BTreeSet<Object>,
    #[serde(skip)]
    swept_parts: sweeps::SweptParts,
    #[serde(skip)]
    excess: excess::Excess,
    /// The joints that have broken in this step.
    #[serde(skip)]
    broken: Vec<Object>,
}

/// Physics, with all that it may touch of the world. It learns what else has happened from the log of changes.
pub struct Simulation<'w> {
    side: Side,
    physics: &'w mut Physics,
    objects: &'w mut Objects,
    components: &'w Tables,
    meshes: &'w mut Meshes,
    roster: &'w Roster,
    ledger: &'w Ledger,
    unpaid_fuel: &'w mut u64,
}

/// What a step must know of the mods and the players.
struct Parties {
    payers: Payers,
    avatars: Vec<Object>,
}

/// Each body and collider carries the key of its object.
fn object_of(user_data: u128) -> Object {
    Object(user_data as u64)
}

/// The colliders of a body, each with its object.
fn carried_by(
    rapier: &PhysicsWorld,
    body: RigidBodyHandle,
) -> impl Iterator<Item = (Object, ColliderHandle)> {
    let handles = rapier.bodies[body].colliders().iter();
    handles.map(|&it| (object_of(rapier.colliders[it].user_data), it))
}

fn is_fixed(rapier: &PhysicsWorld, collider: &Collider) -> bool {
    collider.parent().is_none_or(|body| rapier.bodies[body].is_fixed())
}

impl Simulation<'_> {
    /// The caller sends the signals of the contacts and of the broken joints.
    fn step_bodies(&mut self, dt: f32, Parties { payers, avatars }: &Parties) {
        let let_go = self.let_some_go();
        self.close_gaps_at_joints(avatars);
        self.sync_colliders();
        self.physics.stir(&[]);
        if self.pay_for_step(payers) {
            self.note_that_all_fitted(let_go);
        }
        self.sync_joints();
        self.step_wheels(dt);
        self.physics.prepare_articulations(dt);
        let targets = self.kinematic_targets(dt);
        let (rapier, mut moving) = (&mut self.physics.rapier, Vec::new());
        // rapier does not tell which bodies have been woken since its last step.
        let mut census = sweeps::Census::with_meshes(self.meshes.parts_and_hulls());
        for (handle, body) in sweeps::dynamic_bodies(rapier) {
            moving.extend((!body.is_sleeping()).then_some(handle));
            census.count(body);
        }
        moving.iter().for_each(|&handle| limit_motion(&mut rapier.bodies[handle]));
        self.physics.stir(&moving);
        // rapier keeps a joint's load for its last substep only, and a crash is over by then.
        let steps = if self.physics.can_a_joint_break() { SUBSTEPS } else { 1 };
        self.physics.bound_sweeps(census, self.ledger, dt);
        for left in (1..=steps).rev() {
            if left < steps {
                self.pay_for_step(payers);
            }
            self.physics.step(dt / steps as f32, SUBSTEPS / steps, &targets, 1.0 / left as f32);
            self.physics.note_contacts(left == steps);
            self.strain_joints(dt, SUBSTEPS / steps);
        }
        self.physics.note_articulations();
        self.write_back(&moving);
        self.physics.joints.values_mut().for_each(|linkage| linkage.strain.end_tick());
    }

    fn write_back(&mut self, moved_before: &[RigidBodyHandle]) {
        let (rapier, mut poses) = (&mut self.physics.rapier, Vec::new());
        let moved = moved_before.iter().copied().chain(rapier.islands.active_bodies());
        for handle in Vec::from_iter(moved) {
            let body = &rapier.bodies[handle];
            if body.is_dynamic() {
                poses.push((object_of(body.user_data), *body.position()));
            }
        }
        for &handle in moved_before {
            rapier.bodies[handle].reset_forces(false);
            rapier.bodies[handle].reset_torques(false);
        }
        poses.sort_by_key(|(object, _)| *object);
        poses.dedup_by_key(|(object, _)| *object);
        for (object, pose) in poses {
            // Its velocity may have changed, even if its place has not.
            self.objects.log.note(object);
            let Some(frame) = self.objects.frame(object) else { continue };
            let now = Frame { position: pose.translation, rotation: pose.rotation, ..frame };
            // A body on wheels never sleeps, and when it is parked it trembles in the last bits.
            let is_parked = self.physics.wheeled.contains_key(&object)
                && now.position.abs_diff_eq(frame.position, TREMBLE)
                && now.rotation.abs_diff_eq(frame.rotation, TREMBLE);
            if now != frame && !is_parked && now.is_sound() {
                self.move_to(object, now.clamped(), Mover::Physics);
            }
        }
    }

    /// Moves an object, with its body and those below it.
    pub fn move_to(&mut self, object: Object, frame: Frame, mover: Mover) {
        self.objects.move_to(object, frame, mover);
        self.follow_changes();
    }

    /// Takes in what has happened to objects. Call it after each move, change of parent or of dormancy,
    /// since a mod may ask about a body next.
    #[inline]
    pub fn follow_changes(&mut self) {
        if self.objects.log.has_news_for_physics() {
            for (object, cue) in self.objects.log.take_for_physics() {
                match cue {
                    Cue::Moved(mover) => self.follow_move(object, mover),
                    Cue::Regrouped => self.rebuild(object),
                    Cue::Dormancy => self.enable(object),
                }
            }
        }
    }

    /// An object has moved in the world, or changed its size.
    fn follow_move(&mut self, object: Object, mover: Mover) {
        let has_collider = self.objects.part::<colliders::HasCollider>(object).is_some();
        self.physics.shifted.extend(has_collider.then_some(object));
        let Some((handle, frame)) =
            self.objects.body_handle(object).zip(self.objects.frame(object))
        else {
            return;
        };
        if mover == Mover::Teleport || !self.physics.kinematic.contains_key(&object) {
            self.physics.disturb(handle);
            self.physics.rapier.bodies[handle].set_position(frame.pose(), true);
        }
    }

    /// Its collider may belong to another body now.
    fn rebuild(&mut self, object: Object) {
        match self.side {
            Side::Server => _ = self.physics.stale.insert(object),
            Side::Client => self.physics.known_shapes.forget(object),
        }
    }

    fn rebuild_family(&mut self, object: Object) {
        self.objects.family(object).into_iter().for_each(|member| self.rebuild(member));
    }

    /// Lets an object take part, unless it is dormant or held.
    fn enable(&mut self, object: Object) {
        self.rebuild(object);
        if let Some(handle) = self.objects.body_handle(object) {
            self.physics.disturb(handle);
            let is_enabled = self.objects.is_awake(object) && !self.is_held(object);
            self.physics.rapier.bodies[handle].set_enabled(is_enabled);
            self.rebuild_family(object);
        }
    }
}

impl Physics {
    /// Each kinematic body covers a `share` of the rest of its way.
    fn step(&mut self, dt: f32, substeps: usize, targets: &[(RigidBodyHandle, Pose)], share: f32) {
        for (handle, target) in targets {
            let body = &mut self.rapier.bodies[*handle];
            let next = if share < 1.0 { body.position().lerp(target, share) } else { *target };
            body.set_next_kinematic_position(next);
        }
        let parameters = &mut self.rapier.integration_parameters;
        (parameters.dt, parameters.num_solver_iterations) = (dt, substeps);
        // With one pass, a light body between a heavy one and a wall throws the heavy one back.
        let passes = if self.joints.is_empty() { 1 } else { 4 };
        (
            parameters.num_internal_pgs_iterations,
            parameters.num_internal_stabilization_iterations,
        ) = (passes, passes);
        self.note_motion_at_joints();
        self.drop_stale_pairs();
        // A solver from a save, or one that has started again, has rapier's own.
        self.rapier.narrow_phase.set_query_dispatcher(dispatcher::Dispatcher);
        self.rapier.step_with_events(&self.layers, &());
        self.fresh_meshes.clear();
    }
}

fn limit_motion(body: &mut RigidBody) {
    let limit = body.mass() * MAX_ACCELERATION;
    let (force, torque) = (body.user_force(), body.user_torque());
    if force.length().max(torque.length()) > limit {
        body.reset_forces(false);
        body.reset_torques(false);
        body.add_force(force.clamp_length_max(limit), false);
        body.add_torque(torque.clamp_length_max(limit), false);
    }
    limit_velocity(body);
}

fn limit_velocity(body: &mut RigidBody) {
    body.set_linvel(body.linvel().clamp_length_max(MAX_SPEED), false);
    body.set_angvel(body.angvel().clamp_length_max(MAX_SPIN), false);
}
