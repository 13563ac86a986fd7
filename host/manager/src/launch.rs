//! Starting the game, and following what it prints.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use egui::Context;
use towbar::catalog::{Listing, Problem, Row};
use towbar::{Level, LogEntry};

use crate::log::Line;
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
    Line(Line),
    Ended(io::Result<ExitStatus>),
}

pub struct Launcher {
    launch: Launch,
    running: Option<mpsc::Receiver<News>>,
    first_error: Option<String>,
}

impl Launcher {
    pub fn new(launch: Launch) -> Self {
        Self { launch, running: None, first_error: None }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// The game prints to a file, so that it can outlive the manager.
    pub fn start(&mut self, listing: &Listing, context: &Context) -> Result<Told, Problem> {
        let home = listing.home();
        let sorter = Sorter {
            ids: listing.rows().iter().map(Row::id).map(String::from).collect(),
            last: None,
        };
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
            follow(game, log, sorter, |news| {
                outbox.send(news).inspect(|()| context.request_repaint()).is_ok()
            })
        });
        (self.running, self.first_error) = (Some(news), None);
        Ok(Told {
            notes: vec!["The game has started. What it prints is in the log.".into()],
            ..Told::default()
        })
    }

    /// The new lines, and how the game ended if it has.
    pub fn take_news(&mut self) -> (Vec<Line>, Option<Result<Told, Problem>>) {
        let mut lines = Vec::new();
        let mut news = self.running.iter().flat_map(mpsc::Receiver::try_iter).take(UNREAD_LINES);
        let ending = news.find_map(|news| match news {
            News::Line(line) => {
                if line.level == Level::Error {
                    self.first_error.get_or_insert_with(|| line.text.trim().to_owned());
                }
                lines.push(line);
                None
            }
            News::Ended(Ok(status)) if status.success() => {
                Some(Ok(Told { notes: vec!["The game has ended.".into()], ..Told::default() }))
            }
            News::Ended(Ok(status)) => {
                let cause = self.first_error.take().unwrap_or_else(|| status.to_string());
                Some(Err(Problem::new(format!("the game ended with a problem: {cause}"))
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

/// Finds the level and the mod of each line that a game prints.
struct Sorter {
    ids: Vec<String>,
    last: Option<Line>,
}

impl Sorter {
    /// Beside the log's own form, it knows a problem that starts with a mod's id.
    fn sort(&mut self, text: &str) -> Line {
        let labels = [("error: ", Level::Error), ("warning: ", Level::Warn)];
        let labelled =
            labels.into_iter().find_map(|(label, level)| Some((text.strip_prefix(label)?, level)));
        let (level, mod_id) = match (LogEntry::parse(text), labelled, self.last.take()) {
            (Some(entry), ..) => (entry.level, entry.mod_id),
            (_, Some((rest, level)), _) => {
                let starts_it = |id: &&String| {
                    rest.strip_prefix(*id).is_some_and(|it| it.starts_with([' ', ':']))
                };
                (level, self.ids.iter().filter(starts_it).max_by_key(|id| id.len()).cloned())
            }
            (.., Some(last)) if text.starts_with("  ") => (last.level, last.mod_id),
            _ => (Level::Info, None),
        };
        self.last.insert(Line { text: text.to_owned(), level, mod_id }).clone()
    }
}

/// `send` returns whether anyone still listens.
fn follow(mut game: Child, log: File, mut sorter: Sorter, send: impl Fn(News) -> bool) {
    let (mut log, mut line) = (BufReader::new(log), Vec::new());
    loop {
        let ending = game.try_wait().transpose();
        while log.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line).is_ok() && !line.is_empty()
        {
            if !line.ends_with(b"\n") && (line.len() as u64) < LINE_BYTES && ending.is_none() {
                break;
            }
            if !send(News::Line(sorter.sort(String::from_utf8_lossy(&line).trim_end()))) {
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
