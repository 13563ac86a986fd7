//! What a project's code is built as.

use std::env::consts::{ARCH, DLL_EXTENSION, OS};
use std::path::{Path, PathBuf};

use super::SDK_FOLDER;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Wasm,
    /// A library for this system.
    Native,
    /// A library for Windows on x86-64, from any system.
    Windows,
}

impl Target {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Wasm => "wasm",
            Self::Native => DLL_EXTENSION,
            Self::Windows => "dll",
        }
    }

    pub fn file_name(self, id: &str) -> String {
        format!("{id}.{}", self.extension())
    }

    /// Where a project's objects and artifacts go.
    pub(super) fn work_folder(self) -> PathBuf {
        Path::new(SDK_FOLDER).join("out").join(self.extension())
    }

    /// Zig's name for a kind of machine, so that a library runs on a player's too.
    pub(super) fn zig_triple(self) -> String {
        match self {
            Self::Wasm => "wasm32-freestanding".into(),
            Self::Native => format!("{ARCH}-{OS}{}", if OS == "macos" { "" } else { "-gnu" }),
            Self::Windows => "x86_64-windows-gnu".into(),
        }
    }
}
