//! Meshes, pictures and sounds, as tools export them and as they get damaged.

use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Value, json};
use towbar::catalog::{Pack, Resources};
use xtask::shell::root;

use crate::support::{Scratch, texts};

const BLENDER: &str = "tools/cli/tests/mods/gallery/gallery_res/blender";

pub fn sample(name: &str) -> Vec<u8> {
    std::fs::read(root().join(BLENDER).join(name)).unwrap()
}

/// Has the gallery load a file of the mod `m`. Returns what it found, and the warnings before that.
pub fn load(scratch: &Scratch, kind: &str, file: &str) -> (String, Vec<String>) {
    scratch.gallery("gallery", &format!("{kind} m_res/{file}")).manifest("m", "");
    let report = scratch.towbar("run m gallery --ticks 5 --json").expect(0).json();
    let mut lines = Vec::from_iter(texts(&report, "gallery").into_iter().map(String::from));
    (lines.pop().unwrap(), lines)
}

fn wav(format: u16, bits: u16, channels: u16, frames: u32) -> Vec<u8> {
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
    [header.concat(), rest.concat(), vec![1; size.min(1 << 20) as usize]].concat()
}

#[test]
fn what_blender_exports_has_its_size_and_place() {
    let scratch = Scratch::new();
    for entry in root().join(BLENDER).read_dir().unwrap().flatten() {
        scratch.write(
            &format!("m/m_res/{}", entry.file_name().display()),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    let notepad = String::from_utf8(sample("Separate.gltf")).unwrap().replace('\n', "\r\n");
    scratch.write("m/m_res/Notepad.gltf", format!("\u{feff}{notepad}"));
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
        let (bounds, warnings) = load(&scratch, "mesh", file);
        let found = Vec::from_iter(
            bounds.split(['(', ',', ')']).filter_map(|it| it.trim().parse::<f32>().ok()),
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
    let scratch = Scratch::new();
    for (format, bits, channels) in [(1, 8, 1), (1, 16, 2), (1, 24, 6), (3, 32, 1)] {
        scratch.write("m/m_res/a.wav", wav(format, bits, channels, 4000));
        assert_eq!(load(&scratch, "sound", "a.wav"), ("0.5 s".into(), vec![]));
    }
    scratch.write(
        "m/m_res/a.ogg",
        std::fs::read(root().join("mods/ringrace/ringrace_res/sounds/Chime.ogg")).unwrap(),
    );
    assert_eq!(load(&scratch, "sound", "a.ogg"), ("0.8 s".into(), vec![]));
}

#[test]
fn a_file_that_cannot_be_used_gives_a_placeholder_and_one_line() {
    let scratch = Scratch::new();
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
        scratch.write("secret.bin", sample("Separate.bin")).path("secret.bin"),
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
        ("sound", wav(1, 16, 1, 1 << 25), "more than 16777216 samples"),
    ];
    for (kind, bytes, cause) in cases {
        let (_, warnings) = load(scratch.write("m/m_res/bad", bytes), kind, "bad");
        let start = format!("the {kind} `m_res/bad` has a placeholder: ");
        assert!(
            matches!(&warnings[..], [only] if only.starts_with(&start) && only.contains(cause)),
            "{cause}: {warnings:?}"
        );
    }
}

#[test]
fn a_mesh_whose_picture_is_missing_keeps_its_shape() {
    let scratch = Scratch::new();
    scratch
        .write("m/m_res/a.gltf", sample("Separate.gltf"))
        .write("m/m_res/Separate.bin", sample("Separate.bin"));
    let (bounds, warnings) = load(&scratch, "mesh", "a.gltf");
    assert!(
        bounds.contains("2.0")
            && warnings.len() == 1
            && warnings[0].contains("m_res/colour grid é.png"),
        "{warnings:?}"
    );
    scratch.towbar("check m").expect(0).says("warning: m: the texture `colour");
}

#[test]
fn a_model_with_no_mesh_is_logged_once_in_its_mods_name() {
    let model = r#"{"name": "It", "components": {"model": {"mesh": "m_res/Gone.glb"}}}"#;
    let report =
        Scratch::with_level(&[model; 3].join(",")).run_level("--ticks 20").expect(0).json();
    assert!(
        matches!(texts(&report, "m")[..], [only] if only.contains("`m_res/Gone.glb` has a placeholder")),
        "{}",
        report["log"]
    );
    assert_eq!(report["stage"]["placeholders"], json!(["m_res/Gone.glb"]));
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
