//! Undo and redo, of every kind of change.

use std::env::consts::DLL_EXTENSION;
use std::fs;

use towbar_catalog::{Catalog, Edit, Place, sha256};

use crate::support::{Disk, ids, manifest, says, shown};

#[test]
fn every_change_can_be_undone_and_redone() {
    let disk = Disk::new();
    disk.drop_in("a", r#""dependencies": {"b": "*"}, "settings": {"on": {"type": "bool"}},"#)
        .drop_in("b", "")
        .drop_in("dropped", "");
    disk.drop_in("native", "").write(&format!("home/mods/native/native.{DLL_EXTENSION}"), "code");
    let mut catalog = disk.with_order("a b native");
    let zip = disk
        .zip("new.zip", &[("a/mod.json", &manifest("2", "")), ("c/mod.json", &manifest("1", ""))]);
    catalog.export_profile_to("default", &disk.path("export.json")).unwrap();
    let edits = [
        Edit::Enable(ids("dropped")),
        Edit::Sort,
        Edit::Set { id: "a".into(), name: "on".into(), value: Some(true.into()) },
        Edit::Allow { id: "native".into(), sha256: sha256(b"code") },
        Edit::Install(vec![zip]),
        Edit::Move(ids("c"), Place::At(1)),
        Edit::Rollback { id: "a".into(), version: None },
        Edit::CopyProfile("default".into(), "copy".into()),
        Edit::Remove(ids("b c")),
        Edit::RenameProfile("default".into(), "main".into()),
        Edit::SwitchProfile("copy".into()),
        Edit::Disable(ids("a")),
        Edit::DeleteProfile("main".into()),
        Edit::ImportProfile(disk.path("export.json"), Some("imported".into())),
        Edit::Disallow("native".into()),
    ];
    let state = |catalog: &Catalog| {
        let listing = catalog.listing();
        (
            listing.report("", []),
            shown(catalog),
            listing.profiles().to_vec(),
            disk.files("home/mods"),
        )
    };
    let mut states = vec![state(&catalog)];
    for edit in edits {
        assert!(catalog.apply(edit).unwrap().has_changed());
        states.push(state(&catalog));
    }
    for _ in 0..2 {
        for expected in states.iter().rev().skip(1) {
            catalog.apply(Edit::Undo).unwrap();
            assert_eq!(state(&catalog), *expected);
        }
        says(catalog.apply(Edit::Undo).unwrap_err(), "nothing to undo");
        assert_eq!(catalog.redoable(), Some("Enable dropped"));
        for expected in &states[1..] {
            catalog.apply(Edit::Redo).unwrap();
            assert_eq!(state(&catalog), *expected);
        }
    }
}

#[test]
fn undo_leaves_what_another_process_changed() {
    let disk = Disk::new();
    let mut mine = disk.drop_in("a", "").drop_in("b", "").with_order("a b");
    mine.apply(Edit::Move(ids("b"), Place::At(1))).unwrap();
    let mut theirs = disk.open();
    theirs.apply(Edit::Disable(ids("b"))).unwrap();
    disk.install(&mut theirs, "c", "1", "");
    mine.apply(Edit::Undo).unwrap();
    assert_eq!(shown(&mine), "+a -b +c");
}

#[test]
fn a_step_that_no_longer_fits_is_refused_and_passed_over() {
    let disk = Disk::new();
    let mut catalog = disk.drop_in("a", "").drop_in("b", "").open();
    catalog.apply(Edit::Enable(ids("b"))).unwrap();
    catalog.apply(Edit::Remove(ids("a"))).unwrap();
    fs::remove_dir_all(disk.path("home/store")).unwrap();
    says(catalog.apply(Edit::Undo).unwrap_err(), "is gone");
    assert_eq!(catalog.undoable(), Some("Enable b"));
}

#[test]
fn undo_keeps_an_order_that_another_process_has_made() {
    let disk = Disk::new();
    let mut mine = disk.drop_in("a", "").drop_in("b", "").drop_in("c", "").with_order("a b c");
    mine.apply(Edit::Move(ids("c"), Place::At(2))).unwrap();
    disk.install(&mut mine, "d", "1", "");
    disk.open().apply(Edit::Move(ids("b"), Place::At(1))).unwrap();
    mine.apply(Edit::Undo).unwrap();
    says(mine.apply(Edit::Undo).unwrap_err(), "another program has changed the order");
    assert_eq!(shown(&mine), "+b +a +c");
}

#[test]
fn undoing_a_rename_keeps_what_the_profile_has_become() {
    for name in ["other", "DEFAULT"] {
        let disk = Disk::new();
        let mut mine = disk.drop_in("a", "").with_order("a");
        mine.apply(Edit::RenameProfile("default".into(), name.into())).unwrap();
        disk.open().apply(Edit::Disable(ids("a"))).unwrap();
        mine.apply(Edit::Undo).unwrap();
        assert_eq!((mine.listing().profiles(), &*shown(&mine)), (&ids("default")[..], "-a"));
    }
}

#[test]
fn a_removal_is_not_undone_onto_another_copy() {
    let disk = Disk::new();
    let mut catalog = disk.drop_in("a", "").open();
    catalog.apply(Edit::Remove(ids("a"))).unwrap();
    disk.drop_in("a", "");
    says(catalog.apply(Edit::Undo).unwrap_err(), "something else is at");
    assert_eq!(catalog.undoable(), None);
}
