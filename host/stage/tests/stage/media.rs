//! Meshes, pictures and sounds, as tools export them and as they get damaged.

use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Value, json};
use towbar::catalog::{Pack, Resources};
use towbar_fixtures::{BLENDER, ModFolder, Mods, Playing, root, sample};
use towbar_stage::Decoded;

use towbar_fixtures::theatre::{self, Theatre, actor};

/// Has a mod load a file of the mod `m`. Returns what it found, and the warnings before that.
fn load(mods: &Mods<Theatre>, kind: &str, file: &str) -> (String, Vec<String>) {
    let mut lines =
        actor(mods, "it", &format!("{kind} m_res/{file}")).start("m it").after(5).said_by("it");
    (lines.pop().unwrap(), lines)
}

fn resources(mods: &Mods<Theatre>) -> Resources {
    let mut resources = Resources::default();
    resources.add(&Arc::new(Pack::open(&mods.path("m/m_res")).unwrap()), Some("m"));
    resources
}

/// What `check` would say of the files of `m`.
fn checked(mods: &Mods<Theatre>) -> String {
    towbar_stage::check_media(&resources(mods), "m").iter().map(|it| it.message()).collect()
}

pub fn wav(format: u16, bits: u16, channels: u16, frames: u32) -> Vec<u8> {
    let block = channels * bits / 8;
    let size = frames * u32::from(block);
    let shorts = |pair: [u16; 2]| pair.map(u16::to_le_bytes).concat();
    let long = |number: u32| number.to_le_bytes().to_vec();
    let header = [
        b"RIFF".to_vec(),
        long(36 + size),
        b"WAVEfmt ".to_vec(),
        long(16),
        shorts([format, channels]),
    ];
    let rest = [
        long(8000),
        long(8000 * u32::from(block)),
        shorts([block, bits]),
        b"data".to_vec(),
        long(size),
    ];
    [header.concat(), rest.concat(), vec![1; size as usize]].concat()
}

#[test]
fn what_blender_exports_has_its_size_and_place() {
    let mods = theatre::level("");
    for entry in root().join(BLENDER).read_dir().unwrap().flatten() {
        mods.write(
            &format!("m/m_res/{}", entry.file_name().display()),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    let notepad = String::from_utf8(sample("Separate.gltf")).unwrap().replace('\n', "\r\n");
    mods.write("m/m_res/Notepad.gltf", format!("\u{feff}{notepad}"));
    let cube = [-1.0, 0.0, -1.0, 1.0, 2.0, 1.0];
    let cases = [
        ("Several.glb", [-1.0, 0.0, -1.0, 3.0, 2.0, 1.0]),
        ("Separate.gltf", cube),
        ("notepad.GLTF", cube),
        ("Embedded.gltf", cube),
        ("Bare.glb", [-0.894, 0.0, -0.851, 0.894, 2.0, 0.851]),
        ("Skinned.glb", [-0.3, 0.0, -0.3, 0.3, 3.0, 0.3]),
    ];
    for (file, expected) in cases {
        let (bounds, warnings) = load(&mods, "mesh", file);
        let found = Vec::from_iter(
            bounds.split(' ').map(|millimetres| millimetres.parse::<f32>().unwrap() / 1000.0),
        );
        assert!(
            found.len() == 6 && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.002),
            "{file}: {bounds}"
        );
        assert_eq!(warnings, [""; 0]);
    }
}

#[test]
fn each_usual_kind_of_sound_file_is_read() {
    let mods = theatre::level("");
    for (format, bits, channels) in [(1, 8, 1), (1, 16, 2), (1, 24, 6), (3, 32, 1)] {
        mods.write("m/m_res/a.wav", wav(format, bits, channels, 4000));
        assert_eq!(load(&mods, "sound", "a.wav"), ("500 ms".into(), vec![]));
    }
    mods.write(
        "m/m_res/a.ogg",
        std::fs::read(root().join("mods/ringrace/ringrace_res/sounds/Chime.ogg")).unwrap(),
    );
    assert_eq!(load(&mods, "sound", "a.ogg"), ("800 ms".into(), vec![]));
}

#[test]
fn a_wav_file_with_wrong_lengths_plays_what_it_holds() {
    let (mods, whole) = (theatre::level(""), wav(1, 16, 1, 4000));
    let piped = |length: u32| {
        let mut bytes = whole.clone();
        [4, 40].into_iter().for_each(|at| bytes[at..at + 4].copy_from_slice(&length.to_le_bytes()));
        bytes
    };
    let short = whole[..whole.len() - 16].to_vec();
    for (bytes, length) in
        [(piped(0), 500), (piped(0x7fff_f000), 500), (piped(u32::MAX), 500), (short, 499)]
    {
        mods.resource("a.wav", bytes);
        assert_eq!(load(&mods, "sound", "a.wav"), (format!("{length} ms"), vec![]));
    }
}

#[test]
fn an_adpcm_wav_file_plays() {
    // IMA, mono, 8 kHz, in blocks of 256 bytes and 505 samples.
    let format = [0x11_u16, 1, 8000, 0, 4055, 0, 256, 4, 2, 505].map(u16::to_le_bytes).concat();
    let file =
        [b"RIFF\0\0\0\0WAVEfmt \x14\0\0\0", &format[..], b"data\0\x08\0\0", &[0; 2048]].concat();
    let mods = theatre::level("");
    assert_eq!(load(mods.resource("a.wav", file), "sound", "a.wav"), ("505 ms".into(), vec![]));
}

#[test]
fn ogg_files_that_were_joined_play_one_after_the_other() {
    let chime = std::fs::read(root().join("mods/ringrace/ringrace_res/sounds/Chime.ogg")).unwrap();
    let mods = theatre::level("");
    mods.resource("a.ogg", chime.repeat(3));
    assert_eq!(load(&mods, "sound", "a.ogg"), ("2400 ms".into(), vec![]));
}

#[test]
fn what_gltf_allows_loads_and_what_is_not_drawn_is_named() {
    type Change = fn(&mut Value);
    fn push(list: &mut Value, item: Value) -> usize {
        list.as_array_mut().unwrap().push(item);
        list.as_array().unwrap().len() - 1
    }
    let cases: [(Change, &str); 9] = [
        (|it| _ = push(&mut it["scenes"], json!({ "name": "Scene.001" })), ""),
        (|it| it.as_object_mut().unwrap().retain(|key, _| !key.starts_with("scene")), ""),
        (|it| it["extensionsRequired"] = json!(["KHR_mesh_quantization"]), ""),
        (|it| it["textures"] = json!([{}, {}, {}]), ""),
        (
            |it| {
                let count = it["accessors"][0]["count"].clone();
                let zeros = json!({ "componentType": 5126, "type": "VEC3", "count": count });
                let index = push(&mut it["accessors"], zeros);
                it["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": index }]);
                it["meshes"][0]["weights"] = json!([1]);
            },
            "",
        ),
        (
            |it| it["meshes"][0]["primitives"][0]["attributes"]["_HEAT"] = json!(0),
            "the attribute _HEAT",
        ),
        (
            |it| {
                let channel = json!({ "sampler": 0, "target": { "path": "pointer" } });
                let sampler = json!({ "input": 0, "output": 0 });
                it["animations"] = json!([{ "channels": [channel], "samplers": [sampler] }]);
                it["extensionsUsed"] = json!(["KHR_animation_pointer"]);
            },
            "KHR_animation_pointer",
        ),
        (
            |it| {
                _ = push(
                    &mut it["meshes"][0]["primitives"],
                    json!({ "attributes": { "POSITION": 0 }, "mode": 1 }),
                )
            },
            "points and lines",
        ),
        (
            |it| {
                it["cameras"] =
                    json!([{ "type": "perspective", "perspective": { "yfov": 1, "znear": 1 } }]);
                let light = json!({ "KHR_lights_punctual": { "light": 0 } });
                push(&mut it["nodes"], json!({ "camera": 0, "mesh": 0, "extensions": light }));
            },
            "cameras, lights, meshes outside its default scene",
        ),
    ];
    let mods = theatre::level("");
    for (change, expected) in cases {
        let mut file = serde_json::from_slice(&sample("Embedded.gltf")).unwrap();
        change(&mut file);
        let loaded = load(mods.resource("a.gltf", file.to_string()), "mesh", "a.gltf");
        assert_eq!(loaded, ("-1000 0 -1000 1000 2000 1000".into(), vec![]));
        let said = towbar_stage::passed_over_in_meshes(&resources(&mods), "m");
        let named = said.first().map_or("", |it| it.message().split_once("without: ").unwrap().1);
        assert_eq!(named, expected);
    }
}

#[test]
fn a_file_that_cannot_be_used_gives_a_placeholder_and_one_line() {
    let mods = theatre::level("");
    let changed = |pointer: &str, value: Value| {
        let mut file: Value = serde_json::from_slice(&sample("Embedded.gltf")).unwrap();
        let (outer, key) = pointer.rsplit_once('/').unwrap();
        file.pointer_mut(outer).unwrap()[key] = value;
        file.to_string().into_bytes()
    };
    let mut wide = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(5000, 1).write_to(&mut wide, image::ImageFormat::Png).unwrap();
    let (outside, secret) = (
        "is outside the packs",
        mods.write("secret.bin", sample("Separate.bin")).path("secret.bin"),
    );
    let cases = [
        ("mesh", sample("Several.glb")[..2000].to_vec(), "not a whole glTF 2 file"),
        ("mesh", b"version https://git-lfs.github.com/spec/v1".to_vec(), "not a whole glTF 2 file"),
        ("mesh", sample("Separate.gltf"), "there is no resource `m_res/Separate.bin`"),
        ("mesh", changed("/buffers/0/uri", json!("../../secret.bin")), outside),
        ("mesh", changed("/buffers/0/uri", json!("..%2F..%2Fsecret.bin")), outside),
        ("mesh", changed("/buffers/0/uri", json!(secret)), outside),
        ("mesh", changed("/buffers/0/uri", json!(format!("file://{}", secret.display()))), outside),
        ("mesh", changed("/accessors/0/count", json!(4_000_000_000_u64)), "more than 256 MiB"),
        ("mesh", changed("/materials", json!(vec![json!({}); 600_000])), "more than 256 MiB"),
        ("mesh", changed("/accessors/0/count", json!(1000)), "does not fit"),
        ("mesh", changed("/nodes/0/children", json!([0])), "more than 4096 nodes"),
        ("mesh", changed("/nodes/0/scale", json!([1e39, 1, 1])), ""),
        (
            "mesh",
            changed("/extensionsRequired", json!(["KHR_draco_mesh_compression"])),
            "without compression",
        ),
        ("texture", sample("colour grid é.png")[..100].to_vec(), "not a whole PNG or JPEG"),
        ("texture", wide.into_inner(), "5000 by 1 pixels"),
        ("sound", Vec::new(), "not a whole WAV or Ogg Vorbis"),
        ("sound", wav(1, 8, 1, (1 << 24) + 1), "more than 16777216 samples"),
        ("sound", [b"OggS", &[0; 24][..], b"OpusHead"].concat(), "it is Ogg Opus"),
    ];
    for (kind, bytes, cause) in cases {
        let (_, warnings) = load(mods.write("m/m_res/bad", bytes), kind, "bad");
        let start = format!("the {kind} `m_res/bad` has a placeholder: ");
        assert!(
            matches!(&warnings[..], [only] if only.starts_with(&start) && only.contains(cause)),
            "{cause}: {warnings:?}"
        );
    }
}

#[test]
fn a_mesh_whose_picture_is_missing_keeps_its_shape() {
    let mods = theatre::level("");
    mods.write("m/m_res/a.gltf", sample("Separate.gltf"))
        .write("m/m_res/Separate.bin", sample("Separate.bin"));
    let (bounds, warnings) = load(&mods, "mesh", "a.gltf");
    assert!(
        bounds.contains("2000")
            && warnings.len() == 1
            && warnings[0].contains("m_res/colour grid é.png"),
        "{warnings:?}"
    );
    assert!(checked(&mods).contains("the texture `colour"));
}

#[test]
fn a_model_with_no_mesh_is_logged_once_in_its_mods_name() {
    let model = r#"{"name": "It", "components": {"model": {"mesh": "m_res/Gone.glb"}}}"#;
    let mods = theatre::level(&[model; 3].join(","));
    let mut game = mods.start("m");
    let said = game.after(20).said_by("m");
    assert!(
        matches!(&said[..], [only] if only.contains("`m_res/Gone.glb` has a placeholder")),
        "{said:?}"
    );
    assert_eq!(game.describe_stage()["placeholders"], json!(["m_res/Gone.glb"]));
}

fn mesh_with(key: &str, value: Value) -> String {
    let mut file: Value = serde_json::from_slice(&sample("Embedded.gltf")).unwrap();
    file[key] = value;
    file.to_string()
}

#[test]
fn a_mesh_reads_only_so_many_files() {
    let buffers = json!(vec![json!({ "uri": "one", "byteLength": 1 }); 2048]);
    let mods = theatre::level("");
    mods.write("m/m_res/one", "1").write("m/m_res/a.gltf", mesh_with("buffers", buffers));
    assert!(checked(&mods).contains("more than 256 MiB"));
}

#[test]
fn only_the_first_of_a_meshs_errors_is_kept() {
    let nodes = json!([{ "children": vec![9; 1000] }]);
    let mods = theatre::level("");
    let (_, said) = load(mods.write("m/m_res/a", mesh_with("nodes", nodes)), "mesh", "a");
    assert_eq!(said[0].matches("out of bounds").count(), 1, "{said:?}");
}

#[test]
fn an_animation_with_an_endless_name_goes_by_its_number() {
    let clips = json!([{ "name": "x".repeat(257), "channels": [], "samplers": [] }]);
    let code = r#"#include <towbar.h>
        static tb_status tick(TB_UNUSED float dt) {
            stage_Mesh mesh; tb_List_str names;
            TB_TRY(stage_Mesh_load(tb_text("m_res/a.gltf"), &mesh));
            TB_TRY(stage_Mesh_animations(mesh, &names));
            tb_info("it has `%s`", names.data[0].data);
            return TB_OK;
        }
        TB_HOOK(core_Hook_client_tick, tick);"#;
    let mods = theatre::level("");
    mods.resource("a.gltf", mesh_with("animations", clips)).compiled("reader", code);
    mods.manifest("reader", r#""capabilities": ["draw"],"#);
    mods.start("m reader").after(1).says("it has `0`");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, failure_persistence: None, ..Default::default() })]

    /// A decoder's panic is caught, and reported as no more than damage.
    #[test]
    fn changed_digits_never_trip_the_mesh_decoder(
        name in prop::sample::select(&["Several.glb", "Skinned.glb", "Bare.glb"][..]),
        changes in prop::collection::vec((any::<prop::sample::Index>(), b'0'..=b'9'), 1..4),
    ) {
        let mut bytes = sample(name);
        let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        let digits = Vec::from_iter((20..end).filter(|&at| bytes[at].is_ascii_digit() && !bytes[at - 4..at].iter().all(u8::is_ascii_digit)));
        changes.into_iter().for_each(|(at, digit)| bytes[*at.get(&digits)] = digit);
        let mut resources = Resources::default();
        resources.add(&Arc::new(Pack::embedded("m_res", [("a.glb", &*bytes.leak())]).unwrap()), Some("m"));
        let problems = towbar_stage::check_media(&resources, "m");
        prop_assert!(problems.iter().all(|it| !it.message().ends_with("it is damaged")), "{problems:?}");
    }
}

/// The JSON of a `.glb`.
fn document_of(glb: &[u8]) -> Value {
    serde_json::from_slice(
        &glb[20..][..u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize],
    )
    .unwrap()
}

#[test]
fn a_mesh_that_is_written_anew_names_no_other_file_and_loads_as_it_did() {
    let mods = theatre::level("");
    for entry in root().join(BLENDER).read_dir().unwrap().map(Result::unwrap) {
        mods.manifest("m", "")
            .resource(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    for name in ["Bare.glb", "Embedded.gltf", "Separate.gltf", "Several.glb", "Skinned.glb"] {
        let plain = Decoded::plain_glb(&resources(&mods), &format!("m_res/{name}")).unwrap();
        assert!(
            !document_of(&plain.content).to_string().contains("uri") && plain.complaints.is_empty(),
            "{name}"
        );
        mods.resource("plain.glb", plain.content);
        assert_eq!(load(&mods, "mesh", "plain.glb"), load(&mods, "mesh", name), "{name}");
    }
}

#[test]
fn a_mesh_whose_animation_an_importer_would_resample_for_years_is_refused() {
    let times = "data:;base64,AAAAAAAkdEkAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=";
    let long = json!({
        "asset": { "version": "2.0" },
        "nodes": [{}],
        "buffers": [{ "uri": times, "byteLength": 32 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 32 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2 },
            { "bufferView": 0, "byteOffset": 8, "componentType": 5126, "type": "VEC3", "count": 2 },
        ],
        "animations": [{
            "samplers": [{ "input": 0, "output": 1 }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
        }],
    });
    let mods = theatre::level("");
    mods.manifest("m", "").resource("long.gltf", long.to_string());
    assert_eq!(checked(&mods), "");
    let refusal = Decoded::plain_glb(&resources(&mods), "m_res/long.gltf").unwrap_err();
    assert!(refusal.message().contains("more than 256 MiB"), "{refusal}");
}
