//! Plans, and preparing their mods once for both sides.

use std::ffi::{CString, c_char};
use std::ptr;

use towbar::Prepared;
use towbar::catalog::Plan;

use crate::boundary::{self, c_text, given, invalid, text};
use crate::engine::{Engine, Tables};
use crate::options::tb_options;
use crate::table::tb_api;
use crate::value::{items, tb_status};

/// Mods in load order, and which native code the player trusts.
pub struct tb_plan(pub(crate) Plan);

/// The mods of a plan, ready to run. Any thread may use it.
pub struct tb_prepared {
    pub(crate) mods: Prepared<Engine>,
    pub(crate) tables: &'static Tables,
    /// A line for each mod that is skipped, and for each warning.
    problems: Vec<CString>,
}

/// Plans to run these folders or zips in this order. A broken one keeps its place, skipped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_plan_new(
    paths: *const *const c_char,
    count: usize,
) -> Option<Box<tb_plan>> {
    boundary::value(|| {
        // SAFETY: the engine's promise.
        let paths = unsafe { items(paths, count).iter().map(|&path| text(path)) };
        Ok(Some(Box::new(tb_plan(Plan::of_paths(paths.collect::<Result<Vec<_>, _>>()?)))))
    })
}

fn change(plan: Option<&mut tb_plan>, change: impl FnOnce(Plan) -> Plan) -> towbar::Result {
    given(plan).map(|plan| plan.0 = change(std::mem::take(&mut plan.0)))
}

/// Trusts the native library that has this SHA-256. It runs only for a mod with no wasm.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_plan_allow_library(
    plan: Option<&mut tb_plan>,
    sha256: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    let hash = unsafe { text(sha256) };
    boundary::status(|| hash.and_then(|hash| change(plan, |plan| plan.allow_library(hash))))
}

/// Trusts every native library, and runs it in place of a mod's wasm.
#[unsafe(no_mangle)]
pub extern "C" fn tb_plan_prefer_native(plan: Option<&mut tb_plan>, prefer: bool) -> tb_status {
    boundary::status(|| change(plan, |plan| plan.prefer_native(prefer)))
}

/// Chooses what runs wasm: `wamr`, `auto` or `wasmtime`. A catalog's plan has its profile's choice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_plan_runtime(
    plan: Option<&mut tb_plan>,
    runtime: *const c_char,
) -> tb_status {
    boundary::status(|| {
        // SAFETY: the engine's promise.
        let runtime = unsafe { text(runtime) }?.parse().map_err(invalid)?;
        change(plan, |plan| plan.with_runtime(runtime))
    })
}

/// Names the player's language, such as `pt-BR`. A catalog's plan has the player's choice, or else the system's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_plan_language(
    plan: Option<&mut tb_plan>,
    tag: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    let tag = unsafe { text(tag) };
    boundary::status(|| tag.and_then(|tag| change(plan, |plan| plan.with_languages([tag]))))
}

/// Whether this library has the compiled tier. Without it, every runtime is `wamr`.
#[unsafe(no_mangle)]
pub extern "C" fn tb_can_compile() -> bool {
    towbar::Backend::CAN_COMPILE
}

/// Names the game's home, where a crash in native code leaves its marker, and warns of the mods
/// that left one. A catalog's plan has it already.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_plan_in_home(
    plan: Option<&mut tb_plan>,
    home: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    let home = unsafe { text(home) };
    boundary::status(|| home.and_then(|home| change(plan, |plan| plan.in_home(home))))
}

/// Frees a plan. What was prepared from it lives on.
#[unsafe(no_mangle)]
pub extern "C" fn tb_plan_free(plan: Option<Box<tb_plan>>) {
    drop(plan);
}

/// Reads, checks and links the mods, in parallel, and runs none of them. `options` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn tb_prepare(
    plan: Option<&tb_plan>,
    api: Option<&'static tb_api>,
    options: Option<&tb_options>,
) -> Option<Box<tb_prepared>> {
    boundary::value(|| {
        let (tables, options) =
            (Tables::of(given(api)?)?, options.map(tb_options::chosen).unwrap_or_default());
        let mods = Prepared::with_options(&given(plan)?.0, tables.api()?, options);
        Ok(tb_prepared::new(mods, tables))
    })
}

/// Prepares another plan for the same game, for `tb_host_apply`. Code that has not changed is not
/// linked again.
#[unsafe(no_mangle)]
pub extern "C" fn tb_prepare_next(
    earlier: Option<&tb_prepared>,
    plan: Option<&tb_plan>,
) -> Option<Box<tb_prepared>> {
    boundary::value(|| {
        let tb_prepared { mods, tables, .. } = given(earlier)?;
        Ok(tb_prepared::new(mods.next(&given(plan)?.0), tables))
    })
}

/// The same mods. Applying them starts this one afresh, as after a fault.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_prepare_restart(
    earlier: Option<&tb_prepared>,
    id: *const c_char,
) -> Option<Box<tb_prepared>> {
    boundary::value(|| {
        let tb_prepared { mods, tables, .. } = given(earlier)?;
        // SAFETY: the engine's promise.
        Ok(tb_prepared::new(mods.restarting(unsafe { text(id) }?), tables))
    })
}

impl tb_prepared {
    pub(crate) fn new(mods: Prepared<Engine>, tables: &'static Tables) -> Option<Box<Self>> {
        let mut problems = Vec::new();
        for found in mods.mods() {
            let skipped = found.skipped().map(|problem| ("error", problem));
            let all = skipped
                .into_iter()
                .chain(found.warnings().iter().map(|problem| ("warning", problem)));
            problems.extend(
                all.map(|(word, it)| c_text(&format!("{word}: {}", it.clone().within(found.id())))),
            );
        }
        Some(Box::new(Self { mods, tables, problems }))
    }
}

/// Why a mod is skipped, or a warning, ready to print. Count `index` from 0 until this is null.
#[unsafe(no_mangle)]
pub extern "C" fn tb_prepared_problem(
    prepared: Option<&tb_prepared>,
    index: usize,
) -> *const c_char {
    prepared.and_then(|it| it.problems.get(index)).map_or(ptr::null(), |text| text.as_ptr())
}

/// Frees what was prepared. Its hosts live on.
#[unsafe(no_mangle)]
pub extern "C" fn tb_prepared_free(prepared: Option<Box<tb_prepared>>) {
    drop(prepared);
}
