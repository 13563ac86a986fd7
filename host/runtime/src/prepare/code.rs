//! Chooses a mod's code, and matches its imports and hooks against the game's table.

use std::borrow::Cow;
use std::env::consts::OS;
use std::sync::Arc;

use towbar_catalog::{CodeFile, ModFiles, Plan, Problem, limits};
use wasmparser::ValType;

use super::Determinism;
use crate::api::Table;
use crate::backend::Code;
use crate::backend::native::{Image, Inspection};
use crate::backend::wamr::{Module, WasmHook};
use crate::gate::{self, Survey, Terms, signature_text};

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

pub fn link<G: 'static>(
    Chosen { file, is_native }: Chosen<'_>,
    bytes: Vec<u8>,
    table: &Arc<Table<G>>,
    terms: Terms,
) -> Result<Linked<G>, Problem> {
    let linked = match is_native {
        true => link_native(file, bytes, table),
        false => {
            Survey::new(&binary(&file.shown(), &bytes)?).and_then(|it| link_wasm(&it, table, terms))
        }
    };
    linked.map_err(|problem| problem.at(file.shown()))
}

/// Returns the cause in one line.
pub fn link_script<G: 'static>(
    path: &str,
    bytes: &[u8],
    table: &Arc<Table<G>>,
    memory_mib: u32,
) -> Result<Linked<G>, String> {
    if bytes.len() as u64 > limits::WASM_BYTES {
        return Err(format!("a script has at most {} MiB", limits::WASM_BYTES >> 20));
    }
    let bytes = binary(path, bytes).map_err(|problem| problem.summary())?;
    let survey = Survey::new(&bytes).map_err(|problem| problem.summary())?;
    if !survey.exports_memory {
        return Err("it does not export `memory`".into());
    }
    // The next steps of these are a mod's.
    link_wasm(&survey, table, Terms { memory_mib, same_nans: true })
        .map_err(|it| it.message().into())
}

/// A `.wat` file is assembled; a `.wasm` file must be what it says.
fn binary<'a>(path: &str, bytes: &'a [u8]) -> Result<Cow<'a, [u8]>, Problem> {
    if bytes.starts_with(b"\0asm") {
        return Ok(bytes.into());
    }
    if !path.to_lowercase().ends_with(".wat") {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let message = format!("{name} is not a wasm module: it does not start as one");
        return Err(Problem::new(message).at(path));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        return Err(Problem::new("this is not UTF-8").at(path).help("save the file as UTF-8"));
    }
    let assemble = || {
        let tokens = wast::parser::ParseBuffer::new(&text)?;
        wast::parser::parse::<wast::Wat<'_>>(&tokens)?.encode()
    };
    assemble().map(Cow::from).map_err(|error| {
        let (line, column) = error.span().linecol_in(&text);
        let problem = Problem::new(format!("this is not valid wasm text: {}", error.message()));
        problem.at(format!("{path}:{}:{}", line + 1, column + 1))
    })
}

fn link_wasm<G: 'static>(
    survey: &Survey<'_>,
    table: &Arc<Table<G>>,
    terms: Terms,
) -> Result<Linked<G>, Problem> {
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
    let gated = gate::rewrite(survey, &functions, terms)?;
    let module = Module::load(
        &gated,
        table,
        &linked.imports,
        hooks,
        function_names(survey),
        terms.memory_mib,
    )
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
