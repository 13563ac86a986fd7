//! The native part of Towbar's addon for Godot. The rest is GDScript, in `addons/towbar`.
//!
//! A game has no generated bindings. This reads its IDL as it starts, gives the runtime one thunk for
//! all functions, and moves values between a mod's bytes and Godot's variants.

#![cfg(feature = "engine")]

mod access;
mod browser;
mod calling;
mod catalog;
mod channel;
mod description;
mod driven;
mod files;
mod game;
mod host;
mod objects;
mod raw;
mod schema;
mod serving;
mod values;

#[allow(unsafe_code, reason = "this is where Godot enters")]
mod entry {
    use godot::init::{ExtensionLibrary, gdextension};

    struct Addon;

    #[gdextension(entry_symbol = towbar_init)]
    // SAFETY: the addon's own scripts are what uses its classes.
    unsafe impl ExtensionLibrary for Addon {
        fn on_stage_init(_: godot::init::InitStage) {
            towbar::stay_loaded();
        }
    }
}
