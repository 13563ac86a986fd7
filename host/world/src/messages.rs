//! Messages between a mod's instances on the two sides.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use towbar::replication::{Player, damaged};
use towbar::{Call, ErrorKind, Host, Ledger, ModIndex, Result, Side};

use crate::changes::Message;
use crate::idl::Delivery;
use crate::idl::hooks::MessageReceived;
use crate::objects::require_short;
use crate::quotas::{RELIABLE_MESSAGES, UNRELIABLE_MESSAGES};
use crate::{HasWorld, World, invalid};

/// What a message counts as, beside its name and data.
const ENVELOPE_BYTES: usize = 32;

/// The most for one message.
const RELIABLE_BYTES: usize = 64 << 10;
const UNRELIABLE_BYTES: usize = 1 << 10;

/// How many of a remote player's messages the mods get in a tick, and how many may wait. So no
/// player can spend a mod's fuel, which would stop it for everyone.
const DELIVERED: usize = 16;
const DELIVERED_BYTES: usize = 16 << 10;
const WAITING: usize = 1024;
const WAITING_BYTES: usize = 2 << 20;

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
        let fits = is_named && self.data.len() <= RELIABLE_BYTES;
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
            && before - self.bytes < DELIVERED_BYTES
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
        let (is_reliable, each, quota) = match delivery {
            Delivery::Reliable => (true, RELIABLE_BYTES, &RELIABLE_MESSAGES),
            Delivery::Unreliable => (false, UNRELIABLE_BYTES, &UNRELIABLE_MESSAGES),
            other => return Err(invalid(format!("this game cannot send a message as {other:?}"))),
        };
        if data.len() > each {
            return Err(invalid(format!("such a message has at most {} KiB", each >> 10)));
        }
        let size = ENVELOPE_BYTES + name.len() + data.len();
        if let Err(refusal) = call.ledger().take(call.caller(), quota, size) {
            return if is_reliable { Err(refusal) } else { Ok(()) };
        }
        let (mod_id, name) = (call.mod_id().to_owned(), name.to_owned());
        let message = Message { mod_id, name, data: data.to_vec() };
        self.outbox.push(Letter { message, to, is_reliable });
        Ok(())
    }

    /// What mods sent as they entered, or in a pause, does not count toward the next tick.
    pub fn take_outgoing(&mut self, ledger: &Ledger) -> Vec<Letter> {
        if !self.outbox.is_empty() {
            [&RELIABLE_MESSAGES, &UNRELIABLE_MESSAGES].into_iter().for_each(|it| ledger.clear(it));
        }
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
