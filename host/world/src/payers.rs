//! Which mod pays for the work that an object causes: the one that spawned it, or that supplied its level.

use towbar::ModIndex;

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
        Payers { of_level, fixtures: of_level.map(|_| self.fixture_objects()).unwrap_or_default() }
    }
}

impl Payers {
    /// None is the game.
    pub fn of(&self, world: &World, object: Object) -> Option<ModIndex> {
        let identity = world.objects.identity(object)?;
        let is_levels_own = || {
            identity.is_of_level()
                && !world.objects.line(object).any(|it| self.fixtures.contains(&it))
        };
        identity.owner.or_else(|| self.of_level.filter(|_| is_levels_own()))
    }
}
