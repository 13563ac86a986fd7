//! Engines in C++, compiled against the headers and linked with the shared library.

#![cfg(target_os = "linux")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::json;
use tempfile::TempDir;
use towbar::catalog::{Catalog, Edit};
use xtask::shell::{output_of, root, run, target};

static ACTOR: LazyLock<PathBuf> = LazyLock::new(|| {
    xtask::programs::build_everything().unwrap();
    xtask::mods::build(&xtask::setup::Compilers::set_up().unwrap(), "tools/lab/arena/actor")
        .unwrap()
});

static ANY_GAME: LazyLock<PathBuf> = LazyLock::new(|| compile("any_game", ""));

fn compile(name: &str, flags: &str) -> PathBuf {
    LazyLock::force(&ACTOR);
    let (bindings, libraries) =
        (Path::new(towbar_lab::GENERATED).join("arena/host/c"), target().join("debug"));
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let mut compile = Command::new("c++");
    compile.current_dir(root()).args([
        "-std=c++17",
        "-Wall",
        "-Wextra",
        "-Wshadow",
        "-Wpedantic",
        "-Werror",
    ]);
    compile.args(["-Ihost/capi/include", "-Isdk/c/include/towbar", "-I"]).arg(&bindings);
    compile.arg(format!("host/capi/tests/engines/{name}.cpp")).arg(bindings.join("arena_host.cpp"));
    compile.arg("-L").arg(&libraries).arg(format!("-Wl,-rpath,{}", libraries.display()));
    run(compile
        .args(["-ltowbar_host", "-pthread"])
        .args(flags.split_whitespace())
        .arg("-o")
        .arg(&program))
    .unwrap();
    program
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
        self
    }

    /// The lab's actor, whose role is its id.
    fn actor(&self, id: &str, extension: &str) -> &Self {
        let manifest =
            json!({ "version": "1.0", "settings": { "role": { "type": "text", "default": id } } });
        let code = fs::read(ACTOR.join("actor").with_extension(extension)).unwrap();
        self.write(&format!("{id}/mod.json"), manifest.to_string())
            .write(&format!("{id}/{id}.{extension}"), code)
    }

    /// What it prints, and whether it ends well.
    fn run(&self, program: &Path, arguments: &str) -> (String, bool) {
        let mut command = Command::new(program);
        let ended =
            command.current_dir(&self.0).args(arguments.split_whitespace()).output().unwrap();
        (String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap(), ended.status.success())
    }
}

#[test]
fn calls_nest_and_games_start_over_on_either_back_end() {
    let [wasm, native] = ["wasm", "so"]
        .map(|it| Folder::new().actor("a", it).actor("veto", it).run(&ANY_GAME, "play a veto"));
    insta::assert_snapshot!(wasm.0);
    assert_eq!(native, (wasm.0.replace("0 libraries", "2 libraries"), true));
}

#[test]
fn an_engine_that_exits_in_a_call_is_no_crash_of_the_mod() {
    let folder = Folder::new();
    assert_eq!(folder.actor("a", "so").run(&ANY_GAME, "exit a"), (String::new(), true));
    assert_eq!(folder.run(&ANY_GAME, "who a"), ("a: the last is a at tick 0\n".into(), true));
    // A crash in the inner one of two calls is blamed on that mod alone.
    assert!(!folder.actor("trap", "so").run(&ANY_GAME, "hurt a trap").1);
    assert!(folder.run(&ANY_GAME, "who trap").0.contains("crash"));
    assert!(!folder.run(&ANY_GAME, "who a").0.contains("crash"));
}

#[test]
fn files_are_read_on_another_thread_after_their_mod_has_gone() {
    let folder = Folder::new();
    folder.actor("a", "wasm").write("a/a_res/overrides/maps/1.map", "new map");
    insta::assert_snapshot!(folder.run(&ANY_GAME, "files a").0);
}

static MANAGER: LazyLock<PathBuf> = LazyLock::new(|| {
    let imgui = output_of(Command::new("pkg-config").args(["--cflags", "--libs", "imgui"]));
    compile("manager", &imgui.expect("Dear ImGui is not installed"))
});

#[test]
fn a_player_gets_a_mod_in_dear_imgui() {
    let (folder, site) = (Folder::new(), towbar_fixtures::Site::new());
    site.publish("wool", "1.0", r#""name": "Wool","#);
    site.publish(
        "hats",
        "1.0",
        r#""name": "100%s ##Hats", "capabilities": ["storage"], "dependencies": {"wool": "*"},"#,
    );
    folder.write("game.json", json!({ "sources": [site.source("shop")] }).to_string());
    let (shown, is_well) = folder.run(&MANAGER, "game.json");
    assert!(is_well && shown.contains("It may use: storage"), "{shown}");
    assert!(
        shown.rsplit("==").next().unwrap().contains("| Wool 1.0 | 100%s ##Hats 1.0"),
        "{shown}"
    );
}

#[test]
fn a_player_manages_mods_in_dear_imgui() {
    let (folder, settings) = (
        Folder::new(),
        json!({
            "loud": { "type": "bool" },
            "level": { "type": "choice", "choices": ["Easy", "Hard ##1"] },
            "speed": { "type": "float", "min": 0.5, "max": 2.5, "default": 1 },
            "tint": { "type": "colour", "default": "#ff8800" },
            "word": { "type": "text", "default": "tun" },
            "count": { "type": "integer" },
        }),
    );
    folder.write("base/mod.json", r#"{"version": "1.0"}"#).write("base/base_res/a.txt", "");
    folder.write("needy/mod.json", r#"{"version": "1.0", "dependencies": {"base": "*"}}"#);
    folder.write("needy/needy_res/overrides/base_res/a.txt", "");
    folder.write(
        "tuner/mod.json",
        json!({ "name": "100%s ##Tuner", "version": "1.0", "settings": settings }).to_string(),
    );
    folder.write("fuse/mod.json", r#"{"version": "1.0"}"#);
    folder
        .write("fuse/fuse.wat", r#"(module (func (export "server_tick") (param f32) unreachable))"#)
        .actor("raw", "so");
    let mut catalog = Catalog::open(folder.0.path().join("home")).unwrap();
    let ids = ["tuner", "base", "needy", "fuse", "raw"];
    ids.iter()
        .for_each(|id| drop(catalog.apply(Edit::Install(vec![folder.0.path().join(id)])).unwrap()));
    catalog.apply(Edit::Disable(vec!["base".into()])).unwrap();

    let (shown, is_well) = folder.run(&MANAGER, "");
    assert!(is_well, "{shown}");
    insta::assert_snapshot!(shown);
    catalog.refresh();
    let rows = catalog.listing().rows();
    let order = Vec::from_iter(
        rows.iter().map(|row| (row.id(), row.is_enabled() && row.error().is_none())),
    );
    assert_eq!(
        order,
        [("fuse", false), ("base", true), ("tuner", true), ("needy", true), ("raw", true)]
    );
    assert_eq!(
        json!(rows[2].settings().chosen()),
        json!({ "loud": true, "level": "Hard ##1", "speed": 2.5, "word": "tuner" })
    );
}
