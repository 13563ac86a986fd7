//! Turns real time into ticks.

use std::time::{Duration, Instant};

/// The rate at which mods are ticked, unless the game has [another](crate::Options::tick_rate).
pub const TICKS_PER_SECOND: u32 = 60;

/// The length of a tick at that rate.
pub const TICK_SECONDS: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// After a longer stall the game slows down, rather than fall ever further behind.
const TICKS_PER_FRAME: u32 = 8;

/// Says how many ticks each frame owes. A tick's length never changes, only how often one is due.
#[derive(Clone, Debug)]
pub struct Clock {
    ticks_per_second: u32,
    last_frame: Instant,
    /// The part of a tick that has passed.
    fraction: f64,
    time_scale: f64,
    is_paused: bool,
    steps: u32,
}

impl Default for Clock {
    fn default() -> Self {
        Self::new()
    }
}

impl Clock {
    /// A clock that starts now.
    pub fn new() -> Self {
        Self::at_rate(TICKS_PER_SECOND)
    }

    /// The same, with so many ticks in a second. There is at least one.
    pub fn at_rate(ticks_per_second: u32) -> Self {
        Self {
            ticks_per_second: ticks_per_second.max(1),
            last_frame: Instant::now(),
            fraction: 0.0,
            time_scale: 1.0,
            is_paused: false,
            steps: 0,
        }
    }

    /// The `dt` of each tick that has come due since the last call. There are at most 8.
    pub fn due(&mut self) -> impl ExactSizeIterator<Item = f32> + use<> {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.last_frame, now);
        self.advance(elapsed)
    }

    /// The same, for an engine that measures its own frames.
    pub fn advance(&mut self, elapsed: Duration) -> impl ExactSizeIterator<Item = f32> + use<> {
        let owed = self.fraction + elapsed.as_secs_f64() * self.rate();
        self.fraction = owed.fract();
        let timed = (owed as u32).min(TICKS_PER_FRAME);
        let stepped = self.steps.min(TICKS_PER_FRAME - timed);
        self.steps -= stepped;
        std::iter::repeat_n(self.tick_seconds(), (timed + stepped) as usize)
    }

    /// How long a loop with nothing else to do can sleep. It is never more than one tick's length.
    pub fn until_next_tick(&self) -> Duration {
        let wait = ((1.0 - self.fraction) / self.rate()).min(self.tick_seconds().into());
        Duration::from_secs_f64(wait).saturating_sub(self.last_frame.elapsed())
    }

    /// How far the next tick is along, from 0 to 1, for drawing between two ticks.
    pub fn fraction(&self) -> f32 {
        self.fraction as f32
    }

    /// Stops or restarts time. Time that passes in a pause is never made up for.
    pub fn set_paused(&mut self, paused: bool) {
        self.is_paused = paused;
    }

    /// Whether time is stopped.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Makes one more tick due, also in a pause.
    pub fn step(&mut self) {
        self.steps = self.steps.saturating_add(1);
    }

    /// Runs time faster or slower: from 0 to 1,000 times as fast. A NaN is ignored.
    pub fn set_time_scale(&mut self, scale: f64) {
        if !scale.is_nan() {
            self.time_scale = scale.clamp(0.0, 1000.0).abs();
        }
    }

    fn tick_seconds(&self) -> f32 {
        1.0 / self.ticks_per_second as f32
    }

    fn rate(&self) -> f64 {
        if self.is_paused { 0.0 } else { self.time_scale * f64::from(self.ticks_per_second) }
    }
}

/// A value that starts afresh in each tick, such as what has been used of a quota.
#[doc(hidden)]
#[derive(Default)]
pub struct PerTick<T> {
    tick: u64,
    value: T,
}

impl<T: Default> PerTick<T> {
    pub fn during(&mut self, tick: u64) -> &mut T {
        if self.tick != tick {
            *self = Self { tick, value: T::default() };
        }
        &mut self.value
    }
}
