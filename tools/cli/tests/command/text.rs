//! Wherever a mod can put text, no command lets it steer the terminal or pass for a line.

use towbar_fixtures::ModFolder;

use crate::support::Scratch;

/// It clears the screen, starts a line, and turns the rest around.
const HOSTILE: &str = "x\u{1b}[2J\nFORGED\u{9b}\u{202e}";

const MANIFEST: &str = "m/mod.json";
const LEVEL: &str = "m/m_res/Level.scene";
const SCENARIO: &str = "m/tests/a.scenario";

/// A file of the mod, and what it holds. `@@` is where the text goes.
const PLACES: &[(&str, &str)] = &[
    (
        MANIFEST,
        r#"{"version": "1.0", "name": "@@", "author": "@@", "url": "@@", "description": "@@", "@@": 1}"#,
    ),
    (MANIFEST, r#"{"version": "@@"}"#),
    (MANIFEST, r#"{"version": "1.0", "id": "@@"}"#),
    (MANIFEST, r#"{"version": "1.0", "game": "@@"}"#),
    (MANIFEST, r#"{"version": "1.0", "name": "@@", "dependencies": {"absent": "*"}}"#),
    (MANIFEST, r#"{"version": "1.0", "dependencies": {"@@": "*"}}"#),
    (MANIFEST, r#"{"version": "1.0", "dependencies": {"a": "@@"}}"#),
    (MANIFEST, r#"{"version": "1.0", "capabilities": ["@@"]}"#),
    (MANIFEST, r#"{"version": "1.0", "settings": {"@@": {"type": "text"}}}"#),
    (
        MANIFEST,
        r#"{"version": "1.0", "settings": {"a": {"type": "text", "default": "@@", "label": "@@", "description": "@@"}}}"#,
    ),
    (MANIFEST, r#"{"version": "1.0", "settings": {"a": {"type": "choice", "choices": ["@@"]}}}"#),
    (
        LEVEL,
        r#"{"entities": [{"name": "It", "classes": ["@@"], "components": {"@@": {"@@": "@@"}}}]}"#,
    ),
    (LEVEL, r#"{"entities": [{"name": "It", "components": {"model": {"mesh": "@@"}}}]}"#),
    (LEVEL, r#"{"entities": [{"name": "@@"}, {"name": "It", "id": "@@"}]}"#),
    (LEVEL, r#"{"entities": [{"name": "It", "blueprint": "@@"}]}"#),
    (LEVEL, r#"{"entities": [{"name": "It", "components": {"body": {"@@": 1}}}]}"#),
    (
        SCENARIO,
        r#"{"about": "@@", "steps": [{"tick": 1, "log": "@@"}, {"object": "@@", "exists": true}]}"#,
    ),
    (
        SCENARIO,
        r#"{"steps": [{"object": "Player", "field": "/name", "equals": "@@"}, {"press": "@@"}]}"#,
    ),
    (SCENARIO, r#"{"level": "@@", "steps": []}"#),
    ("m/tests/@@.scenario", r#"{"steps": [{"tick": 1, "log": "never"}]}"#),
    ("m/m_res/@@.scene", "["),
    ("m/@@_res/a.txt", ""),
    ("m/m.wat", r#"(module (import "@@" "@@" (func)))"#),
    (
        "m/m.wat",
        r#"(module (memory 1) (func (export "@@")) (func $"@@" (export "server_tick") (param f32) unreachable))"#,
    ),
    (
        "m/m.wat",
        r#"(module (import "core" "abi.panic" (func $panic (param i32 i32 i32 i32 i32)))
        (memory 1) (data (i32.const 0) "@@") (func (export "server_tick") (param f32)
        (call $panic (i32.const 0) (i32.const 17) (i32.const 0) (i32.const 17) (i32.const 1))))"#,
    ),
    ("m/m.idl", "api m 1; const A: string = \"@@\" @@"),
];

const COMMANDS: [&str; 18] = [
    "check m",
    "build m --out built",
    "pack m/m_res --out packed.bp4",
    "test m",
    "schema m",
    "scene query m/m_res/Level.scene",
    "mods try m",
    "run m --level m_res/Level.scene --ticks 2 --watch It --hooks --save s --record r",
    "run m --level m_res/Level.scene --ticks 2 --watch It --json",
    "saves show s",
    "mods install m",
    "mods list",
    "mods show m",
    "mods set m a other",
    "mods conflicts",
    "replay r",
    "bisect r",
    "mods remove m",
];

#[test]
fn in_any_file_and_for_any_command() {
    let (mut leaks, mut shown) = (Vec::new(), 0);
    for (name, content) in PLACES.iter().filter(|it| cfg!(unix) || !it.0.contains("@@")) {
        let spelt = match name.rsplit('.').next() {
            Some("wat") => HOSTILE.bytes().map(|byte| format!("\\{byte:02x}")).collect(),
            Some("idl") => HOSTILE.to_owned(),
            _ => serde_json::to_string(HOSTILE).unwrap().trim_matches('"').to_owned(),
        };
        let scratch = Scratch::new();
        scratch.manifest("m", "").write(LEVEL, r#"{"entities": [{"name": "It"}]}"#);
        scratch.write(&name.replace("@@", HOSTILE), content.replace("@@", &spelt));
        let all = COMMANDS.map(|command| (command, scratch.towbar(command)));
        for (command, ran) in &all {
            assert!(
                matches!(ran.status, Some(0..=2)) && !ran.stderr.contains("Usage:"),
                "{command}: {}",
                ran.stderr
            );
            let is_active = |c: char| c.is_control() || c == '\u{202e}';
            let lines = ran.stdout.split('\n').chain(ran.stderr.split('\n'));
            // A description's further lines are set far in, under its first.
            let is_forged = |line: &str| line.find("FORGED").is_some_and(|at| at < 8);
            let bad = lines.filter(|it| it.contains(is_active) || is_forged(it));
            leaks.extend(bad.take(1).map(|line| format!("{command}, with {content}: {line:?}")));
        }
        shown += usize::from(
            all.iter()
                .any(|(_, ran)| [&ran.stdout, &ran.stderr].iter().any(|it| it.contains("[2J"))),
        );
    }
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
    assert!(shown > PLACES.len() * 3 / 4, "only {shown} of the texts were shown at all");
}
