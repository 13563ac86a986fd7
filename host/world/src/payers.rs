//! Which mod pays for the work that an object causes: the one that spawned it, or that supplied its
//! level. In a level of the game's own, it is the mod whose patch has added the object, or its physics or script.

use towbar::ModIndex;

use crate::objects::Objects;
use crate::{Object, World};

/// What is the same for all objects.
pub struct Payers {
    of_level: Option<ModIndex>,
    /// The game puts these in every level, whoever supplied it.
    fixtures: Vec<Object>,
}

impl World {
    pub(crate) fn payers(&self) -> Payers {
        let file = self.level().and_then(|path| self.roster.resource(path).ok());
        let of_level = file.and_then(|file| Some(self.roster.get(file.owner()?)?.index));
        Payers { of_level, fixtures: self.fixture_objects() }
    }
}

impl Payers {
    /// None is the game.
    pub fn of(&self, objects: &Objects, object: Object) -> Option<ModIndex> {
        let identity = objects.identity(object)?;
        identity.owner.or_else(|| {
            let provenance = identity.provenance.as_ref().filter(|it| it.is_of_level())?;
            let is_fixture = || objects.line(object).any(|it| self.fixtures.contains(&it));
            self.of_level.or(provenance.supplier).filter(|_| !is_fixture())
        })
    }
}
