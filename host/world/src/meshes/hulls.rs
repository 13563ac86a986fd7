//! Convex hulls with few corners, so that neither making nor meeting one takes long.

use std::panic::catch_unwind;

use rapier3d::prelude::*;

/// A hull keeps the outermost point in each direction that leads to the surface of a grid with so
/// many steps from its middle: 218 directions, and 98.
pub const FINE: i8 = 3;
pub const COARSE: i8 = 2;

/// Half of the thickness that a flat hull is given, in metres.
const SKIN: f32 = 0.005;

const COMPARISON_FUEL: u64 = 2;
const CORNER_FUEL: u64 = 4_000;

fn outermost(points: &[Vector], steps: i8, fuel: &mut u64) -> Vec<Vector> {
    let along = || -steps..=steps;
    let grid = along().flat_map(|x| along().flat_map(move |y| along().map(move |z| [x, y, z])));
    let directions = Vec::from_iter(grid.filter(|it| it.iter().any(|part| part.abs() == steps)));
    let mut kept = Vec::new();
    if points.len() <= directions.len() {
        kept.extend_from_slice(points);
    } else {
        *fuel += (points.len() * directions.len()) as u64 * COMPARISON_FUEL;
        // So a long shape keeps as much of its form as a round one.
        let size = Aabb::from_points_ref(points).extents().max(Vector::splat(SKIN));
        for direction in directions {
            let direction = Vector::from(direction.map(f32::from)) / size;
            let mut best = (f32::MIN, points[0]);
            for &point in points {
                let reach = point.dot(direction);
                if reach > best.0 {
                    best = (reach, point);
                }
            }
            kept.push(best.1);
        }
    }
    kept.sort_by_key(|it| it.to_array().map(f32::to_bits));
    kept.dedup();
    kept
}

/// None if it has no volume to speak of.
fn solid(corners: &[Vector], fuel: &mut u64) -> Option<SharedShape> {
    *fuel += corners.len() as u64 * CORNER_FUEL;
    let size = Aabb::from_points_ref(corners).extents().max_element();
    // The library asserts what rounding can undo.
    let hull = catch_unwind(|| {
        let hull = SharedShape::convex_hull(corners)?;
        let mass = hull.mass_properties(1.0);
        let is_sound = mass.local_com.is_finite() && mass.principal_inertia().is_finite();
        (is_sound && mass.mass() > size * size * SKIN * 1e-3).then_some(hull)
    });
    hull.ok().flatten()
}

/// There is at least one point. A flat or a straight set of them is made a little thicker.
pub fn around(points: &[Vector], steps: i8, fuel: &mut u64) -> SharedShape {
    let corners = outermost(points, steps, fuel);
    let thickened = |fuel: &mut u64| {
        let skin = Aabb::from_half_extents(Vector::ZERO, Vector::splat(SKIN)).vertices();
        let thick = Vec::from_iter(corners.iter().flat_map(|it| skin.map(|step| *it + step)));
        solid(&outermost(&thick, steps, fuel), fuel)
    };
    solid(&corners, fuel).or_else(|| thickened(fuel)).unwrap_or_else(|| boxed(&corners))
}

/// For points so far out that a hull's numbers fail.
fn boxed(points: &[Vector]) -> SharedShape {
    let bounds = Aabb::from_points_ref(points);
    let half = bounds.half_extents() + SKIN;
    let cuboid = SharedShape::cuboid(half.x, half.y, half.z);
    SharedShape::compound(vec![(Pose::from_translation(bounds.center()), cuboid)])
}

/// The corners of each convex part of a shape from [`around`], or of several such.
pub fn corners_of(shape: &dyn Shape) -> Vec<Vec<Vector>> {
    let corners = |pose: &Pose, part: &dyn Shape| match part.as_convex_polyhedron() {
        Some(hull) => hull.points().to_vec(),
        None => part.compute_aabb(pose).vertices().to_vec(),
    };
    match shape.as_compound() {
        Some(all) => all.shapes().iter().map(|(pose, part)| corners(pose, &**part)).collect(),
        None => vec![corners(&Pose::IDENTITY, shape)],
    }
}

/// One shape of several from [`around`]. There is at least one.
pub fn joined(mut hulls: Vec<SharedShape>) -> SharedShape {
    if hulls.len() == 1 {
        return hulls.remove(0);
    }
    let parts = |hull: SharedShape| match hull.as_compound() {
        Some(all) => all.shapes().to_vec(),
        None => vec![(Pose::IDENTITY, hull.clone())],
    };
    SharedShape::compound(hulls.into_iter().flat_map(parts).collect())
}
