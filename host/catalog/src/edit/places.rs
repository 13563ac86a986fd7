//! Sources and other folders of mods, and installing what has come from a source.

use std::collections::HashSet;
use std::path::Path;

use super::{Draft, Staging};
use crate::text::{fold, suggestion};
use crate::{Fetched, Manifest, Problem, Row, Source};

impl Draft<'_> {
    pub(super) fn add_source(&mut self, source: &Source) -> Result<(), Problem> {
        let name = &source.name;
        if self.listing.sources().iter().any(|it| fold(&it.name) == fold(name)) {
            let problem = Problem::new(format!("there is already a source `{name}`"));
            return Err(problem.help("choose another name, or remove that one first"));
        }
        self.state.sources.push(source.clone());
        self.note(format!("Added the source {name}."));
        Ok(())
    }

    pub(super) fn remove_source(&mut self, name: &str) -> Result<(), Problem> {
        let all = self.listing.sources();
        match all.iter().find(|it| fold(&it.name) == fold(name)) {
            Some(source) if source.is_games => {
                Err(Problem::new(format!("{name} is the game's own source")))
            }
            Some(source) => {
                self.state.sources.retain(|it| it != source);
                self.note(format!("Removed the source {name}. Its mods stay, and get no updates."));
                Ok(())
            }
            None => {
                let similar = suggestion(name, all.iter().map(|it| &*it.name));
                Err(Problem::new(format!("there is no source `{name}`{similar}")))
            }
        }
    }

    pub(super) fn add_folder(&mut self, typed: &Path) -> Result<(), Problem> {
        typed.read_dir().map_err(Problem::cannot("read", typed))?;
        let folder = std::path::absolute(typed).map_err(Problem::cannot("read", typed))?;
        if folder.join("mod.json").exists() {
            return Err(
                Problem::new("that folder is one mod").help("name the folder that it lies in")
            );
        } else if self.reading.home.overlaps(&folder) {
            return Err(Problem::new("that folder and the game's home lie within each other"));
        }
        self.note(format!("The mods in {} are listed, and never changed.", folder.display()));
        self.state.folders.insert(folder);
        Ok(())
    }

    pub(super) fn remove_folder(&mut self, typed: &Path) -> Result<(), Problem> {
        let folder = std::path::absolute(typed).unwrap_or_default();
        if !self.state.folders.remove(&folder) {
            return Err(Problem::new(format!(
                "you have not added the folder {}",
                folder.display()
            )));
        }
        self.note(format!("The mods in {} are no longer listed.", folder.display()));
        Ok(())
    }

    pub(super) fn install_fetched(
        &mut self,
        staging: &Staging,
        fetched: &[Fetched],
        turned_on: &[String],
    ) -> Result<(), Problem> {
        let ids = staging.mods.iter().map(|it| fold(&it.manifest().id));
        if !ids.eq(fetched.iter().map(|it| fold(&it.id))) {
            return Err(Problem::new(
                "nothing was installed: a download is another mod than was offered",
            ));
        }
        let enabled =
            self.listing.rows().iter().filter(|it| it.is_enabled()).map(|it| fold(it.id()));
        let on = HashSet::<_>::from_iter(enabled.chain(turned_on.iter().map(|it| fold(it))));
        let mut for_all = Vec::new();
        for (files, Fetched { id, key, is_for_profile, .. }) in staging.mods.iter().zip(fetched) {
            self.state.fetched.insert(files.sha256()?, key.clone());
            if *is_for_profile {
                self.put_aside(files);
                self.keep_build(files.stamp())?;
            } else {
                self.state.origins.insert(fold(id), key.clone());
                for_all.push(files);
            }
        }
        self.install_all(&for_all)?;
        let touched = HashSet::<_>::from_iter(
            fetched.iter().map(|it| &it.id).chain(turned_on).map(|it| fold(it)),
        );
        let listing = self.listing;
        for entry in self.active()?.mods.iter_mut().filter(|it| touched.contains(&fold(&it.id))) {
            entry.agreed =
                listing.get(&entry.id).map(Row::capabilities_to_agree).unwrap_or_default();
            (entry.enabled, entry.new) = (on.contains(&fold(&entry.id)), false);
        }
        let manifest = |id: &str| {
            let mut staged = staging.mods.iter().map(|it| it.manifest());
            staged.find(|it| fold(&it.id) == id).or_else(|| listing.get(id)?.manifest())
        };
        self.put_needs_first(&touched, manifest)
    }

    /// Mends only what concerns these mods, since the rest of the order is the player's.
    fn put_needs_first<'m>(
        &mut self,
        touched: &HashSet<String>,
        manifest: impl Fn(&str) -> Option<&'m Manifest>,
    ) -> Result<(), Problem> {
        let (entries, mut touched) = (&mut self.active()?.mods, touched.clone());
        let mut ids = Vec::from_iter(entries.iter().map(|it| fold(&it.id)));
        // Mods that need each other would go round for ever.
        let (mut place, mut moves_left) = (0, ids.len() * 8);
        while let Some(id) = ids.get(place) {
            let needs =
                manifest(id).into_iter().flat_map(|it| &it.dependencies).map(|it| fold(&it.0));
            let mut concerned = needs.filter(|it| touched.contains(it) || touched.contains(id));
            match concerned.find_map(|need| ids[place + 1..].iter().position(|it| *it == need)) {
                Some(after) if moves_left > 0 => {
                    entries[place..=place + 1 + after].rotate_right(1);
                    ids[place..=place + 1 + after].rotate_right(1);
                    touched.insert(ids[place].clone());
                    moves_left -= 1;
                }
                _ => place += 1,
            }
        }
        Ok(())
    }
}
