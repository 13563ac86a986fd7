//! The function table as back ends use it, and matching a mod's names against it.

use std::collections::{BTreeSet, HashMap};

use towbar_abi::{Descriptor, Side};
use towbar_catalog::Problem;
use towbar_catalog::text::suggestion;

use super::{Api, Release, Thunk};
use crate::call::Kind;

/// The fuel that any call to the host costs.
const CALL_FUEL: i64 = 40;

pub struct Entry<G> {
    pub thunk: Thunk<G>,
    pub tag: usize,
    pub fuel: i64,
    /// Its place among the table's [`Permission`]s.
    pub permission: usize,
    /// The number of its raw parameters.
    pub slots: usize,
    pub descriptor: Descriptor,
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
    pub functions: Box<[Entry<G>]>,
    pub permissions: Vec<Permission>,
    /// In order of address, which is how a hook is found when it is called.
    pub hooks: Vec<&'static Descriptor>,
    resources: Vec<(&'static Kind, Release<G>)>,
    functions_by_name: HashMap<(&'static str, &'static str), usize>,
    hooks_by_name: HashMap<String, usize>,
}

impl<G> Table<G> {
    pub fn new(mut api: Api<G>) -> Self {
        // The first is one that all have, so that a script can run on its mod's permissions.
        let mut permissions = vec![Permission { side: None, capability: None }];
        let functions = api.functions.iter().map(|function| {
            let descriptor @ Descriptor { side, capability, signature, .. } = function.descriptor;
            let wanted = Permission { side, capability };
            let permission =
                permissions.iter().position(|known| *known == wanted).unwrap_or_else(|| {
                    permissions.push(wanted);
                    permissions.len() - 1
                });
            let slots = if signature.starts_with("()") { 0 } else { signature.split(',').count() };
            Entry {
                thunk: function.thunk,
                tag: function.tag,
                fuel: CALL_FUEL + i64::from(descriptor.cost),
                permission,
                slots,
                descriptor,
            }
        });
        let functions: Box<[Entry<G>]> = functions.collect();
        api.hooks.sort_by_key(|&hook| std::ptr::from_ref(hook));
        Self {
            functions_by_name: functions
                .iter()
                .map(|it| (it.descriptor.api, it.descriptor.name))
                .zip(0..)
                .collect(),
            hooks_by_name: api.hooks.iter().map(|hook| hook.hook_name()).zip(0..).collect(),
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

    /// The function that a mod imports as `field`. A wasm mod also gives its type.
    pub fn link_import(
        &self,
        api: &str,
        field: &str,
        signature: Option<&str>,
    ) -> Result<usize, Problem> {
        let (name, fingerprint) = split_fingerprint(field);
        let Some(&found) = self.functions_by_name.get(&(api, name)) else {
            return Err(self.unknown_import(api, name));
        };
        let what = || format!("import `{api}.{name}`");
        compare(&self.functions[found].descriptor, fingerprint, signature, what).map(|()| found)
    }

    /// The hook that a mod exports as `export`, or none if that does not claim to be a hook.
    pub fn link_hook(
        &self,
        export: &str,
        signature: Option<&str>,
    ) -> Result<Option<usize>, Problem> {
        let (name, fingerprint) = split_fingerprint(export);
        match (self.hooks_by_name.get(name), fingerprint) {
            (Some(&found), _) => {
                compare(self.hooks[found], fingerprint, signature, || format!("hook `{name}`"))
                    .map(|()| Some(found))
            }
            (None, Some(_)) => Err(Problem::new(format!(
                "the game has no hook `{name}`{}",
                self.similar_hook(name)
            ))),
            (None, None) => Ok(None),
        }
    }

    /// A suggestion, or nothing.
    pub fn similar_hook(&self, name: &str) -> String {
        suggestion(name, self.hooks_by_name.keys().map(String::as_str))
    }

    fn unknown_import(&self, api: &str, name: &str) -> Problem {
        let unknown = format!("the import `{api}.{name}` is unknown");
        let apis: BTreeSet<&str> = self.functions_by_name.keys().map(|key| key.0).collect();
        if apis.contains(api) {
            let names = self.functions_by_name.keys().filter(|key| key.0 == api).map(|key| key.1);
            Problem::new(format!("{unknown} to this game{}", suggestion(name, names)))
        } else if api.starts_with("wasi") {
            Problem::new(format!("the import `{api}.{name}` is from WASI, which mods do not have"))
                .help("build for wasm32-unknown-unknown, and use the core API for logs, time and files")
        } else {
            Problem::new(format!(
                "{unknown}: the game's APIs are {}",
                Vec::from_iter(apis).join(", ")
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
    match signature.filter(|found| *found != game.signature) {
        Some(found) => Err(Problem::new(format!(
            "the {} has the type {found}, but must have {}",
            what(),
            game.signature
        ))),
        None => Ok(()),
    }
}
