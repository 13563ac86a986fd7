//! `towbar sdk`.

use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;
use towbar_codegen::Files;

use crate::Global;
use crate::game::GameInfo;
use crate::output::{Outcome, Output};
use crate::project::rust;

const README: &str = include_str!("../../../../sdk/templates/game-sdk.md");

/// The first line of that, by which an earlier SDK is known.
const MARK: &str = "<!-- Written by `towbar sdk`. -->";

#[derive(Args)]
pub struct Sdk {
    /// The folder to write it to: a new one, or one that holds an earlier SDK
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Sdk {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        let (game, out) = (global.game()?, &self.out);
        let is_earlier =
            fs::read_to_string(out.join("README.md")).is_ok_and(|it| it.starts_with(MARK));
        ensure!(
            is_earlier || super::is_free(out),
            "{} holds other files than an SDK",
            out.display()
        );
        files(&game).write_to(out)?;
        copy_this_program(&out.join("bin"))?;
        output.line(format_args!("Wrote the SDK for {} to {}", game.id, out.display()));
        Outcome::new(
            true,
            json!({ "game": game.id, "path": std::path::absolute(out)?.to_string_lossy() }),
        )
    }
}

fn files(game: &GameInfo) -> Files {
    let mut files = game.idl.generate();
    files.retain(|path| {
        path.starts_with("reference/")
            || path.starts_with("guest/c/")
            || path.starts_with("guest/zig/")
    });
    files.add_folder("guest/rust", rust::sdk(game, &game.idl));
    let mut paths = Vec::new();
    for (name, text) in game.idl.sources() {
        files.add(paths.push_mut(format!("idl/{name}.idl")).clone(), text);
    }
    let mut description = game.description.clone();
    description["idl"] = json!(paths);
    if let Some(keys) = description.as_object_mut() {
        // These name files of the game itself, which an SDK does not hold.
        keys.retain(|key, _| key != "launch" && key != "packs");
    }
    files.add("game.json", format!("{description:#}\n"));
    files.add(
        "README.md",
        README
            .replace("{{game}}", &game.id)
            .replace("{{version}}", &game.idl.version().to_string()),
    );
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
