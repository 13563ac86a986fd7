//! A mesh's triangles for the world, which makes colliders and scenes of them.

use glam::Affine3A;
use towbar::catalog::Resources;
use towbar::catalog::text::suggestion;
use towbar_world::{MeshFile, MeshNode};

use super::mesh::Part;
use super::{Files, Flaw, MeshData};
use crate::numbers::Place;

/// The world's [`MeshReader`](towbar_world::MeshReader).
pub fn read_geometry(resources: &Resources, path: &str) -> MeshFile {
    let (mut files, mut file) = (Files::new(resources, path), MeshFile::default());
    files.wants_pictures = false;
    match files.try_decode::<MeshData>() {
        Ok(mesh) => file.nodes = nodes_of(&mesh),
        Err(flaw) => file.flaw = Some(flaw),
    }
    (file.sources, file.weight) = (files.sources, files.weight);
    file
}

fn nodes_of(mesh: &MeshData) -> Vec<MeshNode> {
    let placed = mesh.nodes.iter().zip(&mesh.at_rest.matrices);
    let mut nodes = Vec::from_iter(placed.map(|(&(parent, place), matrix)| {
        MeshNode::new(String::new(), parent, place.into(), matrix.to_cols_array_2d())
    }));
    mesh.by_name.iter().for_each(|(name, &node)| nodes[node].name.clone_from(name));
    for Part { node, primitive, instances, .. } in &mesh.parts {
        let MeshNode { points, triangles, .. } = &mut nodes[*node];
        for instance in instances.iter() {
            let first = points.len() as u32;
            let positions = primitive.vertices.iter().map(|it| it.position.into());
            points.extend(positions.map(|it| Affine3A::transform_point3(instance, it).to_array()));
            let own = primitive.indices.as_chunks::<3>().0.iter();
            triangles.extend(own.map(|it| it.map(|index| first + index)));
        }
    }
    nodes
}

impl MeshData {
    /// The triangles of one node, on its own axes, without those of the nodes below it.
    pub fn of_node(&self, name: &str) -> Result<Self, Flaw> {
        let &node = self.by_name.get(name).ok_or_else(|| {
            let mut names = Vec::from_iter(self.by_name.keys().map(String::as_str));
            names.sort_unstable();
            format!("its file has no node `{name}`{}", suggestion(name, names.into_iter()))
        })?;
        let parts = self.parts.iter().filter(|it| it.node == node).map(|part| {
            let (primitive, instances) = (part.primitive.clone(), part.instances.clone());
            Part { node: 0, skin: None, primitive, morph: None, instances }
        });
        let own =
            Self { nodes: vec![(None, Place::ORIGIN)], parts: parts.collect(), ..Self::default() };
        (!own.parts.is_empty()).then(|| own.finished()).ok_or_else(|| "it has no triangles".into())
    }
}
