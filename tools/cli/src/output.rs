//! What a command prints, for people or as JSON, and the status that it exits with.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};
use towbar::catalog::Problem;
use towbar::catalog::text::{Inert, is_active};
use towbar_harness::Breakdown;

/// How a command that could do its work ended. One that could not returns an error instead.
pub struct Outcome {
    all_is_well: bool,
    json: Value,
}

impl Outcome {
    pub fn new(all_is_well: bool, json: impl Serialize) -> Result<Self> {
        Ok(Self { all_is_well, json: serde_json::to_value(json)? })
    }
}

/// The game has died or hung. That is a finding, where any other error is a failure to look.
#[derive(Debug)]
struct Broken(Breakdown, String);

impl Display for Broken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.1)
    }
}

impl std::error::Error for Broken {}

/// An error of the game's, which may hold a mod's text. Only a line that is indented stays a line.
pub fn inert(error: towbar::Error) -> anyhow::Error {
    let text = error.to_string();
    let text = Vec::from_iter(text.split("\n  ").map(|line| Inert(line).to_string())).join("\n  ");
    match Breakdown::of(&error) {
        Some(how) => Broken(how, text).into(),
        None => anyhow::anyhow!(text),
    }
}

pub struct Output {
    is_json: bool,
    stdout: Box<dyn Write + Send>,
}

impl Output {
    pub fn new(is_json: bool) -> Self {
        let private = is_json.then(take_stdout).flatten();
        Self { is_json, stdout: private.unwrap_or_else(|| Box::new(io::stdout())) }
    }

    pub fn is_json(&self) -> bool {
        self.is_json
    }

    /// A line for people. A reader that has gone, as `head` does, is no reason to stop.
    pub fn line(&mut self, line: impl Display) {
        if !self.is_json {
            writeln!(self.stdout, "{line}").ok();
        }
    }

    /// An answer to a program that is waiting for it, on one line.
    pub fn reply(&mut self, json: &Value) {
        self.stdout.write_all(inert_json(format!("{json}\n")).as_bytes()).ok();
    }

    /// A message on standard error, with or without `--json`.
    pub fn aside(&mut self, message: impl Display) {
        writeln!(io::stderr(), "{message}").ok();
    }

    pub fn error(&mut self, problem: &Problem) {
        self.aside(format_args!("error: {problem}"));
    }

    pub fn warning(&mut self, problem: &Problem) {
        self.aside(format_args!("warning: {problem}"));
    }

    pub fn finish(mut self, outcome: Result<Outcome>) -> ExitCode {
        let (status, json) = match outcome {
            Ok(Outcome { all_is_well, json }) => (u8::from(!all_is_well), json),
            Err(error) => {
                let message = format!("{error:#}");
                self.aside(format_args!(
                    "error: {}",
                    message.strip_prefix("error: ").unwrap_or(&message)
                ));
                match error.downcast_ref::<Broken>() {
                    Some(Broken(how, _)) => {
                        (1, json!({ "error": message, "game": how.to_string() }))
                    }
                    None => (2, json!({ "error": message })),
                }
            }
        };
        if self.is_json {
            self.stdout.write_all((json_text(&json) + "\n").as_bytes()).ok();
        }
        ExitCode::from(status)
    }
}

pub fn json_text(json: &Value) -> String {
    inert_json(format!("{json:#}"))
}

/// JSON leaves some characters as they are that a terminal obeys.
fn inert_json(text: String) -> String {
    let must_escape = |c: char| c > '~' && is_active(c);
    let escape = |c| if must_escape(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    if text.contains(must_escape) { text.chars().map(escape).collect() } else { text }
}

/// Keeps standard output for the JSON, and sends what a native mod prints to standard error.
#[cfg(unix)]
fn take_stdout() -> Option<Box<dyn Write + Send>> {
    use std::os::fd::AsFd;
    let private = io::stdout().as_fd().try_clone_to_owned().ok()?;
    rustix::stdio::dup2_stdout(io::stderr()).ok()?;
    Some(Box::new(std::fs::File::from(private)))
}

#[cfg(not(unix))]
fn take_stdout() -> Option<Box<dyn Write + Send>> {
    None
}
