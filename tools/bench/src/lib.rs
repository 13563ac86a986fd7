//! `cargo xtask bench`. Every figure is set beside another from the same run.

mod catalog;
mod channel;
mod checkpoints;
mod events;
mod files;
mod game;
mod generator;
mod growth;
mod index;
mod kernels;
mod many;
mod moving;
mod multiplayer;
mod race;
mod reloading;
mod scripts;
mod small_mods;
mod soak;
mod stage;
mod swarm;
mod ticks;
mod track;
mod work;
mod world;

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

pub use game::Engine;
pub use growth::growth;
pub use kernels::FORCE;
pub use soak::soak;
pub use ticks::{Spinner, spin};
pub use work::{Entrant, LUAU_KERNELS, Peer, Work};

/// What is measured beside Towbar.
pub struct Peers {
    /// Those that do the work. The aims name `bare WAMR`, `bare Wasmtime`, `Wasmtime, its own fuel` and `Luau`.
    pub runtimes: Vec<(&'static str, Peer)>,
    /// Starts modules on bare WAMR.
    pub start_bare: StartBare,
    /// Makes so many [`Spinner`]s in `bevy_ecs`. What it returns runs so many ticks.
    pub ecs: fn(usize) -> Box<dyn FnMut(u32)>,
}

/// Loads each file, and instantiates it for each side. What it returns calls every tick hook once.
pub type StartBare = fn(&[PathBuf]) -> Result<Box<dyn FnMut()>>;

/// Runs the parts that the arguments name, after the folder in which the mods have been built.
pub fn main(peers: &Peers) -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let figures = match &arguments[..] {
        [flag, functions] if flag == generator::ONCE => generator::time_once(functions.parse()?)?,
        [flag, mods @ ..] if flag == world::ONCE => world::measure_once(mods)?,
        [flag, home] if flag == many::ONCE => many::measure_once(home.as_ref(), None)?,
        [flag, home] if flag == many::BARE_ONCE => {
            many::measure_once(home.as_ref(), Some(peers.start_bare))?
        }
        [target, parts @ ..] => return report(peers, target.as_ref(), parts),
        _ => bail!("run this with `cargo xtask bench`"),
    };
    println!("{}", serde_json::to_string(&figures)?);
    Ok(())
}

/// With no parts named, all of them.
fn report(peers: &Peers, target: &Path, parts: &[String]) -> Result<()> {
    let worker = target.join("other-mods/worker");
    let towbar = |folder: &str| target.join(format!("{folder}/towbar{EXE_SUFFIX}"));
    let all: [(&str, &dyn Fn() -> Result<()>); 22] = [
        ("crossing", &|| {
            work::report(peers, &worker, &[Work::Nothing, Work::Hundred, Work::Pushes])
        }),
        ("kernels", &|| work::report(peers, &worker, &[Work::Flock, Work::Map, Work::Gravity])),
        ("channel", &|| channel::report(&worker)),
        ("events", &|| events::report(&worker)),
        ("files", &files::report),
        ("many", &many::report),
        ("scripts", &|| scripts::report_starts(&towbar("debug"))),
        ("edits", &|| scripts::report_edits(&towbar("optimised/release"))),
        ("move", &moving::report),
        ("swarm", &|| swarm::report(&target.join("mods"))),
        ("stage", &|| stage::report(&target.join("mods"))),
        ("reload", &|| reloading::report(&target.join("mods/flyingscout"))),
        ("world", &|| world::report(&target.join("other-mods/subject"))),
        ("ticks", &|| ticks::report(&target.join("other-mods/subject"), peers.ecs)),
        ("track", &track::report),
        ("checkpoints", &checkpoints::report),
        ("multiplayer", &multiplayer::report),
        ("catalog", &catalog::report),
        ("index", &index::report),
        ("generator", &generator::report),
        ("sizes", &|| small_mods::report_sizes(&towbar("debug"))),
        ("rebuilds", &|| small_mods::report_rebuilds(&towbar("optimised/release"))),
    ];
    let names = all.map(|(name, _)| name);
    if let Some(unknown) = parts.iter().find(|part| !names.contains(&part.as_str())) {
        bail!("there is no part `{unknown}`, only {}", names.join(", "));
    }
    let is_wanted = |name: &str| parts.is_empty() || parts.iter().any(|part| part == name);
    all.iter().filter(|(name, _)| is_wanted(name)).try_for_each(|(_, report)| report())
}
