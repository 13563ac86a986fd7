//! rapier's tests between shapes, but for one. A cylinder that begins a sweep within something is
//! moved on by its own thickness at a time, which takes thousands of tests for a thin one. Here it
//! is not swept against that, and neither is any other shape.

use rapier3d::parry::query::details::NormalConstraints;
use rapier3d::parry::query::{
    ClosestPoints, Contact, ContactManifoldsWorkspace, DefaultQueryDispatcher,
    NonlinearRigidMotion, PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit,
    ShapeCastOptions, ShapeDistance, ShapeIntersection, Unsupported,
};
use rapier3d::prelude::*;

pub struct Dispatcher;

type Solid<'a> = &'a dyn Shape;

macro_rules! unchanged {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $name(&self, $($argument: $type),*) -> Result<$result, Unsupported> {
            DefaultQueryDispatcher.$name($($argument),*)
        }
    )*};
}

impl QueryDispatcher for Dispatcher {
    fn cast_shapes_nonlinear(
        &self,
        motion: &NonlinearRigidMotion,
        one: Solid<'_>,
        other_motion: &NonlinearRigidMotion,
        other: Solid<'_>,
        start: f32,
        end: f32,
        _stops_if_within: bool,
    ) -> Result<Option<ShapeCastHit>, Unsupported> {
        DefaultQueryDispatcher.cast_shapes_nonlinear(
            motion,
            one,
            other_motion,
            other,
            start,
            end,
            true,
        )
    }

    unchanged! {
        intersection_test(pose: &Pose, one: Solid<'_>, other: Solid<'_>) -> ShapeIntersection;
        distance(pose: &Pose, one: Solid<'_>, other: Solid<'_>) -> ShapeDistance;
        contact(pose: &Pose, one: Solid<'_>, other: Solid<'_>, reach: f32) -> Option<Contact>;
        closest_points(pose: &Pose, one: Solid<'_>, other: Solid<'_>, reach: f32) -> ClosestPoints;
        cast_shapes(
            pose: &Pose, velocity: Vector, one: Solid<'_>, other: Solid<'_>, options: ShapeCastOptions
        ) -> Option<ShapeCastHit>;
    }
}

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Dispatcher {
    unchanged! {
        contact_manifolds(
            pose: &Pose, one: Solid<'_>, other: Solid<'_>, reach: f32,
            manifolds: &mut Vec<ContactManifold>, workspace: &mut Option<ContactManifoldsWorkspace>
        ) -> ();
        contact_manifold_convex_convex(
            pose: &Pose, one: Solid<'_>, other: Solid<'_>, normals: Option<&dyn NormalConstraints>,
            other_normals: Option<&dyn NormalConstraints>, reach: f32, manifold: &mut ContactManifold
        ) -> ();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sweep_of_a_cylinder_from_within_a_plate_ends_at_once() {
        let mut physics = crate::physics::Physics::default();
        physics.step(0.01, 1, &[], 1.0);
        let (shot, plate) = (Cylinder::new(0.01, 0.01), Cuboid::new(Vector::new(0.01, 1.0, 1.0)));
        let (start, still) = (Pose::translation(0.015, 0.0, 0.0), NonlinearRigidMotion::identity());
        let leaving =
            NonlinearRigidMotion::new(start, Vector::ZERO, Vector::X * 390.0, Vector::ZERO);
        let dispatcher = physics.rapier.narrow_phase.query_dispatcher();
        let hit =
            dispatcher.cast_shapes_nonlinear(&leaving, &shot, &still, &plate, 0.0, 0.01, false);
        assert_eq!(hit.unwrap().map(|hit| hit.time_of_impact), Some(0.0));
    }
}
