//! The world's one log of changes. Objects and tables write what has happened to them, and know
//! nothing of who cares. Physics, replication, the hash and scripts each take their own part of it,
//! so none of them visits an object that has not changed.

mod change;
mod marks;

use std::sync::{Mutex, PoisonError};

use towbar::Side;

use crate::Object;
pub use change::{Change, FieldId, Frames, Message};
pub use marks::Marks;

/// Once so many objects have changed since the last hash, the next starts over, and they are not kept.
const MOST_FOR_HASH: usize = 1 << 20;

/// The table that every object has a row in. In the log, any field of it stands for a move.
pub const TRANSFORM: usize = 0;

pub struct ChangeLog {
    /// A client has nobody to tell, and no physics.
    is_on_server: bool,
    for_clients: ForClients,
    for_physics: Vec<(Object, Cue)>,
    has_news_for_scripts: bool,
    /// None until a hash has been taken. It is behind a lock because the world's hash takes `&self`.
    /// Writers have `&mut self`, and never wait.
    for_hash: Mutex<Option<Marks>>,
}

/// What waits for the end of the tick.
#[derive(Default)]
pub struct ForClients {
    /// Encoded, since what they tell of may be gone by then. They must arrive in order.
    pub changes: Vec<u8>,
    count: usize,
    /// Whether a level comes or goes in them.
    pub is_loading: bool,
    /// By table, with a bit for each replicated field. Only the last value of each is sent.
    pub fields: Vec<Marks>,
}

/// What has happened to an object that may have a body or a collider.
#[derive(Clone, Copy)]
pub enum Cue {
    Moved(Mover),
    /// It may lie below another body now.
    Regrouped,
    /// It has fallen dormant, or has woken.
    Dormancy,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mover {
    /// A kinematic body goes there in the next step, and pushes what is in its way.
    Hand,
    /// Nothing is pushed.
    Teleport,
    /// A dynamic body below does not follow.
    Physics,
}

impl ChangeLog {
    pub fn new(side: Side) -> Self {
        let (for_clients, for_physics, has_news_for_scripts, for_hash) = Default::default();
        let is_on_server = side == Side::Server;
        Self { is_on_server, for_clients, for_physics, has_news_for_scripts, for_hash }
    }

    /// Anything about an object may be different now.
    #[inline]
    pub fn note(&mut self, object: Object) {
        let changed = self.for_hash.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(marks) = changed {
            marks.note(object, 1);
            changed.take_if(|marks| marks.count() > MOST_FOR_HASH);
        }
    }

    /// The same for every object.
    pub fn note_all(&mut self) {
        (self.for_hash, self.has_news_for_scripts) = (Mutex::default(), true);
    }

    /// These replicated fields have new values.
    #[inline]
    pub fn note_fields(&mut self, table: usize, object: Object, mask: u64) {
        if self.is_on_server {
            let tables = &mut self.for_clients.fields;
            if tables.len() <= table {
                tables.resize_with(table + 1, Marks::default);
            }
            tables[table].note(object, mask);
        }
    }

    /// A table has another layout, in which the bits of its fields mean others.
    pub fn forget_fields(&mut self, table: usize) {
        self.for_clients.fields.get_mut(table).map(Marks::take);
    }

    /// Something has come, gone or been rearranged.
    #[inline]
    pub fn note_change<'a>(&mut self, change: impl FnOnce() -> Change<'a>) {
        if self.is_on_server {
            let (change, unsent) = (change(), &mut self.for_clients);
            unsent.is_loading |= matches!(change, Change::Unloading | Change::Level { .. });
            unsent.count += 1;
            change.append_to(&mut unsent.changes);
        }
    }

    #[inline]
    pub fn note_cue(&mut self, object: Object, cue: Cue) {
        self.has_news_for_scripts |= matches!(cue, Cue::Dormancy);
        self.for_physics.extend(self.is_on_server.then_some((object, cue)));
    }

    /// An object has gained a script or lost it.
    pub fn note_script(&mut self) {
        self.has_news_for_scripts = true;
    }

    /// What the changes that wait for the clients count as, in bytes. Each is work for every client.
    pub fn weight_for_clients(&self) -> usize {
        self.for_clients.changes.len() + 64 * self.for_clients.count
    }

    pub fn take_for_clients(&mut self) -> ForClients {
        let fields = self.for_clients.fields.iter_mut().map(Marks::split_off).collect();
        let kept = std::mem::take(&mut self.for_clients.fields);
        let next = ForClients { fields: kept, ..ForClients::default() };
        ForClients { fields, ..std::mem::replace(&mut self.for_clients, next) }
    }

    #[inline]
    pub fn has_news_for_physics(&self) -> bool {
        !self.for_physics.is_empty()
    }

    /// In order.
    pub fn take_for_physics(&mut self) -> Vec<(Object, Cue)> {
        std::mem::take(&mut self.for_physics)
    }

    #[inline]
    pub fn has_news_for_scripts(&self) -> bool {
        self.has_news_for_scripts
    }

    pub fn take_news_for_scripts(&mut self) -> bool {
        std::mem::take(&mut self.has_news_for_scripts)
    }

    /// Oldest first. None if any object may have changed.
    pub fn take_for_hash(&self) -> Option<Vec<Object>> {
        let mut changed = self.for_hash.lock().unwrap_or_else(PoisonError::into_inner);
        let marks = changed.as_mut().map(Marks::take);
        changed.get_or_insert_default();
        Some(marks?.into_iter().map(|(object, _)| object).collect())
    }
}
