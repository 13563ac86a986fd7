//! Taking a change back. That is a change too, so taking it back in turn is a redo.

use super::{Draft, Label, Staging};
use crate::home::{Profile, Relocation, State, Why};
use crate::naming::with_names;
use crate::{Edit, Listing, Problem, limits};

/// The changes that one catalog has made and taken back, the latest last.
#[derive(Default)]
pub struct History {
    made: Vec<Step>,
    undone: Vec<Step>,
}

pub struct Step {
    /// A few words for the change that the player made.
    pub label: String,
    record: Record,
}

impl History {
    /// What an `Undo` or a `Redo` would take back.
    pub fn next(&self, edit: &Edit) -> Result<&Step, Problem> {
        let steps = if *edit == Edit::Redo { &self.undone } else { &self.made };
        steps.last().ok_or_else(|| {
            Problem::new(format!("there is nothing to {}", edit.to_string().to_lowercase()))
        })
    }

    /// Notes what an edit altered. An `Undo` or a `Redo` uses up its step even if that is nothing.
    pub fn note(&mut self, edit: &Edit, record: Option<Record>, listing: &Listing) {
        let (label, steps) = match edit {
            Edit::Undo => (self.made.pop().map(|it| it.label), &mut self.undone),
            Edit::Redo => (self.undone.pop().map(|it| it.label), &mut self.made),
            _ if record.is_none() => return,
            _ => {
                self.undone.clear();
                (
                    Some(with_names(&Label(edit).to_string(), |id| listing.name_of(id))),
                    &mut self.made,
                )
            }
        };
        steps.extend(label.zip(record).map(|(label, record)| Step { label, record }));
        steps.drain(..steps.len().saturating_sub(limits::UNDO_STEPS));
    }
}

/// Each thing before and after.
pub struct Record {
    pub state: (State, State),
    pub profiles: Vec<(String, Option<Profile>, Option<Profile>)>,
    pub relocations: Vec<Relocation>,
}

impl Draft<'_> {
    pub(super) fn undo(
        &mut self,
        Step { label, record }: &Step,
        verb: &str,
    ) -> Result<(), Problem> {
        let refuse = |why: String| Problem::new(format!("that cannot be undone, since {why}"));
        self.state.revert(&record.state.0, &record.state.1);
        for Relocation { id, from, to } in record.relocations.iter().rev() {
            if !self.moves.is_taken(to) {
                return Err(refuse(format!("{} is gone", to.display())));
            }
            if Staging::holds(&self.reading.home, from) {
                self.put_in_store(id, to, Why::Aside);
            } else if self.moves.is_taken(from) {
                return Err(refuse(format!("something else is at {} now", from.display())));
            } else {
                self.moves.add(id, to, from.clone());
            }
        }
        self.note(format!("{verb}: {label}."));
        if let [(old, Some(_), None), (new, None, Some(_))]
        | [(new, None, Some(_)), (old, Some(_), None)] = &record.profiles[..]
        {
            self.rename_profile(new, old).map_err(|problem| refuse(problem.message().into()))?;
            self.done.notes.pop();
            return Ok(());
        }
        for (name, before, after) in &record.profiles {
            match (self.profile(name)?, before, after) {
                (Some(now), Some(before), Some(after)) => {
                    if !now.revert(before, after) {
                        return Err(refuse("another program has changed the order".into()));
                    }
                    if record.relocations.is_empty() && name != self.listing.profile() {
                        self.note(format!("That was in the profile {name}."));
                    }
                }
                (now @ None, _, None) => now.clone_from(before),
                (None, None, _) => {}
                (Some(_), None, _) => self.delete_profile(name)?,
                (Some(_), _, None) => {
                    return Err(refuse(format!("there is another profile `{name}` now")));
                }
                (None, _, Some(_)) => return Err(refuse(format!("the profile `{name}` is gone"))),
            }
        }
        Ok(())
    }
}
