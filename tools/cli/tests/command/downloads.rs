//! What the command says of mods as they are really downloaded.

use towbar_fixtures::{ModFolder, sample};

use crate::support::Scratch;

#[test]
fn variants_are_listed_with_the_command_that_installs_each() {
    let scratch = Scratch::new();
    for (folder, version) in [("dark", 1), ("light", 2)] {
        let manifest = format!(r#"{{"id": "signs", "version": "{version}"}}"#);
        scratch.write(&format!("download/{folder}/mod.json"), manifest);
    }
    let refused = scratch.towbar("mods install download");
    refused.expect(2).says("towbar mods install download/dark");
    refused.says("towbar mods install download/light");
    assert_eq!(scratch.listed(), "");
    scratch.towbar("mods install download/light").expect(0);
    assert_eq!(scratch.listed(), "+signs@2");
}

#[test]
fn a_broken_blueprint_shows_in_the_list() {
    let scratch = Scratch::new();
    scratch
        .manifest("m", "")
        .resource("blueprints/Van.blueprint", r#"{"extends": "Vehicles/Scuot"}"#);
    scratch.towbar("mods install m");
    scratch.towbar("mods list").says("Van.blueprint").says("Vehicles/Scout");
}

#[test]
fn check_calls_no_mod_sound_whose_file_will_not_work() {
    for (file, bytes, cause) in [
        ("overrides/sandbox_res/meshes/Scuot.glb", sample("Bare.glb"), "Scout.glb"),
        ("Cut.glb", sample("Bare.glb")[..99].to_vec(), "has a placeholder"),
    ] {
        let scratch = Scratch::new();
        let ran = scratch.manifest("m", "").resource(file, bytes).towbar("check m");
        ran.says(cause).says("not all of its files will work");
        assert!(!ran.stdout.contains("is sound"), "{}", ran.stdout);
    }
}
