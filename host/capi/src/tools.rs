//! The game's end of its link to the `towbar` command, which can then run, test, replay and bisect it.

use std::ffi::{CString, c_char, c_void};
use std::ptr;

use towbar::tools::{Driven, Objects, Tools, lacking};
use towbar::{Host, Result};

use crate::access::{Need, with_host_for};
use crate::boundary::{self, c_text, given, invalid, text};
use crate::engine::{Engine, Tables};
use crate::host::tb_host;
use crate::options::tb_options;
use crate::prepare::{tb_plan, tb_prepared};
use crate::table::tb_api;
use crate::value::{items, tb_status};

/// The link to whichever tool has started the game. Where a player has, it does nothing.
pub struct tb_tools {
    tools: Tools,
    callbacks: Callbacks,
    /// The level and the avatar, once they have been asked for.
    asked: [Option<CString>; 2],
}

/// What a game lists its objects in. It lasts until the callback returns.
pub struct tb_objects(Objects);

/// What a game writes its save to. It lasts until the callback returns.
pub struct tb_save_writer(Vec<u8>);

#[derive(Clone, Copy, Default)]
pub(crate) struct Callbacks {
    input: Option<unsafe extern "C" fn(*mut c_void, *const c_char, f32) -> bool>,
    hash: Option<unsafe extern "C" fn(*mut c_void) -> u64>,
    describe: Option<unsafe extern "C" fn(*mut c_void, *mut tb_objects)>,
    save: Option<unsafe extern "C" fn(*mut c_void, *mut tb_save_writer) -> bool>,
    load: Option<unsafe extern "C" fn(*mut c_void, *const u8, usize) -> bool>,
}

impl Driven for Engine {
    fn set_input(&mut self, name: &str, strength: f32) -> Result {
        let Some(input) = self.callbacks.input else { return lacking() };
        // SAFETY: the engine's promise, as with each of its callbacks.
        let is_known = unsafe { input(self.game, c_text(name).as_ptr(), strength) };
        is_known.then_some(()).ok_or_else(|| invalid(format!("the game has no action `{name}`")))
    }

    fn hash(&mut self) -> Result<u64> {
        // SAFETY: as above.
        self.callbacks.hash.map_or_else(lacking, |hash| Ok(unsafe { hash(self.game) }))
    }

    fn describe(&mut self, objects: &mut Objects) -> Result {
        let Some(describe) = self.callbacks.describe else { return lacking() };
        let mut listed = tb_objects(std::mem::take(objects));
        // SAFETY: as above.
        unsafe { describe(self.game, &mut listed) };
        *objects = listed.0;
        Ok(())
    }

    fn save(&mut self, mods: &mut Host<Self>) -> Result<Vec<u8>> {
        let Some(save) = self.callbacks.save else { return lacking() };
        let (game, mut writer) = (self.game, tb_save_writer(Vec::new()));
        // SAFETY: as above.
        let has_saved = self.lending(mods, || unsafe { save(game, &mut writer) });
        has_saved.then_some(writer.0).ok_or_else(|| "the game could not save".into())
    }

    fn load(&mut self, mods: &mut Host<Self>, save: &[u8]) -> Result {
        let (Some(load), game) = (self.callbacks.load, self.game) else { return lacking() };
        // SAFETY: as above.
        let has_loaded = self.lending(mods, || unsafe { load(game, save.as_ptr(), save.len()) });
        has_loaded.then_some(()).ok_or_else(|| "the game refused the save".into())
    }
}

/// Call it once, as the game starts. It fails only if a tool has started the game, and is gone.
#[unsafe(no_mangle)]
pub extern "C" fn tb_tools_new() -> Option<Box<tb_tools>> {
    boundary::value(|| {
        let (tools, callbacks, asked) = (Tools::connect()?, Callbacks::default(), [None, None]);
        Ok(Some(Box::new(tb_tools { tools, callbacks, asked })))
    })
}

/// Frees the link.
#[unsafe(no_mangle)]
pub extern "C" fn tb_tools_free(tools: Option<Box<tb_tools>>) {
    drop(tools);
}

/// Whether a tool decides when the game ticks. The game then needs no window, must not wait for
/// the clock, and must take no input from the player.
#[unsafe(no_mangle)]
pub extern "C" fn tb_tools_is_driving(tools: Option<&tb_tools>) -> bool {
    tools.is_some_and(|it| it.tools.is_driving())
}

/// Whether `towbar dev` has started the game.
#[unsafe(no_mangle)]
pub extern "C" fn tb_tools_is_developing(tools: Option<&tb_tools>) -> bool {
    tools.is_some_and(|it| it.tools.is_developing())
}

fn asked(
    tools: Option<&mut tb_tools>,
    place: usize,
    ask: fn(&mut Tools) -> Option<&str>,
) -> *const c_char {
    let Some(own) = tools else { return ptr::null() };
    own.asked[place] = own.asked[place].take().or_else(|| ask(&mut own.tools).map(c_text));
    own.asked[place].as_ref().map_or(ptr::null(), |text| text.as_ptr())
}

/// The level that a tool asks for, in place of the game's usual one, or null.
#[unsafe(no_mangle)]
pub extern "C" fn tb_tools_level(tools: Option<&mut tb_tools>) -> *const c_char {
    asked(tools, 0, Tools::level)
}

/// The same for what the player plays as.
#[unsafe(no_mangle)]
pub extern "C" fn tb_tools_avatar(tools: Option<&mut tb_tools>) -> *const c_char {
    asked(tools, 1, Tools::avatar)
}

/// What the game's own random numbers must start from if a tool drives it, or else `usual`.
#[unsafe(no_mangle)]
pub extern "C" fn tb_tools_seed(tools: Option<&tb_tools>, usual: u64) -> u64 {
    tools.and_then(|it| it.tools.seed()).unwrap_or(usual)
}

/// As `tb_prepare`. A tool that drives the game gives the mods in place of `usual`.
#[unsafe(no_mangle)]
pub extern "C" fn tb_tools_prepare(
    tools: Option<&mut tb_tools>,
    usual: Option<&tb_plan>,
    api: Option<&'static tb_api>,
    options: Option<&tb_options>,
) -> Option<Box<tb_prepared>> {
    boundary::value(|| {
        let (tables, options) =
            (Tables::of(given(api)?)?, options.map(tb_options::chosen).unwrap_or_default());
        let mods = given(tools)?.tools.prepare(&given(usual)?.0, tables.api()?, options);
        Ok(tb_prepared::new(mods, tables))
    })
}

/// Says that the game has changed to another plan of its own, which `towbar dev` then adds to.
#[unsafe(no_mangle)]
pub extern "C" fn tb_tools_set_usual_plan(
    tools: Option<&mut tb_tools>,
    usual: Option<&tb_plan>,
) -> tb_status {
    boundary::status(|| {
        given(tools).and_then(|it| given(usual).map(|usual| it.tools.set_usual_plan(&usual.0)))
    })
}

/// Call it before each turn of the game's loop, also in a pause, once the mods have started. It does
/// what a tool asks for until that is a turn, and returns false when the game is to end. Under
/// `towbar dev` it loads each new build.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_tools_next_tick(
    tools: Option<&mut tb_tools>,
    host: *mut tb_host,
) -> bool {
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe {
        let own = given(tools)?;
        with_host_for(Need::All, host, |mods, engine| {
            engine.callbacks = own.callbacks;
            Ok(own.tools.next_tick(engine, mods))
        })
    })
}

/// The same for a game that has its server and its client on one thread. Input goes to the client's
/// game, and all else to the server's. Its `save` and `load` can use only the server's host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_tools_next_tick_of_both(
    tools: Option<&mut tb_tools>,
    server: *mut tb_host,
    client: *mut tb_host,
) -> bool {
    // SAFETY: the engine's promise.
    boundary::value(|| unsafe {
        let own = given(tools)?;
        with_host_for(Need::All, server, |server_mods, server_engine| {
            with_host_for(Need::All, client, |mods, engine| {
                (server_engine.callbacks, engine.callbacks) = (own.callbacks, own.callbacks);
                Ok(own.tools.next_tick_of_both((server_engine, server_mods), (engine, mods)))
            })
        })
    })
}

/// For scenarios and `--hold`: sets how strongly the player presses an action, from 0 to 1, until it
/// is set again. It returns whether there is such an action. It must not use the host, nor may
/// `hash` and `describe`. Each callback gets the `game` of `tb_host_new`.
#[unsafe(no_mangle)]
pub extern "C" fn tb_tools_on_input(
    tools: Option<&mut tb_tools>,
    input: Option<
        unsafe extern "C" fn(game: *mut c_void, name: *const c_char, strength: f32) -> bool,
    >,
) -> tb_status {
    boundary::status(|| given(tools).map(|it| it.callbacks.input = input))
}

/// For `replay` and `determinism`: a hash of all that decides how the game goes on.
#[unsafe(no_mangle)]
pub extern "C" fn tb_tools_on_hash(
    tools: Option<&mut tb_tools>,
    hash: Option<unsafe extern "C" fn(game: *mut c_void) -> u64>,
) -> tb_status {
    boundary::status(|| given(tools).map(|it| it.callbacks.hash = hash))
}

/// For scenarios and `--watch`: lists the game's objects, with the `tb_objects_` functions.
#[unsafe(no_mangle)]
pub extern "C" fn tb_tools_on_describe(
    tools: Option<&mut tb_tools>,
    describe: Option<unsafe extern "C" fn(game: *mut c_void, objects: *mut tb_objects)>,
) -> tb_status {
    boundary::status(|| given(tools).map(|it| it.callbacks.describe = describe))
}

/// For `run --save`, `run --load` and `determinism --saves`. `save` gives the game's whole save to
/// `tb_save_writer_add`, with what `tb_host_save` gives inside it. `load` goes on from such a save,
/// with `tb_host_load_game`. Each returns whether it could.
#[unsafe(no_mangle)]
pub extern "C" fn tb_tools_on_saves(
    tools: Option<&mut tb_tools>,
    save: Option<unsafe extern "C" fn(game: *mut c_void, writer: *mut tb_save_writer) -> bool>,
    load: Option<unsafe extern "C" fn(game: *mut c_void, data: *const u8, size: usize) -> bool>,
) -> tb_status {
    boundary::status(|| {
        given(tools).map(|it| (it.callbacks.save, it.callbacks.load) = (save, load))
    })
}

/// Adds bytes to the save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_save_writer_add(
    writer: Option<&mut tb_save_writer>,
    data: *const c_void,
    size: usize,
) -> tb_status {
    boundary::status(|| {
        // SAFETY: the engine's promise.
        given(writer).map(|it| it.0.extend_from_slice(unsafe { items(data.cast(), size) }))
    })
}

/// # Safety
/// As for [`text`], for both names.
unsafe fn set_field(
    objects: Option<&mut tb_objects>,
    [object, field]: [*const c_char; 2],
    value: impl FnOnce() -> Result<serde_json::Value>,
) -> tb_status {
    // SAFETY: the caller's promise.
    boundary::status(|| unsafe {
        given(objects)?.0.set(text(object)?, text(field)?, value()?);
        Ok(())
    })
}

/// Gives an object a field that is a number. The object's name must be the same in each run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_objects_number(
    objects: Option<&mut tb_objects>,
    object: *const c_char,
    field: *const c_char,
    value: f64,
) -> tb_status {
    let is_whole = value as i64 as f64 == value;
    let number = if is_whole { (value as i64).into() } else { value.into() };
    // SAFETY: the engine's promise.
    unsafe { set_field(objects, [object, field], || Ok(number)) }
}

/// The same for a text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_objects_text(
    objects: Option<&mut tb_objects>,
    object: *const c_char,
    field: *const c_char,
    value: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe { set_field(objects, [object, field], || Ok(text(value)?.into())) }
}

/// The same for any value, as JSON, such as `true` or `[1, 2]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_objects_json(
    objects: Option<&mut tb_objects>,
    object: *const c_char,
    field: *const c_char,
    json: *const c_char,
) -> tb_status {
    // SAFETY: the engine's promise.
    unsafe {
        let parsed =
            || serde_json::from_str(text(json)?).map_err(|cause| invalid(cause.to_string()));
        set_field(objects, [object, field], parsed)
    }
}
