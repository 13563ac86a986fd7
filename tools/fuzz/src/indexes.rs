//! What a source serves: its root, the signature of that and its parts. Also the keys.

use std::fs;
use std::sync::LazyLock;

use minisign::{KeyAlgorithm, KeyPair};
use towbar::catalog::{Catalog, Edit, JsonFile, Progress, Source};
use towbar_index::{SigningKey, Sources};

use crate::game::{assert_is_text, folder_of};
use crate::samples::{files_named, root as checkout};

/// A home with the sample's parts, and this root and signature, is refreshed. Returns whether it has taken them.
fn is_accepted(root: &[u8], signature: &[u8], key: &str) -> bool {
    static PARTS: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
        let names = checkout().join(SAMPLE).join("site/parts").read_dir().unwrap().flatten();
        let paths = names.map(|it| format!("site/parts/{}", it.file_name().display()));
        paths.map(|path| (path.clone(), sample(&path))).collect()
    });
    let parts = PARTS.iter().map(|(path, bytes)| (&**path, &**bytes));
    let own = [("site/index.json", root), ("site/index.json.minisig", signature)];
    let folder = folder_of(&Vec::from_iter(parts.chain(own)));
    let source = Source::new("shop", "site", key, folder.path());
    let Ok(source) = source.inspect_err(assert_is_text) else { return false };
    let mut catalog = Catalog::open(folder.path().join("home")).unwrap();
    catalog.apply(Edit::AddSource(source)).unwrap();
    let sources = Sources::refresh(catalog.listing(), &Progress::default());
    assert!(sources.are_of(catalog.listing()), "its thread has panicked");
    let is_accepted = sources.problems().inspect(assert_is_text).count() == 0;
    assert_eq!(catalog.home().join("sources").exists(), is_accepted);
    let found = |sources: &Sources| sources.search("", None).len();
    assert_eq!(found(&Sources::open(catalog.listing())), found(&sources));
    is_accepted
}

const SAMPLE: &str = "tools/cli/tests/released/index-1";

fn sample(path: &str) -> Vec<u8> {
    fs::read(checkout().join(SAMPLE).join(path)).unwrap()
}

static KEYS: LazyLock<KeyPair> =
    LazyLock::new(|| KeyPair::generate_unencrypted_keypair(KeyAlgorithm::Ed25519).unwrap());

/// Input is a root, which is signed so that it is read.
pub fn root(input: &[u8]) {
    let signature = minisign::sign(None, &KEYS.sk, input, None, None).unwrap().into_string();
    is_accepted(input, signature.as_bytes(), &KEYS.pk.to_base64());
}

pub fn roots() -> Vec<Vec<u8>> {
    vec![sample("site/index.json")]
}

/// The same bytes are tried as a signature, as a public key and as a secret one.
pub fn key(input: &[u8]) {
    let (root, text) = (sample("site/index.json"), String::from_utf8_lossy(input));
    let public = String::from_utf8(sample("key.pub")).unwrap();
    let is_its_signature = is_accepted(&root, input, &public);
    assert!(is_its_signature || input != sample("site/index.json.minisig"));
    assert!(!is_its_signature || !is_accepted(&[&root[..], b" "].concat(), input, &public));
    is_accepted(&root, &sample("site/index.json.minisig"), &text);

    let folder = folder_of(&[("secret.key", input)]);
    match SigningKey::open(&folder.path().join("secret.key"), &folder.path().join("site"), None) {
        Ok(key) => assert_is_text(&key.public()),
        Err(problem) => assert_is_text(&problem),
    }
}

pub fn keys() -> Vec<Vec<u8>> {
    let secret = KEYS.sk.to_box(None).unwrap().into_string();
    vec![sample("site/index.json.minisig"), sample("key.pub"), secret.into()]
}

/// The same bytes are tried as a part of an index, and as a README.
pub fn part(input: &[u8]) {
    towbar_index::read_part(input).err().iter().for_each(assert_is_text);
    towbar_index::blocks(&String::from_utf8_lossy(input));
}

pub fn parts() -> Vec<Vec<u8>> {
    let part = |manifest: Vec<u8>| {
        let manifest = JsonFile::parse("mod.json", &manifest).ok()?.into_value();
        let release =
            serde_json::json!({ "manifest": manifest, "size": 1, "sha256": "0".repeat(64) });
        serde_json::to_vec(
            &serde_json::json!({ "mods": [{ "id": manifest["id"], "releases": [release] }] }),
        )
        .ok()
    };
    files_named("mod.json").into_iter().filter_map(part).chain(files_named("README.md")).collect()
}
