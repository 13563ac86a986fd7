//! Adding up the load on each joint over a tick, and breaking one that has too much.

use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use super::joint_load::impulses;
use super::{Physics, SUBSTEPS, Simulation};

#[derive(Default, Deserialize, Serialize)]
pub struct Strain {
    /// The mean force and torque over the last tick.
    pub load: (f32, f32),
    /// What this tick has added to each so far.
    sums: [Vector; 2],
    /// The velocity and the spin of each body, as the step began.
    before: [(Vector, Vector); 2],
}

impl Strain {
    pub fn end_tick(&mut self) {
        self.load = std::mem::take(&mut self.sums).map(|sum| sum.length().min(f32::MAX)).into();
    }
}

impl Physics {
    pub(super) fn can_a_joint_break(&self) -> bool {
        let breakable = self.joints.values().filter(|linkage| linkage.fields.can_break());
        let mut bodies = breakable
            .flat_map(|it| &it.made)
            .flat_map(|made| made.ends)
            .map(|end| &self.rapier.bodies[end]);
        bodies.any(|body| body.is_dynamic() && !body.is_sleeping())
    }

    pub(super) fn note_motion_at_joints(&mut self) {
        for linkage in self.joints.values_mut().filter(|linkage| linkage.fields.can_break()) {
            if let Some(made) = &linkage.made {
                linkage.strain.before = made
                    .ends
                    .map(|end| &self.rapier.bodies[end])
                    .map(|it| (it.linvel(), it.angvel()));
            }
        }
    }
}

impl Simulation<'_> {
    /// The last substep stands for all those of its step.
    pub(super) fn strain_joints(&mut self, tick_seconds: f32, substeps: usize) {
        let Physics { joints, rapier, broken, .. } = self.physics;
        for (&object, linkage) in joints {
            let (Some(made), fields, strain) =
                (&linkage.made, &linkage.fields, &mut linkage.strain)
            else {
                continue;
            };
            let Some(joint) = made.handle.and_then(|handle| rapier.impulse_joints.get(handle))
            else {
                continue;
            };
            let added: [Vector; 2] = impulses(joint, &rapier.bodies).into();
            let mut held = 1f32;
            for ((sum, added), limit) in
                strain.sums.iter_mut().zip(added).zip([fields.break_force, fields.break_torque])
            {
                *sum += added * (substeps as f32 / tick_seconds);
                held = limit
                    .filter(|&limit| sum.length() > limit)
                    .map_or(held, |limit| held.min(limit / sum.length()));
            }
            if held < 1.0 && substeps < SUBSTEPS {
                // The solver let it hold without limit, which would stop a truck dead.
                for (end, (velocity, spin)) in made.ends.into_iter().zip(strain.before) {
                    let body = &mut rapier.bodies[end];
                    body.set_linvel(velocity.lerp(body.linvel(), held), true);
                    body.set_angvel(spin.lerp(body.angvel(), held), true);
                }
            }
            if held < 1.0 {
                made.handle.map(|handle| rapier.remove_impulse_joint(handle));
                broken.push(object);
            }
        }
    }
}
