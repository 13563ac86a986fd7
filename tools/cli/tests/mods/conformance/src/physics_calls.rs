//! Bodies, casts and the character.

use towbar::prelude::*;
use towbar::world::{
    Character, Filter, Hit, PhysicsWithinOptions, Shape, ShapeKind, Solid, Upright,
};

use crate::trace;

fn named(name: &str) -> Result<Object> {
    Object::find(name)?.ok_or(format!("there is no {name}").into())
}

pub fn run() -> Result<()> {
    let ball: Body = named("Ball")?.cast()?;
    trace!((
        ball.set_velocity(Vec3::X),
        ball.add_impulse(Vec3::X * 10.0, ball.transform()?.position),
        ball.velocity()
    ));
    trace!((
        ball.set_angular_velocity(Vec3::Y),
        ball.add_angular_impulse(Vec3::Y),
        ball.angular_velocity()
    ));
    let (all, above) = (Filter::default(), Vec3::new(0.0, 20.0, 30.0));
    let shown =
        |hit: Option<Hit>| hit.map(|hit| (hit.object.name(), hit.point, hit.normal, hit.distance));
    trace!(physics::cast_ray(above, Vec3::NEG_Y, 100.0, &all).map(shown));
    trace!(physics::cast_ray(above, Vec3::ZERO, 100.0, &all).map(shown));
    let (sphere, ground) =
        (Shape { kind: ShapeKind::Sphere, radius: 2.0, ..Shape::default() }, vec!["ground".into()]);
    let ground = Filter { layers: ground, ..Filter::default() };
    trace!(
        physics::cast_shape(sphere, above, Quat::IDENTITY, Vec3::NEG_Y, 100.0, &ground).map(shown)
    );
    trace!(
        physics::overlapping(sphere, Vec3::X * 20.0, Quat::IDENTITY, &all)?
            .into_iter()
            .map(Object::name)
            .collect::<Vec<_>>()
    );
    trace!(physics::sweep(&Solid::Sphere(2.0), above, Vec3::NEG_Y, 100.0).map(shown));
    let (drum, only_ground) = (
        Solid::Cylinder(Upright { radius: 2.0, height: 4.0 }),
        PhysicsWithinOptions { filter: ground, ..Default::default() },
    );
    trace!(physics::within_with(&drum, Vec3::X * 20.0, only_ground).map(|all| all.len()));
    let walker: Character = named("Walker")?.cast()?;
    trace!(walker.walk(Vec3::new(0.1, -0.1, 0.0)).map(|it| (
        it.moved,
        it.grounded,
        it.touched.len()
    )));
    trace!(ball.cast::<Character>().map(drop));
    Ok(())
}
