//! The sizes past which a module is refused. `docs/limits.md` lists them.

use towbar_catalog::Problem;
use wasmparser::TableType;

use super::Survey;

pub const PAGE_BYTES: u64 = 64 << 10;

pub const TYPES: u64 = 10_000;
pub const IMPORTS: u64 = 20_000;
pub const HOOKS: u64 = 10_000;
pub const FUNCTIONS: u64 = 100_000;
pub const GLOBALS: u64 = 10_000;
pub const TABLES: u64 = 8;
pub const TABLE_ELEMENTS: u64 = 100_000;
pub const PARAMETERS: u64 = 128;
pub const RESULTS: u64 = 16;
pub const FUNCTION_BYTES: u64 = 1 << 20;
pub const LOCALS_IN_ALL: u64 = 10_000_000;
pub const NESTING: u64 = 5_000;

// WAMR numbers a frame's 32-bit cells with 16 bits, and a value takes up to two.
pub const LOCALS: u64 = 10_000;
pub const OPERANDS: u64 = 5_000;

/// The cells that one function's constants may take, counted at each use. Past 32,765, WAMR
/// overflows a buffer as it loads the module (CVE-2026-54912).
pub const CONSTANT_CELLS: u32 = 29_000;

/// The total weight of the frames that are counted.
pub const DEPTH: u32 = 262_144;

/// The total weight that frames which are not counted may reach.
pub const UNCOUNTED_DEPTH: u64 = 131_072;

/// The most basic blocks times values in a function that is compiled. Cranelift's tables grow
/// with that product, and a function within the other limits could take gigabytes.
pub const COMPILED_TANGLE: u64 = 10_000_000;

/// From 33 pages, the system backs a new memory with a huge page at once.
pub const EAGER_PAGES: u64 = 31;

/// WAMR lets a table grow no further than this, so no runtime may.
pub fn table_maximum(table: &TableType) -> u64 {
    let limit = (table.initial * 2).clamp(1024, TABLE_ELEMENTS);
    table.maximum.unwrap_or(limit).min(limit)
}

/// Refuses `count` of something past its limit.
pub fn check(count: impl TryInto<u64>, limit: u64, what: &str) -> Result<(), Problem> {
    match count.try_into().unwrap_or(u64::MAX) {
        count if count > limit => {
            Err(Problem::new(format!("the module has {count} {what}, past the limit of {limit}")))
        }
        _ => Ok(()),
    }
}

pub fn check_memory(survey: &Survey<'_>, limit_pages: u64) -> Result<(), Problem> {
    let mib = |pages: u64| (pages * PAGE_BYTES).div_ceil(1 << 20);
    match survey.memory {
        Some(memory) if memory.initial > limit_pages => {
            let (wanted, limit) = (mib(memory.initial), mib(limit_pages));
            let message = format!(
                "the module starts with {wanted} MiB of memory, past its limit of {limit} MiB"
            );
            Err(Problem::new(message).help("ask for more with `limits.memory_mib` in mod.json"))
        }
        _ => Ok(()),
    }
}
