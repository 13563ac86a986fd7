//! What follows from a change once no mod is running: `created`, `ready`, signals and `destroyed`.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use towbar::{Host, Level, Result, Side};

use crate::changes::Change;
use crate::components::Table;
use crate::idl::Signal;
use crate::objects::alive;
use crate::{HasWorld, Object, Phases, World, invalid};

/// How often in a tick one consequence may lead to the next. The rest wait for the next tick.
const ROUNDS: u32 = 256;

#[derive(Default)]
pub struct LifeCycle {
    pub is_pending: bool,
    pub is_held: bool,
    doomed: BTreeSet<Object>,
    /// By table.
    leaving: BTreeMap<usize, BTreeSet<Object>>,
    /// The tick in which the rounds last ran out.
    spent_at: Option<u64>,
}

/// What was still waiting.
#[derive(Deserialize, Serialize)]
pub struct SavedLife {
    doomed: BTreeSet<Object>,
    /// By component.
    leaving: BTreeMap<String, BTreeSet<Object>>,
    /// Each with its name, its source, the other object and its detail.
    signals: Vec<(String, Object, Option<Object>, String)>,
}

impl LifeCycle {
    pub fn doom_quietly(&mut self, objects: impl IntoIterator<Item = Object>) {
        self.doomed.extend(objects);
    }

    pub fn is_leaving(&self, table: usize, object: Object) -> bool {
        self.leaving.get(&table).is_some_and(|objects| objects.contains(&object))
    }

    pub fn doomed(&self) -> BTreeSet<Object> {
        self.doomed.clone()
    }

    pub fn has_removals(&self) -> bool {
        !self.doomed.is_empty() || !self.leaving.is_empty()
    }

    pub fn remove_later(&mut self, table: usize, object: Object) {
        self.leaving.entry(table).or_default().insert(object);
        self.is_pending = true;
    }

    pub fn keep(&mut self, table: usize, object: Object) {
        self.leaving.entry(table).or_default().remove(&object);
    }
}

impl World {
    /// Removes an object and all below it, when the world next settles.
    pub fn despawn(&mut self, object: Object) -> Result {
        self.require_server("removes objects")?;
        alive(self.objects.identity(object))?;
        if self.players.all_avatars().any(|avatar| self.objects.line(avatar).any(|it| it == object))
        {
            return Err(invalid("a player's avatar cannot be removed"));
        }
        self.doom(object);
        Ok(())
    }

    pub(crate) fn doom(&mut self, object: Object) {
        if self.life.doomed.contains(&object) {
            return;
        }
        for member in self.objects.family(object) {
            if self.life.doomed.insert(member) {
                self.signal(member, "despawned", None);
            }
        }
        self.life.is_pending = true;
    }

    pub(crate) fn require_staying(&self, object: Object) -> Result {
        alive(
            self.objects.identity(object).filter(|_| !self.life.doomed.contains(&object)).map(drop),
        )
    }

    pub(crate) fn saved_life(&self) -> SavedLife {
        let named = |(&table, objects): (&usize, &BTreeSet<Object>)| {
            (self.components[table].schema.name.clone(), objects.clone())
        };
        let parts = |it: &Signal| (it.name.clone(), it.source, it.other, it.detail.clone());
        SavedLife {
            doomed: self.life.doomed.clone(),
            leaving: self.life.leaving.iter().map(named).collect(),
            signals: self.signals.queue.iter().map(parts).collect(),
        }
    }

    /// Nothing settles until the mods have entered.
    pub(crate) fn restore_life(&mut self, SavedLife { doomed, leaving, signals }: SavedLife) {
        let leaving =
            leaving.into_iter().filter_map(|(name, it)| Some((self.components.get(&name)?, it)));
        self.life = LifeCycle {
            is_pending: true,
            is_held: true,
            // Whatever the save lists, no object may outlive its parent.
            doomed: doomed.into_iter().flat_map(|it| self.objects.family(it)).collect(),
            leaving: leaving.collect(),
            spent_at: None,
        };
        let signal =
            |(name, source, other, detail)| Signal { name, source, other, detail, contact: None };
        self.signals.queue = signals.into_iter().map(signal).collect();
    }

    /// Runs `work` with nothing settling meanwhile.
    pub(crate) fn holding<G: HasWorld>(game: &mut G, work: impl FnOnce(&mut G)) {
        let was_held = std::mem::replace(&mut game.world().life.is_held, true);
        work(game);
        game.world().life.is_held = was_held;
    }

    /// Runs what the latest changes call for. The world does so itself after each mod and phase;
    /// a game calls it to see the effects of its own changes at once.
    pub fn settle<G: HasWorld>(game: &mut G, mods: &mut Host<G>) {
        let world = game.world();
        world.follow_owners(mods);
        let life = &world.life;
        if life.is_held || !life.is_pending || life.spent_at == Some(mods.current_tick()) {
            return;
        }
        Self::holding(game, |game| {
            let is_settled = (0..ROUNDS).any(|_| !Self::round(game, mods));
            if !is_settled {
                // They come last in a round, and would pile up behind endless new objects.
                Self::deliver_signals(game, mods);
                Self::finish_removals(game, mods);
            }
            let world = game.world();
            world.life.is_pending = !is_settled;
            if !is_settled && world.life.spent_at.replace(mods.current_tick()).is_none() {
                let text = format!(
                    "signals and new objects have led to each other {ROUNDS} times in one tick; \
                     the rest wait for the next"
                );
                mods.log(None, Level::Warn, text);
            }
            world.assets.take_retired().into_iter().for_each(|asset| mods.retire(asset));
        });
    }

    /// Returns whether there was anything to do.
    fn round<G: HasWorld>(game: &mut G, mods: &mut Host<G>) -> bool {
        game.world().follow_owners(mods);
        Self::begin(game, mods, Phases::CREATED, |table| &mut table.unborn)
            || Self::begin(game, mods, Phases::READY, |table| &mut table.unready)
            || Self::deliver_signals(game, mods)
            || Self::finish_removals(game, mods)
    }

    fn begin<G: HasWorld>(
        game: &mut G,
        mods: &mut Host<G>,
        phase: Phases,
        waiting: fn(&mut Table) -> &mut BTreeSet<Object>,
    ) -> bool {
        let mut has_run = false;
        for turn in 0..game.world().components.running.len() {
            let Self { components, objects, .. } = game.world();
            let table = components.running[turn];
            let own = &mut components[table];
            if waiting(own).is_empty() || !own.behaviour().is_some_and(|it| it.run.is_alive()) {
                continue;
            }
            let due = Vec::from_iter(waiting(own).extract_if(.., |&it| objects.is_awake(it)));
            own.unready.extend(due.iter().filter(|_| phase == Phases::CREATED));
            has_run |= !due.is_empty();
            Self::lend(game, mods, table, due, phase, 0.0);
        }
        has_run
    }

    pub(crate) fn finish_removals<G: HasWorld>(game: &mut G, mods: &mut Host<G>) -> bool {
        let world = game.world();
        // They stay listed meanwhile, so that nothing is added to them.
        let (doomed, leaving) = (world.life.doomed.clone(), world.life.leaving.clone());
        let mut going = leaving.clone();
        for &object in &doomed {
            for &table in world.objects.identity(object).iter().flat_map(|it| &it.tables) {
                if world.components[table].behaviour().is_some() {
                    going.entry(table).or_default().insert(object);
                }
            }
        }
        for table in world.components.running.clone() {
            let Self { components, objects, .. } = game.world();
            let is_born =
                |it: &Object| objects.is_awake(*it) && !components[table].unborn.contains(it);
            let objects = going.remove(&table).into_iter().flatten().filter(is_born).collect();
            Self::lend(game, mods, table, objects, Phases::DESTROYED, 0.0);
        }
        let world = game.world();
        for (&table, objects) in leaving.iter().rev() {
            objects.iter().for_each(|&object| world.take_component_away(table, object));
        }
        world.life.leaving.retain(|_, objects| !objects.is_empty());
        for &object in doomed.iter().rev() {
            world.life.doomed.remove(&object);
            world.destroy(object);
            mods.retire(object);
        }
        !doomed.is_empty() || !leaving.is_empty()
    }

    /// The caller retires its handles, and destroys its children too.
    pub(crate) fn destroy(&mut self, object: Object) {
        let tables = self.objects.identity(object).map(|it| it.tables.clone()).unwrap_or_default();
        tables.into_iter().rev().for_each(|table| self.detach_row(table, object));
        self.replication.forget(object);
        self.scripts.forget_if_unused(object);
        self.objects.remove(object).inspect(|identity| self.sources.note_removal(identity));
    }

    fn take_component_away(&mut self, table: usize, object: Object) {
        self.life.keep(table, object);
        if self.components[table].rows.contains(object) {
            self.detach_row(table, object);
            let component = &self.components[table].schema.name.clone();
            if self.side == Side::Server {
                self.signal(object, &format!("removed:{component}"), None);
            }
            self.objects.log.note_change(|| Change::Removed { object: object.0, component });
        }
    }
}
