//! A profile's own version of a mod, which lies in the store, and its notes.

use std::sync::Arc;

use super::{Draft, Staging};
use crate::files::Found;
use crate::home::{Entry, Why};
use crate::naming::named;
use crate::text::fold;
use crate::{Manifest, ModFiles, Problem, Row, Stamp, Version, limits};

impl Draft<'_> {
    fn entry(&mut self, id: &str) -> Result<&mut Entry, Problem> {
        self.listing.find(id)?;
        self.active()?.entry(id).ok_or_else(|| Problem::new(format!("there is no mod `{id}`")))
    }

    /// `staging` has a copy of the mod if that lies in another folder, where it may change at any time.
    pub(super) fn keep_version(
        &mut self,
        id: &str,
        version: Option<&str>,
        staging: Option<&Staging>,
    ) -> Result<(), Problem> {
        let Some(version) = version else {
            self.entry(id)?.keep(None);
            self.note(format!("This profile uses whichever {} is installed.", named(id)));
            return Ok(());
        };
        if let Some(copy) =
            staging.and_then(|it| it.mods.iter().find(|it| fold(&it.manifest().id) == fold(id)))
        {
            self.put_aside(copy);
            return self.keep_build(copy.stamp());
        }
        let wanted: Version = version.parse().map_err(Problem::new)?;
        let here = self
            .reading
            .copies_of(id)
            .first()
            .cloned()
            .into_iter()
            .chain(self.reading.kept(id, &wanted));
        let mut all = self
            .listing
            .find(id)?
            .files()
            .cloned()
            .into_iter()
            .chain(here.filter_map(|it| it.files.ok()));
        let files = all.find(|it| it.manifest().version == wanted);
        self.keep_build(
            files
                .ok_or_else(|| {
                    Problem::new(format!("no version {version} of {} is here", named(id)))
                })?
                .stamp(),
        )
    }

    pub(super) fn keep_build(&mut self, build: Stamp) -> Result<(), Problem> {
        self.note(format!("This profile keeps {} at {}.", named(&build.id), build.version));
        self.entry(&build.id.clone()).map(|entry| entry.keep(Some(build)))
    }

    /// A rollback in a profile that has its own copy, which leaves the other profiles alone.
    pub(super) fn keep_earlier(&mut self, row: &Row) -> Result<(), Problem> {
        let stored = row.kept().iter().rev().flat_map(|it| &it.found.files);
        let earlier = stored
            .chain(&row.installed)
            .filter(|it| row.manifest().is_some_and(|now| it.manifest().version < now.version));
        match earlier.max_by_key(|it| &it.manifest().version) {
            Some(files) if row.installed.as_ref().is_some_and(|it| Arc::ptr_eq(it, files)) => {
                self.keep_version(row.id(), None, None)
            }
            Some(files) => self.keep_build(files.stamp()),
            None => Err(Problem::new(format!("no earlier version of {} is kept", named(row.id())))),
        }
    }

    /// Puts a mod that has been unpacked in the store, unless that has this build.
    pub(super) fn put_aside(&mut self, files: &ModFiles) {
        let (Manifest { id, version, .. }, build) = (files.manifest(), files.stamp());
        if !self.reading.kept(id, version).iter().flat_map(|it| &it.files).any(|it| build.is_of(it))
        {
            self.put_in_store(id, files.path(), Why::Aside);
        }
    }

    /// Each other profile in which a mod needs the version that leaves keeps that.
    pub(super) fn spare_other_profiles(&mut self, new: &Manifest, old: Option<&Found>) {
        let reading = self.reading;
        let Some(Ok(files)) = old.filter(|it| !reading.scan.is_foreign(it)).map(|it| &it.files)
        else {
            return;
        };
        let old = files.manifest();
        let is_lost = |(id, range): &(String, crate::VersionRange)| {
            fold(id) == fold(&new.id)
                && range.contains(&old.version)
                && !range.contains(&new.version)
        };
        for name in self.listing.profiles().iter().filter(|it| **it != reading.snapshot.active) {
            let Ok(Some(profile)) = self.profile(name) else { continue };
            let mut used =
                profile.mods.iter().filter(|it| it.enabled).filter_map(|it| reading.copy_for(it));
            let would_break =
                used.any(|it| it.manifest().is_some_and(|it| it.dependencies.iter().any(is_lost)));
            if let Some(entry) =
                profile.entry(&new.id).filter(|it| would_break && it.keeps.is_none())
            {
                entry.keep(Some(files.stamp()));
                self.note(format!(
                    "The profile {name} keeps {}, which a mod there needs.",
                    old.version
                ));
            }
        }
    }

    pub(super) fn annotate(
        &mut self,
        id: &str,
        text: Option<&str>,
        field: fn(&mut Entry) -> &mut Option<String>,
    ) -> Result<(), Problem> {
        let text = text.map(str::trim).filter(|it| !it.is_empty());
        if text.is_some_and(|it| it.len() > limits::NOTE_BYTES) {
            return Err(Problem::new(format!("that has more than {} bytes", limits::NOTE_BYTES)));
        }
        *field(self.entry(id)?) = text.map(String::from);
        Ok(())
    }
}
