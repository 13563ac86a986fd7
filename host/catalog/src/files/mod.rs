//! Finding and reading the files of mods, in folders and in zips.

mod locate;
mod location;
mod mod_files;
pub mod names;
mod tree;
mod writing;
mod zip_source;

pub use locate::Found;
pub use location::open_plain_file;
pub use mod_files::{CodeFile, ModFiles, ModKind};
pub use tree::Tree;
pub use writing::{unused_path, write_atomically};
