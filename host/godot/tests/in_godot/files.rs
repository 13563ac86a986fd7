//! Mods' files as resources, and those that must never be loaded.

use std::fs;

use towbar_fixtures::sample;

use super::*;

fn checkout(path: &str) -> Vec<u8> {
    fs::read(root().join(path)).unwrap()
}

static FILES: LazyLock<PathBuf> = LazyLock::new(|| {
    project("files", |source| {
        source
            .write("grid.png", sample("colour grid é.png"))
            .write("model.glb", sample("Bare.glb"));
        source.write("shot.wav", checkout("mods/horde/horde_res/sounds/Shot.wav"));
        source.write("chime.ogg", checkout("mods/ringrace/ringrace_res/sounds/Chime.ogg"));
        source.write("letters.ttf", epaint_default_fonts::UBUNTU_LIGHT);
    })
});

/// The same Ogg file at twice its rate, with its first page's checksum to match.
fn sped_up(mut ogg: Vec<u8>) -> Vec<u8> {
    let rate = u32::from_le_bytes(ogg[40..44].try_into().unwrap());
    ogg[40..44].copy_from_slice(&(2 * rate).to_le_bytes());
    ogg[22..26].fill(0);
    let shift = |sum: u32, _| (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7);
    let sum =
        ogg[..58].iter().fold(0, |sum, &byte| (0..8).fold(sum ^ (u32::from(byte) << 24), shift));
    ogg[22..26].copy_from_slice(&sum.to_le_bytes());
    ogg
}

fn makeover(folder: &Folder) {
    let snow = checkout("examples/godot/mods/winter/winter_res/overrides/art/grass.svg.png");
    let files: [(&str, &[u8]); 11] = [
        ("overrides/Grid.png", &snow),
        ("overrides/mark.svg.png", &snow),
        ("overrides/model.glb", &sample("Skinned.glb")),
        ("overrides/shot.wav", &checkout("mods/horde/horde_res/sounds/Crash.wav")),
        ("overrides/chime.ogg", &sped_up(checkout("mods/ringrace/ringrace_res/sounds/Chime.ogg"))),
        ("overrides/letters.ttf", epaint_default_fonts::HACK_REGULAR),
        ("overrides/rules.json", b"\xef\xbb\xbf{ \"by\": \"a mod\", /* it says */ }"),
        ("overrides/story.txt", "\u{feff}a mod's tale".as_bytes()),
        ("own/Separate.gltf", &sample("Separate.gltf")),
        ("own/Separate.bin", &sample("Separate.bin")),
        ("own/colour grid é.png", &sample("colour grid é.png")),
    ];
    files.iter().for_each(|(path, bytes)| {
        _ = folder.write(&format!("makeover/makeover_res/{path}"), bytes)
    });
    folder.manifest("makeover", "").install("makeover");
}

#[test]
fn each_kind_of_file_overrides_the_games_until_its_mod_is_turned_off() {
    let folder = Folder::new();
    makeover(&folder);
    insta::assert_snapshot!(folder.windowed(&FILES, "-- overrides").cleanly().facts());
}

#[test]
fn an_exported_game_has_its_idl_and_takes_overrides() {
    let folder = Folder::new();
    makeover(&folder);
    let mut game = GODOT.export(&FILES, &folder.path("exported")).unwrap();
    let said = Said::by(
        game.env("TOWBAR_HOME", folder.path("home")).args(["--headless", "--", "overrides"]),
        0,
    )
    .cleanly();
    said.says("> on: a mod's tale, a mod")
        .says("> off: the game's tale, the game")
        .says("Hack")
        .says("Skeleton3D");
}

/// Each has a script that writes a file as soon as it is loaded, or names something that has one.
#[test]
fn a_mods_file_never_reaches_a_loader_that_could_run_a_script() {
    let (folder, script) = (
        Folder::new(),
        "extends Resource\nstatic func _static_init() -> void:\n\tprint('> SPRUNG')\n",
    );
    let within =
        format!("[sub_resource type=\"GDScript\" id=\"1\"]\nscript/source = \"{script}\"\n");
    let resource = format!(
        "[gd_resource type=\"Resource\" format=3]\n{within}[resource]\nscript = SubResource(\"1\")\n"
    );
    let scene = format!(
        "[gd_scene format=3]\n{within}[node name=\"A\" type=\"Node\"]\nmetadata/a = SubResource(\"1\")\n"
    );
    let outside =
        folder.write("outside.tres", &resource).path("outside.tres").display().to_string();
    let naming = |uri: &str| {
        String::from_utf8(sample("Separate.gltf"))
            .unwrap()
            .replace("colour%20grid%20%C3%A9.png", uri)
    };
    let files = [
        ("overrides/main.tscn", scene.clone()),
        ("overrides/files.gd", script.into()),
        ("overrides/grid.png.import", format!("[remap]\nimporter=\"texture\"\npath=\"{outside}\"")),
        ("overrides/grid.png", resource.clone()),
        ("overrides/model.glb", scene.clone()),
        ("overrides/chime.ogg", resource.clone()),
        ("overrides/letters.ttf", resource.clone()),
        ("a.tscn", scene),
        ("a.tres", resource),
        ("a.gd", script.into()),
        ("beside.gltf", naming("a.tres")),
        ("outside.gltf", naming(&outside)),
        ("of_game.gltf", naming("res://trap.tres")),
    ];
    files.iter().for_each(|(path, text)| _ = folder.write(&format!("sly/sly_res/{path}"), text));
    folder
        .manifest("sly", "")
        .write("sly/sly_res/Separate.bin", sample("Separate.bin"))
        .install("sly");
    let facts = folder.headless(&FILES, &format!("-- traps {outside}")).cleanly().facts();
    // The script springs one itself at the end, to show that they work.
    assert!(facts.ends_with("SPRUNG\n") && facts.matches("SPRUNG").count() == 1, "{facts}");
    insta::assert_snapshot!(facts.replace(folder.root().to_str().unwrap(), ""));
}

#[test]
fn a_commands_reply_is_in_godots_language() {
    Folder::new()
        .bank()
        .install("bank")
        .headless(&FILES, "-- commands")
        .cleanly()
        .says("> true 5 bezahlt.");
}
