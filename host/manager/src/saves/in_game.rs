//! How a game takes the saves screen into its own menus and keys.

use egui::Ui;

use super::{Offers, SaveJob};
use crate::Manager;
use crate::launch::Launcher;
use crate::worker::Job;

impl Manager {
    /// Adds Save and Continue to the saves screen, for a running game that answers
    /// [`Request::Save`](crate::Request::Save) and [`Request::Load`](crate::Request::Load).
    pub fn saving(mut self) -> Self {
        self.is_saving = true;
        self
    }

    /// Loads a save whatever its mods are. It is for an author, whose build always differs.
    pub fn loading_without_asking(mut self) -> Self {
        self.asks_before_loading = false;
        self
    }

    /// Does what Continue does, as for a key that loads a quicksave. If the save's mods differ, the
    /// player is asked first. A [`Request::Load`](crate::Request::Load) follows unless they cancel.
    pub fn load(&mut self, name: &str) {
        self.worker.send(Job::Saves(SaveJob::Compare(name.into())));
    }

    /// Fills `ui` with the saves screen alone, as for a game's own menu. What the player chooses
    /// comes from the next [`show`](Self::show) or [`show_closed`](Self::show_closed).
    pub fn show_saves(&mut self, ui: &mut Ui) {
        let offers = self.offers(true);
        if let Some(shown) = &self.shown {
            self.saves.show(ui, &shown.listing, offers, &mut self.pending);
        }
    }

    pub(crate) fn offers(&self, is_live: bool) -> Offers {
        let can_launch = |it: &Launcher| !it.is_running() && it.arguments_to_load("").is_some();
        let saving = self.is_saving && is_live;
        Offers { saving, loading: saving || self.launcher.as_ref().is_some_and(can_launch) }
    }
}
