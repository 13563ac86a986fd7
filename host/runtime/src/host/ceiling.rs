//! The game's limits on all of a side's mods together. Past one, the heaviest mod is stopped.

use super::Host;
use super::fuel::{Allowance, Lane};
use super::loaded_mod::LoadedMod;
use crate::backend::Instance;
use crate::fault::Cause;
use crate::{FaultKind, Limits, ModIndex};

/// How many ticks' worth of the ceiling one mod's scripts may use in a single tick.
const SCRIPT_BURST: u64 = 3;

pub struct Ceiling {
    /// It has a reserve, as a mod's has, so that one busy tick stops nothing.
    fuel: Allowance,
    memory_bytes: u64,
}

impl Ceiling {
    pub fn new(limits: &Limits) -> Self {
        Self { fuel: Allowance::new(Lane::Tick, limits.total_fuel), memory_bytes: 0 }
    }
}

impl<G: 'static> Host<G> {
    pub(super) fn note_memory(&mut self, index: ModIndex) {
        let loaded = &mut self.mods[index];
        if matches!(loaded.instance, Instance::OnStack) {
            return;
        }
        let now = loaded.instance.memory_bytes() + loaded.scripts.memory_bytes;
        let before = std::mem::replace(&mut loaded.memory_bytes, now);
        self.ceiling.memory_bytes = self.ceiling.memory_bytes - before + loaded.memory_bytes;
    }

    pub(super) fn enforce_ceilings(&mut self, game: &mut G) {
        let (tick, frame) = (self.side.tick, self.frames.wrapping_sub(1));
        let used = |loaded: &LoadedMod<G>| {
            let [in_tick, in_frame, ..] = &loaded.allowances;
            if loaded.life.is_stopped() || loaded.place.is_none() {
                0
            } else {
                (in_tick.used_in(tick) + in_frame.used_in(frame)) as u64
                    + loaded.scripts.in_tick(tick).in_all()
            }
        };
        let total = |mods: &[LoadedMod<G>]| mods.iter().map(used).sum::<u64>();
        self.ceiling.fuel.open(tick);
        let [in_tick, in_frame, ..] = &mut self.side.fuel_spent;
        // What stopped mods used is in this too, which matters only near the limit.
        let rough = std::mem::take(in_tick) + *in_frame;
        let is_near = rough > self.side.limits.total_fuel;
        self.ceiling.fuel.spend(if is_near { total(&self.mods) } else { rough } as i64);
        if self.ceiling.fuel.left < 0 {
            let limit = self.side.limits.total_fuel;
            while total(&self.mods) > limit {
                self.stop_heaviest(game, used, &format!("{limit} units of fuel a tick"));
            }
            self.ceiling.fuel.left = 0;
        }
        self.enforce_memory_ceiling(game);
    }

    /// A mod may have thousands of scripts, so the end of the tick would come too late.
    pub(super) fn enforce_ceilings_on_scripts(&mut self, game: &mut G, payer: ModIndex) {
        let (tick, limit) = (self.side.tick, self.side.limits.total_fuel);
        self.ceiling.fuel.open(tick);
        let used = self.mods[payer].scripts.in_tick(tick);
        let is_a_stall = used.in_calls() > limit.saturating_mul(SCRIPT_BURST);
        if is_a_stall || used.in_all() as i64 > self.ceiling.fuel.left {
            let is_payer = |loaded: &LoadedMod<G>| u64::from(loaded.state.index == payer);
            self.stop_heaviest(game, is_payer, &format!("{limit} units of fuel a tick"));
        }
        self.enforce_memory_ceiling(game);
    }

    pub(super) fn enforce_memory_ceiling(&mut self, game: &mut G) {
        let limit = self.side.limits.total_memory_mib;
        while self.ceiling.memory_bytes > u64::from(limit) << 20 {
            self.stop_heaviest(
                game,
                |loaded| loaded.memory_bytes,
                &format!("{limit} MiB of memory"),
            );
        }
    }

    /// Of two that weigh the same, the later one goes.
    fn stop_heaviest(
        &mut self,
        game: &mut G,
        weight: impl Fn(&LoadedMod<G>) -> u64,
        ceiling: &str,
    ) {
        if let Some(heaviest) =
            self.order.iter().copied().max_by_key(|&index| weight(&self.mods[index]))
        {
            let message = format!(
                "it was the heaviest when all mods together went past the game's {ceiling}"
            );
            self.stop_for_fault(game, heaviest, Cause::new(FaultKind::Ceiling, message), None);
        }
    }
}
