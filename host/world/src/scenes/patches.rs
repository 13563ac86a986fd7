//! Which blueprint or scene each patch is for, and finding the patch that breaks a scene.

use towbar::catalog::Problem;
use towbar::catalog::text::{fold, path_suggestion};

use super::{Scenes, Sort, levels};
use crate::World;
use crate::fields::Blamed;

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
            let Some((name, scene)) = resource.patched_blueprint().zip(resource.patched_scene())
            else {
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
        for (scene, patches) in self.scenes.scene_patches.clone() {
            if self.roster.has(&scene) && self.fault_of_scene(&scene).is_some() {
                let verdict = self.blame_patch(&scene, &patches);
                self.scenes.scene_patches.insert(scene, patches);
                self.scenes.forget_templates();
                verdict?;
            }
        }
        Ok(())
    }

    /// It fails with the first patch that breaks the scene, unless that is broken by itself.
    fn blame_patch(&mut self, scene: &str, patches: &[String]) -> Result<(), Blamed> {
        let mut fault_with = |count: usize| {
            self.scenes.scene_patches.insert(scene.to_owned(), patches[..count].to_vec());
            self.scenes.forget_templates();
            self.fault_of_scene(scene)
        };
        match (0..=patches.len()).find_map(|count| Some((count, fault_with(count)?))) {
            Some((count @ 1.., problem)) => {
                let patch = self.roster.resource(&patches[count - 1]).ok();
                Err((patch.and_then(|it| it.owner()).map(str::to_owned), problem))
            }
            _ => Ok(()),
        }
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
            if blueprints.contains_key(&fold(name)) || self.roster.has(&resource.patched_scene()?) {
                return None;
            }
            let (what, similar) = match fold(name).ends_with(".scene")
                || fold(name).contains("_res/")
            {
                true => (
                    "scene",
                    path_suggestion(
                        name,
                        Vec::from_iter(self.roster.files("scene").map(|it| it.path())).into_iter(),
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
