//! Signals, the connections that say who hears them, and the handlers that those name.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value as Json, json};
use towbar::catalog::text::{fold, nearest, suggestion};
use towbar::{Callback, ErrorKind, Host, Level, PerTick, Result, Side};

use crate::idl::{Contact, Signal};
use crate::objects::{Connection, alive, require_short};
use crate::{HasWorld, Object, World, invalid, quotas};

/// The most that one object may have.
pub const CONNECTIONS: usize = 64;
const DETAIL_BYTES: usize = 4096;

/// The handlers that need no mod.
const BUILT_IN: [&str; 6] =
    ["despawn", "log", "play_animation", "restart_animation", "rewind_animation", "start_timer"];

/// No fuel pays for those, and no mod's quota has their lines.
const LINES: Ration = Ration { most: 256, of: "lines of handlers" };

/// What the world emits, besides a component's coming and going.
const OWN_SIGNALS: [&str; 8] = [
    "animation_finished",
    "collision_ended",
    "collision_started",
    "despawned",
    "entered",
    "exited",
    "joint_broken",
    "timeout",
];

/// The world's own signal that this name looks like a slip for. Mods may emit any other.
pub fn meant_signal(name: &str) -> Option<&'static str> {
    // `ignited` is as near to `exited` as many a slip.
    let begins_alike = |own: &&str| fold(name).starts_with(&own[..1]);
    nearest(name, OWN_SIGNALS.into_iter().filter(begins_alike)).filter(|own| *own != name)
}

pub type Handler = Callback<(Object, Signal), ()>;

#[derive(Default)]
pub struct Signals {
    /// By folded name.
    pub handlers: BTreeMap<String, Handler>,
    pub queue: Vec<Signal>,
    recorded: Option<Vec<Json>>,
    lines: PerTick<u64>,
    runs: PerTick<u64>,
}

/// How many of something a tick may have.
#[derive(Clone, Copy)]
struct Ration {
    most: u64,
    of: &'static str,
}

impl Ration {
    /// Counts one more, and returns whether it is within the ration.
    fn admits<G: 'static>(self, used: &mut PerTick<u64>, mods: &mut Host<G>) -> bool {
        let (Self { most, of }, used) = (self, used.during(mods.current_tick()));
        let before = std::mem::replace(used, used.saturating_add(1));
        if before == most {
            mods.log(None, Level::Warn, format!("a tick has {most} {of}; the rest are dropped"));
        }
        before < most
    }
}

impl Signals {
    pub fn forget_dead_handlers(&mut self) {
        self.handlers.retain(|_, handler| handler.is_alive());
    }

    pub fn handler_names(&self) -> impl Iterator<Item = &str> {
        BUILT_IN.into_iter().chain(self.handlers.keys().map(String::as_str))
    }
}

impl World {
    /// The name under which a handler is kept, or the rest of a sentence. Handlers run on the
    /// server, so a client takes any on trust.
    pub(crate) fn handler(&self, name: &str, asker: Option<&str>) -> Result<Arc<str>, String> {
        let folded = fold(name);
        let is_known = BUILT_IN.contains(&&*folded) || self.signals.handlers.contains_key(&folded);
        if is_known || self.side == Side::Client || self.roster.excuses(name, asker) {
            return Ok(folded.into());
        }
        let ending = format!(".{folded}");
        let similar = match self.signals.handler_names().find(|known| known.ends_with(&ending)) {
            Some(whole) => format!("; did you mean `{whole}`?"),
            None => suggestion(name, self.signals.handler_names()),
        };
        Err(format!("there is no handler `{name}`{similar}"))
    }

    pub(crate) fn connect(&mut self, source: Object, connection: Connection) -> Result {
        require_short("the name of a signal", &connection.signal)?;
        require_short("the name of a handler", &connection.handler)?;
        let mut all = alive(self.objects.identity(source))?.connections.clone();
        all.retain(|it| self.objects.identity(it.target).is_some());
        if !all.contains(&connection) {
            all.push(connection);
        }
        if all.len() > CONNECTIONS {
            let message = format!("an object has at most {CONNECTIONS} connections");
            return Err(ErrorKind::Quota.because(message));
        }
        alive(self.objects.identity_mut(source))?.connections = all;
        Ok(())
    }

    pub(crate) fn disconnect(&mut self, source: Object, connection: &Connection) -> Result<bool> {
        let all = &mut alive(self.objects.identity_mut(source))?.connections;
        Ok(all.extract_if(.., |it| it == connection).count() > 0)
    }

    /// Sends a signal to the handlers that are connected to it, when the world next settles.
    pub fn emit(
        &mut self,
        source: Object,
        name: &str,
        other: Option<Object>,
        detail: &str,
    ) -> Result {
        self.require_server("sends signals")?;
        require_short("the name of a signal", name)?;
        if detail.len() > DETAIL_BYTES {
            return Err(invalid(format!("a signal's detail has at most {DETAIL_BYTES} bytes")));
        }
        alive(self.objects.is_awake(source).then_some(()))?;
        self.queue_signal(source, name, other, detail, None);
        Ok(())
    }

    pub(crate) fn signal(&mut self, source: Object, name: &str, other: Option<Object>) {
        self.queue_signal(source, name, other, "", None);
    }

    pub(crate) fn queue_signal(
        &mut self,
        source: Object,
        name: &str,
        other: Option<Object>,
        detail: &str,
        contact: Option<Contact>,
    ) {
        let Some(identity) = self.objects.identity(source).filter(|it| !it.is_dormant) else {
            return;
        };
        if let Some(recorded) = &mut self.signals.recorded {
            let other = other.and_then(|other| self.objects.identity(other));
            recorded.push(json!({
                "signal": name,
                "object": *identity.id,
                "object_name": *identity.name,
                "other": other.map(|other| &*other.id),
                "other_name": other.map(|other| &*other.name),
                "detail": detail,
            }));
        }
        if identity.connections.iter().any(|connection| *connection.signal == *name) {
            let (name, detail) = (name.to_owned(), detail.to_owned());
            self.signals.queue.push(Signal { name, source, other, detail, contact });
            self.life.is_pending = true;
        }
    }

    /// The signals since the last call, heard or not, as JSON. The first call starts the record.
    pub fn take_signals(&mut self) -> Vec<Json> {
        self.signals.recorded.replace(Vec::new()).unwrap_or_default()
    }

    /// Returns whether there were any.
    pub(crate) fn deliver_signals<G: HasWorld>(game: &mut G, mods: &mut Host<G>) -> bool {
        let queue = std::mem::take(&mut game.world().signals.queue);
        let runs =
            Ration { most: mods.ledger().limit(&quotas::HANDLER_RUNS), of: "runs of handlers" };
        for signal in &queue {
            let all = game
                .world()
                .objects
                .identity(signal.source)
                .into_iter()
                .flat_map(|it| &it.connections);
            for connection in Vec::from_iter(all.filter(|it| *it.signal == signal.name).cloned()) {
                if !runs.admits(&mut game.world().signals.runs, mods) {
                    return true;
                }
                Self::run_handler(game, mods, &connection, signal);
            }
        }
        !queue.is_empty()
    }

    fn run_handler<G: HasWorld>(
        game: &mut G,
        mods: &mut Host<G>,
        to: &Connection,
        signal: &Signal,
    ) {
        let world = game.world();
        world.follow_owners(mods);
        if !(world.objects.is_awake(to.target) && world.objects.is_awake(signal.source)) {
            return;
        }
        let other = signal.other.filter(|&other| world.objects.is_awake(other));
        let done = match &*to.handler {
            "despawn" => world.despawn(to.target),
            "play_animation" => world.play_animation(to.target, 1.0, None),
            "restart_animation" => world.play_animation(to.target, 1.0, Some(0.0)),
            "rewind_animation" => world.play_animation(to.target, -1.0, None),
            "start_timer" => world.restart_timer(to.target),
            "log" if !LINES.admits(&mut world.signals.lines, mods) => return,
            "log" => {
                let source = world.name(signal.source).unwrap_or_default();
                let with = other.and_then(|other| world.name(other)).map(|it| format!(" ({it})"));
                let text = format!(
                    "{source}: {}{} {}",
                    signal.name,
                    with.unwrap_or_default(),
                    signal.detail
                );
                return mods.log(None, Level::Info, text.trim_end());
            }
            name => {
                if let Some(run) = world.signals.handlers.get(name).cloned() {
                    mods.name_next_callback(|| format!("signal {name}"));
                    mods.invoke_in_tick(
                        game,
                        &run,
                        (to.target, Signal { other, ..signal.clone() }),
                    );
                }
                return;
            }
        };
        if let Err(error) = done
            && LINES.admits(&mut world.signals.lines, mods)
        {
            mods.log(
                None,
                Level::Warn,
                format!("the handler `{}` was refused: {error}", to.handler),
            );
        }
    }
}
