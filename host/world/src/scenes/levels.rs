//! The scene that the game is played in, and changing it for another.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use towbar::catalog::text::fold;
use towbar::catalog::{Problem, Resource};
use towbar::{Call, Host, Result, Vec3};

use super::Sort;
use super::placing::Root;
use super::template::Template;
use crate::changes::Change;
use crate::components::TRANSFORM;
use crate::idl::hooks::{LevelLoaded, LevelUnloading};
use crate::provenance::{LEVEL, Source};
use crate::transform::TransformFields;
use crate::{Described, HasWorld, Object, World, refused};

/// The class of the object whose place the avatar starts at.
pub const START: &str = "start";

/// An object that every level has: from the level's own file, or else from a blueprint.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Fixture {
    name: String,
    pub(super) blueprint: String,
    stand_in: Option<String>,
    position: [f32; 3],
    is_avatar: bool,
    replaces: bool,
}

impl Fixture {
    /// A level has it if an object there has `name` as its id or its name.
    pub fn new(name: &str, blueprint: &str, position: Vec3) -> Self {
        let (name, blueprint) = (name.to_owned(), blueprint.to_owned());
        Self {
            name,
            blueprint,
            stand_in: None,
            position: Vec3::to_array(position),
            is_avatar: false,
            replaces: false,
        }
    }

    /// Makes it the first player's avatar, which starts where the level has an object of the class
    /// `start`. Further players get copies of it.
    pub fn avatar(self) -> Self {
        Self { is_avatar: true, ..self }
    }

    /// Names the blueprint to use while its own is gone, as with the mod that has it.
    pub fn or_else(self, blueprint: &str) -> Self {
        Self { stand_in: Some(blueprint.to_owned()), ..self }
    }

    /// Has it take the place of the level's own, as when the player has chosen a vehicle.
    pub fn replacing(self) -> Self {
        Self { replaces: true, ..self }
    }
}

/// A scene with its fixtures, which is known to load.
pub struct Level {
    pub path: String,
    pub template: Arc<Template>,
    pub avatar: Option<Arc<str>>,
}

impl Level {
    pub fn root(&self) -> Root<'_> {
        let file = self.path.rsplit('/').next().unwrap_or_default();
        Root::Level { name: file.rsplit_once('.').map_or(file, |(stem, _)| stem) }
    }
}

pub fn is_level(resource: &Resource) -> bool {
    ["scene", "glb", "gltf"].iter().any(|it| resource.name_in("levels", it).is_some())
}

impl World {
    /// Says what each level has, beside what its file gives.
    pub fn set_fixtures(&mut self, fixtures: impl IntoIterator<Item = Fixture>) {
        self.scenes.fixtures = fixtures.into_iter().collect();
    }

    pub(crate) fn fixture_objects(&self) -> Vec<Object> {
        self.scenes.fixtures.iter().filter_map(|it| self.object_of_fixture(it)).collect()
    }

    /// The object that the first player began with.
    pub(crate) fn first_avatar(&self) -> Option<Object> {
        self.object_of_fixture(self.scenes.fixtures.iter().rfind(|it| it.is_avatar)?)
    }

    fn object_of_fixture(&self, Fixture { name, .. }: &Fixture) -> Option<Object> {
        self.objects.with_id(name).or_else(|| self.find(name))
    }

    /// Whether there is a blueprint of this name.
    pub fn has_blueprint(&self, name: &str) -> bool {
        self.scenes.definitions.contains_key(&fold(name))
    }

    /// The name of each blueprint, as its file spells it, in alphabetical order.
    pub fn blueprints(&self) -> Vec<String> {
        self.scenes.definitions.values().map(|it| it.name.clone()).collect()
    }

    /// The name of the blueprint that an object was made from.
    pub fn blueprint_of(&self, object: Object) -> Option<String> {
        let folded = self.objects.identity(object)?.blueprint.as_deref()?;
        self.scenes.definitions.get(folded).map(|it| it.name.clone())
    }

    /// Each `.scene`, and each glTF file that is a level.
    pub(super) fn scene_files(&self) -> impl Iterator<Item = &Resource> {
        let meshes = self.roster.files("glb").chain(self.roster.files("gltf"));
        self.roster
            .files("scene")
            .chain(meshes.filter(|it| self.meshes.has_reader() && is_level(it)))
    }

    /// The resource path of each scene in a pack's folder `levels`, in alphabetical order.
    pub fn levels(&self) -> Vec<String> {
        let levels = self.scene_files().filter(|it| is_level(it));
        let mut paths = Vec::from_iter(levels.map(|resource| resource.path().to_owned()));
        paths.sort_by_cached_key(|path| fold(path));
        paths
    }

    /// The resource path of the level that is loaded.
    pub fn level(&self) -> Option<&str> {
        self.scenes.level.as_deref()
    }

    /// The `transform` that the level gives one of its objects, or a fixture, as it starts.
    pub fn starting_transform(&mut self, id: &str) -> Option<serde_json::Value> {
        let Level { template, .. } = self.furnished_level()?;
        let row = &template.nodes[template.with_id(id)?].rows[&TRANSFORM];
        Some(self.row_json(&self.components[TRANSFORM].schema.members, row))
    }

    /// The one that is loaded, as its files now give it.
    pub(crate) fn furnished_level(&mut self) -> Option<Level> {
        let path = self.scenes.level.clone()?;
        let template = self.existing_template(Sort::Scene, &path)?;
        self.furnish(path, template).ok()
    }

    /// Loads a scene as the level, on the server. The first is there at once; a later one takes
    /// the place of every object as the tick finishes. After an error, nothing has changed.
    pub fn load_level(&mut self, path: &str) -> Result {
        self.load_level_for(path, None)
    }

    pub(crate) fn load_level_for(&mut self, path: &str, mut call: Option<&mut Call<'_>>) -> Result {
        self.require_server("loads levels")?;
        let template = self.load_template(&(Sort::Scene, path.to_owned()), call.as_deref_mut())?;
        let has_caller = call.is_some();
        let fuel = template.nodes.len() * 200 + template.bytes / 4;
        call.as_deref_mut().map_or(Ok(()), |call| call.charge(fuel as u64))?;
        let path = self.roster.resource(path).map_err(refused)?.path().to_owned();
        let level = match self.furnish(path.clone(), template) {
            Err(_) if self.drop_patch_at_fault(&path) => return self.load_level_for(&path, call),
            furnished => furnished.map_err(refused)?,
        };
        if self.scenes.level.is_some() || has_caller {
            self.scenes.next_level = Some(level);
            return Ok(());
        }
        self.build_level(&level)
    }

    pub(super) fn furnish(
        &mut self,
        path: String,
        mut scene: Arc<Template>,
    ) -> Result<Level, Problem> {
        let (template, mut avatar) = (Arc::make_mut(&mut scene), None);
        for fixture in self.scenes.fixtures.clone() {
            let named =
                || template.kept().find(|(_, node)| *node.name == fixture.name).map(|it| it.0);
            let node = match template.with_id(&fixture.name).or_else(named) {
                Some(own) if !fixture.replaces => own,
                own => self.add_fixture(template, &fixture, own)?,
            };
            avatar = fixture.is_avatar.then(|| template.nodes[node].id.clone()).or(avatar);
        }
        template.bind_links(&self.ledger)?;
        let level = Level { path, template: scene, avatar };
        self.plan(&level.template, level.root())?;
        Ok(level)
    }

    fn add_fixture(
        &mut self,
        level: &mut Template,
        fixture: &Fixture,
        own: Option<usize>,
    ) -> Result<usize, Problem> {
        let stand_in =
            fixture.stand_in.as_ref().filter(|_| !self.has_blueprint(&fixture.blueprint));
        let blueprint = stand_in.unwrap_or(&fixture.blueprint);
        let inner = self.template(Sort::Blueprint, blueprint).map_err(|(_, problem)| problem)?;
        let start = || level.kept().find(|(_, node)| node.classes.contains(START)).map(|it| it.0);
        let mut place = TransformFields::from_row(&inner.nodes[0].rows[&TRANSFORM]);
        place.position = fixture.position;
        if let Some(marker) = own.or_else(start).filter(|_| own.is_some() || fixture.is_avatar) {
            let line = level.line(marker).map(|node| level.nodes[node].frame());
            let frame =
                line.reduce(|inner, outer| outer.then(&inner)).expect("a line has a first node");
            place.position = frame.position.to_array();
            place.rotation = crate::Angles(crate::numbers::to_angles(frame.rotation));
        }
        let id =
            own.map_or_else(|| fixture.name.as_str().into(), |own| level.nodes[own].id.clone());
        if let Some(own) = own {
            level.node_mut(own).is_removed = true;
            level.spread_removals();
        }
        let node = level.nest(&inner, &id, &fixture.name);
        level.node_mut(node).rows.insert(TRANSFORM, place.to_row());
        level.node_mut(node).blueprint = Some(fold(blueprint).into());
        Ok(node)
    }

    fn build_level(&mut self, level: &Level) -> Result {
        let planned = self.plan(&level.template, level.root()).map_err(refused)?;
        self.require_room_for(&planned)?;
        self.sources.place(LEVEL, Source::Level);
        self.make(planned);
        self.scenes.level = Some(level.path.clone());
        self.objects.log.note_change(|| Change::Level { path: level.path.clone() });
        self.seat_players(level.avatar.as_ref().and_then(|id| self.objects.with_id(id)))
    }

    pub(crate) fn change_level<G: HasWorld>(game: &mut G, mods: &mut Host<G>, level: &Level) {
        Self::unload_level(game, mods);
        if let Err(error) = game.world().build_level(level) {
            mods.log(
                None,
                towbar::Level::Error,
                format!("{} cannot be loaded: {error}", level.path),
            );
        }
        game.world().scenes.told.clear();
        Self::announce_level(game, mods);
    }

    pub(crate) fn announce_level<G: HasWorld>(game: &mut G, mods: &mut Host<G>) {
        Self::stop_for_patches(game, mods);
        Self::settle(game, mods);
        let world = game.world();
        let Some(path) = world.scenes.level.clone().filter(|_| !world.life.is_held) else { return };
        let running = mods.mods().map(|(index, _)| index).filter(|&index| mods.is_running(index));
        for index in Vec::from_iter(running.filter(|it| !world.scenes.told.contains_key(it))) {
            game.world().scenes.told.insert(index, Vec::new());
            mods.call(game, index, &LevelLoaded { path: path.clone() });
            let present = game.world().avatars();
            Self::introduce(game, mods, index, &present);
        }
    }

    pub(crate) fn warn_of_unloading<G: HasWorld>(game: &mut G, mods: &mut Host<G>) {
        if let Some(path) = game.world().scenes.level.clone() {
            Self::introduce_to_all(game, mods, &[]);
            game.world().objects.log.note_change(|| Change::Unloading);
            mods.emit(game, &LevelUnloading { path });
        }
    }

    /// What a `destroyed` spawns goes too, without a word.
    pub(crate) fn unload_level<G: HasWorld>(game: &mut G, mods: &mut Host<G>) {
        Self::warn_of_unloading(game, mods);
        Self::holding(game, |game| {
            let world = game.world();
            Vec::from_iter(world.objects.all.iter().copied())
                .into_iter()
                .for_each(|it| world.doom(it));
            Self::finish_removals(game, mods);
        });
        let world = game.world();
        for object in Vec::<Object>::from_iter(world.objects.all.iter().rev().copied()) {
            world.destroy(object);
            mods.retire(object);
        }
        world.scenes.level = None;
    }
}
