//! What mods show, as they come and go.

use serde_json::{Value, json};
use towbar_fixtures::{ModFolder, Playing, sample};

use towbar_fixtures::theatre::{self, actor, shown};

#[test]
fn the_camera_is_the_last_mods() {
    let mods = theatre::level("");
    actor(actor(&mods, "a", "each"), "b", "each");
    let mut session = mods.start("a b m");
    for (ids, holder) in
        [("a b", json!("b")), ("b a", json!("a")), ("b", json!("b")), ("", Value::Null)]
    {
        mods.change(&mut session, &format!("{ids} m"));
        assert_eq!(session.describe_stage()["camera"]["mod"], holder);
    }
}

#[test]
fn all_mods_together_draw_no_more_than_a_buffer_holds() {
    let mut mesh: Value = serde_json::from_slice(&sample("Embedded.gltf")).unwrap();
    mesh["nodes"] = json!(vec![json!({ "mesh": 0 }); 4096]);
    mesh["scenes"] = json!([{ "nodes": Vec::from_iter(0..4096) }]);
    let (mods, ids) = (theatre::level(""), ["a", "b", "c", "d", "e", "f", "g", "m"]);
    let models = ids.map(|id| {
        mods.manifest(id, "").write(&format!("{id}/{id}_res/a.gltf"), mesh.to_string());
        format!(r#"{{"name": "A", "components": {{"model": {{"mesh": "{id}_res/a.gltf"}}}}}},"#)
    });
    mods.level(&models.concat().repeat(64));
    let show = shown(mods.start(&ids.join(" ")).after(1));
    assert!((1_990_000..=2_000_000).contains(&show.copies.len()), "{}", show.copies.len());
}

#[test]
fn the_hud_of_all_mods_has_a_limit() {
    let code = r#"(module (import "stage" "Widget.label" (func $label (param i32 i32 i32) (result i32)))
        (memory 1) (func (export "client_tick") (param f32) (local $count i32)
          (memory.fill (i32.const 0) (i32.const 105) (i32.const 992))
          (loop (drop (call $label (i32.const 0) (i32.const 992) (i32.const 1024)))
            (br_if 0 (i32.lt_u (local.tee $count (i32.add (local.get $count) (i32.const 1))) (i32.const 300))))))"#;
    let mods = theatre::level("");
    for id in ["a", "b"] {
        mods.manifest(id, r#""capabilities": ["hud"],"#).write(&format!("{id}/{id}.wat"), code);
    }
    let mut session = mods.start("a b m");

    assert_eq!(shown(session.after(1)).hud.len(), 512);
    session.tick().unwrap();
    assert!(session.take_log()[0].text.starts_with("not all is shown"));
}

#[test]
fn each_part_of_the_stage_needs_its_capability() {
    let mods = theatre::level("");
    for missing in ["draw", "hud", "camera", "sound"] {
        let manifest = actor(&mods, "it", "each").read("it/mod.json");
        mods.write("it/mod.json", manifest.replace(&format!("\"{missing}\""), "\"spawn\""));
        mods.start("m it").after(1).says(&format!("add \"{missing}\" to"));
    }
}

#[test]
fn a_mesh_that_is_held_follows_its_file() {
    let mods = theatre::level("");
    actor(&mods, "it", "mesh m_res/a.glb").resource("a.glb", "damaged");
    let mut session = mods.start("m it");
    let before = shown(session.after(1)).draws.len();
    mods.write("m/m_res/a.glb", sample("Several.glb"));
    mods.change(&mut session, "m it");
    assert_eq!(shown(session.after(1)).draws.len(), before + 2);
    assert_eq!(session.describe_stage()["placeholders"], json!([]));
}
