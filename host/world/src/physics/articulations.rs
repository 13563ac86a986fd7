//! Articulated joints, which rapier solves in the joints' own coordinates, so that they cannot
//! stretch. It ignores the place and the velocity of a link's body, so those are passed on here.

use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use super::Physics;
use super::excess::Limit;
use super::joints::{Made, twist};

/// The work for an articulation grows with the cube of this. Further joints are ordinary ones.
const LINKS: usize = 64;

/// The same for all of them together, as the sum of the square of each link's place: two full ones.
const WORK: usize = 200_000;

/// Each joint has this much inertia of its own, for each kilogram that its articulation weighs and
/// each metre of its reach. Without it, light links under a heavy load shake themselves apart.
const ARMATURE: f32 = 0.01;

/// How fast that inertia loses its speed, per second.
const FRICTION: f32 = 20.0;

/// A new articulation's root has this many coordinates, which come first.
const ROOT_COORDINATES: usize = 6;

#[derive(Default, Deserialize, Serialize)]
pub struct Articulations {
    pub is_stale: bool,
    /// Each body with the velocity and the spin that its articulation has given it.
    links: Vec<(RigidBodyHandle, Vector, Vector)>,
}

impl Physics {
    /// Takes apart the articulation of a body that is about to change. It is rebuilt for the next step.
    pub(super) fn disturb(&mut self, body: RigidBodyHandle) {
        if self.rapier.multibody_joints.rigid_body_link(body).is_some() {
            self.guarded(|it| it.multibody_joints.remove_multibody_articulations(body, true));
            self.articulations.is_stale = true;
        }
    }

    pub(super) fn prepare_articulations(&mut self, dt: f32) {
        if std::mem::take(&mut self.articulations.is_stale) {
            self.rebuild_articulations();
        }
        // Drag, and what wheels, impulses and mods have added since the last step, become a force.
        for &(handle, velocity, spin) in &self.articulations.links {
            let body = &mut self.rapier.bodies[handle];
            if !body.is_sleeping() {
                let wanted = body.linvel() / (1.0 + body.linear_damping() * dt);
                let wanted_spin = body.angvel() / (1.0 + body.angular_damping() * dt);
                let inertia = body.mass_properties().effective_angular_inertia();
                body.add_force((wanted - velocity) * body.mass() / dt, false);
                body.add_torque(inertia.mul_vec(wanted_spin - spin) / dt, false);
            }
        }
    }

    pub(super) fn note_articulations(&mut self) {
        for (handle, velocity, spin) in &mut self.articulations.links {
            let body = &self.rapier.bodies[*handle];
            (*velocity, *spin) = (body.linvel(), body.angvel());
        }
    }

    fn rebuild_articulations(&mut self) {
        let rapier = &mut self.rapier;
        for (body, ..) in self.articulations.links.drain(..) {
            rapier.multibody_joints.remove_multibody_articulations(body, true);
        }
        let articulated = self.joints.iter_mut().filter(|(_, it)| it.fields.articulated);
        let mut all = Vec::from_iter(
            articulated.filter_map(|(&object, it)| Some((object, it.made.as_mut()?))),
        );
        for (_, made) in &all {
            rapier.multibody_joints.remove_multibody_articulations(made.ends[0], true);
        }
        let mut work_left = WORK;
        for (object, made) in &mut all {
            made.handle.take().map(|handle| rapier.remove_impulse_joint(handle));
            match link_within(&mut work_left, rapier, made) {
                Ok(true) => continue,
                Ok(false) => {}
                Err(limit) => self.excess.note(limit, *object),
            }
            if let Err(limit) = made.insert_ordinary(rapier) {
                self.excess.note(limit, *object);
            }
        }
        for (_, made) in &all {
            steady(rapier, made.ends[1]);
        }
        let linked = rapier
            .multibody_joints
            .multibodies()
            .flat_map(Multibody::links)
            .map(|it| it.rigid_body_handle());
        // A new articulation is at rest, and so gets all of its bodies' motion as a force.
        let dynamic = linked.filter(|&body| rapier.bodies[body].is_dynamic());
        self.articulations.links = dynamic.map(|body| (body, Vector::ZERO, Vector::ZERO)).collect();
    }
}

/// Returns whether the joint has become a link.
fn link_within(
    work_left: &mut usize,
    rapier: &mut PhysicsWorld,
    made: &Made,
) -> Result<bool, Limit> {
    if !can_be_link(rapier, made.ends) {
        return Ok(false);
    }
    let work =
        work_to_link(rapier, made.ends).filter(|work| work <= work_left).ok_or(Limit::Links)?;
    Ok(link(rapier, made).inspect(|()| *work_left -= work).is_some())
}

/// Not if its own body is not dynamic, or it would close a loop.
fn can_be_link(rapier: &PhysicsWorld, ends: [RigidBodyHandle; 2]) -> bool {
    let [other, own] =
        ends.map(|end| rapier.multibody_joints.rigid_body_link(end).map(|it| it.multibody));
    rapier.bodies.get(ends[1]).is_some_and(RigidBody::is_dynamic) && (own.is_none() || own != other)
}

/// None if their articulation would have too many links.
fn work_to_link(rapier: &PhysicsWorld, ends: [RigidBodyHandle; 2]) -> Option<usize> {
    let set = &rapier.multibody_joints;
    let articulation = |end| set.get_multibody(set.rigid_body_link(end)?.multibody);
    let [other, own] = ends.map(|end| articulation(end).map_or(1, Multibody::num_links));
    (other + own <= LINKS).then(|| (other + own).pow(2) * own.min(other))
}

fn link(rapier: &mut PhysicsWorld, made: &Made) -> Option<()> {
    let (set, [other, own]) = (&mut rapier.multibody_joints, made.ends);
    let offset = made.offset(&rapier.bodies)?;
    let handle = set.insert(other, own, made.data, true)?;
    let (articulation, link) = set.get_mut(handle)?;
    let joint = &mut articulation.link_mut(link)?.joint;
    // Its coordinates start at zero, wherever the bodies are.
    match joint.ndofs() {
        0 => {}
        1 if made.data.locked_axes.contains(JointAxesMask::LIN_X) => {
            joint.apply_displacement(&[twist(offset.rotation)])
        }
        1 => joint.apply_displacement(&[offset.translation.x]),
        _ => joint.apply_displacement(&offset.rotation.to_scaled_axis().to_array()),
    }
    Some(())
}

/// It does its work for the first link of each articulation.
fn steady(rapier: &mut PhysicsWorld, body: RigidBodyHandle) {
    let Some((all, 1)) = rapier.multibody_joints.get_mut(MultibodyJointHandle(body.0)) else {
        return;
    };
    let moving = all
        .links()
        .map(|link| &rapier.bodies[link.rigid_body_handle()])
        .filter(|it| it.is_dynamic());
    let mass: f32 = moving.map(RigidBody::mass).sum();
    let reach = |link: &MultibodyLink| link.joint.data.local_frame2.translation.length().max(0.1);
    let each = |link: &MultibodyLink| vec![ARMATURE * mass * reach(link); link.joint.ndofs()];
    for (armature, place) in
        Vec::from_iter(all.links().skip(1).flat_map(each)).into_iter().zip(ROOT_COORDINATES..)
    {
        (all.armature_mut()[place], all.damping_mut()[place]) = (armature, armature * FRICTION);
    }
}
