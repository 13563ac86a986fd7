//! How refreshing and searching grow with the number of mods in an index.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::hint::black_box;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;
use tempfile::TempDir;
use towbar::catalog::{Catalog, Edit, Progress, Source, sha256};
use towbar_index::{Index, SigningKey, Sources};

use crate::race::{Contestant, print_table, race};

const SIZES: [usize; 2] = [2_000, 20_000];
const ROUNDS: u32 = 9;
const WORDS: [&str; 8] = ["truck", "desert", "night", "race", "crane", "harbour", "snow", "engine"];

/// An index in a folder, and a home that has it as its source.
struct Shop {
    folder: TempDir,
    catalog: Catalog,
    size: usize,
}

fn key(folder: &Path) -> Result<SigningKey> {
    Ok(SigningKey::open_or_make(&folder.join("key"), &folder.join("site"), None)?)
}

fn list(index: &mut Index, number: usize, version: &str) -> Result<bool> {
    let (id, word) = (format!("mod{number}"), |step: usize| WORDS[number / step % WORDS.len()]);
    let manifest = json!({
        "id": id, "name": format!("The {} {} {number}", word(1), word(8)), "version": version, "author": format!("Author {}", number % 500),
        "description": format!("A {} for every {}, with new sounds and a setting for its colour.", word(1), word(64)),
        "tags": [word(1), word(64)], "license": "MIT", "dependencies": { format!("mod{}", number / 2): ">=1.0" },
    });
    let release = json!({ "manifest": manifest, "size": 100_000, "sha256": sha256(format!("{id} {version}").as_bytes()) });
    Ok(index.list(&id, serde_json::from_value(release)?)?)
}

impl Shop {
    /// Each mod has two versions.
    fn with(size: usize) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let mut index = Index::create(&folder.path().join("site"), key(folder.path())?, "Bench")?;
        (0..size * 2)
            .try_for_each(|at| list(&mut index, at / 2, ["1.0", "1.1"][at % 2]).map(drop))?;
        index.publish(1)?;
        let mut catalog = Catalog::open(folder.path().join("home"))?;
        catalog.apply(Edit::AddSource(Source::new(
            "bench",
            "site",
            &key(folder.path())?.public(),
            folder.path(),
        )?))?;
        Ok(Self { folder, catalog, size })
    }

    fn refresh(&self) -> Sources {
        let sources = Sources::refresh(self.catalog.listing(), &Progress::default());
        assert_eq!(sources.counts().next().map(|it| it.1), Some(self.size));
        sources
    }

    fn contestants(&self) -> [Contestant<'_>; 3] {
        let sources = self.refresh();
        [
            Box::new(|_| {
                fs::remove_dir_all(self.catalog.home().join("sources")).expect("it is there");
                black_box(self.refresh());
            }),
            Box::new(|_| drop(black_box(self.refresh()))),
            Box::new(move |_| {
                WORDS.iter().for_each(|word| drop(black_box(sources.search(word, None))))
            }),
        ]
    }

    /// The size of each part that the home has.
    fn parts(&self) -> Result<BTreeMap<OsString, u64>> {
        let mirror = self
            .catalog
            .home()
            .join("sources")
            .read_dir()?
            .flatten()
            .map(|it| it.path().join("parts"));
        let parts = mirror.flat_map(|it| it.read_dir()).flatten().flatten();
        parts.map(|it| Ok((it.file_name(), it.metadata()?.len()))).collect()
    }

    /// The most that a refresh moves after one new version, of a few, and the size of the index.
    fn bytes_moved(&self) -> Result<(u64, u64)> {
        let (site, mut most) = (self.folder.path().join("site"), 0);
        let root = site.join("index.json").metadata()?.len()
            + site.join("index.json.minisig").metadata()?.len();
        for number in 0..10 {
            let (before, mut index) =
                (self.parts()?, Index::open(&site, key(self.folder.path())?)?);
            ensure!(list(&mut index, number, "2.0")?);
            index.publish(1)?;
            self.refresh();
            most = self
                .parts()?
                .iter()
                .filter(|it| !before.contains_key(it.0))
                .map(|it| it.1)
                .sum::<u64>()
                .max(most);
        }
        Ok((root + most, root + self.parts()?.values().sum::<u64>()))
    }
}

pub fn report() -> Result<()> {
    let shops = [Shop::with(SIZES[0])?, Shop::with(SIZES[1])?];
    let times = race(ROUNDS, 1, &mut Vec::from_iter(shops.iter().flat_map(Shop::contestants)));
    for (at, name) in
        ["The first refresh", "A refresh with no change", "Eight searches"].into_iter().enumerate()
    {
        let [small, large] = [&times[at], &times[at + 3]].map(|it| it.scaled(1e-6));
        print_table(&format!("{name}, ms"), [("2,000 mods", &small), ("20,000 mods", &large)]);
        large.over(&small).print_aim("ten times the mods", 12.0);
    }
    for shop in &shops {
        let (moved, all) = shop.bytes_moved()?;
        let share = 100.0 * moved as f64 / all as f64;
        let verdict = if share < 2.0 { "holds" } else { "MISSED" };
        println!(
            "  aim: one new version among {} mods moves {moved} of {all} bytes, {share:.2}%, under 2%: {verdict}",
            shop.size
        );
    }
    Ok(())
}
