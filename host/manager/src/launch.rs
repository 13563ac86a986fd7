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

use crate::log::{CRASHED, Line};
use crate::words::say;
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
    /// What comes before the name of a save.
    loading: Option<Vec<String>>,
}

impl Launch {
    /// A program, its arguments, and the folder that it runs in.
    pub fn new(
        program: PathBuf,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        folder: PathBuf,
    ) -> Self {
        let arguments = arguments.into_iter().map(Into::into).collect();
        Self { program, arguments, folder, loading: None }
    }

    /// Lets the saves screen start the game from a save. It adds these arguments, and joins the
    /// save's name to the last of them, as in `--load=`. The player has been asked about its mods.
    pub fn loading_with(self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { loading: Some(arguments.into_iter().map(Into::into).collect()), ..self }
    }
}

enum News {
    Line(Line),
    Ended(io::Result<ExitStatus>),
}

/// What a program is started for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Play,
    Bisect,
}

pub struct Launcher {
    launch: Launch,
    purpose: Purpose,
    last_line: String,
    running: Option<mpsc::Receiver<News>>,
    first_error: Option<String>,
}

impl Launcher {
    pub fn new(launch: Launch, purpose: Purpose) -> Self {
        Self { launch, purpose, last_line: String::new(), running: None, first_error: None }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// What to add in order to go on from a save, if the game can be told to.
    pub fn arguments_to_load(&self, name: &str) -> Option<Vec<String>> {
        let mut all = self.launch.loading.clone()?;
        all.last_mut()?.push_str(name);
        Some(all)
    }

    /// The game prints to a file, so that it can outlive the manager.
    pub fn start(
        &mut self,
        listing: &Listing,
        more: &[impl AsRef<std::ffi::OsStr>],
        context: &Context,
    ) -> Result<Told, Problem> {
        let (home, is_game) = (listing.home(), self.purpose == Purpose::Play);
        let sorter = Sorter {
            ids: listing.rows().iter().map(Row::id).map(String::from).collect(),
            last: None,
        };
        let Launch { program, arguments, folder, .. } = &self.launch;
        let start = || {
            let logs = home.join("logs");
            let path = logs.join(if is_game { "latest.log" } else { "bisect.log" });
            fs::create_dir_all(&logs)?;
            if is_game {
                fs::rename(&path, logs.join("previous.log")).ok();
            }
            let log = File::create(&path)?;
            let mut game = Command::new(program);
            game.args(arguments)
                .args(more)
                .current_dir(folder)
                .env("TOWBAR_HOME", home)
                .stdin(Stdio::null());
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
        Ok(told(&match self.purpose {
            Purpose::Play => say("game-started"),
            Purpose::Bisect => say("bisect-started"),
        }))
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
                self.last_line.clone_from(&line.text);
                lines.push(line);
                None
            }
            News::Ended(Ok(status)) if status.success() => {
                Some(Ok(told(&if self.purpose == Purpose::Play {
                    say("game-ended")
                } else {
                    self.last_line.clone()
                })))
            }
            News::Ended(Ok(status)) => {
                let cause = self.first_error.take().unwrap_or_else(|| {
                    let text = format!("{CRASHED} {status}");
                    lines.push(Line { text, level: Level::Error, mod_id: None });
                    status.to_string()
                });
                let what = if self.purpose == Purpose::Play { "the game" } else { "the search" };
                Some(Err(Problem::new(format!("{what} ended with a problem: {cause}"))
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

fn told(note: &str) -> Told {
    Told { notes: vec![note.into()], ..Told::default() }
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
