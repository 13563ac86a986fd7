//! The triangles of a glTF primitive.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use gltf::Semantic;
use gltf::mesh::Mode;

use super::data::Data;
use super::surfaces::{Coordinates, surface};
use crate::media::Flaw;
use crate::media::morphing::{Morph, MorphTarget};
use crate::{Primitive, Vertex};

/// Triangles as the file has them, and the shapes that they can take.
pub type Decoded = (Arc<Primitive>, Option<Arc<Morph>>);

/// Gives none for points and lines.
pub fn primitive(
    given: &gltf::Primitive<'_>,
    data: &mut Data<'_, '_>,
) -> Result<Option<Decoded>, Flaw> {
    let is_solid =
        matches!(given.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
    let Some(positions) = given.get(&Semantic::Positions).filter(|_| is_solid) else {
        data.files.pass_over("points and lines");
        return Ok(None);
    };
    data.files.make_room(positions.count(), size_of::<Vertex>())?;
    let mut vertices = vertices(given, positions, data)?;
    let listed = given
        .indices()
        .map_or_else(|| Ok((0..vertices.len() as u32).collect()), |it| data.indices(it))?;
    if listed.iter().any(|&index| index as usize >= vertices.len()) {
        return Err("a triangle names a vertex that is not there".into());
    }
    let threes = listed.windows(3);
    let indices: Vec<u32> = match given.mode() {
        Mode::TriangleStrip => threes
            .enumerate()
            .flat_map(|(place, it)| [it[0], it[1 + place % 2], it[2 - place % 2]])
            .collect(),
        Mode::TriangleFan => threes.flat_map(|it| [it[1], it[2], listed[0]]).collect(),
        _ => listed[..listed.len() / 3 * 3].to_vec(),
    };
    if indices.is_empty() {
        return Ok(None);
    }
    let (count, (surface, sets)) = (vertices.len(), surface(&given.material(), data));
    for (vertex, uv) in vertices.iter_mut().zip(uvs(given, sets[0], count, data)?) {
        vertex.uv = uv;
    }
    let mut primitive = Primitive::new(vertices, indices, surface);
    if let Some(&second) = sets.get(1) {
        primitive.second_uvs = uvs(given, second, count, data)?;
    }
    let (base, targets) = (Arc::new(primitive), morph_targets(given, data)?);
    Ok(Some((base.clone(), (!targets.is_empty()).then(|| Morph { base, targets }.into()))))
}

fn uvs(
    given: &gltf::Primitive<'_>,
    Coordinates { set, transform }: Coordinates,
    count: usize,
    data: &mut Data<'_, '_>,
) -> Result<Vec<[f32; 2]>, Flaw> {
    let values =
        given.get(&Semantic::TexCoords(set)).map_or(Ok(Vec::new()), |it| data.vectors(it))?;
    let moved = |index: usize| {
        let uv = values.get(index).map(|it| transform.transform_point2(it.xy()));
        uv.filter(|uv| uv.is_finite()).unwrap_or(Vec2::ZERO).into()
    };
    Ok((0..count).map(moved).collect())
}

fn morph_targets(
    given: &gltf::Primitive<'_>,
    data: &mut Data<'_, '_>,
) -> Result<Vec<MorphTarget>, Flaw> {
    let mut offsets = |accessor: Option<gltf::Accessor<'_>>| -> Result<Vec<Vec3>, Flaw> {
        let offsets = accessor.map_or(Ok(Vec::new()), |it| data.vectors(it))?;
        Ok(offsets.iter().map(|it| it.xyz()).collect())
    };
    given
        .morph_targets()
        .map(|it| {
            Ok(MorphTarget { positions: offsets(it.positions())?, normals: offsets(it.normals())? })
        })
        .collect()
}

fn vertices(
    given: &gltf::Primitive<'_>,
    positions: gltf::Accessor<'_>,
    data: &mut Data<'_, '_>,
) -> Result<Vec<Vertex>, Flaw> {
    let mut vertices = Vec::from_iter(
        data.vectors(positions)?.iter().map(|it| Vertex::new(it.xyz().into(), [0.0; 3])),
    );
    if given.get(&Semantic::Joints(1)).is_some() {
        data.files.pass_over("a vertex's bones after the fourth");
    }
    let mut fill = |semantic, set: &dyn Fn(&mut Vertex, Vec4)| {
        let values = given.get(&semantic).map_or(Ok(Vec::new()), |it| data.vectors(it))?;
        vertices.iter_mut().zip(values).for_each(|(vertex, value)| set(vertex, value));
        Ok::<(), Flaw>(())
    };
    fill(Semantic::Normals, &|it, value| it.normal = value.xyz().normalize_or_zero().into())?;
    fill(Semantic::Colors(0), &|it, value| it.colour = value.clamp(Vec4::ZERO, Vec4::ONE).into())?;
    fill(Semantic::Joints(0), &|it, value| it.bones = value.to_array().map(|bone| bone as u16))?;
    fill(Semantic::Weights(0), &|it, value| {
        if value.element_sum() > 0.0 {
            it.weights = (value / value.element_sum())
                .to_array()
                .map(|share| (share * 65_535.0).round() as u16);
        }
    })?;
    Ok(vertices)
}
