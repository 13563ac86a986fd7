//! Mods on another drive, in folders that are read-only, and in files that another program holds.

use towbar_catalog::Edit;

use crate::support::*;

/// The home's `mods` becomes a link to memory, which is a drive of its own.
#[cfg(target_os = "linux")]
fn with_mods_elsewhere(disk: &Disk) -> tempfile::TempDir {
    let elsewhere = tempfile::tempdir_in("/dev/shm").unwrap();
    std::fs::remove_dir(disk.path("home/mods")).unwrap();
    std::os::unix::fs::symlink(&elsewhere, disk.path("home/mods")).unwrap();
    elsewhere
}

#[cfg(target_os = "linux")]
#[test]
fn mods_may_be_on_another_drive_and_a_running_game_keeps_its_files() {
    let disk = Disk::new();
    disk.drop_in("a", "").write("home/mods/a/a_res/word", "old");
    disk.open().apply(Edit::Remove(ids("a"))).unwrap();
    let (_elsewhere, mut catalog) = (with_mods_elsewhere(&disk), disk.open());
    catalog.apply(Edit::Restore(ids("a"))).unwrap();
    assert_eq!(disk.files("home/store"), [].into());
    let running = catalog.listing().rows()[0].files().unwrap().packs().unwrap();
    disk.install(&mut catalog, "a", "2", "");
    assert_eq!((&*version(&catalog, "a"), &*running[0].read("word").unwrap()), ("2", &b"old"[..]));
    for _ in 0..2 {
        catalog.apply(Edit::Undo).unwrap();
    }
    assert_eq!(disk.read("home/store/a/1-removed/a/a_res/word"), "old");
    assert_eq!((&*shown(&catalog), catalog.listing().removed().len()), ("", 2));
}

#[cfg(target_os = "linux")]
#[test]
fn a_move_to_another_drive_is_finished_after_a_crash_at_any_point() {
    let (slot, mods, whole) = ("home/store/a/1-removed", "home/mods", &*manifest("1", ""));
    for files in [
        [(slot, "a", whole), (mods, "._arriving", "{")],
        [(slot, "._leaving", whole), (mods, "._arriving", whole)],
        [(slot, "._leaving", "{"), (mods, "a", whole)],
    ] {
        let disk = Disk::new();
        disk.open();
        let _elsewhere = with_mods_elsewhere(&disk);
        for (folder, name, text) in files {
            disk.write(&format!("{folder}/{name}/mod.json"), text);
        }
        let moved = r#"{"id": "a", "from": "store/a/1-removed/a", "to": "mods/a"}"#;
        disk.write(
            "home/journal.json",
            format!(r#"{{"format": 1, "relocations": [{moved}], "writes": []}}"#),
        );
        assert_eq!(version(&disk.open(), "a"), "1");
        assert_eq!((disk.files("home/mods/").len(), disk.files("home/store").len()), (1, 0));
    }
}

/// Root may move any folder, so for root this thread takes on another user's rights to files.
#[cfg(target_os = "linux")]
#[test]
fn a_read_only_folder_is_updated_and_removed() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::PermissionsExt;

    let as_user = || _ = nix::unistd::setfsuid(nix::unistd::Uid::from_raw(65_534));
    let threads = rayon::ThreadPoolBuilder::new().start_handler(move |_| as_user());
    threads.build().unwrap().install(|| {
        let disk = Disk::new();
        let mut catalog = disk.drop_in("a", "").with_order("a");
        set_permissions(disk.path("home/mods/a"), Permissions::from_mode(0o555)).unwrap();
        assert!(std::fs::write(disk.path("home/mods/a/new"), "").is_err());
        disk.install(&mut catalog, "a", "2", "");
        catalog.apply(Edit::Rollback { id: "a".into(), version: None }).unwrap();
        assert!(disk.path("home/mods/a").metadata().unwrap().permissions().readonly());
        catalog.apply(Edit::Remove(ids("a"))).unwrap();
        assert_eq!(shown(&catalog), "");
    });
}

#[test]
fn a_change_waits_for_a_program_that_holds_a_file_for_a_moment() {
    let disk = Disk::new();
    let zip = disk.zip("home/mods/a.zip", &[("mod.json", &manifest("1", ""))]);
    let mut catalog = disk.with_order("a");
    let mut options = std::fs::File::options();
    // As a virus scanner does: others may read, but not rename.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
    let held = [zip, disk.path("home/profiles/default.json")]
        .map(|it| options.read(true).open(it).unwrap());
    let scanner = std::thread::spawn(move || {
        for file in held {
            std::thread::sleep(std::time::Duration::from_millis(300));
            drop(file);
        }
    });
    catalog.apply(Edit::Remove(ids("a"))).unwrap();
    scanner.join().unwrap();
    assert_eq!(shown(&disk.open()), "");
}
