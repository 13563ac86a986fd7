//! Scripts: small wasm modules in packs, with an API of their own and an instance for each use.
//! The mod that placed one pays for what it uses, but its fault is its own.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use towbar_catalog::text::fold;

use super::Host;
use super::fuel::Lane;
use super::script_images::ScriptImage;
use super::script_tiers::{BUSY_FUEL, ScriptInstance};
use super::timing::{Row, Stopwatch};
use crate::api::Table;
use crate::backend::{Code, EntryPoint, wamr};
use crate::call::{Call, Crossing, HookArgs, InstanceState};
use crate::gate::{GROW_FUEL_PER_PAGE, PAGE_BYTES};
use crate::prepare::{Linked, OwnHook, link_script};
use crate::{Api, FaultKind, Hook, Level, ModIndex, StandardFloats};

/// What making an instance costs, beyond its memory.
const INSTANCE_FUEL: i64 = 10_000;

/// What the runtime keeps for an instance beside its memory, about.
const INSTANCE_BYTES: u64 = 4096;

/// The most that one mod's scripts take once they are loaded, and how much that is of their files.
const CODE_BYTES: u64 = 256 << 20;
const LOADED_PER_FILE_BYTE: u64 = 4;

/// WAMR finds each by a search, as a script is saved.
const MUTABLE_GLOBALS: usize = 256;

/// The mods behind an instance of a script. None is the game.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct ScriptMods {
    /// It runs in the name of this one, whose file it is.
    pub owner: Option<ModIndex>,
    /// Its fuel and memory count toward this one, which placed it.
    pub payer: Option<ModIndex>,
}

/// An instance of a script. It ends with either of its mods.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Script(pub(super) u64);

pub struct Scripts<G> {
    table: Option<Arc<Table<G>>>,
    /// By folded path. A script that does not load is not read again either.
    code: HashMap<String, Result<Arc<Linked<G>>, String>>,
    code_bytes: FxHashMap<Option<ModIndex>, u64>,
    pub(super) running: FxHashMap<u64, Running<G>>,
    /// What those had that ended with their mod, until the game drops them.
    pub(super) left: FxHashMap<u64, ScriptImage>,
    /// Those that are busy and still interpreted.
    pub(super) to_compile: BTreeSet<u64>,
    pub(super) compiled: usize,
    started: u64,
    /// Stands in for a mod's, for the game's own scripts.
    unowned: InstanceState,
}

pub struct Running<G> {
    pub instance: ScriptInstance<G>,
    /// How many of its calls in a row have been heavy, until it [is busy](Self::is_busy).
    pub busy_calls: u8,
    pub code: Arc<Linked<G>>,
    pub mods: ScriptMods,
    /// None for one that goes on from an image.
    first_tick: Option<u64>,
    memory_bytes: u64,
    /// What the report calls it, if timing is on.
    name: Option<Box<str>>,
}

impl<G: 'static> Running<G> {
    fn bytes(&self) -> u64 {
        INSTANCE_BYTES
            + module(&self.code).parts.footprint.each_instance
            + self.instance.memory_bytes()
    }
}

fn module<G>(code: &Linked<G>) -> &Arc<wamr::Module<G>> {
    let Code::Wasm(module, _) = &code.code else { unreachable!("a script is wasm") };
    module
}

impl<G> Scripts<G> {
    pub fn new(unowned: InstanceState) -> Self {
        let (code, code_bytes, running, left, to_compile, compiled) = Default::default();
        Self {
            table: None,
            code,
            code_bytes,
            running,
            left,
            to_compile,
            compiled,
            started: 0,
            unowned,
        }
    }

    /// The files may be others now.
    pub fn forget_code(&mut self) {
        (self.code, self.code_bytes) = Default::default();
    }
}

#[doc(hidden)]
impl<G: 'static> Host<G> {
    /// Makes an instance of the script at a resource path. Every call must give the same `api`.
    pub fn start_script(
        &mut self,
        game: &mut G,
        api: fn() -> Api<G>,
        path: &str,
        mods: ScriptMods,
    ) -> Result<Script, String> {
        let code = self.script_code(api, path, mods.owner);
        self.stop_damaged(game);
        let script = self.add_script(code?, path, mods, Some(self.side.tick))?;
        let pages = (self.scripts.running[&script.0].bytes() / PAGE_BYTES) as i64;
        self.charge_for_script(mods.payer, INSTANCE_FUEL + pages * GROW_FUEL_PER_PAGE);
        self.run_script(game, script, EntryPoint::Initialise, &HookArgs::default())?;
        Ok(script)
    }

    pub(super) fn add_script(
        &mut self,
        code: Arc<Linked<G>>,
        path: &str,
        mods: ScriptMods,
        first_tick: Option<u64>,
    ) -> Result<Script, String> {
        let instance = ScriptInstance::Interpreted(wamr::Instance::new(module(&code))?);
        self.scripts.started += 1;
        let script = Script(self.scripts.started);
        let name = self.prepared.linker.options.timing.then(|| format!("script {path}").into());
        self.scripts.running.insert(
            script.0,
            Running { instance, busy_calls: 0, code, mods, first_tick, memory_bytes: 0, name },
        );
        Ok(script)
    }

    /// Whether one more of a mod's scripts may start in this tick. Otherwise hundreds that each
    /// run out of fuel would hold up one tick for seconds.
    pub fn has_time_for_script(&mut self, payer: Option<ModIndex>) -> bool {
        let (tick, limit) = (self.side.tick, self.side.limits.total_fuel);
        payer.is_none_or(|payer| *self.seats[payer].new_script_fuel.during(tick) < limit)
    }

    /// Whether a script has neither faulted nor ended with its mod.
    pub fn has_script(&self, script: Script) -> bool {
        self.scripts.running.contains_key(&script.0)
    }

    /// Calls an export of a script, if it has it. After a fault, the script is gone.
    pub fn call_script(
        &mut self,
        game: &mut G,
        script: Script,
        hook: &impl Hook,
    ) -> Result<(), String> {
        let Scripts { table: Some(table), running, unowned, .. } = &mut self.scripts else {
            return Ok(());
        };
        let is_it = |own: &OwnHook| matches!(*own, OwnHook::Game(known) if std::ptr::eq(table.hooks[known], hook.described()));
        let Some(own) = running.get(&script.0).and_then(|it| it.code.hooks.iter().position(is_it))
        else {
            return Ok(());
        };
        let mut args = HookArgs::default();
        hook.lower(&mut args, &mut Call::new(&mut self.side, unowned));
        self.run_script(game, script, EntryPoint::Hook(own), &args)
    }

    /// Frees a script.
    pub fn drop_script(&mut self, script: Script) {
        self.scripts.left.remove(&script.0);
        if let Some(running) = self.scripts.running.remove(&script.0) {
            self.forget_script(script.0, &running);
        }
    }

    fn forget_script(&mut self, key: u64, running: &Running<G>) {
        let compiled = usize::from(running.instance.is_compiled());
        self.scripts.to_compile.remove(&key);
        self.scripts.compiled -= compiled;
        if let Some(payer) = running.mods.payer {
            self.seats[payer].compiled_scripts -= compiled;
            self.seats[payer].script_bytes -= running.memory_bytes;
            self.note_memory(payer);
        }
    }

    pub(super) fn drop_scripts_of(&mut self, index: ModIndex) {
        let is_its = |ScriptMods { owner, payer }| [owner, payer].contains(&Some(index));
        for (key, mut ended) in
            Vec::from_iter(self.scripts.running.extract_if(|_, it| is_its(it.mods)))
        {
            self.forget_script(key, &ended);
            self.scripts.left.extend(ended.image().map(|image| (key, image)));
        }
    }

    pub(super) fn script_code(
        &mut self,
        api: fn() -> Api<G>,
        path: &str,
        owner: Option<ModIndex>,
    ) -> Result<Arc<Linked<G>>, String> {
        if let Some(known) = self.scripts.code.get(&fold(path)) {
            return known.clone();
        }
        let code = self.load_script(api, path, owner)?;
        for warning in code.iter().flat_map(|code| &code.warnings) {
            self.log(owner, Level::Warn, format!("script {path}: {}", warning.summary()));
        }
        let code = code.map(Arc::new);
        self.scripts.code.insert(fold(path), code.clone());
        code
    }

    /// The outer error is one that may pass.
    fn load_script(
        &mut self,
        api: fn() -> Api<G>,
        path: &str,
        owner: Option<ModIndex>,
    ) -> Result<Result<Linked<G>, String>, String> {
        let taken = self.scripts.code_bytes.entry(owner).or_default();
        if *taken > CODE_BYTES {
            return Err(format!("its mod's scripts already take {} MiB", CODE_BYTES >> 20));
        }
        let bytes = self.side.read_resource(path).map_err(|error| error.message().to_owned())?;
        *taken += bytes.len() as u64 * LOADED_PER_FILE_BYTE;
        let table = self.scripts.table.get_or_insert_with(|| Arc::new(Table::new(api())));
        Ok(link_script(path, bytes, table, self.side.limits.script_memory_mib).and_then(|code| {
            let parts = &module(&code).parts;
            *taken += parts.footprint.locals;
            // One is the gate's.
            match parts.state.as_ref().is_some_and(|it| it.len() > MUTABLE_GLOBALS + 1) {
                true => Err(format!("it has more than {MUTABLE_GLOBALS} mutable globals")),
                false => Ok(code),
            }
        }))
    }

    /// Counts toward its payer what a script has grown by.
    pub(super) fn note_script_memory(&mut self, script: Script) {
        let Some(running) = self.scripts.running.get_mut(&script.0) else { return };
        let now = running.bytes();
        let growth = now - std::mem::replace(&mut running.memory_bytes, now);
        if let Some(payer) = running.mods.payer.filter(|_| growth > 0) {
            self.seats[payer].script_bytes += growth;
            self.note_memory(payer);
        }
    }

    fn run_script(
        &mut self,
        game: &mut G,
        script: Script,
        entry: EntryPoint,
        args: &HookArgs,
    ) -> Result<(), String> {
        self.require_no_call();
        let Some(running) = self.scripts.running.get_mut(&script.0) else { return Ok(()) };
        let ScriptMods { owner, payer } = running.mods;
        let is_new = running.first_tick == Some(self.side.tick);
        let allowed = self.side.limits.script_fuel.min(1 << 48) as i64;
        let stopwatch = running.name.as_deref().zip(payer).map(|(name, payer)| {
            (name, payer, Stopwatch::start(&mut self.side, &self.seats[payer].state))
        });
        let state = owner.map_or(&mut self.scripts.unowned, |owner| &mut self.seats[owner].state);
        state.fuel = allowed;
        let call = Call::new(&mut self.side, state);
        let floats = StandardFloats::enter();
        running.instance.run(entry, args.slots(), Crossing { game, call });
        drop(floats);
        // A mod can start script after script, so even one that traps pays for all that it ran.
        let fault = state.fault.take();
        let spent =
            allowed - if fault.is_some() { running.fuel_at_trap() } else { state.fuel }.max(0);
        if !running.is_busy() {
            running.busy_calls = if spent >= BUSY_FUEL { running.busy_calls + 1 } else { 0 };
            self.scripts.to_compile.extend(running.is_busy().then_some(script.0));
        }
        if let Some((name, payer, stopwatch)) = stopwatch {
            let growth = running.bytes() - running.memory_bytes;
            stopwatch.stop(&mut self.side, &mut self.seats[payer], Row::Named(name), spent, growth);
        }
        self.note_script_memory(script);
        if fault.is_some() {
            self.drop_script(script);
        }
        self.charge_for_script(payer, spent);
        if let Some(payer) = payer {
            let (seat, tick) = (&mut self.seats[payer], self.side.tick);
            *seat.script_run_fuel.during(tick) += spent as u64;
            *seat.new_script_fuel.during(tick) += if is_new { spent as u64 } else { 0 };
        }
        payer.into_iter().for_each(|payer| self.enforce_ceilings_on_scripts(game, payer));
        self.deliver_events(game);
        fault.map_or(Ok(()), |cause| match cause.kind {
            FaultKind::Fuel => Err(format!(
                "it ran out of fuel, as in an endless loop (its limit is {allowed} units a call)"
            )),
            _ => Err(cause.message),
        })
    }

    fn charge_for_script(&mut self, payer: Option<ModIndex>, fuel: i64) {
        if let Some(seat) = payer.map(|payer| &mut self.seats[payer]) {
            seat.script_fuel.open(self.side.tick);
            seat.script_fuel.spend(fuel);
            seat.fuel_used += fuel as u64;
            seat.fuel_of_scripts += fuel as u64;
            self.side.fuel_spent[Lane::Tick as usize] += fuel as u64;
        }
    }
}
