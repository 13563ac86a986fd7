//! What changed between two versions of an API, and whom each change breaks.

mod members;
mod version;

use std::collections::{BTreeMap, BTreeSet};

use towbar_abi::{Descriptor, Side};

use crate::lower::Abi;
use crate::model::{About, Field, Function, Signature, TypeId};
use version::{Callable, Version};

/// One difference between two versions of an API.
#[derive(Clone, Debug)]
pub struct Change {
    subject: String,
    summary: String,
    is_breaking: bool,
    /// The functions and hooks, by API and name, whose built users it breaks.
    hits: BTreeSet<(String, String)>,
    way_out: Option<WayOut>,
}

/// What saves a mod from a function's tighter rules.
#[derive(Clone, Debug)]
enum WayOut {
    Capability(String),
    OnlyOn(Side),
}

impl Change {
    /// What changed, such as `garage.Car.repaint`.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// How it changed, in words.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// Whether a built mod, or a mod's source, may stop working.
    pub fn is_breaking(&self) -> bool {
        self.is_breaking
    }

    /// Whether it breaks a built mod that uses these functions and hooks of the old version, and
    /// whose manifest has these sides and capabilities.
    pub fn breaks(&self, used: &[Descriptor], sides: &[Side], capabilities: &[String]) -> bool {
        let is_spared = match &self.way_out {
            Some(WayOut::Capability(needed)) => capabilities.contains(needed),
            Some(WayOut::OnlyOn(side)) => sides == [*side],
            None => false,
        };
        !is_spared && used.iter().any(|it| self.hits.contains(&(it.api.into(), it.name.into())))
    }
}

pub fn diff(old: &Abi, new: &Abi) -> Vec<Change> {
    let (before, after) = (Version::new(old), Version::new(new));
    let mut changes = Changes { before: &before, after: &after, found: Vec::new() };
    for api in &old.model.apis {
        let later = new.model.apis.iter().find(|it| it.name == api.name).map(|it| it.version);
        if let Some(later) = later.filter(|&later| later != api.version) {
            changes.note(
                &api.name,
                later < api.version,
                format!("its version goes from {} to {later}", api.version),
            );
        }
    }
    changes.each(
        &before.constants,
        &after.constants,
        |_| BTreeSet::new(),
        |changes, name, old, new| {
            changes.compare(name, &old.0, &new.0, true);
            changes.deprecation(name, old.1, new.1);
        },
    );
    for (name, &was) in &before.rings {
        if let Some(&is) = after.rings.get(name).filter(|&&is| is != was) {
            changes.note(name, is < was, format!("its capacity goes from {was} to {is}"));
        }
    }
    changes.each(&before.types, &after.types, |_| BTreeSet::new(), Changes::types);
    changes.members();
    changes.cases();
    changes.each(
        &before.callables,
        &after.callables,
        |old| [before.hit(old)].into(),
        Changes::callables,
    );
    changes.found.sort_by(|one, other| one.subject.cmp(&other.subject));
    changes.found
}

struct Changes<'a> {
    before: &'a Version<'a>,
    after: &'a Version<'a>,
    found: Vec<Change>,
}

impl Changes<'_> {
    fn note(
        &mut self,
        subject: &str,
        is_breaking: bool,
        summary: impl Into<String>,
    ) -> &mut Change {
        let (subject, summary) = (subject.to_owned(), summary.into());
        self.found.push_mut(Change {
            subject,
            summary,
            is_breaking,
            hits: BTreeSet::new(),
            way_out: None,
        })
    }

    fn compare(
        &mut self,
        subject: &str,
        old: &str,
        new: &str,
        is_breaking: bool,
    ) -> Option<&mut Change> {
        (old != new)
            .then(|| self.note(subject, is_breaking, format!("changed from `{old}` to `{new}`")))
    }

    /// Notes what was added or removed, and passes on what both versions have.
    fn each<T>(
        &mut self,
        old: &BTreeMap<String, T>,
        new: &BTreeMap<String, T>,
        hits: impl Fn(&T) -> BTreeSet<(String, String)>,
        compare: impl Fn(&mut Self, &str, &T, &T),
    ) {
        for (name, before) in old {
            match new.get(name) {
                Some(after) => compare(self, name, before, after),
                None => self.note(name, true, "removed").hits = hits(before),
            }
        }
        for name in new.keys().filter(|name| !old.contains_key(*name)) {
            self.note(name, false, "added");
        }
    }

    fn deprecation(&mut self, subject: &str, old: &About, new: &About) {
        match (&old.deprecated, &new.deprecated) {
            (None, Some(note)) => _ = self.note(subject, false, format!("deprecated: {note}")),
            (Some(_), None) => _ = self.note(subject, false, "no longer deprecated"),
            _ => {}
        }
    }

    /// The functions that a record or a kind is part of have changes of their own.
    fn types(&mut self, name: &str, &old: &TypeId, &new: &TypeId) {
        let (before, after) = (self.before, self.after);
        let (was, is) = (before.abi.model.def(old), after.abi.model.def(new));
        self.deprecation(name, &was.about, &is.about);
        if self.compare(name, was.kind.keyword(), is.kind.keyword(), true).is_some() {
            return;
        }
        self.compare(name, &before.contents(old), &after.contents(new), true);
        let (bases, now) = (before.ancestors(old), after.ancestors(new));
        for lost in bases.iter().filter(|it| !now.contains(it)) {
            self.note(name, true, format!("no longer inherits from `{lost}`")).hits =
                before.users_of(old);
        }
        for gained in now.iter().filter(|it| !bases.contains(it)) {
            self.note(name, false, format!("now inherits from `{gained}`"));
        }
    }

    /// Notes the parameters that it has gained. Returns it as it would be without them.
    fn growth(&mut self, name: &str, old: &Callable<'_>, new: &Callable<'_>) -> Option<Function> {
        new.older.iter().find(|it| it.fingerprint == old.fingerprint)?;
        let known = old.function.subscription().unwrap_or(&old.function.signature).params.len();
        let grown = new.function.subscription().unwrap_or(&new.function.signature);
        // What was a static function's first parameter may now be the receiver.
        let gained = grown
            .params
            .get(known..)?
            .iter()
            .map(|it| format!("`{}`", self.after.abi.model.written_param(it, new.api)));
        self.note(name, false, format!("gained {}", Vec::from_iter(gained).join(" and ")));
        let signature = if new.function.subscription().is_some() {
            old.function.signature.clone()
        } else {
            grown.cut(known)
        };
        Some(Function { signature, ..new.function.clone() })
    }

    fn callables(&mut self, name: &str, old: &Callable<'_>, new: &Callable<'_>) {
        let (was, is) = (&old.function.rules, &new.function.rules);
        let hits = BTreeSet::from([self.before.hit(old)]);
        let earlier = self.growth(name, old, new);
        let is_retyped = old.fingerprint != new.fingerprint && earlier.is_none();
        let function = earlier.as_ref().unwrap_or(new.function);
        // Outside C++, a parameter with a default is given in another way. A mod that left one out needs it.
        let has_default = |it: &Field| it.default.is_some();
        let defaults =
            |signature: &Signature| Vec::from_iter(signature.params.iter().map(has_default));
        let is_called = !name.ends_with(')');
        let are_defaults_same =
            !is_called || defaults(&old.function.signature) == defaults(&function.signature);
        let is_retyped = is_retyped
            || have_traded_places(&old.function.signature, &function.signature)
            || is_called && function.signature.required() > old.function.signature.required();
        let is_breaking =
            is_retyped || old.function.has_receiver != function.has_receiver || !are_defaults_same;
        let before = self.before.declaration(old);
        let after = match earlier.is_some() && new.function.subscription().is_some() {
            true => before.clone(),
            false => self.after.declaration(&Callable { function, ..*new }),
        };
        if is_retyped && before == after {
            self.note(name, true, "a type that it takes or gives has changed").hits = hits.clone();
        } else if let Some(change) =
            self.compare(name, &before, &after, is_breaking).filter(|_| is_retyped)
        {
            change.hits = hits.clone();
        }
        let mut rule = |summary: String, way_out: Option<WayOut>| {
            let change = self.note(name, way_out.is_some(), summary);
            change.hits.extend(hits.iter().filter(|_| way_out.is_some()).cloned());
            change.way_out = way_out;
        };
        match is.side {
            same if same == was.side => {}
            Some(side) => rule(format!("now only on the {side}"), Some(WayOut::OnlyOn(side))),
            None => rule("now on both sides".into(), None),
        }
        match &is.capability {
            same if *same == was.capability => {}
            Some(needed) => rule(
                format!("now needs the capability `{needed}`"),
                Some(WayOut::Capability(needed.clone())),
            ),
            None => rule("no longer needs a capability".into(), None),
        }
        if was.cost != is.cost {
            let what = if is_called { "cost" } else { "budget" };
            rule(format!("its {what} goes from {} to {}", was.cost, is.cost), None);
        }
        self.deprecation(name, &old.function.about, &new.function.about);
    }
}

/// Parameters of one type may do so without a new fingerprint, and a built mod would mix them up.
fn have_traded_places(old: &Signature, new: &Signature) -> bool {
    let is_elsewhere = |(was, is): (&Field, &Field)| {
        was.name != is.name && new.params.iter().any(|it| it.name == was.name)
    };
    old.params.iter().zip(&new.params).any(is_elsewhere)
}
