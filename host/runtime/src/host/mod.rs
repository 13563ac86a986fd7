//! The mods of one side: starting, ticking and stopping them, in order.

mod applying;
mod calling;
mod ceiling;
mod fuel;
mod scripts;
mod seat;
mod status;
mod stopping;

use std::sync::Arc;

use towbar_abi::Side;
use towbar_catalog::Resources;

use crate::backend::EntryPoint;
use crate::call::{Call, Class, HookArgs, InstanceState, Kind, SideState};
use crate::idl::hooks;
use crate::prepare::Shared;
use crate::{EnterReason, Level, LogEntry, ModIndex, Prepared};
use ceiling::Ceiling;
use fuel::{Lane, Period};
pub use scripts::Script;
use scripts::Scripts;
use seat::Seat;
pub use status::{CallRecord, ModState, ModStatus, TickTimes};

/// An instance of each mod, on one side of a game of type `G`.
///
/// A host stays on the thread that made it. Make one per side, from the same [`Prepared`].
pub struct Host<G> {
    /// By [`ModIndex`]. A mod that leaves the plan keeps its seat, should it return.
    seats: Vec<Seat<G>>,
    /// The seat of each of the prepared mods.
    order: Vec<ModIndex>,
    /// Whether the mods have entered a world.
    has_world: bool,
    prepared: Arc<Shared<G>>,
    side: SideState,
    /// Where this side's tick hook is among the game's. Finding it takes as long as calling it.
    tick_hook: Option<usize>,
    period: Period,
    frames: u64,
    ceiling: Ceiling,
    scripts: Scripts<G>,
    is_delivering: bool,
    event_handler: fn(&mut G, &mut Self),
    /// The mods that were stopped since the other side was last told.
    notices: Vec<stopping::Notice>,
}

impl<G: 'static> Host<G> {
    /// A host whose mods have not started.
    pub fn new(side: Side, prepared: &Prepared<G>) -> Self {
        let (linker, state) = (&prepared.0.linker, SideState::new(side, &prepared.0));
        let mut host = Self {
            tick_hook: state.hook_index(match side {
                Side::Server => hooks::ServerTick::descriptor(),
                Side::Client => hooks::ClientTick::descriptor(),
            }),
            side: state,
            period: Period { lane: Lane::Start, number: 0 },
            frames: 0,
            ceiling: Ceiling::new(&linker.options.limits),
            scripts: Scripts::new(InstanceState::new(
                ModIndex(usize::MAX),
                "",
                side,
                0,
                [true].into(),
            )),
            is_delivering: false,
            event_handler: |_, _| {},
            notices: Vec::new(),
            seats: Vec::new(),
            order: Vec::new(),
            has_world: false,
            prepared: prepared.0.clone(),
        };
        let seating = host.seating(&prepared.0);
        host.seat(&prepared.0, seating);
        host
    }

    /// Starts the mods and lets them into a new world: [`register`](Self::register), then
    /// [`enter`](Self::enter).
    pub fn start(&mut self, game: &mut G) {
        self.register(game);
        self.enter(game, EnterReason::NewWorld);
    }

    /// Instantiates each mod that is waiting, and calls its `start`. A game builds its world after this.
    pub fn register(&mut self, game: &mut G) {
        self.period = self.start_period();
        for index in self.order.clone() {
            if !self.seats[index.0].is_waiting() {
                continue;
            }
            self.side.is_running[index.0] = true;
            self.side.is_registering = true;
            self.seats[index.0].instantiate(self.prepared.home.as_deref());
            self.run(game, index, EntryPoint::Initialise, &HookArgs::default());
            self.settle(game, index, Some(hooks::Start::descriptor()));
            self.call(game, index, &hooks::Start);
            self.side.is_registering = false;
            self.enforce_memory_ceiling(game);
        }
        self.period = self.tick_period();
    }

    /// Calls each mod's `enter`, once the world exists.
    pub fn enter(&mut self, game: &mut G, reason: EnterReason) {
        self.has_world = true;
        self.order.clone().into_iter().for_each(|index| self.let_in(game, index, reason));
    }

    fn let_in(&mut self, game: &mut G, index: ModIndex, reason: EnterReason) {
        if self.is_running(index) {
            self.loading(|host| host.call(game, index, &hooks::Enter { reason }));
            let seat = &mut self.seats[index.0];
            (seat.has_entered, seat.knows_the_world) = (true, true);
            (seat.fuel_to_start, seat.ticks) = (seat.fuel_used, 0);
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
        match (self.side.side, self.tick_hook) {
            (Side::Server, Some(index)) => self.emit_at(game, index, &hooks::ServerTick { dt }),
            (Side::Client, Some(index)) => self.emit_at(game, index, &hooks::ClientTick { dt }),
            (_, None) => 0,
        };
    }

    /// Releases finished callbacks, applies the game's ceilings, and moves on to the next tick.
    pub fn end_tick(&mut self, game: &mut G) {
        for place in 0..self.order.len() {
            let index = self.order[place];
            for token in self.seats[index.0].state.callbacks.take_finished() {
                self.call(game, index, &hooks::AbiReleaseCallback { token });
            }
            self.seats[index.0].end_tick();
        }
        self.enforce_ceilings(game);
        self.side.save_storage(false);
        self.side.tick += 1;
        self.period = self.tick_period();
    }

    /// Calls each mod's `client_update`, with fuel of its own. Call it once a frame on the client.
    pub fn update(&mut self, game: &mut G, dt: f32) {
        self.update_with(game, dt, |_, _| {});
    }

    /// The same, and then a phase of the game's own, which mods pay for with the frame's fuel.
    pub fn update_with(&mut self, game: &mut G, dt: f32, phase: impl FnOnce(&mut G, &mut Self)) {
        self.period = Period { lane: Lane::Frame, number: self.frames };
        self.emit(game, &hooks::ClientUpdate { dt });
        phase(game, self);
        self.frames += 1;
        self.period = self.tick_period();
    }

    /// Runs work such as loading a level, which mods pay for with the fuel that starting has.
    pub fn loading<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let starting = self.start_period();
        let outer = std::mem::replace(&mut self.period, starting);
        let result = work(self);
        self.period = outer;
        result
    }

    /// Names the function that delivers the game's own events. It runs as soon as a mod that made
    /// a call to [`Call::handle_events_next`] has returned.
    pub fn set_event_handler(&mut self, handler: fn(&mut G, &mut Self)) {
        self.event_handler = handler;
    }

    /// Acts for a mod that is not running just now, as in making handles for it. It costs no fuel.
    #[doc(hidden)]
    pub fn call_for(&mut self, index: ModIndex) -> Call<'_> {
        let instance = &mut self.seats[index.0].state;
        (instance.fuel, self.side.handles.recipient) = (i64::MAX, index);
        Call { side: &mut self.side, instance }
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

    /// The packs of the game and of every mod that was not skipped.
    pub fn resources(&self) -> &Arc<Resources> {
        &self.side.resources
    }

    /// Kills every handle to an object. Call it when the object is destroyed.
    pub fn retire<C: Class>(&mut self, object: C) {
        self.retire_key(C::kind(), object.key());
    }

    #[doc(hidden)]
    pub fn retire_key(&mut self, kind: &'static Kind, key: u64) {
        self.side.handles.retire(kind, key);
    }

    /// Adds a line of the game's own to the log, perhaps about one mod.
    pub fn log(&mut self, about: Option<ModIndex>, level: Level, text: impl Into<String>) {
        let id = about.map(|index| self.seats[index.0].prepared.id());
        self.side.log.push(self.side.tick, id, level, text.into());
    }

    /// Adds a line in a mod's name and under its quota. One that keeps coming is only counted.
    pub fn log_folded(&mut self, about: ModIndex, level: Level, text: &str) {
        self.seats[about.0].state.log.write_folded(&mut self.side.log, self.side.tick, level, text);
    }

    /// The lines that were logged since the last call.
    pub fn take_log(&mut self) -> Vec<LogEntry> {
        self.side.log.take()
    }
}
