//! From an empty project to a mod that runs, in the real editor.

use super::*;

#[test]
fn the_editor_sets_up_checks_drafts_writes_stubs_and_exports_an_sdk() {
    let (folder, game) = (Folder::new(), project("editor", |_| {}));
    let said = folder.windowed(&game, &format!("--editor -- {}", folder.path("sdk").display()));
    insta::assert_snapshot!(said.cleanly().facts().replace(folder.root().to_str().unwrap(), ""));

    // An author has only the SDK, and a game whose `launch` is on the PATH.
    let path = format!(
        "{}:{}",
        GODOT.program().with_file_name("").display(),
        std::env::var("PATH").unwrap()
    );
    let author = |arguments: &str, status: i32| {
        let mut towbar = folder.command(&folder.path("sdk/bin/towbar"), false);
        Said::by(
            towbar.env("PATH", &path).args(["--game", "sdk"]).args(arguments.split(' ')),
            status,
        )
    };
    author(&format!("locate {}", game.display()), 0);
    author("new lamps --lang luau", 0);
    let code = "return { enter = function()
        local lamp = Lamp.first()
        lamp:set_tint({ r = 1, g = 0.5, b = 0, a = 1 })
        lamp:set_position(vector.create(3, 4))
        print(lamp:dim(0.25, { 'a', 'b' }), lamp:tint().g, lamp:position().y, pcall(game.say, 'hello'))
    end }";
    folder.write("lamps/lamps.luau", code).write(
        "lamps/lamps_res/overrides/lamp.svg.png",
        towbar_fixtures::sample("colour grid é.png"),
    );
    author("run lamps --ticks 2 --watch Lamp", 0)
        .says("a+b 0.75")
        .says("0.5")
        .says("the game cannot do this yet");
    folder.write(
        "lamps/lamps_res/overrides/lamb.svg.png",
        towbar_fixtures::sample("colour grid é.png"),
    );
    author("check lamps", 0).says("did you mean `lamp.svg.png`");
}
