//! Chooses a mod's code, and matches its imports and hooks against the game's table.

use std::env::consts::OS;
use std::sync::Arc;

use towbar_abi::Descriptor;
use towbar_catalog::{CodeFile, Edit, ModFiles, Plan, Problem, Runtime, limits};
use towbar_idl::Values;

use super::cache::Cache;
use super::links::{LINKS, Link};
use super::{Determinism, Source};
use crate::Backend;
use crate::api::{Entry, OlderHook, Table, wide_params};
use crate::backend::Code;
use crate::backend::compiled::Compilation;
use crate::backend::native::{Image, Inspection};
use crate::backend::wamr::Module;
use crate::backend::wasm::{Parts, WasmCode};
use crate::gate::{Fuel, Outline, Terms, WITHOUT_SIMD};
use crate::idl::hooks::AbiRunCallback;
use crate::interpreter::Program;

pub struct Linked<G> {
    pub code: Code<G>,
    /// What it uses of the game's API.
    pub imports: Vec<Descriptor>,
    /// What it uses of mods' own APIs.
    pub links: Vec<Link>,
    pub hooks: Vec<OwnHook>,
    /// Those of its hooks that have gained parameters since it was built, by their places among them.
    pub older_hooks: Vec<(usize, OlderHook)>,
    pub warnings: Vec<Problem>,
    /// The constants and members that it was built with.
    pub values: Values,
    /// The hashes of its manifest and its code. With another one, a running mod is loaded again.
    /// A script has those of its file, and of the code in that.
    pub identity: (String, String),
    /// What `code` is to run, if that is an interpreter.
    pub program: Option<Box<Program<G>>>,
}

impl<G> Default for Linked<G> {
    fn default() -> Self {
        Self {
            code: Code::None,
            imports: Vec::new(),
            links: Vec::new(),
            hooks: Vec::new(),
            older_hooks: Vec::new(),
            warnings: Vec::new(),
            values: Values::default(),
            identity: Default::default(),
            program: None,
        }
    }
}

pub enum OwnHook {
    /// By its place in the table.
    Game(usize),
    /// A function of its service, or its handler of another mod's event.
    Service(Box<Link>),
}

impl OwnHook {
    pub fn link(&self) -> Option<&Link> {
        if let Self::Service(link) = self { Some(link) } else { None }
    }

    pub fn label<G>(&self, table: &Table<G>) -> String {
        match self {
            Self::Game(hook) => hook_label(table.hooks[*hook]),
            Self::Service(link) => link.name.to_owned(),
        }
    }
}

/// What reports call a hook.
pub fn hook_label(hook: &Descriptor) -> String {
    if hook == AbiRunCallback::descriptor() { "callback".into() } else { hook.hook_name() }
}

#[derive(Clone, Copy)]
pub struct Chosen<'a> {
    pub file: &'a CodeFile,
    pub is_native: bool,
}

pub fn choose<'a>(
    files: &'a ModFiles,
    plan: &Plan,
    determinism: Determinism,
) -> Result<Option<Chosen<'a>>, Problem> {
    if determinism == Determinism::CrossPlatform
        && let Some(library) = files.library()
    {
        let refusal = || {
            Problem::new(
                "the game gives the same results on every system, which native code cannot",
            )
            .at(library.shown())
            .help("ask its author for a wasm build")
        };
        return files
            .wasm()
            .map(|file| Some(Chosen { file, is_native: false }))
            .ok_or_else(refusal);
    }
    let library = files.library().filter(|_| plan.prefers_native() || files.wasm().is_none());
    match (library.or(files.wasm()), files.libraries().first()) {
        (None, Some(file)) => {
            let message =
                format!("its only code is {}, a library for another system than {OS}", file.name());
            Err(Problem::new(message)
                .at(file.shown())
                .help("ask its author for a wasm build, which runs everywhere"))
        }
        (file, _) => Ok(file.map(|file| Chosen { file, is_native: library.is_some() })),
    }
}

/// Returns the cause in one line.
pub fn link_script<G: 'static>(
    path: &str,
    bytes: Vec<u8>,
    table: &Table<G>,
    memory_mib: u32,
) -> Result<Linked<G>, String> {
    if bytes.len() as u64 > limits::WASM_BYTES {
        return Err(format!("a script has at most {} MiB", limits::WASM_BYTES >> 20));
    }
    super::values::recorded(&bytes, table).map_err(|problem| problem.summary())?;
    let terms = Terms { fuel: Fuel::Global, marks_writes: true, ..Terms::new(memory_mib) };
    let file = towbar_catalog::sha256(&bytes);
    let source = Source::new(path.into(), (bytes, ""), terms, table, Cache::default());
    let identity = (file, source.code_sha256().map_err(|problem| problem.summary())?);
    let check =
        |outline: &Outline| match outline.imports.iter().find(|it| !table.has_api(&it.module)) {
            Some(import) => table.link_import(&import.module, &import.name, None).map(drop),
            None if outline.uses_simd => {
                Err(Problem::new("a script cannot use SIMD").help(WITHOUT_SIMD))
            }
            None if outline.exports_memory => Ok(()),
            None => Err(Problem::new("it does not export `memory`")),
        };
    let linked = link_wasm(source, table, check).map_err(|problem| problem.summary())?;
    Ok(Linked { identity, ..linked })
}

pub fn link_wasm<G: 'static>(
    mut source: Source,
    table: &Table<G>,
    check: impl FnOnce(&Outline) -> Result<(), Problem>,
) -> Result<Linked<G>, Problem> {
    let (mut linked, terms @ Terms { memory_mib, .. }) = (Linked::default(), source.terms());
    let (parts, interpreted) = source.gated(table, |outline, gated| {
        check(&outline)?;
        let imports = outline.imports.iter();
        let imports =
            imports.map(|it| linked.import(table, &it.module, &it.name, Some(&it.signature)));
        let imports = imports.collect::<Result<_, _>>()?;
        outline.hooks.iter().try_for_each(|(name, ty)| linked.export(table, name, Some(ty)))?;
        let slips = outline.other_exports.iter().filter_map(|name| {
            let similar = Some(table.similar_hook(name)).filter(|it| !it.is_empty())?;
            Some(Problem::new(format!(
                "the export `{name}` is no hook, and is never called{similar}"
            )))
        });
        linked.warnings.extend(slips.take(20));
        let wide_params = outline.hooks.iter().map(|(_, ty)| wide_params(ty)).collect();
        let Outline { function_names, state, footprint, own_stack, uses_simd, lines, .. } = outline;
        let parts = Arc::new(Parts {
            imports,
            wide_params,
            function_names,
            memory_mib,
            footprint,
            state,
            own_stack,
            lines,
            has_exact_lines: terms.has_exact_lines,
        });
        let loaded =
            (!uses_simd).then(|| Module::load(gated, parts.clone()).map(Arc::new)).transpose();
        Ok((
            parts,
            loaded.map_err(|cause| Problem::new(format!("WAMR refused the module: {cause}")))?,
        ))
    })?;
    let code = WasmCode { parts, interpreted, compilation: Compilation::new(source).into() };
    Ok(Linked { code: Code::Wasm(code), ..linked })
}

/// Refuses a module that uses SIMD where nothing is compiled.
pub fn check_runtime<G>(code: &Code<G>, runtime: Runtime) -> Result<(), Problem> {
    let refusal =
        |why: &str| Problem::new(format!("it uses SIMD, which runs only compiled, and {why}"));
    match (code.backend(), runtime) {
        (Backend::Wasmtime, _) if !Backend::CAN_COMPILE => {
            Err(refusal("this game has only the interpreter")
                .help(format!("ask its author to {WITHOUT_SIMD}")))
        }
        (Backend::Wasmtime, Runtime::Wamr) => Err(refusal("the runtime `wamr` compiles nothing")
            .help(format!("turn on \"Compile busy mods\", or ask its author to {WITHOUT_SIMD}"))
            .fixed_by(Edit::SetRuntime(Runtime::Auto))),
        _ => Ok(()),
    }
}

pub fn link_native<G: 'static>(
    file: &CodeFile,
    bytes: Vec<u8>,
    beside: Vec<(String, Vec<u8>)>,
    table: &Table<G>,
) -> Result<Linked<G>, Problem> {
    let (inspection, mut linked) = (Inspection::new(&bytes)?, Linked::default());
    let imports = inspection.imports.into_iter().map(|(api, field)| {
        Ok(((api.to_owned(), field.to_owned()), linked.import(table, api, field, None)?))
    });
    let imports = imports.collect::<Result<_, Problem>>()?;
    inspection.hooks.iter().try_for_each(|(_, export)| linked.export(table, export, None))?;
    let hook_symbols = inspection.hooks.iter().map(|it| it.0.to_owned()).collect();
    let image = Image { file_name: file.name().to_owned(), bytes, beside, hook_symbols, imports };
    Ok(Linked { code: Code::Native(Arc::new(image)), ..linked })
}

/// A wasm mod also gives the type of each.
impl<G: 'static> Linked<G> {
    pub fn import(
        &mut self,
        table: &Table<G>,
        api: &str,
        field: &str,
        ty: Option<&str>,
    ) -> Result<Entry<G>, Problem> {
        if !table.has_api(api)
            && let Some(entry) = Link::import(&mut self.links, (api, field), ty)?
        {
            return Ok(entry);
        }
        table.link_import(api, field, ty).inspect(|entry| self.imports.push(entry.descriptor))
    }

    pub fn export(
        &mut self,
        table: &Table<G>,
        export: &str,
        ty: Option<&str>,
    ) -> Result<(), Problem> {
        let own = match Link::export(export, ty)? {
            Some(link) => OwnHook::Service(Box::new(link)),
            None => {
                let (hook, older) = table.link_hook(export, ty)?;
                self.older_hooks.extend(older.map(|older| (self.hooks.len(), older)));
                OwnHook::Game(hook)
            }
        };
        if let OwnHook::Game(hook) = own
            && self.hooks.iter().any(|known| matches!(*known, OwnHook::Game(it) if it == hook))
        {
            let name = table.hooks[hook].hook_name();
            return Err(Problem::new(format!("the hook `{name}` is exported twice")));
        }
        let is_service = |hook: &&OwnHook| matches!(hook, OwnHook::Service(_));
        if is_service(&&own) && self.hooks.iter().filter(is_service).count() >= LINKS {
            return Err(Problem::new(format!("its services have over {LINKS} functions")));
        }
        self.hooks.push(own);
        Ok(())
    }
}
