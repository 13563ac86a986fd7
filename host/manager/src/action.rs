//! What the player asks for. The parts of the widget only collect these.

use std::path::PathBuf;

use towbar::catalog::{Edit, Spare, Wanted};
use towbar_index::Proposal;

use crate::bars::Tab;
use crate::dialogs::Dialog;
use crate::pickers::Picker;
use crate::saves::SaveJob;

pub enum Action {
    /// A change, which may be shown to the player first.
    Ask(Edit),
    /// A change that needs no asking.
    Edit(Edit),
    /// A profile, to a file. A zip gets its mods too.
    Export {
        profile: String,
        file: PathBuf,
        has_mods: bool,
    },
    Get(Vec<Wanted>),
    /// With no id, all.
    Update(Vec<String>),
    Download(Proposal),
    FindSpareCopies,
    Prune(Vec<Spare>),
    Show(Tab),
    Open(Dialog),
    Pick(Picker),
    /// Selects a mod, and brings it into view.
    Reveal(String),
    OpenFolder(PathBuf),
    CopyReport,
    Cancel,
    Launch {
        despite_crash: bool,
    },
    Restart(String),
    Saves(SaveJob),
    /// Goes on from a save, with no more questions about its mods.
    Load(String),
    Save(String),
    /// Looks for the mods that lead to this one's fault, or else to the crash.
    Bisect(Option<String>),
}
