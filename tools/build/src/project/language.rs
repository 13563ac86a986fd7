//! All that the commands need to know of a language.

use std::path::{Path, PathBuf};

use anyhow::Result;
use towbar_codegen::{Files, Idl};

use super::{Diagnostics, Target, c, luau, rust, zig};
use crate::GameInfo;

/// In the order in which a project is tried for each. A new language is a line here.
pub const LANGUAGES: &[&dyn Language] =
    &[&rust::Rust, &zig::ZigBuild, &c::Clang::CPP, &c::Clang::C, &luau::Luau];

/// One build of a project, whose SDK has been laid out.
pub struct Job<'a> {
    pub project: &'a Path,
    /// The game's, with those of any mods.
    pub idl: &'a Idl,
    /// All the text that it may be compiled from.
    pub source: &'a str,
    pub target: Target,
    pub debug: bool,
    /// Whether the target is wasm that may use SIMD.
    pub simd: bool,
    /// What runs each program that may print errors.
    pub diagnostics: &'a Diagnostics,
}

#[derive(Clone, Copy)]
pub struct Compiler {
    /// Gives the file of code, or none if the compiler has printed errors.
    pub compile: fn(&Job<'_>) -> Result<Option<PathBuf>>,
    /// What to use in place of files, clocks and the rest of an operating system.
    pub without_system: &'static str,
}

pub trait Language: Sync {
    /// As `towbar new --lang` takes it. It is also the folder of its template.
    fn name(&self) -> &'static str;

    /// For that command's help.
    fn about(&self) -> &'static str;

    fn is_used_by(&self, project: &Path) -> Result<bool>;

    /// The lines that a new project's `.gitignore` has for it.
    fn ignored(&self) -> &'static str {
        ""
    }

    /// What a project needs in its SDK's folder.
    fn sdk(&self, game: &GameInfo, idl: &Idl) -> Result<Files>;

    /// None if its source runs as it lies.
    fn compiler(&self) -> Option<Compiler>;
}

/// None for a project that has no source.
pub fn language_of(project: &Path) -> Result<Option<&'static dyn Language>> {
    let if_used = |it: &&'static dyn Language| {
        it.is_used_by(project).map(|is_used| is_used.then_some(*it)).transpose()
    };
    LANGUAGES.iter().find_map(if_used).transpose()
}
