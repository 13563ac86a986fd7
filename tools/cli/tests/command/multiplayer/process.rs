//! A command that runs beside the test, which waits for what it says.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use towbar_fixtures::ModFolder;

use crate::support::{Ran, Scratch, TOWBAR};

/// Only a test that fails waits so long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Process {
    child: Child,
    /// Each with whether it is from stdout.
    lines: Receiver<(bool, String)>,
    heard: Vec<(bool, String)>,
}

impl Scratch {
    /// Starts the command in a home of that name.
    pub fn start(&self, home: &str, arguments: &str) -> Process {
        self.start_with(self.command(TOWBAR), home, arguments)
    }

    pub fn start_with(&self, mut command: Command, home: &str, arguments: &str) -> Process {
        command.args(arguments.split_whitespace()).env("TOWBAR_HOME", self.path(home));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let pass_on = |is_stdout, pipe: Box<dyn Read + Send>| {
            let (sender, mut all) = (sender.clone(), BufReader::new(pipe).lines());
            thread::spawn(move || all.try_for_each(|it| sender.send((is_stdout, it.unwrap()))));
        };
        pass_on(true, Box::new(child.stdout.take().unwrap()));
        pass_on(false, Box::new(child.stderr.take().unwrap()));
        Process { child, lines, heard: Vec::new() }
    }

    /// A server in the home `server`, and its address.
    pub fn serve(&self, arguments: &str) -> (Process, String) {
        let patient = if arguments.contains("--timeout") { "" } else { "--timeout 60" };
        let mut server = self.start("server", &format!("serve --listen 0 {patient} {arguments}"));
        let address = server.wait_for("Listening on").split(' ').nth(2).unwrap().to_owned();
        (server, address)
    }

    /// A client that takes what it is offered, and stays until it is stopped.
    pub fn join(&self, name: &str, address: &str, arguments: &str) -> Process {
        let usual = format!("run --connect {address} --name {name} --accept-mods --ticks 100000");
        let mut client = self.start(name, &format!("{usual} {arguments}"));
        client.wait_for("Joined at tick");
        client
    }

    /// A client that stays for a few ticks.
    pub fn look_in(&self, home: &str, address: &str, arguments: &str) -> Ran {
        self.start(home, &format!("run --connect {address} --ticks 20 {arguments}")).wait()
    }
}

impl Process {
    /// Returns the first line that it has said with these words.
    #[track_caller]
    pub fn wait_for(&mut self, words: &str) -> String {
        let began = std::time::Instant::now();
        loop {
            if let Some(found) = self.heard.iter().find(|it| it.1.contains(words)) {
                return found.1.clone();
            }
            match self.lines.recv_timeout(PATIENCE.saturating_sub(began.elapsed())) {
                Ok(line) => self.heard.push(line),
                Err(_) => panic!("expected `{words}` in:\n{}{}", self.said(false), self.said(true)),
            }
            self.heard.extend(self.lines.try_iter());
        }
    }

    fn said(&self, on_stdout: bool) -> String {
        self.heard.iter().filter(|it| it.0 == on_stdout).map(|it| format!("{}\n", it.1)).collect()
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        Ran::of(Command::new("sh").args(["-c", &kill])).expect(0);
    }

    pub fn stop(self) -> Ran {
        self.signal("TERM");
        self.wait()
    }

    pub fn wait(mut self) -> Ran {
        self.heard.extend(std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok()));
        let has_ended = self.lines.try_recv() == Err(mpsc::TryRecvError::Disconnected);
        assert!(has_ended, "it does not end:\n{}{}", self.said(false), self.said(true));
        let status = self.child.wait().unwrap().code();
        Ran { status, stdout: self.said(true), stderr: self.said(false) }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
