//! Making and removing objects, and what each one is.

mod arena;
mod directory;
mod dormancy;
mod finding;
mod hierarchy;
mod placement;
mod saving;
mod tracking;
mod trails;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde_json::Value as Json;
use towbar::{ErrorKind, ModIndex, Result};

use crate::change_log::ChangeLog;
use crate::provenance::Provenance;
use crate::replication::Change;
use crate::signals::Connection;
use crate::{Object, World, invalid};
use directory::Directory;
pub use finding::{CLASSES, follow_path};
pub use hierarchy::DEPTH;
pub use placement::{Frame, Mover, Placement, TransformFields};
pub use saving::SavedObjects;

const NAME_BYTES: usize = 256;
const OBJECTS_PER_MOD: usize = 16_384;

#[derive(Default)]
pub struct Objects {
    arena: arena::Arena,
    /// Usually empty, so that a pass over a table need not visit each row's object.
    dormant: FxHashSet<Object>,
    /// Each change to an object but for those of its rows.
    pub log: ChangeLog,
    /// Keys count up and are never used again, so this is in order of creation.
    pub all: BTreeSet<Object>,
    pub last_key: u64,
    by_id: HashMap<Arc<str>, Object>,
    directory: Directory,
    owned: BTreeMap<ModIndex, Owned>,
    /// Those that the clients believe to be elsewhere.
    pub moved: Vec<Object>,
    pub tracking: tracking::Tracking,
    /// How many have begun in this process.
    pub ticks: u64,
}

#[derive(Default)]
struct Owned {
    objects: BTreeSet<Object>,
    is_dormant: bool,
}

#[derive(Default)]
#[repr(C)]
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
    /// From a save of format 1, until its provenance is known: the components that play had removed
    /// before its blueprint lost them too.
    pub shed: BTreeSet<String>,
    /// Its mod has stopped. It keeps its state, but takes no part in the world.
    pub is_dormant: bool,
}

struct GameData<T: Send + Sync + 'static>(T);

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

impl Identity {
    pub fn has_foreign(&self, component: &str) -> bool {
        self.foreign.iter().any(|(known, _)| known == component)
    }

    pub fn made(&self, object: Object, placement: &Placement) -> Change {
        Change::Made {
            object: object.0,
            id: self.id.to_string(),
            name: self.name.to_string(),
            classes: self.classes.iter().map(|class| class.to_string()).collect(),
            frames: placement.to_wire(),
        }
    }
}

impl Objects {
    pub fn begin_tick(&mut self) {
        self.ticks += 1;
    }

    pub fn is_awake(&self, object: Object) -> bool {
        self.identity(object).is_some_and(|identity| !identity.is_dormant)
    }

    /// An object that is gone is neither awake nor dormant.
    #[inline]
    pub fn is_dormant(&self, object: Object) -> bool {
        self.dormant.contains(&object)
    }

    fn set_dormant(&mut self, object: Object, is_dormant: bool) -> Option<&Identity> {
        let identity = &mut self.arena.get_mut(object)?.identity;
        identity.is_dormant = is_dormant;
        _ = if is_dormant { self.dormant.insert(object) } else { self.dormant.remove(&object) };
        self.directory.list(object, identity, !is_dormant);
        self.log.note(object);
        Some(identity)
    }

    pub fn require_room(&self, owner: ModIndex, count: usize) -> Result {
        let had = self.owned.get(&owner).map_or(0, |owned| owned.objects.len());
        let refusal =
            || ErrorKind::Quota.because(format!("a mod has at most {OBJECTS_PER_MOD} objects"));
        (had + count <= OBJECTS_PER_MOD).then_some(()).ok_or_else(refusal)
    }
}

impl World {
    /// Makes an object with no parent and no components.
    pub(crate) fn create(&mut self, object: Object, identity: Identity, placement: Placement) {
        let Identity { id, owner, .. } = &identity;
        self.tell(|| identity.made(object, &placement));
        let objects = &mut self.objects;
        objects.by_id.insert(id.clone(), object);
        objects.directory.list(object, &identity, !identity.is_dormant);
        if let Some(owner) = *owner {
            objects.owned.entry(owner).or_default().objects.insert(object);
        }
        objects.all.insert(object);
        objects.last_key = objects.last_key.max(object.0);
        objects.dormant.extend(identity.is_dormant.then_some(object));
        objects.log.note(object);
        objects.arena.insert(object, identity, placement);
    }

    /// The caller retires its handles, and destroys its children too.
    pub(crate) fn destroy(&mut self, object: Object) {
        let tables = self.objects.identity(object).map(|it| it.tables.clone()).unwrap_or_default();
        tables.into_iter().rev().for_each(|table| self.detach_row(table, object));
        self.tell(|| Change::Despawned { object: object.0 });
        self.replication.forget(object);
        self.scripts.forget_if_unused(object);
        let objects = &mut self.objects;
        let Some(arena::Entry { identity, .. }) = objects.arena.remove(object) else { return };
        objects.directory.list(object, &identity, false);
        self.sources.note_removal(&identity);
        let Identity { id, parent, owner, .. } = identity;
        objects.dormant.remove(&object);
        objects.log.note(object);
        objects.all.remove(&object);
        if objects.by_id.get(&id) == Some(&object) {
            objects.by_id.remove(&id);
        }
        if let Some(owned) = owner.and_then(|owner| objects.owned.get_mut(&owner)) {
            owned.objects.remove(&object);
        }
        if let Some(parent) = parent.and_then(|parent| objects.identity_mut(parent)) {
            parent.children.remove(&object);
        }
    }

    pub(crate) fn rename(&mut self, object: Object, name: Arc<str>) {
        self.tell(|| Change::Named { object: object.0, name: name.to_string() });
        let is_dormant = !self.objects.is_awake(object);
        // The directory lists it under its name while it is awake.
        self.objects.set_dormant(object, true);
        if let Some(identity) = self.objects.identity_mut(object) {
            identity.name = name;
        }
        self.objects.set_dormant(object, is_dormant);
    }

    /// An object's lasting id.
    pub fn id(&self, object: Object) -> Option<&str> {
        self.objects.identity(object).map(|identity| &*identity.id)
    }

    /// An object's name.
    pub fn name(&self, object: Object) -> Option<&str> {
        self.objects.identity(object).map(|identity| &*identity.name)
    }

    /// Keeps a value of the game's own with an object, one per type.
    pub fn set_data<T: Send + Sync + 'static>(&mut self, object: Object, value: T) {
        self.objects.insert_part(object, GameData(value));
    }

    /// The value of this type that the game keeps with an object.
    pub fn data<T: Send + Sync + 'static>(&self, object: Object) -> Option<&T> {
        self.objects.part(object).map(|data: &GameData<T>| &data.0)
    }

    /// The same, to change it.
    pub fn data_mut<T: Send + Sync + 'static>(&mut self, object: Object) -> Option<&mut T> {
        self.objects.part_mut(object).map(|data: &mut GameData<T>| &mut data.0)
    }
}
