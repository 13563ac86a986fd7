//! The game's time, which is the sum of the ticks that it has given.

use serde::{Deserialize, Serialize};

/// Time is worked out from the last change of rate, so that no rounding adds up.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Timeline {
    /// The tick from which the rate has held, and the time then.
    since: (u64, f64),
    /// The length of each tick since. It is 0 in a game with no ticks.
    dt: f32,
}

impl Timeline {
    pub fn new(ticks_per_second: u32) -> Self {
        let dt = if ticks_per_second == 0 { 0.0 } else { 1.0 / ticks_per_second as f32 };
        Self { since: (0, 0.0), dt }
    }

    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// A `dt` that is nearest to one over a whole number is taken for just that.
    fn rate(&self) -> f64 {
        let exact = 1.0 / f64::from(self.dt);
        if 1.0 / exact.round() as f32 == self.dt { exact.round() } else { exact }
    }

    /// For what is done so often a second. A game with no ticks counts its hooks instead.
    pub fn ticks_per_second(&self) -> u64 {
        if self.dt > 0.0 { (self.rate().round() as u64).clamp(1, 10_000) } else { 6 }
    }

    pub fn seconds_at(&self, tick: u64) -> f64 {
        self.since.1 + self.seconds_in(tick.saturating_sub(self.since.0))
    }

    pub fn seconds_in(&self, ticks: u64) -> f64 {
        if self.dt > 0.0 { ticks as f64 / self.rate() } else { 0.0 }
    }

    /// Says how long this tick is, and those after it.
    #[inline]
    pub fn set_dt(&mut self, tick: u64, dt: f32) {
        if dt != self.dt && dt.is_finite() {
            *self = Self { since: (tick, self.seconds_at(tick)), dt: dt.max(0.0) };
        }
    }
}
