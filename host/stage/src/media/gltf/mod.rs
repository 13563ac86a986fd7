//! glTF files: the nodes of their scene, and the meshes and skins on those.

mod clips;
mod data;
mod parsing;
mod surfaces;
mod triangles;
mod writing;

use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf::Document;
use rustc_hash::{FxHashMap, FxHashSet};

use super::mesh::Part;
use super::{Files, Flaw, MeshData};
use crate::numbers::Place;
use clips::clip;
use data::Data;
pub use writing::write;

/// Of nodes, and of the parts that they show.
const PIECES: usize = 4096;
const CLIPS: usize = 256;
const TRIANGLES: usize = 4_000_000;

/// A node or an animation with a longer name goes by its number.
const NAME_BYTES: usize = 256;

pub fn decode(bytes: &[u8], files: &mut Files<'_>) -> Result<MeshData, Flaw> {
    let (document, blob) = parsing::parse(bytes, files)?;
    let mut data = Data::new(&document, blob, files)?;
    let (mut mesh, order) = (MeshData::default(), nodes_of(&document)?);
    let places = FxHashMap::from_iter(
        order.iter().enumerate().map(|(place, (node, _))| (node.index(), place)),
    );
    let mut names = FxHashMap::default();
    for (node, parent) in &order {
        let (position, rotation, scale) = node.transform().decomposed();
        let rotation = Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W));
        let name = node
            .name()
            .filter(|name| name.len() <= NAME_BYTES && !mesh.by_name.contains_key(*name));
        let name = name.map_or_else(|| format!("#{}", node.index()), str::to_owned);
        names.insert(node.index(), name.clone());
        mesh.by_name.insert(name, mesh.nodes.len());
        mesh.nodes
            .push((*parent, Place { position: position.into(), rotation, scale: scale.into() }));
    }
    note_what_is_passed_over(&document, &places, data.files);
    add_parts(&mut mesh, &order, &places, &mut data)?;
    require_at_most(document.animations().len(), CLIPS, "animations")?;
    mesh.clips =
        document.animations().map(|it| clip(&it, &names, &mut data)).collect::<Result<_, _>>()?;
    let mesh = mesh.finished();
    if mesh.parts.is_empty() && mesh.clips.is_empty() {
        return Err("its scene has no triangles".into());
    }
    let is_finite = mesh.at_rest.matrices.iter().all(Affine3A::is_finite)
        && mesh.bounds.iter().all(|it| it.is_finite());
    is_finite.then_some(mesh).ok_or_else(|| "a node's transform is not finite".into())
}

fn require_at_most(count: usize, most: usize, plural: &str) -> Result<(), Flaw> {
    (count <= most).then_some(()).ok_or_else(|| format!("it has more than {most} {plural}"))
}

/// The scene's nodes, each after its parent and with that one's place in the list.
fn nodes_of(document: &Document) -> Result<Vec<(gltf::Node<'_>, Option<usize>)>, Flaw> {
    let filled = || document.scenes().find(|scene| scene.nodes().len() > 0);
    let mut order = match document.default_scene().or_else(filled) {
        Some(scene) => Vec::from_iter(scene.nodes().map(|node| (node, None))),
        None => {
            let children = document.nodes().flat_map(|it| it.children()).map(|it| it.index());
            let children = FxHashSet::from_iter(children);
            let roots = document.nodes().filter(|it| !children.contains(&it.index()));
            roots.map(|node| (node, None)).collect()
        }
    };
    let mut next = 0;
    while let Some((node, _)) = order.get(next).cloned() {
        order.extend(node.children().map(|child| (child, Some(next))));
        // A loop ends here too.
        require_at_most(order.len(), PIECES, "nodes")?;
        next += 1;
    }
    Ok(order)
}

fn note_what_is_passed_over(
    document: &Document,
    places: &FxHashMap<usize, usize>,
    files: &mut Files<'_>,
) {
    for node in document.nodes() {
        if node.camera().is_some() {
            files.pass_over("cameras");
        }
        if node.extension_value("KHR_lights_punctual").is_some() {
            files.pass_over("lights");
        }
        if node.mesh().is_some() && !places.contains_key(&node.index()) {
            files.pass_over("meshes outside its default scene");
        }
    }
}

fn add_parts(
    mesh: &mut MeshData,
    order: &[(gltf::Node<'_>, Option<usize>)],
    places: &FxHashMap<usize, usize>,
    data: &mut Data<'_, '_>,
) -> Result<(), Flaw> {
    let mut decoded = FxHashMap::default();
    let (mut skins, mut corners) = (FxHashMap::default(), 0);
    for (place, (node, _)) in order.iter().enumerate() {
        let Some(source) = node.mesh() else { continue };
        if let Some(skin) = node.skin().filter(|skin| !skins.contains_key(&skin.index())) {
            skins.insert(skin.index(), mesh.skins.len());
            mesh.skins.push(bones(&skin, places, data)?);
        }
        let instances = instances(node, data)?;
        let weights = node.weights().or(source.weights()).unwrap_or_default();
        for given in source.primitives() {
            let known = match decoded.entry((source.index(), given.index())) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(triangles::primitive(&given, data)?),
            };
            let each = known.as_ref().map_or(3, |(it, _)| it.indices.len().max(it.vertices.len()));
            corners += each * instances.len();
            require_at_most(corners / 3, TRIANGLES, "triangles")?;
            let Some((mut primitive, morph)) = known.clone() else { continue };
            let skin = node.skin().map(|skin| skins[&skin.index()]);
            let mut named = primitive.vertices.iter().flat_map(|vertex| vertex.bones);
            if skin.is_some_and(|skin: usize| {
                named.any(|bone| usize::from(bone) >= mesh.skins[skin].len())
            }) {
                return Err("a vertex names a bone that its skin lacks".into());
            }
            if let Some(morph) = morph.as_ref().filter(|_| weights.iter().any(|&it| it != 0.0)) {
                data.files.make_room(morph.cost(weights), size_of::<Vec4>())?;
                primitive = morph.blended(weights).into();
            }
            let instances = instances.clone();
            mesh.parts.push(Part { node: place, skin, primitive, morph, instances });
            require_at_most(mesh.parts.len(), PIECES, "primitives")?;
        }
    }
    Ok(())
}

/// Where a node's mesh is drawn, on that node's axes.
fn instances(node: &gltf::Node<'_>, data: &mut Data<'_, '_>) -> Result<Arc<[Affine3A]>, Flaw> {
    let extension = node.extension_value("EXT_mesh_gpu_instancing");
    let mut column = |name: &str| {
        let Some(index) = extension.and_then(|it| it["attributes"].get(name)) else {
            return Ok(Vec::new());
        };
        let accessor = index.as_u64().and_then(|it| data.document.accessors().nth(it as usize));
        data.vectors(accessor.ok_or("an instance names an accessor that is not there")?)
    };
    let (positions, rotations, scales) =
        (column("TRANSLATION")?, column("ROTATION")?, column("SCALE")?);
    let count = positions.len().max(rotations.len()).max(scales.len()).max(1);
    data.files.make_room(count, size_of::<Affine3A>())?;
    let matrix = |index: usize| {
        Affine3A::from_scale_rotation_translation(
            scales.get(index).map_or(Vec3::ONE, |it| it.truncate()),
            Quat::from_vec4(rotations.get(index).map_or(Vec4::W, |it| it.normalize_or(Vec4::W))),
            positions.get(index).map_or(Vec3::ZERO, |it| it.truncate()),
        )
    };
    Ok((0..count).map(matrix).collect())
}

fn bones(
    skin: &gltf::Skin<'_>,
    places: &FxHashMap<usize, usize>,
    data: &mut Data<'_, '_>,
) -> Result<Vec<(usize, Affine3A)>, Flaw> {
    require_at_most(skin.joints().count(), PIECES, "bones")?;
    data.files.make_room(skin.joints().count(), size_of::<(usize, Affine3A)>())?;
    let unbinds = skin
        .inverse_bind_matrices()
        .map_or(Ok(Vec::new()), |it| data.items::<[[f32; 4]; 4]>(it))?;
    let bone = |(index, joint): (usize, gltf::Node<'_>)| {
        let unbind = unbinds.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array_2d);
        Some((*places.get(&joint.index())?, Affine3A::from_mat4(unbind)))
            .filter(|_| unbind.is_finite())
    };
    skin.joints()
        .enumerate()
        .map(bone)
        .collect::<Option<_>>()
        .ok_or_else(|| "a bone is not in its scene".into())
}
