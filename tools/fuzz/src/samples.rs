//! Real files of the checkout, and the like, which input is made from.

use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

/// Larger files slow a fuzzer down, and teach it nothing more.
const MOST_BYTES: usize = 16 << 10;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("it lies two folders down")
}

/// A built mod of the first release.
pub fn released(id: &str) -> PathBuf {
    root().join("tools/cli/tests/released/0.1/home/mods").join(id)
}

/// The small files whose names end so.
pub fn files_named(ending: &str) -> Vec<Vec<u8>> {
    let is_source = |entry: &DirEntry| {
        !["build", ".towbar", ".zig-cache"].iter().any(|built| entry.file_name() == *built)
    };
    let walk = |folder| WalkDir::new(root().join(folder)).sort_by_file_name().into_iter();
    ["codegen", "examples", "idl", "mods", "tools/cli/tests", "tools/lab"]
        .into_iter()
        .flat_map(|folder| walk(folder).filter_entry(is_source).flatten())
        .filter(|entry| entry.file_name().to_string_lossy().ends_with(ending))
        .filter_map(|entry| fs::read(entry.path()).ok())
        .filter(|bytes| bytes.len() <= MOST_BYTES)
        .collect()
}

/// For targets whose input is a list of choices.
pub fn noise(bytes: usize) -> Vec<Vec<u8>> {
    let stream = |seed: u8| (0_u32..).flat_map(move |it| Sha256::digest(format!("{seed} {it}")));
    (0..40).map(|seed| stream(seed).take(bytes).collect()).collect()
}
