//! A mod `m` whose level a test gives as text, and the ways to run it in the [yard](Yard).

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;
use towbar::catalog::{JsonFile, Plan};
use towbar::{Host, ModStatus, Options, Prepared, Quota, Side, TICK_SECONDS};
use towbar_harness::{Game, Play, Report, Save, Scenario, Session, Setup};
use towbar_world::{HasWorld, World};

use crate::yard::Yard;

const LEVEL: &str = "m_res/levels/L.scene";

/// One entity of a level, with a comma after it.
pub fn entity(name: &str, position: [f32; 3], components: Value) -> String {
    json!({ "name": name, "transform": { "position": position }, "components": components })
        .to_string()
        + ","
}

pub struct Level {
    folder: TempDir,
    /// In order. `m` comes last.
    ids: Vec<&'static str>,
    options: Options,
}

impl Level {
    pub fn of(entities: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let level = Self { folder, ids: Vec::new(), options: <Yard>::options() }.with_mod("m");
        level.write(&format!("m/{LEVEL}"), &format!(r#"{{"entities": [{entities}]}}"#));
        level
    }

    pub fn with_mod(mut self, id: &'static str) -> Self {
        self.ids.insert(0, id);
        self.write(&format!("{id}/mod.json"), r#"{"version": "1", "capabilities": ["spawn"]}"#);
        self
    }

    pub fn with_quota(self, quota: &Quota, value: u64) -> Self {
        Self { options: self.options.quota(quota, value), ..self }
    }

    pub fn write(&self, path: &str, text: &str) -> &Self {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    fn plan(&self) -> Plan {
        Plan::of_paths(self.ids.iter().map(|id| self.folder.path().join(id)))
    }

    fn prepare<G: Game>(&self) -> (Prepared<G>, Setup) {
        let mut setup = Setup::default();
        setup.level = Some(LEVEL.into());
        (Prepared::with_options(&self.plan(), G::api(), self.options.clone()), setup)
    }

    pub fn try_in<G: Game>(&self) -> towbar::Result<Session<G>> {
        let (prepared, setup) = self.prepare();
        Session::start(&prepared, &setup)
    }

    pub fn session(&self) -> Session<Yard> {
        self.try_in().unwrap()
    }

    pub fn resumed(&self, save: Save) -> Session<Yard> {
        let (prepared, mut setup) = self.prepare();
        (setup.level, setup.save) = (None, Some(save.into()));
        Session::start(&prepared, &setup).unwrap()
    }

    /// Why the level does not load.
    pub fn refusal(&self) -> String {
        self.try_in::<Yard>().err().expect("the level has loaded").to_string()
    }

    pub fn run(&self, ticks: u32) -> Report {
        let mut session = self.session();
        (0..ticks).for_each(|_| session.tick().unwrap());
        session.finish(&[""; 0])
    }

    pub fn warnings(&self, ticks: u32) -> Vec<String> {
        let lines = self.run(ticks).log.into_iter();
        lines.filter(|line| line.level == towbar::Level::Warn).map(|line| line.text).collect()
    }

    fn failures(&self, steps: &str) -> Vec<String> {
        let text = format!("{{\"level\": \"{LEVEL}\", \"steps\": [\n{steps}]}}");
        let scenario =
            Scenario::read(JsonFile::parse("the steps", text.as_bytes()).unwrap()).unwrap();
        assert!(scenario.has_checks());
        let options = self.options.clone();
        let prepared = scenario.prepare::<Yard>(self.plan(), "m", options).unwrap();
        let mut play = Play::start(&scenario, &prepared).unwrap();
        while play.advance().unwrap() {}
        play.failures().iter().map(ToString::to_string).collect()
    }

    /// Runs a scenario of these steps, which must pass.
    #[track_caller]
    pub fn steps(&self, steps: &str) {
        assert_eq!(self.failures(steps), [""; 0]);
    }

    #[track_caller]
    pub fn fails(&self, steps: &str) {
        assert_ne!(self.failures(steps), [""; 0]);
    }
}

/// A server with no client, on the test's own thread.
pub struct Server {
    game: Yard,
    mods: Host<Yard>,
    _files: Level,
}

impl Server {
    pub fn of(entities: &str) -> Self {
        Self::in_level(Level::of(entities))
    }

    pub fn in_level(level: Level) -> Self {
        let (prepared, setup) = level.prepare();
        let (mut game, mut mods) = (Yard::new(Side::Server), Host::new(Side::Server, &prepared));
        mods.register(&mut game);
        game.begin(&mut mods, &setup).unwrap();
        mods.enter(&mut game);
        game.entered(&mut mods);
        Self { game, mods, _files: level }
    }

    pub fn world(&mut self) -> &mut World {
        self.game.world()
    }

    pub fn mods(&mut self) -> &mut Host<Yard> {
        &mut self.mods
    }

    pub fn status(&self, id: &str) -> ModStatus {
        self.mods.status(self.mods.find(id).unwrap())
    }

    pub fn tick(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.game.tick(&mut self.mods, TICK_SECONDS);
            self.mods.end_tick(&mut self.game);
        }
    }
}
