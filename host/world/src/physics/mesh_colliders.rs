//! Colliders whose shapes come from mesh files, and keeping them in step with those files.

use std::collections::BTreeSet;

use rapier3d::prelude::*;
use towbar::catalog::Problem;

use super::Simulation;
use super::body::{BodyFields, BodyKind};
use super::colliders::{ColliderFields, Form};
use crate::meshes::{Method, MustWait, Order, file_and_node, is_picture};
use crate::numbers::{from_angles, quat, vec3};
use crate::{Described, EngineComponent, Object, Transform, World};

impl ColliderFields {
    /// None for a plain shape. Bare triangles have no inside, and so no mass and nothing to enter.
    fn method(&self, moves: bool) -> Option<Method> {
        match self.shape {
            Form::Convex => Some(Method::Hull),
            Form::Mesh | Form::Heightmap if moves || self.trigger => Some(Method::Decomposition),
            Form::Mesh => Some(Method::Surface),
            Form::Heightmap => Some(Method::Heights),
            Form::Cuboid | Form::Sphere | Form::Capsule | Form::Cylinder => None,
        }
    }

    pub(super) fn names_mesh(&self) -> bool {
        self.method(false).is_some()
    }

    fn mesh_size(&self) -> Vector {
        if is_picture(&self.mesh) { self.size.into() } else { Vector::ONE }
    }

    /// An object's scale along the mesh's own axes. It is negative where it mirrors.
    fn mesh_scale(&self, scale: Vector) -> Vector {
        let turn = from_angles(self.rotation.0);
        let along = |axis: Vector| {
            let stretched = scale * (turn * axis);
            stretched.length().copysign(stretched.dot(turn * axis))
        };
        let is_same = scale == Vector::splat(scale.x) || self.rotation.0 == [0.0; 3];
        self.mesh_size() * if is_same { scale } else { Vector::from(Vector::AXES.map(along)) }
    }
}

impl Simulation<'_> {
    /// With where that is on the object's axes. It is none for a plain shape, and for a mesh that cannot be used.
    pub(super) fn mesh_shape(
        &mut self,
        object: Object,
        fields: &ColliderFields,
        scale: Vector,
        body: Option<Object>,
    ) -> Result<Option<(SharedShape, Pose)>, MustWait> {
        let body = body.filter(|_| fields.names_mesh()).and_then(|it| self.components.stored(it));
        let moves = body.is_some_and(|it: BodyFields| it.kind != BodyKind::Fixed);
        let Some(method) = fields.method(moves) else {
            self.meshes.remove(object);
            return Ok(None);
        };
        let identity = self.objects.identity(object);
        let payer = identity.and_then(|it| it.owner.or_else(|| it.provenance.as_ref()?.supplier));
        let payer = payer.or_else(|| self.roster.owner_of(file_and_node(&fields.mesh).0));
        let order = Order { path: &fields.mesh, method, scale: fields.mesh_scale(scale), payer };
        let made = self.meshes.shape_for(object, (self.roster, self.ledger), order)?;
        self.physics.swept_parts.clear();
        let origin =
            Pose::from_parts(scale * Vector::from(fields.offset), from_angles(fields.rotation.0));
        Ok(made.map(|(shape, middle)| (shape, origin * Pose::from_translation(middle))))
    }

    /// A body has come, gone or changed its kind, so the meshes on it may need other shapes.
    pub(super) fn refit_meshes(&mut self, body: Object) {
        if !self.meshes.placed.is_empty() {
            for member in self.objects.family(body) {
                if self.meshes.placed.contains_key(&member) {
                    self.rebuild(member);
                }
            }
        }
    }

    /// Makes anew each collider whose file has changed, and gives those from a save their shapes.
    pub(crate) fn follow_mesh_files(&mut self) {
        self.meshes.follow_mods(self.roster);
        let (mut awaited, sources) = (Vec::new(), (self.roster, self.ledger));
        for (object, placed) in self.meshes.placed.clone() {
            let Some(fields) = self.components.stored::<ColliderFields>(object) else { continue };
            let file = self.meshes.file(sources, None, file_and_node(&fields.mesh).0);
            if placed.digest.is_none() || placed.digest != file.ok().map(|it| it.digest) {
                self.rebuild(object);
            } else if placed.awaits_shape {
                awaited.push((object, fields));
            }
        }
        self.restore_shapes(awaited);
        self.meshes.restore_all_fuel();
    }
}

impl World {
    /// Each object whose collider is made from a mesh and is no trigger, with the mesh's path and where
    /// that is on the object's axes.
    pub fn solid_meshes(&self) -> impl Iterator<Item = (Object, String, Transform)> {
        self.having::<ColliderFields>().into_iter().filter_map(|object| {
            let fields: ColliderFields = self.components.stored(object)?;
            let (position, scale) = (fields.offset.into(), vec3(fields.mesh_size()));
            let rotation = quat(from_angles(fields.rotation.0));
            let is_shown = fields.names_mesh() && !fields.trigger;
            is_shown.then_some((object, fields.mesh, Transform { position, rotation, scale }))
        })
    }

    /// What is wrong with the meshes that the colliders in a mod's blueprints and scenes name.
    pub(crate) fn doubtful_colliders(&mut self, mod_id: &str) -> Vec<Problem> {
        let table = self.components.get(ColliderFields::NAME);
        let rows = self.scenes.nodes_of(mod_id).filter_map(|node| node.rows.get(&table?));
        let wanted = |it: ColliderFields| Some((it.method(false)?, it.mesh));
        let wanted = BTreeSet::from_iter(rows.map(ColliderFields::from_row).filter_map(wanted));
        let payer = self.roster.get(mod_id).map(|it| it.index);
        let fault = |(method, path): (Method, String)| {
            let order = Order { path: &path, method, scale: Vector::ONE, payer };
            self.meshes.fault((&self.roster, &self.ledger), order)
        };
        BTreeSet::from_iter(wanted.into_iter().filter_map(fault))
            .into_iter()
            .map(Problem::new)
            .collect()
    }
}
