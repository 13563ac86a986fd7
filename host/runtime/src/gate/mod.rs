//! What every wasm module passes before a runtime sees it: validate, check, rewrite, validate again.
//! The rewrite makes a limit mean the same on every runtime. `docs/wasm.md` gives the reasons.

mod call_graph;
mod costs;
mod features;
mod function_facts;
mod helpers;
mod limits;
mod meter;
mod rewrite;
mod survey;

use towbar_catalog::Problem;

pub use costs::GROW_FUEL_PER_PAGE;
pub use limits::{DEPTH, PAGE_BYTES};
pub use survey::{Survey, signature_text};

/// The names in a gated module. Imports and hooks go by their numbers.
pub mod names {
    use std::ffi::CStr;

    pub const IMPORT_MODULE: &CStr = c"towbar";
    /// The import that [`REPORT_FRAMES`] calls.
    pub const FRAME: &CStr = c"frame";
    /// Runs the module's start function and constructors.
    pub const INITIALISE: &CStr = c"initialise";
    /// Calls [`FRAME`] once per function: with 0, or the fuel that it was entered with.
    pub const REPORT_FRAMES: &CStr = c"report_frames";
    pub const MEMORY: &CStr = c"memory";
    /// An `i64` that goes below 0 when the fuel runs out.
    pub const FUEL: &CStr = c"fuel";
    /// An `i32` that goes below 0 when calls nest too deep.
    pub const DEPTH_LEFT: &CStr = c"depth_left";
    /// An `i32` that is 1 if the last `memory.grow` failed.
    pub const GROW_FAILED: &CStr = c"grow_failed";
}

/// What a module is held to.
#[derive(Clone, Copy)]
pub struct Terms {
    pub memory_mib: u32,
    /// Whether every NaN that it computes has the same bits, on any machine.
    pub same_nans: bool,
}

/// Rewrites a surveyed module. Only the functions in `hooks` stay exported, by their positions there.
pub fn rewrite(survey: &Survey<'_>, hooks: &[u32], terms: Terms) -> Result<Vec<u8>, Problem> {
    let memory_pages = (u64::from(terms.memory_mib) << 20) / PAGE_BYTES;
    limits::check_memory(survey, memory_pages)?;
    let bytes = rewrite::module(survey, hooks, memory_pages, terms.same_nans)
        .map_err(|cause| Problem::new(format!("the module could not be rewritten: {cause}")))?;
    features::validator().validate_all(&bytes).map_err(|cause| {
        Problem::new(format!("the module is too large once it counts fuel: {}", cause.message()))
    })?;
    Ok(bytes)
}
