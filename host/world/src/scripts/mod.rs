//! The component `rusting.script`: a small wasm module that runs for one object.

mod imports;
mod numbers;
mod saving;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use towbar::glue::{Script, ScriptMods};
use towbar::{Host, Level, ModIndex, Side};

use crate::{EngineComponent, HasWorld, Object, World};
use imports::{Start, Update};
use saving::Images;
pub use saving::SavedScript;

crate::described! {
    /// Runs a script for this object, on the server.
    pub struct ScriptFields {
        /// The resource path of a `.wasm` or `.wat` file.
        module: String = String::new(),
    }
}

impl EngineComponent for ScriptFields {
    const NAME: &'static str = "rusting.script";

    fn apply(&self, earlier: Option<&Self>, world: &mut World, object: Object) {
        if world.side == Side::Server && earlier.is_none_or(|earlier| earlier.module != self.module)
        {
            Self::detach(world, object);
            if !self.module.is_empty() {
                world.scripts.add_slot(object, &self.module);
            }
        }
    }

    fn detach(world: &mut World, object: Object) {
        let Scripts { slots, images, dropped, .. } = &mut world.scripts;
        let Some(slot) = slots.remove(&object) else { return };
        if let State::Running(script, _) = slot.state {
            dropped.push(script);
        }
        if !images.spared.remove(&object) {
            images.forget(object);
        }
    }
}

#[derive(Default)]
pub struct Scripts {
    slots: BTreeMap<Object, Slot>,
    /// How many slots there have been.
    added: u64,
    images: Images,
    /// One may remove itself while it runs.
    dropped: Vec<Script>,
    current: Option<Current>,
    numbers: numbers::NumberFields,
}

struct Slot {
    /// Tells it from a later slot of the same object.
    number: u64,
    path: Arc<str>,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    Waiting,
    Running(Script, Owner),
    Stopped,
}

/// The mod whose script it is. The game's own have none.
#[derive(Clone, Copy)]
struct Owner {
    index: Option<ModIndex>,
    may_spawn: bool,
    /// The mod that placed the object, so that a library never pays for a map's use of it.
    payer: Option<ModIndex>,
}

#[derive(Clone)]
struct Current {
    object: Object,
    slot: u64,
    path: Arc<str>,
    owner: Owner,
}

impl World {
    /// The files may have changed with the mods. A script goes on if its new file does not load.
    pub(crate) fn follow_scripts<G: HasWorld>(&mut self, mods: &mut Host<G>) {
        let mut told = BTreeSet::new();
        self.scripts.numbers = Default::default();
        for object in Vec::from_iter(self.scripts.slots.keys().copied()) {
            let Scripts { slots, images, .. } = &mut self.scripts;
            let Some(Slot { path, state, .. }) = slots.get_mut(&object) else { continue };
            if let State::Running(script, owner) = *state {
                let has_changed = mods.has_script_changed(imports::api::<G>, script, path);
                if let Err(why) = &has_changed {
                    owner.report(mods, format!("script {path} goes on as it was: {why}"));
                }
                if mods.has_script(script) && has_changed != Ok(true) {
                    continue;
                }
                images.take(mods, object, script, owner);
                mods.drop_script(script);
            }
            *state = State::Waiting;
            let path = path.clone();
            if let Some(news) = self.news_of_change(mods, object, &path)
                && told.insert((path.clone(), news))
            {
                let owner = self.owner_of_script(mods, object, &path).index;
                mods.log(owner, Level::Warn, format!("script {path} has other code, {news}"));
            }
        }
    }

    /// The rest of a sentence, if a script is about to start with other code than it last ran with.
    fn news_of_change<G: HasWorld>(
        &self,
        mods: &mut Host<G>,
        object: Object,
        path: &str,
    ) -> Option<&'static str> {
        self.scripts.images.of(object).next().filter(|_| self.roster.has(path))?;
        let owner = self.owner_of_script(mods, object, path);
        match self.fitting_image(mods, object, path, owner).ok()? {
            Some(0) => None,
            Some(_) => Some("and goes on with the memory that this code last had"),
            None => Some("so it starts afresh; its memory is kept for the earlier code"),
        }
    }

    fn fitting_image<G: HasWorld>(
        &self,
        mods: &mut Host<G>,
        object: Object,
        path: &str,
        owner: Owner,
    ) -> Result<Option<usize>, String> {
        for (place, image) in self.scripts.images.of(object).enumerate() {
            if mods.script_fits(imports::api::<G>, (path, owner.index), image)? {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    /// A waiting script that has memory from before.
    fn resume_script<G: HasWorld>(
        &mut self,
        mods: &mut Host<G>,
        current: &Current,
    ) -> Option<Script> {
        let Current { object, ref path, owner, .. } = *current;
        let place = self.fitting_image(mods, object, path, owner).ok()??;
        let image = self.scripts.images.of(object).nth(place)?;
        let script = mods.resume_script(imports::api::<G>, (path, owner.mods()), image)?;
        self.scripts.set_state(current, State::Running(script, owner));
        Some(script)
    }

    pub(crate) fn run_scripts<G: HasWorld>(game: &mut G, mods: &mut Host<G>, dt: f32) {
        for object in Vec::from_iter(game.world().scripts.slots.keys().copied()) {
            let world = game.world();
            let slot =
                world.scripts.slots.get(&object).filter(|_| !world.objects.is_dormant(object));
            let Some((slot, path, state)) = slot.map(|it| (it.number, it.path.clone(), it.state))
            else {
                continue;
            };
            let has_memory =
                matches!(state, State::Waiting) && world.scripts.images.of(object).next().is_some();
            let (script, owner) = match state {
                State::Running(script, owner) if mods.has_script(script) => (Some(script), owner),
                State::Running(..) | State::Stopped => continue,
                // Its mod is away.
                State::Waiting if has_memory && !world.roster.has(&path) => continue,
                State::Waiting => (None, world.owner_of_script(mods, object, &path)),
            };
            if [owner.index, owner.payer].into_iter().flatten().any(|it| !mods.is_running(it)) {
                continue;
            }
            if let Some(script) =
                script.filter(|_| Images::is_checkpoint_due(object, mods.current_tick()))
            {
                world.scripts.images.take(mods, object, script, owner);
            }
            if script.is_none() && !has_memory && !mods.has_time_for_script(owner.payer) {
                continue;
            }
            let current = Current { object, slot, path, owner };
            let script = script.or_else(|| world.resume_script(mods, &current));
            if let Err(reason) = Self::run_script(game, mods, &current, script, dt) {
                game.world().scripts.set_state(&current, State::Stopped);
                owner.report(mods, format!("script {} stopped: {reason}", current.path));
            }
        }
        let scripts = &mut game.world().scripts;
        scripts.current = None;
        scripts.dropped.drain(..).for_each(|script| mods.drop_script(script));
    }

    fn run_script<G: HasWorld>(
        game: &mut G,
        mods: &mut Host<G>,
        current: &Current,
        script: Option<Script>,
        dt: f32,
    ) -> Result<(), String> {
        game.world().scripts.current = Some(current.clone());
        let script = match script {
            Some(script) => script,
            None => {
                let world = game.world();
                world
                    .roster
                    .resource(&current.path)
                    .map_err(|problem| problem.message().to_owned())?;
                let script = mods.start_script(
                    game,
                    imports::api::<G>,
                    &current.path,
                    current.owner.mods(),
                )?;
                let scripts = &mut game.world().scripts;
                if !scripts.set_state(current, State::Running(script, current.owner)) {
                    scripts.dropped.push(script);
                }
                mods.call_script(game, script, &Start)?;
                if game.world().scripts.slot(current).is_none() {
                    return Ok(());
                }
                script
            }
        };
        mods.call_script(game, script, &Update { dt })
    }

    /// The mod whose pack has the file, or else the one that spawned the object.
    fn owner_of_script<G: 'static>(&self, mods: &Host<G>, object: Object, path: &str) -> Owner {
        let of_file = self.roster.resource(path).ok().and_then(|it| self.roster.get(it.owner()?));
        let of_object = || self.roster.numbered(self.objects.identity(object)?.owner?);
        let entry = of_file.or_else(of_object);
        let index = entry.map(|it| it.index);
        let payer = self.payers().of(self, object).filter(|&it| mods.has_instance(it)).or(index);
        Owner { index, may_spawn: entry.is_none_or(|it| it.may_spawn), payer }
    }
}

impl Owner {
    fn mods(self) -> ScriptMods {
        ScriptMods { owner: self.index, payer: self.payer }
    }

    fn report<G: 'static>(self, mods: &mut Host<G>, text: String) {
        match self.index {
            Some(owner) => mods.log_folded(owner, Level::Error, &text),
            None => mods.log(None, Level::Error, text),
        }
    }
}

impl Scripts {
    /// Neighbours mostly have one path, and share it so that a tick reads less memory.
    fn add_slot(&mut self, object: Object, path: &str) {
        let newest = self.slots.last_key_value().map(|(_, slot)| &slot.path);
        let path = newest.filter(|it| ***it == *path).cloned().unwrap_or_else(|| path.into());
        self.added += 1;
        self.slots.insert(object, Slot { number: self.added, path, state: State::Waiting });
    }

    /// None if the script has removed itself, or changed its path.
    fn slot(&mut self, current: &Current) -> Option<&mut Slot> {
        self.slots.get_mut(&current.object).filter(|slot| slot.number == current.slot)
    }

    fn set_state(&mut self, current: &Current, state: State) -> bool {
        self.slot(current).map(|slot| slot.state = state).is_some()
    }
}
