//! The moments at which a game hands over to its world.

use towbar::catalog::Problem;
use towbar::{Host, Level, Side, StandardFloats};

use crate::{HasWorld, World};

impl World {
    /// Takes in what the mods have defined, and their files. Call it each time that they have
    /// registered: at the start, and within a change of plan. Nothing runs until [`entered`](Self::entered).
    ///
    /// A mod with a broken blueprint, patch, data asset or list of actions is stopped, and none of
    /// its files is used. It is an error only if one of the game's own is broken.
    pub fn follow_mods<G: HasWorld>(game: &mut G, mods: &mut Host<G>) -> Result<(), Problem> {
        let _floats = StandardFloats::enter();
        mods.set_event_handler(Self::settle);
        let world = game.world();
        (world.life.is_held, world.life.is_pending) = (true, true);
        world.use_ledger(mods.ledger().clone());
        world.objects.follow_trackers(mods, |mods, it| mods.is_running(it) && mods.has_entered(it));
        let goes_on = |index| mods.is_running(index) && mods.has_entered(index);
        world.assets.follow_mods(goes_on);
        world.input.follow_mods(goes_on);
        world.recover_provenance(mods);
        world.note_play();
        let changing = world.states_before_migration(mods);
        let mut migrated = Self::define_and_read(game, mods)?;
        let world = game.world();
        (world.definitions, world.animations) = Default::default();
        world.simulation().follow_mesh_files();
        world.change_versions(mods, changing, &mut migrated);
        world.announce_migration(mods, migrated);
        world.adopt_foreign_components(mods);
        world.follow_owners(mods);
        world.follow_files(mods);
        world.follow_scripts(mods);
        if let Some(Err(error)) =
            world.scenes.saved_next_level.take().map(|it| world.load_level(&it))
        {
            mods.log(None, Level::Error, format!("the level stays as it is: {error}"));
        }
        world.tell_actions();
        Ok(())
    }

    /// Runs `created`, `ready` and `level_loaded`. Call it each time that the mods have entered.
    pub fn entered<G: HasWorld>(game: &mut G, mods: &mut Host<G>) {
        game.world().life.is_held = false;
        mods.loading(|mods| {
            Self::announce_level(game, mods);
            let present = game.world().avatars();
            Self::introduce_to_all(game, mods, &present);
            Self::finish_handovers(game, mods);
        });
    }

    /// Delivers messages, fires timers and, on the server, plays animations and runs scripts. Call it after
    /// [`take_input`](Self::take_input), and before the mods' tick hooks.
    pub fn start_tick<G: HasWorld>(game: &mut G, mods: &mut Host<G>, dt: f32) {
        let _floats = StandardFloats::enter();
        Self::settle(game, mods);
        Self::deliver_messages(game, mods);
        Self::fire_timers(game, mods);
        if mods.side() == Side::Server {
            game.world().count_down();
            game.world().animate(mods, dt);
            Self::settle(game, mods);
            Self::run_scripts(game, mods, dt);
        }
    }

    /// Changes the level and players' avatars, if a mod has asked for that. Call it after a tick's last phase.
    pub fn finish_tick<G: HasWorld>(game: &mut G, mods: &mut Host<G>) {
        let _floats = StandardFloats::enter();
        Self::settle(game, mods);
        let payers = game.world().payers();
        game.world().simulation().report(&payers, mods);
        if let Some(level) = game.world().scenes.next_level.take() {
            mods.loading(|mods| Self::change_level(game, mods, &level));
        }
        Self::finish_handovers(game, mods);
        Self::tell_of_lost_scripts(game, mods);
    }

    /// Runs `level_unloading` and `destroyed`. Call it before the mods stop for good.
    pub fn end<G: HasWorld>(game: &mut G, mods: &mut Host<G>) {
        mods.loading(|mods| Self::unload_level(game, mods));
    }
}
