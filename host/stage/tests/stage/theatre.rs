//! The theatre: a game that has a world and a stage, and nothing of its own on either.

use serde_json::{Value, json};
use towbar::{Api, Host, Result, Side};
use towbar_fixtures::{ModFolder, Mods};
use towbar_harness::{Session, Setup, WorldGame};
use towbar_stage::{Eye, HasStage, Show, Stage};
use towbar_world::{HasWorld, World};

pub struct Theatre(Stage, World);

impl HasWorld for Theatre {
    fn world(&mut self) -> &mut World {
        &mut self.1
    }
}

impl HasStage for Theatre {
    fn stage(&mut self) -> (&mut Stage, &World) {
        (&mut self.0, &self.1)
    }
}

impl WorldGame for Theatre {
    fn api() -> Api<Self> {
        towbar_stage::idl::api()
    }

    fn rules() -> String {
        "theatre 1".into()
    }

    fn new(side: Side) -> Self {
        let mut world = World::new(side);
        Self(Stage::new(&mut world), world)
    }

    fn shared_world(&self) -> &World {
        &self.1
    }

    fn load_first_level(&mut self, _: &mut Host<Self>, setup: &Setup) -> Result {
        self.1.load_level(setup.level.as_deref().unwrap_or_default())
    }

    fn followed_mods(&mut self, mods: &mut Host<Self>) {
        Stage::follow_mods(self, mods);
    }

    fn before_mods(&mut self, _: Side) {
        self.0.start_tick();
    }

    fn start_frame(&mut self, mods: &mut Host<Self>, dt: f32, fraction: f32) {
        Stage::start_frame(self, mods, dt, fraction, Eye::default());
    }

    fn finish_frame(&mut self) {
        self.0.finish_frame();
    }

    fn describe_stage(&mut self, mods: &Host<Self>) -> Value {
        Stage::summary(self, mods)
    }
}

pub fn level(entities: &str) -> Mods<Theatre> {
    Mods::for_game(entities)
}

pub fn shown(game: &mut Session<Theatre>) -> Show {
    game.with_client(|game, mods| Stage::show(game, mods, &[]))
}

/// Adds `actor.c` under any id, set to one of its acts.
pub fn actor<'a>(mods: &'a Mods<Theatre>, id: &str, act: &str) -> &'a Mods<Theatre> {
    let manifest = json!({
        "version": "1.0",
        "capabilities": ["draw", "hud", "camera", "sound"],
        "settings": { "act": { "type": "text", "default": act } },
    });
    mods.compiled(id, include_str!("actor.c"))
        .write(&format!("{id}/mod.json"), manifest.to_string())
}
