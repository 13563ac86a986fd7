//! The operations of `towbar scene patch`. One on an object of another file becomes an override.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use towbar::catalog::text::suggestion;
use towbar::catalog::{JsonEditor, JsonFile, Problem};

#[derive(Deserialize)]
#[serde(
    tag = "op",
    rename_all = "lowercase",
    deny_unknown_fields,
    expecting = "an operation, with `op`"
)]
enum Operation {
    Add { entity: Map<String, Value> },
    Remove { id: Value },
    Set { id: Value, path: String, value: Value },
    Unset { id: Value, path: String },
}

struct Draft {
    scene: Value,
    /// That of each of its `entities`.
    ids: Vec<String>,
    /// Every object as the scene was, with all its fields.
    objects: Vec<Value>,
}

fn text(id: &Value) -> String {
    id.as_str().map_or_else(|| id.to_string(), str::to_owned)
}

pub fn apply(
    batch: &JsonFile,
    editor: &mut JsonEditor,
    objects: Vec<Value>,
) -> Result<(), Problem> {
    let scene = editor.value().clone();
    let mut ids = Vec::from_iter(
        scene["entities"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|it| text(it.get("id").unwrap_or(&it["name"]))),
    );
    for object in &objects {
        object["entity"]
            .as_u64()
            .into_iter()
            .for_each(|place| ids[place as usize] = text(&object["id"]));
    }
    let mut draft = Draft { scene, ids, objects };
    for (place, operation) in batch.read::<Vec<Operation>>()?.into_iter().enumerate() {
        // A removal is laid in by itself, so that the comments around it stay with their entities.
        let is_removal = matches!(operation, Operation::Remove { .. });
        if is_removal {
            draft.pin_ids();
            editor.set(draft.scene.clone());
        }
        draft.apply(operation).map_err(|why| batch.problem(&[&place.to_string()], why))?;
        if is_removal {
            editor.set(draft.scene.clone());
        }
    }
    editor.set(draft.scene);
    Ok(())
}

impl Draft {
    fn apply(&mut self, operation: Operation) -> Result<(), String> {
        match operation {
            Operation::Add { mut entity } => {
                let name = text(entity.get("name").ok_or("an entity needs a `name`")?);
                let numbered = (1..)
                    .map(|count| if count == 1 { name.clone() } else { format!("{name}~{count}") });
                let free = || {
                    numbered
                        .into_iter()
                        .find(|id| !self.ids.contains(id) && self.object(id).is_none())
                };
                let id = entity.get("id").map(text).or_else(free).unwrap_or_default();
                if id != name {
                    entity.entry("id").or_insert(id.as_str().into());
                }
                self.ids.push(id);
                set(&mut self.scene, &["entities".into(), "-".into()], entity.into(), &Value::Null)
            }
            Operation::Remove { id } => self.remove(&text(&id)),
            Operation::Set { id, path, value } => {
                let (id, keys) = (text(&id), keys(&path)?);
                if keys[0] == "name" || keys[0] == "id" {
                    self.pin_ids();
                }
                let place = self.ids.iter().position(|own| *own == id);
                match (place, &*keys[0]) {
                    (Some(place), "name") => self.pin(place),
                    (Some(place), "id") => self.ids[place] = text(&value),
                    _ => {}
                }
                let home = place.map_or_else(
                    || self.home(&id),
                    |place| Ok(vec!["entities".into(), place.to_string()]),
                )?;
                let known = self.object(&id).cloned().unwrap_or_default();
                set(reach(&mut self.scene, &home)?, &keys, value, &known)
            }
            Operation::Unset { id, path } => {
                let way = [self.home(&text(&id))?, keys(&path)?].concat();
                unset(&mut self.scene, &way)
                    .ok_or_else(|| format!("this file gives `{}` nothing at `{path}`", text(&id)))
            }
        }
    }

    fn object(&self, id: &str) -> Option<&Value> {
        self.objects.iter().find(|object| object["id"] == id)
    }

    fn pin(&mut self, place: usize) {
        if let Some(entity) = self.scene["entities"][place].as_object_mut() {
            entity.entry("id").or_insert(self.ids[place].as_str().into());
        }
    }

    /// An id such as `Door~2` would otherwise change with the other doors.
    fn pin_ids(&mut self) {
        for place in 0..self.ids.len() {
            if self.scene["entities"][place]["name"] != self.ids[place] {
                self.pin(place);
            }
        }
    }

    /// The keys under which this file says what it has to say of an object.
    fn home(&self, id: &str) -> Result<Vec<String>, String> {
        let (outer, inner) =
            id.split_once('/').map_or((id, None), |(outer, inner)| (outer, Some(inner)));
        let way = match (self.ids.iter().position(|own| own == outer), inner) {
            (Some(place), None) => vec!["entities".into(), place.to_string()],
            (Some(place), Some(inner)) => {
                vec!["entities".into(), place.to_string(), "overrides".into(), inner.into()]
            }
            _ if id.is_empty() => Vec::new(),
            _ if self.object(id).is_some() || self.scene["overrides"].get(id).is_some() => {
                vec!["overrides".into(), id.into()]
            }
            _ => {
                let ids = self.objects.iter().filter_map(|object| object["id"].as_str());
                let named = self.objects.iter().find(|object| object["name"] == id);
                let similar = named.map_or_else(
                    || suggestion(id, ids),
                    |it| format!("; the one of that name has the id {}", it["id"]),
                );
                return Err(format!("there is no object with the id `{id}`{similar}"));
            }
        };
        Ok(way)
    }

    /// The entities below it go too.
    fn remove(&mut self, id: &str) -> Result<(), String> {
        let home = self.home(id)?;
        if home.is_empty() {
            return Err("the file's own object cannot be removed".into());
        }
        let parent = |id: &String| {
            self.object(id).and_then(|object| object["parent"].as_str().map(str::to_owned))
        };
        let is_below = |own: &String| {
            std::iter::successors(Some(own.clone()), parent).any(|above| above == id)
        };
        let gone =
            Vec::from_iter((0..self.ids.len()).rev().filter(|&place| is_below(&self.ids[place])));
        if !self.ids.iter().any(|own| own == id) {
            set(&mut self.scene, &home, Value::Null, &Value::Null)?;
        }
        for place in gone {
            let id = self.ids.remove(place);
            self.objects.retain(|object| object["id"] != id);
            unset(&mut self.scene, &["entities".into(), place.to_string()]);
        }
        Ok(())
    }
}

fn keys(path: &str) -> Result<Vec<String>, String> {
    let keys = path
        .strip_prefix('/')
        .ok_or_else(|| format!("`{path}` is not a JSON pointer such as /transform/position"))?;
    Ok(keys.split('/').map(|key| key.replace("~1", "/").replace("~0", "~")).collect())
}

/// Makes the objects on the way that are not there.
fn reach<'v>(from: &'v mut Value, keys: &[String]) -> Result<&'v mut Value, String> {
    keys.iter().try_fold(from, |value, key| {
        if value.is_null() {
            *value = if key == "-" { json!([]) } else { json!({}) };
        }
        match value {
            Value::Object(map) => Ok(map.entry(key).or_insert(Value::Null)),
            Value::Array(items) => {
                items.extend((key == "-").then_some(Value::Null));
                let place = if key == "-" { Some(items.len() - 1) } else { key.parse().ok() };
                place
                    .and_then(|place| items.get_mut(place))
                    .ok_or_else(|| format!("the list has no item `{key}`"))
            }
            other => Err(format!("there is no `{key}` within {other}")),
        }
    })
}

/// To change one item of a list that the file leaves to another, it must give the list whole.
fn set(
    mut target: &mut Value,
    keys: &[String],
    value: Value,
    mut known: &Value,
) -> Result<(), String> {
    let is_added_to = ["classes", "connections"].contains(&keys[0].as_str());
    for key in keys {
        if target.is_null() && known.is_array() && !is_added_to {
            target.clone_from(known);
        }
        (target, known) = (reach(target, std::slice::from_ref(key))?, &known[key]);
    }
    *target = value;
    Ok(())
}

/// An override that has nothing left in it goes too.
fn unset(from: &mut Value, keys: &[String]) -> Option<()> {
    match (from, keys) {
        (Value::Object(map), [key]) => map.shift_remove(key).map(drop),
        (Value::Array(items), [key]) => {
            key.parse().ok().filter(|&place| place < items.len()).map(|it| drop(items.remove(it)))
        }
        (Value::Array(items), [key, rest @ ..]) => {
            unset(items.get_mut(key.parse::<usize>().ok()?)?, rest)
        }
        (Value::Object(map), [key, rest @ ..]) => {
            unset(map.get_mut(key)?, rest)?;
            if let Some(Value::Object(overrides)) = map.get_mut(key).filter(|_| key == "overrides")
            {
                overrides.retain(|_, change| {
                    *change != json!({}) && *change != json!({ "transform": {} })
                });
            }
            Some(())
        }
        _ => None,
    }
}
