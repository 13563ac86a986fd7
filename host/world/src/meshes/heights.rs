//! A mesh as it is seen from above: one height for each point of a grid.

use rapier3d::parry::shape::{HeightFieldCellStatus, HeightFieldFlags};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;

use super::triangles::Triangles;

/// The most points along a side, and the least for a mesh that is no grid itself.
const MOST_POINTS: usize = 1025;
const FEWEST_POINTS: usize = 65;

/// The most pairs of a triangle and a point that are tried.
const TESTS: usize = 64_000_000;

const TEST_FUEL: u64 = 10;
const POINT_FUEL: u64 = 40;

/// In cells: how far beside a triangle a point may lie by rounding.
const SLACK: f32 = 1e-2;

/// How many lines there are along an axis, if each of the mesh's points is on one of evenly spread lines.
fn lines_along(triangles: &Triangles, bounds: &Aabb, axis: usize) -> Option<usize> {
    let shares = || {
        triangles.points.iter().map(|it| (it[axis] - bounds.mins[axis]) / bounds.extents()[axis])
    };
    let first = shares().filter(|&it| it > 0.5 / MOST_POINTS as f32).fold(1.0, f32::min);
    let cells = first.recip().round();
    let is_even = shares().all(|it| (it * cells - (it * cells).round()).abs() <= SLACK);
    Some(cells as usize + 1).filter(|&lines| is_even && lines <= MOST_POINTS)
}

/// With where its middle is. It has holes where the mesh has.
pub fn field(triangles: &Triangles, fuel: &mut u64) -> Result<(SharedShape, Vector), String> {
    let bounds = triangles.bounds();
    let size = bounds.extents().with_y(1.0);
    if size.min_element() < 1e-3 {
        return Err("seen from above, it has no area".into());
    }
    let dense = (2 * triangles.indices.len().isqrt()).clamp(FEWEST_POINTS, MOST_POINTS);
    let own = lines_along(triangles, &bounds, 0).zip(lines_along(triangles, &bounds, 2));
    let (columns, rows) = own.unwrap_or((dense, dense));
    *fuel += (columns * rows + triangles.points.len()) as u64 * POINT_FUEL;
    let to_cells = Vector::new((columns - 1) as f32, 1.0, (rows - 1) as f32) / size;
    let (mut heights, mut tests) = (vec![f32::NEG_INFINITY; columns * rows], 0);
    for corners in triangles.corners() {
        let corners = corners.map(|it| (it - bounds.mins.with_y(0.0)) * to_cells);
        let Aabb { mins, maxs } = Aabb::from_points(corners).loosened(SLACK);
        let within = |from: f32, to: f32, count| from.ceil() as usize..(to as usize + 1).min(count);
        let (across, down) = (within(mins.x, maxs.x, columns), within(mins.z, maxs.z, rows));
        tests += across.len() * down.len();
        *fuel += (1 + across.len() * down.len()) as u64 * TEST_FUEL;
        if tests > TESTS {
            return Err("too many of its triangles lie over each other for a heightmap".into());
        }
        for z in down {
            for x in across.clone() {
                if let Some(height) = height_at(corners, x as f32, z as f32) {
                    heights[z * columns + x] = heights[z * columns + x].max(height);
                }
            }
        }
    }
    let at = |z: usize, x: usize| heights[z * columns + x];
    let grid = Array2::from_fn(rows, columns, |z, x| at(z, x).clamp(bounds.mins.y, bounds.maxs.y));
    let mut field = HeightField::with_flags(grid, size, HeightFieldFlags::FIX_INTERNAL_EDGES);
    for (z, x) in (0..rows - 1).flat_map(|z| (0..columns - 1).map(move |x| (z, x))) {
        if at(z, x).min(at(z + 1, x)).min(at(z, x + 1)).min(at(z + 1, x + 1)).is_infinite() {
            field.set_cell_status(z, x, HeightFieldCellStatus::CELL_REMOVED);
        }
    }
    Ok((SharedShape::new(field), bounds.center().with_y(0.0)))
}

fn height_at([a, b, c]: [Vector; 3], x: f32, z: f32) -> Option<f32> {
    let area = |from: Vector, to: Vector| (from.x - x) * (to.z - z) - (from.z - z) * (to.x - x);
    let areas = Vector::new(area(b, c), area(c, a), area(a, b));
    let shares = areas / areas.element_sum();
    let is_over = shares.is_finite() && shares.min_element() >= -SLACK;
    // Clamped, so that a slope does not go on past its edge.
    let shares = shares.max(Vector::ZERO);
    is_over.then(|| shares.dot(Vector::new(a.y, b.y, c.y)) / shares.element_sum())
}
