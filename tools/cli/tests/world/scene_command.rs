//! `towbar scene query` and `towbar scene patch`.

use serde_json::json;
use towbar_fixtures::{LEVEL, ModFolder};

use crate::support::{Ran, Scratch};

const SCENE: &str = r#"// The yard.
{
  "entities": [
    // The first crate.
    { "name": "Crate", "blueprint": "Props/Crate" },
    // The second crate.
    { "name": "Crate", "blueprint": "Props/Crate", "classes": ["loot"] },
    { "name": "Label", "parent": "Shed/Door" },
    { "name": "Shed", "scene": "m_res/Shed.scene" }
  ]
}
"#;

fn yard() -> Scratch {
    let scratch = Scratch::with_level("");
    let shed = r#"{"entities": [{"name": "Door", "transform": {"position": [1, 2, 3]}}, {"name": "Roof"}]}"#;
    scratch.write(&format!("m/{LEVEL}"), SCENE).resource("Shed.scene", shed);
    scratch
}

fn patch(scratch: &Scratch, batch: &str) -> Ran {
    scratch.write("batch.json", batch).towbar(&format!("scene patch m/{LEVEL} batch.json"))
}

#[test]
fn a_query_filters_and_reads_any_scene_of_the_game() {
    let scratch = yard();
    assert_eq!(
        scratch.query(LEVEL, "--class loot --field components/body/mass"),
        [json!({"id": "Crate~2", "value": 30.0})]
    );
    assert_eq!(scratch.query(LEVEL, "--id Shed").len(), 3);
    assert_eq!(scratch.query(LEVEL, "--name Crate --component Body").len(), 2);
    scratch
        .towbar("scene query sandbox_res/levels/field.scene")
        .expect(0)
        .says("Ground: \"Ground\" at [0.0,-10.0,0.0] with collider");
    scratch
        .towbar("scene query Field.scene")
        .expect(2)
        .says("did you mean `sandbox_res/levels/Field.scene`?");
}

#[test]
fn a_batch_keeps_comments_and_ids_and_saves_only_overrides() {
    let scratch = yard();
    let batch = r#"[
        {"op": "remove", "id": "Crate"},
        {"op": "set", "id": "Crate~2", "path": "/components/body/mass", "value": 5},
        {"op": "set", "id": "Shed/Door", "path": "/transform/position/1", "value": 9},
        {"op": "remove", "id": "Shed/Roof"},
        {"op": "add", "entity": {"name": "Lamp"}},
        {"op": "set", "id": "Lamp", "path": "/classes/-", "value": "lit"},
        {"op": "set", "id": "Label", "path": "/name", "value": "Sign"},
        {"op": "unset", "id": "Crate~2", "path": "/classes"}]"#;
    patch(&scratch, batch).expect(0);
    let text = scratch.read(&format!("m/{LEVEL}"));
    assert!(text.contains("// The yard.") && text.contains("// The second crate."), "{text}");
    let file = towbar::catalog::JsonFile::parse("", text.as_bytes()).unwrap();
    let overrides = json!({"Door": {"transform": {"position": [1.0, 9, 3.0]}}, "Roof": null});
    let expected = json!([
        {"name": "Crate", "blueprint": "Props/Crate", "id": "Crate~2", "components": {"body": {"mass": 5}}},
        {"name": "Sign", "parent": "Shed/Door", "id": "Label"},
        {"name": "Shed", "scene": "m_res/Shed.scene", "overrides": overrides},
        {"name": "Lamp", "classes": ["lit"]},
    ]);
    assert_eq!(file.value()["entities"], expected);
    patch(&scratch, r#"[{"op": "remove", "id": "Shed"}]"#).expect(0);
    assert_eq!(scratch.query(LEVEL, "").len(), 2);
}

#[test]
fn a_batch_with_one_bad_operation_changes_nothing() {
    let scratch = yard();
    let cases = [
        (
            r#"{"op": "set", "id": "Crate", "path": "/components/body/mas", "value": 1}"#,
            "has no field `mas`",
        ),
        (r#"{"op": "remove", "id": "Door"}"#, r#"the one of that name has the id "Shed/Door""#),
        (r#"{"op": "remove", "id": "Shed/Dor"}"#, "no object with the id `Dor` to override"),
        (
            r#"{"op": "unset", "id": "Crate", "path": "/transform"}"#,
            "this file gives `Crate` nothing at `/transform`",
        ),
        (
            r#"{"op": "add", "entity": {"name": "Self", "scene": "m_res/levels/L.scene"}}"#,
            "a scene contains itself",
        ),
        (r#"{"op": "move"}"#, "unknown variant `move`"),
    ];
    for (bad, cause) in cases {
        patch(&scratch, &format!(r#"[{{"op": "remove", "id": "Label"}}, {bad}]"#))
            .expect(1)
            .says("nothing was changed")
            .says(cause);
        assert_eq!(scratch.read(&format!("m/{LEVEL}")), SCENE);
    }
}

#[test]
fn a_batch_can_mend_a_broken_scene() {
    let scratch = Scratch::with_level(r#"{"name": "It", "components": {"body": {"mas": 1}}}"#);
    scratch.towbar(&format!("scene query m/{LEVEL}")).expect(1).says("has no field `mas`");
    patch(&scratch, r#"[{"op": "unset", "id": "It", "path": "/components/body/mas"}]"#).expect(0);
    assert_eq!(scratch.query(LEVEL, "").len(), 1);
}
