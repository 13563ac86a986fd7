//! Making and removing objects, and what each one is. Nothing here knows of components, physics or
//! the network: it writes to the [log of changes](crate::changes), and those read that.

mod arena;
mod directory;
mod finding;
mod hierarchy;
mod moving;
mod placement;
mod saving;
mod tracking;
mod trails;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use towbar::{ErrorKind, Ledger, ModIndex, Result, Side};

use crate::changes::{Change, ChangeLog, Cue};
use crate::provenance::Provenance;
use crate::{Object, invalid, quotas};
use directory::Directory;
pub use finding::{CLASSES, follow_path};
pub use hierarchy::DEPTH;
pub use placement::{Frame, Placement};
pub use saving::SavedObjects;

const NAME_BYTES: usize = 256;

pub struct Objects {
    arena: arena::Arena,
    /// Usually empty, so that a pass over a table need not visit each row's object.
    dormant: FxHashSet<Object>,
    pub log: ChangeLog,
    /// Keys count up and are never used again, so this is in order of creation.
    pub all: BTreeSet<Object>,
    pub last_key: u64,
    by_id: HashMap<Arc<str>, Object>,
    directory: Directory,
    owned: BTreeMap<ModIndex, Owned>,
    ledger: Ledger,
    tracking: tracking::Tracking,
    /// How many have begun in this process.
    ticks: u64,
}

#[derive(Default)]
struct Owned {
    objects: BTreeSet<Object>,
    is_dormant: bool,
}

#[derive(Default)]
pub struct Identity {
    pub parent: Option<Object>,
    pub children: BTreeSet<Object>,
    pub id: Arc<str>,
    pub name: Arc<str>,
    /// In alphabetical order.
    pub classes: Vec<Arc<str>>,
    pub connections: Vec<Connection>,
    pub owner: Option<ModIndex>,
    /// The folded name of the blueprint that it was made from.
    pub blueprint: Option<Arc<str>>,
    /// The tables in which it has a row, in order.
    pub tables: Vec<usize>,
    /// What its files gave for components that are not defined on this side.
    pub foreign: Vec<(String, Json)>,
    /// Which of its aspects its files decide, on the server.
    pub provenance: Option<Box<Provenance>>,
    /// Its mod has stopped. It keeps its state, but takes no part in the world.
    pub is_dormant: bool,
}

/// Who hears one of an object's signals.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct Connection {
    pub signal: Arc<str>,
    pub target: Object,
    /// Folded.
    pub handler: Arc<str>,
}

/// The rest of a sentence about a name, a class or a signal that is too long to keep.
pub fn check_length(text: &str) -> Result<(), String> {
    (text.len() <= NAME_BYTES)
        .then_some(())
        .ok_or_else(|| format!("has at most {NAME_BYTES} bytes"))
}

pub fn require_short(what: &str, text: &str) -> Result {
    check_length(text).map_err(|why| invalid(format!("{what} {why}")))
}

/// The host has checked the handle, but an object can go while a mod still holds its key.
pub fn alive<T>(found: Option<T>) -> Result<T> {
    found.ok_or_else(|| ErrorKind::DeadHandle.because("the object is gone"))
}

/// An id and a name, which share their memory if they are the same, as most are.
pub fn id_and_name(id: &str, name: &str) -> (Arc<str>, Arc<str>) {
    let shared = Arc::<str>::from(id);
    (shared.clone(), if id == name { shared } else { name.into() })
}

impl Identity {
    pub fn has_foreign(&self, component: &str) -> bool {
        self.foreign.iter().any(|(known, _)| known == component)
    }

    pub fn made(&self, object: Object, placement: &Placement) -> Change<'_> {
        Change::Made {
            object: object.0,
            id: &self.id,
            name: &self.name,
            classes: self.classes.iter().map(|class| &**class).collect(),
            frames: placement.to_wire(),
        }
    }
}

impl Objects {
    pub fn new(side: Side) -> Self {
        let (arena, dormant, all, last_key, by_id) = Default::default();
        let (directory, owned, ledger, tracking, ticks) = Default::default();
        let log = ChangeLog::new(side);
        Self {
            arena,
            dormant,
            log,
            all,
            last_key,
            by_id,
            directory,
            owned,
            ledger,
            tracking,
            ticks,
        }
    }

    pub fn use_ledger(&mut self, ledger: &Ledger) {
        self.ledger = ledger.clone();
        self.owned
            .iter()
            .for_each(|(&it, own)| ledger.set(it, &quotas::OBJECTS, own.objects.len()));
    }

    pub fn begin_tick(&mut self) {
        self.ticks += 1;
    }

    #[inline]
    pub fn is_awake(&self, object: Object) -> bool {
        self.arena.slot(object).is_some() && !self.is_dormant(object)
    }

    /// An object that is gone is neither awake nor dormant.
    #[inline]
    pub fn is_dormant(&self, object: Object) -> bool {
        self.dormant.contains(&object)
    }

    pub fn set_dormant(&mut self, object: Object, is_dormant: bool) -> Option<&Identity> {
        let identity = &mut self.arena.get_mut(object)?.identity;
        identity.is_dormant = is_dormant;
        _ = if is_dormant { self.dormant.insert(object) } else { self.dormant.remove(&object) };
        self.directory.list(object, identity, !is_dormant);
        self.log.note(object);
        self.log.note_cue(object, Cue::Dormancy);
        self.log.note_change(|| Change::Dormant { object: object.0, is_dormant });
        Some(identity)
    }

    /// The objects of each mod that has stopped or returned since the last call.
    pub fn of_changed_owners(&mut self, is_running: impl Fn(ModIndex) -> bool) -> Vec<Object> {
        let mut changed = Vec::new();
        for (&owner, owned) in &mut self.owned {
            if owned.is_dormant == is_running(owner) {
                owned.is_dormant = !owned.is_dormant;
                changed.extend(owned.objects.iter().copied());
            }
        }
        changed
    }

    /// Makes room for so many more, all at once.
    pub fn reserve(&mut self, count: usize) {
        self.arena.reserve(count);
        self.by_id.reserve(count);
        self.directory.reserve(count);
    }

    /// Makes an object with no parent and no components.
    pub fn create(&mut self, object: Object, identity: Identity, placement: Placement) {
        self.log.note_change(|| identity.made(object, &placement));
        self.log.note(object);
        self.by_id.insert(identity.id.clone(), object);
        self.directory.list(object, &identity, !identity.is_dormant);
        if let Some(owner) = identity.owner {
            self.owned.entry(owner).or_default().objects.insert(object);
            self.ledger.add(owner, &quotas::OBJECTS, 1);
        }
        self.all.insert(object);
        self.last_key = self.last_key.max(object.0);
        self.dormant.extend(identity.is_dormant.then_some(object));
        self.arena.insert(object, identity, placement);
    }

    /// Its rows must be gone, and its children must go too.
    pub fn remove(&mut self, object: Object) -> Option<Identity> {
        let identity = self.arena.remove(object)?.identity;
        self.log.note_change(|| Change::Despawned { object: object.0 });
        self.log.note(object);
        self.directory.list(object, &identity, false);
        self.dormant.remove(&object);
        self.all.remove(&object);
        if self.by_id.get(&identity.id) == Some(&object) {
            self.by_id.remove(&identity.id);
        }
        if let Some(owner) = identity.owner {
            self.owned.entry(owner).or_default().objects.remove(&object);
            self.ledger.give_back(owner, &quotas::OBJECTS, 1);
        }
        if let Some(parent) = identity.parent {
            self.identity_mut(parent).map(|parent| parent.children.remove(&object));
            self.arena.refresh_motion(parent);
        }
        Some(identity)
    }

    pub fn rename(&mut self, object: Object, name: Arc<str>) {
        let Some(arena::Entry { identity, .. }) = self.arena.get_mut(object) else { return };
        self.log.note_change(|| Change::Named { object: object.0, name: &name });
        self.log.note(object);
        self.directory.list(object, identity, false);
        identity.name = name;
        self.directory.list(object, identity, !identity.is_dormant);
    }
}
