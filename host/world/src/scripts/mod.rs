//! The component `rusting.script`: a small wasm module or a script that runs for one object.

mod imports;
mod numbers;
mod saving;
mod served;
mod turns;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use towbar::glue::{Script, ScriptMods};
use towbar::{Host, Level, ModIndex, Side};

use crate::payers::Payers;
use crate::{EngineComponent, HasWorld, Object, World};
use saving::Images;
pub use saving::SavedScript;
pub use served::{Forget, Run, Server};

crate::described! {
    /// Runs a script for this object, on the server.
    pub struct ScriptFields {
        /// The resource path of a `.luau`, `.wasm` or `.wat` file.
        module: String = String::new(),
    }
}

impl EngineComponent for ScriptFields {
    const NAME: &'static str = "rusting.script";

    fn apply(&self, earlier: Option<&Self>, world: &mut World, object: Object) {
        if world.side == Side::Server && earlier.is_none_or(|earlier| earlier.module != self.module)
        {
            Self::detach(world, object);
            world.objects.log.note_script();
            if !self.module.is_empty() {
                world.scripts.add_slot(object, &self.module);
            }
        }
    }

    fn detach(world: &mut World, object: Object) {
        let Scripts { slots, images, dropped, served, .. } = &mut world.scripts;
        let Some(slot) = slots.remove(&object) else { return };
        world.objects.log.note_script();
        if let State::Running(script, _) = slot.state {
            dropped.push(script);
        }
        if !images.spared.remove(&object) {
            images.forget(object);
            world.objects.identity(object).inspect(|it| served.note_loss(&slot.path, &it.id));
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
    /// A copy of the slots in their order. It is made again when the log of changes has news for scripts.
    turns: Vec<turns::Turn>,
    /// The turn that is being taken.
    current: usize,
    numbers: numbers::NumberFields,
    pub served: served::Served,
}

#[derive(Clone)]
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
    /// By this mod.
    Served(ModIndex),
    Stopped,
}

/// The mod whose script it is. The game's own have none.
#[derive(Clone, Copy, Default)]
struct Owner {
    index: Option<ModIndex>,
    may_spawn: bool,
    /// The mod that placed the object, so that a library never pays for a map's use of it.
    payer: Option<ModIndex>,
}

impl World {
    /// The files may have changed with the mods. A script goes on if its new file does not load.
    pub(crate) fn follow_scripts<G: HasWorld>(&mut self, mods: &mut Host<G>) {
        let mut told = BTreeSet::new();
        let payers = self.payers();
        self.scripts.numbers = Default::default();
        self.objects.log.note_script();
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
            if let Some(news) = self.news_of_change(mods, &payers, object, &path)
                && told.insert((path.clone(), news))
            {
                let owner = self.owner_of_script(mods, &payers, object, &path).index;
                mods.log(owner, Level::Warn, format!("script {path} has other code, {news}"));
            }
        }
    }

    /// The rest of a sentence, if a script is about to start with other code than it last ran with.
    fn news_of_change<G: HasWorld>(
        &self,
        mods: &mut Host<G>,
        payers: &Payers,
        object: Object,
        path: &str,
    ) -> Option<&'static str> {
        self.scripts.images.of(object).next().filter(|_| self.roster.has(path))?;
        let owner = self.owner_of_script(mods, payers, object, path);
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

    /// The mod whose pack has the file, or else the one that spawned the object.
    fn owner_of_script<G: 'static>(
        &self,
        mods: &Host<G>,
        payers: &Payers,
        object: Object,
        path: &str,
    ) -> Owner {
        let of_file = self.roster.resource(path).ok().and_then(|it| self.roster.get(it.owner()?));
        let of_object = || self.roster.numbered(self.objects.identity(object)?.owner?);
        let entry = of_file.or_else(of_object);
        let index = entry.map(|it| it.index);
        let payer = payers.of(&self.objects, object).filter(|&it| mods.has_instance(it)).or(index);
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
}
