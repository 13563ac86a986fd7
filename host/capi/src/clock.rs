//! Turns real time into ticks.

use std::time::Duration;

use towbar::Clock;

use crate::boundary::{self, given, invalid};
use crate::value::tb_status;

/// Says how many ticks each frame owes. A tick's length never changes, only how often one is due.
pub struct tb_clock(Clock);

/// The length of a tick at the usual rate, which is 60 a second.
#[unsafe(no_mangle)]
pub extern "C" fn tb_tick_seconds() -> f32 {
    towbar::TICK_SECONDS
}

/// A clock that starts now.
#[unsafe(no_mangle)]
pub extern "C" fn tb_clock_new() -> Box<tb_clock> {
    Box::new(tb_clock(Clock::new()))
}

/// The same, with so many ticks in a second.
#[unsafe(no_mangle)]
pub extern "C" fn tb_clock_at_rate(ticks_per_second: u32) -> Box<tb_clock> {
    Box::new(tb_clock(Clock::at_rate(ticks_per_second)))
}

/// Frees a clock.
#[unsafe(no_mangle)]
pub extern "C" fn tb_clock_free(clock: Option<Box<tb_clock>>) {
    drop(clock);
}

/// How many ticks have come due since the last call. There are at most 8.
#[unsafe(no_mangle)]
pub extern "C" fn tb_clock_due(clock: Option<&mut tb_clock>) -> usize {
    boundary::value(|| Ok(given(clock)?.0.due().len()))
}

/// The same, for an engine that measures its own frames.
#[unsafe(no_mangle)]
pub extern "C" fn tb_clock_advance(clock: Option<&mut tb_clock>, seconds: f64) -> usize {
    boundary::value(|| {
        let elapsed =
            Duration::try_from_secs_f64(seconds).map_err(|cause| invalid(cause.to_string()))?;
        Ok(given(clock)?.0.advance(elapsed).len())
    })
}

/// How many seconds a loop with nothing else to do can sleep.
#[unsafe(no_mangle)]
pub extern "C" fn tb_clock_until_next_tick(clock: Option<&tb_clock>) -> f64 {
    boundary::value(|| Ok(given(clock)?.0.until_next_tick().as_secs_f64()))
}

/// How far the next tick is along, from 0 to 1, for drawing between two ticks.
#[unsafe(no_mangle)]
pub extern "C" fn tb_clock_fraction(clock: Option<&tb_clock>) -> f32 {
    boundary::value(|| Ok(given(clock)?.0.fraction()))
}

/// Stops or restarts time. Time that passes in a pause is never made up for.
#[unsafe(no_mangle)]
pub extern "C" fn tb_clock_set_paused(clock: Option<&mut tb_clock>, paused: bool) -> tb_status {
    boundary::status(|| given(clock).map(|clock| clock.0.set_paused(paused)))
}

/// Makes one more tick due, also in a pause.
#[unsafe(no_mangle)]
pub extern "C" fn tb_clock_step(clock: Option<&mut tb_clock>) -> tb_status {
    boundary::status(|| given(clock).map(|clock| clock.0.step()))
}

/// Runs time faster or slower: from 0 to 1,000 times as fast.
#[unsafe(no_mangle)]
pub extern "C" fn tb_clock_set_time_scale(clock: Option<&mut tb_clock>, scale: f64) -> tb_status {
    boundary::status(|| given(clock).map(|clock| clock.0.set_time_scale(scale)))
}
