//! Giving each script its turn in a tick, and starting those that wait.

use std::cell::OnceCell;

use towbar::Host;
use towbar::glue::Script;

use super::imports::{self, Start, Update};
use super::saving::Images;
use super::served::Batch;
use super::{Owner, Scripts, Slot, State};
use crate::objects::Objects;
use crate::payers::Payers;
use crate::{HasWorld, Object, World};

pub struct Turn {
    pub object: Object,
    pub slot: Slot,
    /// It is known before the script runs.
    pub owner: Owner,
    /// False while its object is dormant, and once the slot has gone.
    is_due: bool,
}

impl Turn {
    fn new(objects: &Objects, object: Object, slot: &Slot) -> Self {
        let owner =
            if let State::Running(_, owner) = slot.state { owner } else { Owner::default() };
        Self { object, slot: slot.clone(), owner, is_due: !objects.is_dormant(object) }
    }
}

impl Scripts {
    pub(super) fn current(&self) -> &Turn {
        &self.turns[self.current]
    }

    /// Makes this the current turn, as it is after what the earlier scripts of this tick have done.
    fn turn_to(&mut self, objects: &Objects, turn: usize) -> &Turn {
        self.current = turn;
        let own = &mut self.turns[turn];
        if objects.log.has_news_for_scripts() {
            match self.slots.get(&own.object) {
                Some(slot) => *own = Turn::new(objects, own.object, slot),
                None => own.is_due = false,
            }
        }
        own
    }

    /// None if the current script has removed itself, or changed its path.
    fn current_slot(&mut self) -> Option<&mut Slot> {
        let Turn { object, slot, .. } = &self.turns[self.current];
        self.slots.get_mut(object).filter(|now| now.number == slot.number)
    }

    fn set_state(&mut self, state: State) -> bool {
        self.turns[self.current].slot.state = state;
        self.current_slot().map(|slot| slot.state = state).is_some()
    }
}

impl World {
    pub(crate) fn run_scripts<G: HasWorld>(game: &mut G, mods: &mut Host<G>, dt: f32) {
        let (Self { scripts, objects, .. }, payers) = (game.world(), OnceCell::new());
        if objects.log.take_news_for_scripts() {
            let slots = scripts.slots.iter();
            scripts.turns = slots.map(|(&object, slot)| Turn::new(objects, object, slot)).collect();
        }
        let mut batch = None;
        for turn in 0..scripts.turns.len() {
            let Self { scripts, objects, .. } = game.world();
            // What the batch does may change this turn, so that is looked at again below.
            if (batch.is_some() || !matches!(scripts.turns[turn].slot.state, State::Running(..)))
                && (scripts.turn_to(objects, turn).is_due)
                && Self::join_batch(game, mods, &payers, &mut batch, dt)
            {
                continue;
            }
            let Self { scripts, objects, .. } = game.world();
            let &Turn { object, ref slot, is_due, .. } = scripts.turn_to(objects, turn);
            let ran = match slot.state {
                State::Running(script, owner) if is_due && mods.has_script(script) => {
                    if Images::is_checkpoint_due(object, mods.current_tick()) {
                        scripts.images.take(mods, object, script, owner);
                    }
                    mods.call_script(game, script, &Update { dt })
                }
                State::Waiting if is_due => Self::start_script(game, mods, &payers, dt),
                _ => Ok(()),
            };
            if let Err(reason) = ran {
                let scripts = &mut game.world().scripts;
                scripts.set_state(State::Stopped);
                let Turn { owner, slot, .. } = scripts.current();
                owner.report(mods, format!("script {} stopped: {reason}", slot.path));
            }
        }
        batch.into_iter().for_each(|batch| Self::run_batch(game, mods, batch, dt));
        game.world().scripts.dropped.drain(..).for_each(|script| mods.drop_script(script));
    }

    /// Returns whether the current script is one that its mod runs. A batch that it does not fit is run first.
    fn join_batch<G: HasWorld>(
        game: &mut G,
        mods: &mut Host<G>,
        payers: &OnceCell<Payers>,
        batch: &mut Option<Batch>,
        dt: f32,
    ) -> bool {
        let world = game.world();
        let &Turn { object, slot: Slot { ref path, state, .. }, .. } = world.scripts.current();
        let server = match state {
            State::Served(owner) => Some(owner),
            State::Waiting if world.roster.has(path) => {
                let payers = payers.get_or_init(|| world.payers());
                let owner = world.owner_of_script(mods, payers, object, path).index;
                world.scripts.served.server_of(owner, path).ok().flatten()
            }
            _ => None,
        };
        let are_new = matches!(state, State::Waiting);
        let fits =
            |it: &Batch| (Some(it.owner), it.are_new) == (server, are_new) && it.path == *path;
        let full = batch.take_if(|it| !fits(it));
        if let Some(owner) = server {
            let new = || Batch { owner, path: path.clone(), are_new, objects: Vec::new() };
            batch.get_or_insert_with(new).objects.push(object);
            if are_new {
                world.scripts.set_state(State::Served(owner));
            }
        }
        full.into_iter().for_each(|full| Self::run_batch(game, mods, full, dt));
        server.is_some()
    }

    /// The first turn of the current script. It goes on waiting if it cannot start yet.
    #[cold]
    fn start_script<G: HasWorld>(
        game: &mut G,
        mods: &mut Host<G>,
        payers: &OnceCell<Payers>,
        dt: f32,
    ) -> Result<(), String> {
        let world = game.world();
        let (object, path) =
            (world.scripts.current().object, world.scripts.current().slot.path.clone());
        let has_memory = world.scripts.images.of(object).next().is_some();
        let owner =
            world.owner_of_script(mods, payers.get_or_init(|| world.payers()), object, &path);
        let is_a_mod_away = (has_memory && !world.roster.has(&path))
            || [owner.index, owner.payer].into_iter().flatten().any(|it| !mods.is_running(it));
        if is_a_mod_away || !(has_memory || mods.has_time_for_script(owner.payer)) {
            return Ok(());
        }
        world.scripts.turns[world.scripts.current].owner = owner;
        if let Some(script) = world.resume_script(mods, object, &path, owner) {
            world.scripts.set_state(State::Running(script, owner));
            return mods.call_script(game, script, &Update { dt });
        }
        world.roster.resource(&path).map_err(|problem| problem.message().to_owned())?;
        world.scripts.served.server_of(owner.index, &path)?;
        let script = mods.start_script(game, imports::api::<G>, &path, owner.mods())?;
        let scripts = &mut game.world().scripts;
        if !scripts.set_state(State::Running(script, owner)) {
            scripts.dropped.push(script);
        }
        mods.call_script(game, script, &Start)?;
        match game.world().scripts.current_slot() {
            Some(_) => mods.call_script(game, script, &Update { dt }),
            None => Ok(()),
        }
    }

    /// None unless it has memory from before.
    fn resume_script<G: HasWorld>(
        &self,
        mods: &mut Host<G>,
        object: Object,
        path: &str,
        owner: Owner,
    ) -> Option<Script> {
        let place = self.fitting_image(mods, object, path, owner).ok()??;
        let image = self.scripts.images.of(object).nth(place)?;
        mods.resume_script(imports::api::<G>, (path, owner.mods()), image)
    }
}
