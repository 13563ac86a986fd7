//! All that the host needs to know of a gated module, so that a cached one is not read again.

use serde::{Deserialize, Serialize};
use wasmparser::{FuncType, Operator, ValType};

use super::{Survey, Terms, WrittenPages, limits};
use crate::lines::Lines;

/// More exports that are no hooks than this are not worth comparing with the hooks' names.
const OTHER_EXPORTS: usize = 1000;

#[derive(Deserialize, Serialize)]
pub struct Outline {
    pub imports: Vec<Imported>,
    /// Each with its type.
    pub hooks: Vec<(String, String)>,
    pub other_exports: Vec<String>,
    pub exports_memory: bool,
    /// The name of each function that the module defines, if it has any names.
    pub function_names: Vec<String>,
    /// The globals that, with the memory, are all of an instance's state. None if there is more.
    pub state: Option<Vec<(u32, Number)>>,
    /// Whether a compiler would take time or memory out of all proportion to its size.
    pub is_tangled: bool,
    pub footprint: Footprint,
    /// Such a module runs only compiled.
    pub uses_simd: bool,
    pub own_stack: Option<OwnStack>,
    pub lines: Option<Lines>,
}

/// The stack that a compiler keeps at the start of a module's memory. It grows down to address 0.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct OwnStack {
    /// The global that points to its top.
    pub pointer: u32,
    pub bytes: u32,
}

impl OwnStack {
    fn of(survey: &Survey<'_>) -> Option<Self> {
        let pointer = survey.stack_pointer?;
        let global = survey.globals.get(pointer as usize).filter(|it| it.ty.mutable)?;
        match global.init_expr.get_operators_reader().read() {
            Ok(Operator::I32Const { value }) => Some(Self { pointer, bytes: value as u32 }),
            _ => None,
        }
    }
}

/// About how many bytes WAMR keeps for a module, beside its memory.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Footprint {
    /// For the locals, which take no room in its file.
    pub locals: u64,
    pub each_instance: u64,
    /// As an instance begins.
    pub written: WrittenPages,
}

impl Footprint {
    fn of(survey: &Survey<'_>, terms: Terms) -> Self {
        let elements: u64 = survey.tables.iter().map(limits::table_maximum).sum();
        let parts = survey.function_types.len() + survey.globals.len() + survey.exports.len();
        Self {
            locals: 4 * survey.locals(),
            each_instance: 8 * elements + 64 * parts as u64,
            written: survey.written(terms).unwrap_or(WrittenPages::ALL),
        }
    }
}

#[derive(Deserialize, Serialize)]
pub struct Imported {
    pub module: String,
    pub name: String,
    pub signature: String,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub enum Number {
    I32,
    I64,
    F32,
    F64,
}

impl Outline {
    pub(super) fn new(survey: &Survey<'_>, terms: Terms, is_hook: impl Fn(&str) -> bool) -> Self {
        let signature = |function: u32| signature_text(survey.type_of(function));
        let imports = survey.imports.iter().zip(0..).map(|(import, function)| Imported {
            module: import.module.into(),
            name: import.name.into(),
            signature: signature(function),
        });
        let (hooks, others): (Vec<_>, Vec<_>) = survey.exports.iter().partition(|it| is_hook(it.0));
        let weight = |it: &super::function_facts::FunctionFacts<'_>| {
            it.charges.len() as u64 * u64::from(it.locals + it.operands)
        };
        Self {
            imports: imports.collect(),
            hooks: hooks.iter().map(|&(name, it)| (name.into(), signature(it))).collect(),
            other_exports: others.iter().take(OTHER_EXPORTS).map(|it| it.0.into()).collect(),
            exports_memory: survey.exports_memory,
            function_names: function_names(survey),
            state: state(survey),
            is_tangled: survey.bodies.iter().map(weight).max() > Some(limits::COMPILED_TANGLE),
            footprint: Footprint::of(survey, terms),
            uses_simd: survey.uses_simd,
            own_stack: OwnStack::of(survey),
            lines: survey.lines().map(Lines::for_reports),
        }
    }
}

fn state(survey: &Survey<'_>) -> Option<Vec<(u32, Number)>> {
    if survey.bodies.iter().any(|body| body.changes_tables) {
        return None;
    }
    let number = |ty: ValType| match ty {
        ValType::I32 => Some(Number::I32),
        ValType::I64 => Some(Number::I64),
        ValType::F32 => Some(Number::F32),
        ValType::F64 => Some(Number::F64),
        _ => None,
    };
    let own = (0..).zip(&survey.globals).filter(|(_, global)| global.ty.mutable);
    let grow_failed = (super::rewrite::Counters::of(survey).grow_failed, Number::I32);
    own.map(|(index, it)| Some((index, number(it.ty.content_type)?)))
        .chain([Some(grow_failed)])
        .collect()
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

/// A function type as descriptors spell it.
fn signature_text(ty: &FuncType) -> String {
    let list =
        |types: &[ValType]| types.iter().map(ValType::to_string).collect::<Vec<_>>().join(", ");
    let arrow = if ty.results().is_empty() { "" } else { " -> " };
    format!("({}){arrow}{}", list(ty.params()), list(ty.results()))
}
