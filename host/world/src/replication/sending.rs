//! What a side has for the other at the end of a tick.

use std::sync::Arc;

use towbar::Side;
use towbar::replication::{DATAGRAM_BYTES, Outgoing, Packer, Player, encode};

use super::moves::pack_moves;
use super::{Header, Replication, ToServer};
use crate::changes::{Change, ForClients, Marks, TRANSFORM};
use crate::components::Tables;
use crate::{World, quotas};

/// Input that stays the same is sent this often, in ticks. See `input::SILENT_TICKS`.
const REPEAT_INPUT: u32 = 30;

/// The most that one batch holds: if it must arrive, and if it goes in a datagram after a header.
const ROOM: [usize; 2] = [64 << 10, DATAGRAM_BYTES - 20];

/// By table: objects, each with a bit for each field. Any bit of `transform` stands for a move.
type Masks = Vec<Marks>;

impl World {
    /// What the other side must be told at the end of a tick, over a link that loses nothing.
    /// From the server, that is only what has changed, and it is for [`Player::LOCAL`].
    pub fn take_outgoing(&mut self) -> Vec<u8> {
        if self.side == Side::Client {
            let messages =
                self.messages.take_outgoing(&self.ledger).into_iter().map(|it| it.message);
            return encode(&ToServer::from((Some(self.input.own.now.clone()), messages.collect())));
        }
        let local = self.take_packets(None).into_iter().find(|it| it.0 == Player::LOCAL);
        local.map(|(_, outgoing)| outgoing.reliable.concat()).unwrap_or_default()
    }

    /// The same from a server, for every player.
    pub fn take_for_all(&mut self) -> Vec<(Player, Vec<u8>)> {
        self.take_packets(None)
            .into_iter()
            .map(|(player, it)| (player, it.reliable.concat()))
            .collect()
    }

    /// The same from a server, over a network: what each player's client must be sent once so many
    /// ticks have ended. One who has just joined gets the whole state.
    pub fn take_for_players(&mut self, ticks: u64) -> Vec<(Player, Outgoing)> {
        self.take_packets(Some(ticks))
    }

    /// The same from a client, over a network.
    pub fn take_for_server(&mut self) -> Outgoing {
        let (now, told) = (&self.input.own.now, &mut self.replication.told_input);
        let is_known = told.as_mut().is_some_and(|(earlier, age)| {
            *age += 1;
            *age < REPEAT_INPUT && now.repeats(earlier)
        });
        let input = (!is_known).then(|| told.insert((now.clone(), 0)).0.clone());
        let (mut outgoing, mut reliable) = (Outgoing::default(), Vec::new());
        for letter in self.messages.take_outgoing(&self.ledger) {
            let alone =
                (!letter.is_reliable).then(|| encode(&(None::<()>, &[&letter.message][..])));
            match alone.filter(|it| it.len() <= DATAGRAM_BYTES) {
                Some(datagram) => outgoing.unreliable.push(datagram.into()),
                None => reliable.push(letter.message),
            }
        }
        if input.is_some() || !reliable.is_empty() {
            outgoing.reliable.push(encode(&ToServer::from((input, reliable))).into());
        }
        outgoing
    }

    /// Each change is encoded and held once, however many players there are.
    fn take_packets(&mut self, stamp: Option<u64>) -> Vec<(Player, Outgoing)> {
        let ForClients { changes, is_loading, fields, .. } = self.objects.log.take_for_clients();
        let mut shared = Packer::new(&Header { stamp, is_loading });
        if !changes.is_empty() {
            shared.add_shared(changes.into());
            self.ledger.clear(&quotas::CHANGES);
        }
        let both = self.replication.by_delivery(&self.components, fields, stamp);
        for (masks, is_reliable) in both.into_iter().zip([true, false]) {
            let room = ROOM[usize::from(!is_reliable)];
            self.pack_values(masks, room, |change| shared.add(&encode(&change), is_reliable));
        }
        let letters = self.messages.take_outgoing(&self.ledger).into_iter();
        let letters = Vec::from_iter(letters.map(|it| {
            (it.to, it.is_reliable || stamp.is_none(), encode(&Change::Message(it.message)))
        }));
        let (players, mut whole_state) = (self.players.take_news(), None);
        let for_player = |(player, is_new): (Player, bool)| {
            let mut packer = match is_new {
                false => shared.fork(),
                true => {
                    let mut packer = Packer::new(&Header { stamp, is_loading: true });
                    packer.add(&encode(&Change::You(player)), true);
                    let state = whole_state.get_or_insert_with(|| Arc::from(self.whole_state()));
                    packer.add_shared(Arc::clone(state));
                    packer
                }
            };
            let own = letters.iter().filter(|(to, ..)| to.is_none_or(|to| to == player));
            own.for_each(|(_, is_reliable, bytes)| packer.add(bytes, *is_reliable));
            (player, packer.finish())
        };
        players.into_iter().map(for_player).collect()
    }

    fn pack_values(&self, masks: Masks, room: usize, mut add: impl FnMut(Change<'_>)) {
        for (table, mut changed) in masks.into_iter().enumerate() {
            let mut all = changed.take();
            if table == TRANSFORM {
                pack_moves(&self.objects, all.iter().map(|it| it.0), room, &mut add);
                continue;
            }
            all.sort_by_key(|&(_, mask)| mask);
            for alike in all.chunk_by(|one, other| one.1 == other.1) {
                self.pack_fields((table, alike[0].1), alike.iter().map(|it| it.0), room, &mut add);
            }
        }
    }
}

impl Replication {
    /// What must arrive, and what may be lost.
    fn by_delivery(
        &mut self,
        tables: &Tables,
        mut changed: Masks,
        stamp: Option<u64>,
    ) -> [Masks; 2] {
        let Some(tick) = stamp else { return [changed, Masks::new()] };
        let mut unreliable = vec![Marks::default(); changed.len()];
        for (table, reliable) in changed.iter_mut().enumerate() {
            let members = tables[table].schema.members.iter().zip(0u8..);
            let lossy = members.filter(|(member, _)| table == TRANSFORM || member.is_unreliable);
            let lossy = Vec::from_iter(lossy.map(|(_, place)| place));
            if lossy.is_empty() {
                continue;
            }
            for (object, mask) in reliable.take() {
                let mut rest = mask;
                for &place in lossy.iter().filter(|&&place| mask >> place & 1 == 1) {
                    self.unsettled.note((object, table, place), tick);
                    rest &= !(1 << place);
                }
                reliable.note(object, rest);
                unreliable[table].note(object, mask & !rest);
            }
        }
        for (object, table, place) in self.unsettled.take_resting(tick) {
            changed[table].note(object, 1 << place);
        }
        [changed, unreliable]
    }
}
