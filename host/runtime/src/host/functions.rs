//! Where a mod's time and fuel go, by its own functions. The gate or an interpreter reports each call.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::trace::Trace;

/// The row for all that runs outside the mod's own functions.
const GLUE: &str = "(Towbar's glue)";

/// An interpreter's further functions count as glue, and its deeper calls toward their callers.
const FUNCTIONS: u32 = 100_000;
const DEPTH: usize = 20_000;

/// Shorter calls would bury a trace.
const SHORTEST_SPAN: Duration = Duration::from_micros(5);
const SPANS_PER_HOOK: usize = 4096;

/// What one of a mod's own functions has used. Its calls to the host and to libraries count as its own.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct FunctionUse {
    /// Its name, with its file and line if those are known.
    pub function: String,
    /// How often it ran.
    pub calls: u64,
    /// Its time in microseconds, without that of the mod's functions that it called.
    pub own_us: f64,
    /// The same, with theirs.
    pub total_us: f64,
    /// Its fuel, without theirs.
    pub own_fuel: u64,
    /// The same, with theirs.
    pub total_fuel: u64,
}

#[derive(Default)]
struct Row {
    name: Option<Arc<str>>,
    used: FunctionUse,
    /// How many of its calls are running. Only the outermost adds to its totals.
    running: u32,
}

/// A time, and the fuel that was left then.
type Moment = (Instant, i64);

struct Frame {
    row: usize,
    depth: u32,
    began: Moment,
}

pub struct FunctionProfile {
    /// The glue's, and then one for each function.
    rows: Vec<Row>,
    stack: Vec<Frame>,
    last: Moment,
    /// Those of the running hook, each with its row, its start and its end.
    spans: Vec<(usize, Moment, Moment)>,
}

/// Both are 0 if they would be less.
fn between(earlier: Moment, later: Moment) -> (f64, u64) {
    (
        (later.0 - earlier.0).as_nanos() as f64 / 1000.0,
        earlier.1.saturating_sub(later.1).max(0) as u64,
    )
}

impl FunctionProfile {
    pub fn new(names: Vec<String>) -> Self {
        let names = [GLUE.to_owned()].into_iter().chain(names);
        let rows = names.map(|name| Row { name: Some(name.into()), ..Row::default() }).collect();
        Self { rows, stack: Vec::new(), last: (Instant::now(), 0), spans: Vec::new() }
    }

    pub fn begin(&mut self, fuel: i64) {
        self.rows[0].used.calls += 1;
        self.last = (Instant::now(), fuel);
    }

    /// After an error or a fault, functions may still seem to be running.
    pub fn end(&mut self, fuel: i64, trace: Option<(&mut Trace, u64)>) {
        self.count_up_to(fuel);
        while !self.stack.is_empty() {
            self.pop();
        }
        let spans = self.spans.drain(..);
        let Some((trace, tick)) = trace else { return };
        for (row, began, ended) in spans {
            let (name, fuel) = (self.rows[row].name.clone(), between(began, ended).1);
            trace.add_function(name.unwrap_or_default(), tick, (began.0, ended.0), fuel);
        }
    }

    /// For wasm: a function begins, or with a number below 0 the innermost one returns.
    pub fn step(&mut self, function: i32, fuel: i64) {
        self.count_up_to(fuel);
        match usize::try_from(function) {
            Ok(function) => self.push(function + 1, 0),
            Err(_) => self.pop(),
        }
    }

    /// For an interpreter: this function has run since the last report. Returns whether it lacks a name.
    #[cfg_attr(not(feature = "luau"), expect(dead_code))]
    pub fn has_run(&mut self, function: u32, depth: u32, returns: bool, fuel: i64) -> bool {
        let row = if function < FUNCTIONS { function as usize + 1 } else { 0 };
        self.rows.resize_with(self.rows.len().max(row + 1), Row::default);
        while self
            .stack
            .last()
            .is_some_and(|it| it.depth > depth || (it.depth == depth && it.row != row))
        {
            self.pop();
        }
        if self.stack.last().is_none_or(|it| it.depth < depth) && self.stack.len() < DEPTH {
            self.push(row, depth);
        }
        self.count_up_to(fuel);
        if returns {
            self.pop();
        }
        self.rows[row].name.is_none()
    }

    #[cfg_attr(not(feature = "luau"), expect(dead_code))]
    pub fn name(&mut self, function: u32, name: &str) {
        self.rows
            .get_mut(function as usize + 1)
            .into_iter()
            .for_each(|it| it.name = Some(name.into()));
    }

    fn count_up_to(&mut self, fuel: i64) {
        let now = (Instant::now(), fuel);
        let (time, fuel) = between(std::mem::replace(&mut self.last, now), now);
        let used = &mut self.rows[self.stack.last().map_or(0, |frame| frame.row)].used;
        (used.own_us, used.own_fuel) = (used.own_us + time, used.own_fuel + fuel);
    }

    fn push(&mut self, row: usize, depth: u32) {
        self.rows[row].used.calls += u64::from(row > 0);
        self.rows[row].running += 1;
        self.stack.push(Frame { row, depth, began: self.last });
    }

    fn pop(&mut self) {
        let Some(Frame { row, began, .. }) = self.stack.pop() else { return };
        let (Row { used, running, .. }, (time, fuel)) =
            (&mut self.rows[row], between(began, self.last));
        *running -= 1;
        if *running == 0 {
            (used.total_us, used.total_fuel) = (used.total_us + time, used.total_fuel + fuel);
        }
        if row > 0 && self.last.0 - began.0 >= SHORTEST_SPAN && self.spans.len() < SPANS_PER_HOOK {
            self.spans.push((row, began, self.last));
        }
    }

    /// The heaviest first.
    pub fn used(&self) -> Vec<FunctionUse> {
        let rounded = |time: f64| (time * 1000.0).round() / 1000.0;
        let shown = |(place, Row { name, used, .. }): (usize, &Row)| FunctionUse {
            function: name.as_deref().unwrap_or_default().into(),
            own_us: rounded(used.own_us),
            total_us: rounded(if place == 0 { used.own_us } else { used.total_us }),
            total_fuel: if place == 0 { used.own_fuel } else { used.total_fuel },
            ..used.clone()
        };
        let ran = self.rows.iter().enumerate().filter(|it| it.1.used.calls > 0);
        let mut all = Vec::from_iter(ran.map(shown));
        all.sort_by_key(|it| std::cmp::Reverse(it.own_fuel));
        all
    }
}
