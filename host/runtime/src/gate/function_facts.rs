//! What one function costs, calls and needs.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use wasmparser::*;

use super::survey::Refusal;
use super::{costs, limits};

pub struct FunctionFacts<'a> {
    pub body: FunctionBody<'a>,
    /// With the parameters.
    pub locals: u32,
    /// The price of each basic block, in order.
    pub block_costs: Vec<u32>,
    /// What a frame of it counts toward the limit on depth.
    pub weight: u32,
    pub calls: BTreeSet<u32>,
    /// The types through which it calls functions in tables.
    pub indirect_calls: BTreeSet<u32>,
    pub references: BTreeSet<u32>,
    /// Whether it has a bulk instruction, a `min` or a `max`, which need a value kept aside.
    pub needs_scratch: bool,
}

impl<'a> FunctionFacts<'a> {
    pub fn new(
        function: FuncToValidate<ValidatorResources>,
        body: FunctionBody<'a>,
        types: &[FuncType],
    ) -> Result<Self, Refusal> {
        limits::check(body.as_bytes().len(), limits::FUNCTION_BYTES, "bytes in one function")?;
        let results = types[function.ty as usize].results().len();
        let (locals, operands) = validate(function, &body)?;
        let mut facts = Self {
            body: body.clone(),
            locals,
            block_costs: Vec::new(),
            weight: 0,
            calls: BTreeSet::new(),
            indirect_calls: BTreeSet::new(),
            references: BTreeSet::new(),
            needs_scratch: false,
        };
        let (mut constants, mut widest_label, mut cost) = (FxHashSet::default(), results, 0);
        for operator in live_operators(&body)? {
            cost += costs::of(&operator);
            if ends_block(&operator) {
                facts.block_costs.push(cost);
                cost =
                    if matches!(operator, Operator::Loop { .. }) { costs::LOOP_CHECK } else { 0 };
            }
            if let Operator::Block { blockty }
            | Operator::Loop { blockty }
            | Operator::If { blockty } = operator
                && let BlockType::FuncType(index) = blockty
            {
                let ty = &types[index as usize];
                widest_label = widest_label.max(ty.params().len()).max(ty.results().len());
            }
            constants.extend(Constant::of(&operator));
            facts.note(&operator);
        }
        // A branch copies its label's values, so blocks that pass many pay for that.
        facts
            .block_costs
            .iter_mut()
            .for_each(|cost| *cost += widest_label.saturating_sub(1) as u32);
        constants.extend(facts.block_costs.iter().map(|&cost| Constant::I64(cost.into())));
        facts.block_costs[0] += costs::entry(locals, constants.len() as u32);
        facts.weight = 16 + locals + constants.len() as u32 + operands;
        Ok(facts)
    }

    fn note(&mut self, operator: &Operator<'_>) {
        use Operator::*;
        match *operator {
            Call { function_index } => self.calls.extend([function_index]),
            CallIndirect { type_index, .. } => self.indirect_calls.extend([type_index]),
            RefFunc { function_index } => self.references.extend([function_index]),
            F32Min | F32Max | F64Min | F64Max => self.needs_scratch = true,
            _ => self.needs_scratch |= costs::length_shift(operator).is_some(),
        }
    }
}

/// Returns the number of locals, and the height of the operand stack.
fn validate(
    function: FuncToValidate<ValidatorResources>,
    body: &FunctionBody<'_>,
) -> Result<(u32, u32), Refusal> {
    let mut validator = function.into_validator(FuncValidatorAllocations::default());
    let mut reader = body.get_binary_reader();
    validator.read_locals(&mut reader)?;
    limits::check(validator.len_locals(), limits::LOCALS, "locals in one function")?;
    let mut operators = OperatorsReader::new(reader);
    let (mut operands, mut nesting) = (0, 0);
    while !operators.eof() {
        let (operator, offset) = operators.read_with_offset()?;
        validator.op(offset, &operator)?;
        operands = operands.max(validator.operand_stack_height());
        nesting = nesting.max(validator.control_stack_height());
    }
    operators.finish()?;
    limits::check(operands, limits::OPERANDS, "operands at once in one function")?;
    limits::check(nesting, limits::NESTING, "nested blocks in one function")?;
    Ok((validator.len_locals(), operands))
}

/// A valid function's instructions, less those that follow a jump and can never run.
/// Dead code has looser rules than the rest, and loaders get them wrong.
pub fn live_operators<'a>(
    body: &FunctionBody<'a>,
) -> Result<impl Iterator<Item = Operator<'a>> + use<'a>> {
    use Operator::*;
    let mut dead_depth: Option<u32> = None;
    let operators = body.get_operators_reader()?.into_iter().map_while(Result::ok);
    Ok(operators.filter(move |operator| {
        let was_live = dead_depth.is_none();
        dead_depth = match (dead_depth, operator) {
            (None, Br { .. } | BrTable { .. } | Return | Unreachable) => Some(0),
            (Some(0), End | Else) => None,
            (Some(depth), End) => Some(depth - 1),
            (Some(depth), Block { .. } | Loop { .. } | If { .. }) => Some(depth + 1),
            (same, _) => same,
        };
        was_live || dead_depth.is_none()
    }))
}

/// Whether the next instruction may be reached from elsewhere, or not be reached.
/// After a plain jump comes an `end` or an `else`, which ends the block.
pub fn ends_block(operator: &Operator<'_>) -> bool {
    use Operator::*;
    matches!(operator, Loop { .. } | If { .. } | Else | End | BrIf { .. })
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Constant {
    I32(i32),
    I64(i64),
    F32(u32),
    F64(u64),
}

impl Constant {
    pub fn of(operator: &Operator<'_>) -> Option<Self> {
        match *operator {
            Operator::I32Const { value } => Some(Self::I32(value)),
            Operator::I64Const { value } => Some(Self::I64(value)),
            Operator::F32Const { value } => Some(Self::F32(value.bits())),
            Operator::F64Const { value } => Some(Self::F64(value.bits())),
            _ => None,
        }
    }
}
