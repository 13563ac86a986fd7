//! Moving a busy mod from the interpreter to the compiled tier, between two ticks.

use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use towbar_abi::Result;
use towbar_catalog::Runtime;

use super::Host;
use super::fuel::Lane;
use super::loaded_mod::LoadedMod;
use crate::backend::wasm::WasmCode;
use crate::backend::{Code, Instance, compiled, wamr};
use crate::prepare::Shared;
use crate::{Backend, Level, ModIndex};

/// How many ticks a mod's cost is averaged over.
pub const REVIEW_TICKS: u64 = 16;

/// A mod is busy once it has used so much fuel between two reviews. That is about 0.2 ms a tick on WAMR.
const BUSY_FUEL: u64 = 200_000 * REVIEW_TICKS;

/// With this much fuel a tick, in this many reviews in a row, the player is told of the switch.
const SUGGESTING: (u64, u8) = (2_000_000, 8);

/// What a mod's memory may grow by while room is made for it. The rest is touched in the pause.
const LATE_GROWTH_BYTES: u64 = 1 << 20;

/// How long anyone waits for the compiler, which is many times slower in a debug build.
const PATIENCE: Duration = Duration::from_secs(if cfg!(debug_assertions) { 300 } else { 30 });

pub fn deadline() -> Instant {
    Instant::now() + PATIENCE
}

pub fn must_start_compiled<G>(code: &WasmCode<G>, runtime: Runtime) -> bool {
    runtime == Runtime::Wasmtime || code.interpreted.is_none()
}

/// Also gives why it cannot be compiled. What is not compiled by the deadline starts on WAMR, if it can.
pub fn first_instance<G: 'static>(
    code: &WasmCode<G>,
    prepared: &Shared<G>,
    deadline: Instant,
) -> (Result<Instance<G>, String>, Option<String>) {
    let module = if must_start_compiled(code, prepared.plan.runtime()) {
        code.compilation.wait(deadline)
    } else if prepared.plan.runtime() == Runtime::Auto
        && !prepared.linker.options.waits_for_compiler
    {
        code.compilation.kept().map(Ok)
    } else {
        None
    };
    let obstacle = match module.map(|it| compiled::Instance::new(&it?, &code.parts)) {
        Some(Ok(instance)) => return (Ok(Instance::Compiled(instance.into())), None),
        other => other.and_then(Result::err),
    };
    let Some(module) = &code.interpreted else {
        let why = obstacle.as_deref().unwrap_or("that takes too long");
        return (Err(format!("it uses SIMD, and was not compiled: {why}")), obstacle);
    };
    (wamr::Instance::new(module).map(|it| Instance::Wamr(it.into())), obstacle)
}

pub struct Tier<G> {
    /// With what it has used since in starting, which says nothing of its ticks.
    fuel_at_review: u64,
    heavy_reviews: u8,
    /// The instance that will take over, while room is made in it.
    successor: Option<Receiver<Result<compiled::Instance<G>, String>>>,
    /// Why it stays on the interpreter.
    pub obstacle: Option<String>,
}

impl<G> Tier<G> {
    pub fn new() -> Self {
        Self { fuel_at_review: 0, heavy_reviews: 0, successor: None, obstacle: None }
    }

    /// Frees the instance that was to take over.
    pub fn give_up(&mut self) {
        self.successor = None;
    }

    pub fn is_heavy(&self) -> bool {
        self.heavy_reviews >= SUGGESTING.1
    }
}

impl<G: 'static> Host<G> {
    /// Compiles a running wasm mod and moves it now, whatever the plan's runtime. It waits for the
    /// compiler, so call it where a pause does no harm. The mod's results do not change.
    pub fn compile(&mut self, index: ModIndex) -> Result {
        Ok(self.mods[index].move_now()?)
    }

    /// One mod at most moves in a tick.
    #[cold]
    pub(super) fn advance_moves(&mut self) {
        let (mods, mut has_moved) = (&mut self.mods, false);
        let waits = self.prepared.linker.options.waits_for_compiler;
        self.moving.retain(|&index| {
            let loaded = &mut mods[index];
            if !has_moved && loaded.can_move() {
                let step = if waits { loaded.move_now() } else { loaded.advance_move() };
                step.unwrap_or_else(|why| loaded.tier.obstacle = Some(why));
                has_moved = loaded.backend == Backend::Wasmtime;
            }
            loaded.can_move()
        });
    }

    /// After a long call, so that a very busy mod need not wait for the next review.
    pub(super) fn review_tier_after(&mut self, index: ModIndex, spent: i64) {
        let loaded = &mut self.mods[index];
        if self.side.period.lane == Lane::Start {
            loaded.tier.fuel_at_review += spent as u64;
        } else if Backend::CAN_COMPILE
            && self.prepared.plan.runtime() != Runtime::Wamr
            && loaded.can_move()
            && loaded.fuel_since_review() >= BUSY_FUEL
            && !self.moving.contains(&index)
        {
            self.moving.push(index);
        }
    }

    #[cold]
    pub(super) fn review_tiers(&mut self) {
        let runtime = self.prepared.plan.runtime();
        self.moving.retain(|_| runtime != Runtime::Wamr);
        for loaded in self.mods.iter_mut().filter(|loaded| loaded.can_move()) {
            let (index, used) = (loaded.state.index, loaded.fuel_since_review());
            loaded.tier.fuel_at_review = loaded.own_fuel();
            let fuel = used / REVIEW_TICKS;
            let is_due =
                runtime == Runtime::Wasmtime || (runtime == Runtime::Auto && used >= BUSY_FUEL);
            if is_due && !self.moving.contains(&index) {
                self.moving.push(index);
            }
            if runtime == Runtime::Wamr
                && !loaded.tier.is_heavy()
                && loaded.check_is_movable().is_ok()
            {
                loaded.tier.heavy_reviews =
                    if fuel >= SUGGESTING.0 { loaded.tier.heavy_reviews + 1 } else { 0 };
                if loaded.tier.is_heavy() && !loaded.linker.options.is_without_advice {
                    let text = format!(
                        "it uses {} million units of fuel a tick, and would run faster compiled: \
                         turn on \"Compile busy mods\", which is the runtime `auto`",
                        fuel / 1_000_000
                    );
                    self.side.log.push(self.side.tick, Some(&loaded.state.id), Level::Info, text);
                }
            }
        }
    }
}

impl<G: 'static> LoadedMod<G> {
    fn can_move(&self) -> bool {
        matches!(self.instance, Instance::Wamr(_)) && self.tier.obstacle.is_none()
    }

    fn fuel_since_review(&self) -> u64 {
        self.own_fuel().saturating_sub(self.tier.fuel_at_review)
    }

    fn check_is_movable(&self) -> Result<(), String> {
        match &self.linked.code {
            Code::Wasm(code) if code.parts.state.is_some() => Ok(()),
            _ => Err("it changes its tables, so it cannot be moved while it runs".into()),
        }
    }

    fn move_now(&mut self) -> Result<(), String> {
        match (&self.instance, &self.linked.code) {
            (Instance::Compiled(_), _) => Ok(()),
            (Instance::Wamr(_), Code::Wasm(WasmCode { parts, compilation, .. })) => {
                self.check_is_movable()?;
                let compiled =
                    compilation.wait(deadline()).ok_or("it is still being compiled")??;
                self.move_to(compiled::Instance::new(&compiled, parts)?)
            }
            _ => Err("it has no wasm running".into()),
        }
    }

    /// Takes the next step, if that needs no waiting.
    fn advance_move(&mut self) -> Result<(), String> {
        let Code::Wasm(WasmCode { parts, compilation, .. }) = &self.linked.code else {
            return Ok(());
        };
        // One that cannot move is compiled all the same, so that it starts compiled next time.
        let (polled, bytes) = (compilation.poll(), self.instance.memory_bytes());
        self.check_is_movable()?;
        let Some(compiled) = polled.transpose()? else { return Ok(()) };
        let outgrown = match self.tier.successor.as_ref().map(Receiver::try_recv) {
            Some(Ok(next)) => match next? {
                next if bytes <= next.memory_bytes() + LATE_GROWTH_BYTES => {
                    return self.move_to(next);
                }
                next => Some(next),
            },
            Some(Err(TryRecvError::Empty)) => return Ok(()),
            Some(Err(TryRecvError::Disconnected)) | None => None,
        };
        let (parts, (sender, receiver)) = (parts.clone(), mpsc::channel());
        self.tier.successor = Some(receiver);
        rayon::spawn(move || {
            let next = outgrown.map_or_else(|| compiled::Instance::new(&compiled, &parts), Ok);
            sender.send(next.and_then(|mut next| next.make_room(bytes).map(|()| next))).ok();
        });
        Ok(())
    }

    fn move_to(&mut self, mut next: compiled::Instance<G>) -> Result<(), String> {
        let Instance::Wamr(interpreted) = &mut self.instance else { return Ok(()) };
        let globals = interpreted.globals();
        next.take_over(interpreted.memory(), crate::gate::WrittenPages::ALL, &globals)?;
        if let Instance::Wamr(old) =
            std::mem::replace(&mut self.instance, Instance::Compiled(next.into()))
        {
            let remains = old.into_remains();
            rayon::spawn(move || drop(remains));
        }
        (self.backend, self.tier) = (Backend::Wasmtime, Tier::new());
        Ok(())
    }
}
