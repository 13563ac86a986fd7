//! A mod that calls the sandbox's functions at random, with good and bad handles and pointers.

mod arguments;

use std::fmt::Write;
use std::sync::{LazyLock, OnceLock};

use arbitrary::{Result, Unstructured};
use towbar::catalog::Plan;
use towbar::{Descriptor, Side};
use towbar_codegen::{ApiDescription, Idl};
use towbar_harness::{Session, Setup};

use crate::game::{folder_of, prepare, save_and_load, tick};
use arguments::Arguments;

const MANIFEST: &[u8] = br#"{"version": "1.0", "settings": {"a": {"type": "text"}},
    "capabilities": ["spawn", "levels", "raw_keys", "draw", "hud", "camera", "sound"]}"#;

/// Each with its wasm parameters, and the side that it is for.
const HOOKS: [(&str, &str, Option<Side>); 12] = [
    ("server_tick", "f32", Some(Side::Server)),
    ("client_tick", "f32", Some(Side::Client)),
    ("start", "", None),
    ("enter", "i32", None),
    ("client_update", "f32", Some(Side::Client)),
    ("abi_run_callback", "i64 i32", None),
    ("world.level_loaded", "i32", None),
    ("world.timer_fired", "i32", None),
    ("world.message_received", "i64 i32", None),
    ("save", "", None),
    ("load", "i32", None),
    ("stop", "", None),
];

pub struct Function {
    descriptor: Descriptor,
    /// Its types, as `docs/abi.md` spells them.
    shape: String,
}

static FUNCTIONS: LazyLock<Vec<Function>> = LazyLock::new(|| {
    static DESCRIBED: OnceLock<ApiDescription> = OnceLock::new();
    let idl = Idl::parse("sandbox.idl", towbar_sandbox::IDL).unwrap();
    let is_dull = |it: &Function| {
        ["math", "log.", "abi.panic"].iter().any(|dull| it.descriptor.name.starts_with(dull))
    };
    // Its names are never freed. Those that are left out would otherwise count as a leak.
    let all = DESCRIBED.get_or_init(|| idl.describe()).functions.iter().zip(idl.shapes());
    all.map(|(&descriptor, shape)| Function { descriptor, shape })
        .filter(|it| !is_dull(it))
        .collect()
});

pub fn calls(input: &[u8]) {
    let Ok(module) = module(&mut Unstructured::new(input)) else { return };
    if std::env::var_os("TOWBAR_EXPLAIN").is_some() {
        eprintln!("{module}");
    }
    run(&module);
}

pub fn run(module: &str) {
    let folder = folder_of(&[("m/mod.json", MANIFEST), ("m/m.wat", module.as_bytes())]);
    let prepared = prepare(&Plan::of_paths([folder.path().join("m")]));
    assert_eq!(prepared.mods()[0].skipped(), None);
    let mut session = Session::start(&prepared, &Setup::default()).unwrap();
    tick(&mut session, 3);
    session.apply(&prepared.restarting("m")).unwrap();
    let log = save_and_load(session);
    assert_eq!(log.iter().find(|line| line.text.contains("physics is damaged")), None);
}

fn module(choices: &mut Unstructured<'_>) -> Result<String> {
    let (mut arguments, mut bodies) = (Arguments::default(), HOOKS.map(|_| String::new()));
    while !choices.is_empty() {
        let hook =
            choices.choose_index(HOOKS.len() + 8)?.saturating_sub(8).max(choices.choose_index(2)?);
        let fits =
            |it: &&Function| it.descriptor.side.zip(HOOKS[hook].2).is_none_or(|(a, b)| a == b);
        let function = *choices.choose(&Vec::from_iter(FUNCTIONS.iter().filter(fits)))?;
        arguments.call(function, choices, &mut bodies[hook])?;
    }
    let mut text = format!("(module {}", arguments.declarations());
    for ((name, params, _), body) in HOOKS.iter().zip(bodies) {
        write!(text, "\n(func (export \"{name}\") (param {params}){body})").unwrap();
    }
    Ok(text + ")")
}
