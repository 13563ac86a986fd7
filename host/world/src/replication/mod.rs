//! The bytes between the sides: the server's changes one way, and the player's input the other.

mod receiving;
mod values;

use serde::{Deserialize, Serialize};
use towbar::Side;

use crate::components::TRANSFORM;
use crate::fields::Row;
use crate::messages::Message;
use crate::objects::Placement;
use crate::{Object, World, input};
use values::Wire;

/// An object's frame in the world, and its local one if that differs.
pub type Frames = ([f32; 10], Option<[f32; 10]>);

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
    Avatar {
        object: u64,
    },
    Moved {
        object: u64,
        frames: Frames,
    },
    /// With the fields that differ from their defaults.
    Added {
        object: u64,
        component: String,
        fields: Vec<(String, Wire)>,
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
    /// Each value is an object, a place in `names`, and what that field now holds.
    Fields {
        component: String,
        names: Vec<String>,
        values: Vec<(u64, u8, Wire)>,
    },
    Actions(Vec<(String, Vec<String>)>),
    Unloading,
    Level {
        path: String,
    },
}

type ToClient = (Vec<Change>, Vec<Message>);
type ToServer = (input::State, Vec<Message>);

impl World {
    /// What the other side must be told at the end of a tick. From the server, that is only
    /// what has changed.
    pub fn take_outgoing(&mut self) -> Vec<u8> {
        let messages = self.messages.take_outgoing();
        let encoded = match self.side {
            Side::Server => postcard::to_stdvec::<ToClient>(&(self.take_changes(), messages)),
            Side::Client => postcard::to_stdvec::<ToServer>(&(self.input.outgoing(), messages)),
        };
        encoded.unwrap_or_default()
    }

    pub(crate) fn tell(&mut self, change: impl FnOnce() -> Change) {
        self.unsent.extend((self.side == Side::Server).then(change));
    }

    pub(crate) fn tell_row(&mut self, table: usize, object: Object, row: &Row) {
        if self.side == Side::Server && table != TRANSFORM {
            let schema = &self.components[table].schema;
            let all = schema.members.iter().zip(row.iter().zip(&*schema.defaults));
            let differing = all.filter(|(member, (value, default))| {
                value != default && (member.is_replicated || !member.is_read_only)
            });
            let fields =
                differing.map(|(it, (value, _))| (it.name.clone(), self.to_wire(&it.ty, value)));
            let (component, fields) = (schema.name.clone(), fields.collect());
            self.unsent.push(Change::Added { object: object.0, component, fields });
        }
    }

    fn take_changes(&mut self) -> Vec<Change> {
        let mut changes = std::mem::take(&mut self.unsent);
        for object in std::mem::take(&mut self.objects.moved) {
            if let Some(placement) = self.objects.part_mut::<Placement>(object) {
                placement.is_listed = false;
                changes.push(Change::Moved { object: object.0, frames: placement.to_wire() });
            }
        }
        for table in 0..self.components.all.len() {
            let changed = std::mem::take(&mut self.components[table].changed);
            let (table, mut values) = (&self.components[table], Vec::new());
            for (object, mask) in changed {
                let fields = table.schema.members.iter().zip(&*table.rows[&object]).zip(0..);
                let sent = fields.filter(|(_, place)| mask >> place & 1 == 1);
                values.extend(
                    sent.map(|((it, value), place)| (object.0, place, self.to_wire(&it.ty, value))),
                );
            }
            if !values.is_empty() {
                let names = table.schema.members.iter().map(|member| member.name.clone()).collect();
                changes.push(Change::Fields {
                    component: table.schema.name.clone(),
                    names,
                    values,
                });
            }
        }
        changes
    }
}
