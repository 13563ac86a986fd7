//! Finding versions that fit together, with PubGrub, and saying why none do.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use pubgrub::{
    Dependencies, DependencyProvider, DerivationTree, External, PackageResolutionStatistics,
    PubGrubError, Ranges,
};
use towbar_catalog::text::fold;
use towbar_catalog::{Listing, Manifest, Problem, VersionRange};

use super::candidates::{Candidates, Wish};
use crate::Sources;

/// To the solver, a version is a place among a mod's candidates, from 1. At 0 the mod is left out,
/// which lets a conflict be a dependency like any other.
type Places = Ranges<usize>;
const LEFT_OUT: usize = 0;

/// No mod has this id.
const PLAYER: &str = "";

/// Some puzzles take longer than anyone would wait.
const STEPS: u32 = 200_000;

/// An explanation has no more than so many facts.
const FACTS: usize = 12;

pub struct Puzzle<'a> {
    sources: &'a Sources,
    listing: &'a Listing,
    /// By folded id.
    wishes: &'a BTreeMap<String, Wish>,
    known: RefCell<HashMap<String, Rc<Candidates>>>,
    steps: Cell<u32>,
}

/// By folded id: each mod's candidates, and the place in them of the one that is chosen.
pub type Solution = BTreeMap<String, (Rc<Candidates>, usize)>;

impl<'a> Puzzle<'a> {
    pub fn solve(
        sources: &'a Sources,
        listing: &'a Listing,
        wishes: &'a BTreeMap<String, Wish>,
    ) -> Result<Solution, Problem> {
        let puzzle =
            Self { sources, listing, wishes, known: RefCell::default(), steps: Cell::new(0) };
        match pubgrub::resolve(&puzzle, PLAYER.to_owned(), LEFT_OUT) {
            Ok(chosen) => {
                let used = chosen.into_iter().filter(|it| it.1 != LEFT_OUT);
                Ok(used
                    .map(|(id, place)| (id.clone(), (puzzle.candidates(&id), place - 1)))
                    .collect())
            }
            Err(PubGrubError::NoSolution(tree)) => Err(puzzle.explain(&tree)),
            Err(_) => Err(Problem::new("these mods have too many versions to try")
                .help("get fewer of them at once")),
        }
    }

    fn candidates(&self, id: &str) -> Rc<Candidates> {
        let make = || Candidates::of(self.sources, self.listing, id, self.wishes.get(id)).into();
        self.known.borrow_mut().entry(id.to_owned()).or_insert_with(make).clone()
    }

    fn within(&self, id: &str, range: &VersionRange) -> Places {
        let candidates = self.candidates(id);
        let fitting = candidates
            .all
            .iter()
            .zip(1_usize..)
            .filter(|it| range.contains(&it.0.manifest.version));
        fitting.fold(Places::empty(), |all, (_, place)| all.union(&Places::singleton(place)))
    }

    fn explain(&self, tree: &DerivationTree<String, Places, String>) -> Problem {
        let (mut unvisited, mut seen, mut facts, mut mods) =
            (vec![tree], HashSet::new(), Vec::new(), Vec::new());
        while let Some(next) = unvisited.pop() {
            match next {
                DerivationTree::Derived(it) if it.shared_id.is_none_or(|id| seen.insert(id)) => {
                    unvisited.extend([&*it.cause1, &*it.cause2]);
                }
                DerivationTree::External(External::FromDependencyOf(id, places, other, _)) => {
                    facts.extend(
                        (id != PLAYER)
                            .then(|| self.demands(id, places, other))
                            .into_iter()
                            .flatten(),
                    );
                    mods.push(other);
                }
                _ => {}
            }
        }
        let is_a_conflict = !facts.is_empty();
        for candidates in mods.into_iter().map(|id| self.candidates(id)) {
            let versions = candidates.all.iter().map(|it| it.manifest.version.to_string());
            let versions = Vec::from_iter(versions.take(FACTS)).join(", ");
            facts.extend(
                (!versions.is_empty())
                    .then(|| format!("{} is to be had as {versions}", candidates.name)),
            );
            facts.extend(candidates.limits.iter().cloned());
        }
        let mut said = HashSet::new();
        let facts =
            Vec::from_iter(facts.into_iter().filter(|it| said.insert(it.clone())).take(FACTS))
                .join("; ");
        match is_a_conflict {
            true => Problem::new(format!("no versions fit together: {facts}"))
                .help("turn off a mod that is in the way, stop keeping its version, or use another profile"),
            false => Problem::new(facts),
        }
    }

    /// What some versions of a mod ask of another.
    fn demands(&self, id: &str, places: &Places, other: &str) -> Vec<String> {
        let (own, name) = (self.candidates(id), self.candidates(other).name.clone());
        let mut versions = BTreeMap::<String, Vec<String>>::new();
        for (candidate, _) in own.all.iter().zip(1..).filter(|it| places.contains(&it.1)) {
            let Manifest { dependencies, conflicts, version, .. } = &candidate.manifest;
            for (verb, links) in [("needs", dependencies), ("cannot run with", conflicts)] {
                for (_, range) in links.iter().filter(|it| fold(&it.0) == other) {
                    let range = if range.is_any() { String::new() } else { format!(" {range}") };
                    versions
                        .entry(format!("{verb} {name}{range}"))
                        .or_default()
                        .push(version.to_string());
                }
            }
        }
        let on =
            if matches!(self.wishes.get(id), Some(Wish::Stay)) { ", which is on," } else { "" };
        versions
            .into_iter()
            .map(|(demand, all)| format!("{} {}{on} {demand}", own.name, all.join(" or ")))
            .collect()
    }
}

impl DependencyProvider for Puzzle<'_> {
    type P = String;
    type V = usize;
    type VS = Places;
    type Priority = (bool, u32, Reverse<String>);
    type M = String;
    type Err = Problem;

    /// What the player has asked for gets its first choice before the rest do.
    fn prioritize(
        &self,
        id: &String,
        _: &Places,
        so_far: &PackageResolutionStatistics,
    ) -> Self::Priority {
        let is_asked_for = self.wishes.get(id).is_some_and(|it| !matches!(it, Wish::Stay));
        (is_asked_for, so_far.conflict_count(), Reverse(id.clone()))
    }

    fn choose_version(&self, id: &String, places: &Places) -> Result<Option<usize>, Problem> {
        let last = if id == PLAYER { LEFT_OUT } else { self.candidates(id).all.len() };
        Ok((LEFT_OUT..=last).find(|it| places.contains(it)))
    }

    fn get_dependencies(
        &self,
        id: &String,
        &place: &usize,
    ) -> Result<Dependencies<String, Places, String>, Problem> {
        let mut all = BTreeMap::<String, Places>::new();
        if id == PLAYER {
            let places = |wish: &Wish| match wish {
                Wish::Latest => Places::singleton(1_usize),
                _ => Places::higher_than(1_usize),
            };
            all.extend(self.wishes.iter().map(|(id, wish)| (id.clone(), places(wish))));
        } else if place != LEFT_OUT {
            let own = self.candidates(id);
            let Manifest { dependencies, conflicts, .. } = &own.all[place - 1].manifest;
            let links = dependencies
                .iter()
                .map(|it| (it, true))
                .chain(conflicts.iter().map(|it| (it, false)));
            for ((other, range), is_needed) in
                links.filter(|it| ![PLAYER, id].contains(&&*fold(&it.0.0)))
            {
                let (fitting, so_far) = (
                    self.within(&fold(other), range),
                    all.entry(fold(other)).or_insert_with(Places::full),
                );
                *so_far =
                    so_far.intersection(&if is_needed { fitting } else { fitting.complement() });
            }
        }
        Ok(Dependencies::Available(all.into_iter().collect()))
    }

    fn should_cancel(&self) -> Result<(), Problem> {
        self.steps.set(self.steps.get() + 1);
        (self.steps.get() < STEPS).then_some(()).ok_or_else(|| Problem::new("too many steps"))
    }
}
