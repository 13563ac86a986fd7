//! One change as a client is told of it.

use serde::{Deserialize, Serialize};
use serde_bytes::{ByteBuf, Bytes};
use towbar::replication::Player;

use crate::Object;

/// An object's frame in the world, and its local one if that differs.
pub type Frames = ([f32; 10], Option<[f32; 10]>);

/// A field's name, and a number that tells its type from others.
pub type FieldId = (String, u16);

/// What a mod's instance on one side has sent to that on the other.
#[derive(Clone, Deserialize, Serialize)]
pub struct Message {
    pub mod_id: String,
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub data: Vec<u8>,
}

#[derive(Deserialize, Serialize)]
pub enum Change<'a> {
    Made {
        object: u64,
        id: &'a str,
        name: &'a str,
        classes: Vec<&'a str>,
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
        class: &'a str,
        is_member: bool,
    },
    Dormant {
        object: u64,
        is_dormant: bool,
    },
    /// A batch of moves.
    Moves(&'a Bytes),
    /// With the fields that differ from their defaults.
    Added {
        object: u64,
        component: &'a str,
        fields: Vec<(FieldId, ByteBuf)>,
    },
    /// A component that the server does not know, as its files gave it.
    Foreign {
        object: u64,
        component: String,
        json: String,
    },
    Removed {
        object: u64,
        component: &'a str,
    },
    /// What some fields now hold. `values` is a batch, with the size and the encoding of each field
    /// for each object.
    Fields {
        component: &'a str,
        fields: Vec<FieldId>,
        values: &'a Bytes,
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
        name: &'a str,
    },
    /// The JSON that the files gave for some of a component's fields, and what they give now.
    Refiled {
        object: u64,
        component: String,
        both: [String; 2],
    },
}

impl Change<'_> {
    pub fn foreign(object: Object, component: &str, json: &serde_json::Value) -> Self {
        Self::Foreign { object: object.0, component: component.into(), json: json.to_string() }
    }

    pub fn append_to(&self, bytes: &mut Vec<u8>) {
        *bytes = postcard::to_extend(self, std::mem::take(bytes)).unwrap_or_default();
    }
}
