//! Saving the player's own game: when they ask, every few minutes, and when they leave it.

use std::time::{Duration, Instant};

use towbar::catalog::{Problem, SaveLabel, SaveQueue, Saves};
use towbar_harness::Save;

use super::News;
use super::running::{Running, words};
use crate::camera::{Camera, Snapshot};

/// What a game is saved as unasked. The second is for when the first is damaged, since such a
/// file is never written over.
const AUTOSAVES: [&str; 2] = ["autosave", "autosave 2"];
const BETWEEN_AUTOSAVES: Duration = Duration::from_secs(180);

pub struct Saving {
    pub camera: Camera,
    /// Which game is being played.
    pub label: SaveLabel,
    /// Whether `autosave` is to lead to this game. One that was only looked at is not saved.
    pub is_wanted: bool,
    pub next_autosave: Instant,
    /// Each gives what to tell the player.
    queue: SaveQueue<String>,
}

impl Saving {
    pub fn new(label: SaveLabel, camera: Camera) -> Self {
        let (is_wanted, queue) = Default::default();
        let next_autosave = Instant::now() + BETWEEN_AUTOSAVES;
        Self { camera, label, is_wanted, next_autosave, queue }
    }
}

fn failure(cause: &str) -> String {
    format!("This game could not be saved: {cause}")
}

impl Running {
    /// The player is told once it is written.
    pub fn save(&mut self, name: &str) -> Result<String, String> {
        let save = self.snapshot()?;
        self.queue_save(save, vec![name.into()], format!("Saved as {name}."));
        Ok(String::new())
    }

    fn snapshot(&mut self) -> Result<Save, String> {
        match &mut self.hosting {
            Some(hosting) => hosting.server.save().map_err(words),
            None => self.session()?.save().map_err(words),
        }
    }

    /// To the first of the names that can be written.
    fn queue_save(&mut self, save: Save, names: Vec<String>, note: String) {
        let Saving { camera, label, queue, .. } = &mut self.saving;
        let (saves, game, snapshot) = (Saves::in_home(&self.home), label.clone(), camera.snap());
        queue.push(move || {
            let mut label = save.label(&game)?;
            // A game that the player hosts is still their own, and the next may take its name.
            label.is_of_server = false;
            label.picture = snapshot.and_then(Snapshot::into_png);
            let mut outcome = Err(Problem::new("it has no name"));
            for name in &names {
                outcome = outcome.or_else(|_| saves.write_labelled(name, &save, &label));
            }
            outcome.map(|()| note)
        });
    }

    /// An author's trials under `towbar dev` are not written.
    fn start_autosave(&mut self) -> Result<Save, String> {
        let save = self.snapshot().map_err(|it| failure(&it))?;
        if self.dev.is_none() {
            self.queue_save(save.clone(), AUTOSAVES.map(String::from).into(), String::new());
        }
        Ok(save)
    }

    /// Starts an autosave if one is due, and tells of the writes that are over. None is due in a
    /// pause, or `autosave` could become another game while the player is choosing it.
    pub(super) fn follow_saves(&mut self, has_ticked: bool) {
        let saving = &mut self.saving;
        if saving.is_wanted && has_ticked && saving.next_autosave <= Instant::now() {
            saving.next_autosave = Instant::now() + BETWEEN_AUTOSAVES;
            self.start_autosave().err().into_iter().for_each(|why| self.tell(Err(why)));
        }
        while let Some(outcome) = self.saving.queue.next_finished() {
            self.tell(outcome.map_err(|it| failure(&it.summary())));
        }
    }

    /// Waits until every save that was asked for is on the disk.
    pub(super) fn finish_saves(&mut self) {
        for outcome in self.saving.queue.finish() {
            self.tell(outcome.map_err(|it| failure(&it.summary())));
        }
    }

    /// For a game that is about to be left. After a failure, the next call does not try again.
    pub(super) fn autosave_now(&mut self) -> Result<Option<Save>, String> {
        self.finish_saves();
        if !std::mem::take(&mut self.saving.is_wanted) {
            return Ok(None);
        }
        let save = self.start_autosave()?;
        let mut failures = self.saving.queue.finish().into_iter().filter_map(Result::err);
        failures.next().map_or(Ok(Some(save)), |it| Err(failure(&it.summary())))
    }

    /// Makes the command fail in the end, since something of the player's was not kept.
    pub(super) fn report_loss(&mut self, what: String) {
        self.news.send(News::Loss(what)).ok();
    }
}
