//! A [`Game`] in this process, as the tools see it.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use serde_json::{Map, Value};
use towbar::catalog::{Conflict, Plan, Problem, Storage};
use towbar::{
    LogEntry, Options, Prepared, PreparedMod, Reply, Result, Side, Span, TICKS_PER_SECOND, Vec2,
};

use crate::replay::Entry;
use crate::{
    Driver, Game, Launch, Launcher, RecordedFault, RecordedMod, Report, Save, Session, Setup,
};

/// Starts each game of type `G` as a [`Session`].
pub struct InProcess<G>(PhantomData<fn() -> G>);

impl<G> Default for InProcess<G> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<G: Game> Launcher for InProcess<G> {
    fn simulation(&self) -> String {
        G::simulation()
    }

    fn options(&self) -> Options {
        G::options()
    }

    fn prepare(&self, plan: &Plan, options: Options) -> Box<dyn Launch> {
        Box::new(Prepared::with_options(plan, G::api(), options))
    }

    fn has_own_saves(&self) -> bool {
        false
    }
}

impl<G: Game> Launch for Prepared<G> {
    fn mods(&self) -> &[PreparedMod] {
        self.mods()
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Driver>> {
        Ok(Box::new(Session::start(self, setup)?))
    }

    fn start_recorded(&self, setup: &Setup, mods: &[RecordedMod]) -> Result<Box<dyn Driver>> {
        Ok(Box::new(Session::start_recorded(self, setup, mods)?))
    }
}

fn restarted<G: Game>(prepared: Prepared<G>, mods: &[RecordedMod]) -> Prepared<G> {
    let due = mods.iter().filter(|it| it.restarts > 0);
    due.fold(prepared, |prepared, it| prepared.with_restarts(&it.id, it.restarts))
}

impl<G: Game> Session<G> {
    pub(crate) fn start_recorded(
        prepared: &Prepared<G>,
        setup: &Setup,
        mods: &[RecordedMod],
    ) -> Result<Self> {
        let mut session = Self::new(&restarted(prepared.clone(), mods))?;
        session.give_storage(mods);
        session.take_saves_as_foreign();
        session.begin(setup).map(|()| session)
    }

    fn give_storage(&mut self, mods: &[RecordedMod]) {
        for (id, both) in mods.iter().filter_map(|it| Some((&it.id, it.storage.clone()?))) {
            self.set_storages(id, both.map(Storage::from_iter));
        }
    }

    fn prepare_recorded(&mut self, plan: &Plan, mods: &[RecordedMod]) -> Prepared<G> {
        self.give_storage(mods);
        restarted(self.prepared().next(plan), mods)
    }
}

impl<G: Game> Driver for Session<G> {
    fn ticks(&self) -> u64 {
        self.ticks()
    }

    fn ticks_per_second(&self) -> u32 {
        TICKS_PER_SECOND
    }

    fn tick(&mut self) -> Result {
        self.tick()
    }

    fn set_input(&mut self, name: &str, strength: f32) -> Result {
        self.set_input(name, strength)
    }

    fn held(&mut self) -> &mut Vec<String> {
        &mut self.held
    }

    fn move_mouse(&mut self, by: Vec2) -> Result {
        self.move_mouse(by)
    }

    fn click(&mut self, button: &str) -> Result {
        self.click(button)
    }

    fn use_widget(&mut self, player: Option<&str>, widget: &str, value: Option<&Value>) -> Result {
        if let Some(player) = player {
            return self.use_widget_of(player, widget, value);
        }
        self.check_reach(widget)?;
        match value {
            Some(value) => self.fill_in(widget, value),
            None => self.click(widget),
        }
    }

    fn stage_for(&mut self, player: &str) -> Result<Value> {
        self.stage_of(player)
    }

    fn set(&mut self, object: &str, component: &str, pointer: &str, value: &Value) -> Result {
        self.set(object, component, pointer, value)
    }

    fn change_setting(&mut self, name: &str, value: &Value) -> Result {
        self.apply(&self.prepared().with_setting(name, value).map_err(|it| it.summary())?)
    }

    fn command(&mut self, player: Option<&str>, line: &str) -> Result<Reply> {
        let reply = match player {
            Some(player) => self.command_of(player, line),
            None => self.command(line),
        };
        Ok(reply?.translated(self.prepared().translations()))
    }

    fn join(&mut self, player: &str) -> Result {
        self.join(player)
    }

    fn leave(&mut self, player: &str) -> Result {
        self.leave(player)
    }

    fn set_input_of(&mut self, player: &str, name: &str, strength: f32) -> Result {
        self.with_guest(player, |game| game.set_input(name, strength))?
    }

    fn object_for(&mut self, player: &str, name: &str) -> Result<Option<Value>> {
        self.with_guest(player, |game| game.describe(name))
    }

    fn hash(&mut self, side: Side) -> Result<String> {
        Ok(self.with_game(side, |game| game.world_hash()))
    }

    fn object(&mut self, side: Side, name: &str) -> Result<Option<Value>> {
        Ok(self.describe(side, name))
    }

    fn objects(&mut self, side: Side) -> Result<Map<String, Value>> {
        Ok(self.with_game(side, |game| game.snapshot()))
    }

    fn describe_stage(&mut self) -> Value {
        self.describe_stage()
    }

    fn take_signals(&mut self) -> Vec<Value> {
        self.take_signals()
    }

    fn take_log(&mut self) -> Vec<LogEntry> {
        self.take_log()
    }

    fn take_trace(&mut self) -> Vec<Span> {
        self.take_trace()
    }

    fn faults(&self) -> &[RecordedFault] {
        self.faults()
    }

    fn mods_that_are_out(&mut self) -> BTreeMap<String, String> {
        self.mods_that_are_out()
    }

    fn conflicts(&mut self) -> Result<Vec<Conflict>> {
        Ok(self.prepared().resources().conflicts())
    }

    fn save(&mut self) -> Result<Save> {
        self.save()
    }

    fn save_and_load(&mut self, setup: &Setup) -> Result {
        self.saved_and_loaded(setup).map(|next| *self = next)
    }

    fn recording_failure(&self) -> Option<&Problem> {
        self.recording_failure()
    }

    fn take_entry(&mut self, entry: Entry, plan_of: &dyn Fn(&[RecordedMod]) -> Plan) -> Result {
        match entry {
            Entry::Bare => self.tick_without_frame(),
            Entry::Input(name, strength) => self.set_input(&name, strength),
            Entry::Mouse([x, y]) => self.move_mouse(Vec2 { x, y }),
            Entry::Frame(dt, fraction) => self.frame(dt, fraction),
            Entry::Bind(action, controls) => {
                let names =
                    controls.as_ref().map(|all| Vec::from_iter(all.iter().map(String::as_str)));
                self.bind(&action, names.as_deref())
            }
            Entry::Screen(size) => self.resize(size.into()),
            Entry::Click(button) => self.click(&button),
            Entry::Fill(input, value) => self.fill_in(&input, &value),
            Entry::Command(line) => self.command(&line).map(drop),
            Entry::Exchange => self.exchange(),
            Entry::Set(object, component, pointer, value) => {
                self.set(&object, &component, &pointer, &value)
            }
            Entry::Apply(mods) => {
                let next = self.prepare_recorded(&plan_of(&mods), &mods);
                self.apply(&next)
            }
            Entry::Reload(mods) => {
                let next = self.prepare_recorded(&plan_of(&mods), &mods);
                self.reload(&next)
            }
            Entry::Save => self.save().map(drop),
            _ => Ok(()),
        }
    }

    fn stop(&mut self) -> Result {
        self.stop();
        Ok(())
    }

    fn report(self: Box<Self>, watch: &[String]) -> Result<Report> {
        Ok(self.finish(watch))
    }
}
