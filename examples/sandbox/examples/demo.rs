//! `cargo xtask demo`: flies the Flying Scout in real time, and then repeats the flight natively
//! and beside a mod that is stuck in a loop. Its argument is the built mod's folder.

use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use towbar::catalog::Plan;
use towbar::{Backend, Clock, ModState, Prepared, Side};
use towbar_harness::{Game, Report, Session, Setup};
use towbar_sandbox::Sandbox;

const TICKS: u64 = 960;
const TAKE_OFF: u64 = 45;
const LAND: u64 = 570;
const HOVER_HEIGHT: f64 = 12.0;

/// It loops for ever from tick 300, when the Scout is in the air.
const STUCK: &str = r#"(module (import "core" "time.tick" (func $tick (result i64)))
  (func $stuck (export "server_tick") (param f32)
    (loop $again (br_if $again (i64.ge_u (call $tick) (i64.const 300))))))"#;

struct Instruments {
    height: f64,
    climb: f64,
    thrust: f64,
}

fn main() -> Result<()> {
    let scout = PathBuf::from(env::args_os().nth(1).context("name the built flyingscout folder")?);
    println!("\nThe Flying Scout, as wasm on WAMR, in real time\n");
    let (keys, flown) = fly_live(&scout)?;

    println!("\nThe same keys again, with the mod as a native library\n");
    let native = fly_again(&[&scout], true, &keys)?;
    ensure!(
        flown.mods[0].status.backend == Backend::Wamr
            && native.mods[0].status.backend == Backend::Native
    );
    println!("  WAMR    {}\n  native  {}", flown.world_hash, native.world_hash);
    ensure!(flown.world_hash == native.world_hash, "the world hashes differ");
    println!("  The world hashes are the same.");

    println!("\nOnce more, beside a mod that gets stuck in a loop\n");
    let stuck = tempfile::tempdir()?;
    fs::write(stuck.path().join("mod.json"), r#"{"id": "stuck", "version": "1.0"}"#)?;
    fs::write(stuck.path().join("stuck.wat"), STUCK)?;
    let beside = fly_again(&[stuck.path(), &scout], false, &keys)?;
    let states: Vec<ModState> = beside.mods.iter().map(|row| row.status.state).collect();
    ensure!(states == [ModState::Stopped, ModState::Running], "the mods ended as {states:?}");
    beside
        .log
        .iter()
        .filter(|line| line.mod_id.as_deref() == Some("stuck"))
        .for_each(|line| println!("  {}", line.text));
    ensure!(beside.world_hash == flown.world_hash, "the stuck mod changed the flight");
    println!("  The Scout flew on, to the same world hash.");
    Ok(())
}

fn start(mods: &[&Path], native: bool) -> Result<Session<Sandbox>> {
    let prepared = Prepared::with_options(
        &Plan::of_paths(mods).prefer_native(native),
        Sandbox::api(),
        Sandbox::options(),
    );
    prepared.mods().iter().find_map(|found| found.skipped().cloned()).map_or(Ok(()), Err)?;
    let mut setup = Setup::default();
    setup.avatar = Some("Vehicles/FlyingScout".into());
    Ok(Session::start(&prepared, &setup)?)
}

fn step(session: &mut Session<Sandbox>, key_is_down: bool) -> Result<()> {
    session.hold(if key_is_down { &["vehicle.mod"] } else { &[] })?;
    Ok(session.tick()?)
}

/// Returns whether the key was down in each tick.
fn fly_live(scout: &Path) -> Result<(Vec<bool>, Report)> {
    let mut session = start(&[scout], false)?;
    let (mut keys, mut clock) = (Vec::new(), Clock::new());
    let mut parked = 0.0;
    while session.ticks() < TICKS {
        thread::sleep(clock.until_next_tick());
        for tick in (session.ticks()..TICKS).take(clock.due().len()) {
            let mut now = read_instruments(&mut session).context("the player has no jetpack")?;
            parked = if tick <= TAKE_OFF { now.height } else { parked };
            now.height -= parked;
            if tick % 30 == 0 {
                show(tick, &now);
            }
            step(&mut session, *keys.push_mut(pilot(tick, &now)))?;
        }
    }
    Ok((keys, session.finish(&["Player"])))
}

fn fly_again(mods: &[&Path], native: bool, keys: &[bool]) -> Result<Report> {
    let mut session = start(mods, native)?;
    keys.iter().try_for_each(|&key_is_down| step(&mut session, key_is_down))?;
    Ok(session.finish(&["Player"]))
}

/// The thrust is the client's copy, which it has by replication.
fn read_instruments(session: &mut Session<Sandbox>) -> Option<Instruments> {
    let [server, client] =
        [Side::Server, Side::Client].map(|side| session.describe(side, "Player"));
    let (server, client) = (server?, client?);
    Some(Instruments {
        height: server["position"][1].as_f64()?,
        climb: server["velocity"][1].as_f64()?,
        thrust: client["components"]["flyingscout.jetpack"]["thrust"].as_f64()?,
    })
}

/// Taps the key as a player would, to get the thrust that leads to the height that it wants.
fn pilot(tick: u64, now: &Instruments) -> bool {
    let wanted_climb = match tick {
        ..TAKE_OFF => return false,
        TAKE_OFF..LAND => (1.2 * (HOVER_HEIGHT - now.height)).min(4.0),
        _ if now.height > 0.2 => (-0.5 - now.height).max(-3.5),
        _ => return false,
    };
    now.thrust < 0.59 + 0.2 * (wanted_climb - now.climb)
}

fn show(tick: u64, now: &Instruments) {
    let phase = match tick {
        _ if now.height < 0.2 => "on its wheels",
        LAND.. => "landing",
        _ if now.height > HOVER_HEIGHT - 0.5 => "hovering",
        _ => "taking off",
    };
    let bar = |part: f64, width: usize| {
        format!("{:·<width$}", "█".repeat((part.clamp(0.0, 1.0) * width as f64).round() as usize))
    };
    let (height, thrust) = (now.height.max(0.0), now.thrust);
    let (height_bar, thrust_bar) = (bar(height / (HOVER_HEIGHT + 1.0), 20), bar(thrust, 10));
    println!(
        "{:>5.1} s  height {height:>4.1} m {height_bar}  thrust {thrust:.2} {thrust_bar}  {phase}",
        tick as f64 / 60.0
    );
}
