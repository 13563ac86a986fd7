//! Changing the plan of a running host.

use std::collections::{HashMap, VecDeque};
use std::ptr;
use std::sync::Arc;

use towbar_catalog::text::fold;
use towbar_catalog::{DevLink, Plan};

use super::Host;
use super::seat::Seat;
use crate::idl::hooks;
use crate::prepare::Shared;
use crate::{Level, ModIndex, Prepared};

/// Where a mod of the next plan sits, and whether its instance goes on as it is.
pub struct Seating {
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
        let seating = self.seating(&prepared.0);
        let mut goes_on = vec![false; self.seats.len()];
        seating.iter().filter(|it| it.goes_on).for_each(|it| goes_on[it.index.0] = true);
        let leaving: Vec<_> =
            self.order.iter().copied().filter(|index| !goes_on[index.0]).collect();
        self.dismiss(&leaving);
        leaving.into_iter().rev().for_each(|index| self.keep_and_unload(game, index));
        self.forget_notices_of_dismissed();
        self.seat(&prepared.0, seating);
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
        leaving.iter().for_each(|&index| self.seats[index].place = None);
    }

    pub(super) fn forget_notices_of_dismissed(&mut self) {
        let (seats, indices) = (&self.seats, &self.side.indices);
        self.notices
            .retain(|it| indices.get(&fold(&it.id)).is_some_and(|&it| seats[it].place.is_some()));
    }

    /// Lets the mods that have just started into the world, and reports changed settings.
    pub fn finish_apply(&mut self, game: &mut G) {
        self.require_no_call();
        for index in self.order.clone() {
            let seat = &mut self.seats[index];
            let told = std::mem::replace(&mut seat.told_settings, seat.state.settings.clone());
            let changed =
                told.iter().zip(seat.told_settings.iter()).filter(|(old, new)| old.1 != new.1);
            let changed = Vec::from_iter(changed.map(|(old, _)| old.0.name.clone()));
            if !seat.has_entered() {
                self.let_in(game, index);
                continue;
            }
            for name in changed {
                self.loading(|host| host.call(game, index, &hooks::SettingChanged { name }));
            }
        }
    }

    pub(super) fn seating(&self, next: &Shared<G>) -> Vec<Seating> {
        // A plan may hold an id twice, the second time skipped.
        let mut seats_of: HashMap<String, VecDeque<&Seat<G>>> = HashMap::new();
        self.seats
            .iter()
            .for_each(|seat| seats_of.entry(fold(&seat.state.id)).or_default().push_back(seat));
        let mut vacant = (self.seats.len()..).map(ModIndex);
        let (mut seating, mut is_restarted) = (Vec::new(), Vec::new());
        for (prepared, linked) in next.mods.iter().zip(&next.code) {
            let id = fold(prepared.id());
            let seat = seats_of.get_mut(&id).and_then(VecDeque::pop_front);
            let restarts = next.restarts.get(&id).copied().unwrap_or(0);
            let is_same = |seat: &&Seat<G>| {
                seat.place.is_some()
                    && prepared.skipped().is_none()
                    && seat.linked.identity == linked.identity
                    && (seat.stopped.is_none() || seat.prepared.packs == prepared.packs)
            };
            let goes_on = seat.filter(is_same).is_some_and(|seat| seat.restarts >= restarts);
            is_restarted.push(!goes_on && seat.filter(is_same).is_some());
            let index = seat.map(|seat| seat.state.index).or_else(|| vacant.next());
            seating.extend(index.map(|index| Seating { index, goes_on }));
        }
        let is_stopped = |it: &Seating| it.goes_on && self.seats[it.index].stopped.is_some();
        // A restart is no use while something that the mod requires is stopped.
        for place in (0..seating.len()).rev() {
            for &required in next.mods[place].requires() {
                if is_restarted[place] && is_stopped(&seating[required]) {
                    (seating[required].goes_on, is_restarted[required]) = (false, true);
                }
            }
        }
        for place in 0..seating.len() {
            if is_stopped(&seating[place])
                && next.mods[place].requires().iter().any(|&it| !seating[it].goes_on)
            {
                seating[place].goes_on = false;
            }
        }
        seating
    }

    /// Returns the seats that it has replaced.
    pub(super) fn seat(&mut self, next: &Arc<Shared<G>>, seating: Vec<Seating>) -> Vec<Seat<G>> {
        let mut replaced = Vec::new();
        self.seats.iter_mut().for_each(|seat| seat.place = None);
        self.side.listeners = vec![Vec::new(); self.side.hooks.len()];
        self.side.indices.clear();
        self.handlers.clear();
        self.order.clear();
        for (place, Seating { index, goes_on }) in seating.into_iter().enumerate() {
            let fresh = || Seat::new(index, &self.side, next, place);
            match (index.0 < self.seats.len()).then(|| &mut self.seats[index]) {
                Some(seat) if goes_on => seat.go_on(next, place),
                Some(seat) => {
                    let next = Seat { kept: seat.kept.clone(), ..fresh() };
                    replaced.push(std::mem::replace(seat, next));
                }
                None => self.add_seat(fresh()),
            }
            self.seats[index]
                .hooks()
                .for_each(|(hook, own)| self.side.listeners[hook].push((index, own)));
            self.side.indices.entry(fold(next.mods[place].id())).or_insert(index);
            self.side
                .storages
                .set_home(next.mods[place].id(), next.mods[place].entry.storage_home());
            self.order.push(index);
        }
        self.seats.arrange();
        self.side.resources = next.resources.clone();
        self.scripts.forget_code();
        self.prepared = next.clone();
        replaced
    }

    pub(super) fn add_seat(&mut self, seat: Seat<G>) {
        self.seats.push(seat);
        self.side.is_running.push(false);
        self.side.handles.add_mod();
    }
}
