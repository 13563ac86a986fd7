//! Telling when a project has changed. It looks, and is not told by the system, since it must also
//! know that nothing has changed between two moments.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use walkdir::{DirEntry, WalkDir};

/// A script is reloaded in about this time. A large project is looked at less often.
const BETWEEN_LOOKS: Duration = Duration::from_millis(5);
const PAUSE_PER_LOOK: u32 = 20;

/// What building writes in a project.
const OUTPUTS: [&str; 4] = ["build", "target", "zig-out", "Cargo.lock"];

/// Each file's path, size and time.
#[derive(PartialEq)]
pub struct Look(Vec<(PathBuf, u64, Option<SystemTime>)>);

impl Look {
    pub fn at(project: &Path) -> Self {
        let is_source = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            // Editors keep their own files under such names.
            let is_aside = name.starts_with(['.', '#']) || name.ends_with('~');
            entry.depth() == 0 || !(is_aside || (entry.depth() == 1 && OUTPUTS.contains(&&*name)))
        };
        let all = WalkDir::new(project).follow_links(true).sort_by_file_name().into_iter();
        let seen = |entry: DirEntry| {
            let about = entry.metadata().ok().filter(|about| about.is_file())?;
            Some((entry.into_path(), about.len(), about.modified().ok()))
        };
        Self(all.filter_entry(is_source).flatten().filter_map(seen).collect())
    }

    /// Waits until the project is another than `earlier`, and is no longer being written to.
    pub fn once_changed_and_still(project: &Path, earlier: Option<&Self>) -> Self {
        let (mut last, mut pause) = (Self::at(project), BETWEEN_LOOKS);
        loop {
            thread::sleep(pause);
            let (began, now) = (Instant::now(), Self::at(project));
            pause = (began.elapsed() * PAUSE_PER_LOOK).clamp(BETWEEN_LOOKS, BETWEEN_LOOKS * 40);
            if now == last && Some(&now) != earlier {
                return now;
            }
            last = now;
        }
    }
}
