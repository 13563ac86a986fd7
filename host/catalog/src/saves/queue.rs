//! Writing saves on another thread, so that no tick waits for the disk.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use crate::Problem;

type Outcome<T> = Result<T, Problem>;

/// Does each write on a thread of its own, after the one before it. Dropping it waits for them.
pub struct SaveQueue<T> {
    outcomes: VecDeque<Receiver<Outcome<T>>>,
    last: Option<thread::JoinHandle<()>>,
}

impl<T> Default for SaveQueue<T> {
    fn default() -> Self {
        Self { outcomes: VecDeque::new(), last: None }
    }
}

fn lost<T>() -> Outcome<T> {
    Err(Problem::new("the thread that writes saves has failed"))
}

impl<T: Send + 'static> SaveQueue<T> {
    /// Adds a write, and returns at once.
    pub fn push(&mut self, write: impl FnOnce() -> Outcome<T> + Send + 'static) {
        let ((reply, outcome), before) = (mpsc::channel(), self.last.take());
        let work = move || {
            before.map(thread::JoinHandle::join);
            reply.send(write()).ok();
        };
        self.last = thread::Builder::new().name("saver".into()).spawn(work).ok();
        self.outcomes.push_back(outcome);
    }

    /// Whether the outcome of any write has yet to be taken.
    pub fn is_busy(&self) -> bool {
        !self.outcomes.is_empty()
    }

    /// How the oldest write went, if it is over.
    pub fn next_finished(&mut self) -> Option<Outcome<T>> {
        let outcome = match self.outcomes.front()?.try_recv() {
            Err(TryRecvError::Empty) => return None,
            outcome => outcome.unwrap_or_else(|_| lost()),
        };
        self.outcomes.pop_front();
        Some(outcome)
    }

    /// Waits for every write, and says how each went.
    pub fn finish(&mut self) -> Vec<Outcome<T>> {
        self.outcomes.drain(..).map(|it| it.recv().unwrap_or_else(|_| lost())).collect()
    }
}

impl<T> Drop for SaveQueue<T> {
    fn drop(&mut self) {
        self.last.take().map(thread::JoinHandle::join);
    }
}
