//! The sandbox, and what must hold of it whatever it has been given.

use std::fmt::Display;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use tempfile::TempDir;
use towbar::catalog::{Pack, Plan, Resources};
use towbar::{FaultKind, Host, Limits, LogEntry, Options, Prepared};
use towbar_harness::{Game, Session, Setup};
use towbar_sandbox::Sandbox;

use crate::samples::released;

/// Between them they have components, assets, scripts, joints, timers and saved data.
pub static EXAMPLES: LazyLock<Prepared<Sandbox>> = LazyLock::new(|| {
    prepare(&Plan::of_paths(["flyingscout", "hoarder", "doors", "ringrace"].map(released)))
});

pub const MANIFEST: &[u8] = br#"{"version": "1.0"}"#;

pub const LEVELS: [&str; 2] =
    ["doors_res/levels/Corridor.scene", "ringrace_res/levels/Circuit.scene"];

pub fn prepare(plan: &Plan) -> Prepared<Sandbox> {
    static NONE: LazyLock<Prepared<Sandbox>> = LazyLock::new(|| {
        let options = Sandbox::options().scratch_storage().without_advice();
        Prepared::with_options(&Plan::default(), Sandbox::api(), options)
    });
    NONE.next(plan)
}

/// A game with the core API alone, and no mods yet.
pub fn bare_game(fuel: u64, memory_mib: u32) -> Prepared<()> {
    let mut limits = Limits::default();
    (limits.fuel, limits.memory_mib) = (fuel, memory_mib);
    Prepared::with_options(&Plan::default(), towbar::idl::api(), Options::new().limits(limits))
}

/// No mod can make a fault the game's.
pub fn assert_game_has_no_fault(host: &Host<()>) {
    let faults = Vec::from_iter(host.mods().filter_map(|(index, _)| host.status(index).fault));
    assert!(faults.iter().all(|it| it.kind != FaultKind::Game), "{faults:?}");
}

pub fn flying_in(level: &str) -> Setup {
    let mut setup = Setup::default();
    (setup.level, setup.avatar) = (Some(level.into()), Some("Vehicles/FlyingScout".into()));
    setup
}

/// A folder with these files, which is gone once it is dropped.
pub fn folder_of(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// The pack `m_res` of a mod `m`, which is in that folder.
pub fn resources_in(folder: &Path) -> Resources {
    let mut resources = Resources::default();
    resources.add(&Pack::open(&folder.join("m_res")).unwrap().into(), Some("m"));
    resources
}

/// A game that has started must tick and show, and a save of it must load.
pub fn play_on(session: Session<Sandbox>) {
    save_and_load(session);
}

/// The same. Returns the log of the game that was loaded.
pub fn save_and_load(mut session: Session<Sandbox>) -> Vec<LogEntry> {
    tick(&mut session, 3);
    let mut setup = Setup::default();
    setup.save = Some(session.save().unwrap().into());
    let mut loaded = Session::start(session.prepared(), &setup).unwrap();
    tick(&mut loaded, 1);
    session.finish(&["Player"]).log.iter().for_each(assert_is_text);
    loaded.take_log()
}

pub fn tick(session: &mut Session<Sandbox>, ticks: u32) {
    (0..ticks).for_each(|_| session.tick().unwrap());
    session.with_client(|game, mods| game.show(mods));
    let of_the_game = format!("{:?}", FaultKind::Game).to_lowercase();
    assert_eq!(session.faults().iter().find(|fault| fault.kind == of_the_game), None);
}

/// It cannot steer a terminal.
pub fn assert_is_text(message: &impl Display) {
    let text = message.to_string();
    assert!(!text.contains(|c: char| c.is_control() && !"\n\t".contains(c)), "{text:?}");
}
