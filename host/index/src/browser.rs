//! Sources for a program that draws frames, and so must never wait for the network.

use std::collections::VecDeque;
use std::sync::mpsc;
use std::thread;

use towbar_catalog::{Listing, Problem, Progress, Source, Wanted};

use crate::{Downloaded, Proposal, Sources};

/// Does each job on a thread of its own, in the order that they were asked for. Call [`poll`](Self::poll)
/// each frame. Dropping it gives up what is left, and does not wait.
///
/// ```
/// use towbar_catalog::{Catalog, Problem, Progress};
/// use towbar_index::{Arrival, Browser};
///
/// fn frame(browser: &mut Browser, catalog: &mut Catalog) -> Result<(), Problem> {
///     match browser.poll() {
///         Some(Arrival::Sources) => catalog.learn_names(browser.sources().clone()),
///         Some(Arrival::Proposal(it)) if !it.needs_consent() => browser.download(it),
///         Some(Arrival::Download(it)) => _ = it.install(catalog, &Progress::default())?,
///         Some(Arrival::Failure(problem)) => return Err(problem),
///         _ => {}
///     }
///     Ok(())
/// }
/// ```
#[derive(Default)]
pub struct Browser {
    sources: Sources,
    /// Those that the last refresh was of.
    asked: Vec<Source>,
    waiting: VecDeque<Job>,
    running: Option<(Activity, Progress, mpsc::Receiver<Answer>)>,
}

/// What a [`Browser`] is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// It fetches the sources' indexes.
    Refreshing,
    /// It chooses versions.
    Choosing,
    /// It fetches a proposal's mods.
    Downloading,
}

/// What a job has come to.
#[non_exhaustive]
pub enum Arrival {
    /// [`Browser::sources`] has changed.
    Sources,
    /// Show it to the player.
    Proposal(Proposal),
    /// Install it.
    Download(Downloaded),
    /// Why there is no proposal, or no download.
    Failure(Problem),
    /// The player has given it up.
    Cancelled,
}

enum Job {
    Open(Listing),
    Refresh(Listing),
    Get(Listing, Vec<Wanted>),
    Update(Listing, Vec<String>),
    Download(Proposal),
}

type Answer = (Arrival, Option<Sources>);

impl Job {
    fn activity(&self) -> Activity {
        match self {
            Self::Open(_) | Self::Refresh(_) => Activity::Refreshing,
            Self::Get(..) | Self::Update(..) => Activity::Choosing,
            Self::Download(_) => Activity::Downloading,
        }
    }

    fn run(self, sources: &Sources, progress: &Progress) -> Answer {
        let outcome = match self {
            Self::Open(listing) => return (Arrival::Sources, Some(Sources::open(&listing))),
            Self::Refresh(listing) => {
                return (Arrival::Sources, Some(Sources::refresh(&listing, progress)));
            }
            Self::Get(listing, wanted) => sources.get(&listing, &wanted).map(Arrival::Proposal),
            Self::Update(listing, ids) => sources.update(&listing, &ids).map(Arrival::Proposal),
            Self::Download(proposal) => proposal.download(progress).map(Arrival::Download),
        };
        (outcome.unwrap_or_else(Arrival::Failure), None)
    }
}

impl Browser {
    /// As they last arrived.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Refreshes the first time, and again once the listing has other sources. Call it when the player
    /// looks at the mods. What the home has kept of them arrives first.
    pub fn follow(&mut self, listing: &Listing) {
        if self.asked != listing.sources() {
            self.waiting.push_back(Job::Open(listing.clone()));
            self.refresh(listing);
        }
    }

    /// [`Sources::refresh`].
    pub fn refresh(&mut self, listing: &Listing) {
        self.asked = listing.sources().into();
        self.ask(Job::Refresh(listing.clone()));
    }

    /// [`Sources::get`]. It refreshes first if it never has, or if that has failed.
    pub fn get(&mut self, listing: &Listing, wanted: Vec<Wanted>) {
        self.refresh_if_in_doubt(listing);
        self.ask(Job::Get(listing.clone(), wanted));
    }

    /// [`Sources::update`], likewise.
    pub fn update(&mut self, listing: &Listing, ids: Vec<String>) {
        self.refresh_if_in_doubt(listing);
        self.ask(Job::Update(listing.clone(), ids));
    }

    /// [`Proposal::download`].
    pub fn download(&mut self, proposal: Proposal) {
        self.ask(Job::Download(proposal));
    }

    /// Gives up every job at once. A download goes on from where it was, the next time.
    pub fn cancel(&mut self) {
        self.waiting.clear();
        self.running.iter().for_each(|it| it.1.cancel());
    }

    /// The job that is under way.
    pub fn activity(&self) -> Option<(Activity, &Progress)> {
        self.running.as_ref().map(|it| (it.0, &it.1))
    }

    /// Whether any job but a refresh is under way, or waits.
    pub fn is_getting(&self) -> bool {
        let waiting = self.waiting.iter().map(Job::activity);
        waiting.chain(self.running.as_ref().map(|it| it.0)).any(|it| it != Activity::Refreshing)
    }

    /// What the oldest job has come to, if it has ended.
    pub fn poll(&mut self) -> Option<Arrival> {
        let (_, progress, answers) = self.running.as_ref()?;
        let (arrival, sources) = match answers.try_recv() {
            _ if progress.is_cancelled() => (Arrival::Cancelled, None),
            Ok(answer) => answer,
            Err(mpsc::TryRecvError::Empty) => return None,
            Err(_) => (
                Arrival::Failure(Problem::new("fetching has stopped, for a fault in Towbar")),
                None,
            ),
        };
        sources.into_iter().for_each(|sources| self.sources = sources);
        self.running = None;
        self.begin_next();
        Some(arrival)
    }

    fn refresh_if_in_doubt(&mut self, listing: &Listing) {
        let is_sound = self.sources.are_of(listing) && self.sources.problems().next().is_none();
        let is_refreshing = self.activity().is_some_and(|it| it.0 == Activity::Refreshing);
        if self.asked != listing.sources() || !(is_sound || is_refreshing) {
            self.refresh(listing);
        }
    }

    fn ask(&mut self, job: Job) {
        self.waiting.push_back(job);
        if self.running.is_none() {
            self.begin_next();
        }
    }

    fn begin_next(&mut self) {
        let Some(job) = self.waiting.pop_front() else { return };
        let ((outbox, answers), progress, sources) =
            (mpsc::channel(), Progress::default(), self.sources.clone());
        self.running = Some((job.activity(), progress.clone(), answers));
        thread::spawn(move || outbox.send(job.run(&sources, &progress)).is_ok());
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.cancel();
    }
}
