//! Profiles that go from one home to another, with their mods or without.

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use rayon::prelude::*;
use serde_json::{Map, Value};
use zip::ZipWriter;

use super::{Draft, Staging};
use crate::files::names::{check_title, is_garbled};
use crate::files::{Found, Tree, open_archive};
use crate::home::{Entry, Profile, Stored, to_text};
use crate::naming::named;
use crate::pack_writer::zip_options;
use crate::reading::Reading;
use crate::text::fold;
use crate::{Edit, JsonFile, Plan, Problem, Version, Wanted, limits};

/// What an export with mods has at its top.
const PROFILE: &str = "profile.json";
const MODS: &str = "mods";

/// One mod of a plan, for [`Edit::KeepMods`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedMod {
    id: String,
    version: String,
    settings: Map<String, Value>,
    /// Where a server's copy lies.
    pub(super) download: Option<PathBuf>,
}

impl Edit {
    /// What a player means by a file that they give: an import for a profile with its mods, or else an install.
    pub fn taking(paths: Vec<PathBuf>) -> Self {
        match &paths[..] {
            [only] if has_mods(only) => Self::ImportProfile(only.clone(), None),
            _ => Self::Install(paths),
        }
    }

    /// Makes a profile of the plan that a server has given, and installs the mods that it has sent.
    pub fn keeping(name: &str, plan: &Plan) -> Self {
        let played = plan.entries().iter().filter_map(|entry| {
            let files = entry.found().filter(|it| !it.is_stand_in())?;
            Some(PlayedMod {
                id: entry.id().into(),
                version: files.manifest().version.to_string(),
                settings: entry.settings().chosen(),
                download: entry.storage_home().map(|_| files.path().into()),
            })
        });
        let name = String::from_iter(name.replace([':', '[', ']'], " ").trim().chars().take(50));
        Self::KeepMods(name.trim_end_matches(['.', ' ']).into(), played.collect())
    }
}

/// Whether a file is an export that has any mods.
pub fn has_mods(file: &Path) -> bool {
    open_archive(file)
        .and_then(|it| it.children())
        .is_ok_and(|it| it.contains_key(PROFILE) && it.contains_key(MODS))
}

fn read_export(file: &Path) -> Result<Profile, Problem> {
    let Ok(zip) = open_archive(file) else { return Ok(Stored::read(file)?) };
    let bytes = zip.read(PROFILE, limits::JSON_BYTES).map_err(|it| zip.unreadable(PROFILE, &it))?;
    Ok(Stored::from_json(JsonFile::parse(zip.shown(PROFILE), &bytes)?)?)
}

impl Draft<'_> {
    pub(super) fn import_profile(
        &mut self,
        file: &Path,
        name: Option<&str>,
        staging: Option<&Staging>,
    ) -> Result<(), Problem> {
        let mut profile =
            read_export(file).map_err(|it| it.within("this cannot be imported as a profile"))?;
        let own = profile.name.take().filter(|it| check_title(it, limits::ID_LENGTH - 4).is_ok());
        let own = own.unwrap_or_else(|| file.file_stem().unwrap_or_default().display().to_string());
        let name = name.map_or_else(|| self.free_name(&own), |it| it.trim().to_owned());
        // What a friend has agreed to binds nobody else.
        profile.mods.iter_mut().for_each(|entry| entry.agreed.clear());
        let brought = self.take_mods(&mut profile, staging);
        let listed =
            profile.mods.par_iter().filter(|it| !it.removed && !brought.contains(&fold(&it.id)));
        let differences =
            Vec::from_par_iter(listed.filter_map(|entry| difference(self.reading, entry)));
        let count = differences.len();
        self.done.warnings.extend(differences);
        self.add_profile(&name, profile.completed_among_own(&self.reading.scan), None)?;
        self.note(match count {
            0 => format!("Imported the profile {name}. Every mod in it is here."),
            count => {
                format!("Imported the profile {name}. Mods that are missing or differ: {count}.")
            }
        });
        Ok(())
    }

    pub(super) fn keep_mods(
        &mut self,
        name: &str,
        mods: &[PlayedMod],
        staging: Option<&Staging>,
    ) -> Result<(), Problem> {
        let (mut profile, name) = (Profile::default(), self.free_name(name));
        for PlayedMod { id, version, settings, download } in mods {
            let entry = profile.mods.push_mut(Entry::new(id));
            (entry.enabled, entry.new, entry.settings) = (true, false, settings.clone());
            let is_installed = version.parse().is_ok_and(|it| self.reading.has_installed(id, &it));
            entry.keeps = Some(version.clone()).filter(|_| download.is_none() && !is_installed);
        }
        self.take_mods(&mut profile, staging);
        self.add_profile(&name, profile, None)?;
        self.note(format!("The server's mods are kept as the profile {name}."));
        Ok(())
    }

    fn free_name(&self, own: &str) -> String {
        let mut names =
            [own.to_owned()].into_iter().chain((2..).map(|number| format!("{own} {number}")));
        names.find(|it| self.reading.profile_named(it).is_err()).unwrap_or_default()
    }

    /// None of them replaces a mod of the player's. Returns the folded ids of those that are taken.
    fn take_mods(&mut self, profile: &mut Profile, staging: Option<&Staging>) -> HashSet<String> {
        let mut taken = HashSet::new();
        for files in staging.iter().flat_map(|it| &it.mods) {
            let (id, version) = (&files.manifest().id, &files.manifest().version);
            let (build, installed) = (files.stamp(), self.reading.copies_of(id).first());
            let is_installed =
                installed.is_some_and(|it| it.files.as_ref().is_ok_and(|it| build.is_of(it)));
            let Some(entry) = profile.entry(id).filter(|_| !is_installed) else { continue };
            (entry.version, entry.sha256) = (None, None);
            if self.reading.copies_of(id).is_empty() {
                self.put_in_mods(id, files.path());
                self.announce(files.manifest(), None);
            } else {
                self.put_aside(files);
                entry.keep(Some(build));
                self.warn_of_added_capabilities(
                    files.manifest(),
                    installed.and_then(Found::manifest),
                );
                self.note(format!("Only that profile uses {} {version}.", named(id)));
            }
            taken.insert(fold(id));
        }
        taken
    }
}

/// How what is installed differs from what an export pinned.
fn difference(reading: &Reading, entry: &Entry) -> Option<Problem> {
    let (id, pinned) = (named(&entry.id), entry.version.as_deref());
    let wanted = format!("{id}{}", pinned.map(|it| format!(" {it}")).unwrap_or_default());
    let off = if entry.enabled { "" } else { " (it is off in this profile)" };
    let lacking = || Wanted { version: entry.version.clone(), ..Wanted::new(&entry.id) };
    let Some(found) = reading.copy_for(entry) else {
        let problem = Problem::new(format!("{wanted} is missing{off}"));
        return Some(match entry.enabled {
            true => {
                problem.help("install it; its place and settings are kept").for_lack_of(lacking())
            }
            false => problem.help("you need not install it, which would turn it on"),
        });
    };
    let files = match &found.files {
        Ok(files) => files,
        Err(problem) => return Some(problem.clone().within(format!("{id} is broken here"))),
    };
    let version = &files.manifest().version;
    if let Some(pinned) = pinned.filter(|it| it.parse::<Version>().as_ref() != Ok(version)) {
        let problem =
            Problem::new(format!("{id} differs: it is at {version} here, not {pinned}{off}"));
        return Some(match pinned.parse().ok().and_then(|it| reading.kept(&entry.id, &it).pop()) {
            Some(_) => problem.help("switch to that profile, and have it keep that version"),
            None => problem.help(format!("install {wanted}")).for_lack_of(lacking()),
        });
    }
    let pinned = entry.sha256.as_ref()?;
    let differs = !files.sha256().is_ok_and(|hash| hash.eq_ignore_ascii_case(pinned));
    differs.then(|| {
        Problem::new(format!("{wanted} differs: its files have another hash here{off}"))
            .help("if that matters, ask for the profile with its mods")
    })
}

/// With the files of each mod that is on.
fn exported(reading: &Reading, name: &str) -> Result<(String, Vec<(String, Tree)>), Problem> {
    let name = reading.profile_named(name)?;
    let stored = Stored::<Profile>::load(&reading.home.profile(name));
    stored.refusal.map_or(Ok(()), Err)?;
    let mut profile = stored.value.completed(&reading.scan);
    profile.name = Some(name.to_owned());
    profile.mods.retain(|entry| !entry.removed);
    let describe = |entry: &mut Entry| {
        let files = reading.copy_for(entry).and_then(|found| found.files.ok());
        (entry.new, entry.keeps, entry.keeps_sha256, entry.agreed) = Default::default();
        let Some(files) = files else { return Ok(None) };
        (entry.version, entry.sha256) =
            (Some(files.manifest().version.to_string()), Some(files.sha256()?));
        Ok(entry.enabled.then(|| (entry.id.clone(), files.tree().clone())))
    };
    let trees: Vec<_> =
        profile.mods.par_iter_mut().map(describe).collect::<Result<_, Problem>>()?;
    Ok((to_text(&profile)?, trees.into_iter().flatten().collect()))
}

pub fn export(reading: &Reading, name: &str) -> Result<String, Problem> {
    exported(reading, name).map(|it| it.0)
}

pub fn export_with_mods(reading: &Reading, name: &str, file: &Path) -> Result<(), Problem> {
    let ((text, trees), failed) =
        (exported(reading, name)?, &Problem::cannot::<io::Error>("write", file));
    let mut whole = AtomicWriteFile::open(file).map_err(failed)?;
    let (mut zip, mut bytes) = (ZipWriter::new(BufWriter::new(&mut whole)), 0);
    zip.start_file(PROFILE, zip_options())
        .map_err(io::Error::from)
        .and_then(|()| zip.write_all(text.as_bytes()))
        .map_err(failed)?;
    for (id, tree) in trees {
        for entry in tree.files()?.into_iter().filter(|it| !is_garbled(&it.path)) {
            bytes += entry.size;
            if bytes > limits::UNPACKED_BYTES {
                let limit = limits::UNPACKED_BYTES >> 30;
                return Err(Problem::new(format!(
                    "its mods have more than the {limit} GiB that can be imported"
                )));
            }
            zip.start_file(format!("{MODS}/{id}/{}", entry.path), zip_options())
                .map_err(|it| failed(it.into()))?;
            tree.copy(&entry.path, limits::UNPACKED_BYTES, &mut zip).map_err(failed)?;
        }
    }
    zip.finish().map_err(io::Error::from).and_then(|mut it| it.flush()).map_err(failed)?;
    whole.commit().map_err(failed)
}
