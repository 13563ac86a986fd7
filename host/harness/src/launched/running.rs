//! The [`Driver`] of a game in a process of its own. A tick is a turn of its loop, also in a pause.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use towbar::catalog::text::fold;
use towbar::catalog::{Conflict, Plan, Problem};
use towbar::tools::protocol::{Ready, Refusal, Reply, Request, SideReport, Start};
use towbar::{
    Error, ErrorKind, Host, LogEntry, ModState, Prepared, Result, Side, Span, TICKS_PER_SECOND,
};

use super::Program;
use super::process::Process;
use crate::driver::is_lacking;
use crate::replay::{Entry, Recorder};
use crate::{Driver, Launcher, ModReport, RecordedFault, RecordedMod, Report, Save, Setup};

pub struct Running {
    process: Process,
    checked: Prepared<()>,
    ticks: u64,
    first_tick: u64,
    ticks_per_second: u32,
    has_started: bool,
    has_stopped: bool,
    /// Until the game says that it has none.
    may_have_hash: bool,
    held: Vec<String>,
    log: Vec<LogEntry>,
    trace: Vec<Span>,
    sides: Vec<SideReport>,
    faults: Vec<RecordedFault>,
    /// After the process, so that a replay ends only once that has.
    recorder: Option<Recorder>,
}

/// Names what a game must add, by its C function and its Rust method.
fn lack(what: &str, in_c: &str, in_rust: &str) -> Error {
    let message =
        format!("the game gives tools no {what}: that is `{in_c}`, or in Rust `{in_rust}`");
    ErrorKind::MissingCapability.because(message)
}

fn refusal(request: &Request, Refusal { message, is_lacking }: Refusal) -> Error {
    match request {
        Request::Input(..) if is_lacking => {
            lack("callback for input", "tb_tools_on_input", "Driven::set_input")
        }
        Request::Hash if is_lacking => {
            lack("hash of its state", "tb_tools_on_hash", "Driven::hash")
        }
        Request::Describe if is_lacking => {
            lack("way to describe its objects", "tb_tools_on_describe", "Driven::describe")
        }
        Request::Save if is_lacking => lack("way to save", "tb_tools_on_saves", "Driven::save"),
        Request::Load(_) if is_lacking => lack("way to load", "tb_tools_on_saves", "Driven::load"),
        _ => message.into(),
    }
}

fn read<T: DeserializeOwned>(answer: Value) -> Result<T> {
    serde_json::from_value(answer)
        .map_err(|cause| format!("the game's answer makes no sense: {cause}").into())
}

impl Running {
    pub fn start(
        program: &Program,
        checked: &Prepared<()>,
        start: &Start,
        setup: &Setup,
    ) -> Result<Self> {
        let recorder = setup.recording.as_ref().map(|_| {
            let hosts = [Side::Server, Side::Client].map(|side| Host::new(side, checked));
            let storage = |id: &str| hosts.each_ref().map(|host| host.storage_of(id));
            Recorder::begin(setup, checked, program.simulation(), &mut { storage })
                .map_err(|it| it.summary())
        });
        let (held, log, trace, sides, faults) = Default::default();
        let mut running = Self {
            recorder: recorder.transpose()?.flatten(),
            process: Process::start(program, checked.home())?,
            checked: checked.clone(),
            ticks: 0,
            first_tick: 0,
            ticks_per_second: TICKS_PER_SECOND,
            has_started: false,
            has_stopped: false,
            may_have_hash: true,
            held,
            log,
            trace,
            sides,
            faults,
        };
        let ready: Ready = read(running.exchange(start)?.map_err(|it| it.message)?)?;
        running.check(&ready, (program.api)().name(), setup)?;
        (running.has_started, running.ticks) = (true, ready.tick);
        if ready.tick_seconds > 0.0 {
            running.ticks_per_second = ((1.0 / ready.tick_seconds).round() as u32).max(1);
        }
        if let Some(save) = &setup.save {
            // That was a new game, which only makes way for the saved one.
            running.log.clear();
            running.faults.clear();
            running.ticks = running.load(save)?;
        }
        running.first_tick = running.ticks;
        running.record_hash(true).map(|()| running)
    }

    fn check(&self, ready: &Ready, api: &str, setup: &Setup) -> Result {
        if ready.api != api {
            return Err(format!(
                "the program that was started is the game `{}`, not `{api}`",
                ready.api
            )
            .into());
        }
        if fold(&ready.game) != fold(self.checked.game_id()) {
            let (said, own) = (self.checked.game_id(), &ready.game);
            return Err(format!(
                "game.json has the id `{said}`, but the game calls itself `{own}`"
            )
            .into());
        }
        if !ready.has_started {
            return Err("the game has not started its mods before its loop: that is `tb_host_start`, or in Rust `Host::start`".into());
        }
        let is_ignored = |name: &str, given: &Option<String>| {
            given.is_some() && !ready.has_read.iter().any(|it| it == name)
        };
        match [("level", &setup.level), ("avatar", &setup.avatar)]
            .into_iter()
            .find(|it| is_ignored(it.0, it.1))
        {
            Some((name, _)) => Err(lack(
                &format!("way to choose its {name}"),
                &format!("tb_tools_{name}"),
                &format!("Tools::{name}"),
            )),
            None => Ok(()),
        }
    }

    fn exchange(&mut self, message: &impl Serialize) -> Result<Result<Value, Refusal>> {
        let when = || match (self.has_started, self.has_stopped) {
            (false, _) => "as it started".to_owned(),
            (_, true) => "as its mods stopped".to_owned(),
            _ => format!("in tick {}", self.ticks),
        };
        let Reply { answer, log, trace, sides } =
            self.process.ask(message, &when).inspect_err(|_| {
                self.recorder.iter_mut().for_each(Recorder::leave_open);
            })?;
        self.log.extend(log);
        self.trace.extend(trace);
        if let Some(sides) = sides {
            self.sides = sides;
            self.note_faults();
        }
        Ok(answer)
    }

    fn note_faults(&mut self) {
        let rows = self.sides.iter().flat_map(|side| side.mods.iter().zip(self.checked.mods()));
        let faults = rows.filter_map(|((status, _), found)| {
            Some(RecordedFault::of(found.id(), status.fault.clone()?))
        });
        for fault in Vec::from_iter(faults) {
            if !self.faults.contains(&fault) {
                self.record(Entry::Fault(fault.clone()));
                self.faults.push(fault);
            }
        }
    }

    fn ask<T: DeserializeOwned>(&mut self, request: Request) -> Result<T> {
        read(self.exchange(&request)?.map_err(|refused| refusal(&request, refused))?)
    }

    fn load(&mut self, save: &Save) -> Result<u64> {
        self.ask(Request::Load(hex::encode(&save.server.game)))
    }

    fn record(&mut self, entry: Entry) {
        self.recorder.iter_mut().for_each(|recorder| recorder.write(&entry));
    }

    /// A replay with no hashes can still be bisected.
    fn record_hash(&mut self, is_urgent: bool) -> Result {
        if self.recorder.as_ref().is_some_and(|it| is_urgent || it.wants_hash(self.ticks)) {
            self.hash_if_any()?.into_iter().for_each(|hash| self.record(Entry::hash(&hash)));
        }
        Ok(())
    }

    fn hash_if_any(&mut self) -> Result<Option<String>> {
        match self.may_have_hash.then(|| self.hash(Side::Server)).transpose() {
            Err(error) if is_lacking(&error) => {
                self.may_have_hash = false;
                Ok(None)
            }
            hash => hash,
        }
    }

    fn rows(&self) -> Vec<ModReport> {
        let row = |(place, found): (usize, &towbar::PreparedMod)| {
            let on = |is_server: bool| {
                let side = self.sides.iter().find(|side| side.is_server == is_server);
                let (mut status, is_here) = side.or(self.sides.first())?.mods.get(place)?.clone();
                // The game was told only that it is left out.
                if let Some(problem) = found.skipped().filter(|_| status.state == ModState::Skipped)
                {
                    status.reason = Some(problem.summary());
                }
                Some((status, is_here && side.is_some()))
            };
            Some(ModReport::new(found, on(true)?, on(false)?))
        };
        self.checked.mods().iter().enumerate().filter_map(row).collect()
    }
}

impl Driver for Running {
    fn ticks(&self) -> u64 {
        self.ticks
    }

    fn ticks_per_second(&self) -> u32 {
        self.ticks_per_second
    }

    fn tick(&mut self) -> Result {
        self.recorder.iter_mut().for_each(Recorder::keep);
        self.record(Entry::Tick);
        self.ask::<()>(Request::Tick)?;
        self.ticks += 1;
        self.record_hash(false)
    }

    fn set_input(&mut self, name: &str, strength: f32) -> Result {
        self.record(Entry::Input(name.to_owned(), strength));
        self.ask(Request::Input(name.to_owned(), strength))
    }

    fn held(&mut self) -> &mut Vec<String> {
        &mut self.held
    }

    fn change_setting(&mut self, name: &str, value: &Value) -> Result {
        self.record(Entry::Setting(name.to_owned(), value.clone()));
        self.ask(Request::Setting(name.to_owned(), value.clone()))
    }

    fn command(&mut self, player: Option<&str>, line: &str) -> Result<towbar::Reply> {
        if player.is_some() {
            return Err(crate::driver::ALONE.into());
        }
        self.record(Entry::Command(line.to_owned()));
        self.ask(Request::Command(line.to_owned()))
    }

    fn hash(&mut self, _: Side) -> Result<String> {
        self.ask(Request::Hash)
    }

    fn object(&mut self, side: Side, name: &str) -> Result<Option<Value>> {
        Ok(self.objects(side)?.remove(name))
    }

    fn objects(&mut self, _: Side) -> Result<Map<String, Value>> {
        self.ask(Request::Describe)
    }

    fn take_log(&mut self) -> Vec<LogEntry> {
        std::mem::take(&mut self.log)
    }

    fn take_trace(&mut self) -> Vec<Span> {
        std::mem::take(&mut self.trace)
    }

    fn faults(&self) -> &[RecordedFault] {
        &self.faults
    }

    fn mods_that_are_out(&mut self) -> BTreeMap<String, String> {
        self.rows().into_iter().filter_map(|row| Some((row.id, row.status.reason?))).collect()
    }

    fn conflicts(&mut self) -> Result<Vec<Conflict>> {
        let (mut all, known): (Vec<Conflict>, _) =
            (self.ask(Request::Conflicts)?, self.checked.resources().conflicts());
        // Its `game.json` may name files that its code does not.
        all.retain(|it| known.iter().all(|known| known.path != it.path));
        Ok([known, all].concat())
    }

    fn save(&mut self) -> Result<Save> {
        self.record(Entry::Save);
        let bytes = hex::decode(self.ask::<String>(Request::Save)?);
        Ok(Save::of_own_format(bytes.map_err(|cause| cause.to_string())?))
    }

    fn save_and_load(&mut self, _: &Setup) -> Result {
        let (save, logged) = (self.save()?, self.log.len());
        self.load(&save)?;
        // What its mods log as they stop and start is left out.
        let errors =
            self.log.split_off(logged).into_iter().filter(|it| it.level == towbar::Level::Error);
        self.log.extend(errors);
        Ok(())
    }

    fn recording_failure(&self) -> Option<&Problem> {
        self.recorder.as_ref()?.failure()
    }

    fn take_entry(&mut self, entry: Entry, _: &dyn Fn(&[RecordedMod]) -> Plan) -> Result {
        match entry {
            Entry::Bare => self.tick(),
            Entry::Input(name, strength) => self.set_input(&name, strength),
            Entry::Command(line) => self.command(None, &line).map(drop),
            Entry::Setting(name, value) => self.change_setting(&name, &value),
            Entry::Save => self.save().map(drop),
            _ => Ok(()),
        }
    }

    fn stop(&mut self) -> Result {
        if std::mem::replace(&mut self.has_stopped, true) {
            Ok(())
        } else {
            self.ask(Request::Finish).and_then(|()| self.process.see_out())
        }
    }

    fn report(mut self: Box<Self>, watch: &[String]) -> Result<Report> {
        self.recorder.iter_mut().for_each(Recorder::keep);
        self.record_hash(true)?;
        let world_hash = self.hash_if_any()?.unwrap_or_default();
        let watched = |name: &String| {
            Ok((name.clone(), self.object(Side::Server, name)?.unwrap_or_default()))
        };
        let objects = watch.iter().map(watched).collect::<Result<_>>()?;
        self.stop()?;
        Ok(Report {
            ticks: self.ticks - self.first_tick,
            first_tick: self.first_tick,
            world_hash,
            mods: self.rows(),
            objects,
            stage: Value::Null,
            log: self.take_log(),
            dropped_log_lines: 0,
            failed_writes: self.sides.iter().flat_map(|side| side.failed_writes.clone()).collect(),
        })
    }
}
