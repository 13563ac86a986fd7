//! Giving a mod that starts what its last load left, which may have been another version.

use rand_xoshiro::Xoshiro256StarStar;
use rand_xoshiro::rand_core::SeedableRng;
use towbar_abi::Result;

use super::Host;
use super::kept::{KeptState, VersionChange};
use super::loaded_mod::LoadedMod;
use crate::call::{Attached, Call, InstanceState};
use crate::fault::Cause;
use crate::idl::hooks;
use crate::{EnterReason, FaultKind, Level, ModIndex};

impl<G> LoadedMod<G> {
    fn resumed(&self) -> Option<&KeptState> {
        self.kept.as_ref()?.resumed_by(self.prepared.version()?)
    }
}

impl<G: 'static> Host<G> {
    /// The mods that were stopped before they took over the data of another version, each with the
    /// reason. Before any side follows its mods, [refuse](Self::refuse_migration) each on the others.
    pub fn failed_migrations(&self) -> Vec<(String, String)> {
        let failed = |loaded: &LoadedMod<G>| {
            let (kept, stopped) = (loaded.kept.as_ref()?, loaded.life.stopped()?);
            let is_other = loaded.prepared.version()?.to_string() != kept.stamp.version;
            (is_other && kept.is_from_save)
                .then(|| (loaded.state.id.to_string(), stopped.reason.clone()))
        };
        self.mods.iter().filter_map(failed).collect()
    }

    /// Stops a mod that has not entered the world, so that its data stays that of one version.
    pub fn refuse_migration(&mut self, game: &mut G, id: &str, reason: &str) {
        if let Some(index) = self.find(id).filter(|&it| !self.has_entered(it)) {
            let why = format!("its data is kept as it is, since {reason}");
            self.stop_for_fault(game, index, Cause::new(FaultKind::Data, why), None);
        }
    }

    /// Notes, before a mod starts, where its data comes from.
    pub(super) fn compare_versions(&mut self, index: ModIndex) {
        let loaded = &mut self.mods[index];
        loaded.state.resumes_a_version = loaded.resumed().is_some();
        let (kept, own) = (loaded.kept.as_ref(), loaded.prepared.version());
        loaded.enter_reason = match kept {
            None => EnterReason::NewWorld,
            Some(kept) if kept.is_from_save => EnterReason::Loaded,
            Some(_) => EnterReason::Reloaded,
        };
        let version = kept.and_then(|kept| kept.stamp.version.parse().ok());
        loaded.state.follows_another_version = version.as_ref().is_some_and(|it| Some(it) != own);
        let saved = kept.filter(|kept| kept.is_from_save && !loaded.state.resumes_a_version);
        loaded.state.newer_save = saved.and_then(KeptState::author).filter(|it| Some(it) > own);
    }

    /// Gives a mod that has just started its data.
    pub(super) fn hand_over(&mut self, game: &mut G, index: ModIndex) {
        let loaded = &self.mods[index];
        let Some(source) = loaded.resumed().or(loaded.kept.as_ref()) else { return };
        let (data, random) = (source.data.clone(), source.random);
        let has_attached = self.side.lasting.attached_by(index).is_some() && self.is_running(index);
        if let Some(why) = loaded.state.why_data_is_too_new().filter(|_| has_attached) {
            self.stop_for_fault(game, index, Cause::new(FaultKind::Data, why), None);
        }
        if let Some((version, data)) = data.filter(|_| self.is_running(index)) {
            let failure = self.mods[index].state.why_data_is_too_new().or_else(|| {
                let hook = hooks::Load { data: data.into_vec(), version: version.clone() };
                let why = self.catching(|host| host.call(game, index, &hook)).1?;
                Some(format!("it could not take the data of its version {version}: {why}"))
            });
            if let Some(why) = failure {
                self.stop_for_fault(game, index, Cause::new(FaultKind::Data, why), None);
            }
        }
        self.mods[index].state.random = Xoshiro256StarStar::from_seed(random);
    }

    /// What [`take_over`](Self::take_over) would do to a mod that has started in another version.
    #[doc(hidden)]
    pub fn version_change(&self, index: ModIndex) -> Option<VersionChange> {
        let loaded = Some(&self.mods[index]).filter(|_| self.is_running(index))?;
        loaded.kept.as_ref()?.change_to(loaded.prepared.version()?)
    }

    /// Makes a mod's data that of the load which is running. It is done as the mod enters the
    /// world, or before that by a game that has migrated data of its own for the mod.
    #[doc(hidden)]
    pub fn take_over(&mut self, index: ModIndex) {
        let (change, loaded) = (self.version_change(index), &mut self.mods[index]);
        let Some((stamp, own)) =
            loaded.prepared.stamp_without_hash().zip(loaded.prepared.version())
        else {
            return;
        };
        let lasting = &mut self.side.lasting;
        loaded.kept = Some(match &mut loaded.kept {
            Some(kept) => {
                kept.attached = lasting.exchange(index, Attached::new());
                let mut next = kept.taken_over(stamp, own);
                lasting.exchange(index, std::mem::take(&mut next.attached));
                next
            }
            None => KeptState::new(stamp, loaded.state.random.state()),
        });
        loaded.kept_at = self.side.tick;
        if let Some(VersionChange { left, resumed: Some(resumed), .. }) = change {
            let text = format!(
                "it goes on with what version {resumed} last had; what {left} had is kept for that version"
            );
            self.log(Some(index), Level::Info, text);
        }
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
    /// later version, or if `misfit` says why the mod cannot take it. A mod that goes back to what
    /// it had before an update does not take that data, which is put aside whole.
    #[doc(hidden)]
    pub fn check_saved_data(&mut self, misfit: Option<String>) -> Result {
        let misfit = misfit.filter(|_| !self.instance.resumes_a_version);
        let why = self.instance.why_data_is_too_new().or(misfit);
        why.map_or(Ok(()), |why| Err(self.instance.fail(FaultKind::Data, why)))
    }
}
