//! Runs the conformance and fault tests under AddressSanitizer, WAMR's C included.

use anyhow::Result;

use crate::setup::Compilers;
use crate::shell::{cargo, run, target};

/// The tests of the command in which mods conform, fault and are reloaded.
const OF_THE_COMMAND: &str =
    "bad_wasm:: channels:: conformance:: lab:: lifetimes:: rust_faults:: tiers::";

/// Sanitizers are unstable, though a stable Rust ships their libraries. The flags are for WAMR.
pub const SANITIZING: [(&str, &str); 3] = [
    ("RUSTC_BOOTSTRAP", "1"),
    ("HOST_CFLAGS", "-fsanitize=address"),
    ("TARGET_CFLAGS", "-fsanitize=address"),
];

/// Fails at a bad access to memory, or at a leak.
pub fn run_tests(compilers: &Compilers) -> Result<()> {
    // The tests compile mods, which must be built as their authors build them.
    let unset = SANITIZING.iter().flat_map(|(name, _)| ["-u", name]);
    let runner = Vec::from_iter(["env"].into_iter().chain(unset));
    [("command", OF_THE_COMMAND), ("host", "")].into_iter().try_for_each(|(program, filters)| {
        let mut test = cargo(["test", "--package", "towbar-cli", "--package", "towbar"]);
        // With a target named, build scripts and macros go without the flags.
        test.args(["--target", "host-tuple", "--target-dir"]).arg(target().join("memcheck"));
        test.args(["--config", "target.'cfg(unix)'.rustflags = ['-Zsanitizer=address']"]);
        test.arg("--config").arg(format!("target.'cfg(unix)'.runner = {runner:?}"));
        test.args(["--test", program, "--"]).args(filters.split_whitespace());
        run(test.envs(SANITIZING).envs(compilers.variables()))
    })
}
