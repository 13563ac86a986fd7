//! An event through ten mods, beside a hook with the same arguments to the same mods.

use std::env::consts::DLL_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use towbar::{Backend, Host, Prepared, Side};

use crate::game::{BACK_ENDS, Engine, Thing, WeighingEvent, api, hooks, plan_on};
use crate::race::{Contestant, print_table, race};

const MODS: usize = 10;

fn copies_of(worker: &Path, within: &Path) -> Result<Vec<PathBuf>> {
    let copy = |number: usize| {
        let id = format!("worker{number}");
        let folder = within.join(&id);
        fs::create_dir(&folder)?;
        fs::write(folder.join("mod.json"), r#"{ "version": "1" }"#)?;
        for extension in ["wasm", DLL_EXTENSION] {
            fs::copy(
                worker.join("worker").with_extension(extension),
                folder.join(&id).with_extension(extension),
            )?;
        }
        Ok(folder)
    };
    (0..MODS).map(copy).collect()
}

/// `once` returns whether the mods have done what they should.
fn contestant(
    mods: &[PathBuf],
    backend: Backend,
    once: impl Fn(&mut Host<Engine>, &mut Engine) -> bool + 'static,
) -> Result<Contestant<'static>> {
    let plan = plan_on(backend, &Vec::from_iter(mods.iter().map(PathBuf::as_path)));
    let (mut host, mut engine) =
        (Host::new(Side::Server, &Prepared::new(&plan, api())), Engine::default());
    host.start(&mut engine);
    ensure!(host.mods().all(|it| host.status(it.0).backend == backend), "{:?}", host.take_log());
    Ok(Box::new(move |repeats| {
        assert!((0..repeats).all(|_| once(&mut host, &mut engine)));
        host.end_tick(&mut engine);
    }))
}

pub fn report(worker: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (mods, thing) = (copies_of(worker, folder.path())?, Thing(Engine::FIRST));
    let sending = |amount: u32| {
        move |host: &mut Host<Engine>, engine: &mut Engine| {
            let mut event = WeighingEvent::new(thing, amount);
            host.send(engine, &mut event) && event.amount == amount << MODS
        }
    };
    for (name, backend) in BACK_ENDS {
        let mut contestants = [
            contestant(&mods, backend, move |host, engine| {
                host.emit(engine, &hooks::Weighed { thing, amount: 1 }) == MODS
            })?,
            contestant(&mods, backend, sending(0))?,
            contestant(&mods, backend, sending(1))?,
        ];
        let times = race(101, 1000, &mut contestants);
        let names = ["a hook", "an event that none changes", "an event that each changes"];
        print_table(&format!("Through {MODS} mods, {name}, ns"), names.into_iter().zip(&times));
        (1..3).for_each(|at| {
            times[at].over(&times[0]).print_aim(&format!("{} / a hook", names[at]), 1.5)
        });
    }
    Ok(())
}
