//! What mods show and sound, as they come, go, fault and ask for too much.

use serde_json::{Value, json};
use towbar::catalog::Plan;
use towbar::{Prepared, Side};
use towbar_harness::{Game, Session, Setup};
use towbar_render::Offscreen;
use towbar_sandbox::Sandbox;
use towbar_stage::Show;
use towbar_world::HasWorld;
use xtask::shell::root;

use crate::support::levels::LEVEL;
use crate::support::{GALLERY, Ran, Scratch, TOWBAR, built, texts};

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
fn the_camera_is_the_last_mods() {
    let scratch = Scratch::new();
    scratch.gallery("a", "exhibit").gallery("b", "exhibit");
    let mut session = start(&plan(&scratch, "a b"), None, None);
    for (mods, holder) in
        [("a b", json!("b")), ("b a", json!("a")), ("b", json!("b")), ("", Value::Null)]
    {
        change(&mut session, &plan(&scratch, mods));
        assert_eq!(session.describe_stage()["camera"]["mod"], holder);
    }
}

#[test]
fn each_quota_refuses_and_the_mod_goes_on() {
    let scratch = Scratch::new();
    let mut session = start(&plan(scratch.gallery("it", "hoard"), "it"), None, None);
    let show = after(1, &mut session);
    let log = Vec::from_iter(session.take_log().into_iter().map(|line| line.text));
    let reached = Vec::from_iter(
        log.iter().filter_map(|it| it.strip_prefix("Quota after ")?.split(':').next()),
    );
    assert_eq!(reached, ["16384", "256", "512", "16", "64", "16384"]);
    let triangles: usize =
        show.draws.iter().map(|it| it.copies.len() * it.primitive.indices.len() / 3).sum();
    assert!((7_900_000..8_100_000).contains(&triangles), "{triangles}");
    after(1, &mut session);
    assert!(session.take_log()[0].text.starts_with("not all is drawn"));
    let report = scratch.gallery("it", "heavy").towbar("run it --ticks 1 --json").expect(0).json();
    assert_eq!(report["stage"]["placeholders"].as_array().unwrap().len(), 4096);
}

#[test]
fn all_mods_together_draw_no_more_than_a_buffer_holds() {
    let mut mesh: Value = serde_json::from_slice(&crate::media::sample("Embedded.gltf")).unwrap();
    mesh["nodes"] = json!(vec![json!({ "mesh": 0 }); 4096]);
    mesh["scenes"] = json!([{ "nodes": Vec::from_iter(0..4096) }]);
    let (scratch, ids) = (Scratch::new(), ["a", "b", "c", "d", "e", "f", "g", "m"]);
    let models = ids.map(|id| {
        scratch.manifest(id, "").write(&format!("{id}/{id}_res/a.gltf"), mesh.to_string());
        format!(r#"{{"name": "A", "components": {{"model": {{"mesh": "{id}_res/a.gltf"}}}}}},"#)
    });
    scratch.level(&models.concat().repeat(64));
    let show = after(1, &mut start(&plan(&scratch, &ids.join(" ")), Some(LEVEL), None));
    assert!((1_990_000..=2_000_000).contains(&show.copies.len()), "{}", show.copies.len());
}

#[test]
fn the_hud_of_all_mods_has_a_limit() {
    let code = r#"(module (import "stage" "Widget.label" (func $label (param i32 i32 i32) (result i32)))
        (memory 1) (func (export "client_tick") (param f32) (local $count i32)
          (memory.fill (i32.const 0) (i32.const 105) (i32.const 992))
          (loop (drop (call $label (i32.const 0) (i32.const 992) (i32.const 1024)))
            (br_if 0 (i32.lt_u (local.tee $count (i32.add (local.get $count) (i32.const 1))) (i32.const 300))))))"#;
    let scratch = Scratch::new();
    for id in ["a", "b"] {
        scratch.manifest(id, r#""capabilities": ["hud"],"#).write(&format!("{id}/{id}.wat"), code);
    }
    let mut session = start(&plan(&scratch, "a b"), None, None);
    let games_own = after(1, &mut start(&Plan::default(), None, None)).hud.len();
    assert_eq!(after(1, &mut session).hud.len(), games_own + 512);
    session.tick().unwrap();
    assert!(session.take_log()[0].text.starts_with("not all is shown"));
}

#[test]
fn each_part_of_the_stage_needs_its_capability() {
    let scratch = Scratch::new();
    for missing in ["draw", "hud", "camera", "sound"] {
        let manifest = scratch
            .gallery("it", "each")
            .read("it/mod.json")
            .replace(&format!("\"{missing}\""), "\"spawn\"");
        let report =
            scratch.write("it/mod.json", manifest).towbar("run it --ticks 1 --json").json();
        assert!(
            texts(&report, "it")[0].contains(&format!("add \"{missing}\" to")),
            "{}",
            report["log"]
        );
    }
}

#[test]
fn a_mesh_that_is_held_follows_its_file() {
    let (scratch, samples) = (Scratch::new(), root().join(GALLERY).join("gallery_res/blender"));
    scratch.gallery("it", "mesh m_res/a.glb").manifest("m", "").write("m/m_res/a.glb", "damaged");
    let mut session = start(&plan(&scratch, "m it"), None, None);
    let before = after(1, &mut session).draws.len();
    scratch.write("m/m_res/a.glb", std::fs::read(samples.join("Several.glb")).unwrap());
    change(&mut session, &plan(&scratch, "m it"));
    assert_eq!(after(1, &mut session).draws.len(), before + 2);
    assert_eq!(session.describe_stage()["placeholders"], json!([]));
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
