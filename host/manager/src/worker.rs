//! The thread that owns the catalog, so that no frame waits for the disk.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use towbar::catalog::{Catalog, Edit, Listing, Problem, Progress};

use crate::saves::{SaveJob, SaveNews};
use crate::words::{say, say_of, say_with};

pub enum Job {
    Refresh,
    Edit(Edit),
    Export(String, PathBuf),
    Saves(SaveJob),
}

/// The catalog as the widget sees it.
pub struct Shown {
    pub listing: Listing,
    pub undoable: Option<String>,
    pub redoable: Option<String>,
}

#[derive(Default)]
pub struct Told {
    pub notes: Vec<String>,
    pub warnings: Vec<Problem>,
    pub has_changed: bool,
}

#[derive(Default)]
pub struct Answer {
    /// None if nothing has changed.
    pub shown: Option<Arc<Shown>>,
    /// None for a refresh.
    pub outcome: Option<Result<Told, Problem>>,
    pub of_saves: Option<SaveNews>,
}

pub struct Worker {
    jobs: Option<mpsc::Sender<(Job, Progress)>>,
    answers: mpsc::Receiver<Answer>,
    /// For each job that has no answer yet, what to call it if it is the player's.
    waiting: VecDeque<(Option<String>, Progress)>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub fn start(mut catalog: Catalog) -> Self {
        let ((jobs, inbox), (outbox, answers)) = (mpsc::channel(), mpsc::channel());
        let thread = thread::spawn(move || {
            let first = Answer { shown: Some(shown(&catalog)), ..Answer::default() };
            let later = inbox.into_iter().map(|(job, progress)| work(&mut catalog, job, &progress));
            [first].into_iter().chain(later).for_each(|answer| drop(outbox.send(answer)));
        });
        let waiting = [(Some(say("reading")), Progress::default())].into();
        Self { jobs: Some(jobs), answers, waiting, thread: Some(thread) }
    }

    pub fn send(&mut self, job: Job) {
        let label = match &job {
            Job::Refresh => None,
            Job::Edit(Edit::Install(_) | Edit::InstallWithOlder(_)) => Some(say("installing")),
            Job::Saves(job) => job.label(),
            Job::Edit(edit) => Some(edit.to_string()),
            Job::Export(name, _) => Some(say_of("exporting", name)),
        };
        let progress = Progress::default();
        if self.jobs.as_ref().is_some_and(|jobs| jobs.send((job, progress.clone())).is_ok()) {
            self.waiting.push_back((label, progress));
        }
    }

    pub fn next_answer(&mut self) -> Option<Answer> {
        self.answers.try_recv().ok().inspect(|_| drop(self.waiting.pop_front()))
    }

    pub fn has_jobs(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// The player's oldest job that is not done.
    pub fn current(&self) -> Option<(&str, &Progress)> {
        self.waiting.iter().find_map(|(label, progress)| Some((label.as_deref()?, progress)))
    }
}

/// Gives up what is long, and waits for the rest: the last click before closing counts too.
impl Drop for Worker {
    fn drop(&mut self) {
        self.waiting.iter().for_each(|(_, progress)| progress.cancel());
        self.jobs = None;
        self.thread.take().map(JoinHandle::join);
    }
}

fn work(catalog: &mut Catalog, job: Job, progress: &Progress) -> Answer {
    crate::words::speak(catalog.listing().translations());
    let outcome = match job {
        Job::Refresh => {
            return Answer {
                shown: catalog.refresh().then(|| shown(catalog)),
                ..Answer::default()
            };
        }
        Job::Saves(job) => {
            let reads_mods = matches!(job, SaveJob::Compare(_) | SaveJob::Match(_));
            let (of_saves, outcome) = match job.run(catalog) {
                Ok(news) => (news, None),
                Err(problem) => (None, Some(Err(problem))),
            };
            return Answer { shown: reads_mods.then(|| shown(catalog)), outcome, of_saves };
        }
        Job::Edit(edit) => catalog.apply_with(edit, progress).map(|done| Told {
            notes: done.notes().to_vec(),
            warnings: done.warnings().to_vec(),
            has_changed: done.has_changed(),
        }),
        Job::Export(name, file) => catalog.export_profile_to(&name, &file).map(|()| Told {
            notes: vec![say_with(
                "exported",
                [("name", name.as_str().into()), ("file", file.to_string_lossy().into())],
            )],
            ..Told::default()
        }),
    };
    let outcome = match outcome {
        Err(_) if progress.is_cancelled() => {
            Ok(Told { notes: vec![say("cancelled")], ..Told::default() })
        }
        outcome => outcome,
    };
    Answer { shown: Some(shown(catalog)), outcome: Some(outcome), of_saves: None }
}

fn shown(catalog: &Catalog) -> Arc<Shown> {
    let [undoable, redoable] =
        [catalog.undoable(), catalog.redoable()].map(|it| it.map(String::from));
    Arc::new(Shown { listing: catalog.listing().clone(), undoable, redoable })
}
