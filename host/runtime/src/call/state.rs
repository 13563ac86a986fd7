//! What a host keeps for its side, and for each instance.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use rand_xoshiro::Xoshiro256StarStar;
use rand_xoshiro::rand_core::SeedableRng;
use sha2::{Digest, Sha256};
use towbar_abi::{Descriptor, Error, ErrorKind, Result, Side};
use towbar_catalog::text::fold;
use towbar_catalog::{Problem, Resources, Settings};

use super::Event;
use super::callbacks::Callbacks;
use super::handles::Handles;
use super::storage::{StorageSource, Storages};
use crate::fault::Cause;
use crate::log::{Log, ModLog};
use crate::prepare::{Linker, Shared};
use crate::{CallRecord, FaultKind, Limits, ModIndex};

pub struct SideState {
    pub side: Side,
    pub tick: u64,
    pub limits: Limits,
    pub is_registering: bool,
    pub resources: Arc<Resources>,
    pub handles: Handles,
    pub log: Log,
    /// The game's hooks, in order of address.
    pub hooks: Vec<&'static Descriptor>,
    /// For each hook, the mods that export it, in order.
    pub listeners: Vec<Vec<ModIndex>>,
    pub is_running: Vec<bool>,
    /// The mods of the plan, by folded id.
    pub indices: HashMap<String, ModIndex>,
    /// What the mod may fetch with `abi.take`.
    pub held: Vec<u8>,
    /// What the mod gave to `abi.answer`. Empty if it gave nothing.
    pub answer: Vec<u8>,
    /// Room to encode a result in, kept so that a call allocates nothing.
    pub scratch: Vec<u8>,
    pub events: VecDeque<Event>,
    /// Mods to stop once no mod is running, for a damaged pack.
    pub damaged: Vec<(ModIndex, Problem)>,
    pub calls: Option<Vec<CallRecord>>,
    pub storages: Storages,
    /// Whether the game has events of its own to deliver once no mod is running.
    pub game_has_events: bool,
}

impl SideState {
    pub fn new<G>(side: Side, prepared: &Shared<G>) -> Self {
        let Linker { table, options, .. } = &*prepared.linker;
        let home = options.storage.home.clone().or(prepared.home.clone());
        Self {
            side,
            tick: 0,
            limits: options.limits,
            is_registering: false,
            resources: Arc::default(),
            handles: Handles::new(side),
            log: Log::new(side),
            hooks: table.hooks.clone(),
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
            game_has_events: false,
        }
    }

    /// Where a hook is among the game's.
    #[inline]
    pub fn hook_index(&self, hook: &'static Descriptor) -> Option<usize> {
        self.hooks.binary_search_by_key(&std::ptr::from_ref(hook), |&known| known).ok()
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
            }
            refusal
        })
    }
}

pub struct InstanceState {
    pub index: ModIndex,
    pub id: Arc<str>,
    /// The fuel left, while the mod is calling the host. Native code has more than it can use.
    pub fuel: i64,
    pub is_metered: bool,
    /// For each of the table's permissions, whether this instance has it.
    pub permitted: Box<[bool]>,
    /// Once this is set, the mod's calls have no effect, and it is stopped as it returns.
    pub fault: Option<Box<Cause>>,
    pub last_refusal: String,
    pub random: Xoshiro256StarStar,
    pub log: ModLog,
    pub callbacks: Callbacks,
    pub settings: Settings,
    /// The tick in which it last raised an event, and how many it raised.
    pub raised: (u64, u32),
}

impl InstanceState {
    pub fn new(index: ModIndex, id: &str, side: Side, seed: u64, permitted: Box<[bool]>) -> Self {
        let seed = Sha256::digest(format!("{seed}/{side}/{}", id.to_lowercase()));
        let id: Arc<str> = id.into();
        Self {
            index,
            fuel: i64::MAX,
            is_metered: false,
            permitted,
            fault: None,
            last_refusal: String::new(),
            random: Xoshiro256StarStar::from_seed(seed.into()),
            log: ModLog::new(id.clone()),
            callbacks: Callbacks::default(),
            settings: Settings::default(),
            raised: (0, 0),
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
        ErrorKind::Stopped.because("the mod has faulted")
    }
}
