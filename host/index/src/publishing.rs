//! Making an index, and changing it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Map, Value, json};
use towbar_catalog::text::{fold, suggestion};
use towbar_catalog::{
    About, Catalog, Edit, JsonFile, Manifest, ModFiles, Problem, Version, VersionRange, sha256,
    write_atomically,
};

use crate::download::measure;
use crate::format::{Blob, FORMAT, Listed, Part, Picture, ROOT, Release, Root, SIGNATURE};
use crate::{SigningKey, pages};

/// The root names up to so many parts, and each of those as many with mods. So a change to one mod
/// is a change to about a 144th of a large index.
const FAN_OUT: usize = 12;
const MODS_IN_A_PART: usize = 14;

/// The folder of an index, for its owner. Nothing in it changes until it is [published](Self::publish).
///
/// ```no_run
/// use towbar_index::{Index, SigningKey};
///
/// let folder = "site/mods".as_ref();
/// let mut index = Index::open(folder, SigningKey::open("secret.key".as_ref(), folder, None)?)?;
/// index.add("hats-1.0.zip".as_ref())?;
/// index.publish(90)?;
/// # Ok::<(), towbar_catalog::Problem>(())
/// ```
///
/// # Errors
/// Opening fails if the key has not signed just what is there, so that nobody else's change is ever signed.
pub struct Index {
    folder: PathBuf,
    key: SigningKey,
    root: Root,
    /// By folded id.
    mods: BTreeMap<String, Listed>,
    /// The paths of its parts as it was opened. A player may be in the middle of fetching those.
    earlier_parts: HashSet<String>,
    changed: BTreeSet<String>,
    /// The new files, by their paths in the index.
    waiting: tempfile::TempDir,
    _lock: File,
}

impl Index {
    /// An empty one. `name` is the title of its pages.
    pub fn create(folder: &Path, key: SigningKey, name: &str) -> Result<Self, Problem> {
        if let Some(there) =
            [ROOT, "index.html"].iter().map(|it| folder.join(it)).find(|it| it.exists())
        {
            return Err(Problem::new(format!("{} is there already", there.display()))
                .help("name a folder of its own"));
        }
        let (expires, parts) = Default::default();
        Self::with(folder, key, |_| {
            Ok(Root { format: FORMAT, name: name.into(), serial: 0, expires, parts })
        })
    }

    /// One that is there, even if it has expired.
    pub fn open(folder: &Path, key: SigningKey) -> Result<Self, Problem> {
        if !folder.join(ROOT).exists() {
            return Err(Problem::new(format!("there is no index in {}", folder.display()))
                .help("make one with `towbar index init`"));
        }
        Self::with(folder, key, |key| {
            let (bytes, signature) = (read(folder, ROOT)?, read(folder, SIGNATURE)?);
            // The next signature is written first, so that a change which was cut off can be finished.
            let next =
                || Root::read(&bytes, &read(folder, &format!("{SIGNATURE}.next"))?, &key.public());
            Root::read(&bytes, &signature, &key.public())
                .or_else(|problem| next().map_err(|_| problem))
        })
    }

    fn with(
        folder: &Path,
        key: SigningKey,
        root: impl FnOnce(&SigningKey) -> Result<Root, Problem>,
    ) -> Result<Self, Problem> {
        let failed = &Problem::cannot("write to", folder);
        let lock = File::create(folder.join(".lock"))
            .and_then(|it| it.lock().map(|()| it))
            .map_err(failed)?;
        let (root, mut earlier_parts) = (root(&key)?, HashSet::new());
        let mods = root.mods(|parts| {
            earlier_parts.extend(parts.iter().map(Blob::as_part));
            parts.iter().map(|it| it.check(read(folder, &it.as_part())?, &it.as_part())).collect()
        })?;
        Ok(Self {
            folder: folder.into(),
            key,
            root,
            mods: mods.into_iter().map(|it| (fold(&it.id), it)).collect(),
            earlier_parts,
            changed: BTreeSet::new(),
            waiting: tempfile::Builder::new()
                .prefix(".adding")
                .tempdir_in(folder)
                .map_err(failed)?,
            _lock: lock,
        })
    }

    /// Checks a zip as a player's install would, and takes a copy. Returns its manifest, and whether it is new here.
    ///
    /// # Errors
    /// If it is not one sound mod, or the index has other bytes for its version.
    pub fn add(&mut self, zip: &Path) -> Result<(Manifest, bool), Problem> {
        if zip.is_dir() {
            return Err(Problem::new("this is a folder")
                .at(zip.display())
                .help("make its zip with `towbar package`"));
        }
        let id = ModFiles::open(zip)?.manifest().id.clone();
        let blob = File::open(zip)
            .and_then(|mut it| measure(&mut it))
            .map_err(Problem::cannot("read", zip))?;
        let (copy, failed) = (
            self.waiting.path().join(format!("{}.zip", blob.sha256.0)),
            &Problem::cannot("copy", zip),
        );
        let home = fs::copy(zip, &copy).and_then(|_| tempfile::tempdir()).map_err(failed)?;
        let mut catalog = Catalog::open(&home)?;
        catalog.apply(Edit::Install(vec![copy])).map_err(|it| it.at(zip.display()))?;
        let unnamed = || {
            Problem::new("its id is only the name of its zip")
                .at(zip.display())
                .help("give mod.json an `id`")
        };
        let files = catalog.listing().get(&id).and_then(|it| it.files()).ok_or_else(unnamed)?;
        files
            .packs()?
            .iter()
            .try_for_each(|pack| pack.verify())
            .map_err(|it| it.at(zip.display()))?;
        let release = self.describe(files, blob)?;
        self.list(&id, release)
            .map(|is_new| (files.manifest().clone(), is_new))
            .map_err(|it| it.at(zip.display()))
    }

    fn keep(&self, bytes: &[u8], extension: &str) -> Result<Blob, Problem> {
        let blob = Blob::of(bytes);
        write_atomically(&self.waiting.path().join(format!("{}.{extension}", blob.sha256.0)), bytes)
            .map(|()| blob)
    }

    fn describe(&self, files: &ModFiles, zip: Blob) -> Result<Release, Problem> {
        let picture = |bytes: Vec<u8>| {
            let jpeg = bytes.starts_with(b"\xff\xd8\xff");
            let is_picture = jpeg || bytes.starts_with(b"\x89PNG");
            is_picture.then(|| {
                Ok(Picture { file: self.keep(&bytes, if jpeg { "jpg" } else { "png" })?, jpeg })
            })
        };
        let about = Some(files.about()).filter(|it| *it != About::default());
        Ok(Release {
            manifest: listed_manifest(files.manifest())?,
            zip,
            native: !files.libraries().is_empty(),
            withdrawn: None,
            icon: files.icon().and_then(picture).transpose()?,
            screenshots: files
                .screenshots()?
                .into_iter()
                .filter_map(|it| picture(it.1))
                .collect::<Result<_, Problem>>()?,
            about: about
                .map(|it| self.keep(json!(it).to_string().as_bytes(), "json"))
                .transpose()?,
        })
    }

    /// Lists a release whose files are elsewhere, as the benchmark does.
    #[doc(hidden)]
    pub fn list(&mut self, id: &str, release: Release) -> Result<bool, Problem> {
        let listed = self
            .mods
            .entry(fold(id))
            .or_insert_with(|| Listed { id: id.into(), releases: Vec::new() });
        let version = release.text("version");
        match listed.releases.iter().find(|it| it.version() == release.version()) {
            _ if listed.id != id => {
                return Err(Problem::new(format!(
                    "the index spells the id `{id}` as `{}`",
                    listed.id
                )));
            }
            Some(same) if same.zip == release.zip => return Ok(false),
            Some(_) => {
                let problem = Problem::new(format!(
                    "the index has another file as {id} {version}, which players may have"
                ));
                return Err(problem.help("give this one a higher version"));
            }
            None => listed.releases.push(release),
        }
        listed.releases.sort_by_cached_key(|it| Reverse(it.version()));
        self.changed.insert(fold(id));
        Ok(true)
    }

    /// Nobody gets this version from now on, and those who have it are shown the reason. None offers it again.
    ///
    /// # Errors
    /// If the index has no such version.
    pub fn withdraw(
        &mut self,
        id: &str,
        version: &str,
        reason: Option<&str>,
    ) -> Result<(), Problem> {
        let (wanted, similar) = (
            version.parse::<Version>().map_err(Problem::new)?,
            suggestion(id, self.mods.values().map(|it| &*it.id)),
        );
        let listed = self
            .mods
            .get_mut(&fold(id))
            .ok_or_else(|| Problem::new(format!("the index has no mod `{id}`{similar}")))?;
        let release = listed.releases.iter_mut().find(|it| it.version().as_ref() == Some(&wanted));
        release
            .ok_or_else(|| Problem::new(format!("the index has no version {version} of {id}")))?
            .withdrawn = reason.map(String::from);
        self.changed.insert(fold(id));
        Ok(())
    }

    /// The dependencies of a mod that the index has no version for.
    pub fn unmet<'a>(&self, manifest: &'a Manifest) -> Vec<&'a (String, VersionRange)> {
        let is_met = |(id, range): &(String, VersionRange)| {
            let mut releases = self.mods.get(&fold(id)).into_iter().flat_map(|it| &it.releases);
            releases.any(|it| {
                it.withdrawn.is_none() && it.version().is_some_and(|it| range.contains(&it))
            })
        };
        manifest.dependencies.iter().filter(|it| !is_met(it)).collect()
    }

    /// Writes it and its pages, and signs it for so many days. Returns its serial number and when it expires.
    pub fn publish(mut self, days: u16) -> Result<(u64, String), Problem> {
        let (files, failed) =
            (self.folder.join("files"), &Problem::cannot("write to", &self.folder));
        for entry in fs::create_dir_all(&files)
            .and_then(|()| self.waiting.path().read_dir())
            .map_err(failed)?
        {
            entry
                .and_then(|it| fs::rename(it.path(), files.join(it.file_name())))
                .map_err(failed)?;
        }
        let mut used = std::mem::take(&mut self.earlier_parts);
        self.root.parts = self.write_parts(&mut used)?;
        let end = Timestamp::now() + SignedDuration::from_hours(24 * i64::from(days));
        // It follows the clock, so that players accept an index that was lost and made again.
        let serial = (self.root.serial + 1).max(Timestamp::now().as_second().unsigned_abs());
        (self.root.serial, self.root.expires) = (serial, format!("{end:.0}"));
        let (text, next) =
            (format!("{:#}\n", json!(self.root)), self.folder.join(format!("{SIGNATURE}.next")));
        write_atomically(
            &next,
            self.key
                .sign(text.as_bytes(), &format!("Towbar index, serial {}", self.root.serial))?,
        )?;
        write_atomically(&self.folder.join(ROOT), text)?;
        fs::rename(next, self.folder.join(SIGNATURE)).map_err(failed)?;
        for entry in self.folder.join("parts").read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name().display().to_string();
            if name.len() == 69 && !used.contains(&format!("parts/{name}")) {
                fs::remove_file(entry.path()).ok();
            }
        }
        pages::write(
            &self.folder,
            (&self.root.name, &self.key.public()),
            &self.mods,
            &self.changed,
        )?;
        Ok((self.root.serial, self.root.expires))
    }

    fn write_parts(&self, used: &mut HashSet<String>) -> Result<Vec<Blob>, Problem> {
        let fan_out = ((self.mods.len() / MODS_IN_A_PART).isqrt() + 1).min(FAN_OUT);
        let mut leaves = Vec::from_iter((0..fan_out * fan_out).map(|_| Part::default()));
        for (id, listed) in &self.mods {
            let number = usize::from_str_radix(&sha256(id.as_bytes())[..6], 16).unwrap_or_default();
            leaves[number % (fan_out * fan_out)].mods.push(listed.clone());
        }
        let mut write = |part: &Part| {
            let text = json!(part).to_string();
            let blob = Blob::of(text.as_bytes());
            match used.insert(blob.as_part()) {
                true => write_atomically(&self.folder.join(blob.as_part()), text).map(|()| blob),
                false => Ok(blob),
            }
        };
        let branch = |leaves: &[Part]| {
            let parts = leaves
                .iter()
                .filter(|it| !it.mods.is_empty())
                .map(&mut write)
                .collect::<Result<_, _>>()?;
            write(&Part { parts, mods: Vec::new() })
        };
        leaves.chunks(fan_out).map(branch).collect()
    }
}

fn read(folder: &Path, path: &str) -> Result<Vec<u8>, Problem> {
    fs::read(folder.join(path)).map_err(Problem::cannot("read", &folder.join(path)))
}

/// With what may be typed in several ways spelt in one, since `1.10` as a number would become `1.1`.
fn listed_manifest(manifest: &Manifest) -> Result<Value, Problem> {
    let mut value = JsonFile::parse("mod.json", manifest.text().as_bytes())?.into_value();
    let Manifest {
        id, name, version, tags, dependencies, optional_dependencies, conflicts, ..
    } = manifest;
    for (key, given) in [
        ("id", json!(id)),
        ("name", json!(name)),
        ("version", json!(version.to_string())),
        ("tags", json!(tags)),
    ] {
        value[key] = given;
    }
    for (key, ranges) in [
        ("dependencies", dependencies),
        ("optional_dependencies", optional_dependencies),
        ("conflicts", conflicts),
    ] {
        if !ranges.is_empty() {
            value[key] = Map::from_iter(
                ranges.iter().map(|(id, range)| (id.clone(), range.to_string().into())),
            )
            .into();
        }
    }
    Ok(value)
}
