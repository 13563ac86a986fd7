//! Stopping mods: at the end, for a fault, or because one that they require has stopped.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use towbar_abi::{Result, Side};
use towbar_catalog::{LastFaults, Problem, without_private_paths};

use super::Host;
use super::fuel::{Lane, Period};
use super::life::{Life, Stopped};
use crate::backend::Instance;
use crate::fault::Cause;
use crate::idl::hooks;
use crate::replication::take;
use crate::{Fault, FaultKind, Level, ModIndex};

/// The most that a client keeps of why the server has stopped a mod.
const REASON_BYTES: usize = 8192;

/// Tells a client that the server has stopped a mod.
#[derive(Deserialize, Serialize)]
pub struct Notice {
    pub(super) id: String,
    reason: String,
}

impl<G: 'static> Host<G> {
    /// Stops every mod, last first, and releases what each holds. Call it before the game ends.
    pub fn stop(&mut self, game: &mut G) {
        self.require_no_call();
        self.withdraw(game);
        // Nothing goes on from their memory.
        self.scripts.running = Default::default();
        self.order.clone().into_iter().rev().for_each(|index| self.unload(game, index));
        self.leave_faults();
    }

    /// Writes the mods' storage now, as a game must that exits within a mod's call.
    pub fn flush_storage(&mut self) {
        self.side.save_storage(true);
    }

    /// So that the player's list of mods shows them afterwards.
    fn leave_faults(&self) {
        let is_scratch = self.prepared.linker.options.storage.is_scratch;
        let Some(home) = self.prepared.plan.home().filter(|_| !is_scratch) else { return };
        let mut faults = LastFaults::default();
        for loaded in self.order.iter().map(|&index| &self.mods[index]) {
            let fault = loaded.life.stopped().and_then(|stopped| stopped.fault.as_ref());
            if let Some((fault, files)) = fault.zip(loaded.prepared.files()) {
                faults.add(files.manifest(), fault.to_string());
            }
        }
        faults.write(home, self.side.side);
    }

    /// A text about a mod, such as why it was stopped, fit to leave this computer. The mod's id
    /// stands for its folder, and no path of the player's is left.
    pub fn shareable(&self, about: ModIndex, text: &str) -> String {
        let folder = self.prepared_mod(about).files().map(|files| files.path());
        let text = match folder.filter(|it| it.is_absolute()).and_then(|it| it.to_str()) {
            Some(folder) => text.replace(folder, self.id(about)),
            None => text.to_owned(),
        };
        without_private_paths(&text, self.prepared.data_home())
    }

    /// What the server must tell its clients at the end of a tick. It is empty on most ticks.
    pub fn take_notices(&mut self) -> Vec<u8> {
        let notices = std::mem::take(&mut self.notices);
        if notices.is_empty() {
            Vec::new()
        } else {
            postcard::to_stdvec(&notices).unwrap_or_default()
        }
    }

    /// The same of every mod that has stopped, for a client that joins or changes its plan.
    pub fn all_notices(&self) -> Vec<u8> {
        let notice = |(index, id): (ModIndex, &str)| {
            let reason = self.shareable(index, &self.mods[index].life.stopped()?.reason);
            Some(Notice { id: id.to_owned(), reason })
        };
        postcard::to_stdvec(&Vec::from_iter(self.mods().filter_map(notice))).unwrap_or_default()
    }

    /// Stops on this client what the server's [`take_notices`](Self::take_notices) names.
    pub fn apply_notices(&mut self, game: &mut G, mut bytes: &[u8]) -> Result {
        if bytes.is_empty() {
            return Ok(());
        }
        let (count, mut stopped) = (take::<usize>(&mut bytes)?, BTreeMap::new());
        for _ in 0..count {
            let Notice { id, mut reason } = take(&mut bytes)?;
            reason.truncate(reason.floor_char_boundary(REASON_BYTES));
            stopped.extend(self.find(&id).map(|index| (index, Stopped { reason, fault: None })));
        }
        self.stop_with_dependents(game, stopped.into_iter().collect());
        Ok(())
    }

    /// Stops a mod for a resource of its own that is damaged, or that the game cannot use.
    pub fn stop_for_resource(&mut self, game: &mut G, owner: ModIndex, problem: &Problem) {
        if !self.side.on_stack.is_empty() {
            self.side.has_work_after_call = true;
            return self.side.damaged.push((owner, problem.clone()));
        }
        self.stop_for_fault(game, owner, Cause::new(FaultKind::Pack, problem.summary()), None);
    }

    pub(super) fn stop_damaged(&mut self, game: &mut G) {
        for (owner, problem) in std::mem::take(&mut self.side.damaged) {
            self.stop_for_resource(game, owner, &problem);
        }
    }

    pub(super) fn stop_for_fault(
        &mut self,
        game: &mut G,
        index: ModIndex,
        cause: Cause,
        hook: Option<String>,
    ) {
        let stopped = self.faulted(index, cause, hook);
        self.stop_with_dependents(game, vec![stopped]);
    }

    /// Takes the instance of a mod that must not run again, and words its fault.
    pub(super) fn faulted(
        &mut self,
        index: ModIndex,
        cause: Cause,
        hook: Option<String>,
    ) -> (ModIndex, Stopped) {
        let Cause { kind, mut message, stack } = cause;
        let loaded = &mut self.mods[index];
        if kind == FaultKind::Fuel && message.is_empty() {
            let limit = match self.side.period.lane {
                Lane::Budget => {
                    format!("{} units here", loaded.allowances[Lane::Budget as usize].capacity())
                }
                _ => {
                    format!("{} units a tick", loaded.allowances[Lane::Tick as usize].per_period())
                }
            };
            message = format!("it ran out of fuel, as in an endless loop (its limit is {limit})");
        }
        // A mod that was stopped from outside is in good order, and may say goodbye.
        if !matches!(kind, FaultKind::Ceiling | FaultKind::Pack | FaultKind::Data) {
            loaded.instance = Instance::None;
        }
        let fault =
            Fault { side: self.side.side, hook, tick: self.side.tick, kind, message, stack };
        (index, Stopped { reason: fault.to_string(), fault: Some(fault) })
    }

    pub(super) fn stop_with_dependents(&mut self, game: &mut G, first: Vec<(ModIndex, Stopped)>) {
        self.require_no_call();
        let mut stopping = Vec::new();
        for (index, stopped) in first {
            if !self.mods[index].life.is_stopped() {
                // The server has already said why it stopped a mod.
                self.mark_stopped(index, stopped.fault.is_some(), stopped);
                stopping.push(index);
            }
        }
        // A mod comes after all that it requires, so one pass finds every dependent.
        let prepared = self.prepared.clone();
        for (dependent, index) in prepared.mods.iter().zip(self.order.clone()) {
            let mut required = dependent.requires().iter().map(|&place| self.order[place]);
            let counts =
                |it| self.place(it).is_some() && (self.is_on_offer(index) || !self.is_on_offer(it));
            let gone = required.find(|&it| self.mods[it].life.is_stopped() && counts(it));
            if let Some(gone) =
                gone.filter(|_| dependent.files().is_some() && !self.mods[index].life.is_stopped())
            {
                let reason = format!("it requires {}, which was stopped", self.id(gone));
                self.mark_stopped(index, true, Stopped { reason, fault: None });
                stopping.push(index);
            }
        }
        stopping.sort_by_key(|&index| self.place(index));
        stopping.into_iter().rev().for_each(|index| self.keep_and_unload(game, index));
    }

    fn mark_stopped(&mut self, index: ModIndex, announce: bool, stopped: Stopped) {
        let prepared = &self.mods[index].prepared;
        let (id, version) = (prepared.id().to_owned(), prepared.version().map(ToString::to_string));
        let is_on_offer = self.is_on_offer(index);
        if announce && !is_on_offer {
            let text =
                format!("{id} {} was stopped: {}", version.unwrap_or_default(), stopped.reason);
            let stack = stopped.fault.iter().flat_map(|fault| fault.stack.clone()).collect();
            self.side.log.push_with_stack(self.side.tick, Some(&id), Level::Error, text, stack);
        }
        if self.side.side == Side::Server && !is_on_offer {
            self.notices.push(Notice { id, reason: self.shareable(index, &stopped.reason) });
        }
        self.mods[index].last_tick = Some(self.side.tick);
        self.change_life(index, |life| life.stop(stopped));
    }

    pub(super) fn keep_and_unload(&mut self, game: &mut G, index: ModIndex) {
        self.keep(game, index);
        if self.is_running(index) && self.has_entered(index) {
            self.tell_age_of_data(index);
        }
        self.unload(game, index);
    }

    /// Lets a mod finish, unless it has faulted, and takes back whatever it still holds.
    pub(super) fn unload(&mut self, game: &mut G, index: ModIndex) {
        if !self.side.is_running[index.0] {
            return;
        }
        // On the starting allowance, so that a busy last tick cannot cost a mod its goodbye.
        let period = std::mem::replace(
            &mut self.side.period,
            Period { lane: Lane::Start, number: u64::MAX },
        );
        self.call(game, index, &hooks::Stop);
        for token in self.mods[index].state.callbacks.take_all() {
            self.call(game, index, &hooks::AbiReleaseCallback { token });
        }
        self.call(game, index, &hooks::AbiUnload);
        self.side.period = period;

        self.change_life(index, Life::end);
        let loaded = &mut self.mods[index];
        loaded.state.callbacks.take_all();
        let instance = std::mem::replace(&mut loaded.instance, Instance::None);
        match &mut self.stopped_libraries {
            Some(stopped) if matches!(instance, Instance::Native(_)) => stopped.push(instance),
            _ => drop(instance),
        }
        self.side.channels.forget_mod(index);
        loaded.tier.give_up();
        self.drop_scripts_of(index);
        self.note_memory(index);
        self.side.save_storage(true);
        for (kind, key) in self.side.handles.release_all(index) {
            self.prepared.linker.table.release(game, kind, key);
        }
    }
}
