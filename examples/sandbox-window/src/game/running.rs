//! The game on its thread: keeping time, and passing on what the player does.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use towbar::catalog::{DevLink, Plan, Saves};
use towbar::{Clock, Prepared, Side, TICK_SECONDS, Vec2};
use towbar_harness::{Session, Setup};
use towbar_manager::Live;
use towbar_sandbox::Sandbox;
use towbar_stage::Show;
use towbar_world::HasWorld;

use super::News;
use super::editing::History;

/// Ticks that take longer than this are given up, so that the game slows down and frames keep coming.
const CATCHING_UP: Duration = Duration::from_millis(25);

pub struct Running {
    pub home: PathBuf,
    pub clock: Clock,
    pub(super) session: Option<Session<Sandbox>>,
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
    /// autosave and no replay out.
    pub(super) was_played: bool,
    /// In ticks.
    pub(super) last_frame: f64,
    news: Sender<News>,
    pub(super) has_told_of_recording: bool,
}

/// One frame.
#[derive(Default)]
pub struct Sight {
    pub show: Show,
    pub session: u32,
    pub ticks: u64,
}

/// What the menus offer.
#[derive(Default)]
pub struct Choices {
    pub levels: Vec<String>,
    pub level: Option<String>,
    pub vehicles: Vec<String>,
    pub vehicle: Option<String>,
    pub saves: Vec<String>,
}

pub fn words(error: impl Display) -> String {
    error.to_string()
}

impl Running {
    pub fn new(
        home: PathBuf,
        (plan, mut prepared): (Plan, Prepared<Sandbox>),
        setup: Setup,
        bindings: BTreeMap<String, Vec<String>>,
        news: Sender<News>,
    ) -> Result<Self, String> {
        let mut dev = DevLink::from_environment().map(|link| (link, Plan::default()));
        if let Some((link, built)) = &mut dev {
            *built = link.next_plan(&Plan::default()).unwrap_or_default();
            prepared = prepared.next(&with_build(&plan, built));
        }
        let (clock, session, history, screen) = Default::default();
        let (held, starts, was_played, last_frame, has_told_of_recording) = Default::default();
        let mut running = Self {
            home,
            clock,
            session,
            history,
            plan,
            dev,
            setup: setup.clone(),
            bindings,
            screen,
            starts,
            held,
            was_played,
            last_frame,
            news,
            has_told_of_recording,
        };
        running.start(&prepared, setup, true)?;
        running.dev.iter().for_each(|(link, _)| _ = link.answer(None));
        Ok(running)
    }

    pub fn tell(&mut self, note: Result<String, String>) {
        if let (Err(text), Some(session)) = (&note, &mut self.session) {
            session.with_client(|_, mods| mods.log(None, towbar::Level::Warn, text));
        }
        if !note.as_ref().is_ok_and(String::is_empty) {
            self.news.send(News::Note(note)).ok();
        }
    }

    pub fn session(&mut self) -> Result<&mut Session<Sandbox>, String> {
        self.session.as_mut().ok_or_else(|| "no game is running".into())
    }

    pub(super) fn pass_on_log(&mut self) {
        let lines = self.session.iter_mut().flat_map(Session::take_log);
        lines.for_each(|line| _ = self.news.send(News::Line(line)));
    }

    pub fn catch_up(&mut self) {
        let began = Instant::now();
        for _ in self.clock.due().take_while(|_| began.elapsed() < CATCHING_UP) {
            if let Err(error) = self.session().and_then(|it| it.tick_without_frame().map_err(words))
            {
                self.tell(Err(error));
            }
        }
        let failure =
            self.session.as_ref().and_then(Session::recording_failure).map(|it| it.summary());
        if let Some(failure) =
            failure.filter(|_| !std::mem::replace(&mut self.has_told_of_recording, true))
        {
            self.tell(Err(format!("The replay ends here: {failure}")));
        }
        self.pass_on_log();
    }

    pub fn frame(&mut self, screen: Vec2) -> Option<Sight> {
        self.catch_up();
        let (session, fraction) = (
            self.session.as_mut()?,
            if self.clock.is_paused() { 1.0 } else { self.clock.fraction() },
        );
        if self.screen.replace(screen) != Some(screen) {
            session.resize(screen).ok();
        }
        let now = (session.ticks() as f64 + f64::from(fraction)).max(self.last_frame);
        let ticks = now - std::mem::replace(&mut self.last_frame, now);
        session.frame((ticks as f32 * TICK_SECONDS).min(1.0), fraction).ok();
        Some(Sight {
            show: session.with_client(Sandbox::show),
            session: self.starts,
            ticks: session.ticks(),
        })
    }

    pub fn press(&mut self, control: String, strength: f32) {
        self.session.as_mut().map(|session| session.set_input(&control, strength));
        self.was_played |= strength > 0.0;
        self.held.insert(control, strength);
    }

    pub fn live(&mut self) -> Option<Live> {
        self.follow_builds();
        let session = self.session.as_mut()?;
        Some(session.inspect(Side::Server, Live::of).and(session.inspect(Side::Client, Live::of)))
    }

    pub fn choices(&mut self) -> Option<Choices> {
        let saves = Saves::in_home(&self.home).names();
        Some(self.session.as_mut()?.with_game(Side::Server, move |game| {
            let (vehicles, world) = (game.vehicles(), game.world());
            let vehicle = world.avatar().and_then(|it| world.blueprint_of(it));
            Choices {
                levels: world.levels(),
                level: world.level().map(String::from),
                vehicles,
                vehicle,
                saves,
            }
        }))
    }

    pub fn actions(&mut self) -> Option<Vec<(String, Vec<String>)>> {
        let owned = |(name, controls): (&str, &[String])| (name.to_owned(), controls.to_vec());
        Some(
            self.session
                .as_mut()?
                .with_client(|game, _| game.world().actions().map(owned).collect()),
        )
    }

    /// None gives an action its own bindings back.
    pub fn bind(
        &mut self,
        action: String,
        controls: Option<Vec<String>>,
    ) -> Result<String, String> {
        let names = controls.as_ref().map(|all| Vec::from_iter(all.iter().map(String::as_str)));
        self.session()?
            .bind(&action, names.as_deref())
            .map_err(|error| format!("The controls for {action}: {error}"))?;
        match controls {
            Some(controls) => self.bindings.insert(action, controls),
            None => self.bindings.remove(&action),
        };
        Ok(String::new())
    }

    pub fn apply(&mut self, plan: Plan) -> Result<String, String> {
        let whole =
            self.dev.as_ref().map_or_else(|| plan.clone(), |(_, built)| with_build(&plan, built));
        self.plan = plan;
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
        let next = link.next_plan(&Plan::default())?;
        let (mut prepared, out) =
            (session.prepared().next(&with_build(&self.plan, &next)), session.mods_that_are_out());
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
