//! The envelope of every binary file that Towbar stores, which tells a whole file from one that is
//! cut short, damaged, newer or something else. `docs/formats.md` describes it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::Path;

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::Problem;
use crate::limits::SAVE_BYTES;

/// Of every kind together, so that a file is never older than a part of it.
const FORMAT: u32 = 2;

pub const HEADER_BYTES: usize = 52;

/// How many are looked for in a game's own file. Each is hashed.
const PARTS: usize = 16;

/// A kind of contents.
#[derive(Clone, Copy)]
pub struct Seal {
    magic: [u8; 8],
    noun: &'static str,
}

pub const SAVE: Seal = Seal { magic: *b"TOWBARsv", noun: "save" };
pub const MODS: Seal = Seal { magic: *b"TOWBARmd", noun: "mods' part of a save" };
pub const WORLD: Seal = Seal { magic: *b"TOWBARwd", noun: "world's part of a save" };
pub const LABEL: Seal = Seal { magic: *b"TOWBARlb", noun: "label of a save" };
pub const REPLAY: Seal = Seal { magic: *b"TOWBARrp", noun: "replay" };

/// A body that has no header yet.
pub(crate) struct Unsealed(Vec<u8>);

fn format_of(header: &[u8; HEADER_BYTES]) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|at| header[8 + at]))
}

/// MessagePack, with the name of each field.
pub fn encode(value: &impl Serialize) -> Result<Vec<u8>, Problem> {
    rmp_serde::to_vec_named(value)
        .map_err(|cause| Problem::new(format!("it cannot be stored: {cause}")))
}

impl Seal {
    /// What comes before a body of this size and hash.
    pub fn header(self, size: u64, hash: Sha256) -> Vec<u8> {
        [&self.magic[..], &FORMAT.to_le_bytes(), &size.to_le_bytes(), &hash.finalize()].concat()
    }

    /// Whether no Towbar could read it, not even a newer one.
    pub(crate) fn is_damaged(self, bytes: &[u8]) -> bool {
        let is_newer = bytes.first_chunk().is_some_and(|header| format_of(header) > FORMAT);
        self.body(bytes).is_err() && !(is_newer && bytes.starts_with(&self.magic))
    }

    /// The body. Anything after it was still being written, and is left out.
    pub fn body(self, bytes: &[u8]) -> Result<&[u8], Problem> {
        let noun = self.noun;
        if !self.magic.starts_with(&bytes[..bytes.len().min(self.magic.len())]) {
            let message = format!("this is no {noun} of Towbar's, or its beginning is damaged");
            return Err(Problem::new(message));
        }
        let cut = |what: String| Problem::new(format!("the {noun} is cut short: it has {what}"));
        let (header, rest) = bytes
            .split_first_chunk::<HEADER_BYTES>()
            .ok_or_else(|| cut(format!("only {} bytes", bytes.len())))?;
        let format = format_of(header);
        if format > FORMAT {
            let message = format!("the {noun} has format {format}, from a newer Towbar");
            return Err(Problem::new(message).help("update the game; the file is untouched"));
        }
        let size = u64::from_le_bytes(std::array::from_fn(|at| header[12 + at]));
        let body =
            usize::try_from(size).ok().and_then(|size| rest.get(..size)).ok_or_else(|| {
                cut(format!(
                    "{} of its {} bytes",
                    bytes.len(),
                    size.saturating_add(HEADER_BYTES as u64)
                ))
            })?;
        let is_whole = format > 0 && header.ends_with(&Sha256::digest(body));
        is_whole.then_some(body).ok_or_else(|| self.damaged("its checksum does not match"))
    }

    /// Where the whole ones of this kind lie among other bytes. If there are only broken ones, it
    /// says what is wrong with the first.
    pub fn find_in(self, bytes: &[u8]) -> Result<Vec<Range<usize>>, Problem> {
        let place = |at: usize| Ok(at..at + HEADER_BYTES + self.body(&bytes[at..])?.len());
        let all =
            Vec::from_iter(memchr::memmem::find_iter(bytes, &self.magic).take(PARTS).map(place));
        let has_whole = all.iter().any(Result::is_ok);
        all.into_iter().filter(|found| found.is_ok() || !has_whole).collect()
    }

    /// As [`pack`](Self::pack), in exactly `size` bytes, unless it needs more.
    pub fn pack_exactly(self, value: &impl Serialize, size: usize) -> Result<Vec<u8>, Problem> {
        let body = self.compress_at(value, Compression::best())?;
        let padding = size.checked_sub(HEADER_BYTES + body.0.len());
        let too_large = || Problem::new(format!("the {} would no longer fit its place", self.noun));
        self.seal(&body, &vec![0; padding.ok_or_else(too_large)?])
    }

    /// One value, compressed.
    pub fn pack(self, value: &impl Serialize) -> Result<Vec<u8>, Problem> {
        self.seal(&self.compress(value)?, &[])
    }

    pub(crate) fn compress(self, value: &impl Serialize) -> Result<Unsealed, Problem> {
        self.compress_at(value, Compression::fast())
    }

    fn compress_at(self, value: &impl Serialize, level: Compression) -> Result<Unsealed, Problem> {
        let plain = encode(value)?;
        let size = self.within_limit(plain.len() as u64)?.to_le_bytes();
        let mut encoder = DeflateEncoder::new(size.to_vec(), level);
        let body = encoder.write_all(&plain).and_then(|()| encoder.finish());
        body.map(Unsealed).map_err(|cause| Problem::new(cause.to_string()))
    }

    /// The `trailer` is checked with the body, and passed over by [`unpack`](Self::unpack).
    pub(crate) fn seal(
        self,
        Unsealed(body): &Unsealed,
        trailer: &[u8],
    ) -> Result<Vec<u8>, Problem> {
        let size = (body.len() + trailer.len()) as u64;
        self.within_limit(HEADER_BYTES as u64 + size)?;
        let header = self.header(size, Sha256::new_with_prefix(body).chain_update(trailer));
        Ok([&header, body, trailer].concat())
    }

    /// The reverse. Memory is taken as the bytes come, and never for a size that they claim.
    pub fn unpack<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, Problem> {
        let (size, packed) =
            self.body(bytes)?.split_first_chunk().ok_or_else(|| self.damaged("it is empty"))?;
        let (size, mut plain) = (self.within_limit(u64::from_le_bytes(*size))?, Vec::new());
        let read = DeflateDecoder::new(packed).take(size).read_to_end(&mut plain);
        read.map_err(|cause| self.damaged(cause))?;
        self.decode(&mut &*plain)
    }

    /// The next value of a body.
    pub fn decode<T: DeserializeOwned>(self, rest: &mut &[u8]) -> Result<T, Problem> {
        let mut decoder = rmp_serde::Deserializer::new(rest);
        decoder.set_max_depth(256);
        T::deserialize(&mut decoder).map_err(|cause| self.damaged(cause))
    }

    /// A file whose body is whole, or none if there is no such file.
    pub fn read(self, path: &Path) -> Result<Option<Vec<u8>>, Problem> {
        let file = match File::open(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file.map_err(Problem::cannot("read", path))?,
        };
        let (size, mut bytes) =
            (file.metadata().map_err(Problem::cannot("read", path))?.len(), Vec::new());
        self.within_limit(size).map_err(|it| it.at(path.display()))?;
        // A replay may grow meanwhile, and its header then tells of more.
        file.take(SAVE_BYTES).read_to_end(&mut bytes).map_err(Problem::cannot("read", path))?;
        self.body(&bytes).map_err(|it| it.at(path.display()))?;
        Ok(Some(bytes))
    }

    /// The same, for a file that is about to be replaced. One that is not whole must not be.
    pub fn read_to_replace(self, path: &Path) -> Result<Option<Vec<u8>>, Problem> {
        let kept = |problem: Problem| problem.help("choose another name; the file is untouched");
        self.read(path).map_err(kept)
    }

    pub fn damaged(self, cause: impl std::fmt::Display) -> Problem {
        Problem::new(format!("the {} is damaged: {cause}", self.noun))
    }

    pub fn within_limit(self, size: u64) -> Result<u64, Problem> {
        let refusal = || format!("a {} has at most {} MiB", self.noun, SAVE_BYTES >> 20);
        (size <= SAVE_BYTES).then_some(size).ok_or_else(|| Problem::new(refusal()))
    }
}
