//! Moving a busy mod from the interpreter to the compiled tier, between two ticks.

use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use towbar_abi::Result;
use towbar_catalog::Runtime;

use super::Host;
use super::loaded_mod::LoadedMod;
use crate::backend::{Code, Instance, compiled};
use crate::{Backend, Level, ModIndex};

/// How many ticks a mod's cost is averaged over.
pub const REVIEW_TICKS: u64 = 16;

/// What a mod must average in a tick to be compiled.
const BUSY_NANOSECONDS: u64 = 500_000;

/// No mod with less fuel a tick than this gains from being compiled, so it is not even timed.
const TIMED_FUEL: u64 = 20_000;

/// With this much fuel a tick, in this many reviews in a row, the player is told of the switch.
const SUGGESTING: (u64, u8) = (2_000_000, 8);

/// What a mod's memory may grow by while room is made for it. The rest is touched in the pause.
const LATE_GROWTH_BYTES: u64 = 1 << 20;

/// How long anyone waits for the compiler.
const PATIENCE: Duration = Duration::from_secs(30);

pub fn deadline() -> Instant {
    Instant::now() + PATIENCE
}

pub struct Tier<G> {
    /// Its own time since the last review, if it is being timed.
    pub nanoseconds: u64,
    fuel_at_review: u64,
    heavy_reviews: u8,
    /// The instance that will take over, while room is made in it.
    successor: Option<Receiver<Result<compiled::Instance<G>, String>>>,
    /// Why it stays on the interpreter.
    pub obstacle: Option<String>,
}

impl<G> Tier<G> {
    pub fn new() -> Self {
        Self {
            nanoseconds: 0,
            fuel_at_review: 0,
            heavy_reviews: 0,
            successor: None,
            obstacle: None,
        }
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
        let loaded = &mut self.mods[index];
        match (&loaded.instance, &loaded.linked.code) {
            (Instance::Compiled(_), _) => Ok(()),
            (Instance::Wamr(_), Code::Wasm(module, compilation)) => {
                loaded.check_is_movable()?;
                let compiled =
                    compilation.wait(deadline()).ok_or("it is still being compiled")??;
                Ok(loaded.move_to(compiled::Instance::new(&compiled, &module.parts)?)?)
            }
            _ => Err("it has no wasm running".into()),
        }
    }

    /// One mod at most moves in a tick.
    #[cold]
    pub(super) fn advance_moves(&mut self) {
        let (mods, mut has_moved) = (&mut self.mods, false);
        self.moving.retain(|&index| {
            let loaded = &mut mods[index];
            if !has_moved && loaded.can_move() {
                loaded.advance_move().unwrap_or_else(|why| loaded.tier.obstacle = Some(why));
                has_moved = loaded.backend == Backend::Wasmtime;
            }
            loaded.can_move()
        });
    }

    #[cold]
    pub(super) fn review_tiers(&mut self) {
        let runtime = self.prepared.runtime;
        self.moving.retain(|_| runtime != Runtime::Wamr);
        for loaded in self.mods.iter_mut().filter(|loaded| loaded.can_move()) {
            let (own, index) = (loaded.own_fuel(), loaded.state.index);
            let fuel =
                (own - std::mem::replace(&mut loaded.tier.fuel_at_review, own)) / REVIEW_TICKS;
            let is_busy =
                std::mem::take(&mut loaded.tier.nanoseconds) / REVIEW_TICKS > BUSY_NANOSECONDS;
            loaded.is_timed =
                loaded.profile.is_some() || (runtime == Runtime::Auto && fuel > TIMED_FUEL);
            let is_due = runtime == Runtime::Wasmtime || (runtime == Runtime::Auto && is_busy);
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

    fn check_is_movable(&self) -> Result<(), String> {
        match &self.linked.code {
            Code::Wasm(module, _) if module.parts.state.is_some() => Ok(()),
            _ => Err("it changes its tables, so it cannot be moved while it runs".into()),
        }
    }

    /// Takes the next step, if that needs no waiting.
    fn advance_move(&mut self) -> Result<(), String> {
        self.check_is_movable()?;
        let (Code::Wasm(module, compilation), bytes) =
            (&self.linked.code, self.instance.memory_bytes())
        else {
            return Ok(());
        };
        let Some(compiled) = compilation.poll().transpose()? else { return Ok(()) };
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
        let (parts, (sender, receiver)) = (module.parts.clone(), mpsc::channel());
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
        (self.backend, self.is_timed) = (Backend::Wasmtime, self.profile.is_some());
        self.tier = Tier::new();
        Ok(())
    }
}
