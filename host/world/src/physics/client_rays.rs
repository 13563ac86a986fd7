//! Ray casts on a client. It has no solver, so a ray is tried against each collider in turn.

use rapier3d::prelude::*;
use rustc_hash::FxHashMap;
use towbar::catalog::text::fold;

use super::Simulation;
use super::body::BodyFields;
use super::colliders::ColliderFields;
use super::effort::{Effort, PIECE_FUEL};
use super::layers::folded;
use crate::idl::Filter;
use crate::{EngineComponent, Object};

/// For making the shape of a collider that is new, or has changed.
const SHAPE_FUEL: u64 = 2_000;

/// The colliders that a cast has needed, until they change.
#[derive(Default)]
pub struct KnownShapes(FxHashMap<Object, Known>);

struct Known {
    shape: SharedShape,
    offset: Pose,
    scale: Vector,
    layer: String,
    is_trigger: bool,
    is_from_mesh: bool,
}

impl KnownShapes {
    pub fn forget(&mut self, object: Object) {
        self.0.remove(&object);
    }
}

impl Simulation<'_> {
    /// Of two that are as near, it is the older.
    pub(super) fn first_on_ray(
        &mut self,
        ray: &Ray,
        distance: f32,
        filter: &Filter,
        effort: &Effort<'_>,
    ) -> Option<(Object, RayIntersection)> {
        let (layers, all) =
            (folded(&filter.layers), self.components.objects_with::<ColliderFields>());
        *self.unpaid_fuel += all.len() as u64 * PIECE_FUEL;
        let mut first: Option<(Object, RayIntersection)> = None;
        for &object in all.iter() {
            let Some(frame) = self.objects.frame(object).filter(|_| self.objects.is_awake(object))
            else {
                continue;
            };
            let Some(known) = self.known_shape(object, frame.scale) else { continue };
            if (known.is_trigger && !filter.triggers)
                || !(layers.is_empty() || layers.contains(&known.layer))
            {
                continue;
            }
            let reach = first.map_or(distance, |(_, hit)| hit.time_of_impact);
            let pose = frame.pose() * known.offset;
            if known.is_from_mesh && !effort.admits_mesh(object.0.into(), &*known.shape, &pose) {
                continue;
            }
            let hit = known.shape.cast_ray_and_get_normal(&pose, ray, reach, true);
            let is_excepted = |it: Object| it == object || self.body_above(object) == Some(it);
            let hit = hit.filter(|hit| {
                (first.is_none() || hit.time_of_impact < reach)
                    && !filter.except.is_some_and(is_excepted)
            });
            first = hit.map(|hit| (object, hit)).or(first);
        }
        first
    }

    pub(super) fn distance_to_scenery(&mut self, ray: &Ray, distance: f32) -> f32 {
        let mut reach = distance;
        for &object in self.components.objects_with::<ColliderFields>().iter() {
            let is_fixed = self.objects.is_awake(object) && self.body_above(object).is_none();
            let Some(frame) = self.objects.frame(object).filter(|_| is_fixed) else { continue };
            let mesh = self
                .known_shape(object, frame.scale)
                .filter(|it| it.is_from_mesh && !it.is_trigger);
            reach = mesh
                .and_then(|it| it.shape.cast_ray(&(frame.pose() * it.offset), ray, reach, false))
                .unwrap_or(reach);
        }
        reach
    }

    fn known_shape(&mut self, object: Object, scale: Vector) -> Option<&Known> {
        if self.physics.known_shapes.0.get(&object).is_none_or(|known| known.scale != scale) {
            let fields: ColliderFields = self.components.stored(object)?;
            let (shape, offset, is_from_mesh) =
                self.shape_of(object, &fields, scale, self.body_above(object)).ok()?;
            let ground = shape.as_heightfield().filter(|_| !is_from_mesh);
            *self.unpaid_fuel +=
                SHAPE_FUEL + ground.map_or(0, |it| (it.nrows() * it.ncols()) as u64 * 4);
            let known = Known {
                shape,
                offset,
                scale,
                layer: fold(&fields.layer),
                is_trigger: fields.trigger,
                is_from_mesh,
            };
            self.physics.known_shapes.0.insert(object, known);
        }
        self.physics.known_shapes.0.get(&object)
    }

    fn body_above(&self, object: Object) -> Option<Object> {
        let bodies = &self.components[self.components.get(BodyFields::NAME)?].rows;
        self.objects.line(object).find(|&above| bodies.contains(above))
    }
}
