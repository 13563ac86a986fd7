//! A game's function table, as generated code builds it.

mod core;
mod older;
mod table;

use towbar_abi::{Descriptor, Genre, Result};

use crate::call::{Args, Crossing, Handled, Kind};
pub(crate) use older::{DEFAULTS, Filling, OlderHook};
pub(crate) use table::{Entry, Permission, Table, compare_types, wide_params};

type Thunk<G> = fn(&mut Crossing<'_, G>, &mut Args<'_>) -> Result<()>;
type Release<G> = Box<dyn Fn(&mut G, u64) + Send + Sync>;

/// All that a game of type `G` offers its mods. The generated `api()` function makes one.
///
/// ```
/// // With no IDL file of its own, a game offers the core API alone.
/// let api: towbar::Api<()> = towbar::idl::api();
/// assert!(api.functions().any(|function| function.name == "log.info"));
/// ```
pub struct Api<G> {
    name: &'static str,
    version: u32,
    genre: Genre,
    included: Vec<&'static str>,
    functions: Vec<Function<G>>,
    hooks: Vec<&'static Descriptor>,
    resources: Vec<(&'static Kind, Release<G>)>,
    /// Its constants and members, each as `name=value`.
    values: Vec<String>,
    /// The IDL files that are not built in, each after those that it uses.
    sources: Vec<String>,
}

/// A descriptor, and the thunk that checks a call's arguments and passes them to the game.
#[doc(hidden)]
pub struct Function<G> {
    descriptor: Descriptor,
    thunk: Thunk<G>,
    tag: usize,
}

impl<G> Function<G> {
    pub const fn new(descriptor: Descriptor, thunk: Thunk<G>) -> Self {
        Self::tagged(descriptor, thunk, 0)
    }

    pub const fn tagged(descriptor: Descriptor, thunk: Thunk<G>, tag: usize) -> Self {
        Self { descriptor, thunk, tag }
    }
}

impl<G: 'static> Api<G> {
    #[doc(hidden)]
    pub fn new(name: &'static str, version: u32, functions: &[Function<G>]) -> Self {
        let functions = functions.iter().map(|it| Function { ..*it }).collect();
        Self {
            name,
            version,
            genre: Genre::default(),
            included: vec![name],
            functions,
            hooks: Vec::new(),
            resources: Vec::new(),
            values: Vec::new(),
            sources: Vec::new(),
        }
    }

    /// An API that mods can be checked against, but not run on: every call is refused.
    pub fn described(
        name: &'static str,
        version: u32,
        functions: &[Descriptor],
        hooks: &'static [Descriptor],
    ) -> Self {
        let refuse: Thunk<G> = |_, _| Err("this API is only a description".into());
        let functions: Vec<_> =
            functions.iter().map(|&descriptor| Function::new(descriptor, refuse)).collect();
        Self { hooks: hooks.iter().collect(), ..Self::new(name, version, &functions) }
    }

    /// Adds what `used` has and this does not.
    #[doc(hidden)]
    pub fn include(&mut self, used: Self) {
        let is_new = |api: &str| !self.included.contains(&api);
        self.functions.extend(used.functions.into_iter().filter(|it| is_new(it.descriptor.api)));
        self.hooks.extend(used.hooks.into_iter().filter(|hook| is_new(hook.api)));
        self.resources.extend(used.resources);
        self.included.extend(used.included);
        self.values.extend(used.values);
        self.sources.extend(used.sources);
    }

    /// Adds an IDL file, after those that it uses. Script mods have no bindings, so the host reads it for them.
    pub fn add_source(&mut self, lines: &[impl AsRef<str>]) {
        self.sources.push(Vec::from_iter(lines.iter().map(AsRef::as_ref)).join("\n"));
    }

    /// Adds constants and members, each as `name=value`. A mod that was built with others is refused.
    pub fn add_values(&mut self, lines: &[impl AsRef<str>]) {
        self.values.extend(lines.iter().map(|line| line.as_ref().to_owned()));
    }

    /// Says what kind of game it is for, as generated bindings do.
    pub fn set_genre(&mut self, genre: Genre) {
        self.genre = genre;
    }

    #[doc(hidden)]
    pub fn add_hook(&mut self, hook: &'static Descriptor) {
        self.hooks.push(hook);
    }

    #[doc(hidden)]
    pub fn add_resource<R: Handled + 'static>(&mut self, release: fn(&mut G, R)) {
        self.add_kind(R::kind(), Box::new(move |game, key| release(game, R::from_key(key))));
    }

    #[doc(hidden)]
    pub fn add_kind(&mut self, resource: &'static Kind, release: Release<G>) {
        self.resources.push((resource, release));
    }

    /// The name of the game's own API.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its version, which a manifest's `env_version` is compared with.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Every function, of this API and of those that it uses.
    pub fn functions(&self) -> impl Iterator<Item = &Descriptor> {
        self.functions.iter().map(|function| &function.descriptor)
    }
}
