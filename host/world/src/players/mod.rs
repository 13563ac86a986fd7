//! Who is playing, and the avatar that each of them steers.

mod handing_over;
mod introducing;
mod joining;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use towbar::replication::Player;
use towbar::{Result, Side};

use crate::changes::Change;
use crate::input::Buffer;
use crate::messages::Queue;
use crate::{Object, World, invalid};

#[derive(Clone, Deserialize, Serialize)]
pub struct Players {
    /// In the order in which they first joined. A client has only those who are there.
    seats: Vec<Seat>,
    /// The one of this process.
    #[serde(skip)]
    pub own: Player,
    #[serde(skip)]
    handovers: Vec<handing_over::Handover>,
}

/// It outlasts its player's stay, so that one who returns has their avatar again.
#[derive(Clone, Default, Deserialize, Serialize)]
struct Seat {
    /// What its player is known by. Anyone may take a seat that has none.
    key: String,
    /// If it is empty, the avatar's serves.
    name: String,
    avatar: Option<Object>,
    presence: Option<Presence>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Presence {
    pub player: Player,
    /// On the server.
    pub input: Buffer,
    #[serde(skip)]
    pub inbox: Queue,
    /// Their client has not had the whole state.
    #[serde(skip)]
    is_new: bool,
}

impl Default for Players {
    fn default() -> Self {
        let local = Seat { presence: Some(Presence::default()), ..Seat::default() };
        Self { seats: vec![local], own: Player::LOCAL, handovers: Vec::new() }
    }
}

impl Seat {
    fn player(&self) -> Option<Player> {
        self.presence.as_ref().map(|presence| presence.player)
    }
}

impl Players {
    fn place_of(&self, player: Player) -> Result<usize> {
        let place = self.seats.iter().position(|seat| seat.player() == Some(player));
        place.ok_or_else(|| invalid(format!("there is no player {}", player.0)))
    }

    pub fn check_input(&self) -> Result {
        self.seats.iter().flat_map(|seat| &seat.presence).try_for_each(|it| it.input.check())
    }

    fn holding(&self, avatar: Object) -> Option<&Seat> {
        self.seats.iter().find(|seat| seat.avatar == Some(avatar) && seat.presence.is_some())
    }

    pub fn presence(&mut self, player: Player) -> Result<&mut Presence> {
        let place = self.place_of(player)?;
        Ok(self.seats[place].presence.get_or_insert_default())
    }

    pub fn steering(&self, avatar: Object) -> Option<&Presence> {
        self.holding(avatar)?.presence.as_ref()
    }

    pub fn present(&self) -> impl Iterator<Item = &Presence> {
        self.seats.iter().filter_map(|seat| seat.presence.as_ref())
    }

    pub fn present_mut(&mut self) -> impl Iterator<Item = &mut Presence> {
        self.seats.iter_mut().filter_map(|seat| seat.presence.as_mut())
    }

    /// Also of those who are away.
    pub fn all_avatars(&self) -> impl Iterator<Item = Object> {
        self.seats.iter().filter_map(|seat| seat.avatar)
    }

    /// Whether it is an avatar that waits for a player.
    pub fn is_left(&self, object: Object) -> bool {
        self.seats.iter().any(|it| it.avatar == Some(object) && it.presence.is_none())
    }

    /// Each player, with whether they have joined since the last call.
    pub fn take_news(&mut self) -> Vec<(Player, bool)> {
        self.present_mut().map(|it| (it.player, std::mem::take(&mut it.is_new))).collect()
    }

    pub fn listed(&self) -> Change<'static> {
        let row = |seat: &Seat| Some((seat.player()?, seat.name.clone(), seat.avatar));
        Change::Players(self.seats.iter().filter_map(row).collect())
    }

    pub fn follow_server(&mut self, all: Vec<(Player, String, Option<Object>)>) {
        let seat = |(player, name, avatar)| {
            let presence = Some(Presence { player, ..Presence::default() });
            Seat { key: String::new(), name, avatar, presence }
        };
        self.seats = all.into_iter().take(joining::PLAYERS).map(seat).collect();
    }
}

impl World {
    /// Everyone who is playing, in the order in which they first joined.
    pub fn players(&self) -> Vec<Player> {
        self.players.present().map(|presence| presence.player).collect()
    }

    /// Their avatars, in that order.
    pub fn avatars(&self) -> Vec<Object> {
        self.players.present().filter_map(|presence| self.avatar_of(presence.player)).collect()
    }

    /// The avatar of this process's player.
    pub fn avatar(&self) -> Option<Object> {
        self.avatar_of(self.players.own)
    }

    /// A player's avatar.
    pub fn avatar_of(&self, player: Player) -> Option<Object> {
        let seat = self.players.seats.iter().find(|seat| seat.player() == Some(player))?;
        seat.avatar.filter(|&avatar| self.objects.is_awake(avatar))
    }

    /// The name of the player whose avatar an object is. One who gave none goes by the avatar's.
    pub fn player_name(&self, avatar: Object) -> Option<&str> {
        let name = &self.players.holding(avatar)?.name;
        if name.is_empty() { self.name(avatar) } else { Some(name) }
    }

    /// The lasting id of the player whose avatar an object is, on the server. It does not give their key away.
    pub fn player_id(&self, avatar: Object) -> Option<String> {
        let key = &self.players.holding(avatar).filter(|_| self.side == Side::Server)?.key;
        Some(if key.is_empty() {
            "local".into()
        } else {
            hex::encode(&Sha256::digest(format!("player {key}"))[..8])
        })
    }

    /// Makes an object a player's avatar, on the server, in a game whose levels give them none.
    pub fn set_avatar(&mut self, player: Player, object: Object) -> Result {
        self.require_server("gives players their avatars")?;
        let place = self.players.place_of(player)?;
        self.players.seats[place].avatar = Some(object);
        self.tell_players();
        Ok(())
    }

    pub(crate) fn is_local_avatar(&self, object: Object) -> bool {
        self.side == Side::Client && self.avatar() == Some(object)
    }

    fn tell_players(&mut self) {
        let listed = self.players.listed();
        self.objects.log.note_change(|| listed);
    }
}
