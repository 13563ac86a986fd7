//! Where mods define the same blueprint, or patch the same field of a blueprint or a scene.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::text::fold;
use crate::{Conflict, Resource, Resources};

/// By blueprint, and then by the keys that lead to a field. Each has its patches in order.
type Changes<'a> = BTreeMap<(String, Vec<String>), Vec<(usize, &'a Resource)>>;

/// What patches add to, and so cannot take from each other.
const ADDED: [&str; 4] = ["$schema", "classes", "connections", "entities"];

/// How much of one mod's patches is compared: their bytes, and their fields.
const PATCH_BYTES: u64 = 4 << 20;
const FIELDS: usize = 20_000;

/// What lies deeper, or under a longer key, is no field of any component.
const DEPTH: usize = 16;
const KEY_BYTES: usize = 256;

impl Resource {
    /// The blueprint that it defines, if it is `<pack>/blueprints/<name>.blueprint`.
    pub fn defined_blueprint(&self) -> Option<&str> {
        self.name_in("blueprints", "blueprint")
    }

    /// The name of the blueprint, or the path of the scene, that it changes, if it is `<pack>/patches/<that>.patch`.
    pub fn patched_blueprint(&self) -> Option<&str> {
        self.name_in("patches", "patch")
    }

    /// The same as the folded path of a scene. A patch's name may leave out the scene's `.scene`.
    pub fn patched_scene(&self) -> Option<String> {
        let name = fold(self.patched_blueprint()?);
        Some(if name.ends_with(".scene") { name } else { name + ".scene" })
    }
}

pub fn find(resources: &Resources) -> Vec<Conflict> {
    let mut changes = Changes::new();
    let mut definitions: BTreeMap<String, Vec<&Resource>> = BTreeMap::new();
    let mut compared: BTreeMap<Option<&str>, (u64, usize)> = BTreeMap::new();
    for (place, resource) in resources.served().enumerate() {
        if let Some(name) = resource.defined_blueprint() {
            definitions.entry(fold(name)).or_default().push(resource);
        } else if let Some(target) = resource.patched_scene() {
            let (bytes, fields) = compared.entry(resource.owner()).or_default();
            *bytes += resource.size();
            // The game names a broken patch as it loads it.
            if *bytes <= PATCH_BYTES
                && let Ok(file) = resource.read_json()
            {
                leaves(file.value(), &mut Vec::new(), &mut |keys| {
                    *fields += 1;
                    if *fields <= FIELDS {
                        let field = (target.clone(), keys.to_vec());
                        changes.entry(field).or_default().push((place, resource));
                    }
                });
            }
        }
    }
    let twice = definitions.values().filter_map(|all| between(all[0].defined_blueprint()?, all));
    let fields = changes.iter().filter_map(|((name, keys), own)| {
        // To remove a component is to change each of its fields.
        let around =
            (1..=keys.len()).filter_map(|end| changes.get(&(name.clone(), keys[..end].into())));
        let all: BTreeMap<_, _> = around.flatten().copied().collect();
        let field = format!("{}#/{}", own[0].1.patched_blueprint()?, keys.join("/"));
        between(&field, &Vec::from_iter(all.into_values()))
    });
    twice.chain(fields).collect()
}

fn leaves(value: &Value, keys: &mut Vec<String>, found: &mut impl FnMut(&[String])) {
    let Some(object) = value.as_object().filter(|_| keys.len() < DEPTH) else { return found(keys) };
    let is_in_component = keys.iter().any(|key| key == "components");
    let is_added = |key: &str| match keys.as_slice() {
        // These are the ids of objects.
        [only] if only == "overrides" => false,
        _ if is_in_component => key == "-",
        _ => ADDED.contains(&key),
    };
    let own =
        Vec::from_iter(object.iter().filter(|(key, _)| key.len() <= KEY_BYTES && !is_added(key)));
    for (key, inner) in own {
        keys.push(key.clone());
        leaves(inner, keys, found);
        keys.pop();
    }
}

fn between(path: &str, in_order: &[&Resource]) -> Option<Conflict> {
    let mut losers = Vec::from_iter(in_order.iter().map(|it| it.owner().map(str::to_owned)));
    let winner = losers.pop()?;
    (!losers.is_empty()).then(|| Conflict { path: path.to_owned(), winner, losers })
}
