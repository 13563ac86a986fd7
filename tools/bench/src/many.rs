//! Starting and ticking many small mods on both sides, beside bare WAMR.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use towbar::catalog::Plan;
use towbar::{Host, Options, Prepared, Side, TICK_SECONDS};

use crate::race::{in_new_processes, print_table, race, resident_kib};
use crate::{StartBare, game};

/// The arguments with which this program calls [`measure_once`].
pub const ONCE: &str = "--many-once";
pub const BARE_ONCE: &str = "--many-bare-once";

const SIZES: [usize; 3] = [100, 1_000, 10_000];

/// No two have the same bytes, so that no cache can serve one for another.
fn small_module(number: usize) -> Result<Vec<u8>> {
    Ok(wat::parse_str(format!(
        r#"(module (memory (export "memory") 1) (data (i32.const 16) "mod number {number}")
          (func (export "server_tick") (export "client_tick") (param f32)
            (f32.store (i32.const 0) (f32.add (f32.load (i32.const 0)) (local.get 0)))))"#
    ))?)
}

fn start_towbar(home: &Path, folders: &[PathBuf]) -> Result<Box<dyn FnMut()>> {
    let options = Options::new().cache_folder(home.join("cache"));
    let prepared = Prepared::with_options(&Plan::of_paths(folders), towbar::idl::api(), options);
    let mut hosts = [Side::Server, Side::Client].map(|side| Host::new(side, &prepared));
    for host in &mut hosts {
        host.start(&mut ());
        ensure!(host.mods().all(|(index, _)| host.is_running(index)), "{:?}", host.take_log());
    }
    Ok(Box::new(move || hosts.iter_mut().for_each(|host| host.tick(&mut (), TICK_SECONDS))))
}

/// The milliseconds to start, the microseconds of a tick, and the KiB of an instance.
pub fn measure_once(home: &Path, bare: Option<StartBare>) -> Result<Vec<f64>> {
    let folders = fs::read_dir(home.join("mods"))?.map(|entry| Ok(entry?.path()));
    let folders = folders.collect::<Result<Vec<_>>>()?;
    let module = |it: &PathBuf| it.join(it.file_name().unwrap_or_default()).with_extension("wasm");
    let modules = Vec::from_iter(folders.iter().map(module));
    let (before, began) = (resident_kib()?, Instant::now());
    let mut tick = bare.map_or_else(|| start_towbar(home, &folders), |start| start(&modules))?;
    let start = began.elapsed().as_secs_f64();
    let ticks = race(31, 10, &mut [Box::new(|repeats| (0..repeats).for_each(|_| tick()))]);
    let each = (resident_kib()? - before) / (2 * folders.len()) as f64;
    Ok(vec![start * 1e3, ticks[0].median() / 1e3, each])
}

pub fn report() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let homes = SIZES.map(|size| scratch.path().join(size.to_string()));
    for (home, size) in homes.iter().zip(SIZES) {
        for number in 0..size {
            game::write_mod(&home.join(format!("mods/m{number}")), &small_module(number)?)?;
        }
    }
    let runs: [_; 6] =
        std::array::from_fn(|at| vec![[BARE_ONCE, ONCE][at % 2].into(), (&homes[at / 2]).into()]);
    // This fills the cache.
    in_new_processes(1, runs.clone())?;
    let all = in_new_processes(9, runs)?;
    let names = Vec::from_iter(
        SIZES.iter().flat_map(|it| [format!("{it} on bare WAMR"), format!("{it} mods")]),
    );
    let titles = ["Warm start of both sides, ms", "An idle tick, µs", "Resident KiB an instance"];
    for (figure, title) in titles.into_iter().enumerate() {
        let figures = all.each_ref().map(|it| &it[figure]);
        print_table(title, names.iter().map(String::as_str).zip(figures));
        let Some(&aim) = [2.0, 1.4].get(figure) else { continue };
        for at in [2, 4] {
            figures[at + 1]
                .over(figures[at])
                .print_aim(&format!("{} / bare WAMR", names[at + 1]), aim);
        }
        figures[5].over(figures[3]).print_aim("10000 mods / 1000 mods", 12.0);
    }
    Ok(())
}
