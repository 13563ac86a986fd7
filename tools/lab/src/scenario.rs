//! What the lab does to its mods, tick by tick. `engines/lab.cpp` does the same.

use std::collections::BTreeSet;
use std::path::Path;

use towbar::catalog::{Plan, Runtime};
use towbar::{Backend, Host, Options, Prepared, Side, TICK_SECONDS, Vec3};

use crate::bindings::lab::{
    self, DamageEvent, Ping, Spot, Thing, ThingPokedEvent, Token, Tree, channels, hooks,
};
use crate::game::Lab;

const TICKS: u64 = 5;

/// What a run of the scenario leaves.
pub struct Played {
    /// After each tick, the log and then the lab's notes.
    pub trace: Vec<String>,
    /// What the first mod ran on.
    pub backend: Backend,
    /// The size of its memory as it started, and at the end.
    pub memory_bytes: [u64; 2],
    /// The lab's functions that no mod called.
    pub uncalled: BTreeSet<&'static str>,
}

/// Each back end that runs code.
pub const BACKENDS: [Backend; 3] = [Backend::Wamr, Backend::Wasmtime, Backend::Native];

/// A plan whose mods run on one back end.
pub fn plan_on(backend: Backend, paths: &[&Path]) -> Plan {
    let runtime = if backend == Backend::Wasmtime { Runtime::Wasmtime } else { Runtime::Wamr };
    Plan::of_paths(paths).with_runtime(runtime).prefer_native(backend == Backend::Native)
}

/// A trace without what may differ between languages and engines.
pub fn comparable<'a>(trace: impl IntoIterator<Item = &'a str>) -> String {
    // Rust's `slerp` approximates an angle, so its last bits are not those of the other languages.
    let rounded = |line: &str| {
        let bits = line.strip_prefix("slerp ")?.split(' ').flat_map(str::parse);
        Some(format!("slerp {:.4?}", Vec::from_iter(bits.map(f32::from_bits))))
    };
    // The C API has a line's stack in its text.
    let bare = trace.into_iter().filter_map(|line| line.split("; in ").next());
    bare.map(|line| rounded(line).unwrap_or(line.into()) + "\n").collect()
}

/// Runs mods on a server.
pub fn play(paths: &[&Path], backend: Backend) -> Played {
    let options = Options::new().record_calls(true);
    let prepared = Prepared::with_options(&plan_on(backend, paths), lab::api(), options);
    let (mut game, mut mods) = (Lab::default(), Host::new(Side::Server, &prepared));
    let first = mods.numbered(0).expect("there is a mod");
    let skipped = prepared.mods().iter().filter_map(|found| found.skipped());
    let mut trace: Vec<String> = skipped.map(ToString::to_string).collect();
    let mut flush = |mods: &mut Host<Lab>, game: &mut Lab| {
        trace.extend(mods.take_log().iter().map(|line| format!("{} {}", line.tick, line.text)));
        trace.append(&mut game.notes);
    };
    mods.start(&mut game);
    let at_start = mods.status(first).memory_bytes;
    for tick in 0..TICKS {
        if tick == 1 {
            call_hooks(&mut mods, &mut game);
        } else if tick == 2 {
            send_events(&mut mods, &mut game);
        } else if tick == 3 {
            use_channels(&mut mods, &mut game).expect("there is room");
        }
        mods.run_tick_hooks(&mut game, TICK_SECONDS);
        for (thing, watcher) in game.watchers.clone() {
            // A mod hears nothing more of an object that is gone, but may still hold its handle.
            let shown = if game.things.contains_key(&thing) { thing } else { Thing(1) };
            let answer = mods.invoke(&mut game, &watcher, (shown, format!("tick {tick}")));
            let answer = answer.map(|it| it.map_or("nothing".into(), |it| it.to_string()));
            game.notes.push(format!("watcher: {}", answer.unwrap_or("no answer".into())));
        }
        mods.end_tick(&mut game);
        flush(&mut mods, &mut game);
    }
    let status = mods.status(first);
    mods.stop(&mut game);
    flush(&mut mods, &mut game);

    let api = lab::api::<Lab>();
    let mut uncalled: BTreeSet<_> =
        api.functions().filter(|it| it.api == "lab").map(|it| it.name).collect();
    mods.take_calls().iter().for_each(|call| _ = uncalled.remove(call.function));
    Played {
        trace,
        backend: status.backend,
        memory_bytes: [at_start, status.memory_bytes],
        uncalled,
    }
}

fn call_hooks(mods: &mut Host<Lab>, game: &mut Lab) {
    mods.emit(game, &hooks::OnSignal { number: u32::MAX });
    mods.emit(game, &hooks::OnGift { token: Token(77) });
    let at = Vec3 { x: 1.0, y: 2.0, z: 3.0 };
    let tree =
        Tree { name: "élm".into(), at, leaves: Vec::new(), note: None, rows: vec![vec![-7]] };
    // So large that the mod's memory grows while the host holds the arguments.
    let (thing, label) = (game.make("visitor"), "x".repeat(3 << 20));
    let describe = hooks::Describe { small: i8::MIN, tree, thing, label, large: f64::MAX };
    let described: Vec<String> = mods.ask(game, &describe).flat_map(|(_, answer)| answer).collect();
    game.notes.extend(described.iter().map(|line| format!("described: {line}")));
    for round in 0..3 {
        let vote = mods.ask(game, &hooks::Vote { round }).next().map(|(_, vote)| u8::from(vote));
        game.notes.push(format!("vote: {}", vote.map_or("none".into(), |it| it.to_string())));
    }
}

/// Only to a mod that has given a `@scoped` callback, as the scenario does.
fn send_events(mods: &mut Host<Lab>, game: &mut Lab) {
    let Some(kept) = game.kept_visit.take() else { return };
    let answer = mods.invoke(game, &kept, (Thing(1),));
    game.notes.push(format!("kept visit: {}", u8::from(answer.is_some())));
    for (amount, fire) in [(5, false), (5, true), (-1, false)] {
        let mut damage = DamageEvent::new(Thing(1), amount, vec!["sent".into()], fire);
        let goes_on = u8::from(mods.send(game, &mut damage));
        game.notes.push(format!("damage: {goes_on} {} {}", damage.amount, damage.tags.concat()));
    }
    let mut tuning = lab::TuningEvent::new(3, false, 0.5, 7, 1.0, Some(Thing(1)));
    mods.send(game, &mut tuning);
    let numbers = [
        tuning.low.into(),
        tuning.on.into(),
        tuning.pitch as i32,
        tuning.step.into(),
        tuning.gain as i32,
        tuning.by.is_some().into(),
    ];
    game.notes.push(format!("tuning:{}", String::from_iter(numbers.map(|it| format!(" {it}")))));
    for key in [1, 3] {
        let mut poked = ThingPokedEvent::new(Thing(key), 10);
        mods.send(game, &mut poked);
        game.notes.push(format!("poked: {}", poked.force));
    }
}

fn use_channels(mods: &mut Host<Lab>, game: &mut Lab) -> towbar::Result {
    let [first, gone, heir] = ["first", "gone", "heir"].map(|name| game.make(name));
    mods.slots(&channels::SPOTS).add(first)?;
    let stale = mods.slots(&channels::SPOTS).add(gone)?;
    mods.retire(gone);
    let slot = mods.slots(&channels::SPOTS).add(heir)?;
    mods.slots(&channels::SPOTS).items()[slot.index as usize].heat = 40;
    mods.events(&channels::PINGS).send(&[Ping { number: 1 }, Ping { number: u64::MAX }]);
    mods.emit(game, &hooks::UseChannels { thing: heir, stale });
    for Spot { at, heat } in mods.slots(&channels::SPOTS).items() {
        game.notes.push(format!("spot: {} {heat}", at.y));
    }
    let pings = mods.events(&channels::PINGS).receive();
    game.notes.extend(pings.iter().map(|ping| format!("ping: {}", ping.number)));
    game.notes.push(format!("dropped: {}", mods.events(&channels::PINGS).dropped()));
    Ok(())
}
