//! The mods of one side: making, starting, changing, ticking and stopping them.

use std::cell::{Cell, RefCell, UnsafeCell};
use std::ffi::c_void;
use std::ptr;
use std::thread::{self, ThreadId};

use bumpalo::Bump;
use towbar::glue::Kind;
use towbar::{Call, ErrorKind, Host, Prepared, Result, Side};

use crate::access::{Access, Need, with_host_for};
use crate::boundary::{self, given, invalid};
use crate::engine::{Engine, Tables};
use crate::prepare::tb_prepared;
use crate::reports::{Reports, numbered};
use crate::value::{Handle, items, tb_status, tb_type};

/// `TB_SERVER` or `TB_CLIENT`. A game that is `@one_side` has only a server.
pub type tb_side = u32;
pub const TB_SERVER: tb_side = 1;
pub const TB_CLIENT: tb_side = 2;

pub(crate) fn side(side: tb_side) -> Result<Side> {
    match side {
        TB_SERVER => Ok(Side::Server),
        TB_CLIENT => Ok(Side::Client),
        _ => Err(invalid("a side is TB_SERVER or TB_CLIENT")),
    }
}

pub(crate) fn side_number(side: Side) -> tb_side {
    if side == Side::Server { TB_SERVER } else { TB_CLIENT }
}

/// An instance of each mod, on one side. It stays on the thread that made it.
pub struct tb_host {
    thread: ThreadId,
    pub(crate) tables: &'static Tables,
    pub(crate) access: Cell<Access>,
    /// How many of Towbar's functions have lent it to the engine, and will use it again.
    pub(crate) loans: Cell<u32>,
    /// It is reached only through `access`.
    running: UnsafeCell<(Host<Engine>, Engine)>,
    /// Objects that were retired while a mod ran.
    pub(crate) retired: RefCell<Vec<(&'static Kind, u64)>>,
    pub(crate) reports: RefCell<Reports>,
}

impl tb_host {
    /// # Safety
    /// `host` must be null, or come from [`tb_host_new`] and not be freed during `'a`.
    pub(crate) unsafe fn on_this_thread<'a>(host: *const Self) -> Result<&'a Self> {
        // SAFETY: the caller's promise. Another thread reads only a field that never changes.
        let host = given(unsafe { host.as_ref() })?;
        if host.thread != thread::current().id() {
            return Err(ErrorKind::WrongTime.because("a host stays on the thread that made it"));
        }
        Ok(host)
    }
}

impl Engine {
    /// Lets the calling mod see at once what the engine retired while serving it.
    pub fn retire_waiting(&self, call: &mut Call<'_>) {
        // SAFETY: an engine is a part of its host, which cannot be freed while a mod runs.
        let host = unsafe { &*self.host };
        host.retired.borrow_mut().drain(..).for_each(|(kind, key)| call.retire_key(kind, key));
    }
}

/// # Safety
/// As for [`tb_host::on_this_thread`].
pub(crate) unsafe fn with_host<T>(
    host: *const tb_host,
    work: impl FnOnce(&mut Host<Engine>, &mut Engine) -> Result<T>,
) -> Result<T> {
    // SAFETY: the caller's promise.
    unsafe { with_host_for(Need::All, host, work) }
}

/// # Safety
/// As for [`tb_host::on_this_thread`].
unsafe fn step(
    host: *const tb_host,
    work: impl FnOnce(&mut Host<Engine>, &mut Engine),
) -> tb_status {
    let work = |mods: &mut _, engine: &mut _| {
        work(mods, engine);
        Ok(())
    };
    // SAFETY: the caller's promise.
    boundary::status(|| unsafe { with_host(host, work) })
}

/// A host whose mods have not started. Your functions get `game` back. `prepared` may be freed.
#[unsafe(no_mangle)]
pub extern "C" fn tb_host_new(
    on: tb_side,
    prepared: Option<&tb_prepared>,
    game: *mut c_void,
) -> *mut tb_host {
    boundary::value(|| {
        let tb_prepared { mods, tables, .. } = given(prepared)?;
        let (call_room, answer_room) = (Bump::new(), Bump::new());
        let (calls_hooks, callbacks) = Default::default();
        let engine = Engine {
            game,
            host: ptr::null(),
            tables,
            call_room,
            answer_room,
            event_room: Bump::new(),
            expected: None,
            calls_hooks,
            callbacks,
        };
        let running = UnsafeCell::new((Host::new(side(on)?, mods), engine));
        let (thread, access) = (thread::current().id(), Cell::new(Access::Busy));
        let (loans, retired, reports) = Default::default();
        let host = Box::into_raw(Box::new(tb_host {
            thread,
            tables,
            access,
            loans,
            running,
            retired,
            reports,
        }));
        // SAFETY: it has just been made.
        unsafe {
            let running = (*host).running.get();
            (*running).1.host = host;
            (*host).access.set(Access::Free(&raw mut (*running).0, &raw mut (*running).1));
        }
        Ok(host)
    })
}

/// # Safety
/// As for [`tb_host::on_this_thread`].
unsafe fn stop(host: *const tb_host) -> Result {
    // SAFETY: the caller's promise.
    let host = unsafe { tb_host::on_this_thread(host) }?;
    // An engine that exits within a call gets here from its exit handlers, and is refused.
    host.with(Need::Facts, |mods, _| {
        mods.flush_storage();
        Ok(())
    })?;
    host.with(Need::All, |mods, engine| {
        mods.stop(engine);
        Ok(())
    })
}

/// Stops the mods, if `tb_host_stop` has not, and frees the host. The game must still be there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_free(host: *mut tb_host) -> tb_status {
    // SAFETY: the engine's promise. A host that could be entered is not in use, and on its thread.
    boundary::status(|| unsafe {
        if !host.is_null() {
            stop(host)?;
            if (*host).loans.get() > 0 {
                return Err(ErrorKind::WrongTime.because("`tb_tools_next_tick` is using the host"));
            }
            drop(Box::from_raw(host));
        }
        Ok(())
    })
}

/// Starts the mods and lets them into the world: `tb_host_register`, then `tb_host_enter`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_start(host: *mut tb_host) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { step(host, Host::start) }
}

/// Instantiates each mod and calls its `start`. A game builds its world after this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_register(host: *mut tb_host) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { step(host, Host::register) }
}

/// Calls each mod's `enter`, once the world exists.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_enter(host: *mut tb_host) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { step(host, Host::enter) }
}

/// # Safety
/// As for [`tb_host::on_this_thread`].
unsafe fn apply(
    host: *const tb_host,
    prepared: Option<&tb_prepared>,
    apply: impl FnOnce(&mut Host<Engine>, &mut Engine, &Prepared<Engine>) -> Result,
) -> tb_status {
    let checked = |mods: &mut Host<Engine>, engine: &mut Engine| {
        let prepared = given(prepared)?;
        if !ptr::eq(prepared.tables, engine.tables) {
            return Err(invalid("these mods were prepared for another API"));
        }
        apply(mods, engine, &prepared.mods)
    };
    // SAFETY: the caller's promise.
    boundary::status(|| unsafe { with_host(host, checked) })
}

fn surely(
    change: fn(&mut Host<Engine>, &mut Engine, &Prepared<Engine>),
) -> impl FnOnce(&mut Host<Engine>, &mut Engine, &Prepared<Engine>) -> Result {
    move |mods, engine, prepared| {
        change(mods, engine, prepared);
        Ok(())
    }
}

/// `tb_host_offer`, and if that succeeds `tb_host_apply`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_reload(
    host: *mut tb_host,
    prepared: Option<&tb_prepared>,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { apply(host, prepared, Host::reload) }
}

/// Starts the new and changed mods of a plan, while the builds that they replace are only
/// suspended. After a failure those go on, and `tb_last_error` says why. Before the next tick,
/// apply the same plan if this has succeeded on each side, and otherwise withdraw it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_offer(
    host: *mut tb_host,
    prepared: Option<&tb_prepared>,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { apply(host, prepared, Host::offer) }
}

/// Stops what `tb_host_offer` started, and lets the suspended builds go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_withdraw(host: *mut tb_host) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { step(host, Host::withdraw) }
}

/// Changes to another plan, between ticks: it stops, starts and reorders mods, and tells them of
/// changed settings. Apply it to the server first, and to a client before that gets the server's
/// next notices. `prepared` may be freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_apply(
    host: *mut tb_host,
    prepared: Option<&tb_prepared>,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { apply(host, prepared, surely(Host::apply)) }
}

/// The first part of `tb_host_apply`. The others are `tb_host_register` and `tb_host_finish_apply`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_begin_apply(
    host: *mut tb_host,
    prepared: Option<&tb_prepared>,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { apply(host, prepared, surely(Host::begin_apply)) }
}

/// Lets the mods that have just started into the world, and reports changed settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_finish_apply(host: *mut tb_host) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { step(host, Host::finish_apply) }
}

/// A whole tick: `tb_host_run_tick_hooks`, then `tb_host_end_tick`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_tick(host: *mut tb_host, dt: f32) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { step(host, |mods, engine| mods.tick(engine, dt)) }
}

/// Calls each mod's `server_tick` or `client_tick`. A game with more phases runs them next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_run_tick_hooks(host: *mut tb_host, dt: f32) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { step(host, |mods, engine| mods.run_tick_hooks(engine, dt)) }
}

/// Releases finished callbacks, applies the game's ceilings, and moves on to the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_end_tick(host: *mut tb_host) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { step(host, Host::end_tick) }
}

/// Calls each mod's `client_update`, with fuel of its own. Call it once a frame on the client.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_update(host: *mut tb_host, dt: f32) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { step(host, |mods, engine| mods.update(engine, dt)) }
}

/// Compiles a running wasm mod and moves it now, whatever the plan's runtime. It waits for the
/// compiler, so call it where a pause does no harm. The mod's results do not change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_compile(host: *mut tb_host, number: usize) -> tb_status {
    // SAFETY: the engine's promise.
    boundary::status(|| unsafe { with_host(host, |mods, _| mods.compile(numbered(mods, number)?)) })
}

/// Stops every mod, last first, and releases what each holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_stop(host: *mut tb_host) -> tb_status {
    // SAFETY: the engine's promise.
    boundary::status(|| unsafe { stop(host) })
}

/// Stops the mods, and forgets their game: the clock, their data and every handle. Build the new
/// world, and then call `tb_host_start`. Each mod starts afresh, also one that had faulted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_new_game(host: *mut tb_host) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { step(host, Host::new_game) }
}

/// The length of the last tick, or before the first that of `tb_options_tick_rate`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_tick_seconds(host: *mut tb_host) -> f32 {
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe {
        with_host_for(Need::Facts, host, |mods, _| Ok(mods.tick_seconds()))
    })
}

/// The number of the current tick, which is also how many have ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_current_tick(host: *mut tb_host) -> u64 {
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe {
        with_host_for(Need::Facts, host, |mods, _| Ok(mods.current_tick()))
    })
}

/// Makes this the current tick, on a client that joins a server or has fallen behind it. Time
/// never goes back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_skip_to(host: *mut tb_host, tick: u64) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { step(host, |mods, _| mods.skip_to(tick)) }
}

/// Stops on this client what the server's `tb_host_take_notices` names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_apply_notices(
    host: *mut tb_host,
    data: *const u8,
    size: usize,
) -> tb_status {
    // SAFETY: the engine's promise.
    boundary::status(|| unsafe {
        with_host(host, |mods, engine| mods.apply_notices(engine, items(data, size)))
    })
}

/// For generated code: kills every handle to an object. It works while a mod runs, too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_retire(
    host: *mut tb_host,
    described: Option<&tb_type>,
    key: u64,
) -> tb_status {
    boundary::status(|| {
        // SAFETY: the engine's promise.
        let host = unsafe { tb_host::on_this_thread(host) }?;
        let Some(Handle::Class(place)) = given(described)?.handle() else {
            return Err(invalid("only a class is retired"));
        };
        host.retired.borrow_mut().push((host.tables.kinds[place], key));
        Ok(())
    })
}

/// For generated code: whether any mod has a handle to a resource.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_holds(
    host: *mut tb_host,
    described: Option<&tb_type>,
    key: u64,
) -> bool {
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe {
        let Some(Handle::Resource(place)) = given(described)?.handle() else {
            return Err(invalid("only a resource is held"));
        };
        with_host_for(Need::Facts, host, |mods, engine| {
            Ok(mods.holds_resource(engine.tables.kinds[place], key))
        })
    })
}

/// Has compiled mods run on the calling thread's own stack, of which they may use 512 KiB. An engine with
/// a garbage collector needs that. Call it before any mod is prepared. It holds for the whole process.
#[unsafe(no_mangle)]
pub extern "C" fn tb_stay_on_thread_stack() {
    towbar::stay_on_thread_stack();
}
