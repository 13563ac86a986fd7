//! Parents and children.

use towbar::Result;

use super::{Mover, Objects, alive};
use crate::replication::Change;
use crate::{Object, World, invalid};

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
}

impl World {
    /// The object that another belongs to.
    pub fn parent(&self, object: Object) -> Option<Object> {
        self.objects.parent(object)
    }

    /// An object and all that lies below it.
    pub fn family(&self, object: Object) -> Vec<Object> {
        self.objects.family(object)
    }

    /// Gives an object another parent, or none. It stays where it is in the world.
    pub fn set_parent(&mut self, object: Object, parent: Option<Object>) -> Result {
        self.require_server("changes a parent")?;
        [Some(object), parent].into_iter().flatten().try_for_each(|it| self.require_staying(it))?;
        self.objects.check_parent(object, parent)?;
        let world = alive(self.objects.placement(object))?.world;
        self.link(object, parent);
        self.move_to(object, world, Mover::Hand);
        self.objects.family(object).into_iter().for_each(|member| self.rebuild_physics(member));
        Ok(())
    }

    /// Changes nothing but who belongs to whom.
    pub(crate) fn link(&mut self, object: Object, parent: Option<Object>) {
        let Some(identity) = self.objects.identity_mut(object) else { return };
        let earlier = std::mem::replace(&mut identity.parent, parent);
        if let Some(name) = (!identity.is_dormant).then(|| identity.name.clone()) {
            self.objects.directory.move_below(object, &name, [earlier, parent]);
        }
        if let Some(earlier) = earlier.and_then(|it| self.objects.identity_mut(it)) {
            earlier.children.remove(&object);
        }
        if let Some(parent) = parent.and_then(|it| self.objects.identity_mut(it)) {
            parent.children.insert(object);
        }
        self.tell(|| Change::Parent { object: object.0, parent: parent.map(|it| it.0) });
    }
}
