//! The three functions that the gate adds to a module.

use wasm_encoder::reencode::Reencode;
use wasm_encoder::{BlockType, Function, ValType};

use super::Fuel;
use super::costs::GROW_FUEL_PER_PAGE;
use super::rewrite::{Rewriter, Rewritten};

/// Stands in for `memory.grow`: it charges for the pages that were got, and notes a failure.
/// It also keeps WAMR from shrinking the memory of a module that never grows it.
pub fn grow(rewriter: &Rewriter<'_>) -> Function {
    let (counters, is_passed) = (rewriter.counters, rewriter.terms.fuel == Fuel::Passed);
    let (pages, fuel, old_size) = (0, 1, 1 + u32::from(is_passed));
    let mut function = Function::new([(1, ValType::I32)]);
    let mut code = function.instructions();
    if is_passed {
        code.local_get(fuel).global_set(counters.fuel);
    }
    code.local_get(pages).memory_grow(0).local_set(old_size);
    code.local_get(old_size).i32_const(-1).i32_eq().global_set(counters.grow_failed);
    code.global_get(counters.grow_failed).i32_eqz().if_(BlockType::Empty);
    code.global_get(counters.fuel).local_get(pages).i64_extend_i32_u();
    code.i64_const(GROW_FUEL_PER_PAGE).i64_mul().i64_sub().global_set(counters.fuel);
    code.end().local_get(old_size);
    if is_passed {
        code.global_get(counters.fuel);
    }
    code.end();
    function
}

/// What a runtime would run as it instantiates the module, where nothing could stop it.
pub fn initialise(rewriter: &mut Rewriter<'_>, deferred_pages: u64) -> Rewritten<Function> {
    let survey = rewriter.survey;
    let exported = |wanted: &str| {
        let plain = |function: u32| {
            survey.type_of(function).params().len() + survey.type_of(function).results().len() == 0
        };
        survey
            .exports
            .iter()
            .find(|&&(name, function)| name == wanted && plain(function))
            .map(|it| it.1)
    };
    // `_initialize` runs the constructors itself.
    let constructors = exported("_initialize").or_else(|| exported("__wasm_call_ctors"));
    let mut function = Function::new([]);
    let mut code = function.instructions();
    code.i32_const(deferred_pages as i32)
        .memory_grow(0)
        .i32_const(-1)
        .i32_eq()
        .if_(BlockType::Empty);
    code.i32_const(1).global_set(rewriter.counters.grow_failed).unreachable().end();
    if rewriter.terms.fuel == Fuel::Passed {
        code.local_get(0);
    }
    for step in survey.start.into_iter().chain(constructors) {
        code.call(rewriter.function_index(step)?);
    }
    code.end();
    Ok(function)
}

/// It touches nothing of the mod's, so it is the one thing that may run after a trap.
pub fn report_frames(rewriter: &Rewriter<'_>) -> Function {
    let mut function = Function::new([]);
    let mut code = function.instructions();
    if let Some(first) = rewriter.counters.frames {
        for mark in first..first + rewriter.survey.bodies.len() as u32 {
            code.global_get(mark).call(rewriter.frame_import());
        }
    }
    if let Some((lines, last_call)) = rewriter.survey.lines().zip(rewriter.counters.last_call) {
        for site in (last_call + 1..).take(lines.functions.len()) {
            code.global_get(site).i64_extend_i32_u().call(rewriter.frame_import());
        }
    }
    code.end();
    function
}
