//! The example game: under each tool, and in a real window.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use super::*;

static FOLD: LazyLock<PathBuf> = LazyLock::new(|| {
    xtask::godot::make_example(&GODOT, &COMPILERS, &work("fold")).unwrap();
    work("fold")
});

fn with_its_mods() -> Folder {
    let folder = Folder::new();
    xtask::shell::copy_files(&FOLD.join("mods"), folder.root()).unwrap();
    folder
}

#[test]
fn its_mods_pass_their_scenarios() {
    let folder = with_its_mods();
    for (id, count) in [("flocking --native", 3), ("golden_fleece", 2), ("winter", 1)] {
        folder.towbar(&FOLD, &format!("test {id}"), 0).says(&format!("{count} passed, 0 failed"));
    }
}

#[test]
fn it_is_run_saved_replayed_tried_and_bisected() {
    let folder = with_its_mods();
    let run = |more: &str| -> Value {
        serde_json::from_str(
            &folder.towbar(&FOLD, &format!("run flocking golden_fleece --json {more}"), 0).out,
        )
        .unwrap()
    };
    let whole = run("--ticks 120 --hold right@0..40 --watch Dog --record good.replay");
    assert!(whole["objects"]["Dog"]["position"][0].as_f64().unwrap() > 250.0, "{whole}");
    assert_ne!(whole["world_hash"], run("--ticks 120 --hold right@0..40 --seed 5")["world_hash"]);
    run("--ticks 60 --hold right@0..40 --save trip");
    assert_eq!(run("--ticks 60 --load trip")["world_hash"], whole["world_hash"]);
    folder.towbar(&FOLD, "replay good.replay --runtime wasmtime", 0).says("as it was recorded");
    folder.towbar(&FOLD, "run --hold jump@0..1 --ticks 2", 2).says("no action `jump`");
    folder.diarist("fuse", 40, "").towbar(
        &FOLD,
        "run winter fuse golden_fleece --ticks 50 --record bad.replay",
        1,
    );
    folder.towbar(&FOLD, "bisect bad.replay", 0).says("To blame: fuse");
    folder.towbar(&FOLD, "mods try flocking --seconds 1", 0).says("cost: flocking takes");
}

/// A game that quits at once still has threads at work as Godot unloads the addon.
#[test]
fn it_quits_cleanly_while_its_mods_are_being_compiled() {
    for _ in 0..10 {
        with_its_mods().towbar(&FOLD, "run flocking golden_fleece --ticks 20", 0);
    }
}

#[test]
fn dev_loads_each_new_build_into_the_running_game() {
    let (folder, says) = (Folder::new(), |word: &str| {
        format!("return {{ enter = function() print('{word}', #Sheep.all()) end }}")
    });
    let mut dev =
        folder.luau("it", &says("first")).command(&xtask::programs::built("towbar"), true);
    let arguments = "dev it -- --audio-driver Dummy --resolution 320x180".split(' ');
    let mut dev =
        dev.arg("--game").arg(&*FOLD).args(arguments).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(dev.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("first")));
    folder.write("it/it.luau", says("second"));
    assert!(lines.any(|line| line.contains("second") && line.ends_with('9')));
    // `timeout` passes it on to all that it has started.
    Command::new("kill").arg(dev.id().to_string()).status().and_then(|_| dev.wait()).unwrap();
}

#[test]
fn a_player_manages_mods_in_the_real_window() {
    let folder = with_its_mods();
    let needy = r#""name": "[b]Wolves[/b] at the Gate", "author": "A Shepherd", "dependencies": {"winter": "*"},"#;
    let settings = r##""name": "Thunder", "settings": {
        "loud": { "type": "bool" }, "sky": { "type": "colour", "default": "#445566" }, "word": { "type": "text", "default": "Boom" },
        "when": { "type": "choice", "choices": ["Never", "At dusk", "At once"] } },"##;
    let thunder = "return { server_tick = function() while settings.boolean('loud') do end end }";
    folder.manifest("wolves", needy).luau("thunder", thunder).manifest("thunder", settings);
    folder
        .install("flocking golden_fleece winter wolves thunder")
        .edit(Edit::Disable(vec!["winter".into(), "wolves".into()]));
    let site = towbar_fixtures::Site::new();
    site.publish("bells", "1.2", r#""name": "[b]Bells[/b]", "description": "One for each sheep.", "capabilities": ["storage"],"#);
    folder.edit(Edit::AddSource(site.source("shop")));
    let script = root().join("host/godot/tests/player.gd");
    let said =
        folder.windowed(&FOLD, &format!("--fixed-fps 60 --script {}", script.display())).cleanly();
    insta::assert_snapshot!(said.facts());
}
