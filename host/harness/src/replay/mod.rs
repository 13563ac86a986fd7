//! Replays: how a game began, and all that reached it from outside. `docs/formats.md` has the file.

mod cast;
mod places;
mod playing;
mod recording;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use towbar::catalog::sealed::{HEADER_BYTES, REPLAY};
use towbar::catalog::text::fold;
use towbar::catalog::{Problem, Stamp};

use crate::Save;
pub use cast::Cast;
pub use playing::{Divergence, Playback};
pub use recording::{Recorder, Recording};

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    /// The first, and only that.
    Start(Box<Start>),
    /// Written before the tick runs, so that it is there if the tick crashes.
    Tick,
    /// A tick with no frame in it.
    Bare,
    /// Its `dt` and its fraction.
    Frame(f32, f32),
    /// The beginning of the server's world hash, as it is now.
    Hash(String),
    Input(String, f32),
    Mouse([f32; 2]),
    Bind(String, Option<Vec<String>>),
    Screen([f32; 2]),
    Click(String),
    /// An input of the HUD, and its value.
    Fill(String, Value),
    /// A line of the player's console.
    Command(String),
    /// A setting of a game in a process of its own. Any other has `Apply`.
    Setting(String, Value),
    Exchange,
    /// An object, a component, a JSON pointer and a value.
    Set(String, String, String, Value),
    Apply(Vec<RecordedMod>),
    Reload(Vec<RecordedMod>),
    Save,
    Fault(RecordedFault),
    End,
}

impl Entry {
    /// How many characters of a hash are kept.
    const HASH_LENGTH: usize = 16;

    pub fn hash(whole: &str) -> Self {
        Self::Hash(whole.chars().take(Self::HASH_LENGTH).collect())
    }
}

#[derive(Deserialize, Serialize)]
pub struct Start {
    simulation: String,
    seed: u64,
    is_cross_platform: bool,
    level: Option<String>,
    avatar: Option<String>,
    save: Option<Arc<Save>>,
    mods: Vec<RecordedMod>,
}

/// A mod of one of a replay's plans.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct RecordedMod {
    /// Its id.
    pub id: String,
    /// Which build it was, unless it was skipped.
    pub stamp: Option<Stamp>,
    /// Where it lay, from the replay's folder, if that was in there. See [`places`](Self::places).
    pub path: Option<String>,
    /// Whether its native library ran.
    pub is_native: bool,
    /// The build of the interpreter that ran its scripts, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interpreter: Option<String>,
    settings: Map<String, Value>,
    pub(crate) restarts: u32,
    /// The server's and the client's, in the first plan that has the mod.
    pub(crate) storage: Option<[BTreeMap<String, String>; 2]>,
}

/// A fault, as far as it is the same each time that it comes about.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct RecordedFault {
    /// The mod that was stopped.
    pub id: String,
    /// `server` or `client`.
    pub side: String,
    /// The hook that was running, if one was.
    pub hook: Option<String>,
    /// Such as `fuel`.
    pub kind: String,
    /// When it happened.
    pub tick: u64,
    /// The cause, in words.
    pub message: String,
}

/// A recorded game, which a [`Playback`] plays again.
///
/// ```no_run
/// let replay = towbar_harness::Replay::open("logs/latest.replay".as_ref())?;
/// for fault in replay.faults() {
///     println!("at tick {} of {}: {}", fault.tick, replay.ticks(), fault.message);
/// }
/// # Ok::<(), towbar::catalog::Problem>(())
/// ```
///
/// # Errors
/// [`open`](Self::open) refuses a file that is missing, cut short, damaged or from a newer Towbar.
pub struct Replay {
    file: Vec<u8>,
    size: usize,
    simulation: String,
    mods: Vec<RecordedMod>,
    faults: Vec<RecordedFault>,
    ticks: u64,
    has_end: bool,
    has_hashes: bool,
}

impl Replay {
    /// Refuses a file that is cut short, damaged or newer. One whose game crashed is whole.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let missing = || Problem::new(format!("there is no {}", path.display()));
        Self::of(REPLAY.read(path)?.ok_or_else(missing)?).map_err(|it| it.at(path.display()))
    }

    fn of(file: Vec<u8>) -> Result<Self, Problem> {
        let (size, mut rest) = REPLAY.body(&file).map(|body| (body.len(), body))?;
        let Entry::Start(start) = REPLAY.decode(&mut rest)? else {
            return Err(REPLAY.damaged("it does not say how the game began"));
        };
        let Start { simulation, mut mods, .. } = *start;
        let (mut faults, mut ticks, mut has_end, mut has_hashes) = (Vec::new(), 0, false, false);
        while !rest.is_empty() {
            match REPLAY.decode(&mut rest)? {
                Entry::Tick | Entry::Bare => ticks += 1,
                Entry::Apply(next) | Entry::Reload(next) => next.into_iter().for_each(|it| {
                    let is_known = |known: &RecordedMod| {
                        fold(&known.id) == fold(&it.id) && known.stamp == it.stamp
                    };
                    mods.extend((!mods.iter().any(is_known)).then_some(it));
                }),
                Entry::Fault(fault) => faults.push(fault),
                Entry::End => has_end = true,
                Entry::Hash(_) => has_hashes = true,
                _ => {}
            }
        }
        Ok(Self { file, size, simulation, mods, faults, ticks, has_end, has_hashes })
    }

    fn body(&self) -> &[u8] {
        &self.file[HEADER_BYTES..][..self.size]
    }

    /// The [simulation](crate::Game::simulation) that it was recorded with.
    pub fn simulation(&self) -> &str {
        &self.simulation
    }

    /// Each build of each mod that it has, in the order in which they first came.
    pub fn mods(&self) -> &[RecordedMod] {
        &self.mods
    }

    /// The faults that the game had, in order.
    pub fn faults(&self) -> &[RecordedFault] {
        &self.faults
    }

    /// How many ticks it has.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Whether its game gave hashes of its state, with which a playback can be compared.
    pub fn has_hashes(&self) -> bool {
        self.has_hashes
    }

    /// Whether the game ended in good order, and neither crashed nor was killed.
    pub fn has_end(&self) -> bool {
        self.has_end
    }
}
