//! Runs the conformance and fault tests under AddressSanitizer, WAMR's C and the C library included.

use std::process::Command;

use anyhow::Result;

use crate::setup::Compilers;
use crate::shell::{cargo, run, target};
use crate::system;

/// Each test program, and which of its tests to run.
const TESTS: [(&str, &str); 2] = [
    ("command", "bad_wasm:: channels:: conformance:: lab:: lifetimes:: rust_faults:: tiers::"),
    ("host", ""),
];

/// Sanitizers are unstable, though a stable Rust ships their libraries. The flags are for WAMR.
pub const SANITIZING: [(&str, &str); 3] = [
    ("RUSTC_BOOTSTRAP", "1"),
    ("HOST_CFLAGS", "-fsanitize=address"),
    ("TARGET_CFLAGS", "-fsanitize=address"),
];

const LEAK_OPTIONS: &str =
    concat!("print_suppressions=0:suppressions='", env!("CARGO_MANIFEST_DIR"), "/leaks.supp'");

/// Fails at a bad access to memory, or at a leak.
pub fn run_tests(compilers: &Compilers) -> Result<()> {
    [system::TO_TEST, system::FOR_WINDOW].into_iter().try_for_each(system::ensure)?;
    run(sanitized("build").args(["--lib", "--test", "command"]))?;
    // The tests compile mods, which must be built as their authors build them.
    let unset = SANITIZING.iter().flat_map(|(name, _)| ["-u", name]);
    let runner = Vec::from_iter(["env"].into_iter().chain(unset));
    TESTS.into_iter().try_for_each(|(program, filters)| {
        let mut test = sanitized("test");
        test.arg("--config").arg(format!("target.'cfg(unix)'.runner = {runner:?}"));
        test.args(["--test", program, "--"]).args(filters.split_whitespace());
        test.env("LSAN_OPTIONS", LEAK_OPTIONS).env("LAB_ENGINE_FLAG", "-fsanitize=address");
        run(test.envs(compilers.variables()))
    })
}

fn sanitized(action: &str) -> Command {
    let mut cargo = cargo([action, "-p", "towbar", "-p", "towbar-capi", "-p", "towbar-cli"]);
    // It must be told when compiled mods change stacks.
    cargo.args(["--features", "corosensei/sanitizer"]);
    // With a target named, build scripts and macros go without the flags.
    cargo.args(["--target", "host-tuple", "--target-dir"]).arg(target().join("memcheck"));
    cargo.args(["--config", "target.'cfg(unix)'.rustflags = ['-Zsanitizer=address']"]);
    cargo.envs(SANITIZING);
    cargo
}
