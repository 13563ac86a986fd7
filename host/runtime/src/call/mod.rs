//! One call from a mod to its host, and what the host keeps between calls.

mod any_object;
mod args;
mod callbacks;
mod classes;
mod events;
mod handles;
mod hooks;
mod lasting;
mod state;
mod storage;
mod storage_writer;

use towbar_abi::{Context, ErrorKind, Result, Side};

pub use any_object::AnyObject;
pub use args::Args;
pub use callbacks::Callback;
pub(crate) use callbacks::Ticket;
pub use classes::{Class, Handled, Kind, TopClass};
pub(crate) use events::Subscriptions;
pub use events::{Audience, Event, EventParts, next_change};
pub(crate) use handles::Handles;
pub use hooks::{Hook, HookArgs};
pub(crate) use hooks::{Lowered, MAX_SLOTS, QueuedHook};
pub(crate) use lasting::{Attached, Lasting, LastingIds};
pub(crate) use state::{InstanceState, SideState};
pub(crate) use storage::StorageSource;

use crate::backend::{HostPointer, Lent};
use crate::{FaultKind, Ledger, Level, ModIndex, quotas};

/// The most that one list or string may take once it is decoded.
const VALUE_BYTES: usize = 256 << 20;

/// What a game's method knows about the mod that called it. It does not say which back end
/// the mod is on, so no game can come to depend on that.
///
/// ```
/// use towbar::{Call, ErrorKind, Level, Result};
///
/// /// The body of a function of the game's API.
/// fn dig(call: &mut Call<'_>, holes: &mut Vec<u32>, count: u32) -> Result {
///     if count == 0 {
///         return Err(ErrorKind::InvalidArgument.because("dig at least one hole"));
///     }
///     // Before the work, so that a mod cannot ask for more than it can pay for.
///     call.charge(u64::from(count) * 100)?;
///     holes.extend(0..count);
///     call.log(Level::Debug, "it has dug");
///     Ok(())
/// }
/// ```
///
/// # Errors
/// An error that a method returns goes to the mod, which can handle it. [`charge`](Self::charge) fails when
/// the mod is out of fuel. Return that error at once: the mod is then stopped.
pub struct Call<'a> {
    pub(crate) side: Lent<'a, SideState>,
    pub(crate) instance: Lent<'a, InstanceState>,
    pub(crate) host: Option<HostPointer>,
}

/// A call together with the game, which decoding needs to check an object's class.
#[doc(hidden)]
pub struct Crossing<'a, G> {
    pub game: &'a mut G,
    pub call: Call<'a>,
}

impl Call<'_> {
    /// The calling mod.
    pub fn caller(&self) -> ModIndex {
        self.instance.index
    }

    /// Tells this load of the mod from any other. A game that holds back what a mod defines in
    /// `start` compares it with [`Host::load_number`](crate::Host::load_number), since a load that
    /// is [offered](crate::Host::offer) may be withdrawn.
    #[doc(hidden)]
    pub fn load_number(&self) -> u64 {
        self.instance.load
    }

    /// The calling mod's id.
    pub fn mod_id(&self) -> &str {
        &self.instance.id
    }

    /// The side that it runs on.
    pub fn side(&self) -> Side {
        self.side.side
    }

    /// The number of the current tick.
    pub fn tick(&self) -> u64 {
        self.side.tick
    }

    /// Whether the mod is in `start` or `load`, where it registers things and must change nothing.
    pub fn is_starting(&self) -> bool {
        self.side.is_registering
    }

    /// Charges for work that grows with a call's arguments. Charge first, and pass an error on.
    #[inline]
    pub fn charge(&mut self, fuel: u64) -> Result {
        self.instance.charge(fuel.min(1 << 48) as i64)
    }

    /// What each mod has used of each quota on this side.
    pub fn ledger(&self) -> &Ledger {
        &self.side.ledger
    }

    /// Writes a line in the mod's name, under its quota.
    pub fn log(&mut self, level: Level, text: &str) {
        let SideState { log, tick, .. } = &mut *self.side;
        self.instance.log.write(log, *tick, level, text, Vec::new());
    }

    /// The same, but a line that keeps coming is only counted.
    pub fn log_folded(&mut self, level: Level, text: &str) {
        let SideState { log, tick, .. } = &mut *self.side;
        self.instance.log.write_folded(log, *tick, level, text, Vec::new());
    }

    /// The packs of the game and of all mods. In a load that is only offered, they are its plan's.
    pub fn resources(&self) -> &std::sync::Arc<crate::catalog::Resources> {
        &self.side.resources
    }

    /// Reads a resource, and charges for its size. A damaged one stops the mod that it belongs to.
    pub fn read_resource(&mut self, path: &str) -> Result<Vec<u8>> {
        self.charge(path.len() as u64 * 4)?;
        self.charge(self.side.resources.get(path).map_or(0, |resource| resource.size()) * 4)?;
        self.side.read_resource(path)
    }

    /// Kills every handle to an object. Call it when the object is destroyed.
    pub fn retire<C: Class>(&mut self, object: C) {
        self.retire_key(C::kind(), object.key());
    }

    /// Stops the calling mod, as a panic in the game's code does.
    #[doc(hidden)]
    pub fn game_failed(&mut self, message: String) -> towbar_abi::Error {
        self.instance.fail(FaultKind::Game, message)
    }

    #[doc(hidden)]
    pub fn room_for_resources(&self) -> Result {
        let has_room = self.side.handles.resources_of(self.caller()) < self.side.limits.resources;
        has_room.then_some(()).ok_or_else(|| self.ledger().refusal(&quotas::RESOURCES))
    }
}

#[inline]
fn require_fitting(bytes: usize) -> Result {
    let limit = VALUE_BYTES >> 20;
    let refusal =
        || ErrorKind::Quota.because(format!("a list or string takes at most {limit} MiB"));
    (bytes <= VALUE_BYTES).then_some(()).ok_or_else(refusal)
}

impl<G> Context for Crossing<'_, G> {
    fn allocate(&mut self, bytes: usize) -> Result {
        require_fitting(bytes)?;
        self.call.charge(32 + bytes as u64 / 2)
    }
}
