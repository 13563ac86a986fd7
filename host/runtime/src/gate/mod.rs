//! What every wasm module passes before a runtime sees it: validate, check, rewrite, validate again.
//! The rewrite makes a limit mean the same on every runtime. `docs/wasm.md` gives the reasons.

mod call_graph;
mod charges;
mod costs;
mod elements;
mod features;
mod function_facts;
mod helpers;
mod limits;
mod meter;
mod nans;
mod outline;
mod rewrite;
mod sites;
mod survey;
mod vectors;
mod writes;

use towbar_catalog::Problem;

pub use costs::GROW_FUEL_PER_PAGE;
pub use features::{WITHOUT_SIMD, uses_simd};
pub use limits::{DEPTH, PAGE_BYTES};
pub use outline::{Footprint, Number, Outline, OwnStack};
use survey::Survey;
pub use writes::WrittenPages;

/// It is in the key of all that is cached. Raise it with any change to what the gate makes or refuses.
pub const VERSION: u32 = 7;

/// The names in a gated module. Imports and hooks go by their numbers.
pub mod names {
    use std::ffi::CStr;

    pub const IMPORT_MODULE: &CStr = c"towbar";
    /// The import that [`REPORT_FRAMES`] calls.
    pub const FRAME: &CStr = c"frame";
    /// The import that hears of each call and return, if those [are reported](super::Terms::reports_calls).
    pub const STEP: &CStr = c"step";
    /// Runs the module's start function and constructors.
    pub const INITIALISE: &CStr = c"initialise";
    /// Calls [`FRAME`] once per function: with 0, or the fuel that it was entered with. Then it
    /// does so for each function that has [lines](crate::lines), with the stack of its latest site.
    pub const REPORT_FRAMES: &CStr = c"report_frames";
    pub const MEMORY: &CStr = c"memory";
    /// The `i64` that holds the fuel, unless that is [passed](super::Fuel::Passed).
    pub const FUEL: &CStr = c"fuel";
    /// An `i64` that is below 0 once the module has trapped for want of fuel.
    pub const SHORTFALL: &CStr = c"shortfall";
    /// An `i32` that goes below 0 when calls nest too deep.
    pub const DEPTH_LEFT: &CStr = c"depth_left";
    /// An `i32` that is 1 if the last `memory.grow` failed.
    pub const GROW_FAILED: &CStr = c"grow_failed";
    /// An `i64` with the [marks](super::WrittenPages::marks) of what its code has written.
    pub const WRITTEN: &CStr = c"written";

    /// An `i32` with the stack of the latest call that the mod's own code has made, if it has lines.
    pub const LAST_CALL: &CStr = c"last_call";

    /// A global that is part of an instance's state.
    pub fn global(index: u32) -> String {
        format!("global {index}")
    }

    pub fn text(name: &CStr) -> &str {
        name.to_str().unwrap_or_default()
    }
}

/// What a module is held to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    pub memory_mib: u32,
    pub fuel: Fuel,
    /// The sign of the one NaN that it computes.
    pub is_nan_negative: bool,
    /// Whether it keeps track of its [`WrittenPages`]. Otherwise all count as written.
    pub marks_writes: bool,
    /// Whether it notes its line before each read and write too.
    pub has_exact_lines: bool,
    /// Whether it tells the host as each of its own functions begins and returns.
    pub reports_calls: bool,
}

impl Terms {
    pub fn new(memory_mib: u32) -> Self {
        let (is_nan_negative, marks_writes, has_exact_lines, reports_calls) = Default::default();
        let fuel = Fuel::Stored;
        Self { memory_mib, fuel, is_nan_negative, marks_writes, has_exact_lines, reports_calls }
    }
}

/// Where a module keeps its fuel. What it is charged is the same in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fuel {
    /// In its global across calls, and in a local in between. An interpreter runs this fastest.
    Stored,
    /// Always in its global, so that it is known after any trap.
    Global,
    /// As the last argument and result of every function, which a compiler keeps in a register.
    Passed,
}

/// Checks and rewrites a module. Only its hooks stay exported, by their places in the outline.
pub fn pass(
    module: &[u8],
    terms: Terms,
    is_hook: impl Fn(&str) -> bool,
) -> Result<(Outline, Vec<u8>), Problem> {
    let survey = Survey::new(module)?;
    let memory_pages = (u64::from(terms.memory_mib) << 20) / PAGE_BYTES;
    limits::check_memory(&survey, memory_pages)?;
    limits::check(survey.locals(), limits::LOCALS_IN_ALL, "locals in all")?;
    let hooks = Vec::from_iter(survey.exports.iter().filter(|it| is_hook(it.0)).map(|it| it.1));
    limits::check(hooks.len(), limits::HOOKS, "hooks")?;
    let bytes = rewrite::module(&survey, &hooks, memory_pages, terms)
        .map_err(|cause| Problem::new(format!("the module could not be rewritten: {cause}")))?;
    features::validator(survey.uses_simd).validate_all(&bytes).map_err(|cause| {
        Problem::new(format!("the module is too large once it counts fuel: {}", cause.message()))
    })?;
    Ok((Outline::new(&survey, terms, is_hook), bytes))
}
