//! The smallest mod in each language. Its size and its time to rebuild must not follow the API's size.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use crate::generator::synthetic_api;
use crate::race::{Contestant, print_table, race};

/// Each language, its source file, and a mod that calls one function as it starts.
const MODS: [[&str; 3]; 4] = [
    [
        "rust",
        "src/lib.rs",
        r#"use towbar::prelude::*; #[derive(Default)] struct It;
        #[export] impl Mod for It { fn start(&mut self) -> Result<()> { log::info("hi"); Ok(()) } }"#,
    ],
    [
        "c",
        "src/mod.c",
        r#"#include <towbar.h>
        static tb_status start(void) { core_Log_info(tb_text("hi")); return TB_OK; }
        TB_HOOK(core_Hook_start, start);"#,
    ],
    [
        "cpp",
        "src/mod.cpp",
        r#"#include <towbar.hpp>
        struct It { towbar::Result<> start() { towbar::core::log::info("hi"); return {}; } };
        TOWBAR_HOOK(It, core, start);"#,
    ],
    ["zig", "src/mod.zig", r#"pub fn start() void { @import("towbar").core.log.info("hi"); }"#],
];

/// A game with so many functions, and a project for it that has been built.
struct Project<'a> {
    folder: TempDir,
    towbar: &'a Path,
    source: &'a str,
    code: &'a str,
}

impl<'a> Project<'a> {
    fn new(
        towbar: &'a Path,
        [language, source, code]: [&'a str; 3],
        functions: usize,
    ) -> Result<Self> {
        let project = Self { folder: tempfile::tempdir()?, towbar, source, code };
        fs::write(project.folder.path().join("big.idl"), synthetic_api(functions))?;
        fs::write(project.folder.path().join("game.json"), r#"{ "id": "big", "idl": "big.idl" }"#)?;
        project.run(&["new", "small", "--lang", language])?;
        project.build_saying("hi").map(|()| project)
    }

    fn run(&self, arguments: &[&str]) -> Result<()> {
        let ran = Command::new(self.towbar)
            .current_dir(&self.folder)
            .args(arguments)
            .args(["--game", "."])
            .output()?;
        ensure!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
        Ok(())
    }

    fn build_saying(&self, text: &str) -> Result<()> {
        let code = self.code.replace("\"hi\"", &format!("{text:?}"));
        fs::write(self.folder.path().join("small").join(self.source), code)?;
        self.run(&["build", "small"])
    }
}

pub fn report_sizes(towbar: &Path) -> Result<()> {
    println!("\n{:<12}{:>24}{:>26}", "language", "wasm bytes, 10 functions", "10,000 functions");
    for small in MODS {
        let size_with = |functions| -> Result<u64> {
            let project = Project::new(towbar, small, functions)?;
            Ok(fs::metadata(project.folder.path().join("small/build/small/small.wasm"))?.len())
        };
        println!("{:<12}{:>24}{:>26}", small[0], size_with(10)?, size_with(10_000)?);
    }
    Ok(())
}

pub fn report_rebuilds(towbar: &Path) -> Result<()> {
    for small in MODS {
        let editing = |functions| -> Result<Contestant<'_>> {
            let project = Project::new(towbar, small, functions)?;
            // A compiler's cache knows no text that is new.
            Ok(Box::new(move |_| {
                project.build_saying(&fastrand::u64(..).to_string()).expect("it built before")
            }))
        };
        let times = race(5, 1, &mut [editing(10)?, editing(15_000)?]);
        let times = Vec::from_iter(times.iter().map(|it| it.scaled(1e-6)));
        print_table(
            &format!("A rebuild after an edit, {}, ms", small[0]),
            ["10 functions", "15,000 functions"].into_iter().zip(&times),
        );
        times[1].over(&times[0]).print_aim("15,000 functions / 10", 3.0);
    }
    Ok(())
}
