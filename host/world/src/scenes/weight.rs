//! About how many bytes a template's objects take. Files place each other, so a few small ones can
//! stand for gigabytes.

use serde_json::Value as Json;

use super::template::{Node, Wiring};
use super::{Link, Template};
use crate::fields::Value;

/// The most that one scene or blueprint weighs, with all that it places.
const TEMPLATE_BYTES: usize = 128 << 20;

/// The most that all the templates that are kept weigh.
pub const BYTES_IN_ALL: usize = 512 << 20;

/// The most that a spawned object holds for mods that are not there.
pub const SPAWNED_FOREIGN_BYTES: usize = 32 << 10;

const JSON_VALUE_BYTES: usize = 80;

pub fn weigh_foreign(components: &[(String, Json)]) -> usize {
    components.iter().map(|(name, json)| name.len() + weigh_json(json)).sum()
}

pub fn weigh_json(json: &Json) -> usize {
    JSON_VALUE_BYTES
        + match json {
            Json::String(text) => text.len(),
            Json::Array(items) => items.iter().map(weigh_json).sum(),
            Json::Object(fields) => fields.iter().map(|(key, it)| key.len() + weigh_json(it)).sum(),
            _ => 0,
        }
}

/// Its text is looked up anew at each level of the ids around it.
fn weigh_link(link: &Link) -> usize {
    64 + 16 * link.shown().len() + 16 * link.depth_in_file()
}

impl Node {
    pub fn weight(&self) -> usize {
        let weigh_wiring =
            |it: &Wiring| it.signal.len() + it.handler.len() + weigh_link(&it.target);
        let mut bytes = weigh_foreign(&self.foreign);
        bytes += self.classes.iter().map(|it| size_of::<&str>() + it.len()).sum::<usize>();
        bytes += self.connections.iter().map(weigh_wiring).sum::<usize>();
        for row in self.rows.values() {
            Value::walk(row, &mut |value| {
                let link = if let Value::Link(link) = value { weigh_link(link) } else { 0 };
                bytes += value.own_weight() + link;
            });
        }
        bytes
    }
}

impl Template {
    /// Refuses it if that makes it too heavy.
    pub fn add_weight(&mut self, bytes: usize) -> Result<(), String> {
        self.bytes += bytes;
        require_light(self.bytes)
    }
}

pub fn require_light(template_bytes: usize) -> Result<(), String> {
    let limit = TEMPLATE_BYTES >> 20;
    let refusal = || format!("a scene holds at most {limit} MiB, with all that it places");
    (template_bytes <= TEMPLATE_BYTES).then_some(()).ok_or_else(refusal)
}
