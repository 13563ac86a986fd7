//! What a game finds once it looks at the mods of a plan.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::trust::{self, Allowed};
use crate::{Manifest, ModKind, Pack, Plan, PlanEntry, Problem};

/// What only the game can tell about mods. `towbar::Prepared` is one.
pub trait GameCheck: Send + Sync {
    /// The game's own resources.
    fn packs(&self) -> &[Arc<Pack>];

    /// For each entry of a plan: why the game would skip it, and all its warnings.
    fn check(&self, plan: &Plan) -> Vec<(Option<Problem>, Vec<Problem>)>;

    /// Tells from a manifest alone whether its mod is for this game and this version of its API.
    fn fitting(&self) -> Fitting {
        Arc::new(|_| Ok(()))
    }
}

/// What [`GameCheck::fitting`] gives.
pub type Fitting = Arc<dyn Fn(&Manifest) -> Result<(), Problem> + Send + Sync>;

/// None unless the mod's code is a library.
pub fn check_trust(allowed: &BTreeSet<Allowed>, entry: &PlanEntry) -> Option<Result<(), Problem>> {
    let library = entry.found.as_ref().filter(|it| it.kind() == ModKind::Native)?.library()?;
    Some(library.sha256().and_then(|sha256| trust::check(allowed, &entry.id, sha256)))
}

/// What every game would find.
pub fn check_without_game(plan: &Plan) -> Vec<(Option<Problem>, Vec<Problem>)> {
    let mut verdicts: Vec<(Option<Problem>, _)> = Vec::new();
    for entry in plan.entries() {
        let own = entry.files().map_err(Problem::clone).and_then(|files| files.packs()).err();
        let unmet = plan.unmet_need(entry, |place| verdicts[place].0.is_some());
        let skipped = own.or_else(|| check_trust(&plan.allowed, entry)?.err()).or(unmet);
        verdicts.push((skipped, entry.warnings.clone()));
    }
    verdicts
}
