//! What each SIMD instruction does with the NaNs in its operands, for [`nans`](super::nans).

use wasmparser::Operator;

/// The floats that a value holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Floats {
    F32,
    F64,
    F32x4,
    F64x2,
}

pub enum Use {
    /// It reads so many operands as these lanes, and no bit of a NaN among them shows in its result.
    Reads(Floats, usize),
    /// The same, but each lane of its result is one of theirs, perhaps with another sign.
    Passes(Floats, usize),
    /// A constant.
    Gives { is_zero: bool },
    /// It stores the whole of its last operand.
    Stores,
    /// Any bit of any operand may show.
    Shows,
}

/// The lanes of an instruction's result, if they can be NaNs of any bits.
pub fn computed(operator: &Operator<'_>) -> Option<Floats> {
    use Operator::*;
    match operator {
        F32x4Min | F32x4Max | F32x4Add | F32x4Sub | F32x4Mul | F32x4Div | F32x4Sqrt | F32x4Ceil
        | F32x4Floor | F32x4Trunc | F32x4Nearest | F32x4DemoteF64x2Zero => Some(Floats::F32x4),
        F64x2Min | F64x2Max | F64x2Add | F64x2Sub | F64x2Mul | F64x2Div | F64x2Sqrt | F64x2Ceil
        | F64x2Floor | F64x2Trunc | F64x2Nearest | F64x2PromoteLowF32x4 => Some(Floats::F64x2),
        _ => None,
    }
}

/// None for an instruction that is not SIMD.
pub fn use_of(operator: &Operator<'_>) -> Option<Use> {
    use Floats::{F32x4, F64x2};
    use Operator::*;
    macro_rules! is_among {
        ($(@$proposal:ident $name:ident $({ $($fields:tt)* })? => $visit:ident ($($arity:tt)*))*) => {
            matches!(operator, $($name { .. })|*)
        };
    }
    Some(match operator {
        F32x4Min | F32x4Max | F32x4Add | F32x4Sub | F32x4Mul | F32x4Div | F32x4Eq | F32x4Ne
        | F32x4Lt | F32x4Gt | F32x4Le | F32x4Ge => Use::Reads(F32x4, 2),
        F32x4Sqrt | F32x4Ceil | F32x4Floor | F32x4Trunc | F32x4Nearest | F64x2PromoteLowF32x4
        | I32x4TruncSatF32x4S | I32x4TruncSatF32x4U => Use::Reads(F32x4, 1),
        F64x2Min | F64x2Max | F64x2Add | F64x2Sub | F64x2Mul | F64x2Div | F64x2Eq | F64x2Ne
        | F64x2Lt | F64x2Gt | F64x2Le | F64x2Ge => Use::Reads(F64x2, 2),
        F64x2Sqrt
        | F64x2Ceil
        | F64x2Floor
        | F64x2Trunc
        | F64x2Nearest
        | F32x4DemoteF64x2Zero
        | I32x4TruncSatF64x2SZero
        | I32x4TruncSatF64x2UZero => Use::Reads(F64x2, 1),
        F32x4PMin | F32x4PMax => Use::Passes(F32x4, 2),
        F32x4Abs | F32x4Neg => Use::Passes(F32x4, 1),
        F64x2PMin | F64x2PMax => Use::Passes(F64x2, 2),
        F64x2Abs | F64x2Neg => Use::Passes(F64x2, 1),
        V128Const { value } => Use::Gives { is_zero: value.i128() == 0 },
        V128Store { .. } => Use::Stores,
        _ if wasmparser::for_each_visit_simd_operator!(is_among) => Use::Shows,
        _ => return None,
    })
}
