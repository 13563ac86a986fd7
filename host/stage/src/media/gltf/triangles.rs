//! The triangles of a glTF primitive.

use glam::{Affine2, Vec2, Vec4, Vec4Swizzles};
use gltf::Semantic;
use gltf::mesh::Mode;

use super::data::Data;
use super::surfaces::surface;
use crate::media::Flaw;
use crate::{Primitive, Vertex};

/// Gives none for points and lines.
pub fn primitive(
    given: &gltf::Primitive<'_>,
    data: &mut Data<'_, '_>,
) -> Result<Option<Primitive>, Flaw> {
    let is_solid =
        matches!(given.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
    let Some(positions) = given.get(&Semantic::Positions).filter(|_| is_solid) else {
        return Ok(None);
    };
    data.files.make_room(positions.count(), size_of::<Vertex>())?;
    let vertices = vertices(given, positions, data)?;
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
    let surface = surface(&given.material(), data);
    Ok((!indices.is_empty()).then_some(Primitive { vertices, indices, surface }))
}

fn vertices(
    given: &gltf::Primitive<'_>,
    positions: gltf::Accessor<'_>,
    data: &mut Data<'_, '_>,
) -> Result<Vec<Vertex>, Flaw> {
    let mut vertices = Vec::from_iter(
        data.vectors(positions)?.iter().map(|it| Vertex::new(it.xyz().into(), [0.0; 3])),
    );
    let material = given.material();
    let picture = material
        .pbr_metallic_roughness()
        .base_color_texture()
        .or_else(|| material.emissive_texture());
    let mapping =
        picture.as_ref().and_then(|it| it.texture_transform()).map_or(Affine2::IDENTITY, |it| {
            Affine2::from_scale_angle_translation(
                it.scale().into(),
                -it.rotation(),
                it.offset().into(),
            )
        });
    let mut fill = |semantic, set: &dyn Fn(&mut Vertex, Vec4)| {
        let values = given.get(&semantic).map_or(Ok(Vec::new()), |it| data.vectors(it))?;
        vertices.iter_mut().zip(values).for_each(|(vertex, value)| set(vertex, value));
        Ok::<(), Flaw>(())
    };
    fill(Semantic::Normals, &|it, value| it.normal = value.xyz().normalize_or_zero().into())?;
    fill(Semantic::TexCoords(picture.map_or(0, |it| it.tex_coord())), &|it, value| {
        it.uv = Some(mapping.transform_point2(value.xy()))
            .filter(|uv| uv.is_finite())
            .unwrap_or(Vec2::ZERO)
            .into()
    })?;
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
