//! Random sequences of all that a player does to mods and saves, checked against a plain model.
//!
//! `TOWBAR_SEQUENCES=0..10000` chooses the seeds.

mod plain;

use std::sync::Arc;

use serde_json::{Value, json};
use towbar::catalog::{Catalog, Edit, SaveLabel, Saves};
use towbar::{Prepared, Side};
use towbar_harness::{Game, Save, Session, Setup};
use towbar_sandbox::Sandbox;

use crate::support::Scratch;
use crate::support::projects::C;
use plain::{Build, Data};
use towbar_fixtures::ModFolder;

/// Each with the field of the player's body that its patch sets, and what that is without it.
const MODS: [(&str, &str, f64); 2] = [("ash", "mass", 1200.0), ("elm", "gravity_scale", 1.0)];
const NAMES: [&str; 2] = ["trip", "autosave"];
const VERSIONS: u32 = 5;
const STEPS: usize = 24;

/// One mod in the player's home.
#[derive(Default)]
struct Installed {
    /// The last one is in place, and the others are there to go back to.
    builds: Vec<Build>,
    newest: u32,
    is_off: bool,
}

struct Playing {
    session: Session<Sandbox>,
    label: SaveLabel,
    data: [Data; 2],
}

struct Player<'a> {
    downloads: &'a Scratch,
    catalog: Catalog,
    /// So that code is linked once for all sequences.
    linked: &'a Prepared<Sandbox>,
    random: fastrand::Rng,
    installed: [Installed; 2],
    game: Option<Playing>,
    /// All that was ever written to each name.
    written: [Vec<[Data; 2]>; 2],
    /// What has been done, to show with a failure.
    story: Vec<String>,
}

fn folder(id: &str, Build { version, is_bad }: Build) -> String {
    format!("{version}-{is_bad}/{id}")
}

fn write_downloads(downloads: &Scratch) {
    let built = downloads.build("ledger", C, None, include_str!("../../mods/ledger.c"));
    let code = std::fs::read(built.join("ledger.wasm")).unwrap();
    let builds =
        (1..=VERSIONS).flat_map(|it| [false, true].map(|is_bad| Build { version: it, is_bad }));
    for (build, (id, field, usual)) in builds.flat_map(|build| MODS.map(|it| (build, it))) {
        let (at, Build { version, is_bad }) = (folder(id, build), build);
        let manifest = json!({
            "id": id, "version": version.to_string(), "sides": ["server"], "capabilities": ["spawn"],
            "settings": { "traps": { "type": "bool", "default": is_bad } },
        });
        let patch = json!({
            "classes": [format!("{id}{version}")],
            "components": { format!("{id}.book"): { "edition": version }, "body": { field: usual + f64::from(version) } },
        });
        let scribe =
            json!({ "components": { "rusting.script": { "module": format!("{id}_res/it.wat") } } });
        let (body, variant) = (include_str!("../../mods/scribe.wat"), build.script());
        let script =
            format!("(module ;; Of version {version}.\n{body} (global i32 (i32.const {variant})))");
        downloads
            .write(&format!("{at}/mod.json"), manifest.to_string())
            .write(&format!("{at}/{id}.wasm"), &code)
            .write(&format!("{at}/{id}_res/patches/Vehicles/Scout.patch"), patch.to_string())
            .write(&format!("{at}/{id}_res/blueprints/{id}.blueprint"), scribe.to_string())
            .write(&format!("{at}/{id}_res/it.wat"), script);
    }
}

impl Player<'_> {
    fn take_step(&mut self) {
        let which = self.random.usize(..2);
        let (id, own) = (MODS[which].0.to_owned(), &mut self.installed[which]);
        let (has_mod, has_game) = (!own.builds.is_empty(), self.game.is_some());
        match self.random.u8(..16) {
            0..3 if own.newest < VERSIONS => {
                own.newest += 1;
                let build = Build { version: own.newest, is_bad: self.random.u8(..4) == 0 };
                own.builds.push(build);
                self.edit(Edit::Install(vec![self.downloads.path(&folder(&id, build))]));
            }
            3..5 if own.builds.len() > 1 => {
                own.builds.pop();
                let version = own.builds.last().map(|it| it.version.to_string());
                self.edit(Edit::Rollback { id, version });
            }
            5..7 if has_mod => {
                own.is_off ^= true;
                let edit = if own.is_off { Edit::Disable } else { Edit::Enable };
                self.edit(edit(vec![id]));
            }
            7 if has_mod && has_game => {
                let set = |value| Edit::Set { id: id.clone(), name: "traps".into(), value };
                self.edit(set(Some(true.into())));
                self.tick(Some(which));
                self.edit(set(None));
            }
            8..10 if has_game => self.save(which),
            10..12 if !self.written[which].is_empty() => self.load(which),
            12 => {
                self.story.push("kill".into());
                self.game = None;
            }
            _ => self.tick(None),
        }
    }

    fn edit(&mut self, edit: Edit) {
        self.story.push(format!("{edit:?}"));
        self.catalog.apply(edit).unwrap();
        if let Some(Playing { session, data, .. }) = &mut self.game {
            session.apply(&session.prepared().next(&self.catalog.plan())).unwrap();
            follow(data, &self.installed);
        }
    }

    fn start(&mut self, save: Option<Save>, label: SaveLabel, mut data: [Data; 2]) {
        let mut setup = Setup::default();
        setup.save = save.map(Arc::new);
        let session = Session::start(&self.linked.next(&self.catalog.plan()), &setup).unwrap();
        follow(&mut data, &self.installed);
        self.game = Some(Playing { session, label, data });
    }

    fn save(&mut self, which: usize) {
        self.story.push(format!("save {}", NAMES[which]));
        let Playing { session, label, data } = self.game.as_mut().unwrap();
        let (save, saves) = (session.save().unwrap(), Saves::in_home(self.catalog.home()));
        saves.write_labelled(NAMES[which], &save, &save.label(label).unwrap()).unwrap();
        self.written[which].push(data.each_mut().map(Data::save));
    }

    /// Any that was ever written, since a sequence is too short for rotation to take one.
    fn load(&mut self, which: usize) {
        let (name, all) = (NAMES[which], &self.written[which]);
        let number = self.random.usize(1..=all.len() + 1).min(all.len());
        let name = if number == all.len() { name.into() } else { format!("{name}:{number}") };
        self.story.push(format!("load {name}"));
        let (save, label) = Saves::in_home(self.catalog.home()).load(&name).unwrap();
        self.start(Some(save), label, all[number - 1].clone());
    }

    fn tick(&mut self, trapping: Option<usize>) {
        if self.game.is_none() {
            self.story.push("new game".into());
            self.start(None, SaveLabel::new_game(), Default::default());
        }
        self.story.push("tick".into());
        let Playing { session, data, .. } = self.game.as_mut().unwrap();
        session.tick().unwrap();
        (0..2).for_each(|which| data[which].tick(trapping == Some(which)));
        self.story.extend(session.take_log().iter().map(|line| format!("    {line}")));
        for (data, which) in data.iter().zip(MODS) {
            assert_eq!(
                seen(session, data, which),
                expected(data, which),
                "{}",
                self.story.join("\n")
            );
        }
    }
}

fn follow(data: &mut [Data; 2], installed: &[Installed; 2]) {
    for (data, own) in data.iter_mut().zip(installed) {
        data.change_to(own.builds.last().copied().filter(|_| !own.is_off));
    }
}

fn expected(data: &Data, (id, _, usual): (&str, &str, f64)) -> Value {
    match data.loaded {
        None => json!({ "classes": [], "field": usual, "book": null, "script": null }),
        Some(_) if !data.is_running => json!("out"),
        Some(build @ Build { version, .. }) => json!({
            "classes": [format!("{id}{version}")],
            "field": usual + f64::from(version),
            "book": { "coins": data.progress().coins, "own": data.progress().own, "edition": version },
            "script": 1000.0 + data.scripts[build.script()] as f64,
        }),
    }
}

fn seen(session: &mut Session<Sandbox>, data: &Data, (id, field, _): (&str, &str, f64)) -> Value {
    if data.loaded.is_some() && session.mods_that_are_out().contains_key(id) {
        return json!("out");
    }
    let [player, scribe] =
        ["Player", id].map(|it| session.describe(Side::Server, it).unwrap_or_default());
    let classes = player["classes"].as_array().unwrap().iter();
    json!({
        "classes": Vec::from_iter(classes.filter(|it| it.as_str().unwrap().starts_with(id))),
        "field": player["components"]["body"][field],
        // While its mod is off, a component keeps its fields where they are.
        "book": data.loaded.map(|_| &player["components"][format!("{id}.book")]),
        "script": scribe["position"][0],
    })
}

#[test]
fn nothing_is_lost_whatever_a_player_does() {
    let seeds = std::env::var("TOWBAR_SEQUENCES").unwrap_or("0..40".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let downloads = Scratch::new();
    write_downloads(&downloads);
    let options = Sandbox::options().cache_folder(downloads.path("cache"));
    let linked = Prepared::with_options(&Default::default(), Sandbox::api(), options);
    for seed in first.parse::<u64>().unwrap()..end.parse().unwrap() {
        let home = tempfile::tempdir().unwrap();
        let mut player = Player {
            downloads: &downloads,
            catalog: Catalog::open(&home).unwrap(),
            linked: &linked,
            random: fastrand::Rng::with_seed(seed),
            installed: Default::default(),
            game: None,
            written: Default::default(),
            story: vec![format!("seed {seed}")],
        };
        (0..STEPS).for_each(|_| player.take_step());
        player.tick(None);
    }
}
