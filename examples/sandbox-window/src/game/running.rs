//! The game on its thread: keeping time, and following the player's mods.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use towbar::catalog::{DevLink, Plan, Translations};
use towbar::{Clock, Host, Level, LogEntry, Prepared, Side, TICK_SECONDS, Vec2};
use towbar_harness::{Session, Setup};
use towbar_manager::Live;
use towbar_net::{Destination, Status};
use towbar_sandbox::Sandbox;
use towbar_stage::Show;

use super::editing::History;
use super::hosting::Hosting;
use super::visiting::Visit;
use super::{News, Saving};

/// Ticks that take longer than this are given up, so that the game slows down and frames keep coming.
const CATCHING_UP: Duration = Duration::from_millis(25);

pub struct Running {
    pub home: PathBuf,
    pub clock: Clock,
    pub(super) session: Option<Session<Sandbox>>,
    /// In place of that.
    pub(super) visit: Option<Visit>,
    /// The server that is visited, if it is the player's own.
    pub(super) hosting: Option<Hosting>,
    /// The mods that the last session ended with.
    pub(super) prepared: Prepared<Sandbox>,
    pub(super) history: History,
    /// The player's, without what `towbar dev` adds.
    pub(super) plan: Plan,
    pub(super) dev: Option<(DevLink, Plan)>,
    /// The level and the vehicle that the player chose last.
    pub(super) setup: Setup,
    pub(super) bindings: BTreeMap<String, Vec<String>>,
    pub(super) screen: Option<Vec2>,
    /// How strongly each control is pressed, which carries over into the next session.
    pub(super) held: BTreeMap<String, f32>,
    /// How many sessions have started.
    pub(super) starts: u32,
    /// Whether the player has done anything in this one. One that was only looked at pushes no
    /// replay out.
    pub(super) was_played: bool,
    pub saving: Saving,
    /// In ticks.
    pub(super) last_frame: f64,
    pub(super) news: Sender<News>,
    pub(super) has_told_of_recording: bool,
}

/// One frame.
#[derive(Default)]
pub struct Sight {
    pub show: Show,
    pub session: u32,
    pub ticks: u64,
}

pub fn words(error: impl Display) -> String {
    error.to_string()
}

impl Running {
    pub fn new(
        home: PathBuf,
        (plan, mut prepared): (Plan, Prepared<Sandbox>),
        (setup, saving, server): (Setup, Saving, Option<Destination>),
        bindings: BTreeMap<String, Vec<String>>,
        news: Sender<News>,
    ) -> Result<Self, String> {
        let mut dev = DevLink::from_environment().map(|link| (link, Plan::default()));
        if let Some((link, built)) = &mut dev {
            *built = link.next_plan(&Plan::default()).unwrap_or_default();
            prepared = prepared.next(&link.settled(with_build(&plan, built)));
        }
        let (clock, session, history, screen) = Default::default();
        let (held, starts, was_played, last_frame, has_told_of_recording) = Default::default();
        let mut running = Self {
            home,
            clock,
            session,
            visit: None,
            hosting: None,
            prepared: prepared.clone(),
            history,
            plan,
            dev,
            setup: setup.clone(),
            bindings,
            screen,
            starts,
            held,
            was_played,
            saving,
            last_frame,
            news,
            has_told_of_recording,
        };
        match server {
            Some(server) => drop(running.join(server)?),
            None => running.start(&prepared, setup, true)?,
        }
        running.dev.iter().for_each(|(link, _)| _ = link.answer(None));
        Ok(running)
    }

    pub fn tell(&mut self, note: Result<String, String>) {
        if let (Err(text), Some(session)) = (&note, &mut self.session) {
            session.with_client(|_, mods| mods.log(None, Level::Warn, text));
        }
        if !note.as_ref().is_ok_and(String::is_empty) {
            self.news.send(News::Note(note)).ok();
        }
    }

    pub fn session(&mut self) -> Result<&mut Session<Sandbox>, String> {
        let why = if self.visit.is_some() {
            "That cannot be done on a server."
        } else {
            "No game is running."
        };
        self.session.as_mut().ok_or_else(|| why.into())
    }

    /// The client, whether its server is here or elsewhere.
    pub(super) fn with_client<R>(
        &mut self,
        work: impl FnOnce(&mut Sandbox, &mut Host<Sandbox>) -> R,
    ) -> Option<R> {
        match &mut self.visit {
            Some(visit) => visit.client.with_game(work),
            None => self.session.as_mut().map(|session| session.with_client(work)),
        }
    }

    pub(super) fn pass_on_log(&mut self) {
        let mut lines = Vec::from_iter(self.session.iter_mut().flat_map(Session::take_log));
        lines.extend(self.visit.iter_mut().flat_map(|visit| visit.client.take_log()));
        self.pass_on(lines);
        let heard = self.visit.as_mut().map(|visit| visit.client.take_heard());
        heard.into_iter().flatten().for_each(|it| self.pass_on_heard(it));
    }

    pub(super) fn pass_on(&mut self, lines: Vec<LogEntry>) {
        for line in lines {
            // The manager tells of faults only in the player's own game.
            if self.visit.is_some() && line.level == Level::Error {
                self.tell(Err(line.message().into_owned()));
            } else if self.dev.is_some()
                && line.level == Level::Error
                && !self.is_of_stopped_mod(&line)
            {
                self.news.send(News::Note(Err(line.message().into_owned()))).ok();
            }
            self.news.send(News::Line(line)).ok();
        }
    }

    fn is_of_stopped_mod(&mut self, line: &LogEntry) -> bool {
        let out = self.session.as_mut().map(Session::mods_that_are_out).unwrap_or_default();
        line.mod_id.as_ref().is_some_and(|id| out.contains_key(id))
    }

    pub fn until_next_tick(&self) -> Duration {
        let visit = self.visit.as_ref();
        let own =
            visit.map_or_else(|| self.clock.until_next_tick(), |it| it.client.until_next_poll());
        self.hosting.as_ref().map_or(own, |it| own.min(it.clock.until_next_tick()))
    }

    pub fn catch_up(&mut self) {
        let began = Instant::now();
        let has_served = self.tick_server(|| began.elapsed() < CATCHING_UP);
        let (began, own) = (Instant::now(), self.clock.due().len());
        for _ in
            (0..self.poll_server().unwrap_or(own)).take_while(|_| began.elapsed() < CATCHING_UP)
        {
            self.visit.iter_mut().for_each(|visit| visit.client.tick(false));
            if let Some(Err(error)) = self.session.as_mut().map(Session::tick_without_frame) {
                self.tell(Err(words(error)));
            }
        }
        let failure =
            self.session.as_ref().and_then(Session::recording_failure).map(|it| it.summary());
        if let Some(failure) =
            failure.filter(|_| !std::mem::replace(&mut self.has_told_of_recording, true))
        {
            self.tell(Err(format!("The replay ends here: {failure}")));
        }
        self.follow_saves(own > 0 || has_served);
        self.pass_on_log();
    }

    pub fn frame(&mut self, screen: Vec2) -> Option<Sight> {
        self.catch_up();
        let (ticks, fraction) = match &self.visit {
            Some(Visit { client, .. }) if matches!(client.status(), Status::Playing) => {
                (client.ticks().end, client.fraction())
            }
            _ if self.clock.is_paused() => (self.session.as_ref()?.ticks(), 1.0),
            _ => (self.session.as_ref()?.ticks(), self.clock.fraction()),
        };
        self.resize(screen);
        let now = (ticks as f64 + f64::from(fraction)).max(self.last_frame);
        let dt =
            ((now - std::mem::replace(&mut self.last_frame, now)) as f32 * TICK_SECONDS).min(1.0);
        self.session.iter_mut().for_each(|session| _ = session.frame(dt, fraction));
        self.visit.iter_mut().for_each(|visit| visit.client.frame(dt, fraction));
        Some(Sight { show: self.with_client(Sandbox::show)?, session: self.starts, ticks })
    }

    pub fn live(&mut self) -> Option<Live> {
        self.follow_builds();
        let Some(session) = self.session.as_mut() else { return Some(Live::default()) };
        Some(session.inspect(Side::Server, Live::of).and(session.inspect(Side::Client, Live::of)))
    }

    /// Those of the mods that the client runs.
    pub(super) fn translations(&self) -> Arc<Translations> {
        let visited = self.visit.as_ref().map(|it| it.client.prepared());
        let own = self.session.as_ref().map_or(&self.prepared, Session::prepared);
        visited.unwrap_or(own).translations().clone()
    }

    /// With what `towbar dev` adds.
    pub(super) fn whole_plan(&self) -> Plan {
        self.dev.as_ref().map_or_else(
            || self.plan.clone(),
            |(link, built)| link.settled(with_build(&self.plan, built)),
        )
    }

    pub fn apply(&mut self, plan: Plan) -> Result<String, String> {
        self.plan = plan;
        let whole = self.whole_plan();
        if let (Some(hosting), Some(visit)) = (&mut self.hosting, &mut self.visit) {
            visit.client.set_own_plan(whole.clone());
            return hosting.change(|prepared| prepared.next(&whole)).map(|()| String::new());
        }
        if self.visit.is_some() {
            return Ok("Your own mods change when you leave this server, or join it again.".into());
        }
        let session = self.session()?;
        session.apply(&session.prepared().next(&whole)).map(|()| String::new()).map_err(words)
    }

    pub fn restart(&mut self, id: &str) -> Result<String, String> {
        let session = self.session()?;
        session.apply(&session.prepared().restarting(id)).map(|()| String::new()).map_err(words)
    }

    /// A build that does not start leaves the last good one running.
    fn follow_builds(&mut self) -> Option<()> {
        let ((link, built), session) = (self.dev.as_mut()?, self.session.as_mut()?);
        if let Some(error) = link.next_failure() {
            self.tell(Err(error));
            return Some(());
        }
        let next = link.next_plan(&Plan::default())?;
        let (mut prepared, out) = (
            session.prepared().next(&link.settled(with_build(&self.plan, &next))),
            session.mods_that_are_out(),
        );
        for entry in next.entries().iter().filter(|it| out.contains_key(it.id())) {
            prepared = prepared.restarting(entry.id());
        }
        let outcome = session.reload(&prepared).map(|()| *built = next).map_err(words);
        link.answer(outcome.as_ref().err().map(String::as_str)).ok();
        self.tell(outcome.map(|()| "Reloaded.".into()));
        Some(())
    }
}

fn with_build(plan: &Plan, built: &Plan) -> Plan {
    plan.clone().including(built).prefer_native(built.prefers_native())
}
