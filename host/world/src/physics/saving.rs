//! Physics in a save. The fields and a little more are enough to build it again. Only the solver's
//! own state lets it go on to the bit. rapier trusts the indices in that, so it is read only from a
//! save that this very simulation wrote in this home.

use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use towbar::Result;

use super::Physics;
use super::body::HasBody;
use super::colliders::HasCollider;
use super::contacts::Touch;
use super::joints::Frames;
use super::mesh_saving::SavedMesh;
use crate::meshes::Meshes;
use crate::objects::Objects;
use crate::{Object, SIMULATION};

#[derive(Deserialize, Serialize)]
pub struct SavedPhysics {
    touches: Vec<Touch>,
    joints: Vec<SavedJoint>,
    simulation: u32,
    solver: ByteBuf,
    /// The objects whose collider has been put somewhere since the last step.
    placed: Vec<Object>,
    /// The colliders that name a mesh. The solver's state does not have their shapes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    meshes: Vec<SavedMesh>,
}

/// Where a joint holds its two bodies.
#[derive(Deserialize, Serialize)]
struct SavedJoint {
    object: Object,
    other: Option<Object>,
    poses: [([f32; 3], [f32; 4]); 2],
    length: f32,
}

impl SavedJoint {
    /// None for numbers that no joint could have had. It then holds the bodies as they are.
    fn frames(&self) -> Option<Frames> {
        let Self { other, length, .. } = *self;
        let poses =
            self.poses.map(|(at, turn)| Pose::from_parts(at.into(), Rotation::from_array(turn)));
        let is_sound = |it: &Pose| {
            it.translation.length() <= REACH && (it.rotation.length() - 1.0).abs() < 0.01
        };
        (poses.iter().all(is_sound) && (0.0..=REACH).contains(&length)).then_some(Frames {
            other,
            poses,
            length,
        })
    }
}

/// In metres: more than the farthest anchor at the largest scale.
const REACH: f32 = 1e11;

type Parts = Vec<(Object, Option<HasBody>, Option<HasCollider>)>;

impl Physics {
    pub fn saved(&mut self, objects: &Objects, meshes: &Meshes) -> Result<SavedPhysics> {
        let parts = objects
            .all
            .iter()
            .filter(|&&it| objects.motion(it).is_some_and(|motion| motion.has_parts))
            .map(|&it| (it, objects.part(it).copied(), objects.part(it).copied()));
        let parts: Parts = parts.filter(|it| it.1.is_some() || it.2.is_some()).collect();
        let (meshes, whole) = self.leave_out_meshes(objects, meshes);
        let solver = postcard::to_stdvec(&(&*self, parts));
        whole.into_iter().for_each(|colliders| self.rapier.colliders = colliders);
        let joints = self.joints.iter().filter_map(|(&object, linkage)| {
            let Frames { other, poses, length } = linkage.frames?;
            let poses = poses.map(|pose| (pose.translation.to_array(), pose.rotation.to_array()));
            Some(SavedJoint { object, other, poses, length })
        });
        Ok(SavedPhysics {
            touches: self.contacts.touches.clone(),
            joints: joints.collect(),
            simulation: SIMULATION,
            solver: solver.map_err(|cause| format!("physics cannot be saved: {cause}"))?.into(),
            placed: self.placed.keys().copied().collect(),
            meshes,
        })
    }

    /// The components have been restored, and have built their bodies. Those stay unless the
    /// solver's state is known to be our own.
    pub fn restore(
        &mut self,
        (objects, meshes): (&mut Objects, &mut Meshes),
        mut saved: SavedPhysics,
        is_own: bool,
    ) {
        if is_own
            && saved.simulation == SIMULATION
            && self.take_solver(objects, &saved.solver, &saved.placed).is_some()
        {
            self.await_meshes(meshes, saved.meshes);
        }
        saved.touches.sort();
        self.contacts.touches = saved.touches;
        self.contacts.doubt_all();
        for joint in saved.joints {
            if let Some(linkage) = self.joints.get_mut(&joint.object) {
                linkage.frames = joint.frames();
            }
        }
    }

    fn take_solver(
        &mut self,
        objects: &mut Objects,
        bytes: &[u8],
        placed: &[Object],
    ) -> Option<()> {
        let (mut physics, parts): (Physics, Parts) = postcard::from_bytes(bytes).ok()?;
        for (object, linkage) in &mut physics.joints {
            linkage.fields = self.joints.remove(object).unwrap_or_default().fields;
        }
        *self = physics;
        for (object, body, collider) in parts {
            body.into_iter().for_each(|body| objects.insert_part(object, body));
            collider.into_iter().for_each(|collider| objects.insert_part(object, collider));
        }
        let handle = |&object| Some((object, objects.part::<HasCollider>(object)?.handle));
        self.placed = placed.iter().filter_map(handle).collect();
        Some(())
    }
}
