//! What the player asks for. The parts of the widget only collect these.

use std::path::PathBuf;

use towbar::catalog::Edit;

use crate::dialogs::Dialog;
use crate::pickers::Picker;
use crate::saves::SaveJob;

pub enum Action {
    /// A change, which may be shown to the player first.
    Ask(Edit),
    /// A change that needs no asking.
    Edit(Edit),
    Export(String, PathBuf),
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
