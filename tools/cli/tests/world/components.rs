//! Described fields in files, and what becomes of them when their mod changes.

use serde_json::json;
use towbar_fixtures::{ModFolder, gadget_for_any_level};

use crate::support::Scratch;

/// `m` needs the mod `gadget`, and has an object `It` with its component.
pub fn with_gadget(fields: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.compiled("gadget", &gadget_for_any_level());
    scratch.manifest("m", r#""dependencies": {"gadget": "*"},"#);
    give(&scratch, fields);
    scratch
}

pub fn give(scratch: &Scratch, fields: &str) {
    scratch.level(&format!(r#"{{"name": "It", "components": {{"gadget.gadget": {{{fields}}}}}}}"#));
}

#[test]
fn a_file_and_a_set_get_the_same_checks() {
    let scratch = with_gadget("");
    let cases = [
        ("hight", "1", "has no field `hight`; did you mean `height`?"),
        ("height", "51", "`gadget.gadget.height` is 51, but must be from 0 to 50"),
        ("height", r#""1""#, "must be a number, not the text"),
        ("height", "1e39", "is not a finite number"),
        ("count", "1.5", "must be a whole number, not 1.5"),
        ("mode", r#""fest""#, "did you mean `fast`?"),
        ("parts", r#"[{}, {"sise": 1}]"#, "`gadget.gadget.parts.1` has no field `sise`"),
        ("partner", r#""Nobody""#, "object"),
        ("tune", r#""a.asset""#, r#"must be {"$asset""#),
    ];
    for (field, value, cause) in cases {
        give(&scratch, &format!(r#""{field}": {value}"#));
        scratch.towbar("check m").expect(1).says(cause).says("L.scene:1:");
        give(&scratch, "");
        let set = format!(
            r#"{{"object": "It", "component": "gadget.gadget", "field": "{field}", "set": {value}}}"#
        );
        scratch
            .try_steps(&format!(r#"{set}, {{"object": "It", "exists": true}}"#))
            .expect(1)
            .says(cause);
    }
    give(&scratch, r#""total": 1, "count": 2"#);
    scratch.towbar("check m").expect(1).says("has `total` and `count`, which are one field");
}

#[test]
fn the_schemas_know_every_field_and_every_key_of_a_manifest() {
    let scratch = with_gadget("");
    scratch
        .towbar("schema m")
        .expect(0)
        .says("height: float = 0.0 (m, 0 to 50)  How high.")
        .says("total: now count");
    scratch.towbar("schema m --out schemas").expect(0);
    let read = |sort: &str| {
        serde_json::from_str::<serde_json::Value>(
            &scratch.read(&format!("schemas/{sort}.schema.json")),
        )
        .unwrap()
    };
    let scene = read("scene");
    let components = &scene["definitions"]["components"]["properties"];
    assert_eq!(components["gadget.gadget"]["properties"]["height"]["maximum"], 50.0);
    assert_eq!(
        components["body"]["properties"]["kind"]["enum"],
        json!(["dynamic", "kinematic", "fixed", null])
    );
    assert_eq!(
        read("asset")["definitions"]["data:gadget.tune"]["properties"]["pitch"]["default"],
        1.0
    );

    let mut manifest = json!({});
    read("mod")["properties"]
        .as_object()
        .unwrap()
        .keys()
        .for_each(|key| manifest[key] = json!(null));
    manifest["version"] = "1.0".into();
    scratch.write("all/mod.json", manifest.to_string());
    assert_eq!(scratch.towbar("check all --json").expect(0).json()["warnings"], json!([]));
}
