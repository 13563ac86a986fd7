//! `towbar completions`.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;
use serde_json::json;

use crate::Cli;
use crate::output::{Outcome, Output};

#[derive(Args)]
pub struct Completions {
    /// The shell to write them for
    shell: Shell,
}

impl Completions {
    pub fn run(self, output: &mut Output) -> Result<Outcome> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "towbar", &mut script);
        let script = String::from_utf8(script)?;
        output.line(script.trim_end());
        Outcome::new(true, json!({ "script": script }))
    }
}
