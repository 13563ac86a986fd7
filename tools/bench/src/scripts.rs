//! What a mod in Luau takes beside a small one in Rust: to start, and to show an edit.

use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::race::{Contestant, Rounds, in_new_processes, print_table, race};
use crate::{game, many};

/// Each language, its source file, and a mod that says a word in each tick.
const MODS: [[&str; 3]; 2] = [
    [
        "rust",
        "src/lib.rs",
        r#"use towbar::prelude::*; #[derive(Default)] struct It;
        #[export] impl Mod for It { fn server_tick(&mut self, _: f32) -> Result<()> { log::debug("WORD"); Ok(()) } }"#,
    ],
    ["luau", "small.luau", r#"return { server_tick = function() log.debug("WORD") end }"#],
];

const FURTHER_MODS: usize = 100;

struct Project {
    folder: TempDir,
    source: PathBuf,
    code: &'static str,
}

impl Project {
    fn new(towbar: &Path, [language, source, code]: [&'static str; 3]) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let project = Self { source: folder.path().join("small").join(source), folder, code };
        for arguments in [&["new", "small", "--lang", language][..], &["build", "small"]] {
            let ran = project.command(towbar).args(arguments).output()?;
            ensure!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
            project.say("first")?;
        }
        Ok(project)
    }

    fn command(&self, towbar: &Path) -> Command {
        let mut command = Command::new(towbar);
        command.current_dir(&self.folder).args(["--home", "home"]);
        command
    }

    fn say(&self, word: &str) -> Result<()> {
        Ok(fs::write(&self.source, self.code.replace("WORD", word))?)
    }
}

pub fn report_starts(towbar: &Path) -> Result<()> {
    let rust = Project::new(towbar, MODS[0])?;
    let wasm = fs::read(rust.folder.path().join("small/build/small/small.wasm"))?;
    let homes: [PathBuf; 4] = std::array::from_fn(|at| rust.folder.path().join(at.to_string()));
    for (at, home) in homes.iter().enumerate() {
        for number in 0..=at % 2 * FURTHER_MODS {
            // No two have the same bytes. These are a custom section.
            let folder = home.join(format!("mods/m{number}"));
            game::write_mod(&folder, &[&wasm, &[0, 2, 0, number as u8][..]].concat())?;
            if at >= 2 {
                game::turn_into_luau(&folder, &MODS[1][2].replace("WORD", &number.to_string()))?;
            }
        }
    }
    let runs = homes.map(|home| vec![many::ONCE.into(), home.into()]);
    // This fills the cache.
    in_new_processes(1, runs.clone())?;
    let all = in_new_processes(9, runs)?;
    let each_further = |one: &Rounds, all: &Rounds| {
        Rounds(
            one.0.iter().zip(&all.0).map(|(one, all)| (all - one) / FURTHER_MODS as f64).collect(),
        )
    };
    let starts = [0, 2].map(|at| each_further(&all[at][0], &all[at + 1][0]));
    print_table(
        "Warm start of the first mod on both sides, ms",
        [("Rust", &all[0][0]), ("Luau", &all[2][0])],
    );
    print_table("The same of each further one, ms", ["Rust", "Luau"].into_iter().zip(&starts));
    starts[1].over(&starts[0]).print_aim("Luau / Rust", 2.0);
    print_table("Resident KiB an instance", [("Rust", &all[1][2]), ("Luau", &all[3][2])]);
    Ok(())
}

struct Dev(Child, Lines<BufReader<ChildStdout>>);

impl Drop for Dev {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

pub fn report_edits(towbar: &Path) -> Result<()> {
    let editing = |small| -> Result<Contestant<'_>> {
        let project = Project::new(towbar, small)?;
        let mut command = project.command(towbar);
        let mut child =
            command.args(["dev", "small"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let printed = BufReader::new(child.stdout.take().context("it has no output")?);
        let mut dev = Dev(child, printed.lines());
        Ok(Box::new(move |_| {
            let (word, Dev(_, lines)) = (format!("word{}", fastrand::u64(..)), &mut dev);
            project.say(&word).expect("it was written before");
            assert!(lines.map_while(Result::ok).any(|line| line.contains(&word)));
        }))
    };
    let times = race(9, 1, &mut [editing(MODS[0])?, editing(MODS[1])?]);
    let times = Vec::from_iter(times.iter().map(|it| it.scaled(1e-6)));
    print_table(
        "From saving a file to the change under `dev`, ms",
        ["Rust", "Luau"].into_iter().zip(&times),
    );
    times[1].over(&times[0]).print_aim("Luau / Rust", 0.1);
    Ok(())
}
