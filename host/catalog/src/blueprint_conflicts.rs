//! Where mods define the same blueprint, or patch the same field of one.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::text::fold;
use crate::{Conflict, Resource, Resources};

/// By blueprint, and then by the keys that lead to a field. Each has its patches in order.
type Changes<'a> = BTreeMap<(String, Vec<String>), Vec<(usize, &'a Resource)>>;

/// What patches add to, and so cannot take from each other.
const ADDED: [&str; 4] = ["$schema", "classes", "connections", "entities"];

impl Resource {
    /// The blueprint that it defines, if it is `<pack>/blueprints/<name>.blueprint`.
    pub fn defined_blueprint(&self) -> Option<&str> {
        self.name_in("blueprints", "blueprint")
    }

    /// The blueprint that it changes, if it is `<pack>/patches/<name>.patch`.
    pub fn patched_blueprint(&self) -> Option<&str> {
        self.name_in("patches", "patch")
    }
}

pub fn find(resources: &Resources) -> Vec<Conflict> {
    let mut changes = Changes::new();
    let mut definitions: BTreeMap<String, Vec<&Resource>> = BTreeMap::new();
    for (place, resource) in resources.served().enumerate() {
        if let Some(name) = resource.defined_blueprint() {
            definitions.entry(fold(name)).or_default().push(resource);
        } else if let Some(name) = resource.patched_blueprint()
            // The game names a broken patch as it loads it.
            && let Ok(file) = resource.read_json()
        {
            leaves(file.value(), &mut Vec::new(), &mut |keys| {
                changes.entry((fold(name), keys.to_vec())).or_default().push((place, resource));
            });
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
    let Value::Object(object) = value else { return found(keys) };
    let is_in_component = keys.iter().any(|key| key == "components");
    for (key, inner) in object.iter().filter(|it| is_in_component || !ADDED.contains(&&**it.0)) {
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
