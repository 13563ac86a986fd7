//! Provenance in a save. It holds what play has changed, and not the values that the files gave.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Design, Provenance, Sources};
use crate::components::TRANSFORM;
use crate::{Object, World};

#[derive(Deserialize, Serialize)]
pub struct SavedProvenance {
    sources: Sources,
    objects: Vec<(Object, Provenance)>,
    /// Each of these has the same as the nearest older one among `objects`.
    #[serde(default)]
    alike: Vec<Object>,
}

/// That of a save of format 1.
impl Default for SavedProvenance {
    fn default() -> Self {
        let sources = Sources { is_unknown: true, ..Sources::default() };
        Self { sources, objects: Vec::new(), alike: Vec::new() }
    }
}

/// Each with its table and its place.
type Fields = Vec<(usize, usize)>;

impl World {
    /// Play mostly treats a level's neighbouring objects alike, so what it has changed is worked out once for a run of them.
    pub(crate) fn saved_provenance(&self) -> SavedProvenance {
        let (mut objects, mut alike) = (Vec::new(), Vec::new());
        let (mut last, mut fields): (Option<(&Provenance, Fields)>, _) = (None, Fields::new());
        for &object in &self.objects.all {
            let Some(own) = self.provenance(object) else { continue };
            let is_plain = own.parked.is_empty()
                && !own.played.is_full()
                && own.withdrawn.is_none()
                && self.list_changed_fields(object, &own.given, &mut fields).is_some();
            let is_like = |(last, its_fields): &(&Provenance, Fields)| {
                last.root == own.root && last.played.0 == own.played.0 && *its_fields == fields
            };
            if is_plain && last.as_ref().is_some_and(is_like) {
                alike.push(object);
                continue;
            }
            last = is_plain.then(|| (own, fields.clone()));
            let (root, parked, withdrawn) =
                (own.root.clone(), own.parked.clone(), own.withdrawn.clone());
            let played = self.played(object).unwrap_or_default();
            objects.push((
                object,
                Provenance { root, played, parked, withdrawn, ..Provenance::default() },
            ));
        }
        SavedProvenance { sources: self.sources.clone(), objects, alike }
    }

    /// None unless the object differs from `given` only in its place and in whole fields.
    fn list_changed_fields(
        &self,
        object: Object,
        given: &Design,
        fields: &mut Fields,
    ) -> Option<()> {
        let (own, frame, first) =
            (self.objects.identity(object)?, self.objects.placement(object)?.local, given.frame?);
        let is_same = (&own.name, own.parent, &own.classes, &own.connections)
            == (&given.name, given.parent, &given.classes, &given.connections)
            && own.tables.iter().skip(1).eq(given.rows.iter().map(|(table, _)| table))
            && own.tables.iter().all(|&table| !self.life.is_leaving(table, object));
        let moved = [
            frame.position != first.position,
            frame.rotation != first.rotation,
            frame.scale != first.scale,
        ];
        fields.clear();
        fields
            .extend((0..moved.len()).filter(|&place| moved[place]).map(|place| (TRANSFORM, place)));
        for (table, row) in is_same.then_some(&given.rows)? {
            let mut differs = |place| fields.push((*table, place));
            match self.components[*table].hooks().and_then(|hooks| hooks.refresh) {
                None => self.components[*table].rows.for_each_difference(object, row, differs),
                Some(_) => {
                    let now = self.row(*table, object)?;
                    (0..row.len()).filter(|&place| now[place] != row[place]).for_each(&mut differs);
                }
            }
        }
        // Which members of a group have changed may differ between two objects.
        let is_group = |&(table, place): &(usize, usize)| {
            self.components[table].schema.members[place].ty.is_group()
        };
        (!fields.iter().any(is_group)).then_some(())
    }

    /// All else has been restored. `shed` is from a save of format 1.
    pub(crate) fn restore_provenance(
        &mut self,
        SavedProvenance { mut sources, objects, alike }: SavedProvenance,
        shed: BTreeMap<Object, BTreeSet<String>>,
    ) {
        sources.shed.extend(shed);
        self.sources = sources;
        let model = |&object: &Object| {
            let (_, model) = objects[..objects.partition_point(|it| it.0 < object)].last()?;
            Some((object, model.clone()))
        };
        for (object, provenance) in
            Vec::from_iter(alike.iter().filter_map(model)).into_iter().chain(objects)
        {
            if let Some(identity) = self.objects.identity_mut(object) {
                identity.provenance = Some(provenance.into());
            }
        }
        self.rebase();
    }
}
