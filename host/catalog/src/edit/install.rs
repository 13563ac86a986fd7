//! Installing and updating.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::{Draft, Staging};
use crate::files::Found;
use crate::home::{Entry, Why};
use crate::naming::named;
use crate::text::fold;
use crate::{Edit, Manifest, ModFiles, Problem, order};

impl Draft<'_> {
    pub(super) fn install(&mut self, staging: &Staging, takes_older: bool) -> Result<(), Problem> {
        let reading = self.reading;
        let copies = |files: &ModFiles| reading.copies_of(&files.manifest().id);
        let mut mods = Vec::new();
        self.done.warnings.extend(staging.warnings.iter().cloned());
        for (files, bundle) in staging.mods.iter().zip(&staging.bundles) {
            let bundle = bundle.as_ref().filter(|_| !takes_older);
            match bundle.and_then(|bundle| why_left_out(files, copies(files), bundle)) {
                Some(warning) => self.done.warnings.push(warning),
                None => mods.push(files),
            }
        }
        self.install_all(&mods)
    }

    pub(super) fn install_all(&mut self, mods: &[&Arc<ModFiles>]) -> Result<(), Problem> {
        let reading = self.reading;
        let copies = |files: &ModFiles| reading.copies_of(&files.manifest().id);
        let is_changed: Vec<_> = mods.iter().map(|it| !is_installed(it, copies(it))).collect();
        let changed = mods.iter().zip(&is_changed).filter(|it| *it.1);
        self.shelve(changed.flat_map(|it| copies(it.0)).collect(), Why::Replaced)?;
        let listed: HashMap<_, usize> =
            self.active()?.mods.iter().map(|it| fold(&it.id)).zip(0..).collect();
        let manifests: Vec<_> =
            mods.iter().map(|it| Some((&*it.manifest().id, Some(it.manifest())))).collect();
        for place in order::sort(&manifests).0 {
            let files = mods[place];
            let (manifest, earlier) = (files.manifest(), copies(files).first());
            let Manifest { id, version, .. } = manifest;
            if is_changed[place] {
                self.put_in_mods(id, files.path());
                self.announce(manifest, earlier);
                self.spare_other_profiles(manifest, earlier);
            } else {
                self.note(format!("{} {version} is already installed.", named(id)));
            }
            let entries = &mut self.active()?.mods;
            let entry: &mut Entry = match listed.get(&fold(id)) {
                Some(&place) => &mut entries[place],
                None => entries.push_mut(Entry::new(id)),
            };
            // An update leaves the player's choice as it is.
            entry.enabled |= entry.new || earlier.is_none();
            (entry.new, entry.removed, entry.keeps_sha256) = (false, false, None);
            if let Some(kept) = entry.keeps.take() {
                self.note(format!("This profile no longer keeps {} at {kept}.", named(id)));
            }
        }
        Ok(())
    }

    pub(super) fn announce(&mut self, manifest: &Manifest, earlier: Option<&Found>) {
        let Manifest { id, version, capabilities, .. } = manifest;
        let (id, old) = (named(id), earlier.and_then(Found::manifest));
        self.note(match (earlier, old) {
            (None, _) if capabilities.is_empty() => format!("Installed {id} {version}."),
            (None, _) => format!(
                "Installed {id} {version}, with the capabilities: {}.",
                capabilities.join(", ")
            ),
            (Some(earlier), _) if self.reading.scan.is_foreign(earlier) => {
                format!(
                    "Installed {id} {version}, which is used in place of the one in another folder."
                )
            }
            (_, Some(old)) if old.version < *version => {
                format!("Updated {id} from {}, which is kept, to {version}.", old.version)
            }
            (_, Some(old)) => {
                format!("Replaced {id} {}, which is kept, with {version}.", old.version)
            }
            (_, None) => format!("Replaced the broken {id}, which is kept, with {version}."),
        });
        self.warn_of_added_capabilities(manifest, old);
    }

    pub(super) fn warn_of_added_capabilities(
        &mut self,
        manifest: &Manifest,
        old: Option<&Manifest>,
    ) {
        let added = old.map(|old| manifest.capabilities_beyond(old)).unwrap_or_default();
        if !added.is_empty() {
            let Manifest { id, version, .. } = manifest;
            self.done.warnings.push(Problem::new(format!(
                "{} {version} adds the capabilities: {}",
                named(id),
                added.join(", ")
            )));
        }
    }
}

/// A bundle carries what its mod needed at the time. The player has asked for that mod, and not to go back.
fn why_left_out(files: &ModFiles, copies: &[Found], bundle: &Path) -> Option<Problem> {
    let Manifest { id, version, .. } = files.manifest();
    let installed = &copies.first()?.manifest()?.version;
    (installed > version).then(|| {
        Problem::new(format!("{id} {installed} stays, since the bundle has the older {version}"))
            .fixed_by(Edit::InstallWithOlder(vec![bundle.to_owned()]))
    })
}

/// Whether these very files are there already, unpacked and only once.
fn is_installed(files: &ModFiles, copies: &[Found]) -> bool {
    let [only @ Found { files: Ok(installed), .. }] = copies else { return false };
    !only.is_zipped()
        && installed.manifest().text() == files.manifest().text()
        && installed.sha256().is_ok_and(|hash| Ok(hash) == files.sha256())
}
