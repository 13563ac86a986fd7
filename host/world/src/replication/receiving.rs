//! Taking in what the other side sent.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use towbar::{Host, Level, Result, Side};

use super::{Change, ToClient, ToServer, Wire};
use crate::components::TRANSFORM;
use crate::fields::Row;
use crate::objects::{Identity, Placement};
use crate::{HasWorld, Object, World, invalid};

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|cause| damaged(&cause))
}

fn damaged(cause: &dyn std::fmt::Display) -> towbar::Error {
    invalid(format!("the other side's bytes are damaged: {cause}"))
}

impl World {
    /// Takes in what the other side's [`take_outgoing`](Self::take_outgoing) gave.
    pub fn receive<G: HasWorld>(game: &mut G, mods: &mut Host<G>, bytes: &[u8]) -> Result {
        if mods.side() == Side::Server {
            let (input, messages) = decode::<ToServer>(bytes)?;
            game.world().messages.inbox.extend(messages);
            return game.world().input.receive(input);
        }
        let (changes, messages) = decode::<ToClient>(bytes)?;
        game.world().messages.inbox.extend(messages);
        if changes.iter().any(|change| matches!(change, Change::Unloading | Change::Level { .. })) {
            return mods.loading(|mods| Self::apply_all(game, mods, changes));
        }
        Self::apply_all(game, mods, changes)
    }

    fn apply_all<G: HasWorld>(game: &mut G, mods: &mut Host<G>, changes: Vec<Change>) -> Result {
        for change in changes {
            // What has gone must be out of the way of what takes its place.
            if game.world().life.has_removals()
                && matches!(change, Change::Made { .. } | Change::Added { .. })
            {
                Self::settle(game, mods);
            }
            match change {
                Change::Unloading => Self::warn_of_unloading(game, mods),
                change => game.world().apply(mods, change)?,
            }
        }
        Self::announce_level(game, mods);
        Ok(())
    }

    fn apply<G: 'static>(&mut self, mods: &mut Host<G>, change: Change) -> Result {
        match change {
            Change::Made { object, .. } if object <= self.objects.last_key => {
                return Err(damaged(&"an object is made twice"));
            }
            Change::Made { object, id, name, classes, frames } => {
                let classes = classes.into_iter().map(Arc::from).collect();
                let identity =
                    Identity { id: id.into(), name: name.into(), classes, ..Identity::default() };
                self.create(Object(object), identity, Placement::from_wire(frames)?);
                let defaults = self.components[TRANSFORM].schema.defaults.clone();
                self.attach_row(TRANSFORM, Object(object), defaults);
            }
            Change::Despawned { object } => self.doom(Object(object)),
            Change::Parent { object, parent } => {
                self.objects.check_parent(Object(object), parent.map(Object))?;
                self.link(Object(object), parent.map(Object));
            }
            Change::Class { object, class, is_member } => {
                self.set_class(Object(object), &class, is_member)?
            }
            Change::Dormant { object, is_dormant } => {
                self.set_dormant(mods, Object(object), is_dormant)
            }
            Change::Avatar { object } => self.set_avatar(Object(object)),
            Change::Moved { object, frames } => {
                self.objects.follow_server(Object(object), Placement::from_wire(frames)?)
            }
            Change::Added { object, component, fields } => {
                self.take_row(mods, Object(object), &component, fields)
            }
            Change::Foreign { object, component, json } => {
                let json = serde_json::from_str(&json).map_err(|cause| damaged(&cause))?;
                self.take_foreign(mods, Object(object), component, json);
            }
            Change::Removed { object, component } => {
                let table = self.components.get(&component).filter(|&table| table != TRANSFORM);
                table.into_iter().for_each(|table| self.life.remove_later(table, Object(object)));
            }
            Change::Fields { component, names, values } => {
                self.take_fields(mods, &component, &names, values)
            }
            Change::Actions(actions) => self.input.take_from_server(actions),
            Change::Level { path } => {
                self.scenes.level = Some(path);
                self.scenes.told.clear();
            }
            Change::Unloading => {}
        }
        Ok(())
    }

    /// The component's mod may have no instance on this side.
    fn take_row<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        object: Object,
        name: &str,
        fields: Vec<(String, Wire)>,
    ) {
        let Some(table) = self.components.get(name) else { return };
        let schema = self.components[table].schema.clone();
        let mut row = Row::from(&*schema.defaults);
        for (name, wire) in fields {
            let place = schema.members.iter().position(|member| member.name == name);
            self.take_value(mods, table, &mut row, place, wire);
        }
        let Some(earlier) = self.row(table, object) else {
            return self.attach_row(table, object, row);
        };
        self.life.keep(table, object);
        for (place, _) in
            schema.members.iter().enumerate().filter(|(_, member)| !member.is_replicated)
        {
            Arc::make_mut(&mut row)[place] = earlier[place].clone();
        }
        self.replace_row(table, object, row, &earlier);
    }

    fn take_fields<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        name: &str,
        names: &[String],
        values: Vec<(u64, u8, Wire)>,
    ) {
        let Some(table) = self.components.get(name) else { return };
        let members = &self.components[table].schema.members;
        let places =
            Vec::from_iter(names.iter().map(|name| members.iter().position(|it| it.name == *name)));
        for (object, place, wire) in values {
            let Some(earlier) = self.row(table, Object(object)) else { continue };
            let mut row = earlier.clone();
            self.take_value(
                mods,
                table,
                &mut row,
                places.get(usize::from(place)).copied().flatten(),
                wire,
            );
            self.replace_row(table, Object(object), row, &earlier);
        }
    }

    /// A mod can define a component differently on the two sides, and the game must go on.
    fn take_value<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        table: usize,
        row: &mut Row,
        place: Option<usize>,
        wire: Wire,
    ) {
        let Some((place, schema)) = place.zip(Some(self.components[table].schema.clone())) else {
            return;
        };
        match (self.read_wire(&schema.members[place], wire), self.components[table].owner()) {
            (Ok(value), _) => Arc::make_mut(row)[place] = value,
            (Err(why), Some(owner)) => mods.log_folded(
                owner,
                Level::Warn,
                &format!("the server's `{}` was refused: {why}", schema.name),
            ),
            // It names an object that has gone since.
            (Err(_), None) => {}
        }
    }
}
