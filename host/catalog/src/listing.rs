//! The catalog at one moment: a row for each mod, with all that is known about it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use crate::edit::Label;
use crate::game_check::check_without_game;
use crate::language::{LanguageFile, Translations, has_languages};
use crate::reading::Reading;
use crate::text::{fold, suggestion};
use crate::{
    Conflict, Fitting, GameCheck, Kept, Manifest, ModFiles, Move, Plan, Problem, Resources, Row,
    Runtime, Source, Wanted, order,
};
use crate::{Edit, OfferedNames, naming};

/// The active profile's mods, in load order.
#[derive(Clone, Debug)]
pub struct Listing {
    home: PathBuf,
    profile: String,
    profiles: Vec<String>,
    rows: Vec<Row>,
    places: HashMap<String, usize>,
    removed: Vec<Kept>,
    conflicts: Vec<Conflict>,
    notices: Vec<Problem>,
    plan: Plan,
    language: Option<String>,
    translations: Arc<Translations>,
    sources: Vec<Source>,
    origins: BTreeMap<String, String>,
    fetched: BTreeMap<String, String>,
    folders: Vec<PathBuf>,
    games_folders: Vec<PathBuf>,
    examples: Option<PathBuf>,
    game: GameFit,
    offered: Option<Arc<dyn OfferedNames>>,
}

#[derive(Clone)]
struct GameFit(Option<Fitting>);

impl fmt::Debug for GameFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.is_some().fmt(f)
    }
}

impl Listing {
    pub(crate) fn new(reading: &Reading, game: Option<&dyn GameCheck>) -> Self {
        let (snapshot, entries) = (&reading.snapshot, reading.entries());
        let mut rows: Vec<Row> = entries.par_iter().map(|it| Row::new(reading, it)).collect();
        let plan = reading.judged(rows.iter().map(|row| (row.entry.clone(), row.is_enabled)));
        let verdicts = game.map_or_else(|| check_without_game(&plan), |game| game.check(&plan));
        let enabled = rows.iter_mut().filter(|row| row.is_enabled);
        enabled.zip(verdicts).for_each(|(row, it)| (row.entry.skipped, row.entry.warnings) = it);
        rows.iter_mut().for_each(Row::offer_a_way_out);
        // Not in the plan, whose warnings are logged: a game's log depends on no earlier game.
        for row in rows.iter_mut().filter(|row| row.will_load()) {
            let fault = row.manifest().and_then(|manifest| snapshot.faults.blame(manifest));
            row.entry.warnings.extend(fault);
        }

        let mut listing = Self {
            home: reading.home.0.clone(),
            profile: snapshot.active.clone(),
            profiles: snapshot.profiles.clone(),
            places: rows.iter().map(|row| fold(row.id())).zip(0..).collect(),
            rows,
            removed: Vec::new(),
            conflicts: Vec::new(),
            notices: reading.notices(),
            plan,
            language: snapshot.state.value.language.clone(),
            translations: Arc::default(),
            sources: reading.sources(),
            origins: snapshot.state.value.origins.clone(),
            fetched: snapshot.state.value.fetched.clone(),
            folders: reading.folders(&snapshot.state.value),
            games_folders: reading.games_places.folders.clone(),
            examples: reading.games_places.examples.clone().filter(|it| it.is_dir()),
            game: GameFit(game.map(GameCheck::fitting)),
            offered: None,
        };
        listing.link_dependents();
        let resources = listing.resources(game);
        listing.conflicts = resources.conflicts();
        for Conflict { winner, losers, .. } in &listing.conflicts {
            for (id, outcome) in [(winner, 0)].into_iter().chain(losers.iter().map(|it| (it, 1))) {
                let place = id.as_ref().and_then(|id| listing.places.get(&fold(id)));
                place.into_iter().for_each(|&place| listing.rows[place].overrides[outcome] += 1);
            }
        }
        listing.translate(&resources);
        for kept in Vec::from_par_iter(snapshot.slots.par_iter().flat_map_iter(Kept::all_in)) {
            match listing.places.get(&kept.slot.id) {
                Some(&place) => listing.rows[place].kept.push(kept),
                None => listing.removed.push(kept),
            }
        }
        listing
    }

    pub(crate) fn learn_names(&mut self, offered: &Arc<dyn OfferedNames>) {
        for place in 0..self.rows.len() {
            let missing = Some(&self.rows[place]).filter(|it| it.entry.is_missing);
            let name = missing.and_then(|it| offered.name_of(self, it.id()));
            self.rows[place].offered_name = name.map(String::from);
        }
        self.offered = Some(offered.clone());
    }

    fn link_dependents(&mut self) {
        for files in Vec::from_iter(self.rows.iter().filter_map(|row| row.files().cloned())) {
            let manifest = files.manifest();
            for (needed, _) in manifest.dependencies.iter().chain(&manifest.optional_dependencies) {
                if let Some(&place) = self.places.get(&fold(needed)) {
                    self.rows[place].needed_by.push(manifest.id.clone());
                }
            }
        }
    }

    /// A mod that does not load still translates itself, and no other.
    fn translate(&mut self, resources: &Resources) {
        let own_files = |row: &Row| {
            let packs = row.files().and_then(|files| files.packs().ok()).unwrap_or_default();
            let mut alone = Resources::default();
            let with_languages = packs.iter().filter(|pack| has_languages(pack));
            with_languages.for_each(|pack| alone.add(pack, Some(row.id())));
            LanguageFile::all_in(&alone).into_iter().filter(|file| file.is_own)
        };
        let idle = self.rows.par_iter().filter(|row| !row.will_load());
        let mut files = Vec::from_par_iter(idle.flat_map_iter(own_files));
        files.extend(LanguageFile::all_in(resources));
        let translations = Translations::of_files(files, self.plan.languages());
        self.rows.par_iter_mut().for_each(|row| row.translate(&translations));
        self.translations = translations.into();
    }

    /// The tag of the language that the player has chosen. None is the system's.
    pub fn language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    /// For the manager's own text, and for the languages that there are to choose from.
    pub fn translations(&self) -> &Arc<Translations> {
        &self.translations
    }

    fn resources(&self, game: Option<&dyn GameCheck>) -> Resources {
        let mut resources = Resources::default();
        game.iter().flat_map(|game| game.packs()).for_each(|pack| resources.add(pack, None));
        for row in self.rows.iter().filter(|row| row.will_load()) {
            let packs = row.files().and_then(|files| files.packs().ok());
            packs.iter().flatten().for_each(|pack| resources.add(pack, Some(row.id())));
        }
        resources
    }

    /// The same for a window: its rows' problems have mods' names in place of their ids.
    pub fn with_names(&self) -> Self {
        let mut named = self.clone();
        for entry in named.rows.iter_mut().map(|row| &mut row.entry) {
            for problem in entry.skipped.iter_mut().chain(&mut entry.warnings) {
                *problem = problem.clone().with_names(self);
            }
        }
        named
    }

    /// A few words for a change, as for a button, with mods' names in place of their ids.
    pub fn label_of(&self, edit: &Edit) -> String {
        naming::with_names(&Label(edit).to_string(), |id| self.name_of(id))
    }

    /// What players call a mod that is listed, has been removed, or is [on offer](crate::Catalog::learn_names).
    pub fn name_of(&self, id: &str) -> Option<&str> {
        let removed =
            || self.removed.iter().find(|it| it.id() == id)?.manifest().map(|it| &*it.name);
        let offered = || self.offered.as_ref()?.name_of(self, id);
        self.get(id).map(Row::name).or_else(removed).or_else(offered)
    }

    /// Where mods can be got from: the game's sources, and then the player's.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// The key of the source that a mod has come from, even if either has been removed since.
    pub fn origin_of(&self, id: &str) -> Option<&str> {
        self.origins.get(&fold(id)).map(String::as_str)
    }

    /// The same for a build. None for one that was installed by hand, or has been edited. This reads all its files.
    pub fn origin_of_build(&self, files: &ModFiles) -> Option<&str> {
        self.fetched.get(&files.sha256().ok()?).map(String::as_str)
    }

    /// The folders whose mods are listed beside those of the home, and never changed.
    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    /// Whether the game names one of those, so that the player cannot remove it.
    pub fn is_games_folder(&self, folder: &Path) -> bool {
        self.games_folders.iter().any(|it| it == folder)
    }

    /// The folder of the game's example mods, if it has one.
    pub fn examples(&self) -> Option<&Path> {
        self.examples.as_deref()
    }

    /// All that the mods which are on lack.
    pub fn lacking(&self) -> Vec<Wanted> {
        let problems = self.rows.iter().filter(|it| it.is_enabled).flat_map(Row::problems);
        problems.filter_map(Problem::lacking).cloned().collect()
    }

    /// Refuses a mod that is for another game, or for a later version of this one.
    pub fn check_fit(&self, manifest: &Manifest) -> Result<(), Problem> {
        self.game.0.as_ref().map_or(Ok(()), |fits| fits(manifest))
    }

    /// What runs wasm in this profile.
    pub fn runtime(&self) -> Runtime {
        self.plan.runtime()
    }

    /// The game's home.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// The name of the active profile.
    pub fn profile(&self) -> &str {
        &self.profile
    }

    /// The names of all profiles, in order.
    pub fn profiles(&self) -> &[String] {
        &self.profiles
    }

    /// Every mod, in load order.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Where among the rows the mod with this id is, in any letter case.
    pub fn place(&self, id: &str) -> Option<usize> {
        self.places.get(&fold(id)).copied()
    }

    /// The mod with this id, in any letter case.
    pub fn get(&self, id: &str) -> Option<&Row> {
        self.place(id).map(|place| &self.rows[place])
    }

    /// The same, or why there is none.
    pub fn find(&self, id: &str) -> Result<&Row, Problem> {
        self.get(id).ok_or_else(|| {
            let named = self.rows.iter().find(|row| fold(row.name()) == fold(id));
            let similar = match named {
                Some(row) => format!("; its id is `{}`", row.id()),
                None => suggestion(id, self.rows.iter().map(Row::id)),
            };
            Problem::new(format!("there is no mod `{id}`{similar}"))
        })
    }

    /// The copies in the store of mods that have no row: by id, and the latest to leave first.
    pub fn removed(&self) -> &[Kept] {
        &self.removed
    }

    /// The ids of those, each once.
    pub fn removed_ids(&self) -> Vec<String> {
        let ids: BTreeSet<_> = self.removed.iter().map(|kept| &kept.slot.id).collect();
        ids.into_iter().cloned().collect()
    }

    /// The resources that the mods which load override.
    pub fn conflicts(&self) -> &[Conflict] {
        &self.conflicts
    }

    /// What the player should know that is about no one mod, such as a damaged profile.
    pub fn notices(&self) -> &[Problem] {
        &self.notices
    }

    /// What a game should load.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The installed mods that are off, and that these need, perhaps through others.
    pub fn disabled_needs(&self, ids: &[String]) -> Vec<String> {
        let manifests = ids.iter().filter_map(|id| self.get(id)?.manifest()).collect();
        order::disabled_needs(manifests, |id| {
            self.get(id).filter(|it| !it.is_enabled).map(|it| &it.entry)
        })
    }

    /// What [`Edit::Sort`](crate::Edit::Sort) would do.
    pub fn moves(&self) -> Vec<Move> {
        self.sorted().1
    }

    pub(crate) fn sorted(&self) -> (Vec<usize>, Vec<Move>) {
        let mods = self.rows.iter().map(|row| row.is_enabled.then(|| (row.id(), row.manifest())));
        order::sort(&mods.collect::<Vec<_>>())
    }
}
