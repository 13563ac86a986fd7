//! A shape cast against a box of kilometres is off by a hand's breadth, and a character would sink
//! into such a floor. So a cast meets only the part of the box that is near its way.

use rapier3d::parry::query::{
    ClosestPoints, Contact, DefaultQueryDispatcher, NonlinearRigidMotion, QueryDispatcher,
    ShapeCastHit, ShapeCastOptions, ShapeDistance, ShapeIntersection, Unsupported,
};
use rapier3d::prelude::*;

/// The half length, in metres, from which a box is cut down.
const LARGE: f32 = 16.0;

pub struct Clipping;

/// The part of a large box within `region`, and its middle.
fn clipped(shape: &dyn Shape, region: impl FnOnce() -> Aabb) -> Option<(Cuboid, Vector)> {
    let large = shape.as_cuboid().filter(|cuboid| cuboid.half_extents.max_element() > LARGE)?;
    let part = large.local_aabb().intersection(&region().loosened(1.0))?;
    Some((Cuboid::new(part.half_extents()), part.center()))
}

impl QueryDispatcher for Clipping {
    fn cast_shapes(
        &self,
        at: &Pose,
        velocity: Vector,
        solid: &dyn Shape,
        cast: &dyn Shape,
        options: ShapeCastOptions,
    ) -> Result<Option<ShapeCastHit>, Unsupported> {
        let start = || cast.compute_aabb(at);
        let way = || start().merged(&start().translated(velocity * options.max_time_of_impact));
        let Some((part, middle)) = clipped(solid, way) else {
            return DefaultQueryDispatcher.cast_shapes(at, velocity, solid, cast, options);
        };
        let hit = DefaultQueryDispatcher.cast_shapes(
            &at.append_translation(-middle),
            velocity,
            &part,
            cast,
            options,
        )?;
        Ok(hit.map(|hit| ShapeCastHit { witness1: hit.witness1 + middle, ..hit }))
    }

    fn contact(
        &self,
        at: &Pose,
        solid: &dyn Shape,
        other: &dyn Shape,
        prediction: f32,
    ) -> Result<Option<Contact>, Unsupported> {
        let Some((part, middle)) = clipped(solid, || other.compute_aabb(at).loosened(prediction))
        else {
            return DefaultQueryDispatcher.contact(at, solid, other, prediction);
        };
        let contact = DefaultQueryDispatcher.contact(
            &at.append_translation(-middle),
            &part,
            other,
            prediction,
        )?;
        Ok(contact.map(|contact| Contact { point1: contact.point1 + middle, ..contact }))
    }

    fn intersection_test(
        &self,
        at: &Pose,
        one: &dyn Shape,
        other: &dyn Shape,
    ) -> Result<ShapeIntersection, Unsupported> {
        DefaultQueryDispatcher.intersection_test(at, one, other)
    }

    fn distance(
        &self,
        at: &Pose,
        one: &dyn Shape,
        other: &dyn Shape,
    ) -> Result<ShapeDistance, Unsupported> {
        DefaultQueryDispatcher.distance(at, one, other)
    }

    fn closest_points(
        &self,
        at: &Pose,
        one: &dyn Shape,
        other: &dyn Shape,
        within: f32,
    ) -> Result<ClosestPoints, Unsupported> {
        DefaultQueryDispatcher.closest_points(at, one, other, within)
    }

    fn cast_shapes_nonlinear(
        &self,
        _: &NonlinearRigidMotion,
        _: &dyn Shape,
        _: &NonlinearRigidMotion,
        _: &dyn Shape,
        _: f32,
        _: f32,
        _: bool,
    ) -> Result<Option<ShapeCastHit>, Unsupported> {
        Err(Unsupported)
    }
}
