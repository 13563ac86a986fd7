//! Packs, and mods that are zipped.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use towbar_catalog::{ModFiles, Pack, Resources, sha256, write_pack};
use zip::write::SimpleFileOptions;

fn zip(folder: &Path, name: &str, entries: &[(&str, &str)]) -> PathBuf {
    let mut zip = zip::ZipWriter::new(File::create(folder.join(name)).unwrap());
    for (entry, text) in entries {
        zip.start_file(*entry, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    folder.join(name)
}

fn embedded(name: &str, entries: &[(&str, &'static str)]) -> Arc<Pack> {
    Arc::new(
        Pack::embedded(name, entries.iter().map(|&(path, text)| (path, text.as_bytes()))).unwrap(),
    )
}

#[test]
fn a_written_pack_reads_back_in_any_letter_case() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("x_res.bp4");
    write_pack(&embedded("x_res", &[("Deep/Größe.txt", "big"), ("empty", "")]), &path).unwrap();
    let pack = Pack::open(&path).unwrap();
    assert_eq!(Vec::from_iter(pack.entries()), [("Deep/Größe.txt", 3), ("empty", 0)]);
    assert_eq!(pack.read("deep/GRÖßE.TXT").unwrap(), b"big");
}

#[test]
fn an_entry_is_checked_only_when_it_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let hash = sha256(b"sound");
    let index = format!(
        r#"{{"format": 1, "entries": {{"a": {{"sha256": "{hash}"}}, "b": {{"sha256": "{hash}"}}}}}}"#
    );
    let path =
        zip(folder.path(), "x.bp4", &[("a", "sound"), ("b", "rotten"), ("pack.json", &index)]);
    let pack = Pack::open(&path).unwrap();
    assert_eq!(pack.read("a").unwrap(), b"sound");
    assert!(pack.read("b").unwrap_err().message().contains("does not match its hash"));
}

#[test]
fn a_pack_that_cannot_be_trusted_is_refused() {
    let cases: [(&[(&str, &str)], &str); 5] = [
        (&[("pack.json", r#"{"format": 2}"#)], "from a newer Towbar"),
        (&[("pack.json", r#"{"format": 1, "entries": {}}"#), ("a", "")], "not in the index"),
        (&[("pack.json", r#"{"format": 1, "entries": {"a": {"sha256": ""}}}"#)], "not in the pack"),
        (&[("../up", "")], "leaves its folder"),
        (&[("a", ""), ("A", "")], "differ only in letter case"),
    ];
    for (entries, cause) in cases {
        let folder = tempfile::tempdir().unwrap();
        let problem = Pack::open(&zip(folder.path(), "x.bp4", entries)).unwrap_err();
        assert!(problem.message().contains(cause), "{problem}");
    }
}

#[test]
fn the_last_override_wins() {
    let mut resources = Resources::default();
    resources.add(&embedded("early_res", &[("overrides/late_res/a", "early")]), Some("early"));
    resources.add(&embedded("late_res", &[("a", "own"), ("b", "own")]), Some("late"));
    resources.add(&embedded("one_res", &[("overrides/late_res/b", "one")]), Some("one"));
    resources.add(&embedded("two_res", &[("Overrides/LATE_RES/B", "two")]), Some("two"));
    let read =
        |path: &str| String::from_utf8(resources.get(path).unwrap().read().unwrap()).unwrap();
    assert_eq!(["late_res/a", "late_res/b"].map(read), ["early", "two"]);
}

#[test]
fn a_zipped_folder_is_a_mod() {
    let folder = tempfile::tempdir().unwrap();
    let entries = [
        ("jet\\Mod.JSON", r#"{"version": "1"}"#),
        ("jet\\jet.wat", "(module)"),
        ("jet\\jet_res\\a.txt", "a"),
        ("__MACOSX/jet/._mod.json", ""),
    ];
    let files = ModFiles::open(&zip(folder.path(), "download (1).zip", &entries)).unwrap();
    assert_eq!((&*files.manifest().id, files.wasm().unwrap().name()), ("jet", "jet.wat"));
    assert_eq!(files.packs().unwrap()[0].read("a.txt").unwrap(), b"a");
}
