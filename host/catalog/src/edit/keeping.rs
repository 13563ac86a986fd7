//! A profile's own version of a mod, which lies in the store, and its notes.

use super::Draft;
use crate::files::Found;
use crate::home::{Entry, Why};
use crate::naming::named;
use crate::text::fold;
use crate::{Manifest, ModFiles, Problem, Version, limits};

impl Draft<'_> {
    fn entry(&mut self, id: &str) -> Result<&mut Entry, Problem> {
        self.listing.find(id)?;
        self.active()?.entry(id).ok_or_else(|| Problem::new(format!("there is no mod `{id}`")))
    }

    pub(super) fn keep_version(&mut self, id: &str, version: Option<&str>) -> Result<(), Problem> {
        let Some(version) = version else {
            let entry = self.entry(id)?;
            (entry.keeps, entry.version, entry.sha256) = (None, None, None);
            self.note(format!("This profile uses whichever {} is installed.", named(id)));
            return Ok(());
        };
        let wanted: Version = version.parse().map_err(Problem::new)?;
        if !self.reading.has_installed(id, &wanted) && self.reading.kept(id, &wanted).is_none() {
            return Err(Problem::new(format!("no version {version} of {} is here", named(id))));
        }
        self.keep_in_profile(id, version.to_owned())
    }

    pub(super) fn keep_in_profile(&mut self, id: &str, version: String) -> Result<(), Problem> {
        self.note(format!("This profile keeps {} at {version}.", named(id)));
        let entry = self.entry(id)?;
        (entry.keeps, entry.version, entry.sha256) = (Some(version), None, None);
        Ok(())
    }

    /// Puts a mod that has been unpacked in the store, unless that has its version.
    pub(super) fn put_aside(&mut self, files: &ModFiles) {
        let Manifest { id, version, .. } = files.manifest();
        if self.reading.kept(id, version).is_none() {
            self.put_in_store(id, files.path(), Why::Aside);
        }
    }

    /// Each other profile in which a mod needs the version that leaves keeps that.
    pub(super) fn spare_other_profiles(&mut self, new: &Manifest, old: Option<&Found>) {
        let (Some(old), reading) = (old.and_then(Found::manifest), self.reading) else { return };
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
                entry.keeps = Some(old.version.to_string());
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
