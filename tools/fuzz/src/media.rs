//! Meshes, sounds and fonts, and the colliders and levels that are made of meshes.

use std::sync::LazyLock;

use arbitrary::Unstructured;
use towbar::catalog::Plan;
use towbar_harness::{Session, Setup};
use towbar_stage::{Decoded, check_media, passed_over_in_meshes};

use crate::editing::edited_json;
use crate::game::{MANIFEST, assert_is_text, folder_of, play_on, prepare, resources_in};
use crate::samples::{files_named, noise};

const MESH: &str = "m_res/A.glb";

const COLLIDERS: &[u8] = br#"{"entities": [
    {"name": "A", "components": {"collider": {"shape": "mesh", "mesh": "m_res/A.glb"}}},
    {"name": "B", "components": {"collider": {"shape": "heightmap", "mesh": "m_res/A.glb"}}},
    {"name": "C", "components": {"body": {}, "collider": {"shape": "convex", "mesh": "m_res/A.glb"}}}]}"#;

static MESHES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| files_named(".glb"));

/// Input is a `.glb` file, or else edits to the JSON of a sample.
pub fn mesh(input: &[u8]) {
    let file = if input.starts_with(b"glTF") { Some(input.into()) } else { edited_mesh(input) };
    let Some(file) = file else { return };
    let folder = folder_of(&[
        ("m/mod.json", MANIFEST),
        ("m/m_res/A.glb", &file),
        ("m/m_res/Level.scene", COLLIDERS),
    ]);
    let resources = resources_in(&folder.path().join("m"));
    passed_over_in_meshes(&resources, "m").iter().for_each(assert_is_text);
    if let Err(problem) = Decoded::plain_glb(&resources, MESH) {
        return assert_is_text(&problem);
    }
    let prepared = prepare(&Plan::of_paths([folder.path().join("m")]));
    for level in [MESH, "m_res/Level.scene"] {
        let mut setup = Setup::default();
        setup.level = Some(level.into());
        Session::start(&prepared, &setup).into_iter().for_each(play_on);
    }
}

fn edited_mesh(input: &[u8]) -> Option<Vec<u8>> {
    let mut choices = Unstructured::new(input);
    let (header, rest) = choices.choose(&MESHES).ok()?.split_first_chunk::<20>()?;
    let length = u32::from_le_bytes(*header[12..].first_chunk()?);
    let (json, buffer) = rest.split_at_checked(length as usize)?;
    let mut json = edited_json(json, choices)?;
    json.resize(json.len().next_multiple_of(4), b' ');
    let [whole, part] =
        [header.len() + json.len() + buffer.len(), json.len()].map(|it| (it as u32).to_le_bytes());
    Some([&header[..8], &whole, &part, b"JSON", &json, buffer].concat())
}

pub fn meshes() -> Vec<Vec<u8>> {
    [MESHES.clone(), noise(16)].concat()
}

/// Input is a WAV or an Ogg file.
pub fn audio(input: &[u8]) {
    let folder = folder_of(&[("m_res/A.wav", input)]);
    match Decoded::audio(&resources_in(folder.path()), "m_res/A.wav") {
        Ok(Decoded { content, .. }) => {
            assert!(content.sample_rate > 0);
            assert!(content.frames.as_flattened().iter().all(|it| it.is_finite()));
        }
        Err(problem) => assert_is_text(&problem),
    }
}

pub fn recordings() -> Vec<Vec<u8>> {
    [files_named(".wav"), files_named(".ogg"), wavs().into()].concat()
}

/// With floats, Microsoft's ADPCM and IMA's.
fn wavs() -> [Vec<u8>; 3] {
    [(3, 4, 32), (2, 32, 4), (0x11, 32, 4)].map(|(tag, block, bits): (u16, u16, u16)| {
        let extra = match tag {
            2 => vec![32, 52, 7, 256, 0, 512, 65280, 0, 0, 192, 64, 240, 0, 460, 65328, 392, 65304],
            0x11 => vec![2, 57],
            _ => vec![0],
        };
        let format = [vec![tag, 1, 8000, 0, 8000, 0, block, bits], extra].concat();
        let format = Vec::from_iter(format.into_iter().flat_map(u16::to_le_bytes));
        let chunk =
            |name: &[u8], data: &[u8]| [name, &(data.len() as u32).to_le_bytes(), data].concat();
        chunk(
            b"RIFF",
            &[b"WAVE".into(), chunk(b"fmt ", &format), chunk(b"data", &[0; 64])].concat(),
        )
    })
}

/// Input is changes to a font, since a whole one is too large. Each is a place, how many of its bits
/// to drop, and a byte. Small places are in the tables' headers.
pub fn font(changes: &[u8]) {
    let mut font = epaint_default_fonts::UBUNTU_LIGHT.to_vec();
    for &[low, middle, high, shift, byte] in changes.as_chunks().0 {
        let place =
            (u32::from_le_bytes([low, middle, high, 0]) >> (shift % 24)) as usize % font.len();
        font[place] = byte;
    }
    let folder = folder_of(&[("m_res/fonts/A.ttf", &font)]);
    check_media(&resources_in(folder.path()), "m").iter().for_each(assert_is_text);
}
