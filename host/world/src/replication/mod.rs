//! The bytes between the sides: the server's changes one way, and a player's input the other.

mod batches;
mod fields;
mod moves;
mod receiving;
mod refiled;
mod sending;
mod unsent;
mod values;
mod whole_state;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use towbar::Side;
use towbar::replication::{Player, Unsettled};

use crate::components::TRANSFORM;
use crate::fields::Row;
use crate::messages::Message;
use crate::{Object, World, input};
use values::{FieldId, Wire};

/// An object's frame in the world, and its local one if that differs.
pub type Frames = ([f32; 10], Option<[f32; 10]>);

/// An object, a table and the place of a field. The first of `transform` stands for where it is.
type Key = (Object, usize, u8);

#[derive(Default)]
pub struct Replication {
    unsent: unsent::Unsent,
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

#[derive(Deserialize, Serialize)]
pub enum Change {
    Made {
        object: u64,
        id: String,
        name: String,
        classes: Vec<String>,
        frames: Frames,
    },
    Despawned {
        object: u64,
    },
    Parent {
        object: u64,
        parent: Option<u64>,
    },
    Class {
        object: u64,
        class: String,
        is_member: bool,
    },
    Dormant {
        object: u64,
        is_dormant: bool,
    },
    /// A [batch](batches) of [moves].
    Moves(Wire),
    /// With the fields that differ from their defaults.
    Added {
        object: u64,
        component: String,
        fields: Vec<(FieldId, Wire)>,
    },
    /// A component that the server does not know, as its files gave it.
    Foreign {
        object: u64,
        component: String,
        json: String,
    },
    Removed {
        object: u64,
        component: String,
    },
    /// What some fields now hold. `values` is a [batch](batches), with the size and the encoding of
    /// each field for each object.
    Fields {
        component: String,
        fields: Vec<FieldId>,
        values: Wire,
    },
    Actions(Vec<(String, Vec<String>)>),
    Unloading,
    Level {
        path: String,
    },
    /// Each with a name and an avatar.
    Players(Vec<(Player, String, Option<Object>)>),
    /// Which of them this client's is.
    You(Player),
    Message(Message),
    Named {
        object: u64,
        name: String,
    },
    /// The JSON that the files gave for some of a component's fields, and what they give now.
    Refiled {
        object: u64,
        component: String,
        both: [String; 2],
    },
}

/// Input that has not changed may be left out.
type ToServer = (Option<input::State>, Vec<Message>);

impl Change {
    pub fn foreign(object: Object, component: &str, json: &serde_json::Value) -> Self {
        Self::Foreign { object: object.0, component: component.into(), json: json.to_string() }
    }
}

impl World {
    pub(crate) fn tell(&mut self, change: impl FnOnce() -> Change) {
        if self.side == Side::Server {
            self.replication.unsent.push(&change());
        }
    }

    pub(crate) fn tell_row(&mut self, table: usize, object: Object, row: &Row) {
        if self.side == Side::Server && table != TRANSFORM {
            let added = self.added(table, object, row);
            self.replication.unsent.push(&added);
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
