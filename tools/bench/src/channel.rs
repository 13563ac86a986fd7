//! Transforms out to a mod and back: by channel, and by a call for each.

use std::hint::black_box;
use std::path::Path;

use anyhow::{Result, ensure};
use towbar::{Backend, Hook, Options};

use crate::game::{self, Engine, Place, Thing, channels, hooks};
use crate::race::{Contestant, print_table, race};

const THINGS: usize = 10_000;

fn through_towbar(
    on: (&Path, Backend),
    hook: impl Hook<Answer = ()> + 'static,
) -> Result<Contestant<'static>> {
    let mut engine = Engine::default();
    engine.places = vec![Place::default(); THINGS];
    let mut host = game::started(&mut engine, on, Options::new())?;
    for key in 0..THINGS as u64 {
        host.slots(&channels::PLACES).add(Thing(key))?;
    }
    game::repeat((&mut host, &mut engine), &hooks::ByChannel, 3);
    ensure!(host.slots(&channels::PLACES).items()[0].position.x == 3.0, "nothing came back");
    Ok(Box::new(move |repeats| game::repeat((&mut host, &mut engine), &hook, repeats)))
}

pub fn report(worker: &Path) -> Result<()> {
    let [mut here, mut there] = [1, 2].map(|byte| vec![byte; THINGS * size_of::<Place>()]);
    let copy = |from: &[u8], to: &mut [u8]| black_box(to).copy_from_slice(from);
    let copies = move |repeats: u32| {
        for _ in 0..repeats {
            copy(&here, &mut there);
            copy(&there, &mut here);
        }
    };
    let (names, mut contestants): (Vec<_>, Vec<Contestant<'_>>) = [
        ("two memcpys", Box::new(copies) as Contestant<'_>),
        ("by channel, on WAMR", through_towbar((worker, Backend::Wamr), hooks::ByChannel)?),
        ("by channel, compiled", through_towbar((worker, Backend::Wasmtime), hooks::ByChannel)?),
        ("by channel, native", through_towbar((worker, Backend::Native), hooks::ByChannel)?),
        ("a call for each, on WAMR", through_towbar((worker, Backend::Wamr), hooks::ByCalls)?),
    ]
    .into_iter()
    .unzip();
    let times = Vec::from_iter(race(101, 5, &mut contestants).iter().map(|it| it.scaled(1e-3)));
    print_table("10,000 transforms out and back, µs", names.iter().copied().zip(&times));
    times[1].over(&times[0]).print_aim("by channel, on WAMR / two memcpys", 3.0);
    times[1].over(&times[4]).print_aim("by channel / a call for each, on WAMR", 0.1);
    Ok(())
}
