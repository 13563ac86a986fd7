//! The log: what mods write under their quotas, and what the host says about them.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use towbar_abi::Side;
use towbar_catalog::text::Inert;

const LINE_BYTES: usize = 4096;
/// For how many ticks a mod's unused lines are kept. So many hooks that the game calls on its own,
/// as in a pause, also earn it the lines of one tick.
const RESERVE_TICKS: u64 = 16;
/// How many different lines are watched for repeats.
const FOLDED_LINES: usize = 16;
/// A game that never takes its log keeps only this many of the latest lines.
const UNTAKEN_LINES: usize = 65_536;

/// How much a line matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// A detail for the mod's author.
    Debug,
    /// An ordinary line.
    Info,
    /// Something looks wrong.
    Warn,
    /// Something failed.
    Error,
}

impl Level {
    /// From the least to the most important.
    pub const ALL: [Self; 4] = [Self::Debug, Self::Info, Self::Warn, Self::Error];
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A line of the log.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct LogEntry {
    /// The tick that it was written in.
    pub tick: u64,
    /// The side that wrote it.
    #[serde(serialize_with = "as_text", deserialize_with = "side_from_text")]
    pub side: Side,
    /// The mod that wrote it or that it is about. None for the game's own lines.
    #[serde(rename = "mod")]
    pub mod_id: Option<String>,
    /// How much it matters.
    pub level: Level,
    /// The text, as it was given. It may hold any character.
    pub text: String,
    /// For an error or a fault: the mod's functions that were running, innermost first, each with its
    /// file and line if those are known. Native code has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<String>,
}

/// One line, which is safe to print to a terminal.
impl fmt::Display for LogEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, side, level, .. } = self;
        write!(f, "{tick:>5} {side} {level:<5} ")?;
        self.mod_id.iter().try_for_each(|id| write!(f, "[{}] ", Inert(id)))?;
        write!(f, "{}", Inert(self.message()))
    }
}

impl LogEntry {
    /// Its text, and then its stack.
    pub fn message(&self) -> Cow<'_, str> {
        match self.stack.is_empty() {
            true => self.text.as_str().into(),
            false => format!("{}; in {}", self.text, self.stack.join(", from ")).into(),
        }
    }

    /// Reads a line as it is displayed.
    pub fn parse(line: &str) -> Option<Self> {
        let (tick, rest) = line.trim_start().split_once(' ')?;
        let (side, rest) = rest.split_once(' ')?;
        let (level, rest) = rest.split_at_checked(6)?;
        let named = rest.strip_prefix('[').and_then(|rest| rest.split_once("] "));
        Some(Self {
            tick: tick.parse().ok()?,
            side: side_named(side)?,
            level: Level::ALL.into_iter().find(|it| it.to_string() == level.trim_end())?,
            mod_id: named.map(|(id, _)| id.to_owned()),
            text: named.map_or(rest, |(_, text)| text).to_owned(),
            stack: Vec::new(),
        })
    }
}

pub fn as_text<S: Serializer>(value: &impl fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

fn side_named(name: &str) -> Option<Side> {
    [Side::Server, Side::Client].into_iter().find(|side| side.to_string() == name)
}

pub fn side_from_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Side, D::Error> {
    side_named(&String::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("no such side"))
}

/// Cuts text that is too long for one line.
pub fn shorten(text: &str) -> Cow<'_, str> {
    match text.len() > LINE_BYTES {
        true => format!("{}…", &text[..text.floor_char_boundary(LINE_BYTES)]).into(),
        false => text.into(),
    }
}

/// One side's lines that the game has not taken yet.
pub struct Log {
    side: Side,
    entries: VecDeque<LogEntry>,
    /// For the tool that has started the game, if one has.
    pub copies: Option<Vec<LogEntry>>,
    /// How many requests the game has made, each of which earns a mod some lines.
    pub requests: u64,
    lines_per_tick: u64,
}

impl Log {
    pub fn new(side: Side, keeps_copies: bool, lines_per_tick: u64) -> Self {
        let (entries, copies) = (VecDeque::new(), keeps_copies.then(Vec::new));
        Self { side, entries, copies, requests: 0, lines_per_tick }
    }

    pub fn push(&mut self, tick: u64, mod_id: Option<&str>, level: Level, text: String) {
        self.push_with_stack(tick, mod_id, level, text, Vec::new());
    }

    pub fn push_with_stack(
        &mut self,
        tick: u64,
        mod_id: Option<&str>,
        level: Level,
        text: String,
        mut stack: Vec<String>,
    ) {
        let mut bytes = 0;
        stack.retain(|frame| (bytes += frame.len(), bytes <= LINE_BYTES).1);
        if self.entries.len() == UNTAKEN_LINES {
            self.entries.pop_front();
        }
        let mod_id = mod_id.map(str::to_owned);
        let entry = LogEntry { tick, side: self.side, mod_id, level, text, stack };
        if let Some(copies) = self.copies.as_mut().filter(|it| it.len() < UNTAKEN_LINES) {
            copies.push(entry.clone());
        }
        self.entries.push_back(entry);
    }

    pub fn take(&mut self) -> Vec<LogEntry> {
        self.entries.drain(..).collect()
    }
}

/// One instance's quota of lines, and its repeats.
pub struct ModLog {
    id: Arc<str>,
    lines_left: u64,
    /// All that it had earned when it last wrote.
    earned: u64,
    pub dropped: u64,
    repeats: VecDeque<(String, u64)>,
}

impl ModLog {
    pub fn new(id: Arc<str>) -> Self {
        Self { id, lines_left: u64::MAX, earned: 0, dropped: 0, repeats: VecDeque::new() }
    }

    /// The game's own scripts have none.
    fn id(&self) -> Option<&str> {
        Some(&*self.id).filter(|id| !id.is_empty())
    }

    pub fn write(
        &mut self,
        log: &mut Log,
        tick: u64,
        level: Level,
        text: &str,
        stack: Vec<String>,
    ) {
        let rate = log.lines_per_tick;
        let earned = (tick * RESERVE_TICKS + log.requests).saturating_mul(rate) / RESERVE_TICKS;
        let new = earned.saturating_sub(std::mem::replace(&mut self.earned, earned));
        self.lines_left =
            self.lines_left.saturating_add(new).min(rate.saturating_mul(RESERVE_TICKS));
        if self.lines_left > 0 {
            self.lines_left -= 1;
            return log.push_with_stack(tick, self.id(), level, shorten(text).into_owned(), stack);
        }
        self.dropped += 1;
        if self.dropped == 1 {
            let text =
                format!("it logs more than {rate} lines a tick; the rest are dropped and counted");
            log.push(tick, self.id(), Level::Warn, text);
        }
    }

    /// Writes a line the first time, and then only its count: at 10, at 100 and so on.
    pub fn write_folded(
        &mut self,
        log: &mut Log,
        tick: u64,
        level: Level,
        text: &str,
        stack: Vec<String>,
    ) {
        let text = shorten(text);
        let Some((_, count)) = self.repeats.iter_mut().find(|(known, _)| *known == text) else {
            self.repeats.truncate(FOLDED_LINES - 1);
            self.repeats.push_front((text.to_string(), 1));
            return self.write(log, tick, level, &text, stack);
        };
        *count += 1;
        let count = *count;
        if 10u64.pow(count.ilog10()) == count {
            self.write(log, tick, level, &format!("{text} ({count} times so far)"), stack);
        }
    }
}
