//! Finds the results whose NaNs must be made canonical: those whose bits can be seen.
//!
//! Runtimes and processors give NaNs of different sign and payload. That makes no difference to
//! arithmetic, a comparison or a conversion to an integer. It shows only where a value is stored,
//! reinterpreted, gives its sign to `copysign`, or leaves the function. So this follows each result
//! through the stack and the locals, and a module behaves as if every result were canonical.
//!
//! A vector's NaNs also show where it is read as lanes of another kind. One that can only have come
//! from arithmetic is made canonical as it is stored, so that a sum pays once and not in each turn.

use wasmparser::{FuncValidator, Operator, ValType, ValidatorResources};

use super::vectors::{self, Floats, Use};

/// How many steps the search may take for each byte of a function. Past that, every result is fixed.
const STEPS_PER_BYTE: usize = 16;

/// A result, or a place where several may meet. It is an index into [`Flow::seen`].
type Value = u32;

/// Stands for all that is no result of arithmetic.
const OTHER: Value = 0;

/// A vector of zeros.
const ZEROS: Value = 1;

/// The places of instructions, in order.
#[derive(Default)]
pub struct Fixes {
    /// Those whose results are made canonical.
    pub results: Vec<u32>,
    /// Those whose last operand is.
    pub stores: Vec<(u32, Floats)>,
}

/// A bit for each kind of [`Floats`]: whether a result of that kind would show its NaNs here.
type Seen = u8;

const WHOLLY: Seen = Seen::MAX;

fn bit(floats: Floats) -> Seen {
    1 << floats as u8
}

/// The type of an instruction's result, if that can be a NaN of any bits.
pub fn computed(operator: &Operator<'_>) -> Option<Floats> {
    use Operator::*;
    match operator {
        F32Min | F32Max | F32Add | F32Sub | F32Mul | F32Div | F32Sqrt | F32Ceil | F32Floor
        | F32Trunc | F32Nearest | F32DemoteF64 => Some(Floats::F32),
        F64Min | F64Max | F64Add | F64Sub | F64Mul | F64Div | F64Sqrt | F64Ceil | F64Floor
        | F64Trunc | F64Nearest | F64PromoteF32 => Some(Floats::F64),
        _ => vectors::computed(operator),
    }
}

/// An open `block`, `loop` or `if`.
#[derive(Default)]
struct Label {
    is_loop: bool,
    /// The first of the values that the float locals have where a branch to it leads.
    merged: Option<Value>,
    /// What they had as an `if` began, until its `else`.
    before: Option<Vec<Value>>,
}

pub struct Flow {
    stack: Vec<Value>,
    /// Nothing below this height of the stack is a result.
    clean_height: usize,
    /// The numbers of the locals that are floats, in order, and what each holds just now.
    float_locals: Vec<u32>,
    held: Vec<Value>,
    labels: Vec<Label>,
    seen: Vec<Seen>,
    /// For each value, the kinds of arithmetic that it may come from, or [`WHOLLY`] if anything else.
    origins: Vec<Seen>,
    /// The place of each store of a whole vector, with that vector.
    stores: Vec<(u32, Value)>,
    /// A value, and one that it may be.
    sources: Vec<(Value, Value)>,
    /// The place of each instruction that computes, with its result.
    results: Vec<(u32, Value, Floats)>,
    instructions: u32,
    steps_left: Option<usize>,
}

impl Flow {
    /// The validator has read the locals.
    pub fn new(validator: &FuncValidator<ValidatorResources>, bytes: usize) -> Self {
        let is_float = |&local: &u32| is_float(validator.get_local_type(local));
        let float_locals = Vec::from_iter((0..validator.len_locals()).filter(is_float));
        Self {
            stack: Vec::new(),
            clean_height: 0,
            held: vec![OTHER; float_locals.len()],
            float_locals,
            labels: vec![Label::default()],
            seen: vec![0; 2],
            origins: vec![WHOLLY, 0],
            stores: Vec::new(),
            sources: Vec::new(),
            results: Vec::new(),
            instructions: 0,
            steps_left: Some(bytes * STEPS_PER_BYTE),
        }
    }

    /// Takes the next instruction, which the validator has just accepted.
    pub fn note(&mut self, operator: &Operator<'_>, validator: &FuncValidator<ValidatorResources>) {
        let height = validator.operand_stack_height() as usize;
        let moved = match vectors::use_of(operator) {
            Some(how) => self.use_vectors(how, height),
            None => self.pass_on(operator),
        };
        let result = computed(operator).map_or(moved, |floats| {
            let result = self.new_values(1);
            self.origins[result as usize] =
                if is_arithmetic(operator) { bit(floats) } else { WHOLLY };
            self.results.push((self.instructions, result, floats));
            Some(result)
        });
        self.instructions += 1;
        self.stack.resize(height, OTHER);
        let has_float_on_top = is_float(validator.get_operand_type(0).flatten());
        if let Some(top) = self.stack.last_mut() {
            *top = if has_float_on_top { result.unwrap_or(*top) } else { OTHER };
        }
        self.clean_height = self.clean_height.min(self.stack.len().saturating_sub(1));
    }

    pub fn finish(mut self) -> Fixes {
        let mut stores = Vec::new();
        if self.steps_left.is_some() && !self.stores.is_empty() {
            spread(
                &mut self.origins,
                self.sources.iter().map(|&(value, source)| (source, value)).collect(),
            );
            for &(place, value) in &self.stores {
                let mut kinds = [Floats::F32x4, Floats::F64x2].into_iter();
                match kinds.find(|&it| bit(it) == self.origins[value as usize]) {
                    Some(floats) => stores.push((place, floats)),
                    None => self.seen[value as usize] = WHOLLY,
                }
            }
        }
        spread(&mut self.seen, self.sources);
        let is_due = |&&(_, result, floats): &&(u32, Value, Floats)| {
            self.steps_left.is_none() || self.seen[result as usize] & bit(floats) != 0
        };
        Fixes { results: self.results.iter().filter(is_due).map(|it| it.0).collect(), stores }
    }

    /// Returns what it leaves on top of the stack, whose `height` is that afterwards.
    fn use_vectors(&mut self, how: Use, height: usize) -> Option<Value> {
        let (seen, count) = match how {
            Use::Gives { is_zero } => return Some(if is_zero { ZEROS } else { OTHER }),
            Use::Stores => {
                self.stores.push((self.instructions, self.operand(0)));
                return None;
            }
            Use::Reads(lanes, count) | Use::Passes(lanes, count) => (!bit(lanes), count),
            // After the store of a lane this takes one value too many for shown, which does no harm.
            Use::Shows => (WHOLLY, (self.stack.len() + 1).saturating_sub(height)),
        };
        let result = if matches!(how, Use::Passes(..)) { self.new_values(1) } else { OTHER };
        self.origins[result as usize] = WHOLLY;
        for operand in Vec::from_iter((0..count.min(4)).map(|depth| self.operand(depth))) {
            self.seen[operand as usize] |= seen;
            self.sources.extend((result != OTHER).then_some((result, operand)));
        }
        Some(result)
    }

    /// Returns what the instruction leaves on top of the stack, if that is a value which it moved.
    fn pass_on(&mut self, operator: &Operator<'_>) -> Option<Value> {
        use Operator::*;
        match *operator {
            LocalGet { local_index } => return self.local(local_index).copied(),
            LocalSet { local_index } | LocalTee { local_index } => {
                let value = self.operand(0);
                *self.local(local_index)? = value;
            }
            Select | TypedSelect { .. } => {
                let (either, both) = (self.new_values(1), [1, 2].map(|it| self.operand(it)));
                self.sources.extend(both.map(|source| (either, source)));
                return Some(either);
            }
            F32Store { .. }
            | F64Store { .. }
            | I32ReinterpretF32
            | I64ReinterpretF64
            | F32Copysign
            | F64Copysign
            | GlobalSet { .. } => {
                let value = self.operand(0);
                self.seen[value as usize] = WHOLLY;
            }
            Call { .. } | CallIndirect { .. } | Return => self.expose_stack(),
            Block { .. }
            | Loop { .. }
            | If { .. }
            | Else
            | End
            | Br { .. }
            | BrIf { .. }
            | BrTable { .. } => {
                // Compilers seldom leave a float there, so those are not followed any further.
                self.expose_stack();
                self.steps_left.and_then(|_| self.follow_control(operator));
            }
            _ => {}
        }
        None
    }

    /// None once the steps have run out.
    fn follow_control(&mut self, operator: &Operator<'_>) -> Option<()> {
        use Operator::*;
        match operator {
            Block { .. } => self.labels.push(Label::default()),
            If { .. } => {
                self.spend()?;
                self.labels.push(Label { before: Some(self.held.clone()), ..Label::default() });
            }
            Loop { .. } => {
                self.labels.push(Label { is_loop: true, ..Label::default() });
                self.arrive()?;
            }
            Br { relative_depth } | BrIf { relative_depth } => _ = self.branch(*relative_depth)?,
            BrTable { targets } => {
                for depth in targets.targets().flatten().chain([targets.default()]) {
                    self.branch(depth)?;
                }
            }
            Else => self.leave_arm()?,
            _ => {
                self.leave_arm()?;
                if self.labels.last().is_some_and(|it| it.merged.is_some() && !it.is_loop) {
                    self.arrive()?;
                }
                self.labels.pop();
            }
        }
        Some(())
    }

    /// Goes on from where an `if` began, if this ends its first arm.
    fn leave_arm(&mut self) -> Option<()> {
        if let Some(before) = self.labels.last_mut()?.before.take() {
            self.branch(0)?;
            self.held = before;
        }
        Some(())
    }

    /// Goes on from where all branches to the innermost label lead.
    fn arrive(&mut self) -> Option<()> {
        let merged = self.branch(0)?;
        self.held.iter_mut().zip(merged..).for_each(|(held, value)| *held = value);
        Some(())
    }

    fn branch(&mut self, depth: u32) -> Option<Value> {
        self.spend()?;
        let label = self.labels.len() - 1 - depth as usize;
        let merged = self.labels[label].merged.unwrap_or_else(|| self.new_values(self.held.len()));
        self.labels[label].merged = Some(merged);
        for (value, &held) in (merged..).zip(&self.held) {
            match held {
                OTHER => self.origins[value as usize] = WHOLLY,
                source => self.sources.push((value, source)),
            }
        }
        Some(merged)
    }

    /// Pays for going through the float locals once.
    fn spend(&mut self) -> Option<usize> {
        self.steps_left = self.steps_left?.checked_sub(self.held.len());
        self.steps_left
    }

    fn expose_stack(&mut self) {
        for value in self.stack.iter_mut().skip(self.clean_height) {
            self.seen[std::mem::replace(value, OTHER) as usize] = WHOLLY;
        }
        self.clean_height = self.stack.len();
    }

    fn new_values(&mut self, count: usize) -> Value {
        self.seen.resize(self.seen.len() + count, 0);
        self.origins.resize(self.seen.len(), 0);
        (self.seen.len() - count) as Value
    }

    fn operand(&self, depth: usize) -> Value {
        self.stack.iter().rev().nth(depth).copied().unwrap_or(OTHER)
    }

    fn local(&mut self, local: u32) -> Option<&mut Value> {
        self.held.get_mut(self.float_locals.binary_search(&local).ok()?)
    }
}

/// Gives the second value of each pair the bits of the first, until nothing changes.
fn spread(bits: &mut [Seen], mut pairs: Vec<(Value, Value)>) {
    pairs.sort_unstable();
    let mut due = Vec::from_iter((0..).zip(&*bits).filter(|it| *it.1 != 0).map(|it| it.0));
    while let Some(from) = due.pop() {
        let own = &pairs[pairs.partition_point(|it| it.0 < from)..];
        for &(_, to) in own.iter().take_while(|it| it.0 == from) {
            let added = bits[from as usize] & !bits[to as usize];
            bits[to as usize] |= added;
            due.extend((added != 0).then_some(to));
        }
    }
}

/// Whether a processor makes its NaN. `min` and `max` only pick one, and that has no sign anywhere.
pub fn is_arithmetic(operator: &Operator<'_>) -> bool {
    use Operator::*;
    !matches!(
        operator,
        F32Min | F32Max | F64Min | F64Max | F32x4Min | F32x4Max | F64x2Min | F64x2Max
    )
}

fn is_float(ty: Option<ValType>) -> bool {
    matches!(ty, Some(ValType::F32 | ValType::F64 | ValType::V128))
}
