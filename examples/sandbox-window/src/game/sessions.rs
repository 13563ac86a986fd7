//! Loading and changing the level, each of which leaves the last game and its replay behind.

use std::num::NonZeroU32;
use std::sync::Arc;

use towbar::catalog::{Plan, SaveLabel, Saves};
use towbar::{Prepared, TICKS_PER_SECOND};
use towbar_harness::{Recording, Save, Session, Setup};
use towbar_sandbox::Sandbox;

use super::editing::History;
use super::running::{Running, words};
use crate::LATEST_REPLAY;

impl Running {
    /// With these mods of the player's. The game that is left is saved with those that it had.
    pub fn load(&mut self, name: &str, plan: Plan) -> Result<String, String> {
        self.finish_saves();
        let loaded = Saves::in_home(&self.home).load::<Save>(name);
        let ((save, label), mut setup) = (loaded.map_err(|it| it.summary())?, Setup::default());
        (setup.save, self.plan) = (Some(Arc::new(save)), plan);
        let (whole, has_autosaved) = (self.whole_plan(), self.saving.is_wanted);
        let prepared = self.session()?.prepared().next(&whole);
        self.change_to(&prepared, setup, label)?;
        // The game that was left has just taken the name `autosave`. This one gets it back.
        self.saving.is_wanted = has_autosaved;
        Ok(format!("Loaded {name}."))
    }

    /// Without a vehicle, the level's own is driven.
    pub fn enter(
        &mut self,
        level: Option<String>,
        vehicle: Option<String>,
    ) -> Result<String, String> {
        let mut setup = Setup::default();
        (setup.level, setup.avatar) = (level, vehicle);
        let prepared = self.session()?.prepared().clone();
        self.change_to(&prepared, setup, SaveLabel::new_game()).map(|()| String::new())
    }

    /// If the new game cannot start, the old one goes on from where it was.
    fn change_to(
        &mut self,
        prepared: &Prepared<Sandbox>,
        setup: Setup,
        label: SaveLabel,
    ) -> Result<(), String> {
        let was_played = self.was_played;
        let earlier = self.put_aside()?;
        match self.start(prepared, setup, was_played) {
            Ok(()) => {
                self.saving.label = label;
                Ok(())
            }
            Err(why) => self.start(&self.prepared.clone(), earlier, false).and(Err(why)),
        }
    }

    /// Ends the player's own game, and returns what goes on from where it was.
    pub(super) fn put_aside(&mut self) -> Result<Setup, String> {
        let mut earlier = self.setup.clone();
        let save = self
            .autosave_now()
            .map_err(|error| format!("{error}. Choose again to leave it all the same."))?;
        earlier.save = save.map(Arc::new).or(earlier.save);
        self.stop();
        Ok(earlier)
    }

    fn stop(&mut self) {
        self.session.iter_mut().for_each(Session::stop);
        self.pass_on_log();
        let Some(mut last) = self.session.take() else { return };
        for (id, why) in last.failed_writes() {
            self.report_loss(format!("{id}: {why}"));
        }
        (self.prepared, self.was_played) = (last.prepared().clone(), false);
    }

    pub fn end(mut self) {
        self.autosave_now().err().into_iter().for_each(|why| self.report_loss(why));
        self.stop();
        self.end_visit();
        self.close_server();
    }

    /// The player has done something in their own game, so it is worth keeping.
    pub(super) fn note_play(&mut self) {
        (self.was_played, self.saving.is_wanted) = (true, true);
    }

    pub(super) fn start(
        &mut self,
        prepared: &Prepared<Sandbox>,
        mut setup: Setup,
        keeps_replay: bool,
    ) -> Result<(), String> {
        let unrecorded = setup.clone();
        setup.recording = self
            .next_recording(keeps_replay)
            .map_err(|cause| self.tell(Err(format!("This play is not recorded: {cause}"))))
            .ok();
        self.session = Some(Session::start(prepared, &setup).map_err(words)?);
        (self.setup, self.history, self.has_told_of_recording) =
            (unrecorded, History::default(), false);
        self.take_over_controls();
        Ok(())
    }

    fn next_recording(&self, keeps_latest: bool) -> std::io::Result<Recording> {
        let latest = self.home.join(LATEST_REPLAY);
        std::fs::create_dir_all(latest.with_file_name(""))?;
        // What cannot be read is moved aside too, since it would not be written over.
        if latest.exists() && (keeps_latest || towbar_harness::Replay::open(&latest).is_err()) {
            std::fs::rename(&latest, latest.with_file_name("previous.replay"))?;
        }
        Ok(Recording::to(latest)
            .hashing_every(const { NonZeroU32::new(TICKS_PER_SECOND).unwrap() }))
    }
}
