//! The `collider` component: a solid, or a trigger that only notices what is in it.

use rapier3d::parry::shape::HeightFieldFlags;
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use super::excess::Limit;
use super::mesh_parts::{FROM_MESH, is_from_mesh};
use crate::idl::{Shape, ShapeKind};
use crate::meshes::MustWait;
use crate::numbers::{from_angles, quat};
use crate::{Angles, EngineComponent, Object, Reference, Transform, World, quotas};

/// What a mod pays for each height that its change has had worked out.
const HEIGHT_FUEL: u64 = 160;

/// The least and the most that a shape measures along an axis, in metres, once it is scaled.
pub const LENGTHS: (f32, f32) = (0.001, 100_000.0);

const LAYER_BYTES: usize = 64;
const PATH_BYTES: usize = 1024;

crate::described! {
    /// The form of a collider.
    pub enum Form {
        Cuboid = "cuboid", Sphere = "sphere", Capsule = "capsule", Cylinder = "cylinder",
        Mesh = "mesh", Convex = "convex", Heightmap = "heightmap",
    }
}

crate::described! {
    /// A shape that others meet. It is part of the nearest `body` from its object upwards; without one, it is fixed.
    pub struct ColliderFields {
        /// A cuboid has a `size`, a sphere a `radius`, a capsule or a cylinder a `radius` and a `height`, and the others a `mesh`.
        shape: Form = Form::Cuboid,
        /// The whole length along each axis.
        size: [f32; 3] = [1.0; 3] => unit("m") range(0.01, 1e5),
        /// The distance from the middle to the round side.
        radius: f32 = 0.5 => unit("m") range(0.005, 1e4),
        /// The whole length along y.
        height: f32 = 2.0 => unit("m") range(0.01, 1e5),
        /// The resource path of a glTF file, or of one node as in `Town.glb#Bridge`, or of a PNG of heights that fills its `size`.
        mesh: String = String::new(),
        /// Where its middle is, or its mesh's origin, on the object's axes.
        offset: [f32; 3] = [0.0; 3] => unit("m") range(-1e4, 1e4),
        /// How it is turned, on the object's axes.
        rotation: Angles = Angles([0.0; 3]) => unit("rad") range(-1e3, 1e3),
        /// How well it grips.
        friction: f32 = 0.6 => range(0.0, 10.0),
        /// The part of their speed with which things rebound.
        bounce: f32 = 0.0 => range(0.0, 1.0),
        /// Whether things pass through it. It then emits `entered` and `exited`.
        trigger: bool = false,
        /// Any name, for `ignores` and for casts.
        layer: String = "default".into(),
        /// The layers that it passes through, and does not notice.
        ignores: Vec<String> = Vec::new() => at_most(32),
        /// What it touches or, as a trigger, what is in it. On the server.
        touching: Vec<Reference> = Vec::new() => read_only(),
    }
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct HasCollider {
    pub handle: ColliderHandle,
    /// The object of its body.
    pub carrier: Option<Object>,
    /// On its object's axes, for the scale that it was made with.
    pub offset: Pose,
    pub scale: Vector,
}

impl EngineComponent for ColliderFields {
    const NAME: &'static str = "collider";
    const LOGS_LIVE_FIELDS: bool = true;

    fn check(&self) -> Result<(), String> {
        if self.names_mesh() && self.mesh.is_empty() {
            return Err("the shapes `mesh`, `convex` and `heightmap` need a path in `mesh`".into());
        } else if self.mesh.len() > PATH_BYTES {
            return Err(format!("the path in `mesh` has at most {PATH_BYTES} bytes"));
        }
        let fit = self.ignores.iter().chain([&self.layer]).all(|name| name.len() <= LAYER_BYTES);
        fit.then_some(())
            .ok_or_else(|| format!("the name of a layer has at most {LAYER_BYTES} bytes"))
    }

    fn apply(&self, _: Option<&Self>, world: &mut World, object: Object) {
        world.simulation().rebuild(object);
    }

    fn detach(world: &mut World, object: Object) {
        world.simulation().remove_collider(object);
    }

    fn refresh(&mut self, world: &World, object: Object) {
        self.touching = world
            .physics
            .touching(&world.objects, object)
            .map(|other| Reference(Some(other)))
            .collect();
    }
}

/// A cuboid stands in for a mesh.
pub fn solid(form: Form, size: Vector, radius: f32, height: f32) -> SharedShape {
    let half = |length: f32| length.clamp(LENGTHS.0, LENGTHS.1) / 2.0;
    let radius = half(2.0 * radius);
    match form {
        Form::Cuboid | Form::Mesh | Form::Convex | Form::Heightmap => {
            SharedShape::cuboid(half(size.x), half(size.y), half(size.z))
        }
        Form::Capsule if half(height) > radius => {
            SharedShape::capsule_y(half(height) - radius, radius)
        }
        Form::Sphere | Form::Capsule => SharedShape::ball(radius),
        Form::Cylinder => SharedShape::cylinder(half(height), radius),
    }
}

impl ColliderFields {
    /// A round shape stays round, and takes the larger scale.
    fn scaled(&self, scale: Vector) -> (SharedShape, Pose) {
        let turn = from_angles(self.rotation.0);
        let along = |axis: Vector| (scale * (turn * axis)).length();
        let [x, y, z] = Vector::AXES.map(along);
        let round = if self.shape == Form::Sphere { x.max(y).max(z) } else { x.max(z) };
        let shape = solid(
            self.shape,
            Vector::from(self.size) * Vector::new(x, y, z),
            self.radius * round,
            self.height * y,
        );
        (shape, Pose::from_parts(scale * Vector::from(self.offset), turn))
    }
}

impl World {
    /// Each object whose collider is neither a trigger nor [a mesh](Self::solid_meshes), with its shape and where that is on the object's axes.
    pub fn solids(&self) -> impl Iterator<Item = (Object, Shape, Transform)> {
        self.having::<ColliderFields>().into_iter().filter_map(|object| {
            let ColliderFields { shape, size, radius, height, offset, rotation, .. } =
                self.components.stored(object).filter(|it: &ColliderFields| !it.trigger)?;
            let kind = match shape {
                Form::Cuboid => ShapeKind::Cuboid,
                Form::Sphere => ShapeKind::Sphere,
                Form::Capsule => ShapeKind::Capsule,
                Form::Cylinder => ShapeKind::Cylinder,
                Form::Mesh | Form::Convex | Form::Heightmap => return None,
            };
            let (position, rotation) = (offset.into(), quat(from_angles(rotation.0)));
            let place = Transform { position, rotation, ..Transform::IDENTITY };
            Some((object, Shape { kind, size: size.into(), radius, height }, place))
        })
    }

    /// The [`revision`](Self::revision) of the colliders.
    pub fn solids_revision(&self) -> u64 {
        self.revision::<ColliderFields>()
    }

    /// Makes a collider that has no body into ground: a square grid of heights above its middle,
    /// spread over its `size`, in rows along x. Those past [the quota](quotas::TERRAINS) keep their shapes.
    pub fn set_ground(&mut self, object: Object, heights: impl FnOnce() -> Vec<f32>) {
        let grounds = &mut self.physics.grounds;
        if self.ledger.allows(&quotas::TERRAINS, grounds.len() + 1).is_ok()
            || grounds.contains_key(&object)
        {
            let heights = heights();
            let side = heights.len().isqrt();
            grounds.extend(
                (side > 1)
                    .then(|| (object, Array2::from_fn(side, side, |z, x| heights[z * side + x]))),
            );
            self.unpaid_fuel += heights.len() as u64 * HEIGHT_FUEL;
            self.simulation().rebuild(object);
        } else if self.side == towbar::Side::Server {
            self.physics.excess.note(Limit::Grounds, object);
        }
    }

    /// Gives it its own shape back.
    pub fn remove_ground(&mut self, object: Object) {
        self.physics.grounds.remove(&object);
        self.simulation().rebuild(object);
    }

    /// The objects that are ground, oldest first.
    pub fn grounds(&self) -> impl Iterator<Item = Object> {
        self.physics.grounds.keys().copied().filter(|&object| self.objects.is_awake(object))
    }
}

impl super::Simulation<'_> {
    /// Has rapier catch up with the objects, as it must before a step or a cast.
    #[inline]
    pub(super) fn sync_colliders(&mut self) {
        while let Some(object) = self.physics.shifted.pop_first() {
            self.shift_collider(object);
        }
        while let Some(object) = self.physics.stale.pop_first() {
            self.remove_collider(object);
            self.make_collider(object);
        }
        while let Some(object) = self.physics.unweighed.pop_first() {
            self.weigh(object);
        }
    }

    pub(super) fn remove_collider(&mut self, object: Object) {
        self.physics.known_shapes.forget(object);
        self.meshes.remove(object);
        if let Some(HasCollider { handle, carrier, .. }) = self.objects.take_part(object) {
            self.physics.count_stale_pairs(handle);
            self.physics.contacts.doubt_all();
            self.physics.guarded(|rapier| rapier.remove_collider(handle));
            self.physics.layers.remove(handle);
            self.physics.unweighed.extend(carrier);
        }
    }

    /// With where that is on the object's axes, and whether it is from a mesh.
    pub(super) fn shape_of(
        &mut self,
        object: Object,
        fields: &ColliderFields,
        scale: Vector,
        body: Option<Object>,
    ) -> Result<(SharedShape, Pose, bool), MustWait> {
        let (shape, offset) = fields.scaled(scale);
        if let Some(grid) = self.physics.grounds.get(&object).filter(|_| body.is_none()) {
            let size =
                (Vector::from(fields.size).with_y(1.0) * scale).abs().max(Vector::splat(LENGTHS.0));
            let flags = HeightFieldFlags::FIX_INTERNAL_EDGES;
            return Ok((
                SharedShape::heightfield_with_flags(grid.clone(), size, flags),
                offset,
                false,
            ));
        }
        let of_mesh = self.mesh_shape(object, fields, scale, body)?;
        Ok(of_mesh.map_or((shape, offset, false), |(shape, offset)| (shape, offset, true)))
    }

    fn make_collider(&mut self, object: Object) {
        let fields = self
            .components
            .stored::<ColliderFields>(object)
            .filter(|_| self.objects.is_awake(object));
        let Some((fields, frame)) = fields.zip(self.objects.frame(object)) else { return };
        let carrier = self.objects.carrier(object);
        if self.is_held(object) || carrier.is_some_and(|it| self.is_held_body(it.0)) {
            return;
        }
        let body = carrier.map(|it| it.0);
        let Ok((shape, offset, is_from_mesh)) = self.shape_of(object, &fields, frame.scale, body)
        else {
            self.physics.excess.note(Limit::Meshes, object);
            return self.hold_on(object, body);
        };
        self.physics.fresh_meshes.extend(is_from_mesh.then_some(object));
        let mut collider = ColliderBuilder::new(shape)
            .position(self.relative_pose(object, body) * offset)
            .density(0.0)
            .friction(fields.friction)
            .restitution(fields.bounce)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .sensor(fields.trigger)
            .user_data(u128::from(object.0) | if is_from_mesh { FROM_MESH } else { 0 });
        if fields.trigger {
            collider = collider.active_collision_types(
                ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED,
            );
        }
        if !fields.ignores.is_empty() {
            collider = collider.active_hooks(
                ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::FILTER_INTERSECTION_PAIR,
            );
        }
        let handle = self.physics.rapier.insert_collider(collider, carrier.map(|it| it.1));
        self.physics.layers.insert(handle, fields.layer, fields.ignores);
        self.physics.unweighed.extend(body);
        self.objects
            .insert_part(object, HasCollider { handle, carrier: body, offset, scale: frame.scale });
        self.place_for_casts(object, handle, frame.pose() * offset);
    }

    fn shift_collider(&mut self, object: Object) {
        let Some((own, frame)) =
            self.objects.part::<HasCollider>(object).zip(self.objects.frame(object))
        else {
            return;
        };
        let (HasCollider { handle, carrier, offset, scale }, is_own) =
            (*own, own.carrier == Some(object));
        let pose = self.relative_pose(object, carrier) * offset;
        let collider = self.physics.rapier.colliders.get_mut(handle);
        let Some(collider) = collider.filter(|_| scale.abs_diff_eq(frame.scale, 1e-5)) else {
            return self.rebuild(object);
        };
        let has_slid = |before: &Pose| {
            !(before.translation.abs_diff_eq(pose.translation, 1e-3)
                && before.rotation.abs_diff_eq(pose.rotation, 1e-4))
        };
        if !is_own && collider.position_wrt_parent().is_some_and(has_slid) {
            collider.set_position_wrt_parent(pose);
            self.physics.fresh_meshes.extend(is_from_mesh(collider).then_some(object));
            self.physics.unweighed.extend(carrier);
        }
        // A kinematic body has yet to go there, and must meet what is on its way.
        let is_there = |it| {
            Some(
                self.physics.rapier.bodies[self.objects.body_handle(it)?].position()
                    == &self.objects.frame(it)?.pose(),
            )
        };
        if carrier.and_then(is_there) != Some(false) {
            self.place_for_casts(object, handle, frame.pose() * offset);
        }
    }

    fn relative_pose(&self, object: Object, carrier: Option<Object>) -> Pose {
        let pose = |object| self.objects.frame(object).map_or(Pose::IDENTITY, |frame| frame.pose());
        match carrier {
            Some(carrier) if carrier == object => Pose::IDENTITY,
            Some(carrier) => pose(carrier).inv_mul(&pose(object)),
            None => pose(object),
        }
    }

    fn place_for_casts(&mut self, object: Object, handle: ColliderHandle, pose: Pose) {
        self.physics.placed.insert(object, handle);
        self.physics.guarded(
            |PhysicsWorld { broad_phase, colliders, integration_parameters, .. }| {
                colliders[handle].set_position(pose);
                broad_phase.set_aabb(
                    integration_parameters,
                    handle,
                    colliders[handle].compute_aabb(),
                );
            },
        );
    }
}
