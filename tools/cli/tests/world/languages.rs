//! One mod in four languages, on each back end.

use serde_json::{Value, json};

use crate::support::projects::{C, LANGUAGES};
use crate::support::{BACK_ENDS, Scratch};

const SOURCES: [&str; 4] = [
    include_str!("../mods/gadget/gadget.rs"),
    include_str!("../mods/gadget/gadget.c"),
    include_str!("../mods/gadget/gadget.cpp"),
    include_str!("../mods/gadget/gadget.zig"),
];

#[test]
fn every_language_describes_and_does_the_same() {
    let mut results = Vec::new();
    for (language, source) in LANGUAGES.into_iter().zip(SOURCES) {
        let scratch = Scratch::new();
        scratch.build("gadget", language, None, source);
        let description: Value =
            serde_json::from_str(&scratch.read("gadget/description.json")).unwrap();
        let definitions = ["components", "assets", "handlers"].map(|key| description[key].clone());
        scratch.manifest("gadget", r#""capabilities": ["spawn"],"#);
        scratch
            .write("gadget/gadget_res/Gadgets.scene", include_str!("../mods/gadget/Gadgets.scene"));
        for back_end in BACK_ENDS {
            let run = format!(
                "run gadget --level gadget_res/Gadgets.scene --ticks 9 --watch One --json {back_end}"
            );
            let report = scratch.towbar(&run).expect(0).json();
            let line = |it: &Value| {
                format!(
                    "{} {} {}",
                    it["tick"],
                    it["side"].as_str().unwrap(),
                    it["text"].as_str().unwrap()
                )
            };
            let log = Vec::from_iter(report["log"].as_array().unwrap().iter().map(line)).join("\n");
            let fields = &report["objects"]["One"]["components"]["gadget.gadget"];
            results.push((
                format!("{log}\n{fields}\n{:#}", json!(definitions)),
                report["world_hash"].clone(),
            ));
            similar_asserts::assert_eq!(
                results[0].0,
                results.last().unwrap().0,
                "{} {back_end}",
                language.name
            );
        }
    }
    assert!(results.iter().all(|result| result.1 == results[0].1));
    insta::assert_snapshot!(results[0].0);
}

#[test]
fn maps_and_variants_are_saved_and_typed_mistakes_in_them_are_named() {
    let (scratch, scene) = (Scratch::new(), include_str!("../mods/gadget/Gadgets.scene"));
    scratch.build("gadget", C, None, SOURCES[1]);
    scratch
        .manifest("gadget", r#""capabilities": ["spawn"],"#)
        .write("gadget/gadget_res/Gadgets.scene", scene);
    scratch.towbar("run gadget --level gadget_res/Gadgets.scene --ticks 9 --save kept").expect(0);
    let report =
        scratch.towbar("run gadget --load kept --ticks 1 --watch One --json").expect(0).json();
    let fields = &report["objects"]["One"]["components"]["gadget.gadget"];
    assert_eq!(
        [&fields["stock"], &fields["plan"]],
        [&json!({ "nuts": 3 }), &json!({ "say": "bolts" })]
    );

    let blueprint =
        |stock: &str| format!(r#"{{"components": {{"gadget.gadget": {{"stock": {stock}}}}}}}"#);
    scratch
        .write(
            "gadget/gadget_res/blueprints/Shop.blueprint",
            blueprint(r#"{"nails": 1, "pins": 2}"#),
        )
        .manifest("more", r#""dependencies": {"gadget": "*"},"#)
        .write("more/more_res/patches/Shop.patch", blueprint(r#"{"pins": null, "pegs": 3}"#))
        .write(
            "more/more_res/Shop.scene",
            r#"{"entities": [{"name": "Shop", "blueprint": "Shop"}]}"#,
        );
    let report = scratch
        .towbar("run gadget more --level more_res/Shop.scene --ticks 1 --watch Shop --json")
        .expect(0)
        .json();
    assert_eq!(
        report["objects"]["Shop"]["components"]["gadget.gadget"]["stock"],
        json!({ "nails": 1, "pegs": 3 })
    );

    // The cases move, and the map's values become floats.
    let updated = SOURCES[1]
        .replace("IDLE, WAIT, SAY", "IDLE, LOST, SAY, WAIT")
        .replace(
            "TB_CASE(Plan, wait), TB_CASE(Plan, say)",
            "TB_EMPTY_CASE(Plan, lost), TB_CASE(Plan, say), TB_CASE(Plan, wait)",
        )
        .replace("key;\n    int64_t value;", "key;\n    float value;");
    assert_eq!(["LOST", "lost", "float value"].map(|it| updated.contains(it)), [true; 3]);
    scratch
        .write("projects/gadget/src/mod.c", updated)
        .towbar("build projects/gadget --out newer")
        .expect(0);
    std::fs::copy(scratch.path("newer/gadget/gadget.wasm"), scratch.path("gadget/gadget.wasm"))
        .unwrap();
    let report =
        scratch.towbar("run gadget --load kept --ticks 1 --watch One --json").expect(0).json();
    let fields = &report["objects"]["One"]["components"]["gadget.gadget"];
    assert_eq!(
        [&fields["stock"], &fields["plan"]],
        [&json!({ "nuts": 3.0 }), &json!({ "say": "bolts" })]
    );

    for (right, wrong, cause) in [
        (r#""wait""#, r#""wiat""#, "wait"),
        ("1.5", r#"1.5, "say": "x""#, "only key"),
        (r#""nuts": 3"#, r#""nuts": "many""#, "nuts"),
    ] {
        scratch.write("gadget/gadget_res/Gadgets.scene", scene.replace(right, wrong));
        scratch.towbar("check gadget").expect(1).says(cause);
    }
}
