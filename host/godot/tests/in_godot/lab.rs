//! The conformance scenario, and what a script may get wrong.

use towbar::Backend;
use towbar::catalog::Runtime;
use towbar_lab::{BACKENDS, comparable, play};

use super::*;

static LAB: LazyLock<PathBuf> = LazyLock::new(|| {
    project("lab", |source| {
        _ = source.write("lab.idl", std::fs::read(root().join("tools/lab/lab.idl")).unwrap())
    })
});

/// It comes last, and has the game run its watchers before the tick ends.
const SENTINEL: &str = r#"(import "lab" "Thing.count" (func $count (param i32) (result i32))) (memory 1)
    (func (export "server_tick") (param f32) (drop (call $count (i32.const 0))))"#;

#[test]
fn it_leaves_the_trace_of_the_rust_engine_on_each_back_end() {
    for (id, backend) in BACKENDS.map(|it| ("c", it)).into_iter().chain([("luau", Backend::Wamr)]) {
        let folder = Folder::new();
        folder.build(&format!("tools/lab/mods/{id}")).wat("sentinel", SENTINEL);
        let trace = play(&[&folder.path(id)], Backend::Wamr).trace;
        if backend == Backend::Native {
            std::fs::remove_file(folder.path("c/c.wasm")).unwrap();
            let catalog = Catalog::open(folder.install(id).path("home")).unwrap();
            folder.edit(catalog.listing().rows()[0].error().unwrap().fix().unwrap().clone());
        } else {
            folder.install(id).edit(Edit::SetRuntime(if backend == Backend::Wamr {
                Runtime::Wamr
            } else {
                Runtime::Wasmtime
            }));
        }
        let facts = folder.install("sentinel").headless(&LAB, "").cleanly().facts();
        // Godot itself refuses to call a dead callable, and a string of its cannot hold a NUL.
        let trace = trace
            .iter()
            .map(String::as_str)
            .filter(|it| !it.starts_with("got ") && !it.ends_with("where it is dead"));
        let expected = comparable(trace).replace("ok wide text", "BAD wide text");
        similar_asserts::assert_eq!(
            comparable(facts.lines()),
            format!("{backend}\n{expected}"),
            "{id} on {backend}"
        );
    }
}

#[test]
fn a_script_error_stops_only_the_calling_mod() {
    let folder = Folder::new();
    folder
        .luau("exploder", "return { server_tick = function() bench.explode() end }")
        .talker("after");
    let said = folder.install("exploder after").headless(&LAB, "");
    said.says("Towbar: tick: a mod is running");
    let counts = ["the game's own code failed: Out of bounds", "exploder has stopped", " after"]
        .map(|it| said.facts().matches(it).count());
    assert_eq!(counts, [1, 1, 5], "{}", said.facts());
}

#[test]
fn values_are_godots_own_and_any_makes_no_object() {
    let folder = Folder::new();
    let sender = r#"return { enter = function()
        local thing = Thing.make("one")
        echo.any({ "res://lab.gd", 'Object(Node,"script":Resource("res://lab.gd"))', buffer.fromstring("\24\0\0\0\4\0\0\0Node") })
        echo.any({ script = "res://lab.gd", ["@path"] = "res://lab.gd" })
        echo.any(thing)
        echo.any(1.5)
        echo.tile({ edges = { 1, 2, 3, 4, 5, 6 }, height = 1 })
        echo.target({ kind = "point", value = vector.create(1, 2, 3) })
        echo.maybe({})
        echo.texts({ "\u{feff}[b]a\0" })
        thing:destroy()
        print(pcall(echo.any, thing))
    end }"#;
    insta::assert_snapshot!(
        folder
            .luau("sender", sender)
            .install("sender")
            .headless(&LAB, "-- types")
            .cleanly()
            .facts()
    );
}

#[test]
fn a_mod_gets_nothing_that_the_idl_does_not_name() {
    let folder = Folder::new();
    let asks = ["node", "script", "callable", "loop", "vector"];
    asks.iter().for_each(|what| {
        _ = folder.luau(
            what,
            &format!("return {{ enter = function() print(#echo.any('give {what}')) end }}"),
        )
    });
    folder.luau("caller", "return { enter = function() print(Thing.make('one').free, Thing.make('two').call, OS, load) end }");
    folder.wat("importer", r#"(import "lab" "Thing.set_script" (func (param i64) (result i32)))"#);
    let said =
        folder.install(&format!("{} caller importer", asks.join(" "))).headless(&LAB, "-- quiet");
    insta::assert_snapshot!(said.facts().replace(folder.root().to_str().unwrap(), ""));
}

#[test]
fn a_scripts_mistakes_are_named() {
    let said = Folder::new().headless(&LAB, "-- mistakes");
    insta::assert_snapshot!(String::from_iter(
        said.errors.lines().filter_map(|it| Some(format!("{}\n", it.strip_prefix("ERROR: ")?)))
    ));
}

#[test]
fn a_client_follows_its_server() {
    let folder = Folder::new();
    let both =
        "return { server_tick = function() if time.tick() == 1 then while true do end end end,
        client_tick = function() bench.client_only() print('client', time.tick()) end }";
    let facts =
        folder.luau("both", both).install("both").headless(&LAB, "-- client").cleanly().facts();
    assert_eq!(
        ["client 0", "client 3", "both has stopped"].map(|it| facts.contains(it)),
        [true, false, true],
        "{facts}"
    );
}
