//! The materials of a glTF file, and their pictures.

use std::sync::{Arc, LazyLock};

use gltf::material::AlphaMode;
use gltf::texture::{Info, MagFilter};

use super::data::Data;
use crate::media::{Flaw, Medium};
use crate::{Blend, Picture, Surface};

/// A file may need thousands, and none counts toward its size.
static PLACEHOLDER: LazyLock<Arc<Picture>> = LazyLock::new(|| Picture::placeholder().into());

pub fn surface(material: &gltf::Material<'_>, data: &mut Data<'_, '_>) -> Surface {
    // glTF's own default is bare metal, which nobody who leaves the material out expects.
    if material.index().is_none() {
        return Surface { colour: [0.8, 0.8, 0.8, 1.0], is_two_sided: true, ..Surface::default() };
    }
    let (finish, unit) = (material.pbr_metallic_roughness(), |part: f32| part.clamp(0.0, 1.0));
    let strength = material.emissive_strength().unwrap_or(1.0).clamp(0.0, 100.0);
    let is_pixelated =
        |it: Info<'_>| it.texture().sampler().mag_filter() == Some(MagFilter::Nearest);
    let mut picture =
        |info: Option<Info<'_>>| info.map(|it| picture(it.texture().source().index(), data));
    Surface {
        colour: finish.base_color_factor().map(unit),
        glow: material.emissive_factor().map(|part| unit(part) * strength),
        roughness: unit(finish.roughness_factor()),
        metalness: unit(finish.metallic_factor()),
        blend: match material.alpha_mode() {
            AlphaMode::Opaque => Blend::Opaque,
            AlphaMode::Mask => Blend::CutOut,
            AlphaMode::Blend => Blend::Translucent,
        },
        is_two_sided: material.double_sided(),
        is_unlit: material.unlit(),
        is_pixelated: finish.base_color_texture().is_some_and(is_pixelated),
        colour_picture: picture(finish.base_color_texture()),
        glow_picture: picture(material.emissive_texture()),
        finish_picture: picture(finish.metallic_roughness_texture()),
    }
}

/// A picture that cannot be used leaves the rest of the mesh as it is.
fn picture(index: usize, data: &mut Data<'_, '_>) -> Arc<Picture> {
    if let Some(known) = data.pictures.get(&index) {
        return known.clone();
    }
    let picture = decode(index, data).map(Arc::new).unwrap_or_else(|flaw| {
        let image = &data.json.images[index];
        let name =
            image.uri.as_ref().filter(|uri| !uri.starts_with("data:")).or(image.name.as_ref());
        let name = name.map_or_else(
            || index.to_string(),
            |name| name[..name.floor_char_boundary(200)].to_owned(),
        );
        let line =
            format!("the texture `{name}` of `{}` has a placeholder: {flaw}", data.files.path);
        data.files.complaints.push(line);
        PLACEHOLDER.clone()
    });
    data.pictures.insert(index, picture.clone());
    picture
}

fn decode(index: usize, data: &mut Data<'_, '_>) -> Result<Picture, Flaw> {
    let image = &data.json.images[index];
    let bytes = match (image.buffer_view, &image.uri) {
        (Some(view), _) => data.view(view.value())?,
        (_, Some(uri)) => data.fetch(uri)?,
        _ => return Err("it has no bytes".into()),
    };
    Picture::decode(&bytes, data.files)
}
