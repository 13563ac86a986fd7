//! What mods show and sound in the sandbox, and what it looks like.

use serde_json::json;
use towbar::catalog::Plan;
use towbar::{Prepared, Side};
use towbar_fixtures::{LEVEL, ModFolder};
use towbar_harness::{Game, Session, Setup};
use towbar_render::Offscreen;
use towbar_sandbox::Sandbox;
use towbar_stage::Show;
use towbar_world::HasWorld;

use crate::support::{GALLERY, Ran, Scratch, TOWBAR, built};

fn plan(scratch: &Scratch, mods: &str) -> Plan {
    Plan::of_paths(mods.split_whitespace().map(|id| scratch.path(id)))
}

fn start(plan: &Plan, level: Option<&str>, avatar: Option<&str>) -> Session<Sandbox> {
    let mut setup = Setup::default();
    (setup.level, setup.avatar) = (level.map(String::from), avatar.map(String::from));
    Session::start(&Prepared::with_options(plan, Sandbox::api(), Sandbox::options()), &setup)
        .unwrap()
}

fn after(ticks: u32, session: &mut Session<Sandbox>) -> Show {
    (0..ticks).for_each(|_| session.tick().unwrap());
    session.with_client(Sandbox::show)
}

fn counts(show: &Show) -> [usize; 4] {
    [show.draws.len(), show.copies.len(), show.hud.len(), show.voices.len()]
}

fn change(session: &mut Session<Sandbox>, plan: &Plan) {
    session.apply(&session.prepared().next(plan)).unwrap();
}

#[test]
fn all_that_a_mod_shows_goes_when_it_faults_or_is_disabled() {
    let (scratch, bare) = (Scratch::new(), after(10, &mut start(&Plan::default(), None, None)));
    for act in ["fault", "each"] {
        let mut session = start(&plan(scratch.gallery("it", act), "it"), None, None);
        let [draws, copies, hud, voices] = counts(&bare);
        assert_eq!(counts(&after(3, &mut session)), [draws + 2, copies + 2, hud + 1, voices + 2]);
        assert_eq!(session.describe_stage()["camera"]["mod"], "it");
        if act == "each" {
            change(&mut session, &Plan::default());
        }
        let left = after(7, &mut session);
        assert_eq!((counts(&left), left.eye), (counts(&bare), bare.eye), "{act}");
    }
}

#[test]
fn a_frame_is_drawn_between_the_last_two_ticks() {
    let mut session =
        start(&Plan::of_paths([built("mods/flyingscout")]), None, Some("Vehicles/FlyingScout"));
    session.hold(&["vehicle.mod"]).unwrap();
    let [before, last] = [90, 1].map(|ticks| {
        (0..ticks).for_each(|_| session.tick_without_frame().unwrap());
        session.describe(Side::Server, "Player").unwrap()["position"][1].as_f64().unwrap()
    });
    assert!(last - before > 0.05);
    for fraction in [0.0, 0.25, 1.0] {
        session.frame(0.001, fraction).unwrap();
        let drawn = session.describe_stage()["mods"]["flyingscout"]["meshes"][0]["position"][1]
            .as_f64()
            .unwrap();
        assert!((drawn - before - (last - before) * f64::from(fraction)).abs() < 1e-4);
    }
}

#[test]
fn hills_are_solid_where_they_are_drawn_and_few() {
    let hills = r#"{"name": "Hills", "blueprint": "Terrain/Hills"}"#;
    let scratch = Scratch::with_level(&format!(
        r#"{{"name": "Player", "blueprint": "Props/Crate", "transform": {{"position": [300, 90, 0]}}}}, {hills}"#
    ));
    let mut session = start(&plan(&scratch, "m"), Some(LEVEL), None);
    let show = after(900, &mut session);
    let resting: [f32; 3] = serde_json::from_value(
        session.describe(Side::Server, "Player").unwrap()["position"].take(),
    )
    .unwrap();
    let corners = show.draws.iter().flat_map(|it| &it.primitive.vertices).map(|it| it.position);
    let around = Vec::from_iter(
        corners
            .filter(|it| (it[0] - resting[0]).abs().max((it[2] - resting[2]).abs()) < 10.0)
            .map(|it| it[1]),
    );
    assert!(
        resting[1] > 3.0
            && around.iter().any(|y| *y > resting[1] - 0.9)
            && around.iter().any(|y| *y < resting[1]),
        "{resting:?} {around:?}"
    );
    let mut crowded = start(&plan(scratch.level(&[hills; 20].join(",")), "m"), Some(LEVEL), None);
    assert_eq!(crowded.with_game(Side::Server, |game| game.world().grounds().count()), 8);
}

#[test]
fn the_swarms_draw_calls_do_not_grow_with_it() {
    let (scratch, mut offscreen) = (Scratch::new(), Offscreen::new().unwrap());
    let [few, many] = [100, 3000].map(|agents| {
        let hive = json!({ "name": "Hive", "components": { "swarm.hive": { "agents": agents } } });
        scratch.manifest("m", r#""dependencies": {"swarm": "*"},"#).level(&hive.to_string());
        let plan =
            Plan::of_paths([built("mods/neighbours"), built("mods/swarm"), scratch.path("m")]);
        let show = after(1, &mut start(&plan, Some(LEVEL), None));
        offscreen.picture(&show).unwrap();
        (show.copies.len() - agents, offscreen.draw_calls())
    });
    assert_eq!(few, many);
}

#[test]
fn a_screenshot_is_compared_stored_and_left_out() {
    let level = |x: i32| {
        format!(
            r#"{{"name": "Box", "transform": {{"position": [{x}, 1, -3]}}, "blueprint": "Props/Crate"}}"#
        )
    };
    let (scratch, step) = (Scratch::with_level(&level(3)), r#"{"tick": 2, "screenshot": "box"}"#);
    scratch.try_steps(step).expect(1).says("box.png cannot be compared").says("--update");
    scratch.towbar("test m --update").expect(0).says("Stored m/tests/box.png");
    scratch
        .steps(step)
        .level(&level(4))
        .try_steps(step)
        .expect(1)
        .says("% of it differs, where 0.2% may");
    assert!(scratch.path("m/.towbar/screenshots/box.marked.png").is_file());
    scratch.towbar("test m --no-screenshots").expect(0);
    Ran::of(scratch.command(TOWBAR).args(["test", "m"]).env("WGPU_BACKEND", "noop"))
        .expect(1)
        .says("no graphics adapter")
        .says("--no-screenshots");
    scratch.steps(r#"{"tick": 2, "screenshot": "Box.png", "within": 0.05}"#);
    scratch.try_steps(r#"{"screenshot": "../box"}"#).expect(1).says("a screenshot's name");
}

#[test]
fn the_gallery_looks_as_it_should() {
    Scratch::new()
        .towbar(&format!("test {} --native", built(GALLERY).display()))
        .expect(0)
        .says("3 passed");
}
