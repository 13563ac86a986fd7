//! What a tick of a large world costs on both sides, beside the plainest way to make the same change.

use std::hint::black_box;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use towbar::catalog::{Plan, Runtime};
use towbar::{Limits, Prepared};
use towbar_harness::{Game, Recording, Session, Setup};
use towbar_sandbox::Sandbox;

use crate::race::{Contestant, print_table, race};
use crate::world::{LEVEL, with_script, with_spinner, write_crowd};

/// A scene has room for 100,000 objects, with the game's own.
const MANY: usize = 99_900;

/// The fields of the benchmark's component.
#[derive(Clone, Default)]
pub struct Spinner {
    /// It is replicated.
    pub angle: f32,
    turns: i64,
}

/// What that component does in a tick.
#[inline(never)]
pub fn spin(spinner: &mut Spinner, dt: f32) {
    (spinner.angle, spinner.turns) = (spinner.angle + dt, spinner.turns + 1);
}

fn plain_loop() -> Contestant<'static> {
    let mut all = vec![Spinner::default(); 10_000];
    Box::new(move |ticks| {
        for _ in 0..ticks {
            let dt = black_box(1.0 / 60.0);
            black_box(&mut all).iter_mut().for_each(|spinner| spin(spinner, dt));
        }
    })
}

fn world(
    subject: &Path,
    count: usize,
    components: &Value,
    is_recorded: bool,
) -> Result<Contestant<'static>> {
    let (folder, mut setup, mut limits) =
        (tempfile::tempdir()?, Setup::default(), Limits::default());
    let crowd = folder.path().join("crowd");
    write_crowd(&crowd, count, components)?;
    limits.fuel = limits.max_fuel;
    setup.level = Some(LEVEL.into());
    setup.recording = is_recorded.then(|| Recording::to(folder.path().join("ticks.replay")));
    let plan = Plan::of_paths([subject, &crowd]).with_runtime(Runtime::Wasmtime);
    let prepared = Prepared::with_options(&plan, Sandbox::api(), Sandbox::options().limits(limits));
    let mut session = Session::<Sandbox>::start(&prepared, &setup)?;
    (0..3).try_for_each(|_| session.tick())?;
    let log = session.take_log();
    ensure!(log.is_empty() && session.mods_that_are_out().is_empty(), "{log:?}");
    Ok(Box::new(move |ticks| {
        let _kept_until_the_end = &folder;
        (0..ticks).for_each(|_| session.tick().expect("the sandbox ticks"));
    }))
}

pub fn report(subject: &Path, ecs: fn(usize) -> Contestant<'static>) -> Result<()> {
    let small_box =
        json!({ "body": {}, "collider": { "size": [0.2, 0.2, 0.2], "offset": [0, 0.1, 0] } });
    let mut asleep = world(subject, 10_000, &small_box, false)?;
    asleep(600);
    let mut contestants = [
        plain_loop(),
        world(subject, 10_000, &with_spinner(), false)?,
        world(subject, MANY, &with_spinner(), false)?,
        world(subject, 10_000, &with_script(), false)?,
        world(subject, 0, &json!({}), true)?,
        world(subject, MANY, &json!({}), true)?,
        ecs(10_000),
        asleep,
    ];
    let times = Vec::from_iter(race(15, 4, &mut contestants).iter().map(|it| it.scaled(1e-3)));
    let names = [
        "10,000 structs in a plain loop",
        "10,000 components",
        "100,000 components",
        "10,000 scripts",
        "an empty world, recorded",
        "100,000 objects at rest, recorded",
        "10,000 components in bevy_ecs",
        "10,000 bodies asleep on the ground",
    ];
    print_table("A tick of both sides, µs", names.into_iter().zip(&times));
    times[1].over(&times[0]).print_aim("10,000 components / the plain loop", 100.0);
    times[2].over(&times[1]).print_aim("100,000 components / 10,000", 11.0);
    times[5].over(&times[4]).print_aim("100,000 at rest / an empty world", 2.0);
    Ok(())
}
