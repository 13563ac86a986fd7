//! What a save says about itself, so that it can be listed and kept without opening its game.

use std::collections::BTreeSet;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::sealed::{HEADER_BYTES, LABEL, MODS, SAVE, WORLD};
use crate::text::fold;
use crate::{Problem, Stamp, limits};

/// How many loads back a label remembers.
const REMEMBERED_RUNS: usize = 32;

/// Which game a save is of, and what to show of it. Keep one for as long as a game is played: get
/// it from [`new_game`](Self::new_game) or [`Saves::load`](crate::Saves::load).
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct SaveLabel {
    /// Where the player is.
    pub level: Option<String>,
    /// How many ticks have run.
    pub ticks: u64,
    /// How much of the game's time those took, if the game has said.
    pub seconds: Option<f64>,
    /// The mods that it is made with, in order.
    pub mods: Vec<Stamp>,
    /// The other mods that it holds data of.
    pub dormant: Vec<Stamp>,
    /// A small PNG of what the player sees.
    #[serde(with = "serde_bytes")]
    pub picture: Option<Vec<u8>>,
    /// Whether it is a dedicated server's world, which no other game may replace.
    pub is_of_server: bool,
    /// In microseconds since 1970.
    written: u64,
    pub(super) game: u64,
    /// From one start or load to the next.
    run: u64,
    /// The runs that led here, each with when the save was written that the next went on from.
    earlier_runs: Vec<(u64, u64)>,
}

/// As much of a side's part of the mods as a label needs.
#[derive(Deserialize)]
struct ModsPart {
    tick: u64,
    #[serde(default)]
    seconds: Option<f64>,
    mods: Vec<Stamp>,
    kept: Vec<Kept>,
}

#[derive(Deserialize)]
struct Kept {
    stamp: Stamp,
}

fn unique() -> u64 {
    RandomState::new().hash_one(SystemTime::now())
}

fn microseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as u64
}

impl SaveLabel {
    /// For a game that has just begun.
    pub fn new_game() -> Self {
        Self { game: unique(), run: unique(), ..Self::default() }
    }

    /// When it was written.
    pub fn written(&self) -> SystemTime {
        // No calendar reaches as far as a forged number could.
        UNIX_EPOCH + Duration::from_micros(self.written.min(1 << 57))
    }

    /// The same for people, in this computer's time zone, such as `2026-05-01 18:30`.
    pub fn date(&self) -> String {
        let local = jiff::ZonedDateTime::try_from(self.written());
        local.map(|it| it.strftime("%Y-%m-%d %H:%M").to_string()).unwrap_or_default()
    }

    /// The level without its folders and its extension, if it is a path.
    pub fn level_name(&self) -> Option<&str> {
        let level = self.level.as_deref()?;
        let file = level.rsplit_once('/').map(|(_, file)| file);
        Some(file.map_or(level, |file| file.rsplit_once('.').map_or(file, |(stem, _)| stem)))
    }

    /// Takes the ticks and the mods from what a host's `save` gave.
    ///
    /// # Errors
    /// If the bytes are not that.
    pub fn read_mods(&mut self, part: &[u8]) -> Result<(), Problem> {
        let ModsPart { tick, seconds, mods, kept } = MODS.unpack(part)?;
        self.seconds = seconds;
        let ids = BTreeSet::from_iter(mods.iter().map(|it| fold(&it.id)));
        let others = kept.into_iter().map(|it| it.stamp).filter(|it| !ids.contains(&fold(&it.id)));
        (self.ticks, self.dormant, self.mods) = (tick, others.collect(), mods);
        Ok(())
    }

    /// For the game that goes on from this save.
    pub(super) fn continued(mut self) -> Self {
        self.earlier_runs.insert(0, (self.run, self.written));
        self.earlier_runs.truncate(REMEMBERED_RUNS);
        Self { run: unique(), picture: None, is_of_server: false, ..self }
    }

    /// The same, as a later save of the run that `earlier` is from.
    pub(super) fn following(self, earlier: &Self) -> Self {
        let earlier_runs = earlier.earlier_runs.clone();
        Self { game: earlier.game, run: earlier.run, earlier_runs, ..self }
    }

    pub(super) fn written_now(self) -> Self {
        Self { written: microseconds(SystemTime::now()), ..self }
    }

    /// Whether this holds all that `earlier` does: it was played on from there, with the same mods.
    pub(super) fn supersedes(&self, earlier: &Self) -> bool {
        let led_here = |&(run, until): &(u64, u64)| run == earlier.run && earlier.written <= until;
        let builds = |all: &[Stamp]| {
            BTreeSet::from_iter(all.iter().map(|it| (it.to_string(), it.sha256.clone())))
        };
        (self.run == earlier.run || self.earlier_runs.iter().any(led_here))
            && builds(&self.mods) == builds(&earlier.mods)
            && builds(&self.dormant).is_superset(&builds(&earlier.dormant))
    }

    /// What ends a save's body: the sealed label, and then its size.
    pub(super) fn to_trailer(&self) -> Result<Vec<u8>, Problem> {
        if self.picture.as_ref().is_some_and(|it| it.len() > limits::SAVE_PICTURE_BYTES) {
            let limit = limits::SAVE_PICTURE_BYTES >> 20;
            return Err(Problem::new(format!("a save's picture has at most {limit} MiB")));
        }
        let sealed = LABEL.pack(self)?;
        Ok([&sealed[..], &(sealed.len() as u32).to_le_bytes()].concat())
    }

    /// Of a whole file.
    pub(super) fn of(file: &[u8], path: &Path) -> Self {
        let end = SAVE.body(file).map_or(0, |body| HEADER_BYTES + body.len());
        Self::ending(std::io::Cursor::new(&file[..end])).unwrap_or_else(|| {
            // Nothing tells which game it is of, so it is one of its own, known by its checksum.
            let game = file.get(HEADER_BYTES - 8..).and_then(|it| it.first_chunk());
            let game = game.copied().map_or(0, u64::from_le_bytes);
            let written = path.metadata().and_then(|it| it.modified()).map_or(0, microseconds);
            Self { game, run: game, written, ..Self::guessed(file) }
        })
    }

    /// Of a file of which it reads only the end, if it can.
    pub(super) fn at(path: &Path) -> Result<Self, Problem> {
        File::open(path).ok().and_then(Self::ending).map_or_else(
            || Ok(Self::of(&SAVE.read(path)?.ok_or_else(|| Problem::new("it is gone"))?, path)),
            Ok,
        )
    }

    fn ending(mut file: impl Read + Seek) -> Option<Self> {
        let (mut size, mut sealed) = ([0; 4], Vec::new());
        file.seek(SeekFrom::End(-4)).and_then(|_| file.read_exact(&mut size)).ok()?;
        let size = u32::from_le_bytes(size);
        file.seek(SeekFrom::End(-4 - i64::from(size))).ok()?;
        file.take(size.into()).read_to_end(&mut sealed).ok()?;
        LABEL.unpack(&sealed).ok()
    }

    /// For a save with no label: what it has in the places where the harness puts it.
    pub(super) fn guessed(file: &[u8]) -> Self {
        #[derive(Deserialize)]
        struct Sides {
            server: Side,
            client: Option<serde::de::IgnoredAny>,
        }
        #[derive(Deserialize)]
        struct Side {
            mods: ByteBuf,
            game: ByteBuf,
        }
        #[derive(Deserialize)]
        struct World {
            scenes: Scenes,
        }
        #[derive(Deserialize)]
        struct Scenes {
            level: Option<String>,
        }
        let mut label = Self::default();
        if let Ok(Sides { server, client }) = SAVE.unpack(file) {
            label.is_of_server = label.read_mods(&server.mods).is_ok() && client.is_none();
            label.level = WORLD.unpack::<World>(&server.game).ok().and_then(|it| it.scenes.level);
        }
        label
    }
}
