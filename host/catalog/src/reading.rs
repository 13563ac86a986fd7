//! A home as it was last read, and the plan that follows from that.

use rayon::prelude::*;

use crate::files::Found;
use crate::home::{Crash, Entry, Home, Scan, Snapshot};
use crate::text::fold;
use crate::{Edit, Plan, PlanEntry, Problem, order};

pub(crate) struct Reading {
    pub home: Home,
    pub scan: Scan,
    pub snapshot: Snapshot,
    /// Why the home could not be locked. It can still be read.
    pub unlockable: Option<Problem>,
    /// The game's or the system's, for a player who has chosen none.
    pub usual_languages: Vec<String>,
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
        let Some((used, others)) = self.copies_of(id).split_first() else {
            let wanted = listed.version.as_ref().map_or("it".into(), |it| format!("version {it}"));
            let problem =
                Problem::new("it is not in the mods folder; its place and settings are kept")
                    .help(format!("install {wanted}, or remove it from the list"));
            let problem = match self.is_kept(id) {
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
