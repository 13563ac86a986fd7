//! What a host keeps of a mod between its loads, whether or not the mod is there: its data, and
//! what other versions of it last had, so that an update can be undone.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use towbar_catalog::{Stamp, Version};

use crate::call::Attached;

/// How many other versions' states are kept.
const OTHER_VERSIONS: usize = 4;

#[derive(Clone, Deserialize, Serialize)]
pub struct KeptState {
    /// Of the last build that was in the world.
    pub stamp: Stamp,
    /// The version whose `save` gave it, and what that gave.
    pub data: Option<(String, ByteBuf)>,
    #[serde(with = "serde_bytes")]
    pub random: [u8; 32],
    /// All the play that has gone into it, in any version.
    #[serde(default)]
    pub ticks_played: u64,
    /// How much of that came after the data was given.
    #[serde(default)]
    pub ticks_unsaved: u64,
    /// How often the time between its checkpoints is doubled, for what they cost.
    #[serde(default)]
    pub checkpoint_doublings: u8,
    /// What it keeps on lasting objects. The host has that of the present version elsewhere.
    #[serde(default, skip_serializing_if = "Attached::is_empty")]
    pub attached: Attached,
    /// The one that was in the world last comes first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_versions: Vec<Self>,
    /// Whether no load of the mod has been in the world since this was read from a save.
    #[serde(skip)]
    pub is_from_save: bool,
}

/// A mod is about to take over from another version of itself.
#[doc(hidden)]
pub struct VersionChange {
    /// The version whose state is put aside.
    pub left: String,
    /// The version whose state comes back in its place, if any does.
    pub resumed: Option<String>,
    /// The versions whose states lie aside afterwards.
    pub kept: Vec<String>,
}

impl KeptState {
    pub fn new(stamp: Stamp, random: [u8; 32]) -> Self {
        let (data, ticks_played, ticks_unsaved, checkpoint_doublings) = Default::default();
        let (other_versions, is_from_save) = Default::default();
        Self {
            stamp,
            data,
            random,
            ticks_played,
            ticks_unsaved,
            checkpoint_doublings,
            attached: Attached::new(),
            other_versions,
            is_from_save,
        }
    }

    /// The version that really gave the data. An update that faults at once has given none.
    pub fn author(&self) -> Option<Version> {
        self.data.as_ref().map_or(&self.stamp.version, |(version, _)| version).parse().ok()
    }

    fn all(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.other_versions)
    }

    /// The state that a version goes on from, if that is not the latest. It takes the last one that
    /// is not from a later version, unless its own has more play in it: then going back was a mistake.
    pub fn resumed_by(&self, own: &Version) -> Option<&Self> {
        let compared = |it: &Self| Some(it.stamp.version.parse::<Version>().ok()?.cmp_builds(own));
        let last = self.all().find(|it| compared(it).is_some_and(|order| order.is_le()))?;
        let exact = self.all().find(|it| compared(it).is_some_and(|order| order.is_eq()));
        let chosen = exact.filter(|it| it.ticks_played > last.ticks_played).unwrap_or(last);
        (!std::ptr::eq(chosen, self)).then_some(chosen)
    }

    fn put_aside_by(&self, own: &Version) -> impl Iterator<Item = &Self> {
        let own = own.to_string();
        self.all().filter(move |it| it.stamp.version != own).take(OTHER_VERSIONS)
    }

    pub fn change_to(&self, own: &Version) -> Option<VersionChange> {
        let version = |it: &Self| it.stamp.version.clone();
        (self.stamp.version != own.to_string()).then(|| VersionChange {
            left: version(self),
            resumed: self.resumed_by(own).map(version),
            kept: self.put_aside_by(own).map(version).collect(),
        })
    }

    /// The same, once the build `stamp` of the version `own` is in the world.
    pub fn taken_over(&self, stamp: Stamp, own: &Version) -> Self {
        let source = self.resumed_by(own).unwrap_or(self).alone();
        let other_versions = self.put_aside_by(own).map(Self::alone).collect();
        Self { stamp, other_versions, is_from_save: false, ..source }
    }

    fn alone(&self) -> Self {
        Self {
            stamp: self.stamp.clone(),
            data: self.data.clone(),
            attached: self.attached.clone(),
            other_versions: Vec::new(),
            ..*self
        }
    }
}
