//! What the two wasm runtimes share, so that a mod cannot tell them apart.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::io::{self, Write};
use std::ptr;
use std::sync::Arc;

use super::{compiled, wamr};
use crate::FaultKind;
use crate::api::Entry;
use crate::call::InstanceState;
use crate::gate::{self, Footprint, Number, OwnStack};
use crate::lines::Lines;

/// How many of the innermost functions a report names.
pub const FRAMES_SHOWN: usize = 32;
pub const NAME_BYTES: usize = 512;

thread_local! {
    /// What the host functions of the wasm instance that this thread is in need. Null outside one.
    pub(super) static RUNNING: Cell<*mut c_void> = const { Cell::new(ptr::null_mut()) };

    /// What the gate's `report_frames` has told.
    static FRAME_MARKS: RefCell<Vec<i64>> = const { RefCell::new(Vec::new()) };
}

/// A host in a static stops its mods after the thread's locals are gone. The report then has no stack.
pub(super) fn note_frame(mark: i64) {
    FRAME_MARKS.try_with(|marks| marks.borrow_mut().push(mark)).ok();
}

/// A module that has passed the gate.
pub struct WasmCode<G> {
    pub parts: Arc<Parts<G>>,
    /// None if it uses SIMD.
    pub interpreted: Option<Arc<wamr::Module<G>>>,
    pub compilation: Arc<compiled::Compilation>,
}

impl<G> Clone for WasmCode<G> {
    fn clone(&self) -> Self {
        let Self { parts, interpreted, compilation } = self;
        Self {
            parts: parts.clone(),
            interpreted: interpreted.clone(),
            compilation: compilation.clone(),
        }
    }
}

/// What is known of a gated module beside its bytes.
pub struct Parts<G> {
    pub imports: Box<[Entry<G>]>,
    /// For each hook, a bit for each parameter that has 64 bits.
    pub wide_params: Vec<u64>,
    /// The name of each function that the module defines, if it has any names.
    pub function_names: Vec<String>,
    pub memory_mib: u32,
    pub footprint: Footprint,
    /// The globals to move with the memory. None if an instance cannot be moved.
    pub state: Option<Vec<(u32, Number)>>,
    pub own_stack: Option<OwnStack>,
    pub lines: Option<Lines>,
    pub has_exact_lines: bool,
}

/// A trap, with the gate's counters as it left them.
pub(super) struct Trapped {
    /// In WAMR's words.
    pub trap: String,
    pub shortfall: i64,
    pub depth_left: i32,
    pub grow_failed: i32,
    /// That of its [`OwnStack`].
    pub stack_pointer: Option<i32>,
}

impl<G> Parts<G> {
    /// Notes the fault. `report_frames` must just have run.
    ///
    /// A runtime does not know how much fuel was left at a trap, so what the mod used since it
    /// last called the host is charged only if it ran dry.
    pub(super) fn explain(&self, trapped: Trapped, state: &mut InstanceState) {
        let Trapped { trap, shortfall, depth_left, grow_failed, stack_pointer } = trapped;
        // A small function that calls no other writes below the pointer, and does not move it.
        let is_access = trap == "out of bounds memory access";
        let has_overflowed = is_access && stack_pointer.is_some_and(|it| it < 128);
        let (kind, message) = if shortfall < 0 {
            state.fuel = shortfall;
            (FaultKind::Fuel, String::new())
        } else if depth_left < 0 {
            let limit = format!(
                "past a weight of {}, at 16 for each call and 1 for each of its locals",
                gate::DEPTH
            );
            (
                FaultKind::Depth,
                format!("its calls nested too deep, as in an endless recursion: {limit}"),
            )
        } else if let Some(OwnStack { bytes, .. }) = self.own_stack.filter(|_| has_overflowed) {
            let causes = "in a deep recursion, or with a large array as a local";
            (
                FaultKind::Depth,
                format!("its stack overflowed {causes}: its limit is {} KiB", bytes >> 10),
            )
        } else if grow_failed != 0 {
            let limit = self.memory_mib;
            let cause = format!("after it was refused memory: its limit is {limit} MiB");
            (FaultKind::Memory, format!("it trapped ({trap}) {cause}"))
        } else {
            (FaultKind::Trap, format!("it trapped: {trap}"))
        };
        state.fail(kind, message);
        let marks = FRAME_MARKS.try_with(RefCell::take).unwrap_or_default();
        let (marks, sites) = marks.split_at(self.function_names.len().min(marks.len()));
        // A function that has recursed is there once.
        let mut active = Vec::from_iter((0..marks.len()).filter(|&place| marks[place] != 0));
        active.sort_by_key(|&place| marks[place]);
        let stack = self.stack_of_lines(&active, sites, is_access && !self.has_exact_lines);
        let stack = if stack.is_empty() { self.stack_of_names(&active) } else { stack };
        state.fault.iter_mut().for_each(|fault| fault.stack.clone_from(&stack));
    }

    /// Only the mod's own functions. `is_vague` says that the innermost has not noted its line.
    fn stack_of_lines(&self, active: &[usize], sites: &[i64], is_vague: bool) -> Vec<String> {
        let Some(lines) = &self.lines else { return Vec::new() };
        let of_function = |(depth, &place): (usize, &usize)| {
            let rank = lines.rank_of(place)?;
            Some(match *sites.get(rank)? {
                _ if depth == 0 && is_vague => vec![lines.title(rank)],
                site => lines.stack(site as u32).collect(),
            })
        };
        active.iter().enumerate().filter_map(of_function).flatten().take(FRAMES_SHOWN).collect()
    }

    /// Notes where the call was made that has just been refused. `last_call` reads the gate's global.
    #[cold]
    pub(super) fn note_refusal(&self, state: &mut InstanceState, last_call: impl FnOnce() -> i32) {
        state.was_refused = false;
        state.refused_in.clear();
        state
            .refused_in
            .extend(self.lines.as_ref().and_then(|it| it.stack(last_call() as u32).next()));
    }

    /// The name of each function that the gate reports the calls of, by its number.
    pub fn profiled_names(&self) -> Vec<String> {
        match &self.lines {
            Some(lines) => (0..lines.functions.len()).map(|rank| lines.title(rank)).collect(),
            None => self.function_names.iter().map(|name| readable(name)).collect(),
        }
    }

    fn stack_of_names(&self, active: &[usize]) -> Vec<String> {
        // Twice as many, since some of the innermost go below.
        let innermost = active.iter().take(2 * FRAMES_SHOWN);
        let mut names = Vec::from_iter(innermost.map(|&it| readable(&self.function_names[it])));
        // How Rust's own library raises a panic tells an author nothing.
        let raising = names.iter().rposition(|name| name.starts_with("core::panicking::"));
        names.drain(..raising.map_or(0, |last| last + 1));
        names.truncate(FRAMES_SHOWN);
        names
    }
}

/// A short mangled name can stand for a megabyte, so no more than its beginning is worked out.
fn readable(name: &str) -> String {
    let mut text = io::Cursor::new([0; NAME_BYTES]);
    write!(text, "{:#}", rustc_demangle::demangle(name)).ok();
    String::from_utf8_lossy(&text.get_ref()[..text.position() as usize]).into_owned()
}
