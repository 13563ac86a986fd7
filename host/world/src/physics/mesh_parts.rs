//! How many of a mesh's triangles, cells or hulls something may meet. They are counted before they
//! are tested, since a file can put any number in one place.

use std::cell::Cell;

use rapier3d::prelude::*;

/// Beside its object's key, this marks a collider whose shape has come from a mesh.
pub const FROM_MESH: u128 = 1 << 64;

/// So many nodes of a tree take as long to pass as one part takes to test.
const NODES_PER_PART: usize = 16;

pub fn is_from_mesh(collider: &Collider) -> bool {
    collider.user_data & FROM_MESH != 0
}

/// A box that moves in a straight line. That of a ray is a point.
#[derive(Clone, Copy)]
pub struct Way {
    pub start: Aabb,
    pub travel: Vector,
}

impl Way {
    pub fn within(start: Aabb) -> Self {
        Self { start, travel: Vector::ZERO }
    }

    pub fn of_ray(ray: &Ray, distance: f32) -> Self {
        Self { start: Aabb::new(ray.origin, ray.origin), travel: ray.dir * distance }
    }

    pub fn on_axes_of(&self, pose: &Pose) -> Self {
        let back = pose.inverse();
        Self { start: self.start.transform_by(&back), travel: back.rotation * self.travel }
    }

    fn crosses(&self, bounds: &Aabb) -> bool {
        if self.travel == Vector::ZERO {
            return self.start.intersects(bounds);
        }
        let ray = Ray::new(self.start.center(), self.travel);
        bounds.add_half_extents(self.start.half_extents()).intersects_local_ray(&ray, 1.0)
    }
}

/// The way is on the shape's own axes. The count ends past `most`, or at a triangle that `is_last`.
pub fn parts_on(
    shape: &dyn Shape,
    way: &Way,
    most: usize,
    is_last: impl Fn(&Triangle) -> bool,
) -> usize {
    if let Some(field) = shape.as_heightfield() {
        let cells = |lengths: Vector| {
            let across = ((lengths.x.abs() / field.cell_width()) as usize).min(field.ncols());
            (across, ((lengths.z.abs() / field.cell_height()) as usize).min(field.nrows()))
        };
        let ((width, depth), (across, down)) = (cells(way.start.extents()), cells(way.travel));
        let count = (width + 1) * (depth + 1) + across * (depth + 1) + down * (width + 1);
        return if way.crosses(field.root_aabb()) { count } else { 0 };
    }
    let Some(composite) = shape.as_composite_shape() else {
        return way.crosses(&shape.compute_local_aabb()).into();
    };
    let (nodes, mut parts) = (Cell::new(0), 0);
    for leaf in composite.bvh().leaves(|node| {
        nodes.update(|count| count + 1);
        way.crosses(&node.aabb())
    }) {
        parts += 1;
        if parts > most || shape.as_trimesh().is_some_and(|it| is_last(&it.triangle(leaf))) {
            break;
        }
    }
    parts + nodes.get() / NODES_PER_PART
}

/// How many convex shapes it is made of.
pub fn hulls_of(shape: &dyn Shape) -> usize {
    shape.as_compound().map_or(1, |it| it.shapes().len())
}

/// The pairs of parts of two colliders, of which at least one is from a mesh. Each part of the
/// simpler one counts as the box that `reach` makes of its own.
pub fn part_pairs(pair: [&Collider; 2], most: usize, reach: impl Fn(Aabb) -> Aabb) -> usize {
    // Hulls are few, so each is looked up in the other. Triangles and cells never meet each other.
    let rank = |it: &Collider| (it.shape().as_compound().is_none(), !it.shape().is_convex());
    let [simple, complex] = if rank(pair[0]) > rank(pair[1]) { [pair[1], pair[0]] } else { pair };
    let (between, whole) =
        (complex.position().inv_mul(simple.position()), [simple.shape().compute_local_aabb()]);
    let mut count = 0;
    for part in simple.shape().as_compound().map_or(&whole[..], |it| it.aabbs()) {
        let way = Way::within(reach(part.transform_by(&between)));
        count += parts_on(complex.shape(), &way, most.saturating_sub(count), |_| false);
    }
    count
}
