//! Mod projects: what `towbar new` lays out, and how each language is compiled.

pub mod rust;
pub mod template;

use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use include_dir::Dir;
use towbar_codegen::Files;

use crate::game::GameInfo;

/// Where a project's copy of the SDK and of its game's bindings lies. Each build refreshes it.
const SDK_FOLDER: &str = ".towbar";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Language {
    /// Rust, built by Cargo
    Rust,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Wasm,
    Native,
}

impl Target {
    pub fn file_name(self, id: &str) -> String {
        format!("{id}.{}", if self == Self::Wasm { "wasm" } else { DLL_EXTENSION })
    }
}

impl Language {
    /// None for a project with nothing to compile.
    pub fn of_project(folder: &Path) -> Option<Self> {
        folder.join("Cargo.toml").exists().then_some(Self::Rust)
    }

    pub fn lay_out_sdk(self, project: &Path, game: &GameInfo) -> Result<()> {
        let files = match self {
            Self::Rust => rust::sdk(game),
        };
        files.write_to(&project.join(SDK_FOLDER))?;
        Ok(())
    }

    /// The compiled file, or none if the compiler has printed errors.
    pub fn compile(self, project: &Path, target: Target, debug: bool) -> Result<Option<PathBuf>> {
        match self {
            Self::Rust => rust::compile(project, target, debug),
        }
    }
}

/// The files of a folder that is compiled into this program.
fn embedded(root: &Dir<'_>) -> Files {
    let (mut folders, mut files) = (vec![root], Files::default());
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let path = file.path().strip_prefix(root.path()).unwrap_or(file.path());
            files.add(
                path.to_string_lossy().replace('\\', "/"),
                file.contents_utf8().unwrap_or_default(),
            );
        }
    }
    files
}

/// The first line that a program prints for `--version`.
pub fn version_of(program: &mut Command) -> Result<String> {
    let name = program.get_program().display().to_string();
    let output = program.arg("--version").output().with_context(|| format!("cannot run {name}"))?;
    ensure!(output.status.success(), "{name} failed");
    Ok(String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or_default().to_owned())
}
