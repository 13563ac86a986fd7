//! What changed between two versions of an API, and whom each change breaks.

use std::collections::{BTreeMap, BTreeSet};

use towbar_abi::{Descriptor, Side};

use crate::lower::Abi;
use crate::model::{About, Function, Member, TypeId, TypeKind};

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

/// A function or a hook.
struct Callable<'a> {
    api: usize,
    /// As its descriptor has it.
    name: &'a str,
    function: &'a Function,
    fingerprint: u32,
}

/// One version's declarations, by their full names.
struct Version<'a> {
    abi: &'a Abi,
    callables: BTreeMap<String, Callable<'a>>,
    types: BTreeMap<String, TypeId>,
    members: BTreeMap<String, (TypeId, &'a Member)>,
    constants: BTreeMap<String, (String, &'a About)>,
    /// What each ring takes a tick.
    rings: BTreeMap<String, u32>,
}

impl<'a> Version<'a> {
    fn new(abi: &'a Abi) -> Self {
        let (callables, types, members, constants, rings) = Default::default();
        let mut version = Self { abi, callables, types, members, constants, rings };
        for (index, (api, lowered)) in abi.model.apis.iter().zip(&abi.apis).enumerate() {
            let imports = lowered.groups.iter().flat_map(|group| group.declared());
            let imports =
                imports.map(|it| (it.name.clone(), &it.name, &it.function, it.fingerprint));
            let hooks = lowered.hooks.iter();
            let hooks = hooks.map(|it| {
                (
                    format!("{} (hook)", it.function.name),
                    &it.function.name,
                    &it.function,
                    it.fingerprint,
                )
            });
            for (shown, name, function, fingerprint) in imports.chain(hooks) {
                let callable = Callable { api: index, name, function, fingerprint };
                version.callables.insert(format!("{}.{shown}", api.name), callable);
            }
            for &id in &api.types {
                let name = version.type_name(id);
                if let TypeKind::Enum(members) | TypeKind::Flags(members) = &abi.model.def(id).kind
                {
                    version
                        .members
                        .extend(members.iter().map(|it| (format!("{name}.{}", it.name), (id, it))));
                }
                version.types.insert(name, id);
            }
            version.rings.extend(lowered.groups.iter().filter_map(|group| {
                Some((format!("{}.{}", api.name, group.name), group.channel.as_ref()?.0.capacity?))
            }));
            for constant in &api.constants {
                let value = format!(
                    "{} = {}",
                    abi.model.written(&constant.ty, index),
                    constant.written_value()
                );
                version
                    .constants
                    .insert(format!("{}.{}", api.name, constant.name), (value, &constant.about));
            }
        }
        version
    }

    fn type_name(&self, id: TypeId) -> String {
        let def = self.abi.model.def(id);
        format!("{}.{}", self.abi.model.apis[def.api].name, def.name)
    }

    fn hit(&self, callable: &Callable<'_>) -> (String, String) {
        (self.abi.model.apis[callable.api].name.clone(), callable.name.into())
    }

    /// The functions and hooks that take or give a type, also inside a record.
    fn users_of(&self, id: TypeId) -> BTreeSet<(String, String)> {
        let model = &self.abi.model;
        let mut holders = BTreeSet::from([id]);
        for &record in &model.record_order {
            let mut holds = false;
            model
                .fields(record)
                .iter()
                .for_each(|it| it.ty.each_named(&mut |held| holds |= holders.contains(&held)));
            holders.extend(holds.then_some(record));
        }
        let (api, own) = (&model.apis[model.def(id).api].name, &model.def(id).name);
        let uses = |callable: &&Callable<'_>| {
            let mut uses = callable.api == model.def(id).api
                && callable.name.split_once('.').is_some_and(|it| it.0 == own);
            callable.function.signature.each_named(&mut |named| uses |= holders.contains(&named));
            uses
        };
        let implied = ["cast", "retain", "release"].map(|it| (api.clone(), format!("{own}:{it}")));
        self.callables.values().filter(uses).map(|it| self.hit(it)).chain(implied).collect()
    }

    fn declaration(&self, callable: &Callable<'_>) -> String {
        let Function { rules, has_receiver, signature, .. } = callable.function;
        let infallible = if rules.infallible { "@infallible " } else { "" };
        let kind = if *has_receiver { "method " } else { "fn" };
        format!("{infallible}{kind}{}", self.abi.model.written_signature(signature, callable.api))
    }

    fn fields(&self, id: TypeId) -> String {
        let (model, api) = (&self.abi.model, self.abi.model.def(id).api);
        let fields = model
            .fields(id)
            .iter()
            .map(|it| format!("{}: {}", it.name, model.written(&it.ty, api)));
        format!("{{ {} }}", Vec::from_iter(fields).join(", "))
    }

    fn ancestors(&self, id: TypeId) -> Vec<String> {
        self.abi.model.ancestors(id).map(|it| self.type_name(it)).collect()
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
    changes.each(
        &before.members,
        &after.members,
        |old| before.users_of(old.0),
        |changes, name, old, new| {
            if let Some(change) =
                changes.compare(name, &old.1.value.to_string(), &new.1.value.to_string(), true)
            {
                change.hits = before.users_of(old.0);
            }
            changes.deprecation(name, &old.1.about, &new.1.about);
        },
    );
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
        self.compare(name, &before.fields(old), &after.fields(new), true);
        let (bases, now) = (before.ancestors(old), after.ancestors(new));
        for lost in bases.iter().filter(|it| !now.contains(it)) {
            self.note(name, true, format!("no longer inherits from `{lost}`")).hits =
                before.users_of(old);
        }
        for gained in now.iter().filter(|it| !bases.contains(it)) {
            self.note(name, false, format!("now inherits from `{gained}`"));
        }
    }

    fn callables(&mut self, name: &str, old: &Callable<'_>, new: &Callable<'_>) {
        let (was, is) = (&old.function.rules, &new.function.rules);
        let hits = BTreeSet::from([self.before.hit(old)]);
        let is_retyped = old.fingerprint != new.fingerprint;
        let is_breaking = is_retyped || old.function.has_receiver != new.function.has_receiver;
        let (before, after) = (self.before.declaration(old), self.after.declaration(new));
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
            let what = if name.ends_with("(hook)") { "budget" } else { "cost" };
            rule(format!("its {what} goes from {} to {}", was.cost, is.cost), None);
        }
        self.deprecation(name, &old.function.about, &new.function.about);
    }
}
