//! Every change that a player can make to a catalog.

mod choices;
mod done;
mod draft;
mod install;
mod moves;
mod profiles;
mod progress;
mod shelving;
mod sources;
mod staging;
mod undo;

use std::fmt;
use std::path::PathBuf;

use serde_json::Value;

use crate::{Problem, Runtime, Stamp};
pub use done::Done;
pub(crate) use draft::Draft;
pub(crate) use profiles::export;
pub use progress::Progress;
pub(crate) use staging::Staging;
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
    /// Makes a profile from an exported file, perhaps under another name.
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
            Self::ImportProfile(file, name) => draft.import_profile(file, name.as_deref()),
            Self::Undo => draft.undo(history.next(self)?, "Undone"),
            Self::Redo => draft.undo(history.next(self)?, "Redone"),
        }
    }
}

/// A few words, as for a button.
impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Enable(ids) => write!(f, "Enable {}", some_of(ids)),
            Self::Disable(ids) => write!(f, "Disable {}", some_of(ids)),
            Self::Move(ids, _) => write!(f, "Move {}", some_of(ids)),
            Self::Sort => f.write_str("Sort"),
            Self::Set { name, value: None, .. } => write!(f, "Reset {name}"),
            Self::Set { name, .. } => write!(f, "Set {name}"),
            Self::SetRuntime(Runtime::Wamr) => f.write_str("Stop compiling mods"),
            Self::SetRuntime(_) => f.write_str("Compile busy mods"),
            Self::SetLanguage(_) => f.write_str("Change the language"),
            Self::Allow { id, .. } => write!(f, "Allow {id}"),
            Self::Disallow(id) => write!(f, "Disallow {id}"),
            Self::ForgetCrash(id) => write!(f, "Keep {id}"),
            Self::Install(_) => f.write_str("Install"),
            Self::InstallWithOlder(_) => f.write_str("Use the older version"),
            Self::Remove(ids) => write!(f, "Remove {}", some_of(ids)),
            Self::Restore(ids) => write!(f, "Restore {}", some_of(ids)),
            Self::RemoveCopies(_) => f.write_str("Remove the unused copy"),
            Self::Rollback { id, .. } | Self::BringBack(Stamp { id, .. }) => {
                write!(f, "Bring back {id}")
            }
            Self::CreateProfile(name) => write!(f, "Create {name}"),
            Self::CopyProfile(name, _) => write!(f, "Copy {name}"),
            Self::RenameProfile(name, _) => write!(f, "Rename {name}"),
            Self::SwitchProfile(name) => write!(f, "Switch to {name}"),
            Self::DeleteProfile(name) => write!(f, "Delete {name}"),
            Self::ImportProfile(..) => f.write_str("Import"),
            Self::Undo => f.write_str("Undo"),
            Self::Redo => f.write_str("Redo"),
        }
    }
}

/// Up to three by name, and more by their number.
fn some_of(ids: &[impl AsRef<str>]) -> String {
    match &Vec::from_iter(ids.iter().map(AsRef::as_ref))[..] {
        [only] => (*only).to_owned(),
        [first @ .., last] if ids.len() <= 3 => format!("{} and {last}", first.join(", ")),
        _ => format!("{} mods", ids.len()),
    }
}
