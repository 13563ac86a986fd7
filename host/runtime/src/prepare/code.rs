//! Chooses a mod's code, and matches its imports and hooks against the game's table.

use std::borrow::Cow;
use std::env::consts::OS;
use std::sync::Arc;

use towbar_catalog::{CodeFile, ModFiles, Plan, Problem};
use wasmparser::ValType;

use crate::api::Table;
use crate::backend::Code;
use crate::backend::native::{Image, Inspection};
use crate::backend::wamr::{Module, WasmHook};
use crate::gate::{self, PAGE_BYTES, Survey, signature_text};

pub struct Linked<G> {
    pub code: Code<G>,
    /// The table's entry for each of the mod's imports.
    pub imports: Vec<usize>,
    /// The table's hook for each of the mod's own.
    pub hooks: Vec<usize>,
    pub warnings: Vec<Problem>,
    /// The hashes of its manifest and its code. With another one, a running mod is loaded again.
    pub identity: (String, String),
}

impl<G> Default for Linked<G> {
    fn default() -> Self {
        Self {
            code: Code::None,
            imports: Vec::new(),
            hooks: Vec::new(),
            warnings: Vec::new(),
            identity: Default::default(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Chosen<'a> {
    pub file: &'a CodeFile,
    pub is_native: bool,
}

pub fn choose<'a>(files: &'a ModFiles, plan: &Plan) -> Result<Option<Chosen<'a>>, Problem> {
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

pub fn link<G: 'static>(
    Chosen { file, is_native }: Chosen<'_>,
    bytes: Vec<u8>,
    table: &Arc<Table<G>>,
    memory_mib: u32,
) -> Result<Linked<G>, Problem> {
    let linked = match is_native {
        true => link_native(file, bytes, table),
        false => link_wasm(&binary(file, &bytes)?, table, memory_mib),
    };
    linked.map_err(|problem| problem.at(file.shown()))
}

/// A `.wat` file is assembled; a `.wasm` file must be what it says.
fn binary<'a>(file: &CodeFile, bytes: &'a [u8]) -> Result<Cow<'a, [u8]>, Problem> {
    if bytes.starts_with(b"\0asm") {
        return Ok(bytes.into());
    }
    if !file.name().to_lowercase().ends_with(".wat") {
        let message = format!("{} is not a wasm module: it does not start as one", file.name());
        return Err(Problem::new(message).at(file.shown()));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        return Err(Problem::new("this is not UTF-8")
            .at(file.shown())
            .help("save the file as UTF-8"));
    }
    let assemble = || {
        let tokens = wast::parser::ParseBuffer::new(&text)?;
        wast::parser::parse::<wast::Wat<'_>>(&tokens)?.encode()
    };
    assemble().map(Cow::from).map_err(|error| {
        let (line, column) = error.span().linecol_in(&text);
        let problem = Problem::new(format!("this is not valid wasm text: {}", error.message()));
        problem.at(format!("{}:{}:{}", file.shown(), line + 1, column + 1))
    })
}

fn link_wasm<G: 'static>(
    bytes: &[u8],
    table: &Arc<Table<G>>,
    memory_mib: u32,
) -> Result<Linked<G>, Problem> {
    let survey = Survey::new(bytes)?;
    let mut linked = Linked::default();
    for (import, function) in survey.imports.iter().zip(0..) {
        let signature = signature_text(survey.type_of(function));
        linked.imports.push(table.link_import(import.module, import.name, Some(&signature))?);
    }
    let (mut functions, mut hooks) = (Vec::new(), Vec::new());
    for &(name, function) in &survey.exports {
        let ty = survey.type_of(function);
        match table.link_hook(name, Some(&signature_text(ty)))? {
            Some(hook) if linked.hooks.contains(&hook) => {
                return Err(Problem::new(format!(
                    "the hook `{}` is exported twice",
                    table.hooks[hook].hook_name()
                )));
            }
            Some(hook) => {
                let wide =
                    ty.params().iter().map(|param| matches!(param, ValType::I64 | ValType::F64));
                hooks.push(WasmHook {
                    wide_params: wide.rev().fold(0, |bits, wide| bits << 1 | u32::from(wide)),
                });
                functions.push(function);
                linked.hooks.push(hook);
            }
            None if linked.warnings.len() < 20
                && let similar = table.similar_hook(name)
                && !similar.is_empty() =>
            {
                linked.warnings.push(Problem::new(format!(
                    "the export `{name}` is no hook, and is never called{similar}"
                )));
            }
            None => {}
        }
    }
    let gated = gate::rewrite(&survey, &functions, (u64::from(memory_mib) << 20) / PAGE_BYTES)?;
    let module =
        Module::load(&gated, table, &linked.imports, hooks, function_names(&survey), memory_mib)
            .map_err(|cause| Problem::new(format!("WAMR refused the module: {cause}")))?;
    Ok(Linked { code: Code::Wamr(Arc::new(module)), ..linked })
}

fn function_names(survey: &Survey<'_>) -> Vec<String> {
    let defined = (survey.imports.len() as u32..survey.function_types.len() as u32)
        .filter(|_| !survey.function_names.is_empty());
    let name = |function: u32| match survey.function_names.get(&function) {
        Some(name) => crate::log::shorten(name).into_owned(),
        None => format!("function {function}"),
    };
    defined.map(name).collect()
}

fn link_native<G>(file: &CodeFile, bytes: Vec<u8>, table: &Table<G>) -> Result<Linked<G>, Problem> {
    let inspection = Inspection::new(&bytes)?;
    let mut linked = Linked::default();
    for (api, field) in inspection.imports {
        linked.imports.push(table.link_import(api, field, None)?);
    }
    let mut hook_symbols = Vec::new();
    for (symbol, export) in inspection.hooks {
        linked.hooks.extend(table.link_hook(&export, None)?);
        hook_symbols.push(symbol.to_owned());
    }
    Ok(Linked {
        code: Code::Native(Image { file_name: file.name().to_owned(), bytes, hook_symbols }),
        ..linked
    })
}
