//! A mesh as a few convex hulls, which gives it an inside and a mass, and keeps its hollows.

use std::panic::catch_unwind;

use rapier3d::parry::transformation::vhacd::{VHACD, VHACDParameters};
use rapier3d::prelude::*;

use super::hulls::{self, COARSE, FINE};
use super::triangles::Triangles;
use crate::numbers::DISTANCE;

/// How many voxels the longest side is cut into. The later ones are for meshes that would take too long.
const RESOLUTIONS: [u32; 3] = [32, 16, 8];

/// The most pairs of a triangle and a voxel that are tried.
const VOXEL_TESTS: u64 = 8_000_000;

/// The library makes up to twice as many as it is asked for.
const HULLS: u32 = 32;

const VOXEL_FUEL: u64 = 30;
const SEARCH_FUEL: u64 = 60_000_000;
const CLIPPING_FUEL: u64 = 40;

pub fn of(triangles: &Triangles, fuel: &mut u64) -> SharedShape {
    let whole = hulls::around(&triangles.points, FINE, fuel);
    // A hull leaves out some corners, so a round mesh is a little larger than its own.
    if (0.97..1.05).contains(&(volume(triangles) / whole.mass_properties(1.0).mass())) {
        return whole;
    }
    let (mut hulls, mut polygon, mut scratch) = (Vec::new(), Vec::new(), Vec::new());
    // The voxels only say where to cut. Hulls of the triangles themselves fit far closer.
    for region in regions(triangles, fuel) {
        *fuel += triangles.indices.len() as u64 * CLIPPING_FUEL;
        let mut points = Vec::new();
        for corners in triangles.corners() {
            if region.intersects(&Aabb::from_points(corners)) {
                polygon.clear();
                polygon.extend(corners);
                region.clip_polygon_with_workspace(&mut polygon, &mut scratch);
                points.extend_from_slice(&polygon);
            }
        }
        hulls.extend((!points.is_empty()).then(|| hulls::around(&points, COARSE, fuel)));
    }
    if hulls.len() > 1 { hulls::joined(hulls) } else { whole }
}

pub fn scaled(shape: &SharedShape, scale: Vector, fuel: &mut u64) -> Result<SharedShape, String> {
    let mut parts = hulls::corners_of(&**shape);
    for point in parts.iter_mut().flatten() {
        *point *= scale;
        if point.abs().max_element() > DISTANCE {
            return Err(format!("it reaches more than {DISTANCE} m from its origin"));
        }
    }
    Ok(hulls::joined(parts.iter().map(|it| hulls::around(it, FINE, fuel)).collect()))
}

/// That of a closed mesh. An open one has less than its hull.
fn volume(triangles: &Triangles) -> f32 {
    let middle = triangles.bounds().center();
    let cone = |[a, b, c]: [Vector; 3]| f64::from((a - middle).dot((b - middle).cross(c - middle)));
    (triangles.corners().map(cone).sum::<f64>() / 6.0).abs() as f32
}

/// Boxes in each of which the mesh is nearly convex. There are none if finding them would take too long.
fn regions(triangles: &Triangles, fuel: &mut u64) -> Vec<Aabb> {
    let bounds = triangles.bounds();
    let (origin, size) = (bounds.mins, bounds.extents().max_element().max(1e-6));
    let tests = |resolution: u32| {
        let across = |it| Aabb::from_points(it).extents() * (resolution as f32 / size) + 2.0;
        triangles.corners().map(|it| across(it).element_product() as u64).sum::<u64>()
    };
    let mut choices = RESOLUTIONS.into_iter().map(|it| (it, tests(it)));
    let Some((resolution, tests)) = choices.find(|it| it.1 <= VOXEL_TESTS) else {
        return Vec::new();
    };
    *fuel += tests * VOXEL_FUEL + SEARCH_FUEL;
    let parameters =
        VHACDParameters { resolution, max_convex_hulls: HULLS / 2, ..VHACDParameters::default() };
    let points = Vec::from_iter(triangles.points.iter().map(|it| (*it - origin) / size));
    // The library asserts what rounding can undo.
    let found = catch_unwind(|| VHACD::decompose(&parameters, &points, &triangles.indices, false));
    let parts = found.iter().flat_map(|it| it.voxel_parts()).filter(|it| !it.is_empty());
    parts
        .map(|part| {
            let middles =
                Aabb::from_points(part.voxels().iter().map(|it| part.get_voxel_point(it)));
            let own = middles.loosened(part.scale / 2.0);
            Aabb::new(origin + own.mins * size, origin + own.maxs * size)
        })
        .collect()
}
