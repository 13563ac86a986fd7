//! A mod in Luau that sets the stage once.

use towbar_fixtures::theatre::Theatre;
use towbar_fixtures::{ModFolder, Mods, Playing};
use towbar_harness::Session;

/// `code` runs in the first frame of the mod `it`, and may add to `hooks`. It keeps a resource with
/// `keep`, and logs why a call fails with `try`.
pub fn scripted(mods: &Mods<Theatre>, code: &str) -> Session<Theatre> {
    let code = format!(
        r#"local kept, hooks, v, white = {{}}, {{}}, vector.create, {{ x = 1, y = 1, z = 1, w = 1 }}
        local function keep(it, parent) table.insert(kept, it) if parent then it:set_parent(parent) end return it end
        local function try(work, ...) local is_done, why = pcall(work, ...) print(if is_done then "done" else why.message) end
        local has_run, pressed = false, {{}}
        function hooks.button_pressed(name) print(name) if pressed[name] then pressed[name]() end end
        function hooks.client_update() if not has_run then has_run = true {code} end end
        return hooks"#
    );
    mods.luau("it", &code).manifest("it", r#""capabilities": ["hud", "draw", "raw_keys"],"#);
    let mut game = mods.start("m it");
    game.after(1);
    game
}

/// The log must have just one line for each of these, with those words.
#[track_caller]
pub fn assert_said(game: &mut Session<Theatre>, words: &[&str]) {
    let said = game.said_by("it");
    let fits =
        said.len() == words.len() && said.iter().zip(words).all(|(line, it)| line.contains(it));
    assert!(fits, "{said:#?}");
}
