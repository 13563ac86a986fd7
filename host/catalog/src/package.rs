//! A mod as one zip. The same files give the same bytes, on any day and any system.

use std::io::{self, Read, Seek, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use zip::{CompressionMethod, ZipWriter};

use crate::pack_writer::{write_entries, zip_options};
use crate::text::fold;
use crate::{ModFiles, ModKind, Problem, limits};

/// What a package has beside all that a player needs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras {
    /// Its native libraries, and those that they bring.
    pub native: bool,
    /// Its folder `tests`.
    pub tests: bool,
}

/// Its manifest, its wasm or scripts, its packs and `more`, in a folder that is named by its id.
pub(crate) fn write_mod<W: Write + Seek>(
    files: &ModFiles,
    more: Vec<(String, Vec<u8>)>,
    file: W,
    failed: &impl Fn(io::Error) -> Problem,
) -> Result<W, Problem> {
    let mut zip = ZipWriter::new(file);
    let mut add = |name: &str, method, from: &mut dyn Read| {
        let name = format!("{}/{name}", files.manifest().id);
        zip.start_file(name, zip_options().compression_method(method))?;
        io::copy(from, &mut zip).map(drop)
    };
    let manifest = files.manifest().text();
    add("mod.json", CompressionMethod::Deflated, &mut manifest.as_bytes()).map_err(failed)?;
    for (path, bytes) in files.shared_code()?.into_iter().chain(more) {
        add(&path, CompressionMethod::Deflated, &mut &*bytes).map_err(failed)?;
    }
    for pack in files.packs()? {
        let mut written = tempfile::tempfile().map_err(failed)?;
        write_entries(&pack, &mut written, failed)?;
        written.rewind().map_err(failed)?;
        add(&format!("{}.bp4", pack.name()), CompressionMethod::Stored, &mut written)
            .map_err(failed)?;
    }
    zip.finish().map_err(|it| failed(it.into()))
}

/// Writes the zip that an author ships, whole or not at all.
///
/// # Errors
/// If the mod is source that has not been built, or has only native code and that is not asked for.
pub fn write_package(files: &ModFiles, extras: Extras, path: &Path) -> Result<(), Problem> {
    files.check_is_built()?;
    if files.kind() == ModKind::Native && !extras.native {
        let problem = Problem::new("its only code is native, which a package has only if you ask");
        return Err(problem.help("add --native"));
    }
    let (mut more, tree) = (files.documents()?, files.tree());
    more.extend(files.icon().map(|icon| ("icon.png".into(), icon)));
    for file in files.libraries().iter().chain(files.brought_files()).filter(|_| extras.native) {
        more.push((file.name().into(), file.read()?));
    }
    for (folder, _) in
        tree.children()?.into_iter().filter(|it| extras.tests && it.1 && fold(&it.0) == "tests")
    {
        for entry in tree.subfolder(&folder).files()? {
            let path = format!("{folder}/{}", entry.path);
            let bytes =
                tree.read(&path, limits::JSON_BYTES).map_err(|it| tree.unreadable(&path, &it))?;
            more.push((path, bytes));
        }
    }
    more.sort();
    more.dedup();
    let failed = &Problem::cannot::<io::Error>("write", path);
    path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(failed)?;
    write_mod(files, more, AtomicWriteFile::open(path).map_err(failed)?, failed)?
        .commit()
        .map_err(failed)
}
