//! A blueprint once it is checked: all that spawning an object of it needs.

use serde_json::Value as Json;
use towbar::Host;
use towbar::catalog::text::suggestion;
use towbar::catalog::{JsonFile, Problem};

use super::EngineComponent;
use crate::components::{Table, Value};
use crate::{Object, World};

type Attach = Box<dyn Fn(&mut World, Object) + Send + Sync>;

pub struct EngineKind {
    name: &'static str,
    requires: &'static [&'static str],
    read: fn(&Json, &JsonFile) -> Result<Attach, Problem>,
}

impl EngineKind {
    pub fn of<C: EngineComponent>() -> Self {
        let read = |json: &Json, file: &JsonFile| -> Result<Attach, Problem> {
            let keys = ["components", C::NAME];
            let component: C = file.read_part(json, &keys)?;
            component
                .check()
                .map_err(|message| file.problem(&keys, message).within(format!("`{}`", C::NAME)))?;
            Ok(Box::new(move |world, object| component.attach(world, object)))
        };
        Self { name: C::NAME, requires: C::REQUIRES, read }
    }
}

enum Part {
    Engine(Attach),
    /// Its fields go by name, since the mod may be loaded again with others.
    Mod {
        table: usize,
        fields: Vec<(String, Value)>,
    },
    /// Its mod is not running on this side, so nothing knows its fields.
    Dormant,
}

pub struct Prototype {
    pub name: String,
    parts: Vec<(String, Part)>,
}

impl Prototype {
    /// `components` is the blueprint's own, merged over those of its bases.
    pub fn new<G: 'static>(
        name: &str,
        components: &Json,
        file: &JsonFile,
        world: &World,
        mods: &Host<G>,
    ) -> Result<Self, Problem> {
        let engine = &world.blueprints.engine_components;
        let mut parts = Vec::new();
        for kind in engine {
            let Some(json) = components.get(kind.name) else { continue };
            if let Some(missing) =
                kind.requires.iter().find(|required| components.get(required).is_none())
            {
                return Err(file.problem(
                    &["components", kind.name],
                    format!("`{}` needs a `{missing}`", kind.name),
                ));
            }
            parts.push((kind.name.to_owned(), Part::Engine((kind.read)(json, file)?)));
        }
        for (key, json) in components.as_object().into_iter().flatten() {
            if engine.iter().any(|kind| kind.name == key) {
                continue;
            }
            let owner = key.rsplit_once('.').and_then(|(mod_id, _)| mods.find(mod_id));
            let part = match world.components.find(key) {
                Some(table) => Part::Mod {
                    table,
                    fields: read_fields(&world.components.0[table], key, json, file)?,
                },
                None if owner.is_some_and(|owner| !mods.is_running(owner)) => Part::Dormant,
                None => {
                    let defined = world.components.0.iter().map(|table| table.name.as_str());
                    let similar =
                        suggestion(key, engine.iter().map(|kind| kind.name).chain(defined));
                    return Err(file.problem(
                        &["components", key],
                        format!("there is no component `{key}`{similar}"),
                    ));
                }
            };
            parts.push((key.clone(), part));
        }
        Ok(Self { name: name.to_owned(), parts })
    }

    /// One with no components.
    pub fn bare(name: String) -> Self {
        Self { name, parts: Vec::new() }
    }

    pub fn component_names(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().map(|(name, _)| name.as_str())
    }

    pub fn attach(&self, world: &mut World, object: Object) {
        for (_, part) in &self.parts {
            if let Part::Engine(attach) = part {
                attach(world, object);
            }
        }
        self.attach_rows(world, object);
    }

    /// Gives an object those components of mods that it does not have yet.
    pub fn attach_rows(&self, world: &mut World, object: Object) {
        for (_, part) in &self.parts {
            if let Part::Mod { table, fields } = part {
                let table = &mut world.components.0[*table];
                let row = table.row_with(fields.iter().map(|(name, value)| (name, value)));
                table.rows.entry(object).or_insert(row);
            }
        }
    }
}

fn read_fields(
    table: &Table,
    key: &str,
    json: &Json,
    file: &JsonFile,
) -> Result<Vec<(String, Value)>, Problem> {
    let not_an_object =
        || file.problem(&["components", key], format!("`{key}` must be an object of fields"));
    let mut fields = Vec::new();
    for (field, json) in json.as_object().ok_or_else(not_an_object)? {
        let problem = |message: String| file.problem(&["components", key, field], message);
        let names = || table.fields.iter().map(|field| field.name.as_str());
        let index = names().position(|name| name == field);
        let index = index.ok_or_else(|| {
            problem(format!("`{key}` has no field `{field}`{}", suggestion(field, names())))
        })?;
        let value = table.defaults[index].parse_like(json);
        fields
            .push((field.clone(), value.map_err(|why| problem(format!("`{key}.{field}` {why}")))?));
    }
    Ok(fields)
}
