//! Writing a replay as the game goes. Each entry is in the file before it takes effect, and the
//! header says how much is, so the file is whole whenever the process ends.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::num::NonZeroU32;
use std::path::PathBuf;

use sha2::{Digest, Sha256};
use towbar::catalog::sealed::{HEADER_BYTES, REPLAY, encode};
use towbar::catalog::text::fold;
use towbar::catalog::{Problem, write_atomically};
use towbar::{Backend, Determinism, Host, Prepared, PreparedMod, Side};

use super::{Entry, RecordedFault, RecordedMod, Start, places};
use crate::{Game, Session, Setup};

/// How many characters of a hash are kept.
const HASH_LENGTH: usize = 16;

/// Where a game is recorded.
#[derive(Clone, Debug)]
pub struct Recording {
    path: PathBuf,
    hash_every: NonZeroU32,
}

impl Recording {
    /// To this file, with the world's hash after each tick. Only a whole replay is ever replaced.
    pub fn to(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), hash_every: NonZeroU32::MIN }
    }

    /// With fewer hashes, which take time in a large world. A difference is then found that late.
    pub fn hashing_every(self, ticks: NonZeroU32) -> Self {
        Self { hash_every: ticks, ..self }
    }
}

pub struct Recorder {
    to: Recording,
    /// Or why nothing more is written.
    file: Result<File, Problem>,
    /// The replay that was there, which comes back if the game never gets going.
    earlier: Option<Vec<u8>>,
    size: u64,
    hash: Sha256,
    /// The mods whose storage it has, by folded id.
    known: BTreeSet<String>,
}

impl Recorder {
    fn create(to: Recording) -> Result<Self, Problem> {
        let earlier = REPLAY.read_to_replace(&to.path)?;
        write_atomically(&to.path, REPLAY.header(0, Sha256::new()))?;
        let file = File::options().write(true).open(&to.path).map_err(|cause| to.failure(cause))?;
        Ok(Self {
            to,
            file: Ok(file),
            earlier,
            size: 0,
            hash: Sha256::new(),
            known: BTreeSet::new(),
        })
    }

    fn write(&mut self, entry: &Entry) {
        if let Err(problem) = self.append(entry) {
            self.file = Err(problem);
        }
    }

    fn append(&mut self, entry: &Entry) -> Result<(), Problem> {
        let (file, bytes) = (self.file.as_mut().map_err(|it| it.clone())?, encode(entry)?);
        let end = HEADER_BYTES as u64 + self.size;
        self.size = REPLAY.within_limit(end + bytes.len() as u64)? - HEADER_BYTES as u64;
        self.hash.update(&bytes);
        let parts = [(end, bytes), (0, REPLAY.header(self.size, self.hash.clone()))];
        let write = |(at, bytes): &(u64, Vec<u8>)| {
            file.seek(SeekFrom::Start(*at)).and_then(|_| file.write_all(bytes))
        };
        parts.iter().try_for_each(write).map_err(|cause| self.to.failure(cause))
    }
}

impl Recording {
    fn failure(&self, cause: io::Error) -> Problem {
        Problem::new(format!("cannot write {}: {cause}", self.path.display()))
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.write(&Entry::End);
        }
        self.file.iter().for_each(|file| _ = file.sync_data());
        self.earlier.iter().for_each(|earlier| _ = write_atomically(&self.to.path, earlier));
    }
}

impl<G: Game> Session<G> {
    /// Why the replay ends early, as on a full disk. It is whole up to there, and the game goes on.
    pub fn recording_failure(&self) -> Option<&Problem> {
        self.recorder.as_ref()?.file.as_ref().err()
    }

    pub(crate) fn begin_recording(&mut self, setup: &Setup) -> Result<(), Problem> {
        let Some(to) = setup.recording.clone() else { return Ok(()) };
        let file =
            std::path::absolute(&to.path).ok().and_then(|it| it.parent()?.canonicalize().ok());
        let holds_it = |folder: PathBuf| file.as_ref().is_some_and(|it| it.starts_with(folder));
        let mut all = self.prepared().mods().iter().filter_map(PreparedMod::files);
        if let Some(files) = all.find(|it| it.path().canonicalize().is_ok_and(holds_it)) {
            let message =
                format!("a replay in the folder of {} would change its hash", files.manifest().id);
            return Err(Problem::new(message).help("put it elsewhere"));
        }
        self.recorder = Some(Recorder::create(to)?);
        self.take_saves_as_foreign();
        let (Setup { level, avatar, save, .. }, prepared) =
            (setup.clone(), self.prepared().clone());
        let (simulation, seed) = (G::simulation(), prepared.seed());
        let is_cross_platform = prepared.determinism() == Determinism::CrossPlatform;
        self.record_plan(&prepared, |mods| {
            Entry::Start(
                Start { simulation, seed, is_cross_platform, level, avatar, save, mods }.into(),
            )
        });
        self.recording_failure().cloned().map_or(Ok(()), Err)
    }

    /// A replay must play the same for whoever is sent it.
    pub(crate) fn take_saves_as_foreign(&mut self) {
        for side in [Side::Server, Side::Client] {
            self.on(side, |half| half.mods.take_saves_as_foreign());
        }
    }

    pub(crate) fn keep_recording(&mut self) {
        self.recorder.iter_mut().for_each(|recorder| recorder.earlier = None);
    }

    pub(crate) fn record(&mut self, entry: impl FnOnce() -> Entry) {
        if let Some(recorder) = &mut self.recorder {
            recorder.write(&entry());
        }
    }

    pub(crate) fn record_plan(
        &mut self,
        prepared: &Prepared<G>,
        entry: impl FnOnce(Vec<RecordedMod>) -> Entry,
    ) {
        if self.recorder.is_some() {
            let mods = prepared.mods().iter().map(|it| self.recorded(it, prepared)).collect();
            self.record(|| entry(mods));
        }
    }

    fn recorded(&mut self, found: &PreparedMod, prepared: &Prepared<G>) -> RecordedMod {
        let id = found.id().to_owned();
        let is_new = self.recorder.as_mut().is_some_and(|it| it.known.insert(fold(&id)));
        let path = self.recorder.as_ref().and_then(|Recorder { to, .. }| {
            places::remember(found.stamp()?, found.files()?.path(), &to.path, prepared.home())
        });
        RecordedMod {
            stamp: found.stamp().cloned(),
            path,
            is_native: found.backend() == Backend::Native,
            settings: found.settings().chosen(),
            restarts: prepared.restarts_of(&id),
            storage: is_new.then(|| self.storages_of(&id).map(|it| it.values().clone())),
            id,
        }
    }

    pub(crate) fn record_hash(&mut self, is_urgent: bool) {
        let is_due =
            |it: &Recorder| is_urgent || self.ticks().is_multiple_of(it.to.hash_every.get().into());
        if self.recorder.as_ref().is_some_and(is_due) {
            let hash = self.short_hash();
            self.record(|| Entry::Hash(hash));
        }
    }

    pub(crate) fn short_hash(&mut self) -> String {
        self.with_game(Side::Server, |game| game.world_hash()).chars().take(HASH_LENGTH).collect()
    }
}

impl RecordedFault {
    /// Those of the mods that are stopped just now.
    pub(crate) fn all_in<G: 'static>(mods: &Host<G>) -> Vec<Self> {
        let stopped = mods.mods().filter(|&(index, _)| !mods.is_running(index));
        let of = |(index, id): (_, &str)| {
            let towbar::Fault { side, hook, tick, kind, message, .. } = mods.status(index).fault?;
            let (id, side, kind) =
                (id.to_owned(), side.to_string(), format!("{kind:?}").to_lowercase());
            Some(Self { id, side, hook, kind, tick, message: mods.shareable(index, &message) })
        };
        stopped.filter_map(of).collect()
    }
}
