//! Keeping a client's ticks just behind the server's, so that each finds its news waiting.

use std::time::Instant;

use towbar::{Clock, TICKS_PER_SECOND};

use crate::wire::HEARTBEAT_TICKS;

/// How far behind the latest news a client runs, in ticks.
const DELAY: f64 = 4.0;

/// How much faster or slower its clock goes for each tick that it is off.
const CORRECTION: f64 = 0.03;

/// One that is further behind than this skips ahead.
const HOPELESS: f64 = 45.0;

pub struct Pace {
    pub clock: Clock,
    /// The most ticks that the server is known to have ended, and since when.
    latest: (u64, Instant),
}

impl Pace {
    pub fn new() -> Self {
        Self { clock: Clock::new(), latest: (0, Instant::now()) }
    }

    pub fn hear(&mut self, ticks: u64) {
        if ticks > self.latest.0 {
            self.latest = (ticks, Instant::now());
        }
    }

    /// The tick to go on from, and how many are due.
    pub fn due(&mut self, tick: u64) -> (u64, usize) {
        let since = self.latest.1.elapsed().as_secs_f64() * f64::from(TICKS_PER_SECOND);
        let wanted = self.latest.0 as f64 + since.min(3.0 * HEARTBEAT_TICKS as f64) - DELAY;
        let due = self.clock.due().len();
        let behind = wanted - (tick + due as u64) as f64 - f64::from(self.clock.fraction());
        if behind > HOPELESS {
            self.clock.set_time_scale(1.0);
            return (wanted as u64, 1);
        }
        self.clock.set_time_scale(1.0 + behind * CORRECTION);
        (tick, due)
    }
}
