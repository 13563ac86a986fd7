//! Opens an archive of any kind, by its contents and whatever it is called. One that cannot be read
//! quickly at any place is first unpacked into a temporary zip, so all else knows only zips.

use std::cell::Cell;
use std::io::{self, BufWriter, Read, Seek};

use infer::archive::{is_7z, is_bz2, is_gz, is_rar, is_tar, is_xz, is_zst};
use sevenz_rust2::{ArchiveEntry, ArchiveReader, Password};
use tempfile::SpooledTempFile;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::names::path_in_archive;
use super::zip_index::{TWICE, ZipIndex, check_entry, check_totals, needs_password, refusal};
use super::zip_source::ZipSource;
use crate::limits;

/// What a download's name may end in.
pub const EXTENSIONS: [&str; 13] =
    ["zip", "7z", "rar", "tar", "gz", "tgz", "bz2", "tbz", "tbz2", "xz", "txz", "zst", "tzst"];

/// Up to this size, what is unpacked stays in memory.
const SPOOLED_BYTES: usize = 1 << 20;

/// What a tar may have between two files. A long name is read whole, however long it claims to be.
const TAR_HEADER_BYTES: u64 = 1 << 20;

pub fn open(mut source: ZipSource) -> io::Result<ZipIndex> {
    let (start, mut unpacked) = (first_bytes(&mut source)?, Unpacked::new());
    if is_7z(&start) {
        unpacked.add_7z(source)?;
    } else if is_tar(&start) && !start.starts_with(b"PK\x03\x04") {
        unpacked.add_tar(source)?;
    } else if is_gz(&start) {
        unpacked.add_tar(flate2::read::MultiGzDecoder::new(source))?;
    } else if is_bz2(&start) {
        unpacked.add_tar(bzip2::read::MultiBzDecoder::new(source))?;
    } else if is_xz(&start) {
        unpacked.add_tar(lzma_rust2::XzReader::new_mem_limit(
            source,
            true,
            limits::UNPACKING_KIB,
        ))?;
    } else if is_zst(&start) {
        unpacked.add_tar(zstd::Decoder::new(source)?)?;
    } else if is_rar(&start) {
        return Err(io::Error::new(io::ErrorKind::Unsupported, "a .rar file cannot be read"));
    } else {
        let mut zip = ZipIndex::of(source)?;
        if zip.slow_method.is_none() {
            return Ok(zip);
        }
        for (name, &(index, size)) in &zip.files {
            unpacked.add(name, size, &mut zip.archive.by_index(index)?)?;
        }
    }
    unpacked.finish()
}

/// Enough to tell its kind by.
pub fn first_bytes(source: &mut ZipSource) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    source.take(512).read_to_end(&mut start)?;
    source.rewind().map(|()| start)
}

struct Unpacked {
    zip: ZipWriter<BufWriter<SpooledTempFile>>,
    entries: usize,
    bytes: u64,
}

impl Unpacked {
    fn new() -> Self {
        let file = BufWriter::new(SpooledTempFile::new(SPOOLED_BYTES));
        Self { zip: ZipWriter::new(file), entries: 0, bytes: 0 }
    }

    /// Call it for each entry of any sort, before any of it is read.
    fn count(&mut self, name: &str, size: u64, is_link: bool) -> io::Result<()> {
        (self.entries, self.bytes) = (self.entries + 1, self.bytes.saturating_add(size));
        check_entry(name, is_link).and_then(|()| check_totals(self.entries, self.bytes))
    }

    fn add(&mut self, name: &str, size: u64, from: &mut dyn Read) -> io::Result<()> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        self.zip.start_file(name, options.large_file(true)).map_err(|cause| match cause {
            zip::result::ZipError::Io(cause) => cause,
            _ => refusal(name, TWICE),
        })?;
        // Reading past its end has its checksum compared.
        match io::copy(&mut from.take(size + 1), &mut self.zip)? == size {
            true => Ok(()),
            false => Err(refusal(name, "does not have the size that is recorded")),
        }
    }

    fn add_7z(&mut self, source: ZipSource) -> io::Result<()> {
        let explained = |cause: sevenz_rust2::Error| match cause.to_string() {
            text if text.contains("AES") || text.contains("Password") => needs_password(),
            text => io::Error::other(text),
        };
        let memory = limits::UNPACKING_KIB as usize;
        let mut archive = ArchiveReader::new_with_memory_limit(source, Password::empty(), memory)
            .map_err(explained)?;
        let name = |entry: &ArchiveEntry| path_in_archive(entry.name.as_bytes());
        for entry in &archive.archive().files {
            // Windows' reparse point, or the mode of a link in the upper half.
            let attributes = entry.windows_attributes;
            let is_link = attributes & 0x400 != 0 || attributes >> 28 == 0xa;
            self.count(&name(entry), entry.size, entry.has_windows_attributes && is_link)?;
        }
        let mut added = Ok(());
        let add = |entry: &ArchiveEntry, from: &mut dyn Read| {
            if added.is_ok() && !entry.is_directory && !entry.is_anti_item {
                added = self.add(&name(entry), entry.size, from);
            }
            Ok(added.is_ok())
        };
        archive.set_thread_count(1);
        archive.for_each_entries(add).map_err(explained).and(added)
    }

    fn add_tar(&mut self, source: impl Read) -> io::Result<()> {
        let allowed = Cell::new(TAR_HEADER_BYTES);
        let mut archive = tar::Archive::new(Rationed(source, &allowed));
        for entry in archive.entries()? {
            let mut entry = entry?;
            let (name, kind) = (path_in_archive(&entry.path_bytes()), entry.header().entry_type());
            self.count(&name, entry.size(), kind.is_symlink() || kind.is_hard_link())?;
            allowed.set(entry.size() + TAR_HEADER_BYTES);
            if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
                self.add(&name, entry.size(), &mut entry)?;
                allowed.set(TAR_HEADER_BYTES);
            }
        }
        // A tar has no checksum of its files. That of the compression around it comes last.
        io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop)
    }

    fn finish(self) -> io::Result<ZipIndex> {
        let file = self.zip.finish()?.into_inner()?;
        ZipIndex::of(match file.into_inner() {
            tempfile::SpooledData::InMemory(bytes) => ZipSource::in_memory(bytes.into_inner()),
            tempfile::SpooledData::OnDisk(file) => ZipSource::temporary(file),
        })
    }
}

/// Fails once more is read than the cell allows.
struct Rationed<'a, R>(R, &'a Cell<u64>);

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        let left = self.1.get().checked_sub(count as u64);
        self.1.set(left.ok_or_else(|| io::Error::other("it holds much that is no file"))?);
        Ok(count)
    }
}
