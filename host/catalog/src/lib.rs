//! Mods on disk: their manifests, their packs and the order in which they load.
//! Nothing here runs a mod's code.

#![forbid(unsafe_code)]

mod json;
pub mod limits;
mod manifest;
mod mod_files;
mod pack;
mod pack_writer;
mod plan;
mod problem;
mod resources;
pub mod text;
mod tree;
mod version;

pub use json::JsonFile;
pub use manifest::Manifest;
pub use mod_files::{CodeFile, ModFiles};
pub use pack::Pack;
pub use pack_writer::write_pack;
pub use plan::{Plan, PlanEntry};
pub use problem::Problem;
pub use resources::{Resource, Resources};
pub use version::{Version, VersionRange};

/// The SHA-256 of some bytes, in lower-case hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    use sha2::Digest;
    hex::encode(sha2::Sha256::digest(bytes))
}
