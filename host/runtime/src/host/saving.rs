//! The mods' part of a save.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use towbar_abi::{ErrorKind, Result};
use towbar_catalog::text::fold;
use towbar_catalog::{Catalog, Pack, Plan, Problem, Resources, Stamp, Storage, sealed};

use super::kept::KeptState;
use super::loaded_mod::LoadedMod;
use super::{Host, LAST_TICK};
use crate::call::{Attached, Lasting, LastingIds};
use crate::timeline::Timeline;
use crate::{ModIndex, Prepared};

/// What [`Host::save`] gave, opened.
#[derive(Clone, Deserialize, Serialize)]
pub struct SavedMods {
    side: String,
    tick: u64,
    seed: u64,
    mods: Vec<Stamp>,
    kept: Vec<KeptState>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    timeline: Option<Timeline>,
    /// What the timeline says of the tick, for a save's label.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seconds: Option<f64>,
    #[serde(default, skip_serializing_if = "LastingIds::is_empty")]
    lasting: LastingIds,
    /// In a game with no ticks, how many turns tools have given it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    turns: Option<u64>,
}

#[doc(hidden)]
pub struct FilesOfSave {
    pub of_its_mods: Arc<Resources>,
    /// The same with those of its dormant mods after them, if it has any.
    pub with_dormant_mods: Option<Arc<Resources>>,
    /// Of all those mods.
    pub ids: Vec<String>,
    /// Of those that are nowhere to be found.
    pub lacking: Vec<String>,
}

impl SavedMods {
    /// Refuses bytes that are cut short, damaged or from a newer Towbar.
    pub fn read(bytes: &[u8]) -> Result<Self, Problem> {
        sealed::MODS.unpack(bytes)
    }

    /// How many ticks had run.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    #[doc(hidden)]
    pub fn tick_for_tools(&self) -> u64 {
        self.turns.unwrap_or(self.tick)
    }

    /// How much of the game's time had passed.
    pub fn seconds(&self) -> f64 {
        self.seconds.unwrap_or_else(|| self.seconds_in(self.tick))
    }

    /// How long so many of its game's ticks are.
    pub fn seconds_in(&self, ticks: u64) -> f64 {
        self.timeline.unwrap_or(Timeline::new(crate::TICKS_PER_SECOND)).seconds_in(ticks)
    }

    /// Those that lie whole within a game's own save, one for each side that it has.
    ///
    /// # Errors
    /// If one of them cannot be read.
    pub fn all_in(save: &[u8]) -> Result<Vec<Self>, Problem> {
        sealed::MODS.find_in(save)?.into_iter().map(|place| Self::read(&save[place])).collect()
    }

    /// Takes all that a game's own save has of these mods out of it. Nothing in the save moves,
    /// and its size stays.
    ///
    /// # Errors
    /// If a mods' part cannot be read.
    pub fn purge_within(save: &mut [u8], ids: &[impl AsRef<str>]) -> Result<(), Problem> {
        let stays = |stamp: &Stamp| ids.iter().all(|id| fold(id.as_ref()) != fold(&stamp.id));
        for place in sealed::MODS.find_in(save)? {
            let (mut part, size) = (Self::read(&save[place.clone()])?, place.len());
            part.mods.retain(stays);
            part.kept.retain(|kept| stays(&kept.stamp));
            save[place].copy_from_slice(&sealed::MODS.pack_exactly(&part, size)?);
        }
        Ok(())
    }

    /// The mods that it was made with, in order, for [`Plan::mismatches`].
    pub fn mods(&self) -> &[Stamp] {
        &self.mods
    }

    /// Each mod whose own data is older than the save, as after a fault, with how many ticks of its
    /// play that lacks.
    pub fn outdated(&self) -> impl Iterator<Item = (&str, u64)> {
        let behind = self.kept.iter().filter(|kept| kept.ticks_unsaved > 0);
        behind.map(|kept| (&*kept.stamp.id, kept.ticks_unsaved))
    }

    /// The other mods that it holds data of.
    pub fn dormant(&self) -> impl Iterator<Item = &Stamp> {
        let all = self.kept.iter().map(|kept| &kept.stamp);
        all.filter(|stamp| self.mods.iter().all(|it| fold(&it.id) != fold(&stamp.id)))
    }
}

impl<G: 'static> Host<G> {
    /// This side's mods' part of a save: the tick, which mods there are, and each one's random
    /// state and own data. Call it between ticks, and before the game saves its world.
    pub fn save(&mut self, game: &mut G) -> Result<Vec<u8>> {
        self.require_no_call();
        self.order.clone().into_iter().for_each(|index| self.keep(game, index));
        // Until they have entered, it is still the game that was saved.
        let mut mods = if self.has_world { Vec::new() } else { self.saved_with.clone() };
        for loaded in self.mods.iter_mut().filter(|loaded| loaded.place.is_some() && self.has_world)
        {
            let Some(now) = loaded.prepared.stamp() else { continue };
            let has_entered = loaded.has_entered();
            mods.push(match &mut loaded.kept {
                Some(kept) if !has_entered => kept.stamp.clone(),
                kept => {
                    kept.iter_mut().for_each(|kept| kept.stamp = now.clone());
                    now.clone()
                }
            });
        }
        let with_attached = |loaded: &LoadedMod<G>| {
            let (mut kept, attached) =
                (loaded.kept.clone()?, self.side.lasting.attached_by(loaded.state.index));
            kept.attached = attached.cloned().unwrap_or_default();
            Some(kept)
        };
        let mut kept = Vec::from_iter(self.mods.iter().filter_map(with_attached));
        kept.sort_by_cached_key(|kept| fold(&kept.stamp.id));
        let (side, tick, seed) = (self.side.side.to_string(), self.side.tick, self.side.seed);
        let (timeline, lasting) = (Some(self.side.timeline), self.side.lasting.ids.clone());
        let (seconds, turns) = (Some(self.side.timeline.seconds_at(tick)), self.turns);
        Ok(sealed::MODS
            .pack(&SavedMods { side, tick, seed, mods, kept, timeline, seconds, lasting, turns })
            .map_err(|it| it.summary())?)
    }

    /// Goes on from a [`save`](Self::save), in a host whose mods have not started. Each gets its
    /// data as it starts. That of a mod which is not there is kept for the next save.
    pub fn restore(&mut self, bytes: &[u8]) -> Result {
        if self.has_world
            || self.side.tick > 0
            || self.mods.iter().any(|loaded| loaded.has_started())
        {
            return Err(ErrorKind::WrongTime.because("a save is restored before the mods start"));
        }
        self.read_save(bytes).map(|saved| self.go_on_from(saved))
    }

    pub(super) fn read_save(&self, bytes: &[u8]) -> Result<SavedMods> {
        let refuse = |message: String| ErrorKind::InvalidArgument.because(message);
        let saved = SavedMods::read(bytes).map_err(|it| refuse(it.summary()))?;
        if saved.side != self.side.side.to_string() {
            return Err(refuse(format!(
                "the {} saved this, not the {}",
                saved.side, self.side.side
            )));
        }
        Ok(saved)
    }

    pub(super) fn go_on_from(&mut self, saved: SavedMods) {
        self.side.set_tick(saved.tick.min(LAST_TICK));
        self.turns = self.turns.map(|_| saved.tick_for_tools().min(LAST_TICK));
        self.side.timeline = saved.timeline.unwrap_or(self.side.timeline);
        self.side.lasting = Lasting::restored(saved.lasting);
        (self.side.seed, self.saved_with) = (saved.seed, saved.mods);
        self.mods.iter_mut().for_each(|it| it.state.random = self.side.random_for(&it.state.id));
        for mut kept in saved.kept {
            let index = self.index_for(&kept.stamp.id);
            kept.is_from_save = true;
            self.side.lasting.exchange(index, std::mem::take(&mut kept.attached));
            self.mods[index].kept = Some(kept);
        }
    }

    /// The index that a mod has or will have, whether or not it is in the plan. A game uses it for
    /// the owners that its own save names.
    pub fn index_for(&mut self, id: &str) -> ModIndex {
        let is_it = |loaded: &&LoadedMod<G>| fold(&loaded.state.id) == fold(id);
        let away = || self.mods.iter().rev().take_while(|it| it.place.is_none()).find(is_it);
        self.find(id).or_else(|| Some(away()?.state.index)).unwrap_or_else(|| {
            let absent =
                Prepared(self.prepared.clone()).next(&Plan::default().with_mods([Err(id)]));
            let index = ModIndex(self.mods.len());
            self.add_mod(LoadedMod {
                place: None,
                ..LoadedMod::new(index, &self.side, &absent.0, 0)
            });
            index
        })
    }

    /// A copy of a mod's storage on this side, which is never written. No save holds that.
    pub fn storage_of(&self, id: &str) -> Storage {
        self.side.storages.copy_of(id, self.side.side)
    }

    /// Gives a mod this storage on this side, in place of what the home has.
    pub fn set_storage(&mut self, id: &str, storage: Storage) {
        self.side.storages.set(id, self.side.side, storage);
    }

    /// The files that the restored save was made with, as far as its builds are in the plan, in the
    /// home's mods or in its store.
    #[doc(hidden)]
    pub fn files_of_save(&self) -> FilesOfSave {
        let home = self.prepared.data_home().filter(|home| home.join("mods").is_dir());
        let catalog = std::cell::LazyCell::new(|| Catalog::open(home?).ok());
        let packs_of = |stamp: &Stamp| {
            let planned = self.find(&stamp.id).map(|index| self.prepared_mod(index));
            let planned = planned.filter(|it| it.files().is_some());
            let very_build = planned.filter(|it| it.stamp().is_some_and(|it| stamp.may_be(it)));
            (very_build.map(|it| it.packs.clone()))
                .or_else(|| catalog.as_ref()?.listing().build(stamp)?.packs().ok())
                .or_else(|| planned.map(|it| it.packs.clone()))
        };
        let kept = self.mods.iter().filter_map(|loaded| Some(&loaded.kept.as_ref()?.stamp));
        let dormant =
            kept.filter(|it| self.saved_with.iter().all(|with| fold(&with.id) != fold(&it.id)));
        let all =
            Vec::from_iter(self.saved_with.iter().chain(dormant).map(|it| (&it.id, packs_of(it))));
        let resources = |mods: &[(&String, Option<Vec<Arc<Pack>>>)]| {
            let mut resources = Resources::default();
            self.prepared.linker.options.game_packs.iter().for_each(|it| resources.add(it, None));
            for (id, packs) in mods {
                packs.iter().flatten().for_each(|pack| resources.add(pack, Some(id)));
            }
            Arc::new(resources)
        };
        FilesOfSave {
            of_its_mods: resources(&all[..self.saved_with.len()]),
            with_dormant_mods: (all.len() > self.saved_with.len()).then(|| resources(&all)),
            ids: all.iter().map(|it| it.0.clone()).collect(),
            lacking: all.iter().filter(|it| it.1.is_none()).map(|it| it.0.clone()).collect(),
        }
    }

    /// Forgets for good the data of a mod that is not running.
    pub fn purge(&mut self, index: ModIndex) -> Result {
        let id = self.id(index).to_owned();
        if self.is_running(index) {
            return Err(ErrorKind::WrongTime.because(format!("{id} is running, and uses its data")));
        }
        self.mods[index].kept = None;
        self.side.lasting.exchange(index, Attached::new());
        self.saved_with.retain(|stamp| fold(&stamp.id) != fold(&id));
        Ok(())
    }
}
