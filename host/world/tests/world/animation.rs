//! Keyframes, played into fields.

use serde_json::{Value, json};
use towbar_fixtures::{ModFolder, Mods, Server, entity};
use towbar_world::quotas;

fn lift(animator: Value, tracks: Value) -> Mods {
    let mut animator = animator;
    animator["animation"] = "m_res/Lift.animation".into();
    let components = json!({ "animator": animator, "body": { "kind": "kinematic" }, "collider": { "size": [4, 1, 4] } });
    let mods = Mods::with_level(
        &(entity("Lift", [0.0; 3], components)
            + &entity("Load", [0.0, 1.0, 0.0], json!({ "body": {}, "collider": {} }))),
    );
    mods.resource("Lift.animation", json!({ "tracks": tracks }).to_string());
    mods
}

fn rising(ease: &str) -> Value {
    json!([{ "component": "transform", "field": "/position/1", "ease": ease, "keys": [[0, 0], [2, 4]] }])
}

fn height_is(tick: u32, height: f32) -> String {
    format!(
        r#"{{"tick": {tick}, "object": "Lift", "field": "/position/1", "near": {height}, "within": 0.001}},"#
    )
}

#[test]
fn it_is_eased_and_repeated_as_it_says() {
    let cases = [
        (json!({}), "linear", [1.0, 4.0]),
        (json!({}), "smooth", [0.625, 4.0]),
        (json!({}), "step", [0.0, 4.0]),
        (json!({ "repeat": "loop" }), "linear", [1.0, 1.0]),
        (json!({ "repeat": "bounce" }), "linear", [1.0, 3.0]),
        (json!({ "time": 99, "speed": -2 }), "linear", [2.0, 0.0]),
        (json!({ "playing": false, "time": 1 }), "linear", [0.0, 0.0]),
    ];
    for (animator, ease, [early, late]) in cases {
        lift(animator, rising(ease))
            .steps(&(height_is(30, early) + r#"{"save_and_load": true},"# + &height_is(150, late)));
    }
}

#[test]
fn a_lift_carries_its_load_and_a_connection_brings_it_back() {
    lift(json!({}), rising("smooth")).steps(
        r#"{"tick": 180, "object": "Load", "side": "client", "field": "/position/1", "near": 5, "within": 0.05},
           {"signal": "animation_finished", "count": 1}"#,
    );
    let mods = lift(json!({}), rising("linear"));
    let back = json!({ "connections": [{ "signal": "animation_finished", "handler": "rewind_animation" }] });
    mods.resource(
        "patches/m_res/levels/L.patch",
        json!({ "overrides": { "Lift": back } }).to_string(),
    );
    mods.steps(
        &(r#"{"tick": 181, "object": "Lift", "field": "/position/1", "near": 2, "within": 0.1},"#
            .to_owned()
            + &height_is(250, 0.0)),
    );
}

#[test]
fn it_reaches_any_field_of_any_object() {
    let track = |component: &str, field: &str, keys: Value| json!({ "object": "Load", "component": component, "field": field, "keys": keys });
    let mods = lift(
        json!({}),
        json!([
            track("collider", "/size", json!([[0, [1, 1, 1]], [1, [3, 1, 2]]])),
            track("collider", "/layer", json!([[0.25, "early"], [0.75, "late"]])),
            track("m.dial", "/count", json!([[0, 0], [1, 9.9e1]])),
        ]),
    );
    mods.luau("m", r#"towbar.component("dial", { fields = { { name = "count", type = "integer" } } }) return {}"#);
    mods.resource(
        "patches/m_res/levels/L.patch",
        r#"{"overrides": {"Load": {"components": {"m.dial": {}}}}}"#,
    );
    mods.steps(
        r#"{"tick": 20, "object": "Load", "component": "m.dial", "field": "count", "equals": 33},
           {"tick": 30, "object": "Load", "component": "collider", "field": "size", "near": [2, 1, 1.5], "within": 0.001},
           {"object": "Load", "component": "collider", "field": "layer", "equals": "early"},
           {"tick": 50, "object": "Load", "component": "collider", "field": "layer", "equals": "late"}"#,
    );
}

#[test]
fn a_slip_is_named_once_and_stops_only_the_animation() {
    let cases = [
        ("component", json!("transfrom"), "did you mean `transform`"),
        ("field", json!("/positon/1"), "did you mean `position`"),
        ("field", json!("/position/3"), "has nothing at `/position/3`"),
        ("object", json!("Lfit"), "there is no object `Lfit`"),
        ("ease", json!("gentle"), "must be one of linear, smooth, step"),
        ("keys", json!([]), "at least one key"),
        ("keys", json!([[1, 0], [0, 1]]), "the times of keys go up"),
        ("keys", json!([0, 1]), "a time in seconds and a value"),
        ("keys", json!([[0, 0], [9, "high"]]), "must be a list of 3 numbers"),
    ];
    for (key, value, words) in cases {
        let mut tracks = rising("linear");
        tracks[0][key] = value;
        let log = lift(json!({}), tracks).run("m", 5).log;
        let [line] = &log[..] else { panic!("{log:?}") };
        assert!(
            line.text.contains("the animation of `Lift` has stopped") && line.text.contains(words),
            "{line}"
        );
    }
}

#[test]
fn past_its_mods_budget_the_newer_ones_wait() {
    let flag = |name: &str| {
        entity(name, [0.0; 3], json!({ "animator": { "animation": "m_res/Up.animation" } }))
    };
    let mods = Mods::with_level(&["A", "B", "C", "D"].map(flag).concat())
        .with_quota(&quotas::ANIMATION_FUEL, 8_000);
    mods.resource("Up.animation", json!({ "tracks": rising("linear") }).to_string());
    assert!(mods.warnings(3)[0].contains("the quota `animation_fuel`"));
    let mut server = Server::with(mods, "m");
    let mut height_after = |ticks, name| {
        server.tick(ticks);
        let flag = server.world().find(name).unwrap();
        server.world().transform(flag).unwrap().position.y.round()
    };
    assert_eq!(
        [height_after(60, "A"), height_after(0, "D"), height_after(450, "D")],
        [2.0, 0.0, 4.0]
    );
}
