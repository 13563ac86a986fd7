//! What a change did, and what follows from it.

use crate::naming::{named, plain, with_names};
use crate::{Listing, Problem};

/// A change that has been made.
#[derive(Clone, Debug, Default)]
pub struct Done {
    pub(super) notes: Vec<String>,
    named_notes: Vec<String>,
    pub(super) warnings: Vec<Problem>,
    pub(super) has_changed: bool,
}

impl Done {
    /// What happened, a sentence each.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The same for a window, with mods' names in place of their ids.
    pub fn named_notes(&self) -> &[String] {
        &self.named_notes
    }

    /// What the player should look at: above all, each enabled mod that the change keeps from loading.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// Whether anything is different now, and so can be undone.
    pub fn has_changed(&self) -> bool {
        self.has_changed
    }

    pub(crate) fn with_new_problems(mut self, before: &Listing, after: &Listing) -> Self {
        for note in &mut self.notes {
            self.named_notes.push(with_names(note, |id| after.name_of(id)));
            *note = plain(note);
        }
        for row in after.rows().iter().filter(|row| row.is_enabled()) {
            let earlier = before.get(row.id()).filter(|it| it.is_enabled());
            let is_new = |problem: &&Problem| {
                earlier.is_none_or(|it| it.problems().all(|old| old.message() != problem.message()))
            };
            let skipped = format!("{} will not load", named(row.id()));
            self.warnings.extend(row.error().filter(is_new).map(|it| it.clone().within(skipped)));
            self.warnings.extend(
                row.warnings().iter().filter(is_new).map(|it| it.clone().within(named(row.id()))),
            );
        }
        self
    }
}
