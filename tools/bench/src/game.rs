//! The game of `bench.idl`. The peers call the same functions of it.

use std::fs;
use std::path::Path;

use anyhow::ensure;
use towbar::catalog::{Plan, Runtime};
use towbar::{Backend, Call, Host, Options, Prepared, Result, Side, Vec3};

pub use bindings::bench::{BenchApi, Place, Thing, WeighingEvent, api, channels, hooks};

mod bindings {
    include!(concat!(env!("OUT_DIR"), "/mod.rs"));
}

pub(crate) const BACK_ENDS: [(&str, Backend); 3] =
    [("native", Backend::Native), ("compiled", Backend::Wasmtime), ("on WAMR", Backend::Wamr)];

/// All that a contestant's host keeps.
#[derive(Default)]
pub struct Engine {
    tally: u64,
    pub(crate) places: Vec<Place>,
}

impl Engine {
    /// The one thing that is pushed. A peer need not write it, since a module starts with this.
    pub const FIRST: u64 = 0;

    /// `Thing.push`.
    #[inline]
    pub fn push(&mut self, thing: u64, force: [f32; 3]) {
        self.tally += force.iter().fold(thing, |sum, part| sum + u64::from(part.to_bits()));
    }

    /// The same, with the force at an address in a module's memory. Returns the status.
    #[inline]
    pub fn push_from(&mut self, thing: u64, memory: &[u8], address: u32) -> u32 {
        let bytes = memory.get(address as usize..).and_then(<[u8]>::first_chunk::<12>);
        bytes.map(|&bytes| self.push(thing, bytemuck::cast(bytes))).is_none().into()
    }

    /// `tally.add`.
    #[inline]
    pub fn add(&mut self, amount: u32) {
        self.tally += u64::from(amount);
    }

    /// The tally, which then starts again.
    pub fn take_tally(&mut self) -> u64 {
        std::mem::take(&mut self.tally)
    }
}

impl BenchApi for Engine {
    fn thing_first(&mut self, _: &mut Call<'_>) -> Result<Thing> {
        Ok(Thing(Self::FIRST))
    }

    fn thing_all(&mut self, _: &mut Call<'_>) -> Result<Vec<Thing>> {
        Ok((0..self.places.len() as u64).map(Thing).collect())
    }

    #[inline]
    fn thing_push(&mut self, _: &mut Call<'_>, this: Thing, Vec3 { x, y, z }: Vec3) -> Result {
        self.push(this.0, [x, y, z]);
        Ok(())
    }

    fn thing_exchange(&mut self, _: &mut Call<'_>, this: Thing, place: Place) -> Result<Place> {
        Ok(std::mem::replace(&mut self.places[this.0 as usize], place))
    }

    fn tally_add(&mut self, _: &mut Call<'_>, amount: u32) {
        self.add(amount);
    }
}

/// Writes a mod that is one wasm module, and has the name of its folder.
pub(crate) fn write_mod(folder: &Path, wasm: &[u8]) -> anyhow::Result<()> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join("mod.json"), r#"{ "version": "1", "limits": { "fuel": 100000000 } }"#)?;
    let id = folder.file_name().unwrap_or_default();
    Ok(fs::write(folder.join(id).with_extension("wasm"), wasm)?)
}

/// Gives such a mod a script in place of its module.
pub(crate) fn turn_into_luau(folder: &Path, source: &str) -> anyhow::Result<()> {
    let stem = folder.join(folder.file_name().unwrap_or_default());
    fs::write(folder.join("mod.json"), r#"{ "version": "1" }"#)?;
    fs::remove_file(stem.with_extension("wasm"))?;
    Ok(fs::write(stem.with_extension("luau"), source)?)
}

pub(crate) fn plan_on(backend: Backend, mods: &[&Path]) -> Plan {
    let runtime = if backend == Backend::Wasmtime { Runtime::Wasmtime } else { Runtime::Wamr };
    Plan::of_paths(mods).with_runtime(runtime).prefer_native(backend == Backend::Native)
}

/// A server whose one mod has started on this back end.
pub(crate) fn started(
    engine: &mut Engine,
    (folder, backend): (&Path, Backend),
    options: Options,
) -> anyhow::Result<Host<Engine>> {
    all_started(engine, (plan_on(backend, &[folder]), backend), options)
}

pub(crate) fn all_started(
    engine: &mut Engine,
    (plan, backend): (Plan, Backend),
    options: Options,
) -> anyhow::Result<Host<Engine>> {
    let prepared = Prepared::with_options(&plan, api(), options);
    let mut host = Host::new(Side::Server, &prepared);
    host.start(engine);
    for (index, id) in host.mods() {
        let status = host.status(index);
        ensure!(host.is_running(index) && status.backend == backend, "{id}: {status:?}");
    }
    Ok(host)
}

/// Calls a hook this often, in one tick.
#[inline]
pub(crate) fn repeat(
    (host, engine): (&mut Host<Engine>, &mut Engine),
    hook: &impl towbar::Hook<Answer = ()>,
    repeats: u32,
) {
    let called: usize = (0..repeats).map(|_| host.emit(engine, hook)).sum();
    host.end_tick(engine);
    assert_eq!(called, repeats as usize * host.mods().count(), "{:?}", host.take_log());
}
