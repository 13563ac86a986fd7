//! Manifests as people type and save them.

use towbar_catalog::{JsonFile, Manifest, Problem, Version, VersionRange};

fn read(bytes: impl AsRef<[u8]>) -> Result<Manifest, Problem> {
    Manifest::read(JsonFile::parse("mod.json", bytes.as_ref())?, "folder")
}

#[test]
fn only_the_version_is_required() {
    let manifest = read(r#"{"version": "1"}"#).unwrap();
    assert_eq!((&*manifest.id, &*manifest.name), ("folder", "folder"));
    assert_eq!((manifest.env_version, manifest.sides.len()), (1, 2));
}

#[test]
fn traction_points_older_shape_loads() {
    let manifest =
        read(r#"{"name": "Old", "author": "A", "version": "0.3", "sdk_version": 4}"#).unwrap();
    assert_eq!((&*manifest.id, manifest.env_version), ("folder", 4));
    assert_eq!(manifest.unknown_keys(), []);
}

#[test]
fn every_way_of_saving_gives_the_same_manifest() {
    let text = "// mine\n{\n  \"name\": \"Größe\", /* why */\n  \"version\": \"1.2\",\n}\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    let saved: [Vec<u8>; 6] = [
        text.into(),
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in saved {
        let manifest = read(bytes).unwrap();
        assert_eq!((&*manifest.name, &*manifest.version.to_string()), ("Größe", "1.2"));
    }
}

#[test]
fn a_bare_number_is_the_version_as_it_was_typed() {
    assert_eq!(read(r#"{"version": 1.10}"#).unwrap().version.to_string(), "1.10");
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let cases: [(&[u8], &str); 10] = [
        (b"", "the file is empty"),
        (b"{\"version\": \"1\",\n \"name\": \"Gr\xf6\xdfe\"}", "not UTF-8 (mod.json:2:13)"),
        ("{“version”: 1}".as_bytes(), "use straight quotes"),
        (br#"{"version": "1", "version": "2"}"#, "`version` is given twice (mod.json:1:18)"),
        (br#"{"verison": "1"}"#, "rename `verison` to `version`"),
        (br#"{"version": "one"}"#, "`one` is not a version like 1.0 or 2.1.3-beta (mod.json:1:13)"),
        (br#"{"version": "1", "dependencies": {"a": "newest"}}"#, "`newest` is not a range"),
        (br#"{"version": "1", "sides": ["both"]}"#, "unknown variant `both`"),
        (br#"{"version": "1", "id": "a/../up"}"#, "holds `/`"),
        (br#"{"version": "1", "env_version": 1.5}"#, "must be a whole number"),
    ];
    for (bytes, expected) in cases {
        let summary = read(bytes).unwrap_err().summary();
        assert!(summary.contains(expected), "{summary}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    assert!(read("[".repeat(1 << 20)).unwrap_err().message().contains("not valid JSON"));
}

#[test]
fn versions_compare_as_numbers() {
    let version = |text: &str| text.parse::<Version>().unwrap();
    assert!(
        ["0.9", "1.0-beta", "1", "1.2", "1.10"].map(version).is_sorted_by(|one, other| one < other)
    );
    assert_eq!(version("1"), version("1.0.0"));
    let cases = [
        (">=1.2", "1.10", true),
        (">=1.2", "1.1", false),
        ("*", "2.0-beta", true),
        ("1.2", "2", false),
        ("1.2", "1.9-rc.1", true),
        ("1.2", "1.2-rc.1", false),
        (">=1.2", "1.2.5-beta", true),
        (">=1.2", "1.2-beta", false),
        (">=1.2-beta.2", "1.2.0-beta.10", true),
        (">=1.2-beta.2", "1.2-alpha", false),
        ("^1-rc", "1.4", true),
        (">1.2", "1.2.1", true),
        ("=1.2", "1.2.1", false),
        (">= v1.2 < 2", "1.99", true),
        (">=1.2, <2", "2.0-beta", false),
        ("<2.0-rc", "2.0-beta", true),
        ("~1.2", "1.3", false),
        ("1.x", "1.7", true),
        ("1.2.*", "1.3", false),
    ];
    for (range, candidate, fits) in cases {
        assert_eq!(
            range.parse::<VersionRange>().unwrap().contains(&version(candidate)),
            fits,
            "{range}"
        );
    }
}

#[test]
fn a_list_past_the_limit_is_refused() {
    let needing = |count: usize| {
        let all = Vec::from_iter((0..count).map(|id| format!(r#""m{id}": 1.10"#))).join(",");
        read(format!(r#"{{"version": "1", "dependencies": {{{all}}}}}"#))
    };
    assert_eq!(needing(2048).unwrap().dependencies[2047].1.to_string(), "1.10");
    assert!(needing(2049).unwrap_err().message().contains("more than 2048"));
    let choices = Vec::from_iter((0..2049).map(|it| it.to_string()));
    let setting = format!(r#"{{"c": {{"type": "choice", "choices": {choices:?}}}}}"#);
    let refusal = read(format!(r#"{{"version": "1", "settings": {setting}}}"#)).unwrap_err();
    assert_eq!(refusal.message(), "the setting `c` has more than 2048 choices");
}

#[test]
fn what_is_no_range_is_refused() {
    for range in ["", ">=", "=>1", "1 - 2", "1 || 2", "1.2.3.4.5", "<>1", "latest", "1,5"] {
        assert!(range.parse::<VersionRange>().is_err(), "{range}");
    }
}
