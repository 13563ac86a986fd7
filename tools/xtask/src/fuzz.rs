//! Runs the targets of `tools/fuzz` under libFuzzer.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::memcheck::SANITIZING;
use crate::setup::cargo_tool;
use crate::shell::{command, output_of, run, target};

/// Wrong input is refused in milliseconds, and the slowest valid input takes a few seconds.
const LIMITS: [&str; 3] = ["-timeout=60", "-rss_limit_mb=3000", "-max_len=16384"];

/// It goes on past a finding, so that one run gives them all.
const PERSISTING: [&str; 4] =
    ["-fork=1", "-ignore_crashes=1", "-ignore_timeouts=1", "-ignore_ooms=1"];

/// Gives each target some minutes. With none named, it takes them all.
pub fn search(names: &[String], minutes: u32, is_sanitized: bool) -> Result<()> {
    let (tool, folder) = (cargo_tool("cargo-fuzz", "0.13.2", "")?, target().join("fuzz"));
    let driver = |action| driver(&tool, action, is_sanitized);
    run(&mut driver("build"))?;
    let all = output_of(&mut driver("run")).context("the fuzzer does not start")?;
    for name in names {
        ensure!(all.lines().any(|it| it == name), "there is no target `{name}`, only:\n{all}");
    }
    let mut found = Vec::new();
    for name in all.lines().filter(|it| names.is_empty() || names.iter().any(|name| name == it)) {
        let [corpus, findings] = ["corpus", "findings"].map(|it| folder.join(it).join(name));
        [&corpus, &findings].into_iter().try_for_each(fs::create_dir_all)?;
        let mut fuzzer = driver("run");
        fuzzer.env("TOWBAR_FUZZ", name).env("TOWBAR_CORPUS", &corpus);
        fuzzer.arg(&corpus).arg("--").args(LIMITS).args(PERSISTING);
        fuzzer.arg(format!("-max_total_time={}", minutes * 60));
        // It fails if its last job has found something, which is reported with the rest.
        fuzzer.arg(format!("-artifact_prefix={}/", findings.display())).status()?;
        for finding in findings.read_dir()? {
            found.push(finding?.path().display().to_string());
        }
    }
    ensure!(found.is_empty(), "these inputs break Towbar:\n{}", found.join("\n"));
    Ok(())
}

fn driver(tool: &Path, action: &str, is_sanitized: bool) -> Command {
    let mut fuzz = command(tool);
    fuzz.args([action, "--fuzz-dir", "tools/fuzz", "--features", "driver"]);
    // Tracing comparisons slows a game down many times, and the seeds hold what it would find.
    fuzz.args(["--codegen-units", "16", "--no-trace-compares"]);
    fuzz.args(["--sanitizer", if is_sanitized { "address" } else { "none" }]);
    fuzz.arg("--target-dir").arg(target().join("fuzz")).arg("driver");
    // Optimising further would take longer than a target's ten minutes.
    fuzz.env("CARGO_PROFILE_RELEASE_LTO", "off").env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1");
    if is_sanitized {
        fuzz.envs(SANITIZING);
    }
    fuzz
}
