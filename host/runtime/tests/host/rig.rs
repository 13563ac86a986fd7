//! A server with nothing but the core API.

use std::fs;

use towbar::catalog::Plan;
use towbar::{FaultKind, Host, ModStatus, Options, Prepared, Side, TICK_SECONDS};

/// Gives `$say`, which logs eight bytes as a number, and a page of memory for it.
pub const SAY: &str = r#"(import "core" "log.info" (func $info (param i32 i32)))
    (func $say (param $value i64) (local $at i32)
      (local.set $at (i32.const 24))
      (loop
        (local.set $at (i32.sub (local.get $at) (i32.const 1)))
        (i64.store8 (local.get $at) (i64.add (i64.const 48) (i64.rem_u (local.get $value) (i64.const 10))))
        (br_if 0 (i64.ne (local.tee $value (i64.div_u (local.get $value) (i64.const 10))) (i64.const 0))))
      (call $info (local.get $at) (i32.sub (i32.const 24) (local.get $at))))"#;

pub fn prepare(modules: &[Vec<u8>], options: Options) -> Prepared<()> {
    let root = tempfile::tempdir().unwrap();
    let folders = modules.iter().enumerate().map(|(place, bytes)| {
        let folder = root.path().join(format!("m{place}"));
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("mod.json"), r#"{"version": "1"}"#).unwrap();
        fs::write(folder.join(format!("m{place}.wasm")), bytes).unwrap();
        folder
    });
    Prepared::with_options(&Plan::of_paths(folders), towbar::idl::api(), options)
}

pub struct Rig(pub Host<()>);

impl Rig {
    pub fn new(bodies: &[&str]) -> Self {
        Self::with_options(bodies, Options::new())
    }

    pub fn with_options(bodies: &[&str], options: Options) -> Self {
        let assemble = |body: &&str| wat::parse_str(format!("(module {body})")).unwrap();
        let prepared = prepare(&Vec::from_iter(bodies.iter().map(assemble)), options);
        assert_eq!(prepared.mods().iter().find_map(|it| it.skipped()), None);
        Self::of(&prepared)
    }

    pub fn of(prepared: &Prepared<()>) -> Self {
        let mut host = Host::new(Side::Server, prepared);
        host.start(&mut ());
        Self(host)
    }

    pub fn tick(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.0.tick(&mut (), TICK_SECONDS));
        self
    }

    pub fn status(&self, place: usize) -> ModStatus {
        self.0.status(self.0.mods().nth(place).unwrap().0)
    }

    pub fn fault(&self, place: usize) -> Option<(FaultKind, u64)> {
        self.status(place).fault.map(|fault| (fault.kind, fault.tick))
    }

    pub fn log(&mut self) -> Vec<String> {
        self.0.take_log().into_iter().map(|line| line.text).collect()
    }
}

/// A module with a page of memory, `$say`, and this as its `server_tick`.
pub fn ticking(body: &str) -> String {
    format!(r#"{SAY} (memory 1) (func (export "server_tick") (param f32) {body})"#)
}
