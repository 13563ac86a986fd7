//! `mod.json`.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value};
use towbar_abi::Side;

use crate::files::names::check_title;
use crate::text::{fold, is_active, suggestion};
use crate::{
    Command, JsonFile, Problem, Setting, Version, VersionRange, commands, limits, settings,
};

const KEYS: [&str; 23] = [
    "$schema",
    "id",
    "name",
    "author",
    "version",
    "url",
    "description",
    "license",
    "tags",
    "env_version",
    "sdk_version",
    "game",
    "dependencies",
    "optional_dependencies",
    "conflicts",
    "load_after",
    "load_before",
    "sides",
    "capabilities",
    "limits",
    "settings",
    "commands",
    "simd",
];
const LIMIT_KEYS: [&str; 2] = ["fuel", "memory_mib"];

/// More unknown keys than this are not worth listing.
const WARNINGS: usize = 20;

/// What a mod says about itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Manifest {
    /// What other mods and commands call it. Ids are compared without letter case.
    pub id: String,
    /// What players call it.
    pub name: String,
    /// Who made it.
    pub author: Option<String>,
    /// Its version.
    pub version: Version,
    /// Its home page.
    pub url: Option<String>,
    /// What it does.
    pub description: Option<String>,
    /// The terms on which it may be used, such as `MIT`.
    pub license: Option<String>,
    /// Words to find it by, in lower case.
    pub tags: Vec<String>,
    /// The version of the game's API that it needs.
    pub env_version: u32,
    /// The game that it is for.
    pub game: Option<String>,
    /// The mods that must load before it.
    pub dependencies: Vec<(String, VersionRange)>,
    /// The mods that it works with if they are there.
    pub optional_dependencies: Vec<(String, VersionRange)>,
    /// The mods that it cannot run with.
    pub conflicts: Vec<(String, VersionRange)>,
    /// The mods that it would rather follow.
    pub load_after: Vec<String>,
    /// The mods that it would rather precede.
    pub load_before: Vec<String>,
    /// The sides on which it has an instance.
    pub sides: Vec<Side>,
    /// The guarded parts of the API that it uses.
    pub capabilities: Vec<String>,
    /// The fuel a tick that it asks for, in place of the game's default.
    pub fuel: Option<u64>,
    /// The memory that it asks for, in place of the game's default.
    pub memory_mib: Option<u32>,
    /// What the player can choose.
    pub settings: Arc<[Setting]>,
    /// What can be typed into the game's console.
    pub commands: Arc<[Command]>,
    /// Whether its project is built with SIMD. A host goes by the module itself.
    pub simd: bool,
    pub(crate) has_typed_id: bool,
    unknown_keys: Vec<Problem>,
    file: JsonFile,
}

/// A `null` counts as a key that was left out.
#[derive(Deserialize)]
#[serde(expecting = "an object, as in {\"version\": \"1.0\"}")]
struct Typed {
    id: Option<String>,
    name: Option<String>,
    author: Option<String>,
    version: Option<Value>,
    url: Option<String>,
    description: Option<String>,
    env_version: Option<Value>,
    sdk_version: Option<Value>,
    game: Option<String>,
    dependencies: Option<Ranges>,
    optional_dependencies: Option<Ranges>,
    conflicts: Option<Ranges>,
    load_after: Option<Vec<String>>,
    load_before: Option<Vec<String>>,
    sides: Option<Vec<TypedSide>>,
    capabilities: Option<Vec<String>>,
    limits: Option<BTreeMap<String, Value>>,
    settings: Option<Map<String, Value>>,
    commands: Option<Map<String, Value>>,
    simd: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "an object such as {\"lib\": \">=1.0\"}, or a list of ids")]
enum Ranges {
    ById(Map<String, Value>),
    /// Of any version.
    Ids(Vec<String>),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum TypedSide {
    Server,
    Client,
}

impl Manifest {
    /// A JSON Schema of `mod.json`, for editors.
    pub const JSON_SCHEMA: &str = include_str!("mod.schema.json");

    /// Reads a manifest. One that gives no id takes `folder_name`.
    pub fn read(mut file: JsonFile, folder_name: &str) -> Result<Self, Problem> {
        if !file.value().is_object() {
            return Err(file.problem(&[], "a manifest is an object, as in {\"version\": \"1.0\"}"));
        }
        for key in [
            "dependencies",
            "optional_dependencies",
            "conflicts",
            "load_after",
            "load_before",
            "capabilities",
        ] {
            let list = &file.value()[key];
            if list.as_array().map(Vec::len).or(list.as_object().map(Map::len))
                > Some(limits::LISTED)
            {
                return Err(file
                    .problem(&[key], format!("`{key}` has more than {} entries", limits::LISTED)));
            }
        }
        let typed: Typed = file.read()?;
        let id = typed.id.as_deref().unwrap_or(folder_name).trim().to_owned();
        // An id names files, so it must be a file name on every system.
        check_title(&id, limits::ID_LENGTH)
            .map_err(|why| file.problem(&["id"], format!("the id `{id}` {why}")))?;
        let Some(version) = &typed.version else {
            let keys = file.value().as_object().into_iter().flat_map(Map::keys).map(String::as_str);
            let help = match crate::text::nearest("version", keys).filter(|&key| key != "version") {
                Some(slip) => format!("rename `{slip}` to `version`"),
                None => "add \"version\": \"1.0\"".to_owned(),
            };
            return Err(file.problem(&[], "the manifest has no `version`").help(help));
        };
        let env_version = match (&typed.env_version, &typed.sdk_version) {
            (Some(value), _) => whole(&file, &["env_version"], value)?,
            (None, Some(value)) => whole(&file, &["sdk_version"], value)?,
            (None, None) => 1,
        };
        let ranges = |key: &str, given: Option<Ranges>| -> Result<Vec<_>, Problem> {
            let range =
                |(id, value): (String, Value)| Ok((id.clone(), parse(&file, &[key, &id], &value)?));
            let by_id = match given {
                Some(Ranges::ById(by_id)) => by_id,
                Some(Ranges::Ids(ids)) => ids.into_iter().map(|id| (id, "*".into())).collect(),
                None => Map::new(),
            };
            by_id.into_iter().map(range).collect()
        };
        let limit = |key: &str| typed.limits.as_ref()?.get(key).filter(|value| !value.is_null());
        let sides = typed.sides.unwrap_or(vec![TypedSide::Server, TypedSide::Client]);
        if sides.is_empty() {
            return Err(file.problem(&["sides"], "`sides` is empty, so the mod would run nowhere"));
        }
        let side =
            |side| if matches!(side, TypedSide::Server) { Side::Server } else { Side::Client };
        Ok(Self {
            name: typed.name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| id.clone()),
            id,
            has_typed_id: typed.id.is_some(),
            author: typed.author,
            version: parse(&file, &["version"], version)?,
            url: typed.url,
            description: typed.description,
            license: file.value()["license"].as_str().map(|it| it.trim().to_owned()),
            tags: tags(&file.value()["tags"]),
            env_version,
            game: typed.game,
            dependencies: ranges("dependencies", typed.dependencies)?,
            optional_dependencies: ranges("optional_dependencies", typed.optional_dependencies)?,
            conflicts: ranges("conflicts", typed.conflicts)?,
            load_after: typed.load_after.unwrap_or_default(),
            load_before: typed.load_before.unwrap_or_default(),
            sides: sides.into_iter().map(side).collect(),
            capabilities: typed.capabilities.unwrap_or_default(),
            fuel: limit("fuel").map(|it| whole(&file, &["limits", "fuel"], it)).transpose()?,
            memory_mib: limit("memory_mib")
                .map(|it| whole(&file, &["limits", "memory_mib"], it))
                .transpose()?,
            settings: settings::read_all(&file, &typed.settings.unwrap_or_default())?,
            commands: commands::read_all(&file, &typed.commands.unwrap_or_default())?,
            simd: typed.simd.unwrap_or(false),
            unknown_keys: unknown_keys(&mut file),
            file,
        })
    }

    /// Its capabilities that another lacks.
    pub fn capabilities_beyond(&self, other: &Self) -> Vec<&str> {
        let added = self.capabilities.iter().filter(|it| !other.capabilities.contains(it));
        added.map(String::as_str).collect()
    }

    /// Its `url`, if that is a web page and so is safe to open.
    pub fn link(&self) -> Option<&str> {
        let url = self.url.as_deref()?.trim();
        let (scheme, rest) = url.split_once("://")?;
        let is_web = ["http", "https"].iter().any(|web| web.eq_ignore_ascii_case(scheme));
        let is_plain =
            !rest.is_empty() && !rest.contains(|c: char| c.is_whitespace() || is_active(c));
        (is_web && is_plain).then_some(url)
    }

    /// The text of the file, comments and all.
    pub fn text(&self) -> &str {
        self.file.text()
    }

    /// A problem that points at the value under `keys` in the manifest.
    pub fn problem(&self, keys: &[&str], message: impl Into<String>) -> Problem {
        self.file.problem(keys, message).quoting(None)
    }

    /// Refuses a mod that names another game.
    pub fn check_game(&self, game: &str) -> Result<(), Problem> {
        self.game.iter().filter(|wanted| fold(wanted) != fold(game)).try_for_each(|wanted| {
            Err(self.problem(&["game"], format!("it is for the game {wanted}, not {game}")))
        })
    }

    /// A warning for each key that Towbar does not know.
    pub fn unknown_keys(&self) -> &[Problem] {
        &self.unknown_keys
    }
}

/// A list, or a text with commas. No other value keeps a mod from loading, since it can do without.
fn tags(given: &Value) -> Vec<String> {
    let texts = given.as_array().into_iter().flatten().chain([given]).filter_map(Value::as_str);
    let mut tags = Vec::new();
    for tag in texts.flat_map(|it| it.split(',')).map(|it| it.trim().to_lowercase()) {
        let is_new = tags.len() < limits::TAGS && !tag.is_empty() && !tags.contains(&tag);
        tags.extend(is_new.then_some(tag));
    }
    tags
}

fn unknown_keys(file: &mut JsonFile) -> Vec<Problem> {
    // This is the last use of the values, and a catalog holds thousands of manifests.
    let (root, file) = (&file.take_value(), &*file);
    let settings = root["settings"].as_object().into_iter().flatten();
    let commands = root["commands"].as_object().into_iter().flatten().flat_map(|(name, it)| {
        let arguments = it["arguments"].as_object().into_iter().flatten().map(move |(own, it)| {
            (it, vec!["commands", name, "arguments", own], &commands::ARGUMENT_KEYS[..])
        });
        [(it, vec!["commands", name], &commands::KEYS[..])].into_iter().chain(arguments)
    });
    let scopes = [(root, vec![], &KEYS[..]), (&root["limits"], vec!["limits"], &LIMIT_KEYS[..])]
        .into_iter()
        .chain(settings.map(|(name, it)| (it, vec!["settings", name], &settings::KEYS[..])))
        .chain(commands);
    let unknown = scopes.flat_map(|(object, path, known)| {
        let keys = object.as_object().into_iter().flat_map(Map::keys).map(String::as_str);
        keys.filter(|key| !known.contains(key)).map(move |key| {
            let message = format!("unknown key `{key}`{}", suggestion(key, known.iter().copied()));
            file.problem(&[&path[..], &[key]].concat(), message).quoting(None)
        })
    });
    let is_text = |it: &Value| it.is_null() || it.is_string();
    let is_list = root["tags"]
        .as_array()
        .is_some_and(|all| all.len() <= limits::TAGS && all.iter().all(Value::is_string));
    let unusable = [
        ("license", is_text(&root["license"]), "a text, such as \"MIT\"".to_owned()),
        (
            "tags",
            is_text(&root["tags"]) || is_list,
            format!("a list of up to {} texts", limits::TAGS),
        ),
    ];
    let unusable = unusable.into_iter().filter(|it| !it.1);
    let unusable = unusable.map(|(key, _, form)| {
        file.problem(&[key], format!("`{key}` should be {form}")).quoting(None)
    });
    unknown.chain(unusable).take(WARNINGS).collect()
}

/// Text, or a bare number exactly as it was typed: `1.10` is not `1.1`.
fn parse<T: FromStr<Err = String>>(
    file: &JsonFile,
    keys: &[&str],
    value: &Value,
) -> Result<T, Problem> {
    let text = value.as_str().unwrap_or_else(|| file.typed(keys));
    text.parse().map_err(|cause| file.problem(keys, cause))
}

/// A whole number above 0, also when it is written as `"2"`, `2.0` or `2e7`.
fn whole<T: TryFrom<u64>>(file: &JsonFile, keys: &[&str], value: &Value) -> Result<T, Problem> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    let whole = number.filter(|number| number.fract() == 0.0 && *number >= 1.0);
    whole.and_then(|number| T::try_from(number as u64).ok()).ok_or_else(|| {
        file.problem(
            keys,
            format!("`{}` must be a whole number above 0, not {value}", keys.join(".")),
        )
    })
}
