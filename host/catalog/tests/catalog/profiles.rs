//! Profiles, and what becomes of their files.

use std::{fs, thread};

use towbar_catalog::{Catalog, Edit};

use crate::support::{Disk, ids, manifest, says, shown, version, warnings};

const FILE: &str = "home/profiles/default.json";
const TWIN: &str = "home/profiles/default.json.bak";

fn with_a_choice() -> (Disk, Catalog) {
    let disk = Disk::new();
    let mut catalog = disk.drop_in("a", "").drop_in("b", "").with_order("b a");
    catalog.apply(Edit::Disable(ids("a"))).unwrap();
    (disk, catalog)
}

#[test]
fn each_profile_has_its_own_choice() {
    let (disk, mut catalog) = with_a_choice();
    let edits = [
        Edit::CopyProfile("Default".into(), "гонки".into()),
        Edit::CreateProfile("Bare".into()),
        Edit::SwitchProfile("ГОНКИ".into()),
        Edit::Enable(ids("a")),
        Edit::RenameProfile("гонки".into(), "Гонки".into()),
    ];
    edits.into_iter().for_each(|edit| _ = catalog.apply(edit).unwrap());
    let mut catalog = disk.open();
    assert_eq!(catalog.listing().profiles(), ["Bare", "default", "Гонки"]);
    assert_eq!((catalog.listing().profile(), &*shown(&catalog)), ("Гонки", "+b +a"));
    for (name, rows) in [("Bare", "-b -a"), ("default", "+b -a")] {
        catalog.apply(Edit::SwitchProfile(name.into())).unwrap();
        assert_eq!(shown(&catalog), rows);
    }
}

#[test]
fn a_name_that_would_lose_something_is_refused() {
    let (_disk, mut catalog) = with_a_choice();
    catalog.apply(Edit::CreateProfile("other".into())).unwrap();
    let cases = [
        (Edit::CreateProfile("DEFAULT".into()), "already a profile `default`"),
        (Edit::RenameProfile("other".into(), "default".into()), "already a profile"),
        (Edit::CopyProfile("other".into(), "a/../../b".into()), "holds `/`"),
        (Edit::CreateProfile("nul".into()), "Windows reserves"),
        (Edit::RenameProfile("default".into(), "🚚".repeat(62)), "longer than 200 bytes"),
        (Edit::CreateProfile(" ".into()), "1 to 64 characters"),
        (Edit::DeleteProfile("default".into()), "the active profile"),
        (Edit::SwitchProfile("othr".into()), "did you mean `other`?"),
    ];
    cases.into_iter().for_each(|(edit, cause)| says(catalog.apply(edit).unwrap_err(), cause));
    assert_eq!(catalog.listing().profiles(), ["default", "other"]);
}

#[test]
fn a_deleted_profile_can_be_imported_from_the_store() {
    let (disk, mut catalog) = with_a_choice();
    let kept = disk.path("home/store/.profiles/default-1.json");
    let edits = [
        Edit::CreateProfile("other".into()),
        Edit::SwitchProfile("other".into()),
        Edit::DeleteProfile("default".into()),
        Edit::ImportProfile(kept, None),
        Edit::SwitchProfile("default".into()),
    ];
    edits.into_iter().for_each(|edit| _ = catalog.apply(edit).unwrap());
    assert_eq!(shown(&catalog), "+b -a");
}

#[test]
fn an_import_lists_what_is_missing_or_differs() {
    let (theirs, mine) = (Disk::new(), Disk::new());
    for id in ["same", "absent", "older", "altered"] {
        theirs.drop_in(id, "");
    }
    let export = mine.path("shared.json");
    theirs.with_order("older absent same altered").export_profile_to("default", &export).unwrap();
    mine.zip("home/mods/same.zip", &[("mod.json", &manifest("1", ""))]);
    mine.drop_in("older", "").drop_in("altered", "").write("home/mods/altered/extra", "");
    let mut catalog = mine.open();
    mine.install(&mut catalog, "older", "2", "");
    let done = catalog.apply(Edit::ImportProfile(export, None)).unwrap();
    assert_eq!(
        Vec::from_iter(done.warnings().iter().map(|it| it.message())),
        [
            "older differs: it is at 2 here, not 1",
            "absent 1 is missing",
            "altered 1 differs: its files have another hash here",
        ]
    );
    let done = catalog.apply(Edit::SwitchProfile("default 2".into())).unwrap();
    says(warnings(&done), "install version 1");
    says(warnings(&done), "made with version 1, and 2 is installed");
    catalog.apply(done.warnings()[0].fix().unwrap().clone()).unwrap();
    assert_eq!(
        (shown(&catalog), version(&catalog, "older")),
        ("+older !absent +same +altered".into(), "1".into())
    );
    catalog.apply(Edit::SwitchProfile("default".into())).unwrap();
    assert_eq!(version(&catalog, "older"), "2");
}

#[test]
fn a_damaged_profile_falls_back_to_its_twin_and_is_kept() {
    let twice = br#"{"mods": [{"id": "a", "enabled": true}, {"id": "A", "enabled": false}]}"#;
    let damage: [&[u8]; 6] =
        [b"", &[0; 300], b"{\"format\": 1, \"mods\": [{\"id", b"{}", b"[1]", twice];
    for bytes in damage {
        let (disk, _) = with_a_choice();
        disk.write(FILE, bytes);
        let mut catalog = disk.open();
        assert_eq!(shown(&catalog), "+b -a");
        says(&catalog.listing().notices()[0], "its last good copy is used");
        catalog.apply(Edit::Enable(ids("a"))).unwrap();
        assert_eq!((&*shown(&disk.open()), catalog.listing().notices()), ("+b +a", &[][..]));
        assert_eq!(fs::read(disk.path(&format!("{FILE}.damaged-1"))).unwrap(), bytes);
    }
}

#[test]
fn with_every_file_damaged_the_catalog_still_opens() {
    let (disk, _) = with_a_choice();
    for file in [FILE, TWIN, "home/catalog.json", "home/catalog.json.bak", "home/journal.json"] {
        disk.write(file, "?");
    }
    let mut catalog = disk.open();
    assert_eq!((&*shown(&catalog), catalog.listing().notices().len()), ("?a ?b", 2));
    catalog.apply(Edit::Enable(ids("a"))).unwrap();
    assert_eq!(catalog.listing().notices(), []);
    assert_eq!(disk.read(&format!("{TWIN}.damaged-1")), "?");
}

#[test]
fn a_profile_from_a_newer_towbar_is_refused_and_untouched() {
    let (disk, mut catalog) = with_a_choice();
    disk.write(FILE, r#"{"format": 2}"#);
    says(catalog.apply(Edit::Enable(ids("a"))).unwrap_err(), "from a newer Towbar");
    assert!(catalog.refusal().is_some());
    catalog.apply(Edit::CreateProfile("other".into())).unwrap();
    catalog.apply(Edit::SwitchProfile("other".into())).unwrap();
    assert_eq!((catalog.refusal(), &*disk.read(FILE)), (None, r#"{"format": 2}"#));
}

#[test]
fn a_profile_edited_by_hand_keeps_its_unknown_keys() {
    let (disk, _) = with_a_choice();
    disk.write(FILE, "\u{feff}{\"note\": \"x\", // why\r\n\"mods\": [{\"id\": \"A\", \"enabled\": true, \"tag\": 5},]}");
    let mut catalog = disk.open();
    catalog.apply(Edit::Enable(ids("b"))).unwrap();
    let stored: serde_json::Value = serde_json::from_str(&disk.read(FILE)).unwrap();
    assert_eq!(
        (&*shown(&catalog), &stored["note"], &stored["mods"][0]["tag"]),
        ("+a +b", &"x".into(), &5.into())
    );
}

#[test]
fn catalogs_that_are_open_at_once_keep_each_others_changes() {
    let disk = Disk::new();
    (0..24).for_each(|id| _ = disk.drop_in(&id.to_string(), ""));
    thread::scope(|scope| {
        for (first, mut catalog) in Vec::from_iter((0..4).map(|first| (first, disk.open()))) {
            scope.spawn(move || {
                (first..24)
                    .step_by(4)
                    .for_each(|id| _ = catalog.apply(Edit::Enable(vec![id.to_string()])).unwrap())
            });
        }
    });
    assert_eq!(disk.open().plan().entries().len(), 24);
}
