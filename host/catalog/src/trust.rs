//! Which native libraries the player has allowed.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::text::fold;
use crate::{Edit, Problem};

/// What a player is told before allowing a native library.
pub const NATIVE_WARNING: &str = "Native code is not sandboxed. It can do anything that you can \
    do on this computer: read or delete your files, use your passwords and install programs. \
    Allow it only if you trust its author and the place that you got it from.";

/// One library of one mod. An empty id stands for any mod.
#[derive(Clone, Debug, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Allowed {
    pub id: String,
    pub sha256: String,
}

impl Allowed {
    pub fn new(id: &str, sha256: &str) -> Self {
        Self { id: fold(id), sha256: sha256.to_lowercase() }
    }
}

pub fn check(allowed: &BTreeSet<Allowed>, id: &str, sha256: &str) -> Result<(), Problem> {
    let library = Allowed::new(id, sha256);
    if allowed.contains(&library) || allowed.contains(&Allowed::new("", sha256)) {
        return Ok(());
    }
    let message = match allowed.iter().any(|earlier| earlier.id == library.id) {
        true => "its native library has changed since it was allowed",
        false => "its code is a native library, which has not been allowed",
    };
    Err(Problem::new(format!("{message}: it could do anything on this computer"))
        .help("if you trust it, allow it")
        .fixed_by(Edit::Allow { id: id.to_owned(), sha256: library.sha256 }))
}
