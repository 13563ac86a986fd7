//! Ray casts, shape casts and overlaps.

use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::*;
use towbar::{Quat, Result, Side, Vec3};

use super::colliders::{Form, LENGTHS, solid};
use super::effort::Effort;
use super::large_boxes::Clipping;
use super::mesh_parts::Way;
use super::object_of;
use crate::idl::{Filter, Hit, Shape, ShapeKind};
use crate::numbers::{self, DISTANCE};
use crate::{Object, World, invalid};

const LAYERS: usize = 64;

fn shape_of(Shape { kind, size, radius, height }: Shape) -> Result<SharedShape> {
    let (form, lengths) = match kind {
        ShapeKind::Cuboid => (Form::Cuboid, Vec3::to_array(size)),
        ShapeKind::Sphere => (Form::Sphere, [radius; 3]),
        ShapeKind::Capsule => (Form::Capsule, [radius, radius, height]),
        ShapeKind::Cylinder => (Form::Cylinder, [radius, radius, height]),
        other => return Err(invalid(format!("this game has no shape {other:?}"))),
    };
    let (least, most) = LENGTHS;
    if !lengths.iter().all(|length| (least..=most).contains(length)) {
        return Err(invalid(format!(
            "a shape measures from {least} to {most} metres along each axis"
        )));
    }
    Ok(solid(form, lengths.into(), lengths[0], lengths[2]))
}

fn pose_of(position: Vec3, rotation: Quat) -> Result<Pose> {
    Ok(Pose::from_parts(
        numbers::vector("position", position, DISTANCE)?,
        numbers::rotation(rotation)?,
    ))
}

/// A direction of length 1, and a distance within the world.
fn way_of(direction: Vec3, distance: f32) -> Result<(Vector, f32)> {
    let direction = numbers::vector("direction", direction, numbers::FORCE)?.try_normalize();
    match direction.ok_or_else(|| invalid("the direction has no length"))? {
        direction if distance >= 0.0 => Ok((direction, distance.min(4.0 * DISTANCE))),
        _ => Err(invalid(format!("the distance is {distance}, but must be at least 0"))),
    }
}

fn check(filter: &Filter) -> Result {
    let refusal = || invalid(format!("a filter has at most {LAYERS} layers"));
    (filter.layers.len() <= LAYERS).then_some(()).ok_or_else(refusal)
}

impl World {
    fn ask<R>(
        &mut self,
        filter: &Filter,
        effort: Effort<'_>,
        question: impl FnOnce(QueryPipeline<'_>) -> R,
    ) -> Result<R> {
        self.require_server("has physics")?;
        check(filter)?;
        self.simulation().sync_colliders();
        let layers = super::layers::folded(&filter.layers);
        let (physics, excepted_body) =
            (&self.physics, filter.except.and_then(|it| self.objects.body_handle(it)));
        let counts = |handle, collider: &Collider| {
            let is_wanted = (filter.triggers || !collider.is_sensor())
                && (layers.is_empty() || physics.layers.is_in(handle, &layers))
                && Some(object_of(collider.user_data)) != filter.except
                && (excepted_body.is_none() || collider.parent() != excepted_body);
            effort.admits(collider, is_wanted)
        };
        let queries =
            physics.rapier.query_pipeline_with_filter(QueryFilter::new().predicate(&counts));
        let answer = question(QueryPipeline { dispatcher: &Clipping, ..queries });
        self.unpaid_fuel += effort.fuel();
        effort.require_whole().map(|()| answer)
    }

    /// On a client, for a camera: the part of the way between two points, from 0 to 1, that is free of
    /// colliders which are made from meshes and never move.
    pub fn free_part_of(&mut self, from: Vec3, to: Vec3) -> f32 {
        let [from, to] = [from, to].map(|it| numbers::vector("point", it, DISTANCE).ok());
        from.zip(to).map_or(1.0, |(from, to)| {
            self.simulation().distance_to_scenery(&Ray::new(from, to - from), 1.0)
        })
    }

    /// The first thing along a ray, on either side.
    pub fn cast_ray(
        &mut self,
        origin: Vec3,
        direction: Vec3,
        distance: f32,
        filter: &Filter,
    ) -> Result<Option<Hit>> {
        let (direction, distance) = way_of(direction, distance)?;
        let ray = Ray::new(numbers::vector("origin", origin, DISTANCE)?, direction);
        let effort = Effort::of(None, Way::of_ray(&ray, distance));
        let found = match self.side {
            Side::Client => {
                check(filter)?;
                let first = self.simulation().first_on_ray(&ray, distance, filter, &effort);
                self.unpaid_fuel += effort.fuel();
                effort.require_whole().map(|()| first)
            }
            Side::Server => self.ask(filter, effort, |queries| {
                let (handle, hit) = queries.cast_ray_and_get_normal(&ray, distance, true)?;
                Some((object_of(queries.colliders[handle].user_data), hit))
            }),
        };
        Ok(found?.map(|(object, hit)| {
            hit_on(object, ray.point_at(hit.time_of_impact), hit.normal, hit.time_of_impact)
        }))
    }

    /// The first thing that a shape would meet on its way.
    pub fn cast_shape(
        &mut self,
        shape: Shape,
        (position, rotation): (Vec3, Quat),
        direction: Vec3,
        distance: f32,
        filter: &Filter,
    ) -> Result<Option<Hit>> {
        let (shape, pose, (direction, distance)) =
            (shape_of(shape)?, pose_of(position, rotation)?, way_of(direction, distance)?);
        let way = Way { start: shape.compute_aabb(&pose), travel: direction * distance };
        self.ask(filter, Effort::of(Some(&*shape), way), |queries| {
            let options = ShapeCastOptions::with_max_time_of_impact(distance);
            let (handle, hit) = queries.cast_shape(&pose, direction, &*shape, options)?;
            Some(hit_on(
                object_of(queries.colliders[handle].user_data),
                hit.witness1,
                hit.normal1,
                hit.time_of_impact,
            ))
        })
    }

    /// All that a shape overlaps, oldest first.
    pub fn overlapping(
        &mut self,
        shape: Shape,
        (position, rotation): (Vec3, Quat),
        filter: &Filter,
    ) -> Result<Vec<Object>> {
        let (shape, pose) = (shape_of(shape)?, pose_of(position, rotation)?);
        let mut found = self.ask(filter, Effort::of_overlap(&*shape, pose), |queries| {
            Vec::from_iter(
                queries.intersect_shape(pose, &*shape).map(|(_, it)| object_of(it.user_data)),
            )
        })?;
        found.sort();
        Ok(found)
    }
}

fn hit_on(object: Object, point: Vector, normal: Vector, distance: f32) -> Hit {
    // A cast that starts inside something has no normal.
    let [point, normal] =
        [point, normal].map(|it| numbers::vec3(if it.is_finite() { it } else { Vector::ZERO }));
    Hit { object, point, normal, distance }
}
