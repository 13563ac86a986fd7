//! Starting the game, and following what it prints.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use egui::Context;
use towbar::LogEntry;
use towbar::catalog::Problem;

use crate::worker::Told;

const LINE_BYTES: u64 = 32 << 10;
const UNREAD_LINES: usize = 4096;
const WHILE_QUIET: Duration = Duration::from_millis(100);

/// How to start a game. It finds its home in `TOWBAR_HOME`, as
/// [`Catalog::default_home`](towbar::catalog::Catalog::default_home) does.
#[derive(Clone, Debug)]
pub struct Launch {
    program: PathBuf,
    arguments: Vec<OsString>,
    folder: PathBuf,
}

impl Launch {
    /// A program, its arguments, and the folder that it runs in.
    pub fn new(
        program: PathBuf,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        folder: PathBuf,
    ) -> Self {
        Self { program, arguments: arguments.into_iter().map(Into::into).collect(), folder }
    }
}

enum News {
    Line(LogEntry),
    Ended(io::Result<ExitStatus>),
}

pub struct Launcher {
    launch: Launch,
    running: Option<mpsc::Receiver<News>>,
}

impl Launcher {
    pub fn new(launch: Launch) -> Self {
        Self { launch, running: None }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// The game prints to a file, so that it can outlive the manager.
    pub fn start(&mut self, home: &Path, context: &Context) -> Result<Told, Problem> {
        let Launch { program, arguments, folder } = &self.launch;
        let start = || {
            let path = home.join("logs").join("latest.log");
            fs::create_dir_all(home.join("logs"))?;
            fs::rename(&path, path.with_file_name("previous.log")).ok();
            let log = File::create(&path)?;
            let mut game = Command::new(program);
            game.args(arguments).current_dir(folder).env("TOWBAR_HOME", home).stdin(Stdio::null());
            io::Result::Ok((game.stderr(log.try_clone()?).stdout(log).spawn()?, File::open(path)?))
        };
        let (game, log) = start().map_err(|cause| {
            Problem::new(format!("cannot start {}: {cause}", program.display()))
        })?;
        let ((outbox, news), context) = (mpsc::sync_channel(UNREAD_LINES), context.clone());
        thread::spawn(move || {
            follow(game, log, |news| {
                outbox.send(news).inspect(|()| context.request_repaint()).is_ok()
            })
        });
        self.running = Some(news);
        Ok(Told {
            notes: vec!["The game has started. What it prints is in the log.".into()],
            ..Told::default()
        })
    }

    /// The new lines, and how the game ended if it has.
    pub fn take_news(&mut self) -> (Vec<LogEntry>, Option<Result<Told, Problem>>) {
        let mut lines = Vec::new();
        let mut news = self.running.iter().flat_map(mpsc::Receiver::try_iter).take(UNREAD_LINES);
        let ending = news.find_map(|news| match news {
            News::Line(line) => {
                lines.push(line);
                None
            }
            News::Ended(Ok(status)) if status.success() => {
                Some(Ok(Told { notes: vec!["The game has ended.".into()], ..Told::default() }))
            }
            News::Ended(Ok(status)) => {
                Some(Err(Problem::new(format!("the game ended with a problem ({status})"))
                    .help("see the log")))
            }
            News::Ended(Err(cause)) => {
                Some(Err(Problem::new(format!("cannot follow the game: {cause}"))))
            }
        });
        self.running.take_if(|_| ending.is_some());
        (lines, ending)
    }
}

/// `send` returns whether anyone still listens.
fn follow(mut game: Child, log: File, send: impl Fn(News) -> bool) {
    let (mut log, mut line) = (BufReader::new(log), Vec::new());
    loop {
        let ending = game.try_wait().transpose();
        while log.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line).is_ok() && !line.is_empty()
        {
            if !line.ends_with(b"\n") && (line.len() as u64) < LINE_BYTES && ending.is_none() {
                break;
            }
            if !send(News::Line(LogEntry::parse(String::from_utf8_lossy(&line).trim_end()))) {
                return;
            }
            line.clear();
        }
        if let Some(ending) = ending {
            send(News::Ended(ending));
            return;
        }
        thread::sleep(WHILE_QUIET);
    }
}
