//! A client's side of the game, once it has joined: what has come, and when it is taken in.

use std::collections::{BTreeMap, VecDeque};

use serde_bytes::ByteBuf;
use towbar::{Host, Level, ModState, Prepared, Result, Side};
use towbar_harness::half::{Half, Packet, Role};
use towbar_harness::{Game, Setup};

use crate::link::Room;
use crate::wire::Tick;

/// So many ticks' frames are taken in before one tick, at most. A mod has the fuel for that.
const FRAMES_AT_ONCE: usize = 8;

/// The ticks whose datagrams are kept. Earlier ones are as good as lost.
const LOOSE_TICKS: usize = 64;

pub struct Playing<G: Game> {
    pub half: Half<G>,
    pub first_tick: u64,
    /// In order, each with the change of mods that comes before it.
    frames: VecDeque<(Tick, Option<Change>, Room)>,
    loose: BTreeMap<u64, Vec<(ByteBuf, Room)>>,
    /// Whether things were moving in the last tick.
    was_busy: bool,
}

pub struct Change {
    pub lineup: ByteBuf,
    pub restarted: Vec<String>,
}

impl<G: Game> Playing<G> {
    pub fn start(prepared: &Prepared<G>, welcome: Tick) -> Result<Self> {
        let (half, tick) = (Half::new(Side::Client, prepared), welcome.ticks);
        let (frames, loose, was_busy) = Default::default();
        let mut playing = Self { half, first_tick: 0, frames, loose, was_busy };
        playing.telling(welcome, |half, first| {
            half.start(&Setup::default(), Role::Client(first, tick))
        })?;
        playing.first_tick = playing.half.mods.current_tick();
        Ok(playing)
    }

    pub fn add_frame(&mut self, tick: Tick, change: Option<Change>, room: Room) {
        self.frames.push_back((tick, change, room));
    }

    pub fn add_loose(&mut self, Tick { ticks, game, .. }: Tick, room: Room) {
        if !game.is_empty() {
            self.loose.entry(ticks).or_default().push((game, room));
        }
        if self.loose.len() > LOOSE_TICKS {
            self.loose.pop_first();
        }
    }

    /// Takes in what is due before the next tick, up to any change of mods, which it returns.
    pub fn take_in(&mut self) -> Result<Option<(Change, Tick)>> {
        let next = self.half.mods.current_tick() + 1;
        for _ in 0..FRAMES_AT_ONCE {
            match self.frames.pop_front_if(|(tick, ..)| tick.ticks <= next) {
                Some((tick, Some(change), _)) => return Ok(Some((change, tick))),
                Some((tick, None, _)) => self.telling(tick, Half::take_in)?,
                None => break,
            }
        }
        // A later tick's stand in for lost ones, so that what moves does not stop for a moment.
        let first = self.loose.keys().next().copied().filter(|_| self.was_busy);
        let due =
            Vec::from_iter(self.loose.extract_if(..=next.max(first.unwrap_or(0)), |_, _| true));
        self.was_busy = due.last().is_some_and(|(ticks, _)| *ticks <= next);
        let Half { game, mods, .. } = &mut self.half;
        due.iter().flat_map(|(_, all)| all).try_for_each(|(bytes, _)| game.receive(mods, bytes))?;
        Ok(None)
    }

    pub fn apply(&mut self, prepared: &Prepared<G>, then: Tick) -> Result {
        self.telling(then, |half, packet| half.apply(prepared, Some(packet)))
    }

    /// The player does not see the server's log, so this one says why the server has stopped a mod.
    fn telling(
        &mut self,
        Tick { notices, game, .. }: Tick,
        take: impl FnOnce(&mut Half<G>, &Packet) -> Result,
    ) -> Result {
        let stopped = |mods: &Host<G>| {
            let all = mods
                .mods()
                .filter(|_| !notices.is_empty())
                .map(|(index, _)| (index, mods.status(index)));
            let by_server = all
                .filter(|(_, status)| status.state == ModState::Stopped && status.fault.is_none());
            Vec::from_iter(
                by_server.map(|(index, status)| (index, status.reason.unwrap_or_default())),
            )
        };
        let before = stopped(&self.half.mods);
        take(&mut self.half, &Packet { notices: notices.to_vec(), game: game.into_vec() })?;
        let mods = &mut self.half.mods;
        for (index, reason) in stopped(mods).into_iter().filter(|it| !before.contains(it)) {
            let text = format!("the server has stopped {} for everyone: {reason}", mods.id(index));
            mods.log(Some(index), Level::Error, text);
        }
        Ok(())
    }
}
