//! Messages between a mod's instances on the two sides.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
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

#[derive(Clone, Deserialize, Serialize)]
pub struct Message {
    mod_id: String,
    name: String,
    #[serde(with = "serde_bytes")]
    data: Vec<u8>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Messages {
    outbox: Vec<Message>,
    pub inbox: Vec<Message>,
    /// By mod, and whether they were reliable.
    #[serde(skip)]
    spent: BTreeMap<(ModIndex, bool), usize>,
}

impl Messages {
    pub fn send(
        &mut self,
        call: &mut Call<'_>,
        name: &str,
        data: &[u8],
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
            self.outbox.push(Message { mod_id, name, data: data.to_vec() });
        } else if is_reliable {
            let message =
                format!("a mod sends at most {} KiB of reliable messages a tick", in_all >> 10);
            return Err(ErrorKind::Quota.because(message));
        }
        Ok(())
    }

    pub fn take_outgoing(&mut self) -> Vec<Message> {
        self.spent.clear();
        std::mem::take(&mut self.outbox)
    }
}

impl World {
    pub(crate) fn deliver_messages<G: HasWorld>(game: &mut G, mods: &mut Host<G>) {
        for Message { mod_id, name, data } in std::mem::take(&mut game.world().messages.inbox) {
            let sender = game.world().avatar().filter(|_| mods.side() == Side::Server);
            if let Some(target) = mods.find(&mod_id) {
                mods.call(game, target, &MessageReceived { name, data, sender });
            }
        }
    }
}
