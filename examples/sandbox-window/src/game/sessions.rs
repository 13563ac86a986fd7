//! Saving, loading and changing the level, each of which leaves the last game and its replay behind.

use std::fmt::Display;
use std::num::NonZeroU32;
use std::sync::Arc;

use towbar::catalog::Saves;
use towbar::{Prepared, TICKS_PER_SECOND};
use towbar_harness::{Recording, Save, Session, Setup};
use towbar_sandbox::Sandbox;

use super::editing::History;
use super::running::{Running, words};
use crate::LATEST_REPLAY;

/// What a game is saved as when the player leaves it. The second is for when the first is damaged,
/// since such a file is never written over.
const AUTOSAVES: [&str; 2] = ["autosave", "autosave 2"];

impl Running {
    pub fn save(&mut self, name: &str) -> Result<String, String> {
        let save = self.session()?.save().map_err(words)?;
        Saves::in_home(&self.home).write(name, &save).map_err(|it| it.summary())?;
        Ok(format!("Saved as {name}."))
    }

    pub fn load(&mut self, name: &str) -> Result<String, String> {
        let save: Save = Saves::in_home(&self.home).read(name).map_err(|it| it.summary())?;
        let summary = save.summary().map_err(|it| it.summary())?;
        let mut setup = Setup::default();
        setup.save = Some(Arc::new(save));
        self.change_to(setup)?;
        for mismatch in self.plan.mismatches(&summary.mods, &summary.dormant) {
            self.tell(Err(mismatch.to_string()));
        }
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
        self.change_to(setup).map(|()| String::new())
    }

    /// If the new game cannot start, the old one goes on from where it was.
    fn change_to(&mut self, setup: Setup) -> Result<(), String> {
        let (prepared, was_played) = (self.session()?.prepared().clone(), self.was_played);
        let earlier = self.put_aside()?;
        let outcome = self.start(&prepared, setup, was_played);
        outcome.inspect_err(|_| _ = self.start(&prepared, earlier, false))
    }

    /// Ends the player's own game, and returns what goes on from where it was.
    pub(super) fn put_aside(&mut self) -> Result<Setup, String> {
        let mut earlier = self.setup.clone();
        let save = self
            .autosave()
            .map_err(|error| format!("{error}. Choose again to leave it all the same."))?;
        earlier.save = save.map(Arc::new).or(earlier.save);
        self.stop();
        Ok(earlier)
    }

    /// An author's trials under `towbar dev` are not written.
    fn autosave(&mut self) -> Result<Option<Save>, String> {
        if !std::mem::take(&mut self.was_played) {
            return Ok(None);
        }
        let failure = |cause: &dyn Display| format!("This game could not be saved: {cause}");
        let (save, saves) =
            (self.session()?.save().map_err(|it| failure(&it))?, Saves::in_home(&self.home));
        if self.dev.is_none() {
            let written =
                saves.write(AUTOSAVES[0], &save).or_else(|_| saves.write(AUTOSAVES[1], &save));
            written.map_err(|it| failure(&it.summary()))?;
        }
        Ok(Some(save))
    }

    fn stop(&mut self) {
        self.session.iter_mut().for_each(Session::stop);
        self.pass_on_log();
        self.session.take().into_iter().for_each(|last| self.prepared = last.prepared().clone());
    }

    pub fn end(mut self) {
        let outcome = self.autosave().map(|_| String::new());
        self.tell(outcome);
        self.stop();
        self.end_visit();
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
