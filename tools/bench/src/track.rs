//! Driving on a mesh of 200,000 triangles, beside driving on the flat ground.

use std::f32::consts::TAU;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use towbar::catalog::Plan;
use towbar::catalog::sealed::SAVE;
use towbar::{Prepared, Side};
use towbar_harness::{Game, Session, Setup};
use towbar_sandbox::Sandbox;

use crate::race::{Contestant, milliseconds, print_table, race};

/// Cells of two triangles each, and a metre wide.
const COLUMNS: u32 = 400;
const ROWS: u32 = 250;

const TRACK: &str = "track_res/levels/Track.glb";
const FLAT: &str = "track_res/levels/Flat.scene";

/// Gently rolling ground. Its node's name keeps the game from adding its own.
fn track() -> Vec<u8> {
    let grid = |columns, rows| (0..rows).flat_map(move |z| (0..columns).map(move |x| (x, z)));
    let points = Vec::from_iter(grid(COLUMNS + 1, ROWS + 1).map(|(x, z): (u32, u32)| {
        let (x, z) = (x as f32 - COLUMNS as f32 / 2.0, z as f32 - ROWS as f32 / 2.0);
        [x, 0.3 * (x * TAU / 40.0).sin() * (z * TAU / 30.0).sin(), z]
    }));
    let (next, corner) = (COLUMNS + 1, |(x, z)| z * (COLUMNS + 1) + x);
    let cell = |first: u32| [0, next, 1, 1, next, next + 1].map(|step| first + step);
    let indices = Vec::from_iter(grid(COLUMNS, ROWS).map(corner).flat_map(cell));
    let parts: [&[u8]; 2] = [bytemuck::cast_slice(&points), bytemuck::cast_slice(&indices)];
    let data = parts.concat();
    let (x, z) = (COLUMNS as f32 / 2.0, ROWS as f32 / 2.0);
    let document = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "name": "Ground", "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": points.len(),
              "min": [-x, -0.3, -z], "max": [x, 0.3, z] },
            { "bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": indices.len() },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": parts[0].len() },
            { "buffer": 0, "byteOffset": parts[0].len(), "byteLength": parts[1].len() },
        ],
        "buffers": [{ "byteLength": data.len() }],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let long = |number: usize| (number as u32).to_le_bytes();
    let head = [*b"glTF", long(2), long(28 + text.len() + data.len()), long(text.len()), *b"JSON"];
    [head.as_flattened(), &text, &long(data.len()), b"BIN\0", &data].concat()
}

fn start(folder: &Path, level: &str) -> Result<Session<Sandbox>> {
    let (plan, mut setup) = (Plan::of_paths([folder]), Setup::default());
    setup.level = Some(level.into());
    let prepared = Prepared::with_options(&plan, Sandbox::api(), Sandbox::options());
    let mut session = Session::start(&prepared, &setup)?;
    session.hold(&["vehicle.forward", "vehicle.left"])?;
    session.tick()?;
    Ok(session)
}

fn driving(session: &mut Session<Sandbox>) -> Contestant<'_> {
    Box::new(|ticks| (0..ticks).for_each(|_| session.tick().expect("the sandbox ticks")))
}

fn expect_it_to_drive(session: &mut Session<Sandbox>) -> Result<()> {
    let player = session.describe(Side::Server, "Player").context("there is a player")?;
    let [position, velocity] = ["position", "velocity"].map(|it| player[it].clone());
    let [[_, height, _], [x, _, z]]: [[f32; 3]; 2] =
        [serde_json::from_value(position)?, serde_json::from_value(velocity)?];
    let log = session.take_log();
    ensure!(log.is_empty() && height.abs() < 2.0 && x.hypot(z) > 5.0, "{player} {log:?}");
    Ok(())
}

pub fn report() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().join("track");
    fs::create_dir_all(folder.join("track_res/levels"))?;
    fs::write(folder.join("mod.json"), r#"{"version": "1"}"#)?;
    fs::write(folder.join(FLAT), "{}")?;
    fs::write(folder.join(TRACK), track())?;
    let (names, mut sessions) = (["on the flat ground", "on 200,000 triangles"], Vec::new());
    let loads = [FLAT, TRACK].map(|it| milliseconds(|| sessions.push(start(&folder, it))));
    let mut sessions = sessions.into_iter().collect::<Result<Vec<_>>>()?;
    let times = race(31, 200, &mut Vec::from_iter(sessions.iter_mut().map(driving)));
    let times = Vec::from_iter(times.iter().map(|it| it.scaled(1e-3)));
    print_table("A tick of driving in circles, both sides, µs", names.into_iter().zip(&times));
    times[1].over(&times[0]).print_aim("the track / the flat ground", 2.0);
    for ((name, session), load) in names.iter().zip(&mut sessions).zip(loads) {
        expect_it_to_drive(session)?;
        let bytes = SAVE.pack(&session.save()?)?.len();
        println!(
            "  {name}: {load:.0} ms until the first tick has run, and a save of {bytes} bytes"
        );
    }
    Ok(())
}
