//! The mods of one side: starting, ticking and stopping them, in order.

mod applying;
mod calling;
mod ceiling;
mod commands;
mod emitting;
mod fuel;
mod functions;
mod handover;
mod interpreting;
mod keeping;
mod kept;
mod life;
mod loaded_mod;
mod loaded_mods;
mod nesting;
mod offering;
mod physics_use;
mod profile;
mod raising;
mod requests;
mod running;
mod saving;
mod scoped;
mod script_images;
mod script_slots;
mod script_tiers;
mod script_use;
mod scripts;
mod sending;
mod services;
mod signing;
mod starting_over;
mod status;
mod stopping;
mod tiers;
mod timing;
mod turns;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use towbar_abi::Side;
use towbar_catalog::{Resources, Runtime, Stamp, Translations};

use crate::backend::{Code, EntryPoint, Instance};
use crate::call::{Call, Class, HookArgs, InstanceState, Kind, SideState};
use crate::idl::hooks;
use crate::prepare::Shared;
use crate::{Backend, Ledger, Level, LogEntry, ModIndex, Prepared};
use ceiling::Ceiling;
pub(crate) use commands::RunningCommand;
pub use commands::{Reply, Sender};
pub(crate) use emitting::Listener;
pub(crate) use fuel::{LANES, Lane, Period};
pub(crate) use functions::FunctionProfile;
pub use functions::FunctionUse;
pub use keeping::CHECKPOINT_TICKS;
pub use kept::VersionChange;
pub(crate) use life::Life;
use life::Stage;
use loaded_mods::LoadedMods;
pub(crate) use loaded_mods::Position;
pub use physics_use::PhysicsUse;
pub(crate) use profile::Run;
pub use profile::{HookUse, TickUse};
pub use saving::SavedMods;
pub use script_images::ScriptImage;
pub use script_slots::Script;
pub use scripts::ScriptMods;
use scripts::Scripts;
pub(crate) use services::call_linked;
pub use status::{CallRecord, ModState, ModStatus, TickTimes};

/// No save or server sets the clock later, so that sums of ticks cannot overflow.
const LAST_TICK: u64 = 1 << 53;

/// An instance of each mod, on one side of a game of type `G`.
///
/// A host stays on the thread that made it. Make one per side, from the same [`Prepared`].
///
/// ```
/// use towbar::{Host, Prepared, Side, TICK_SECONDS, catalog::Plan};
///
/// let (mut game, prepared) = ((), Prepared::new(&Plan::default(), towbar::idl::api()));
/// let mut mods = Host::new(Side::Server, &prepared);
/// mods.start(&mut game);
/// mods.tick(&mut game, TICK_SECONDS);
/// mods.take_log().iter().for_each(|line| eprintln!("{line}"));
/// assert_eq!(mods.current_tick(), 1);
/// mods.stop(&mut game);
/// ```
///
/// # Errors
/// A mod's fault is no error of the host's. That mod is stopped, the log has a line, and [`status`](Self::status) says why.
/// Only what reads bytes from elsewhere can fail, such as [`restore`](Self::restore) with a damaged save.
pub struct Host<G> {
    mods: LoadedMods<G>,
    /// The index of each of the prepared mods.
    order: Vec<ModIndex>,
    /// Whether the mods have entered a world.
    has_world: bool,
    pub(crate) prepared: Arc<Shared<G>>,
    pub(crate) side: SideState,
    /// Room for those of the next hook. Clearing a new list would take as long as the call.
    args: Option<Box<HookArgs>>,
    /// Of mods' events, by each one's mod and its place among that one's links.
    handlers: HashMap<(ModIndex, usize), raising::Handlers>,
    has_no_ticks: bool,
    /// How often a tool has let such a game go round its loop.
    turns: Option<u64>,
    /// Whether any mod has `long_requests`.
    has_long_requests: bool,
    /// How many requests the game had made when a tick last ended.
    requests_at_tick: u64,
    /// As the game last heard of them.
    told_resources: Arc<Resources>,
    /// While it is set, each native instance that stops in good order is added.
    stopped_libraries: Option<Vec<Instance<G>>>,
    frames: u64,
    ceiling: Ceiling,
    scripts: Scripts<G>,
    is_delivering: bool,
    event_handler: fn(&mut G, &mut Self),
    /// The mods that were stopped since the other side was last told.
    notices: Vec<stopping::Notice>,
    /// The mods that have proved busy, and are on their way to the compiled tier.
    moving: Vec<ModIndex>,
    offer: Option<offering::Offer<G>>,
    /// The mods of the save that it goes on from.
    saved_with: Vec<Stamp>,
    /// How often a mod has been asked for its data.
    keeps: u64,
    knows_own_saves: bool,
}

impl<G: 'static> Host<G> {
    /// A host whose mods have not started. A game with [one side](crate::Genre) has only a server.
    pub fn new(side: Side, prepared: &Prepared<G>) -> Self {
        let genre = prepared.0.linker.table.genre;
        let side = if genre.has_one_side { Side::Server } else { side };
        let state = SideState::new(side, &prepared.0);
        let mut host = Self {
            scripts: Scripts::new(InstanceState::new(
                ModIndex(usize::MAX),
                "",
                &state,
                [true].into(),
            )),
            ceiling: Ceiling::new(&state.limits),
            side: state,
            args: None,
            handlers: HashMap::new(),
            has_no_ticks: genre.has_no_ticks,
            turns: None,
            has_long_requests: false,
            requests_at_tick: 0,
            told_resources: prepared.0.resources.clone(),
            stopped_libraries: None,
            frames: 0,
            moving: Vec::new(),
            offer: None,
            saved_with: Vec::new(),
            keeps: 0,
            knows_own_saves: true,
            is_delivering: false,
            event_handler: |_, _| {},
            notices: Vec::new(),
            mods: LoadedMods::new(),
            order: Vec::new(),
            has_world: false,
            prepared: prepared.0.clone(),
        };
        let assignments = host.assign_indices(&prepared.0);
        host.install_plan(&prepared.0, assignments);
        host
    }

    /// Starts the mods and lets them into the world: [`register`](Self::register), then
    /// [`enter`](Self::enter).
    pub fn start(&mut self, game: &mut G) {
        self.register(game);
        self.enter(game);
    }

    /// Instantiates each mod that is waiting, and calls its `start` and `load`. A game builds its world after this.
    pub fn register(&mut self, game: &mut G) {
        self.require_no_call();
        (self.side.period, self.side.lasting.is_waiting) = (self.start_period(), false);
        let (prepared, deadline) = (self.prepared.clone(), tiers::deadline());
        let mut waiting = self.order.clone();
        waiting.retain(|&index| self.mods[index].life.is_waiting());
        for &index in &waiting {
            if let Code::Wasm(code) = &self.mods[index].linked.code
                && tiers::must_start_compiled(code, prepared.plan.runtime())
            {
                code.compilation.hurry();
            }
        }
        for (&index, done) in waiting.iter().zip(1..) {
            // A mod that it requires may have been stopped meanwhile.
            if self.mods[index].life.is_waiting() {
                self.side.is_registering = true;
                self.change_life(index, |_| Life::Alive(Stage::Started));
                self.compare_versions(index);
                self.mods[index].instantiate(&prepared, deadline);
                self.turn_to(index);
                self.run(game, index, EntryPoint::Initialise, &HookArgs::default());
                self.finish_call(game, index, hooks::Start::descriptor());
                match self.is_on_offer(index) {
                    true => self.start_on_trial(game, index),
                    false => _ = self.call(game, index, &hooks::Start),
                }
                self.hand_over(game, index);
                self.side.is_registering = false;
                // Two builds of one mod are there only for a moment.
                if self.offer.is_none() {
                    self.enforce_memory_ceiling(game);
                }
            }
            let progress = &prepared.linker.options.progress;
            progress.tell(Some(self.side.side), self.id(index), done, waiting.len());
        }
        self.side.period = self.tick_period();
    }

    /// Calls each mod's `enter`, once the world exists.
    pub fn enter(&mut self, game: &mut G) {
        self.require_no_call();
        self.has_world = true;
        self.order.clone().into_iter().for_each(|index| self.let_in(game, index));
    }

    fn let_in(&mut self, game: &mut G, index: ModIndex) {
        if self.is_running(index) {
            let reason = self.mods[index].enter_reason;
            self.take_over(index);
            if reason == crate::EnterReason::Loaded {
                self.tell_age_of_data(index);
            }
            // What it changes before any fault is this version's.
            self.change_life(index, |_| Life::Alive(Stage::Entered));
            self.loading(|host| host.call(game, index, &hooks::Enter { reason }));
            let loaded = &mut self.mods[index];
            loaded.entered = (self.side.tick, loaded.fuel_used);
        }
    }

    /// A whole tick: [`run_tick_hooks`](Self::run_tick_hooks), then [`end_tick`](Self::end_tick).
    pub fn tick(&mut self, game: &mut G, dt: f32) {
        self.run_tick_hooks(game, dt);
        self.end_tick(game);
    }

    /// Calls each mod's `server_tick` or `client_tick`. A game with more phases runs them next.
    #[inline]
    pub fn run_tick_hooks(&mut self, game: &mut G, dt: f32) {
        self.require_no_call();
        if !self.has_no_ticks {
            self.side.timeline.set_dt(self.side.tick, dt);
        }
        match self.side.side {
            Side::Server => self.emit(game, &hooks::ServerTick { dt }),
            Side::Client => self.emit(game, &hooks::ClientTick { dt }),
        };
    }

    /// Takes the checkpoints that are due, releases finished callbacks, applies the game's ceilings,
    /// and moves on to the next tick.
    pub fn end_tick(&mut self, game: &mut G) {
        self.require_no_call();
        self.finish_tick(game);
        self.side.channels.end_tick();
    }

    /// In a game with no ticks, each request counts as one.
    fn finish_tick(&mut self, game: &mut G) {
        self.take_checkpoints(game);
        self.release_callbacks(game);
        if std::mem::take(&mut self.has_long_requests) {
            self.charge_long_requests(game);
        }
        if self.prepared.linker.options.timing && self.turns.is_none() {
            self.end_profiled_tick();
        }
        self.enforce_ceilings(game);
        if !self.has_no_ticks {
            self.side.save_storage(false);
        }
        if Backend::CAN_COMPILE && (self.side.tick + 1).is_multiple_of(tiers::REVIEW_TICKS) {
            self.review_tiers();
        }
        if !self.moving.is_empty() {
            self.advance_moves();
        }
        if !self.scripts.to_compile.is_empty() && self.prepared.plan.runtime() != Runtime::Wamr {
            self.move_busy_scripts();
        }
        self.side.set_tick(self.side.tick + 1);
        self.requests_at_tick = self.side.requests;
        self.side.period = self.tick_period();
    }

    fn release_callbacks(&mut self, game: &mut G) {
        if !self.side.callbacks_changed.load(Relaxed) {
            return;
        }
        self.side.callbacks_changed.store(false, Relaxed);
        for place in 0..self.order.len() {
            let index = self.order[place];
            for token in self.mods[index].state.callbacks.take_finished() {
                self.call(game, index, &hooks::AbiReleaseCallback { token });
            }
        }
    }

    /// Calls each mod's `client_update`, with fuel of its own. Call it once a frame on the client.
    pub fn update(&mut self, game: &mut G, dt: f32) {
        self.update_with(game, dt, |_, _| {});
    }

    /// The same, and then a phase of the game's own, which mods pay for with the frame's fuel.
    pub fn update_with(&mut self, game: &mut G, dt: f32, phase: impl FnOnce(&mut G, &mut Self)) {
        self.require_no_call();
        self.side.period = Period { lane: Lane::Frame, number: self.frames };
        self.side.fuel_spent[Lane::Frame as usize] = 0;
        self.emit(game, &hooks::ClientUpdate { dt });
        phase(game, self);
        self.frames += 1;
        self.side.period = self.tick_period();
        if self.has_no_ticks {
            self.side.save_storage_between_ticks();
        }
    }

    /// Runs work such as loading a level, which mods pay for with the fuel that starting has.
    pub fn loading<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let starting = self.start_period();
        let outer = std::mem::replace(&mut self.side.period, starting);
        let result = work(self);
        self.side.period = outer;
        result
    }

    /// Names the function that delivers the game's own events. It runs as soon as a mod that made
    /// a call to [`Call::handle_events_next`] has returned.
    #[doc(hidden)]
    pub fn set_event_handler(&mut self, handler: fn(&mut G, &mut Self)) {
        self.event_handler = handler;
    }

    /// Acts for a mod that is not running just now, as in making handles for it. It costs no fuel.
    #[doc(hidden)]
    pub fn call_for(&mut self, index: ModIndex) -> Call<'_> {
        let instance = &mut self.mods[index].state;
        (instance.fuel, self.side.handles.recipient) = (i64::MAX, index);
        Call::new(&mut self.side, instance)
    }

    fn start_period(&self) -> Period {
        Period { lane: Lane::Start, number: self.side.tick }
    }

    fn tick_period(&self) -> Period {
        Period { lane: Lane::Tick, number: self.side.tick }
    }

    /// The side that this host is on.
    pub fn side(&self) -> Side {
        self.side.side
    }

    /// The number of the current tick, which is also how many have ended.
    pub fn current_tick(&self) -> u64 {
        self.side.tick
    }

    /// The length of the last tick, or before the first that of the game's [rate](crate::Options::tick_rate).
    pub fn tick_seconds(&self) -> f32 {
        self.side.timeline.dt()
    }

    /// Makes this the current tick, on a client that joins a server or has fallen behind it.
    /// Time never goes back.
    pub fn skip_to(&mut self, tick: u64) {
        self.side.set_tick(self.side.tick.max(tick.min(LAST_TICK)));
        self.side.period = self.tick_period();
    }

    /// What it runs now, which a reload under `towbar dev` may have changed.
    pub fn prepared(&self) -> Prepared<G> {
        Prepared(self.prepared.clone())
    }

    /// The packs of the game and of every mod that was not skipped. Any thread may read a clone.
    pub fn resources(&self) -> &Arc<Resources> {
        &self.side.resources
    }

    /// Puts mods' text into the [plan's languages](towbar_catalog::Plan::with_languages). Call its
    /// `translate` on each text of a mod's as you show it, and never hand the result to a mod.
    pub fn translations(&self) -> &Arc<Translations> {
        self.prepared.translations()
    }

    /// What each mod has used of each quota on this side. A new game or a load has a new one.
    pub fn ledger(&self) -> &Ledger {
        &self.side.ledger
    }

    /// Kills every handle to an object. Call it when the object is destroyed.
    pub fn retire<C: Class>(&mut self, object: C) {
        self.retire_key(C::kind(), object.key());
    }

    #[doc(hidden)]
    pub fn retire_key(&mut self, kind: &'static Kind, key: u64) {
        self.side.retire(kind, key);
    }

    /// Whether any mod has a handle to a resource. An engine with a garbage collector keeps it until none has.
    #[doc(hidden)]
    pub fn holds_resource(&self, kind: &'static Kind, key: u64) -> bool {
        self.side.handles.holds_resource(kind, key)
    }

    /// Adds a line of the game's own to the log, perhaps about one mod.
    pub fn log(&mut self, about: Option<ModIndex>, level: Level, text: impl Into<String>) {
        let id = about.map(|index| self.mods[index].prepared.id());
        self.side.log.push(self.side.tick, id, level, text.into());
    }

    /// Adds a line in a mod's name and under its quota. One that keeps coming is only counted.
    pub fn log_folded(&mut self, about: ModIndex, level: Level, text: &str) {
        let (log, tick) = (&mut self.side.log, self.side.tick);
        self.mods[about].state.log.write_folded(log, tick, level, text, Vec::new());
    }

    /// The lines that were logged since the last call.
    pub fn take_log(&mut self) -> Vec<LogEntry> {
        self.side.log.take()
    }
}
