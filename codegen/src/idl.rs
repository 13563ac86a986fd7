//! A checked IDL file, and what can be made from it.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use towbar_abi::{CORE_API, Descriptor, Genre};
use towbar_idl::Values;

use crate::diagnostics::Errors;
use crate::files::Files;
use crate::lower::{self, Abi, text_of};
use crate::model::{Api, Origin, Rules};
use crate::source_words::SourceWords;
use crate::sources::{Fetch, Loader, ModIdl};
use crate::{Change, OUTPUTS, check, diff, emit, sdk, used_values};

/// An IDL file without errors, together with the APIs that it uses.
///
/// ```
/// use towbar_codegen::Idl;
///
/// let old = Idl::parse("bell.idl", "api bell 1; module bell { fn ring(); }")?;
/// let new = Idl::parse("bell.idl", "api bell 1; module bell { fn toll(); }")?;
/// assert!(!old.diff(&new).is_empty());
/// assert!(Idl::parse("bell.idl", "api bell 1; module bell { fn ring(at: Tme); }").is_err());
/// # Ok::<(), towbar_codegen::Errors>(())
/// ```
///
/// # Errors
/// Loading fails with all that is wrong in the files, each with its line. Generating cannot fail.
#[derive(Clone, Debug)]
pub struct Idl {
    abi: Arc<Abi>,
    root: usize,
    paths: Vec<PathBuf>,
    /// The text of each API.
    texts: Vec<String>,
}

/// What a host needs to check a mod against an API without implementing it.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ApiDescription {
    /// The functions of the API and of all that it uses.
    pub functions: Vec<Descriptor>,
    /// Their hooks.
    pub hooks: Vec<Descriptor>,
    /// Their constants and members, each as `name=value`.
    pub values: Vec<String>,
    /// The files of those that are not built in, without comments, each after those that it uses.
    pub sources: Vec<Vec<String>>,
}

impl Idl {
    /// Reads and checks a file. `use` looks beside it, and then among the built-in APIs.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Errors> {
        // Another release's `core` takes the place of this one's, so that the two can be compared.
        let mut alone = Loader::default();
        if path.as_ref().ends_with("core.idl")
            && let Ok(root) = alone.load_file(path.as_ref())
            && alone.sources[0].tree.name.text == CORE_API
        {
            return Self::check(alone, root);
        }
        Self::load_all([path])
    }

    /// The same for several files. The game's own API is the last one that no other uses.
    pub fn load_all(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Errors> {
        Self::load_all_by(None, paths)
    }

    /// The same, with files that `fetch` may give in place of the disk.
    #[doc(hidden)]
    pub fn load_all_by(
        fetch: Option<Fetch>,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, Errors> {
        let (mut loader, mut root) = (Loader::new(), 0);
        loader.fetch = fetch;
        for path in paths {
            root = root.max(loader.load_file(path.as_ref()).map_err(Errors::unreadable)?);
        }
        Self::check(loader, root)
    }

    /// Checks text that uses only built-in APIs. Errors name it as `path`.
    pub fn parse(path: &str, text: &str) -> Result<Self, Errors> {
        let mut loader = Loader::new();
        let root = loader.load_text(path.into(), text.into(), None);
        Self::check(loader, root)
    }

    /// Checks files that come after those that they use, as a game's bindings hold them.
    #[doc(hidden)]
    pub fn of_texts<'a>(texts: impl IntoIterator<Item = &'a str>) -> Result<Self, Errors> {
        let mut loader = Loader::new();
        let load = |text: &str| loader.load_text("the game's IDL".into(), text.into(), None);
        let root = texts.into_iter().map(load).max().unwrap_or(0);
        Self::check(loader, root)
    }

    /// This game's APIs and some mods' own, for the bindings of one mod. Each of its `dependencies`
    /// must come after those that it uses.
    pub fn with_mods(&self, dependencies: &[ModIdl], own: Option<&ModIdl>) -> Result<Self, Errors> {
        if dependencies.is_empty() && own.is_none() {
            return Ok(self.clone());
        }
        let (mut loader, mut root) = (Loader::new(), 0);
        for (api, text) in self.abi.model.apis.iter().zip(&self.texts) {
            root = loader.load_text(format!("{}.idl", api.name), text.clone(), None);
        }
        let all = dependencies.iter().map(|file| (file, Origin::Dependency));
        for (file, origin) in all.chain(own.map(|file| (file, Origin::Own))) {
            root = root.max(loader.load_mod(file, origin));
        }
        Self::check(loader, root)
    }

    /// What the mod that it is for must export, such as `grid_nearest`.
    pub fn services(&self) -> impl Iterator<Item = &str> {
        let own = self.abi.model.apis.iter().filter(|api| api.origin == Origin::Own);
        own.flat_map(|api| &api.hooks).map(|hook| hook.name.as_str())
    }

    fn check(loader: Loader, root: usize) -> Result<Self, Errors> {
        let Loader { sources, paths, mut errors, .. } = loader;
        let mut model = check::check(&sources, &mut errors);
        errors.finish()?;
        for (api, source) in model.apis.iter_mut().zip(&sources) {
            api.values = Values::declared_by(&source.tree);
            if !source.built_in {
                api.bare_lines = crate::syntax::bare_lines(&source.text);
            }
        }
        let texts = sources.into_iter().map(|source| source.text).collect();
        Ok(Self { abi: lower::lower(model).into(), root, paths, texts })
    }

    /// How many functions it has, with those of the APIs that it uses.
    pub fn function_count(&self) -> usize {
        self.abi.apis.iter().map(|api| api.imports().count()).sum()
    }

    /// The same with only what a mod's `source` may name, so that a compiler has little to read.
    /// A name that a macro puts together can be missed.
    pub fn trimmed_to(&self, source: &str) -> Self {
        let abi = lower::lower(SourceWords::of(source).trim(&self.abi.model)).into();
        Self { abi, root: self.root, paths: Vec::new(), texts: Vec::new() }
    }

    /// The checked model and its lowering, for a host that has no generated bindings.
    #[doc(hidden)]
    pub fn abi(&self) -> &Abi {
        &self.abi
    }

    fn api(&self) -> &Api {
        &self.abi.model.apis[self.root]
    }

    /// The API's name.
    pub fn name(&self) -> &str {
        &self.api().name
    }

    /// The API's version.
    pub fn version(&self) -> u32 {
        self.api().version
    }

    /// Whether a mod declares the API, and not a game.
    pub fn is_of_mod(&self) -> bool {
        self.api().origin != Origin::Game
    }

    /// What kind of game it is for.
    pub fn genre(&self) -> Genre {
        self.abi.model.genre
    }

    /// The files that were read, for a build script to watch.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// The built-in APIs that it uses, directly or not. `core` is always the first.
    pub fn built_in_apis(&self) -> impl Iterator<Item = &str> {
        self.abi.model.apis.iter().filter(|api| api.built_in).map(|api| api.name.as_str())
    }

    /// An engine's bindings in Rust: `mod.rs`, and a module per API that is not built in.
    pub fn rust_host(&self) -> Files {
        emit::rust::host_modules(&self.abi, self.root)
    }

    /// A mod's bindings in Rust: `lib.rs`, and a module per API that is not built in.
    pub fn rust_guest(&self) -> Files {
        emit::rust::guest_crate(&self.abi, self.root)
    }

    /// The Rust SDK's module for `core`, with only the hooks that this game calls.
    pub fn rust_guest_core(&self) -> String {
        emit::rust::guest_module(&self.abi, 0)
    }

    /// An engine's bindings in C and C++. It compiles `<api>_host.c`, or `<api>_host.cpp`.
    pub fn c_host(&self) -> Files {
        let (abi, root) = (&self.abi, self.root);
        let (mut files, stem) =
            (emit::cpp::host_files(abi, root), emit::c::names::host_file(self.api()));
        files.add(format!("{stem}.h"), emit::c::host_header(abi, root));
        files.add(format!("{stem}.c"), emit::c::host_table(abi, root));
        files
    }

    /// An engine's bindings in C#, as one file.
    pub fn csharp_host(&self) -> Files {
        emit::csharp::host_file(&self.abi, self.root)
    }

    /// A mod's bindings in C and C++, with their SDK: headers in `include`, and sources in `src`.
    pub fn c_guest(&self) -> Files {
        let (abi, root) = (&self.abi, self.root);
        let mut files = sdk::c(emit::has_world(abi, root));
        files.add("include/towbar.h", emit::c::guest_header(abi, root));
        files.add("include/towbar.hpp", emit::cpp::guest_header(abi, root));
        files.add_folder(
            "include/towbar",
            emit::c::macros::shields(abi, root, "macros", std::iter::empty()),
        );
        files
    }

    /// The names of the files that [`c_guest`](Self::c_guest) has in `src`.
    pub fn c_sources(&self) -> Vec<String> {
        let sdk = sdk::c(emit::has_world(&self.abi, self.root));
        sdk.iter().filter_map(|(path, _)| Some(path.strip_prefix("src/")?.into())).collect()
    }

    /// A mod's bindings in Zig, with their SDK. A mod's `build.zig` imports the one here.
    pub fn zig_guest(&self) -> Files {
        let mut files = sdk::zig(emit::has_world(&self.abi, self.root));
        files.merge(emit::zig::guest_module(&self.abi, self.root));
        files
    }

    /// The types of all that a Luau mod can name, for an editor.
    pub fn luau_guest(&self) -> Files {
        emit::luau::definitions(&self.abi, self.root)
    }

    /// What Luau's VM is told of the same as it runs.
    #[doc(hidden)]
    pub fn luau_graph(&self) -> emit::graph::Graph {
        emit::graph::Graph::new(&self.abi, self.root, &emit::luau::RESERVED)
    }

    /// The reference, as a page of Markdown per API.
    pub fn reference(&self) -> Files {
        emit::reference::reference(&self.abi, self.root)
    }

    /// All that the bindings are made from, as `api.json`, for other generators.
    pub fn json(&self) -> Files {
        emit::json::description(&self.abi, self.root)
    }

    /// The name and text of each API that is not built in, each after those that it uses.
    pub fn sources(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.abi.model.apis.iter().zip(&self.texts).enumerate();
        let own = all.filter(|(index, (api, _))| *index == self.root || !api.built_in);
        own.map(|(_, (api, text))| (api.name.as_str(), text.as_str()))
    }

    /// What differs in a newer version, in order of name.
    pub fn diff(&self, newer: &Self) -> Vec<Change> {
        diff::diff(&self.abi, &newer.abi)
    }

    /// Every output, each in its own folder.
    pub fn generate(&self) -> Files {
        self.generate_only(|_| true)
    }

    /// The same, of those [outputs](OUTPUTS) whose folders are wanted.
    pub fn generate_only(&self, is_wanted: impl Fn(&str) -> bool) -> Files {
        let mut files = Files::default();
        for output in OUTPUTS.iter().filter(|it| is_wanted(it.folder)) {
            if !self.is_of_mod() || !output.folder.starts_with("host/") {
                files.add_folder(output.folder, (output.generate)(self));
            }
        }
        files
    }

    /// The descriptors that generated code would hold. Like those, their text lives for as long
    /// as the process, so call this once.
    pub fn describe(&self) -> ApiDescription {
        let mut description = ApiDescription::default();
        for (api, lowered) in self.abi.model.apis.iter().zip(&self.abi.apis) {
            description.values.extend(api.values.lines());
            description.sources.extend((!api.built_in).then(|| api.bare_lines.clone()));
            let api = &*api.name.clone().leak();
            description.functions.extend(lowered.imports().map(|it| {
                descriptor(api, &it.name, it.fingerprint, it.signature(), &it.function.rules)
                    .after(text_of(&it.older).leak())
            }));
            description.hooks.extend(lowered.hooks.iter().chain(&lowered.absent_hooks).map(|it| {
                descriptor(
                    api,
                    &it.function.name,
                    it.fingerprint,
                    it.signature(),
                    &it.function.rules,
                )
                .after(text_of(&it.older).leak())
            }));
        }
        description
    }

    /// What to add to a mod's compiled `code`, so that a host can tell when a value that the mod
    /// was built with has changed. `source` is all the text that it was compiled from.
    pub fn record_of_values(&self, code: &[u8], source: &str) -> Vec<u8> {
        let used = used_values::used(&self.abi, code, source);
        let all = Vec::from_iter(self.abi.model.apis.iter().flat_map(|api| api.values.lines()));
        let is_used =
            |line: &&str| used.contains(&Vec::from_iter(line.split(['.', '=']).take(2)).join("."));
        Values::from_lines(all.iter().map(String::as_str).filter(is_used)).to_record()
    }

    /// The shape of each function that [`describe`](Self::describe) gives, for the fuzzer.
    #[doc(hidden)]
    pub fn shapes(&self) -> Vec<String> {
        let shapes = lower::Shapes { model: &self.abi.model, layouts: &self.abi.layouts };
        let imports = self.abi.apis.iter().flat_map(|api| api.imports());
        imports.map(|import| shapes.of_import(import)).collect()
    }

    /// The note of a function that is deprecated, by its descriptor's API and name.
    pub fn deprecation(&self, api: &str, function: &str) -> Option<&str> {
        self.about(api, function)?.deprecated.as_deref()
    }

    /// The version of its API that a function came with, if it says so.
    pub fn since(&self, api: &str, function: &str) -> Option<u32> {
        self.about(api, function)?.since
    }

    fn about(&self, api: &str, function: &str) -> Option<&crate::model::About> {
        let place = self.abi.model.apis.iter().position(|it| it.name == api)?;
        Some(&self.abi.apis[place].imports().find(|it| it.name == function)?.function.about)
    }
}

/// Two that hash alike give the same bindings.
impl Hash for Idl {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.root, &self.texts).hash(state);
        self.abi.model.apis.iter().for_each(|api| (api.origin as u8).hash(state));
    }
}

fn descriptor(
    api: &'static str,
    name: &str,
    fingerprint: u32,
    signature: String,
    rules: &Rules,
) -> Descriptor {
    let mut descriptor =
        Descriptor::new(api, name.to_owned().leak(), fingerprint, signature.leak());
    descriptor.side = rules.side;
    descriptor.capability = rules.capability.clone().map(|capability| &*capability.leak());
    descriptor.cost = rules.cost;
    descriptor.infallible = rules.infallible;
    descriptor
}
