//! Running a scenario, a tick at a time.

use std::collections::{BTreeSet, VecDeque};
use std::fmt;

use serde::Serialize;
use serde_json::Value;
use towbar::catalog::Problem;
use towbar::catalog::text::Inert;
use towbar::{Level, LogEntry, Prepared, Result};

use super::Scenario;
use super::step::{Action, Event, Expected, Field, Screenshot, Step, Viewer};
use crate::driver::is_final;
use crate::{AnyGame, Driver, Game, Launch, Played, Session};

/// The most that are reported, and the lines of the log that are kept to show with them.
const FAILURES: usize = 20;
const RECENT_LINES: usize = 10;

/// Takes a screenshot and compares it. The error says what was found in place of the stored picture.
pub type Photographer<'s, G> =
    &'s mut dyn FnMut(&mut <G as Played>::Driver, &Screenshot) -> Result<(), String>;

/// A scenario that is being run.
pub struct Play<'s, G: Played> {
    scenario: &'s Scenario,
    session: Box<G::Driver>,
    photographer: Option<Photographer<'s, G>>,
    /// How many steps have been taken.
    taken: usize,
    /// How often each step's event has happened.
    counts: Vec<u64>,
    /// The mods that have been reported as out.
    out: BTreeSet<String>,
    failures: Vec<Failure>,
    lines: Vec<LogEntry>,
    recent: VecDeque<LogEntry>,
}

/// Something that was not as a scenario says.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// How many ticks had run.
    pub tick: u64,
    /// What should have been.
    pub expected: String,
    /// What was there.
    pub found: String,
    /// The file, line and column of the step.
    pub place: Option<String>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "at tick {}: expected {}, but found {}",
            self.tick,
            Inert(&self.expected),
            Inert(&self.found)
        )?;
        self.place.iter().try_for_each(|place| write!(f, "\n  --> {}", Inert(place)))
    }
}

impl<'s, G: Game> Play<'s, G> {
    /// Starts the game, and takes the steps of tick 0. Screenshots are passed over.
    pub fn start(scenario: &'s Scenario, prepared: &Prepared<G>) -> Result<Self> {
        Self::start_with(scenario, prepared, None)
    }

    /// The same, perhaps with something to take the screenshots.
    pub fn start_with(
        scenario: &'s Scenario,
        prepared: &Prepared<G>,
        photographer: Option<Photographer<'s, G>>,
    ) -> Result<Self> {
        Self::begin(scenario, Box::new(Session::start(prepared, &scenario.setup)?), photographer)
    }
}

impl<'s> Play<'s, AnyGame> {
    /// The same for any game.
    pub fn launch(
        scenario: &'s Scenario,
        launch: &dyn Launch,
        photographer: Option<Photographer<'s, AnyGame>>,
    ) -> Result<Self> {
        Self::begin(scenario, launch.start(&scenario.setup)?, photographer)
    }
}

/// What was expected, and what was found.
type Mismatch = (String, String);

impl<'s, G: Played> Play<'s, G> {
    fn begin(
        scenario: &'s Scenario,
        session: Box<G::Driver>,
        photographer: Option<Photographer<'s, G>>,
    ) -> Result<Self> {
        let counts = vec![0; scenario.steps.len()];
        let (out, failures, lines, recent) = Default::default();
        let mut play = Self {
            scenario,
            session,
            photographer,
            taken: 0,
            counts,
            out,
            failures,
            lines,
            recent,
        };
        if scenario.file.is_none() {
            for step in &scenario.steps {
                // Without a file to point into, a mistyped action is an error of the run.
                if let Action::Input(name, _) = &step.action {
                    play.session.set_input(name, 0.0)?;
                }
            }
        }
        play.take_stock(0)?;
        play.note_mods_that_are_out();
        Ok(play)
    }

    /// Runs a tick and takes its steps. Returns false, and does nothing, at the end.
    pub fn advance(&mut self) -> Result<bool> {
        let tick = self.session.ticks();
        if tick >= self.scenario.ticks {
            return Ok(false);
        }
        self.session.tick()?;
        self.take_stock(tick).map(|()| true)
    }

    /// Saves the game, ends it, and goes on in a new one that has loaded the save.
    pub fn save_and_load(&mut self) -> Result {
        self.session.save_and_load(&self.scenario.setup)
    }

    /// The game.
    pub fn session(&mut self) -> &mut G::Driver {
        &mut self.session
    }

    /// What was logged in the last tick.
    pub fn lines(&self) -> &[LogEntry] {
        &self.lines
    }

    /// The last few lines of the log.
    pub fn recent_lines(&self) -> impl Iterator<Item = &LogEntry> {
        self.recent.iter()
    }

    /// What has gone wrong so far.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    fn take_stock(&mut self, tick: u64) -> Result {
        self.lines.clear();
        self.take_events(tick);
        while let Some(step) =
            self.scenario.steps.get(self.taken).filter(|it| it.tick <= self.session.ticks())
        {
            if let Err((expected, found)) = self.take(step)? {
                self.fail(Some(step), expected, found);
            }
            self.taken += 1;
            // The next step may check what this one has brought about.
            if let Action::Join(_)
            | Action::Leave(_)
            | Action::Setting(..)
            | Action::SaveAndLoad
            | Action::Use(..)
            | Action::Command(..) = step.action
            {
                self.take_events(self.session.ticks());
            }
        }
        Ok(())
    }

    fn take_events(&mut self, tick: u64) {
        let (scenario, is_recording) = (self.scenario, self.scenario.setup.records_signals);
        let signals = if is_recording { self.session.take_signals() } else { Vec::new() };
        let new = self.session.take_log();
        for (step, count) in scenario.steps.iter().zip(&mut self.counts).skip(self.taken) {
            if let Action::Count(event, since, _) = &step.action
                && tick >= *since
            {
                let lines = new.iter().filter(|line| event.is_line(line));
                *count += (lines.count() + signals.iter().filter(|it| event.is_signal(it)).count())
                    as u64;
            }
        }
        self.lines.extend(new.clone());
        for line in new {
            if line.level == Level::Error && !self.note_mods_that_are_out() && !self.expects(&line)
            {
                self.fail(None, "no error in the log".into(), line.to_string().trim().to_owned());
            }
            self.recent.drain(..self.recent.len().saturating_sub(RECENT_LINES - 1));
            self.recent.push_back(line);
        }
    }

    fn expects(&self, line: &LogEntry) -> bool {
        let is_about_it = |step: &Step| matches!(&step.action, Action::Count(event, _, count) if event.is_line(line) && *count != Some(0));
        self.scenario.steps.iter().any(is_about_it)
    }

    /// Returns whether there are new ones.
    fn note_mods_that_are_out(&mut self) -> bool {
        let mut new = self.session.mods_that_are_out();
        new.retain(|id, _| self.out.insert(id.clone()));
        new.iter().for_each(|(id, reason)| {
            self.fail(None, format!("{id} to run"), format!("that it is out: {reason}"))
        });
        !new.is_empty()
    }

    fn fail(&mut self, step: Option<&Step>, expected: String, found: String) {
        let problem: Option<Problem> =
            step.map(|it| self.scenario.problem(&["steps", &it.place.to_string()], ""));
        let (tick, place) =
            (self.session.ticks(), problem.and_then(|it| it.place().map(str::to_owned)));
        if self.failures.len() < FAILURES {
            self.failures.push(Failure { tick, expected, found, place });
        }
    }

    /// The outer error is one after which no step could be taken.
    fn take(&mut self, step: &Step) -> Result<Result<(), Mismatch>> {
        let done = match step.action.clone() {
            Action::Input(name, strength) => self.session.set_input(&name, strength),
            Action::InputOf(player, name, strength) => {
                self.session.set_input_of(&player, &name, strength)
            }
            Action::Join(player) => self.session.join(&player),
            Action::Leave(player) => self.session.leave(&player),
            Action::Setting(name, value) => self.session.change_setting(&name, &value),
            Action::Command(player, line, answer) => {
                match self.session.command(player.as_deref(), &line) {
                    Ok(reply) => return Ok(answer.judge(&line, &reply)),
                    Err(error) => Err(error),
                }
            }
            Action::SaveAndLoad => self.save_and_load(),
            Action::Mouse(by) => self.session.move_mouse(by),
            Action::Set(Field { object, component, pointer }, value) => {
                self.session.set(&object, &component.unwrap_or_default(), &pointer, &value)
            }
            Action::Look(viewer, field, all) => {
                let seen = match viewer {
                    Viewer::Side(side) => self.session.object(side, &field.object),
                    Viewer::Guest(player) => self.session.object_for(&player, &field.object),
                };
                match seen {
                    Ok(object) => return Ok(judge(&field, field.within(object.as_ref()), &all)),
                    Err(error) => Err(error),
                }
            }
            Action::Use(player, widget, value) => {
                self.session.use_widget(player.as_deref(), &widget, value.as_ref())
            }
            Action::Watch(player, pointer, all) => {
                let stage = match player {
                    Some(player) => self.session.stage_for(&player),
                    None => Ok(self.session.describe_stage()),
                };
                let what = format!("`{pointer}` of the stage");
                match stage {
                    Ok(stage) => return Ok(judge(&what, at(&stage, &pointer), &all)),
                    Err(error) => Err(error),
                }
            }
            Action::Photograph(shot) => {
                let compared =
                    self.photographer.as_mut().map_or(Ok(()), |it| it(&mut self.session, &shot));
                return Ok(
                    compared.map_err(|found| (format!("the picture `{}`", shot.name), found))
                );
            }
            Action::Count(event, _, wanted) => {
                return Ok(count_of(&event, wanted, self.counts[self.taken]));
            }
        };
        match done {
            Err(error) if is_final(&error) => Err(error),
            done => {
                Ok(done.map_err(|error| ("the step to be taken".into(), format!("that {error}"))))
            }
        }
    }
}

fn judge(
    what: &dyn fmt::Display,
    found: Result<&Value, String>,
    all: &[Expected],
) -> Result<(), Mismatch> {
    let Some(unmet) = all.iter().find(|it| !it.holds_for(found.as_ref().ok().copied())) else {
        return Ok(());
    };
    Err((
        format!("{what} {}", unmet.in_words()),
        found.map_or_else(|why| why, |it| unmet.relevant(it).to_string()),
    ))
}

fn listed(value: &Value) -> String {
    Vec::from_iter(value.as_object().into_iter().flat_map(|it| it.keys().map(|key| &**key)))
        .join(", ")
}

/// The error says what there is where the way ends.
fn at<'v>(whole: &'v Value, pointer: &str) -> Result<&'v Value, String> {
    whole.pointer(pointer).ok_or_else(|| {
        match pointer
            .rmatch_indices('/')
            .find_map(|(end, _)| whole.pointer(&pointer[..end]))
            .unwrap_or(whole)
        {
            Value::Array(items) => format!("no such item among {}", items.len()),
            last => format!("no such field among {}", listed(last)),
        }
    })
}

fn count_of(event: &Event, wanted: Option<u64>, count: u64) -> Result<(), Mismatch> {
    let times = |count: u64| if count == 1 { "once".into() } else { format!("{count} times") };
    if wanted.map_or(count > 0, |wanted| wanted == count) {
        return Ok(());
    }
    let found = if count == 0 { "none".into() } else { format!("it {}", times(count)) };
    Err((format!("{} {}", event.in_words(), wanted.map_or("at least once".into(), times)), found))
}

impl Field {
    /// The error says how far the way led.
    fn within<'v>(&self, object: Option<&'v Value>) -> Result<&'v Value, String> {
        let mut whole = object.ok_or("no such object")?;
        if let Some(name) = &self.component {
            let all = &whole["components"];
            let found = all
                .as_object()
                .into_iter()
                .flatten()
                .find(|(key, _)| key.eq_ignore_ascii_case(name));
            whole = found.ok_or_else(|| format!("no such component among {}", listed(all)))?.1;
        }
        at(whole, &self.pointer)
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match format!("{}{}", self.component.as_deref().unwrap_or_default(), self.pointer) {
            field if field.is_empty() => write!(f, "`{}`", self.object),
            field => write!(f, "`{field}` of `{}`", self.object),
        }
    }
}
