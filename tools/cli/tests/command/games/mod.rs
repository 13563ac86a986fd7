//! The tools, on games that run in a process of their own.

mod crypt;
mod failing;
mod shipped;

use std::path::{Path, PathBuf};

use serde_json::json;
use towbar_fixtures::ModFolder;

use crate::support::engines::game;
use crate::support::{Ran, Scratch, built, texts};

/// A folder in which every command is for one game.
struct Desk(Scratch, PathBuf);

impl std::ops::Deref for Desk {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Desk {
    fn of(game: impl AsRef<Path>) -> Self {
        Self(Scratch::new(), game.as_ref().into())
    }

    /// With a copy of each of these mods of Crypt.
    fn crypt(mods: &[&str]) -> Self {
        let desk = Self::of(game("crypt"));
        mods.iter().for_each(|id| _ = desk.copy(&built(&format!("examples/embed-c/mods/{id}"))));
        desk
    }

    fn towbar(&self, arguments: &str) -> Ran {
        let mut command = self.command(crate::support::TOWBAR);
        Ran::of(command.arg("--game").arg(&self.1).args(arguments.split_whitespace()))
    }
}

#[test]
fn each_game_is_run_tested_recorded_replayed_and_bisected() {
    let cases = [
        ("crypt", "examples/embed-c/mods/poison", "--hold right@0..30 --hold strike@30..90"),
        ("garden", "examples/embed-cpp/gardener", "--hold rain@5..9"),
        ("pond", "examples/embed-rust/angler", ""),
    ];
    for (name, project, input) in cases {
        let (desk, path) = (Desk::of(game(name)), built(project));
        let id = path.file_name().unwrap().to_str().unwrap();
        desk.copy(&path).talker("talker").diarist("fuse", 40, "");
        desk.towbar(&format!("test {} --native", path.display()))
            .expect(0)
            .says("3 passed, 0 failed");
        desk.towbar(&format!("determinism {} --native", path.display()))
            .expect(0)
            .says("wamr and native");

        let run = |more: &str| desk.towbar(&format!("run talker {more} --ticks 90 {input} --json"));
        let [with, without] =
            [&format!("{id} --record good.replay"), ""].map(|it| run(it).expect(0).json());
        assert_eq!(
            (texts(&with, "talker").len(), &with["mods"][1]["backend"]),
            (90, &json!("wamr"))
        );
        assert_ne!(with["world_hash"], without["world_hash"]);
        let replayed = desk.towbar("replay good.replay --runtime wasmtime --json").expect(0).json();
        assert_eq!(replayed["world_hash"], with["world_hash"]);
        desk.manifest(&format!("idle/{id}"), "");
        desk.towbar(&format!("replay good.replay --with idle/{id}"))
            .expect(1)
            .says("first differs in tick");

        run(&format!("fuse {id} --record bad.replay")).expect(1);
        desk.towbar("replay bad.replay").expect(1).says("The world is as it was recorded.");
        desk.towbar("bisect bad.replay").expect(0).says("To blame: fuse");
        desk.towbar(&format!("mods try {id} --seconds 1"))
            .expect(0)
            .says(&format!("cost: {id} takes"));
        desk.towbar("mods try fuse --seconds 2").expect(1).says("fuse does not run");
    }
}
