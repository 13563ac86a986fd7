//! What players download: packs, mods in each kind of archive, and exported profiles.

use std::io::{Cursor, Write};
use std::path::Path;

use sevenz_rust2::{ArchiveEntry, ArchiveWriter};
use towbar::catalog::{Catalog, Edit, Pack};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::game::{MANIFEST, assert_is_text, folder_of};
use crate::samples::{files_named, released, root};

type Entries<'a> = &'a [(&'a str, &'a [u8])];

/// The same bytes are tried as a pack and as a mod's archive.
pub fn pack(input: &[u8]) {
    let folder = folder_of(&[("m_res.bp4", input), ("m.zip", input)]);
    let read = Pack::open(&folder.path().join("m_res.bp4")).and_then(|pack| {
        pack.entries().try_for_each(|(path, size)| {
            pack.read(path).map(|bytes| assert_eq!(bytes.len() as u64, size))
        })
    });
    let mut catalog = Catalog::open(folder.path().join("home")).unwrap();
    let installed = catalog.apply(Edit::Install(vec![folder.path().join("m.zip")]));
    assert_eq!(catalog.listing().rows().is_empty(), installed.is_err());
    assert_eq!(folder.path().read_dir().unwrap().flatten().count(), 3);
    [read.err(), installed.err()].iter().flatten().for_each(assert_is_text);
}

pub fn of_each_kind() -> Vec<Vec<u8>> {
    let inner = std::fs::read(released("speedometer").join("speedometer_res.bp4")).unwrap();
    let entries = [("m/mod.json", MANIFEST), ("m/m_res.bp4", &inner), ("m/a_res/é", b"text")];
    let methods = [CompressionMethod::Stored, CompressionMethod::Deflated, CompressionMethod::Zstd];
    let zips = methods.map(|method| zip(&entries, method));
    [files_named(".bp4"), zips.into(), tars(&entries), vec![seven_zip(&entries)]].concat()
}

fn zip(entries: Entries<'_>, method: CompressionMethod) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn seven_zip(entries: Entries<'_>) -> Vec<u8> {
    let mut archive = ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    for &(name, bytes) in entries {
        archive.push_archive_entry(ArchiveEntry::new_file(name), Some(bytes)).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// One that is plain, and one with each compression.
fn tars(entries: Entries<'_>) -> Vec<Vec<u8>> {
    let mut builder = tar::Builder::new(Vec::new());
    for &(name, bytes) in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, bytes).unwrap();
    }
    let tar = builder.into_inner().unwrap();
    let mut gz = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let mut bz2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    let mut xz = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::default()).unwrap();
    for writer in [&mut gz as &mut dyn Write, &mut bz2, &mut xz] {
        writer.write_all(&tar).unwrap();
    }
    let zst = zstd::encode_all(&tar[..], 1).unwrap();
    vec![gz.finish().unwrap(), bz2.finish().unwrap(), xz.finish().unwrap(), zst, tar]
}

/// Input is the profile in an export with mods. The home has another version of one of them.
pub fn profile(input: &[u8]) {
    let entries = [
        ("profile.json", input),
        ("mods/wool/mod.json", MANIFEST),
        ("mods/hats/mod.json", MANIFEST),
    ];
    let own = br#"{"version": "2.0"}"#;
    let export = zip(&entries, CompressionMethod::Stored);
    let folder = folder_of(&[("friend.zip", &export), ("home/mods/hats/mod.json", own)]);
    let mut catalog = Catalog::open(folder.path().join("home")).unwrap();
    match catalog.apply(Edit::taking(vec![folder.path().join("friend.zip")])) {
        Ok(done) => done.warnings().iter().for_each(assert_is_text),
        Err(problem) => assert_is_text(&problem),
    }
    // No import may replace a player's mod, or leave a file that does not open.
    assert_eq!(std::fs::read(folder.path().join("home/mods/hats/mod.json")).unwrap(), own);
    assert_each_profile_opens(&folder.path().join("home"));
}

fn assert_each_profile_opens(home: &Path) {
    let mut catalog = Catalog::open(home).unwrap();
    for name in catalog.profiles().to_vec() {
        catalog.apply(Edit::SwitchProfile(name)).unwrap();
        catalog.listing();
    }
}

pub fn profiles() -> Vec<Vec<u8>> {
    let export = std::fs::File::open(root().join("tools/cli/tests/released/index-1/old.zip"));
    let (mut export, mut text) = (ZipArchive::new(export.unwrap()).unwrap(), Vec::new());
    std::io::copy(&mut export.by_name("profile.json").unwrap(), &mut text).unwrap();
    [vec![text], files_named("shared.json"), files_named("old.json")].concat()
}
