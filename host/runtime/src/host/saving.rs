//! What a host keeps of each mod, for its next load and for saves. It is kept whether or not the
//! mod is there.

use rand_xoshiro::Xoshiro256StarStar;
use rand_xoshiro::rand_core::SeedableRng;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use towbar_abi::{ErrorKind, Result};
use towbar_catalog::text::fold;
use towbar_catalog::{Plan, Problem, Stamp, Storage, Version, sealed};

use super::fuel::{Lane, Period};
use super::seat::Seat;
use super::{Host, LAST_TICK};
use crate::call::{Call, InstanceState, Serving};
use crate::fault::Cause;
use crate::idl::hooks;
use crate::{FaultKind, Level, ModIndex, Prepared};

/// The most that a `save` hook may give.
const DATA_BYTES: usize = 16 << 20;

#[derive(Clone, Deserialize, Serialize)]
pub struct Keepsake {
    /// Of the last build that was in the world.
    stamp: Stamp,
    /// The version whose `save` gave it, and what that gave.
    data: Option<(String, ByteBuf)>,
    #[serde(with = "serde_bytes")]
    random: [u8; 32],
    /// Whether no load of the mod has been in the world since this was read from a save.
    #[serde(skip)]
    pub is_from_save: bool,
}

/// What [`Host::save`] gave, opened.
#[derive(Clone, Deserialize, Serialize)]
pub struct SavedMods {
    side: String,
    tick: u64,
    seed: u64,
    mods: Vec<Stamp>,
    kept: Vec<Keepsake>,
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

    /// The mods that it was made with, in order, for [`Plan::mismatches`].
    pub fn mods(&self) -> &[Stamp] {
        &self.mods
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
        self.order.clone().into_iter().for_each(|index| self.keep(game, index));
        // Until they have entered, it is still the game that was saved.
        let mut mods = if self.has_world { Vec::new() } else { self.saved_with.clone() };
        for seat in self.seats.iter_mut().filter(|seat| seat.place.is_some() && self.has_world) {
            let Some(now) = seat.prepared.stamp() else { continue };
            mods.push(match &mut seat.keepsake {
                Some(kept) if !seat.has_entered => kept.stamp.clone(),
                kept => {
                    kept.iter_mut().for_each(|kept| kept.stamp = now.clone());
                    now.clone()
                }
            });
        }
        let mut kept = Vec::from_iter(self.seats.iter().filter_map(|seat| seat.keepsake.clone()));
        kept.sort_by_cached_key(|kept| fold(&kept.stamp.id));
        let (side, tick, seed) = (self.side.side.to_string(), self.side.tick, self.side.seed);
        Ok(sealed::MODS
            .pack(&SavedMods { side, tick, seed, mods, kept })
            .map_err(|it| it.summary())?)
    }

    /// Goes on from a [`save`](Self::save), in a host whose mods have not started. Each gets its
    /// data as it starts. That of a mod which is not there is kept for the next save.
    pub fn restore(&mut self, bytes: &[u8]) -> Result {
        if self.has_world || self.side.tick > 0 || self.seats.iter().any(|seat| seat.has_started) {
            return Err(ErrorKind::WrongTime.because("a save is restored before the mods start"));
        }
        let refuse = |message: String| ErrorKind::InvalidArgument.because(message);
        let saved = SavedMods::read(bytes).map_err(|it| refuse(it.summary()))?;
        if saved.side != self.side.side.to_string() {
            return Err(refuse(format!(
                "the {} saved this, not the {}",
                saved.side, self.side.side
            )));
        }
        self.side.tick = saved.tick.min(LAST_TICK);
        (self.side.seed, self.saved_with) = (saved.seed, saved.mods);
        self.seats.iter_mut().for_each(|it| it.state.random = self.side.random_for(&it.state.id));
        for kept in saved.kept {
            let index = self.index_for(&kept.stamp.id);
            self.seats[index].keepsake = Some(Keepsake { is_from_save: true, ..kept });
        }
        Ok(())
    }

    /// The index that a mod has or will have, whether or not it is in the plan. A game uses it for
    /// the owners that its own save names.
    pub fn index_for(&mut self, id: &str) -> ModIndex {
        let is_it = |seat: &&Seat<G>| fold(&seat.state.id) == fold(id);
        let away = || self.seats.iter().rev().take_while(|it| it.place.is_none()).find(is_it);
        self.find(id).or_else(|| Some(away()?.state.index)).unwrap_or_else(|| {
            let absent =
                Prepared(self.prepared.clone()).next(&Plan::default().with_mods([Err(id)]));
            let index = ModIndex(self.seats.len());
            self.add_seat(Seat { place: None, ..Seat::new(index, &self.side, &absent.0, 0) });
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

    /// The mods that were stopped before they took over the data of another version, each with the
    /// reason. Before any side follows its mods, [refuse](Self::refuse_migration) each on the others.
    pub fn failed_migrations(&self) -> Vec<(String, String)> {
        let failed = |seat: &Seat<G>| {
            let (kept, stopped) = (seat.keepsake.as_ref()?, seat.stopped.as_ref()?);
            let is_other = seat.prepared.version()?.to_string() != kept.stamp.version;
            (is_other && kept.is_from_save)
                .then(|| (seat.state.id.to_string(), stopped.reason.clone()))
        };
        self.seats.iter().filter_map(failed).collect()
    }

    /// Stops a mod that has not entered the world, so that its data stays that of one version.
    pub fn refuse_migration(&mut self, game: &mut G, id: &str, reason: &str) {
        if let Some(index) = self.find(id).filter(|&it| !self.has_entered(it)) {
            let why = format!("its data is kept as it is, since {reason}");
            self.stop_for_fault(game, index, Cause::new(FaultKind::Data, why), None);
        }
    }

    /// Forgets for good the data of a mod that is not running.
    pub fn purge(&mut self, index: ModIndex) -> Result {
        let id = self.id(index).to_owned();
        if self.is_running(index) {
            return Err(ErrorKind::WrongTime.because(format!("{id} is running, and uses its data")));
        }
        self.seats[index].keepsake = None;
        self.saved_with.retain(|stamp| fold(&stamp.id) != fold(&id));
        Ok(())
    }

    /// Brings a running mod's keepsake up to date. If its hook fails, its earlier data stays.
    pub(super) fn keep(&mut self, game: &mut G, index: ModIndex) {
        if !(self.is_running(index) && self.has_entered(index)) {
            return;
        }
        // Each time with a full allowance, however often a paused game is saved.
        self.keeps += 1;
        let period = Period { lane: Lane::Start, number: u64::MAX - self.keeps };
        let outer = std::mem::replace(&mut self.side.period, period);
        let (mut data, mut failure) = self.catching(|host| host.call(game, index, &hooks::Save));
        self.side.period = outer;
        if data.take_if(|data| data.len() > DATA_BYTES).is_some() {
            failure = Some(format!("it gave more than {} MiB", DATA_BYTES >> 20));
        }
        if let Some(why) = failure {
            let text = format!("its `save` failed, so only what it gave before is kept: {why}");
            self.log(Some(index), Level::Error, text);
        }
        let seat = &mut self.seats[index];
        let Some(stamp) = seat.prepared.stamp_without_hash() else { return };
        let earlier = seat.keepsake.take().and_then(|kept| kept.data);
        let data = data.map(|data| (stamp.version.clone(), data.into())).or(earlier);
        let random = seat.state.random.state();
        seat.keepsake = Some(Keepsake { stamp, data, random, is_from_save: false });
    }

    /// Notes, before a mod starts, whether its data is from another version of it.
    pub(super) fn compare_versions(&mut self, index: ModIndex) {
        let seat = &mut self.seats[index];
        let (kept, own) = (seat.keepsake.as_ref(), seat.prepared.version());
        let version = kept.and_then(|kept| kept.stamp.version.parse::<Version>().ok());
        seat.state.follows_another_version = version.as_ref().is_some_and(|it| Some(it) != own);
        let is_saved = kept.is_some_and(|kept| kept.is_from_save);
        seat.state.newer_save = version.filter(|saved| is_saved && Some(saved) > own);
    }

    /// Gives a mod that has just started what its last load left.
    pub(super) fn hand_over(&mut self, game: &mut G, index: ModIndex) {
        let Some(Keepsake { data, random, .. }) = self.seats[index].keepsake.clone() else {
            return;
        };
        if let Some((version, data)) = data.filter(|_| self.is_running(index)) {
            let failure = self.seats[index].state.why_data_is_too_new().or_else(|| {
                let hook = hooks::Load { data: data.into_vec(), version: version.clone() };
                let why = self.catching(|host| host.call(game, index, &hook)).1?;
                Some(format!("it could not take the data of its version {version}: {why}"))
            });
            if let Some(why) = failure {
                self.stop_for_fault(game, index, Cause::new(FaultKind::Data, why), None);
            }
        }
        self.seats[index].state.random = Xoshiro256StarStar::from_seed(random);
    }

    /// With the error that a hook ended with, in place of logging that.
    pub(super) fn catching<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> (R, Option<String>) {
        let outer = self.side.serving.replace(Serving { depth: 0, failure: None });
        let result = work(self);
        (result, std::mem::replace(&mut self.side.serving, outer).and_then(|it| it.failure))
    }
}

impl InstanceState {
    fn why_data_is_too_new(&self) -> Option<String> {
        let version = self.newer_save.as_ref()?;
        Some(format!("the save has data of its later version {version}, which is kept as it is"))
    }
}

impl Call<'_> {
    /// Whether the calling mod's data was left by another version, and not only by another build.
    #[doc(hidden)]
    pub fn follows_another_version(&self) -> bool {
        self.instance.follows_another_version
    }

    /// For a game that has saved data of the calling mod's. It stops the mod if that data is from a
    /// later version, or if `misfit` says why the mod cannot take it.
    #[doc(hidden)]
    pub fn check_saved_data(&mut self, misfit: Option<String>) -> Result {
        let why = self.instance.why_data_is_too_new().or(misfit);
        why.map_or(Ok(()), |why| Err(self.instance.fail(FaultKind::Data, why)))
    }
}
