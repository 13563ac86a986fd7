//! Engines in C#, built against the NuGet package, on the runtime that `TOWBAR_DOTNET` names.

#![cfg(target_os = "linux")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;
use towbar::Backend;
use towbar_fixtures::ModFolder;
use towbar_lab::{BACKENDS, comparable, play};
use xtask::dotnet::{Dotnet, Runtime};
use xtask::setup::Compilers;
use xtask::shell::root;

static COMPILERS: LazyLock<Compilers> = LazyLock::new(|| Compilers::set_up().unwrap());

/// Has the package, and a folder for each project that has been built with it.
static WORK: LazyLock<PathBuf> = LazyLock::new(|| {
    xtask::programs::build_everything().unwrap();
    let (dotnet, runtime) = (Dotnet::set_up().unwrap(), Runtime::chosen());
    let work = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("csharp-{runtime:?}"));
    dotnet.pack_for_checkout(&work).unwrap();
    let names = format!("NamesIdl={}/names/names.idl", towbar_lab::GENERATED);
    dotnet
        .build("host/dotnet/tests/engines", runtime, [&work, &work.join("engines")], &[names])
        .unwrap();
    dotnet.build_harbour(runtime, [&work, &work.join("harbour")]).unwrap();
    work
});

struct Folder(TempDir);

impl ModFolder for Folder {
    fn root(&self) -> &Path {
        self.0.path()
    }
}

impl Folder {
    fn new() -> Self {
        LazyLock::force(&WORK);
        Self(tempfile::tempdir().unwrap())
    }

    /// What a program prints on each stream, if it ends with this status.
    #[track_caller]
    fn run(&self, program: &mut Command, status: i32) -> [String; 2] {
        let ended = program
            .current_dir(&self.0)
            .env("TOWBAR_HOME", self.path("home"))
            .envs(COMPILERS.variables())
            .output()
            .unwrap();
        let said = [ended.stdout, ended.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(ended.status.code(), Some(status), "{said:#?}");
        said
    }

    #[track_caller]
    fn engine(&self, arguments: &str) -> [String; 2] {
        let mut engine = Command::new(Runtime::chosen().program().unwrap());
        self.run(engine.arg(WORK.join("engines/Engines.dll")).args(arguments.split(' ')), 0)
    }

    /// In the lab, whose first mod must run on this back end.
    #[track_caller]
    fn lab(&self, what: &str, backend: Backend, mods: &str) -> String {
        let [printed, ran_on] = self.engine(&format!("{what} {backend} {mods}"));
        assert_eq!(ran_on, backend.to_string());
        printed
    }

    #[track_caller]
    fn towbar(&self, arguments: &str, status: i32) -> String {
        let mut towbar = Command::new(xtask::programs::built("towbar"));
        self.run(towbar.arg("--game").arg(WORK.join("harbour")).args(arguments.split(' ')), status)
            .concat()
    }

    fn project(&self, project: &str) -> &Self {
        let towbar = xtask::programs::built("towbar");
        xtask::shell::run(&mut xtask::mods::build_command(
            &towbar,
            &COMPILERS,
            project,
            self.root(),
        ))
        .unwrap();
        self
    }

    /// The lab's actor, whose role is its id.
    fn actor(&self, id: &str) -> &Self {
        self.project("tools/lab/arena/actor")
            .write(&format!("{id}/{id}.wasm"), fs::read(self.path("actor/actor.wasm")).unwrap());
        self.manifest(
            id,
            &format!(r#""settings": {{ "role": {{ "type": "text", "default": "{id}" }} }},"#),
        )
    }
}

const RUNTIMES: [Backend; 2] = [Backend::Wamr, Backend::Wasmtime];

#[test]
fn it_leaves_the_trace_of_the_rust_engine_on_each_back_end() {
    let folder = Folder::new();
    folder.project("tools/lab/mods/c").project("tools/lab/mods/luau");
    let trace = play(&[&folder.path("c")], Backend::Wamr).trace;
    let expected =
        comparable(trace.iter().map(String::as_str).filter(|it| !it.starts_with("got ")));
    for (id, backend) in BACKENDS.map(|it| ("c", it)).into_iter().chain([("luau", Backend::Wamr)]) {
        similar_asserts::assert_eq!(
            comparable(folder.lab("scenario", backend, id).lines()),
            expected,
            "{id} on {backend}"
        );
    }
}

#[test]
fn an_exception_stops_only_the_calling_mod() {
    let (folder, exploder) = (
        Folder::new(),
        r#"(import "lab" "bench.explode" (func $explode (result i32)))
        (func (export "server_tick") (param f32) (drop (call $explode)))"#,
    );
    folder.wat("exploder", exploder).talker("after");
    for backend in RUNTIMES {
        let trace = folder.lab("scenario", backend, "exploder after");
        let counts = [
            "a mod is running",
            "the game's own code failed",
            "heard of a NullReferenceException",
            " after",
        ];
        assert_eq!(counts.map(|it| trace.matches(it).count()), [1, 1, 1, 5], "{trace}");
    }
}

#[test]
fn a_trap_or_an_endless_recursion_stops_only_its_mod() {
    let folder = Folder::new();
    folder.wat(
        "trap",
        r#"(memory 1) (func (export "server_tick") (param f32) (drop (i32.load (i32.const -4))))"#,
    );
    folder.wat("deep", r#"(func $down (call $down) (call $down)) (func (export "server_tick") (param f32) (call $down))"#).talker("after");
    // Its frames are large enough to fill the thread's stack before the gate has counted too many.
    let locals =
        String::from_iter((0..8).map(|at| format!("(local.set {at} (i64.load (i32.const {at})))")));
    let sum = String::from_iter(
        (0..8).map(|at| format!("(i64.store (i32.const {at}) (local.get {at}))")),
    );
    let wide =
        format!("(memory 1) (func $down (local {}) {locals} (call $down) {sum})", "i64 ".repeat(8));
    folder
        .wat("wide", &format!(r#"{wide} (func (export "server_tick") (param f32) (call $down))"#));
    for backend in RUNTIMES {
        let trace = folder.lab("scenario", backend, "trap deep wide after");
        assert_eq!(
            ["out of bounds memory", "calls nested too deep", " after"]
                .map(|it| trace.matches(it).count()),
            [1, 2, 5],
            "{trace}"
        );
    }
}

#[test]
fn calls_with_scalars_handles_and_flat_records_allocate_nothing() {
    let (folder, busy) = (
        Folder::new(),
        "local thing = Thing.make('one')
        thing:on_poked(function(event) event.force += 1 end)
        return {
            server_tick = function()
                echo.f64(1.5) echo.gear('drive') echo.thing(thing)
                echo.padded({ small = 1, large = 2, gear = 'drive', on = true })
                echo.link({ from = thing, to = thing, weight = 1 })
                echo.tile({ edges = { 1, 2, 3, 4, 5, 6 }, height = 1 })
            end,
            on_signal = function() echo.u8(1) end,
            vote = function() return echo.bool(true) end,
        }",
    );
    assert_eq!(
        folder.luau("busy", busy).lab("allocations", Backend::Wamr, "busy"),
        "0 bytes, many calls, Running\n"
    );
}

#[test]
fn what_a_mod_holds_is_not_collected_until_it_is_let_go() {
    let (folder, keeper) = (
        Folder::new(),
        r#"(import "lab" "bench.old" (func $collect (result i32)))
        (import "lab" "Token.value" (func $value (param i64 i32) (result i32)))
        (import "lab" "Token:release" (func $release (param i64) (result i32)))
        (import "lab" "Thing.destroy" (func $destroy (param i64) (result i32)))
        (memory 1) (global $thing (mut i64) (i64.const 0)) (global $token (mut i64) (i64.const 0))
        (func (export "lab.choose") (param i64 i64) (global.set $thing (local.get 0)) (global.set $token (local.get 1)))
        (func (export "server_tick") (param f32) (local $turn i32)
          (loop (br_if 0 (i32.lt_u (local.tee $turn (i32.add (local.get $turn) (i32.const 1))) (i32.const 500000))))
          (if (i32.or (call $collect) (call $value (global.get $token) (i32.const 0))) (then unreachable)))
        (func (export "lab.on_signal") (param i32)
          (if (i32.or (call $release (global.get $token)) (call $destroy (global.get $thing))) (then unreachable)))"#,
    );
    for backend in RUNTIMES {
        let said = folder.wat("keeper", keeper).lab("collect", backend, "keeper");
        let lines = Vec::from_iter(
            said.lines().filter(|it| !it.contains("bench.old") && !it.contains("fuel")),
        );
        let refusals = ["a host stays on the thread that made it", "it has been disposed of"];
        assert_eq!(
            lines,
            [&["held: True True", "released token 9", "let go: False False"][..], &refusals]
                .concat()
        );
    }
}

#[test]
fn on_a_thread_with_little_stack_a_mod_stays_on_wamr() {
    let [printed, ran_on] = Folder::new().talker("a").engine("small-stack wasmtime a");
    assert_eq!(
        [&*printed, &ran_on],
        ["Running: the game's thread has under 704 KiB of stack left\n", "wamr"]
    );
}

#[test]
fn calls_nest_and_lasting_objects_outlive_a_load() {
    insta::assert_snapshot!(Folder::new().actor("a").actor("veto").engine("play a veto").concat());
}

#[test]
fn files_are_read_on_another_thread_after_their_mod_has_gone() {
    let said = Folder::new()
        .manifest("a", "")
        .write("a/a_res/overrides/maps/1.map", "new map")
        .engine("files a")
        .concat();
    assert_eq!(
        said,
        "changed maps/1.map\nmaps/1.map of a has 7: new map, map\nthe other is missing: True\n"
    );
}

#[test]
fn a_game_manages_its_mods_as_they_run() {
    let folder = Folder::new();
    folder.manifest("base", "").write("base/base_res/a.txt", "");
    folder
        .manifest("needy", r#""dependencies": {"base": "*"},"#)
        .write("needy/needy_res/overrides/base_res/a.txt", "");
    folder.manifest("tuner", r#""name": "Tüner", "settings": {"speed": {"type": "float", "min": 0.5, "max": 2.5, "default": 1}},"#);
    insta::assert_snapshot!(
        folder
            .engine("manage base needy tuner")
            .concat()
            .replace(folder.root().to_str().unwrap(), "")
    );
}

#[test]
fn a_game_gets_a_mod_and_gives_it_a_command() {
    let site = towbar_fixtures::Site::new();
    let commands =
        r#""commands": {"pay": {"help": "Pays", "arguments": {"amount": {"type": "integer"}}}},"#;
    let source = site.bank().publish("bank", "1.0", commands).source("shop");
    let said = Folder::new().engine(&format!("get {} {}", source.url, source.key)).concat();
    assert_eq!(
        said,
        "bank 1.0\nno source has a mod `bonk`; did you mean `bank`?\nTrue 5 bezahlt.\n"
    );
}

#[test]
fn a_client_joins_and_follows_a_server() {
    insta::assert_snapshot!(
        Folder::new().talker("b").diarist("a", 2, "").engine("join b a").concat()
    );
}

#[test]
fn the_example_is_run_tested_saved_replayed_and_bisected() {
    let folder = Folder::new();
    folder.project("examples/embed-csharp/toll").diarist("fuse", 40, "");
    assert!(folder.towbar("test toll", 0).contains("2 passed, 0 failed"));
    let run = |more: &str| -> Value {
        let said = folder.towbar(&format!("run --json toll {more}"), 0);
        serde_json::Deserializer::from_str(&said).into_iter().next().unwrap().unwrap()
    };
    let whole = run("--ticks 90 --hold close@10..20 --record good.replay");
    assert_ne!(whole["world_hash"], run("--ticks 90")["world_hash"]);
    run("--ticks 45 --hold close@10..20 --save trip");
    assert_eq!(run("--ticks 45 --load trip")["world_hash"], whole["world_hash"]);
    assert!(
        folder.towbar("replay good.replay --runtime wasmtime", 0).contains("as it was recorded")
    );
    folder.towbar("run toll fuse --ticks 50 --record bad.replay", 1);
    assert!(folder.towbar("bisect bad.replay", 0).contains("To blame: fuse"));
    folder.manifest("names", "").write("names/names_res/overrides/ships.txt", "\u{feff}Åland\r\n");
    assert_eq!(run("names --ticks 1 --watch Åland")["objects"]["Åland"]["cargo"], 10);
}

/// IL2CPP compiles only what it can see.
#[test]
fn the_library_has_every_function_and_uses_no_reflection() {
    let sources = |folder: &str| {
        fs::read_dir(root().join("host/dotnet/library").join(folder))
            .unwrap()
            .map(|it| it.unwrap().path())
    };
    let written = sources("")
        .chain(sources("Interop"))
        .filter(|it| it.is_file() && !it.ends_with("Native.g.cs"));
    let written = String::from_iter(written.map(|path| fs::read_to_string(path).unwrap()));
    let declared =
        fs::read_to_string(root().join("host/dotnet/library/Interop/Native.g.cs")).unwrap();
    let names = declared
        .lines()
        .filter(|it| it.contains(" extern "))
        .filter_map(|it| it.split('(').next()?.rsplit(' ').next());
    let unused =
        Vec::from_iter(names.filter(|name| !name.ends_with("_free") && !written.contains(name)));
    // Each of these has a twin that is used, but for one that `Options` says why it lacks.
    let twinned = "tb_call_game tb_call_owner tb_call_side tb_call_tick tb_call_allocate tb_tick_seconds tb_clock_new tb_options_on_progress tb_host_read_resource";
    assert_eq!(unused.join(" "), twinned);

    // An assembly has the name of each type and method that it uses.
    let assembly =
        String::from_utf8_lossy(&fs::read(WORK.join("engines/Towbar.dll")).unwrap()).into_owned();
    assert!(assembly.contains("GetFunctionPointerForDelegate"));
    for name in [
        "Reflection.Emit",
        "Linq.Expressions",
        "Activator",
        "MethodInfo",
        "FieldInfo",
        "MakeGeneric",
        "DynamicInvoke",
        "PtrToStructure",
    ] {
        assert!(!assembly.contains(name), "{name}");
    }
}
