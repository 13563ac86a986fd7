//! Servers with nothing but the core API. A rig runs one on each runtime, and they must agree.

use std::fmt::Debug;
use std::fs;

use tempfile::TempDir;
use towbar::catalog::{Plan, Runtime};
use towbar::{Backend, FaultKind, Host, ModStatus, Options, Prepared, Side, TICK_SECONDS};

/// Gives `$say`, which logs eight bytes as a number. It uses the first 24 bytes of memory.
pub const SAY: &str = r#"(import "core" "log.info" (func $info (param i32 i32)))
    (func $say (param $value i64) (local $at i32)
      (local.set $at (i32.const 24))
      (loop
        (local.set $at (i32.sub (local.get $at) (i32.const 1)))
        (i64.store8 (local.get $at) (i64.add (i64.const 48) (i64.rem_u (local.get $value) (i64.const 10))))
        (br_if 0 (i64.ne (local.tee $value (i64.div_u (local.get $value) (i64.const 10))) (i64.const 0))))
      (call $info (local.get $at) (i32.sub (i32.const 24) (local.get $at))))"#;

/// What a turn of [`burn`]'s loop costs.
const TURN_FUEL: u64 = 8;

/// The mods `m0`, `m1` and so on, in a folder of their own.
pub struct Mods(TempDir, usize);

impl Mods {
    pub fn of(bodies: &[&str]) -> Self {
        let none = Self(tempfile::tempdir().unwrap(), 0);
        bodies.iter().fold(none, |mods, body| mods.and("", body))
    }

    /// `more` is further keys of its manifest, each followed by a comma.
    pub fn and(self, more: &str, body: &str) -> Self {
        self.and_code(more, "wasm", wat::parse_str(format!("(module {body})")).unwrap())
    }

    pub fn of_luau(sources: &[&str]) -> Self {
        sources.iter().fold(Self::of(&[]), |mods, source| mods.and_code("", "luau", source))
    }

    pub fn and_code(self, more: &str, extension: &str, code: impl AsRef<[u8]>) -> Self {
        let Self(root, place) = self;
        Self(root, place + 1)
            .with_file("mod.json", format!(r#"{{{more} "version": "1"}}"#))
            .with_file(&format!("m{place}.{extension}"), code)
    }

    /// Gives the last of them a file.
    pub fn with_file(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(format!("m{}/{name}", self.1 - 1));
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
        self
    }

    pub fn plan(&self) -> Plan {
        Plan::of_paths((0..self.1).map(|place| self.0.path().join(format!("m{place}"))))
    }

    pub fn prepare(&self, runtime: Runtime, options: Options) -> Prepared<()> {
        Prepared::with_options(&self.plan().with_runtime(runtime), towbar::idl::api(), options)
    }

    /// Why the last of them is skipped.
    pub fn refusal(&self) -> Option<String> {
        let prepared = self.prepare(Runtime::Wamr, Options::new());
        Some(prepared.mods().last()?.skipped()?.message().to_owned())
    }

    pub fn on_both(&self, options: Options) -> Rig {
        let [interpreted, compiled] = [Runtime::Wamr, Runtime::Wasmtime]
            .map(|runtime| self.prepare(runtime, options.clone().without_advice()));
        assert_eq!(compiled.mods().iter().find_map(|it| it.skipped()), None);
        let (mut rig, compiled) = (Rig::of(&interpreted), Rig::of(&compiled));
        for status in (0..self.1).map(|place| compiled.status(place)) {
            let could_load = status.fault.as_ref().is_none_or(|it| it.kind != FaultKind::Load);
            assert!(status.backend == Backend::Wasmtime || !could_load, "{status:?}");
        }
        rig.0.extend(compiled.0);
        rig
    }
}

pub struct Rig(pub Vec<Host<()>>);

#[track_caller]
fn agreed<T: PartialEq + Debug>(mut all: impl Iterator<Item = T>) -> T {
    let first = all.next().unwrap();
    all.for_each(|other| assert_eq!(first, other, "the runtimes differ"));
    first
}

impl Rig {
    pub fn new(bodies: &[&str]) -> Self {
        Self::with_options(bodies, Options::new())
    }

    pub fn with_options(bodies: &[&str], options: Options) -> Self {
        Mods::of(bodies).on_both(options)
    }

    /// With one server.
    pub fn of(prepared: &Prepared<()>) -> Self {
        let mut host = Host::new(Side::Server, prepared);
        host.start(&mut ());
        Self(vec![host])
    }

    pub fn tick(&mut self, ticks: u32) -> &mut Self {
        for host in &mut self.0 {
            (0..ticks).for_each(|_| host.tick(&mut (), TICK_SECONDS));
        }
        self
    }

    /// Moves a mod of the first server.
    pub fn compile(&mut self, place: usize) -> towbar::Result {
        let index = self.0[0].numbered(place).unwrap();
        self.0[0].compile(index)
    }

    /// As the first server has it.
    pub fn status(&self, place: usize) -> ModStatus {
        let of = |host: &Host<()>| host.status(host.numbered(place).unwrap());
        let all = self.0.iter().map(of);
        agreed(all.map(|it| (it.fault, it.fuel_used, it.host_calls, it.memory_bytes)));
        of(&self.0[0])
    }

    pub fn fault(&self, place: usize) -> Option<(FaultKind, u64)> {
        self.status(place).fault.map(|fault| (fault.kind, fault.tick))
    }

    pub fn log(&mut self) -> Vec<String> {
        let texts = |host: &mut Host<()>| host.take_log().into_iter().map(|it| it.text).collect();
        agreed(self.0.iter_mut().map(texts))
    }
}

/// A module with a page of memory, `$say`, and this as its `server_tick`.
pub fn ticking(body: &str) -> String {
    format!(r#"{SAY} (memory 1) (func (export "server_tick") (param f32) {body})"#)
}

/// Burns about this much fuel. It must come first in its function.
pub fn burn(fuel: u64) -> String {
    let turns = fuel / TURN_FUEL;
    format!(
        "(local $left i32) (local.set $left (i32.const {turns}))
         (loop (br_if 0 (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))"
    )
}

/// Burns about this much in each tick.
pub fn burning(fuel: u64) -> String {
    ticking(&burn(fuel))
}
