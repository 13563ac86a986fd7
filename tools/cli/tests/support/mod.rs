//! Builds the checkout's mods, writes small ones, and runs the command.

#![allow(dead_code, reason = "each test program uses a part of this")]

pub mod engines;
pub mod levels;
pub mod projects;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, PoisonError};

use serde_json::Value;
use tempfile::TempDir;
use towbar_fixtures::ModFolder;
use xtask::setup::Compilers;

pub const TOWBAR: &str = env!("CARGO_BIN_EXE_towbar");

/// The flags that choose each back end.
pub const BACK_ENDS: [&str; 3] = [RUNTIMES[0], RUNTIMES[1], "--native"];
pub const RUNTIMES: [&str; 2] = ["--runtime=wamr", "--runtime=wasmtime"];

pub const GALLERY: &str = "tools/cli/tests/mods/gallery";

pub static COMPILERS: LazyLock<Compilers> = LazyLock::new(|| Compilers::set_up().unwrap());

/// A project of the checkout, built both ways.
pub fn built(project: &str) -> PathBuf {
    static BUILT: LazyLock<Mutex<HashMap<String, PathBuf>>> = LazyLock::new(Mutex::default);
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    let build = || {
        let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mods");
        let mut build = xtask::mods::build_command(TOWBAR.as_ref(), &COMPILERS, project, &out);
        Ran::of(build.arg("--json")).expect(0).json()["path"].as_str().unwrap().into()
    };
    built.entry(project.to_owned()).or_insert_with(build).clone()
}

/// A folder that is gone when the test ends, in which the command runs and keeps its home.
pub struct Scratch(TempDir);

impl ModFolder for Scratch {
    fn root(&self) -> &Path {
        self.0.path()
    }
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = xtask::shell::command(program);
        command.current_dir(self.0.path()).envs(COMPILERS.variables());
        command.env("TOWBAR_HOME", self.path("home"));
        command.env("CARGO_TARGET_DIR", xtask::mods::compile_folder());
        command
    }

    /// Runs the command with arguments that hold no spaces.
    pub fn towbar(&self, arguments: &str) -> Ran {
        Ran::of(self.command(TOWBAR).args(arguments.split_whitespace()))
    }

    /// What `mods list` shows: each id with its version, after `+` if it is on and `-` if not.
    pub fn listed(&self) -> String {
        let list = self.towbar("mods list --json").expect(0).json();
        let row = |row: &Value| {
            let mark = if row["enabled"] == true { '+' } else { '-' };
            format!(
                "{mark}{}@{}",
                row["id"].as_str().unwrap(),
                row["version"].as_str().unwrap_or("?")
            )
        };
        Vec::from_iter(list["mods"].as_array().unwrap().iter().map(row)).join(" ")
    }

    /// The gallery mod under any id, set to one of its acts.
    pub fn gallery(&self, id: &str, act: &str) -> &Self {
        for (from, to) in
            [("gallery.wasm", format!("{id}.wasm")), ("gallery_res.bp4", "gallery_res.bp4".into())]
        {
            self.write(&format!("{id}/{to}"), fs::read(built(GALLERY).join(from)).unwrap());
        }
        let settings = format!(r#""settings": {{"act": {{"type": "text", "default": "{act}"}}}},"#);
        self.manifest(
            id,
            &format!(r#""capabilities": ["draw", "hud", "camera", "sound"], {settings}"#),
        )
    }

    /// Runs the mod `bad` between two sound ones. It must be the only one that is out, and its
    /// cause must be given once. Returns its row of the report.
    #[track_caller]
    pub fn run_bad(&self, bad: &str, flags: &str, cause: &str) -> Value {
        self.talker("before").talker("after");
        let ran = self.towbar(&format!("run before {bad} after --ticks 30 --json {flags}"));
        let report = ran.expect(1).json();
        let errors: Vec<&str> = ran.stderr.lines().filter(|it| it.contains("error")).collect();
        let id = report["mods"][1]["id"].as_str().unwrap();
        assert!(
            matches!(errors[..], [only] if only.contains(id) && only.contains(cause)),
            "expected one message about `{cause}`:\n{}",
            ran.stderr
        );
        for sound in ["before", "after"] {
            assert_eq!(texts(&report, sound).len(), 30, "{cause}");
        }
        report["mods"][1].clone()
    }
}

/// What a mod logged.
pub fn texts<'a>(report: &'a Value, id: &str) -> Vec<&'a str> {
    let lines = report["log"].as_array().unwrap().iter().filter(|line| line["mod"] == id);
    lines.map(|line| line["text"].as_str().unwrap()).collect()
}

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn expect(&self, status: i32) -> &Self {
        assert_eq!(self.status, Some(status), "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        let said = format!("{}{}", self.stdout, self.stderr);
        assert!(said.contains(words), "expected `{words}` in:\n{said}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
