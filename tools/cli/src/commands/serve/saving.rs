//! Which save a server goes on from, and keeping that up to date.

use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use towbar::Level;
use towbar::catalog::text::{Inert, fold};
use towbar::catalog::{Claim, Problem, SaveLabel, SaveQueue, Saves};
use towbar_net::Server;
use towbar_sandbox::Sandbox;

use super::note;
use crate::Global;
use crate::commands::run::staging::Start;
use crate::output::Output;

#[derive(Args)]
pub struct Saving {
    /// The save to keep the game in, and to go on from if it exists [default: server, with the level's name]
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// Start a new game, and keep nothing of it
    #[arg(long, conflicts_with = "save")]
    no_save: bool,
}

pub struct Keeper {
    claim: Arc<Claim>,
    name: String,
    game: SaveLabel,
    writes: SaveQueue<()>,
}

impl Saving {
    /// Has `start` go on from the save, if that exists.
    pub fn claim(
        &self,
        start: &mut Start,
        global: &Global,
        output: &mut Output,
    ) -> Result<Option<(String, Claim)>> {
        if self.no_save {
            return Ok(None);
        }
        let saves = Saves::in_home(global.home()?);
        // The world that is left behind stays in the history, and the next start goes on from this one.
        if let Some(loaded) = &start.load
            && let Some(name) = Saves::name_of_earlier(loaded)
            && self.save.as_ref().is_none_or(|save| fold(save) == fold(name))
            && saves.label(loaded)?.is_of_server
        {
            start.load = Some(saves.restore(loaded)?);
        }
        let name = self.save.clone().map_or_else(|| usual_name(start, &saves), Ok)?;
        let with_help = |it: Problem| it.help("name another with --save");
        let claim = saves.claim(&name).map_err(with_help)?;
        if saves.path(&name)?.exists() {
            let refusal = |why: &str| {
                with_help(Problem::new(format!(
                    "the save `{name}` {why}, and would be written over"
                )))
            };
            if !saves.label(&name)?.is_of_server {
                Err(refusal("is a player's own game"))?;
            }
            match &start.load {
                Some(other) if fold(other) != fold(&name) => Err(refusal("exists"))?,
                Some(_) => {}
                None => {
                    output.aside(format_args!("Going on from the save {}.", Inert(&name)));
                    start.level.take_if(|_| self.save.is_none());
                    start.load = Some(name.clone());
                }
            }
        }
        Ok(Some((name, claim)))
    }
}

fn usual_name(start: &Start, saves: &Saves) -> Result<String, Problem> {
    Ok(match (&start.load, &start.level) {
        // An earlier save is never written to.
        (Some(loaded), _) if Saves::name_of_earlier(loaded).is_some() => {
            loaded.replace(['.', ':'], " ")
        }
        (Some(loaded), _) if saves.label(loaded)?.is_of_server => loaded.clone(),
        (Some(loaded), _) => format!("server {loaded}"),
        (None, Some(level)) => {
            let (pack, file) = (level.split(['/', '\\']).next(), level.rsplit(['/', '\\']).next());
            let [pack, file] = [pack, file].map(Option::unwrap_or_default);
            format!("server {} {}", pack.trim_end_matches("_res"), file.trim_end_matches(".scene"))
        }
        (None, None) => "server".into(),
    })
}

impl Keeper {
    pub fn new((name, claim): (String, Claim), game: SaveLabel) -> Self {
        Self { claim: claim.into(), name, game, writes: SaveQueue::default() }
    }

    /// No tick waits for the disk. While the last one is being written, none is made.
    pub fn save_in_background(&mut self, server: &mut Server<Sandbox>) {
        if !self.writes.is_busy() {
            let (save, claim, game) = (server.save(), self.claim.clone(), self.game.clone());
            self.writes.push(move || {
                let save = save.map_err(|error| Problem::new(error.message()))?;
                claim.write_labelled(&save, &save.label(&game)?)
            });
        }
    }

    pub fn tell(&mut self, server: &mut Server<Sandbox>) {
        self.writes.next_finished().map(|written| self.report(server, written));
    }

    /// Returns whether the game is saved.
    pub fn save_at_end(mut self, server: &mut Server<Sandbox>) -> bool {
        self.wait(server);
        self.save_in_background(server);
        self.wait(server)
    }

    fn wait(&mut self, server: &mut Server<Sandbox>) -> bool {
        self.writes.finish().into_iter().all(|written| self.report(server, written))
    }

    fn report(&self, server: &mut Server<Sandbox>, written: Result<(), Problem>) -> bool {
        match &written {
            Ok(()) => note(server, Level::Info, format!("saved as {}", self.name)),
            Err(why) => {
                note(server, Level::Error, format!("the game is not saved: {}", why.summary()))
            }
        }
        written.is_ok()
    }
}
