//! Rewrites one function to count fuel and depth.
//!
//! The body is wrapped in two blocks: a return leaves the inner one, and running dry leaves the
//! outer one.
//!
//! ```text
//! block  <enter>  block <body> end  <leave> return  end  <note the shortfall> unreachable
//! ```

use wasm_encoder::reencode::Reencode;
use wasm_encoder::{BlockType, Function, Ieee32, Ieee64, Instruction, InstructionSink, ValType};
use wasmparser::Operator;

use super::charges::ends_block;
use super::function_facts::{Constant, FunctionFacts, live_operators};
use super::rewrite::{Counters, Rewriter, Rewritten};
use super::sites::Sites;
use super::vectors::Floats;
use super::writes::Write;
use super::{Fuel, costs, limits, nans};

struct Meter<'r, 'a> {
    rewriter: &'r mut Rewriter<'a>,
    counters: Counters,
    function: Function,
    constant_cells: u32,
    has_buried_operands: bool,
    /// How many blocks are open inside the outer one, which makes it that one's label.
    open: u32,
    /// Where this function keeps its fuel.
    home: Fuel,
    /// The local for the fuel. If that is a parameter, the mod's own locals move up by one.
    fuel: u32,
    /// The mark of an outer frame of the same function.
    outer_mark: u32,
    /// An `i32`, then an `f32` and an `f64`. Where writes are marked, an `i64` and two `i32`s follow.
    scratch: u32,
    /// In a module that uses SIMD, a `v128` after those.
    vector_scratch: u32,
}

pub fn function(
    rewriter: &mut Rewriter<'_>,
    defined: usize,
    counts_depth: bool,
) -> Rewritten<Function> {
    let (survey, terms) = (rewriter.survey, rewriter.terms);
    let (facts, counters) = (&survey.bodies[defined], rewriter.counters);
    let ty = survey.type_of((survey.imports.len() + defined) as u32);
    let is_passed = terms.fuel == Fuel::Passed;
    let mut locals = Vec::new();
    for group in facts.body.get_locals_reader()? {
        let (count, ty) = group?;
        locals.push((count, rewriter.val_type(ty)?));
    }
    locals.push((u32::from(!is_passed) + u32::from(counts_depth), ValType::I64));
    if facts.needs_scratch || is_passed || terms.marks_writes {
        locals.extend([(1, ValType::I32), (1, ValType::F32), (1, ValType::F64)]);
    }
    if terms.marks_writes {
        locals.extend([(1, ValType::I64), (2, ValType::I32)]);
    }
    let vector_scratch =
        ty.params().len() as u32 + u32::from(is_passed) + locals.iter().map(|it| it.0).sum::<u32>();
    locals.extend(survey.uses_simd.then_some((1, ValType::V128)));
    let results = match rewriter.val_types(ty.results().to_vec())?[..] {
        [] => BlockType::Empty,
        [one] => BlockType::Result(one),
        ref several => BlockType::FunctionType(rewriter.type_for(&[], several)),
    };
    let mut meter = Meter {
        rewriter,
        counters,
        function: Function::new(locals),
        constant_cells: 0,
        has_buried_operands: facts.has_buried_operands,
        open: 0,
        home: if terms.fuel == Fuel::Stored && mostly_calls(facts) {
            Fuel::Global
        } else {
            terms.fuel
        },
        fuel: if is_passed { ty.params().len() as u32 } else { facts.locals },
        outer_mark: facts.locals + 1,
        scratch: facts.locals + 1 + u32::from(counts_depth),
        vector_scratch,
    };
    let mark = counters.frames.filter(|_| facts.may_stop).map(|first| first + defined as u32);
    let weight = counts_depth.then_some(facts.weight as i32);

    let profiled = survey.profiled_as(defined).filter(|_| terms.reports_calls);
    let mut sites = Sites::of(survey, defined, terms);

    meter.enter(facts, mark, weight);
    profiled.into_iter().for_each(|number| meter.report_step(number as i32, facts.charges[0]));
    meter.code().block(results);
    meter.open = 1;
    let mut charges = facts.charges[1..].iter();
    for (place, operator) in live_operators(&facts.body)? {
        let seen =
            nans::computed(&operator).filter(|_| facts.nans.results.binary_search(&place).is_ok());
        let (is_loop, ends) = (matches!(operator, Operator::Loop { .. }), ends_block(&operator));
        let is_negative = terms.is_nan_negative && nans::is_arithmetic(&operator);
        if let Ok(found) = facts.nans.stores.binary_search_by_key(&place, |it| it.0) {
            meter.canonicalise_result(facts.nans.stores[found].1, terms.is_nan_negative);
        }
        for (global, stack) in sites.iter_mut().flat_map(|sites| sites.before(place, &operator)) {
            meter.free_constant(Constant::I32(stack as i32)).global_set(global);
        }
        meter.operator(operator)?;
        seen.into_iter().for_each(|ty| meter.canonicalise_result(ty, is_negative));
        if let Some(&cost) = ends.then(|| charges.next()).flatten() {
            meter.charge(cost);
        }
        if is_loop {
            meter.check_fuel();
        }
    }
    profiled.into_iter().for_each(|_| meter.report_step(-1, 0));
    meter.leave(mark, weight);
    Ok(meter.function)
}

/// Fuel in a local makes each call dearer, by as much as fuel in the global does each charge.
fn mostly_calls(facts: &FunctionFacts<'_>) -> bool {
    let charges = facts.charges[1..].iter().filter(|&&cost| cost > 0).count();
    !facts.has_loop && charges <= facts.call_count
}

pub fn typed(constant: Constant) -> (ValType, Instruction<'static>) {
    match constant {
        Constant::I32(value) => (ValType::I32, Instruction::I32Const(value)),
        Constant::I64(value) => (ValType::I64, Instruction::I64Const(value)),
        Constant::F32(bits) => (ValType::F32, Instruction::F32Const(Ieee32::new(bits))),
        Constant::F64(bits) => (ValType::F64, Instruction::F64Const(Ieee64::new(bits))),
    }
}

impl Meter<'_, '_> {
    fn code(&mut self) -> InstructionSink<'_> {
        self.function.instructions()
    }

    /// Every constant goes through here, so that those past WAMR's limit become globals.
    fn constant(&mut self, constant: Constant) -> InstructionSink<'_> {
        let (ty, mut instruction) = typed(constant);
        self.constant_cells += if matches!(ty, ValType::I64 | ValType::F64) { 2 } else { 1 };
        if self.constant_cells > limits::CONSTANT_CELLS {
            instruction = Instruction::GlobalGet(self.rewriter.pooled(constant));
        }
        self.function.instruction(&instruction).instructions()
    }

    fn get_fuel(&mut self) -> InstructionSink<'_> {
        let instruction = match self.home {
            Fuel::Global => Instruction::GlobalGet(self.counters.fuel),
            _ => Instruction::LocalGet(self.fuel),
        };
        self.function.instruction(&instruction).instructions()
    }

    fn set_fuel(&mut self) {
        self.function.instruction(&match self.home {
            Fuel::Global => Instruction::GlobalSet(self.counters.fuel),
            _ => Instruction::LocalSet(self.fuel),
        });
    }

    fn enter(&mut self, facts: &FunctionFacts<'_>, mark: Option<u32>, weight: Option<i32>) {
        let (fuel, outer_mark, home) = (self.fuel, self.outer_mark, self.home);
        let Counters { fuel: stored, depth_left, .. } = self.counters;
        self.code().block(BlockType::Empty);
        match home {
            Fuel::Passed => self.code().local_get(fuel),
            _ => self.code().global_get(stored),
        };
        self.constant(Constant::I64(facts.charges[0].into())).i64_sub().local_set(fuel);
        if home == Fuel::Global {
            self.code().local_get(fuel).global_set(stored);
        }
        // Fuel only falls, so the marks that are set give the stack in order.
        if let Some(mark) = mark {
            if weight.is_some() {
                self.code().global_get(mark).local_set(outer_mark);
            }
            self.code().local_get(fuel).global_set(mark);
        }
        if !facts.is_brief() {
            self.code().local_get(fuel);
            self.constant(Constant::I64(0)).i64_lt_s().br_if(0);
        }
        if let Some(weight) = weight {
            self.code().global_get(depth_left);
            self.constant(Constant::I32(weight))
                .i32_sub()
                .global_set(depth_left)
                .global_get(depth_left);
            self.constant(Constant::I32(0)).i32_lt_s().br_if(0);
        }
    }

    fn leave(&mut self, mark: Option<u32>, weight: Option<i32>) {
        let (fuel, outer_mark) = (self.fuel, self.outer_mark);
        let Counters { fuel: stored, shortfall, depth_left, .. } = self.counters;
        if let Some(weight) = weight {
            // Returning from a deep recursion runs much code, and passes no loop or entry.
            self.check_fuel();
            self.code().global_get(depth_left);
            self.constant(Constant::I32(weight)).i32_add().global_set(depth_left);
        }
        if let Some(mark) = mark {
            match weight {
                Some(_) => self.code().local_get(outer_mark).global_set(mark),
                None => self.constant(Constant::I64(0)).global_set(mark),
            };
        }
        match self.home {
            Fuel::Stored => _ = self.code().local_get(fuel).global_set(stored),
            Fuel::Passed => _ = self.code().local_get(fuel),
            Fuel::Global => {}
        }
        self.code().return_().end();
        self.get_fuel().global_set(shortfall).unreachable().end();
    }

    fn charge(&mut self, cost: u32) {
        if cost > 0 {
            self.get_fuel();
            self.constant(Constant::I64(cost.into())).i64_sub();
            self.set_fuel();
        }
    }

    fn check_fuel(&mut self) {
        let dry = self.open;
        self.get_fuel();
        self.constant(Constant::I64(0)).i64_lt_s().br_if(dry);
    }

    fn operator(&mut self, operator: Operator<'_>) -> Rewritten<()> {
        use Operator::*;
        if let Some(constant) = Constant::of(&operator) {
            self.constant(constant);
            return Ok(());
        }
        if let Some(shift) = costs::length_shift(&operator) {
            self.charge_length(shift, &operator);
        }
        if let Some(pages) = self.rewriter.survey.written(self.rewriter.terms)
            && let Some(write) = Write::of(&operator, pages)
        {
            self.mark_write(write, pages.shift);
        }
        let local = |own: u32| own + u32::from(own >= self.fuel);
        let instruction = match operator {
            Return => Instruction::Br(self.open - 1),
            MemoryGrow { .. } => Instruction::Call(self.rewriter.grow_function()),
            LocalGet { local_index } => Instruction::LocalGet(local(local_index)),
            LocalSet { local_index } => Instruction::LocalSet(local(local_index)),
            LocalTee { local_index } => Instruction::LocalTee(local(local_index)),
            CallIndirect { type_index, table_index } => Instruction::CallIndirect {
                type_index: self.rewriter.called_type(type_index)?,
                table_index,
            },
            _ => self.rewriter.instruction(operator.clone())?,
        };
        match instruction {
            Instruction::Call(_) | Instruction::CallIndirect { .. } => self.call(&instruction),
            // After a `br` with values, WAMR takes the places of buried operands to be free.
            Instruction::Br(label) if self.has_buried_operands => {
                self.constant(Constant::I32(0)).br_table([], label);
            }
            _ => _ = self.function.instruction(&instruction),
        }
        match operator {
            Block { .. } | Loop { .. } | If { .. } => self.open += 1,
            End => self.open -= 1,
            _ => {}
        }
        Ok(())
    }

    fn call(&mut self, call: &Instruction<'_>) {
        let (fuel, stored, place) = (self.fuel, self.counters.fuel, self.scratch);
        let mut before = self.function.instructions();
        match (self.home, call) {
            (Fuel::Global, _) => &mut before,
            (Fuel::Stored, _) => before.local_get(fuel).global_set(stored),
            (Fuel::Passed, Instruction::Call(_)) => before.local_get(fuel),
            (Fuel::Passed, _) => before.local_set(place).local_get(fuel).local_get(place),
        };
        let mut after = self.function.instruction(call).instructions();
        match self.home {
            Fuel::Global => &mut after,
            Fuel::Stored => after.global_get(stored).local_set(fuel),
            Fuel::Passed => after.local_set(fuel),
        };
    }

    /// A bulk instruction's length is its last operand. It is paid for before it runs.
    fn charge_length(&mut self, shift: i64, operator: &Operator<'_>) {
        let length = self.scratch;
        self.code().local_set(length);
        self.get_fuel().local_get(length);
        // A table that would pass its limit does not grow, and that is no work.
        if let Operator::TableGrow { table } = *operator {
            let most = limits::table_maximum(&self.rewriter.survey.tables[table as usize]);
            self.pooled(Constant::I32(0)).local_get(length);
            self.pooled(Constant::I32(most as i32)).table_size(table).i32_sub().i32_le_u().select();
        }
        self.code().i64_extend_i32_u();
        self.constant(Constant::I64(shift)).i64_shr_u().i64_sub();
        self.set_fuel();
        self.check_fuel();
        self.code().local_get(length);
    }

    /// Marks the pages that the next instruction writes, and leaves its operands as they are.
    fn mark_write(&mut self, write: Write, shift: u32) {
        let (length, address, other) = (self.scratch, self.scratch + 4, self.scratch + 5);
        let kept = match write {
            Write::Store(wasmparser::ValType::F32, _) => vec![self.scratch + 1],
            Write::Store(wasmparser::ValType::F64, _) => vec![self.scratch + 2],
            Write::Store(wasmparser::ValType::I64, _) => vec![self.scratch + 3],
            Write::Store(..) => vec![other],
            Write::Bulk => vec![other, length],
        };
        kept.iter().rev().for_each(|&local| _ = self.code().local_set(local));
        self.code().local_tee(address);
        match write {
            Write::Store(_, pages) => _ = self.pooled(Constant::I64(pages as i64)),
            // One page, two or all of them, by its length.
            Write::Bulk => {
                [0b1, 0b11, -1].into_iter().for_each(|pages| _ = self.pooled(Constant::I64(pages)));
                for most in [2u32 << shift, 1 << shift] {
                    self.code().local_get(length);
                    self.pooled(Constant::I32(most as i32)).i32_le_u().select();
                }
            }
        }
        let written = self.counters.written;
        self.code().local_get(address);
        self.pooled(Constant::I32(shift as i32)).i32_shr_u().i64_extend_i32_u();
        self.code().i64_rotl().global_get(written).i64_or().global_set(written);
        kept.into_iter().for_each(|local| _ = self.code().local_get(local));
    }

    /// A constant that takes no room in the frame, whose weight is that of the mod's own code.
    fn pooled(&mut self, constant: Constant) -> InstructionSink<'_> {
        let global = self.rewriter.pooled(constant);
        self.function.instruction(&Instruction::GlobalGet(global)).instructions()
    }

    /// The same, where a compiler would otherwise load it.
    fn free_constant(&mut self, constant: Constant) -> InstructionSink<'_> {
        match self.home {
            Fuel::Passed => self.function.instruction(&typed(constant).1).instructions(),
            _ => self.pooled(constant),
        }
    }

    /// Tells the host of a call or a return, with the fuel as it was before `paid`.
    fn report_step(&mut self, function: i32, paid: u32) {
        let step = self.rewriter.frame_import() + 1;
        self.free_constant(Constant::I32(function));
        self.get_fuel();
        self.free_constant(Constant::I64(paid.into())).i64_add().call(step);
    }

    /// Puts the one quiet NaN in place of any other on top of the stack.
    fn canonicalise_result(&mut self, floats: Floats, is_negative: bool) {
        let sign = u32::from(is_negative) << 31;
        let (single, double) = (sign | 0x7fc0_0000, u64::from(sign | 0x7ff8_0000) << 32);
        let (value, nan, equals) = match floats {
            Floats::F32 => (self.scratch + 1, Constant::F32(single), Instruction::F32Eq),
            Floats::F64 => (self.scratch + 2, Constant::F64(double), Instruction::F64Eq),
            Floats::F32x4 => {
                return self
                    .canonicalise_lanes(u64::from(single) * (1 << 32 | 1), Instruction::F32x4Eq);
            }
            Floats::F64x2 => return self.canonicalise_lanes(double, Instruction::F64x2Eq),
        };
        self.code().local_tee(value);
        self.constant(nan).local_get(value).local_get(value);
        self.function.instruction(&equals).instructions().select();
    }

    /// `half` is eight bytes of a vector of that NaN.
    fn canonicalise_lanes(&mut self, half: u64, equals: Instruction<'_>) {
        let (value, nans) = (self.vector_scratch, u128::from(half) << 64 | u128::from(half));
        self.code().local_tee(value).v128_const(nans as i128).local_get(value).local_get(value);
        self.function.instruction(&equals).instructions().v128_bitselect();
    }
}
