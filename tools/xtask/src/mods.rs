//! Builds and lints the mods in the checkout, with the command that their authors would use.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::programs;
use crate::setup::Compilers;
use crate::shell::{cargo, command, root, run, target};

/// The mod projects outside `mods/`, and the game that each is for if that is not the sandbox.
const OTHER_PROJECTS: [(&str, Option<&str>); 4] = [
    ("examples/embed-rust/angler", Some("examples/embed-rust/game.json")),
    ("tools/bench/subject", None),
    ("tools/cli/tests/mods/conformance", None),
    ("tools/cli/tests/mods/mischief", None),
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

fn examples() -> Result<Vec<String>> {
    let mut projects = Vec::new();
    for entry in root().join("mods").read_dir()? {
        let entry = entry?;
        if entry.path().join("mod.json").is_file() {
            projects.push(format!("mods/{}", entry.file_name().display()));
        }
    }
    projects.sort();
    Ok(projects)
}

/// Builds every project in `mods/`.
pub fn build_examples(compilers: &Compilers) -> Result<()> {
    examples()?.iter().try_for_each(|project| build(compilers, project).map(drop))
}

/// Checks the formatting and lints of every mod project. Each is a workspace of its own.
pub fn lint(compilers: &Compilers) -> Result<()> {
    let others = OTHER_PROJECTS.map(|(project, _)| project.to_owned());
    for project in examples()?.into_iter().chain(others) {
        // Building lays out the SDK that the project depends on.
        build(compilers, &project)?;
        let folder = root().join(&project);
        run(cargo(["fmt", "--check"]).current_dir(&folder))?;
        let mut clippy = cargo(["clippy", "--locked", "--all-targets", "--", "--deny", "warnings"]);
        run(clippy.current_dir(&folder).env("CARGO_TARGET_DIR", compile_folder()))?;
    }
    Ok(())
}
