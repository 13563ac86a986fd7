//! What triangles are made of.

use std::sync::Arc;

use super::Picture;
use crate::Blend;

/// What a picture shows beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// Itself again.
    #[default]
    Repeat,
    /// The pixels of the edge.
    Clamp,
    /// Itself again, with every other copy mirrored.
    Mirror,
}

/// How a picture lies on triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Mapping {
    /// Whether it goes by [`Primitive::second_uvs`](super::Primitive::second_uvs), and not by each vertex's `uv`.
    pub uses_second_uvs: bool,
    /// Across, and down.
    pub wrap: [Wrap; 2],
}

/// What triangles are made of, as glTF has it. Its colours are in linear light.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Surface {
    /// With its opacity.
    pub colour: [f32; 4],
    /// The light that it gives off.
    pub glow: [f32; 3],
    /// From 0 to 1.
    pub roughness: f32,
    /// From 0 to 1.
    pub metalness: f32,
    /// How it joins what is behind it.
    pub blend: Blend,
    /// With [`Blend::CutOut`], the least opacity that is drawn.
    pub cutoff: f32,
    /// Whether its back is drawn.
    pub is_two_sided: bool,
    /// Whether it shows its colour in any light.
    pub is_unlit: bool,
    /// Whether its pictures show their pixels as squares.
    pub is_pixelated: bool,
    /// Multiplies its colour. In sRGB.
    pub colour_picture: Option<Arc<Picture>>,
    /// Multiplies its glow. In sRGB.
    pub glow_picture: Option<Arc<Picture>>,
    /// Its green multiplies the roughness, and its blue the metalness.
    pub finish_picture: Option<Arc<Picture>>,
    /// Leans its normals. Red is to the picture's right, green to its top, and blue straight out.
    pub normal_picture: Option<Arc<Picture>>,
    /// Multiplies that leaning.
    pub normal_strength: f32,
    /// Its red says how much of the light from all around reaches each point.
    pub occlusion_picture: Option<Arc<Picture>>,
    /// From 0, at which that picture does nothing, to 1.
    pub occlusion_strength: f32,
    /// For each of [`Self::pictures`].
    pub mappings: [Mapping; 5],
}

impl Surface {
    /// Those of its colour, glow, finish, normals and occlusion.
    pub fn pictures(&self) -> [Option<&Arc<Picture>>; 5] {
        [
            &self.colour_picture,
            &self.glow_picture,
            &self.finish_picture,
            &self.normal_picture,
            &self.occlusion_picture,
        ]
        .map(Option::as_ref)
    }
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            colour: [1.0; 4],
            glow: [0.0; 3],
            roughness: 0.8,
            metalness: 0.0,
            blend: Blend::Opaque,
            cutoff: 0.5,
            is_two_sided: false,
            is_unlit: false,
            is_pixelated: false,
            colour_picture: None,
            glow_picture: None,
            finish_picture: None,
            normal_picture: None,
            normal_strength: 1.0,
            occlusion_picture: None,
            occlusion_strength: 1.0,
            mappings: Default::default(),
        }
    }
}
