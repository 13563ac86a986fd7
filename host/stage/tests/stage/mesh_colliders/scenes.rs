//! A glTF file that is placed, extended, patched or played as a level.

use serde_json::json;
use towbar::Side;
use towbar_fixtures::gltf::{block, glb, sheet};
use towbar_fixtures::theatre::{self, shown};
use towbar_fixtures::{ModFolder, Playing, sample};
use towbar_world::HasWorld;

use super::{height_at, vector};

fn town() -> Vec<u8> {
    let house = || block([-1.0, 0.0, -1.0], [1.0, 3.0, 1.0]);
    let at = |name: &str, x: f32| json!({ "name": name, "translation": [x, 0, 0] });
    let quarter = std::f32::consts::FRAC_1_SQRT_2;
    glb(&[
        (json!({ "name": "Ground" }), sheet(100.0, 2, |_, _| 0.0)),
        (
            json!({ "name": "Street/1", "translation": [0, 0, 20], "rotation": [0, quarter, 0, quarter],
                "scale": [2, 2, 2], "children": [2] }),
            vec![],
        ),
        (at("House", 5.0), house()),
        (at("Bush-nocol.001", 10.0), house()),
        (at("Fence-colonly", 20.0), house()),
        (json!({ "translation": [30, 0, 0] }), house()),
        (at("Spawn", 40.0), vec![]),
    ])
}

#[test]
fn a_gltf_file_is_a_level_that_another_mod_can_patch() {
    let mods = theatre::level("");
    let patch = r#"{"entities": [{"name": "Annex", "scene": "b_res/Several.glb", "transform": {"position": [-20, 0, 0]}}],
        "overrides": {"Node 5": null}}"#;
    mods.resource("levels/Town.glb", town())
        .manifest("b", "")
        .write("b/b_res/Several.glb", sample("Several.glb"))
        .write("b/b_res/patches/m_res/levels/Town.glb.patch", patch);
    let mut game = mods.start("m");
    game.with_game(Side::Server, |game| {
        assert_eq!(game.world().levels(), ["m_res/levels/L.scene", "m_res/levels/Town.glb"]);
        assert_eq!(game.world().check_files("m"), Default::default());
        game.world().load_level("m_res/levels/town.GLB").unwrap();
    });
    let [x, _, z] = vector(game.after(2), "House", "position");
    assert!(x.abs() < 1e-3 && (z - 10.0).abs() < 1e-3, "{x} {z}");
    assert_eq!(game.describe(Side::Client, "House").unwrap()["parent"], "Street_1");
    assert_eq!(game.describe(Side::Client, "Spawn").unwrap()["classes"], json!(["start"]));
    let places = [[1.5, 10.0], [10.0, 0.0], [20.0, 0.0], [30.0, 0.0], [-20.0, 0.0]];
    let heights = |game: &mut _| places.map(|[x, z]| height_at(game, x, z).unwrap());
    assert_eq!(heights(&mut game), [6.0, 0.0, 3.0, 3.0, 0.0]);
    let drawn = shown(&mut game).copies.into_iter().map(|it| it.rows[0][3].round() as i32);
    assert_eq!(Vec::from_iter(drawn), [0, 10, 30, 0]);

    mods.change(&mut game, "m b");
    assert_eq!(heights(game.after(1)), [6.0, 0.0, 3.0, 0.0, 2.0]);
    assert_eq!(game.said_on(Side::Server).iter().find(|it| it.contains("cuboid")), None);
    let mut loaded = mods.resume("m", &game.save().unwrap());
    assert_eq!(heights(loaded.after(1)), [6.0, 0.0, 3.0, 3.0, 0.0]);
}

#[test]
fn a_scene_extends_a_gltf_file_and_a_mod_places_one() {
    let mods = theatre::level("");
    let level = r#"{"extends": "m_res/Town.glb", "overrides": {"Node 5": {"components": {"body": {}}, "transform": {"position": [30, 2, 0]}}}}"#;
    let code = r#"return { server_tick = function()
        if time.tick() == 1 then Prefab.load("m_res/Town.glb"):place("Twin", vector.create(200, 1, 0), "") end
    end }"#;
    mods.resource("Town.glb", town()).resource("levels/L.scene", level).write("m/m.luau", code);
    let mut game = mods.start("m");
    assert!(vector(game.after(60), "Node 5", "position")[1].abs() < 0.05);
    assert_eq!(height_at(&mut game, 220.0, 0.0), Some(4.0));

    let refusal = mods.resource("Town.glb", "damaged").refusal("m");
    assert!(refusal.contains("cannot be placed: it is not a whole glTF 2 file"), "{refusal}");
    assert!(refusal.contains("m_res/Town.glb"), "{refusal}");
}
