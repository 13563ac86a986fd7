//! What a host keeps for its side, and for each instance.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use rand_xoshiro::Xoshiro256StarStar;
use rand_xoshiro::rand_core::SeedableRng;
use sha2::{Digest, Sha256};
use towbar_abi::{Descriptor, Error, ErrorKind, Result, Side};
use towbar_catalog::text::fold;
use towbar_catalog::{Problem, Resources, Settings, Version};

use super::callbacks::Callbacks;
use super::handles::Handles;
use super::storage::{StorageSource, Storages};
use super::{Kind, Lasting, QueuedHook, Subscriptions};
use crate::api::DEFAULTS;
use crate::backend::Scope;
use crate::channel::{Channels, GuardedBuffer};
use crate::fault::Cause;
use crate::gate::WrittenPages;
use crate::host::{FunctionProfile, LANES, Lane, Listener, Period, RunningCommand};
use crate::log::{Log, ModLog};
use crate::prepare::{Bindings, Linker, Shared};
use crate::timeline::Timeline;
use crate::trace::Trace;
use crate::{CallRecord, FaultKind, Ledger, Limits, ModIndex, quotas};

const RECENT_HOOKS: usize = 32;

static LOADS: AtomicU64 = AtomicU64::new(0);

pub struct SideState {
    pub side: Side,
    /// Whether it is a player's own: a client, or a game's only side.
    pub has_player: bool,
    pub tick: u64,
    pub timeline: Timeline,
    /// How often the game has called a hook of its own, or a callback.
    pub requests: u64,
    /// The mods that are in a call to the host, the outermost first, while others may run.
    pub on_stack: Vec<ModIndex>,
    pub seed: u64,
    pub period: Period,
    /// Whether anything waits for the running mod to return: an event, a damaged pack, a provider.
    pub has_work_after_call: bool,
    /// By lane: the fuel that mods have used in this tick, and in the last frame.
    pub fuel_spent: [u64; LANES],
    pub ledger: Ledger,
    /// The ledger's own values, for the calls that are too frequent to look one up.
    pub limits: Limits,
    pub is_registering: bool,
    pub resources: Arc<Resources>,
    pub handles: Handles,
    pub lasting: Lasting,
    pub subscriptions: Subscriptions,
    pub log: Log,
    /// The game's hooks, in order of address.
    pub hooks: Vec<&'static Descriptor>,
    /// Each with its address and its place. A search takes as long as a call.
    recent_hooks: [Cell<(usize, usize)>; RECENT_HOOKS],
    /// For each hook, the mods that export it in order.
    pub listeners: Vec<Vec<Listener>>,
    /// By mod: what its [`Life`](crate::host::Life) says, where a call can read it.
    pub is_running: Vec<bool>,
    /// The mods of the plan, by folded id.
    pub indices: HashMap<String, ModIndex>,
    /// What the mod may fetch with `abi.take`.
    pub held: Vec<u8>,
    /// What the mod gave to `abi.answer`. Empty if it gave nothing.
    pub answer: Vec<u8>,
    /// Room to encode a result in, kept so that a call allocates nothing.
    pub scratch: Vec<u8>,
    pub events: VecDeque<QueuedHook>,
    /// Mods to stop once no mod is running, for a damaged pack.
    pub damaged: Vec<(ModIndex, Problem)>,
    pub calls: Option<Vec<CallRecord>>,
    pub storages: Storages,
    /// By mod: why its data or its storage was last not kept.
    pub failed_writes: BTreeMap<String, String>,
    /// Whether the game has events of its own to deliver once no mod is running.
    pub game_has_events: bool,
    /// Whether any instance may have callbacks to release.
    pub callbacks_changed: Arc<AtomicBool>,
    pub channels: Channels,
    /// While it is set, the error that the running hook ends with goes here, and not to the log.
    pub failure: Option<Option<String>>,
    /// The mods that ran within another's call and may have faulted or grown, each with the hook
    /// of its own that ran.
    pub served: Vec<(ModIndex, usize)>,
    /// The time that the innermost timed call has spent in other mods.
    pub nested_time: Duration,
    /// What the game calls the callback that it is about to run.
    pub callback_name: Option<String>,
    pub trace: Option<Trace>,
    pub command: Option<Box<RunningCommand>>,
}

impl SideState {
    pub fn new<G>(side: Side, prepared: &Shared<G>) -> Self {
        let Linker { table, options, epoch, seed, .. } = &*prepared.linker;
        let home = prepared.data_home().map(Into::into);
        Self {
            side,
            has_player: table.is_on(side, Some(Side::Client)),
            tick: 0,
            timeline: Timeline::new(options.ticks_per_second(table.genre)),
            requests: 0,
            on_stack: Vec::new(),
            lasting: Lasting::default(),
            subscriptions: Subscriptions::default(),
            seed: *seed,
            period: Period { lane: Lane::Start, number: 0 },
            has_work_after_call: false,
            fuel_spent: [0; LANES],
            ledger: Ledger::new(options.quotas.clone()),
            limits: options.quotas.limits(),
            is_registering: false,
            resources: Arc::default(),
            handles: Handles::new(side),
            log: Log::new(side, options.copies_log, options.quotas.get(&quotas::LOG_LINES)),
            hooks: table.hooks.clone(),
            recent_hooks: Default::default(),
            listeners: Vec::new(),
            is_running: Vec::new(),
            indices: HashMap::new(),
            held: Vec::new(),
            answer: Vec::new(),
            scratch: Vec::new(),
            events: VecDeque::new(),
            damaged: Vec::new(),
            calls: options.record_calls.then(Vec::new),
            storages: Storages::new(StorageSource { home, ..options.storage.clone() }),
            failed_writes: BTreeMap::new(),
            game_has_events: false,
            callbacks_changed: Arc::default(),
            channels: Channels::default(),
            failure: None,
            served: Vec::new(),
            nested_time: Duration::ZERO,
            callback_name: None,
            command: None,
            trace: options.tracing.then(|| Trace { side, epoch: *epoch, spans: Vec::new() }),
        }
    }

    pub fn random_for(&self, id: &str) -> Xoshiro256StarStar {
        let seed = Sha256::digest(format!("{}/{}/{}", self.seed, self.side, id.to_lowercase()));
        Xoshiro256StarStar::from_seed(seed.into())
    }

    pub fn set_tick(&mut self, tick: u64) {
        self.tick = tick;
        self.ledger.set_ticks(tick);
    }

    /// It moves on with each tick, and with each request of the game's. Quotas "a tick" go by it,
    /// so that none runs out in a pause.
    pub fn moment(&self) -> u64 {
        self.tick + self.requests
    }

    /// Where a hook is among the game's.
    #[inline]
    pub fn hook_index(&self, hook: &'static Descriptor) -> Option<usize> {
        let address = std::ptr::from_ref(hook).addr();
        let recent = &self.recent_hooks[address / size_of::<Descriptor>() % RECENT_HOOKS];
        if recent.get().0 != address {
            recent.set((address, self.search_hooks(hook)?));
        }
        Some(recent.get().1)
    }

    #[cold]
    fn search_hooks(&self, hook: &'static Descriptor) -> Option<usize> {
        self.hooks.binary_search_by_key(&std::ptr::from_ref(hook), |&known| known).ok()
    }

    /// Kills every handle to an object, and frees its slots.
    pub fn retire(&mut self, kind: &'static Kind, key: u64) {
        if let Some(handle) = self.handles.retire(kind, key) {
            self.channels.forget_object(handle);
            self.subscriptions.forget_handle(kind, key, handle);
        }
        self.lasting.retire(kind, key);
    }

    pub fn read_resource(&mut self, path: &str) -> Result<Vec<u8>> {
        let missing = || ErrorKind::NotFound.because(format!("there is no resource `{path}`"));
        let resource = self.resources.get(path).ok_or_else(missing)?;
        resource.read().map_err(|problem| {
            let refusal = problem.message().into();
            let owner = resource.owner().and_then(|id| self.indices.get(&fold(id)).copied());
            if let Some(owner) =
                owner.filter(|owner| self.damaged.iter().all(|(known, _)| known != owner))
            {
                self.damaged.push((owner, problem));
                self.has_work_after_call = true;
            }
            refusal
        })
    }
}

/// What every call needs comes first.
#[repr(C)]
pub struct InstanceState {
    /// The fuel left, while the mod is calling the host. Native code has more than it can use.
    pub fuel: i64,
    pub is_metered: bool,
    /// Whether its call has left more to deal with than the fuel: a fault, or a buffer.
    pub needs_review: bool,
    /// Whether its call to the host has just been refused, so that the back end should say where it was made.
    pub was_refused: bool,
    /// Once this is set, the mod's calls have no effect, and it is stopped as it returns.
    pub fault: Option<Box<Cause>>,
    pub host_calls: u64,
    /// For each of the table's permissions, whether this instance has it.
    pub permitted: Box<[bool]>,
    pub index: ModIndex,
    pub id: Arc<str>,
    pub bindings: Bindings,
    pub buffers: Vec<GuardedBuffer>,
    /// What it has been charged for other mods' services.
    pub fuel_bought: u64,
    /// Those of its events that did not fit in a ring.
    pub dropped_events: u64,
    pub last_refusal: String,
    /// The place in its source of the call that was last refused, if that is known.
    pub refused_in: Vec<String>,
    /// The functions that its interpreter has named, for the error or the fault that follows.
    pub told_stack: Vec<String>,
    /// The arguments of the running hook that its interpreter fetches one by one.
    pub later_slots: Vec<u64>,
    /// Set if the options ask for a profile.
    pub functions: Option<Box<FunctionProfile>>,
    pub random: Xoshiro256StarStar,
    /// The version of the mod that a save is from, if that is a later one.
    pub newer_save: Option<Version>,
    pub follows_another_version: bool,
    /// Whether it gets what was put aside at an update, and not the latest data.
    pub resumes_a_version: bool,
    /// No other instance has the same.
    pub load: u64,
    pub log: ModLog,
    pub callbacks: Callbacks,
    pub settings: Settings,
    /// Those of the script that is running in this mod's name, for the game's own writes to mark.
    pub written_for_script: WrittenPages,
    /// What it has made other mods use, through hooks that the game called within its calls.
    pub fuel_caused: u64,
    pub scope: Option<Box<Scope>>,
    /// Those of the last function that it has called without all of its arguments.
    pub defaults: &'static [u8],
}

impl InstanceState {
    pub fn new(index: ModIndex, id: &str, side: &SideState, permitted: Box<[bool]>) -> Self {
        let id: Arc<str> = id.into();
        Self {
            index,
            fuel: i64::MAX,
            is_metered: false,
            needs_review: false,
            was_refused: false,
            refused_in: Vec::new(),
            told_stack: Vec::new(),
            later_slots: Vec::new(),
            functions: None,
            host_calls: 0,
            bindings: Arc::default(),
            buffers: Vec::new(),
            fuel_bought: 0,
            fuel_caused: 0,
            scope: None,
            defaults: &[],
            dropped_events: 0,
            permitted,
            fault: None,
            last_refusal: String::new(),
            random: side.random_for(&id),
            newer_save: None,
            follows_another_version: false,
            resumes_a_version: false,
            load: LOADS.fetch_add(1, Relaxed),
            log: ModLog::new(id.clone()),
            callbacks: Callbacks::new(side.callbacks_changed.clone()),
            settings: Settings::default(),
            written_for_script: WrittenPages::ALL,
            id,
        }
    }

    #[inline]
    pub fn charge(&mut self, fuel: i64) -> Result {
        self.fuel -= fuel;
        if self.fuel < 0 { Err(self.fail(FaultKind::Fuel, String::new())) } else { Ok(()) }
    }

    /// Notes a fault, unless there already is one.
    #[cold]
    pub fn fail(&mut self, kind: FaultKind, message: String) -> Error {
        self.fault.get_or_insert_with(|| Box::new(Cause::new(kind, message)));
        self.needs_review = true;
        ErrorKind::Stopped.because("the mod has faulted")
    }

    /// For a range that is not in the mod's memory.
    #[cold]
    pub fn default_at(&mut self, address: u64, length: u64) -> Result<&'static [u8]> {
        let rest = address
            .checked_sub(DEFAULTS)
            .and_then(|start| self.defaults.get(usize::try_from(start).ok()?..));
        rest.and_then(|rest| rest.get(..usize::try_from(length).ok()?))
            .ok_or_else(|| self.bad_pointer(address, length))
    }

    #[cold]
    pub fn bad_pointer(&mut self, address: u64, length: u64) -> Error {
        let message =
            format!("it passed a pointer outside its memory ({length} bytes at {address:#x})");
        self.fail(FaultKind::Pointer, message)
    }
}
