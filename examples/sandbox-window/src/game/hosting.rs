//! Opening the player's own game to others: it goes on in a server, which they join as its owner.

use std::sync::Arc;

use towbar::catalog::{SaveLabel, Supply};
use towbar::{Clock, Prepared};
use towbar_harness::{Save, Setup};
use towbar_net::{Listening, Server};
use towbar_sandbox::Sandbox;

use super::running::{Running, words};

pub struct Hosting {
    pub server: Server<Sandbox>,
    pub clock: Clock,
    prepared: Prepared<Sandbox>,
    supply: Supply,
}

impl Hosting {
    pub fn change(
        &mut self,
        next: impl FnOnce(&Prepared<Sandbox>) -> Prepared<Sandbox>,
    ) -> Result<(), String> {
        let prepared = next(&self.prepared);
        let supply = prepared.supply(Some(&self.supply)).map_err(|it| it.summary())?;
        self.server.apply(&prepared, supply.clone()).map_err(words)?;
        (self.prepared, self.supply) = (prepared, supply);
        Ok(())
    }
}

fn going_on_from(save: Save) -> Setup {
    let mut setup = Setup::default();
    setup.save = Some(Arc::new(save));
    setup
}

impl Running {
    /// If the server cannot start, the player's own game goes on.
    pub fn host(&mut self, listening: Listening, name: String) -> Result<String, String> {
        let prepared = self.session()?.prepared().clone();
        let supply = prepared.supply(None).map_err(|it| it.summary())?;
        self.note_play();
        self.setup = self.put_aside()?;
        let started = Server::start(&prepared, supply.clone(), &self.setup, listening.with_owner());
        let joined = started.map_err(|it| it.summary()).and_then(|server| {
            let mut to = server.destination_of_owner();
            to.name = name;
            self.visit(to, self.whole_plan()).map(|()| server)
        });
        match joined {
            Ok(server) => {
                self.hosting = Some(Hosting { server, clock: Clock::new(), prepared, supply })
            }
            Err(why) => return self.leave().and(Err(why)),
        }
        // A server's saves lack what the client's mods keep, so the last one that has it must stay.
        self.saving.label = SaveLabel::new_game();
        self.note_play();
        Ok(String::new())
    }

    /// Returns whether it has ticked.
    pub(super) fn tick_server(&mut self, may_go_on: impl Fn() -> bool) -> bool {
        let Some(Hosting { server, clock, .. }) = &mut self.hosting else { return false };
        let ticks = clock.due().take_while(|_| may_go_on()).map(|_| server.tick()).count();
        let lines = server.take_log();
        self.pass_on(lines);
        ticks > 0
    }

    /// The player's own game is then to go on from where the server was. After an error, it is still open.
    pub(super) fn stop_hosting(&mut self) -> Result<(), String> {
        if self.hosting.is_some() {
            self.note_play();
            self.setup = self.autosave_now()?.map_or_else(|| self.setup.clone(), going_on_from);
        }
        self.close_server();
        Ok(())
    }

    pub(super) fn close_server(&mut self) {
        let Some(Hosting { server, prepared, .. }) = self.hosting.take() else { return };
        let report = server.finish(&[""; 0]);
        report.failed_writes.iter().for_each(|(id, why)| self.report_loss(format!("{id}: {why}")));
        self.pass_on(report.log);
        self.prepared = prepared;
    }
}
