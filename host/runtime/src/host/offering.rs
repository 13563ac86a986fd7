//! Trying a plan before changing to it. The builds that it replaces wait aside, untouched, until
//! the new ones have started.

use std::mem::{replace, swap};
use std::sync::Arc;

use towbar_abi::Result;

use super::Host;
use super::applying::Assignment;
use super::loaded_mod::LoadedMod;
use crate::channel::Channels;
use crate::fault::Cause;
use crate::idl::hooks;
use crate::prepare::Shared;
use crate::{FaultKind, ModIndex, Prepared};

/// The plan that is not in effect just now, and the builds of it that the other one replaces.
pub struct Offer<G> {
    prepared: Arc<Shared<G>>,
    order: Vec<ModIndex>,
    aside: Vec<Aside<G>>,
    /// The mods that the offered plan starts, in order.
    fresh: Vec<ModIndex>,
}

struct Aside<G> {
    loaded: LoadedMod<G>,
    channels: Channels,
    resources: Vec<u32>,
}

impl<G: 'static> Host<G> {
    /// Changes to another plan if all that it starts does start, and otherwise to nothing:
    /// [`offer`](Self::offer), then [`apply`](Self::apply).
    pub fn reload(&mut self, game: &mut G, prepared: &Prepared<G>) -> Result {
        self.offer(game, prepared).map(|()| self.apply(game, prepared))
    }

    /// Starts the new and changed mods of a plan, and hands them their data, while the builds that
    /// they replace are only suspended. After an error, which says why, those go on.
    ///
    /// Once it has succeeded on each side, [`apply`](Self::apply) the same plan. If it has not,
    /// [`withdraw`](Self::withdraw) it. Do either before the next tick.
    ///
    /// # Panics
    /// If `prepared` is for another API.
    pub fn offer(&mut self, game: &mut G, prepared: &Prepared<G>) -> Result {
        self.withdraw(game);
        self.check_api(prepared);
        for next in prepared.mods() {
            let was_skipped = |index| self.prepared_mod(index).skipped().is_some();
            if let Some(problem) =
                next.skipped().filter(|_| !self.find(next.id()).is_some_and(was_skipped))
            {
                return Err(format!("{} was refused: {}", next.id(), problem.summary()).into());
            }
        }
        for Assignment { index, goes_on } in self.assign_indices(&prepared.0) {
            if !goes_on && index.0 < self.mods.len() {
                self.keep(game, index);
            }
        }
        let assignments = self.assign_indices(&prepared.0);
        let fresh = Vec::from_iter(assignments.iter().filter(|it| !it.goes_on).map(|it| it.index));
        let (earlier, order) = (self.prepared.clone(), self.order.clone());
        let replaced = self.install_plan(&prepared.0, assignments);
        let set_aside = |loaded: LoadedMod<G>| {
            let (index, mut channels, mut resources) =
                (loaded.state.index, Channels::default(), Vec::new());
            self.side.channels.exchange(index, &mut channels);
            self.side.handles.exchange(index, &mut resources);
            Aside { loaded, channels, resources }
        };
        let aside = replaced.into_iter().map(set_aside).collect();
        self.side.storages.hold(fresh.iter().map(|&index| &*self.mods[index].state.id));
        self.offer = Some(Offer { prepared: earlier, order, aside, fresh: fresh.clone() });
        self.stop_with_dependents(game, Vec::new());
        self.register(game);
        let failure = fresh.iter().find_map(|&index| {
            Some(format!(
                "{} did not start: {}",
                self.id(index),
                self.mods[index].life.stopped()?.reason
            ))
        });
        failure.map_or(Ok(()), |why| {
            self.withdraw(game);
            Err(why.into())
        })
    }

    /// Stops what an [`offer`](Self::offer) started, and lets the suspended builds go on.
    pub fn withdraw(&mut self, game: &mut G) {
        self.require_no_call();
        let Some(fresh) = self.offer.as_ref().map(|offer| offer.fresh.clone()) else { return };
        // They never entered the world, and must leave no mark on it.
        self.side.is_registering = true;
        fresh.into_iter().rev().for_each(|index| self.unload(game, index));
        self.side.is_registering = false;
        self.side.storages.release(false);
        self.offer.take().iter_mut().for_each(|offer| self.exchange(offer));
        self.stop_with_dependents(game, Vec::new());
    }

    /// If this is the plan on offer, stops the builds that it replaces.
    pub(super) fn accept_offer(&mut self, game: &mut G, prepared: &Prepared<G>) -> bool {
        let is_offered = Arc::ptr_eq(&self.prepared, &prepared.0);
        let Some(mut offer) = self.offer.take_if(|_| is_offered) else { return false };
        self.side.storages.release(true);
        // The old builds say goodbye in their own plan, where their calls lead to each other.
        self.exchange(&mut offer);
        let is_replaced = |index: &ModIndex| offer.fresh.contains(index);
        let mut leaving = self.order.clone();
        leaving.retain(|index| is_replaced(index) || !offer.order.contains(index));
        self.dismiss(&leaving);
        for &index in leaving.iter().rev() {
            if !is_replaced(&index) {
                self.keep(game, index);
            }
            let was_running = self.is_running(index);
            self.unload(game, index);
            if was_running && is_replaced(&index) {
                self.change_life(index, super::Life::replace);
            }
        }
        self.forget_notices_of_dismissed();
        self.exchange(&mut offer);
        self.stop_with_dependents(game, Vec::new());
        true
    }

    /// An error would only be logged otherwise, and leave a build that has half started.
    pub(super) fn start_on_trial(&mut self, game: &mut G, index: ModIndex) {
        if let (_, Some(why)) = self.catching(|host| host.call(game, index, &hooks::Start)) {
            let cause = Cause::new(FaultKind::Load, format!("it ended with an error: {why}"));
            self.stop_for_fault(game, index, cause, Some("start".into()));
        }
    }

    /// Whether a mod is only being tried, so that its failure touches nothing else.
    pub(super) fn is_on_offer(&self, index: ModIndex) -> bool {
        self.offer.as_ref().is_some_and(|offer| offer.fresh.contains(&index))
    }

    fn exchange(&mut self, offer: &mut Offer<G>) {
        for Aside { loaded, channels, resources } in &mut offer.aside {
            let index = loaded.state.index;
            swap(&mut self.mods[index], loaded);
            self.side.channels.exchange(index, channels);
            self.side.handles.exchange(index, resources);
        }
        let prepared = replace(&mut offer.prepared, self.prepared.clone());
        let order = replace(&mut offer.order, self.order.clone());
        self.install_plan(
            &prepared,
            order.into_iter().map(|index| Assignment { index, goes_on: true }).collect(),
        );
    }
}
