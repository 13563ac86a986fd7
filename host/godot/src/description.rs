//! A game's `game.json` and its IDL, as the addon's scripts need them: to find each function's method,
//! and in the editor.

use std::path::Path;

use godot::classes::FileAccess;
use godot::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};
use towbar::catalog::JsonFile;
use towbar_codegen::lower::Role;
use towbar_codegen::model::{Field, Type, TypeId};
use towbar_codegen::{Idl, Methods};

use crate::schema::functions;
use crate::values::{from_json, script_type};

/// The keys that matter within the game. The others are for the `towbar` command.
#[derive(Deserialize)]
#[serde(expecting = "an object with `id` and `idl`")]
struct GameFile {
    id: String,
    idl: Paths,
    packs: Option<Paths>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a path, or a list of paths")]
enum Paths {
    One(String),
    Several(Vec<String>),
}

pub struct Described {
    pub id: String,
    pub idl: Idl,
    pub packs: Vec<String>,
    /// All of its `game.json`.
    pub file: JsonFile,
}

/// A game's description, or what is wrong with it.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub struct TowbarDescription {
    pub read: Result<Described, Vec<Value>>,
}

impl Paths {
    fn into_list(self) -> Vec<String> {
        match self {
            Self::One(path) => vec![path],
            Self::Several(paths) => paths,
        }
    }
}

/// An exported game has its files in an archive of Godot's.
fn fetch(path: &Path) -> Option<Vec<u8>> {
    let path = GString::from(path.to_str()?).simplify_path();
    FileAccess::file_exists(&path).then(|| FileAccess::get_file_as_bytes(&path).to_vec())
}

fn read(path: &str) -> Result<Described, Vec<Value>> {
    let error = |line: Option<usize>, message: String| {
        vec![json!({ "path": path, "line": line.unwrap_or(1), "message": message })]
    };
    let bytes = fetch(path.as_ref()).ok_or_else(|| error(None, "there is no such file".into()))?;
    let parsed = JsonFile::parse(path, &bytes).and_then(|it| Ok((it.read()?, it)));
    let (GameFile { id, idl, packs }, file) = parsed.map_err(|problem| {
        let line = problem
            .place()
            .and_then(|place| place.strip_prefix(path)?.split(':').nth(1)?.parse().ok());
        error(
            line,
            problem.message().to_owned()
                + &problem.next_step().map(|it| format!(": {it}")).unwrap_or_default(),
        )
    })?;
    let folder = GString::from(path).get_base_dir();
    let paths =
        idl.into_list().into_iter().map(|name| folder.path_join(&name).simplify_path().to_string());
    let idl = Idl::load_all_by(Some(fetch), paths).map_err(|errors| match errors.places() {
        [] => error(None, errors.to_string().trim_start_matches("error: ").into()),
        places => places
            .iter()
            .map(|it| json!({ "path": it.path, "line": it.line, "message": it.summary }))
            .collect(),
    })?;
    Ok(Described { id, idl, packs: packs.map(Paths::into_list).unwrap_or_default(), file })
}

fn methods(idl: &Idl) -> Methods {
    Methods::new(idl.abi(), &Vec::from_iter(1..idl.abi().apis.len()))
}

#[godot_api]
impl TowbarDescription {
    /// Reads a `game.json` and its IDL files.
    #[func]
    fn open(path: String) -> Gd<Self> {
        Gd::from_object(Self { read: read(&path) })
    }

    /// Each has a `path`, a `line` and a `message`.
    #[func]
    fn get_errors(&self) -> Variant {
        from_json(&self.read.as_ref().err().cloned().unwrap_or_default().into())
    }

    #[func]
    fn get_id(&self) -> String {
        self.read.as_ref().map(|it| it.id.clone()).unwrap_or_default()
    }

    /// All of its `game.json`.
    #[func]
    fn get_json(&self) -> VarDictionary {
        self.read
            .as_ref()
            .ok()
            .and_then(|it| from_json(it.file.value()).try_to().ok())
            .unwrap_or_default()
    }

    /// The IDL files that were read.
    #[func]
    fn get_paths(&self) -> PackedStringArray {
        let paths = self.read.iter().flat_map(|it| it.idl.paths());
        paths.map(|path| GString::from(&path.display().to_string()).simplify_path()).collect()
    }

    /// The functions that a game writes.
    #[func]
    fn get_functions(&self) -> Variant {
        let Ok(Described { idl, .. }) = &self.read else { return VarArray::new().to_variant() };
        let (model, methods) = (&idl.abi().model, methods(idl));
        let param = |it: &Field| json!({ "name": it.name, "type": script_type(model, &it.ty) });
        let written = functions(idl.abi()).enumerate().filter(|(_, (_, group, import))| {
            import.role == Role::Declared && group.channel.is_none() && !import.is_of_host()
        });
        from_json(&Value::from_iter(written.map(|(index, (api, group, import))| {
            let function = &import.function;
            json!({
                "index": index,
                "name": import.name,
                "method": methods.of(api, import),
                "member": function.property.as_ref().unwrap_or(&function.name),
                "is_property": function.property.is_some(),
                "receiver": if function.has_receiver { &group.name } else { "" },
                "params": Value::from_iter(function.signature.params.iter().map(param)),
                "result": function.signature.result.as_ref().map_or("void".into(), |ty| script_type(model, ty)),
                "docs": function.about.docs,
            })
        })))
    }

    /// The classes and resources.
    #[func]
    fn get_classes(&self) -> Variant {
        let Ok(Described { idl, .. }) = &self.read else { return VarArray::new().to_variant() };
        let (model, methods) = (&idl.abi().model, methods(idl));
        let groups = idl
            .abi()
            .apis
            .iter()
            .enumerate()
            .skip(1)
            .flat_map(|(api, it)| it.groups.iter().map(move |it| (api, it)));
        let class = |(api, group): (usize, &towbar_codegen::lower::Group)| {
            let id: TypeId = group.ty.filter(|&id| model.is_handle(&Type::Named(id)))?;
            let release = if model.base(id).is_none() {
                methods.implied(api, group, Role::Release)
            } else {
                ""
            };
            Some(
                json!({ "index": id.0, "name": group.name, "test": methods.implied(api, group, Role::Cast), "release": release }),
            )
        };
        from_json(&groups.filter_map(class).collect())
    }
}
