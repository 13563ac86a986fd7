//! Validates a module, and notes all that the rewrite needs to know about it.

use std::collections::{BTreeSet, HashMap};

use towbar_catalog::Problem;
use wasmparser::*;

use super::function_facts::FunctionFacts;
use super::{WrittenPages, features, limits};
use crate::lines::{self, Lines};

#[derive(Default)]
pub struct Survey<'a> {
    pub types: Vec<FuncType>,
    pub imports: Vec<Import<'a>>,
    /// The type of every function, imports first.
    pub function_types: Vec<u32>,
    pub bodies: Vec<FunctionFacts<'a>>,
    pub tables: Vec<TableType>,
    pub memory: Option<MemoryType>,
    pub globals: Vec<Global<'a>>,
    /// The exported functions.
    pub exports: Vec<(&'a str, u32)>,
    pub exports_memory: bool,
    pub start: Option<u32>,
    pub elements: Vec<Element<'a>>,
    pub data: Option<DataSectionReader<'a>>,
    /// Where the last data that is copied in at the start ends.
    pub data_end: u64,
    /// The pages that such data lies in. None without a memory.
    pub data_pages: Option<WrittenPages>,
    /// The functions that a table may come to hold.
    pub referenced: BTreeSet<u32>,
    pub function_names: HashMap<u32, &'a str>,
    /// The global that is named as the pointer to the stack in its memory.
    pub stack_pointer: Option<u32>,
    pub uses_simd: bool,
    lines: Option<Lines>,
}

pub enum Refusal {
    Invalid(BinaryReaderError),
    Other(Problem),
}

impl From<BinaryReaderError> for Refusal {
    fn from(error: BinaryReaderError) -> Self {
        Self::Invalid(error)
    }
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self::Other(problem)
    }
}

impl<'a> Survey<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, Problem> {
        if Parser::is_component(bytes) {
            let help = "build for wasm32-unknown-unknown";
            return Err(Problem::new("this is a wasm component, not a module").help(help));
        }
        let mut survey = Self::default();
        let mut outcome = survey.read(bytes);
        if matches!(outcome, Err(Refusal::Invalid(_))) {
            survey = Self { uses_simd: true, ..Self::default() };
            outcome = survey.read(bytes);
        }
        match outcome {
            Ok(()) => Ok(survey),
            Err(Refusal::Invalid(error)) => Err(features::explain(bytes, &error)),
            Err(Refusal::Other(problem)) => Err(problem),
        }
    }

    pub fn type_of(&self, function: u32) -> &FuncType {
        &self.types[self.function_types[function as usize] as usize]
    }

    /// As an instance begins. None if its writes are not marked.
    pub fn written(&self, terms: super::Terms) -> Option<WrittenPages> {
        self.data_pages.filter(|_| terms.marks_writes)
    }

    /// Without names no function is marked as it runs, so lines would be of no use.
    pub fn lines(&self) -> Option<&Lines> {
        let fits = |lines: &&Lines| {
            lines.functions.last().is_some_and(|last| (last.place as usize) < self.bodies.len())
        };
        self.lines.as_ref().filter(|_| !self.function_names.is_empty()).filter(fits)
    }

    /// The number that a profile knows one of the defined functions by, if it is the mod's own.
    pub fn profiled_as(&self, defined: usize) -> Option<usize> {
        let named = (!self.function_names.is_empty()).then_some(defined);
        self.lines().map_or(named, |lines| lines.rank_of(defined))
    }

    pub fn locals(&self) -> u64 {
        self.bodies.iter().map(|body| u64::from(body.locals)).sum()
    }

    fn read(&mut self, bytes: &'a [u8]) -> Result<(), Refusal> {
        let mut validator = features::validator(self.uses_simd);
        let mut parser = Parser::new(0);
        parser.set_features(*validator.features());
        for payload in parser.parse_all(bytes) {
            let payload = payload?;
            match validator.payload(&payload)? {
                ValidPayload::Func(function, body) => {
                    let facts = FunctionFacts::new(function, body, &self.types)?;
                    self.referenced.extend(&facts.references);
                    self.bodies.push(facts);
                }
                _ => self.section(payload)?,
            }
        }
        Ok(())
    }

    fn section(&mut self, payload: Payload<'a>) -> Result<(), Refusal> {
        match payload {
            Payload::TypeSection(types) => {
                limits::check(types.count(), limits::TYPES, "types")?;
                self.types = types.into_iter_err_on_gc_types().collect::<Result<_>>()?;
                for ty in &self.types {
                    limits::check(ty.params().len(), limits::PARAMETERS, "parameters in one type")?;
                    limits::check(ty.results().len(), limits::RESULTS, "results in one type")?;
                }
            }
            Payload::ImportSection(imports) => {
                limits::check(imports.count(), limits::IMPORTS, "imports")?;
                imports.into_imports().try_for_each(|import| self.import(import?))?;
            }
            Payload::FunctionSection(functions) => {
                limits::check(functions.count(), limits::FUNCTIONS, "functions")?;
                self.function_types.extend(functions.into_iter().collect::<Result<Vec<_>>>()?);
            }
            Payload::TableSection(tables) => {
                limits::check(tables.count(), limits::TABLES, "tables")?;
                for table in tables {
                    let table = self.tables.push_mut(table?.ty);
                    limits::check(table.initial, limits::TABLE_ELEMENTS, "elements in a table")?;
                }
            }
            Payload::MemorySection(memories) => {
                self.memory = memories.into_iter().next().transpose()?;
                self.data_pages =
                    self.memory.map(|it| WrittenPages::none_of(it.initial * limits::PAGE_BYTES));
            }
            Payload::GlobalSection(globals) => {
                limits::check(globals.count(), limits::GLOBALS, "globals")?;
                self.globals = globals.into_iter().collect::<Result<_>>()?;
                self.referenced
                    .extend(self.globals.iter().filter_map(|it| referenced_by(&it.init_expr)));
            }
            Payload::ExportSection(exports) => {
                for export in exports {
                    let Export { name, kind, index } = export?;
                    self.exports_memory |= (name, kind) == ("memory", ExternalKind::Memory);
                    self.exports.extend((kind == ExternalKind::Func).then_some((name, index)));
                }
            }
            Payload::StartSection { func, .. } => self.start = Some(func),
            Payload::ElementSection(elements) => {
                elements.into_iter().try_for_each(|it| self.element(it?))?
            }
            Payload::DataSection(segments) => {
                for segment in self.data.insert(segments).clone() {
                    if let Data { kind: DataKind::Active { offset_expr, .. }, data, .. } = segment?
                    {
                        self.active_data(&offset_expr, data.len())?;
                    }
                }
            }
            Payload::CustomSection(section) if section.name() == lines::SECTION => {
                self.lines = Lines::read(section.data());
            }
            Payload::CustomSection(section) => self.names(&section),
            _ => {}
        }
        Ok(())
    }

    fn active_data(&mut self, offset: &ConstExpr<'_>, length: usize) -> Result<()> {
        let (mut operators, Some(pages)) = (offset.get_operators_reader(), &mut self.data_pages)
        else {
            return Ok(());
        };
        if let Operator::I32Const { value } = operators.read()? {
            self.data_end = self.data_end.max(u64::from(value as u32) + length as u64);
            if operators.is_end_then_eof() {
                pages.mark((value as u32).into(), length);
                return Ok(());
            }
        }
        pages.marks = u64::MAX;
        Ok(())
    }

    fn import(&mut self, import: Import<'a>) -> Result<(), Refusal> {
        let TypeRef::Func(ty) = import.ty else {
            let Import { module, name, .. } = import;
            let problem = Problem::new(format!("the import `{module}.{name}` is not a function"));
            return Err(problem.help("a mod defines its own memory, tables and globals").into());
        };
        self.function_types.push(ty);
        self.imports.push(import);
        Ok(())
    }

    fn element(&mut self, element: Element<'a>) -> Result<()> {
        match self.elements.push_mut(element).items.clone() {
            ElementItems::Functions(functions) => {
                self.referenced.extend(functions.into_iter().collect::<Result<Vec<_>>>()?);
            }
            ElementItems::Expressions(_, expressions) => {
                for expression in expressions {
                    self.referenced.extend(referenced_by(&expression?));
                }
            }
        }
        Ok(())
    }

    /// Names are only a help in reports, so a damaged name section is no error.
    fn names(&mut self, section: &CustomSectionReader<'a>) {
        let KnownCustom::Name(subsections) = section.as_known() else { return };
        for subsection in subsections.map_while(Result::ok) {
            match subsection {
                Name::Function(names) => {
                    let names = names.into_iter().map_while(Result::ok);
                    self.function_names.extend(names.map(|naming| (naming.index, naming.name)));
                }
                Name::Global(names) => {
                    let mut names = names.into_iter().map_while(Result::ok);
                    self.stack_pointer =
                        names.find(|it| it.name == "__stack_pointer").map(|it| it.index);
                }
                _ => {}
            }
        }
    }
}

fn referenced_by(expression: &ConstExpr<'_>) -> Option<u32> {
    match expression.get_operators_reader().read() {
        Ok(Operator::RefFunc { function_index }) => Some(function_index),
        _ => None,
    }
}
