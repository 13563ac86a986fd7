//! A joint lets go while one of its bodies is dormant, and the other may drive off meanwhile.
//! Making it again across that gap would hurl both, so one is first brought back to the other.

use rapier3d::prelude::*;

use super::Simulation;
use super::joint_fields::JointKind;
use super::joints::Linkage;
use crate::Object;
use crate::changes::Mover;
use crate::objects::Frame;

/// In metres. A joint can close a smaller gap by itself.
const GAP: f32 = 2.0;

/// Each moves at least one more link of a chain.
const PASSES: usize = 64;

impl Simulation<'_> {
    pub(super) fn close_gaps_at_joints(&mut self, avatars: &[Object]) {
        let waits = |(_, it): &(&Object, &Linkage)| it.made.is_none() && it.frames.is_some();
        let waiting = Vec::from_iter(self.physics.joints.iter().filter(waits).map(|it| *it.0));
        for _ in 0..PASSES {
            let mut has_moved = false;
            for &object in &waiting {
                if let Some((end, frame)) = self.place_that_closes_gap(object, avatars) {
                    self.move_to(end, frame, Mover::Teleport);
                    has_moved = true;
                }
            }
            if !has_moved {
                return;
            }
        }
    }

    /// The end to move, and where to. It is the joint's own body, unless a player steers that.
    fn place_that_closes_gap(&self, object: Object, avatars: &[Object]) -> Option<(Object, Frame)> {
        let Linkage { fields, frames, .. } = self.physics.joints.get(&object)?;
        let (frames, to) = ((*frames)?, fields.to.0?);
        let ends = [frames.other?, self.objects.carrier(object)?.0];
        let is_awake = [to, object].iter().all(|&end| self.objects.is_awake(end));
        let is_held = ends.iter().any(|&end| self.is_held_body(end));
        if fields.broken || !is_awake || is_held || self.objects.carrier(to)?.0 != ends[0] {
            return None;
        }
        let places = [self.objects.frame(ends[0])?, self.objects.frame(ends[1])?];
        let held = [0, 1].map(|end| places[end].pose() * frames.poses[end]);
        let limit = fields.limits.as_ref().map(|it| it.min.abs().max(it.max.abs()));
        let reach = match fields.kind {
            // With no limits it may really be that long, as after a load that rebuilds the solver.
            JointKind::Slider | JointKind::Spring => limit?,
            JointKind::Rope => limit.unwrap_or(frames.length),
            JointKind::Fixed | JointKind::Hinge | JointKind::Ball => 0.0,
        };
        if held[0].translation.distance(held[1].translation) <= reach + GAP {
            return None;
        }
        let is_free =
            |&end: &usize| self.objects.is_free_body(ends[end]) && !avatars.contains(&ends[end]);
        let end = [1, 0].into_iter().find(is_free)?;
        // A spring or a rope is put back at its length, on the side where it was.
        let mut target: Pose = held[1 - end];
        if fields.spans_a_distance() {
            let length = if fields.kind == JointKind::Rope { reach } else { frames.length };
            let outward = (held[end].translation - target.translation).normalize_or_zero();
            target = Pose::from_parts(target.translation + outward * length, held[end].rotation);
        }
        let pose = target * frames.poses[end].inverse();
        let frame = Frame { position: pose.translation, rotation: pose.rotation, ..places[end] };
        frame.is_sound().then(|| (ends[end], frame.clamped()))
    }
}
