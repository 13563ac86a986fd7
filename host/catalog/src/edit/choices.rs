//! The changes that move no file: which mods are on, their order, their settings, and trust.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use super::{Draft, Place, some_of};
use crate::home::Crash;
use crate::naming::named;
use crate::text::fold;
use crate::trust::Allowed;
use crate::{Problem, Row, Runtime};

impl<'a> Draft<'a> {
    /// In load order, and each once.
    pub(super) fn rows(&self, ids: &[String]) -> Result<Vec<&'a Row>, Problem> {
        ids.iter().try_for_each(|id| self.listing.find(id).map(drop))?;
        let places: BTreeSet<_> = ids.iter().filter_map(|id| self.listing.place(id)).collect();
        Ok(places.into_iter().map(|place| &self.listing.rows()[place]).collect())
    }

    pub(super) fn turn(&mut self, ids: &[String], enabled: bool) -> Result<(), Problem> {
        let ids: Vec<_> = self.rows(ids)?.into_iter().map(Row::id).collect();
        let named: HashSet<_> = ids.iter().copied().collect();
        let listing = self.listing;
        for entry in self.active()?.mods.iter_mut().filter(|it| named.contains(&*it.id)) {
            (entry.enabled, entry.new) = (enabled, false);
            entry.agreed = listing
                .get(&entry.id)
                .filter(|_| enabled)
                .map(Row::capabilities_to_agree)
                .unwrap_or_default();
        }
        self.note(format!("{} {}.", if enabled { "Enabled" } else { "Disabled" }, some_of(&ids)));
        Ok(())
    }

    pub(super) fn move_mods(&mut self, ids: &[String], place: &Place) -> Result<(), Problem> {
        let moved: Vec<_> = self.rows(ids)?.into_iter().map(Row::id).collect();
        let (listing, named) = (self.listing, HashSet::<&str>::from_iter(moved.iter().copied()));
        let mut order: Vec<_> =
            listing.rows().iter().map(Row::id).filter(|id| !named.contains(id)).collect();
        let staying_before = |id: &str, past: usize| -> Result<usize, Problem> {
            let end = listing.place(listing.find(id)?.id()).unwrap_or(0) + past;
            Ok(listing.rows()[..end].iter().filter(|row| !named.contains(row.id())).count())
        };
        let Some(first) = moved.first() else { return Ok(()) };
        let start = match place {
            Place::At(position) if (1..=listing.rows().len()).contains(position) => position - 1,
            Place::At(position) => {
                let count = listing.rows().len();
                return Err(Problem::new(format!(
                    "there is no position {position}: they go from 1 to {count}"
                )));
            }
            Place::By(steps) => staying_before(first, 0)?.saturating_add_signed(*steps),
            Place::Before(id) => staying_before(id, 0)?,
            Place::After(id) => staying_before(id, 1)?,
        }
        .min(order.len());
        order.splice(start..start, moved.iter().copied());
        self.active()?.leave_separators_behind(&named);
        self.active()?.arrange(order);
        self.note(format!("Moved {} to position {}.", some_of(&moved), start + 1));
        Ok(())
    }

    pub(super) fn sort(&mut self) -> Result<(), Problem> {
        let (rows, (order, moves)) = (self.listing.rows(), self.listing.sorted());
        self.active()?.arrange(order.into_iter().map(|place| rows[place].id()));
        self.note(match &Vec::from_iter(moves.iter().map(|it| &it.id))[..] {
            [] => "The order needs no sorting.".into(),
            moved => format!("Sorted by moving {}.", some_of(moved)),
        });
        Ok(())
    }

    pub(super) fn set(
        &mut self,
        id: &str,
        name: &str,
        value: Option<&Value>,
    ) -> Result<(), Problem> {
        let row = self.listing.find(id)?;
        if let Some(problem) = row.error().filter(|_| row.files().is_none()) {
            return Err(problem.clone().within(format!("the settings of {id} are not known")));
        }
        let (setting, _) = row.settings().find(name)?;
        let read = |given: &Value| {
            let refuse = || Problem::new(format!("`{name}` must be {}, not {given}", setting.kind));
            setting.kind.read(given).ok_or_else(refuse)
        };
        let value = value.map(read).transpose()?;
        if let Some(entry) = self.active()?.entry(id) {
            match &value {
                Some(value) => entry.settings.insert(name.to_owned(), value.to_json()),
                None => entry.settings.shift_remove(name),
            };
        }
        self.note(format!(
            "{} of {} is {}.",
            setting.label,
            named(row.id()),
            value.as_ref().unwrap_or(&setting.default)
        ));
        Ok(())
    }

    pub(super) fn set_runtime(&mut self, runtime: Runtime) -> Result<(), Problem> {
        self.active()?.runtime = Some(runtime);
        self.note(String::from(match runtime {
            Runtime::Wamr => "Mods that start from now on are not compiled.",
            Runtime::Auto => "Busy mods are compiled while the game runs.",
            Runtime::Wasmtime => "Every mod is compiled before it starts.",
        }));
        Ok(())
    }

    pub(super) fn set_language(&mut self, tag: Option<&str>) -> Result<(), Problem> {
        self.state.language = tag.map(crate::language::canonical_tag).transpose()?;
        self.note(match &self.state.language {
            Some(tag) => format!("The language is {}.", crate::language_name(tag)),
            None => "The language is the system's.".into(),
        });
        Ok(())
    }

    pub(super) fn allow(&mut self, id: &str, sha256: &str) -> Result<(), Problem> {
        let row = self.listing.find(id)?;
        let library = row.files().and_then(|files| files.library());
        let library = library
            .ok_or_else(|| Problem::new(format!("{id} has no native library for this system")))?;
        if !library.sha256()?.eq_ignore_ascii_case(sha256) {
            return Err(Problem::new(format!(
                "the library of {id} is not the one that you were asked about"
            )));
        }
        self.state.allowed.insert(Allowed::new(id, sha256));
        self.note(format!("Allowed the native library of {}.", named(row.id())));
        if row.files().is_some_and(|files| files.wasm().is_some()) {
            self.note("It has wasm too, which runs unless the game prefers native code.".into());
        }
        Ok(())
    }

    pub(super) fn disallow(&mut self, id: &str) -> Result<(), Problem> {
        if self.state.allowed.extract_if(.., |it| it.id == fold(id)).count() == 0 {
            self.listing.find(id)?;
        }
        self.note(format!("No native library of {} is allowed.", named(id)));
        Ok(())
    }

    pub(super) fn forget_crash(&mut self, id: &str) -> Result<(), Problem> {
        Crash::forget(&self.reading.home.0, self.listing.find(id)?.id());
        self.note(format!("{} is no longer blamed for the last crash.", named(id)));
        Ok(())
    }
}
