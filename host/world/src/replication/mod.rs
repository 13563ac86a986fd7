//! The bytes between the sides: the server's changes one way, and a player's input the other.

mod batches;
mod fields;
mod moves;
mod receiving;
mod refiled;
mod sending;
mod values;
mod whole_state;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use towbar::Side;
use towbar::replication::Unsettled;

use crate::changes::Message;
use crate::components::TRANSFORM;
use crate::fields::Row;
use crate::{Object, World, input};

/// An object, a table and the place of a field. The first of `transform` stands for where it is.
type Key = (Object, usize, u8);

#[derive(Default)]
pub struct Replication {
    unsettled: Unsettled<Key>,
    /// On a client: the tick that each value which is not reliable is from.
    stamps: BTreeMap<Key, u64>,
    /// On a client: the input that it last sent over a network, and how many ticks ago.
    told_input: Option<(input::State, u32)>,
}

/// What a packet from the server starts with. Its changes follow, up to its end.
#[derive(Deserialize, Serialize)]
struct Header {
    /// How many ticks had ended. A link that loses nothing needs none.
    stamp: Option<u64>,
    /// Whether a level comes or goes in it.
    is_loading: bool,
}

/// Input that has not changed may be left out.
type ToServer = (Option<input::State>, Vec<Message>);

impl World {
    pub(crate) fn tell_row(&mut self, table: usize, object: Object, row: &Row) {
        if self.side == Side::Server && table != TRANSFORM {
            let schema = self.components[table].schema.clone();
            let added = self.added(&schema, table, object, row);
            self.objects.log.note_change(|| added);
        }
    }
}

impl Replication {
    pub fn forget(&mut self, object: Object) {
        let own = (object, 0, 0)..=(object, usize::MAX, u8::MAX);
        self.stamps.extract_if(own, |_, _| true).for_each(drop);
    }

    /// Whether a value with this stamp is as new as the one that is there.
    fn admits(&mut self, key: Key, stamp: Option<u64>) -> bool {
        stamp.is_none_or(|stamp| {
            let known = self.stamps.entry(key).or_default();
            *known = stamp.max(*known);
            *known == stamp
        })
    }
}
