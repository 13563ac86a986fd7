//! The addon in the real engine. Run them with `cargo xtask godot`.

#![cfg(target_os = "linux")]

mod editor;
mod example;
mod files;
mod lab;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;
use towbar::catalog::{Catalog, Edit};
use towbar_fixtures::ModFolder;
use xtask::godot::Godot;
use xtask::setup::Compilers;
use xtask::shell::{root, target};

static COMPILERS: LazyLock<Compilers> = LazyLock::new(|| Compilers::set_up().unwrap());

static GODOT: LazyLock<Godot> = LazyLock::new(|| {
    xtask::godot::build_addon().unwrap();
    Godot::set_up().unwrap()
});

fn work(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("godot").join(name)
}

/// One of `projects`, with the addon and what `fill` adds.
fn project(name: &str, fill: impl FnOnce(&Folder)) -> PathBuf {
    let source = Folder::new();
    xtask::shell::copy_files(&root().join("host/godot/tests/projects").join(name), source.root())
        .unwrap();
    fill(&source);
    GODOT.make_project(source.root(), &target().join("debug"), &work(name)).unwrap();
    work(name)
}

/// It has a test's mods, and the game's home.
struct Folder(TempDir);

impl ModFolder for Folder {
    fn root(&self) -> &Path {
        self.0.path()
    }
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn build(&self, project: &str) -> &Self {
        LazyLock::force(&GODOT);
        let towbar = xtask::programs::built("towbar");
        xtask::shell::run(&mut xtask::mods::build_command(
            &towbar,
            &COMPILERS,
            project,
            self.root(),
        ))
        .unwrap();
        self
    }

    fn edit(&self, edit: Edit) -> &Self {
        Catalog::open(self.path("home")).unwrap().apply(edit).unwrap();
        self
    }

    fn install(&self, ids: &str) -> &Self {
        ids.split(' ').for_each(|id| _ = self.edit(Edit::Install(vec![self.path(id)])));
        self
    }

    /// A program that has this home, and is ended if it hangs. A window of its goes to a screen that nobody sees.
    fn command(&self, program: &Path, has_window: bool) -> Command {
        let mut command = Command::new("timeout");
        command.args(["--kill-after=5", "90"]).current_dir(self.root());
        command.args(
            ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x900x24"]
                .iter()
                .filter(|_| has_window),
        );
        command
            .arg(program)
            .envs(xtask::godot::own_folders(self.root()))
            .envs(COMPILERS.variables());
        command
            .env("TOWBAR_HOME", self.path("home"))
            .env("CARGO_TARGET_DIR", xtask::mods::compile_folder());
        command
    }

    /// Runs a project with no window.
    #[track_caller]
    fn headless(&self, project: &Path, arguments: &str) -> Said {
        let mut godot = self.command(GODOT.program(), false);
        Said::by(
            godot
                .args(["--headless", "--no-header", "--fixed-fps", "60", "--path"])
                .arg(project)
                .args(arguments.split_whitespace()),
            0,
        )
    }

    /// The same in a real window. Its script finds the folder for screenshots in `SCREENSHOTS`.
    #[track_caller]
    fn windowed(&self, project: &Path, arguments: &str) -> Said {
        std::fs::create_dir_all(work("screenshots")).unwrap();
        let mut godot = self.command(GODOT.program(), true);
        // With desktop OpenGL, Mesa's software renderer crashes in the editor, even on an empty project.
        godot.env("SCREENSHOTS", work("screenshots")).args([
            "--no-header",
            "--audio-driver",
            "Dummy",
            "--rendering-driver",
            "opengl3_es",
        ]);
        Said::by(godot.arg("--path").arg(project).args(arguments.split_whitespace()), 0)
    }

    #[track_caller]
    fn towbar(&self, game: &Path, arguments: &str, status: i32) -> Said {
        let mut towbar = self.command(&xtask::programs::built("towbar"), false);
        Said::by(towbar.arg("--game").arg(game).args(arguments.split_whitespace()), status)
    }
}

struct Said {
    out: String,
    errors: String,
}

impl Said {
    #[track_caller]
    fn by(command: &mut Command, status: i32) -> Self {
        let ended = command.output().unwrap();
        let [out, errors] =
            [ended.stdout, ended.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
        assert_eq!(ended.status.code(), Some(status), "{out}\n{errors}");
        Self { out, errors }
    }

    /// Godot has reported no error, nor a leak as it ended.
    #[track_caller]
    fn cleanly(self) -> Self {
        let all = format!("{}\n{}", self.out, self.errors);
        assert!(!all.contains("ERROR") && !all.contains("leaked"), "{all}");
        self
    }

    #[track_caller]
    fn says(&self, words: &str) -> &Self {
        assert!(
            self.out.contains(words) || self.errors.contains(words),
            "expected `{words}` in:\n{}\n{}",
            self.out,
            self.errors
        );
        self
    }

    /// The lines that a test's script has printed after `> `.
    fn facts(&self) -> String {
        self.out
            .lines()
            .filter_map(|line| Some(format!("{}\n", line.strip_prefix("> ")?)))
            .collect()
    }
}
