//! Following the files as a whole: objects that they have gained are made, and those that they
//! have lost lie dormant.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use towbar::catalog::text::fold;
use towbar::{Host, Side};

use super::design::Pattern;
use super::{Design, LeftWith, Placed, Played, Provenance};
use crate::components::TRANSFORM;
use crate::objects::{Identity, Placement};
use crate::{Object, World};

/// One change of mods.
pub struct Following<'a, G> {
    pub mods: &'a mut Host<G>,
    pub left_with: LeftWith,
    /// Whether files have come that a save of format 1 had followed.
    pub has_unseen_files: bool,
}

impl World {
    /// Brings every object in line with its files, but for what play has decided.
    pub(crate) fn follow_files<G: 'static>(&mut self, mods: &mut Host<G>) {
        if self.side != Side::Server {
            return;
        }
        let with_files = mods.mods().filter(|&(index, id)| {
            mods.prepared_mod(index).files().is_some() && !self.roster.excluded.contains_key(id)
        });
        let now = BTreeSet::from_iter(with_files.map(|(_, id)| fold(id)));
        let left_with = self.sources.mods.difference(&now).cloned().collect();
        let has_unseen_files =
            self.sources.unseen.extract_if(.., |id| now.contains(id)).count() > 0;
        self.sources.mods = now;
        let mut following = Following { mods, left_with, has_unseen_files };
        let mut members = self.members_by_root();
        for (placed, pattern) in self.patterns() {
            let members = members.remove(&pattern.root).unwrap_or_default();
            self.follow_pattern(&mut following, pattern, &placed, members);
        }
        self.rebase();
    }

    /// What the files give for all that has been placed. Where a file is missing, its copy does.
    fn patterns(&mut self) -> Vec<(Placed, Pattern)> {
        let all = self.placed_in_order();
        let mut patterns = Vec::from_iter(all.iter().map(|it| self.pattern(&it.0, &it.1.source)));
        let is_whole =
            |it: &Option<Pattern>| it.as_ref().is_some_and(|it| self.stranded(it).is_empty());
        let lacking = Vec::from_iter((0..all.len()).filter(|&place| !is_whole(&patterns[place])));
        if !lacking.is_empty() {
            self.with_copies(|world| {
                for place in lacking {
                    let (root, Placed { source, .. }) = &all[place];
                    patterns[place] = world.pattern(root, source).or(patterns[place].take());
                }
            });
        }
        all.into_iter().zip(patterns).filter_map(|(it, pattern)| Some((it.1, pattern?))).collect()
    }

    /// The oldest first, and so the level before the rest.
    pub(super) fn placed_in_order(&self) -> Vec<(Arc<str>, Placed)> {
        let mut all = Vec::from_iter(self.sources.placed.clone());
        all.sort_by_cached_key(|(root, _)| self.objects.with_id(root));
        all
    }

    fn members_by_root(&self) -> BTreeMap<Arc<str>, BTreeSet<Object>> {
        let mut members = BTreeMap::<_, BTreeSet<_>>::new();
        for &object in self.objects.all.iter().filter(|&&it| self.require_staying(it).is_ok()) {
            if let Some(Provenance { root, .. }) = self.provenance(object) {
                members.entry(root.clone()).or_default().insert(object);
            }
        }
        members
    }

    fn follow_pattern<G: 'static>(
        &mut self,
        following: &mut Following<'_, G>,
        mut pattern: Pattern,
        placed: &Placed,
        mut members: BTreeSet<Object>,
    ) {
        let stranded = self.stranded(&pattern);
        let is_within = |id: &str, top: &Arc<str>| {
            id.strip_prefix(&**top).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let is_stranded = |id: &str| stranded.iter().any(|top| is_within(id, top));
        members.retain(|&object| !self.id(object).is_some_and(is_stranded));
        let (mut known, mut new) = (Vec::new(), Vec::new());
        for (place, identity) in pattern.identities.iter().enumerate() {
            let Some(Identity { id, .. }) = identity else { continue };
            let is_gone = |above: usize| {
                pattern.identities[above].as_ref().is_some_and(|it| placed.gone.contains(&it.id))
            };
            match self.objects.with_id(id) {
                Some(object) => known.extend(members.remove(&object).then_some((place, object))),
                None if is_stranded(id) || pattern.template.line(place).any(is_gone) => {}
                None => new.extend(self.make_bare(&pattern, place).map(|it| (place, it))),
            }
        }
        // Parents first, so that one is in its place before anything is put below it.
        let mut all = [&known[..], &new].concat();
        all.sort_by_cached_key(|&(place, _)| pattern.template.line(place).count());
        for (place, object) in all {
            self.follow_object(following, &mut pattern, place, object);
        }
        let come_back = known.iter().filter(|&&(_, object)| {
            self.objects.identity(object).is_some_and(Identity::is_withdrawn)
        });
        for (_, object) in Vec::from_iter(come_back.chain(&new).copied()) {
            self.set_withdrawn(following.mods, object, None);
        }
        for object in members {
            let holds_a_player =
                self.players.all_avatars().any(|it| self.objects.line(it).any(|it| it == object));
            if !holds_a_player && !self.objects.identity(object).is_some_and(Identity::is_withdrawn)
            {
                self.set_withdrawn(following.mods, object, Some(following.left_with.clone()));
            }
        }
    }

    /// The ids of the objects whose blueprint has gone with its mod, while another stands in for it.
    /// They stay as they are, with all their parts.
    fn stranded(&self, pattern: &Pattern) -> Vec<Arc<str>> {
        let is_stranded = |wanted: &&Identity| {
            let own = self.objects.with_id(&wanted.id).and_then(|it| self.objects.identity(it));
            let blueprint = own.and_then(|own| own.blueprint.as_deref());
            blueprint.is_some_and(|it| {
                Some(it) != wanted.blueprint.as_deref() && !self.has_blueprint(it)
            })
        };
        pattern.identities.iter().flatten().filter(is_stranded).map(|it| it.id.clone()).collect()
    }

    /// An object that has yet to follow its files for the first time.
    fn make_bare(&mut self, pattern: &Pattern, place: usize) -> Option<Object> {
        let (wanted, node) = (pattern.identities[place].as_ref()?, &pattern.template.nodes[place]);
        wanted
            .owner
            .map_or(Ok(()), |owner| self.ledger.require_room(owner, &crate::quotas::OBJECTS, 1))
            .ok()?;
        let identity = Identity {
            id: wanted.id.clone(),
            name: wanted.name.clone(),
            owner: wanted.owner,
            provenance: Some(Provenance::new(
                pattern.root.clone(),
                Played::default(),
                Design::default(),
            )),
            ..Identity::default()
        };
        let object = Object(self.objects.last_key + 1);
        self.objects.create(object, identity, Placement::new(node.frame(), node.frame()));
        self.attach_row(TRANSFORM, object, node.rows[&TRANSFORM].clone());
        Some(object)
    }

    fn set_withdrawn<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        object: Object,
        with: Option<LeftWith>,
    ) {
        self.provenance_mut(object).into_iter().for_each(|own| own.withdrawn.clone_from(&with));
        let is_dormant = self.has_reason_to_sleep(mods, object);
        if is_dormant == self.objects.is_awake(object) {
            self.set_dormant(mods, object, is_dormant);
        }
    }
}
