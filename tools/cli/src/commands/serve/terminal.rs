//! The commands that a server's owner types.

use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use towbar::catalog::limits;
use towbar::catalog::text::Inert;
use towbar_net::Server;
use towbar_sandbox::Sandbox;

use crate::interrupt;
use crate::output::Output;

/// A script may pipe in any number. So many are carried out between two ticks.
const LINES_AT_ONCE: usize = 8;

/// How often a server in the background looks whether it has its terminal again.
const RETRY: Duration = Duration::from_millis(500);

pub struct Terminal(mpsc::Receiver<String>);

impl Terminal {
    /// The server goes on when its input ends, as it does under `nohup` or a service manager.
    pub fn listen() -> Self {
        interrupt::go_on_in_background();
        let (lines, inbox) = mpsc::sync_channel(LINES_AT_ONCE);
        thread::spawn(move || {
            loop {
                match next_line(&mut io::stdin().lock()) {
                    Ok(Some(line)) if lines.send(line.clone()).is_ok() => {}
                    Err(_) if io::stdin().is_terminal() => thread::sleep(RETRY),
                    _ => return,
                }
            }
        });
        Self(inbox)
    }

    pub fn obey(&self, server: &mut Server<Sandbox>, output: &mut Output) {
        for line in self.0.try_iter().take(LINES_AT_ONCE).filter(|it| !it.is_empty()) {
            let (word, rest) = line.split_once(' ').unwrap_or((&line, ""));
            if word.eq_ignore_ascii_case("say") {
                server.say(rest).unwrap_or_else(|why| output.aside(format_args!("error: {why}")));
                continue;
            }
            let reply = server.command(&line);
            let reply = server.with_game(|_, mods| reply.translated(mods.translations()));
            reply.lines.iter().for_each(|line| output.aside(Inert(line)));
            reply
                .refusal
                .iter()
                .for_each(|why| output.aside(format_args!("error: {}", Inert(why))));
        }
    }
}

/// Of one that is too long, only enough is kept for it to be refused.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    input.take(4 * limits::LINE_BYTES as u64).read_until(b'\n', &mut bytes)?;
    if !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok((!bytes.is_empty()).then(|| encoding_rs::UTF_8.decode(&bytes).0.trim().to_owned()))
}
