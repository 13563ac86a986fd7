//! Players who come and go, on the server.

use towbar::catalog::text::fold;
use towbar::replication::Player;
use towbar::{ErrorKind, Host, Result};

use super::{Presence, Seat};
use crate::objects::require_short;
use crate::{HasWorld, Object, World, invalid};

/// The most at once, and the most whose avatars wait for them.
pub const PLAYERS: usize = 256;

impl World {
    /// Lets a player in, between ticks. One whose `key` has been here before has their avatar
    /// again, as they left it; any other gets a new one. An empty `name` stands for the avatar's.
    pub fn join<G: HasWorld>(
        game: &mut G,
        mods: &mut Host<G>,
        player: Player,
        key: &str,
        name: &str,
    ) -> Result {
        let world = game.world();
        world.require_server("lets players join")?;
        require_short("a player's name", name)?;
        if world.players.place_of(player).is_ok() {
            return Err(invalid(format!("the player {} has joined already", player.0)));
        }
        if world.players.present().count() >= PLAYERS {
            return Err(ErrorKind::Quota.because(format!("a game has at most {PLAYERS} players")));
        }
        let seats = &world.players.seats;
        // Two games may run in one home.
        let key = unused(key, |key| seats.iter().any(|it| it.key == key && it.presence.is_some()));
        let name = unused(name, |name| {
            world.avatars().iter().any(|&it| world.player_name(it).map(fold) == Some(fold(name)))
        });
        let free = |key: &str| seats.iter().position(|it| it.key == key && it.presence.is_none());
        let place = free(&key).or_else(|| free("")).unwrap_or(seats.len());
        let kept = seats.get(place).and_then(|seat| seat.avatar);
        let avatar = kept.map_or_else(|| world.make_avatar(), |it| Ok(Some(it)))?;
        let presence = Some(Presence { player, is_new: true, ..Presence::default() });
        let seats = &mut world.players.seats;
        seats.resize_with(seats.len().max(place + 1), Seat::default);
        seats[place] = Seat { key, name, avatar, presence };
        kept.into_iter().for_each(|avatar| world.wake_family(mods, avatar));
        world.tell_players();
        mods.loading(|mods| {
            Self::settle(game, mods);
            let present = game.world().avatars();
            Self::introduce_to_all(game, mods, &present);
            Self::finish_handovers(game, mods);
        });
        Ok(())
    }

    /// Takes a player out, between ticks. Their avatar lies dormant until the level changes.
    /// A dedicated server does this with [`Player::LOCAL`] before it loads its first level.
    pub fn leave<G: HasWorld>(game: &mut G, mods: &mut Host<G>, player: Player) -> Result {
        game.world().require_server("takes players out")?;
        let (leaving, mut staying) = (game.world().avatar_of(player), game.world().avatars());
        staying.retain(|&avatar| Some(avatar) != leaving);
        mods.loading(|mods| Self::introduce_to_all(game, mods, &staying));
        let world = game.world();
        let place = world.players.place_of(player)?;
        world.players.seats[place].presence = None;
        match world.players.seats[place].avatar {
            Some(avatar) => world.put_away(mods, avatar),
            None => drop(world.players.seats.remove(place)),
        }
        let seats = &mut world.players.seats;
        let away = Vec::from_iter((0..seats.len()).filter(|&it| seats[it].presence.is_none()));
        if let Some(oldest) = (away.len() > PLAYERS).then(|| seats.remove(away[0])) {
            oldest.avatar.into_iter().for_each(|avatar| world.doom(avatar));
        }
        world.tell_players();
        Ok(())
    }

    /// Another player's avatar may be riding on it.
    pub(super) fn put_away<G: 'static>(&mut self, mods: &mut Host<G>, avatar: Object) {
        for rider in Vec::from_iter(self.players.all_avatars()) {
            if self.objects.line(rider).skip(1).any(|above| above == avatar) {
                self.set_parent(rider, None).ok();
            }
        }
        self.family(avatar).into_iter().for_each(|member| self.set_dormant(mods, member, true));
    }

    /// In a new level. Its own avatar goes to the first player, or waits for one.
    pub(crate) fn seat_players(&mut self, mut own: Option<Object>) -> Result {
        self.players.seats.retain(|seat| seat.presence.is_some());
        self.players.seats.iter_mut().for_each(|seat| seat.avatar = None);
        let seated = (0..self.players.seats.len()).try_for_each(|place| {
            let avatar = own.take().map_or_else(|| self.make_avatar(), |it| Ok(Some(it)))?;
            self.players.seats[place].avatar = avatar;
            Ok(())
        });
        self.players.seats.extend(own.map(|it| Seat { avatar: Some(it), ..Seat::default() }));
        self.tell_players();
        seated
    }
}

/// The text itself, or with the first number after it that makes it free.
fn unused(text: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{text} {number}"));
    [text.to_owned()].into_iter().chain(numbered).find(|it| !is_taken(it)).unwrap_or_default()
}
