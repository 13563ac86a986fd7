//! What one function costs, calls and needs.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use wasmparser::*;

use super::charges::Charges;
use super::nans::{Fixes, Flow};
use super::survey::Refusal;
use super::{costs, limits};

pub struct FunctionFacts<'a> {
    pub body: FunctionBody<'a>,
    /// With the parameters.
    pub locals: u32,
    /// The height of its operand stack.
    pub operands: u32,
    /// Whether any block begins with operands below it.
    pub has_buried_operands: bool,
    /// What it pays on entry, and after each instruction that ends a block.
    pub charges: Vec<u32>,
    /// What a frame of it counts toward the limit on depth.
    pub weight: u32,
    pub calls: BTreeSet<u32>,
    /// The types through which it calls functions in tables.
    pub indirect_calls: BTreeSet<u32>,
    pub references: BTreeSet<u32>,
    /// Where NaNs are made canonical.
    pub nans: Fixes,
    /// Whether it has any of those, or a bulk instruction, which need a value kept aside.
    pub needs_scratch: bool,
    pub has_loop: bool,
    /// How many of its instructions are calls.
    pub call_count: usize,
    /// Whether a fault can come about while it runs, so that a report may have to name it.
    pub may_stop: bool,
    /// Whether it changes a table or drops a segment, which no runtime lets a host copy.
    pub changes_tables: bool,
}

/// A function that costs no more than this, and neither loops nor calls, need not test its fuel.
const BRIEF: u32 = 64;

impl<'a> FunctionFacts<'a> {
    pub fn new(
        function: FuncToValidate<ValidatorResources>,
        body: FunctionBody<'a>,
        types: &[FuncType],
    ) -> Result<Self, Refusal> {
        limits::check(body.as_bytes().len(), limits::FUNCTION_BYTES, "bytes in one function")?;
        let results = types[function.ty as usize].results().len();
        let (locals, (operands, has_buried_operands), nans) = validate(function, &body)?;
        let mut facts = Self {
            body: body.clone(),
            locals,
            operands,
            has_buried_operands,
            charges: Vec::new(),
            weight: 0,
            calls: BTreeSet::new(),
            indirect_calls: BTreeSet::new(),
            references: BTreeSet::new(),
            needs_scratch: !nans.results.is_empty(),
            nans,
            has_loop: false,
            call_count: 0,
            may_stop: false,
            changes_tables: false,
        };
        let (mut constants, mut widest_label) = (FxHashSet::default(), results);
        let mut charges = Charges::new();
        for (_, operator) in live_operators(&body)? {
            if let Operator::Block { blockty }
            | Operator::Loop { blockty }
            | Operator::If { blockty } = operator
                && let BlockType::FuncType(index) = blockty
            {
                let ty = &types[index as usize];
                widest_label = widest_label.max(ty.params().len()).max(ty.results().len());
            }
            charges.note(&operator, widest_label.saturating_sub(1) as u32);
            constants.extend(Constant::of(&operator));
            facts.note(&operator);
        }
        facts.charges = charges.finish();
        constants.extend(facts.charges.iter().map(|&cost| Constant::I64(cost.into())));
        facts.charges[0] += costs::entry(locals, constants.len() as u32);
        facts.weight = 16 + locals + constants.len() as u32 + operands;
        facts.may_stop |= !facts.is_brief();
        Ok(facts)
    }

    pub fn is_brief(&self) -> bool {
        !self.has_loop && self.call_count == 0 && self.charges.iter().sum::<u32>() <= BRIEF
    }

    fn note(&mut self, operator: &Operator<'_>) {
        use Operator::*;
        self.has_loop |= matches!(operator, Loop { .. });
        self.call_count +=
            usize::from(matches!(operator, Call { .. } | CallIndirect { .. } | MemoryGrow { .. }));
        self.changes_tables |=
            matches!(
                operator,
                TableSet { .. } | TableGrow { .. } | TableFill { .. } | TableCopy { .. }
            ) || matches!(operator, TableInit { .. } | ElemDrop { .. } | DataDrop { .. });
        self.may_stop |= !matches!(operator, Nop | End | LocalGet { .. } | I32Const { .. });
        match *operator {
            Call { function_index } => self.calls.extend([function_index]),
            CallIndirect { type_index, .. } => self.indirect_calls.extend([type_index]),
            RefFunc { function_index } => self.references.extend([function_index]),
            _ => self.needs_scratch |= costs::length_shift(operator).is_some(),
        }
    }
}

/// Returns the number of locals, the height of the operand stack and whether a block buries any of it, and the results that can be seen.
fn validate(
    function: FuncToValidate<ValidatorResources>,
    body: &FunctionBody<'_>,
) -> Result<(u32, (u32, bool), Fixes), Refusal> {
    let mut validator = function.into_validator(FuncValidatorAllocations::default());
    let mut reader = body.get_binary_reader();
    validator.read_locals(&mut reader)?;
    limits::check(validator.len_locals(), limits::LOCALS, "locals in one function")?;
    let mut operators = OperatorsReader::new(reader);
    let (mut operands, mut nesting, mut buries) = (0, 0, false);
    let mut nans = Flow::new(&validator, body.as_bytes().len());
    while !operators.eof() {
        let (operator, offset) = operators.read_with_offset()?;
        validator.op(offset, &operator)?;
        nans.note(&operator, &validator);
        operands = operands.max(validator.operand_stack_height());
        buries |= validator.get_control_frame(0).is_some_and(|block| block.height > 0);
        nesting = nesting.max(validator.control_stack_height());
    }
    operators.finish()?;
    limits::check(operands, limits::OPERANDS, "operands at once in one function")?;
    limits::check(nesting, limits::NESTING, "nested blocks in one function")?;
    Ok((validator.len_locals(), (operands, buries), nans.finish()))
}

/// A valid function's instructions with their places, less those that follow a jump and can never run.
/// Dead code has looser rules than the rest, and loaders get them wrong.
pub fn live_operators<'a>(
    body: &FunctionBody<'a>,
) -> Result<impl Iterator<Item = (u32, Operator<'a>)> + use<'a>> {
    use Operator::*;
    let mut dead_depth: Option<u32> = None;
    let operators = body.get_operators_reader()?.into_iter().map_while(Result::ok);
    Ok((0..).zip(operators).filter(move |(_, operator)| {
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
