//! A server with one good client, which the test's own thread ticks.

use std::time::{Duration, Instant};

use tempfile::TempDir;
use towbar::Prepared;
use towbar::catalog::Plan;
use towbar_harness::{Game, Setup};
use towbar_sandbox::Sandbox;
use towbar_world::HasWorld;

use crate::{Client, Destination, Listening, Server, Status};

/// Only a test that fails waits so long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Rig {
    pub clients: Vec<Client<Sandbox>>,
    pub server: Server<Sandbox>,
    log: String,
    home: TempDir,
}

pub fn no_mods() -> Prepared<Sandbox> {
    Prepared::with_options(&Plan::default(), Sandbox::api(), Sandbox::options())
}

#[track_caller]
pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(began.elapsed() < PATIENCE, "it does not happen");
        std::thread::sleep(Duration::from_millis(16));
    }
}

impl Rig {
    pub fn new() -> Self {
        Self::with_timeout(PATIENCE)
    }

    pub fn with_timeout(timeout: Duration) -> Self {
        let (prepared, listening) = (no_mods(), Listening::new().on("0").timeout(timeout));
        let supply = prepared.supply(None).unwrap();
        let server = Server::start(&prepared, supply, &Setup::default(), listening).unwrap();
        let home = tempfile::tempdir().unwrap();
        let mut rig = Self { clients: Vec::new(), server, log: String::new(), home };
        rig.add_client("Ada");
        rig
    }

    pub fn destination(&self, name: &str) -> Destination {
        Destination { name: name.into(), ..Destination::new(self.server.address().to_string()) }
    }

    pub fn add_client(&mut self, name: &str) {
        let (to, home) = (self.destination(name), self.home.path().join(name));
        self.clients.push(Client::connect(to, home, Plan::default(), &no_mods()).unwrap());
        self.until(|rig| rig.clients.iter().all(|it| matches!(it.status(), Status::Playing)));
    }

    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        wait_until(|| {
            self.server.tick();
            self.log.extend(self.server.take_log().iter().map(|it| format!("{it}\n")));
            for client in &mut self.clients {
                (0..client.poll()).for_each(|_| client.tick(false));
                assert!(!matches!(client.status(), Status::Ended(_)), "{}", self.log);
            }
            is_done(self)
        });
    }

    /// The server must have logged these words, and the good client must go on.
    #[track_caller]
    pub fn expect_logged(&mut self, words: &str) {
        let then = self.server.ticks();
        self.until(|rig| rig.clients[0].ticks().end > then + 2);
        assert!(std::mem::take(&mut self.log).contains(words), "`{words}` is not in the log");
        assert_eq!(self.server.players().len(), 1);
    }

    /// How far along each avatar is, on a client or on the server.
    pub fn depths(&mut self, client: Option<usize>) -> Vec<f64> {
        let of = |game: &mut Sandbox, _: &mut _| {
            let world = game.world();
            let depth = |&it| world.describe(it).unwrap()["position"][2].as_f64().unwrap();
            world.avatars().iter().map(depth).collect()
        };
        match client {
            Some(client) => self.clients[client].with_game(of).unwrap(),
            None => self.server.with_game(of),
        }
    }
}
