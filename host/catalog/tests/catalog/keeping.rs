//! A profile's own build of a mod, and the mods of other folders.

use towbar_catalog::{Catalog, Edit};

use crate::support::{Disk, ids, manifest, says, shown, version};

fn apply(catalog: &mut Catalog, edits: impl IntoIterator<Item = Edit>) {
    edits.into_iter().for_each(|edit| _ = catalog.apply(edit).unwrap());
}

fn capabilities(catalog: &Catalog, id: &str) -> usize {
    catalog.listing().get(id).unwrap().manifest().unwrap().capabilities.len()
}

const SPAWNING: &str = r#""capabilities": ["spawn"],"#;

#[test]
fn another_build_of_the_same_version_does_not_replace_a_kept_one() {
    let disk = Disk::new();
    let mut catalog = disk.open();
    disk.install(&mut catalog, "a", "1", "");
    let (copy, keep) = (
        Edit::CopyProfile("default".into(), "two".into()),
        Edit::KeepVersion("a".into(), Some("1".into())),
    );
    apply(&mut catalog, [copy, keep, Edit::SwitchProfile("two".into())]);
    disk.install(&mut catalog, "a", "1", SPAWNING);
    catalog.export_profile_with_mods("default", &disk.path("kept.zip")).unwrap();
    apply(&mut catalog, [Edit::ImportProfile(disk.path("kept.zip"), Some("three".into()))]);
    for (profile, count) in [("default", 0), ("two", 1), ("three", 0)] {
        apply(&mut catalog, [Edit::SwitchProfile(profile.into())]);
        assert_eq!(capabilities(&catalog, "a"), count, "{profile}");
    }
    let deletions = ["default", "three"].map(|it| Edit::DeleteProfile(it.into()));
    apply(&mut catalog, [Edit::SwitchProfile("two".into())].into_iter().chain(deletions));
    assert_eq!(catalog.spare_copies().unwrap(), []);
}

#[test]
fn a_rollback_does_not_break_another_profile() {
    let disk = Disk::new();
    let mut catalog = disk.open();
    disk.install(&mut catalog, "lib", "1", "");
    apply(&mut catalog, [Edit::CopyProfile("default".into(), "two".into())]);
    disk.install(&mut catalog, "lib", "2", "");
    disk.install(&mut catalog, "app", "1", r#""dependencies": {"lib": ">=2"},"#);
    let rollback = Edit::Rollback { id: "lib".into(), version: None };
    apply(
        &mut catalog,
        [Edit::SwitchProfile("two".into()), rollback, Edit::SwitchProfile("default".into())],
    );
    assert_eq!((shown(&catalog), version(&catalog, "lib")), ("+lib +app".into(), "2".into()));
}

#[test]
fn a_mod_of_another_folder_gains_no_capability_unasked_and_can_be_kept() {
    let disk = Disk::new();
    let update = |version: &str, more: &str| {
        disk.write(
            "workshop/2881031201/mod.json",
            manifest(version, &format!(r#""id": "a", {more}"#)),
        );
    };
    update("1", "");
    let mut catalog = disk.open();
    apply(
        &mut catalog,
        [
            Edit::AddFolder(disk.path("workshop")),
            Edit::Enable(ids("a")),
            Edit::CopyProfile("default".into(), "two".into()),
        ],
    );
    apply(&mut catalog, [Edit::KeepVersion("a".into(), Some("1".into()))]);
    update("2", SPAWNING);
    let mut catalog = disk.open();
    assert_eq!((shown(&catalog), version(&catalog, "a")), ("+a".into(), "1".into()));
    apply(&mut catalog, [Edit::SwitchProfile("two".into())]);
    let refusal = catalog.plan().entries()[0].files().unwrap_err().clone();
    says(refusal.message(), "capabilities: spawn");
    apply(&mut catalog, refusal.fix().cloned());
    assert_eq!(shown(&catalog), "+a");

    disk.install(&mut catalog, "a", "3", "");
    apply(&mut catalog, [Edit::Remove(ids("a"))]);
    assert_eq!((shown(&catalog), version(&catalog, "a")), ("-a".into(), "2".into()));
}
