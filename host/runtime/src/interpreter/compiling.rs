//! Compiles a script in the sandbox, with fuel, so that no native code parses a mod's text.
//! What comes out is kept by the host alone: a mod cannot bring bytecode.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use serde::{Deserialize, Serialize};
use towbar_abi::{Descriptor, Result, Side};
use towbar_catalog::{Plan, Problem, sha256};

use super::INTERPRETERS;
use crate::api::{Api, Function};
use crate::backend::wasm::WasmCode;
use crate::backend::{Code, EntryPoint, StandardFloats, wamr};
use crate::call::{Args, Call, Crossing, InstanceState, SideState};
use crate::gate::Terms;
use crate::prepare::{Cache, Source, link_wasm};
use crate::{FaultKind, ModIndex, Prepared};

const MEMORY_MIB: u32 = 256;

/// Ordinary code takes a few hundred for each byte.
const FUEL: i64 = 20_000_000;
const FUEL_PER_BYTE: i64 = 2000;

/// Past this, what this process has compiled is forgotten.
const REMEMBERED_BYTES: usize = 32 << 20;

/// It takes the size of the source.
static COMPILE: Descriptor = Descriptor::new("core", "compile", 0, "(i32)");

#[derive(Clone, Deserialize, Serialize)]
pub struct SyntaxError {
    /// The line and the column, from 1.
    pub place: Option<(u32, u32)>,
    pub message: String,
}

pub type Compiled = Result<Vec<u8>, SyntaxError>;

/// Each outcome's encoding by its key, and the size of them all.
type Remembered = (HashMap<String, Vec<u8>>, usize);

/// The game that a compiler runs in.
struct Job {
    source: Vec<u8>,
    outcome: Option<Compiled>,
}

struct Compiler {
    game: Prepared<Job>,
    module: Arc<wamr::Module<Job>>,
}

/// The outer error is the host's own. `interpreter` is a place among [`INTERPRETERS`].
pub fn compile(interpreter: usize, text: &str, cache: &Cache) -> Result<Compiled, Problem> {
    static REMEMBERED: LazyLock<Mutex<Remembered>> = LazyLock::new(Mutex::default);
    let remembered = || REMEMBERED.lock().unwrap_or_else(PoisonError::into_inner);
    let key = format!("{:?} {}", INTERPRETERS[interpreter].build, sha256(text.as_bytes()));
    let (entry, known) = (cache.entry(&key), remembered().0.get(&key).cloned());
    let known = known.or_else(|| entry.read());
    if let Some(compiled) = known.and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
        return Ok(compiled);
    }
    let compiled = Compiler::of(interpreter, cache)?.run(text)?;
    let (bytes, mut remembered) =
        (postcard::to_stdvec(&compiled).unwrap_or_default(), remembered());
    entry.write(|| Some(bytes.clone()));
    if remembered.1 > REMEMBERED_BYTES {
        *remembered = Default::default();
    }
    remembered.1 += key.len() + bytes.len();
    remembered.0.insert(key, bytes);
    Ok(compiled)
}

impl Compiler {
    fn of(interpreter: usize, cache: &Cache) -> Result<&'static Self, Problem> {
        static KNOWN: [OnceLock<Result<Compiler, Problem>>; INTERPRETERS.len()] =
            [const { OnceLock::new() }; INTERPRETERS.len()];
        let load = || {
            let (it, game) = (&INTERPRETERS[interpreter], Prepared::new(&Plan::default(), api()));
            let (table, name) = (&game.0.linker.table, format!("compiler of {:?}", it.build));
            let (module, terms) = ((it.compiler.to_vec(), &*name), Terms::new(MEMORY_MIB));
            let source = Source::new(name.clone(), module, terms, table, cache.clone());
            match link_wasm(source, table, |_| Ok(()))?.code {
                Code::Wasm(WasmCode { interpreted: Some(module), .. }) => Ok(Self { game, module }),
                _ => unreachable!("a compiler is wasm without SIMD"),
            }
        };
        KNOWN[interpreter].get_or_init(load).as_ref().map_err(Problem::clone)
    }

    fn run(&self, text: &str) -> Result<Compiled, Problem> {
        let mut instance = wamr::Instance::new(&self.module).map_err(Problem::new)?;
        let mut side = SideState::new(Side::Server, &self.game.0);
        let mut state = InstanceState::new(ModIndex(0), "", &side, [true].into());
        let (mut job, _floats) =
            (Job { source: text.into(), outcome: None }, StandardFloats::enter());
        state.fuel = FUEL + FUEL_PER_BYTE * text.len() as i64;
        let size = [text.len() as u64];
        for (entry, slots) in [(EntryPoint::Initialise, &[][..]), (EntryPoint::Hook(0), &size)] {
            if state.fault.is_none() {
                let call = Call::new(&mut side, &mut state);
                instance.run(entry, slots, Crossing { game: &mut job, call });
            }
        }
        Ok(job.outcome.unwrap_or_else(|| {
            let message = match state.fault.map(|fault| fault.kind) {
                Some(FaultKind::Fuel) => "it takes too long to compile: split it",
                Some(FaultKind::Memory) => "it takes too much memory to compile: split it",
                _ => "it nests too deeply to compile",
            };
            Err(SyntaxError { place: None, message: message.into() })
        }))
    }
}

fn api() -> Api<Job> {
    let import = |name, signature| Descriptor::new("compiler", name, 0, signature).infallible();
    let functions = [
        Function::new(import("source", "(i32)"), source),
        Function::new(import("done", "(i32, i32)"), done),
        Function::new(import("failed", "(i32, i32, i32, i32)"), failed),
    ];
    let mut api = Api::new("compiler", 1, &functions);
    api.add_hook(&COMPILE);
    api
}

fn source(cx: &mut Crossing<'_, Job>, args: &mut Args<'_>) -> Result {
    args.write(0, &cx.game.source, &mut cx.call)
}

fn done(cx: &mut Crossing<'_, Job>, args: &mut Args<'_>) -> Result {
    args.bytes(0, cx).map(|bytes| cx.game.outcome = Some(Ok(bytes.to_vec())))
}

fn failed(cx: &mut Crossing<'_, Job>, args: &mut Args<'_>) -> Result {
    let message = crate::log::shorten(&args.lossy_text(2, cx)?).into_owned();
    cx.game.outcome =
        Some(Err(SyntaxError { place: Some((args.count(0), args.count(1))), message }));
    Ok(())
}
