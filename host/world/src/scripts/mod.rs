//! The component `rusting.script`: a small wasm module that runs for one object.

mod imports;
mod saving;

use std::collections::BTreeMap;
use std::sync::Arc;

use towbar::glue::{Script, ScriptImage};
use towbar::{Host, Level, ModIndex, Side};

use crate::{EngineComponent, HasWorld, Object, World};
use imports::{Start, Update};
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
            let slot = Slot { path: self.module.as_str().into(), state: State::Waiting };
            world.scripts.slots.extend((!self.module.is_empty()).then_some((object, slot)));
        }
    }

    fn detach(world: &mut World, object: Object) {
        if let Some(Slot { state: State::Running(script, _), .. }) =
            world.scripts.slots.remove(&object)
        {
            world.scripts.dropped.push(script);
        }
    }
}

#[derive(Default)]
pub struct Scripts {
    slots: BTreeMap<Object, Slot>,
    /// One may remove itself while it runs.
    dropped: Vec<Script>,
    current: Option<Current>,
}

struct Slot {
    path: Arc<str>,
    state: State,
}

#[derive(Clone)]
enum State {
    Waiting,
    Saved(Arc<ScriptImage>),
    Running(Script, Owner),
    Stopped,
}

/// The mod that pays for a script. The game's own have none.
#[derive(Clone, Copy)]
struct Owner {
    index: Option<ModIndex>,
    may_spawn: bool,
}

#[derive(Clone)]
struct Current {
    object: Object,
    path: Arc<str>,
    owner: Owner,
}

impl World {
    /// The files may have changed with the mods. A script goes on if its new file does not load.
    pub(crate) fn follow_scripts<G: HasWorld>(&mut self, mods: &mut Host<G>) {
        for Slot { path, state } in self.scripts.slots.values_mut() {
            match *state {
                State::Stopped => *state = State::Waiting,
                State::Running(script, owner) => {
                    match mods.has_script_changed(imports::api::<G>, script, path) {
                        Ok(true) => {
                            mods.drop_script(script);
                            *state = State::Waiting;
                        }
                        Ok(false) => {}
                        Err(why) => {
                            owner.report(mods, format!("script {path} goes on as it was: {why}"))
                        }
                    }
                }
                _ => {}
            }
        }
    }

    pub(crate) fn run_scripts<G: HasWorld>(game: &mut G, mods: &mut Host<G>, dt: f32) {
        for object in Vec::from_iter(game.world().scripts.slots.keys().copied()) {
            let world = game.world();
            let slot = world.scripts.slots.get(&object).filter(|_| world.objects.is_awake(object));
            let Some((path, state)) = slot.map(|slot| (slot.path.clone(), slot.state.clone()))
            else {
                continue;
            };
            let (mut script, owner) = match state {
                State::Running(script, owner) if mods.has_script(script) => (Some(script), owner),
                State::Stopped => continue,
                // Its mod is away.
                State::Saved(_) if world.roster.resource(&path).is_err() => continue,
                _ => (None, world.owner_of_script(object, &path)),
            };
            if owner.index.is_some_and(|owner| !mods.is_running(owner)) {
                continue;
            }
            let current = Current { object, path, owner };
            if let State::Saved(image) = state {
                script =
                    mods.resume_script(imports::api::<G>, (&current.path, owner.index), &image);
                script
                    .map(|script| world.scripts.set_state(&current, State::Running(script, owner)));
            }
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
                let script =
                    mods.start_script(game, imports::api::<G>, &current.path, current.owner.index)?;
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
    fn owner_of_script(&self, object: Object, path: &str) -> Owner {
        let of_file = self.roster.resource(path).ok().and_then(|it| self.roster.get(it.owner()?));
        let of_object = || self.roster.numbered(self.objects.identity(object)?.owner?);
        let entry = of_file.or_else(of_object);
        Owner { index: entry.map(|it| it.index), may_spawn: entry.is_none_or(|it| it.may_spawn) }
    }
}

impl Owner {
    fn report<G: 'static>(self, mods: &mut Host<G>, text: String) {
        match self.index {
            Some(owner) => mods.log_folded(owner, Level::Error, &text),
            None => mods.log(None, Level::Error, text),
        }
    }
}

impl Scripts {
    /// None if the script has removed itself, or changed its path.
    fn slot(&mut self, current: &Current) -> Option<&mut Slot> {
        self.slots.get_mut(&current.object).filter(|slot| Arc::ptr_eq(&slot.path, &current.path))
    }

    fn set_state(&mut self, current: &Current, state: State) -> bool {
        self.slot(current).map(|slot| slot.state = state).is_some()
    }
}
