//! What lies in the mods folder.

use std::fs;

use towbar_catalog::Edit;

use crate::support::{Disk, fix, manifest, problems, says, shown, version};

#[test]
fn folders_and_zips_are_found_also_when_wrapped() {
    let (disk, plain) = (Disk::new(), manifest("1", ""));
    disk.drop_in("плоский", "");
    disk.write("home/mods/deep-1.0/deep/MOD.JSON", &plain);
    disk.write("home/mods/deep-1.0/README.txt", "");
    disk.zip("home/mods/top (1).ZIP", &[("mod.json", &plain)]);
    disk.zip(
        "home/mods/bundle.zip",
        &[("pack/一/mod.json", &plain), ("pack\\two\\mod.json", &plain)],
    );
    let catalog = disk.open();
    assert_eq!(shown(&catalog), "?deep ?top ?two ?плоский ?一");
    assert!(catalog.listing().rows().iter().all(|row| row.problems().count() == 0));
    assert_eq!(
        catalog.listing().find("DEEP").unwrap().path().unwrap(),
        disk.path("home/mods/deep-1.0/deep")
    );
    assert!(catalog.plan().entries().is_empty());
}

#[test]
fn what_a_system_leaves_behind_is_no_mod() {
    let disk = Disk::new();
    let leftovers = [
        ".DS_Store",
        "Thumbs.db",
        "desktop.ini",
        "._a.zip",
        "__MACOSX/a/._mod.json",
        "$RECYCLE.BIN/x",
        ".Trash-1000/a/mod.json",
        "notes.txt",
        "New folder/.DS_Store",
        "a.zip:Zone.Identifier",
    ];
    leftovers.iter().for_each(|name| _ = disk.write(&format!("home/mods/{name}"), "x"));
    assert_eq!(shown(&disk.open()), "");
}

#[test]
fn each_broken_mod_has_its_own_row_and_cause() {
    let disk = Disk::new();
    disk.drop_in("good", "");
    disk.write("home/mods/comma/mod.json", "{\n  \"name\": \"A\"\n  \"version\": \"1\"\n}");
    disk.write(
        "home/mods/Some Folder/mod.json",
        manifest("1", r#""id": "range", "dependencies": {"good": "new"},"#),
    );
    disk.write("home/mods/renamed/mod.json.txt", "{}");
    disk.write("home/mods/cut.zip", "PK");
    disk.write("home/mods/other.rar", "Rar!");
    disk.write("home/mods/loose.wasm", "");
    let catalog = disk.open();
    assert_eq!(shown(&catalog), "?comma ?cut ?good ?loose ?other ?range ?renamed");
    let causes = [
        ("comma", "mod.json:2:14) in `\"name\": \"A\"`"),
        ("range", "`new` is not a range"),
        ("renamed", "rename mod.json.txt to mod.json"),
        ("cut", "download it again"),
        ("other", "a .rar file cannot be read"),
        ("loose", "only one file of a mod"),
    ];
    causes.iter().for_each(|(id, cause)| says(problems(&catalog, id), cause));
    assert_eq!(problems(&catalog, "good"), "");
}

#[test]
fn of_two_copies_the_same_one_always_wins() {
    let cases = [
        (("a", "1.9"), ("b", "1.10"), "b", "version 1.10 is higher than 1.9"),
        (("a.zip", "1"), ("b", "1"), "b", "a folder goes before a zip"),
        (("b", "1"), ("a", "1"), "a", "its path sorts first"),
        (("a", "x"), ("b", "1"), "b", "the other is broken"),
    ];
    for (first, second, winner, why) in cases {
        let disk = Disk::new();
        for (name, version) in [first, second] {
            let (path, text) = (format!("home/mods/{name}"), manifest(version, r#""id": "twin","#));
            match name.ends_with(".zip") {
                true => disk.zip(&path, &[("mod.json", &text)]),
                false => disk.write(&format!("{path}/mod.json"), text),
            };
        }
        let mut catalog = disk.open();
        says(problems(&catalog, "twin"), why);
        fix(&mut catalog, "twin");
        assert_eq!(problems(&catalog, "twin"), "");
        assert!(catalog.listing().rows()[0].path().unwrap().ends_with(winner));
        assert_eq!(disk.files("home/store").len(), 1);
    }
}

#[test]
fn a_mod_that_vanishes_keeps_its_place_and_settings() {
    let disk = Disk::new();
    disk.drop_in("a", "")
        .drop_in("b", r#""settings": {"laps": {"type": "integer"}},"#)
        .drop_in("c", "");
    let mut catalog = disk.with_order("c b a");
    catalog
        .apply(Edit::Set { id: "b".into(), name: "laps".into(), value: Some(7.into()) })
        .unwrap();
    fs::rename(disk.path("home/mods/b"), disk.path("away")).unwrap();
    catalog.apply(Edit::Disable(vec!["a".into()])).unwrap();
    assert_eq!(shown(&catalog), "+c !b -a");
    fs::rename(disk.path("away"), disk.path("home/mods/b")).unwrap();
    assert!(catalog.refresh());
    assert_eq!(shown(&catalog), "+c +b -a");
    assert_eq!(catalog.plan().entries()[1].settings().get("laps").unwrap().1.to_json(), 7);
}

#[test]
fn looking_again_sees_a_change_and_only_a_change() {
    let disk = Disk::new();
    disk.drop_in("a", "");
    let age = || {
        for path in ["home/mods/a/mod.json", "home/mods/a"] {
            filetime::set_file_mtime(
                disk.path(path),
                filetime::FileTime::from_unix_time(1 << 30, 0),
            )
            .unwrap();
        }
    };
    let mut catalog = disk.open();
    age();
    catalog.refresh();
    assert!(!catalog.refresh());
    disk.write("home/mods/a/mod.json", manifest("2", ""));
    assert!(catalog.refresh());
    assert_eq!(version(&catalog, "a"), "2");
}

#[test]
fn a_report_leaves_out_the_players_folders_and_texts() {
    let disk = Disk::new();
    disk.drop_in("a", r#""settings": {"token": {"type": "text"}}, "nme": 1,"#);
    let mut catalog = disk.open();
    catalog
        .apply(Edit::Set { id: "a".into(), name: "token".into(), value: Some("secret".into()) })
        .unwrap();
    let own = std::env::home_dir().unwrap().join("game.log");
    let report = catalog.listing().report("pond", [format!("see {}\nforged", own.display())]);
    let report = report.replace(std::path::MAIN_SEPARATOR, "/").replace("/nforged", "\\nforged");
    says(&report, "(<home>/mods/a/mod.json:1:");
    says(&report, "see ~/game.log\\nforged");
    assert!(
        !report.contains("secret") && !report.contains(disk.path("").to_str().unwrap()),
        "{report}"
    );
}
