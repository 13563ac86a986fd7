//! Bringing one object in line with its files, aspect by aspect.

use serde_json::{Map, Value as Json};
use towbar::catalog::text::fold;

use super::design::Pattern;
use super::objects::Following;
use super::{Aspect, Design, Parked, Played};
use crate::changes::{Change, Mover};
use crate::components::TRANSFORM;
use crate::fields::{Links, Reading, Row, Value};
use crate::objects::{Frame, Identity};
use crate::signals::CONNECTIONS;
use crate::{Object, World};

/// One object: as it is, as its files would have it, and what play has decided.
struct Follower<'a> {
    object: Object,
    own: &'a Design,
    given: &'a Design,
    played: &'a Played,
}

impl World {
    pub(super) fn follow_object<G: 'static>(
        &mut self,
        following: &mut Following<'_, G>,
        pattern: &mut Pattern,
        place: usize,
        object: Object,
    ) {
        let Some(own) = self.design_of(object) else { return };
        let given = self.design_in(pattern, place, &own);
        if following.has_unseen_files {
            self.credit_to_files(object, &own, &given);
        }
        let Some(mut played) = self.provenance(object).map(|it| it.played.clone()) else { return };
        // What the copy of a missing file cannot give stays as it is.
        played.0.extend(pattern.template.nodes[place].played.0.iter().cloned());
        let supplier = pattern.template.nodes[place].supplier;
        self.provenance_mut(object).into_iter().for_each(|own| own.supplier = supplier);
        let follower = Follower { object, own: &own, given: &given, played: &played };
        self.follow_place(&follower, &pattern.template.nodes[place].rows[&TRANSFORM]);
        self.follow_lists(&follower);
        // The game has defined each of its own components after those that it requires.
        for (table, row) in &given.rows {
            self.follow_component(following, &follower, *table, row);
        }
        for (table, row) in own.rows.iter().rev().filter(|it| given.row(it.0).is_none()) {
            self.lose_component(following, &follower, *table, row);
        }
        if let Some(wanted) = &pattern.identities[place] {
            self.follow_foreign(object, &played, wanted);
        }
    }

    fn follow_place(&mut self, &Follower { object, own, given, played }: &Follower<'_>, row: &Row) {
        if own.name != given.name && !played.has(&Aspect::Name) {
            self.objects.rename(object, given.name.clone());
        }
        let Some((frame, wanted)) = own.frame.zip(given.frame) else { return };
        if played.has(&Aspect::Parent) || self.objects.check_parent(object, given.parent).is_err() {
            return;
        }
        // Where play has put it stays the same place in the world, whatever it belongs to.
        let frame = match self.objects.frame(object).filter(|_| own.parent != given.parent) {
            Some(world) => (given.parent.and_then(|it| self.objects.frame(it)))
                .map_or(world, |parent| parent.to(&world)),
            None => frame,
        };
        let source = |field: &str| {
            let is_played =
                played.fields("transform").any(|path| path.first().is_some_and(|it| it == field));
            if is_played { frame } else { wanted }
        };
        let wanted = Frame {
            position: source("position").position,
            rotation: source("rotation").rotation,
            scale: source("scale").scale,
        };
        if own.parent != given.parent {
            self.objects.link(object, given.parent);
            self.objects.regroup(object);
        }
        if wanted.rotation != frame.rotation {
            // So that its angles read as the file has them.
            self.components.store(&mut self.objects.log, TRANSFORM, object, Some(row.clone()));
        }
        if wanted != frame || own.parent != given.parent {
            self.objects.move_locally(object, wanted, Mover::Teleport);
            self.simulation().follow_changes();
        }
    }

    fn follow_lists(&mut self, &Follower { object, own, given, played }: &Follower<'_>) {
        for class in own.classes.iter().chain(&given.classes) {
            if !played.has(&Aspect::Class(class.clone())) {
                self.set_class(object, class, given.classes.contains(class)).ok();
            }
        }
        let is_played =
            |it: &&crate::objects::Connection| played.has(&Aspect::Connection((*it).clone()));
        let staying =
            own.connections.iter().filter(|it| is_played(it) || given.connections.contains(it));
        let new =
            given.connections.iter().filter(|it| !is_played(it) && !own.connections.contains(it));
        let connections = staying.chain(new).take(CONNECTIONS).cloned().collect();
        if let Some(identity) = self.objects.identity_mut(object) {
            identity.connections = connections;
        }
    }

    fn follow_component<G: 'static>(
        &mut self,
        following: &mut Following<'_, G>,
        &Follower { object, own, played, .. }: &Follower<'_>,
        table: usize,
        given: &Row,
    ) {
        let schema = self.components[table].schema.clone();
        let name = fold(&schema.name);
        let parked = self
            .provenance_mut(object)
            .and_then(|own| own.parked.extract_if(.., |parked| parked.component == name).last());
        if played.has_component(&name) {
            return;
        }
        self.life.keep(table, object);
        let Some(earlier) = own.row(table).cloned().or_else(|| self.row(table, object)) else {
            let mut reading = Reading::new(self, None, &name, Links::Now(Some(object)));
            let kept = parked.map(|parked| reading.salvage(&schema, &parked.fields));
            let row =
                kept.map_or_else(|| given.clone(), |kept| played.merge(&schema, &kept, given));
            // Play may have taken away a component that this one requires.
            return drop(self.add_row(table, object, row));
        };
        let row = played.merge(&schema, &earlier, given);
        if row != earlier && Value::check_size(&row).is_ok() {
            self.spare_script(following.mods, table, object);
            // The new values may not go together with those that play has set.
            if self.write_row(table, object, row.clone()).is_ok() {
                self.tell_new_starting_values(table, object, [&earlier, &row, given]);
            }
        }
    }

    fn lose_component<G: 'static>(
        &mut self,
        following: &mut Following<'_, G>,
        &Follower { object, played, .. }: &Follower<'_>,
        table: usize,
        row: &Row,
    ) {
        let schema = self.components[table].schema.clone();
        let component = fold(&schema.name);
        // The fields of a mod that is away wait for it, whatever its files said.
        let waits = self.components[table].is_unattended();
        if waits || played.has_component(&component) || self.needed_by(table, object).is_some() {
            return;
        }
        self.spare_script(following.mods, table, object);
        self.life.remove_later(table, object);
        let is_played =
            |name: &String| played.fields(&component).any(|path| path.first() == Some(name));
        let fields = schema.members.iter().zip(&**row).filter(|it| is_played(&it.0.name));
        let fields = fields.map(|(it, value)| (it.name.clone(), self.value_json(&it.ty, value)));
        let (fields, left_with) = (Map::from_iter(fields).into(), following.left_with.clone());
        if let Some(own) = self.provenance_mut(object) {
            own.parked.push(Parked { component, fields, left_with });
        }
    }

    /// The components that are not defined on the server, which a client may have.
    fn follow_foreign(&mut self, object: Object, played: &Played, wanted: &Identity) {
        let Some(identity) = self.objects.identity_mut(object) else { return };
        identity.blueprint.clone_from(&wanted.blueprint);
        let own = identity.foreign.clone();
        let only_wanted = wanted.foreign.iter().filter(|it| own.iter().all(|own| own.0 != it.0));
        for (component, _) in own.iter().chain(only_wanted) {
            let [old, new] = [&own, &wanted.foreign].map(|all| {
                all.iter().find(|it| it.0 == *component).map_or(&Json::Null, |it| &it.1)
            });
            let table = self.components.get_even_if_retired(component);
            let has_row = table.is_some_and(|it| self.components[it].rows.contains(object));
            if old != new && !has_row && played.of_component(component).is_empty() {
                self.keep_foreign(object, component.clone(), new.clone());
                self.objects.log.note_change(|| Change::refiled(object, component, old, new));
            }
        }
    }

    /// Keeps what play has changed in step with the fields that a migration has renamed.
    pub(crate) fn migrate_provenance(&mut self, table: usize) {
        let schema = self.components[table].schema.clone();
        for object in Vec::from_iter(
            self.objects.all.iter().copied().filter(|_| !schema.migrations.is_empty()),
        ) {
            self.provenance_mut(object).into_iter().for_each(|own| own.played.migrate(&schema));
        }
    }
}
