//! The function table as back ends use it, and matching a mod's names against it.

use std::collections::{BTreeSet, HashMap};

use towbar_abi::{Descriptor, Genre, Side};
use towbar_catalog::text::suggestion;
use towbar_catalog::{Problem, sha256};
use towbar_idl::{BUILT_IN, Values};

use super::{Api, Filling, Function, OlderHook, Release, Thunk, older};
use crate::call::Kind;

/// The fuel that any call to the host costs.
const CALL_FUEL: i64 = 40;

pub struct Entry<G> {
    pub thunk: Thunk<G>,
    pub tag: usize,
    pub fuel: i64,
    /// Its place among the table's [`Permission`]s.
    pub permission: usize,
    /// Set if the mod leaves out parameters that have defaults.
    pub filling: Option<&'static Filling>,
    /// The number of its raw parameters.
    pub slots: usize,
    /// A bit for each of them that has 64 bits.
    #[cfg_attr(not(any(feature = "luau", feature = "wasmtime")), expect(dead_code))]
    pub wide_params: u64,
    pub descriptor: Descriptor,
}

impl<G> Clone for Entry<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for Entry<G> {}

impl<G> Entry<G> {
    pub fn new(&Function { descriptor, thunk, tag }: &Function<G>, permission: usize) -> Self {
        let signature = descriptor.signature;
        Self {
            thunk,
            tag,
            fuel: CALL_FUEL + i64::from(descriptor.cost),
            permission,
            filling: None,
            slots: params(signature).count(),
            wide_params: wide_params(signature),
            descriptor,
        }
    }
}

pub(super) fn params(signature: &str) -> impl DoubleEndedIterator<Item = &str> {
    signature.split(')').next().unwrap_or_default().split(',').filter(|&param| param != "(")
}

/// A bit for each parameter of a wasm type that has 64 bits.
pub fn wide_params(signature: &str) -> u64 {
    params(signature).rev().fold(0, |bits, param| bits << 1 | u64::from(param.ends_with("64")))
}

/// What some functions ask of their caller. An instance works each out once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Permission {
    pub side: Option<Side>,
    pub capability: Option<&'static str>,
}

pub struct Table<G> {
    pub name: &'static str,
    pub version: u32,
    pub genre: Genre,
    pub apis: BTreeSet<&'static str>,
    /// The IDL files that are not built in, each after those that it uses.
    #[cfg_attr(not(feature = "luau"), expect(dead_code))]
    pub sources: Vec<String>,
    pub values: Values,
    /// A hash of the hooks' names, on which the gate's output depends.
    pub hook_names_hash: String,
    pub functions: Box<[Entry<G>]>,
    pub permissions: Vec<Permission>,
    /// In order of address, which is how a hook is found when it is called.
    pub hooks: Vec<&'static Descriptor>,
    /// For each of those, whether the game itself has declared it.
    pub is_games_own: Box<[bool]>,
    resources: Vec<(&'static Kind, Release<G>)>,
    functions_by_name: HashMap<(&'static str, &'static str), usize>,
    hooks_by_name: HashMap<String, usize>,
}

impl<G> Table<G> {
    pub fn new(mut api: Api<G>) -> Self {
        // The first is one that all have, so that a script can run on its mod's permissions.
        let mut permissions = vec![Permission { side: None, capability: None }];
        let functions = api.functions.iter().map(|function| {
            let Descriptor { side, capability, .. } = function.descriptor;
            let wanted = Permission { side, capability };
            let permission =
                permissions.iter().position(|known| *known == wanted).unwrap_or_else(|| {
                    permissions.push(wanted);
                    permissions.len() - 1
                });
            Entry::new(function, permission)
        });
        let functions: Box<[Entry<G>]> = functions.collect();
        api.hooks.sort_by_key(|&hook| std::ptr::from_ref(hook));
        let hook_names = BTreeSet::from_iter(api.hooks.iter().map(|hook| hook.hook_name()));
        let is_games_own = |hook: &&Descriptor| BUILT_IN.iter().all(|it| it.0 != hook.api);
        Self {
            genre: api.genre,
            is_games_own: api.hooks.iter().map(is_games_own).collect(),
            hook_names_hash: sha256(Vec::from_iter(hook_names).join(" ").as_bytes()),
            apis: functions
                .iter()
                .map(|it| it.descriptor.api)
                .chain(api.included)
                .collect::<BTreeSet<_>>(),
            functions_by_name: functions
                .iter()
                .map(|it| (it.descriptor.api, it.descriptor.name))
                .zip(0..)
                .collect(),
            hooks_by_name: api.hooks.iter().map(|hook| hook.hook_name()).zip(0..).collect(),
            values: Values::from_lines(api.values.iter().map(String::as_str)),
            sources: api.sources,
            name: api.name,
            version: api.version,
            hooks: api.hooks,
            resources: api.resources,
            functions,
            permissions,
        }
    }

    pub fn capabilities(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.permissions.iter().filter_map(|permission| permission.capability)
    }

    pub fn release(&self, game: &mut G, kind: &'static Kind, key: u64) {
        if let Some((_, release)) =
            self.resources.iter().find(|(known, _)| std::ptr::eq(*known, kind))
        {
            release(game, key);
        }
    }

    /// Whether a host on this side has what is declared for `only`.
    pub fn is_on(&self, side: Side, only: Option<Side>) -> bool {
        self.genre.has_one_side || only.is_none_or(|only| only == side)
    }

    /// Whether a host on this side ever calls a hook.
    pub fn calls(&self, side: Side, hook: &Descriptor) -> bool {
        self.is_on(side, hook.side) && !self.genre.lacks(hook.api, hook.name)
    }

    pub fn has_api(&self, api: &str) -> bool {
        self.apis.contains(api)
    }

    /// Whether an export claims to be a hook.
    pub fn is_hook(&self, export: &str) -> bool {
        export.contains('#') || self.hooks_by_name.contains_key(export)
    }

    /// The function that a mod imports as `field`. A wasm mod also gives its type.
    pub fn link_import(
        &self,
        api: &str,
        field: &str,
        signature: Option<&str>,
    ) -> Result<Entry<G>, Problem> {
        let (name, fingerprint) = split_fingerprint(field);
        let Some(&found) = self.functions_by_name.get(&(api, name)) else {
            return Err(self.unknown_import(api, name));
        };
        let what = || format!("import `{api}.{name}`");
        let mut entry = self.functions[found];
        if let Some(forms) = older::forms_from(&entry.descriptor, fingerprint, signature) {
            let (filling, mut descriptor) =
                (Filling::of(&entry.descriptor, &forms), entry.descriptor);
            (descriptor.fingerprint, descriptor.signature) =
                (forms[0].fingerprint, &filling.signature);
            let older =
                Entry::new(&Function::tagged(descriptor, entry.thunk, entry.tag), entry.permission);
            entry = Entry { filling: Some(filling), ..older };
        }
        compare(&entry.descriptor, fingerprint, signature, what).map(|()| entry)
    }

    /// The hook that a mod exports as `export`.
    pub fn link_hook(
        &self,
        export: &str,
        signature: Option<&str>,
    ) -> Result<(usize, Option<OlderHook>), Problem> {
        let (name, fingerprint) = split_fingerprint(export);
        let Some(&found) = self.hooks_by_name.get(name) else {
            let similar = self.similar_hook(name);
            return Err(Problem::new(format!("the game has no hook `{name}`{similar}")));
        };
        let what = || format!("hook `{name}`");
        match older::forms_from(self.hooks[found], fingerprint, signature).as_deref() {
            Some([form, ..]) => compare_types(signature, &form.signature, what)
                .map(|()| (found, Some(OlderHook::new(form)))),
            _ => compare(self.hooks[found], fingerprint, signature, what).map(|()| (found, None)),
        }
    }

    /// A suggestion, or nothing.
    pub fn similar_hook(&self, name: &str) -> String {
        suggestion(name, self.hooks_by_name.keys().map(String::as_str))
    }

    fn unknown_import(&self, api: &str, name: &str) -> Problem {
        let unknown = format!("the import `{api}.{name}` is unknown");
        if self.has_api(api) {
            let names = self.functions_by_name.keys().filter(|key| key.0 == api).map(|key| key.1);
            Problem::new(format!("{unknown} to this game{}", suggestion(name, names)))
        } else if api.starts_with("wasi") {
            Problem::new(format!("the import `{api}.{name}` is from WASI, which mods do not have"))
                .help("build for wasm32-unknown-unknown, and use the core API for logs, time and files")
        } else {
            Problem::new(format!(
                "{unknown}: the game's APIs are {}",
                Vec::from_iter(self.apis.iter().copied()).join(", ")
            ))
        }
    }
}

fn split_fingerprint(name: &str) -> (&str, Option<&str>) {
    name.split_once('#').map_or((name, None), |(name, fingerprint)| (name, Some(fingerprint)))
}

fn compare(
    game: &Descriptor,
    fingerprint: Option<&str>,
    signature: Option<&str>,
    what: impl Fn() -> String,
) -> Result<(), Problem> {
    let expected = format!("{:08x}", game.fingerprint);
    if let Some(found) = fingerprint.filter(|found| *found != expected) {
        let message = format!(
            "the {} has changed: its fingerprint is {found}, and the game's is {expected}",
            what()
        );
        return Err(Problem::new(message).help("build the mod again for this version of the game"));
    }
    compare_types(signature, game.signature, what)
}

/// Native code has no type to give.
pub fn compare_types(
    found: Option<&str>,
    expected: &str,
    what: impl Fn() -> String,
) -> Result<(), Problem> {
    let refusal = |found| format!("the {} has the type {found}, but must have {expected}", what());
    found.filter(|&found| found != expected).map_or(Ok(()), |it| Err(Problem::new(refusal(it))))
}
