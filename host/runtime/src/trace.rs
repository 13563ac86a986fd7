//! Traces, in the JSON format that Perfetto and Chrome's own viewer open.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use towbar_abi::Side;

use crate::host::Run;

/// What a side keeps for a game that never takes its trace.
const UNTAKEN_SPANS: usize = 1 << 20;

/// A run of a mod's hook, or of a phase of the game. Give it to a [`TraceWriter`].
#[derive(Clone, Deserialize, Serialize)]
pub struct Span {
    name: Arc<str>,
    #[serde(
        serialize_with = "crate::log::as_text",
        deserialize_with = "crate::log::side_from_text"
    )]
    side: Side,
    tick: u64,
    start: Duration,
    length: Duration,
    /// The mod's id, what it used, and the size of its memory.
    used: Option<(Arc<str>, Run, u64)>,
    /// For a call of one of a mod's own functions: its fuel.
    #[serde(default)]
    function_fuel: Option<u64>,
}

/// One side's spans that the game has not taken yet.
pub struct Trace {
    pub side: Side,
    /// The same on both sides.
    pub epoch: Instant,
    pub spans: Vec<Span>,
}

impl Trace {
    pub fn add(
        &mut self,
        name: Arc<str>,
        tick: u64,
        began: Instant,
        length: Duration,
        used: Option<(Arc<str>, Run, u64)>,
    ) {
        if self.spans.len() < UNTAKEN_SPANS {
            let (side, start) = (self.side, began - self.epoch);
            self.spans.push(Span { name, side, tick, start, length, used, function_fuel: None });
        }
    }

    pub fn add_function(&mut self, name: Arc<str>, tick: u64, time: (Instant, Instant), fuel: u64) {
        let place = self.spans.len();
        self.add(name, tick, time.0, time.1 - time.0, None);
        self.spans.get_mut(place).into_iter().for_each(|span| span.function_fuel = Some(fuel));
    }
}

/// Writes a trace as it comes, with a track for each side. One that is cut short still opens.
pub struct TraceWriter<W>(W);

impl<W: Write> TraceWriter<W> {
    /// Begins a trace.
    pub fn new(mut out: W) -> io::Result<Self> {
        let name = |kind: &str, track: u8, name: &str| json!({ "ph": "M", "name": kind, "pid": 1, "tid": track, "args": { "name": name } });
        write!(out, "[{}", name("process_name", 0, "Towbar"))?;
        let mut writer = Self(out);
        for side in [Side::Server, Side::Client] {
            writer.event(&name("thread_name", track(side), &side.to_string()))?;
        }
        Ok(writer)
    }

    /// Adds what [`Host::take_trace`](crate::Host::take_trace) gave, on either side.
    pub fn write(&mut self, spans: &[Span]) -> io::Result<()> {
        for Span { name, side, tick, start, length, used, function_fuel } in spans {
            let [start, length] = [start, length].map(|time| time.as_nanos() as f64 / 1000.0);
            let (name, category, facts) = match used {
                None if let Some(fuel) = function_fuel => {
                    (name.to_string(), "function", json!({ "tick": tick, "fuel": fuel }))
                }
                None => (name.to_string(), "game", json!({ "tick": tick })),
                Some((id, Run { fuel, host_calls, .. }, memory_bytes)) => (
                    format!("{id}: {name}"),
                    "mod",
                    json!({ "tick": tick, "fuel": fuel, "host_calls": host_calls, "memory_bytes": memory_bytes }),
                ),
            };
            self.event(&json!({
                "ph": "X", "name": name, "cat": category, "pid": 1, "tid": track(*side),
                "ts": start, "dur": length, "args": facts,
            }))?;
        }
        Ok(())
    }

    /// Ends the trace, and flushes it.
    pub fn finish(mut self) -> io::Result<()> {
        self.0.write_all(b"\n]\n").and_then(|()| self.0.flush())
    }

    fn event(&mut self, event: &Value) -> io::Result<()> {
        write!(self.0, ",\n{event}")
    }
}

fn track(side: Side) -> u8 {
    if side == Side::Server { 1 } else { 2 }
}
