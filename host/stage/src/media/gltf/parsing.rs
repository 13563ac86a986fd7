//! From a glTF file's bytes to a checked document.

use gltf::json::validation::{Error, Validate};
use gltf::json::{Path, Root};
use gltf::{Document, Glb};
use serde_json::{Map, Value};

use crate::media::{Files, Flaw};

/// Those that are drawn, or that a file can need without any change to what is drawn.
const EXTENSIONS: [&str; 7] = [
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

fn not_gltf(cause: impl ToString) -> Flaw {
    let cause = cause.to_string();
    format!("it is not a whole glTF 2 file ({})", &cause[..cause.floor_char_boundary(200)])
}

/// Gives the document, and the binary part of a `.glb`.
pub fn parse(bytes: &[u8], files: &mut Files<'_>) -> Result<(Document, Option<Vec<u8>>), Flaw> {
    let (text, blob) = match bytes.strip_prefix(b"glTF").map(|rest| rest.get(4..8)) {
        // The library takes the header's own size from this length without a look.
        Some(Some([..12, 0, 0, 0])) => return Err("its header is damaged".into()),
        Some(_) => Glb::from_slice(bytes).map(|it| (it.json, it.bin)).map_err(not_gltf)?,
        None => (bytes.into(), None),
    };
    // An object of two bytes is parsed into hundreds.
    for (mark, size) in [(b'{', 512), (b',', 32)] {
        files.make_room(text.iter().filter(|&&byte| byte == mark).count(), size)?;
    }
    let mut json = serde_json::from_str(&encoding_rs::UTF_8.decode(&text).0).map_err(not_gltf)?;
    drop_what_is_not_drawn(&mut json, files);
    let mut root: Root = serde_json::from_value(json).map_err(not_gltf)?;
    let is_unknown = |name: &&String| !EXTENSIONS.contains(&name.as_str());
    if let Some(needed) = std::mem::take(&mut root.extensions_required).iter().find(is_unknown) {
        return Err(format!("it needs {needed}; export it without compression or that extension"));
    }
    validate(&root)?;
    root.extensions_used.iter().filter(is_unknown).for_each(|name| files.pass_over(name));
    Ok((Document::from_json_without_validation(root), blob.map(Vec::from)))
}

fn list<'a>(object: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Vec<Value>> {
    object.get_mut(key).and_then(Value::as_array_mut).into_iter()
}

/// glTF allows each of these, and the library refuses them.
fn drop_what_is_not_drawn(json: &mut Value, files: &mut Files<'_>) {
    for scene in list(json, "scenes").flatten().filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for channels in list(json, "animations").flatten().flat_map(|it| list(it, "channels")) {
        channels.retain(|channel| channel.pointer("/target/node").is_some());
    }
    for primitives in list(json, "meshes").flatten().flat_map(|it| list(it, "primitives")) {
        primitives.retain(|primitive| primitive.pointer("/attributes/POSITION").is_some());
        let attributes = |it: &mut Value, files: &mut Files<'_>| {
            let attributes = it.get_mut("attributes").and_then(Value::as_object_mut);
            attributes.into_iter().for_each(|it| drop_custom(it, files));
            let targets = list(it, "targets").flatten().filter_map(|it| it.as_object());
            if targets.flat_map(Map::keys).any(|it| it.starts_with("TEX") || it.starts_with("COL"))
            {
                files.pass_over("morph targets for colours or texture coordinates");
            }
        };
        primitives.iter_mut().for_each(|it| attributes(it, files));
    }
}

fn drop_custom(attributes: &mut Map<String, Value>, files: &mut Files<'_>) {
    attributes.retain(|name, _| {
        // Exporters for point clouds name theirs after an extension.
        let is_custom = name.starts_with('_') || name.contains(':');
        if is_custom {
            files.pass_over(&format!("the attribute {name}"));
        }
        !is_custom
    });
}

fn validate(root: &Root) -> Result<(), Flaw> {
    // The library follows a primitive's accessors before it has checked them.
    let mut used =
        root.meshes.iter().flat_map(|it| &it.primitives).flat_map(|it| it.attributes.values());
    if used.any(|index| index.value() >= root.accessors.len()) {
        return Err("a primitive names an accessor that is not there".into());
    }
    // The library would collect every error, and two bytes can be one.
    let mut first = Vec::new();
    root.validate(root, Path::new, &mut |path, error| {
        if first.is_empty() {
            // An accessor with no view is all zeros.
            let is_allowed = error == Error::Missing && path().as_str().ends_with("].bufferView");
            first.extend((!is_allowed).then(|| (path(), error)));
        }
    });
    first.is_empty().then_some(()).ok_or_else(|| not_gltf(gltf::Error::Validation(first)))
}
