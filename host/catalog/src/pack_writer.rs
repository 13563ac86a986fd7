//! Writing a `.bp4`. The same entries give the same bytes, on any day and any system.

use std::collections::BTreeMap;
use std::io::{self, Seek, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::pack::{FORMAT, INDEX, Index, Indexed};
use crate::text::fold;
use crate::{Pack, Problem, sha256};

/// Writes the entries of `source` to `path`, whole or not at all. Returns how many there are.
pub fn write_pack(source: &Pack, path: &Path) -> Result<usize, Problem> {
    let failed = &Problem::cannot::<io::Error>("write", path);
    let mut file = AtomicWriteFile::open(path).map_err(failed)?;
    let count = write_entries(source, &mut file, failed)?;
    file.commit().map(|()| count).map_err(failed)
}

pub(crate) fn zip_options() -> SimpleFileOptions {
    SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix)
        .unix_permissions(0o644)
}

pub(crate) fn write_entries(
    source: &Pack,
    file: &mut (impl Write + Seek),
    failed: &impl Fn(io::Error) -> Problem,
) -> Result<usize, Problem> {
    let mut zip = ZipWriter::new(io::BufWriter::new(file));
    let mut add = |name: &str, bytes: &[u8]| -> io::Result<()> {
        zip.start_file(name, zip_options())?;
        zip.write_all(bytes)
    };
    let mut index = Index { format: FORMAT, entries: BTreeMap::new() };
    for (entry, _) in source.entries() {
        let bytes = source.read(entry)?;
        if fold(entry) != INDEX {
            add(entry, &bytes).map_err(failed)?;
            index.entries.insert(entry.to_owned(), Indexed { sha256: sha256(&bytes) });
        } else if serde_json::from_slice::<Index>(&bytes).is_err() {
            // An old index, from a pack that was unzipped, is simply replaced.
            let message = format!("`{entry}` in {} has the name of a pack's index", source.name());
            return Err(Problem::new(message).help("rename it, or move it into a folder"));
        }
    }
    let text = serde_json::to_vec_pretty(&index).map_err(io::Error::from);
    text.and_then(|text| add(INDEX, &text)).map_err(failed)?;
    zip.finish()
        .map_err(io::Error::from)
        .and_then(|mut written| written.flush())
        .map_err(failed)?;
    Ok(index.entries.len())
}
