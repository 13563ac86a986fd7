//! Runs the conformance and fault tests under valgrind, which sees into WAMR's C too.

use anyhow::Result;

use crate::setup::Compilers;
use crate::shell::{cargo, run};
use crate::system;

/// Each test program, and which of its tests to run.
const TESTS: [(&str, &str); 2] = [
    ("command", "conformance:: bad_wasm::a_fault bad_wasm::the_report rust_faults::a_panic"),
    ("host", "fuel:: rings:: services:: wamr::"),
];

/// Here they would miss the deadline for compiling, or take very long.
const TOO_SLOW: [&str; 4] = ["same_trace", "40_000", "long_chain", "at_instantiation"];

/// It follows a test into the command, but not into a compiler.
const RUNNER: [&str; 8] = [
    "valgrind",
    "--quiet",
    "--error-exitcode=99",
    "--trace-children=yes",
    "--trace-children-skip-by-arg=build,version,--print",
    // Compiled mods run on a stack of their own, and a trap is known by its very instruction.
    "--max-stackframe=1048576",
    "--px-default=allregs-at-each-insn",
    concat!("--suppressions=", env!("CARGO_MANIFEST_DIR"), "/valgrind.supp"),
];

/// Fails at a bad access to memory, or at the use of a value that was never set.
pub fn run_tests(compilers: &Compilers) -> Result<()> {
    [system::FOR_WINDOW, system::TO_CHECK_MEMORY].into_iter().try_for_each(system::ensure)?;
    let runner = format!("target.'cfg(unix)'.runner = {RUNNER:?}");
    TESTS.into_iter().try_for_each(|(program, filters)| {
        let mut test = cargo(["test", "--workspace", "--config", &runner, "--test", program]);
        test.arg("--").args(TOO_SLOW.map(|name| format!("--skip={name}")));
        run(test.args(filters.split(' ')).envs(compilers.variables()))
    })
}
