//! A profile: the player's choice of mods, their order and their settings.

use std::collections::{HashMap, HashSet};
use std::ops::Not;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Scan;
use super::stored::Document;
use crate::text::fold;
use crate::{JsonFile, Problem, Runtime, Stamp, order};

#[derive(Clone, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(expecting = "an object with a list of `mods`")]
pub struct Profile {
    /// Only in an export.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runtime: Option<Runtime>,
    pub mods: Vec<Entry>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(expecting = "an object with `id` and `enabled`")]
pub struct Entry {
    pub id: String,
    pub enabled: bool,
    /// The player has not decided on it yet.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub new: bool,
    /// The player removed it, so it has no row. It keeps its place, should it return.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub removed: bool,
    /// In an export, and after an import until that version is installed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    /// The version that this profile uses, whichever is installed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keeps: Option<String>,
    /// The hash of that build, since another may have the same version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keeps_sha256: Option<String>,
    /// The capabilities that a mod of another folder had as the player turned it on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub agreed: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The title of the group that it is the first of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub separator: Option<String>,
    /// Also those that the mod no longer has, or that no longer fit: a rollback wants them.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub settings: Map<String, Value>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl Document for Profile {
    fn check(&self, file: &JsonFile) -> Result<(), Problem> {
        let mut seen = HashSet::with_capacity(self.mods.len());
        let Some(second) = self.mods.iter().position(|it| !seen.insert(fold(&it.id))) else {
            return Ok(());
        };
        let message = format!("`{}` is listed twice", self.mods[second].id);
        Err(file.problem(&["mods", &second.to_string(), "id"], message))
    }
}

impl Entry {
    pub fn new(id: &str) -> Self {
        Self { id: id.to_owned(), new: true, ..Self::default() }
    }

    /// Has the profile use this build. With none, it uses the installed one.
    pub fn keep(&mut self, build: Option<Stamp>) {
        (self.keeps, self.keeps_sha256) = build.map(|it| (it.version, it.sha256)).unzip();
        (self.version, self.sha256) = (None, None);
    }

    fn revert(&mut self, before: &Self, after: &Self) {
        if before.agreed != after.agreed {
            self.agreed.clone_from(&before.agreed);
        }
        let flags = [
            (&mut self.enabled, before.enabled, after.enabled),
            (&mut self.new, before.new, after.new),
            (&mut self.removed, before.removed, after.removed),
        ];
        flags.into_iter().filter(|it| it.1 != it.2).for_each(|(now, before, _)| *now = before);
        let texts = [
            (&mut self.version, &before.version, &after.version),
            (&mut self.keeps, &before.keeps, &after.keeps),
            (&mut self.keeps_sha256, &before.keeps_sha256, &after.keeps_sha256),
            (&mut self.note, &before.note, &after.note),
            (&mut self.separator, &before.separator, &after.separator),
        ];
        texts
            .into_iter()
            .filter(|it| it.1 != it.2)
            .for_each(|(now, before, _)| now.clone_from(before));
        self.settings.retain(|name, _| {
            before.settings.contains_key(name) || !after.settings.contains_key(name)
        });
        let changed =
            before.settings.iter().filter(|(name, old)| after.settings.get(*name) != Some(old));
        self.settings.extend(changed.map(|(name, old)| (name.clone(), old.clone())));
    }
}

impl Profile {
    /// With each of its mods that is installed spelt as that is, and asking for no version that it has.
    pub fn completed_among_own(mut self, scan: &Scan) -> Self {
        for entry in &mut self.mods {
            let Some([used, ..]) = scan.copies.get(&fold(&entry.id)).map(Vec::as_slice) else {
                continue;
            };
            entry.id.clone_from(&used.id);
            entry.removed = false;
            let installed = used.manifest().map(|it| &it.version);
            if entry.version.as_ref().is_none_or(|it| it.parse().ok().as_ref() == installed) {
                (entry.version, entry.sha256) = (None, None);
            }
        }
        self
    }

    /// With an entry for each installed mod too. Those that it lacked come last, after what they need.
    pub fn completed(&self, scan: &Scan) -> Self {
        let (mut profile, listed) =
            (self.clone().completed_among_own(scan), HashSet::<_>::from_iter(self.ids().map(fold)));
        let unlisted = scan.copies.iter().filter(|(id, _)| !listed.contains(*id));
        let newcomers: Vec<_> =
            unlisted.map(|(_, it)| Some((&*it[0].id, it[0].manifest()))).collect();
        let sorted = order::sort(&newcomers).0.into_iter().filter_map(|place| newcomers[place]);
        profile.mods.extend(sorted.map(|(id, _)| Entry::new(id)));
        profile
    }

    pub fn entry(&mut self, id: &str) -> Option<&mut Entry> {
        let id = fold(id);
        self.mods.iter_mut().find(|entry| fold(&entry.id) == id)
    }

    /// For mods that are about to move. A separator goes along only with the whole of its group.
    pub fn leave_separators_behind(&mut self, moving: &HashSet<&str>) {
        for group in self.mods.chunk_by_mut(|_, next| next.separator.is_none()) {
            if let Some(staying) =
                group.iter().position(|it| !it.removed && !moving.contains(&*it.id))
            {
                group[staying].separator = group[0].separator.take();
            }
        }
    }

    /// Puts these mods in this order, in the places that they have among the others.
    pub fn arrange<'a>(&mut self, ids: impl IntoIterator<Item = &'a str>) {
        let ranks: HashMap<String, usize> = ids.into_iter().map(fold).zip(0..).collect();
        let rank = |entry: &Entry| ranks.get(&fold(&entry.id)).copied();
        let mut named: Vec<Entry> =
            self.mods.iter().filter(|it| rank(it).is_some()).cloned().collect();
        named.sort_by_cached_key(rank);
        self.mods
            .iter_mut()
            .filter(|it| rank(it).is_some())
            .zip(named)
            .for_each(|(place, entry)| *place = entry);
    }

    /// Takes back the change from `before` to `after`, and leaves any other. Returns false, and
    /// does nothing, if that is a change of order and the order has changed again since.
    pub fn revert(&mut self, before: &Self, after: &Self) -> bool {
        let all = [&*self, before, after].map(|it| Vec::from_iter(it.ids().map(fold)));
        let sets = all.each_ref().map(HashSet::<&String>::from_iter);
        let is_shared = |id: &&String| sets.iter().all(|set| set.contains(id));
        let [order, old_order, new_order] =
            all.each_ref().map(|ids| Vec::from_iter(ids.iter().filter(is_shared)));
        let is_reordered = old_order != new_order;
        if is_reordered && order != new_order {
            return false;
        }
        let [mut old, new] = [before, after]
            .map(|it| HashMap::<_, _>::from_iter(it.mods.iter().map(|it| (fold(&it.id), it))));
        self.mods.retain_mut(|entry| {
            let id = fold(&entry.id);
            match (old.remove(&id), new.get(&id)) {
                (Some(old), Some(new)) => entry.revert(old, new),
                (Some(old), None) => *entry = old.clone(),
                (None, added) => return added.is_none(),
            }
            true
        });
        let is_gone = |entry: &&Entry| {
            old.contains_key(&fold(&entry.id)) && !new.contains_key(&fold(&entry.id))
        };
        self.mods.extend(before.mods.iter().filter(is_gone).cloned());
        if before.runtime != after.runtime {
            self.runtime = before.runtime;
        }
        if is_reordered {
            self.arrange(before.ids());
        }
        true
    }

    fn ids(&self) -> impl Iterator<Item = &str> {
        self.mods.iter().map(|entry| entry.id.as_str())
    }
}
