//! `towbar run --connect`.

use std::thread;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use towbar::Prepared;
use towbar::catalog::text::Inert;
use towbar::catalog::{Difference, Plan, Problem, Remedy};
use towbar_harness::Game;
use towbar_net::{Client, Destination, Status};
use towbar_sandbox::Sandbox;
use towbar_world::HasWorld;

use super::{KeptLog, Run, summary};
use crate::output::{Outcome, Output};
use crate::progress::Downloading;
use crate::{Global, interrupt};

impl Run {
    pub(super) fn visit(
        &self,
        to: Destination,
        global: &Global,
        output: &mut Output,
    ) -> Result<Outcome> {
        let (own, address) = (self.plan(global, output)?, to.address.clone());
        let none = Prepared::with_options(&Plan::default(), Sandbox::api(), self.options(global)?);
        let mut client = Client::connect(to, global.home()?, own, &none)?;
        if self.accept_mods {
            client.accept_all();
        }
        let mut log = KeptLog::default();
        let refusal = self.play_on(&mut client, &mut log, output)?;
        refusal.iter().for_each(|refusal| output.error(refusal));
        // A mod that was asked for by its path does not run.
        let is_left_out = |it: &Difference| it.remedy == Remedy::LeftOut && !self.mods.is_empty();
        let is_whole = refusal.is_none() && !client.differences().iter().any(is_left_out);
        let server = describe(&mut client, &address);
        let report = client.finish(&self.staging.watch).map(|report| log.finish(report, output));
        report.iter().filter(|_| self.hooks).for_each(|report| summary::list_hooks(report, output));
        let mut json = report.as_ref().map_or_else(|| json!({}), |report| json!(report));
        json["server"] = server;
        refusal.iter().for_each(|refusal| json["error"] = refusal.summary().into());
        Outcome::new(is_whole && report.is_some_and(|report| report.all_is_well()), json)
    }

    /// Returns why it cannot go on, if that is for want of mods or once it has played.
    fn play_on(
        &self,
        client: &mut Client<Sandbox>,
        log: &mut KeptLog,
        output: &mut Output,
    ) -> Result<Option<Problem>> {
        let (mut told, mut bar, mut has_joined) = (Vec::new(), None, false);
        let played = |client: &Client<Sandbox>| client.ticks().end - client.ticks().start;
        interrupt::listen()?;
        while (!has_joined || played(client) < self.ticks) && !interrupt::is_asked() {
            thread::sleep(client.until_next_poll());
            let (due, status) = (client.poll(), client.status());
            bar.take_if(|_| !matches!(status, Status::Downloading(..)));
            let is_new = |new: &&Difference| {
                !told.iter().any(|it: &Difference| (&it.id, &it.server) == (&new.id, &new.server))
            };
            for difference in client.differences().iter().filter(is_new) {
                output.aside(Inert(difference));
            }
            client.differences().clone_into(&mut told);
            log.take(client.take_log(), output);
            match status {
                Status::Asking => {
                    let problem = Problem::new("the server has mods that this computer lacks");
                    return Ok(Some(problem.help("add --accept-mods to download them")));
                }
                Status::Lacking => {
                    return Ok(Some(Problem::new(
                        "the server has native mods that this computer lacks",
                    )));
                }
                Status::Ended(ending)
                    if ending.wants_password() && ending.problem().next_step().is_none() =>
                {
                    Err(ending
                        .problem()
                        .clone()
                        .help("give it with --password, or in TOWBAR_PASSWORD"))?
                }
                Status::Ended(ref ending) if let Some(key) = ending.new_key() => {
                    let help = format!("if its owner has changed the key, add --accept-key {key}");
                    Err(ending.problem().clone().help(help))?
                }
                Status::Ended(ending) if has_joined => return Ok(Some(ending.problem().clone())),
                Status::Ended(ending) => Err(ending.problem().clone())?,
                Status::Downloading(done, total) => {
                    bar.get_or_insert_with(Downloading::new).show(done, total)
                }
                Status::Playing if !std::mem::replace(&mut has_joined, true) => {
                    let checked = client.with_game(|game, _| {
                        self.staging
                            .hold
                            .iter()
                            .try_for_each(|hold| game.set_input(hold.action(), 0.0))
                    });
                    checked.context("the game has not started")?.map_err(crate::output::inert)?;
                    output.aside(format_args!("Joined at tick {}.", client.ticks().start));
                }
                _ => {}
            }
            for _ in (played(client)..self.ticks).take(due) {
                self.tick_on(client, played(client), output);
            }
        }
        Ok(None)
    }

    fn tick_on(&self, client: &mut Client<Sandbox>, tick: u64, output: &mut Output) {
        let holds = &self.staging.hold;
        client.with_game(|game, _| {
            for action in holds.iter().map(|hold| hold.action()) {
                let is_held = holds.iter().any(|hold| hold.action() == action && hold.covers(tick));
                // Its mod may have gone.
                game.set_input(action, is_held.into()).ok();
            }
        });
        client.tick(true);
        if self.realtime {
            let describe =
                |name: &str| Ok(client.with_game(|game, _| game.describe(name)).flatten());
            self.staging.show_watched((tick + 1, towbar::TICKS_PER_SECOND), describe, output).ok();
        }
    }
}

fn describe(client: &mut Client<Sandbox>, address: &str) -> Value {
    let seen = client.with_game(|game, _| {
        let world = game.world();
        let id = |avatar| world.describe(avatar).map(|it| it["id"].clone());
        let player = |avatar| json!({ "name": world.player_name(avatar), "avatar": id(avatar) });
        (world.avatar().and_then(id), Vec::from_iter(world.avatars().into_iter().map(player)))
    });
    let ((avatar, players), traffic) = (seen.unwrap_or_default(), client.traffic());
    json!({
        "address": address,
        "avatar": avatar,
        "players": players,
        "differences": client.differences(),
        "traffic": traffic,
    })
}
