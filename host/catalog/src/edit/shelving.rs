//! Moving mods to the store and back: remove and rollback.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::{Draft, some_of};
use crate::files::Found;
use crate::home::{Entry, Slot, Why, entries};
use crate::naming::named;
use crate::text::{fold, suggestion};
use crate::{Edit, Kept, Problem, Row, Stamp, Version};

impl<'a> Draft<'a> {
    pub(super) fn remove(&mut self, ids: &[String]) -> Result<(), Problem> {
        let ids: Vec<_> = self.rows(ids)?.into_iter().map(Row::id).collect();
        let used = ids.iter().filter_map(|id| self.reading.copies_of(id).first());
        if let Some(found) = used.into_iter().find(|it| self.reading.scan.is_foreign(it)) {
            let problem =
                Problem::new(format!("{} lies in a folder that is only read", named(&found.id)));
            let problem = problem
                .at(found.path.display())
                .help("turn it off, or remove it where it came from");
            return Err(problem.fixed_by(Edit::Disable(vec![found.id.clone()])));
        }
        let copies: Vec<_> = ids.iter().flat_map(|id| self.reading.copies_of(id)).collect();
        let kept = if copies.is_empty() { "" } else { " The files are kept, and can be restored." };
        self.shelve(copies, Why::Removed)?;
        self.active()?;
        let (reading, folded) =
            (self.reading, HashSet::<_>::from_iter(ids.iter().map(|id| fold(id))));
        for name in self.listing.profiles() {
            let is_active = name == self.listing.profile();
            let Ok(Some(profile)) = self.profile(name) else { continue };
            let mut missed = Vec::new();
            for entry in profile.mods.iter_mut().filter(|entry| folded.contains(&fold(&entry.id))) {
                // A copy in another folder takes its place, which the player has not asked for.
                entry.enabled &= !(is_active
                    && reading.copies_of(&entry.id).iter().any(|it| reading.scan.is_foreign(it)));
                // Another profile that has it on should show that it is missing.
                entry.removed |= is_active || !entry.enabled;
                missed.extend((!entry.removed && entry.keeps.is_none()).then(|| entry.id.clone()));
            }
            if !missed.is_empty() && !kept.is_empty() {
                let problem = Problem::new(format!(
                    "the profile {name} uses {}, and will miss that",
                    some_of(&missed)
                ));
                self.done.warnings.push(problem.fixed_by(Edit::Restore(missed)));
            }
        }
        self.note(format!("Removed {}.{kept}", some_of(&ids)));
        Ok(())
    }

    pub(super) fn restore(&mut self, ids: &[String]) -> Result<(), Problem> {
        if let Some(id) = ids.iter().find(|id| !self.reading.copies_of(id).is_empty()) {
            return Err(Problem::new(format!("{id} has not been removed"))
                .help("for its earlier version, roll it back"));
        }
        ids.iter().try_for_each(|id| self.rollback(id, None))?;
        if ids.len() > 1 {
            self.done.notes = vec![format!("Restored {}.", some_of(ids))];
        }
        Ok(())
    }

    pub(super) fn remove_copies(&mut self, id: &str) -> Result<(), Problem> {
        let unused = self.reading.copies_of(self.listing.find(id)?.id()).iter().skip(1);
        self.shelve(unused.collect(), Why::Aside)?;
        self.note(format!(
            "{} is there only once. Any other copy is kept in the store.",
            named(id)
        ));
        Ok(())
    }

    pub(super) fn rollback(&mut self, id: &str, version: Option<&str>) -> Result<(), Problem> {
        if let Some(row) = self.listing.get(id).filter(|it| version.is_none() && it.uses_own_copy())
        {
            return self.keep_earlier(row);
        }
        let chosen = self.choose_kept(id, version, self.reading.copies_of(id).first())?;
        self.bring_back(id, chosen)
    }

    pub(super) fn bring_back_build(&mut self, wanted: &Stamp) -> Result<(), Problem> {
        let is_it = |kept: &&Kept| kept.found.files.as_ref().is_ok_and(|files| wanted.is_of(files));
        let missing = || Problem::new(format!("that build of {wanted} is not kept"));
        let all = self.listing.get(&wanted.id).map_or(self.listing.removed(), Row::kept);
        self.bring_back(&wanted.id, all.iter().find(is_it).ok_or_else(missing)?)
    }

    fn bring_back(&mut self, id: &str, chosen: &'a Kept) -> Result<(), Problem> {
        let installed = self.reading.copies_of(id);
        self.shelve(installed.iter().collect(), Why::Aside)?;
        self.put_in_mods(chosen.id(), chosen.path());
        let profile = self.active()?;
        match profile.entry(id) {
            Some(entry) => (entry.removed, entry.keeps, entry.keeps_sha256) = (false, None, None),
            None => profile.mods.push(Entry::new(chosen.id())),
        }
        let (back, left) = (version_of(chosen.version()), installed.first().map(Found::manifest));
        let name = named(id);
        self.note(match left {
            Some(left) => format!(
                "{name} is back at {back}. Version {} is kept.",
                version_of(left.map(|it| &it.version))
            ),
            None => format!("Restored {name} {back}."),
        });
        if let Some(manifest) = chosen.manifest() {
            self.warn_of_added_capabilities(manifest, left.flatten());
            self.spare_other_profiles(manifest, installed.first());
        }
        Ok(())
    }

    fn choose_kept(
        &self,
        id: &str,
        version: Option<&str>,
        installed: Option<&Found>,
    ) -> Result<&'a Kept, Problem> {
        let row = self.listing.get(id);
        let all = row.map_or(self.listing.removed(), Row::kept);
        let own = || all.iter().filter(|kept| kept.slot.id == fold(id));
        let wanted: Option<Version> = version.map(str::parse).transpose().map_err(Problem::new)?;
        let now = installed.and_then(Found::manifest).map(|manifest| &manifest.version);
        // Not one that the player has already gone back from, so that each rollback goes further.
        // A higher version counts only if it was the very last to leave.
        let is_earlier = |&(place, kept): &(usize, &Kept)| {
            kept.slot.why != Why::Aside && (place == 0 || now.is_none() || kept.version() <= now)
        };
        let lower = || own().filter(|kept| kept.version().is_some() && kept.version() < now);
        let chosen = match &wanted {
            Some(wanted) => {
                let is_that_build =
                    |kept: &&Kept| kept.version().is_some_and(|it| it.cmp_builds(wanted).is_eq());
                let of_any_build = || own().find(|kept| kept.version() == Some(wanted));
                let very_build = own().find(is_that_build);
                very_build.or_else(|| of_any_build().filter(|_| !wanted.names_a_build()))
            }
            None if installed.is_none() => own().next(),
            None => (own().enumerate().find(is_earlier).map(|(_, kept)| kept))
                .or_else(|| lower().min_by_key(|kept| Reverse(kept.version()))),
        };
        chosen.ok_or_else(|| {
            let mut versions = Vec::from_iter(own().map(|kept| version_of(kept.version())));
            versions.dedup();
            let versions = versions.join(", ");
            let what = version.map_or("earlier version".into(), |it| format!("version {it}"));
            match row {
                None if versions.is_empty() => {
                    let known =
                        all.iter().map(Kept::id).chain(self.listing.rows().iter().map(Row::id));
                    Problem::new(format!("there is no mod `{id}`{}", suggestion(id, known)))
                }
                _ if versions.is_empty() => Problem::new(format!("no {what} of {id} is kept")),
                _ => Problem::new(format!("no {what} of {id} is kept"))
                    .help(format!("name one of these: {versions}")),
            }
        })
    }

    /// Moves copies to the store, with the folders around them that hold nothing else.
    /// Of several copies of one mod, the first is the one that was used.
    pub(super) fn shelve(&mut self, mut copies: Vec<&'a Found>, why: Why) -> Result<(), Problem> {
        copies.retain(|it| !self.reading.scan.is_foreign(it));
        let going: HashSet<_> = copies.iter().map(|found| found.shown()).collect();
        // For each folder or zip in `mods/`, the mods that stay in it and the last that leaves.
        let mut holders = HashMap::new();
        for (index, found) in copies.iter().enumerate() {
            let (outermost, neighbours) = self.reading.scan.outermost(found);
            let staying =
                || Vec::from_iter(neighbours.iter().filter(|it| !going.contains(&it.shown())));
            holders.entry(outermost).or_insert_with(|| (staying(), index));
        }
        for (index, found) in copies.iter().enumerate().rev() {
            let (outermost, neighbours) = self.reading.scan.outermost(found);
            let (staying, last) = &holders[outermost];
            if let Some(other) = staying.iter().find(|other| other.path == found.path) {
                return Err(Problem::new(format!(
                    "{} lies in one zip with {}",
                    found.id, other.id
                ))
                .at(found.path.display())
                .help("install that zip first, which unpacks it")
                .fixed_by(Edit::Install(vec![found.path.clone()])));
            }
            let is_alone = neighbours.len() == 1;
            let item = if is_alone { outermost } else { &found.path };
            let was_used = index == 0 || fold(&copies[index - 1].id) != fold(&found.id);
            self.put_in_store(&found.id, item, if was_used { why } else { Why::Aside });
            // What is left of a bundle's folder would look like a broken mod.
            if staying.is_empty() && index == *last && item != outermost {
                self.put_in_store(".bundles", outermost, Why::Aside);
            }
        }
        Ok(())
    }

    pub(super) fn put_in_store(&mut self, id: &str, item: &Path, why: Why) {
        let home = &self.reading.home;
        let slots = home.stores().into_iter().flat_map(|store| entries(&store.join(fold(id))));
        let numbers = slots.filter_map(|it| Slot::number_of(&it));
        let number = numbers.max().unwrap_or(0) + 1 + self.moves.count_of(id);
        self.moves.add(id, item, Slot::place_for(home, id, number, why, item));
    }

    /// The item keeps its name, which may be the mod's id. If that is taken, it gets a folder around it.
    pub(super) fn put_in_mods(&mut self, id: &str, item: &Path) {
        let (mods, name) = (self.reading.home.mods(), item.file_name().unwrap_or_default());
        let mut to = mods.join(name);
        if self.moves.is_taken(&to) {
            let mut wrappers = (2..).map(|number| mods.join(format!("{id} ({number})")));
            to = wrappers.find(|it| !self.moves.is_taken(it)).unwrap_or(mods).join(name);
        }
        self.moves.add(id, item, to);
    }
}

fn version_of(version: Option<&Version>) -> String {
    version.map_or("?".into(), ToString::to_string)
}
