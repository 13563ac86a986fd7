//! A game's SDK: all that an author needs but a compiler.

use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use towbar_codegen::Files;

use crate::GameInfo;
use crate::project::rust;

const README: &str = include_str!("../../../sdk/templates/game-sdk.md");

/// The first line of that, by which an earlier SDK is known.
const MARK: &str = "<!-- Written by `towbar sdk`. -->";

/// `out` is a new folder, or one that holds an earlier SDK.
pub fn write_sdk(game: &GameInfo, out: &Path) -> Result<()> {
    let is_earlier = fs::read_to_string(out.join("README.md")).is_ok_and(|it| it.starts_with(MARK));
    ensure!(is_earlier || crate::is_free(out), "{} holds other files than an SDK", out.display());
    files(game).write_to(out)?;
    copy_this_program(&out.join("bin"))
}

fn files(game: &GameInfo) -> Files {
    let mut files = game.idl.generate();
    files.retain(|path| {
        ["reference/", "guest/c/", "guest/luau/", "guest/zig/"]
            .iter()
            .any(|it| path.starts_with(it))
    });
    files.add_folder("guest/rust", rust::sdk(game, &game.idl));
    let mut paths = Vec::new();
    for (name, text) in game.idl.sources() {
        files.add(paths.push_mut(format!("idl/{name}.idl")).clone(), text);
    }
    let mut description = game.description.clone();
    description["idl"] = json!(paths);
    if description.get("files").is_some() {
        description["files"] = json!(game.own_files);
    }
    // These name files of the game itself, which an SDK does not hold.
    if description.get("launch").or(description.get("packs")).is_some() {
        description["sdk"] = true.into();
    }
    files.add("game.json", format!("{description:#}\n"));
    let version = game.idl.version().to_string();
    let tick = match game.idl.genre().has_no_ticks {
        true => {
            "turn of the game's loop. The game has no tick hook, and the numbers in its log count hooks"
        }
        false => "of the game's ticks",
    };
    let readme = README.replace("{{version}}", &version).replace("{{tick}}", tick);
    files.add("README.md", readme.replace("{{game}}", &game.id));
    files
}

/// It holds the SDK of each language, so an author needs nothing else of Towbar.
fn copy_this_program(folder: &Path) -> Result<()> {
    let (this, copy) = (env::current_exe()?, folder.join(format!("towbar{EXE_SUFFIX}")));
    fs::create_dir_all(folder)?;
    if copy.canonicalize().ok() != Some(this.canonicalize()?) {
        fs::copy(&this, &copy).with_context(|| format!("cannot write {}", copy.display()))?;
    }
    Ok(())
}
