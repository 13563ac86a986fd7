//! Changing the plan of a running host.

use std::collections::{HashMap, VecDeque};
use std::ptr;
use std::sync::Arc;

use towbar_catalog::text::fold;
use towbar_catalog::{DevLink, Plan};

use super::Host;
use super::loaded_mod::LoadedMod;
use crate::idl::hooks;
use crate::prepare::Shared;
use crate::{Level, ModIndex, Prepared};

/// The index that a mod of the next plan gets, and whether its instance goes on as it is.
pub struct Assignment {
    pub index: ModIndex,
    pub goes_on: bool,
}

impl<G: 'static> Host<G> {
    /// Changes to another plan, between ticks. Mods that have left are stopped, new and changed
    /// ones are started, and the rest go on in the new order and hear of their changed settings.
    /// One that has faulted stays stopped until it changes, or is [restarted](Prepared::restarting).
    ///
    /// Apply it to the server first, and to a client before that gets the server's next notices.
    ///
    /// # Panics
    /// If `prepared` is for another API.
    pub fn apply(&mut self, game: &mut G, prepared: &Prepared<G>) {
        self.begin_apply(game, prepared);
        if self.has_world {
            self.register(game);
            self.finish_apply(game);
        }
    }

    /// The first part of [`apply`](Self::apply), for a game that reads mods' resources or what
    /// they register. It calls [`register`](Self::register), reads them, and then calls
    /// [`finish_apply`](Self::finish_apply).
    pub fn begin_apply(&mut self, game: &mut G, prepared: &Prepared<G>) {
        self.require_no_call();
        if self.accept_offer(game, prepared) {
            return;
        }
        self.withdraw(game);
        self.check_api(prepared);
        let assignments = self.assign_indices(&prepared.0);
        let mut goes_on = vec![false; self.mods.len()];
        assignments.iter().filter(|it| it.goes_on).for_each(|it| goes_on[it.index.0] = true);
        let leaving: Vec<_> =
            self.order.iter().copied().filter(|index| !goes_on[index.0]).collect();
        self.dismiss(&leaving);
        leaving.into_iter().rev().for_each(|index| self.keep_and_unload(game, index));
        self.forget_notices_of_dismissed();
        self.install_plan(&prepared.0, assignments);
        self.stop_with_dependents(game, Vec::new());
    }

    /// The paths of the resources that changes of mods have added, taken away or altered since the
    /// last call, in alphabetical order. A game reads those again.
    pub fn take_changed_resources(&mut self) -> Vec<String> {
        let told = std::mem::replace(&mut self.told_resources, self.side.resources.clone());
        if Arc::ptr_eq(&told, &self.side.resources) {
            Vec::new()
        } else {
            self.side.resources.changed_since(&told)
        }
    }

    /// Changes to the latest build of `towbar dev`, if there is a new one, and tells it how that
    /// went. Call it between ticks. `usual` is the plan that the game would have without it.
    pub fn follow_dev(&mut self, game: &mut G, link: &mut DevLink, usual: &Plan) {
        link.next_failure().into_iter().for_each(|error| self.log(None, Level::Error, error));
        let Some(plan) = link.next_plan(usual) else { return };
        let refusal = self.reload(game, &Prepared(self.prepared.clone()).next(&plan)).err();
        if let Err(problem) = link.answer(refusal.as_ref().map(|it| it.message())) {
            self.log(None, Level::Error, problem.summary());
        }
    }

    pub(super) fn check_api(&self, prepared: &Prepared<G>) {
        let [own, other] = [&self.side.hooks, &prepared.0.linker.table.hooks]
            .map(|hooks| hooks.iter().copied().map(ptr::from_ref));
        assert!(own.eq(other), "a host keeps its API");
    }

    /// What happens to these as they leave must not be held against their next load.
    pub(super) fn dismiss(&mut self, leaving: &[ModIndex]) {
        leaving.iter().for_each(|&index| self.mods[index].place = None);
    }

    pub(super) fn forget_notices_of_dismissed(&mut self) {
        let (mods, indices) = (&self.mods, &self.side.indices);
        self.notices
            .retain(|it| indices.get(&fold(&it.id)).is_some_and(|&it| mods[it].place.is_some()));
    }

    /// Lets the mods that have just started into the world, and reports changed settings.
    pub fn finish_apply(&mut self, game: &mut G) {
        self.require_no_call();
        for index in self.order.clone() {
            let loaded = &mut self.mods[index];
            let told = std::mem::replace(&mut loaded.told_settings, loaded.state.settings.clone());
            let changed =
                told.iter().zip(loaded.told_settings.iter()).filter(|(old, new)| old.1 != new.1);
            let changed = changed.filter(|(old, _)| self.side.has_player || !old.0.is_per_player);
            let changed = Vec::from_iter(changed.map(|(old, _)| old.0.name.clone()));
            if !loaded.has_entered() {
                self.let_in(game, index);
                continue;
            }
            for name in changed {
                self.loading(|host| host.call(game, index, &hooks::SettingChanged { name }));
            }
        }
    }

    pub(super) fn assign_indices(&self, next: &Shared<G>) -> Vec<Assignment> {
        // A plan may hold an id twice, the second time skipped.
        let mut known_by_id: HashMap<String, VecDeque<&LoadedMod<G>>> = HashMap::new();
        self.mods.iter().for_each(|loaded| {
            known_by_id.entry(fold(&loaded.state.id)).or_default().push_back(loaded)
        });
        let mut vacant = (self.mods.len()..).map(ModIndex);
        let (mut assignments, mut is_restarted) = (Vec::new(), Vec::new());
        for (prepared, linked) in next.mods.iter().zip(&next.code) {
            let id = fold(prepared.id());
            let loaded = known_by_id.get_mut(&id).and_then(VecDeque::pop_front);
            let restarts = next.restarts.get(&id).copied().unwrap_or(0);
            let is_same = |loaded: &&LoadedMod<G>| {
                loaded.place.is_some()
                    && prepared.skipped().is_none()
                    && loaded.linked.identity == linked.identity
                    && (!loaded.life.is_stopped() || loaded.prepared.packs == prepared.packs)
            };
            let goes_on = loaded.filter(is_same).is_some_and(|loaded| loaded.restarts >= restarts);
            is_restarted.push(!goes_on && loaded.filter(is_same).is_some());
            let index = loaded.map(|loaded| loaded.state.index).or_else(|| vacant.next());
            assignments.extend(index.map(|index| Assignment { index, goes_on }));
        }
        let is_stopped = |it: &Assignment| it.goes_on && self.mods[it.index].life.is_stopped();
        // A restart is no use while something that the mod requires is stopped.
        for place in (0..assignments.len()).rev() {
            for &required in next.mods[place].requires() {
                if is_restarted[place] && is_stopped(&assignments[required]) {
                    (assignments[required].goes_on, is_restarted[required]) = (false, true);
                }
            }
        }
        for place in 0..assignments.len() {
            if is_stopped(&assignments[place])
                && next.mods[place].requires().iter().any(|&it| !assignments[it].goes_on)
            {
                assignments[place].goes_on = false;
            }
        }
        assignments
    }

    /// Returns the loads that it has replaced.
    pub(super) fn install_plan(
        &mut self,
        next: &Arc<Shared<G>>,
        assignments: Vec<Assignment>,
    ) -> Vec<LoadedMod<G>> {
        let mut replaced = Vec::new();
        self.mods.iter_mut().for_each(|loaded| loaded.place = None);
        self.side.listeners = vec![Vec::new(); self.side.hooks.len()];
        self.side.indices.clear();
        self.handlers.clear();
        self.order.clear();
        for (place, Assignment { index, goes_on }) in assignments.into_iter().enumerate() {
            let fresh = || LoadedMod::new(index, &self.side, next, place);
            match (index.0 < self.mods.len()).then(|| &mut self.mods[index]) {
                Some(loaded) if goes_on => loaded.go_on(next, place),
                Some(loaded) => {
                    let next = LoadedMod { kept: loaded.kept.clone(), ..fresh() };
                    replaced.push(std::mem::replace(loaded, next));
                }
                None => self.add_mod(fresh()),
            }
            self.side.indices.entry(fold(next.mods[place].id())).or_insert(index);
            self.side
                .storages
                .set_home(next.mods[place].id(), next.mods[place].entry.storage_home());
            self.order.push(index);
        }
        self.mods.arrange();
        for &index in &self.order {
            let position = self.mods.position(index);
            for (hook, own) in self.mods[index].hooks() {
                self.side.listeners[hook].push(super::Listener { index, position, own });
            }
        }
        let indices = (0..self.mods.len()).map(ModIndex);
        self.side.is_running = indices.map(|index| self.mods[index].life.is_running()).collect();
        self.side.resources = next.resources.clone();
        self.scripts.forget_code(&self.side.ledger);
        self.prepared = next.clone();
        replaced
    }

    pub(super) fn add_mod(&mut self, loaded: LoadedMod<G>) {
        self.mods.push(loaded);
        self.side.is_running.push(false);
        self.side.handles.add_mod();
    }
}
