//! The thread that writes one side's storage, so that no tick waits for the disk.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use towbar_catalog::{Problem, Storage};

/// By folded id.
pub type Changes = BTreeMap<String, Storage>;

/// For each mod, the changes that could not be written and the cause.
pub type Outcomes = Vec<(String, Option<(Storage, Problem)>)>;

/// With how many requests they cover.
type Answer = (usize, Outcomes);

#[derive(Default)]
pub struct StorageWriter {
    /// None until there is something to write.
    thread: Option<(Sender<Changes>, Receiver<Answer>)>,
    unanswered: usize,
    outcomes: Outcomes,
}

fn save(changes: Changes) -> Outcomes {
    let save =
        |(id, mut changes): (String, Storage)| (id, changes.save().err().map(|it| (changes, it)));
    changes.into_iter().map(save).collect()
}

fn serve(requests: &Receiver<Changes>, answers: &Sender<Answer>) {
    for mut changes in requests {
        // A disk that is slower than the game gets fewer writes, and no queue.
        let mut count = 1;
        for later in requests.try_iter() {
            count += 1;
            for (id, later) in later {
                changes.entry(id).and_modify(|it| it.add_changes(&later)).or_insert(later);
            }
        }
        answers.send((count, save(changes))).ok();
    }
}

impl StorageWriter {
    pub fn write(&mut self, changes: Changes) {
        if self.thread.is_none() {
            let ((requests, requested), (answered, answers)) = (mpsc::channel(), mpsc::channel());
            let thread = thread::Builder::new().name("towbar storage".into());
            let started = thread.spawn(move || serve(&requested, &answered));
            self.thread = started.ok().map(|_| (requests, answers));
        }
        match self.thread.as_ref().map(|(requests, _)| requests) {
            Some(requests) => self.unanswered += usize::from(requests.send(changes).is_ok()),
            None => self.outcomes.extend(save(changes)),
        }
    }

    #[inline]
    pub fn is_busy(&self) -> bool {
        self.unanswered > 0 || !self.outcomes.is_empty()
    }

    /// Until all is on the disk, or has failed.
    pub fn wait(&mut self) {
        self.receive(|answers| answers.recv().ok());
    }

    /// Those that are known by now, in order.
    pub fn take_outcomes(&mut self) -> Outcomes {
        self.receive(|answers| answers.try_recv().ok());
        std::mem::take(&mut self.outcomes)
    }

    fn receive(&mut self, next: impl Fn(&Receiver<Answer>) -> Option<Answer>) {
        while self.unanswered > 0
            && let Some((count, outcomes)) = self.thread.as_ref().and_then(|it| next(&it.1))
        {
            self.unanswered -= count;
            self.outcomes.extend(outcomes);
        }
    }
}

impl Drop for StorageWriter {
    fn drop(&mut self) {
        self.wait();
    }
}
