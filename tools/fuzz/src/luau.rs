//! Luau's source, and its `state` in a save. Both are read inside the sandbox.

use std::sync::LazyLock;

use arbitrary::Unstructured;
use rmpv::Value;
use tempfile::TempDir;
use towbar::catalog::Plan;
use towbar::catalog::sealed::MODS;
use towbar::{Host, LogEntry, Prepared, Side, TICK_SECONDS};

use crate::editing::at;
use crate::game::{MANIFEST, assert_game_has_no_fault, assert_is_text, bare_game, folder_of};
use crate::samples::files_named;

/// Each of these gives `state` other kinds of value.
const FILLINGS: [&str; 4] = [
    "state.list, state[1.5], state[true] = { 1, 'two', false, { 3 } }, 'half', vector.create(1, 2, 3)",
    "local shared = { buffer.fromstring('bytes') } state.own, state[shared] = state, shared",
    "state.big, state.turn = towbar.integer('9007199254740993'), towbar.quat.identity",
    "state.order, state.gone = towbar.map({ { 'z', 1 }, { 'a', {} } }), nil",
];

/// It walks all that it has loaded.
const READER: &str = "state.gone = true
    local function walk(it, seen)
        if type(it) ~= 'table' or seen[it] then return tostring(it) end
        seen[it] = true
        for key, value in it do walk(key, seen) walk(value, seen) end
    end
    return { server_tick = function() walk(state, {}) print('walked') end }";

/// Where a save of one mod has what its `save` gave.
const DATA: &str = "kept/0/data/1";

fn prepare(source: &[u8]) -> (Prepared<()>, TempDir) {
    static NONE: LazyLock<Prepared<()>> = LazyLock::new(|| bare_game(500_000, 16));
    let folder = folder_of(&[("m/mod.json", MANIFEST), ("m/m.luau", source)]);
    (NONE.next(&Plan::of_paths([folder.path().join("m")])), folder)
}

/// Starts, ticks and saves.
fn play(prepared: &Prepared<()>, save: Option<&[u8]>) -> (Vec<u8>, Vec<LogEntry>) {
    let mut host = Host::new(Side::Server, prepared);
    save.into_iter().for_each(|save| host.restore(save).unwrap());
    host.start(&mut ());
    host.tick(&mut (), TICK_SECONDS);
    let save = host.save(&mut ()).unwrap();
    assert_game_has_no_fault(&host);
    host.stop(&mut ());
    let log = host.take_log();
    log.iter().for_each(assert_is_text);
    (save, log)
}

/// Input is edits to a sample. A fuzzer sees no coverage in the sandbox, so whole texts would soon
/// shrink to a few bytes that are no UTF-8.
pub fn source(input: &[u8]) {
    let Ok(text) = edited(Unstructured::new(input)) else { return };
    let (prepared, _folder) = prepare(text.as_bytes());
    match prepared.mods()[0].skipped() {
        Some(refusal) => assert_is_text(refusal),
        None => drop(play(&prepared, Some(&play(&prepared, None).0))),
    }
}

fn fillers() -> impl Iterator<Item = Vec<u8>> {
    let script =
        |body| format!("state.gone = true return {{ server_tick = function() {body} end }}");
    FILLINGS.into_iter().map(script).map(String::into_bytes)
}

static SCRIPTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let all = files_named(".luau").into_iter().chain(fillers()).chain([READER.into()]);
    all.filter_map(|it| String::from_utf8(it).ok()).filter(|it| !it.is_empty()).collect()
});

fn words(text: &str) -> Vec<&str> {
    text.split_inclusive(|it: char| !it.is_alphanumeric()).collect()
}

/// Each edit replaces a few words with any text, or with words of a sample, which may be repeated to nest.
fn edited(mut choices: Unstructured<'_>) -> arbitrary::Result<String> {
    let mut text = choices.choose(&SCRIPTS)?.clone();
    for _ in 0..choices.int_in_range(1..=4)? {
        let (own, other) = (words(&text), words(choices.choose(&SCRIPTS)?));
        let (before, rest) = own.split_at(choices.choose_index(own.len())?);
        let after = rest.get(choices.int_in_range(0..=3)?..).unwrap_or_default();
        let borrowed = other[choices.choose_index(other.len())?..].iter().copied();
        let borrowed = String::from_iter(borrowed.take(choices.int_in_range(0..=12)?));
        let put = match choices.int_in_range(0..=7)? {
            0 => choices.arbitrary()?,
            1 => borrowed.repeat(choices.int_in_range(2..=1500)?),
            _ => borrowed,
        };
        text = [before.concat(), put, after.concat()].concat();
    }
    Ok(text)
}

static SAVES: LazyLock<Vec<Value>> = LazyLock::new(|| {
    fillers().map(|it| MODS.unpack(&play(&prepare(&it).0, None).0).unwrap()).collect()
});

/// Input is what the mod has saved.
pub fn state(input: &[u8]) {
    load_state(input);
}

/// Returns what the mod then logs.
pub fn load_state(data: &[u8]) -> Vec<LogEntry> {
    let (prepared, _folder) = prepare(READER.as_bytes());
    let mut tree = SAVES[0].clone();
    *at(&mut tree, DATA).unwrap() = data.into();
    play(&prepared, Some(&MODS.pack(&tree).unwrap())).1
}

pub fn states() -> Vec<Vec<u8>> {
    let data = |mut tree| at(&mut tree, DATA).unwrap().as_slice().unwrap().to_vec();
    SAVES.iter().cloned().map(data).collect()
}
