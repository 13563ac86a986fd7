//! How a player's mods differ from a server's.

use std::fmt;

use serde::Serialize;

use crate::Version;

/// A mod that both sides need, and that the player's profile and the server do not have alike.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The mod's id.
    pub id: String,
    /// What players call it. It is the mod's own text.
    pub name: String,
    /// What the server has.
    pub server: Option<Build>,
    /// What the player has enabled.
    pub client: Option<Build>,
    /// What joining does about it.
    #[serde(flatten)]
    pub remedy: Remedy,
}

/// One side's copy of a mod.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Build {
    /// Its version, as its manifest has it.
    pub version: String,
    /// [The hash of its content](crate::ModFiles::content_sha256). Empty if that is not known.
    pub content: String,
}

/// How a client comes to have what the server has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "remedy", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Remedy {
    /// It is downloaded, if the player agrees.
    #[non_exhaustive]
    Download {
        /// Its size.
        bytes: u64,
        /// The guarded parts of the API that it uses.
        capabilities: Vec<String>,
    },
    /// The server's build is in the home already.
    Stored,
    /// The player's is not used on this server.
    LeftOut,
    /// Its code is native, which is never sent. The player must install it.
    Install,
}

impl Difference {
    /// What the server and the client have, in words that tell the two apart.
    pub fn builds(&self) -> [String; 2] {
        let Self { server, client, .. } = self;
        let version =
            |it: &Option<Build>| it.as_ref().and_then(|it| it.version.parse::<Version>().ok());
        let has = |it: &Option<Build>| match it {
            None => "none".to_owned(),
            Some(it) if version(server) == version(client) => {
                format!("{} (content {:.8})", it.version, it.content)
            }
            Some(it) => it.version.clone(),
        };
        [server, client].map(has)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { id, remedy, .. }, [server, client]) = (self, self.builds());
        write!(f, "{id}: the server has {server}, and you have {client}; {remedy}")
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Download { bytes, capabilities } => {
                match *bytes {
                    ..1_000_000 => write!(f, "{} kB to download, ", bytes.div_ceil(1000)),
                    _ => write!(f, "{:.1} MB to download, ", *bytes as f64 / 1e6),
                }?;
                match capabilities.is_empty() {
                    true => f.write_str("with no capabilities"),
                    false => write!(f, "with the capabilities: {}", capabilities.join(", ")),
                }
            }
            Self::Stored => {
                f.write_str("a copy of the server's is kept on this computer, and is used")
            }
            Self::LeftOut => f.write_str("it is left out on this server"),
            Self::Install => {
                f.write_str("it is native code, which is never sent, so install it yourself")
            }
        }
    }
}
