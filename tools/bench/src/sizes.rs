//! The size of the smallest mod in each language, which must not depend on the size of the API.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::generator::synthetic_api;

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

pub fn report(towbar: &Path) -> Result<()> {
    println!("\n{:<12}{:>24}{:>26}", "language", "wasm bytes, 10 functions", "10,000 functions");
    for [language, source, code] in MODS {
        let size_with = |functions| -> Result<u64> {
            let folder = tempfile::tempdir()?;
            let path = |relative: &str| folder.path().join(relative);
            let run = |arguments: &[&str]| -> Result<()> {
                let ran = Command::new(towbar)
                    .current_dir(path("."))
                    .args(arguments)
                    .args(["--game", "."])
                    .output()?;
                ensure!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
                Ok(())
            };
            fs::write(path("big.idl"), synthetic_api(functions))?;
            fs::write(path("game.json"), r#"{ "id": "big", "idl": "big.idl" }"#)?;
            run(&["new", "small", "--lang", language])?;
            fs::write(path("small").join(source), code)?;
            run(&["build", "small"])?;
            Ok(fs::metadata(path("small/build/small/small.wasm"))?.len())
        };
        println!("{language:<12}{:>24}{:>26}", size_with(10)?, size_with(10_000)?);
    }
    Ok(())
}
