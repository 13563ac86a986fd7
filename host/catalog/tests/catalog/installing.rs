//! Install, update, remove and rollback.

use std::fs::{self, File};
use std::path::PathBuf;

use towbar_catalog::{Catalog, Edit, Place, Progress};

use crate::support::{Disk, fix, ids, manifest, problems, says, shown, version, warnings};

const LAPS: &str = r#""settings": {"laps": {"type": "integer", "max": 9}},"#;

fn rollback(catalog: &mut Catalog, id: &str, version: Option<&str>) -> Result<String, String> {
    let done = catalog.apply(Edit::Rollback { id: id.into(), version: version.map(String::from) });
    done.map(|_| crate::support::version(catalog, id)).map_err(|problem| problem.summary())
}

#[test]
fn several_mods_in_one_untidy_archive_join_after_what_they_need() {
    let disk = Disk::new();
    let mut catalog = disk.drop_in("old", "").with_order("old");
    let zip = disk.zip(
        "Download (1).zip",
        &[
            ("Bundle v2\\a\\mod.json", &manifest("1", r#""dependencies": {"z": "*"},"#)),
            ("Bundle v2\\a\\a_res\\deep\\file.txt", "text"),
            ("Bundle v2/z/mod.json", &manifest("1", "")),
            ("Bundle v2/z/.DS_Store", ""),
            ("__MACOSX/Bundle v2/z/._mod.json", ""),
        ],
    );
    catalog.apply(Edit::Install(vec![zip])).unwrap();
    assert_eq!(shown(&disk.open()), "+old +z +a");
    let files = ["a/a_res/deep/file.txt", "a/mod.json", "old/mod.json", "z/mod.json"];
    assert_eq!(Vec::from_iter(disk.files("home/mods").into_keys()), files.map(PathBuf::from));
    assert_eq!(disk.files("home/store").len(), 0);
}

#[test]
fn an_update_keeps_place_state_and_settings_and_can_be_rolled_back() {
    let disk = Disk::new();
    let mut catalog = disk.open();
    disk.install(&mut catalog, "first", "1", "");
    disk.install(&mut catalog, "a", "1", LAPS);
    catalog.apply(Edit::Move(ids("a"), Place::At(1))).unwrap();
    catalog.apply(Edit::Disable(ids("a"))).unwrap();
    catalog
        .apply(Edit::Set { id: "a".into(), name: "laps".into(), value: Some(7.into()) })
        .unwrap();
    let done =
        disk.install(&mut catalog, "a", "2", &format!(r#"{LAPS} "capabilities": ["spawn"],"#));
    says(warnings(&done), "a 2 adds the capabilities: spawn");
    assert_eq!(catalog.listing().rows()[0].added_capabilities(), ["spawn"]);
    disk.install(&mut catalog, "a", "3", "");
    assert_eq!(rollback(&mut catalog, "a", None).unwrap(), "2");
    assert_eq!(rollback(&mut catalog, "a", None).unwrap(), "1");
    says(rollback(&mut catalog, "a", None).unwrap_err(), "name one of these: 2, 3");
    assert_eq!(shown(&catalog), "-a +first");
    assert_eq!(catalog.listing().rows()[0].settings().get("laps").unwrap().1.to_json(), 7);
    assert_eq!(rollback(&mut catalog, "a", Some("3.0")).unwrap(), "3");
    assert_eq!(rollback(&mut catalog, "a", None).unwrap(), "2");
}

#[test]
fn a_match_takes_the_very_build_and_a_rollback_never_goes_forward_from_it() {
    let disk = Disk::new();
    let mut catalog = disk.open();
    disk.install(&mut catalog, "a", "1", "");
    let stamp = catalog.listing().rows()[0].files().unwrap().stamp();
    for (version, more) in [("1", r#""name": "B","#), ("2", ""), ("3", "")] {
        disk.install(&mut catalog, "a", version, more);
    }
    assert_eq!(catalog.match_mods("saved", std::slice::from_ref(&stamp)).unwrap().1, []);
    assert_eq!(catalog.listing().rows()[0].files().unwrap().stamp(), stamp);
    says(rollback(&mut catalog, "a", None).unwrap_err(), "no earlier version");
    let mut unhashed = stamp;
    (unhashed.version, unhashed.sha256) = ("2".into(), String::new());
    assert_eq!(catalog.match_mods("saved", &[unhashed]).unwrap().1, []);
    assert_eq!(version(&catalog, "a"), "2");
    assert_eq!(rollback(&mut catalog, "a", None).unwrap(), "1");
    catalog.apply(Edit::SwitchProfile("default".into())).unwrap();
    assert_eq!(version(&catalog, "a"), "3");
}

#[test]
fn the_same_files_again_change_nothing() {
    let disk = Disk::new();
    let mut catalog = disk.open();
    disk.install(&mut catalog, "a", "1", "");
    assert!(!disk.install(&mut catalog, "a", "1", "").has_changed());
    assert!(disk.install(&mut catalog, "a", "1", r#""name": "A","#).has_changed());
}

#[test]
fn a_removed_mod_comes_back_as_it_was() {
    let disk = Disk::new();
    disk.drop_in("a", "").drop_in("c", r#""dependencies": {"b": "*"},"#);
    disk.zip("home/mods/wrapper/b.zip", &[("mod.json", &manifest("1", ""))]);
    disk.write("home/mods/wrapper/notes.txt", "mine");
    let (mut catalog, before) = (disk.with_order("a b c"), disk.files("home/mods"));
    let done = catalog.apply(Edit::Remove(ids("b"))).unwrap();
    says(warnings(&done), "c will not load: it needs b, which is not installed");
    assert_eq!(done.warnings()[0].fix(), Some(&Edit::Restore(ids("b"))));
    assert_eq!(shown(&catalog), "+a !c");
    let mut later = disk.open();
    assert_eq!(later.listing().removed()[0].id(), "b");
    rollback(&mut later, "b", None).unwrap();
    assert_eq!((shown(&later), disk.files("home/mods")), ("+a +b +c".into(), before));
}

#[test]
fn a_folder_that_another_mod_has_is_left_alone() {
    let disk = Disk::new();
    let mut catalog = disk.drop_in("a", r#""id": "other","#).open();
    disk.install(&mut catalog, "a", "2", "");
    assert_eq!((shown(&catalog), version(&catalog, "other")), ("?other +a".into(), "1".into()));
}

#[test]
fn one_mod_of_a_bundle_is_removed_and_the_others_stay() {
    let (disk, plain) = (Disk::new(), manifest("1", ""));
    disk.zip("home/mods/bundle.zip", &[("a/mod.json", &plain), ("b/mod.json", &plain)]);
    for path in ["set/c/mod.json", "set/d/mod.json"] {
        disk.write(&format!("home/mods/{path}"), &plain);
    }
    disk.write("home/mods/set/README", "");
    let mut catalog = disk.with_order("b a c d");
    let refusal = catalog.apply(Edit::Remove(ids("a"))).unwrap_err();
    catalog.apply(refusal.fix().unwrap().clone()).unwrap();
    catalog.apply(Edit::Remove(ids("a c d"))).unwrap();
    assert_eq!((shown(&catalog), problems(&catalog, "b")), ("+b".into(), String::new()));
    catalog.apply(Edit::Undo).unwrap();
    assert_eq!(shown(&catalog), "+b +a +c +d");
}

#[test]
fn a_broken_mod_is_mended_by_installing_it_again() {
    let disk = Disk::new();
    disk.write("home/mods/a/mod.json", "{");
    let mut catalog = disk.with_order("gone a");
    disk.install(&mut catalog, "a", "1", "");
    fix(&mut catalog, "gone");
    assert_eq!(shown(&catalog), "+a");
}

#[test]
fn an_archive_that_cannot_be_trusted_is_refused_before_anything_is_written() {
    let plain = manifest("1", "");
    let cases: [(&[(&str, &str)], &str); 14] = [
        (&[("../up", "")], "leaves its folder"),
        (&[("a\\..\\..\\up", "")], "leaves its folder"),
        (&[("/absolute", "")], "leaves its folder"),
        (&[("C:\\absolute", "")], "leaves its folder"),
        (&[("a/x", ""), ("a/X", "")], "differ only in letter case"),
        (&[("a/d/x", ""), ("a/D/y", "")], "differ only in letter case"),
        (&[("a/x", ""), ("a/x/y", "")], "both a file and a folder"),
        (&[("a/x", ""), ("a\\x", "")], "is there twice"),
        (&[("a/com1.txt", "")], "Windows reserves"),
        (&[("a/dot./x", "")], "ends with a dot"),
        (&[("a/x:stream", "")], "holds `:`"),
        (&[("b/mod.json", "{")], "not valid JSON"),
        (&[("a/a_res.bp4", "?")], "is damaged"),
        (&[("a/Cargo.toml", "")], "source code"),
    ];
    for (entries, cause) in cases {
        let disk = Disk::new();
        let zip = disk.zip("bad.zip", &[&[("a/mod.json", &*plain)], entries].concat());
        says(disk.open().apply(Edit::Install(vec![zip])).unwrap_err(), cause);
        assert_eq!(disk.files("").len(), 2, "only the zip and the lock");
        assert!(!disk.path("home/store").exists());
    }
}

#[test]
fn links_and_archives_past_the_limits_are_refused() {
    let disk = Disk::new();
    let options =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let archive = |name: &str, fill: &dyn Fn(&mut zip::ZipWriter<std::io::BufWriter<File>>)| {
        let mut zip =
            zip::ZipWriter::new(std::io::BufWriter::new(File::create(disk.path(name)).unwrap()));
        fill(&mut zip);
        zip.finish().unwrap();
        disk.path(name)
    };
    let link = archive("link.zip", &|zip| zip.add_symlink("a/out", "..", options).unwrap());
    let many = archive("many.zip", &|zip| {
        (0..=100_000).for_each(|n| zip.start_file(n.to_string(), options).unwrap())
    });
    disk.write("huge/mod.json", manifest("1", ""));
    File::create(disk.path("huge/sparse")).unwrap().set_len(5 << 30).unwrap();
    // Two entries that each claim 3 GiB in the list at the end of the zip.
    let bomb = disk.zip("bomb.zip", &[("one", "x"), ("two", "x")]);
    let mut bytes = fs::read(&bomb).unwrap();
    for start in
        Vec::from_iter((0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"PK\x01\x02")))
    {
        bytes[start + 27] = 0xc0;
    }
    fs::write(&bomb, bytes).unwrap();
    let cases = [
        (link, "is a link"),
        (many, "more than 100000 entries"),
        (disk.path("huge"), "4 GiB"),
        (bomb, "4 GiB"),
    ];
    for (path, cause) in cases {
        says(disk.open().apply(Edit::Install(vec![path])).unwrap_err(), cause);
        assert!(!disk.path("home/store").exists());
    }
}

#[test]
fn a_cancelled_install_leaves_nothing() {
    let (disk, progress) = (Disk::new(), Progress::default());
    let source = disk.write("a/mod.json", manifest("1", "")).with_file_name("");
    let mut catalog = disk.open();
    progress.cancel();
    says(
        catalog.apply_with(Edit::Install(vec![source.clone()]), &progress).unwrap_err(),
        "cancelled",
    );
    assert_eq!(disk.files("home").len(), 1);
    let progress = Progress::default();
    catalog.apply_with(Edit::Install(vec![source]), &progress).unwrap();
    assert_eq!((shown(&catalog), progress.fraction()), ("+a".into(), Some(1.0)));
}

#[test]
fn each_mod_of_a_removed_zip_brings_it_back() {
    for id in ["a", "b"] {
        let (disk, plain) = (Disk::new(), manifest("1", ""));
        disk.zip("home/mods/two.zip", &[("a/mod.json", &plain), ("b/mod.json", &plain)]);
        let mut catalog = disk.with_order("b a");
        catalog.apply(Edit::Remove(ids("a b"))).unwrap();
        rollback(&mut catalog, id, None).unwrap();
        assert_eq!(shown(&catalog), "+b +a");
    }
}

#[test]
fn a_rollback_brings_back_the_very_build_that_is_named() {
    let disk = Disk::new();
    let mut catalog = disk.open();
    for build in ["5.0.4+1.21.10", "5.0.4+1.21.11", "5.0.4+1.21.12"] {
        disk.install(&mut catalog, "lib", build, "");
    }
    for build in ["5.0.4+1.21.10", "5.0.4+1.21.11"] {
        assert_eq!(rollback(&mut catalog, "lib", Some(build)).unwrap(), build);
    }
    says(rollback(&mut catalog, "lib", Some("5.0.4+1.21.9")).unwrap_err(), "5.0.4+1.21.9");
}

#[test]
fn a_bundle_brings_an_older_version_only_if_the_player_agrees() {
    let disk = Disk::new();
    let mut catalog = disk.open();
    disk.install(&mut catalog, "lib", "2.0", "");
    let both = [("lib/mod.json", &*manifest("1.0", "")), ("horn/mod.json", &*manifest("1.0", ""))];
    let done = catalog.apply(Edit::Install(vec![disk.zip("bundle.zip", &both)])).unwrap();
    assert_eq!((shown(&catalog), version(&catalog, "lib")), ("+lib +horn".into(), "2.0".into()));
    says(warnings(&done), "the bundle has the older 1.0");
    catalog.apply(done.warnings()[0].fix().unwrap().clone()).unwrap();
    assert_eq!(version(&catalog, "lib"), "1.0");
}
