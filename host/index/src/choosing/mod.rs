//! From what a player asks for to a proposal.

mod candidates;
mod solving;

use std::collections::BTreeMap;

use towbar_catalog::text::fold;
use towbar_catalog::{Listing, Problem, Row, Wanted};

use crate::{Proposal, Sources, Step};
use candidates::{Candidates, Wish};
use solving::{Puzzle, Solution};

/// Each explanation is a puzzle of its own.
const EXPLANATIONS: usize = 20;

/// A mod that is on, but lacks something already, must not keep all others from being got.
fn working(listing: &Listing) -> BTreeMap<String, Wish> {
    let entries = listing.plan().entries().iter().filter(|it| it.files().is_ok());
    entries.map(|it| (fold(it.id()), Wish::Stay)).collect()
}

fn propose(listing: &Listing, wishes: &BTreeMap<String, Wish>, solution: &Solution) -> Proposal {
    let mut proposal = Proposal::default();
    for (id, (candidates, place)) in solution {
        let (chosen, row) = (&candidates.all[*place], listing.get(id));
        let exact = match wishes.get(id) {
            Some(Wish::Get(wanted)) => wanted.version.as_deref(),
            _ => None,
        };
        if let Some(exact) = exact.filter(|it| it.parse().as_ref() != Ok(&chosen.manifest.version))
        {
            let (name, version) = (&candidates.name, &chosen.manifest.version);
            proposal.warnings.push(Problem::new(format!(
                "{name} {exact} is not to be had, so {version} is used"
            )));
        }
        if !row.is_some_and(Row::is_enabled) {
            proposal.turned_on.push((chosen.manifest.id.clone(), candidates.name.clone()));
        }
        if let Some((offer, release)) = &chosen.from {
            proposal.steps.push(Step::new(
                listing,
                offer,
                release,
                &chosen.manifest,
                exact.is_some(),
            ));
        }
    }
    proposal
}

impl Sources {
    /// Chooses versions of these mods, and of all that they need, that fit those which are on. An
    /// installed mod is updated only if it must be. Of several, one that cannot be had is a warning.
    ///
    /// # Errors
    /// If none of them can be had. The message says which mods and versions are in the way.
    pub fn get(&self, listing: &Listing, wanted: &[Wanted]) -> Result<Proposal, Problem> {
        if listing.sources().is_empty() {
            return Err(Problem::new("there is no source of mods").help("add one first"));
        }
        // A source that has failed is the likeliest cause.
        let with_causes = |problem| {
            self.problems().fold(problem, |it: Problem, cause| it.within(cause.message()))
        };
        self.choose(listing, wanted).map_err(with_causes)
    }

    fn choose(&self, listing: &Listing, wanted: &[Wanted]) -> Result<Proposal, Problem> {
        let add = |wishes: &mut BTreeMap<String, Wish>, wanted: &Wanted| {
            wishes.insert(fold(&wanted.id), Wish::Get(wanted.clone()));
            wanted.needed_by.iter().for_each(|id| _ = wishes.entry(fold(id)).or_insert(Wish::Stay));
        };
        let mut wishes = working(listing);
        wanted.iter().for_each(|it| add(&mut wishes, it));
        let whole = Puzzle::solve(self, listing, &wishes);
        if whole.is_ok() || wanted.len() == 1 {
            return Ok(propose(listing, &wishes, &whole?));
        }
        let (mut wishes, mut best, mut failures) = (working(listing), None, Vec::new());
        for wanted in wanted {
            let mut tried = wishes.clone();
            add(&mut tried, wanted);
            match Puzzle::solve(self, listing, &tried) {
                Ok(solution) => (wishes, best) = (tried, Some(solution)),
                Err(problem) => failures.push(problem),
            }
        }
        let mut proposal = propose(listing, &wishes, &best.map_or(whole, Ok)?);
        proposal.warnings.extend(failures);
        Ok(proposal)
    }

    /// Chooses the latest versions of these mods that fit, or with none named, of all. A mod that is held back
    /// is a warning, with the reason.
    ///
    /// # Errors
    /// If a mod that is named is not installed.
    pub fn update(&self, listing: &Listing, ids: &[String]) -> Result<Proposal, Problem> {
        let named = ids.iter().map(|id| listing.find(id)).collect::<Result<Vec<_>, _>>()?;
        let rows = if ids.is_empty() { listing.rows().iter().collect() } else { named };
        let (due, current): (Vec<&Row>, Vec<_>) =
            rows.into_iter().partition(|it| self.later(listing, it).next().is_some());
        let mut wishes = working(listing);
        for row in &due {
            wishes.entry(fold(row.id())).and_modify(|it| *it = Wish::Update);
        }
        let solution = Puzzle::solve(self, listing, &wishes)?;
        let mut proposal = propose(listing, &wishes, &solution);
        for row in due {
            match (solution.get(&fold(row.id())), self.later(listing, row).next()) {
                // It is off, so nothing here can be in its way.
                (None, Some((offer, release, manifest))) => {
                    proposal.steps.push(Step::new(listing, offer, release, &manifest, false));
                }
                (Some((_, 1..)), _) if proposal.warnings.len() < EXPLANATIONS => {
                    let mut forced = wishes.clone();
                    forced.insert(fold(row.id()), Wish::Latest);
                    let why = Puzzle::solve(self, listing, &forced).err();
                    proposal
                        .warnings
                        .extend(why.map(|it| it.within(format!("{} is held back", row.name()))));
                }
                _ => {}
            }
        }
        let limits = current
            .into_iter()
            .filter(|_| !ids.is_empty())
            .flat_map(|it| Candidates::of(self, listing, it.id(), None).limits);
        proposal.warnings.extend(limits.map(Problem::new));
        let is_meant = |id: &str| ids.is_empty() || ids.iter().any(|it| fold(it) == fold(id));
        for it in
            self.outdated(listing).into_iter().filter(|it| it.latest.is_none() && is_meant(&it.id))
        {
            let (name, why) =
                (listing.name_of(&it.id).unwrap_or(&it.id), it.withdrawn.unwrap_or_default());
            let problem = Problem::new(
                format!("{name} {} has been withdrawn, and has no update yet. {why}", it.installed)
                    .trim_end(),
            );
            proposal
                .warnings
                .push(problem.help("roll it back, get an earlier version, or turn it off"));
        }
        Ok(proposal)
    }
}
