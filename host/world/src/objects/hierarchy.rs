//! Parents and children.

use towbar::{Call, Result};

use super::{Objects, alive};
use crate::changes::{Change, Cue};
use crate::{Object, invalid};

/// For each member of a family that a call moves or changes.
const MEMBER_FUEL: u64 = 400;

/// How many objects may lie one below the other.
pub const DEPTH: usize = 64;

impl Objects {
    pub fn parent(&self, object: Object) -> Option<Object> {
        self.identity(object)?.parent
    }

    pub fn children(&self, object: Object) -> impl Iterator<Item = Object> + '_ {
        self.identity(object).into_iter().flat_map(|identity| &identity.children).copied()
    }

    /// The object, its parent, and so on.
    pub fn line(&self, object: Object) -> impl Iterator<Item = Object> + '_ {
        std::iter::successors(Some(object), |&object| self.parent(object))
    }

    /// The object and all below it, each after its parent.
    pub fn family(&self, object: Object) -> Vec<Object> {
        let (mut family, mut next) = (vec![object], 0);
        while let Some(&member) = family.get(next) {
            family.extend(self.children(member));
            next += 1;
        }
        family
    }

    fn height(&self, object: Object) -> usize {
        1 + self.children(object).map(|child| self.height(child)).max().unwrap_or(0)
    }

    pub fn path(&self, object: Object) -> String {
        let mut names =
            Vec::from_iter(self.line(object).filter_map(|it| Some(&*self.identity(it)?.name)));
        names.reverse();
        names.join("/")
    }

    pub fn check_parent(&self, object: Object, parent: Option<Object>) -> Result {
        let Some(parent) = parent else { return Ok(()) };
        alive(self.identity(parent))?;
        if self.line(parent).any(|ancestor| ancestor == object) {
            return Err(invalid("an object cannot lie below itself"));
        }
        if self.line(parent).count() + self.height(object) > DEPTH {
            return Err(invalid(format!("objects lie at most {DEPTH} deep")));
        }
        Ok(())
    }

    #[inline]
    pub fn charge_for_family(&self, call: &mut Call<'_>, object: Object) -> Result {
        match self.motion(object).is_some_and(|motion| motion.has_children) {
            true => call.charge(self.family(object).len() as u64 * MEMBER_FUEL),
            false => Ok(()),
        }
    }

    /// Call it once an object that was in the world has another parent.
    pub fn regroup(&mut self, object: Object) {
        self.family(object)
            .into_iter()
            .for_each(|member| self.log.note_cue(member, Cue::Regrouped));
    }

    /// Changes nothing but who belongs to whom.
    pub fn link(&mut self, object: Object, parent: Option<Object>) {
        let Some(identity) = self.identity_mut(object) else { return };
        let earlier = std::mem::replace(&mut identity.parent, parent);
        if let Some(name) = (!identity.is_dormant).then(|| identity.name.clone()) {
            self.directory.place(object, &name, parent);
        }
        if let Some(earlier) = earlier.and_then(|it| self.identity_mut(it)) {
            earlier.children.remove(&object);
        }
        if let Some(parent) = parent.and_then(|it| self.identity_mut(it)) {
            parent.children.insert(object);
        }
        [Some(object), earlier, parent]
            .into_iter()
            .flatten()
            .for_each(|it| self.arena.refresh_motion(it));
        self.log.note_change(|| Change::Parent { object: object.0, parent: parent.map(|it| it.0) });
    }
}
