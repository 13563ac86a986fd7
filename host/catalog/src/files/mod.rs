//! Finding and reading the files of mods, in folders and in zips.

mod about;
mod archives;
mod code_file;
mod locate;
mod location;
mod mod_files;
pub mod names;
mod naming;
mod scripts;
mod tree;
mod writing;
mod zip_index;
mod zip_source;

pub use about::About;
pub use archives::EXTENSIONS as ARCHIVE_EXTENSIONS;
pub use code_file::{CodeBytes, CodeFile, library_kind};
pub use locate::{Found, open_archive};
pub use location::open_plain_file;
pub use mod_files::{ModFiles, ModKind};
pub use naming::Naming;
pub use scripts::{SCRIPT_EXTENSIONS, Script};
pub use tree::Tree;
pub use writing::{is_held, make_writable, rename, unused_path, write_atomically};
