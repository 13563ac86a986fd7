//! Which blueprint or scene each patch is for, and finding the patch that breaks a scene.

use towbar::catalog::text::{fold, path_suggestion};
use towbar::catalog::{Problem, Resource};
use towbar::{Host, Side};

use super::{Scenes, Sort, levels};
use crate::fields::Blamed;
use crate::meshes::is_gltf;
use crate::{HasWorld, World};

/// The folded path of the `.scene` or the glTF file that a patch would be for.
fn scene_of(patch: &Resource) -> Option<String> {
    let name = patch.patched_blueprint()?;
    if is_gltf(name) { Some(fold(name)) } else { patch.patched_scene() }
}

impl Scenes {
    /// The paths of those of the scene with a folded path, in load order.
    pub(super) fn patches_of(&self, scene: &str) -> &[String] {
        self.scene_patches.get(scene).map_or(&[], |paths| paths)
    }
}

impl World {
    /// A patch may be for a mod that is not there. `towbar check` names those.
    pub(super) fn assign_patches(&mut self) {
        let Scenes { definitions, scene_patches, .. } = &mut self.scenes;
        scene_patches.clear();
        for resource in self.roster.files("patch") {
            let Some((name, scene)) = resource.patched_blueprint().zip(scene_of(resource)) else {
                continue;
            };
            let paths = match definitions.get_mut(&fold(name)) {
                Some(blueprint) => &mut blueprint.paths,
                None => scene_patches.entry(scene).or_default(),
            };
            paths.push(resource.path().to_owned());
        }
    }

    /// Scenes are otherwise read as they are used, which is too late to go on without a patch's mod.
    pub(super) fn try_scene_patches(&mut self) -> Result<(), Blamed> {
        // A level's links may lead to its fixtures, which only a server has, from its first level on.
        let has_fixtures = self.side == Side::Server && self.scenes.level.is_some();
        let fault = if has_fixtures { Self::fault_of_scene } else { Self::fault_of_files };
        for scene in Vec::from_iter(self.scenes.scene_patches.keys().cloned()) {
            if let Some((patch, problem)) =
                self.roster.has(&scene).then(|| self.patch_at_fault(&scene, fault)).flatten()
            {
                return Err((
                    self.roster.resource(&patch).ok().and_then(|it| it.owner()).map(str::to_owned),
                    problem,
                ));
            }
        }
        Ok(())
    }

    /// Takes out the patch that keeps a level from loading, if one does. Its mod is [stopped later](Self::stop_for_patches).
    pub(super) fn drop_patch_at_fault(&mut self, level: &str) -> bool {
        let Some((patch, problem)) = self.patch_at_fault(&fold(level), Self::fault_of_scene) else {
            return false;
        };
        self.scenes.scene_patches.entry(fold(level)).or_default().retain(|it| *it != patch);
        self.scenes
            .broken_patches
            .extend(self.roster.owner_of(&patch).map(|owner| (owner, problem)));
        true
    }

    pub(crate) fn stop_for_patches<G: HasWorld>(game: &mut G, mods: &mut Host<G>) {
        for (owner, problem) in std::mem::take(&mut game.world().scenes.broken_patches) {
            mods.stop_for_resource(game, owner, &problem);
        }
    }

    /// The first that breaks a scene, unless that is broken by itself.
    fn patch_at_fault(
        &mut self,
        scene: &str,
        fault: fn(&mut Self, &str) -> Option<Problem>,
    ) -> Option<(String, Problem)> {
        let patches = self.scenes.scene_patches.get(scene)?.clone();
        fault(self, scene)?;
        let use_first = |world: &mut Self, count: usize| {
            world.scenes.scene_patches.insert(scene.to_owned(), patches[..count].to_vec());
            world.scenes.forget_templates();
        };
        let found = (0..=patches.len()).find_map(|count| {
            use_first(self, count);
            Some((count, fault(self, scene)?))
        });
        use_first(self, patches.len());
        found.and_then(|(count, problem)| Some((patches[count.checked_sub(1)?].clone(), problem)))
    }

    fn fault_of_files(&mut self, path: &str) -> Option<Problem> {
        self.template(Sort::Scene, path).err().map(|(_, problem)| problem)
    }

    /// Why a scene cannot be placed, or a level be loaded.
    pub(super) fn fault_of_scene(&mut self, path: &str) -> Option<Problem> {
        let is_level = self.roster.resource(path).is_ok_and(levels::is_level);
        match self.template(Sort::Scene, path) {
            Ok(template) if is_level => self.furnish(path.to_owned(), template).err(),
            read => read.err().map(|(_, problem)| problem),
        }
    }

    /// Each patch that is for nothing, as its mod and a sentence.
    pub(super) fn idle_patches(&self) -> impl Iterator<Item = (Option<&str>, String)> {
        self.roster.files("patch").filter_map(|resource| {
            let (name, blueprints) = (resource.patched_blueprint()?, &self.scenes.definitions);
            if blueprints.contains_key(&fold(name)) || self.roster.has(&scene_of(resource)?) {
                return None;
            }
            let (what, similar) = match fold(name).ends_with(".scene")
                || fold(name).contains("_res/")
            {
                true => (
                    "scene",
                    path_suggestion(
                        name,
                        Vec::from_iter(self.scene_files().map(|it| it.path())).into_iter(),
                    ),
                ),
                false => {
                    ("blueprint", path_suggestion(name, blueprints.values().map(|it| &*it.name)))
                }
            };
            let path = resource.shown();
            Some((
                resource.owner(),
                format!("{path} has no effect: there is no {what} `{name}`{similar}"),
            ))
        })
    }
}
