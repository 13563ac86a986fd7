//! Each feature of glTF that changes what is seen.

use serde_json::json;

use crate::square::{GREEN, RED, Square};

const REPEAT: u32 = 10497;
const HALVES: [f32; 2] = [-0.5, 0.5];

#[test]
fn a_texture_repeats_is_clamped_or_is_mirrored() {
    for (wrap, expected) in [(REPEAT, "rgrg"), (33071, "rggg"), (33648, "rggr")] {
        let mut square = Square::new();
        square.attribute("TEXCOORD_0", &[[0., 1.], [2., 1.], [0., 0.], [2., 0.]]);
        square.colour_with([RED, GREEN], wrap);
        assert_eq!(square.drawn().colours(&[-0.75, -0.25, 0.25, 0.75]), expected);
    }
}

#[test]
fn a_mask_is_cut_at_its_own_cutoff() {
    for (cutoff, expected) in [(0.1, "rg"), (0.5, ".g"), (0.9, "..")] {
        let mut square = Square::new();
        square.colour_with([[255, 0, 0, 70], [0, 255, 0, 190]], REPEAT);
        square.material()["alphaMode"] = json!("MASK");
        square.material()["alphaCutoff"] = json!(cutoff);
        assert_eq!(square.drawn().colours(&HALVES), expected);
    }
}

#[test]
fn a_negative_scale_mirrors_a_mesh_and_still_hides_its_back() {
    for (scale, expected) in [([-1, 1, 1], "gr"), ([1, 1, -1], ".."), ([-1, -1, 1], "gr")] {
        let mut square = Square::new();
        square.colour_with([RED, GREEN], REPEAT);
        square.file["nodes"][0]["scale"] = json!(scale);
        assert_eq!(square.drawn().colours(&HALVES), expected, "{scale:?}");
    }
}

#[test]
fn each_texture_lies_on_its_own_coordinates() {
    let mut square = Square::new();
    square.attribute("TEXCOORD_1", &[[1., 1.], [0., 1.], [1., 0.], [0., 0.]]);
    square.colour_with([RED, [0; 4]], REPEAT);
    let mut glow = square.texture([GREEN, [0; 4]], REPEAT);
    glow["texCoord"] = json!(1);
    square.material()["emissiveTexture"] = glow;
    square.material()["emissiveFactor"] = json!([1, 1, 1]);
    assert_eq!(square.drawn().colours(&HALVES), "rg");
}

fn lit() -> Square {
    let mut square = Square::new();
    square.material()["extensions"] = json!({});
    square.material()["pbrMetallicRoughness"]["baseColorFactor"] = json!([0.3, 0.3, 0.3, 1]);
    square
}

#[test]
fn a_normal_map_shades_as_the_same_normals_on_the_vertices_do() {
    for [x, y] in [[0.6, 0.0], [-0.6, 0.0], [0.0, 0.6], [0.0, -0.6]] {
        for mirror in [1.0, -1.0] {
            let (mut mapped, mut plain) = (lit(), lit());
            let pixel = [x, y, 0.8, 1.0].map(|part: f32| (part * 127.5 + 127.5) as u8);
            mapped.material()["normalTexture"] = mapped.texture([pixel; 2], REPEAT);
            mapped.file["nodes"][0]["scale"] = json!([mirror, 1, 1]);
            plain.attribute("NORMAL", &[[x * mirror, y, 0.8]; 4]);
            let [mapped, plain, flat] =
                [mapped, plain, lit()].map(|mut it| it.drawn().brightness(0.0));
            assert!(
                mapped.abs_diff(plain) <= 2 && plain.abs_diff(flat) > 2,
                "{x} {y}: {mapped} {plain} {flat}"
            );
        }
    }
}

#[test]
fn an_occlusion_map_darkens() {
    let mut square = lit();
    square.material()["occlusionTexture"] = square.texture([RED, GREEN], REPEAT);
    let drawn = square.drawn();
    assert!(drawn.brightness(-0.5) > drawn.brightness(0.5) + 10);
    assert!(drawn.brightness(-0.5).abs_diff(lit().drawn().brightness(-0.5)) <= 1);
}

#[test]
fn morph_targets_follow_the_mesh_its_node_and_an_animation() {
    let (mut square, places) = (Square::new(), [-2.5, 0.0, 2.5]);
    square.colour_with([RED; 2], REPEAT);
    let targets = [-2.5, 2.5].map(|x| json!({ "POSITION": square.accessor(&[[x, 0., 0.]; 4]) }));
    square.primitive()["targets"] = json!(targets);
    assert_eq!(square.drawn().colours(&places), ".r.");
    square.file["meshes"][0]["weights"] = json!([0, 1]);
    assert_eq!(square.drawn().colours(&places), "..r");
    square.file["nodes"][0]["weights"] = json!([1, 0]);
    assert_eq!(square.drawn().colours(&places), "r..");
    let (input, output) =
        (square.accessor(&[[0.], [2.]]), square.accessor(&[[0.], [0.], [0.], [2.]]));
    square.file["animations"] = json!([{
        "samplers": [{ "input": input, "output": output }],
        "channels": [{ "sampler": 0, "target": { "node": 0, "path": "weights" } }],
    }]);
    assert_eq!(square.drawn().colours(&places), "..r");
}

#[test]
fn each_instance_is_drawn() {
    let mut square = Square::new();
    square.colour_with([RED, GREEN], REPEAT);
    let places = square.accessor(&[[-2., 0., 0.], [2., 0., 0.]]);
    let turns = square.accessor(&[[0., 0., 0., 1.], [0., 0., 1., 0.]]);
    let attributes = json!({ "attributes": { "TRANSLATION": places, "ROTATION": turns } });
    square.file["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": attributes });
    square.file["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    assert_eq!(square.drawn().colours(&[-2.5, -1.5, 0.0, 1.5, 2.5]), "rg.gr");
}

#[test]
fn what_is_behind_glass_is_seen() {
    let mut square = Square::new();
    square.colour_with([RED, GREEN], REPEAT);
    let mut pane = square.primitive().clone();
    pane["material"] = json!(1);
    let glass = json!({
        "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0 },
        "extensions": { "KHR_materials_transmission": { "transmissionFactor": 1 } },
    });
    square.file["materials"].as_array_mut().unwrap().push(glass);
    square.file["meshes"].as_array_mut().unwrap().push(json!({ "primitives": [pane] }));
    square.file["nodes"] =
        json!([{ "mesh": 0, "children": [1] }, { "mesh": 1, "translation": [0, 0, 1] }]);
    let [[left, _], [right, _]] = {
        let drawn = square.drawn();
        HALVES.map(|x| drawn.at(x))
    };
    assert!(
        left[0] > left[1] + 40 && right[1] > right[0] + 40 && left[1] > 60,
        "{left:?} {right:?}"
    );
}
