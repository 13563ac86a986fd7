//! The thread that owns the catalog, so that no frame waits for the disk.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use towbar::catalog::text::file_size;
use towbar::catalog::{Catalog, Done, Edit, Listing, Problem, Progress, Spare};
use towbar_index::{Downloaded, Sources};

use crate::saves::{SaveJob, SaveNews};
use crate::words::{say, say_of, say_with};

pub enum Job {
    Refresh,
    LearnNames(Sources),
    Edit(Edit),
    Install(Downloaded),
    Export { profile: String, file: PathBuf, has_mods: bool },
    FindSpareCopies,
    Prune(Vec<Spare>),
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
    /// Whether the mods are as they were, so that a running game has nothing to apply.
    pub has_only_new_names: bool,
    /// None for a refresh.
    pub outcome: Option<Result<Told, Problem>>,
    pub of_saves: Option<SaveNews>,
    pub spare: Option<Vec<Spare>>,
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
            Job::Refresh | Job::LearnNames(_) => None,
            Job::Install(_) | Job::Edit(Edit::Install(_) | Edit::InstallWithOlder(_)) => {
                Some(say("installing"))
            }
            Job::FindSpareCopies | Job::Prune(_) => Some(say("reading-store")),
            Job::Saves(job) => job.label(),
            Job::Edit(edit) => Some(edit.to_string()),
            Job::Export { profile, .. } => Some(say_of("exporting", profile)),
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
        Job::LearnNames(sources) => {
            catalog.learn_names(sources);
            let shown = Some(shown(catalog));
            return Answer { shown, has_only_new_names: true, ..Answer::default() };
        }
        Job::Saves(job) => {
            let reads_mods = matches!(job, SaveJob::Compare(_) | SaveJob::Match(_));
            let (of_saves, outcome) = match job.run(catalog) {
                Ok(news) => (news, None),
                Err(problem) => (None, Some(Err(problem))),
            };
            return Answer {
                shown: reads_mods.then(|| shown(catalog)),
                outcome,
                of_saves,
                ..Answer::default()
            };
        }
        Job::FindSpareCopies => match catalog.spare_copies() {
            Ok(spare) => return Answer { spare: Some(spare), ..Answer::default() },
            Err(problem) => Err(problem),
        },
        Job::Prune(agreed) => catalog
            .prune(&agreed)
            .map(|gone| note(say_of("pruned", file_size(gone.iter().map(|it| it.bytes).sum())))),
        Job::Edit(edit) => apply(catalog, edit, progress).map(|done| told(catalog, &done)),
        Job::Install(downloaded) => {
            downloaded.install(catalog, progress).map(|done| told(catalog, &done))
        }
        Job::Export { profile, file, has_mods } => {
            let export = if has_mods {
                Catalog::export_profile_with_mods
            } else {
                Catalog::export_profile_to
            };
            let values =
                [("name", profile.as_str().into()), ("file", file.to_string_lossy().into())];
            export(catalog, &profile, &file).map(|()| note(say_with("exported", values)))
        }
    };
    let outcome = match outcome {
        Err(_) if progress.is_cancelled() => Ok(note(say("cancelled"))),
        outcome => outcome.map_err(|it| it.with_names(catalog.listing())),
    };
    Answer { shown: Some(shown(catalog)), outcome: Some(outcome), ..Answer::default() }
}

/// A profile that the player has just made is the one that they want to work on.
fn apply(catalog: &mut Catalog, edit: Edit, progress: &Progress) -> Result<Done, Problem> {
    let edit = if let Edit::Install(paths) = edit { Edit::taking(paths) } else { edit };
    let is_new_profile =
        matches!(edit, Edit::CreateProfile(_) | Edit::CopyProfile(..) | Edit::ImportProfile(..));
    let before = catalog.profiles().to_vec();
    let done = catalog.apply_with(edit, progress)?;
    if let Some(name) = catalog.profiles().iter().find(|it| is_new_profile && !before.contains(it))
    {
        catalog.apply(Edit::SwitchProfile(name.clone()))?;
    }
    Ok(done)
}

fn told(catalog: &Catalog, done: &Done) -> Told {
    let warnings =
        done.warnings().iter().map(|it| it.clone().with_names(catalog.listing())).collect();
    Told { notes: done.named_notes().to_vec(), warnings, has_changed: done.has_changed() }
}

fn note(text: String) -> Told {
    Told { notes: vec![text], ..Told::default() }
}

fn shown(catalog: &Catalog) -> Arc<Shown> {
    let [undoable, redoable] =
        [catalog.undoable(), catalog.redoable()].map(|it| it.map(String::from));
    Arc::new(Shown { listing: catalog.listing().with_names(), undoable, redoable })
}
