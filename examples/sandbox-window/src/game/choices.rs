//! The levels, vehicles and actions that the menus offer, by the names that players read.

use std::collections::HashMap;

use heck::ToTitleCase;
use towbar::Side;
use towbar::catalog::text::fold;
use towbar::catalog::{Resource, Resources, Translations, control_label};
use towbar_world::HasWorld;

use super::Running;

const PICTURES: [&str; 2] = ["jpg", "png"];

/// Whose text a translation is, where it is no mod's.
const GAME: &str = "@game";

#[derive(Default)]
pub struct Choices {
    pub levels: Vec<Choice>,
    pub vehicles: Vec<Choice>,
}

pub struct Choice {
    /// The level's path, or the blueprint's name.
    pub id: String,
    pub name: String,
    /// The name of the mod that has brought it, or nothing.
    pub origin: String,
    pub picture: Option<Resource>,
    pub is_chosen: bool,
}

/// An input action.
pub struct Action {
    pub id: String,
    pub name: String,
    pub controls: Vec<String>,
    /// What the player calls each of those.
    pub labels: Vec<String>,
}

struct Describer<'a> {
    resources: &'a Resources,
    translations: &'a Translations,
    /// By id.
    mod_names: HashMap<String, String>,
}

impl Describer<'_> {
    /// Its picture lies beside its file, and its name is the message `<kind>-<the file's stem>`.
    fn choice(
        &self,
        kind: &str,
        id: String,
        file: Option<&Resource>,
        chosen: Option<&str>,
    ) -> Choice {
        let path = file.map_or(&*id, Resource::path);
        let bare = path.rsplit_once('.').map_or(path, |it| it.0);
        let (stem, owner) =
            (bare.rsplit('/').next().unwrap_or(bare), file.and_then(Resource::owner));
        let name = self.translations.name(owner.unwrap_or(GAME), kind, stem);
        let picture = PICTURES.iter().find_map(|it| self.resources.get(&format!("{bare}.{it}")));
        Choice {
            name: name.unwrap_or_else(|| stem.to_title_case()),
            origin: owner.and_then(|id| self.mod_names.get(id)).cloned().unwrap_or_default(),
            picture: picture.cloned(),
            is_chosen: chosen.is_some_and(|it| fold(it) == fold(&id)),
            id,
        }
    }
}

impl Running {
    pub fn choices(&mut self) -> Option<Choices> {
        let (translations, session) = (self.translations(), self.session.as_mut()?);
        let (levels, level, vehicles, vehicle) = session.with_game(Side::Server, |game| {
            let (vehicles, world) = (game.vehicles(), game.world());
            let vehicle = world.avatar().and_then(|it| world.blueprint_of(it));
            (world.levels(), world.level().map(String::from), vehicles, vehicle)
        });
        let (resources, mods) = (session.prepared().resources(), session.prepared().mods());
        let mod_names = mods.iter().filter_map(|it| it.files()).map(|files| {
            let id = &files.manifest().id;
            (
                id.clone(),
                translations.replacing(id, "mod-name").unwrap_or(files.manifest().name.clone()),
            )
        });
        let describer =
            Describer { resources, translations: &translations, mod_names: mod_names.collect() };
        let blueprints: HashMap<_, _> = resources
            .served()
            .filter_map(|it| Some((fold(it.name_in("blueprints", "blueprint")?), it)))
            .collect();
        let level = |id: String| {
            describer.choice("level", id.clone(), resources.get(&id), level.as_deref())
        };
        let vehicle = |id: String| {
            describer.choice(
                "blueprint",
                id.clone(),
                blueprints.get(&fold(&id)).copied(),
                vehicle.as_deref(),
            )
        };
        Some(Choices {
            levels: levels.into_iter().map(level).collect(),
            vehicles: vehicles.into_iter().map(vehicle).collect(),
        })
    }

    /// An action's name is the message `action-<its own name>`. A mod may name the game's for it.
    pub fn actions(&mut self) -> Option<Vec<Action>> {
        let translations = self.translations();
        let action = |(id, controls): (&str, &[String])| {
            let (owner, own) = id.rsplit_once('.').unwrap_or((GAME, id));
            let name =
                translations.name(if owner == "vehicle" { GAME } else { owner }, "action", own);
            let name = name
                .unwrap_or_else(|| format!("{}: {}", owner.to_title_case(), own.to_title_case()));
            let labels =
                controls.iter().map(|it| translations.translate(&control_label(it)).into_owned());
            Action { id: id.into(), name, controls: controls.to_vec(), labels: labels.collect() }
        };
        self.with_client(|game, _| game.world().actions().map(action).collect())
    }
}
