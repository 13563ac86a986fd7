//! Mods on disk: their manifests and packs, installing them, and the order in which they load.
//! Nothing here runs a mod's code.
//!
//! ```
//! use towbar_catalog::{Catalog, Edit};
//!
//! # let home = tempfile::tempdir()?;
//! let mut catalog = Catalog::open(&home)?;
//! catalog.apply(Edit::CreateProfile("Racing".into()))?;
//! catalog.apply(Edit::SwitchProfile("Racing".into()))?;
//! assert_eq!(catalog.listing().profile(), "Racing");
//! assert!(catalog.plan().entries().is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod blueprint_conflicts;
mod catalog;
mod commands;
mod dev;
mod edit;
mod files;
mod game_check;
mod home;
mod json;
mod json_editor;
mod json_values;
mod keys;
mod language;
#[doc(hidden)]
pub mod limits;
mod listing;
mod manifest;
mod naming;
mod order;
mod pack;
mod pack_writer;
mod package;
mod plan;
mod privacy;
mod problem;
mod pruning;
mod reading;
mod report;
mod resources;
mod row;
mod runtime;
mod saves;
#[doc(hidden)]
pub mod sealed;
mod settings;
mod sharing;
mod sources;
mod spans;
mod stamp;
pub mod text;
mod trust;
mod version;
mod version_range;

pub use catalog::Catalog;
pub use commands::{Argument, Command, Commands, Completion, Typed};
pub use dev::DevLink;
pub use edit::{Done, Edit, Place, PlayedMod, Progress};
#[doc(hidden)]
pub use files::names::check_title;
pub use files::{
    ARCHIVE_EXTENSIONS, About, CodeBytes, CodeFile, ModFiles, ModKind, SCRIPT_EXTENSIONS, Script,
    library_kind, unused_path, write_atomically,
};
pub use game_check::{Fitting, GameCheck};
#[doc(hidden)]
pub use home::{CrashMarker, LastFaults, secret};
pub use home::{Kept, Storage};
pub use json::JsonFile;
#[doc(hidden)]
pub use json::whole_number;
#[doc(hidden)]
pub use json_editor::JsonEditor;
pub use keys::{canonical as key_name, label as control_label};
pub use language::{Phrase, Translations, check_languages, language_name};
pub use listing::Listing;
pub use manifest::Manifest;
pub use naming::OfferedNames;
pub use order::Move;
pub use pack::Pack;
pub use pack_writer::write_pack;
pub use package::{Extras, write_package};
pub use plan::{Plan, PlanEntry};
pub use privacy::without_private_paths;
pub use problem::Problem;
pub use pruning::Spare;
pub use resources::{Conflict, Resource, Resources};
pub use row::Row;
pub use runtime::Runtime;
pub use saves::{Claim, SaveFile, SaveLabel, SaveQueue, SavedGame, Saves};
pub use settings::{Setting, SettingKind, SettingValue, Settings};
pub use sharing::{Build, Difference, Joining, KnownServers, Remedy, Supply};
pub use sources::{Fetched, Source, Wanted};
pub use stamp::{Mismatch, Stamp};
pub use trust::NATIVE_WARNING;
pub use version::Version;
pub use version_range::VersionRange;

/// The SHA-256 of some bytes, in lower-case hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    use sha2::Digest;
    hex::encode(sha2::Sha256::digest(bytes))
}
