//! About how many bytes a template's objects take. Files place each other, so a few small ones can
//! stand for gigabytes.

use serde_json::Value as Json;
use towbar::Ledger;

use super::template::{Node, Wiring};
use super::{Link, Template};
use crate::fields::Value;
use crate::quotas::SCENE_MEMORY;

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
    pub fn add_weight(&mut self, ledger: &Ledger, bytes: usize) -> Result<(), String> {
        self.bytes += bytes;
        require_light(ledger, self.bytes)
    }
}

#[inline]
pub fn require_light(ledger: &Ledger, template_bytes: usize) -> Result<(), String> {
    ledger.allows(&SCENE_MEMORY, template_bytes).map_err(|why| why.message().to_owned())
}
