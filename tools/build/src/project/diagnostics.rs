//! What compilers print. It goes to standard error as it comes, and the first error is kept for a
//! game's window and for JSON.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::thread;

use anstream::adapter::strip_str;

#[derive(Default)]
pub struct Diagnostics {
    first_error: OnceLock<String>,
}

impl Diagnostics {
    /// Returns whether it succeeded, and its standard output if that is piped.
    pub fn run(&self, command: &mut Command) -> io::Result<(bool, Vec<u8>)> {
        if Self::has_colours() {
            command.envs([("CARGO_TERM_COLOR", "always"), ("CLICOLOR_FORCE", "1")]);
        }
        let mut child = command.stderr(Stdio::piped()).spawn()?;
        let printed = child.stderr.take();
        let output = thread::scope(|scope| {
            scope.spawn(|| printed.map(|it| self.show(it)));
            child.wait_with_output()
        })?;
        Ok((output.status.success(), output.stdout))
    }

    /// A compiler cannot tell, since it prints to a pipe.
    pub fn has_colours() -> bool {
        io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none()
    }

    pub fn show(&self, printed: impl Read) {
        let mut error: Option<String> = None;
        for line in BufReader::new(printed).split(b'\n').map_while(Result::ok) {
            io::stderr().write_all(&[&line, &b"\n"[..]].concat()).ok();
            let plain = strip_str(&String::from_utf8_lossy(&line)).to_string();
            if let Some(message) = error.take() {
                // Rust and the IDL give the place on a line of its own.
                let place = plain.trim().strip_prefix("--> ");
                self.first_error
                    .get_or_init(|| place.map_or(message.clone(), |it| format!("{it}: {message}")));
            }
            let is_error = plain.starts_with("error") || plain.contains(" error: ");
            error = is_error.then(|| plain.trim().to_owned());
        }
        error.into_iter().for_each(|message| _ = self.first_error.set(message));
    }

    pub fn first_error(&self) -> Option<&str> {
        self.first_error.get().map(String::as_str)
    }
}
