//! Compiling a module once for both sides, on a thread that nothing has to wait for.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Instant;

use wasmtime::{Config, Engine, Module};

use super::stack::{require_room, wasm_bytes};
use crate::prepare::{CacheEntry, Source};

/// How many modules compile at once. A slow one keeps only its own place.
const THREADS: usize = 4;

/// Cranelift recurses on some input.
const THREAD_STACK_BYTES: usize = 64 << 20;

static ENGINE: LazyLock<Result<Engine, String>> = LazyLock::new(|| {
    let mut config = Config::new();
    config.max_wasm_stack(wasm_bytes()).async_stack_size(wasm_bytes());
    // Mapping an image would take a file descriptor for each module.
    config.memory_init_cow(false);
    // The gate's own marks give a fault's stack.
    config.wasm_backtrace_max_frames(None).generate_address_map(false);
    Engine::new(&config).map_err(|cause| format!("Wasmtime could not start: {cause}"))
});

static BUSY_THREADS: Mutex<usize> = Mutex::new(0);
static ONE_HAS_FINISHED: Condvar = Condvar::new();

pub struct Compilation {
    /// Until a thread has taken it.
    source: Mutex<Option<Source>>,
    outcome: OnceLock<Result<Module, String>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Compilation {
    /// Nothing is compiled until it is asked for.
    pub fn new(source: Source) -> Self {
        Self { source: Mutex::new(Some(source)), outcome: OnceLock::new() }
    }

    /// The module, if it has been compiled already: for the other side, or in an earlier run.
    pub fn kept(&self) -> Option<Module> {
        require_room().ok()?;
        let mut source = locked(&self.source);
        if let Some(module) = source.as_ref().and_then(|it| read_back(&cache_entry(it).ok()?)) {
            self.outcome.get_or_init(|| Ok(module));
            *source = None;
        }
        self.outcome.get()?.clone().ok()
    }

    /// The module, or why there is none, once that is known.
    pub fn poll(self: &Arc<Self>) -> Option<Result<Module, String>> {
        self.hurry();
        self.outcome()
    }

    fn outcome(&self) -> Option<Result<Module, String>> {
        self.outcome.get().map(|outcome| require_room().and_then(|()| outcome.clone()))
    }

    /// Begins, if a thread is free.
    pub fn hurry(self: &Arc<Self>) {
        self.begin(&mut locked(&BUSY_THREADS));
    }

    pub fn wait(self: &Arc<Self>, deadline: Instant) -> Option<Result<Module, String>> {
        let is_unknown = |busy: &mut usize| {
            self.begin(busy);
            self.outcome.get().is_none()
        };
        let patience = deadline.saturating_duration_since(Instant::now());
        drop(ONE_HAS_FINISHED.wait_timeout_while(locked(&BUSY_THREADS), patience, is_unknown));
        self.outcome()
    }

    /// The thread is never joined, so that it cannot hold up the game's exit. It has the usual
    /// priority: with less, it never finishes on a machine that the interpreted mod keeps busy.
    fn begin(self: &Arc<Self>, busy: &mut usize) {
        let Some(source) = locked(&self.source).take_if(|_| *busy < THREADS) else { return };
        let own = self.clone();
        let work = move || {
            // A thread inherits its mode, and the compiler works out constants.
            let _floats = crate::StandardFloats::enter();
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| compile(&source)));
            own.outcome.get_or_init(|| outcome.unwrap_or(Err("the compiler panicked".into())));
            *locked(&BUSY_THREADS) -= 1;
            ONE_HAS_FINISHED.notify_all();
        };
        let thread = thread::Builder::new().name("compiler".into()).stack_size(THREAD_STACK_BYTES);
        match thread.spawn(work) {
            Ok(_) => *busy += 1,
            Err(cause) => _ = self.outcome.set(Err(format!("no thread could start: {cause}"))),
        }
    }
}

fn engine() -> Result<&'static Engine, String> {
    ENGINE.as_ref().map_err(String::clone)
}

fn cache_entry(source: &Source) -> Result<CacheEntry, String> {
    // It covers Wasmtime's version and settings, and the processor's features.
    static MACHINE: OnceLock<u64> = OnceLock::new();
    let (hasher, engine) = (BuildHasherDefault::<DefaultHasher>::new(), engine()?);
    let machine = MACHINE.get_or_init(|| hasher.hash_one(engine.precompile_compatibility_hash()));
    Ok(source.cache_entry(&format!("wasmtime {machine:x}")))
}

fn read_back(entry: &CacheEntry) -> Option<Module> {
    // SAFETY: the checksum shows that these are the bytes which this code stored under this key,
    // and no mod can write to the cache.
    unsafe { Module::deserialize(engine().ok()?, entry.read()?) }.ok()
}

fn compile(source: &Source) -> Result<Module, String> {
    source.check_is_compilable()?;
    let (engine, entry) = (engine()?, cache_entry(source)?);
    if let Some(module) = read_back(&entry) {
        return Ok(module);
    }
    let refused = |cause: wasmtime::Error| format!("Wasmtime refused it: {cause:#}");
    let module = Module::from_binary(engine, &source.gated_for_compiler()?).map_err(refused)?;
    entry.write(|| module.serialize().ok());
    Ok(module)
}
