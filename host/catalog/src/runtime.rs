//! The player's choice of what runs wasm.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// What runs wasm. A mod's results are the same on each.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Runtime {
    /// The interpreter, which starts at once and generates no code.
    Wamr,
    /// The interpreter, until a mod that proves busy has been compiled in the background. In a
    /// build with no compiled tier, that is the interpreter alone.
    #[default]
    Auto,
    /// Compiled code from the start.
    Wasmtime,
}

impl FromStr for Runtime {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut all = [Self::Wamr, Self::Auto, Self::Wasmtime].into_iter();
        all.find(|runtime| runtime.to_string().eq_ignore_ascii_case(text))
            .ok_or_else(|| format!("`{text}` is not `wamr`, `auto` or `wasmtime`"))
    }
}

impl fmt::Display for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
