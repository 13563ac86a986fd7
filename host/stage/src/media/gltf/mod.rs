//! glTF files: their scene, skins and animations. Lights, cameras and morph targets are passed over.

mod data;
mod surfaces;
mod triangles;

use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec4};
use gltf::animation::{Interpolation, Property};
use gltf::json::validation::Validate;
use gltf::{Document, Gltf};
use rustc_hash::FxHashMap;

use super::animation::Track;
use super::mesh::Part;
use super::{Clip, Files, Flaw, MeshData, Primitive};
use crate::numbers::Place;
use data::Data;

/// Of nodes, and of the parts that they show.
const PIECES: usize = 4096;
const CLIPS: usize = 256;
const TRIANGLES: usize = 4_000_000;

/// A node or an animation with a longer name goes by its number.
const NAME_BYTES: usize = 256;

pub fn decode(bytes: &[u8], files: &mut Files<'_>) -> Result<MeshData, Flaw> {
    let (document, blob) = parse(bytes, files)?;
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
    add_parts(&mut mesh, &order, &places, &mut data)?;
    require_at_most(document.animations().len(), CLIPS, "animations")?;
    mesh.clips =
        document.animations().map(|it| clip(&it, &names, &mut data)).collect::<Result<_, _>>()?;
    let mesh = mesh.finished();
    if mesh.parts.is_empty() && mesh.clips.is_empty() {
        return Err("its scene has no triangles".into());
    }
    let is_finite =
        mesh.at_rest.iter().all(Affine3A::is_finite) && mesh.bounds.iter().all(|it| it.is_finite());
    is_finite.then_some(mesh).ok_or_else(|| "a node's transform is not finite".into())
}

fn require_at_most(count: usize, most: usize, plural: &str) -> Result<(), Flaw> {
    (count <= most).then_some(()).ok_or_else(|| format!("it has more than {most} {plural}"))
}

fn parse(bytes: &[u8], files: &mut Files<'_>) -> Result<(Document, Option<Vec<u8>>), Flaw> {
    // An object of two bytes is parsed into hundreds. A `.glb` has its JSON's length at byte 12.
    let length = bytes.strip_prefix(b"glTF").and_then(|rest| rest.get(8..)?.first_chunk());
    let json = &bytes
        [..length.map_or(bytes.len(), |it| bytes.len().min(20 + u32::from_le_bytes(*it) as usize))];
    for (mark, size) in [(b'{', 512), (b',', 32)] {
        files.make_room(json.iter().filter(|&&byte| byte == mark).count(), size)?;
    }
    let flaw = |cause: gltf::Error| {
        let cause = cause.to_string();
        format!("it is not a whole glTF 2 file ({})", &cause[..cause.floor_char_boundary(200)])
    };
    let parsed = match bytes.strip_prefix(b"glTF").map(|rest| rest.get(4..8)) {
        // The library takes the header's own size from this length without a look.
        Some(Some([..12, 0, 0, 0])) => return Err("its header is damaged".into()),
        Some(_) => Gltf::from_slice_without_validation(bytes),
        None => Gltf::from_slice_without_validation(encoding_rs::UTF_8.decode(bytes).0.as_bytes()),
    };
    let Gltf { document, blob } = parsed.map_err(flaw)?;
    let known = gltf::json::extensions::ENABLED_EXTENSIONS;
    if let Some(needed) = document.extensions_required().find(|name| !known.contains(name)) {
        return Err(format!("it needs {needed}; export it without compression or that extension"));
    }
    let json = document.into_json();
    // The library follows a primitive's accessors before it has checked them.
    let mut used =
        json.meshes.iter().flat_map(|it| &it.primitives).flat_map(|it| it.attributes.values());
    if used.any(|index| index.value() >= json.accessors.len()) {
        return Err("a primitive names an accessor that is not there".into());
    }
    // The library would collect every error, and two bytes can be one.
    let mut first = Vec::new();
    json.validate(&json, gltf::json::Path::new, &mut |path, error| {
        first.extend(first.is_empty().then(|| (path(), error)));
    });
    match first.is_empty() {
        true => Ok((Document::from_json_without_validation(json), blob)),
        false => Err(flaw(gltf::Error::Validation(first))),
    }
}

/// The scene's nodes, each after its parent and with that one's place in the list.
fn nodes_of(document: &Document) -> Result<Vec<(gltf::Node<'_>, Option<usize>)>, Flaw> {
    let scene =
        document.default_scene().or_else(|| document.scenes().next()).ok_or("it has no scene")?;
    let mut order = Vec::from_iter(scene.nodes().map(|node| (node, None)));
    let mut next = 0;
    while let Some((node, _)) = order.get(next).cloned() {
        order.extend(node.children().map(|child| (child, Some(next))));
        // A loop ends here too.
        require_at_most(order.len(), PIECES, "nodes")?;
        next += 1;
    }
    Ok(order)
}

fn add_parts(
    mesh: &mut MeshData,
    order: &[(gltf::Node<'_>, Option<usize>)],
    places: &FxHashMap<usize, usize>,
    data: &mut Data<'_, '_>,
) -> Result<(), Flaw> {
    let mut decoded: FxHashMap<(usize, usize), Option<Arc<Primitive>>> = FxHashMap::default();
    let (mut skins, mut corners) = (FxHashMap::default(), 0);
    for (place, (node, _)) in order.iter().enumerate() {
        let Some(source) = node.mesh() else { continue };
        if let Some(skin) = node.skin().filter(|skin| !skins.contains_key(&skin.index())) {
            skins.insert(skin.index(), mesh.skins.len());
            mesh.skins.push(bones(&skin, places, data)?);
        }
        for given in source.primitives() {
            let key = (source.index(), given.index());
            let primitive = match decoded.get(&key) {
                Some(known) => known.clone(),
                None => triangles::primitive(&given, data)?.map(Arc::new),
            };
            decoded.insert(key, primitive.clone());
            corners += primitive.as_ref().map_or(3, |it| it.indices.len().max(it.vertices.len()));
            require_at_most(corners / 3, TRIANGLES, "triangles")?;
            let Some(primitive) = primitive else { continue };
            let skin = node.skin().map(|skin| skins[&skin.index()]);
            let mut named = primitive.vertices.iter().flat_map(|vertex| vertex.bones);
            if skin.is_some_and(|skin: usize| {
                named.any(|bone| usize::from(bone) >= mesh.skins[skin].len())
            }) {
                return Err("a vertex names a bone that its skin lacks".into());
            }
            mesh.parts.push(Part { node: place, skin, primitive });
            require_at_most(mesh.parts.len(), PIECES, "primitives")?;
        }
    }
    Ok(())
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

fn clip(
    animation: &gltf::Animation<'_>,
    names: &FxHashMap<usize, String>,
    data: &mut Data<'_, '_>,
) -> Result<Clip, Flaw> {
    let name = animation.name().filter(|name| name.len() <= NAME_BYTES);
    let name = name.map_or_else(|| animation.index().to_string(), str::to_owned);
    let (given, mut tracks) = (&data.json.animations[animation.index()].channels, Vec::new());
    // The library checks neither of these.
    if given.iter().any(|it| {
        it.target.node.value() >= data.json.nodes.len()
            || it.target.path == gltf::json::validation::Checked::Invalid
    }) {
        return Err(format!("the animation `{name}` moves something that is not there"));
    }
    for channel in
        animation.channels().filter(|it| it.target().property() != Property::MorphTargetWeights)
    {
        let Some(node) = names.get(&channel.target().node().index()).cloned() else { continue };
        let (sampler, property) = (channel.sampler(), channel.target().property());
        let (times, values) =
            (data.items::<f32>(sampler.input())?, data.vectors(sampler.output())?);
        let interpolation = sampler.interpolation();
        let each = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if values.len() != times.len() * each
            || !times.is_sorted()
            || !times.iter().all(|it| it.abs() < 1e9)
        {
            return Err(format!("the keys of the animation `{name}` do not match its times"));
        }
        data.files.make_room(1, size_of::<Track>() + node.len())?;
        tracks.push(Track { node, property, interpolation, times, values });
    }
    let seconds = tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max);
    Ok(Clip { name, seconds, tracks })
}
