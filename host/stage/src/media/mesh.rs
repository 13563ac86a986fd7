//! A decoded mesh: a tree of nodes, with triangles, skins and animations.

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::library::Shelf;
use super::{Clip, Files, Flaw, Library, Loaded, Medium, Picture, gltf, shapes};
use crate::Blend;
use crate::numbers::Place;

/// A corner of triangles, laid out for a vertex buffer.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// On its mesh's axes.
    pub position: [f32; 3],
    /// Zero where the file has none: the triangle is then shaded flat.
    pub normal: [f32; 3],
    /// Where it is in a picture.
    pub uv: [f32; 2],
    /// In linear light, with its opacity.
    pub colour: [f32; 4],
    /// The bones that move it, counted from its copy's first.
    pub bones: [u16; 4],
    /// How much each of them does. They add up to about 65,535.
    pub weights: [u16; 4],
}

impl Vertex {
    /// A white one that no bone moves.
    pub fn new(position: [f32; 3], normal: [f32; 3]) -> Self {
        Self { position, normal, colour: [1.0; 4], weights: [u16::MAX, 0, 0, 0], ..Self::zeroed() }
    }
}

/// Triangles of one surface.
#[non_exhaustive]
pub struct Primitive {
    /// Their corners. Each number is finite.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle, anticlockwise. Each is in range.
    pub indices: Vec<u32>,
    pub(crate) surface: Surface,
}

impl fmt::Debug for Primitive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Primitive({} triangles)", self.indices.len() / 3)
    }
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
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            colour: [1.0; 4],
            glow: [0.0; 3],
            roughness: 0.8,
            metalness: 0.0,
            blend: Blend::Opaque,
            is_two_sided: false,
            is_unlit: false,
            is_pixelated: false,
            colour_picture: None,
            glow_picture: None,
            finish_picture: None,
        }
    }
}

/// A mesh that the game itself draws.
#[derive(Clone)]
pub struct Figure(pub(crate) Rc<Loaded<MeshData>>);

impl Figure {
    /// One of matt triangles, with three `indices` for each.
    ///
    /// # Panics
    /// If an index is out of range.
    pub fn new(vertices: Vec<Vertex>, indices: Vec<u32>) -> Self {
        assert!(indices.iter().all(|&index| (index as usize) < vertices.len()));
        let surface = Surface { roughness: 1.0, ..Surface::default() };
        Self(Loaded::made("", MeshData::of(Primitive { vertices, indices, surface }).into()).into())
    }
}

#[derive(Default)]
pub struct MeshData {
    /// Each after its parent.
    pub nodes: Vec<(Option<usize>, Place)>,
    pub by_name: FxHashMap<String, usize>,
    pub parts: Vec<Part>,
    /// For each bone, its node and what takes a vertex onto its axes.
    pub skins: Vec<Vec<(usize, Affine3A)>>,
    pub clips: Vec<Clip>,
    /// The rest follows from those.
    pub at_rest: Vec<Affine3A>,
    pub bounds: [Vec3; 2],
    pub triangles: usize,
    pub bone_count: usize,
}

pub struct Part {
    pub node: usize,
    pub skin: Option<usize>,
    pub primitive: Arc<Primitive>,
}

impl MeshData {
    pub fn of(primitive: Primitive) -> Self {
        let parts = vec![Part { node: 0, skin: None, primitive: primitive.into() }];
        Self { nodes: vec![(None, Place::ORIGIN)], parts, ..Self::default() }.finished()
    }

    pub fn finished(mut self) -> Self {
        self.at_rest = self.composed(self.nodes.iter().map(|(_, place)| *place));
        self.triangles = self.parts.iter().map(|part| part.primitive.indices.len() / 3).sum();
        self.bone_count = self.skins.iter().map(Vec::len).sum();
        let corners = self
            .parts
            .iter()
            .flat_map(|part| part.primitive.vertices.iter().map(move |it| (part, it)));
        let corners = corners.map(|(part, vertex)| {
            let bone = part.skin.map(|skin| self.skins[skin][usize::from(vertex.bones[0])]);
            let matrix =
                bone.map_or(self.at_rest[part.node], |(node, unbind)| self.at_rest[node] * unbind);
            [matrix.transform_point3(vertex.position.into()); 2]
        });
        let bounds = corners.reduce(|[min, max], [corner, _]| [min.min(corner), max.max(corner)]);
        self.bounds = bounds.unwrap_or_default();
        self
    }

    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips.iter().find(|clip| clip.name == name)
    }

    /// Each node's matrix on the mesh's axes, at a time in a clip.
    pub fn pose(&self, clip: &Clip, time: f32) -> Vec<Affine3A> {
        let mut places = Vec::from_iter(self.nodes.iter().map(|(_, place)| *place));
        for track in &clip.tracks {
            self.by_name
                .get(&track.node)
                .into_iter()
                .for_each(|&node| track.apply(time, &mut places[node]));
        }
        self.composed(places.into_iter())
    }

    fn composed(&self, places: impl Iterator<Item = Place>) -> Vec<Affine3A> {
        let mut matrices: Vec<Affine3A> = Vec::with_capacity(self.nodes.len());
        for (place, (parent, _)) in places.zip(&self.nodes) {
            matrices
                .push(parent.map_or(place.matrix(), |parent| matrices[parent] * place.matrix()));
        }
        matrices
    }
}

impl Medium for MeshData {
    const NOUN: &'static str = "mesh";

    fn decode(bytes: &[u8], files: &mut Files<'_>) -> Result<Self, Flaw> {
        gltf::decode(bytes, files)
    }

    fn placeholder() -> Self {
        let colour_picture = Some(Arc::new(Picture::placeholder()));
        let surface =
            Surface { colour_picture, is_unlit: true, is_pixelated: true, ..Surface::default() };
        Self::of(Primitive { surface, ..shapes::cube() })
    }

    fn shelf(library: &mut Library) -> &mut Shelf<Self> {
        &mut library.meshes
    }
}
