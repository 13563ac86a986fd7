//! Builds and lints the mods in the checkout, with the command that their authors would use.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::programs;
use crate::setup::Compilers;
use crate::shell::{command, root, run, target};

const LAB: Option<&str> = Some("tools/lab/game.json");

const CRYPT: Option<&str> = Some("examples/embed-c/game.json");

const FOLD: Option<&str> = Some("examples/godot/game.json");

/// The mod projects outside `mods/`, and the game that each is for if that is not the sandbox.
const OTHER_PROJECTS: [(&str, Option<&str>); 22] = [
    ("examples/embed-c/mods/arena", CRYPT),
    ("examples/embed-c/mods/grudge", CRYPT),
    ("examples/embed-c/mods/mercy", CRYPT),
    ("examples/embed-c/mods/poison", CRYPT),
    ("examples/embed-c/mods/scars", CRYPT),
    ("examples/embed-cpp/gardener", Some("examples/embed-cpp/game.json")),
    ("examples/embed-csharp/toll", Some("examples/embed-csharp/game.json")),
    ("examples/godot/mods/flocking", FOLD),
    ("examples/godot/mods/golden_fleece", FOLD),
    ("examples/godot/mods/winter", FOLD),
    ("examples/embed-rust/angler", Some("examples/embed-rust/game.json")),
    ("tools/bench/subject", None),
    ("tools/bench/worker", Some("tools/bench/game.json")),
    ("tools/cli/tests/mods/conformance", None),
    ("tools/cli/tests/mods/gallery", None),
    ("tools/cli/tests/mods/mischief", None),
    ("tools/lab/arena/actor", Some("tools/lab/arena/game.json")),
    ("tools/lab/mods/c", LAB),
    ("tools/lab/mods/cpp", LAB),
    ("tools/lab/mods/luau", LAB),
    ("tools/lab/mods/rust", LAB),
    ("tools/lab/mods/zig", LAB),
];

/// Where mods are compiled. They share it, so that the SDK's dependencies are built once.
pub fn compile_folder() -> PathBuf {
    target().join("mod-builds")
}

/// The command that builds a project of the checkout both ways into `<out>/<id>`.
pub fn build_command(towbar: &Path, compilers: &Compilers, project: &str, out: &Path) -> Command {
    let mut build = command(towbar);
    build.args(["build", project, "--target", "all", "--out"]).arg(out);
    if let Some((_, Some(game))) = OTHER_PROJECTS.iter().find(|other| other.0 == project) {
        build.args(["--game", game]);
    }
    build.envs(compilers.variables()).env("CARGO_TARGET_DIR", compile_folder());
    build
}

/// Builds a project into `target`, and returns the mod's folder. The command must be built.
pub fn build(compilers: &Compilers, project: &str) -> Result<PathBuf> {
    let out = target().join(if project.starts_with("mods/") { "mods" } else { "other-mods" });
    run(&mut build_command(&programs::built("towbar"), compilers, project, &out))?;
    Ok(out.join(project.rsplit('/').next().unwrap_or(project)))
}

/// The projects in `mods/`.
pub fn examples() -> Result<Vec<String>> {
    let mut projects = Vec::new();
    for entry in root().join("mods").read_dir()? {
        let entry = entry?;
        if entry.path().join("mod.json").is_file() {
            projects.push(format!("mods/{}", entry.file_name().display()));
        }
    }
    // A mod with services comes first, so that those which need it can be checked as they are built.
    let has_services = |project: &str| {
        let id = project.trim_start_matches("mods/");
        root().join(project).join(id).with_extension("idl").exists()
    };
    projects.sort_by_cached_key(|project| (!has_services(project), project.clone()));
    Ok(projects)
}

/// Builds every project in `mods/`.
pub fn build_examples(compilers: &Compilers) -> Result<()> {
    examples()?.iter().try_for_each(|project| build(compilers, project).map(drop))
}

/// Every mod project of the checkout.
pub fn projects() -> Result<Vec<String>> {
    let others = OTHER_PROJECTS.map(|(project, _)| project.to_owned());
    Ok(examples()?.into_iter().chain(others).collect())
}
