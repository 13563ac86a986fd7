//! A glTF file as a scene. It is spelt out as the JSON of one, so that it is placed, extended,
//! patched and saved as any other.

use std::collections::{HashMap, HashSet};

use rapier3d::math::Rotation;
use serde_json::{Value as Json, json};
use towbar::catalog::{JsonFile, Problem};

use super::entities::next_id;
use super::levels::START;
use crate::World;
use crate::fields::{Blamed, float_json};
use crate::meshes::MeshNode;
use crate::numbers::to_angles;
use crate::roster::Source;

/// So many unpacked bytes cost the caller one unit. The rest is paid from its fuel for meshes.
const BYTES_PER_FUEL: usize = 16;

/// An id leaves room for a number, and for the ids of the objects that place it.
const STEM_BYTES: usize = 128;

impl World {
    pub(super) fn read_gltf(&mut self, path: &str) -> Result<Source, Blamed> {
        let resource = self.roster.resource(path).map_err(|problem| (None, problem))?;
        let (path, owner) = (resource.path().to_owned(), resource.owner().map(str::to_owned));
        let shown = resource.shown();
        let unusable = |why| Problem::new(format!("this cannot be placed: {why}")).at(&shown);
        let read =
            self.meshes.file((&self.roster, &self.ledger), self.roster.owner_of(&path), &path);
        let content = read.map_err(|why| (owner.clone(), unusable(why)))?;
        self.unpaid_fuel += (content.weight / BYTES_PER_FUEL) as u64;
        let (ids, has) = (ids_of(&content.nodes), |name: &str| self.components.get(name).is_some());
        let entities = content.nodes.iter().zip(&ids).map(|(node, id)| {
            let mut entity = entity(node, id, &path);
            if let Some(parent) = node.parent {
                entity["parent"] = ids[parent].clone().into();
            }
            if let Some(components) = entity["components"].as_object_mut() {
                components.retain(|name, _| has(name));
            }
            entity.to_string()
        });
        let text = format!("{{\"entities\":[\n{}\n]}}", Vec::from_iter(entities).join(",\n"));
        match JsonFile::parse(&shown, text.as_bytes()) {
            Ok(file) => Ok(Source { file: file.into(), path, owner }),
            Err(problem) => Err((owner, problem)),
        }
    }
}

fn name_of(node: &MeshNode) -> String {
    match node.name.strip_prefix('#').filter(|it| it.parse::<usize>().is_ok()) {
        Some(number) => format!("Node {number}"),
        None if node.name.is_empty() => "Node".into(),
        None => node.name.clone(),
    }
}

fn ids_of(nodes: &[MeshNode]) -> Vec<String> {
    let (mut taken, mut counts) = (HashSet::new(), HashMap::new());
    let id = |node| {
        let name = name_of(node).replace(['/', '#'], "_");
        let name = if name.starts_with('.') { name.replacen('.', "_", 1) } else { name };
        let stem = &name[..name.floor_char_boundary(STEM_BYTES)];
        next_id(stem, counts.entry(stem.to_owned()).or_default(), |id| taken.insert(id.to_owned()))
    };
    nodes.iter().map(id).collect()
}

fn entity(node: &MeshNode, id: &str, path: &str) -> Json {
    let mut entity =
        json!({ "id": id, "name": name_of(node), "transform": transform(node), "components": {} });
    // Blender numbers its copies, as in `Tree-nocol.001`.
    let name = node.name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
    let name = name.to_ascii_lowercase();
    if node.triangles.is_empty() {
        if name == "start" || name == "spawn" {
            entity["classes"] = json!([START]);
        }
        return entity;
    }
    let (components, mesh) = (&mut entity["components"], format!("{path}#{}", node.name));
    components["model"] = match name.ends_with("-colonly") {
        true => json!({ "visible": false }),
        false => json!({ "mesh": mesh }),
    };
    if !name.ends_with("-nocol") {
        let shape = if name.ends_with("-convex") { "convex" } else { "mesh" };
        components["collider"] = json!({ "shape": shape, "mesh": mesh });
    }
    entity
}

/// What is left out has its default.
fn transform(MeshNode { transform, .. }: &MeshNode) -> Json {
    let fields = [
        ("position", transform.position.to_array(), 0.0),
        ("rotation", to_angles(Rotation::from_array(transform.rotation.to_array())), 0.0),
        ("scale", transform.scale.to_array(), 1.0),
    ];
    let given = fields.into_iter().filter(|(_, parts, default)| *parts != [*default; 3]);
    given.map(|(name, parts, _)| (name, Json::from_iter(parts.map(float_json)))).collect()
}
