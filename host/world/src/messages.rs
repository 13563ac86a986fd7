//! Messages between a mod's instances on the two sides.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use towbar::replication::{Player, damaged};
use towbar::{Call, ErrorKind, Host, ModIndex, Result, Side};

use crate::idl::Delivery;
use crate::idl::hooks::MessageReceived;
use crate::objects::require_short;
use crate::{HasWorld, World, invalid};

/// What a message counts as, beside its name and data.
const ENVELOPE_BYTES: usize = 32;

/// The most for one message, and for all of an instance's in a tick.
const RELIABLE_BYTES: (usize, usize) = (64 << 10, 256 << 10);
const UNRELIABLE_BYTES: (usize, usize) = (1 << 10, 16 << 10);

/// How many of a remote player's messages the mods get in a tick, and how many may wait. So no
/// player can spend a mod's fuel, which would stop it for everyone.
const DELIVERED: usize = 16;
const WAITING: usize = 1024;
const WAITING_BYTES: usize = 2 << 20;

#[derive(Clone, Deserialize, Serialize)]
pub struct Message {
    mod_id: String,
    name: String,
    #[serde(with = "serde_bytes")]
    data: Vec<u8>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Letter {
    pub message: Message,
    /// None for everyone.
    pub to: Option<Player>,
    pub is_reliable: bool,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Messages {
    outbox: Vec<Letter>,
    /// From the server, or from the local player.
    pub inbox: Vec<Message>,
    /// By mod, and whether they were reliable.
    #[serde(skip)]
    spent: BTreeMap<(ModIndex, bool), usize>,
}

/// What a remote player has sent.
#[derive(Clone, Default)]
pub struct Queue {
    messages: VecDeque<Message>,
    bytes: usize,
}

impl Message {
    pub fn checked(self) -> Result<Self> {
        let is_named = [&self.mod_id, &self.name].iter().all(|it| require_short("", it).is_ok());
        let fits = is_named && self.data.len() <= RELIABLE_BYTES.0;
        fits.then_some(self).ok_or_else(|| damaged("a message is too large"))
    }
}

impl Queue {
    pub fn add(&mut self, message: Message) -> Result {
        self.bytes += message.data.len();
        self.messages.push_back(message.checked()?);
        if self.messages.len() > WAITING || self.bytes > WAITING_BYTES {
            let why = format!("it keeps sending more than {DELIVERED} messages a tick");
            return Err(ErrorKind::Quota.because(why));
        }
        Ok(())
    }

    /// A large one is all that is delivered in its tick.
    fn take_due(&mut self) -> Vec<Message> {
        let (mut due, before) = (Vec::new(), self.bytes);
        while due.len() < DELIVERED
            && before - self.bytes < UNRELIABLE_BYTES.1
            && let Some(message) = self.messages.pop_front()
        {
            self.bytes -= message.data.len();
            due.push(message);
        }
        due
    }
}

impl Messages {
    pub fn send(
        &mut self,
        call: &mut Call<'_>,
        to: Option<Player>,
        (name, data): (&str, &[u8]),
        delivery: Delivery,
    ) -> Result {
        require_short("the name of a message", name)?;
        let (is_reliable, (each, in_all)) = match delivery {
            Delivery::Reliable => (true, RELIABLE_BYTES),
            Delivery::Unreliable => (false, UNRELIABLE_BYTES),
            other => return Err(invalid(format!("this game cannot send a message as {other:?}"))),
        };
        if data.len() > each {
            return Err(invalid(format!("such a message has at most {} KiB", each >> 10)));
        }
        let spent = self.spent.entry((call.caller(), is_reliable)).or_default();
        let after = *spent + ENVELOPE_BYTES + name.len() + data.len();
        if after <= in_all {
            *spent = after;
            let (mod_id, name) = (call.mod_id().to_owned(), name.to_owned());
            let message = Message { mod_id, name, data: data.to_vec() };
            self.outbox.push(Letter { message, to, is_reliable });
        } else if is_reliable {
            let message =
                format!("a mod sends at most {} KiB of reliable messages a tick", in_all >> 10);
            return Err(ErrorKind::Quota.because(message));
        }
        Ok(())
    }

    pub fn take_outgoing(&mut self) -> Vec<Letter> {
        self.spent.clear();
        std::mem::take(&mut self.outbox)
    }
}

impl World {
    pub(crate) fn deliver_messages<G: HasWorld>(game: &mut G, mods: &mut Host<G>) {
        let world = game.world();
        let mut due = Vec::from_iter(world.messages.inbox.drain(..).map(|it| (Player::LOCAL, it)));
        for presence in world.players.present_mut() {
            due.extend(presence.inbox.take_due().into_iter().map(|it| (presence.player, it)));
        }
        for (player, Message { mod_id, name, data }) in due {
            let sender = game.world().avatar_of(player).filter(|_| mods.side() == Side::Server);
            // A mod of one side has no instance that could have sent it.
            let has_both_sides = |&index: &ModIndex| {
                let sides = mods.prepared_mod(index).files().map(|files| &files.manifest().sides);
                sides.is_some_and(|it| it.contains(&Side::Client) && it.contains(&Side::Server))
            };
            if let Some(target) = mods.find(&mod_id).filter(has_both_sides) {
                mods.call(game, target, &MessageReceived { name, data, sender });
            }
        }
    }
}
