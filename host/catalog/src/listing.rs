//! The catalog at one moment: a row for each mod, with all that is known about it.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use crate::catalog::Reading;
use crate::files::Found;
use crate::home::Entry;
use crate::text::{fold, suggestion};
use crate::trust::{self, Allowed};
use crate::{
    Conflict, Edit, Kept, ModKind, Move, Pack, Plan, PlanEntry, Problem, Resources, Row, order,
};

/// What only the game can tell about mods. `towbar::Prepared` is one.
pub trait GameCheck: Send + Sync {
    /// The game's own resources.
    fn packs(&self) -> &[Arc<Pack>];

    /// For each entry of a plan: why the game would skip it, and all its warnings.
    fn check(&self, plan: &Plan) -> Vec<(Option<Problem>, Vec<Problem>)>;
}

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
}

impl Listing {
    pub(crate) fn new(reading: &Reading, game: Option<&dyn GameCheck>) -> Self {
        let (snapshot, entries) = (&reading.snapshot, reading.entries());
        let mut rows: Vec<Row> = entries.par_iter().map(|it| row(reading, it)).collect();
        let plan = reading.judged(rows.iter().map(|row| (row.entry.clone(), row.is_enabled)));
        let verdicts = game.map_or_else(|| check_without_game(&plan), |game| game.check(&plan));
        let enabled = rows.iter_mut().filter(|row| row.is_enabled);
        enabled.zip(verdicts).for_each(|(row, it)| (row.entry.skipped, row.entry.warnings) = it);
        rows.iter_mut().for_each(offer_a_way_out);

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
        };
        listing.link_dependents();
        listing.conflicts = listing.resources(game).conflicts();
        for kept in Vec::from_par_iter(snapshot.slots.par_iter().flat_map_iter(Kept::all_in)) {
            match listing.places.get(&kept.slot.id) {
                Some(&place) => listing.rows[place].kept.push(kept),
                None => listing.removed.push(kept),
            }
        }
        listing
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

    fn resources(&self, game: Option<&dyn GameCheck>) -> Resources {
        let mut resources = Resources::default();
        game.iter().flat_map(|game| game.packs()).for_each(|pack| resources.add(pack, None));
        for row in self.rows.iter().filter(|row| row.will_load()) {
            let packs = row.files().and_then(|files| files.packs().ok());
            packs.iter().flatten().for_each(|pack| resources.add(pack, Some(row.id())));
        }
        resources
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

    /// What [`Edit::Sort`] would do.
    pub fn moves(&self) -> Vec<Move> {
        self.sorted().1
    }

    pub(crate) fn sorted(&self) -> (Vec<usize>, Vec<Move>) {
        let mods = self.rows.iter().map(|row| row.is_enabled.then(|| (row.id(), row.manifest())));
        order::sort(&mods.collect::<Vec<_>>())
    }
}

/// None unless the mod's code is a library.
fn check_trust(allowed: &BTreeSet<Allowed>, entry: &PlanEntry) -> Option<Result<(), Problem>> {
    let library = entry.found.as_ref().filter(|it| it.kind() == ModKind::Native)?.library()?;
    Some(library.sha256().and_then(|sha256| trust::check(allowed, &entry.id, sha256)))
}

/// What every game would find.
fn check_without_game(plan: &Plan) -> Vec<(Option<Problem>, Vec<Problem>)> {
    let mut verdicts: Vec<(Option<Problem>, _)> = Vec::new();
    for entry in plan.entries() {
        let own = entry.files().map_err(Problem::clone).and_then(|files| files.packs()).err();
        let gone = entry.requires().iter().find(|&&place| verdicts[place].0.is_some());
        let unmet = gone
            .map(|&it| Problem::new(format!("it needs {}, which is skipped", plan.entries[it].id)));
        let skipped = own.or_else(|| check_trust(&plan.allowed, entry)?.err()).or(unmet);
        verdicts.push((skipped, entry.warnings.clone()));
    }
    verdicts
}

/// All that can be told about a mod without looking at the others.
fn row(reading: &Reading, listed: &Entry) -> Row {
    let copies = reading.copies_of(&listed.id);
    let entry = reading.plan_entry(listed);
    let is_allowed = check_trust(&reading.snapshot.state.value.allowed, &entry) == Some(Ok(()));
    Row {
        version: entry.version().map(ToString::to_string).or(listed.version.clone()),
        path: copies.first().map(|found| found.path.clone()),
        is_enabled: listed.enabled,
        is_new: listed.new && !listed.enabled,
        is_allowed,
        has_crashed: listed.enabled && reading.crash_of(&entry).is_some(),
        needed_by: Vec::new(),
        kept: Vec::new(),
        entry,
    }
}

impl Reading {
    pub(crate) fn plan_entry(&self, listed: &Entry) -> PlanEntry {
        let id = &listed.id;
        let Some((used, others)) = self.copies_of(id).split_first() else {
            let wanted = listed.version.as_ref().map_or("it".into(), |it| format!("version {it}"));
            let problem =
                Problem::new("it is not in the mods folder; its place and settings are kept")
                    .help(format!("install {wanted}, or remove it from the list"));
            let is_kept =
                self.snapshot.slots.binary_search_by_key(&&fold(id), |slot| &slot.id).is_ok();
            let problem = match is_kept {
                true => problem
                    .help("restore it from the store")
                    .fixed_by(Edit::Restore(vec![id.clone()])),
                false => problem.fixed_by(Edit::Remove(vec![id.clone()])),
            };
            return PlanEntry::missing(id, problem);
        };
        let mut entry = PlanEntry::new(used, &listed.settings);
        entry.warnings.extend(others.iter().map(|other| second_copy(used, other)));
        if let Some(crash) = self.crash_of(&entry).filter(|_| listed.enabled) {
            entry.warnings.insert(0, crash);
        }
        entry
    }
}

/// An error that only the mod's author can mend still gets a step that the player can take.
fn offer_a_way_out(row: &mut Row) {
    let Some(mut error) = row.entry.skipped.take_if(|error| error.fix().is_none()) else { return };
    if error.next_step().is_none() {
        error = error.help("install a version that works, or tell its author");
    }
    let way_out = if row.is_enabled { Edit::Disable } else { Edit::Remove };
    row.entry.skipped = Some(error.fixed_by(way_out(vec![row.id().into()])));
}

fn second_copy(used: &Found, other: &Found) -> Problem {
    let why = match (used.manifest(), &other.files) {
        (_, Err(problem)) => format!("the other is broken: {}", problem.summary()),
        (Some(it), Ok(other)) if it.version != other.manifest().version => {
            format!("its version {} is higher than {}", it.version, other.manifest().version)
        }
        _ if used.is_zipped() != other.is_zipped() => "a folder goes before a zip".into(),
        _ => "its path sorts first".into(),
    };
    Problem::new(format!("it is there twice, and {} is used, since {why}", used.shown()))
        .at(other.shown())
        .help("remove the copy that is not used")
        .fixed_by(Edit::RemoveCopies(used.id.clone()))
}
