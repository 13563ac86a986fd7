//! The files of an index. `docs/formats.md` describes them. Only the root is signed, and all else is
//! named by its hash, so nothing in an index can point outside it.

use std::ops::Not;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use towbar_catalog::{JsonFile, Manifest, Problem, Version, limits, sha256};

use crate::keys;

pub const FORMAT: u32 = 1;
pub const ROOT: &str = "index.json";
pub const SIGNATURE: &str = "index.json.minisig";

pub const ROOT_BYTES: u64 = 1 << 20;
pub const PART_BYTES: u64 = 32 << 20;

/// Of all parts together.
pub const ALL_BYTES: u64 = 256 << 20;
pub const PARTS: usize = 4096;

#[derive(Clone, Deserialize, Serialize)]
pub struct Root {
    pub format: u32,
    #[serde(default)]
    pub name: String,
    pub serial: u64,
    pub expires: String,
    pub parts: Vec<Blob>,
}

/// Further parts, or mods.
#[derive(Default, Deserialize, Serialize)]
pub struct Part {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Blob>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mods: Vec<Listed>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Listed {
    pub id: String,
    /// The latest first.
    pub releases: Vec<Release>,
}

/// One version of a mod.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Release {
    pub(crate) manifest: Value,
    #[serde(flatten)]
    pub(crate) zip: Blob,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) native: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) withdrawn: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) icon: Option<Picture>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) screenshots: Vec<Picture>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) about: Option<Blob>,
}

/// An icon or a screenshot, for [`Offer::picture`](crate::Offer::picture).
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Picture {
    #[serde(flatten)]
    pub(crate) file: Blob,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) jpeg: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Blob {
    pub size: u64,
    pub sha256: Hash,
}

/// It can be a part of a path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub struct Hash(pub String);

impl TryFrom<String> for Hash {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_sound =
            text.len() == 64 && text.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'));
        is_sound.then_some(Self(text)).ok_or("a hash is not 64 hexadecimal digits")
    }
}

impl Blob {
    pub fn of(bytes: &[u8]) -> Self {
        Self { size: bytes.len() as u64, sha256: Hash(sha256(bytes)) }
    }

    pub fn as_part(&self) -> String {
        format!("parts/{}.json", self.sha256.0)
    }

    pub fn as_file(&self, extension: &str) -> String {
        format!("files/{}.{extension}", self.sha256.0)
    }

    pub fn check(&self, bytes: Vec<u8>, path: &str) -> Result<Vec<u8>, Problem> {
        (Self::of(&bytes) == *self).then_some(bytes).ok_or_else(|| changed(path))
    }
}

pub fn changed(what: &str) -> Problem {
    Problem::new(format!(
        "{what} has been changed: it does not match the SHA-256 in the signed index"
    ))
}

impl Picture {
    pub(crate) fn path(&self) -> String {
        self.file.as_file(if self.jpeg { "jpg" } else { "png" })
    }
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Problem> {
    serde_json::from_slice(bytes)
        .map_err(|cause| Problem::new(format!("the index is damaged: {cause}")))
}

impl Root {
    /// Nothing is read of one that the key has not signed.
    pub fn read(bytes: &[u8], signature: &[u8], key: &str) -> Result<Self, Problem> {
        keys::verify(bytes, signature, key)?;
        match decode::<Value>(bytes)?["format"].as_u64() {
            Some(format) if format > FORMAT.into() => {
                let problem =
                    Problem::new(format!("the index has format {format}, from a newer Towbar"));
                Err(problem.help("update the game"))
            }
            _ => decode(bytes),
        }
    }

    pub fn check_date(&self) -> Result<(), Problem> {
        let end: Timestamp = self
            .expires
            .parse()
            .map_err(|_| Problem::new("the index is damaged: `expires` is no time"))?;
        let problem =
            || Problem::new(format!("the index has expired, on {}", end.strftime("%Y-%m-%d")));
        (Timestamp::now() < end)
            .then_some(())
            .ok_or_else(|| problem().help("check this computer's date, or tell the source's owner"))
    }

    /// `read` gives the checked bytes of each of some parts.
    pub fn mods(
        &self,
        mut read: impl FnMut(&[Blob]) -> Result<Vec<Vec<u8>>, Problem>,
    ) -> Result<Vec<Listed>, Problem> {
        let (mut level, mut mods, mut count, mut bytes) = (self.parts.clone(), Vec::new(), 0, 0);
        while !level.is_empty() {
            count += level.len();
            bytes = level.iter().map(|it| it.size).fold(bytes, u64::saturating_add);
            if count > PARTS || bytes > ALL_BYTES || level.iter().any(|it| it.size > PART_BYTES) {
                let (all, one) = (ALL_BYTES >> 20, PART_BYTES >> 20);
                return Err(Problem::new(format!(
                    "an index has at most {PARTS} parts, of {one} MiB each and {all} MiB in all"
                )));
            }
            for bytes in read(&std::mem::take(&mut level))? {
                let part: Part = decode(&bytes)?;
                level.extend(part.parts);
                mods.extend(part.mods);
            }
        }
        Ok(mods)
    }
}

/// For the fuzzer: all that is done with a part's bytes once they have matched their hash.
pub fn read_part(bytes: &[u8]) -> Result<Vec<Manifest>, Problem> {
    let mods = decode::<Part>(bytes)?.mods;
    mods.iter()
        .flat_map(|it| it.releases.iter().map(|release| release.read_manifest(&it.id)))
        .collect()
}

impl Release {
    /// Its manifest's text under a key, such as `name`, `author`, `description` or `license`. It may be empty.
    pub fn text(&self, key: &str) -> &str {
        self.manifest[key].as_str().unwrap_or_default()
    }

    /// Its manifest's list under a key, such as `tags` or `capabilities`.
    pub fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        self.manifest[key].as_array().into_iter().flatten().filter_map(Value::as_str)
    }

    /// The mods that it needs, each with its range of versions.
    pub fn dependencies(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.manifest["dependencies"].as_object().into_iter().flatten();
        all.filter_map(|(id, range)| Some((&**id, range.as_str()?)))
    }

    /// The size of its zip, in bytes.
    pub fn size(&self) -> u64 {
        self.zip.size
    }

    /// The hash of its zip.
    pub fn sha256(&self) -> &str {
        &self.zip.sha256.0
    }

    /// Whether it has any native library.
    pub fn has_native_code(&self) -> bool {
        self.native
    }

    /// Why it is no longer offered. That may be empty.
    pub fn withdrawn(&self) -> Option<&str> {
        self.withdrawn.as_deref()
    }

    /// Its icon.
    pub fn icon(&self) -> Option<&Picture> {
        self.icon.as_ref()
    }

    /// Its screenshots.
    pub fn screenshots(&self) -> &[Picture] {
        &self.screenshots[..self.screenshots.len().min(limits::SCREENSHOTS)]
    }

    pub(crate) fn version(&self) -> Option<Version> {
        self.text("version").parse().ok()
    }

    pub(crate) fn read_manifest(&self, id: &str) -> Result<Manifest, Problem> {
        let file =
            JsonFile::parse("its manifest in the index", self.manifest.to_string().as_bytes())?;
        let manifest = Manifest::read(file, id)?;
        (manifest.id == id)
            .then_some(manifest)
            .ok_or_else(|| Problem::new("its manifest has another id"))
    }
}
