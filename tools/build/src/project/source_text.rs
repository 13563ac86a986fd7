//! All the text that a project's code may be compiled from.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

const SOURCES: [&str; 13] =
    ["rs", "c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "inc", "inl", "zig", "zon"];
const SETTINGS: [&str; 2] = ["Cargo.toml", "compile_flags.txt"];
const OUTPUTS: [&str; 3] = ["target", "build", "zig-out"];

/// The project's own source, and what that reaches by paths such as `../shared/rules.h`.
pub fn source_text(project: &Path) -> Result<String> {
    let (mut open, mut seen, mut all) = (vec![project.to_owned()], BTreeSet::new(), String::new());
    while let Some(root) = open.pop() {
        let walk = WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_written);
        for path in walk.flatten().map(DirEntry::into_path).filter(|it| is_source(it)) {
            if !seen.insert(path.canonicalize()?) {
                continue;
            }
            let bytes =
                fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            open.extend(paths_outward(&text).map(|it| path.with_file_name("").join(it)));
            all += &text;
        }
    }
    Ok(all)
}

/// Whether it may be the author's work. What tools make, such as the bindings, names every value.
fn is_written(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0
        || !(name.starts_with('.') || entry.depth() == 1 && OUTPUTS.contains(&&*name))
}

fn is_source(path: &Path) -> bool {
    let has_ending =
        |known: &&str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(known));
    (SOURCES.iter().any(has_ending) || SETTINGS.iter().any(|it| path.ends_with(it)))
        && path.is_file()
}

/// Those that stand in quotes, or after `-I`. Bare dots would lead to all of the author's projects.
fn paths_outward(text: &str) -> impl Iterator<Item = PathBuf> {
    let words = text.split(['"', '\n', '\r']).map(|it| it.trim().trim_start_matches("-I"));
    let paths = words.filter(|it| it.starts_with("../")).map(PathBuf::from);
    paths.filter(|it| it.file_name().is_some())
}
