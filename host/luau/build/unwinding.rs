//! Gives the VM its `longjmp`, with no wasm exceptions, which WAMR's fast interpreter lacks.
//!
//! The import `throw` becomes a flag and a return. Each call that may throw is followed by a test of
//! that flag, and returns at once if it is set. The import `protect` becomes the function that clears it.

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;

use anyhow::{Context, Result};
use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{
    BlockType, CodeSection, ConstExpr, Function, FunctionSection, GlobalSection, GlobalType,
    ImportSection, Module, RawSection, ValType,
};
use wasmparser::{ElementItems, FuncType, FunctionBody, Operator, Parser, Payload, TypeRef};

const MODULE: &str = "unwinding";

/// The linker makes it the first global.
const STACK_POINTER: u32 = 0;

type Rewritten<T> = Result<T, reencode::Error>;

/// Without names, which would have the gate mark each call, and without the builder's folders.
pub fn bare(module: &[u8]) -> Result<Vec<u8>> {
    let mut bare = Module::new();
    for payload in Parser::new(0).parse_all(module) {
        if let Some((id @ 1.., range)) = payload?.as_section() {
            bare.section(&RawSection { id, data: &module[range] });
        }
    }
    Ok(bare.finish())
}

#[derive(Default)]
struct Unwinder {
    types: Vec<FuncType>,
    /// The type of every function, imports first.
    functions: Vec<u32>,
    imports: u32,
    throw: u32,
    protect: u32,
    flag: u32,
    may_throw: HashSet<u32>,
    /// The types through which such a function can be called.
    throwing_types: HashSet<u32>,
    /// The function whose body comes next.
    next: u32,
}

pub fn rewrite(module: &[u8]) -> Result<Vec<u8>> {
    let (module, mut rewritten) = (bare(module)?, Module::new());
    Unwinder::new(&module)?.parse_core_module(&mut rewritten, Parser::new(0), &module)?;
    Ok(rewritten.finish())
}

impl Unwinder {
    fn new(module: &[u8]) -> Result<Self> {
        let (mut own, mut named) = (Self::default(), HashMap::new());
        let (mut bodies, mut in_table) = (Vec::new(), Vec::new());
        for payload in Parser::new(0).parse_all(module) {
            match payload? {
                Payload::TypeSection(types) => {
                    own.types = types.into_iter_err_on_gc_types().collect::<Result<_, _>>()?;
                }
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        let import = import?;
                        let TypeRef::Func(ty) = import.ty else { continue };
                        named.insert((import.module, import.name), own.imports);
                        own.functions.push(ty);
                        own.imports += 1;
                    }
                }
                Payload::FunctionSection(types) => {
                    own.functions.extend(types.into_iter().flatten())
                }
                Payload::GlobalSection(globals) => own.flag = globals.count(),
                Payload::ElementSection(elements) => {
                    for element in elements {
                        if let ElementItems::Functions(functions) = element?.items {
                            in_table.extend(functions.into_iter().flatten());
                        }
                    }
                }
                Payload::CodeSectionEntry(body) => {
                    let operators = body.get_operators_reader()?.into_iter().flatten();
                    let is_call = |it: &Operator<'_>| {
                        matches!(it, Operator::Call { .. } | Operator::CallIndirect { .. })
                    };
                    bodies.push(Vec::from_iter(operators.filter(is_call)));
                }
                _ => {}
            }
        }
        let import = |name| named.get(&(MODULE, name)).copied().context("the VM does not unwind");
        (own.throw, own.protect, own.next) = (import("throw")?, import("protect")?, own.imports);
        own.may_throw.insert(own.throw);
        loop {
            let callers = (own.imports..).zip(&bodies);
            let callers = callers.filter(|(_, calls)| calls.iter().any(|call| own.throws(call)));
            let (found, known) = (Vec::from_iter(callers.map(|it| it.0)), own.may_throw.len());
            own.may_throw.extend(found);
            let throwing = in_table.iter().filter(|it| own.may_throw.contains(it));
            own.throwing_types = throwing.map(|&it| own.functions[it as usize]).collect();
            if own.may_throw.len() == known {
                return Ok(own);
            }
        }
    }

    fn throws(&self, operator: &Operator<'_>) -> bool {
        match operator {
            Operator::Call { function_index } => self.may_throw.contains(function_index),
            Operator::CallIndirect { type_index, .. } => self.throwing_types.contains(type_index),
            _ => false,
        }
    }

    /// `protect(function, state, data)` calls the function with the other two.
    fn protector(&self) -> Function {
        let called = FuncType::new([wasmparser::ValType::I32; 2], []);
        let called = self.types.iter().position(|ty| *ty == called).unwrap_or_default();
        let mut function = Function::new([(1, ValType::I32)]);
        let mut code = function.instructions();
        code.global_get(STACK_POINTER).local_set(3);
        code.local_get(1).local_get(2).local_get(0).call_indirect(0, called as u32);
        code.local_get(3).global_set(STACK_POINTER).i32_const(0).global_set(self.flag).end();
        function
    }
}

impl Reencode for Unwinder {
    type Error = Infallible;

    /// The two imports go, and `protect` comes last.
    fn function_index(&mut self, function: u32) -> Rewritten<u32> {
        Ok(match function == self.protect {
            true => self.functions.len() as u32 - 2,
            false => {
                function - u32::from(function > self.throw) - u32::from(function > self.protect)
            }
        })
    }

    fn parse_import_section(
        &mut self,
        imports: &mut ImportSection,
        section: wasmparser::ImportSectionReader<'_>,
    ) -> Rewritten<()> {
        for import in section.into_imports().flatten().filter(|it| it.module != MODULE) {
            imports.import(import.module, import.name, self.entity_type(import.ty)?);
        }
        Ok(())
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: wasmparser::FunctionSectionReader<'_>,
    ) -> Rewritten<()> {
        reencode::utils::parse_function_section(self, functions, section)?;
        functions.function(self.functions[self.protect as usize]);
        Ok(())
    }

    fn parse_global_section(
        &mut self,
        globals: &mut GlobalSection,
        section: wasmparser::GlobalSectionReader<'_>,
    ) -> Rewritten<()> {
        reencode::utils::parse_global_section(self, globals, section)?;
        let ty = GlobalType { val_type: ValType::I32, mutable: true, shared: false };
        globals.global(ty, &ConstExpr::i32_const(0));
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: wasmparser::CodeSectionReader<'_>,
    ) -> Rewritten<()> {
        reencode::utils::parse_code_section(self, code, section)?;
        code.function(&self.protector());
        Ok(())
    }

    /// ```text
    /// block  block <body> end  return  end  <a zero for its result>
    /// ```
    fn parse_function_body(
        &mut self,
        code: &mut CodeSection,
        body: FunctionBody<'_>,
    ) -> Rewritten<()> {
        let own = self.next;
        self.next += 1;
        if !self.may_throw.contains(&own) {
            return reencode::utils::parse_function_body(self, code, body);
        }
        let result = self.types[self.functions[own as usize] as usize].results().first().copied();
        let result = result.map(|ty| self.val_type(ty)).transpose()?;
        let (mut function, mut open) = (self.new_function_with_parsed_locals(&body)?, 1);
        let inner = result.map_or(BlockType::Empty, BlockType::Result);
        function.instructions().block(BlockType::Empty).block(inner);
        for operator in body.get_operators_reader()? {
            let operator = operator?;
            match operator {
                Operator::Call { function_index } if function_index == self.throw => {
                    function.instructions().i32_const(1).global_set(self.flag).br(open);
                    continue;
                }
                Operator::Block { .. } | Operator::Loop { .. } | Operator::If { .. } => open += 1,
                Operator::End => open -= 1,
                _ => {}
            }
            let throws = self.throws(&operator);
            function.instruction(&self.instruction(operator)?);
            if throws {
                function.instructions().global_get(self.flag).br_if(open);
            }
        }
        let mut rest = function.instructions();
        rest.return_().end();
        match result {
            None => &mut rest,
            Some(ValType::I32) => rest.i32_const(0),
            Some(ValType::I64) => rest.i64_const(0),
            Some(ValType::F32) => rest.f32_const(0.0.into()),
            Some(_) => rest.f64_const(0.0.into()),
        }
        .end();
        code.function(&function);
        Ok(())
    }
}
