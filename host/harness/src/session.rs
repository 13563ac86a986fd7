//! A server on a thread of its own and a client on the caller's, taking turns.

use std::collections::BTreeMap;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use serde_json::Value;
use towbar::replication::Player;
use towbar::{CallRecord, Host, Level, LogEntry, Prepared, Result, Side, Span, StandardFloats};

use crate::guests::Guest;
use crate::half::{Half, Packet, Role};
use crate::replay::{Entry, Recorder};
use crate::{Game, ModReport, RecordedFault, Report, Setup};

/// As much as a main thread has, so that a native mod has the same room on either side.
const STACK_BYTES: usize = 8 << 20;

type Job<G> = Box<dyn FnOnce(&mut Half<G>) + Send>;

/// A running game: its server on a thread of its own, and its client on this one.
///
/// ```
/// use towbar::{Prepared, Result, catalog::Plan};
/// use towbar_harness::{Game, Session, Setup};
///
/// /// The hash of the world after one second with a mod.
/// fn hash_with<G: Game>(mod_folder: &str) -> Result<String> {
///     let prepared = Prepared::with_options(&Plan::of_paths([mod_folder]), G::api(), G::options());
///     let mut session = Session::start(&prepared, &Setup::default())?;
///     (0..60).try_for_each(|_| session.tick())?;
///     Ok(session.finish(&["Player"]).world_hash)
/// }
/// ```
///
/// # Errors
/// Starting fails if the level or the save does not load, and a tick fails if a side cannot read what
/// the other has sent. A mod's fault is no error: that mod is stopped, and the [`Report`] says why.
pub struct Session<G: Game> {
    pub(crate) client: Half<G>,
    pub(crate) guests: Vec<Guest<G>>,
    server: Server<G>,
    pub(crate) prepared: Prepared<G>,
    pub(crate) to_server: Option<Packet>,
    pub(crate) held: Vec<String>,
    pub(crate) log: Vec<LogEntry>,
    trace: Vec<Span>,
    faults: Vec<RecordedFault>,
    /// The tick that it began at.
    first_tick: u64,
    /// After the sides, so that a replay ends only once they have stopped.
    pub(crate) recorder: Option<Recorder>,
}

struct Server<G: Game> {
    jobs: Option<mpsc::Sender<Job<G>>>,
    thread: Option<JoinHandle<()>>,
}

/// A job's result, and all that its side has had to tell meanwhile.
pub struct Outcome<R> {
    result: R,
    log: Vec<LogEntry>,
    faults: Vec<RecordedFault>,
    trace: Vec<Span>,
}

impl<R> Outcome<R> {
    pub fn of<G: Game>(half: &mut Half<G>, job: impl FnOnce(&mut Half<G>) -> R) -> Self {
        let _floats = StandardFloats::enter();
        let (result, log) = (job(half), half.mods.take_log());
        // Each fault is logged.
        let has_error = log.iter().any(|line| line.level == Level::Error);
        let faults = if has_error { RecordedFault::all_in(&half.mods) } else { Vec::new() };
        Self { result, log, faults, trace: half.mods.take_trace() }
    }
}

impl<G: Game> Server<G> {
    fn spawn(prepared: Prepared<G>) -> Result<Self> {
        let (jobs, inbox) = mpsc::channel::<Job<G>>();
        let thread =
            thread::Builder::new().name("server".into()).stack_size(STACK_BYTES).spawn(move || {
                let mut server = Half::new(Side::Server, &prepared);
                inbox.into_iter().for_each(|job| job(&mut server));
            });
        let thread =
            thread.map_err(|cause| format!("the server's thread could not start: {cause}"))?;
        Ok(Self { jobs: Some(jobs), thread: Some(thread) })
    }

    /// Starts a job, and returns a function that waits for its result.
    fn begin<R, J>(&self, job: J) -> impl FnOnce() -> R + use<G, R, J>
    where
        R: Send + 'static,
        J: FnOnce(&mut Half<G>) -> R + Send + 'static,
    {
        let (reply, result) = mpsc::sync_channel(1);
        if let Some(jobs) = &self.jobs {
            jobs.send(Box::new(move |server| drop(reply.send(job(server))))).ok();
        }
        move || result.recv().expect("the game panicked on the server's thread")
    }
}

impl<G: Game> Drop for Server<G> {
    fn drop(&mut self) {
        self.jobs = None;
        self.thread.take().map(JoinHandle::join);
    }
}

impl<G: Game> Session<G> {
    /// Starts the server, and then the client.
    pub fn start(prepared: &Prepared<G>, setup: &Setup) -> Result<Self> {
        let mut session = Self::new(prepared)?;
        session.begin(setup).map(|()| session)
    }

    pub(crate) fn new(prepared: &Prepared<G>) -> Result<Self> {
        Ok(Self {
            client: Half::new(Side::Client, prepared),
            guests: Vec::new(),
            server: Server::spawn(prepared.clone())?,
            prepared: prepared.clone(),
            to_server: None,
            held: Vec::new(),
            log: Vec::new(),
            trace: Vec::new(),
            faults: Vec::new(),
            first_tick: 0,
            recorder: None,
        })
    }

    pub(crate) fn begin(&mut self, setup: &Setup) -> Result {
        self.begin_recording(setup).map_err(|problem| problem.summary())?;
        // A dedicated server's save has no client, so this one joins as any other would.
        let joins = setup.save.as_ref().is_some_and(|save| save.is_of_dedicated_server());
        let own_save = setup.save.as_ref().filter(|_| !joins);
        if own_save.is_some() {
            self.agree_on_migrations(setup)?;
        }
        let for_server = setup.clone();
        let (first, tick) = self.on(Side::Server, move |server| -> Result<_> {
            server.start(&for_server, if joins { Role::OpenServer } else { Role::LocalServer })?;
            if joins {
                server.game.join(&mut server.mods, Player::LOCAL, "", "")?;
            }
            Ok((server.packet(), server.mods.current_tick()))
        })?;
        let for_client = if joins { Setup::default() } else { setup.clone() };
        self.on(Side::Client, move |client| client.start(&for_client, Role::Client(&first, tick)))?;
        match own_save {
            // The server has had the client's last input already.
            Some(save) => self.held.clone_from(&save.held),
            None => self.to_server = Some(self.client.packet()),
        }
        self.first_tick = self.ticks();
        self.record_hash(true);
        Ok(())
    }

    /// A mod migrates on both sides, or on neither.
    fn agree_on_migrations(&mut self, setup: &Setup) -> Result {
        let [for_server, for_client] = [setup.clone(), setup.clone()];
        let notices = self.on(Side::Server, move |server| -> Result<_> {
            server.register(&for_server, &[])?;
            if !server.game.players().contains(&Player::LOCAL) {
                return Err("the save is damaged: its player is not in it".into());
            }
            Ok(server.mods.take_notices())
        })?;
        self.on(Side::Client, move |client| client.register(&for_client, &notices))?;
        self.on(Side::Client, |Half { game, mods, .. }| game.try_mods(mods))?;
        let failed = self.client.mods.failed_migrations();
        self.on(Side::Server, move |Half { game, mods, .. }| {
            failed.iter().for_each(|(id, reason)| mods.refuse_migration(game, id, reason))
        });
        Ok(())
    }

    /// Works on one side's game between ticks, on that side's thread. No replay has what this changes.
    pub fn with_game<R: Send + 'static>(
        &mut self,
        side: Side,
        work: impl FnOnce(&mut G) -> R + Send + 'static,
    ) -> R {
        self.on(side, |half| work(&mut half.game))
    }

    /// The server's signals since the last call.
    pub fn take_signals(&mut self) -> Vec<Value> {
        self.with_game(Side::Server, G::take_signals)
    }

    /// Each mod that was skipped, or has stopped on either side, with the reason.
    pub fn mods_that_are_out(&mut self) -> BTreeMap<String, String> {
        let reasons = |mods: &Host<G>| {
            let out = mods.mods().filter(|&(index, _)| !mods.is_running(index));
            Vec::from_iter(
                out.filter_map(|(index, id)| Some((id.to_owned(), mods.status(index).reason?))),
            )
        };
        [Side::Client, Side::Server]
            .into_iter()
            .flat_map(|side| self.inspect(side, reasons))
            .collect()
    }

    /// Each mod whose `save` hook or storage has failed on either side, with the cause.
    pub fn failed_writes(&mut self) -> BTreeMap<String, String> {
        let sides = [Side::Client, Side::Server].into_iter();
        sides.flat_map(|side| self.on(side, |half| half.failed_writes())).collect()
    }

    /// Runs a tick on the server, then that tick and one frame on the client.
    pub fn tick(&mut self) -> Result {
        self.run_tick(true)
    }

    /// The same with no frame, for a game whose window asks for [those](Self::frame) at its own rate.
    pub fn tick_without_frame(&mut self) -> Result {
        self.run_tick(false)
    }

    fn run_tick(&mut self, with_frame: bool) -> Result {
        self.keep_recording();
        self.record(|| if with_frame { Entry::Tick } else { Entry::Bare });
        let input = self.to_server.take();
        let changes = self.on(Side::Server, move |server| server.tick(input, false))?;
        let reply = self.on(Side::Client, move |client| client.tick(Some(changes), with_frame))?;
        self.to_server = Some(reply);
        self.step_guests(|guest, changes| guest.tick(changes, with_frame).map(Some))?;
        self.record_hash(false);
        Ok(())
    }

    /// Works on the client between ticks, as in drawing it. No replay has what this changes.
    pub fn with_client<R>(&mut self, work: impl FnOnce(&mut G, &mut Host<G>) -> R) -> R {
        work(&mut self.client.game, &mut self.client.mods)
    }

    /// What the client shows and sounds.
    pub fn describe_stage(&mut self) -> Value {
        self.with_client(|game, mods| game.describe_stage(mods))
    }

    /// Every fault that a mod has had, in order.
    pub fn faults(&self) -> &[RecordedFault] {
        &self.faults
    }

    /// The mods that it runs.
    pub fn prepared(&self) -> &Prepared<G> {
        &self.prepared
    }

    /// Looks at one side's mods, on that side's thread.
    pub fn inspect<R: Send + 'static>(
        &mut self,
        side: Side,
        look: impl FnOnce(&Host<G>) -> R + Send + 'static,
    ) -> R {
        self.on(side, |half| look(&half.mods))
    }

    /// How many ticks have run, those before a save too.
    pub fn ticks(&self) -> u64 {
        self.client.mods.current_tick()
    }

    /// An object as one side sees it.
    pub fn describe(&mut self, side: Side, object: &str) -> Option<Value> {
        let object = object.to_owned();
        self.on(side, move |half| half.game.describe(&object))
    }

    /// The lines that both sides have logged since the last call, in order.
    pub fn take_log(&mut self) -> Vec<LogEntry> {
        std::mem::take(&mut self.log)
    }

    /// What has run on both sides since the last call, if the options ask for a trace.
    pub fn take_trace(&mut self) -> Vec<Span> {
        std::mem::take(&mut self.trace)
    }

    /// Moves a mod to the compiled tier on one side, as [`Host::compile`] describes.
    pub fn compile(&mut self, side: Side, id: &str) -> Result {
        let id = id.to_owned();
        self.on(side, move |half| {
            half.mods.compile(half.mods.find(&id).ok_or_else(|| format!("there is no mod {id}"))?)
        })
    }

    /// The calls that one side's mods have made since the last time, if they are being recorded.
    pub fn take_calls(&mut self, side: Side) -> Vec<CallRecord> {
        self.on(side, |half| half.mods.take_calls())
    }

    /// Stops the mods, as dropping it does.
    pub fn stop(&mut self) {
        [Side::Client, Side::Server].into_iter().for_each(|side| self.on(side, Half::stop));
    }

    /// Stops the mods, and reports. The report has the objects in `watch`, and the log that is left.
    pub fn finish(mut self, watch: &[impl AsRef<str>]) -> Report {
        self.keep_recording();
        self.record_hash(true);
        let world_hash = self.on(Side::Server, |server| server.game.world_hash());
        let watched =
            |name: &str| (name.to_owned(), self.describe(Side::Server, name).unwrap_or_default());
        let objects: BTreeMap<_, _> = watch.iter().map(AsRef::as_ref).map(watched).collect();
        let stage = self.describe_stage();
        let [client, server] =
            [Side::Client, Side::Server].map(|side| self.on(side, Half::stop_and_tell));
        let failed_writes = self.failed_writes();
        let mods = self.prepared.mods().iter().zip(server).zip(client);
        let mods = mods
            .map(|((prepared, server), client)| ModReport::new(prepared, server, client))
            .collect();
        Report {
            ticks: self.ticks() - self.first_tick,
            first_tick: self.first_tick,
            world_hash,
            mods,
            objects,
            stage,
            log: self.take_log(),
            dropped_log_lines: 0,
            failed_writes,
        }
    }

    pub(crate) fn on<R: Send + 'static>(
        &mut self,
        side: Side,
        job: impl FnOnce(&mut Half<G>) -> R + Send + 'static,
    ) -> R {
        let outcome = match side {
            Side::Server => self.server.begin(|half| Outcome::of(half, job))(),
            Side::Client => Outcome::of(&mut self.client, job),
        };
        self.keep(outcome)
    }

    /// For work in which no mod runs, so that the order of the two cannot matter.
    pub(crate) fn on_both_at_once<R, J>(&mut self, for_server: J, for_client: J) -> [R; 2]
    where
        R: Send + 'static,
        J: FnOnce(&mut Half<G>) -> R + Send + 'static,
    {
        let of_server = self.server.begin(|half| Outcome::of(half, for_server));
        let of_client = Outcome::of(&mut self.client, for_client);
        [of_server(), of_client].map(|outcome| self.keep(outcome))
    }

    pub(crate) fn keep<R>(&mut self, Outcome { result, log, faults, trace }: Outcome<R>) -> R {
        for fault in faults {
            if !self.faults.contains(&fault) {
                self.record(|| Entry::Fault(fault.clone()));
                self.faults.push(fault);
            }
        }
        self.log.extend(log);
        self.trace.extend(trace);
        result
    }
}
