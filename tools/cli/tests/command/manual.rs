//! The examples in the README and the manual. The tutorial has a test of its own.

use std::fs;
use std::path::Path;

use towbar::catalog::{Catalog, Edit, Problem};
use towbar::{Host, Prepared, Side};
use xtask::shell::root;

use crate::support::{Ran, Scratch, TOWBAR, built};

/// How a fenced block is tried.
#[derive(Clone, Copy)]
enum Try {
    /// As a script.
    Run,
    /// As a file, in a frame that has `@@` for it.
    File(&'static str, &'static str),
    /// As more of the Rust mod, in such a frame.
    Rust(&'static str),
    /// Its lines are in this file of the checkout, which another test builds or reads.
    Quotes(&'static str),
    /// It is a diagram, a setting of Cargo, a step that needs a release's archive, or what Towbar itself writes.
    Not,
}

use Try::*;
use towbar_fixtures::ModFolder;

const COMPONENT: &str = r#"{"components": {"body": {}, "collider": {}, @@}}"#;

/// Each page's blocks, in order.
const MANUAL: &[(&str, &[Try])] = &[
    (
        "writing-mods",
        &[
            Run,
            File("hello/src/lib.rs", "@@"),
            File("hello/hello_res/blueprints/Vehicles/Taxi.blueprint", "@@"),
            Run,
            Run,
        ],
    ),
    ("abi", &[File("text/text.wat", "@@"), Not]),
    ("architecture", &[Not]),
    (
        "channels",
        &[
            File("channels.idl", "api a 1; use core; use world; @@"),
            Rust("pub fn rise(object: Object, dt: f32) -> Result<()> { @@ Ok(()) }"),
        ],
    ),
    ("command", &[Run]),
    ("commands", &[File("bank/mod.json", "@@"), File("bank/bank.luau", "@@")]),
    ("translations", &[File("bank/bank_res/languages/en.ftl", "@@")]),
    (
        "embedding",
        &[
            Run,
            Quotes("examples/embed-c/crypt.idl"),
            Quotes("examples/embed-c/CMakeLists.txt"),
            Quotes("examples/embed-c/src/mods.c"),
            Quotes("examples/embed-c/src/mods.c"),
            Quotes("examples/embed-c/src/main.c"),
            Quotes("examples/embed-c/src/world.c"),
            Quotes("host/capi/tests/engines/manager.cpp"),
            File("pond/game.json", "@@"),
            Run,
        ],
    ),
    (
        "engine-api",
        &[
            Quotes(file!()),
            Run,
            Quotes("examples/embed-rust/build.rs"),
            Quotes("examples/embed-rust/src/main.rs"),
        ],
    ),
    (
        "csharp",
        &[
            Not,
            Quotes("examples/embed-csharp/Harbour.csproj"),
            Quotes("examples/embed-csharp/harbour.idl"),
            Quotes("examples/embed-csharp/Harbour.cs"),
            Quotes("examples/embed-csharp/Program.cs"),
            Quotes("examples/embed-csharp/game.json"),
        ],
    ),
    (
        "godot",
        &[
            Quotes("examples/godot/fold.idl"),
            Quotes("examples/godot/mods.gd"),
            Quotes("examples/godot/meadow.gd"),
            Run,
        ],
    ),
    ("idl", &[File("garage.idl", "@@")]),
    ("languages", &[Quotes("mods/zigscout/src/mod.zig")]),
    (
        "luau",
        &[
            Run,
            File("moon/moon.luau", "@@"),
            File("odometer/odometer.luau", "@@"),
            Quotes("mods/skittles/skittles_res/scripts/skittle.luau"),
        ],
    ),
    ("managing-mods", &[File("home/profiles/typed.json", "@@")]),
    (
        "mod-files",
        &[
            Not,
            File("racer/mod.json", "@@"),
            File("text/mod.json", r#"{"version": "1.0", @@}"#),
            Not,
        ],
    ),
    ("multiplayer", &[Run]),
    (
        "physics",
        &[
            File("data/data_res/blueprints/D.blueprint", r#"{"components": {@@}}"#),
            File(
                "data/data_res/Hinge.scene",
                r#"{"entities": [{"name": "Frame"}, {"name": "Door", "components": {"body": {}, @@}}]}"#,
            ),
        ],
    ),
    ("limits", &[Not]),
    (
        "publishing",
        &[Run, Run, File("shop/game.json", r#"{"id": "pond", "idl": "../pond.idl", @@}"#)],
    ),
    ("reloading", &[Run, Not, Not]),
    (
        "saves",
        &[
            Run,
            Rust("#[derive(Default)] pub struct Scorer { score: u32 } impl Mod for Scorer { @@ }"),
            Run,
        ],
    ),
    (
        "scenes",
        &[
            File("data/data_res/A.scene", "@@"),
            File("data/data_res/blueprints/A.blueprint", "@@"),
            File("data/data_res/patches/Vehicles/Scout.patch", "@@"),
            Run,
        ],
    ),
    ("scripts", &[File("data/data_res/blueprints/B.blueprint", COMPONENT)]),
    (
        "services",
        &[
            Quotes("mods/neighbours/neighbours.idl"),
            Rust("pub fn near(positions: Vec<Vec3>) -> Result<Vec<u32>> { @@ Ok(nearest) }"),
        ],
    ),
    (
        "stage",
        &[
            File("data/data_res/blueprints/C.blueprint", COMPONENT),
            Rust("pub fn whine(voice: Voice, thrust: f32) -> Result<()> { @@ Ok(()) }"),
            File("data/data_res/Wind.sound", "@@"),
        ],
    ),
    (
        "testing",
        &[
            Run,
            File("data/tests/flying.scenario", "@@"),
            File("hello/tests/flying.rs", "#[test] fn it_flies() { @@ }"),
        ],
    ),
    (
        "world",
        &[
            File(
                "data/data_res/Ring.scene",
                r#"{"entities": [{"name": "Race"}, {"name": "Ring", @@}]}"#,
            ),
            File("data/data_res/Lift.animation", "@@"),
            File("data/data_res/Short.asset", "@@"),
            File("data/data_res/Door.actions", "@@"),
        ],
    ),
    // Last, since a mod must fault for it.
    ("replays", &[Run, Not, Run]),
];

/// What opens a window or never ends has only its arguments checked. Tools that build the checkout
/// or need a person are left out: `engines.rs` builds the garden.
const PRELUDE: &str = r#"set -e
towbar() {
    case "$*" in
    play* | serve* | manager* | dev*) command towbar "$@" --help >/dev/null ;;
    *examples/*) command towbar "$@" --help >/dev/null ;;
    *) command towbar "$@" || [ $? -le "$WORST" ] ;;
    esac
}
cargo() { :; }; cmake() { :; }; gdb() { :; }
"#;

fn blocks(page: &str) -> Vec<String> {
    let text = fs::read_to_string(root().join(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    fenced.map(|block| block.split_once('\n').unwrap().1.to_owned()).collect()
}

fn run(scratch: &Scratch, script: &str, worst_status: u8) {
    let known = std::env::var_os("PATH").unwrap();
    let own = Path::new(TOWBAR).with_file_name("");
    let path = std::env::join_paths([own].into_iter().chain(std::env::split_paths(&known)));
    let script = script.lines().filter(|line| !line.starts_with("target/"));
    let mut shell = scratch.command("bash");
    shell.args(["-xc", &(PRELUDE.to_owned() + &Vec::from_iter(script).join("\n"))]);
    Ran::of(shell.env("PATH", path.unwrap()).env("WORST", worst_status.to_string())).expect(0);
}

/// With the mods that the examples name. Those whose scenarios would run are quick stand-ins.
fn with_mods(examples: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    let mut copy =
        format!("mkdir -p mods target/mods; cp -r '{}' mods", root().join("mods/doors").display());
    for id in examples {
        copy += &format!("; cp -r '{}' target/mods", built(&format!("mods/{id}")).display());
    }
    for id in ["ringrace", "my_mod"] {
        scratch.talker(id).write(
            &format!("{id}/tests/a.scenario"),
            format!(r#"{{"steps": [{{"tick": 3, "log": "{id}"}}]}}"#),
        );
    }
    run(&scratch, &format!("{copy}; mv ringrace mods"), 0);
    scratch
}

#[test]
fn those_of_the_readme_run() {
    let scratch = with_mods(&["flyingscout", "neighbours", "swarm"]);
    blocks("README.md").iter().for_each(|block| run(&scratch, block, 0));
    assert_eq!(scratch.listed(), "+flyingscout@1.0 +neighbours@1.0 +swarm@1.0");
}

#[test]
fn those_of_the_manual_build_and_run() {
    for page in root().join("docs").read_dir().unwrap().flatten().map(|it| it.path()) {
        let name = page.file_stem().unwrap().to_str().unwrap();
        let ways = MANUAL.iter().find(|it| it.0 == name).map_or(0, |it| it.1.len());
        if page.extension().is_some_and(|it| it == "md") && name != "tutorial" {
            assert_eq!(blocks(page.to_str().unwrap()).len(), ways, "{name} has other examples");
        }
    }
    let scratch = with_mods(&["flyingscout", "neighbours", "ringrace"]);
    let pond = fs::read(root().join("examples/embed-rust/pond.idl")).unwrap();
    for path in ["pond.idl", "released/pond.idl", "pond/pond.idl"] {
        scratch.write(path, &pond);
    }
    let mut code = String::new();
    for &(page, ways) in MANUAL {
        if page == "replays" {
            check_files(&scratch, &code);
            scratch.diarist("fuse", 5, "").talker("jetpack");
            run(&scratch, "towbar mods install fuse; python3 -m zipfile -c jetpack.zip jetpack", 0);
        }
        for (block, way) in blocks(&format!("docs/{page}.md")).iter().zip(ways) {
            match *way {
                Run => run(&scratch, block, (page == "replays").into()),
                File(path, frame) => _ = scratch.write(path, frame.replace("@@", block)),
                Rust(frame) => code += &frame.replace("@@", block),
                Quotes(file) => {
                    let whole = fs::read_to_string(root().join(file)).unwrap();
                    let code_of = |line: &str| line.split("//").next().unwrap().trim().to_owned();
                    block
                        .lines()
                        .for_each(|it| assert!(whole.contains(&code_of(it)), "{page}: {it}"));
                }
                Not => {}
            }
        }
    }
}

fn check_files(scratch: &Scratch, code: &str) {
    scratch.write("hello/src/lib.rs", scratch.read("hello/src/lib.rs") + code);
    scratch.manifest(
        "hello",
        r#""dependencies": {"neighbours": "*", "flyingscout": "*"}, "capabilities": ["sound"],"#,
    );
    scratch.manifest(
        "data",
        r#""dependencies": {"doors": "*", "flyingscout": "*", "ringrace": "*"},"#,
    );
    scratch.write("pond/pond_res/a.txt", "").manifest("odometer", "");
    scratch.write(
        "bank/tests/a.scenario",
        r#"{"steps": [{"command": "/pay 50", "reply": "You have 50"}]}"#,
    );
    scratch.towbar("test bank").expect(0);
    scratch.towbar("run moon odometer --hold vehicle.forward").expect(0).says("] lap 1");
    let script = "towbar mods install target/mods mods/doors
        towbar build hello; (cd hello; command cargo test --test flying)
        towbar check data; towbar test data; towbar check racer; towbar run text --ticks 1
        towbar idl check garage.idl; towbar idl check channels.idl; towbar sdk --game pond --out kit
        towbar sources list --game shop | grep example.org
        towbar profile switch typed; towbar profile switch default
        towbar mods disable doors flyingscout neighbours ringrace";
    run(scratch, script, 0);
}

#[test]
fn an_engine_changes_its_mods_as_the_guide_says() -> Result<(), Problem> {
    let scratch = Scratch::new();
    scratch.talker("angler").towbar("mods install angler").expect(0);
    let (mut catalog, mut game) = (Catalog::open(scratch.path("home"))?, ());
    let mut prepared = Prepared::new(&catalog.plan(), towbar::idl::api());
    let mut mods = Host::new(Side::Server, &prepared);
    mods.start(&mut game);
    let angler = mods.find("angler").unwrap();
    assert!(mods.is_running(angler));

    catalog.apply(Edit::Disable(vec!["angler".into()]))?;
    prepared = prepared.next(&catalog.plan());
    mods.apply(&mut game, &prepared);
    assert!(!mods.is_running(angler));
    Ok(())
}
