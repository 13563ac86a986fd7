//! What the tools call a tick. In a game with no ticks it is a turn of the game's loop, while the
//! host's own number counts hooks.

use super::Host;

impl<G: 'static> Host<G> {
    /// A tool's game has come round its loop, or with `is_first` has got there.
    pub(crate) fn count_turn(&mut self, is_first: bool) {
        if self.has_no_ticks {
            self.turns = Some(self.turns.unwrap_or(0) + u64::from(!is_first));
            if !is_first {
                self.end_profiled_tick();
            }
        }
    }

    pub(crate) fn tick_for_tools(&self) -> u64 {
        self.turns.unwrap_or(self.side.tick)
    }

    pub(super) fn end_profiled_tick(&mut self) {
        for loaded in self.mods.iter_mut().filter(|loaded| loaded.place.is_some()) {
            let (memory_bytes, is_running) = (loaded.memory_bytes, !loaded.life.is_stopped());
            loaded
                .profile
                .iter_mut()
                .for_each(|it| it.end_tick(self.side.tick, memory_bytes, is_running));
        }
    }
}
