//! Which mod pays for the work that an object causes: the one that spawned it, or whose level or
//! patch has added it. For an object of the game's own, it is the mod whose patch has given it work to do.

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
        let of_level = self.level().and_then(|path| self.roster.owner_of(path));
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
            provenance.supplier.or(self.of_level).filter(|_| !is_fixture())
        })
    }
}
