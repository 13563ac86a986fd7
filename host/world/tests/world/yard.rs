//! The yard: a game that has flat ground, a crate and a barrel, and no rules.

use towbar::catalog::Pack;
use towbar::{Api, Host, Options, Result, Side, Vec3};
use towbar_harness::{Setup, WorldGame};
use towbar_world::{Fixture, HasWorld, World};

const FILES: [(&str, &str); 3] = [
    (
        "blueprints/Ground.blueprint",
        r#"{"components": {"collider": {"size": [4000, 20, 4000], "friction": 0.9, "layer": "ground"}}}"#,
    ),
    (
        "blueprints/Props/Crate.blueprint",
        r#"{"components": {"body": {"mass": 30}, "collider": {}}}"#,
    ),
    (
        "blueprints/Props/Barrel.blueprint",
        r#"{"components": {"body": {"mass": 25}, "collider": {"shape": "cylinder", "radius": 0.45, "height": 1.2}}}"#,
    ),
];

pub struct Yard<const HAS_PHYSICS: bool = true>(World);

impl<const HAS_PHYSICS: bool> HasWorld for Yard<HAS_PHYSICS> {
    fn world(&mut self) -> &mut World {
        &mut self.0
    }
}

impl<const HAS_PHYSICS: bool> WorldGame for Yard<HAS_PHYSICS> {
    fn api() -> Api<Self> {
        towbar_world::idl::api()
    }

    fn options() -> Options {
        let files = FILES.into_iter().filter(|_| HAS_PHYSICS);
        let pack = Pack::embedded("yard_res", files.map(|(path, text)| (path, text.as_bytes())));
        Options::new().game_pack(pack.unwrap())
    }

    fn rules() -> String {
        "yard 1".into()
    }

    fn new(side: Side) -> Self {
        Self(if HAS_PHYSICS { World::new(side) } else { World::without_physics(side) })
    }

    fn shared_world(&self) -> &World {
        &self.0
    }

    fn load_first_level(&mut self, _: &mut Host<Self>, setup: &Setup) -> Result {
        let ground = Fixture::new("Ground", "Ground", Vec3 { x: 0.0, y: -10.0, z: 0.0 });
        self.0.set_fixtures(HAS_PHYSICS.then_some(ground));
        self.0.load_level(setup.level.as_deref().unwrap_or_default())
    }
}
