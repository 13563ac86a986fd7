//! A home's copy of one source's index, and bringing that up to date.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use towbar_catalog::{Problem, Progress, Source, sha256, write_atomically};

use crate::format::{Blob, FORMAT, Listed, ROOT, ROOT_BYTES, Root, SIGNATURE};
use crate::transport::Wish;

const ACCEPTED: &str = "accepted.json";
const SIGNATURE_BYTES: u64 = 32 << 10;
const CONNECTIONS: usize = 6;

/// In one file, so that the two change together.
#[derive(Deserialize, Serialize)]
struct Accepted {
    format: u32,
    index: String,
    signature: String,
}

pub struct Mirror<'a> {
    source: &'a Source,
    folder: PathBuf,
}

impl<'a> Mirror<'a> {
    /// It outlasts the source's removal, so that adding that again lets no older index in.
    pub fn of(home: &Path, source: &'a Source) -> Self {
        let name =
            sha256(format!("{} {}", source.key, source.url.trim_end_matches('/')).as_bytes());
        Self { source, folder: home.join("sources").join(&name[..32]) }
    }

    fn root(&self) -> Option<Root> {
        let Accepted { index, signature, .. } =
            serde_json::from_slice(&fs::read(self.folder.join(ACCEPTED)).ok()?).ok()?;
        Root::read(index.as_bytes(), signature.as_bytes(), &self.source.key).ok()
    }

    fn part(&self, part: &Blob) -> Result<Vec<u8>, Problem> {
        let path = self.folder.join(part.as_part());
        part.check(fs::read(&path).map_err(Problem::cannot("read", &path))?, &part.as_part())
    }

    /// What was last accepted. It has no mods before the first refresh.
    pub fn read(&self) -> Result<Vec<Listed>, Problem> {
        let Some(root) = self.root() else { return Ok(Vec::new()) };
        root.check_date()?;
        root.mods(|parts| parts.par_iter().map(|it| self.part(it)).collect())
    }

    fn refuse_older(&self, root: &Root) -> Result<(), Problem> {
        self.root().filter(|last| last.serial > root.serial).map_or(Ok(()), |last| {
            let (serial, last) = (root.serial, last.serial);
            Err(Problem::new(format!("the index is older than the last one: its serial number is {serial}, and that had {last}")))
        })
    }

    /// Nothing is written until all of it has been checked.
    pub fn refresh(&self, progress: &Progress) -> Result<Vec<Listed>, Problem> {
        let fetch =
            |path: &str, size| Wish { source: self.source, path, what: path, size }.read(progress);
        let signed_root = || {
            let both = [fetch(ROOT, ROOT_BYTES)?, fetch(SIGNATURE, SIGNATURE_BYTES)?];
            Ok::<_, Problem>(
                Root::read(&both[0], &both[1], &self.source.key).map(|root| (root, both)),
            )
        };
        // It may have been signed anew between the two.
        let (root, both) = signed_root()?.or_else(|_| signed_root()?)?;
        root.check_date().and_then(|()| self.refuse_older(&root))?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(CONNECTIONS).build();
        let (pool, mut used, mut new) =
            (pool.map_err(|it| Problem::new(it.to_string()))?, HashSet::new(), Vec::new());
        let get = |part: &Blob| match self.part(part) {
            Ok(bytes) => Ok((bytes, false)),
            Err(_) => Ok((part.check(fetch(&part.as_part(), part.size)?, &part.as_part())?, true)),
        };
        let mods = root.mods(|parts| {
            let all: Vec<_> =
                pool.install(|| parts.par_iter().map(get).collect::<Result<_, Problem>>())?;
            used.extend(parts.iter().map(|it| self.folder.join(it.as_part())));
            new.extend(
                parts
                    .iter()
                    .zip(&all)
                    .filter(|it| it.1.1)
                    .map(|(part, it)| (part.as_part(), it.0.clone())),
            );
            Ok(all.into_iter().map(|it| it.0).collect())
        })?;
        self.accept(&root, both, &new, &used).map(|()| mods)
    }

    fn accept(
        &self,
        root: &Root,
        both: [Vec<u8>; 2],
        new: &[(String, Vec<u8>)],
        used: &HashSet<PathBuf>,
    ) -> Result<(), Problem> {
        let (parts, failed) =
            (self.folder.join("parts"), &Problem::cannot("write to", &self.folder));
        let lock = fs::create_dir_all(&parts)
            .and_then(|()| File::create(self.folder.join("lock")))
            .map_err(failed)?;
        lock.lock().map_err(failed)?;
        self.refuse_older(root)?;
        // One that is cut short does not match its name, and is fetched again.
        new.iter()
            .try_for_each(|(path, bytes)| fs::write(self.folder.join(path), bytes))
            .map_err(failed)?;
        let [index, signature] = both.map(|it| String::from_utf8_lossy(&it).into_owned());
        let accepted = serde_json::json!(Accepted { format: FORMAT, index, signature });
        write_atomically(&self.folder.join(ACCEPTED), accepted.to_string())?;
        let all = parts.read_dir().map_err(failed)?.flatten().map(|it| it.path());
        all.filter(|it| !used.contains(it)).for_each(|stale| _ = fs::remove_file(stale));
        Ok(())
    }
}
