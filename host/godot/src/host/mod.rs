//! The class behind the `Towbar` node. That node's script is what games use, and has the docs.

mod console;
mod opening;

use std::cell::RefCell;
use std::thread::{self, ThreadId};

use godot::prelude::*;
use serde_json::{Value, json};
use towbar::tools::Tools;
use towbar::{ErrorKind, Host, Level, ModState, Result, SavedMods};

use crate::access::Need;
use crate::catalog::TowbarCatalog;
use crate::channel::TowbarChannel;
use crate::files::TowbarDecoder;
use crate::game::Engine;
use crate::raw;
use crate::values::{from_json, text};
pub use console::locale;

const LEVELS: [Level; 4] = [Level::Debug, Level::Info, Level::Warn, Level::Error];

thread_local! {
    /// A process has one link to the tools, however many hosts it makes.
    static TOOLS: RefCell<Option<Tools>> = const { RefCell::new(None) };
}

/// Every method takes it shared, since a script that a mod has called uses it again.
#[derive(GodotClass)]
#[class(base = RefCounted)]
pub struct TowbarHost {
    base: Base<RefCounted>,
    thread: ThreadId,
    /// None until it is open.
    engine: RefCell<Option<Engine>>,
    catalog: RefCell<Option<Gd<TowbarCatalog>>>,
    spoken: RefCell<Option<console::Spoken>>,
}

/// A script's mistake is an error in Godot's debugger, with that script's line.
pub fn reported<T: Default>(about: &str, outcome: Result<T>) -> T {
    outcome
        .map_err(|error| godot_error!("Towbar: {about}: {}", error.message()))
        .unwrap_or_default()
}

/// For what a player's file or a mod may cause. It is empty if all went well.
fn reason(outcome: Result) -> GString {
    outcome.err().map(|error| text(error.message())).unwrap_or_default()
}

fn with_tools<T>(work: impl FnOnce(&mut Tools) -> T) -> Result<T> {
    let mut tools = TOOLS.take().map_or_else(Tools::connect, Ok)?;
    let result = work(&mut tools);
    TOOLS.set(Some(tools));
    Ok(result)
}

impl TowbarHost {
    pub fn engine(&self) -> Result<Engine> {
        (self.thread == thread::current().id())
            .then_some(())
            .ok_or("it stays on the thread that made it")?;
        Ok(self.engine.borrow().clone().ok_or("it is not open")?)
    }

    fn with<T>(
        &self,
        need: Need,
        work: impl FnOnce(&mut Host<Engine>, &mut Engine) -> T,
    ) -> Result<T> {
        self.engine()?.with(need, work)
    }
}

#[godot_api]
impl IRefCounted for TowbarHost {
    fn init(base: Base<RefCounted>) -> Self {
        Self {
            base,
            thread: thread::current().id(),
            engine: RefCell::default(),
            catalog: RefCell::default(),
            spoken: RefCell::default(),
        }
    }
}

#[godot_api]
impl TowbarHost {
    /// Prepares the player's mods. Returns why it could not, or else an empty string.
    #[func]
    fn open(&self, setup: VarDictionary) -> GString {
        reason(self.open_with(&setup))
    }

    /// Lets go of all that the mods held. Stop them first.
    #[func]
    fn close(&self) {
        self.engine.take();
    }

    #[func]
    fn stop(&self) {
        reported("stop", self.with(Need::All, |mods, game| mods.stop(game)))
    }

    #[func]
    fn start(&self) {
        reported("start", self.with(Need::All, |mods, game| mods.start(game)))
    }

    #[func]
    fn tick(&self, seconds: f32) {
        let tick = |mods: &mut Host<Engine>, game: &mut Engine| {
            (!game.schema.model.genre.has_no_ticks).then(|| mods.tick(game, seconds))
        };
        reported("tick", self.with(Need::All, tick));
    }

    #[func]
    fn update(&self, seconds: f32) {
        reported("update", self.with(Need::All, |mods, game| mods.update(game, seconds)))
    }

    #[func]
    fn get_tick(&self) -> i64 {
        reported("get_tick", self.with(Need::Facts, |mods, _| mods.current_tick() as i64))
    }

    #[func]
    fn emit(&self, hook: String, arguments: AnyArray) -> i64 {
        reported(
            &hook,
            self.engine()
                .and_then(|game| game.emit(&hook, &Vec::from_iter(arguments.iter_shared()))),
        ) as i64
    }

    #[func]
    fn raise(&self, hook: String, arguments: AnyArray) -> i64 {
        reported(
            &hook,
            self.engine()
                .and_then(|game| game.raise(&hook, &Vec::from_iter(arguments.iter_shared()))),
        ) as i64
    }

    #[func]
    fn ask(&self, hook: String, arguments: AnyArray) -> VarDictionary {
        reported(
            &hook,
            self.engine()
                .and_then(|game| game.ask(&hook, &Vec::from_iter(arguments.iter_shared()))),
        )
    }

    #[func]
    fn send(&self, event: String, arguments: AnyArray) -> VarDictionary {
        reported(
            &event,
            self.engine()
                .and_then(|game| game.send(&event, &Vec::from_iter(arguments.iter_shared()))),
        )
    }

    #[func]
    fn get_channel(&self, name: String) -> Option<Gd<TowbarChannel>> {
        let found = self.engine().and_then(|game| {
            Ok(*game.schema.channels.get(&*name).ok_or("the IDL has no such channel")?)
        });
        reported(
            &name,
            found.map(|(info, channel)| {
                Some(Gd::from_object(TowbarChannel { host: self.to_gd(), info, channel }))
            }),
        )
    }

    #[func]
    fn retire(&self, object: Variant) {
        if let Some((game, id)) = self.engine().ok().zip(raw::id_of(&object)) {
            game.objects.borrow_mut().retire(id);
        }
    }

    #[func]
    fn set_key(&self, object: Variant, key: i64, class: String) {
        let set = |game: Engine| {
            let (id, lasting) = (
                raw::id_of(&object).ok_or("it was given no object")?,
                game.schema.tops().filter(|&it| game.schema.is_lasting(it)),
            );
            let named = Vec::from_iter(
                lasting.filter(|&top| class.is_empty() || game.schema.kind(top).0 == class),
            );
            let top =
                named.iter().copied().find(|&top| named.len() == 1 || game.is_of(top, &object));
            let top = top.ok_or(
                "its object is of no `@lasting` class of the IDL; give the class's name too",
            )?;
            game.objects.borrow_mut().set_key(top, id, key as u64);
            Ok(())
        };
        reported("set_key", self.engine().and_then(set))
    }

    /// The id of the mod that is calling the game, or an empty string.
    #[func]
    fn get_caller(&self) -> GString {
        self.engine()
            .ok()
            .and_then(|game| game.with_call(|call| text(call.mod_id())))
            .unwrap_or_default()
    }

    #[func]
    fn refuse(&self, status: i32, message: String) {
        let refuse = |game: Engine| {
            game.with_call(|_| {
                game.refusal.set(Some(ErrorKind::from_status(status).because(message)))
            })
        };
        reported(
            "refuse",
            self.engine().and_then(|game| Ok(refuse(game).ok_or("no mod is calling the game")?)),
        )
    }

    #[func]
    fn charge(&self, fuel: i64) -> bool {
        let charge = |game: Engine| {
            game.with_call(|call| {
                call.charge(fuel.max(0) as u64).map_err(|it| game.refusal.set(Some(it)))
            })
        };
        self.engine().ok().and_then(charge).is_none_or(|charged| charged.is_ok())
    }

    /// A script has failed. If it is serving a mod, that mod can get no answer, and is stopped.
    #[func]
    fn note_script_error(&self, message: String) {
        if let Ok(game) = self.engine() {
            game.with_call(|call| {
                game.refusal
                    .set(Some(call.game_failed(format!("the game's own code failed: {message}"))))
            });
        }
    }

    #[func]
    fn save(&self) -> PackedByteArray {
        reported("save", self.with(Need::All, |mods, game| mods.save(game)).flatten()).into()
    }

    #[func]
    fn new_game(&self) {
        let begin = |mods: &mut Host<Engine>, game: &mut Engine| {
            mods.new_game(game);
            game.objects.borrow_mut().start_over();
        };
        reported("new_game", self.with(Need::All, begin))
    }

    #[func]
    fn load_game(&self, saved: PackedByteArray) -> GString {
        let load = |mods: &mut Host<Engine>, game: &mut Engine| {
            mods.load_game(game, saved.as_slice()).map(|()| game.objects.borrow_mut().start_over())
        };
        reason(self.with(Need::All, load).flatten())
    }

    /// A line for each way in which the mods differ from those of a save.
    #[func]
    fn get_mismatches(&self, saved: PackedByteArray) -> PackedStringArray {
        let Ok(saved) = SavedMods::read(saved.as_slice()) else { return PackedStringArray::new() };
        let compare = |mods: &mut Host<Engine>, _: &mut _| {
            mods.prepared().mismatches(saved.mods(), &Vec::from_iter(saved.dormant().cloned()))
        };
        reported("get_mismatches", self.with(Need::Facts, compare))
            .iter()
            .map(|it| text(&it.to_string()))
            .collect()
    }

    /// Changes to the mods that the player has enabled. The one with this id starts afresh.
    #[func]
    fn apply(&self, restarted: String) {
        let Some(plan) = self.catalog.borrow().as_ref().map(|it| it.bind().catalog.borrow().plan())
        else {
            return;
        };
        let apply = |mods: &mut Host<Engine>, game: &mut Engine| {
            let next = mods.prepared().next(&plan);
            mods.apply(
                game,
                &if restarted.is_empty() { next } else { next.restarting(&restarted) },
            );
        };
        reported(
            "apply",
            self.with(Need::All, apply)
                .and_then(|()| with_tools(|tools| tools.set_usual_plan(&plan))),
        )
    }

    /// Keeps a client's mods in step with those of a server in this process.
    #[func]
    fn follow(&self, server: Gd<Self>) {
        let told = server.bind().with(Need::All, |mods, _| (mods.prepared(), mods.take_notices()));
        let follow = |(prepared, notices): (towbar::Prepared<Engine>, Vec<u8>)| {
            self.with(Need::All, |mods, game| {
                (!mods.prepared().is(&prepared)).then(|| mods.apply(game, &prepared));
                mods.apply_notices(game, &notices)
            })?
        };
        reported("follow", told.and_then(follow))
    }

    #[func]
    fn take_notices(&self) -> PackedByteArray {
        reported("take_notices", self.with(Need::All, |mods, _| mods.take_notices())).into()
    }

    #[func]
    fn apply_notices(&self, notices: PackedByteArray) -> GString {
        reason(
            self.with(Need::All, |mods, game| mods.apply_notices(game, notices.as_slice()))
                .flatten(),
        )
    }

    /// Does what a tool asks for until that is a turn. It is false when the game is to end.
    #[func]
    fn next_turn(&self, client: Option<Gd<Self>>) -> bool {
        let serve = |tools: &mut Tools| {
            self.with(Need::All, |mods, game| match client.filter(|_| tools.is_driving()) {
                Some(client) => client.bind().with(Need::All, |other, of_client| {
                    tools.next_tick_of_both((game, mods), (of_client, other))
                }),
                None => Ok(tools.next_tick(game, mods)),
            })?
        };
        reported("next_turn", with_tools(serve).flatten())
    }

    /// The seed that a tool which drives the game has given, or else null.
    #[func]
    fn get_tools_seed() -> Variant {
        with_tools(|tools| tools.seed())
            .ok()
            .flatten()
            .map(|seed| (seed as i64).to_variant())
            .unwrap_or_default()
    }

    /// The `level` or the `avatar` that a tool asks for, or an empty string.
    #[func]
    fn get_tools_choice(what: String) -> GString {
        with_tools(|tools| if what == "level" { tools.level() } else { tools.avatar() }.map(text))
            .ok()
            .flatten()
            .unwrap_or_default()
    }

    #[func]
    fn get_catalog(&self) -> Option<Gd<TowbarCatalog>> {
        self.catalog.borrow().clone()
    }

    #[func]
    fn make_decoder(&self) -> Gd<TowbarDecoder> {
        Gd::from_object(TowbarDecoder { host: self.to_gd(), weights: RefCell::default() })
    }

    /// A line about the mod with an id, or with none the game's own.
    #[func]
    fn write_log(&self, level: u32, id: String, line: String) {
        let level = LEVELS[(level as usize).min(LEVELS.len() - 1)];
        reported(
            "write_log",
            self.with(Need::Facts, |mods, _| mods.log(mods.find(&id), level, line)),
        )
    }

    /// Each line has its `tick`, `mod`, `level`, `text` and `stack`, and all of that as one that is `printable`.
    #[func]
    fn take_log(&self) -> Variant {
        let line = |it: towbar::LogEntry| {
            let (level, printable) =
                (LEVELS.iter().position(|level| *level == it.level), it.to_string());
            json!({ "tick": it.tick, "mod": it.mod_id.unwrap_or_default(), "level": level, "text": it.text, "stack": it.stack, "printable": printable })
        };
        from_json(
            &reported("take_log", self.with(Need::Facts, |mods, _| mods.take_log()))
                .into_iter()
                .map(line)
                .collect(),
        )
    }

    /// By id, in load order: each mod's `name`, `backend`, `reason`, and whether it `is_running`, `is_stopped` or `is_skipped`.
    #[func]
    fn get_states(&self) -> Variant {
        let states = |mods: &mut Host<Engine>, _: &mut _| {
            Value::from_iter(mods.mods().map(|(index, id)| {
                let (status, name) = (
                    mods.status(index),
                    mods.prepared_mod(index).files().map_or(id, |it| &it.manifest().name),
                );
                let state = json!({
                    "name": name,
                    "backend": status.backend,
                    "reason": status.reason.unwrap_or_default(),
                    "is_running": mods.is_running(index),
                    "is_stopped": status.state == ModState::Stopped,
                    "is_skipped": status.state == ModState::Skipped,
                });
                (id, state)
            }))
        };
        from_json(&self.with(Need::Facts, states).unwrap_or(json!({})))
    }
}
