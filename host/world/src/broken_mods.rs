//! Putting the mods' types and files into effect together, without the mods whose files are broken.

use std::collections::BTreeMap;
use std::sync::Arc;

use towbar::Host;
use towbar::catalog::{Problem, Resources};

use crate::assets::Assets;
use crate::components::Tables;
use crate::fields::Blamed;
use crate::migration::{Migrated, Types};
use crate::roster::Roster;
use crate::{HasWorld, World};

impl World {
    /// Stops the mods that [`follow_mods`](Self::follow_mods) would, and takes nothing in. Call it on
    /// a client that has been restored, before [`Host::failed_migrations`].
    pub fn try_mods<G: HasWorld>(game: &mut G, mods: &mut Host<G>) -> Result<(), Problem> {
        game.world().use_ledger(mods.ledger().clone());
        let before = (game.world().components.clone(), game.world().assets.clone());
        Self::define_and_read(game, mods)?;
        let world = game.world();
        world.go_back_to(before);
        world.scenes.forget_templates();
        Ok(())
    }

    /// The mods that would be stopped for a broken blueprint or patch, as far as that can be told
    /// with no mod running: the fields of mods' own components are not looked at. Call it on a world
    /// that has the game's components and nothing else.
    pub fn broken_blueprints(mut self, resources: Arc<Resources>) -> BTreeMap<String, Problem> {
        let mut broken = BTreeMap::new();
        self.roster = Roster::of_files(resources);
        while let Err((Some(owner), problem)) = self.read_blueprints() {
            if self.roster.excluded.insert(owner.clone(), problem.summary()).is_some() {
                break;
            }
            broken.insert(owner, problem);
        }
        broken
    }

    pub(crate) fn define_and_read<G: HasWorld>(
        game: &mut G,
        mods: &mut Host<G>,
    ) -> Result<Migrated, Problem> {
        let world = game.world();
        let types = world.apply_definitions(mods);
        world.signals.forget_dead_handlers();
        world.roster = Roster::of(mods);
        loop {
            let (owner, problem) = match game.world().try_with_files(mods, &types) {
                Ok(migrated) => return Ok(migrated),
                Err(blamed) => blamed,
            };
            let Some((index, id)) = owner.and_then(|id| Some((mods.find(&id)?, id))) else {
                return Err(problem);
            };
            let mut excluded = std::mem::take(&mut game.world().roster.excluded);
            if excluded.insert(id, problem.summary()).is_some() {
                return Err(problem);
            }
            mods.stop_for_resource(game, index, &problem);
            let roster = &mut game.world().roster;
            *roster = Roster::of(mods);
            roster.excluded = excluded;
        }
    }

    /// Files can be read only by the new types. If one is broken, the data goes back to the old ones,
    /// which an earlier version of its mod can still take.
    fn try_with_files<G: 'static>(
        &mut self,
        mods: &Host<G>,
        types: &[Types],
    ) -> Result<Migrated, Blamed> {
        let before = (self.components.clone(), self.assets.clone());
        let migrated = self.migrate(types.iter().filter(|it| mods.is_running(it.owner)));
        self.components.arrange(mods);
        let read = self.read_actions().and_then(|()| self.read_assets());
        let read = read.and_then(|()| self.read_blueprints());
        if read.is_err() {
            self.go_back_to(before);
        }
        read.map(|()| migrated)
    }

    fn go_back_to(&mut self, earlier: (Tables, Assets)) {
        (self.components, self.assets) = earlier;
        self.objects.log.note_all();
        self.use_ledger(self.ledger.clone());
    }
}
