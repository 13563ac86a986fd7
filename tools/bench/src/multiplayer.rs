//! A server with few clients and with many, on loopback. It needs Linux, for a thread's CPU time.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use anyhow::{Context, Result, ensure};
use towbar::catalog::Plan;
use towbar::{Clock, Prepared, TICKS_PER_SECOND, Vec3};
use towbar_harness::{Game, Setup};
use towbar_net::{Client, Destination, Listening, Server};
use towbar_sandbox::Sandbox;
use towbar_world::HasWorld;

use crate::race::{Rounds, print_table};

const ROUNDS: usize = 5;
const SECONDS: u32 = 3;

/// What happens on the server.
#[derive(Clone, Copy, PartialEq)]
enum Scene {
    Parked,
    /// With so many crates at rest.
    AmongCrates(u16),
    /// So many of the players drive in circles.
    Driving(usize),
}

/// For one client and one second.
#[derive(Clone, Default)]
struct Cost {
    microseconds: Rounds,
    sent: Rounds,
    received: Rounds,
}

pub fn report() -> Result<()> {
    let scenes = [
        ("all are parked", Scene::Parked),
        ("all are parked among 1,000 crates", Scene::AmongCrates(1000)),
        ("four drive", Scene::Driving(4)),
        ("all drive", Scene::Driving(usize::MAX)),
    ];
    let mut costs = scenes.map(|_| [Cost::default(), Cost::default()]);
    for _ in 0..ROUNDS {
        for ((_, scene), costs) in scenes.iter().zip(&mut costs) {
            [4, 40]
                .into_iter()
                .zip(costs)
                .try_for_each(|(count, cost)| measure(*scene, count, cost))?;
        }
    }
    for ((name, _), [few, many]) in scenes.iter().zip(&costs) {
        let table = |what: &str, figure: fn(&Cost) -> &Rounds| {
            let title = format!("When {name}: {what} per client and second");
            print_table(&title, [("4 clients", figure(few)), ("40 clients", figure(many))]);
        };
        table("bytes to a client", |it| &it.sent);
        table("bytes from a client", |it| &it.received);
        table("µs of the server's two threads", |it| &it.microseconds);
        many.microseconds
            .over(&few.microseconds)
            .print_aim("the cost per client, 40 against 4", 1.2);
    }
    costs[1][0]
        .sent
        .over(&costs[0][0].sent)
        .print_aim("bytes with crates at rest, against none", 1.05);
    Ok(())
}

fn no_mods() -> Prepared<Sandbox> {
    Prepared::with_options(&Plan::default(), Sandbox::api(), Sandbox::options())
}

fn measure(scene: Scene, count: usize, cost: &mut Cost) -> Result<()> {
    let (prepared, listening) = (no_mods(), Listening::new().on("0"));
    let mut server =
        Server::start(&prepared, prepared.supply(None)?, &Setup::default(), listening)?;
    if let Scene::AmongCrates(crates) = scene {
        let at = |it: u16| Vec3 {
            x: f32::from(it % 40) * 3.0 - 60.0,
            y: 0.6,
            z: f32::from(it / 40) * -3.0 - 60.0,
        };
        server.with_game(|game, _| {
            (0..crates)
                .try_for_each(|it| game.world().spawn("Props/Crate", "Crate", at(it)).map(drop))
        })?;
    }
    let (to, is_over) = (Destination::new(server.address().to_string()), AtomicBool::new(false));
    thread::scope(|scope| {
        let clients = scope.spawn(|| play(&to, scene, count, &is_over));
        let mut sample = || {
            for _ in 0..60 {
                if server.players().len() < count {
                    tick_for(&mut server, 1);
                }
            }
            // Until all that falls has come to rest.
            tick_for(&mut server, 5);
            let before = totals(&server)?;
            tick_for(&mut server, SECONDS);
            ensure!(server.players().len() == count, "{:?}", server.take_log());
            let figures = [&mut cost.microseconds, &mut cost.sent, &mut cost.received];
            for ((rounds, after), before) in figures.into_iter().zip(totals(&server)?).zip(before) {
                rounds.0.push((after - before) as f64 / f64::from(SECONDS) / count as f64);
            }
            Ok(())
        };
        let outcome = sample();
        is_over.store(true, Relaxed);
        clients.join().ok().context("the clients have panicked")?.and(outcome)
    })
}

fn tick_for(server: &mut Server<Sandbox>, seconds: u32) {
    let (mut clock, last) = (Clock::new(), server.ticks() + u64::from(seconds * TICKS_PER_SECOND));
    while server.ticks() < last {
        thread::sleep(clock.until_next_tick());
        (server.ticks()..last).zip(clock.due()).for_each(|_| server.tick());
    }
}

/// The µs for which this thread and the server's other have run, and the bytes sent and received.
fn totals(server: &Server<Sandbox>) -> Result<[u64; 3]> {
    let running = |thread: &Path| -> Result<u64> {
        let figures = fs::read_to_string(thread.join("schedstat"))?;
        Ok(figures.split(' ').next().unwrap_or_default().parse::<u64>()? / 1000)
    };
    let is_network = |it: &std::path::PathBuf| {
        fs::read(it.join("comm")).is_ok_and(|it| it == b"server network\n")
    };
    let network = fs::read_dir("/proc/self/task")?.flatten().map(|it| it.path()).find(is_network);
    let network = network.context("the server has no thread for the network")?;
    let all = server.players().into_iter().map(|(_, traffic)| traffic);
    Ok([
        running("/proc/thread-self".as_ref())? + running(&network)?,
        all.clone().map(|it| it.sent).sum(),
        all.map(|it| it.received).sum(),
    ])
}

fn play(to: &Destination, scene: Scene, count: usize, is_over: &AtomicBool) -> Result<()> {
    let (home, prepared) = (tempfile::tempdir()?, no_mods());
    let connect = |_| Client::connect(to.clone(), home.path(), Plan::default(), &prepared);
    let (mut clients, mut clock) =
        ((0..count).map(connect).collect::<Result<Vec<_>, _>>()?, Clock::new());
    while !is_over.load(Relaxed) {
        thread::sleep(clock.until_next_tick());
        clock.due().for_each(drop);
        for (number, client) in clients.iter_mut().enumerate() {
            let strength = f32::from(matches!(scene, Scene::Driving(drivers) if number < drivers));
            for action in ["vehicle.forward", "vehicle.left"] {
                client.with_game(|game, _| game.set_input(action, strength)).transpose()?;
            }
            (0..client.poll()).for_each(|_| client.tick(false));
        }
    }
    Ok(())
}
