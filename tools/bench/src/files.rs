//! Reading a mod's file, beside reading the same entry of its pack with `zip` and hashing it.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufReader, Read};

use anyhow::{Result, ensure};
use sha2::{Digest, Sha256};
use towbar::Prepared;
use towbar::catalog::{Pack, Plan, write_pack};
use zip::ZipArchive;

use crate::race::{Contestant, print_table, race};

/// Each with how often it is read in a round.
const SIZES: [(usize, u32); 3] = [(1 << 10, 2000), (64 << 10, 100), (4 << 20, 2)];

pub fn report() -> Result<()> {
    let (folder, mut random) = (tempfile::tempdir()?, fastrand::Rng::with_seed(1));
    let (source, built) = (folder.path().join("art_res"), folder.path().join("art"));
    [&source, &built].into_iter().try_for_each(fs::create_dir)?;
    for (size, _) in SIZES {
        // It packs to about half, as a map or a mesh does.
        fs::write(
            source.join(format!("{size}.map")),
            Vec::from_iter((0..size).map(|_| random.u8(..16))),
        )?;
    }
    fs::write(built.join("mod.json"), r#"{"version": "1"}"#)?;
    write_pack(&Pack::open(&source)?, &built.join("art_res.bp4"))?;
    let prepared = Prepared::new(&Plan::of_paths([&built]), towbar::idl::api::<()>());
    let mut archive = ZipArchive::new(BufReader::new(File::open(built.join("art_res.bp4"))?))?;

    for (size, repeats) in SIZES {
        let (entry, path) = (format!("{size}.map"), format!("art_res/{size}.map"));
        let mut plainly = || -> Result<Vec<u8>> {
            let mut bytes = Vec::with_capacity(size);
            archive.by_name(&entry)?.read_to_end(&mut bytes)?;
            black_box(Sha256::digest(&bytes));
            Ok(bytes)
        };
        let through_towbar = || prepared.resources().find(&path)?.read();
        ensure!(plainly()? == through_towbar()?, "they read other bytes");
        let mut contestants: [Contestant<'_>; 2] = [
            Box::new(|repeats| (0..repeats).for_each(|_| drop(black_box(plainly())))),
            Box::new(|repeats| (0..repeats).for_each(|_| drop(black_box(through_towbar())))),
        ];
        let times =
            Vec::from_iter(race(41, repeats, &mut contestants).iter().map(|it| it.scaled(1e-3)));
        print_table(
            &format!("Reading {} KiB, µs", size >> 10),
            ["zip and SHA-256", "Towbar"].into_iter().zip(&times),
        );
        times[1].over(&times[0]).print_aim("Towbar / zip and SHA-256", 1.2);
    }
    Ok(())
}
