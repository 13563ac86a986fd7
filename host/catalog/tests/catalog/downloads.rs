//! Downloads as they really are: of any kind, under any name, and with several variants.

use std::io::{Cursor, Write};

use towbar_catalog::{Catalog, Done, Edit, ModKind, Problem, Version, VersionRange};
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

use crate::support::*;

type Entries<'a> = &'a [(&'a str, &'a str)];

const CRATES: Entries = &[
    ("Crates/mod.json", r#"{"id": "crates", "version": "1.0"}"#),
    ("Crates/crates_res/é.txt", "wood, wood, wood, wood, wood"),
    ("Crates/crates_res/empty.txt", ""),
];

fn zip_of(entries: &[(&str, impl AsRef<[u8]>)], method: CompressionMethod) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// With its names exactly as given, which the library would refuse to write.
fn tar_with(entries: Entries, change: impl Fn(&mut tar::Header)) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, text) in entries {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(text.len() as u64);
        change(&mut header);
        header.set_cksum();
        tar.append(&header, text.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap()
}

fn seven_zip(entries: Entries) -> Vec<u8> {
    let mut archive = sevenz_rust2::ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    for (name, text) in entries {
        let entry = sevenz_rust2::ArchiveEntry::new_file(name);
        archive.push_archive_entry(entry, Some(text.as_bytes())).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn every_kind(entries: Entries) -> Vec<(&'static str, Vec<u8>)> {
    let tar = tar_with(entries, |_| {});
    let mut gz = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    let mut bz2 = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
    let mut xz = lzma_rust2::XzWriter::new(Vec::new(), Default::default()).unwrap();
    [&mut gz as &mut dyn Write, &mut bz2, &mut xz]
        .into_iter()
        .for_each(|it| it.write_all(&tar).unwrap());
    vec![
        ("a.7z", seven_zip(entries)),
        ("a.tar.gz", gz.finish().unwrap()),
        ("a.tar.bz2", bz2.finish().unwrap()),
        ("a.txz", xz.finish().unwrap()),
        ("a.tar.zst", zstd::encode_all(&tar[..], 1).unwrap()),
        ("a.tar", tar),
    ]
}

fn install(disk: &Disk, name: &str, bytes: &[u8]) -> Result<Done, Problem> {
    disk.open().apply(Edit::Install(vec![disk.write(&format!("downloads/{name}"), bytes)]))
}

#[test]
fn every_kind_of_archive_gives_the_same_files_also_misnamed_wrapped_or_left_in_the_folder() {
    let plain = Disk::new();
    install(&plain, "a.zip", &zip_of(CRATES, CompressionMethod::Stored)).unwrap();
    let methods = [CompressionMethod::Bzip2, CompressionMethod::Ppmd, CompressionMethod::Xz];
    let zips = methods.map(|method| ("a.zip", zip_of(&CRATES[..2], method)));
    for (name, bytes) in every_kind(CRATES).into_iter().chain(zips) {
        let wrapped = zip_of(&[(name, &bytes)], CompressionMethod::Deflated);
        for (called, bytes) in [(name, &bytes), ("misnamed.zip", &bytes), ("outer.zip", &wrapped)] {
            let (disk, mut expected) = (Disk::new(), plain.files("home/mods"));
            install(&disk, called, bytes).unwrap();
            expected.retain(|_, bytes| name != "a.zip" || !bytes.is_empty());
            assert_eq!(disk.files("home/mods"), expected, "{name} as {called}");
        }
        let disk = Disk::new();
        disk.write(&format!("home/mods/{name}"), bytes);
        assert_eq!(shown(&disk.with_order("crates")), "+crates", "{name}");
    }
}

/// Without long matches, Deflate64 is the same as Deflate. LZMA's stream is an `.lzma` file's, with another header.
#[test]
fn zips_with_deflate64_and_lzma_install() {
    let text = CRATES[0].1.as_bytes();
    let mut deflate = flate2::write::DeflateEncoder::new(Vec::new(), Default::default());
    let options = lzma_rust2::LzmaOptions::with_preset(1);
    let mut lzma = lzma_rust2::LzmaWriter::new_use_header(Vec::new(), &options, None).unwrap();
    [&mut deflate as &mut dyn Write, &mut lzma]
        .into_iter()
        .for_each(|it| it.write_all(text).unwrap());
    let (lzma, mut sum) = (lzma.finish().unwrap(), flate2::Crc::new());
    sum.update(text);
    let lzma = [&[9, 20, 5, 0], &lzma[..5], &lzma[13..]].concat();
    for (method, packed) in [(9, deflate.finish().unwrap()), (14, lzma)] {
        let mut zip = zip_of(&[("mod.json", packed)], CompressionMethod::Stored);
        let directory = zip.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
        for at in [8, directory + 10] {
            (zip[at - 2], zip[at]) = (2, method);
            zip[at + 6..][..4].copy_from_slice(&sum.sum().to_le_bytes());
            zip[at + 14] = text.len() as u8;
        }
        says(&install(&Disk::new(), "a.zip", &zip).unwrap().notes()[0], "Installed crates");
    }
}

#[test]
fn other_archives_pass_the_checks_of_a_zip() {
    let (disk, manifest) = (Disk::new(), CRATES[0]);
    let mut cases = Vec::new();
    for (name, cause) in [
        ("../out", "leaves its folder"),
        ("/etc/out", "leaves its folder"),
        ("Crates/nul.txt", "Windows reserves"),
        ("Crates/MOD.json", "letter case"),
        ("Crates/mod.json", "is there twice"),
    ] {
        cases.extend(every_kind(&[manifest, (name, "x")]).into_iter().map(|it| (it.1, cause)));
    }
    for kind in [tar::EntryType::Symlink, tar::EntryType::Link] {
        cases.push((tar_with(&[("a", "")], |it| it.set_entry_type(kind)), "is a link"));
    }
    cases.push((tar_with(&[manifest], |it| it.set_size(5 << 30)), "limit of 4 GiB"));
    let endless_name = "a".repeat(2 << 20);
    let as_name = |it: &mut tar::Header| it.set_entry_type(tar::EntryType::GNULongName);
    cases.push((tar_with(&[("././@LongLink", &endless_name)], as_name), "much that is no file"));
    cases
        .push((b"Rar!\x1a\x07\x01\x00 and more".to_vec(), "a .rar file cannot be read; unpack it"));
    for (_, whole) in every_kind(CRATES) {
        cases.push((whole[..whole.len().min(1100) - 9].to_vec(), "download it again"));
    }
    for (bytes, cause) in cases {
        let refusal = install(&disk, "a.zip", &bytes).unwrap_err();
        says(format!("{}; {}", refusal.message(), refusal.next_step().unwrap_or("")), cause);
    }
    assert_eq!(disk.files("home/mods"), [].into());
}

/// Each `@@@@` becomes two letters in Shift JIS, whose second bytes are those of `\` and `|`.
fn in_code_page(entries: Entries) -> Vec<u8> {
    let mut zip = zip_of(entries, CompressionMethod::Stored);
    while let Some(at) = zip.windows(4).position(|it| it == b"@@@@") {
        zip[at..at + 4].copy_from_slice(b"\x95\x5c\x83\x7c");
    }
    zip
}

#[test]
fn a_name_in_a_code_page_blocks_only_a_mod_that_needs_it() {
    let (disk, manifest) = (Disk::new(), CRATES[0].1);
    let entries =
        [("@@@@/mod.json", manifest), ("@@@@/@@@@.txt", "read me"), ("@@@@/crates_res/a", "")];
    says(warnings(&install(&disk, "a.zip", &in_code_page(&entries)).unwrap()), "left out");
    assert_eq!(disk.files("home/mods/crates").len(), 2);
    for needed in ["crates_res/@@@@.glb", "crates_res/@@@@/a.glb", "@@@@_res/a", "@@@@.wasm"] {
        let refusal =
            install(&disk, "a.zip", &in_code_page(&[("mod.json", manifest), (needed, "")]));
        says(refusal.clone().unwrap_err(), "is in an old code page");
        says(refusal.unwrap_err(), "lets you choose the code page");
    }
}

fn horn(version: &str, more: &str) -> Vec<u8> {
    zip_of(&[("mod.json", &*manifest(version, "")), (more, "(module)")], CompressionMethod::Stored)
}

fn kind(catalog: &Catalog, id: &str) -> ModKind {
    catalog.listing().find(id).unwrap().files().unwrap().kind()
}

#[test]
fn a_mod_with_no_id_is_called_after_its_code_or_its_packs() {
    for (file, expected) in [
        ("horn.wat", ModKind::Wasm),
        ("libhorn.so", ModKind::Native),
        ("horn_res/a", ModKind::Data),
    ] {
        let disk = Disk::new();
        install(&disk, "horn-54-1-0.zip", &horn("1.0", file)).unwrap();
        says(
            &install(&disk, "download.zip", &horn("1.1", file)).unwrap().notes()[0],
            "Updated horn",
        );
        assert_eq!((disk.open().listing().rows().len(), kind(&disk.open(), "horn")), (1, expected));
    }
    let disk = Disk::new();
    disk.drop_in("horn-master", "").write("home/mods/horn-master/horn.wat", "(module)");
    disk.drop_in("town", "").write("home/mods/town/houses_res/a", "");
    assert_eq!(shown(&disk.open()), "?horn ?town");
}

#[test]
fn a_mod_that_was_installed_under_its_downloads_name_keeps_that_id_through_updates() {
    let disk = Disk::new();
    disk.drop_in("horn-54", "").write("home/mods/horn-54/horn.wat", "(module)");
    let catalog = disk.with_order("horn-54");
    assert_eq!((shown(&catalog), kind(&catalog, "horn-54")), ("+horn-54".into(), ModKind::Wasm));
    for (name, number) in [("horn-55.zip", "2"), ("horn-54.zip", "3"), ("horn.zip", "4")] {
        install(&disk, name, &horn(number, "horn.wat")).unwrap();
        assert_eq!(
            (&*shown(&disk.open()), &*version(&disk.open(), "horn-54")),
            ("+horn-54", number)
        );
    }
    disk.open().apply(Edit::Rollback { id: "horn-54".into(), version: Some("1".into()) }).unwrap();
    assert_eq!((&*shown(&disk.open()), &*version(&disk.open(), "horn-54")), ("+horn-54", "1"));
}

#[test]
fn of_several_variants_the_player_picks_one_and_gets_the_other_mods_too() {
    let (disk, signs) = (Disk::new(), manifest("1", r#""id": "signs","#));
    let entries = [
        ("Dark/mod.json", &*signs),
        ("Light/mod.json", &signs),
        ("Light/signs_res/light", ""),
        ("lib/mod.json", &manifest("1", "")),
    ];
    let (zip, mut catalog) = (disk.zip("signs.zip", &entries), disk.open());
    let refusal = catalog.apply(Edit::Install(vec![zip.clone()])).unwrap_err();
    let choice = |name| Edit::Install(vec![zip.join(name), zip.join("lib")]);
    assert_eq!(refusal.choices(), [choice("Dark"), choice("Light")]);
    catalog.apply(choice("Light")).unwrap();
    assert_eq!(shown(&catalog), "+signs +lib");
    assert!(disk.path("home/mods/signs/signs_res/light").exists());
    says(catalog.apply(choice("Lihgt")).unwrap_err(), "name one of these");
}

#[test]
fn versions_compare_as_people_mean_them() {
    let rising =
        "1-alpha 1-beta3 1-Beta11 1-rc.2 1-rc9 1-rc10 1 1.0.0.1-rc1 1.0.0.1 1.0.0.10 1.0.1";
    let all = Vec::from_iter(rising.split(' ').map(|it| it.parse::<Version>().unwrap()));
    assert!(all.is_sorted_by(|one, other| one < other));
    assert_eq!("1.2".parse::<Version>(), "1.2.0.0".parse());
    for (range, inside, outside) in [
        (">=1.0.0-beta3", "1.0.0-beta11", "1.0.0-beta2"),
        ("1.2.3.4", "1.9.0.1", "1.2.3.3"),
        ("~1.2.3.4", "1.2.4", "1.3"),
        ("<1.2.3.4", "1.2.3.3", "1.2.3.4-rc1"),
        ("=1.2", "1.2.0.0", "1.2.0.1"),
    ] {
        let has = |version: &str| {
            range.parse::<VersionRange>().unwrap().contains(&version.parse().unwrap())
        };
        assert!(has(inside) && !has(outside), "{range}");
    }
}

#[test]
fn dependencies_may_be_a_list_of_ids() {
    let disk = Disk::new();
    disk.drop_in("lib", "").drop_in("user", r#""dependencies": ["lib"],"#);
    assert_eq!(
        [shown(&disk.with_order("lib user")), shown(&disk.with_order("user"))],
        ["+lib +user", "!user ?lib"]
    );
}

#[test]
fn a_sync_tools_copy_of_a_pack_is_not_used() {
    let disk = Disk::new();
    let copies = [
        ".sync-conflict-20240501-101010-ABCDEFG",
        " (Ann's conflicted copy 2024-05-01)",
        "-DESKTOP-4F2K",
        " (1)",
        " 2",
        " - Kopie",
        " copy",
    ];
    for ending in copies.into_iter().chain(["", "-hd"]) {
        disk.drop_in("b", "").zip(&format!("home/mods/b/b_res{ending}.bp4"), &[("a", "")]);
    }
    let catalog = disk.with_order("b");
    let packs = catalog.listing().rows()[0].files().unwrap().packs().unwrap();
    assert_eq!(Vec::from_iter(packs.iter().map(|it| it.name())), ["b_res-hd", "b_res"]);
    assert_eq!(problems(&catalog, "b").matches("stray copy of b_res.bp4").count(), copies.len());
}

#[test]
fn the_help_for_a_pack_fits_what_is_wrong_with_it() {
    let disk = Disk::new();
    for (bytes, help) in [
        (Vec::new(), "download the mod again"),
        (vec![0; 900], "download the mod again"),
        (zip_of(CRATES, CompressionMethod::Stored)[..90].to_vec(), "download the mod again"),
        (b"version https://git-lfs.github.com/spec/v1".to_vec(), "git lfs pull"),
        (seven_zip(CRATES), "make it again with `towbar pack`"),
        (zip_of(CRATES, CompressionMethod::Bzip2), "too slow for a running game"),
        (b"\x04\x91\x17 unknown".to_vec(), "Traction Point"),
    ] {
        disk.drop_in("b", "").write("home/mods/b/b_res.bp4", bytes);
        let said = problems(&disk.with_order("b"), "b");
        assert!(
            said.contains(help) && said.contains("Traction") == help.contains("Traction"),
            "{said}"
        );
    }
}
