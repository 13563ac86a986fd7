//! Giving a player another object to steer, and one in place of an avatar that has gone with its mod.

use towbar::replication::Player;
use towbar::{Host, ModIndex, Result, Side};

use crate::{HasWorld, Object, World, invalid};

/// A mod that hears of a new avatar may hand it over again. What is left after so many rounds waits a tick.
const ROUNDS: usize = 4;

#[derive(Clone, Copy)]
pub struct Handover {
    player: Player,
    to: Object,
    /// The mod that has asked for it, and so is not told.
    by: Option<ModIndex>,
}

impl World {
    /// It waits until no mod is running. A later one for the same player takes its place.
    pub(crate) fn hand_over(&mut self, avatar: Object, to: Object, by: ModIndex) -> Result {
        let name = |object| self.name(object).unwrap_or_default();
        let steering = self.players.steering(avatar);
        let player = steering
            .ok_or_else(|| invalid(format!("`{}` is no player's avatar", name(avatar))))?
            .player;
        self.require_staying(to)?;
        let is_promised =
            self.players.handovers.iter().any(|it| it.to == to && it.player != player);
        if to != avatar && (is_promised || !self.is_vacant(to)) {
            return Err(invalid(format!("`{}` is another player's avatar", name(to))));
        }
        self.players.handovers.retain(|it| it.player != player);
        self.players.handovers.push(Handover { player, to, by: Some(by) });
        Ok(())
    }

    fn is_vacant(&self, object: Object) -> bool {
        self.objects.is_awake(object)
            && self.require_staying(object).is_ok()
            && self.players.all_avatars().all(|it| it != object)
    }

    pub(crate) fn finish_handovers<G: HasWorld>(game: &mut G, mods: &mut Host<G>) {
        if mods.side() != Side::Server {
            return;
        }
        for player in game.world().stranded_players() {
            if let Some(to) = game.world().spare_avatar() {
                Self::finish_handover(game, mods, Handover { player, to, by: None });
            }
        }
        for _ in 0..ROUNDS {
            let waiting = std::mem::take(&mut game.world().players.handovers);
            waiting.into_iter().for_each(|it| Self::finish_handover(game, mods, it));
        }
    }

    fn stranded_players(&self) -> Vec<Player> {
        let seats = self.players.seats.iter();
        let stranded =
            seats.filter(|seat| seat.avatar.is_some_and(|it| !self.objects.is_awake(it)));
        stranded.filter_map(|seat| seat.player()).collect()
    }

    /// The level's own if nobody steers that, or else a new one.
    fn spare_avatar(&mut self) -> Option<Object> {
        self.first_avatar().filter(|&it| self.is_vacant(it)).or_else(|| self.make_avatar().ok()?)
    }

    fn finish_handover<G: HasWorld>(
        game: &mut G,
        mods: &mut Host<G>,
        Handover { player, to, by }: Handover,
    ) {
        let world = game.world();
        let Some(place) = world.players.place_of(player).ok().filter(|_| world.is_vacant(to))
        else {
            return;
        };
        let (earlier, mut staying) = (world.avatar_of(player), world.avatars());
        staying.retain(|&it| Some(it) != earlier);
        for other in
            Vec::from_iter(mods.mods().map(|(index, _)| index).filter(|&it| Some(it) != by))
        {
            Self::introduce(game, mods, other, &staying);
        }
        // One of those may have removed it.
        let world = game.world();
        if world.is_vacant(to) {
            world.players.seats[place].avatar = Some(to);
            world.tell_players();
            let known = by.and_then(|by| world.scenes.told.get_mut(&by)).into_iter().flatten();
            known.filter(|it| Some(**it) == earlier).for_each(|it| *it = to);
            earlier.into_iter().for_each(|it| game.avatar_left_behind(it));
        }
        Self::settle(game, mods);
        let present = game.world().avatars();
        Self::introduce_to_all(game, mods, &present);
    }
}
