//! Small files of media that ask their decoders for much.

use std::io::Write;
use std::str::FromStr;

use serde_json::{Value, json};
use towbar_fixtures::{ModFolder, sample};

use crate::oversized::capped;
use crate::support::Scratch;

/// Numbers of so many bits each, from the lowest bit up.
fn packed(fields: &[(u32, usize)]) -> Vec<u8> {
    let bits = fields.iter().flat_map(|&(value, size)| (0..size).map(move |at| value >> at & 1));
    let byte = |bits: &[u32]| bits.iter().rfold(0, |byte, &bit| byte << 1 | bit as u8);
    Vec::from_iter(bits).chunks(8).map(byte).collect()
}

fn ogg_page(number: u32, flags: u8, position: u64, packets: &[&[u8]]) -> Vec<u8> {
    let lace = |it: &&[u8]| [vec![255; it.len() / 255], vec![(it.len() % 255) as u8]].concat();
    let laces = Vec::from_iter(packets.iter().flat_map(lace));
    let mut page = [&b"OggS\0"[..], &[flags], &position.to_le_bytes(), &[1, 0, 0, 0]].concat();
    page.extend([&number.to_le_bytes()[..], &[0; 4], &[laces.len() as u8], &laces].concat());
    page.extend(packets.concat());
    let shift = |sum: u32, _| (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7);
    let sum = page.iter().fold(0, |sum, &byte| (0..8).fold(sum ^ (u32::from(byte) << 24), shift));
    page[22..26].copy_from_slice(&sum.to_le_bytes());
    page
}

/// Silence, in pages of 20 blocks of 4,096 samples. Each page says at which sample it ends.
fn vorbis(huge_books: u32, page_ends: &[u64]) -> Vec<u8> {
    let small = [(0x56_4342, 24), (1, 16), (2, 24), (1, 1), (0, 5), (2, 2), (0, 4)];
    let lengths = [(0x56_4342, 24), (31, 16), (1 << 17, 24), (1, 1), (16, 5), (1 << 17, 18)];
    let vectors = [(1, 4), (0, 32), (0, 32), (0, 5), (1, 1)];
    let books = [&lengths[..], &vectors].concat().repeat(huge_books as usize);
    let floor = [(0, 28), (1, 16), (0, 7), (8, 4)];
    let residue_mapping_and_mode = [&[(0, 1); 209][..], &[(1, 1)]].concat();
    let setup = [&[(huge_books, 8)][..], &small, &books, &floor, &residue_mapping_and_mode];
    let setup = [&b"\x05vorbis"[..], &packed(&setup.concat())].concat();
    let identity = [&b"\x01vorbis\0\0\0\0\x01\x80\xbb"[..], &[0; 14], &[0xdd, 1]].concat();
    let mut file = ogg_page(0, 2, 0, &[&identity]);
    file.extend(ogg_page(1, 0, 0, &[b"\x03vorbis\0\0\0\0\0\0\0\0\x01", &setup]));
    for (&end, number) in page_ends.iter().zip(2..) {
        let flags = if number as usize == page_ends.len() + 1 { 4 } else { 0 };
        file.extend(ogg_page(number, flags, end, &[&[0_u8, 0][..]; 20]));
    }
    file
}

#[test]
fn a_sounds_codebooks_count_toward_its_size() {
    let scratch = Scratch::with_level("");
    scratch.write("m/m_res/a.ogg", vorbis(40, &[19 * 4096]));
    capped(&scratch, 1, "check m").expect(0).says("more than 256 MiB");
}

#[test]
fn a_mod_pays_for_the_samples_that_are_trimmed_away() {
    let fuel = |page_ends: &[u64]| {
        let scratch = Scratch::with_level("");
        scratch.write("m/m_res/a.ogg", vorbis(0, page_ends)).gallery("g", "sound m_res/a.ogg");
        let report = scratch.towbar("run m g --ticks 5 --json").expect(0).json();
        assert_eq!(report["stage"]["placeholders"], json!([]), "{}", report["log"]);
        report["mods"][1]["instances"]["client"]["fuel_used"].as_u64().unwrap()
    };
    let (one, three) = (fuel(&[19 * 4096]), fuel(&[19 * 4096; 3]));
    assert!(three >= one + 40 * 4096 * 4, "{one}, {three}");
}

#[test]
fn a_colour_profile_is_not_inflated() {
    let mut picture = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(1, 1).write_to(&mut picture, image::ImageFormat::Png).unwrap();
    let start = b"iCCPx\0\0".to_vec();
    let mut chunk = flate2::write::ZlibEncoder::new(start, flate2::Compression::new(2));
    (0..450).for_each(|_| chunk.write_all(&vec![0; 1 << 20]).unwrap());
    let (mut picture, chunk, mut sum) =
        (picture.into_inner(), chunk.finish().unwrap(), flate2::Crc::new());
    sum.update(&chunk);
    let whole = [&(chunk.len() as u32 - 4).to_be_bytes()[..], &chunk, &sum.sum().to_be_bytes()];
    picture.splice(33..33, whole.concat());
    let scratch = Scratch::with_level("");
    let ran = capped(scratch.write("m/m_res/a.png", picture), 1, "check m");
    assert!(!ran.expect(0).stderr.contains("placeholder"), "{}", ran.stderr);
}

fn mesh_with(key: &str, value: Value) -> String {
    let mut file: Value = serde_json::from_slice(&sample("Embedded.gltf")).unwrap();
    file[key] = value;
    file.to_string()
}

#[test]
fn a_meshs_placeholders_take_no_room() {
    let (mut file, count) = (Value::from_str(&mesh_with("samplers", json!([{}]))).unwrap(), 3000);
    let each = |item: &dyn Fn(usize) -> Value| Value::from_iter((0..count).map(item));
    let primitive = file["meshes"][0]["primitives"][0].clone();
    file["images"] = each(&|_| json!({ "uri": "data:," }));
    file["textures"] = each(&|index| json!({ "source": index }));
    file["materials"] = each(&|index| json!({ "emissiveTexture": { "index": index } }));
    file["meshes"][0]["primitives"] =
        each(&|index| json!({ "attributes": primitive["attributes"], "material": index }));
    let scratch = Scratch::with_level(&String::from_iter((0..10).map(|number| {
        format!(r#"{{"name": "A", "components": {{"model": {{"mesh": "m_res/{number}.gltf"}}}}}},"#)
    })));
    (0..10).for_each(|number| _ = scratch.resource(&format!("{number}.gltf"), file.to_string()));
    capped(&scratch, 1, "run m --level m_res/levels/L.scene --ticks 1")
        .expect(0)
        .says("the texture");
}
