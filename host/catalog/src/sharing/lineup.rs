//! What a server says of its mods, and how a client asks for a part of one.

use std::collections::HashSet;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::files::names::check_title;
use crate::text::fold;
use crate::{Problem, Version, limits};

const FORMAT: u32 = 1;

/// The most of a parcel that one request asks for.
pub const PART_BYTES: u64 = 256 << 10;

/// The most of a mod's name, its version and each of its capabilities.
pub const WORD_BYTES: usize = 256;

#[derive(Deserialize, Serialize)]
pub struct Lineup {
    format: u32,
    /// In load order.
    pub mods: Vec<Listed>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Listed {
    pub id: String,
    #[serde(default)]
    pub name: String,
    pub version: String,
    /// None for a mod that runs on the server alone.
    pub needed: Option<Needed>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Needed {
    pub content: String,
    pub capabilities: Vec<String>,
    pub settings: Map<String, Value>,
    /// None if its only code is native.
    pub parcel: Option<Parcel>,
}

/// A zip of a mod's manifest, wasm and packs.
#[derive(Clone, Deserialize, Serialize)]
pub struct Parcel {
    pub sha256: String,
    pub bytes: u64,
}

#[derive(Deserialize, Serialize)]
pub struct Request {
    pub parcel: String,
    pub from: u64,
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).unwrap_or_default()
}

pub fn decode<T: DeserializeOwned>(what: &str, bytes: &[u8], limit: u64) -> Result<T, Problem> {
    if bytes.len() as u64 > limit {
        return Err(Problem::new(format!("{what} is larger than {} KiB", limit >> 10)));
    }
    serde_json::from_slice(bytes)
        .map_err(|cause| Problem::new(format!("{what} is damaged: {cause}")))
}

impl Lineup {
    pub fn new(mods: Vec<Listed>) -> Self {
        Self { format: FORMAT, mods }
    }

    /// Ids and hashes become the names of files.
    pub fn read(bytes: &[u8]) -> Result<Self, Problem> {
        let lineup: Self = decode("the server's list of mods", bytes, limits::JSON_BYTES)?;
        if lineup.format > FORMAT {
            return Err(Problem::new("the server has a newer Towbar").help("update the game"));
        }
        let (mut ids, mut bytes) = (HashSet::new(), 0u64);
        for listed in &lineup.mods {
            let parcel = listed.needed.as_ref().and_then(|needed| needed.parcel.as_ref());
            bytes = bytes.saturating_add(parcel.map_or(0, |parcel| parcel.bytes));
            let verdict = match listed.check() {
                Ok(()) if !ids.insert(fold(&listed.id)) => {
                    Err(format!("{} is there twice", listed.id))
                }
                Ok(()) if ids.len() > limits::LISTED => {
                    Err(format!("it has more than {} mods", limits::LISTED))
                }
                Ok(()) if bytes > limits::UNPACKED_BYTES => {
                    Err(format!("they take more than {} GiB", limits::UNPACKED_BYTES >> 30))
                }
                verdict => verdict,
            };
            verdict
                .map_err(|why| Problem::new(why).within("the server's list of mods is refused"))?;
        }
        Ok(lineup)
    }
}

impl Listed {
    fn check(&self) -> Result<(), String> {
        let Self { id, name, version, needed } = self;
        check_title(id, limits::ID_LENGTH).map_err(|why| format!("an id {why}"))?;
        let capabilities = needed.iter().flat_map(|needed| &needed.capabilities);
        if capabilities.clone().chain([name, version]).any(|word| word.len() > WORD_BYTES)
            || capabilities.count() > limits::LISTED
        {
            return Err(format!("the name, the version or the capabilities of {id} are too long"));
        }
        version.parse::<Version>()?;
        let is_hash = |it: &str| {
            it.len() == 64 && it.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'))
        };
        let is_sound = |Needed { content, parcel, .. }: &Needed| {
            is_hash(content) && parcel.iter().all(|it| is_hash(&it.sha256) && it.bytes > 0)
        };
        needed.iter().all(is_sound).then_some(()).ok_or_else(|| format!("a hash of {id} is none"))
    }
}
