//! The meshes of the four shapes that colliders have.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3};
use towbar_world::idl::ShapeKind;

use super::{MeshData, Primitive, Surface, Vertex};

const SIDES: u32 = 24;
const DOME_RINGS: u8 = 6;

pub fn unit(kind: ShapeKind) -> MeshData {
    let (up, down) = (Vec2::Y, Vec2::NEG_Y);
    let dome = |lift: f32, first: f32| {
        let normal = move |ring| {
            Vec2::from_angle(first + FRAC_PI_2 * f32::from(ring) / f32::from(DOME_RINGS))
        };
        (0..=DOME_RINGS).map(normal).map(move |normal| (normal / 2.0 + up * lift, normal))
    };
    MeshData::of(match kind {
        ShapeKind::Cuboid => cube(),
        ShapeKind::Sphere => turned(dome(0.0, -FRAC_PI_2).chain(dome(0.0, 0.0).skip(1)).collect()),
        ShapeKind::Capsule => turned(dome(-0.5, -FRAC_PI_2).chain(dome(0.5, 0.0)).collect()),
        _ => {
            let [foot, head] = [down, up].map(|end| (end + Vec2::X) / 2.0);
            turned(vec![
                (down / 2.0, down),
                (foot, down),
                (foot, Vec2::X),
                (head, Vec2::X),
                (head, up),
                (up / 2.0, up),
            ])
        }
    })
}

pub fn cube() -> Primitive {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for normal in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z] {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z };
        indices.extend([0, 1, 2, 0, 2, 3].map(|corner| vertices.len() as u32 + corner));
        vertices.extend([[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].map(|uv: [f32; 2]| {
            let position = normal / 2.0 + up.cross(normal) * (uv[0] - 0.5) + up * (0.5 - uv[1]);
            Vertex { uv, ..Vertex::new(position.into(), normal.into()) }
        }));
    }
    Primitive::new(vertices, indices, Surface::default())
}

/// Turns an outline of points and normals, which goes from the bottom up, about y.
fn turned(outline: Vec<(Vec2, Vec2)>) -> Primitive {
    let (mut vertices, rings) = (Vec::new(), outline.len() as u32);
    for ((point, normal), ring) in outline.into_iter().zip(0..) {
        vertices.extend((0..=SIDES).map(|side| {
            let uv = [side as f32 / SIDES as f32, 1.0 - ring as f32 / (rings - 1) as f32];
            let out = Vec2::from_angle(uv[0] * TAU);
            let [position, normal] = [point, normal].map(|it| [it.x * out.y, it.y, it.x * out.x]);
            Vertex { uv, ..Vertex::new(position, normal) }
        }));
    }
    let quads =
        (0..rings - 1).flat_map(|ring| (0..SIDES).map(move |side| ring * (SIDES + 1) + side));
    let indices =
        quads.flat_map(|first| [0, 1, SIDES + 2, 0, SIDES + 2, SIDES + 1].map(|step| first + step));
    Primitive::new(vertices, indices.collect(), Surface::default())
}
