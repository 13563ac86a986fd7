//! Fingerprints, and what does not change the output.

use std::fs;

use sha2::{Digest, Sha256};
use towbar_codegen::Idl;

fn fingerprint(declarations: &str) -> u32 {
    let idl = Idl::parse("a.idl", &format!("api a 1; {declarations}")).unwrap();
    idl.describe().functions.iter().find(|function| function.name == "m.f").unwrap().fingerprint
}

const BASE: &str =
    "enum E { a } record R { x: f32, e: E } module m { fn f(r: R, run: fn(n: u8)) -> u8; }";

#[test]
fn a_fingerprint_is_the_documented_hash() {
    let record = hex::encode(Sha256::digest("x:f32,e:enum a.E"));
    let hash = Sha256::digest(format!("fn(record {record},fn(u8))->u8"));
    assert_eq!(fingerprint(BASE).to_be_bytes(), hash[..4]);
}

#[test]
fn only_types_are_in_a_fingerprint() {
    let same = [
        ("{ a }", "{ z, a, b }"),
        ("r: R", "other: R"),
        ("n: u8", "count: u8"),
        ("fn f", "fn first(); /// Docs.\n @server @cost(5) fn f"),
        ("-> u8", "-> result<u8>"),
    ];
    for (old, new) in same {
        assert_eq!(fingerprint(&BASE.replace(old, new)), fingerprint(BASE), "{new}");
    }
    let different = [
        ("x: f32", "y: f32"),
        ("x: f32, e: E", "e: E, x: f32"),
        ("n: u8", "n: i8"),
        ("fn f", "@scoped fn f"),
        ("-> u8", "-> u16"),
    ];
    for (old, new) in different {
        assert_ne!(fingerprint(&BASE.replace(old, new)), fingerprint(BASE), "{new}");
    }
}

#[test]
fn how_and_where_a_file_is_saved_does_not_change_the_output() {
    let text = include_str!("../../idl/sandbox.idl");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 3] =
        [format!("\u{feff}{text}").into(), text.replace('\n', "\r\n").into(), utf16];
    let clean = Idl::load("../idl/sandbox.idl").unwrap().generate();
    for bytes in saved {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("renamed.idl"), bytes).unwrap();
        assert!(Idl::load(folder.path().join("renamed.idl")).unwrap().generate() == clean);
    }
}
