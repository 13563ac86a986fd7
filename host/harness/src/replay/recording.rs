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
use towbar::catalog::{Problem, Storage, write_atomically};
use towbar::{Backend, Determinism, Fault, Host, Prepared, PreparedMod, Side};

use super::{Entry, RecordedFault, RecordedMod, Start, places};
use crate::{Game, Session, Setup};

/// Gives a mod's storage on the server and on the client.
type Storages<'a> = &'a mut dyn FnMut(&str) -> [Storage; 2];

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
    /// Whether the game has crashed, so that the replay must not say that it ended in good order.
    is_left_open: bool,
}

impl Recorder {
    /// Writes how a game begins, if its setup asks for a replay.
    pub fn begin<G: 'static>(
        setup: &Setup,
        prepared: &Prepared<G>,
        simulation: String,
        storages: Storages<'_>,
    ) -> Result<Option<Self>, Problem> {
        let Setup { level, avatar, save, recording: Some(to), .. } = setup.clone() else {
            return Ok(None);
        };
        let file =
            std::path::absolute(&to.path).ok().and_then(|it| it.parent()?.canonicalize().ok());
        let holds_it = |folder: PathBuf| file.as_ref().is_some_and(|it| it.starts_with(folder));
        let mut all = prepared.mods().iter().filter_map(PreparedMod::files);
        if let Some(files) = all.find(|it| it.path().canonicalize().is_ok_and(holds_it)) {
            let message =
                format!("a replay in the folder of {} would change its hash", files.manifest().id);
            return Err(Problem::new(message).help("put it elsewhere"));
        }
        let mut recorder = Self::create(to)?;
        let (seed, mods) = (prepared.seed(), recorder.recorded(prepared, storages));
        let is_cross_platform = prepared.determinism() == Determinism::CrossPlatform;
        let start = Start { simulation, seed, is_cross_platform, level, avatar, save, mods };
        recorder.append(&Entry::Start(start.into())).map(|()| Some(recorder))
    }

    fn recorded<G: 'static>(
        &mut self,
        prepared: &Prepared<G>,
        storages: Storages<'_>,
    ) -> Vec<RecordedMod> {
        let recorded = |found: &PreparedMod| {
            let (id, build) = (found.id().to_owned(), found.stamp().zip(found.files()));
            RecordedMod {
                stamp: found.stamp().cloned(),
                path: build.and_then(|(stamp, files)| {
                    places::remember(stamp, files.path(), &self.to.path, prepared.home())
                }),
                is_native: found.backend() == Backend::Native,
                interpreter: found.interpreter().map(String::from),
                settings: found.settings().chosen(),
                restarts: prepared.restarts_of(&id),
                storage: self
                    .known
                    .insert(fold(&id))
                    .then(|| storages(&id).map(|it| it.values().clone())),
                id,
            }
        };
        prepared.mods().iter().map(recorded).collect()
    }

    /// The game has got going, so the replay that was there does not come back.
    pub fn keep(&mut self) {
        self.earlier = None;
    }

    pub fn leave_open(&mut self) {
        (self.is_left_open, self.earlier) = (true, None);
    }

    pub fn wants_hash(&self, ticks: u64) -> bool {
        ticks.is_multiple_of(self.to.hash_every.get().into())
    }

    pub fn failure(&self) -> Option<&Problem> {
        self.file.as_ref().err()
    }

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
            is_left_open: false,
        })
    }

    pub fn write(&mut self, entry: &Entry) {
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
        if !std::thread::panicking() && !self.is_left_open {
            self.write(&Entry::End);
        }
        self.file.iter().for_each(|file| _ = file.sync_data());
        self.earlier.iter().for_each(|earlier| _ = write_atomically(&self.to.path, earlier));
    }
}

impl<G: Game> Session<G> {
    /// Why the replay ends early, as on a full disk. It is whole up to there, and the game goes on.
    pub fn recording_failure(&self) -> Option<&Problem> {
        self.recorder.as_ref()?.failure()
    }

    pub(crate) fn begin_recording(&mut self, setup: &Setup) -> Result<(), Problem> {
        let prepared = self.prepared().clone();
        self.recorder =
            Recorder::begin(setup, &prepared, G::simulation(), &mut |id| self.storages_of(id))?;
        if self.recorder.is_some() {
            self.take_saves_as_foreign();
        }
        Ok(())
    }

    /// A replay must play the same for whoever is sent it.
    pub(crate) fn take_saves_as_foreign(&mut self) {
        for side in [Side::Server, Side::Client] {
            self.on(side, |half| half.mods.take_saves_as_foreign());
        }
    }

    pub(crate) fn keep_recording(&mut self) {
        self.recorder.iter_mut().for_each(Recorder::keep);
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
        if let Some(mut recorder) = self.recorder.take() {
            let mods = recorder.recorded(prepared, &mut |id| self.storages_of(id));
            self.recorder.insert(recorder).write(&entry(mods));
        }
    }

    pub(crate) fn record_hash(&mut self, is_urgent: bool) {
        if self.recorder.as_ref().is_some_and(|it| is_urgent || it.wants_hash(self.ticks())) {
            let hash = self.with_game(Side::Server, |game| game.world_hash());
            self.record(|| Entry::hash(&hash));
        }
    }
}

impl RecordedFault {
    /// Those of the mods that are stopped just now.
    pub(crate) fn all_in<G: 'static>(mods: &Host<G>) -> Vec<Self> {
        let stopped = mods.mods().filter(|&(index, _)| !mods.is_running(index));
        let of = |(index, id): (_, &str)| {
            let fault = Self::of(id, mods.status(index).fault?);
            Some(Self { message: mods.shareable(index, &fault.message), ..fault })
        };
        stopped.filter_map(of).collect()
    }

    pub(crate) fn of(id: &str, Fault { side, hook, tick, kind, message, .. }: Fault) -> Self {
        let (id, side, kind) =
            (id.to_owned(), side.to_string(), format!("{kind:?}").to_lowercase());
        Self { id, side, hook, kind, tick, message }
    }
}
