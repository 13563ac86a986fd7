//! What the lab does to its mods, tick by tick. `engines/lab.cpp` does the same.

use std::collections::BTreeSet;
use std::path::Path;

use towbar::catalog::Plan;
use towbar::{Backend, Host, Options, Prepared, Side, TICK_SECONDS, Vec3};

use crate::bindings::lab::{self, Thing, Token, Tree, hooks};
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

/// Runs mods on a server.
pub fn play(paths: &[&Path], native: bool) -> Played {
    let plan = Plan::of_paths(paths).prefer_native(native);
    let prepared = Prepared::with_options(&plan, lab::api(), Options::new().record_calls(true));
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
