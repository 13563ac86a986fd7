//! Towbar's host as a C library. `include/towbar/host.h` is generated from this crate.
//!
//! An engine's generated table describes each type as data, so values cross here, in one place,
//! and the engine's own code is only called.

#![allow(unsafe_code, non_camel_case_types, reason = "this is the edge to C, in C's names")]

mod access;
mod boundary;
mod call;
mod catalog;
mod channels;
mod clock;
mod console;
mod decode;
mod dev;
mod encode;
mod engine;
mod events;
mod hooks;
mod host;
mod options;
mod prepare;
mod replica;
mod reports;
mod resources;
mod save_history;
mod saves;
mod sharing;
mod table;
mod thunk;
mod tools;
mod value;
