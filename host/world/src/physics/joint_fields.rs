//! The `joint` component as files give it, and as rapier wants it.

use rapier3d::prelude::*;
use towbar::Side;

use crate::{EngineComponent, Object, Reference, World};

/// How hard a motor without a target holds its speed, per second.
const SPEED_GAIN: f32 = 1000.0;

/// A spring or a motor that is weaker than this is slack.
const LEAST_GAIN: f32 = 1e-9;

/// In metres, for one that has no `limits` and is made between two points in one place.
const SHORTEST_ROPE: f32 = 0.01;

crate::described! {
    /// What a joint allows.
    pub enum JointKind { Fixed = "fixed", Hinge = "hinge", Slider = "slider", Ball = "ball", Spring = "spring", Rope = "rope" }
}

crate::described! {
    /// The ends of a joint's travel.
    pub struct JointLimits {
        /// The lower end.
        min: f32 = 0.0 => range(-1e4, 1e4),
        /// The upper end.
        max: f32 = 0.0 => range(-1e4, 1e4),
    }
}

crate::described! {
    /// Drives a joint along or about its axis.
    pub struct Motor {
        /// The speed that it holds, in radians or metres a second.
        speed: f32 = 0.0 => range(-100.0, 100.0),
        /// The position that it pulls towards, in radians or metres.
        target: Option<f32> = None => range(-1e4, 1e4),
        /// With a target: its acceleration for each unit that it is away.
        stiffness: f32 = 100.0 => unit("1/s²") range(0.0, 1e6),
        /// With a target: its acceleration for each unit of speed that it is off.
        damping: f32 = 20.0 => unit("1/s") range(0.0, 1e4),
        /// The most force or torque that it has.
        max_force: Option<f32> = None => range(0.0, 1e9),
    }
}

crate::described! {
    /// Ties the nearest `body`, from this object upwards, to another or to the world. It is at position 0 as it is made.
    pub struct JointFields {
        /// A hinge turns about its axis, a slider moves along it, a ball turns freely, and a rope only pulls.
        kind: JointKind = JointKind::Fixed,
        /// The object whose body holds the other end. By default the world does.
        to: Reference = Reference(None),
        /// Where it holds this object, on its axes.
        anchor: [f32; 3] = [0.0; 3] => unit("m") range(-1e4, 1e4),
        /// Where it holds the other, on that one's axes. By default it is where `anchor` is, or for a spring or a rope the other's origin.
        to_anchor: Option<[f32; 3]> = None => unit("m") range(-1e6, 1e6),
        /// On this object's axes.
        axis: [f32; 3] = [0.0, 1.0, 0.0] => range(-1e3, 1e3),
        /// A hinge's angle, a slider's distance, a ball's angle about each axis, or a spring's length. A rope's `max` is its length.
        limits: Option<JointLimits> = None,
        /// Of a hinge, a slider or a ball.
        motor: Option<Motor> = None,
        /// Of a spring. By default it is the length that it is made with.
        rest_length: Option<f32> = None => unit("m") range(0.0, 1e4),
        /// Of a spring.
        stiffness: f32 = 1000.0 => unit("N/m") range(0.0, 1e9),
        /// Of a spring.
        damping: f32 = 50.0 => unit("N s/m") range(0.0, 1e9),
        /// Whether the two bodies collide with each other. Those of a rope always do.
        collide_connected: bool = false,
        /// The force over one tick at which it breaks, and emits `joint_broken`.
        break_force: Option<f32> = None => unit("N") range(0.0, 1e12),
        /// The torque at which it does.
        break_torque: Option<f32> = None => unit("N m") range(0.0, 1e12),
        /// Makes it a link of an articulation, which never stretches and never breaks.
        articulated: bool = false,
        /// Whether it has broken. Clear this to join the bodies again as they are.
        broken: bool = false,
        /// A hinge's angle, a slider's distance, or the length of a spring or a rope, on the server.
        position: f32 = 0.0 => read_only(),
        /// The force on it in the last tick, on the server.
        force: f32 = 0.0 => unit("N") read_only(),
        /// The torque on it.
        torque: f32 = 0.0 => unit("N m") read_only(),
    }
}

impl EngineComponent for JointFields {
    const NAME: &'static str = "joint";

    fn check(&self) -> Result<(), String> {
        let is_rigid = self.kind == JointKind::Fixed || self.spans_a_distance();
        let is_no_length = |it: &JointLimits| it.min != 0.0 || it.max <= 0.0;
        let faults = [
            (Vector::from(self.axis).length() < 1e-3, "`axis` has no length"),
            (
                self.limits.as_ref().is_some_and(|it| it.min > it.max),
                "`limits` has a `min` above its `max`",
            ),
            (
                self.limits.is_some() && self.kind == JointKind::Fixed,
                "a fixed joint has no `limits`",
            ),
            (self.motor.is_some() && is_rigid, "only a hinge, a slider or a ball has a `motor`"),
            (
                self.kind == JointKind::Rope && self.limits.as_ref().is_some_and(is_no_length),
                "a rope's `limits` has only a `max`, which is above 0",
            ),
            (
                self.articulated && self.spans_a_distance(),
                if self.kind == JointKind::Rope {
                    "a rope cannot be `articulated`"
                } else {
                    "a spring cannot be `articulated`"
                },
            ),
            (
                self.articulated && self.can_break(),
                "an `articulated` joint has no `break_force` or `break_torque`",
            ),
        ];
        faults.iter().find(|(is_so, _)| *is_so).map_or(Ok(()), |(_, why)| Err((*why).to_owned()))
    }

    fn apply(&self, _: Option<&Self>, world: &mut World, object: Object) {
        if world.side == Side::Server {
            world.physics.joints.entry(object).or_default().change(self.clone());
        }
    }

    fn detach(world: &mut World, object: Object) {
        if let Some(mut linkage) = world.physics.joints.remove(&object) {
            world.physics.unmake(&mut linkage);
        }
    }

    fn refresh(&mut self, world: &World, object: Object) {
        if let Some(linkage) = world.physics.joints.get(&object) {
            (self.force, self.torque) = linkage.strain.load;
            self.position = linkage.position(&world.physics.rapier.bodies);
        }
    }
}

impl JointFields {
    /// Whether it holds two points apart, and leaves their bodies free to turn.
    pub fn spans_a_distance(&self) -> bool {
        matches!(self.kind, JointKind::Spring | JointKind::Rope)
    }

    pub fn can_break(&self) -> bool {
        self.break_force.is_some() || self.break_torque.is_some()
    }

    /// Whether the two hold the same places on the same objects.
    pub fn has_frames_of(&self, other: &Self) -> bool {
        let frames = |it: &Self| (it.kind, it.to, it.anchor, it.to_anchor, it.axis, it.broken);
        frames(self) == frames(other)
    }

    /// Each frame has the joint's axis as its x.
    pub fn to_rapier(&self, frames: [Pose; 2], length: f32) -> GenericJoint {
        use JointAxis::{AngX, AngY, AngZ, LinX};
        let (mut joint, free): (GenericJoint, &[JointAxis]) = match self.kind {
            JointKind::Fixed => (GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES), &[]),
            JointKind::Hinge => (GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES), &[AngX]),
            JointKind::Slider => (GenericJoint::new(JointAxesMask::LOCKED_PRISMATIC_AXES), &[LinX]),
            JointKind::Ball => {
                (GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES), &[AngX, AngY, AngZ])
            }
            JointKind::Spring => (
                SpringJoint::new(self.rest_length.unwrap_or(length), self.stiffness, self.damping)
                    .into(),
                &[LinX],
            ),
            JointKind::Rope => (RopeJoint::new(length.max(SHORTEST_ROPE)).into(), &[LinX]),
        };
        (joint.local_frame1, joint.local_frame2) = frames.into();
        joint.set_contacts_enabled(self.collide_connected || self.kind == JointKind::Rope);
        for (&axis, JointLimits { min, max }) in free.iter().zip(self.limits.iter().cycle()) {
            joint.set_limits(axis, [*min, *max]);
        }
        if let Some((&axis, motor)) = free.first().zip(self.motor.as_ref()) {
            match motor.target {
                Some(target) => {
                    joint.set_motor(axis, target, motor.speed, motor.stiffness, motor.damping)
                }
                None => joint.set_motor_velocity(axis, motor.speed, SPEED_GAIN),
            };
            joint.set_motor_max_force(axis, motor.max_force.unwrap_or(f32::MAX));
        }
        // rapier takes a motor with no stiffness and no damping for one that holds rigidly.
        for (axis, motor) in joint.motors.iter().enumerate() {
            if motor.stiffness + motor.damping < LEAST_GAIN {
                joint.motor_axes.remove(JointAxesMask::from_bits_truncate(1 << axis));
            }
        }
        joint
    }
}
