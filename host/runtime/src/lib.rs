//! A modding host for games. It runs native and sandboxed WebAssembly mods against an API that
//! the game describes in an IDL file.
//!
//! ```
//! use towbar::{Clock, Host, Prepared, Side, catalog::Plan};
//!
//! let plan = Plan::of_paths(["mods/hello"]);
//! let prepared = Prepared::new(&plan, towbar::idl::api()); // a game passes its own `api()`
//! let (mut game, mut clock) = ((), Clock::new());
//! let mut mods = Host::new(Side::Server, &prepared);
//! mods.start(&mut game);
//! for dt in clock.due() {
//!     mods.tick(&mut game, dt);
//! }
//! mods.stop(&mut game);
//! ```

extern crate self as towbar;

mod api;
mod backend;
mod call;
mod channel;
mod clock;
mod fault;
mod gate;
mod host;
/// The bindings of the core API.
#[path = "generated.rs"]
#[rustfmt::skip]
#[allow(missing_docs, unsafe_code, unused_imports)]
pub mod idl;
#[cfg_attr(not(feature = "luau"), path = "interpreter/absent.rs")]
mod interpreter;
mod ledger;
#[doc(hidden)]
pub mod lines;
mod log;
mod prepare;
pub mod replication;
mod shape;
mod timeline;
pub mod tools;
mod trace;
mod vectors;

pub use api::Api;
pub use backend::compiled::stay_on_thread_stack;
pub use backend::residence::stay_loaded;
pub use backend::{Backend, StandardFloats};
pub use call::{AnyObject, Call, Callback, Class, Event, Hook, TopClass};
pub use channel::{Channel, Events, Ring, Slots};
pub use clock::{Clock, PerTick, TICK_SECONDS, TICKS_PER_SECOND};
pub use fault::{Fault, FaultKind};
#[doc(hidden)]
pub use gate::uses_simd;
pub use host::{
    CallRecord, FunctionUse, HookUse, Host, ModState, ModStatus, PhysicsUse, Reply, SavedMods,
    Sender, TickTimes, TickUse,
};
pub use idl::{Any, EnterReason, Mat4, Quat, Slot, Vec2, Vec3, Vec4};
pub use interpreter::interpreter_build;
pub use ledger::{Ledger, Limits, Quota, QuotaUse, Scope, Unit, quotas};
pub use log::{Level, LogEntry};
pub use prepare::{Determinism, ModIndex, Options, Prepared, PreparedMod, Progress};
pub use towbar_abi::{Descriptor, Error, ErrorKind, Genre, Map, Result, Side};
pub use towbar_catalog as catalog;
pub use trace::{Span, TraceWriter};

/// Rises whenever the same mods and input may give other results, as with new prices of fuel.
pub const SIMULATION: u32 = 2;

/// What generated bindings are written in. It is not part of the stable API.
#[doc(hidden)]
pub mod glue {
    pub use bytemuck;
    pub use towbar_abi::{
        Any, Decode, Descriptor, Encode, FromSlot, Genre, Map, Reader, Result, Side, ToSlot,
    };
    pub use towbar_abi::{assert_layout, open_enum, open_flags, record_encoding, variant_encoding};

    pub use crate::api::{Api, Function};
    pub use crate::call::{AnyObject, Audience, Event, EventParts, next_change};
    pub use crate::call::{Args, Call, Callback, Crossing, Handled, Hook, HookArgs, Kind};
    pub use crate::channel::{Channel, ChannelInfo, Operation, RawEvents, RawSlots, Ring};
    pub use crate::host::{CHECKPOINT_TICKS, Script, ScriptImage, ScriptMods, VersionChange};
    pub use crate::{__class as class, __plain as plain, __resource as resource};
}
