//! A change to several files, made whole or not at all. It is written down first, so that if its
//! process is killed, the next one to take the lock finishes it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::moving::{self, exists, relocate, sync_folder};
use super::stored::{Document, Unusable, twin};
use super::{Home, Stored, to_text};
use crate::text::fold;
use crate::{JsonFile, Problem, write_atomically};

const FILE: &str = "journal.json";

/// Its paths start at the home, which may have been moved by the time that it is finished.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Journal {
    relocations: Vec<Relocation>,
    /// Each file's new text. With none, the file is deleted.
    writes: Vec<(PathBuf, Option<String>)>,
}

/// A move of a mod's folder or zip.
#[derive(Clone, Debug, Deserialize, Serialize, PartialEq, Eq)]
pub struct Relocation {
    pub id: String,
    pub from: PathBuf,
    pub to: PathBuf,
}

impl Document for Journal {
    fn check(&self, _: &JsonFile) -> Result<(), Problem> {
        Ok(())
    }
}

impl Journal {
    pub fn new(
        home: &Home,
        relocations: &[Relocation],
        mut writes: Vec<(PathBuf, Option<String>)>,
    ) -> Self {
        let relative = |path: &Path| path.strip_prefix(&home.0).unwrap_or(path).to_owned();
        let relocation = |it: &Relocation| Relocation {
            id: it.id.clone(),
            from: relative(&it.from),
            to: relative(&it.to),
        };
        writes.iter_mut().for_each(|(path, _)| *path = relative(path));
        // A file is deleted only once the others are written, unless it may be one of them, as
        // `a.json` is `A.json` on some systems.
        let name = |path: &Path| fold(&path.to_string_lossy());
        let written: Vec<_> =
            writes.iter().filter(|it| it.1.is_some()).map(|it| name(&it.0)).collect();
        writes.sort_by_key(|(path, text)| match text {
            None if written.contains(&name(path)) => 0,
            Some(_) => 1,
            None => 2,
        });
        Self { relocations: relocations.iter().map(relocation).collect(), writes }
    }

    pub fn commit(&self, home: &Home) -> Result<(), Problem> {
        if let ([], [(_, Some(_))]) = (&*self.relocations, &*self.writes) {
            return self.write_files(home);
        }
        write_atomically(&home.0.join(FILE), to_text(self)?)?;
        self.carry_out(home, false)
    }

    pub fn recover(home: &Home) -> Result<(), Problem> {
        let path = home.0.join(FILE);
        match Stored::<Self>::read(&path) {
            Ok(journal) => journal.carry_out(home, true),
            Err(Unusable::Missing(_)) => Ok(()),
            Err(Unusable::Refused(problem)) => Err(problem),
            // No step of it deletes a mod, so each is still in `mods/` or in the store.
            Err(Unusable::Damaged(_)) => delete(&path),
        }
    }

    fn carry_out(&self, home: &Home, is_resumed: bool) -> Result<(), Problem> {
        let steps: Vec<_> = self
            .relocations
            .iter()
            .map(|it| (home.0.join(&it.from), home.0.join(&it.to)))
            .collect();
        for (done, (from, to)) in steps.iter().enumerate() {
            if is_resumed {
                moving::finish(from, to).map_err(Problem::cannot("move", from))?;
            }
            if is_resumed && (exists(to) || !exists(from)) {
                continue;
            }
            if let Err(cause) = relocate(from, to) {
                for (from, to) in steps[..done].iter().rev() {
                    relocate(to, from).map_err(Problem::cannot("move back", from))?;
                }
                delete(&home.0.join(FILE))?;
                let help = format!("nothing was changed{}", cure_for(&cause));
                return Err(Problem::cannot("move", from)(cause).help(help));
            }
        }
        self.write_files(home)?;
        for emptied in steps.iter().flat_map(|(from, _)| from.ancestors().skip(1).take(2)) {
            if emptied
                .parent()
                .is_some_and(|above| home.stores().iter().any(|it| above.starts_with(it)))
            {
                fs::remove_dir(emptied).ok();
            }
        }
        delete(&home.0.join(FILE))
    }

    fn write_files(&self, home: &Home) -> Result<(), Problem> {
        self.writes.iter().try_for_each(|(path, text)| {
            let path = home.0.join(path);
            [&path, &twin(&path)].into_iter().try_for_each(|path| match text {
                Some(text) => write_atomically(path, text),
                None => delete(path),
            })
        })
    }
}

fn cure_for(cause: &io::Error) -> &'static str {
    use io::ErrorKind::*;
    match cause.kind() {
        _ if crate::files::is_held(cause) => "; close any program that uses it",
        ResourceBusy => "; close any program that uses it",
        PermissionDenied | ReadOnlyFilesystem => {
            "; you must be allowed to write to it and its folder"
        }
        StorageFull | QuotaExceeded => "; make room on the disk",
        _ => "",
    }
}

fn delete(path: &Path) -> Result<(), Problem> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            Err(Problem::cannot("delete", path)(cause))
        }
        _ => {
            path.parent().into_iter().for_each(sync_folder);
            Ok(())
        }
    }
}
