//! The solver's state holds each collider's whole shape, at 135 bytes a triangle. So a save has a
//! small ball in place of each shape from a mesh, and the shape is made again from its file.

use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use super::colliders::{ColliderFields, HasCollider};
use super::{Physics, Simulation};
use crate::Object;
use crate::meshes::Meshes;
use crate::objects::Objects;

#[derive(Deserialize, Serialize)]
pub struct SavedMesh {
    object: Object,
    /// Of its file. None if a plain cuboid stands in.
    digest: Option<u64>,
    is_fresh: bool,
}

impl Physics {
    /// Returns the colliders as they were, which the caller puts back once it has written the solver.
    pub(super) fn leave_out_meshes(
        &mut self,
        objects: &Objects,
        meshes: &Meshes,
    ) -> (Vec<SavedMesh>, Option<ColliderSet>) {
        let saved = Vec::from_iter(meshes.placed.iter().map(|(&object, placed)| SavedMesh {
            object,
            digest: placed.digest,
            is_fresh: self.fresh_meshes.contains(&object),
        }));
        let whole = (!saved.is_empty()).then(|| self.rapier.colliders.clone());
        let made = saved.iter().filter(|it| it.digest.is_some());
        self.swap_shapes(objects, made.map(|it| (it.object, SharedShape::ball(0.01))));
        (saved, whole)
    }

    pub(super) fn await_meshes(&mut self, meshes: &mut Meshes, saved: Vec<SavedMesh>) {
        for SavedMesh { object, digest, is_fresh } in saved {
            meshes.await_shape(object, digest);
            self.fresh_meshes.extend(is_fresh.then_some(object));
        }
    }

    /// rapier forgets the contacts of a collider that it is told has another shape, and the world
    /// would not go on to the bit. Only a step clears that mark, so each takes one in a world of its own.
    fn swap_shapes(&mut self, objects: &Objects, all: impl Iterator<Item = (Object, SharedShape)>) {
        let colliders = &mut self.rapier.colliders;
        let moved = std::collections::HashSet::<ColliderHandle>::from_iter(
            colliders.clone().take_modified().iter().copied(),
        );
        for (object, shape) in all {
            let Some(&HasCollider { handle, .. }) = objects.part(object) else { continue };
            let Some(collider) = colliders.get_mut(handle) else { continue };
            collider.set_shape(shape);
            if self.fresh_meshes.contains(&object) || self.stale.contains(&object) {
                continue;
            }
            let mut alone = PhysicsWorld::new();
            let place = alone.insert_collider(ColliderBuilder::ball(1.0), None);
            alone.colliders[place] = collider.clone();
            alone.detect_collisions(&(), &());
            if moved.contains(&handle) {
                alone.colliders[place].set_position(*collider.position());
            }
            if let Some(unmarked) = alone.colliders.get(place) {
                *collider = unmarked.clone();
            }
        }
        if moved.is_empty() {
            colliders.take_modified();
        }
    }
}

impl Simulation<'_> {
    /// The files of these colliders are as they were when the save was made.
    pub(super) fn restore_shapes(&mut self, awaited: Vec<(Object, ColliderFields)>) {
        let mut shapes = Vec::new();
        for (object, fields) in awaited {
            self.meshes.restore_all_fuel();
            let own = self.objects.part::<HasCollider>(object).copied();
            let own = own.filter(|_| !self.physics.stale.contains(&object));
            match own.map(|own| self.mesh_shape(object, &fields, own.scale, own.carrier)) {
                Some(Ok(Some((shape, _)))) => shapes.push((object, shape)),
                _ => self.rebuild(object),
            }
        }
        if !shapes.is_empty() {
            self.physics.swap_shapes(self.objects, shapes.into_iter());
        }
    }
}
