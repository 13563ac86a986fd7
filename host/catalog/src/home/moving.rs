//! Moves a mod's folder or zip, whole or not at all, also to another drive.
//!
//! There it is copied under a hidden name, the original takes a hidden name too, and only then does
//! the copy take its own. After a crash at any point, [`finish`] can tell how far it had come.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::files::{make_writable, rename};

/// Like any name that starts with `._`, these are never taken for a mod.
const ARRIVING: &str = "._arriving";
const LEAVING: &str = "._leaving";

pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Puts a folder's list of names on the disk, on the systems that can.
pub fn sync_folder(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}

/// The home must be locked.
pub fn relocate(from: &Path, to: &Path) -> io::Result<()> {
    if exists(to) {
        return Err(io::Error::other(format!("{} is in the way", to.display())));
    }
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    match rename_durably(from, to) {
        Err(cause) if cause.kind() == io::ErrorKind::CrossesDevices => {}
        outcome => return outcome,
    }
    let (arriving, leaving) = (to.with_file_name(ARRIVING), from.with_file_name(LEAVING));
    delete_tree(&arriving).and_then(|()| delete_tree(&leaving))?;
    let moved = copy_tree(from, &arriving).and_then(|()| rename_durably(from, &leaving));
    let moved = moved.and_then(|()| {
        finish(from, to).or_else(|cause| rename_durably(&leaving, from).and(Err(cause)))
    });
    moved.inspect_err(|_| _ = delete_tree(&arriving))
}

/// Completes a move to another drive whose original has left, if there is one.
pub fn finish(from: &Path, to: &Path) -> io::Result<()> {
    let (arriving, leaving) = (to.with_file_name(ARRIVING), from.with_file_name(LEAVING));
    if !exists(from) && !exists(to) && exists(&leaving) && exists(&arriving) {
        rename_durably(&arriving, to)?;
    }
    if exists(to) && !exists(from) {
        delete_tree(&leaving).ok();
    }
    Ok(())
}

fn rename_durably(from: &Path, to: &Path) -> io::Result<()> {
    rename(from, to)?;
    to.ancestors().skip(1).take(3).chain(from.parent()).for_each(sync_folder);
    Ok(())
}

fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    let mut folders = Vec::new();
    for entry in WalkDir::new(from).follow_root_links(false) {
        let entry = entry?;
        let copy =
            PathBuf::from_iter(to.iter().chain(entry.path().iter().skip(from.iter().count())));
        if entry.path_is_symlink() {
            let link = entry.path().display();
            return Err(io::Error::other(format!("{link} is a link, and cannot change drives")));
        } else if entry.file_type().is_dir() {
            fs::create_dir(folders.push_mut(copy))?;
        } else {
            let mut file = File::create_new(copy)?;
            io::copy(&mut crate::files::open_plain_file(entry.path())?.0, &mut file)?;
            file.sync_all()?;
        }
    }
    folders.iter().for_each(|folder| sync_folder(folder));
    Ok(())
}

/// Only ever of a copy that is partial, or that is whole elsewhere.
fn delete_tree(path: &Path) -> io::Result<()> {
    if !exists(path) {
        return Ok(());
    }
    let all = WalkDir::new(path).follow_root_links(false).into_iter().flatten();
    all.filter(|it| !it.path_is_symlink()).for_each(|it| _ = make_writable(it.path()));
    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}
