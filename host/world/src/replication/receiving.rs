//! Taking in what the other side sent. Neither trusts the other.

use std::sync::Arc;

use towbar::replication::{Player, damaged, take};
use towbar::{Host, Result, Side};

use super::{Header, ToServer};
use crate::changes::Change;
use crate::components::TRANSFORM;
use crate::objects::{CLASSES, Identity, Placement, id_and_name, require_short};
use crate::{HasWorld, Object, World};

/// The most objects that a client takes from a server.
const OBJECTS: usize = 1 << 20;

impl World {
    /// Takes in a packet from the server or, on the server, from [`Player::LOCAL`].
    /// After an error, the world is of no use.
    pub fn receive<G: HasWorld>(game: &mut G, mods: &mut Host<G>, mut bytes: &[u8]) -> Result {
        if mods.side() == Side::Server {
            return game.world().receive_from(Player::LOCAL, bytes);
        }
        if bytes.is_empty() {
            Self::announce_level(game, mods);
            return Ok(());
        }
        let Header { stamp, is_loading } = take(&mut bytes)?;
        match is_loading {
            true => mods.loading(|mods| Self::apply_all(game, mods, bytes, stamp)),
            false => Self::apply_all(game, mods, bytes, stamp),
        }
    }

    /// Takes in a packet from a player's client, on the server. After an error, drop that player.
    pub fn receive_from(&mut self, player: Player, mut bytes: &[u8]) -> Result {
        let (input, messages): ToServer = take(&mut bytes)?;
        let presence = self.players.presence(player)?;
        input.into_iter().try_for_each(|it| presence.input.receive(it, &self.input.actions))?;
        match player {
            Player::LOCAL => self.messages.inbox.extend(messages),
            _ => messages.into_iter().try_for_each(|message| presence.inbox.add(message))?,
        }
        Ok(())
    }

    fn apply_all<G: HasWorld>(
        game: &mut G,
        mods: &mut Host<G>,
        mut rest: &[u8],
        stamp: Option<u64>,
    ) -> Result {
        while !rest.is_empty() {
            let change;
            (change, rest) = postcard::take_from_bytes(rest).map_err(damaged)?;
            // What has gone must be out of the way of what takes its place.
            if game.world().life.has_removals()
                && matches!(change, Change::Made { .. } | Change::Added { .. })
            {
                Self::settle(game, mods);
            }
            match change {
                Change::Unloading => Self::warn_of_unloading(game, mods),
                change => game.world().apply(mods, change, stamp)?,
            }
        }
        Self::announce_level(game, mods);
        Ok(())
    }

    fn apply<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        change: Change<'_>,
        stamp: Option<u64>,
    ) -> Result {
        match change {
            Change::Made { object, .. } if object <= self.objects.last_key => {
                return Err(damaged("an object is made twice"));
            }
            Change::Made { classes, .. }
                if classes.len() > CLASSES || self.objects.all.len() >= OBJECTS =>
            {
                return Err(damaged("there are too many objects or classes"));
            }
            Change::Made { object, id, name, classes, frames } => {
                let classes = classes.into_iter().map(Arc::from).collect();
                let (id, name) = id_and_name(id, name);
                let identity = Identity { id, name, classes, ..Identity::default() };
                self.objects.create(Object(object), identity, Placement::from_wire(frames)?);
                let defaults = self.components[TRANSFORM].schema.defaults.clone();
                self.attach_row(TRANSFORM, Object(object), defaults);
            }
            Change::Despawned { object } => self.doom(Object(object)),
            Change::Parent { object, parent } => {
                let (object, parent) = (Object(object), parent.map(Object));
                if self.objects.check_parent(object, parent).is_err() {
                    // What has yet to go here is gone on the server, and adds no depth there.
                    self.life
                        .doomed()
                        .into_iter()
                        .for_each(|doomed| self.objects.link(doomed, None));
                    self.objects.check_parent(object, parent)?;
                }
                self.objects.link(object, parent);
            }
            Change::Class { object, class, is_member } => {
                self.set_class(Object(object), class, is_member)?
            }
            Change::Dormant { object, is_dormant } => {
                self.set_dormant(mods, Object(object), is_dormant)
            }
            Change::Moves(moves) => {
                self.replication.take_moves(&mut self.objects, moves, stamp, mods.current_tick())?
            }
            Change::Added { object, component, fields } => {
                self.take_row(mods, (Object(object), component), fields, stamp)?
            }
            Change::Foreign { object, component, json } => {
                let json = serde_json::from_str(&json).map_err(damaged)?;
                self.take_foreign(mods, Object(object), component, json);
            }
            Change::Removed { object, component } => {
                let table = self.table_for_server(component);
                table.into_iter().for_each(|table| self.life.remove_later(table, Object(object)));
            }
            Change::Fields { component, fields, values } => {
                self.take_fields(mods, (component, &fields), values, stamp)?
            }
            Change::Actions(actions) => self.input.take_from_server(actions),
            Change::Level { path } => {
                self.scenes.level = Some(path);
                self.scenes.told.clear();
            }
            Change::Players(all) => {
                all.iter().try_for_each(|(_, name, _)| require_short("a player's name", name))?;
                self.players.follow_server(all);
            }
            Change::You(player) => self.players.own = player,
            Change::Message(message) => self.messages.inbox.push(message.checked()?),
            Change::Named { object, name } => {
                require_short("a name", name)?;
                self.objects.rename(Object(object), name.into());
            }
            Change::Refiled { object, component, both } => {
                let [old, new] = both.map(|json| serde_json::from_str(&json).map_err(damaged));
                self.take_refiled(mods, (Object(object), component), [old?, new?]);
            }
            Change::Unloading => {}
        }
        Ok(())
    }
}
