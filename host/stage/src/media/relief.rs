//! A picture of heights as a mesh: one unit wide and deep about its origin, with black at 0 and white at 1.

use glam::Vec3;

use super::{Files, Flaw, MeshData, Primitive, Surface, Vertex, picture};

/// The most points along a side. A larger picture is sampled.
const SIDE: u32 = 1025;

pub fn decode(bytes: &[u8], files: &mut Files<'_>) -> Result<MeshData, Flaw> {
    // Eight bits would be steps under a wheel, so sixteen are kept where the file has them.
    let picture = picture::open(bytes, files)?.into_luma16();
    let (width, depth) = picture.dimensions();
    let [columns, rows] = [width, depth].map(|side| side.clamp(2, SIDE));
    files.make_room((columns * rows) as usize, size_of::<Vertex>() + size_of::<[u32; 6]>())?;
    let pixel = |x: u32, z: u32| f32::from(picture[(x.min(width - 1), z.min(depth - 1))][0]);
    let point = |column: u32, row: u32| {
        let [x, z] = [(column, width, columns), (row, depth, rows)]
            .map(|(at, pixels, points)| (at * (pixels - 1)) as f32 / (points - 1) as f32);
        let across =
            |z: u32| pixel(x as u32, z) + (pixel(x as u32 + 1, z) - pixel(x as u32, z)) * x.fract();
        let height = across(z as u32) + (across(z as u32 + 1) - across(z as u32)) * z.fract();
        let [u, v] = [column as f32 / (columns - 1) as f32, row as f32 / (rows - 1) as f32];
        Vec3::new(u - 0.5, height / f32::from(u16::MAX), v - 0.5)
    };
    let grid = |columns, rows| (0..rows).flat_map(move |z| (0..columns).map(move |x| (x, z)));
    let points = Vec::from_iter(grid(columns, rows).map(|(x, z)| point(x, z)));
    let at = |x: u32, z: u32| points[(z.min(rows - 1) * columns + x.min(columns - 1)) as usize];
    let vertex = |(x, z): (u32, u32)| {
        let across = at(x + 1, z) - at(x.saturating_sub(1), z);
        let normal = (at(x, z + 1) - at(x, z.saturating_sub(1))).cross(across).normalize();
        let uv = [at(x, z).x + 0.5, at(x, z).z + 0.5];
        Vertex { uv, ..Vertex::new(at(x, z).into(), normal.into()) }
    };
    let indices = grid(columns - 1, rows - 1)
        .flat_map(|(x, z)| [0, columns, 1, 1, columns, columns + 1].map(|it| z * columns + x + it));
    let (vertices, surface) = (
        grid(columns, rows).map(vertex).collect(),
        Surface { roughness: 1.0, ..Surface::default() },
    );
    Ok(MeshData::of(Primitive::new(vertices, indices.collect(), surface)))
}
