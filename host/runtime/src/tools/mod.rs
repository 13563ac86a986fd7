//! A game's end of its link to the `towbar` command, which can then run, test, replay and bisect it.
//!
//! ```
//! use towbar::tools::{Driven, Tools};
//! use towbar::{Host, Options, Side, TICK_SECONDS, catalog::Plan};
//!
//! struct Game;
//! impl Driven for Game {}
//!
//! let mut tools = Tools::connect()?;
//! let prepared = tools.prepare(&Plan::default(), towbar::idl::api(), Options::new());
//! let (mut game, mut mods) = (Game, Host::new(Side::Server, &prepared));
//! mods.start(&mut game);
//! while tools.next_tick(&mut game, &mut mods) {
//!     mods.tick(&mut game, TICK_SECONDS);
//!     # break;
//! }
//! mods.stop(&mut game);
//! # Ok::<(), towbar::Error>(())
//! ```

mod driven;
#[allow(unsafe_code)]
mod lifeline;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod protocol;

use std::collections::BTreeSet;
use std::io;
use std::net::{SocketAddr, TcpStream};

use serde_json::{Value, json};
use towbar_abi::{ErrorKind, Result, Side};
use towbar_catalog::{DevLink, Plan};

use crate::{Api, Host, Level, ModStatus, Options, Prepared, Sender};
pub use driven::{Driven, Objects, lacking};
use protocol::{Connection, Hello, Ready, Refusal, Reply, Request, SideReport, Start};

/// One side of a game.
type Half<'a, G> = (&'a mut G, &'a mut Host<G>);

/// The link to whichever tool has started the game. Where a player has, it does nothing.
pub struct Tools {
    driver: Option<Driver>,
    dev: Option<DevLink>,
    /// The game's own, to which `towbar dev` adds.
    usual: Plan,
}

struct Driver {
    /// None once the tool has finished, or gone.
    connection: Option<Connection>,
    start: Start,
    has_read: BTreeSet<&'static str>,
    is_ready: bool,
}

impl Tools {
    /// Call it once, as the game starts.
    ///
    /// # Errors
    /// If a tool has started the game, and cannot be reached.
    pub fn connect() -> Result<Self> {
        let named = std::env::var(protocol::VARIABLE).ok().filter(|it| !it.is_empty());
        let driver = named.map(|it| Driver::connect(&it)).transpose();
        let driver = driver.map_err(|cause| {
            format!("the tool that has started the game cannot be reached: {cause}")
        })?;
        Ok(Self { driver, dev: DevLink::from_environment(), usual: Plan::default() })
    }

    /// For the fuzzer: a link that has been greeted, and whose end does not end the process.
    #[doc(hidden)]
    pub fn driven_over(connection: Connection, start: Start) -> Self {
        Self { driver: Some(Driver::new(connection, start)), dev: None, usual: Plan::default() }
    }

    /// Whether a tool decides when the game ticks. The game then needs no window, must not wait for
    /// the clock, and must take no input from the player.
    pub fn is_driving(&self) -> bool {
        self.driver.is_some()
    }

    /// Whether `towbar dev` has started the game.
    pub fn is_developing(&self) -> bool {
        self.dev.is_some()
    }

    /// The level that a tool asks for, in place of the game's usual one.
    pub fn level(&mut self) -> Option<&str> {
        let driver = self.driver.as_mut()?;
        driver.has_read.insert("level");
        driver.start.level.as_deref()
    }

    /// The same for what the player plays as.
    pub fn avatar(&mut self) -> Option<&str> {
        let driver = self.driver.as_mut()?;
        driver.has_read.insert("avatar");
        driver.start.avatar.as_deref()
    }

    /// What the game's own random numbers must start from, if a tool drives it.
    pub fn seed(&self) -> Option<u64> {
        self.driver.as_ref().map(|driver| driver.start.choices.seed())
    }

    /// As [`Prepared::with_options`]. A tool that drives the game gives the mods in place of `usual`.
    pub fn prepare<G: 'static>(
        &mut self,
        usual: &Plan,
        api: Api<G>,
        options: Options,
    ) -> Prepared<G> {
        self.usual = usual.clone();
        match &self.driver {
            Some(Driver { start, .. }) => {
                Prepared::with_options(&start.plan(), api, start.choices.laid_over(options))
            }
            None if self.dev.is_some() => Prepared::with_options(usual, api, options.exact_lines()),
            None => Prepared::with_options(usual, api, options),
        }
    }

    /// Says that the game has changed to another plan of its own, which `towbar dev` then adds to.
    pub fn set_usual_plan(&mut self, usual: &Plan) {
        self.usual = usual.clone();
    }

    /// Call it before each turn of the game's loop, also in a pause, once the mods have started.
    /// It does what a tool asks for until that is a turn, and returns false when the game is to end.
    /// Under `towbar dev` it loads each new build.
    pub fn next_tick<G: Driven>(&mut self, game: &mut G, mods: &mut Host<G>) -> bool {
        if let Some(dev) = self.dev.as_mut().filter(|_| self.driver.is_none()) {
            mods.follow_dev(game, dev, &self.usual);
        }
        self.driver.as_mut().is_none_or(|driver| driver.serve(&mut [(game, mods)]))
    }

    /// The same for a game that has its server and its client on one thread. Input goes to the
    /// client, and all else to the server. Such a game follows `towbar dev` [by itself](DevLink).
    pub fn next_tick_of_both<G: Driven>(
        &mut self,
        server: Half<'_, G>,
        client: Half<'_, G>,
    ) -> bool {
        let mut both = [(&mut *server.0, &mut *server.1), (client.0, client.1)];
        self.driver.as_mut().is_none_or(|driver| driver.serve(&mut both))
    }
}

impl Driver {
    fn connect(named: &str) -> io::Result<Self> {
        let (address, secret) = named.split_once(' ').unwrap_or((named, ""));
        let address = address.parse::<SocketAddr>().ok().filter(|it| it.ip().is_loopback());
        let address =
            address.ok_or_else(|| io::Error::other("its address is not on this computer"))?;
        let mut connection = Connection::new(TcpStream::connect(address)?)?;
        connection.send(&Hello { secret: secret.to_owned(), version: protocol::VERSION })?;
        let start = connection.receive()?;
        lifeline::watch(connection.stream().try_clone()?)?;
        Ok(Self::new(connection, start))
    }

    fn new(connection: Connection, start: Start) -> Self {
        Self { connection: Some(connection), start, has_read: BTreeSet::new(), is_ready: false }
    }

    fn serve<G: Driven>(&mut self, sides: &mut [Half<'_, G>]) -> bool {
        let is_first = !std::mem::replace(&mut self.is_ready, true);
        sides.iter_mut().for_each(|(_, mods)| mods.count_turn(is_first));
        let opening = if is_first { json!(self.ready(sides[0].1)) } else { Value::Null };
        let mut next = reply(sides, Ok(opening), is_first);
        while let Some(connection) = &mut self.connection {
            next = match connection.send(&next).and_then(|()| connection.receive()) {
                Ok(Request::Tick) => return true,
                Ok(Request::Finish) => {
                    connection.send(&finish(sides)).ok();
                    break;
                }
                Ok(request) => {
                    let is_load = matches!(request, Request::Load(_));
                    let answer = answer(request, sides);
                    reply(sides, answer, is_load)
                }
                Err(_) => break,
            };
        }
        self.connection = None;
        false
    }

    fn ready<G: 'static>(&self, mods: &Host<G>) -> Ready {
        Ready {
            api: mods.api_name().to_owned(),
            game: mods.game_id().to_owned(),
            has_started: mods.has_started(),
            tick: mods.tick_for_tools(),
            tick_seconds: mods.tick_seconds(),
            has_read: self.has_read.iter().map(|&it| it.to_owned()).collect(),
        }
    }
}

fn answer<G: Driven>(request: Request, sides: &mut [Half<'_, G>]) -> Result<Value> {
    let is_for_client = match &request {
        Request::Input(..) => true,
        Request::Command(line) => sides[0].1.is_command_for_client(line),
        _ => false,
    };
    let (game, mods) = &mut sides[if is_for_client { sides.len() - 1 } else { 0 }];
    Ok(match request {
        Request::Input(name, strength) => json!(game.set_input(&name, strength)?),
        Request::Setting(name, value) => {
            let next = Prepared(mods.prepared.clone()).with_setting(&name, &value);
            let next = next.map_err(|problem| problem.summary())?;
            json!(sides.iter_mut().for_each(|(game, mods)| mods.apply(game, &next)))
        }
        Request::Command(line) => {
            let reply = mods.command(game, &line, &Sender::TERMINAL);
            json!(reply.translated(mods.translations()))
        }
        Request::Hash => format!("{:016x}", game.hash()?).into(),
        Request::Describe => {
            let mut objects = Objects::default();
            game.describe(&mut objects).map(|()| objects.0.into())?
        }
        Request::Save => hex::encode(game.save(mods)?).into(),
        Request::Load(save) => {
            game.load(mods, &hex::decode(save).map_err(|cause| cause.to_string())?)?;
            mods.tick_for_tools().into()
        }
        Request::Conflicts => json!(mods.resources().conflicts()),
        Request::Tick | Request::Finish => Value::Null,
    })
}

fn report<G: 'static>(mods: &Host<G>) -> SideReport {
    let row = |(index, _)| {
        let mut status: ModStatus = mods.status(index);
        // A replay keeps it.
        status.fault.iter_mut().for_each(|it| it.message = mods.shareable(index, &it.message));
        (status, mods.has_instance(index))
    };
    SideReport {
        is_server: mods.side() == Side::Server,
        mods: mods.mods().map(row).collect(),
        failed_writes: mods.failed_writes().map(|(id, why)| (id.into(), why.into())).collect(),
    }
}

fn reply<G: 'static>(
    sides: &mut [Half<'_, G>],
    answer: Result<Value>,
    with_reports: bool,
) -> Reply {
    let log = Vec::from_iter(sides.iter_mut().flat_map(|(_, mods)| {
        mods.side.log.copies.as_mut().map(std::mem::take).unwrap_or_default()
    }));
    let with_reports = with_reports || log.iter().any(|line| line.level == Level::Error);
    Reply {
        answer: answer.map_err(|error| Refusal {
            is_lacking: error.kind() == ErrorKind::MissingCapability,
            message: error.message().to_owned(),
        }),
        log,
        trace: sides.iter_mut().flat_map(|(_, mods)| mods.take_trace()).collect(),
        sides: with_reports.then(|| sides.iter().map(|(_, mods)| report(mods)).collect()),
    }
}

/// A mod that stops in good order is reported as it was while it ran.
fn finish<G: 'static>(sides: &mut [Half<'_, G>]) -> Reply {
    let before = Vec::from_iter(sides.iter().map(|(_, mods)| report(mods)));
    sides.iter_mut().rev().for_each(|(game, mods)| mods.stop(game));
    let mut last = reply(sides, Ok(Value::Null), true);
    for (after, before) in last.sides.iter_mut().flatten().zip(before) {
        let unchanged =
            after.mods.iter_mut().zip(before.mods).filter(|it| it.0.0.state == it.1.0.state);
        unchanged.for_each(|(after, before)| *after = before);
    }
    last
}
