//! Ending in good order at Ctrl+C or SIGTERM, or as the terminal is closed.

#![allow(
    unsafe_code,
    reason = "no library leaves an ignored signal alone, or holds a console open"
)]

use std::io;
use std::process::Child;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};

/// What a shell reports for Ctrl+C.
const INTERRUPTED: i32 = 130;

static IS_ASKED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, the first signal only asks the command to end. Ctrl+C or SIGTERM after that ends it at once.
pub fn listen() -> Result<()> {
    register().context("cannot listen for signals")
}

#[cfg(unix)]
fn register() -> io::Result<()> {
    use libc::{SIG_IGN, SIGHUP, SIGINT, SIGTERM};
    use signal_hook::flag;

    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, INTERRUPTED, IS_ASKED.clone())?;
        flag::register(signal, IS_ASKED.clone())?;
    }
    // SAFETY: zeros are a valid `sigaction`, and this only reads the present one.
    let hang_up = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &mut action);
        action.sa_sigaction
    };
    // `nohup` has it ignored. A terminal that closes may send it twice, so it never ends the command at once.
    if hang_up != SIG_IGN {
        flag::register(SIGHUP, IS_ASKED.clone())?;
    }
    Ok(())
}

#[cfg(windows)]
fn register() -> io::Result<()> {
    use windows_sys::Win32::System::Console::{
        CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler,
    };

    extern "system" fn heed(event: u32) -> i32 {
        let was_asked = IS_ASKED.swap(true, Relaxed);
        // Windows ends the process as soon as this returns from the closing of a console.
        while !matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) {
            std::thread::park();
        }
        if was_asked {
            std::process::exit(INTERRUPTED);
        }
        1
    }
    // SAFETY: the handler lasts as long as the process.
    let is_set = unsafe { SetConsoleCtrlHandler(Some(heed), 1) } != 0;
    is_set.then_some(()).ok_or_else(io::Error::last_os_error)
}

/// Reading the terminal from the background then fails, where it would have stopped the process.
pub fn go_on_in_background() {
    #[cfg(unix)]
    // SAFETY: this installs no handler.
    unsafe {
        libc::signal(libc::SIGTTIN, libc::SIG_IGN);
    }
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
