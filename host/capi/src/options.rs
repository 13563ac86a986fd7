//! What a game can choose about how its mods run.

use std::ffi::{c_char, c_void};
use std::ptr;

use towbar::catalog::Pack;
use towbar::catalog::text::suggestion;
use towbar::{Options, Progress, Result, quotas};

use crate::boundary::{self, c_text, given, invalid, text};
use crate::host::{side_number, tb_side};
use crate::value::{items, tb_status};

/// A game's choices. Each has a default.
#[derive(Default)]
pub struct tb_options {
    options: Options,
}

impl tb_options {
    pub(crate) fn chosen(&self) -> Options {
        self.options.clone()
    }
}

fn change(
    own: Option<&mut tb_options>,
    change: impl FnOnce(Options) -> Result<Options>,
) -> tb_status {
    boundary::status(|| {
        let own = given(own)?;
        change(own.options.clone()).map(|changed| own.options = changed)
    })
}

/// The defaults.
#[unsafe(no_mangle)]
pub extern "C" fn tb_options_new() -> Box<tb_options> {
    Box::default()
}

/// Frees options. What was prepared with them lives on.
#[unsafe(no_mangle)]
pub extern "C" fn tb_options_free(options: Option<Box<tb_options>>) {
    drop(options);
}

/// What a manifest's `game` must be. By default it is the name of the game's API.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_options_game_id(
    options: Option<&mut tb_options>,
    id: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    change(options, |options| Ok(options.game_id(unsafe { text(id) }?)))
}

/// Adds a pack or a folder of the game's own resources, which mods can read and override.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_options_game_pack(
    options: Option<&mut tb_options>,
    path: *const c_char,
) -> tb_status {
    change(options, |options| {
        // SAFETY: the engine's promise.
        let pack =
            Pack::open(unsafe { text(path) }?.as_ref()).map_err(|problem| problem.summary())?;
        Ok(options.game_pack(pack))
    })
}

/// Names files that the game keeps in a format of its own, so that a mod's override of one is
/// shown. Before it reads such a file, the game looks for it with `tb_resources_read`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_options_game_files(
    options: Option<&mut tb_options>,
    names: *const *const c_char,
    count: usize,
) -> tb_status {
    change(options, |options| {
        // SAFETY: the engine's promise.
        let names = unsafe { items(names, count).iter().map(|&name| text(name)) };
        Ok(options.game_files(names.collect::<Result<Vec<_>>>()?))
    })
}

/// How many ticks the game has in a second. By default it is 60. Time follows the `dt` that each
/// tick is given, so this counts before the first, as on a client that joins.
#[unsafe(no_mangle)]
pub extern "C" fn tb_options_tick_rate(
    options: Option<&mut tb_options>,
    ticks_per_second: u32,
) -> tb_status {
    change(options, |options| match ticks_per_second {
        0 => Err(invalid("a game with no ticks says `@no_ticks` in its IDL file")),
        rate => Ok(options.tick_rate(rate)),
    })
}

/// The world's seed, from which each mod's random numbers come. By default it is 0.
#[unsafe(no_mangle)]
pub extern "C" fn tb_options_seed(options: Option<&mut tb_options>, seed: u64) -> tb_status {
    change(options, |options| Ok(options.seed(seed)))
}

/// Where native libraries are copied to be loaded. By default it is `cache/native` in the plan's
/// home, or without one the system's temporary folder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_options_scratch_folder(
    options: Option<&mut tb_options>,
    folder: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    change(options, |options| Ok(options.scratch_folder(unsafe { text(folder) }?)))
}

/// Where gated and compiled modules are kept. By default it is `cache` in the plan's home, and
/// without one nothing is kept. What lies there is run, so it must be the player's alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_options_cache_folder(
    options: Option<&mut tb_options>,
    folder: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    change(options, |options| Ok(options.cache_folder(unsafe { text(folder) }?)))
}

/// Names a function that hears of each mod as it is read, with a `side` of 0, and as it starts.
/// It is called on any thread, on several at once, and must not use the host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_options_on_progress(
    options: Option<&mut tb_options>,
    listener: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            side: tb_side,
            id: *const c_char,
            done: usize,
            total: usize,
        ),
    >,
    context: *mut c_void,
) -> tb_status {
    let context = context.expose_provenance();
    change(options, |options| {
        let listener = given(listener)?;
        Ok(options.on_progress(move |Progress { side, id, done, total, .. }| {
            let (context, side) =
                (ptr::with_exposed_provenance_mut(context), side.map_or(0, side_number));
            // SAFETY: the engine's promise.
            unsafe { listener(context, side, c_text(id).as_ptr(), done, total) }
        }))
    })
}

/// Whether to time each mod. It is off by default, since it reads the clock twice per hook.
#[unsafe(no_mangle)]
pub extern "C" fn tb_options_timing(options: Option<&mut tb_options>, timing: bool) -> tb_status {
    change(options, |options| Ok(options.timing(timing)))
}

/// How far results must repeat: `off`, `local` or `cross-platform`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_options_determinism(
    options: Option<&mut tb_options>,
    level: *const c_char,
) -> tb_status {
    // SAFETY: the caller's promise.
    change(options, |options| Ok(options.determinism(unsafe { text(level) }?.parse()?)))
}

/// Sets one of the quotas that every game has, such as `fuel` or `memory_mib`. `docs/limits.md`
/// lists them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_options_limit(
    options: Option<&mut tb_options>,
    name: *const c_char,
    value: u64,
) -> tb_status {
    change(options, |options| {
        // SAFETY: the engine's promise.
        let name = unsafe { text(name) }?;
        let Some(quota) = quotas::ALL.iter().find(|it| it.name == name) else {
            let similar = suggestion(name, quotas::ALL.iter().map(|it| it.name));
            return Err(invalid(format!("there is no limit `{name}`{similar}")));
        };
        Ok(options.quota(quota, value))
    })
}
