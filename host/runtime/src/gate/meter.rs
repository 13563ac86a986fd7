//! Rewrites one function to count fuel and depth.
//!
//! The fuel is in a local while the function runs, and in its global across calls. The body is
//! wrapped in two blocks: a return leaves the inner one, and running dry leaves the outer one.
//!
//! ```text
//! block  <enter>  block <body> end  <leave> return  end  <store fuel> unreachable
//! ```

use wasm_encoder::reencode::Reencode;
use wasm_encoder::{BlockType, Function, Ieee32, Ieee64, Instruction, InstructionSink, ValType};
use wasmparser::Operator;

use super::function_facts::{Constant, ends_block, live_operators};
use super::rewrite::{Counters, Rewriter, Rewritten};
use super::{costs, limits};

struct Meter<'r, 'a> {
    rewriter: &'r mut Rewriter<'a>,
    counters: Counters,
    function: Function,
    constant_cells: u32,
    /// How many blocks are open inside the outer one, which makes it that one's label.
    open: u32,
    fuel: u32,
    /// An `i32`, then an `f32` and an `f64`.
    scratch: u32,
}

pub fn function(
    rewriter: &mut Rewriter<'_>,
    defined: usize,
    counts_depth: bool,
) -> Rewritten<Function> {
    let survey = rewriter.survey;
    let (facts, counters) = (&survey.bodies[defined], rewriter.counters);
    let mut locals = Vec::new();
    for group in facts.body.get_locals_reader()? {
        let (count, ty) = group?;
        locals.push((count, rewriter.val_type(ty)?));
    }
    // The second keeps the mark of an outer frame of the same function.
    let wide_locals = 1 + u32::from(counts_depth);
    locals.push((wide_locals, ValType::I64));
    if facts.needs_scratch || rewriter.same_nans {
        locals.extend([(1, ValType::I32), (1, ValType::F32), (1, ValType::F64)]);
    }
    let results = survey.type_of((survey.imports.len() + defined) as u32).results();
    let results = match rewriter.val_types(results.to_vec())?[..] {
        [] => BlockType::Empty,
        [one] => BlockType::Result(one),
        ref several => BlockType::FunctionType(rewriter.type_for(&[], several)),
    };
    let (fuel, scratch) = (facts.locals, facts.locals + wide_locals);
    let function = Function::new(locals);
    let mut meter =
        Meter { rewriter, counters, function, constant_cells: 0, open: 0, fuel, scratch };
    let mark = counters.frames.map(|first| first + defined as u32);
    let weight = counts_depth.then_some(facts.weight as i32);

    meter.enter(facts.block_costs[0], mark, weight);
    meter.code().block(results);
    meter.open = 1;
    let mut costs = facts.block_costs[1..].iter();
    for operator in live_operators(&facts.body)? {
        let (is_loop, ends) = (matches!(operator, Operator::Loop { .. }), ends_block(&operator));
        meter.operator(operator)?;
        if let Some(&cost) = ends.then(|| costs.next()).flatten() {
            meter.charge(cost);
        }
        if is_loop {
            meter.check_fuel();
        }
    }
    meter.leave(mark, weight);
    Ok(meter.function)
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

    fn enter(&mut self, cost: u32, mark: Option<u32>, weight: Option<i32>) {
        let (fuel, Counters { fuel: stored, depth_left, .. }) = (self.fuel, self.counters);
        self.code().block(BlockType::Empty).global_get(stored);
        self.constant(Constant::I64(cost.into())).i64_sub().local_set(fuel);
        // Fuel only falls, so the marks that are set give the stack in order.
        if let Some(mark) = mark {
            if weight.is_some() {
                self.code().global_get(mark).local_set(fuel + 1);
            }
            self.code().local_get(fuel).global_set(mark);
        }
        self.check_fuel();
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
        let (fuel, Counters { fuel: stored, depth_left, .. }) = (self.fuel, self.counters);
        if let Some(weight) = weight {
            // Returning from a deep recursion runs much code, and passes no loop or entry.
            self.check_fuel();
            self.code().global_get(depth_left);
            self.constant(Constant::I32(weight)).i32_add().global_set(depth_left);
        }
        if let Some(mark) = mark {
            match weight {
                Some(_) => self.code().local_get(fuel + 1).global_set(mark),
                None => self.constant(Constant::I64(0)).global_set(mark),
            };
        }
        self.code().local_get(fuel).global_set(stored).return_().end();
        self.code().local_get(fuel).global_set(stored).unreachable().end();
    }

    fn charge(&mut self, cost: u32) {
        let fuel = self.fuel;
        if cost > 0 {
            self.code().local_get(fuel);
            self.constant(Constant::I64(cost.into())).i64_sub().local_set(fuel);
        }
    }

    fn check_fuel(&mut self) {
        let (fuel, dry) = (self.fuel, self.open);
        self.code().local_get(fuel);
        self.constant(Constant::I64(0)).i64_lt_s().br_if(dry);
    }

    fn operator(&mut self, operator: Operator<'_>) -> Rewritten<()> {
        use Operator::*;
        if let Some(constant) = Constant::of(&operator) {
            self.constant(constant);
            return Ok(());
        }
        if let Some(shift) = costs::length_shift(&operator) {
            self.charge_length(shift);
        }
        let instruction = match operator {
            Return => Instruction::Br(self.open - 1),
            MemoryGrow { .. } => Instruction::Call(self.rewriter.grow_function()),
            _ => self.rewriter.instruction(operator.clone())?,
        };
        if matches!(instruction, Instruction::Call(_) | Instruction::CallIndirect { .. }) {
            let (fuel, stored) = (self.fuel, self.counters.fuel);
            self.code().local_get(fuel).global_set(stored);
            self.function
                .instruction(&instruction)
                .instructions()
                .global_get(stored)
                .local_set(fuel);
        } else {
            self.function.instruction(&instruction);
        }
        match operator {
            Block { .. } | Loop { .. } | If { .. } => self.open += 1,
            End => self.open -= 1,
            _ => {}
        }
        let is_wanted =
            self.rewriter.same_nans || matches!(operator, F32Min | F32Max | F64Min | F64Max);
        match operator {
            _ if !is_wanted => {}
            F32Min | F32Max | F32Add | F32Sub | F32Mul | F32Div | F32Sqrt | F32Ceil | F32Floor
            | F32Trunc | F32Nearest | F32DemoteF64 => {
                self.canonicalise(self.scratch + 1, Constant::F32(0x7fc0_0000), Instruction::F32Eq)
            }
            F64Min | F64Max | F64Add | F64Sub | F64Mul | F64Div | F64Sqrt | F64Ceil | F64Floor
            | F64Trunc | F64Nearest | F64PromoteF32 => {
                self.canonicalise(self.scratch + 2, Constant::F64(0x7ff8 << 48), Instruction::F64Eq)
            }
            _ => {}
        }
        Ok(())
    }

    /// A bulk instruction's length is its last operand. It is paid for before it runs.
    fn charge_length(&mut self, shift: i64) {
        let (fuel, length) = (self.fuel, self.scratch);
        self.code().local_set(length).local_get(fuel).local_get(length).i64_extend_i32_u();
        self.constant(Constant::I64(shift)).i64_shr_u().i64_sub().local_set(fuel);
        self.check_fuel();
        self.code().local_get(length);
    }

    /// The runtimes' `min` and `max` give NaNs of different sign, and so does arithmetic on
    /// different processors.
    fn canonicalise(&mut self, value: u32, nan: Constant, equals: Instruction<'_>) {
        self.code().local_tee(value);
        self.constant(nan).local_get(value).local_get(value);
        self.function.instruction(&equals).instructions().select();
    }
}
