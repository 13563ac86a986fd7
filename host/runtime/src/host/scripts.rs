//! Scripts: small wasm modules in packs, with an API of their own and an instance for each use.
//! The mod that placed one pays for what it uses, but its fault is its own.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use towbar_catalog::text::fold;

use super::Host;
use super::fuel::Lane;
use super::script_images::ScriptImage;
use super::script_slots::{Script, ScriptSlots};
use super::script_tiers::{BUSY_FUEL, ScriptInstance};
use super::script_use::Work;
use super::timing::{Row, Stopwatch};
use crate::api::Table;
use crate::backend::wasm::WasmCode;
use crate::backend::{Code, EntryPoint, wamr};
use crate::call::{Call, Crossing, HookArgs, InstanceState};
use crate::gate::{GROW_FUEL_PER_PAGE, PAGE_BYTES, WrittenPages};
use crate::prepare::{Linked, OwnHook, link_script};
use crate::quotas::SCRIPT_CODE;
use crate::{Api, FaultKind, Hook, Level, ModIndex, StandardFloats};

/// What making an instance costs, beyond its memory.
const INSTANCE_FUEL: i64 = 10_000;

/// What the runtime keeps for an instance beside its memory, about.
const INSTANCE_BYTES: u64 = 4096;

/// What a script takes once it is loaded, for each byte of its file.
const LOADED_PER_FILE_BYTE: usize = 4;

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

pub struct Scripts<G> {
    table: Option<Arc<Table<G>>>,
    /// By folded path. A script that does not load is not read again either.
    code: HashMap<String, Result<Arc<Linked<G>>, String>>,
    pub(super) running: ScriptSlots<G>,
    /// What those had that ended with their mod, until the game drops them.
    pub(super) left: BTreeMap<Script, ScriptImage>,
    /// Those that are busy and still interpreted.
    pub(super) to_compile: BTreeSet<Script>,
    /// How many are on the compiled tier, with the game's own.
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
    /// What its payer has been charged.
    memory_bytes: u64,
    pub written: WrittenPages,
    /// What the report calls it, if timing is on.
    name: Option<Box<str>>,
}

impl<G: 'static> Running<G> {
    fn bytes(&self) -> u64 {
        INSTANCE_BYTES
            + module(&self.code).parts.footprint.each_instance
            + self.written.bytes_in_use(self.instance.memory_bytes())
    }
}

fn module<G>(code: &Linked<G>) -> &Arc<wamr::Module<G>> {
    let Code::Wasm(WasmCode { interpreted: Some(module), .. }) = &code.code else {
        unreachable!("a script is wasm without SIMD")
    };
    module
}

impl<G> Scripts<G> {
    pub fn new(unowned: InstanceState) -> Self {
        let (code, running, left, to_compile, compiled, started) = Default::default();
        Self { table: None, code, running, left, to_compile, compiled, started, unowned }
    }

    /// The files may be others now.
    pub fn forget_code(&mut self, ledger: &crate::Ledger) {
        self.code.clear();
        ledger.clear(&SCRIPT_CODE);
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
        let pages = self.scripts.running.get(script).map_or(0, |it| it.bytes() / PAGE_BYTES);
        let fuel = INSTANCE_FUEL + pages as i64 * GROW_FUEL_PER_PAGE;
        self.charge_for_script(mods.payer, Work::Instantiating, fuel);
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
        let name = self.prepared.linker.options.timing.then(|| format!("script {path}").into());
        let (written, busy_calls, memory_bytes) = (module(&code).parts.footprint.written, 0, 0);
        let running =
            Running { instance, busy_calls, code, mods, first_tick, memory_bytes, written, name };
        self.scripts.started += 1;
        Ok(self.scripts.running.insert(self.scripts.started, running))
    }

    /// Whether one more of a mod's scripts may start in this tick. Otherwise hundreds that each
    /// run out of fuel would hold up one tick for seconds.
    pub fn has_time_for_script(&self, payer: Option<ModIndex>) -> bool {
        let (tick, limit) = (self.side.tick, self.side.limits.total_fuel);
        payer.is_none_or(|payer| self.mods[payer].scripts.in_tick(tick).in_first_calls() < limit)
    }

    /// Whether a script has neither faulted nor ended with its mod.
    pub fn has_script(&self, script: Script) -> bool {
        self.scripts.running.get(script).is_some()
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
        let Some(own) = running.get(script).and_then(|it| it.code.hooks.iter().position(is_it))
        else {
            return Ok(());
        };
        if let Some(ScriptInstance::Interpreted(next)) =
            running.after(script).map(|it| &it.instance)
        {
            next.prefetch();
        }
        let mut args = HookArgs::default();
        hook.lower(&mut args, &mut Call::new(&mut self.side, unowned));
        self.run_script(game, script, EntryPoint::Hook(own), &args)
    }

    /// Frees a script.
    pub fn drop_script(&mut self, script: Script) {
        self.scripts.left.remove(&script);
        self.remove_script(script);
    }

    fn remove_script(&mut self, script: Script) -> Option<Running<G>> {
        let running = self.scripts.running.remove(script)?;
        let compiled = usize::from(running.instance.is_compiled());
        self.scripts.to_compile.remove(&script);
        self.scripts.compiled -= compiled;
        if let Some(payer) = running.mods.payer {
            self.mods[payer].scripts.compiled -= compiled;
            self.mods[payer].scripts.memory_bytes -= running.memory_bytes;
            self.note_memory(payer);
        }
        Some(running)
    }

    pub(super) fn drop_scripts_of(&mut self, index: ModIndex) {
        for script in self.scripts.running.of_mod(index) {
            let image = self.remove_script(script).and_then(|mut ended| ended.image());
            self.scripts.left.extend(image.map(|image| (script, image)));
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
        let ledger = self.side.ledger.clone();
        ledger.require_room(owner, &SCRIPT_CODE, 1).map_err(|it| it.message().to_owned())?;
        let bytes = self.side.read_resource(path).map_err(|error| error.message().to_owned())?;
        ledger.add(owner, &SCRIPT_CODE, bytes.len() * LOADED_PER_FILE_BYTE);
        let table = self.scripts.table.get_or_insert_with(|| Arc::new(Table::new(api())));
        Ok(link_script(path, bytes, table, self.side.limits.script_memory_mib).and_then(|code| {
            let parts = &module(&code).parts;
            ledger.add(owner, &SCRIPT_CODE, parts.footprint.locals as usize);
            // One is the gate's.
            match parts.state.as_ref().is_some_and(|it| it.len() > MUTABLE_GLOBALS + 1) {
                true => Err(format!("it has more than {MUTABLE_GLOBALS} mutable globals")),
                false => Ok(code),
            }
        }))
    }

    /// Counts toward its payer what a script has grown by.
    pub(super) fn note_script_memory(&mut self, script: Script) {
        let Some(running) = self.scripts.running.get_mut(script) else { return };
        let now = running.bytes();
        let growth = now - std::mem::replace(&mut running.memory_bytes, now);
        if let Some(payer) = running.mods.payer.filter(|_| growth > 0) {
            self.mods[payer].scripts.memory_bytes += growth;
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
        let Some(running) = self.scripts.running.get_mut(script) else { return Ok(()) };
        let ScriptMods { owner, payer } = running.mods;
        let is_new = running.first_tick == Some(self.side.tick);
        let marks_before = running.written.marks;
        let work = if is_new { Work::FirstCall } else { Work::LaterCall };
        let allowed = self.side.limits.script_fuel.min(1 << 48) as i64;
        let stopwatch = running.name.as_deref().zip(payer).map(|(name, payer)| {
            (name, payer, Stopwatch::start(&mut self.side, &self.mods[payer].state))
        });
        let state = owner.map_or(&mut self.scripts.unowned, |owner| &mut self.mods[owner].state);
        (state.fuel, state.written_for_script) = (allowed, running.written);
        let call = Call::new(&mut self.side, state);
        let floats = StandardFloats::enter();
        running.instance.run(entry, args.slots(), Crossing { game, call });
        drop(floats);
        running.written.marks = state.written_for_script.marks | running.instance.marks_of_writes();
        // A mod can start script after script, so even one that traps pays for all that it ran.
        let fault = state.fault.take();
        let spent =
            allowed - if fault.is_some() { running.fuel_at_trap() } else { state.fuel }.max(0);
        if !running.is_busy() {
            running.busy_calls = if spent >= BUSY_FUEL { running.busy_calls + 1 } else { 0 };
            self.scripts.to_compile.extend(running.is_busy().then_some(script));
        }
        if let Some((name, payer, stopwatch)) = stopwatch {
            let growth = running.bytes() - running.memory_bytes;
            stopwatch.stop(&mut self.side, &mut self.mods[payer], Row::Named(name), spent, growth);
        }
        // Only a call that could pay for a page can have grown the memory.
        if is_new || spent >= GROW_FUEL_PER_PAGE || running.written.marks != marks_before {
            self.note_script_memory(script);
        }
        if fault.is_some() {
            self.drop_script(script);
        }
        self.charge_for_script(payer, work, spent);
        payer.into_iter().for_each(|payer| self.enforce_ceilings_on_scripts(game, payer));
        self.deliver_events(game);
        fault.map_or(Ok(()), |cause| match cause.kind {
            FaultKind::Fuel => Err(format!(
                "it ran out of fuel, as in an endless loop (its limit is {allowed} units a call)"
            )),
            _ => Err(cause.message),
        })
    }

    fn charge_for_script(&mut self, payer: Option<ModIndex>, work: Work, fuel: i64) {
        if let Some(loaded) = payer.map(|payer| &mut self.mods[payer]) {
            loaded.scripts.spend(self.side.tick, work, fuel as u64);
            loaded.fuel_used += fuel as u64;
            self.side.fuel_spent[Lane::Tick as usize] += fuel as u64;
        }
    }
}
