//! All that the commands need to know of a language.

use std::path::{Path, PathBuf};

use anyhow::Result;
use towbar_codegen::{Files, Idl};

use super::{Target, c, rust, zig};
use crate::GameInfo;

/// In the order in which a project is tried for each. A new language is a line here.
pub const TOOLCHAINS: &[&dyn Toolchain] =
    &[&rust::Rust, &zig::ZigBuild, &c::Clang::CPP, &c::Clang::C];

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
}

pub trait Toolchain: Sync {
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

    /// The file of code, or none if the compiler has printed errors.
    fn compile(&self, job: &Job<'_>) -> Result<Option<PathBuf>>;
}

/// None for a project that has no source.
pub fn toolchain_of(project: &Path) -> Result<Option<&'static dyn Toolchain>> {
    let if_used = |it: &&'static dyn Toolchain| {
        it.is_used_by(project).map(|is_used| is_used.then_some(*it)).transpose()
    };
    TOOLCHAINS.iter().find_map(if_used).transpose()
}
