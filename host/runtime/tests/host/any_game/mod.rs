//! A game that is not the sandbox: one side, a clock of its own, and hooks within its mods' calls.
//! Its mods are copies of one in C, each in a role.

mod files;
mod lasting;
mod nesting;
mod pace;
mod starting_over;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use serde_json::json;
use tempfile::TempDir;
use towbar::catalog::{Plan, Runtime};
use towbar::{Call, FaultKind, Host, ModIndex, Options, Prepared, Result, Side};
use towbar_lab::arena::arena::{self, ArenaApi, Beast, hooks};

static ACTOR: LazyLock<PathBuf> = LazyLock::new(|| {
    xtask::programs::build_everything().unwrap();
    xtask::mods::build(&xtask::setup::Compilers::set_up().unwrap(), "tools/lab/arena/actor")
        .unwrap()
});

#[derive(Clone, Copy, Debug, PartialEq)]
enum On {
    Wamr,
    Wasmtime,
    Native,
}

const METERED: [On; 2] = [On::Wamr, On::Wasmtime];
const ALL: [On; 3] = [On::Wamr, On::Wasmtime, On::Native];

/// The health of each beast.
struct Arena(BTreeMap<Beast, i32>);

impl Arena {
    fn new() -> Self {
        Self((1..=3).map(|key| (Beast(key), 100)).collect())
    }

    /// It does not know whether a mod is running.
    fn hurt(&mut self, mods: &mut Host<Self>, beast: Beast, amount: i32) {
        if mods.ask(self, &hooks::MayHurt { beast, amount }).all(|it| it.1) {
            self.0.entry(beast).and_modify(|health| *health -= amount);
            mods.emit(self, &hooks::OnHurt { beast, amount });
        }
    }
}

impl ArenaApi for Arena {
    fn beast_all(&mut self, _: &mut Call<'_>) -> Result<Vec<Beast>> {
        Ok(self.0.keys().copied().collect())
    }

    fn beast_hurt(&mut self, call: &mut Call<'_>, this: Beast, amount: i32) -> Result {
        call.with_host(|mods| self.hurt(mods, this, amount))
    }

    fn beast_remove(&mut self, call: &mut Call<'_>, this: Beast) -> Result {
        self.0.remove(&this);
        call.retire(this);
        Ok(())
    }

    fn engine_ask(&mut self, call: &mut Call<'_>, what: &str) -> Result<String> {
        if what == "tick" {
            call.with_host(|mods| mods.tick(self, 1.0))?;
        }
        let mods = call.host::<Self>().unwrap();
        let row = |(index, id)| format!("{id} {:?}", mods.status(index).state);
        Ok(Vec::from_iter(mods.mods().map(row)).join(", "))
    }
}

/// A game that has started. A mod's id is its role, with any digits that tell it from another.
struct Game {
    world: Arena,
    mods: Host<Arena>,
    on: On,
    folder: TempDir,
}

impl Game {
    fn new(on: On, ids: &[&str]) -> Self {
        Self::with(on, ids, arena::api(), Options::new())
    }

    fn with(on: On, ids: &[&str], api: towbar::Api<Arena>, options: Options) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let options = options.without_advice().scratch_folder(folder.path().join("scratch"));
        let mods = Host::new(Side::Server, &Prepared::with_options(&Plan::default(), api, options));
        let mut game = Self { world: Arena::new(), mods, on, folder };
        game.mods = Host::new(Side::Server, &game.prepare(ids));
        game.mods.start(&mut game.world);
        game
    }

    fn prepare(&self, ids: &[&str]) -> Prepared<Arena> {
        let extension =
            if self.on == On::Native { std::env::consts::DLL_EXTENSION } else { "wasm" };
        let folders = Vec::from_iter(ids.iter().map(|id| self.folder.path().join(id)));
        for (id, folder) in ids.iter().zip(&folders).filter(|it| !it.1.exists()) {
            let role = json!({ "type": "text", "default": id.trim_end_matches(char::is_numeric) });
            fs::create_dir(folder).unwrap();
            fs::write(
                folder.join("mod.json"),
                json!({ "version": "1", "settings": { "role": role } }).to_string(),
            )
            .unwrap();
            fs::copy(
                ACTOR.join("actor").with_extension(extension),
                folder.join(id).with_extension(extension),
            )
            .unwrap();
        }
        let runtime = if self.on == On::Wasmtime { Runtime::Wasmtime } else { Runtime::Wamr };
        let prepared = self
            .mods
            .prepared()
            .next(&Plan::of_paths(folders).prefer_native(true).with_runtime(runtime));
        assert_eq!(prepared.mods().iter().find_map(|it| it.skipped()), None);
        prepared
    }

    fn change_to(&mut self, ids: &[&str]) {
        let prepared = self.prepare(ids);
        self.mods.apply(&mut self.world, &prepared);
    }

    fn index(&self, id: &str) -> ModIndex {
        self.mods.find(id).unwrap()
    }

    /// Returns what was logged, each line after its mod's id.
    fn act(&mut self, id: &str, what: &str, number: i64) -> Vec<String> {
        self.mods.take_log();
        self.mods.call(
            &mut self.world,
            self.mods.find(id).unwrap(),
            &hooks::Act { what: what.into(), number },
        );
        let lines = self.mods.take_log().into_iter();
        lines
            .map(|line| format!("{}: {}", line.mod_id.as_deref().unwrap_or_default(), line.text))
            .collect()
    }

    fn tick(&mut self, count: u32, dt: f32) {
        (0..count).for_each(|_| self.mods.tick(&mut self.world, dt));
    }

    fn fault(&self, id: &str) -> Option<FaultKind> {
        self.mods.status(self.index(id)).fault.map(|it| it.kind)
    }

    fn health(&self) -> i32 {
        self.world.0[&Beast(1)]
    }

    fn save(&mut self) -> Vec<u8> {
        self.mods.save(&mut self.world).unwrap()
    }

    fn load(&mut self, save: &[u8]) {
        self.mods.load_game(&mut self.world, save).unwrap();
        self.mods.start(&mut self.world);
    }
}
