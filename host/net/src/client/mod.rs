//! A game's client side, whose server is elsewhere.

pub mod dialling;
mod following;
mod greeting;
mod pace;
mod playing;
mod talking;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_bytes::ByteBuf;
use tokio::sync::oneshot;
use towbar::catalog::{Difference, Joining, KnownServers, Plan, Problem};
use towbar::{Host, LogEntry, Prepared};
use towbar_harness::{Game, Report};

use crate::link::Link;
use crate::network::Network;
use crate::wire::{ToClient, ToServer, check_name};
use crate::{Heard, Traffic, address};
pub use dialling::{Destination, Ending};
use following::Awaited;
use pace::Pace;
use playing::Playing;

/// How often it says that its game is not stuck.
const ALIVE: Duration = Duration::from_millis(250);

type Answer<T> = oneshot::Receiver<Result<T, Ending>>;

/// A player's connection to a server, from dialling to leaving. It never waits for the network:
/// keep calling [`poll`](Self::poll), and [`tick`](Self::tick) as often as that says.
///
/// ```
/// use towbar::Prepared;
/// use towbar::catalog::{Plan, Problem};
/// use towbar_harness::Game;
/// use towbar_net::{Client, Destination, Status};
///
/// /// Plays until the connection ends, unless the player would have to be asked about mods.
/// fn visit<G: Game>(address: &str, mods: &Prepared<G>) -> Result<(), Problem> {
///     let mut client = Client::connect(Destination::new(address), "home", Plan::default(), mods)?;
///     loop {
///         (0..client.poll()).for_each(|_| client.tick(true));
///         match client.status() {
///             Status::Ended(ending) => return Err(ending.problem().clone()),
///             Status::Asking | Status::Lacking => return Ok(()),
///             _ => std::thread::sleep(std::time::Duration::from_millis(1)),
///         }
///     }
/// }
/// ```
///
/// # Errors
/// [`connect`](Self::connect) refuses what it can tell at once, such as a name that is too long. Any later
/// failure, such as a wrong password or a server that falls silent, is a [`Status::Ended`] with its cause.
pub struct Client<G: Game> {
    playing: Option<Playing<G>>,
    link: Option<Link<ToClient>>,
    network: Network,
    dialling: Option<Answer<greeting::Greeted>>,
    ending: Option<Ending>,
    /// What the server's profile is known by, the home, and the player's own mods.
    own: (String, PathBuf, Plan),
    prepared: Prepared<G>,
    joining: Option<Joining>,
    /// What waits for the mods.
    awaited: Option<Awaited>,
    download: Option<Answer<ByteBuf>>,
    accepts_all: bool,
    owners_ticket: Option<String>,
    heard: Vec<Heard>,
    pace: Pace,
    last_word: Instant,
    traffic: Traffic,
}

/// How far a client has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Status {
    /// It waits for the server.
    Connecting,
    /// The player must see the [differences](Client::differences), and [accept](Client::accept) or leave.
    Asking,
    /// A mod is lacking that the server cannot send. The differences say which.
    Lacking,
    /// So many bytes have come, of so many.
    Downloading(u64, u64),
    /// The game goes on.
    Playing,
    /// It is over. The world stays as it last was.
    Ended(Ending),
}

impl<G: Game> Client<G> {
    /// Begins to join. `own` is the player's plan, and `prepared` any of this game's, for its options.
    pub fn connect(
        to: Destination,
        home: impl Into<PathBuf>,
        own: Plan,
        prepared: &Prepared<G>,
    ) -> Result<Self, Problem> {
        check_name(&to.name).map_err(Problem::new)?;
        address::parse(&to.address)?;
        let (home, network) = (home.into(), Network::start("client network", "")?);
        let (known, endpoints) = (KnownServers::in_home(&home), network.endpoints.clone());
        let owners_ticket = to.ticket.clone();
        let dialling = answer(&network, dialling::dial(to, G::simulation(), known, endpoints));
        Ok(Self {
            playing: None,
            link: None,
            network,
            dialling: Some(dialling),
            ending: None,
            own: (String::new(), home, own),
            prepared: prepared.clone(),
            joining: None,
            awaited: None,
            download: None,
            accepts_all: owners_ticket.is_some(),
            owners_ticket,
            heard: Vec::new(),
            pace: Pace::new(),
            last_word: Instant::now(),
            traffic: Traffic::default(),
        })
    }

    /// Takes in what the network has brought, and returns how many ticks are due.
    pub fn poll(&mut self) -> usize {
        if self.ending.is_none() {
            let outcome = self.listen().and_then(|()| self.fetch());
            self.end_unless(outcome);
        }
        if let Some(link) = self.link.as_ref().filter(|_| self.last_word.elapsed() > ALIVE) {
            link.send(&ToServer::Alive);
            self.last_word = Instant::now();
        }
        let is_playing = matches!(self.status(), Status::Playing);
        let Some(Playing { half, .. }) = self.playing.as_mut().filter(|_| is_playing) else {
            self.pace.clock.due().len();
            return 0;
        };
        let (tick, due) = self.pace.due(half.mods.current_tick());
        half.mods.skip_to(tick);
        due
    }

    /// Runs a tick, and one frame if that is asked for. It does nothing unless the game goes on.
    pub fn tick(&mut self, with_frame: bool) {
        if matches!(self.status(), Status::Playing) {
            let outcome = self.take_in();
            self.end_unless(outcome);
        }
        let (Status::Playing, Some(Playing { half, .. }), Some(link)) =
            (self.status(), &mut self.playing, &self.link)
        else {
            return;
        };
        half.run_tick(with_frame);
        let outgoing = half.game.take_for_server();
        if !outgoing.reliable.is_empty() {
            link.send(&ToServer::Game(outgoing.reliable.concat().into()));
            self.last_word = Instant::now();
        }
        link.send_loose(outgoing.unreliable.iter().map(|it| ToServer::Game(it.to_vec().into())));
    }

    fn end_unless(&mut self, outcome: Result<(), Ending>) {
        if let Err(ending) = outcome {
            (self.traffic, self.link, self.ending) = (self.traffic(), None, Some(ending));
        }
    }

    /// How far it has come.
    pub fn status(&self) -> Status {
        match (&self.ending, self.joining.as_ref().filter(|_| self.awaited.is_some())) {
            (Some(ending), _) => Status::Ended(ending.clone()),
            (_, Some(joining)) if !joining.is_possible() => Status::Lacking,
            (_, Some(joining)) if joining.needs_consent() => Status::Asking,
            (_, Some(joining)) => Status::Downloading(joining.progress().0, joining.progress().1),
            _ if self.playing.is_some() => Status::Playing,
            _ => Status::Connecting,
        }
    }

    /// How the player's mods differ from the server's latest.
    pub fn differences(&self) -> &[Difference] {
        self.joining.as_ref().map_or(&[], Joining::differences)
    }

    /// Says that the player agrees to what is asked, as [`Joining::accept`] describes.
    pub fn accept(&mut self) {
        self.joining.iter_mut().for_each(Joining::accept);
    }

    /// Says that they agree to whatever wasm and data this server sends, now or later.
    pub fn accept_all(&mut self) {
        self.accepts_all = true;
        self.accept();
    }

    /// Takes in the player's changed plan. It counts from the server's next change of mods on.
    pub fn set_own_plan(&mut self, own: Plan) {
        self.joining.iter_mut().for_each(|joining| joining.set_own(own.clone()));
        self.own.2 = own;
    }

    /// How long a loop with nothing else to do can sleep.
    pub fn until_next_poll(&self) -> Duration {
        match self.status() {
            Status::Playing => self.pace.clock.until_next_tick(),
            _ => Duration::from_millis(2),
        }
    }

    /// How far the next tick is along, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        if matches!(self.status(), Status::Playing) { self.pace.clock.fraction() } else { 1.0 }
    }

    /// Runs a frame, as [`Session::frame`](towbar_harness::Session::frame) does.
    pub fn frame(&mut self, dt: f32, fraction: f32) {
        self.playing.iter_mut().for_each(|playing| playing.half.frame(dt, fraction));
    }

    /// Works on the game between ticks, as in giving it input or drawing it, once there is one.
    pub fn with_game<R>(&mut self, work: impl FnOnce(&mut G, &mut Host<G>) -> R) -> Option<R> {
        self.playing.as_mut().map(|Playing { half, .. }| work(&mut half.game, &mut half.mods))
    }

    /// The mods that it runs.
    pub fn prepared(&self) -> &Prepared<G> {
        &self.prepared
    }

    /// The server's count of ticks when the player joined, and where the client is in it now.
    pub fn ticks(&self) -> std::ops::Range<u64> {
        self.playing.as_ref().map_or(0..0, |it| it.first_tick..it.half.mods.current_tick())
    }

    /// What has crossed the connection.
    pub fn traffic(&self) -> Traffic {
        self.link.as_ref().map_or(self.traffic, Link::traffic)
    }

    /// The lines that were logged since the last call.
    pub fn take_log(&mut self) -> Vec<LogEntry> {
        self.with_game(|_, mods| mods.take_log()).unwrap_or_default()
    }

    /// Stops the mods and leaves. If it had joined, it reports on the world as it saw it.
    pub fn finish(mut self, watch: &[impl AsRef<str>]) -> Option<Report> {
        self.playing.take().map(|playing| playing.half.finish(playing.first_tick, watch))
    }
}

fn answer<T: Send + 'static>(
    network: &Network,
    work: impl Future<Output = Result<T, Ending>> + Send + 'static,
) -> Answer<T> {
    let (reply, answer) = oneshot::channel();
    network.runtime.spawn(async { reply.send(work.await).ok() });
    answer
}
