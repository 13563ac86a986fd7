//! A mod `m` whose level and scenario a test gives as text.

use serde_json::Value;
use towbar_fixtures::{LEVEL, ModFolder};

use super::{Ran, Scratch};

impl Scratch {
    /// The mod `m`, with a level of these entities.
    pub fn with_level(entities: &str) -> Self {
        let scratch = Self::new();
        scratch.manifest("m", r#""capabilities": ["spawn"],"#).level(entities);
        scratch
    }

    /// Runs a scenario of these steps in the level.
    pub fn try_steps(&self, steps: &str) -> Ran {
        self.write(
            "m/tests/it.scenario",
            format!("{{\"level\": \"{LEVEL}\", \"steps\": [\n{steps}]}}"),
        );
        self.towbar("test m")
    }

    /// The same, and it must pass.
    #[track_caller]
    pub fn steps(&self, steps: &str) -> &Self {
        self.try_steps(steps).expect(0).says(" passed, 0 failed");
        self
    }

    pub fn run_level(&self, flags: &str) -> Ran {
        self.towbar(&format!("run m --level {LEVEL} --json {flags}"))
    }

    /// The objects of a scene of `m`'s.
    #[track_caller]
    pub fn query(&self, resource: &str, flags: &str) -> Vec<Value> {
        let listing =
            self.towbar(&format!("scene query m/{resource} --json {flags}")).expect(0).json();
        listing["objects"].as_array().unwrap().clone()
    }
}
