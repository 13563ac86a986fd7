//! Making, naming and deleting profiles.

use super::Draft;
use crate::files::names::check_title;
use crate::files::unused_path;
use crate::home::{Entry, Profile, to_text};
use crate::reading::Reading;
use crate::text::{fold, suggestion};
use crate::{Problem, limits, write_atomically};

impl Reading {
    /// The profile that a player means, in any letter case.
    pub(super) fn profile_named(&self, typed: &str) -> Result<&str, Problem> {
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
    pub(super) fn add_profile(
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
}
