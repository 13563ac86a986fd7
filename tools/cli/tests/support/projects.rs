//! Projects of one source file, made and built as an author would.

use std::path::{Path, PathBuf};

use towbar_fixtures::ModFolder;

use super::{Ran, Scratch, TOWBAR};

#[derive(Clone, Copy)]
pub struct Language {
    pub name: &'static str,
    /// The file that `towbar new` puts the code in.
    pub source: &'static str,
}

pub const RUST: Language = Language { name: "rust", source: "src/lib.rs" };
pub const C: Language = Language { name: "c", source: "src/mod.c" };
pub const CPP: Language = Language { name: "cpp", source: "src/mod.cpp" };
pub const ZIG: Language = Language { name: "zig", source: "src/mod.zig" };
pub const LANGUAGES: [Language; 4] = [RUST, C, CPP, ZIG];

/// The folder of one of the lab's generated games.
pub fn generated(game: &str) -> PathBuf {
    Path::new(towbar_lab::GENERATED).join(game)
}

pub fn lab_game() -> PathBuf {
    xtask::shell::root().join("tools/lab/game.json")
}

/// A mod that runs these statements on each server tick.
pub fn ticking(language: Language, statements: &str) -> String {
    let frame = match language.name {
        "c" => {
            "#include <assert.h>\n#include <stdlib.h>\n#include <towbar.h>\n\
             static tb_status tick(TB_UNUSED float dt) { @ return TB_OK; }\n\
             TB_HOOK(core_Hook_server_tick, tick);"
        }
        "cpp" => {
            "#include <towbar.hpp>\nusing namespace towbar;\n\
             struct It { Result<> server_tick(float) { @ return {}; } };\n\
             TOWBAR_HOOK(It, core, server_tick);"
        }
        "zig" => "const towbar = @import(\"towbar\");\npub fn serverTick(_: f32) !void { @ }",
        _ => {
            "use towbar::prelude::*;\n#[derive(Default)]\nstruct It;\n#[export]\n\
             impl Mod for It { fn server_tick(&mut self, _: f32) -> Result<()> { @ Ok(()) } }"
        }
    };
    frame.replace(" @ ", &format!(" {statements} "))
}

impl Scratch {
    /// Runs the command for a game, or for the sandbox.
    pub fn towbar_for(&self, game: Option<&Path>, arguments: &str) -> Ran {
        let mut command = self.command(TOWBAR);
        command.args(arguments.split_whitespace());
        if let Some(game) = game {
            command.arg("--game").arg(game);
        }
        Ran::of(&mut command)
    }

    /// Makes `projects/<id>`, and tries to build it both ways into `<id>`.
    /// Rust projects share what they compile, so each needs an id of its own.
    pub fn try_build(&self, id: &str, language: Language, game: Option<&Path>, code: &str) -> Ran {
        let project = format!("projects/{id}");
        self.towbar_for(game, &format!("new {project} --lang {}", language.name)).expect(0);
        self.write(&format!("{project}/{}", language.source), code);
        self.towbar_for(game, &format!("build {project} --target all --out ."))
    }

    /// The same, and it must work. Returns the mod's folder.
    #[track_caller]
    pub fn build(&self, id: &str, language: Language, game: Option<&Path>, code: &str) -> PathBuf {
        self.try_build(id, language, game, code).expect(0);
        self.path(id)
    }
}

impl Scratch {
    /// Builds `keeper.c` into `keeper`, and leaves it only its library if `is_native`.
    pub fn keeper(&self, is_native: bool) -> &Self {
        self.compiled("keeper", include_str!("../mods/keeper.c"));
        if is_native {
            std::fs::remove_file(self.path("keeper/keeper.wasm")).unwrap();
        }
        self.manifest(
            "keeper",
            r#""capabilities": ["spawn"], "settings": {"crash": {"type": "bool"}},"#,
        )
    }
}
