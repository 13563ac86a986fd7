//! `towbar schema`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use serde_json::{Map, Value, json};
use towbar::Side;
use towbar::catalog::text::Inert;
use towbar::catalog::{Manifest, write_atomically};
use towbar_harness::Session;
use towbar_sandbox::Sandbox;
use towbar_world::HasWorld;

use crate::Global;
use crate::company::Company;
use crate::output::{Outcome, Output, json_text};
use towbar_build::{Building, Targets};

#[derive(Args)]
pub struct Schema {
    /// Mod projects or built mods [default: the active profile]
    #[arg(value_name = "MOD")]
    mods: Vec<PathBuf>,
    #[command(flatten)]
    company: Company,
    /// Write JSON Schema for editors here: for manifests, blueprints, patches, scenes and assets
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Schema {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        let mut schemas =
            Map::from_iter([("mod".to_owned(), serde_json::from_str(Manifest::JSON_SCHEMA)?)]);
        let (mut listing, mut all_run) = (json!({}), true);
        if global.game.is_some() {
            output.aside("note: only that game knows its components, so there is a schema for manifests alone");
        } else {
            let bench =
                self.company.bench(&self.mods, global, Building::Release(Targets::Wasm), output)?;
            let mut session = crate::sandbox::started(&bench.plan(false))?;
            for (id, reason) in session.mods_that_are_out() {
                output.aside(Inert(format_args!(
                    "error: {id} is out, and may be missing from the list: {reason}"
                )));
                all_run = false;
            }
            listing = definitions(&mut session);
            for side in [Side::Client, Side::Server] {
                for (sort, schema) in session.with_game(side, |game| game.world().json_schemas()) {
                    json_patch::merge(
                        schemas.entry(sort).or_insert(schema.clone()),
                        &without_nulls(schema),
                    );
                }
            }
        }
        match &self.out {
            Some(folder) => {
                fs::create_dir_all(folder)
                    .with_context(|| format!("cannot make {}", folder.display()))?;
                for (sort, schema) in &schemas {
                    let path = folder.join(format!("{sort}.schema.json"));
                    write_atomically(&path, json_text(schema) + "\n")?;
                    output.line(format_args!("Wrote {}", Inert(path.display())));
                }
            }
            None => show(&listing, output),
        }
        listing["schemas"] = schemas.into();
        Outcome::new(all_run, listing)
    }
}

/// In a merge they would remove what is there.
fn without_nulls(value: Value) -> Value {
    let Value::Object(map) = value else { return value };
    map.into_iter()
        .filter(|(_, inner)| !inner.is_null())
        .map(|(key, inner)| (key, without_nulls(inner)))
        .collect()
}

/// What is defined on either side.
pub fn definitions(session: &mut Session<Sandbox>) -> Value {
    let [mut all, client] = [Side::Server, Side::Client]
        .map(|side| session.with_game(side, |game| game.world().definitions()));
    for (key, list) in all.as_object_mut().into_iter().flatten() {
        let Value::Array(list) = list else { continue };
        for item in items(&client[key]) {
            if list.iter().all(|known| name_of(known) != name_of(item)) {
                list.push(item.clone());
            }
        }
    }
    all
}

pub fn name_of(item: &Value) -> &str {
    item.as_str().or(item["name"].as_str()).unwrap_or_default()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn show(listing: &Value, output: &mut Output) {
    for (key, label) in [("components", "component"), ("assets", "asset")] {
        for item in items(&listing[key]) {
            output.line(Inert(
                format!("{label} {}  {}", name_of(item), text(&item["about"])).trim_end(),
            ));
            show_fields(&item["fields"], 1, output);
            for (from, to) in item["migrations"].as_object().into_iter().flatten() {
                let now = to.as_str().map_or("removed".into(), |to| format!("now {to}"));
                output.line(Inert(format_args!("    {from}: {now}")));
            }
            output.line("");
        }
    }
    for action in items(&listing["actions"]) {
        let bindings = Vec::from_iter(items(&action["bindings"]).map(text)).join(", ");
        output.line(Inert(format!("action {}  {bindings}", name_of(action)).trim_end()));
    }
    items(&listing["handlers"])
        .for_each(|name| output.line(Inert(format_args!("handler {}", text(name)))));
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn show_fields(fields: &Value, depth: usize, output: &mut Output) {
    for field in items(fields) {
        let range = match [&field["min"], &field["max"]].map(Value::as_f64) {
            [Some(min), Some(max)] => format!("{min} to {max}"),
            [Some(min), None] => format!("at least {min}"),
            [_, max] => max.map(|max| format!("at most {max}")).unwrap_or_default(),
        };
        let flag = |key: &str, word: &str| {
            if field[key] == true && depth == 1 { word.to_owned() } else { String::new() }
        };
        let facts = [
            text(&field["unit"]).to_owned(),
            range,
            flag("replicated", "replicated"),
            flag("unreliable", "unreliable"),
            flag("read_only", "read only"),
        ];
        let facts = Vec::from_iter(facts.into_iter().filter(|fact| !fact.is_empty())).join(", ");
        let facts = if facts.is_empty() { facts } else { format!(" ({facts})") };
        let default = if field["default"].is_object() {
            String::new()
        } else {
            format!(" = {}", field["default"])
        };
        let (indent, name, ty, about) =
            ("    ".repeat(depth), name_of(field), text(&field["type"]), text(&field["about"]));
        output.line(Inert(format!("{indent}{name}: {ty}{default}{facts}  {about}").trim_end()));
        show_fields(&field["fields"], depth + 1, output);
    }
}
