//! Levels and patches, as the command runs and checks them.

use serde_json::json;
use towbar_fixtures::ModFolder;

use crate::support::Scratch;

#[test]
fn the_avatar_starts_at_the_marker_and_a_chosen_one_replaces_the_levels_own() {
    let scratch = Scratch::with_level(
        r#"{"name": "Grid", "classes": ["start"], "transform": {"position": [5, 1, 6]}}"#,
    );
    let player = |flags: &str| {
        scratch.run_level(&format!("--ticks 0 --watch Player {flags}")).expect(0).json()["objects"]
            ["Player"]
            .take()
    };
    assert_eq!(player("")["position"], json!([5.0, 1.0, 6.0]));
    scratch.level(r#"{"name": "Player", "blueprint": "Vehicles/Scout", "transform": {"position": [7, 1, 8]}}"#);
    let chosen = player("--avatar Props/Crate");
    assert_eq!(
        [&chosen["position"], &chosen["components"]["body"]["mass"]],
        [&json!([7.0, 1.0, 8.0]), &json!(30.0)]
    );
}

#[test]
fn patches_of_different_fields_both_hold_and_of_the_same_one_conflict() {
    let scratch = Scratch::new();
    for (id, body) in
        [("heavy", r#""mass": 5000, "drag": 1"#), ("slick", r#""drag": 2, "spin_drag": 3"#)]
    {
        let patch = format!(r#"{{"classes": ["{id}"], "components": {{"body": {{{body}}}}}}}"#);
        scratch
            .manifest(id, "")
            .write(&format!("{id}/{id}_res/patches/Vehicles/Scout.patch"), patch);
    }
    scratch.write("heavy/heavy_res/blueprints/Own.blueprint", r#"{"extends": "Vehicles/Scout"}"#);
    scratch.towbar("mods install heavy slick").expect(0);
    let player = scratch
        .towbar("run --ticks 0 --avatar Own --watch Player --json")
        .expect(0)
        .json()["objects"]["Player"]
        .take();
    let body = &player["components"]["body"];
    assert_eq!(
        json!([body["mass"], body["drag"], body["spin_drag"], player["classes"]]),
        json!([5000.0, 2.0, 3.0, ["heavy", "slick"]])
    );
    let conflicts = scratch.towbar("mods conflicts --json").json();
    assert_eq!(
        conflicts["conflicts"],
        json!([{"path": "Vehicles/Scout#/components/body/drag", "winner": "slick", "losers": ["heavy"]}])
    );
}

#[test]
fn a_broken_patch_stops_its_own_mod_and_an_idle_one_is_a_warning() {
    let scratch = Scratch::new();
    scratch
        .manifest("bad", "")
        .write("bad/bad_res/patches/Vehicles/Scout.patch", r#"{"components": {"body": null}}"#);
    scratch.run_bad("bad", "", "`vehicle` needs a `body`");
    scratch.manifest("idle", "").write("idle/idle_res/patches/Vehicles/Scoot.patch", "{}");
    scratch.towbar("check idle").expect(0).says(
        "has no effect: there is no blueprint `Vehicles/Scoot`; did you mean `Vehicles/Scout`?",
    );
}
