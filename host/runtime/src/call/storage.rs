//! Each mod's storage on one side: its quota, and when it is written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use towbar_abi::{ErrorKind, Result, Side};
use towbar_catalog::text::fold;
use towbar_catalog::{Problem, Storage};

use super::storage_writer::{Changes, StorageWriter};
use super::{Call, SideState};
use crate::{Level, quotas};

const KEY_BYTES: usize = 256;

/// Where mods' storage comes from.
#[derive(Clone, Debug, Default)]
pub struct StorageSource {
    pub home: Option<PathBuf>,
    /// In place of that, by folded id.
    pub other_homes: BTreeMap<String, PathBuf>,
    pub is_scratch: bool,
    /// In place of what the home has, by folded id and whether it is the server's.
    pub given: BTreeMap<(String, bool), Storage>,
}

impl StorageSource {
    /// With what the player should know if it was damaged.
    pub fn open(&self, id: &str, side: Side) -> Result<(Storage, Option<Problem>), Problem> {
        let home = self.other_homes.get(&fold(id)).or(self.home.as_ref());
        let (storage, notice) = match (self.given.get(&(fold(id), side == Side::Server)), home) {
            (None, Some(home)) => Storage::open(home, id, side)?,
            (given, _) => (given.cloned().unwrap_or_default(), None),
        };
        Ok((if self.is_scratch { storage.scratch() } else { storage }, notice))
    }
}

#[derive(Default)]
pub struct Storages {
    source: StorageSource,
    /// By folded id. One outlasts its mod, which may be loaded again.
    open: BTreeMap<String, Opened>,
    /// While mods are on trial: what each of them had open before. Nothing is written meanwhile.
    held: Option<Vec<(String, Option<Opened>)>>,
    has_changes: bool,
    writer: StorageWriter,
    /// Writing wears the disk, so a mod cannot have that done on every tick.
    pub next_write: u64,
    last_write: Option<Instant>,
}

#[derive(Clone)]
struct Opened {
    storage: Storage,
    has_failed: bool,
}

impl Storages {
    pub fn new(source: StorageSource) -> Self {
        Self { source, ..Self::default() }
    }

    pub fn set_home(&mut self, id: &str, home: Option<&Path>) {
        let (homes, id) = (&mut self.source.other_homes, fold(id));
        if homes.get(&id).map(PathBuf::as_path) != home {
            self.writer.wait();
            self.open.remove(&id);
            homes.remove(&id);
            homes.extend(home.map(|home| (id, home.to_owned())));
        }
    }

    pub fn hold<'a>(&mut self, ids: impl Iterator<Item = &'a str>) {
        self.held =
            Some(ids.map(fold).map(|id| (id.clone(), self.open.get(&id).cloned())).collect());
    }

    pub fn release(&mut self, keeps_changes: bool) {
        for (id, earlier) in self.held.take().into_iter().flatten().filter(|_| !keeps_changes) {
            self.open.remove(&id);
            self.open.extend(earlier.map(|earlier| (id, earlier)));
        }
    }

    /// None until the mod has used it.
    pub fn of(&self, id: &str) -> Option<&Storage> {
        self.open.get(&fold(id)).map(|opened| &opened.storage)
    }

    pub fn copy_of(&self, id: &str, side: Side) -> Storage {
        let open = self.of(id).cloned();
        open.or_else(|| Some(self.source.open(id, side).ok()?.0)).unwrap_or_default().scratch()
    }

    pub fn set(&mut self, id: &str, side: Side, storage: Storage) {
        self.open.remove(&fold(id));
        self.source.given.insert((fold(id), side == Side::Server), storage);
    }
}

impl SideState {
    /// Writes what has changed. If it is urgent, that is done when this returns. If not, it is begun
    /// on another thread, unless that was done within the last second.
    #[inline]
    pub fn save_storage(&mut self, is_urgent: bool) {
        self.note_writes(is_urgent);
        if self.storages.has_changes && (is_urgent || self.tick >= self.storages.next_write) {
            self.write_storage();
            self.note_writes(is_urgent);
        }
    }

    /// The same by the wall clock, since no tick may come for a long time.
    #[inline]
    pub fn save_storage_between_ticks(&mut self) {
        self.note_writes(false);
        let is_recent = |written: Instant| written.elapsed() < Duration::from_secs(1);
        if self.storages.has_changes && !self.storages.last_write.is_some_and(is_recent) {
            self.write_storage();
        }
    }

    #[cold]
    fn write_storage(&mut self) {
        if self.storages.held.is_some() {
            return;
        }
        self.storages.next_write = self.tick + self.timeline.ticks_per_second();
        self.storages.last_write = Some(Instant::now());
        self.storages.has_changes = false;
        let open = self.storages.open.iter_mut();
        let changes = Changes::from_iter(
            open.filter_map(|(id, it)| Some((id.clone(), it.storage.take_changes()?))),
        );
        if !changes.is_empty() {
            self.storages.writer.write(changes);
        }
    }

    #[inline]
    fn note_writes(&mut self, waits: bool) {
        if self.storages.writer.is_busy() {
            self.note_outcomes(waits);
        }
    }

    #[cold]
    fn note_outcomes(&mut self, waits: bool) {
        if waits {
            self.storages.writer.wait();
        }
        // What is given back during a trial would be undone with it.
        if self.storages.held.is_some() {
            return;
        }
        for (id, failure) in self.storages.writer.take_outcomes() {
            let Some(opened) = self.storages.open.get_mut(&id) else { continue };
            let had_failed = std::mem::replace(&mut opened.has_failed, failure.is_some());
            let Some((changes, problem)) = failure else { continue };
            opened.storage.give_back(changes);
            self.storages.has_changes = true;
            if !had_failed {
                let text = format!("its storage is not on the disk yet: {}", problem.summary());
                self.failed_writes.insert(id.clone(), text.clone());
                self.log.push(self.tick, Some(&id), Level::Error, text);
            }
        }
    }
}

impl Call<'_> {
    /// The calling mod's storage.
    pub fn storage(&mut self) -> Result<&Storage> {
        self.open_storage().map(|storage| &*storage)
    }

    /// Sets a value in the calling mod's storage, or removes it. Refused past its quota.
    pub fn store(&mut self, key: &str, value: Option<&str>) -> Result {
        if !(1..=KEY_BYTES).contains(&key.len()) {
            return Err(
                ErrorKind::InvalidArgument.because(format!("a key has 1 to {KEY_BYTES} bytes"))
            );
        }
        let ledger = self.ledger().clone();
        if let Err(error) = self.open_storage().map(drop) {
            let why = format!("its storage cannot be written: {}", error.message());
            let is_lost = error.kind() == ErrorKind::Failed;
            self.side.failed_writes.extend(is_lost.then(|| (fold(&self.instance.id), why)));
            return Err(error);
        }
        let storage = self.open_storage()?;
        let earlier = storage.values().get(key).map(|value| key.len() + value.len());
        let growth =
            value.map_or(0, |it| (key.len() + it.len()).saturating_sub(earlier.unwrap_or(0)));
        let keys = storage.values().len().max(storage.unsaved() / 2);
        // A game may have lowered its limit, so what takes no more room is always allowed.
        if growth > 0 {
            ledger.allows(&quotas::STORAGE, storage.bytes() + growth)?;
            ledger.allows(&quotas::STORAGE_KEYS, if earlier.is_none() { keys + 1 } else { 0 })?;
        }
        storage.set(key, value);
        self.side.storages.has_changes = true;
        Ok(())
    }

    fn open_storage(&mut self) -> Result<&mut Storage> {
        let id = fold(&self.instance.id);
        if !self.side.storages.open.contains_key(&id) {
            self.charge(100_000)?;
            let opened = self.side.storages.source.open(&id, self.side.side);
            let (storage, notice) = opened.map_err(|it| it.summary())?;
            self.side.storages.open.insert(id.clone(), Opened { storage, has_failed: false });
            notice.inspect(|notice| self.log(Level::Warn, &notice.summary()));
        }
        Ok(&mut self.side.storages.open.get_mut(&id).expect("it has just been opened").storage)
    }
}
