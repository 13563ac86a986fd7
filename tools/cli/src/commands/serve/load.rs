//! What a server logs of how hard it works.

use std::time::{Duration, Instant};

use towbar::catalog::text::Inert;
use towbar::{Level, TICKS_PER_SECOND};
use towbar_net::Server;
use towbar_sandbox::Sandbox;

use super::note;

/// So many are named as the heaviest.
const HEAVIEST: usize = 5;

const BETWEEN_COUNTS: Duration = Duration::from_secs(20);

/// The ticks since a moment.
pub struct Pulse(u32, Instant);

impl Pulse {
    pub fn new() -> Self {
        Self(0, Instant::now())
    }

    pub fn count_tick(&mut self, server: &mut Server<Sandbox>) {
        self.0 += 1;
        if self.1.elapsed() < BETWEEN_COUNTS {
            return;
        }
        let rate = f64::from(self.0) / self.1.elapsed().as_secs_f64();
        if rate < 0.9 * f64::from(TICKS_PER_SECOND) {
            let text = format!(
                "the server cannot keep up: it runs {rate:.0} of {TICKS_PER_SECOND} ticks a second"
            );
            note(server, Level::Warn, text);
            log_heaviest(server);
        }
        *self = Self::new();
    }
}

pub fn log_heaviest(server: &mut Server<Sandbox>) {
    let mut timed = server.with_game(|_, mods| {
        let running =
            mods.mods().filter(|&(index, _)| mods.is_running(index) && mods.has_instance(index));
        Vec::from_iter(
            running.filter_map(|(index, id)| Some((id.to_owned(), mods.status(index).tick_us?))),
        )
    });
    timed.sort_by(|one, other| other.1.p99.total_cmp(&one.1.p99));
    let shown = timed
        .iter()
        .take(HEAVIEST)
        .map(|(id, it)| format!("{} {:.0}/{:.0}", Inert(id), it.p50, it.p99));
    if !timed.is_empty() {
        let shown = Vec::from_iter(shown).join(", ");
        note(
            server,
            Level::Info,
            format!("the heaviest mods, in µs a tick (median/99th percentile): {shown}"),
        );
    }
}
