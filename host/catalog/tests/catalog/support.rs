//! A home with a folder of downloads beside it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use towbar_catalog::{Catalog, Done, Edit};
use zip::write::SimpleFileOptions;

pub struct Disk(TempDir);

pub fn manifest(version: &str, more: &str) -> String {
    format!(r#"{{{more} "version": "{version}"}}"#)
}

pub fn ids(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

impl Disk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn zip(&self, relative: &str, entries: &[(&str, &str)]) -> PathBuf {
        let path = self.write(relative, "");
        let mut zip = zip::ZipWriter::new(File::create(&path).unwrap());
        for (entry, text) in entries {
            zip.start_file(*entry, SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
        path
    }

    /// Drops a mod at version 1 into the mods folder. `more` is keys, each followed by a comma.
    pub fn drop_in(&self, id: &str, more: &str) -> &Self {
        self.write(&format!("home/mods/{id}/mod.json"), manifest("1", more));
        self
    }

    pub fn open(&self) -> Catalog {
        Catalog::open(self.path("home")).unwrap()
    }

    /// With these mods enabled, and first in this order.
    pub fn with_order(&self, order: &str) -> Catalog {
        let mods = Vec::from_iter(
            ids(order).iter().map(|id| serde_json::json!({"id": id, "enabled": true})),
        );
        self.write(
            "home/profiles/default.json",
            serde_json::json!({"format": 1, "mods": mods}).to_string(),
        );
        self.open()
    }

    #[track_caller]
    pub fn install(&self, catalog: &mut Catalog, id: &str, version: &str, more: &str) -> Done {
        let zip = self.zip(
            &format!("downloads/{id}-{version}.zip"),
            &[(&format!("{id}/mod.json"), &manifest(version, more))],
        );
        catalog.apply(Edit::Install(vec![zip])).unwrap()
    }

    /// Every file under a folder, with its bytes.
    pub fn files(&self, relative: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let files = walkdir::WalkDir::new(self.path(relative))
            .into_iter()
            .flatten()
            .filter(|it| it.file_type().is_file());
        let name = |path: &Path| path.strip_prefix(self.path(relative)).unwrap().to_owned();
        files.map(|it| (name(it.path()), fs::read(it.path()).unwrap())).collect()
    }
}

/// The rows in order: `+` will load, `!` is on but will not, `-` is off and `?` is new.
pub fn shown(catalog: &Catalog) -> String {
    let rows = catalog.listing().rows().iter().map(|row| {
        let mark = match (row.is_enabled(), row.will_load(), row.is_new()) {
            (_, true, _) => '+',
            (true, ..) => '!',
            (.., true) => '?',
            _ => '-',
        };
        format!("{mark}{}", row.id())
    });
    Vec::from_iter(rows).join(" ")
}

pub fn problems(catalog: &Catalog, id: &str) -> String {
    Vec::from_iter(catalog.listing().find(id).unwrap().problems().map(|it| it.summary())).join("\n")
}

pub fn warnings(done: &Done) -> String {
    Vec::from_iter(done.warnings().iter().map(|it| it.summary())).join("\n")
}

#[track_caller]
pub fn fix(catalog: &mut Catalog, id: &str) -> Done {
    let fix = catalog.listing().find(id).unwrap().problems().next().unwrap().fix().unwrap().clone();
    catalog.apply(fix).unwrap()
}

pub fn version(catalog: &Catalog, id: &str) -> String {
    catalog.listing().find(id).unwrap().version().unwrap().to_owned()
}

#[track_caller]
pub fn says(text: impl ToString, words: &str) {
    let text = text.to_string();
    assert!(text.contains(words), "expected `{words}` in:\n{text}");
}
