//! The price of crossing the boundary: entering a mod, and calling the host.

use std::ffi::CStr;
use std::fs;
use std::hint::black_box;
use std::path::Path;

use anyhow::{Result, ensure};
use towbar::catalog::Plan;
use towbar::{Backend, Host, Options, Prepared, Side, TICK_SECONDS};

use crate::bare_wamr::Export;
use crate::race::{Contestant, Cost, race};

/// The `subject` mod's twin. On the server it does nothing, and on the client it calls the host.
const SUBJECT: &str = r#"(module
  (import "core" "time.tick" (func $tick (result i64)))
  (memory (export "memory") 1)
  (func (export "server_tick") (param f32))
  (func (export "client_tick") (param f32) (local $left i32)
    (local.set $left (i32.const 1000))
    (loop
      (drop (call $tick))
      (br_if 0 (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))))"#;

const CALLS_PER_CLIENT_TICK: u32 = 1000;
const ROUNDS: u32 = 300;

pub fn report(native_subject: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("mod.json"), r#"{"id": "subject", "version": "1"}"#)?;
    fs::write(folder.path().join("subject.wat"), SUBJECT)?;
    let wasm = Plan::of_paths([folder.path()]);
    let native = Plan::of_paths([native_subject]).prefer_native(true);

    println!("{:<16}{:<24}{:>8}{:>12}{:>13}", "", "", "ns", "of bare", "allocations");
    let rows: [(&str, Side, &CStr, u32); 2] = [
        ("enter a mod", Side::Server, c"server_tick", 1),
        ("call the host", Side::Client, c"client_tick", CALLS_PER_CLIENT_TICK),
    ];
    for (what, side, export, crossings) in rows {
        let [on_wamr, timed, on_native] = [
            through_towbar(&wasm, Backend::Wamr, side, false)?,
            through_towbar(&wasm, Backend::Wamr, side, true)?,
            through_towbar(&native, Backend::Native, side, false)?,
        ];
        let export = Export::load(&wat::parse_str(SUBJECT)?, export)?;
        let bare = Box::new(move |repeats: u32| (0..repeats).for_each(|_| export.call(0.0)));
        let costs = race(ROUNDS, 50_000 / crossings, [bare, on_wamr, timed, on_native]);
        let names = ["bare WAMR", "Towbar on WAMR", "  with timing on", "Towbar, native"];
        for (name, Cost { nanoseconds, allocations }) in names.into_iter().zip(costs) {
            let (each, ratio) =
                (nanoseconds / f64::from(crossings), nanoseconds / costs[0].nanoseconds);
            println!("{what:<16}{name:<24}{each:>8.1}{ratio:>11.2}x{allocations:>13}");
        }
    }
    Ok(())
}

fn through_towbar(
    plan: &Plan,
    backend: Backend,
    side: Side,
    timing: bool,
) -> Result<Contestant<'static>> {
    let prepared = Prepared::with_options(plan, towbar::idl::api(), Options::new().timing(timing));
    let subject = &prepared.mods()[0];
    ensure!(subject.backend() == backend, "the subject did not load: {:?}", subject.skipped());
    let mut host = Host::new(side, &prepared);
    host.start(&mut ());
    Ok(Box::new(move |repeats: u32| {
        for _ in 0..repeats {
            black_box(&mut host).run_tick_hooks(&mut (), TICK_SECONDS);
        }
        host.end_tick(&mut ());
        assert!(host.mods().all(|(index, _)| host.is_running(index)));
    }))
}
