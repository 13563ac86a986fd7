//! Comparing a player's mods with a server's, and fetching them from one that may lie.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use towbar_catalog::{Joining, ModFiles, Plan, Problem, Supply, sha256};

use crate::support::{Disk, says};

const MANIFEST: &str = r#"{"id": "m", "version": "1.0", "capabilities": ["hud", "draw"]}"#;
const CODE: &str = "(module\n)\n";

/// With a pack that takes a few parts.
fn serve(disk: &Disk) -> Supply {
    disk.write("server/m/mod.json", MANIFEST);
    disk.write("server/m/m.wat", CODE);
    disk.write("server/m/m.so", "native");
    disk.write(
        "server/m/m_res/noise",
        String::from_iter((0..20_000).map(|it: u32| sha256(&it.to_be_bytes()))),
    );
    Supply::new(Plan::of_paths([disk.path("server/m")]).entries(), None).unwrap()
}

fn join(disk: &Disk, lineup: &[u8]) -> Result<Joining, Problem> {
    let mut joining =
        Joining::new(disk.path("home"), "example.org:7461", &Plan::default(), lineup)?;
    joining.accept();
    Ok(joining)
}

/// Returns how many parts it took.
fn fetch(
    joining: &mut Joining,
    most: usize,
    mut answer: impl FnMut(&[u8]) -> Vec<u8>,
) -> Result<usize, Problem> {
    for parts in 0..most {
        let Some(request) = joining.request()? else { return Ok(parts) };
        joining.receive(&answer(&request))?;
    }
    Ok(most)
}

fn stored(disk: &Disk) -> Vec<String> {
    disk.files("home/store")
        .keys()
        .map(|it| it.file_name().unwrap().display().to_string())
        .collect()
}

#[test]
fn a_player_keeps_the_settings_that_are_their_own() {
    let (disk, values) = (Disk::new(), |json: Value| json.as_object().unwrap().clone());
    let plan_of = |folder: &str, version: &str, chosen: Value| {
        let settings = json!({
            "laps": { "type": "integer" },
            "horn": { "type": "key", "per_player": true },
            "motto": { "type": "text", "per_player": true },
        });
        disk.write(
            &format!("{folder}/m/mod.json"),
            json!({ "version": version, "settings": settings }).to_string(),
        );
        disk.write(&format!("{folder}/m/m.wat"), CODE);
        Plan::of_paths([disk.path(&format!("{folder}/m"))])
            .with_settings("m", &values(chosen))
            .unwrap()
    };
    let server =
        plan_of("server", "2.0", json!({ "laps": 5, "horn": "H", "motto": "the owner's" }));
    let supply = Supply::new(server.entries(), None).unwrap();
    assert!(!String::from_utf8_lossy(supply.lineup()).contains("owner"));
    let own = json!({ "laps": 1, "horn": "K", "motto": "mine" });
    for (player, expected) in [
        (plan_of("same", "2.0", own.clone()), json!({ "laps": 5, "horn": "K", "motto": "mine" })),
        (plan_of("older", "1.0", own), json!({ "laps": 5, "horn": "K" })),
        (Plan::default(), json!({ "laps": 5 })),
    ] {
        let mut joining =
            Joining::new(disk.path("home"), "example.org", &player, supply.lineup()).unwrap();
        joining.accept();
        fetch(&mut joining, 9, |request| supply.answer(request).unwrap()).unwrap();
        assert_eq!(joining.plan().unwrap().entries()[0].settings().chosen(), values(expected));
    }
}

#[test]
fn only_what_a_mod_means_is_compared() {
    let disk = Disk::new();
    let content = |name: &str, changes: &[(&str, &str)]| {
        let mut files = std::collections::BTreeMap::from([
            ("m/mod.json", MANIFEST),
            ("m/m.wat", CODE),
            ("m/m_res/a.txt", "a"),
        ]);
        files.extend(changes.iter().copied());
        files.iter().for_each(|(path, text)| _ = disk.write(&format!("{name}/{path}"), text));
        let zip = disk.zip(&format!("{name}/m.zip"), &Vec::from_iter(files));
        let [folder, zip] = [disk.path(&format!("{name}/m")), zip]
            .map(|it| ModFiles::open(&it).unwrap().content_sha256().unwrap());
        assert_eq!(folder, zip, "{name}");
        folder
    };
    let retyped = "\u{feff}{\r\n\t// Mine.\r\n\t\"capabilities\" : [ \"draw\", \"hud\", ],\r\n\t\"version\":\"1.0.0\"\r\n}";
    let plain = content("plain", &[]);
    assert_eq!(content("retyped", &[("m/mod.json", retyped), ("m/m.wat", "(module\r\n)")]), plain);
    assert_eq!(content("with others", &[("m/m.dll", "native"), ("m/README.md", "hello")]), plain);
    assert_ne!(content("code", &[("m/m.wat", "(module (memory 1))")]), plain);
    assert_ne!(content("entry", &[("m/m_res/a.txt", "b")]), plain);
    assert_ne!(content("more", &[("m/m_res/b.txt", "")]), plain);
    assert_ne!(content("capability", &[("m/mod.json", &MANIFEST.replace("hud", "spawn"))]), plain);
}

#[test]
fn the_same_version_with_other_content_is_told_apart_and_nothing_comes_without_consent() {
    let disk = Disk::new();
    let (supply, own) = (serve(&disk), disk.write("own/m/mod.json", MANIFEST).with_file_name(""));
    let mut joining =
        Joining::new(disk.path("home"), "a", &Plan::of_paths([own]), supply.lineup()).unwrap();
    let [server, client] = joining.differences()[0].builds();
    assert!(server != client && client.starts_with("1.0 (content "), "{server}, {client}");
    says(joining.request().unwrap_err(), "lacks: m");
    assert!(joining.plan().is_err() && joining.receive(b"unasked").is_err());
    joining.accept();

    let mut follow = |manifest: &str| {
        disk.write("server/m/mod.json", manifest);
        let next = Supply::new(Plan::of_paths([disk.path("server/m")]).entries(), Some(&supply));
        joining.follow(next.unwrap().lineup()).unwrap();
        joining.needs_consent()
    };
    assert_eq!(
        [follow(&MANIFEST.replace("1.0", "1.1")), follow(&MANIFEST.replace("hud", "spawn"))],
        [false, true]
    );
}

#[test]
fn a_broken_download_resumes_or_starts_again() {
    for is_spoilt in [false, true] {
        let disk = Disk::new();
        let supply = serve(&disk);
        let answer = |request: &[u8]| supply.answer(request).unwrap();
        fetch(&mut join(&disk, supply.lineup()).unwrap(), 2, answer).unwrap();
        assert!(stored(&disk).is_empty());
        for (path, mut bytes) in disk.files("home/cache/downloads") {
            bytes[100] ^= u8::from(is_spoilt);
            fs::write(disk.path("home/cache/downloads").join(path), bytes).unwrap();
        }
        // The server has restarted meanwhile.
        let mut joining = join(&disk, serve(&disk).lineup()).unwrap();
        assert_eq!(fetch(&mut joining, 99, answer).unwrap(), if is_spoilt { 4 } else { 1 });
        assert_eq!(joining.progress(), (supply.bytes(), supply.bytes()));
        assert_eq!(stored(&disk), ["m.wat", "m_res.bp4", "mod.json"]);
        assert!(joining.plan().unwrap().entries()[0].files().is_ok());
        assert!(
            disk.files("home/cache/downloads").is_empty()
                && disk.open().listing().rows().is_empty()
        );
    }
}

#[test]
fn what_is_not_as_offered_is_refused_and_leaves_nothing() {
    let disk = Disk::new();
    let honest = [("m/mod.json", MANIFEST), ("m/m.wat", CODE)];
    let plan = Plan::of_paths([disk.zip("m.zip", &honest)]);
    let lineup: Value =
        serde_json::from_slice(Supply::new(plan.entries(), None).unwrap().lineup()).unwrap();
    let refusal = |entries: &[(&str, &str)], pointer: &str, value: Value| {
        let (parcel, mut lineup) =
            (fs::read(disk.zip("sent.zip", entries)).unwrap(), lineup.clone());
        lineup["mods"][0]["needed"]["parcel"] =
            json!({ "sha256": sha256(&parcel), "bytes": parcel.len() });
        *lineup["mods"][0].pointer_mut(pointer).unwrap() = value;
        let joining = join(&disk, lineup.to_string().as_bytes());
        let refusal = joining.and_then(|mut it| fetch(&mut it, 9, |_| parcel.clone())).unwrap_err();
        assert_eq!(stored(&disk), [""; 0], "{refusal}");
        refusal
    };
    let with = |more| refusal(&[&honest[..], &[more]].concat(), "/id", json!("m"));
    says(with(("m/m.so", "native")), "a server may send only a manifest, wasm, scripts and packs");
    says(with(("m/../../outside", "")), "is refused");
    says(with(("m/m_res.bp4", "no pack")), "is refused");
    says(
        refusal(&[honest[0], ("m/m.wat", "(module (memory 1))")], "/id", json!("m")),
        "not the mod",
    );
    for (pointer, value, words) in [
        ("/needed/capabilities", json!(["hud"]), "not the mod that the server offered"),
        ("/version", json!("2.0"), "not the mod that the server offered"),
        ("/id", json!("other"), "not the mod that the server offered"),
        ("/id", json!("../m"), "an id"),
        ("/needed/content", json!("../../m"), "a hash of m is none"),
        ("/needed/parcel/sha256", json!(sha256(b"")), "it does not match its hash"),
        ("/needed/parcel/bytes", json!(9), "the wrong size"),
        ("/needed/parcel/bytes", json!(u64::MAX), "they take more than"),
    ] {
        says(refusal(&honest, pointer, value), words);
    }
}

/// Some bytes are replaced, and the end may be missing.
fn spoilt(bytes: &[u8], changes: &[(prop::sample::Index, u8)]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for (place, byte) in changes {
        *place.get_mut(&mut bytes) = *byte;
    }
    bytes.truncate(bytes.iter().position(|&it| it == b'~').unwrap_or(usize::MAX));
    bytes
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::with_cases(300) })]

    #[test]
    fn a_spoilt_lineup_request_or_part_never_stores_another_mod(
        which in 0..3,
        changes in prop::collection::vec((any::<prop::sample::Index>(), b' '..=b'~'), 1..3),
    ) {
        let disk = Disk::new();
        let plan = Plan::of_paths([disk.zip("m.zip", &[("m/mod.json", MANIFEST), ("m/m.wat", CODE)])]);
        let supply = Supply::new(plan.entries(), None).unwrap();
        let pass = |step, bytes: &[u8]| spoilt(bytes, if step == which { &changes } else { &[] });
        let answer = |request: &[u8]| supply.answer(&pass(1, request)).map_or(vec![0], |part| match which {
            2 => pass(2, &part),
            _ => part,
        });
        let joined = join(&disk, &pass(0, supply.lineup())).and_then(|mut it| fetch(&mut it, 9, answer));
        let code = disk.files("home/store").into_iter().find(|it| it.0.ends_with("m.wat")).map(|it| it.1);
        prop_assert_eq!(code, joined.is_ok_and(|parts| parts > 0).then(|| CODE.into()));
    }
}
