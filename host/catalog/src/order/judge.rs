//! Decides which mods of an order load, and tells each of the others why not and what to do.

use std::cell::RefCell;
use std::collections::HashMap;

use super::conflicts::{Rival, giving_way};
use super::constraints::{Constraints, Cycle, Link, Reason};
use crate::naming::named;
use crate::text::{fold, suggestion};
use crate::{Edit, Manifest, PlanEntry, Problem, VersionRange, Wanted};

/// How many unknown ids get a suggestion. Each is compared with every mod's.
const SUGGESTIONS: usize = 32;

/// A catalog's mods that are not enabled.
pub struct Off<'a> {
    /// By folded id.
    pub listed: HashMap<String, &'a PlanEntry>,
    /// Whether the store has a mod of this id.
    pub is_kept: &'a dyn Fn(&str) -> bool,
}

struct Judge<'a> {
    entries: &'a mut [PlanEntry],
    places: HashMap<String, usize>,
    /// None if the mods were named one by one.
    off: Option<&'a Off<'a>>,
    suggestions: RefCell<HashMap<String, String>>,
}

pub fn judge(entries: &mut [PlanEntry], off: Option<&Off<'_>>) {
    let mods: Vec<_> = entries.iter().map(|it| Some((it.id(), it.manifest()))).collect();
    let Constraints { places, kept, dropped, stuck } = Constraints::new(&mods);
    let mut judge = Judge { entries, places, off, suggestions: RefCell::default() };
    for (place, cycle) in stuck {
        let message =
            format!("it is in a cycle of mods that need each other: {}", judge.show(&cycle));
        judge.decide(place, |judge, manifest| {
            let problem = manifest.problem(&["dependencies"], message);
            Err(judge.or_disable(problem, place, "ask their authors to make one link optional"))
        });
    }
    let all = 0..judge.entries.len();
    all.clone().for_each(|place| judge.decide(place, |judge, it| judge.requirements(place, it)));
    if judge.skip_conflicting() {
        all.clone()
            .for_each(|place| judge.decide(place, |judge, it| judge.requirements(place, it)));
    }
    all.for_each(|place| judge.warn_of_optional_mods(place));
    kept.iter().filter(|link| link.first > link.then).for_each(|link| judge.warn_of(link, None));
    dropped.iter().for_each(|(link, cycle)| judge.warn_of(link, Some(cycle)));
}

/// The installed mods that are off, and that these need, perhaps through others.
pub fn disabled_needs<'a>(
    mut unvisited: Vec<&'a Manifest>,
    off: impl Fn(&str) -> Option<&'a PlanEntry>,
) -> Vec<String> {
    let mut all = Vec::new();
    while let Some(next) = unvisited.pop() {
        for needed in next.dependencies.iter().filter_map(|(id, _)| off(id)) {
            if !needed.is_missing && !all.contains(&needed.id) {
                all.push(needed.id.clone());
                unvisited.extend(needed.manifest());
            }
        }
    }
    all
}

impl Judge<'_> {
    /// Puts a mod that is still in to a test, which gives the places that it requires.
    fn decide(
        &mut self,
        place: usize,
        test: impl FnOnce(&Self, &Manifest) -> Result<Vec<usize>, Problem>,
    ) {
        let Ok(files) = self.entries[place].files() else { return };
        match test(self, files.manifest()) {
            Ok(requires) => self.entries[place].requires = requires,
            Err(problem) => {
                self.entries[place].requires.clear();
                self.entries[place].skipped = Some(problem);
            }
        }
    }

    fn find(&self, id: &str) -> Option<(usize, &PlanEntry)> {
        self.places.get(&fold(id)).map(|&place| (place, &self.entries[place]))
    }

    fn show(&self, cycle: &Cycle) -> String {
        Vec::from_iter(cycle.iter().map(|&place| named(self.entries[place].id()))).join(" -> ")
    }

    fn or_disable(&self, problem: Problem, place: usize, help: &str) -> Problem {
        let id = self.entries[place].id();
        match self.off {
            Some(_) => problem
                .help(format!("{help}, or disable {}", named(id)))
                .fixed_by(Edit::Disable(vec![id.into()])),
            None => problem.help(help),
        }
    }

    fn requirements(&self, place: usize, manifest: &Manifest) -> Result<Vec<usize>, Problem> {
        if self.off.is_none() && self.find(&manifest.id).is_some_and(|(first, _)| first != place) {
            return Err(manifest.problem(&["id"], "an earlier mod has the same id"));
        }
        let need = |(id, range): &(String, VersionRange)| self.need(place, manifest, id, range);
        manifest.dependencies.iter().map(need).collect()
    }

    fn need(
        &self,
        place: usize,
        manifest: &Manifest,
        id: &str,
        range: &VersionRange,
    ) -> Result<usize, Problem> {
        let name = named(id);
        let wanted = || if range.is_any() { name.clone() } else { format!("{name} {range}") };
        let lacking = || Wanted { needed_by: Some(manifest.id.clone()), ..Wanted::new(id) };
        let unmet = |why: &str| {
            manifest.problem(&["dependencies", id], format!("it needs {}, {why}", wanted()))
        };
        let disabled = |id: &str| self.off?.listed.get(&fold(id)).copied();
        let (found, off) = (self.find(id), disabled(id));
        let Some(needed) = found.map(|it| it.1).or(off).filter(|it| !it.is_missing) else {
            let similar = self.similar(id);
            return Err(match self.off {
                Some(off) if (off.is_kept)(id) => unmet("which is not installed")
                    .help(format!(
                        "restore {name} from the store, or disable {}",
                        named(&manifest.id)
                    ))
                    .fixed_by(Edit::Restore(vec![id.into()])),
                Some(_) => self
                    .or_disable(
                        unmet(&format!("which is not installed{similar}")),
                        place,
                        &format!("install {}", wanted()),
                    )
                    .for_lack_of(lacking()),
                None => unmet(&format!("which is not among the mods{similar}"))
                    .help(format!("add {id} before it")),
            });
        };
        if let Some(version) = needed.version().filter(|version| !range.contains(version)) {
            let help = format!("install a version of {name} that fits");
            let problem = unmet(&format!("but {name} is at {version}")).for_lack_of(lacking());
            return Err(self.or_disable(problem, place, &help));
        }
        match found {
            None if needed.skipped.is_some() => {
                let help = format!("install a version of {name} that works");
                Err(self.or_disable(unmet("which is broken"), place, &help))
            }
            None => {
                let all = disabled_needs(vec![manifest], disabled);
                Err(unmet("which is disabled")
                    .help(format!(
                        "enable {}",
                        Vec::from_iter(all.iter().map(|it| named(it))).join(", ")
                    ))
                    .fixed_by(Edit::Enable(all)))
            }
            Some(_) if needed.skipped.is_some() => Err(self.or_disable(
                unmet("which is skipped"),
                place,
                &format!("see why {name} is"),
            )),
            Some((later, _)) if later > place => Err(unmet("which comes after it")
                .help(format!("put {name} before {}", named(&manifest.id)))
                .fixed_by(Edit::Sort)),
            Some((earlier, _)) => Ok(earlier),
        }
    }

    /// Returns whether there were any.
    fn skip_conflicting(&mut self) -> bool {
        let rivals = self.entries.iter().enumerate().map(|(place, entry)| {
            let refused =
                entry.files().ok()?.manifest().conflicts.iter().filter_map(|(id, range)| {
                    let (other, entry) = self.find(id).filter(|it| it.0 != place)?;
                    range.contains(entry.version()?).then_some(other)
                });
            Some(Rival { refuses: refused.collect(), requires: &entry.requires })
        });
        let losers = giving_way(&rivals.collect::<Vec<_>>());
        for &(place, other) in &losers {
            self.decide(place, |judge, manifest| {
                let other = &judge.entries[other];
                let (id, version) = (other.id(), other.version().map(ToString::to_string));
                let message =
                    format!("it cannot run with {} {}", named(id), version.unwrap_or_default());
                let problem =
                    manifest.problem(&["conflicts", id], message).help("leave one of the two out");
                Err(problem.fixed_by(Edit::Disable(vec![id.into()])))
            });
        }
        !losers.is_empty()
    }

    /// A suggestion for an id that no mod has, or nothing.
    fn similar(&self, id: &str) -> String {
        let mut known = self.suggestions.borrow_mut();
        if known.len() == SUGGESTIONS && !known.contains_key(id) {
            return String::new();
        }
        let others = self
            .entries
            .iter()
            .chain(self.off.into_iter().flat_map(|it| it.listed.values().copied()));
        let search = || suggestion(id, others.filter(|it| !it.is_missing).map(PlanEntry::id));
        known.entry(id.to_owned()).or_insert_with(search).clone()
    }

    fn warn_of_optional_mods(&mut self, place: usize) {
        let Ok(files) = self.entries[place].files().cloned() else { return };
        let manifest = files.manifest();
        for (id, range) in &manifest.optional_dependencies {
            let (version, name) = (self.find(id).and_then(|(_, other)| other.version()), named(id));
            if let Some(version) = version.filter(|version| !range.contains(version)) {
                let message = format!(
                    "it works with the optional mod {name} {range}, but {name} is at {version}"
                );
                let warning = manifest.problem(&["optional_dependencies", id], message);
                self.entries[place]
                    .warnings
                    .push(warning.help(format!("install a version of {name} that fits")));
            }
        }
    }

    /// A link that the order does not keep, with the cycle that keeps any order from doing so.
    fn warn_of(&mut self, link: &Link, cycle: Option<&Cycle>) {
        let (author, other) = link.author_and_other();
        let (Ok(files), id) = (self.entries[author].files(), self.entries[other].id()) else {
            return;
        };
        let name = named(id);
        let (key, wish) = match link.reason {
            Reason::Required => return,
            Reason::Optional => ("optional_dependencies", format!("after the optional mod {name}")),
            Reason::LoadAfter => ("load_after", format!("after {name}")),
            Reason::LoadBefore => ("load_before", format!("before {name}")),
        };
        let problem = |message: String| files.manifest().problem(&[key, id], message);
        let warning = match cycle {
            Some(cycle) => problem(format!(
                "it should load {wish}, but that closes a cycle, which is broken here: {}",
                self.show(cycle)
            )),
            None => {
                problem(format!("it should load {wish}")).help("sort the mods").fixed_by(Edit::Sort)
            }
        };
        self.entries[author].warnings.push(warning);
    }
}
