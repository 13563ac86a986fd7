//! A mod's small files that stand for a great deal, in a command that may use only a little memory.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use towbar_fixtures::ModFolder;
use zip::write::SimpleFileOptions;

use crate::oversized::{PLAY, assert_refused, capped};
use crate::support::Scratch;

fn zipped<'a>(entries: impl IntoIterator<Item = (String, &'a [u8])>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        let stored =
            SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        zip.start_file(name, stored).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The last entry of a zip then says that it unpacks to this size.
fn claiming(mut zip: Vec<u8>, size: u32) -> Vec<u8> {
    let record = zip.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
    zip[record + 24..][..4].copy_from_slice(&size.to_le_bytes());
    zip
}

#[test]
fn packs_are_limited_one_by_one_and_together() {
    let empty_files = |count| zipped((0..count).map(|number: u32| (number.to_string(), &[][..])));
    for (pack, copies, cause) in [
        (zipped([("x".repeat(1021), &[][..])]), 1, "more than 1020 bytes"),
        (claiming(zipped([("a".into(), &[0; 2000][..])]), 0), 1, "far larger packed"),
        (empty_files(1), 257, "more than 256 packs"),
        (empty_files(1000), 101, "more than 100000 entries"),
    ] {
        let scratch = Scratch::with_level("");
        (0..copies).for_each(|number| _ = scratch.write(&format!("m/p{number}.bp4"), &pack));
        assert_refused(&scratch, "check m", cause);
    }
    let whole = zipped([("mod.json".into(), &br#"{"version": "1"}"#[..]), ("a.bp4".into(), b"")]);
    let scratch = Scratch::new();
    assert_refused(scratch.write("m.zip", claiming(whole, 513 << 20)), "check m.zip", "unzipped");
}

#[test]
fn text_that_is_parsed_into_far_more_is_refused_unparsed() {
    let nested = format!("{}{},", "[".repeat(100), "]".repeat(100));
    for (name, text, cause) in [
        ("m/m_res/levels/L.scene", format!("[{}]", nested.repeat(40_000)), "3000000 values"),
        ("m/m.wat", format!("(module {})", "(func)".repeat(1_000_000)), "4 MiB"),
    ] {
        assert_refused(Scratch::with_level("").write(name, text), PLAY, cause);
    }
}

#[test]
fn a_patch_of_many_fields_under_a_long_key_is_listed() {
    let fields = Value::from_iter((0..20_000).map(|number| (number.to_string(), 0)));
    let patch = json!({ "components": { "k".repeat(200_000): fields } });
    let scratch = Scratch::with_level("");
    scratch.resource("patches/x.patch", patch.to_string());
    capped(&scratch, 1, "mods install m").expect(0);
    capped(&scratch, 1, "mods list").expect(0).says("1.0");
}

#[test]
fn a_blueprint_is_refused_before_its_components_or_links_take_long() {
    let many = Value::from_iter((0..257).map(|number| (format!("other.c{number}"), json!({}))));
    let scratch = Scratch::with_level("");
    scratch.manifest("m", r#""optional_dependencies": {"other": "*"},"#);
    scratch.resource("blueprints/A.blueprint", json!({ "components": many }).to_string());
    assert_refused(&scratch, PLAY, "at most 256 components");

    let loose = vec![json!({ "signal": "a", "target": "Nobody", "handler": "log" }); 64];
    let inmost = json!({ "entities": vec![json!({ "name": "A", "connections": loose }); 20] });
    let placing =
        |depth| json!({ "name": "x".repeat(256), "scene": format!("m_res/{depth}.scene") });
    let scratch = Scratch::with_level(&placing(29).to_string());
    scratch.resource("0.scene", inmost.to_string());
    for depth in 1..30 {
        let text = json!({ "entities": [placing(depth - 1)] }).to_string();
        scratch.resource(&format!("{depth}.scene"), &text);
    }
    assert_refused(&scratch, PLAY, "512 MiB");
}

#[test]
fn a_mod_provides_only_so_many_functions() {
    let export = |number| format!(r#"(export "m.s_f{number}#0000abcdUZSiE" (func $any))"#);
    let module =
        format!("(memory 1) (func $any (param i32)) {}", String::from_iter((0..1001).map(export)));
    assert_refused(Scratch::with_level("").wat("m", &module), PLAY, "over 1000 functions");
}

#[test]
fn a_huge_line_is_cut_before_it_is_decoded_and_a_huge_answer_is_refused() {
    let module = r#"(module (import "core" "log.info" (func $info (param i32 i32)))
        (import "core" "abi.answer" (func $answer (param i32 i32))) (memory 4200)
        (func (export "start") (memory.fill (i32.const 0) (i32.const 255) (i32.const 270000000))
          (call $info (i32.const 0) (i32.const 270000000))
          (call $answer (i32.const 0) (i32.const 270000000))))"#;
    let scratch = Scratch::with_level("");
    scratch.manifest("m", r#""sides": ["server"], "limits": {"memory_mib": 300},"#);
    let ran = capped(scratch.write("m/m.wat", module), 1, &format!("{PLAY} --runtime wamr"));
    ran.expect(1).says("\u{fffd}…").says("at most 256 MiB");
}
