//! The same work on Towbar and on each peer: crossing the boundary, and computing.

use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use towbar::catalog::Plan;
use towbar::{Backend, Options, quotas};

use crate::game::{self, Engine, hooks};
use crate::race::{Contestant, print_table, race};
use crate::{Peers, kernels};

/// A hook of `bench.idl`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Work {
    /// Returns at once.
    Nothing,
    /// The same in each of 100 mods.
    Hundred,
    /// Calls `Thing.push` a thousand times.
    Pushes,
    /// One step of 500 boids.
    Flock,
    /// 2,000 keys into an ordered map.
    Map,
    /// 1,024 stars pull on each other, with SIMD.
    Gravity,
}

/// Does its work a number of times, and returns the [tally](Engine::take_tally).
pub type Entrant = Box<dyn FnMut(u32) -> u64>;

/// Makes an entrant, given the wasm module of `kernels.rs`.
pub type Peer = fn(Work, &[u8]) -> Result<Entrant>;

/// It takes the functions `first`, `push` and `tally`, and returns the hooks.
pub const LUAU_KERNELS: &str = include_str!("kernels.luau");

const SCRIPT: &str = "Towbar's Luau, compiled";
const PLAIN: &str = "plain Rust";
const ON_WAMR: &str = "Towbar on WAMR";
const COMPILED: &str = "Towbar, compiled";
const NATIVE: &str = "Towbar, native";
const BARE_WAMR: &str = "bare WAMR";
const BARE_WASMTIME: &str = "bare Wasmtime";
const OWN_FUEL: &str = "Wasmtime, its own fuel";

impl Work {
    /// Its name in the wasm module.
    pub fn export(self) -> &'static str {
        match self {
            Self::Nothing | Self::Hundred => "bench.nothing",
            Self::Gravity => "bench.gravity",
            Self::Pushes => "bench.pushes",
            Self::Flock => "bench.flock",
            Self::Map => "bench.map",
        }
    }

    /// In how many instances it is done.
    pub fn instances(self) -> usize {
        if self == Self::Hundred { 100 } else { 1 }
    }

    fn is_done_by(self, peer: &str) -> bool {
        match self {
            Self::Hundred => [BARE_WAMR, BARE_WASMTIME].contains(&peer),
            Self::Gravity => [BARE_WASMTIME, OWN_FUEL].contains(&peer),
            _ => true,
        }
    }

    /// Its title, its rounds, its repeats in each, and the nanoseconds of its unit.
    fn schedule(self) -> (&'static str, u32, u32, f64) {
        match self {
            Self::Nothing => ("Enter a mod, ns", 101, 10_000, 1.0),
            Self::Hundred => ("Enter each of 100 mods, ns", 101, 100, 100.0),
            Self::Gravity => ("Gravity, with SIMD, µs", 61, 1, 1e3),
            Self::Pushes => ("Call the host, ns", 101, 10, kernels::PUSHES.into()),
            Self::Flock => ("Flock, µs", 61, 1, 1e3),
            Self::Map => ("Map, µs", 101, 1, 1e3),
        }
    }

    /// Who should take at most how many times as long as whom.
    fn aims(self) -> Vec<(&'static str, f64, &'static str)> {
        match self {
            Self::Nothing => {
                vec![(ON_WAMR, 1.4, BARE_WAMR), (NATIVE, 4.0, PLAIN), (COMPILED, 1.0, "Luau")]
            }
            Self::Hundred => vec![(ON_WAMR, 1.4, BARE_WAMR), (COMPILED, 1.2, BARE_WASMTIME)],
            Self::Pushes => vec![
                (ON_WAMR, 1.5, BARE_WAMR),
                (NATIVE, 4.0, PLAIN),
                (COMPILED, 1.4, BARE_WASMTIME),
                (SCRIPT, 2.5, "Luau"),
            ],
            Self::Flock => {
                vec![
                    (ON_WAMR, 1.2, BARE_WAMR),
                    (COMPILED, 1.0, OWN_FUEL),
                    (COMPILED, 1.15, PLAIN),
                    (SCRIPT, 2.5, "Luau"),
                ]
            }
            Self::Map => {
                vec![
                    (ON_WAMR, 1.5, BARE_WAMR),
                    (COMPILED, 1.0, OWN_FUEL),
                    (COMPILED, 1.25, PLAIN),
                    (SCRIPT, 2.5, "Luau"),
                ]
            }
            Self::Gravity => vec![(COMPILED, 1.3, PLAIN)],
        }
    }
}

fn compile_kernels(folder: &Path, simd: bool) -> Result<Vec<u8>> {
    let (source, out) = (folder.join("kernels.rs"), folder.join("kernels.wasm"));
    // With the one part of the SDK that the kernels would use.
    let comparing = include_str!("../../../sdk/rust/core/src/comparing.rs");
    fs::write(&source, format!("{}\nmod comparing {{\n{comparing}}}", include_str!("kernels.rs")))?;
    let mut rustc = Command::new(env::var_os("TOWBAR_WASM_RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition=2024", "--crate-type=cdylib", "--target=wasm32-unknown-unknown"]);
    rustc.args(["-Copt-level=3", "-Clto", "-Ccodegen-units=1", "-Cstrip=debuginfo"]);
    rustc.args(simd.then_some("-Ctarget-feature=+simd128"));
    ensure!(rustc.arg(source).arg("-o").arg(&out).status()?.success(), "kernels.rs is not sound");
    Ok(fs::read(out)?)
}

/// Each crossing is one call through a pointer.
fn plain(work: Work) -> Entrant {
    let hook: fn(&mut Engine) = match work {
        Work::Nothing | Work::Hundred => |_| {},
        Work::Gravity => |engine| engine.add(kernels::gravity()),
        Work::Pushes => |engine| {
            let push: fn(&mut Engine, u64, &[f32; 3]) = |it, thing, force| it.push(thing, *force);
            let push = black_box(push);
            (0..kernels::PUSHES).for_each(|_| push(engine, Engine::FIRST, &kernels::FORCE));
        },
        Work::Flock => |engine| engine.add(kernels::flock()),
        Work::Map => |engine| engine.add(kernels::map()),
    };
    Box::new(move |repeats| {
        let (mut engine, hook) = (Engine::default(), black_box(hook));
        (0..repeats * work.instances() as u32).for_each(|_| hook(&mut engine));
        engine.take_tally()
    })
}

/// In a home, so that a native mod sets its crash marker, as in a real game.
fn through_towbar(
    work: Work,
    (code, backend): (&Path, Backend),
    timing: bool,
    home: &Path,
) -> Result<Entrant> {
    let extension = code.extension().unwrap_or_default();
    let folders =
        Vec::from_iter((0..work.instances()).map(|it| home.join(format!("{backend}/m{it}"))));
    for folder in &folders {
        game::write_mod(folder, &[])?;
        let stem = folder.join(folder.file_name().unwrap_or_default());
        fs::remove_file(stem.with_extension("wasm"))?;
        fs::copy(code, stem.with_extension(extension))?;
    }
    let plan =
        game::plan_on(backend, &Vec::from_iter(folders.iter().map(|it| &**it))).in_home(home);
    entering(work, (plan, backend), Options::new().timing(timing))
}

fn through_luau(work: Work, backend: Backend, home: &Path) -> Result<Entrant> {
    let folder = home.join(format!("{backend}/script"));
    let source = format!(
        "local function kernels(...)\n{LUAU_KERNELS}\nend return kernels(Thing.first, Thing.first().push, tally.add)"
    );
    game::write_mod(&folder, &[]).and_then(|()| game::turn_into_luau(&folder, &source))?;
    // A step of the flock is several ticks' worth of fuel.
    let raised = [&quotas::SCRIPT_MOD_FUEL, &quotas::MAX_FUEL, &quotas::TOTAL_FUEL].into_iter();
    let options =
        raised.fold(Options::new(), |options, quota| options.quota(quota, 10_000_000_000));
    entering(work, (game::plan_on(backend, &[&folder]), backend), options)
}

fn entering(work: Work, plan: (Plan, Backend), options: Options) -> Result<Entrant> {
    let mut engine = Engine::default();
    let mut host = game::all_started(&mut engine, plan, options)?;
    Ok(Box::new(move |repeats| {
        let both = (&mut host, &mut engine);
        match work {
            Work::Nothing | Work::Hundred => game::repeat(both, &hooks::Nothing, repeats),
            Work::Gravity => game::repeat(both, &hooks::Gravity, repeats),
            Work::Pushes => game::repeat(both, &hooks::Pushes, repeats),
            Work::Flock => game::repeat(both, &hooks::Flock, repeats),
            Work::Map => game::repeat(both, &hooks::Map, repeats),
        }
        engine.take_tally()
    }))
}

pub fn report(peers: &Peers, worker: &Path, works: &[Work]) -> Result<()> {
    let library = worker.join("worker").with_extension(env::consts::DLL_EXTENSION);
    for &work in works {
        let scratch = tempfile::tempdir()?;
        let wasm = compile_kernels(scratch.path(), work == Work::Gravity)?;
        let module = scratch.path().join("kernels.wasm");
        let mut ours = vec![(COMPILED, (&*module, Backend::Wasmtime), false)];
        if work != Work::Gravity {
            ours.push((ON_WAMR, (&module, Backend::Wamr), false));
        }
        if matches!(work, Work::Nothing | Work::Hundred | Work::Pushes) {
            ours.push((NATIVE, (&library, Backend::Native), false));
        }
        if work == Work::Nothing {
            ours.push(("Towbar on WAMR, with timing", (&module, Backend::Wamr), true));
            ours.push(("Towbar, compiled, with timing", (&module, Backend::Wasmtime), true));
        }
        let mut entrants = vec![(PLAIN, plain(work))];
        for (name, on, timing) in ours {
            entrants.push((name, through_towbar(work, on, timing, scratch.path())?));
        }
        if !matches!(work, Work::Hundred | Work::Gravity) {
            for (name, backend) in
                [(SCRIPT, Backend::Wasmtime), ("Towbar's Luau on WAMR", Backend::Wamr)]
            {
                entrants.push((name, through_luau(work, backend, scratch.path())?));
            }
        }
        for &(name, peer) in peers.runtimes.iter().filter(|it| work.is_done_by(it.0)) {
            entrants.push((name, peer(work, &wasm).context(name)?));
        }
        compare(work, entrants)?;
    }
    Ok(())
}

fn compare(work: Work, entrants: Vec<(&'static str, Entrant)>) -> Result<()> {
    let (names, once) = (Vec::from_iter(entrants.iter().map(|it| it.0)), plain(work)(1));
    let checked = |(name, mut entrant): (&'static str, Entrant)| -> Contestant<'_> {
        Box::new(move |repeats| assert_eq!(entrant(repeats), once * u64::from(repeats), "{name}"))
    };
    let (title, rounds, repeats, unit) = work.schedule();
    let times = race(rounds, repeats, &mut Vec::from_iter(entrants.into_iter().map(checked)));
    let times = Vec::from_iter(times.iter().map(|times| times.scaled(1.0 / unit)));
    print_table(title, names.iter().copied().zip(&times));
    let of = |name: &str| {
        let place = names.iter().position(|it| *it == name);
        place.map(|place| &times[place]).with_context(|| format!("there is no peer `{name}`"))
    };
    for (ours, at_most, theirs) in work.aims() {
        of(ours)?.over(of(theirs)?).print_aim(&format!("{ours} / {theirs}"), at_most);
    }
    Ok(())
}
