//! The game's thread, as the window reaches it.

mod choices;
mod controlling;
mod editing;
mod hosting;
mod running;
mod saving;
mod scene_file;
mod sessions;
mod talking;
mod visiting;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use towbar::LogEntry;

pub use choices::{Action, Choice, Choices};
pub use editing::Edit;
pub use running::{Running, Sight};
pub use saving::Saving;
pub use visiting::Visiting;

/// As much as a main thread has, for native mods.
const STACK_BYTES: usize = 8 << 20;

type Job = Box<dyn FnOnce(&mut Running) + Send>;

pub enum News {
    Line(LogEntry),
    /// For the player: what was done, or why it was not.
    Note(Result<String, String>),
    /// Something of the player's that could not be kept.
    Loss(String),
    /// For the console, translated.
    Heard(towbar_net::Heard),
}

pub struct Link {
    jobs: Option<Sender<Job>>,
    thread: Option<JoinHandle<()>>,
    pub news: Receiver<News>,
}

impl Link {
    /// Returns once the game has started, or has failed to.
    pub fn start(
        make: impl FnOnce(Sender<News>) -> Result<Running, String> + Send + 'static,
    ) -> Result<Self, String> {
        let ((jobs, inbox), (outbox, news), (verdict, started)) =
            (mpsc::channel::<Job>(), mpsc::channel(), mpsc::channel());
        let work = move || {
            let Ok(mut running) = make(outbox).map_err(|error| verdict.send(error)) else { return };
            drop(verdict);
            loop {
                match inbox.recv_timeout(running.until_next_tick()) {
                    Err(RecvTimeoutError::Disconnected) => return running.end(),
                    first => first
                        .into_iter()
                        .chain(inbox.try_iter().take(256))
                        .for_each(|job| job(&mut running)),
                }
                running.catch_up();
            }
        };
        let thread =
            thread::Builder::new().name("client".into()).stack_size(STACK_BYTES).spawn(work);
        let link = Self {
            jobs: Some(jobs),
            thread: Some(thread.map_err(|cause| cause.to_string())?),
            news,
        };
        started.recv().map_or(Ok(link), Err)
    }

    /// Has it done between two ticks.
    pub fn send(&self, job: impl FnOnce(&mut Running) + Send + 'static) {
        self.jobs.as_ref().map(|jobs| jobs.send(Box::new(job)));
    }

    /// The same, and tells the player how it went. An empty text is not shown.
    pub fn attempt(
        &self,
        job: impl FnOnce(&mut Running) -> Result<String, String> + Send + 'static,
    ) {
        self.send(|running| {
            let outcome = job(running);
            running.tell(outcome);
        });
    }

    pub fn has_ended(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for the game to be saved, and for its mods to stop.
    pub fn end(&mut self) {
        self.jobs = None;
        self.thread.take().map(JoinHandle::join);
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.end();
    }
}

/// Something that the window keeps asking the game for. It goes on with the last answer while the game is busy.
#[derive(Default)]
pub struct Polled<T> {
    pub latest: T,
    answer: Option<Receiver<Option<T>>>,
    due: Option<Instant>,
}

impl<T: Send + 'static> Polled<T> {
    /// Asks at most once in each `interval`, and waits a moment for an answer to a new question.
    pub fn poll(
        &mut self,
        link: &Link,
        interval: Duration,
        ask: impl FnOnce(&mut Running) -> Option<T> + Send + 'static,
    ) -> &mut T {
        let mut patience = Duration::ZERO;
        if self.answer.is_none() && self.due.is_none_or(|due| due <= Instant::now()) {
            let (reply, answer) = mpsc::channel();
            link.send(move |running| drop(reply.send(ask(running))));
            (self.answer, self.due) = (Some(answer), Some(Instant::now() + interval));
            patience = Duration::from_millis(if interval.is_zero() { 30 } else { 0 });
        }
        if let Some(Ok(answer)) = self.answer.as_ref().map(|it| it.recv_timeout(patience)) {
            self.answer = None;
            answer.into_iter().for_each(|answer| self.latest = answer);
        }
        &mut self.latest
    }

    /// Throws away an answer that is on its way, since it is from before a change.
    pub fn invalidate(&mut self) {
        (self.answer, self.due) = (None, None);
    }
}
