//! A game's process: starting it, talking to it, and saying how it has failed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde::Serialize;
use tempfile::TempDir;
use towbar::catalog::DevLink;
use towbar::tools::protocol::{self, Connection, GRACE, Hello, Reply};
use towbar::{Error, Result};

use super::Program;
use crate::Breakdown;

/// How much of the end of the game's output a failure shows.
const SHOWN_BYTES: u64 = 2048;
const SHOWN_LINES: usize = 8;

const POLL: Duration = Duration::from_millis(2);

pub struct Process {
    child: Child,
    connection: Option<Connection>,
    /// Both of its streams. A game prints what it likes, and the tool's own output must stay clean.
    output: File,
    patience: Duration,
    has_started: bool,
    /// Once it has broken down, every request ends so.
    pub failure: Option<Error>,
    /// It is the game's home, unless that is the player's.
    _scratch: TempDir,
}

impl Process {
    /// An error is no [`Breakdown`], since no mod has run yet.
    pub fn start(program: &Program, home: Option<&Path>) -> Result<Self> {
        let name = program.path.display();
        let (mut process, listener, secret) =
            Self::spawn(program, home).map_err(|cause| format!("cannot start {name}: {cause}"))?;
        let deadline = Instant::now() + program.patience;
        let advice = "it must call `tb_tools_new` as it starts, or in Rust `Tools::connect`";
        loop {
            let ending = process.child.try_wait().ok().flatten();
            if let Some((connection, version)) = process.greeted(&listener, &secret) {
                process.connection = Some(connection);
                return (version == protocol::VERSION).then_some(process).ok_or_else(|| {
                    format!("{name} speaks version {version} to tools, and this one {}: use the command of the game's own SDK", protocol::VERSION).into()
                });
            }
            let why = match ending {
                Some(status) if status.success() => format!("ended without answering: {advice}"),
                Some(status) => format!("ended before it had started ({status})"),
                None if Instant::now() > deadline => {
                    format!("has not answered in {} s: {advice}", program.patience.as_secs())
                }
                None => {
                    thread::sleep(POLL);
                    continue;
                }
            };
            return Err(format!("{name} {why}{}", process.last_output()).into());
        }
    }

    fn spawn(program: &Program, home: Option<&Path>) -> io::Result<(Self, TcpListener, String)> {
        let (listener, mut secret) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, [0; 16]);
        listener.set_nonblocking(true)?;
        getrandom::fill(&mut secret).map_err(io::Error::other)?;
        let (secret, scratch) = (hex::encode(secret), tempfile::tempdir()?);
        let log = scratch.path().join("output");
        let sink = File::options().create(true).append(true).open(&log)?;
        let mut command = Command::new(&program.path);
        command.args(&program.arguments).current_dir(&program.folder).env_remove(DevLink::VARIABLE);
        command.env(protocol::VARIABLE, format!("{} {secret}", listener.local_addr()?));
        command
            .env("TOWBAR_HOME", home.map_or(Ok(scratch.path().join("home")), std::path::absolute)?);
        let output = File::open(log)?;
        let child = command.stdin(Stdio::null()).stdout(sink.try_clone()?).stderr(sink).spawn()?;
        let patience = program.patience;
        Ok((
            Self {
                child,
                connection: None,
                output,
                patience,
                has_started: false,
                failure: None,
                _scratch: scratch,
            },
            listener,
            secret,
        ))
    }

    /// Whoever else may connect does not know the secret.
    fn greeted(&self, listener: &TcpListener, secret: &str) -> Option<(Connection, u32)> {
        let (stream, _) = listener.accept().ok()?;
        stream.set_nonblocking(false).ok()?;
        stream.set_read_timeout(Some(self.patience)).ok()?;
        stream.set_write_timeout(Some(self.patience)).ok()?;
        let mut connection = Connection::new(stream).ok()?;
        let hello: Hello = connection.receive().ok()?;
        (hello.secret == secret).then_some((connection, hello.version))
    }

    /// `when` ends the first words of a breakdown, as in "in tick 5".
    pub fn ask(&mut self, message: &impl Serialize, when: &dyn Fn() -> String) -> Result<Reply> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let connection = self.connection.as_mut().ok_or("the game has ended")?;
        let cause = match connection.send(message).and_then(|()| connection.receive()) {
            Ok(reply) => {
                self.has_started = true;
                return Ok(reply);
            }
            Err(cause) => cause,
        };
        let (breakdown, how) = match cause.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => {
                (Breakdown::Hung, format!("it gave no answer in {} s", self.patience.as_secs()))
            }
            io::ErrorKind::InvalidData => {
                return Err(format!("the game's answer makes no sense: {cause}").into());
            }
            _ => match self.wait(GRACE) {
                // It has refused to start, as without its level. No system gives a crash such a code.
                Some(status) if !self.has_started && matches!(status.code(), Some(0..=255)) => {
                    return Err(format!(
                        "the game ended before it had started ({status}){}",
                        self.last_output()
                    )
                    .into());
                }
                Some(status) if status.success() => {
                    (Breakdown::Died, "it ended by itself, but must go on until the tool ends it, even after game over".to_owned())
                }
                Some(status) => (Breakdown::Died, status.to_string()),
                None => (Breakdown::Died, "it has dropped its link to the tool".to_owned()),
            },
        };
        Err(self.break_down(breakdown, &format!("{}: {how}", when())))
    }

    /// Waits for a game that has been told to finish.
    pub fn see_out(&mut self) -> Result {
        let (breakdown, how) = match self.wait(self.patience) {
            Some(status) if status.success() => return Ok(()),
            Some(status) => (Breakdown::Died, status.to_string()),
            None => (Breakdown::Hung, format!("it did not end in {} s", self.patience.as_secs())),
        };
        Err(self.break_down(breakdown, &format!("as it shut down: {how}")))
    }

    fn break_down(&mut self, breakdown: Breakdown, more: &str) -> Error {
        self.child.kill().ok();
        self.connection = None;
        let error = breakdown.error(&format!("{more}{}", self.last_output()));
        self.failure.insert(error).clone()
    }

    fn wait(&mut self, longest: Duration) -> Option<ExitStatus> {
        let deadline = Instant::now() + longest;
        loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(POLL),
                ending => return ending.ok().flatten(),
            }
        }
    }

    /// The end of a message, with a line for each of the last that the game has printed.
    fn last_output(&mut self) -> String {
        let (size, mut bytes) = (self.output.metadata().map_or(0, |it| it.len()), Vec::new());
        let start = self.output.seek(SeekFrom::Start(size.saturating_sub(SHOWN_BYTES)));
        start.and_then(|_| (&self.output).take(SHOWN_BYTES).read_to_end(&mut bytes)).ok();
        let text = String::from_utf8_lossy(&bytes);
        let lines = Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty()));
        match &lines[lines.len().saturating_sub(SHOWN_LINES)..] {
            [] => String::new(),
            last => format!("\n  its output ends with:\n    {}", last.join("\n    ")),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // A game whose link closes stops its mods, and ends.
        let was_linked = self.connection.take().is_some();
        if !was_linked || self.wait(GRACE).is_none() {
            self.child.kill().ok();
            self.child.wait().ok();
        }
    }
}
