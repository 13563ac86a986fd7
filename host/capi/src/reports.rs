//! What a host can tell: its log, its mods' states, and its notices. The library owns each struct
//! that it returns, so that later versions can add fields at the end.

use std::collections::VecDeque;
use std::ffi::c_char;
use std::ptr;

use towbar::{Backend, Host, Level, LogEntry, ModIndex, ModState, Result};

use crate::access::{Need, with_host_for};
use crate::boundary::{self, Strings, given, invalid, text};
use crate::engine::Engine;
use crate::host::tb_host;
use crate::saves::{blob, tb_blob};
use crate::value::{tb_status, tb_str};

/// How much a line of the log matters.
pub type tb_level = u32;
pub const TB_DEBUG: tb_level = 0;
pub const TB_INFO: tb_level = 1;
pub const TB_WARN: tb_level = 2;
pub const TB_ERROR: tb_level = 3;

/// Whether a mod is running.
pub type tb_mod_state = u32;
/// Nothing has gone wrong with it.
pub const TB_MOD_RUNNING: tb_mod_state = 0;
/// It faulted, or a mod that it requires did.
pub const TB_MOD_STOPPED: tb_mod_state = 1;
/// It never loaded.
pub const TB_MOD_SKIPPED: tb_mod_state = 2;
/// It has left the plan.
pub const TB_MOD_UNLOADED: tb_mod_state = 3;

/// In place of a mod's number. A host numbers its mods from 0 as it first sees them, so at first
/// in load order, and a number stays the same through `tb_host_apply`.
pub const TB_NO_MOD: usize = 0xffff_ffff;

const LEVELS: [(tb_level, Level); 4] = [
    (TB_DEBUG, Level::Debug),
    (TB_INFO, Level::Info),
    (TB_WARN, Level::Warn),
    (TB_ERROR, Level::Error),
];

pub(crate) fn level(level: tb_level) -> Result<Level> {
    LEVELS
        .iter()
        .find(|it| it.0 == level)
        .map(|it| it.1)
        .ok_or_else(|| invalid("there is no such level"))
}

pub(crate) fn numbered(mods: &Host<Engine>, number: usize) -> Result<ModIndex> {
    mods.numbered(number).ok_or_else(|| invalid(format!("there is no mod number {number}")))
}

/// A line of the log.
#[repr(C)]
pub struct tb_log_line {
    pub tick: u64,
    pub level: tb_level,
    /// The mod that wrote it or that it is about. Null for the game's own lines.
    pub mod_id: *const c_char,
    /// As it was given. It may hold any character, such as a terminal's escape.
    pub text: *const c_char,
    /// All of the above as one line, which is safe to print.
    pub printable: *const c_char,
}

/// How one instance is doing.
#[repr(C)]
pub struct tb_mod_status {
    pub id: *const c_char,
    /// `"native"`, `"wamr"`, `"wasmtime"` or `"none"`.
    pub backend: *const c_char,
    pub state: tb_mod_state,
    /// Why it is not running, in one line, or null.
    pub reason: *const c_char,
    /// The functions that were running at a fault, a line each and innermost first, or null.
    pub stack: *const c_char,
    pub fuel_used: u64,
    pub fuel_per_tick: u64,
    pub memory_bytes: u64,
    pub resources: u64,
    pub callbacks: u64,
    pub dropped_log_lines: u64,
    /// Its time per tick in microseconds, if timing is on: the median, 99th percentile and longest.
    pub tick_us: [f64; 3],
    pub host_calls: u64,
    /// The events of its own that did not fit in a ring.
    pub dropped_events: u64,
    /// Why it stays on WAMR if it was to be compiled, or null.
    pub not_compiled: *const c_char,
    /// Whether it keeps using so much fuel that the player should be offered the runtime `auto`.
    pub would_gain_from_compiling: bool,
    /// Each quota that it has used any of.
    pub quotas: *const tb_quota_use,
    pub quota_count: usize,
}

/// How much of a quota one mod has used. A size is in bytes.
#[repr(C)]
pub struct tb_quota_use {
    /// As `tb_options_limit` takes it.
    pub name: *const c_char,
    /// What the mod holds now, or the most that it has used in one tick.
    pub used: u64,
    pub limit: u64,
}

/// The last of each thing that was returned, with its strings.
#[derive(Default)]
pub(crate) struct Reports {
    unread: VecDeque<LogEntry>,
    line: Option<(tb_log_line, Strings)>,
    status: Option<(tb_mod_status, Strings, Vec<tb_quota_use>)>,
    notices: Vec<u8>,
}

/// # Safety
/// As for [`tb_host::on_this_thread`].
unsafe fn report<T: Default>(
    host: *const tb_host,
    work: impl FnOnce(&mut Host<Engine>, &mut Reports) -> Result<T>,
) -> T {
    boundary::value(|| {
        // SAFETY: the caller's promise.
        let host = unsafe { tb_host::on_this_thread(host) }?;
        host.with(Need::Facts, |mods, _| work(mods, &mut host.reports.borrow_mut()))
    })
}

/// Takes the oldest line of the log, or returns null. It lasts until the next one is taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_next_log(host: *mut tb_host) -> *const tb_log_line {
    let next = |mods: &mut Host<Engine>, reports: &mut Reports| {
        reports
            .unread
            .extend(reports.unread.is_empty().then(|| mods.take_log()).into_iter().flatten());
        let Some(entry) = reports.unread.pop_front() else { return Ok(ptr::null()) };
        let mut strings = Strings::default();
        let line = tb_log_line {
            tick: entry.tick,
            level: LEVELS.iter().find(|it| it.1 == entry.level).map_or(TB_ERROR, |it| it.0),
            mod_id: strings.keep(entry.mod_id.as_deref()),
            text: strings.keep(Some(&entry.message())),
            printable: strings.keep(Some(&entry.to_string())),
        };
        Ok(&raw const reports.line.insert((line, strings)).0)
    };
    // SAFETY: the engine's promise.
    unsafe { report(host, next) }
}

/// Adds a line of the game's own to the log, about the mod with a number or `TB_NO_MOD`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_log(
    host: *mut tb_host,
    about: usize,
    importance: tb_level,
    text: tb_str,
) -> tb_status {
    // SAFETY: the engine's promise.
    boundary::status(|| unsafe {
        with_host_for(Need::Facts, host, |mods, _| {
            level(importance).map(|level| mods.log(mods.numbered(about), level, text.to_text()))
        })
    })
}

/// How many mods the plan has, skipped ones too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_mod_count(host: *mut tb_host) -> usize {
    // SAFETY: the engine's promise.
    unsafe { report(host, |mods, _| Ok(mods.mods().count())) }
}

/// The number of the mod at a place in the load order, from 0, or `TB_NO_MOD`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_mod_at(host: *mut tb_host, place: usize) -> usize {
    // SAFETY: the engine's promise.
    unsafe { report(host, |mods, _| Ok(mods.mods().nth(place).map(|it| it.0))) }
        .map_or(TB_NO_MOD, ModIndex::number)
}

/// The number of the plan's mod with this id, in any letter case, or `TB_NO_MOD`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_find(host: *mut tb_host, id: *const c_char) -> usize {
    // SAFETY: the engine's promise.
    unsafe { report(host, |mods, _| Ok(mods.find(text(id)?))) }.map_or(TB_NO_MOD, ModIndex::number)
}

/// How the mod with a number is doing on this side. It lasts until the next status is asked for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_status(host: *mut tb_host, number: usize) -> *const tb_mod_status {
    let describe = |mods: &mut Host<Engine>, reports: &mut Reports| {
        let index = numbered(mods, number)?;
        let (found, mut strings) = (mods.status(index), Strings::default());
        let quotas = Vec::from_iter(found.quotas.iter().map(|it| tb_quota_use {
            name: strings.keep(Some(&it.name)),
            used: it.used,
            limit: it.limit,
        }));
        let status = tb_mod_status {
            id: strings.keep(Some(mods.id(index))),
            backend: strings.keep(Some(&Backend::to_string(&found.backend))),
            state: match found.state {
                ModState::Running => TB_MOD_RUNNING,
                ModState::Skipped => TB_MOD_SKIPPED,
                ModState::Unloaded => TB_MOD_UNLOADED,
                _ => TB_MOD_STOPPED,
            },
            reason: strings.keep(found.reason.as_deref()),
            stack: strings.keep(found.fault.map(|fault| fault.stack.join("\n")).as_deref()),
            fuel_used: found.fuel_used,
            fuel_per_tick: found.fuel_per_tick,
            memory_bytes: found.memory_bytes,
            resources: found.resources.into(),
            callbacks: found.callbacks as u64,
            dropped_log_lines: found.dropped_log_lines,
            tick_us: found.tick_us.map_or([0.0; 3], |times| [times.p50, times.p99, times.max]),
            host_calls: found.host_calls,
            dropped_events: found.dropped_events,
            not_compiled: strings.keep(found.not_compiled.as_deref()),
            would_gain_from_compiling: found.would_gain_from_compiling,
            quotas: quotas.as_ptr(),
            quota_count: quotas.len(),
        };
        Ok(&raw const reports.status.insert((status, strings, quotas)).0)
    };
    // SAFETY: the engine's promise.
    unsafe { report(host, describe) }
}

/// What the server must tell its clients at the end of a tick, which is nothing on most ticks.
/// The bytes last until the next call of this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_take_notices(
    host: *mut tb_host,
    size: Option<&mut usize>,
) -> *const u8 {
    let take = |mods: &mut Host<Engine>, reports: &mut Reports| {
        let size = given(size)?;
        reports.notices = mods.take_notices();
        *size = reports.notices.len();
        Ok(reports.notices.as_ptr())
    };
    // SAFETY: the engine's promise.
    unsafe { report(host, take) }
}

/// The same of every mod that has stopped, for a client that joins or changes its plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_all_notices(host: *mut tb_host) -> Option<Box<tb_blob>> {
    // SAFETY: the engine's promise.
    unsafe { report(host, |mods, _| Ok(blob(mods.all_notices()))) }
}
