//! The files that authors write: IDL files, manifests, translations, sound graphs, `game.json` and scenes.

use std::sync::LazyLock;

use arbitrary::Unstructured;
use towbar::catalog::{
    Catalog, Commands, JsonEditor, JsonFile, Manifest, Phrase, Plan, Translations, check_languages,
    limits,
};
use towbar_build::GameInfo;
use towbar_codegen::Idl;
use towbar_harness::{Session, Setup};
use towbar_stage::Decoded;
use towbar_stage::synth::{Controls, Synth, Workload};

use crate::editing::edited_json;
use crate::game::{MANIFEST, assert_is_text, folder_of, play_on, prepare, resources_in};
use crate::samples::{files_named, released};

pub fn idl(input: &[u8]) {
    match Idl::parse("fuzzed.idl", &String::from_utf8_lossy(input)) {
        Ok(idl) => {
            assert!(idl.diff(&idl).is_empty());
            idl.generate().iter().for_each(|(_, text)| assert_is_text(&text));
        }
        Err(errors) => assert_is_text(&errors),
    }
}

pub fn manifest(input: &[u8]) {
    let read = JsonFile::parse("mod.json", input).and_then(|file| {
        if let Ok(mut editor) = JsonEditor::new(&file) {
            let changed = serde_json::json!({ "inside": file.value() });
            editor.set(changed.clone());
            let again = JsonFile::parse("mod.json", editor.text().as_bytes());
            again.into_iter().for_each(|it| assert_eq!(it.into_value(), changed));
        }
        Manifest::read(file, "folder")
    });
    match read {
        Ok(manifest) => {
            manifest.unknown_keys().iter().for_each(assert_is_text);
            type_into_console(&manifest);
        }
        Err(problem) => assert_is_text(&problem),
    }
}

/// Each line of its description is typed, and each of its commands' names.
fn type_into_console(manifest: &Manifest) {
    let commands = Commands::of([manifest], true);
    let lines = manifest.description.iter().flat_map(|it| it.lines());
    for line in lines.chain(manifest.commands.iter().map(|it| &*it.name)).take(20) {
        let completed = commands.complete(line).into_iter().map(|it| it.line);
        for line in completed.chain([line.to_owned()]) {
            commands.read(&line).err().iter().for_each(assert_is_text);
        }
    }
}

/// Each word that may be a key is asked for, with that word as each value.
pub fn language(input: &[u8]) {
    let folder = folder_of(&[("m_res/languages/pl.ftl", input)]);
    let resources = resources_in(folder.path());
    check_languages(&resources, "m").iter().for_each(assert_is_text);
    let (translations, text) = (Translations::new(&resources, &[]), String::from_utf8_lossy(input));
    let names = Vec::from_iter(
        text.split('$').filter_map(|it| it.split([' ', '}', ',', ')']).next()).take(8),
    );
    for (key, number) in text.lines().filter_map(|it| it.split([' ', '=']).next()).zip(-2..60) {
        let Ok(phrase) = Phrase::new("m", key) else { continue };
        let phrase = names.iter().fold(phrase, |it, name| it.with(name, 1.7_f64.powi(number * 3)));
        let words = translations.translate(&phrase.to_text().unwrap_or_default()).len();
        assert!(words <= limits::MESSAGE_BYTES);
    }
    translations.translate(&text);
}

/// A graph that is accepted is played for a moment.
pub fn sound(input: &[u8]) {
    let folder = folder_of(&[("m_res/A.sound", input)]);
    let resources = resources_in(folder.path());
    towbar_stage::check_media(&resources, "m").iter().for_each(assert_is_text);
    let Some(graph) =
        Decoded::audio(&resources, "m_res/A.sound").ok().and_then(|it| it.content.graph)
    else {
        return;
    };
    let mut samples = [0.0; 512];
    Synth::start(&graph, 1, &Workload::default()).unwrap().render(
        &Controls::of(&graph),
        48_000.0,
        &mut samples,
    );
    assert!(samples.iter().all(|it| it.is_finite()));
}

/// It lies beside an IDL file, a list of names and a pack.
pub fn game(input: &[u8]) {
    let folder = folder_of(&[
        ("game.json", input),
        ("pond.idl", b"api pond 1;"),
        ("names.txt", b"maps/1.map"),
        ("pond_res/a.txt", b""),
    ]);
    match GameInfo::load(folder.path()) {
        Ok(game) => drop((game.launcher(), game.checker())),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
    let mut catalog = Catalog::open(folder.path().join("home")).unwrap();
    let read = JsonFile::parse("game.json", input)
        .and_then(|file| catalog.read_game_file(&file, folder.path()));
    read.err().iter().chain(catalog.listing().notices()).for_each(assert_is_text);
}

pub fn games() -> Vec<Vec<u8>> {
    let whole = serde_json::json!({
        "id": "pond", "idl": ["pond.idl"], "launch": ["pond", "-q"], "unattended": ["-u"], "sdk": false,
        "packs": "pond_res", "files": "names.txt", "patience": 1.5, "folders": ["more"], "examples": "pond_res",
        "sources": [{ "name": "shop", "url": "pond_res", "key": "A".repeat(56) }],
    });
    let with_pond = |text: Vec<u8>| {
        let mut game = JsonFile::parse("game.json", &text).ok()?.into_value();
        *game.get_mut("idl")? = "pond.idl".into();
        Some(game)
    };
    let games = files_named("game.json").into_iter().filter_map(with_pond).chain([whole]);
    games.map(|it| it.to_string().into()).collect()
}

/// Where a file of each kind goes in the mod.
const PLACES: [(&str, &str); 6] = [
    (".scene", "m/m_res/Part.scene"),
    (".blueprint", "m/m_res/blueprints/Part.blueprint"),
    (".actions", "m/m_res/Part.actions"),
    (".asset", "m/m_res/Part.asset"),
    (".animation", "m/m_res/Part.animation"),
    (".patch", "m/m_res/patches/m_res/Level.scene.patch"),
];

static SAMPLES: LazyLock<[Vec<Vec<u8>>; 6]> = LazyLock::new(|| PLACES.map(|it| files_named(it.0)));

/// The first byte chooses a kind of file, and whether the rest is its text or edits to a sample.
pub fn scene(input: &[u8]) {
    let Some((&first, rest)) = input.split_first() else { return };
    let kind = usize::from(first) % PLACES.len();
    let edited = (first >= 128).then(|| edited(&SAMPLES[kind], rest)).flatten();
    let level = match kind {
        1 => br#"{"entities": [{"name": "Part", "blueprint": "Part"}]}"#,
        4 | 5 => &br#"{"entities": [{"name": "Part", "components": {"animator": {"animation": "m_res/Part.animation"}}}]}"#[..],
        _ => &b"{\"entities\": []}"[..],
    };
    let folder = folder_of(&[
        ("m/mod.json", MANIFEST),
        ("m/m_res/Level.scene", level),
        (PLACES[kind].1, edited.as_deref().unwrap_or(rest)),
    ]);
    let mods = [released("doors"), folder.path().join("m")];
    let mut setup = Setup::default();
    setup.level = Some(if kind == 0 { "m_res/Part.scene" } else { "m_res/Level.scene" }.into());
    Session::start(&prepare(&Plan::of_paths(mods)), &setup).into_iter().for_each(play_on);
}

fn edited(samples: &[Vec<u8>], input: &[u8]) -> Option<Vec<u8>> {
    let mut choices = Unstructured::new(input);
    edited_json(choices.choose(samples).ok()?, choices)
}

pub fn scenes() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (kind, samples) in (0..).zip(&*SAMPLES) {
        for ((number, sample), noise) in (0..).zip(samples).zip(crate::samples::noise(16)) {
            seeds.extend([
                [&[kind][..], sample].concat(),
                [vec![kind + 128, number], noise].concat(),
            ]);
        }
    }
    seeds
}
