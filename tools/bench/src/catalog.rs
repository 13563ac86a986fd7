//! How scanning, planning and drawing the list grow with the number of mods.

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;
use tempfile::TempDir;
use towbar::catalog::{Catalog, Edit};
use towbar_manager::{Manager, egui};

use crate::race::{Contestant, print_table, race};

const SIZES: [usize; 2] = [200, 2_000];
const ROUNDS: u32 = 40;
const FRAMES: u32 = 20;

/// Every mod is enabled, has code, a pack and a setting, and needs an earlier one.
fn home_with(count: usize) -> Result<TempDir> {
    let (home, id) = (tempfile::tempdir()?, |number: usize| format!("mod{number:04}"));
    for number in 0..count {
        let mut manifest = json!({
            "id": id(number), "name": format!("Mod number {number}"), "version": "1.2.3",
            "description": "One of many mods, which does nothing at all.", "env_version": 1,
            "settings": { "power": { "type": "float", "default": 1.0, "min": 0.1, "max": 5.0 } },
        });
        if number > 0 {
            manifest["dependencies"] = json!({ id(number / 2): ">=1.2" });
        }
        let folder = home.path().join("mods").join(id(number));
        fs::create_dir_all(folder.join(format!("{}_res", id(number))))?;
        fs::write(folder.join("mod.json"), format!("{manifest:#}"))?;
        fs::write(folder.join(format!("{}.wat", id(number))), "(module)")?;
    }
    let mut catalog = Catalog::open(&home)?;
    catalog.apply(Edit::Enable((0..count).map(id).collect()))?;
    ensure!(catalog.plan().entries().iter().filter(|it| it.files().is_ok()).count() == count);
    Ok(home)
}

fn read_manifests(home: &Path, then: fn(Vec<u8>)) -> Contestant<'_> {
    Box::new(move |_| {
        for entry in home.join("mods").read_dir().expect("it is there").flatten() {
            then(fs::read(entry.path().join("mod.json")).expect("it is there"));
        }
    })
}

fn frames(home: &Path) -> Result<Contestant<'static>> {
    let (context, mut manager) =
        (egui::Context::default(), Manager::new("bench", Catalog::open(home)?));
    towbar_manager::set_style(&context);
    let frame = move |manager: &mut Manager| {
        let screen_rect =
            Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1180.0, 740.0)));
        let input = egui::RawInput { screen_rect, ..Default::default() };
        let mut output = context.run_ui(input, |ui| drop(manager.show(ui, None)));
        black_box(context.tessellate(std::mem::take(&mut output.shapes), 1.0));
        output.drop_without_applying_deltas();
    };
    while manager.is_busy() {
        frame(&mut manager);
    }
    Ok(Box::new(move |count| (0..count).for_each(|_| frame(&mut manager))))
}

fn scans(home: &Path) -> Result<[Contestant<'_>; 4]> {
    let mut catalog = Catalog::open(home)?;
    // A file that has only just been written is read again each time.
    while catalog.refresh() {
        thread::sleep(Duration::from_millis(200));
    }
    Ok([
        read_manifests(home, |bytes| drop(black_box(bytes))),
        read_manifests(home, |bytes| {
            drop(black_box(serde_json::from_slice::<serde_json::Value>(&bytes)))
        }),
        Box::new(move |_| drop(black_box((catalog.refresh(), catalog.plan())))),
        Box::new(move |_| drop(black_box(Catalog::open(home).map(|catalog| catalog.plan())))),
    ])
}

pub fn report() -> Result<()> {
    let [small, large] = [home_with(SIZES[0])?, home_with(SIZES[1])?];
    let ([a, b, c, d], [e, f, g, h]) = (scans(small.path())?, scans(large.path())?);
    let scans = race(ROUNDS, 1, &mut [a, b, c, d, e, f, g, h]);
    let frames = race(ROUNDS, FRAMES, &mut [frames(small.path())?, frames(large.path())?]);
    let names = [
        "read each mod.json",
        "read and parse each",
        "scan again, and plan",
        "open afresh, and plan",
        "a frame of the list",
    ];
    for ((size, scans), frame) in SIZES.into_iter().zip(scans.chunks(4)).zip(&frames) {
        let times = Vec::from_iter(scans.iter().chain([frame]).map(|it| it.scaled(1e-6)));
        print_table(&format!("A catalog of {size} mods, ms"), names.into_iter().zip(&times));
    }
    Ok(())
}
