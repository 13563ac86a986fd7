//! Making, naming, sharing and deleting profiles.

use std::path::Path;

use rayon::prelude::*;

use super::Draft;
use crate::files::names::check_title;
use crate::files::unused_path;
use crate::home::{Entry, Profile, Stored, to_text};
use crate::reading::Reading;
use crate::text::{fold, suggestion};
use crate::{Edit, Problem, Version, limits, write_atomically};

impl Reading {
    /// The profile that a player means, in any letter case.
    fn profile_named(&self, typed: &str) -> Result<&str, Problem> {
        let names = || self.snapshot.profiles.iter().map(String::as_str);
        let found = names()
            .find(|it| *it == typed)
            .or_else(|| names().find(|it| fold(it) == fold(typed.trim())));
        found.ok_or_else(|| {
            Problem::new(format!("there is no profile `{typed}`{}", suggestion(typed, names())))
        })
    }
}

impl Draft<'_> {
    /// `renamed` is a profile whose name is free, since it is giving it up.
    fn add_profile(
        &mut self,
        name: &str,
        profile: Profile,
        renamed: Option<&str>,
    ) -> Result<(), Problem> {
        check_title(name, limits::ID_LENGTH)
            .map_err(|why| Problem::new(format!("the name `{name}` {why}")))?;
        if let Some(taken) = self.reading.profile_named(name).ok().filter(|it| Some(*it) != renamed)
        {
            return Err(Problem::new(format!("there is already a profile `{taken}`")));
        }
        *self.profile(name)? = Some(profile);
        Ok(())
    }

    pub(super) fn create_profile(&mut self, name: &str) -> Result<(), Problem> {
        let mut profile = Profile::default();
        let installed = self.listing.rows().iter().filter(|row| row.path().is_some());
        profile.mods.extend(installed.map(|row| Entry::new(row.id())));
        profile.mods.iter_mut().for_each(|entry| entry.new = false);
        self.add_profile(name.trim(), profile, None)?;
        self.note(format!("Created the profile {}, with every mod off.", name.trim()));
        Ok(())
    }

    pub(super) fn copy_profile(&mut self, from: &str, to: &str) -> Result<(), Problem> {
        let (from, to) = (self.reading.profile_named(from)?, to.trim());
        let profile = self.profile(from)?.clone().unwrap_or_default();
        self.add_profile(to, profile, None)?;
        self.note(format!("Copied the profile {from} to {to}."));
        Ok(())
    }

    pub(super) fn rename_profile(&mut self, from: &str, to: &str) -> Result<(), Problem> {
        let (from, to) = (self.reading.profile_named(from)?, to.trim());
        let profile = self.profile(from)?.take().unwrap_or_default();
        self.add_profile(to, profile, Some(from))?;
        if from == self.listing.profile() {
            self.state.profile = to.to_owned();
        }
        self.note(format!("Renamed the profile {from} to {to}."));
        Ok(())
    }

    pub(super) fn switch_profile(&mut self, name: &str) -> Result<(), Problem> {
        let name = self.reading.profile_named(name)?;
        self.profile(name)?;
        self.state.profile = name.to_owned();
        self.note(format!("The active profile is {name}."));
        Ok(())
    }

    pub(super) fn delete_profile(&mut self, name: &str) -> Result<(), Problem> {
        let name = self.reading.profile_named(name)?;
        if fold(name) == fold(&self.state.profile) {
            return Err(Problem::new(format!("{name} is the active profile"))
                .help("switch to another one first"));
        }
        let mut profile = self.profile(name)?.take().unwrap_or_default();
        profile.name = Some(name.to_owned());
        let folder = self.reading.home.store().join(".profiles");
        let kept = unused_path(|number| folder.join(format!("{name}-{number}.json")));
        write_atomically(&kept, to_text(&profile)?)?;
        self.note(format!(
            "Deleted the profile {name}. To get it back, import {}.",
            kept.display()
        ));
        Ok(())
    }

    pub(super) fn import_profile(
        &mut self,
        file: &Path,
        name: Option<&str>,
    ) -> Result<(), Problem> {
        let mut profile = Stored::<Profile>::read(file)
            .map_err(|cause| Problem::from(cause).within("this cannot be imported as a profile"))?;
        let own = profile.name.take().filter(|it| check_title(it, limits::ID_LENGTH - 4).is_ok());
        let own = own.unwrap_or_else(|| file.file_stem().unwrap_or_default().display().to_string());
        let numbered = (2..).map(|number| format!("{own} {number}"));
        let free = || {
            [own.clone()]
                .into_iter()
                .chain(numbered)
                .find(|it| self.reading.profile_named(it).is_err())
        };
        let name = name.map(|it| it.trim().to_owned()).or_else(free).unwrap_or_default();
        let listed = profile.mods.par_iter().filter(|entry| !entry.removed);
        self.done.warnings = listed.filter_map(|entry| difference(self.reading, entry)).collect();
        self.add_profile(&name, profile, None)?;
        self.note(match self.done.warnings.len() {
            0 => format!("Imported the profile {name}. Every mod in it is here."),
            count => {
                format!("Imported the profile {name}. Mods that are missing or differ: {count}.")
            }
        });
        self.note("Switch to it to play with it.".into());
        Ok(())
    }
}

/// How what is installed differs from what an export pinned.
fn difference(reading: &Reading, entry: &Entry) -> Option<Problem> {
    let (id, pinned) = (&entry.id, entry.version.as_deref());
    let wanted = format!("{id}{}", pinned.map(|it| format!(" {it}")).unwrap_or_default());
    let off = if entry.enabled { "" } else { " (it is off in this profile)" };
    let Some(found) = reading.copies_of(id).first() else {
        return Some(Problem::new(format!("{wanted} is missing{off}")).help(match entry.enabled {
            true => "install it; its place and settings are kept",
            false => "you need not install it, which would turn it on",
        }));
    };
    let files = match &found.files {
        Ok(files) => files,
        Err(problem) => return Some(problem.clone().within(format!("{id} is broken here"))),
    };
    let version = &files.manifest().version;
    if let Some(pinned) = pinned.filter(|it| it.parse::<Version>().as_ref() != Ok(version)) {
        let problem =
            Problem::new(format!("{id} differs: it is at {version} here, not {pinned}{off}"));
        let slots = reading.snapshot.slots.iter().filter(|slot| slot.id == fold(id));
        return Some(
            match slots
                .flat_map(crate::Kept::all_in)
                .any(|it| it.version() == pinned.parse().ok().as_ref())
            {
                true => problem
                    .help("bring that version back")
                    .fixed_by(Edit::Rollback { id: id.clone(), version: Some(pinned.into()) }),
                false => problem.help(format!("install {wanted}")),
            },
        );
    }
    let pinned = entry.sha256.as_ref()?;
    let differs = !files.sha256().is_ok_and(|hash| hash.eq_ignore_ascii_case(pinned));
    differs.then(|| {
        Problem::new(format!("{wanted} differs: its files have another hash here{off}"))
            .help("install it again")
    })
}

pub fn export(reading: &Reading, name: &str) -> Result<String, Problem> {
    let name = reading.profile_named(name)?;
    let stored = Stored::<Profile>::load(&reading.home.profile(name));
    stored.refusal.map_or(Ok(()), Err)?;
    let mut profile = stored.value.completed(&reading.scan);
    profile.name = Some(name.to_owned());
    profile.mods.retain(|entry| !entry.removed);
    profile.mods.par_iter_mut().try_for_each(|entry| {
        if let Some(Ok(files)) = reading.copies_of(&entry.id).first().map(|found| &found.files) {
            entry.version = Some(files.manifest().version.to_string());
            entry.sha256 = Some(files.sha256()?);
        }
        entry.new = false;
        Ok::<_, Problem>(())
    })?;
    to_text(&profile)
}
