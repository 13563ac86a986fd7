//! The price of each instruction, version 1. A unit is about a nanosecond of WAMR's time.
//! Changing a price changes the tick at which a mod runs dry, so it makes a new version.

use wasmparser::Operator;

/// A page of new memory.
pub const GROW_FUEL_PER_PAGE: i64 = 8192;

/// The test of the fuel at the head of a loop.
pub const LOOP_CHECK: u32 = 3;

pub fn of(operator: &Operator<'_>) -> u32 {
    use Operator::*;
    match operator {
        Nop | Drop | Block { .. } | Loop { .. } | End => 0,
        Call { .. } => 8,
        CallIndirect { .. } => 12,
        MemoryGrow { .. } => 1000,
        _ if length_shift(operator).is_some() => 16,
        _ => 1,
    }
}

/// A bulk instruction also costs its length, shifted right by this much.
pub fn length_shift(operator: &Operator<'_>) -> Option<i64> {
    use Operator::*;
    match operator {
        MemoryCopy { .. } | MemoryFill { .. } | MemoryInit { .. } => Some(3),
        TableCopy { .. } | TableFill { .. } | TableInit { .. } | TableGrow { .. } => Some(0),
        _ => None,
    }
}

/// WAMR sets up a function's locals and constants each time that it is called.
pub fn entry(locals: u32, constants: u32) -> u32 {
    1 + (locals + constants) / 4
}
