//! The bytes between the sides: the server's changes one way, and the player's input the other.

use bevy_ecs::component::Component;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use towbar::{ErrorKind, Host, Result, Side};

use crate::components::Value;
use crate::objects::Placement;
use crate::{Object, Transform, World};

#[derive(Deserialize, Serialize)]
pub enum Change {
    Spawn { id: u64, name: String, blueprint: String, transform: [f32; 10] },
    Despawn { id: u64 },
    Dormant { id: u64 },
    Awake { id: u64 },
    Avatar { id: u64 },
    Move { id: u64, transform: [f32; 10] },
    Field { id: u64, component: String, field: String, value: Value },
}

/// Where the clients believe an object to be.
#[derive(Component)]
pub struct SentTransform(pub Transform);

impl World {
    /// What the other side must be told at the end of a tick. From the server, that is only
    /// what has changed.
    pub fn take_outgoing(&mut self) -> Vec<u8> {
        let encoded = match self.side {
            Side::Server => postcard::to_stdvec(&self.take_changes()),
            Side::Client => postcard::to_stdvec(&self.input.held().collect::<Vec<_>>()),
        };
        encoded.unwrap_or_default()
    }

    /// Takes in what the other side's [`take_outgoing`](Self::take_outgoing) gave.
    pub fn receive<G: 'static>(&mut self, mods: &mut Host<G>, bytes: &[u8]) -> Result {
        match self.side {
            Side::Server => self.hold(&decode::<Vec<String>>(bytes)?),
            Side::Client => {
                decode::<Vec<Change>>(bytes)?.into_iter().try_for_each(|it| self.apply(mods, it))
            }
        }
    }

    fn take_changes(&mut self) -> Vec<Change> {
        let mut changes = std::mem::take(&mut self.unsent);
        let mut placed = self.ecs.query::<(&Placement, &mut SentTransform)>();
        for (&Object(id), &entity) in &self.entities {
            if let Ok((&Placement(now), mut sent)) = placed.get_mut(&mut self.ecs, entity)
                && std::mem::replace(&mut sent.0, now) != now
            {
                changes.push(Change::Move { id, transform: now.to_array() });
            }
        }
        for table in &mut self.components.0 {
            for (object, index) in std::mem::take(&mut table.changed) {
                let Some(row) = table.rows.get(&object) else { continue };
                let (component, field) = (table.name.clone(), table.fields[index].name.clone());
                changes.push(Change::Field {
                    id: object.0,
                    component,
                    field,
                    value: row[index].clone(),
                });
            }
        }
        changes
    }

    fn apply<G: 'static>(&mut self, mods: &mut Host<G>, change: Change) -> Result {
        match change {
            Change::Spawn { id, name, blueprint, transform } => {
                // A client-side fault may have taken the blueprint away. The object is still there.
                let prototype = match self.blueprints.get(&blueprint) {
                    Some(found) => found.clone(),
                    None => crate::blueprints::Prototype::bare(blueprint).into(),
                };
                self.create(Object(id), &prototype, &name, Transform::from_array(transform));
            }
            Change::Despawn { id } => {
                self.destroy(Object(id));
                mods.retire(Object(id));
            }
            Change::Dormant { id } => {
                self.make_dormant(Object(id));
                mods.retire(Object(id));
            }
            Change::Awake { id } => self.wake(Object(id)),
            Change::Avatar { id } => self.input.avatar = Some(Object(id)),
            Change::Move { id, transform } => {
                self.insert_part(Object(id), Placement(Transform::from_array(transform)))
            }
            Change::Field { id, component, field, value } => {
                self.apply_field(Object(id), &component, &field, value)?
            }
        }
        Ok(())
    }

    fn apply_field(
        &mut self,
        object: Object,
        component: &str,
        field: &str,
        value: Value,
    ) -> Result {
        // The mod may have no instance on this side.
        let Some(table) = self.components.find(component).map(|it| &mut self.components.0[it])
        else {
            return Ok(());
        };
        let index = table.fields.iter().position(|known| known.name == field);
        if let (Some(row), Some(index)) = (table.rows.get_mut(&object), index)
            && row[index].has_type_of(&value)
        {
            value
                .check()
                .map_err(|why| ErrorKind::InvalidArgument.because(format!("`{field}` {why}")))?;
            row[index] = value;
        }
        Ok(())
    }
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|cause| {
        ErrorKind::InvalidArgument.because(format!("the other side's bytes are damaged: {cause}"))
    })
}
