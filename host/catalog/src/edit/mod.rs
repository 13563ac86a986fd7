//! Every change that a player can make to a catalog.

mod choices;
mod done;
mod draft;
mod install;
mod keeping;
mod moves;
mod places;
mod profiles;
mod progress;
mod shelving;
mod sources;
mod staging;
mod travelling;
mod undo;

use std::fmt;
use std::path::PathBuf;

use serde_json::Value;

use crate::naming::{self, named};
use crate::reading::Reading;
use crate::{Fetched, Problem, Runtime, Source, Stamp};
pub use done::Done;
pub(crate) use draft::Draft;
pub use progress::Progress;
pub(crate) use staging::Staging;
pub use travelling::PlayedMod;
pub(crate) use travelling::{export, export_with_mods};
pub(crate) use undo::History;

/// A change for [`Catalog::apply`](crate::Catalog::apply). Mods are named by their ids.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edit {
    /// Turns mods on.
    Enable(Vec<String>),
    /// Turns mods off.
    Disable(Vec<String>),
    /// Moves mods together, in the order that they have.
    Move(Vec<String>, Place),
    /// Puts each enabled mod after what it needs, moving as few as it can.
    Sort,
    /// Sets one of a mod's settings in the active profile.
    Set {
        /// The mod.
        id: String,
        /// The setting.
        name: String,
        /// Its value, or text as a player would type that. None is its default.
        value: Option<Value>,
    },
    /// Chooses what runs wasm in the active profile.
    SetRuntime(Runtime),
    /// Chooses the player's language for all profiles, by a tag such as `pt-BR`. None is the system's.
    SetLanguage(Option<String>),
    /// Lets a native library run. Show the player [`NATIVE_WARNING`](crate::NATIVE_WARNING) first.
    Allow {
        /// The mod.
        id: String,
        /// The library that the player was asked about. Any other is refused.
        sha256: String,
    },
    /// Takes back the trust in each library of a mod.
    Disallow(String),
    /// Stops blaming a mod for the last crash.
    ForgetCrash(String),
    /// Installs or updates every mod in these folders and archives. A path may lead on into an
    /// archive, as that of a [variant](Problem::choices) does. A mod that comes bundled with
    /// others is left out if a later version is installed, with a warning whose fix takes it too.
    Install(Vec<PathBuf>),
    /// The same, and older mods in a bundle replace later ones. Ask the player first.
    InstallWithOlder(Vec<PathBuf>),
    /// Installs what `towbar-index` has downloaded, and turns the named mods on.
    InstallFetched(Vec<Fetched>, Vec<String>),
    /// Has the active profile use this version of a mod, whichever is installed. It must be installed
    /// or in the store. None uses the installed one again.
    KeepVersion(String, Option<String>),
    /// The same for that very build.
    KeepBuild(Stamp),
    /// Sets the player's own note on a mod, in the active profile.
    SetNote(String, Option<String>),
    /// Sets the title of a separator above a mod, in the active profile. None takes that away.
    SetSeparator(String, Option<String>),
    /// Adds a place to get mods from.
    AddSource(Source),
    /// Removes one by its name. Its mods stay.
    RemoveSource(String),
    /// Lists the mods of another folder too, such as Steam Workshop's. It is only ever read.
    AddFolder(PathBuf),
    /// Stops listing those.
    RemoveFolder(PathBuf),
    /// What [`keeping`](Self::keeping) gives.
    KeepMods(String, Vec<PlayedMod>),
    /// Moves mods to the store. They keep their places and settings.
    Remove(Vec<String>),
    /// Brings removed mods back, each as it last was.
    Restore(Vec<String>),
    /// Moves the copies of a mod that are not used to the store.
    RemoveCopies(String),
    /// Brings a mod back from the store: the version before this one, or one that was removed.
    Rollback {
        /// The mod.
        id: String,
        /// The version, in place of the latest to leave.
        version: Option<String>,
    },
    /// Brings that very build back from the store.
    BringBack(Stamp),
    /// Makes a profile in which every mod is off.
    CreateProfile(String),
    /// Copies the first profile under the second name.
    CopyProfile(String, String),
    /// Gives the first profile the second name.
    RenameProfile(String, String),
    /// Makes a profile the active one.
    SwitchProfile(String),
    /// Moves a profile that is not the active one to the store.
    DeleteProfile(String),
    /// Makes a profile from an exported file, perhaps under another name. If that has mods, those that
    /// are missing are installed, and only the new profile uses those that differ.
    ImportProfile(PathBuf, Option<String>),
    /// Takes back the last change that this catalog made, and leaves those of other processes.
    Undo,
    /// Makes the change again that was last taken back.
    Redo,
}

/// Where mods are moved to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The first of them gets this position, from 1.
    At(usize),
    /// That many positions down from where the first of them is, or as far as they can go.
    By(isize),
    /// Just before this mod.
    Before(String),
    /// Just after this mod.
    After(String),
}

impl Edit {
    /// The folders and archives whose mods it needs unpacked.
    pub(crate) fn unpacks(&self, reading: &Reading) -> Option<Vec<PathBuf>> {
        match self {
            Self::KeepVersion(id, Some(version)) => {
                let is_it = version.parse().is_ok_and(|it| reading.has_installed(id, &it));
                let used =
                    reading.copies_of(id).first().filter(|it| is_it && reading.scan.is_foreign(it));
                used.map(|it| vec![it.path.clone()])
            }
            Self::Install(paths) | Self::InstallWithOlder(paths) => Some(paths.clone()),
            Self::InstallFetched(all, _) => Some(all.iter().map(|it| it.zip.clone()).collect()),
            Self::KeepMods(_, all) => {
                Some(all.iter().filter_map(|it| it.download.clone()).collect())
            }
            Self::ImportProfile(file, _) => travelling::has_mods(file).then(|| vec![file.clone()]),
            _ => None,
        }
    }

    pub(crate) fn carry_out(
        &self,
        draft: &mut Draft<'_>,
        staging: Option<&Staging>,
        history: &History,
    ) -> Result<(), Problem> {
        match self {
            Self::Enable(ids) => draft.turn(ids, true),
            Self::Disable(ids) => draft.turn(ids, false),
            Self::Move(ids, place) => draft.move_mods(ids, place),
            Self::Sort => draft.sort(),
            Self::Set { id, name, value } => draft.set(id, name, value.as_ref()),
            Self::SetRuntime(runtime) => draft.set_runtime(*runtime),
            Self::SetLanguage(tag) => draft.set_language(tag.as_deref()),
            Self::Allow { id, sha256 } => draft.allow(id, sha256),
            Self::Disallow(id) => draft.disallow(id),
            Self::ForgetCrash(id) => draft.forget_crash(id),
            Self::Install(_) => staging.map_or(Ok(()), |it| draft.install(it, false)),
            Self::InstallWithOlder(_) => staging.map_or(Ok(()), |it| draft.install(it, true)),
            Self::InstallFetched(all, on) => {
                staging.map_or(Ok(()), |it| draft.install_fetched(it, all, on))
            }
            Self::KeepVersion(id, version) => draft.keep_version(id, version.as_deref(), staging),
            Self::KeepBuild(build) => draft.listing.build(build).map_or_else(
                || Err(Problem::new(format!("that build of {build} is not kept"))),
                |files| draft.keep_build(files.stamp()),
            ),
            Self::SetNote(id, text) => draft.annotate(id, text.as_deref(), |it| &mut it.note),
            Self::SetSeparator(id, text) => {
                draft.annotate(id, text.as_deref(), |it| &mut it.separator)
            }
            Self::AddSource(source) => draft.add_source(source),
            Self::RemoveSource(name) => draft.remove_source(name),
            Self::AddFolder(folder) => draft.add_folder(folder),
            Self::RemoveFolder(folder) => draft.remove_folder(folder),
            Self::KeepMods(name, mods) => draft.keep_mods(name, mods, staging),
            Self::Remove(ids) => draft.remove(ids),
            Self::Restore(ids) => draft.restore(ids),
            Self::RemoveCopies(id) => draft.remove_copies(id),
            Self::Rollback { id, version } => draft.rollback(id, version.as_deref()),
            Self::BringBack(build) => draft.bring_back_build(build),
            Self::CreateProfile(name) => draft.create_profile(name),
            Self::CopyProfile(from, to) => draft.copy_profile(from, to),
            Self::RenameProfile(from, to) => draft.rename_profile(from, to),
            Self::SwitchProfile(name) => draft.switch_profile(name),
            Self::DeleteProfile(name) => draft.delete_profile(name),
            Self::ImportProfile(file, name) => draft.import_profile(file, name.as_deref(), staging),
            Self::Undo => draft.undo(history.next(self)?, "Undone"),
            Self::Redo => draft.undo(history.next(self)?, "Redone"),
        }
    }
}

/// A few words, as for a button.
impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&naming::plain(&Label(self).to_string()))
    }
}

/// The same with its mods marked.
pub(crate) struct Label<'a>(pub &'a Edit);

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Edit::Enable(ids) => write!(f, "Enable {}", some_of(ids)),
            Edit::Disable(ids) => write!(f, "Disable {}", some_of(ids)),
            Edit::Move(ids, _) => write!(f, "Move {}", some_of(ids)),
            Edit::Sort => f.write_str("Sort"),
            Edit::Set { name, value: None, .. } => write!(f, "Reset {name}"),
            Edit::Set { name, .. } => write!(f, "Set {name}"),
            Edit::SetRuntime(Runtime::Wamr) => f.write_str("Stop compiling mods"),
            Edit::SetRuntime(_) => f.write_str("Compile busy mods"),
            Edit::SetLanguage(_) => f.write_str("Change the language"),
            Edit::Allow { id, .. } => write!(f, "Allow {}", named(id)),
            Edit::Disallow(id) => write!(f, "Disallow {}", named(id)),
            Edit::ForgetCrash(id) => write!(f, "Keep {}", named(id)),
            Edit::Install(_) => f.write_str("Install"),
            Edit::InstallWithOlder(_) => f.write_str("Use the older version"),
            Edit::InstallFetched(all, _) => {
                write!(f, "Install {}", some_of(&Vec::from_iter(all.iter().map(|it| &it.id))))
            }
            Edit::KeepVersion(_, Some(version)) | Edit::KeepBuild(Stamp { version, .. }) => {
                write!(f, "Keep {version} here")
            }
            Edit::KeepVersion(_, None) => f.write_str("Use the installed version"),
            Edit::SetNote(..) => f.write_str("Change a note"),
            Edit::SetSeparator(..) => f.write_str("Change a separator"),
            Edit::AddSource(Source { name, .. }) => write!(f, "Add {name}"),
            Edit::RemoveSource(name) => write!(f, "Remove {name}"),
            Edit::AddFolder(_) => f.write_str("Add a folder"),
            Edit::RemoveFolder(_) => f.write_str("Remove a folder"),
            Edit::KeepMods(..) => f.write_str("Keep a server's mods"),
            Edit::Remove(ids) => write!(f, "Remove {}", some_of(ids)),
            Edit::Restore(ids) => write!(f, "Restore {}", some_of(ids)),
            Edit::RemoveCopies(_) => f.write_str("Remove the unused copy"),
            Edit::Rollback { id, .. } | Edit::BringBack(Stamp { id, .. }) => {
                write!(f, "Bring back {}", named(id))
            }
            Edit::CreateProfile(name) => write!(f, "Create {name}"),
            Edit::CopyProfile(name, _) => write!(f, "Copy {name}"),
            Edit::RenameProfile(name, _) => write!(f, "Rename {name}"),
            Edit::SwitchProfile(name) => write!(f, "Switch to {name}"),
            Edit::DeleteProfile(name) => write!(f, "Delete {name}"),
            Edit::ImportProfile(..) => f.write_str("Import"),
            Edit::Undo => f.write_str("Undo"),
            Edit::Redo => f.write_str("Redo"),
        }
    }
}

/// Up to three by name, and more by their number.
fn some_of(ids: &[impl AsRef<str>]) -> String {
    match &Vec::from_iter(ids.iter().map(|it| named(it.as_ref())))[..] {
        [only] => only.clone(),
        [first @ .., last] if ids.len() <= 3 => format!("{} and {last}", first.join(", ")),
        _ => format!("{} mods", ids.len()),
    }
}
