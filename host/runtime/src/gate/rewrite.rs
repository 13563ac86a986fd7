//! Builds the gated module: the mod's own sections, with limits clamped and counters added.

use std::collections::HashMap;
use std::convert::Infallible;

use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::*;

use super::function_facts::Constant;
use super::names::{self, text};
use super::{Fuel, Survey, Terms, call_graph, helpers, limits, meter};

pub type Rewritten<T> = Result<T, reencode::Error>;

/// The gate's own globals, which come after the mod's, so that it cannot name them.
#[derive(Clone, Copy)]
pub struct Counters {
    pub fuel: u32,
    pub shortfall: u32,
    pub depth_left: u32,
    pub grow_failed: u32,
    pub written: u32,
    /// The first of one per defined function, if the module has names to report.
    pub frames: Option<u32>,
    /// If it has lines too. One follows it for each function that has any.
    pub last_call: Option<u32>,
}

impl Counters {
    pub fn of(survey: &Survey<'_>) -> Self {
        let [fuel, shortfall, depth_left, grow_failed, written, frames] =
            std::array::from_fn(|place| (survey.globals.len() + place) as u32);
        let last_call = survey.lines().map(|_| frames + survey.bodies.len() as u32);
        let frames = (!survey.function_names.is_empty()).then_some(frames);
        Self { fuel, shortfall, depth_left, grow_failed, written, frames, last_call }
    }
}

pub struct Rewriter<'a> {
    pub survey: &'a Survey<'a>,
    pub counters: Counters,
    pub terms: Terms,
    types: TypeSection,
    added_types: HashMap<(Vec<ValType>, Vec<ValType>), u32>,
    globals: GlobalSection,
    pooled_constants: HashMap<Constant, u32>,
}

/// The gate's imports come after the mod's own, and move its functions up.
impl Reencode for Rewriter<'_> {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Rewritten<u32> {
        Ok(function + if function >= self.frame_import() { self.added_imports() } else { 0 })
    }
}

pub fn module(
    survey: &Survey<'_>,
    hooks: &[u32],
    memory_pages: u64,
    terms: Terms,
) -> Rewritten<Vec<u8>> {
    let mut rewriter = Rewriter::new(survey, terms)?;
    let memory = memory(survey, memory_pages);
    let (functions, code) =
        rewriter.functions(survey.memory.map_or(0, |it| it.initial) - memory.minimum)?;
    let imports = rewriter.imports()?;
    let (tables, exports, elements) =
        (rewriter.tables()?, rewriter.exports(hooks)?, rewriter.elements()?);
    let mut data = DataSection::new();
    if let Some(segments) = survey.data.clone() {
        rewriter.parse_data_section(&mut data, segments)?;
    }
    let mut module = Module::new();
    module.section(&rewriter.types).section(&imports).section(&functions).section(&tables);
    module
        .section(MemorySection::new().memory(memory))
        .section(&rewriter.globals)
        .section(&exports);
    module
        .section(&elements)
        .section(&DataCountSection { count: data.len() })
        .section(&code)
        .section(&data);
    Ok(module.finish())
}

/// Large memories start small and grow as the module initialises, if its data allows that.
fn memory(survey: &Survey<'_>, limit: u64) -> MemoryType {
    let (initial, maximum) =
        survey.memory.map_or((0, 0), |it| (it.initial, it.maximum.unwrap_or(limit)));
    let minimum =
        initial.min(limits::EAGER_PAGES.max(survey.data_end.div_ceil(limits::PAGE_BYTES)));
    MemoryType {
        minimum,
        maximum: Some(maximum.min(limit)),
        memory64: false,
        shared: false,
        page_size_log2: None,
    }
}

impl<'a> Rewriter<'a> {
    fn new(survey: &'a Survey<'a>, terms: Terms) -> Rewritten<Self> {
        let counters @ Counters { frames, .. } = Counters::of(survey);
        let mut rewriter = Self {
            survey,
            terms,
            counters,
            types: TypeSection::new(),
            added_types: HashMap::new(),
            globals: GlobalSection::new(),
            pooled_constants: HashMap::new(),
        };
        for ty in &survey.types {
            let ty = rewriter.func_type(ty.clone())?;
            rewriter.types.ty().func_type(&ty);
        }
        for global in &survey.globals {
            let (ty, value) =
                (rewriter.global_type(global.ty)?, rewriter.const_expr(global.init_expr.clone())?);
            rewriter.globals.global(ty, &value);
        }
        let counters = [
            Constant::I64(0),
            Constant::I64(0),
            Constant::I32(limits::DEPTH as i32),
            Constant::I32(0),
            Constant::I64(0),
        ];
        let marks =
            std::iter::repeat_n(Constant::I64(0), frames.map_or(0, |_| survey.bodies.len()));
        let sites = survey.lines().map_or(0, |lines| 1 + lines.functions.len());
        let sites = std::iter::repeat_n(Constant::I32(0), sites);
        for value in counters.into_iter().chain(marks).chain(sites) {
            add_global(&mut rewriter.globals, value, true);
        }
        Ok(rewriter)
    }

    pub fn frame_import(&self) -> u32 {
        self.survey.imports.len() as u32
    }

    fn added_imports(&self) -> u32 {
        1 + u32::from(self.terms.reports_calls)
    }

    /// The first of the gate's own functions. The other two follow it.
    pub fn grow_function(&self) -> u32 {
        self.survey.function_types.len() as u32 + self.added_imports()
    }

    pub fn type_for(&mut self, params: &[ValType], results: &[ValType]) -> u32 {
        *self.added_types.entry((params.to_vec(), results.to_vec())).or_insert_with(|| {
            self.types.ty().function(params.iter().copied(), results.iter().copied());
            self.types.len() - 1
        })
    }

    /// The type of a function that uses fuel.
    fn fuelled_type(&mut self, params: &[ValType], results: &[ValType]) -> u32 {
        let fuel = Vec::from_iter((self.terms.fuel == Fuel::Passed).then_some(ValType::I64));
        self.type_for(&[params, &fuel].concat(), &[results, &fuel].concat())
    }

    /// What one of the mod's types becomes as that of a function. As a block's, it stays.
    pub fn called_type(&mut self, own: u32) -> Rewritten<u32> {
        if self.terms.fuel != Fuel::Passed {
            return Ok(own);
        }
        let ty = self.func_type(self.survey.types[own as usize].clone())?;
        Ok(self.fuelled_type(ty.params(), ty.results()))
    }

    /// An immutable global that holds a constant.
    pub fn pooled(&mut self, constant: Constant) -> u32 {
        *self
            .pooled_constants
            .entry(constant)
            .or_insert_with(|| add_global(&mut self.globals, constant, false))
    }

    fn imports(&mut self) -> Rewritten<ImportSection> {
        let (mut imports, module) = (ImportSection::new(), text(names::IMPORT_MODULE));
        for (number, &ty) in
            self.survey.function_types[..self.survey.imports.len()].iter().enumerate()
        {
            imports.import(
                module,
                &number.to_string(),
                EntityType::Function(self.called_type(ty)?),
            );
        }
        imports.import(
            module,
            text(names::FRAME),
            EntityType::Function(self.type_for(&[ValType::I64], &[])),
        );
        if self.terms.reports_calls {
            let ty = self.type_for(&[ValType::I32, ValType::I64], &[]);
            imports.import(module, text(names::STEP), EntityType::Function(ty));
        }
        Ok(imports)
    }

    fn functions(&mut self, deferred_pages: u64) -> Rewritten<(FunctionSection, CodeSection)> {
        let (mut functions, mut code) = (FunctionSection::new(), CodeSection::new());
        for (defined, counts_depth) in
            call_graph::counted_functions(self.survey).into_iter().enumerate()
        {
            let ty = self.survey.function_types[self.survey.imports.len() + defined];
            functions.function(self.called_type(ty)?);
            code.function(&meter::function(self, defined, counts_depth)?);
        }
        functions.function(self.fuelled_type(&[ValType::I32], &[ValType::I32]));
        functions.function(self.fuelled_type(&[], &[])).function(self.type_for(&[], &[]));
        code.function(&helpers::grow(self));
        code.function(&helpers::initialise(self, deferred_pages)?)
            .function(&helpers::report_frames(self));
        Ok((functions, code))
    }

    fn tables(&mut self) -> Rewritten<TableSection> {
        let mut tables = TableSection::new();
        for &table in &self.survey.tables {
            let maximum = Some(limits::table_maximum(&table));
            tables.table(TableType { maximum, ..self.table_type(table)? });
        }
        Ok(tables)
    }

    fn exports(&mut self, hooks: &[u32]) -> Rewritten<ExportSection> {
        let mut exports = ExportSection::new();
        for (number, &function) in hooks.iter().enumerate() {
            exports.export(&number.to_string(), ExportKind::Func, self.function_index(function)?);
        }
        exports
            .export(text(names::INITIALISE), ExportKind::Func, self.grow_function() + 1)
            .export(text(names::REPORT_FRAMES), ExportKind::Func, self.grow_function() + 2)
            .export(text(names::MEMORY), ExportKind::Memory, 0)
            .export(text(names::FUEL), ExportKind::Global, self.counters.fuel)
            .export(text(names::SHORTFALL), ExportKind::Global, self.counters.shortfall)
            .export(text(names::DEPTH_LEFT), ExportKind::Global, self.counters.depth_left)
            .export(text(names::WRITTEN), ExportKind::Global, self.counters.written)
            .export(text(names::GROW_FAILED), ExportKind::Global, self.counters.grow_failed);
        if let Some(last_call) = self.counters.last_call {
            exports.export(text(names::LAST_CALL), ExportKind::Global, last_call);
        }
        // With the memory, these are all of an instance's state.
        let own = (0..).zip(&self.survey.globals).filter(|(_, global)| global.ty.mutable);
        for index in own.map(|(index, _)| index).chain([self.counters.grow_failed]) {
            exports.export(&names::global(index), ExportKind::Global, index);
        }
        Ok(exports)
    }

    fn elements(&mut self) -> Rewritten<ElementSection> {
        let mut elements = ElementSection::new();
        super::elements::rewrite(self, &mut elements)?;
        // `ref.func` needs its function declared, which an export that is now gone may have done.
        let references = self.survey.bodies.iter().flat_map(|body| &body.references);
        let references =
            references.map(|&it| self.function_index(it)).collect::<Rewritten<Vec<_>>>()?;
        if !references.is_empty() {
            elements.declared(Elements::Functions(references.into()));
        }
        Ok(elements)
    }
}

fn add_global(globals: &mut GlobalSection, value: Constant, mutable: bool) -> u32 {
    let (val_type, instruction) = meter::typed(value);
    globals.global(
        GlobalType { val_type, mutable, shared: false },
        &ConstExpr::extended([instruction]),
    );
    globals.len() - 1
}
