//! A home as it was last read, and the plan that follows from that.

use std::path::PathBuf;

use rayon::prelude::*;

use crate::files::Found;
use crate::home::{Crash, Entry, Home, Scan, Snapshot, State};
use crate::sources::GamePlaces;
use crate::text::fold;
use crate::{Edit, Kept, Plan, PlanEntry, Problem, Source, Version, Wanted, order};

pub(crate) struct Reading {
    pub home: Home,
    pub scan: Scan,
    pub snapshot: Snapshot,
    /// Why the home could not be locked. It can still be read.
    pub unlockable: Option<Problem>,
    /// The game's or the system's, for a player who has chosen none.
    pub usual_languages: Vec<String>,
    pub games_places: GamePlaces,
}

impl Reading {
    /// Those of the active profile that have a row.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries = self.snapshot.profile.value.completed(&self.scan).mods;
        entries.retain(|entry| !entry.removed);
        entries
    }

    pub fn copies_of(&self, id: &str) -> &[Found] {
        self.scan.copies.get(&fold(id)).map_or(&[], Vec::as_slice)
    }

    /// The game's, and then the player's.
    pub fn folders(&self, state: &State) -> Vec<PathBuf> {
        let own = state.folders.iter().filter(|it| !self.games_places.folders.contains(it));
        self.games_places
            .folders
            .iter()
            .chain(own)
            .filter(|it| !self.home.overlaps(it))
            .cloned()
            .collect()
    }

    pub fn sources(&self) -> Vec<Source> {
        [&self.games_places.sources[..], &self.snapshot.state.value.sources].concat()
    }

    pub fn has_installed(&self, id: &str, version: &Version) -> bool {
        self.copies_of(id)
            .first()
            .and_then(Found::manifest)
            .is_some_and(|it| it.version == *version)
    }

    /// Those in the store with that version, the latest to have gone there first.
    pub fn kept(&self, id: &str, version: &Version) -> Vec<Found> {
        let (id, slots) = (fold(id), self.snapshot.slots.iter());
        let all = slots.filter(|slot| slot.id == id).flat_map(Kept::all_in);
        all.filter(|it| it.slot.id == id && it.version() == Some(version))
            .map(|it| it.found)
            .collect()
    }

    /// The profile's own, where that is not the installed one.
    fn own_copy(&self, listed: &Entry) -> Option<Found> {
        let version = listed.keeps.as_ref()?.parse().ok()?;
        let kept = self.kept(&listed.id, &version);
        let installed =
            self.copies_of(&listed.id).first().filter(|_| self.has_installed(&listed.id, &version));
        let is_it =
            |it: &Found| it.files.as_ref().is_ok_and(|it| it.sha256().ok() == listed.keeps_sha256);
        match (installed, &kept[..]) {
            // Hashing reads every file, so it is left for when there is a choice.
            (_, []) => None,
            (None, [only]) => Some(only.clone()),
            (Some(installed), _) if is_it(installed) => None,
            (_, all) => all
                .iter()
                .find(|it| is_it(it))
                .or(all.first().filter(|_| installed.is_none()))
                .cloned(),
        }
    }

    /// Another program updates such a mod, and asks the player nothing.
    fn unagreed(&self, listed: &Entry, used: &Found) -> Option<Problem> {
        let is_foreign = listed.enabled
            && self
                .copies_of(&listed.id)
                .first()
                .is_some_and(|it| it.path == used.path && self.scan.is_foreign(it));
        let all = used.manifest().filter(|_| is_foreign)?.capabilities.iter();
        let added =
            Vec::from_iter(all.filter(|it| !listed.agreed.contains(it)).map(String::as_str));
        let problem =
            Problem::new(format!("it has come to ask for the capabilities: {}", added.join(", ")));
        (!added.is_empty()).then(|| {
            problem
                .help("enable it again to agree to those")
                .fixed_by(Edit::Enable(vec![listed.id.clone()]))
        })
    }

    /// The one that a profile uses.
    pub fn copy_for(&self, listed: &Entry) -> Option<Found> {
        self.own_copy(listed).or_else(|| self.copies_of(&listed.id).first().cloned())
    }

    /// For a profile that wants another version than it has.
    fn other_version(&self, listed: &Entry, used: &Found) -> Option<Problem> {
        let wanted: Version = listed.keeps.as_ref().or(listed.version.as_ref())?.parse().ok()?;
        let version = used.manifest().map(|it| &it.version).filter(|it| **it != wanted)?;
        let problem = Problem::new(format!(
            "this profile was made with version {wanted}, and {version} is installed"
        ));
        let (id, text) = (listed.id.clone(), Some(wanted.to_string()));
        Some(match self.kept(&id, &wanted).first() {
            Some(_) => problem
                .help(format!("keep {wanted} for this profile"))
                .fixed_by(Edit::KeepVersion(id, text)),
            None => problem
                .help(format!("get {wanted}, or settle for {version}"))
                .for_lack_of(Wanted { version: text, ..Wanted::new(&id) })
                .fixed_by(Edit::KeepVersion(id, None)),
        })
    }

    fn is_kept(&self, id: &str) -> bool {
        self.snapshot.slots.binary_search_by_key(&&fold(id), |slot| &slot.id).is_ok()
    }

    pub fn crash_of(&self, entry: &PlanEntry) -> Option<Problem> {
        Crash::blame(&self.snapshot.crashes, entry.manifest()?)
    }

    pub fn plan(&self) -> Plan {
        let entry = |listed: Entry| (self.plan_entry(&listed), listed.enabled);
        self.judged(Vec::from_par_iter(self.entries().into_par_iter().map(entry)).into_iter())
    }

    /// A plan of the entries that are enabled.
    pub fn judged(&self, entries: impl Iterator<Item = (PlanEntry, bool)>) -> Plan {
        let (on, off): (Vec<_>, Vec<_>) = entries.partition(|it| it.1);
        let mut plan =
            Plan::default().with_runtime(self.snapshot.profile.value.runtime.unwrap_or_default());
        plan.entries = on.into_iter().map(|it| it.0).collect();
        plan.allowed.clone_from(&self.snapshot.state.value.allowed);
        plan.home = Some(self.home.0.clone());
        let chosen = self.snapshot.state.value.language.clone();
        plan.languages = chosen.map_or_else(|| self.usual_languages.clone(), |tag| vec![tag]);
        let listed = off.iter().map(|(entry, _)| (fold(entry.id()), entry)).collect();
        let off = order::Off { listed, is_kept: &|id| self.is_kept(id) };
        order::judge(&mut plan.entries, Some(&off));
        plan
    }

    pub fn notices(&self) -> Vec<Problem> {
        let Snapshot { state, profile, .. } = &self.snapshot;
        let notices = [
            &self.unlockable,
            &self.scan.problem,
            &state.refusal,
            &state.notice,
            &profile.refusal,
            &profile.notice,
        ];
        notices.into_iter().flatten().cloned().collect()
    }

    pub fn plan_entry(&self, listed: &Entry) -> PlanEntry {
        let id = &listed.id;
        let own = self.own_copy(listed).map(|it| [it]);
        let Some((used, others)) = own.as_ref().map_or(self.copies_of(id), |it| it).split_first()
        else {
            let version = listed.keeps.clone().or(listed.version.clone());
            let wanted = version.as_ref().map_or("it".into(), |it| format!("version {it}"));
            let problem =
                Problem::new("it is not in the mods folder; its place and settings are kept")
                    .help(format!("install {wanted}, or remove it from the list"));
            let problem = match self.is_kept(id) {
                true => problem
                    .help("restore it from the store")
                    .fixed_by(Edit::Restore(vec![id.clone()])),
                false => problem
                    .for_lack_of(Wanted { version, ..Wanted::new(id) })
                    .fixed_by(Edit::Remove(vec![id.clone()])),
            };
            return PlanEntry::missing(id, problem);
        };
        let mut entry = PlanEntry::new(used, &listed.settings);
        entry.skipped = entry.skipped.or_else(|| self.unagreed(listed, used));
        entry.warnings.extend(self.other_version(listed, used).filter(|_| listed.enabled));
        entry.warnings.extend(others.iter().map(|other| {
            match self.scan.is_foreign(other) {
                true => Problem::new(format!(
                    "it is in another folder too, and {} is used",
                    used.shown()
                ))
                .at(other.shown()),
                false => second_copy(used, other),
            }
        }));
        if let Some(crash) = self.crash_of(&entry).filter(|_| listed.enabled) {
            entry.warnings.insert(0, crash);
        }
        entry
    }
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
