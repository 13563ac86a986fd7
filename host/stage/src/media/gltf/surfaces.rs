//! The materials of a glTF file, and their pictures.

use std::sync::{Arc, LazyLock};

use glam::{Affine2, Vec2};
use gltf::material::AlphaMode;
use gltf::texture::{MagFilter, Texture, WrappingMode};
use serde_json::Value;

use super::data::Data;
use crate::media::{Flaw, Medium};
use crate::{Blend, Mapping, Picture, Surface, Wrap};

/// A file may need thousands, and none counts toward its size.
static PLACEHOLDER: LazyLock<Arc<Picture>> = LazyLock::new(|| Picture::placeholder().into());

/// What is left of the opacity of clear glass, so that its shape and its shine can be seen.
const GLASS_OPACITY: f32 = 0.25;

const TRANSFORM: &str = "KHR_texture_transform";

/// One of a primitive's sets of texture coordinates, and how it is moved.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Coordinates {
    pub set: u32,
    pub transform: Affine2,
}

impl Coordinates {
    fn new(set: u32, transform: Option<&Value>) -> Self {
        let number = |pointer: &str, default: f32| {
            let given = transform.and_then(|it| it.pointer(pointer)?.as_f64());
            given.map_or(default, |it| it as f32)
        };
        Self {
            set: number("/texCoord", set as f32) as u32,
            transform: Affine2::from_scale_angle_translation(
                Vec2::new(number("/scale/0", 1.0), number("/scale/1", 1.0)),
                -number("/rotation", 0.0),
                Vec2::new(number("/offset/0", 0.0), number("/offset/1", 0.0)),
            ),
        }
    }
}

/// In the order of [`Surface::pictures`].
fn textures<'a>(material: &gltf::Material<'a>) -> [Option<(Texture<'a>, Coordinates)>; 5] {
    // The library has three types for these, with no trait.
    macro_rules! used {
        ($($info:expr),*) => {
            [$($info.map(|it| {
                (it.texture(), Coordinates::new(it.tex_coord(), it.extension_value(TRANSFORM)))
            })),*]
        };
    }
    let finish = material.pbr_metallic_roughness();
    used![
        finish.base_color_texture(),
        material.emissive_texture(),
        finish.metallic_roughness_texture(),
        material.normal_texture(),
        material.occlusion_texture()
    ]
}

/// Also gives the one or two sets of coordinates that its pictures lie on.
pub fn surface(
    material: &gltf::Material<'_>,
    data: &mut Data<'_, '_>,
) -> (Surface, Vec<Coordinates>) {
    let (mut surface, mut sets) = (without_pictures(material), Vec::new());
    let mut pictures = [const { None }; 5];
    for (slot, used) in textures(material).into_iter().enumerate() {
        let Some((texture, coordinates)) = used else { continue };
        let Some(image) = texture.source() else { continue };
        if !sets.contains(&coordinates) {
            if sets.len() == 2 {
                data.files.pass_over("textures on a material's third set of coordinates");
                continue;
            }
            sets.push(coordinates);
        }
        let sampler = texture.sampler();
        let wrap = [sampler.wrap_s(), sampler.wrap_t()].map(|mode| match mode {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::ClampToEdge => Wrap::Clamp,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
        });
        surface.mappings[slot] = Mapping { uses_second_uvs: sets[0] != coordinates, wrap };
        surface.is_pixelated |= slot == 0 && sampler.mag_filter() == Some(MagFilter::Nearest);
        pictures[slot] = Some(picture(image.index(), data));
    }
    [
        surface.colour_picture,
        surface.glow_picture,
        surface.finish_picture,
        surface.normal_picture,
        surface.occlusion_picture,
    ] = pictures;
    // Pink checks would bend the light at random, and the log has said that the file is missing.
    surface.normal_picture.take_if(|it| Arc::ptr_eq(it, &PLACEHOLDER));
    if sets.is_empty() {
        sets.push(Coordinates::default());
    }
    (surface, sets)
}

fn without_pictures(material: &gltf::Material<'_>) -> Surface {
    // glTF's own default is bare metal, which nobody who leaves the material out expects.
    if material.index().is_none() {
        return Surface { colour: [0.8, 0.8, 0.8, 1.0], is_two_sided: true, ..Surface::default() };
    }
    let (finish, unit) = (material.pbr_metallic_roughness(), |part: f32| part.clamp(0.0, 1.0));
    let strength = material.emissive_strength().unwrap_or(1.0).clamp(0.0, 100.0);
    let (mut colour, metalness) =
        (finish.base_color_factor().map(unit), unit(finish.metallic_factor()));
    let mut blend = match material.alpha_mode() {
        AlphaMode::Opaque => Blend::Opaque,
        AlphaMode::Mask => Blend::CutOut,
        AlphaMode::Blend => Blend::Translucent,
    };
    // Metal lets no light through, unless a picture says which parts are metal.
    let is_metal = metalness == 1.0 && finish.metallic_roughness_texture().is_none();
    let clearness = material.transmission().map_or(0.0, |it| unit(it.transmission_factor()));
    if clearness > 0.0 && !is_metal {
        let opacity = if blend == Blend::Translucent { colour[3] } else { 1.0 };
        colour[3] = opacity * (1.0 - clearness * (1.0 - GLASS_OPACITY));
        blend = Blend::Translucent;
    }
    Surface {
        colour,
        glow: material.emissive_factor().map(|part| unit(part) * strength),
        roughness: unit(finish.roughness_factor()),
        metalness,
        blend,
        cutoff: material.alpha_cutoff().unwrap_or(0.5).clamp(0.0, 2.0),
        normal_strength: material
            .normal_texture()
            .map_or(1.0, |it| it.scale().clamp(-100.0, 100.0)),
        occlusion_strength: material.occlusion_texture().map_or(1.0, |it| unit(it.strength())),
        is_two_sided: material.double_sided(),
        is_unlit: material.unlit(),
        ..Surface::default()
    }
}

/// A picture that cannot be used leaves the rest of the mesh as it is.
fn picture(index: usize, data: &mut Data<'_, '_>) -> Arc<Picture> {
    if !data.files.wants_pictures {
        return PLACEHOLDER.clone();
    } else if let Some(known) = data.pictures.get(&index) {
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
