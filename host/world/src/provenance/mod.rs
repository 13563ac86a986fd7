//! Where each value came from. What play has changed stays, and all else follows the files of the
//! mods that are there. That one rule serves a load, a reload, and a mod that comes or goes.
//!
//! Nothing is noted as a value is written. An object keeps what it had when it was made or last
//! followed its files, and what differs from that is noted as played before a save or a change of mods.

mod aspects;
mod design;
mod first_format;
mod following;
mod objects;
mod saving;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use towbar::ModIndex;
use towbar::catalog::text::fold;

use crate::objects::Identity;
use crate::scenes::{Key, Sort};
use crate::{Object, World};
pub use aspects::{Aspect, Played};
pub use design::Design;
pub use saving::SavedProvenance;

/// The id under which the level's objects are placed. No object has it.
pub const LEVEL: &str = "";

/// That of one object, on the server.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Provenance {
    /// The id of the [`Placed`] that it is a part of.
    root: Arc<str>,
    #[serde(default, skip_serializing_if = "Played::is_empty")]
    pub played: Played,
    /// What play had changed in components that its files no longer give.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    parked: Vec<Parked>,
    /// Its files no longer have it, so it lies dormant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    withdrawn: Option<LeftWith>,
    #[serde(skip)]
    given: Design,
    /// The mod whose file has added it, or has given it work to do in each tick.
    #[serde(skip)]
    pub supplier: Option<ModIndex>,
}

#[derive(Clone, Deserialize, Serialize)]
struct Parked {
    /// Folded.
    component: String,
    fields: Json,
    left_with: LeftWith,
}

/// The folded ids of the mods that went at the same time. It is purged with the last of them.
type LeftWith = Arc<[String]>;

/// One use of a level, a scene or a blueprint.
#[derive(Clone, Deserialize, Serialize)]
pub struct Placed {
    source: Source,
    /// The ids of its objects that play has removed.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub gone: BTreeSet<Arc<str>>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub enum Source {
    Level,
    /// A further player's copy of the level's avatar.
    Avatar,
    Blueprint(Arc<str>),
    Scene(Arc<str>),
}

/// That of the whole world.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Sources {
    /// By the id of the object at the top.
    placed: BTreeMap<Arc<str>, Placed>,
    /// The folded ids of the mods whose files it last followed.
    mods: BTreeSet<String>,
    /// Those that a save of format 1 had, and whose files have not been seen since. What they
    /// patched passes for played until they are.
    unseen: BTreeSet<String>,
    /// Set until the provenance of a save of format 1 has been worked out.
    is_unknown: bool,
    /// Until then too: the components that play had removed before an object's blueprint lost them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    shed: BTreeMap<Object, BTreeSet<String>>,
}

impl Provenance {
    pub fn new(root: Arc<str>, played: Played, given: Design) -> Box<Self> {
        Box::new(Self { root, played, given, ..Self::default() })
    }

    pub fn is_of_level(&self) -> bool {
        &*self.root == LEVEL
    }
}

impl Identity {
    pub fn is_withdrawn(&self) -> bool {
        self.provenance.as_ref().is_some_and(|it| it.withdrawn.is_some())
    }
}

impl Sources {
    pub fn place(&mut self, root: &str, source: Source) -> &mut Placed {
        let placed = Placed { source, gone: BTreeSet::new() };
        self.placed.entry(root.into()).insert_entry(placed).into_mut()
    }

    /// The blueprints and scenes that have been placed.
    pub fn files(&self) -> BTreeSet<Key> {
        let file = |placed: &Placed| match &placed.source {
            Source::Blueprint(name) => Some((Sort::Blueprint, fold(name))),
            Source::Scene(path) => Some((Sort::Scene, fold(path))),
            Source::Level | Source::Avatar => None,
        };
        self.placed.values().filter_map(file).collect()
    }

    /// So that it does not come back with the next change of mods.
    pub fn note_removal(&mut self, identity: &Identity) {
        let Some(Provenance { root, withdrawn: None, .. }) = identity.provenance.as_deref() else {
            return;
        };
        if *root == identity.id {
            self.placed.remove(root);
        } else if let Some(placed) = self.placed.get_mut(root) {
            placed.gone.insert(identity.id.clone());
        }
    }
}

impl World {
    pub(crate) fn provenance(&self, object: Object) -> Option<&Provenance> {
        self.objects.identity(object)?.provenance.as_deref()
    }

    pub(crate) fn provenance_mut(&mut self, object: Object) -> Option<&mut Provenance> {
        self.objects.identity_mut(object)?.provenance.as_deref_mut()
    }

    /// All that play has changed in an object so far.
    fn played(&self, object: Object) -> Option<Played> {
        let (Provenance { played, given, .. }, own) =
            (self.provenance(object)?, self.design_of(object)?);
        Some(played.clone().with(self.differences(&own, given), &own))
    }

    /// Call it before anything but play changes an object, and [`rebase`](Self::rebase) afterwards.
    pub(crate) fn note_play(&mut self) {
        for object in Vec::from_iter(self.objects.all.iter().copied()) {
            if let Some((played, own)) = self.played(object).zip(self.provenance_mut(object)) {
                own.played = played;
            }
        }
    }

    /// From here on, whatever changes is play.
    pub(crate) fn rebase(&mut self) {
        for object in Vec::from_iter(self.objects.all.iter().copied()) {
            let given = self.provenance(object).and_then(|_| self.design_of(object));
            if let Some((given, own)) = given.zip(self.provenance_mut(object)) {
                own.given = given;
            }
        }
    }

    /// Forgets what was kept for the return of a mod's files. `is_its` tells the mod's own names.
    pub(crate) fn purge_provenance(&mut self, id: &str, is_its: &dyn Fn(&str) -> bool) {
        self.sources.mods.remove(id);
        self.sources.unseen.remove(id);
        let is_over = |left_with: &mut LeftWith| {
            let was_among = left_with.iter().any(|it| it == id);
            *left_with = left_with.iter().filter(|it| *it != id).cloned().collect();
            was_among && left_with.is_empty()
        };
        for object in Vec::from_iter(self.objects.all.iter().copied()) {
            let Some(own) = self.provenance_mut(object) else { continue };
            let dropped =
                Vec::from_iter(own.parked.extract_if(.., |it| is_over(&mut it.left_with)));
            let is_dropped = |name: &str| dropped.iter().any(|it| it.component == name);
            own.played.forget(&|name| is_its(name) || is_dropped(name));
            own.parked.retain(|parked| !is_its(&parked.component));
            let is_doomed = own.withdrawn.as_mut().is_some_and(is_over);
            if is_doomed {
                self.doom_alone(object);
            }
            if !dropped.is_empty() {
                self.scripts.forget_if_unused(object);
            }
        }
    }

    /// What play has put below it stays, where it is.
    fn doom_alone(&mut self, object: Object) {
        for child in Vec::from_iter(self.objects.children(object)) {
            self.set_parent(child, None).ok();
        }
        self.life.doom_quietly([object]);
    }
}
