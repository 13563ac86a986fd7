//! Keeping rapier's joints in step with the `joint` components, and breaking them.

use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use super::breaking::Strain;
use super::excess::Limit;
use super::joint_fields::{JointFields, JointKind};
use super::{Physics, Simulation};
use crate::Object;

/// rapier's work for a body grows with the square of its joints.
const JOINTS_ON_A_BODY: usize = 256;

#[derive(Default, Deserialize, Serialize)]
pub struct Linkage {
    #[serde(skip)]
    pub fields: JointFields,
    is_changed: bool,
    /// They last through a time in which a body is dormant.
    #[serde(skip)]
    pub frames: Option<Frames>,
    pub made: Option<Made>,
    pub strain: Strain,
}

#[derive(Clone, Copy)]
pub struct Frames {
    /// The object of the other body.
    pub other: Option<Object>,
    pub poses: [Pose; 2],
    pub length: f32,
}

#[derive(Deserialize, Serialize)]
pub struct Made {
    /// The other body, and then its own.
    pub ends: [RigidBodyHandle; 2],
    /// Whether the other is a fixed body that stands in for the world.
    holds_world: bool,
    pub data: GenericJoint,
    /// None for a link of an articulation, while that is being rebuilt, and for one too many.
    pub handle: Option<ImpulseJointHandle>,
}

impl Linkage {
    pub fn change(&mut self, fields: JointFields) {
        if !fields.has_frames_of(&self.fields) {
            self.frames = None;
        }
        (self.fields, self.is_changed) = (fields, true);
    }

    pub fn position(&self, bodies: &RigidBodySet) -> f32 {
        let Some(offset) = self.made.as_ref().and_then(|made| made.offset(bodies)) else {
            return 0.0;
        };
        match self.fields.kind {
            JointKind::Hinge => twist(offset.rotation),
            JointKind::Slider => offset.translation.x,
            JointKind::Spring | JointKind::Rope => offset.translation.length(),
            JointKind::Fixed | JointKind::Ball => 0.0,
        }
    }
}

/// The turn about x, from -π to π.
pub fn twist(rotation: Rotation) -> f32 {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    Vector::new(rotation.w, rotation.x, 0.0).truncate().to_angle() * 2.0
}

impl Made {
    /// If either body has all the joints that it can have, this one holds nothing.
    pub fn insert_ordinary(&mut self, rapier: &mut PhysicsWorld) -> Result<(), Limit> {
        let [other, own] = self.ends;
        let is_full =
            |end| rapier.impulse_joints.attached_joints(end).nth(JOINTS_ON_A_BODY - 1).is_some();
        if is_full(other) || is_full(own) {
            return Err(Limit::Joints);
        }
        self.handle = Some(rapier.insert_impulse_joint(other, own, self.data));
        Ok(())
    }

    /// Its own frame, as seen from the other.
    pub fn offset(&self, bodies: &RigidBodySet) -> Option<Pose> {
        let [other, own] = self.ends.map(|end| bodies.get(end).map(RigidBody::position));
        Some((other? * self.data.local_frame1).inv_mul(&(own? * self.data.local_frame2)))
    }
}

impl Physics {
    pub(super) fn unmake(&mut self, linkage: &mut Linkage) {
        let Some(Made { ends, holds_world, handle, .. }) = linkage.made.take() else { return };
        match handle {
            Some(handle) => self.guarded(|rapier| rapier.remove_impulse_joint(handle)),
            None => ends.into_iter().for_each(|end| self.disturb(end)),
        }
        if holds_world {
            self.disturb(ends[0]);
            self.guarded(|rapier| rapier.remove_body(ends[0]));
        }
    }
}

impl Simulation<'_> {
    pub(super) fn sync_joints(&mut self) {
        let mut joints = std::mem::take(&mut self.physics.joints);
        joints.iter_mut().for_each(|(&object, linkage)| self.sync_joint(object, linkage));
        self.physics.joints = joints;
    }

    fn sync_joint(&mut self, object: Object, linkage: &mut Linkage) {
        let Some((carrier, own)) = self.objects.carrier(object) else {
            if self.objects.is_awake(object) {
                self.physics.excess.note(Limit::LooseJoint, object);
            }
            return self.physics.unmake(linkage);
        };
        let Linkage { fields, made, .. } = &*linkage;
        let other = fields.to.0.and_then(|to| self.objects.carrier(to));
        let is_possible = !fields.broken
            && fields.to.0.into_iter().chain([object]).all(|end| self.objects.is_awake(end))
            && other.is_none_or(|(other, _)| other != carrier)
            && !other.iter().map(|it| it.0).chain([carrier]).any(|end| self.is_held_body(end))
            // rapier has no place for a joint between two bodies that it cannot move.
            && (self.objects.is_free_body(carrier) || other.is_some_and(|(other, _)| self.objects.is_free_body(other)));
        if !is_possible {
            return self.physics.unmake(linkage);
        }
        let has_new_carrier =
            carrier != object && made.as_ref().is_some_and(|it| it.ends[1] != own);
        let frames = linkage
            .frames
            .filter(|frames| frames.other == other.map(|it| it.0) && !has_new_carrier);
        let is_as_made = |made: &Made| {
            made.ends[1] == own && other.map_or(made.holds_world, |it| it.1 == made.ends[0])
        };
        let is_in_place = frames.is_some() && made.as_ref().is_some_and(is_as_made);
        if is_in_place && !std::mem::take(&mut linkage.is_changed) {
            return;
        }
        let Some(frames) = frames
            .or_else(|| self.frames([object, carrier], &linkage.fields, other.map(|it| it.0)))
        else {
            return;
        };
        let data = linkage.fields.to_rapier(frames.poses, frames.length);
        (linkage.frames, linkage.is_changed) = (Some(frames), false);
        let is_articulated = linkage.fields.articulated;
        if let Some(made) = linkage.made.as_mut().filter(|_| is_in_place)
            && self.physics.update_in_place(made, data, is_articulated)
        {
            return;
        }
        self.physics.unmake(linkage);
        let rapier = &mut self.physics.rapier;
        let first = other.map_or_else(|| rapier.insert_body(RigidBodyBuilder::fixed()), |it| it.1);
        let made = Made { ends: [first, own], holds_world: other.is_none(), data, handle: None };
        let made = linkage.made.insert(made);
        if !is_articulated && let Err(limit) = made.insert_ordinary(rapier) {
            self.physics.excess.note(limit, object);
        }
        self.physics.articulations.is_stale |= is_articulated;
    }

    fn frames(
        &self,
        [object, carrier]: [Object; 2],
        fields: &JointFields,
        other: Option<Object>,
    ) -> Option<Frames> {
        let (own, to) =
            (self.objects.frame(object)?, fields.to.0.and_then(|to| self.objects.frame(to)));
        let axis = GenericJoint::complete_ang_frame(Vector::from(fields.axis).normalize());
        let mut own_frame = Pose::from_parts(own.scale * Vector::from(fields.anchor), axis);
        let mut held = own.pose() * own_frame;
        if carrier != object {
            own_frame = self.objects.frame(carrier)?.pose().inv_mul(&held);
        }
        let own_point = held.translation;
        let origin = (fields.spans_a_distance() && to.is_some()).then_some([0.0; 3]);
        if let Some(anchor) = fields.to_anchor.or(origin).map(Vector::from) {
            held.translation = to.map_or(anchor, |to| to.pose() * (to.scale * anchor));
        }
        let other_pose = other
            .and_then(|other| self.objects.frame(other))
            .map_or(Pose::IDENTITY, |it| it.pose());
        Some(Frames {
            other,
            poses: [other_pose.inv_mul(&held), own_frame],
            length: held.translation.distance(own_point),
        })
    }
}

impl Physics {
    /// A motor may get a new speed on every tick. Returns false if the joint must be made anew.
    fn update_in_place(
        &mut self,
        made: &mut Made,
        data: GenericJoint,
        is_articulated: bool,
    ) -> bool {
        let rapier = &mut self.rapier;
        let stored = match (made.handle, is_articulated) {
            (Some(handle), false) => {
                rapier.impulse_joints.get_mut(handle, true).map(|joint| &mut joint.data)
            }
            (None, true) => {
                let link = rapier.multibody_joints.get_mut(MultibodyJointHandle(made.ends[1].0));
                link.filter(|it| it.1 > 0)
                    .and_then(|(all, link)| Some(&mut all.link_mut(link)?.joint.data))
            }
            _ => None,
        };
        let Some(stored) = stored.filter(|it| it.contacts_enabled == data.contacts_enabled) else {
            return false;
        };
        (*stored, made.data) = (data, data);
        made.ends.into_iter().for_each(|end| rapier.wake_up(end, true));
        true
    }
}
