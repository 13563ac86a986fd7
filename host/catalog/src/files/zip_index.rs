//! The entries of a zip, once each has passed the checks that all archives must.

use std::collections::BTreeMap;
use std::io;

use zip::{CompressionMethod, ZipArchive};

use super::names::{is_leftover, leaves_folder, path_in_archive};
use super::zip_source::ZipSource;
use crate::limits;

pub struct ZipIndex {
    pub archive: ZipArchive<ZipSource>,
    /// The index and size of each file, by a path that uses `/`.
    pub files: BTreeMap<String, (usize, u64)>,
    /// One that unpacks too slowly for a running game, whose mods pay for a read by its size.
    pub slow_method: Option<CompressionMethod>,
}

impl ZipIndex {
    pub fn of(source: ZipSource) -> io::Result<Self> {
        let archive = ZipArchive::new(source)?;
        check_totals(archive.len(), 0)?;
        let (mut files, mut total, mut slow_method) = (BTreeMap::new(), 0u64, None);
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index)?;
            let name = path_in_archive(entry.name_raw());
            check_entry(&name, entry.is_symlink())?;
            // Reading it is paid for by its size.
            if entry.compressed_size() > entry.size().saturating_mul(2).saturating_add(1024) {
                return Err(refusal(&name, "is far larger packed than unpacked"));
            }
            if name.ends_with('/') || name.split('/').any(is_leftover) {
                continue;
            }
            if entry.encrypted() {
                return Err(needs_password());
            }
            let parts = name.split('/').filter(|part| !matches!(*part, "" | "."));
            if files.insert(Vec::from_iter(parts).join("/"), (index, entry.size())).is_some() {
                return Err(refusal(&name, TWICE));
            }
            total = total.saturating_add(entry.size());
            use CompressionMethod::{Deflate64, Deflated, Stored, Zstd};
            let is_slow = |it: &_| !matches!(it, Stored | Deflated | Deflate64 | Zstd);
            slow_method = slow_method.or(Some(entry.compression()).filter(is_slow));
        }
        check_totals(0, total).map(|()| Self { archive: archive.clone(), files, slow_method })
    }
}

pub const TWICE: &str = "is there twice";

pub fn refusal(name: &str, why: &str) -> io::Error {
    let shown = &name[..name.floor_char_boundary(limits::PATH_BYTES)];
    io::Error::other(format!("the entry `{shown}` {why}"))
}

pub fn needs_password() -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, "it is locked with a password")
}

pub fn check_entry(name: &str, is_link: bool) -> io::Result<()> {
    if name.len() > limits::PATH_BYTES {
        Err(refusal(name, &format!("has a path of more than {} bytes", limits::PATH_BYTES)))
    // Some tools list the top folder itself as `/`.
    } else if leaves_folder(name) && name != "/" {
        Err(refusal(name, "has a path that leaves its folder"))
    } else if is_link {
        Err(refusal(name, "is a link, which could lead out of the mod"))
    } else {
        Ok(())
    }
}

pub fn check_totals(entries: usize, bytes: u64) -> io::Result<()> {
    let limit = limits::UNPACKED_BYTES >> 30;
    if entries > limits::ENTRIES {
        Err(io::Error::other(format!("it has more than {} entries", limits::ENTRIES)))
    } else if bytes > limits::UNPACKED_BYTES {
        Err(io::Error::other(format!("it unpacks to more than the limit of {limit} GiB")))
    } else {
        Ok(())
    }
}
