//! Ending in good order at Ctrl+C or SIGTERM.

use std::process::Child;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};

/// What a shell reports for Ctrl+C.
const INTERRUPTED: i32 = 130;

static IS_ASKED: AtomicBool = AtomicBool::new(false);

/// From now on, the first signal only asks the command to end. A second one ends it at once.
pub fn listen() -> Result<()> {
    let heed = || {
        if IS_ASKED.swap(true, Relaxed) {
            std::process::exit(INTERRUPTED);
        }
    };
    ctrlc::set_handler(heed).context("cannot listen for signals")
}

pub fn is_asked() -> bool {
    IS_ASKED.load(Relaxed)
}

/// Asks a process to end, where the system has a way to ask.
pub fn pass_on(child: &mut Child) {
    #[cfg(unix)]
    rustix::process::kill_process(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::TERM,
    )
    .ok();
    #[cfg(not(unix))]
    child.kill().ok();
}
