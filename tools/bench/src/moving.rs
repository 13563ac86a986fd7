//! The pause in which a busy mod moves to the compiled tier.

use std::hint::black_box;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use towbar::catalog::{Plan, Runtime};
use towbar::{Backend, Host, Prepared, Side, TICK_SECONDS};

use crate::game;
use crate::race::{Rounds, milliseconds, print_table};

const SIZES_MIB: [usize; 2] = [4, 60];
const ROUNDS: u32 = 15;

/// It has written to all its memory, and takes a millisecond or two a tick.
fn busy_module(mib: usize) -> Result<Vec<u8>> {
    let (pages, bytes) = (mib * 16, mib << 20);
    Ok(wat::parse_str(format!(
        r#"(module (memory {pages})
          (func (export "start") (memory.fill (i32.const 0) (i32.const 7) (i32.const {bytes})))
          (func (export "server_tick") (param f32) (local $left i32)
            (local.set $left (i32.const 300000))
            (loop (br_if 0 (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))))"#
    ))?)
}

/// The longest end of a tick, until the mod has moved by itself.
fn longest_pause(plan: &Plan) -> Result<f64> {
    // Prepared anew, since a mod that has been compiled once starts compiled.
    let prepared = Prepared::new(plan, towbar::idl::api());
    let (mut host, mut longest) = (Host::new(Side::Server, &prepared), 0.0f64);
    host.start(&mut ());
    let index = host.numbered(0).context("there is a mod")?;
    ensure!(host.status(index).backend == Backend::Wamr, "it has no move to make");
    while host.status(index).backend != Backend::Wasmtime {
        ensure!(host.is_running(index) && host.current_tick() < 5000, "{:?}", host.status(index));
        host.run_tick_hooks(&mut (), TICK_SECONDS);
        longest = longest.max(milliseconds(|| host.end_tick(&mut ())));
        thread::sleep(Duration::from_millis(2));
    }
    Ok(longest)
}

pub fn report() -> Result<()> {
    for mib in SIZES_MIB {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path().join("busy");
        game::write_mod(&folder, &busy_module(mib)?)?;
        let plan = Plan::of_paths([folder]).with_runtime(Runtime::Auto);
        let [from, mut to] = [1u8, 2].map(|byte| vec![byte; mib << 20]);
        let (mut copies, mut pauses) = (Rounds::default(), Rounds::default());
        for _ in 0..ROUNDS {
            pauses.0.push(longest_pause(&plan)?);
            // The interpreter's memory is being freed meanwhile.
            thread::sleep(Duration::from_millis(50));
            copies.0.push(milliseconds(|| black_box(&mut to).copy_from_slice(&from)));
        }
        let title = format!("A move with {mib} MiB, ms");
        print_table(&title, [("a memcpy", &copies), ("the pause", &pauses)]);
        let tenth = f64::from(TICK_SECONDS) * 100.0;
        let allowed = Rounds(copies.0.iter().map(|copy| tenth.max(2.0 * copy)).collect());
        pauses.over(&allowed).print_aim("the pause / two memcpys or a tenth of a tick", 1.0);
    }
    Ok(())
}
