//! One side's world as bytes, and back. Nothing in it depends on which mods are there: a table of
//! a save waits for its mod as that of a stopped mod does.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use towbar::catalog::sealed::{HEADER_BYTES, WORLD};
use towbar::catalog::text::fold;
use towbar::{Host, ModIndex, Result};

use crate::assets::SavedAssets;
use crate::components::SavedTable;
use crate::fields::Layouts;
use crate::input::SavedInput;
use crate::life_cycle::SavedLife;
use crate::messages::Messages;
use crate::migration::SavedVersions;
use crate::objects::SavedObjects;
use crate::physics::SavedPhysics;
use crate::players::Players;
use crate::provenance::SavedProvenance;
use crate::scenes::SavedScenes;
use crate::scripts::SavedScript;
use crate::timers::SavedTimers;
use crate::{HasWorld, Object, World, invalid, refused};

#[derive(Deserialize, Serialize)]
struct Saved {
    side: String,
    objects: SavedObjects,
    tables: Vec<SavedTable>,
    assets: SavedAssets,
    #[serde(default)]
    other_versions: SavedVersions,
    layouts: Layouts,
    #[serde(default)]
    provenance: SavedProvenance,
    scenes: SavedScenes,
    life: SavedLife,
    timers: SavedTimers,
    scripts: Vec<SavedScript>,
    input: SavedInput,
    players: Players,
    messages: Messages,
    physics: SavedPhysics,
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u64::deserialize(deserializer).map(Self)
    }
}

impl World {
    /// All of this side's world. Call it between ticks: after [`Host::save`], and once each side has
    /// [received](Self::receive) what the other had to send. What the game keeps with
    /// [`set_data`](Self::set_data) is in it only as far as its components' fields show that.
    pub fn save<G: HasWorld>(game: &mut G, mods: &mut Host<G>) -> Result<Vec<u8>> {
        let (world, mut layouts) = (game.world(), Layouts::default());
        let saved = Saved {
            side: world.side.to_string(),
            objects: world.objects.saved(mods),
            tables: world.saved_tables(mods, &mut layouts),
            assets: world.assets.saved(mods, &mut layouts),
            other_versions: world.other_versions.saved(mods, &mut layouts),
            layouts,
            provenance: world.saved_provenance(),
            scenes: world.saved_scenes(mods),
            life: world.saved_life(),
            timers: world.saved_timers(mods),
            scripts: world.scripts.saved(mods),
            input: world.input.saved(),
            players: world.players.clone(),
            messages: world.messages.clone(),
            physics: world.physics.saved(&world.objects, &world.meshes)?,
        };
        let mut bytes = WORLD.pack(&saved).map_err(refused)?;
        // The header has the hash of all the rest.
        bytes.extend(mods.sign(&bytes[..HEADER_BYTES]));
        Ok(bytes)
    }

    /// Fills a new world from a [`save`](Self::save), and sends no signal. Call it after
    /// [`Host::restore`], and before the mods register. After an error, the world is of no use.
    pub fn restore<G: HasWorld>(game: &mut G, mods: &mut Host<G>, bytes: &[u8]) -> Result {
        let _floats = towbar::StandardFloats::enter();
        let (world, mut saved) = (game.world(), WORLD.unpack::<Saved>(bytes).map_err(refused)?);
        if world.objects.last_key > 0 || saved.side != world.side.to_string() {
            return Err(invalid(format!(
                "this is restored into a new world on the {}",
                saved.side
            )));
        }
        world.use_ledger(mods.ledger().clone());
        let shed = saved.objects.take_shed();
        world.objects.restore(mods, saved.objects)?;
        saved.layouts.check()?;
        world.assets.restore(mods, saved.assets, &saved.layouts)?;
        world.restore_tables(mods, saved.tables, &saved.layouts)?;
        world.other_versions.restore(mods, saved.other_versions, &saved.layouts)?;
        let signature = &bytes[HEADER_BYTES + WORLD.body(bytes).map_err(refused)?.len()..];
        let is_own = mods.has_signed(&bytes[..HEADER_BYTES], signature);
        world.physics.restore((&mut world.objects, &mut world.meshes), saved.physics, is_own);
        world.scenes.restore(mods, saved.scenes);
        world.restore_timers(mods, saved.timers);
        world.scripts.restore(saved.scripts);
        world.input.restore(saved.input)?;
        saved.players.check_input()?;
        world.players = saved.players;
        world.restore_life(saved.life);
        world.restore_provenance(saved.provenance, shed);
        // The other side has a save of its own.
        world.take_outgoing();
        world.messages = saved.messages;
        Ok(())
    }

    /// Removes for good the objects, fields, connections and timers of a mod that is not running.
    /// Call it on the server, and then on the client once that has received the changes.
    pub fn purge<G: HasWorld>(game: &mut G, mods: &mut Host<G>, gone: ModIndex) -> Result {
        mods.purge(gone)?;
        let (world, prefix) = (game.world(), fold(mods.id(gone)) + ".");
        let is_its =
            |name: &str| fold(name).strip_prefix(&prefix).is_some_and(|it| !it.contains('.'));
        world.note_play();
        for object in Vec::from_iter(world.objects.all.iter().copied()) {
            world.purge_object(object, gone, &is_its);
        }
        world.timers.by_mod.remove(&gone);
        world.assets.purge(gone, mods.id(gone));
        world.scenes.told.remove(&gone);
        world.other_versions.purge(gone);
        world.purge_provenance(&fold(mods.id(gone)), &is_its);
        world.rebase();
        Self::holding(game, |game| _ = Self::finish_removals(game, mods));
        Ok(())
    }

    fn purge_object(&mut self, object: Object, gone: ModIndex, is_its: &dyn Fn(&str) -> bool) {
        let Some(identity) = self.objects.identity_mut(object) else { return };
        identity.foreign.retain(|(name, _)| !is_its(name));
        identity.connections.retain(|connection| !is_its(&connection.handler));
        let (owner, mut tables) = (identity.owner, identity.tables.clone());
        tables.retain(|&table| self.components[table].owner() == Some(gone));
        tables.into_iter().for_each(|table| self.detach_row(table, object));
        if owner == Some(gone) {
            // What is another's stays, where it is.
            for child in Vec::from_iter(self.objects.children(object)) {
                if self.objects.identity(child).is_some_and(|it| it.owner != owner) {
                    self.set_parent(child, None).ok();
                }
            }
        }
        self.life.doom_quietly((owner == Some(gone)).then_some(object));
    }
}
