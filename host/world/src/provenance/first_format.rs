//! A save of format 1 does not say where its values came from. So its objects are compared with the
//! files that it was made with, and what differs is taken for play.

use std::collections::BTreeSet;
use std::sync::Arc;

use towbar::catalog::Resources;
use towbar::catalog::text::fold;
use towbar::{Host, Side};

use super::design::Pattern;
use super::{Aspect, Design, LEVEL, Played, Provenance, Source};
use crate::fields::{Links, Reading};
use crate::roster::Roster;
use crate::{Object, World};

impl World {
    /// Call it while the tables have the layouts of the save.
    pub(crate) fn recover_provenance<G: 'static>(&mut self, mods: &Host<G>) {
        if !std::mem::take(&mut self.sources.is_unknown) || self.side != Side::Server {
            return;
        }
        let files = mods.files_of_save();
        self.with_files(files.of_its_mods, Self::place_every_object);
        // What a patch had set stayed when its mod went.
        if let Some(with_dormant) = files.with_dormant_mods {
            self.with_files(with_dormant, |world| {
                for (root, placed) in world.placed_in_order() {
                    let Some(mut pattern) = world.pattern(&root, &placed.source) else { continue };
                    for (object, own, given) in world.compared(&mut pattern) {
                        world.credit_to_files(object, &own, &given);
                    }
                }
            });
        }
        self.sources.shed.clear();
        self.sources.mods = files.ids.iter().map(|id| fold(id)).collect();
        self.sources.unseen = files.lacking.iter().map(|id| fold(id)).collect();
        self.rebase();
    }

    fn with_files(&mut self, resources: Arc<Resources>, work: impl FnOnce(&mut Self)) {
        let assets = self.assets.clone();
        self.roster = Roster::of_files(resources);
        // An object whose blueprint is broken is left out, and the rest go on.
        self.read_blueprints().ok();
        work(self);
        self.assets = assets;
        self.scenes.forget_templates();
    }

    fn place_every_object(&mut self) {
        self.place_again(LEVEL.into(), Source::Level);
        for object in Vec::from_iter(self.objects.all.iter().copied()) {
            let identity = self.objects.identity(object).filter(|it| it.provenance.is_none());
            if let Some((id, blueprint)) =
                identity.and_then(|it| Some((it.id.clone(), it.blueprint.clone()?)))
            {
                self.place_again(id, Source::Blueprint(blueprint));
            }
        }
    }

    fn place_again(&mut self, root: Arc<str>, source: Source) {
        let Some(mut pattern) = self.pattern(&root, &source) else { return };
        let ids = pattern.identities.iter().flatten().map(|it| it.id.clone());
        let gone = BTreeSet::from_iter(ids.filter(|id| self.objects.with_id(id).is_none()));
        self.sources.place(&root, source).gone = gone;
        for (object, own, given) in self.compared(&mut pattern) {
            let mut played = self.differences(&own, &given);
            for (table, row) in given.rows.iter().filter(|it| own.row(it.0).is_some()) {
                self.components.remember_as_told(*table, object, row.clone());
            }
            let Some(identity) = self.objects.identity_mut(object) else { continue };
            played.0.extend(
                self.sources.shed.remove(&object).into_iter().flatten().map(Aspect::Component),
            );
            identity.provenance.get_or_insert(Provenance::new(root.clone(), played, own));
        }
        for wanted in pattern.identities.iter().flatten() {
            let object = self.objects.with_id(&wanted.id);
            let Some(own) = object.and_then(|it| self.objects.identity_mut(it)) else { continue };
            let given_by_play = own.foreign.iter().filter(|it| !wanted.foreign.contains(it));
            let aspects = Vec::from_iter(given_by_play.map(|it| Aspect::Component(it.0.clone())));
            own.provenance.iter_mut().for_each(|it| it.played.0.extend(aspects.clone()));
        }
    }

    /// Each object of a pattern, as it is and as the files give it. No mod has defined its
    /// components yet, so those are read by the layouts of the save.
    fn compared(&mut self, pattern: &mut Pattern) -> Vec<(Object, Design, Design)> {
        let mut all = Vec::new();
        for place in 0..pattern.identities.len() {
            let object =
                pattern.identities[place].as_ref().and_then(|it| self.objects.with_id(&it.id));
            let Some((object, own)) = object.and_then(|it| Some((it, self.design_of(it)?))) else {
                continue;
            };
            let mut given = self.design_in(pattern, place, &own);
            for (component, json) in &pattern.template.nodes[place].foreign {
                let waits =
                    self.objects.identity(object).is_some_and(|it| it.has_foreign(component));
                let Some(table) = self.components.get(component).filter(|_| !waits) else {
                    continue;
                };
                let schema = self.components[table].schema.clone();
                let mut reading = Reading::new(self, None, component, Links::Around(object));
                given.rows.push((table, reading.salvage(&schema, json)));
            }
            all.push((object, own, given));
        }
        all
    }

    /// What passed for play, and is just as these files give it, came from them.
    pub(super) fn credit_to_files(&mut self, object: Object, own: &Design, given: &Design) {
        let Some(Provenance { played, .. }) = self.provenance(object) else { return };
        let is_in = |design: &Design, name: &str| {
            design.rows.iter().any(|row| fold(&self.components[row.0].schema.name) == name)
        };
        // They say nothing of a component that only one of the two has.
        let is_open = |name: &str| name != "transform" && !(is_in(own, name) && is_in(given, name));
        let open = played.0.iter().filter(|it| it.component().is_some_and(is_open)).cloned();
        let was_played = |it: &Aspect| {
            played.has(it) || it.component().is_some_and(|it| played.has_component(it))
        };
        let differing = self.differences(own, given).0.into_iter().filter(was_played);
        let played = Played(differing.chain(open).collect());
        if let Some(own) = self.provenance_mut(object) {
            own.played = played;
        }
    }
}
