//! A decoded mesh: a tree of nodes, with triangles, skins and animations.

use std::fmt;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::animation::Track;
use super::library::Shelf;
use super::morphing::Morph;
use super::{Clip, Files, Flaw, Library, Loaded, Medium, Picture, Surface, gltf, relief, shapes};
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
    /// One for each vertex if a picture's [`Mapping`](super::Mapping) uses them, and otherwise none.
    pub second_uvs: Vec<[f32; 2]>,
    pub(crate) surface: Surface,
    reversed: OnceLock<Arc<Self>>,
}

impl Primitive {
    pub(crate) fn new(vertices: Vec<Vertex>, indices: Vec<u32>, surface: Surface) -> Self {
        Self { vertices, indices, second_uvs: Vec::new(), surface, reversed: OnceLock::new() }
    }

    pub(crate) fn copied(&self) -> Self {
        let copy = Self::new(self.vertices.clone(), self.indices.clone(), self.surface.clone());
        Self { second_uvs: self.second_uvs.clone(), ..copy }
    }

    /// With each triangle wound the other way, which a mirror turns back to anticlockwise.
    pub(crate) fn reversed(&self) -> &Arc<Self> {
        self.reversed.get_or_init(|| {
            let mut reversed = self.copied();
            reversed.indices.chunks_mut(3).for_each(<[u32]>::reverse);
            reversed.into()
        })
    }
}

impl fmt::Debug for Primitive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Primitive({} triangles)", self.indices.len() / 3)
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
        Self(
            Loaded::made("", MeshData::of(Primitive::new(vertices, indices, surface)).into())
                .into(),
        )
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
    pub at_rest: Pose,
    pub bounds: [Vec3; 2],
    pub triangles: usize,
    /// Of all parts together.
    pub instance_count: usize,
    pub bone_count: usize,
}

/// Both lists are by node.
#[derive(Default)]
pub struct Pose {
    /// On the mesh's axes.
    pub matrices: Vec<Affine3A>,
    /// Of morph targets. Empty where no animation changes them.
    pub weights: Vec<Vec<f32>>,
}

pub struct Part {
    pub node: usize,
    pub skin: Option<usize>,
    /// With the weights that the file gives its morph targets.
    pub primitive: Arc<Primitive>,
    pub morph: Option<Arc<Morph>>,
    /// Where it is drawn, on its node's axes. There is at least one.
    pub instances: Arc<[Affine3A]>,
}

impl Part {
    /// Its morph targets and their weights, if `pose` changes those.
    pub fn morph_in<'a>(&'a self, pose: &'a Pose) -> Option<(&'a Morph, &'a [f32])> {
        let weights = pose.weights[self.node].as_slice();
        self.morph.as_deref().zip(Some(weights).filter(|it| !it.is_empty()))
    }
}

impl MeshData {
    pub fn of(primitive: Primitive) -> Self {
        let (primitive, instances) = (primitive.into(), [Affine3A::IDENTITY].into());
        let parts = vec![Part { node: 0, skin: None, primitive, morph: None, instances }];
        Self { nodes: vec![(None, Place::ORIGIN)], parts, ..Self::default() }.finished()
    }

    pub fn finished(mut self) -> Self {
        self.at_rest = self.pose(&[], 0.0);
        let parts = || self.parts.iter();
        self.triangles =
            parts().map(|it| it.primitive.indices.len() / 3 * it.instances.len()).sum();
        self.instance_count = parts().map(|it| it.instances.len()).sum();
        self.bone_count = self.skins.iter().map(Vec::len).sum();
        let (at_rest, skins) = (&self.at_rest.matrices, &self.skins);
        let instances = parts().flat_map(|part| part.instances.iter().map(move |it| (part, it)));
        let corners = instances.flat_map(|(part, instance)| {
            let rigid = at_rest[part.node] * *instance;
            part.primitive.vertices.iter().map(move |vertex| {
                let bone = part.skin.map(|skin| skins[skin][usize::from(vertex.bones[0])]);
                let matrix =
                    bone.map_or(rigid, |(node, unbind)| *instance * at_rest[node] * unbind);
                [matrix.transform_point3(vertex.position.into()); 2]
            })
        });
        let bounds = corners.reduce(|[min, max], [corner, _]| [min.min(corner), max.max(corner)]);
        self.bounds = bounds.unwrap_or_default();
        self
    }

    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips.iter().find(|clip| clip.name == name)
    }

    /// At a time in the tracks of a clip.
    pub fn pose(&self, tracks: &[Track], time: f32) -> Pose {
        let mut places = Vec::from_iter(self.nodes.iter().map(|(_, place)| *place));
        let mut weights = vec![Vec::new(); places.len()];
        for track in tracks {
            if let Some(&node) = self.by_name.get(&track.node) {
                track.apply(time, &mut places[node], &mut weights[node]);
            }
        }
        let mut matrices: Vec<Affine3A> = Vec::with_capacity(places.len());
        for (place, (parent, _)) in places.iter().zip(&self.nodes) {
            matrices
                .push(parent.map_or(place.matrix(), |parent| matrices[parent] * place.matrix()));
        }
        Pose { matrices, weights }
    }
}

impl Medium for MeshData {
    const NOUN: &'static str = "mesh";

    fn decode(bytes: &[u8], files: &mut Files<'_>) -> Result<Self, Flaw> {
        match files.has_extension("png") {
            true => relief::decode(bytes, files),
            false => gltf::decode(bytes, files),
        }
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
