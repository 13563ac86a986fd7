//! Playing on a server, in place of the player's own game.

use std::net::SocketAddr;

use towbar::catalog::{Difference, Plan};
use towbar::{Host, ModState};
use towbar_net::{Client, Destination, Status};
use towbar_sandbox::Sandbox;
use towbar_world::HasWorld;

use super::Running;

pub struct Visit {
    pub client: Client<Sandbox>,
    to: Destination,
    has_joined: bool,
}

/// What the window shows of a visit.
#[derive(Clone)]
pub struct Visiting {
    pub to: Destination,
    /// Where the server listens, if it is the player's own.
    pub hosted_on: Option<SocketAddr>,
    pub status: Status,
    pub differences: Vec<Difference>,
    pub players: Vec<String>,
    /// Each with its version, or with why it does not run.
    pub mods: Vec<(String, String)>,
    pub plan: Plan,
}

impl Running {
    /// The player's own game waits meanwhile, as it was.
    pub fn join(&mut self, to: Destination) -> Result<String, String> {
        self.stop_hosting()?;
        self.visit(to, self.plan.clone()).map(|()| String::new())
    }

    pub(super) fn visit(&mut self, to: Destination, own: Plan) -> Result<(), String> {
        self.end_visit();
        let joining = Client::connect(to.clone(), &self.home, own, &self.prepared);
        let client = joining.map_err(|problem| problem.summary())?;
        self.setup = self.put_aside()?;
        self.visit = Some(Visit { client, to, has_joined: false });
        Ok(())
    }

    pub fn accept_mods(&mut self) {
        self.visit.iter_mut().for_each(|visit| visit.client.accept());
    }

    /// Goes back to the player's own game.
    pub fn leave(&mut self) -> Result<String, String> {
        self.stop_hosting()?;
        self.end_visit();
        if self.session.is_none() {
            self.start(&self.prepared.next(&self.whole_plan()), self.setup.clone(), false)?;
        }
        Ok(String::new())
    }

    pub(super) fn end_visit(&mut self) {
        let report = self.visit.take().and_then(|visit| visit.client.finish(&[""; 0]));
        self.pass_on(report.map(|report| report.log).unwrap_or_default());
    }

    /// Returns how many ticks are due.
    pub(super) fn poll_server(&mut self) -> Option<usize> {
        let Visit { client, has_joined, .. } = self.visit.as_mut()?;
        let due = client.poll();
        if matches!(client.status(), Status::Playing) && !std::mem::replace(has_joined, true) {
            self.take_over_controls();
        }
        Some(due)
    }

    pub fn visiting(&mut self) -> Option<Visiting> {
        let Visit { client, to, .. } = self.visit.as_mut()?;
        let (players, mods) =
            client.with_game(|game, mods| (players(game), rows(mods))).unwrap_or_default();
        let (status, differences) = (client.status(), client.differences().to_vec());
        let plan = client.prepared().plan().clone();
        let hosted_on = self.hosting.as_ref().map(|it| it.server.address());
        Some(Visiting { to: to.clone(), hosted_on, status, differences, players, mods, plan })
    }
}

fn players(game: &mut Sandbox) -> Vec<String> {
    let world = game.world();
    world.avatars().into_iter().filter_map(|it| Some(world.player_name(it)?.to_owned())).collect()
}

fn rows(mods: &Host<Sandbox>) -> Vec<(String, String)> {
    let row = |(index, id): (_, &str)| {
        let (status, version) = (mods.status(index), mods.prepared_mod(index).version());
        let reason = status.reason.filter(|_| status.state != ModState::Running);
        let name = mods.prepared_mod(index).files().map_or(id, |it| &it.manifest().name);
        (name.to_owned(), reason.or(version.map(ToString::to_string)).unwrap_or_default())
    };
    mods.mods().map(row).collect()
}
