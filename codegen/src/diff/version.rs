//! One version of an API, as a comparison looks things up in it.

use std::collections::{BTreeMap, BTreeSet};

use towbar_idl::growth::Older;

use crate::lower::Abi;
use crate::model::{About, Function, Member, Purpose, TypeId, TypeKind, VariantCase};

/// A function or a hook.
pub struct Callable<'a> {
    pub api: usize,
    /// As its descriptor has it.
    pub name: &'a str,
    pub function: &'a Function,
    pub fingerprint: u32,
    pub older: &'a [Older],
}

/// One version's declarations, by their full names.
pub struct Version<'a> {
    pub abi: &'a Abi,
    pub callables: BTreeMap<String, Callable<'a>>,
    pub types: BTreeMap<String, TypeId>,
    pub members: BTreeMap<String, (TypeId, &'a Member)>,
    pub cases: BTreeMap<String, (TypeId, &'a VariantCase)>,
    pub constants: BTreeMap<String, (String, &'a About)>,
    /// What each ring takes a tick.
    pub rings: BTreeMap<String, u32>,
}

impl<'a> Version<'a> {
    pub fn new(abi: &'a Abi) -> Self {
        let (callables, types, members, cases, constants, rings) = Default::default();
        let mut version = Self { abi, callables, types, members, cases, constants, rings };
        for (index, (api, lowered)) in abi.model.apis.iter().zip(&abi.apis).enumerate() {
            let imports = lowered.groups.iter().flat_map(|group| group.declared());
            let imports = imports
                .map(|it| (it.name.clone(), &it.name, &it.function, it.fingerprint, &it.older));
            let hooks = lowered.hooks.iter();
            let hooks = hooks.map(|it| {
                (
                    format!(
                        "{} ({})",
                        it.function.name,
                        it.function.signature.event.map_or("hook", |_| "event")
                    ),
                    &it.function.name,
                    &it.function,
                    it.fingerprint,
                    &it.older,
                )
            });
            for (shown, name, function, fingerprint, older) in imports.chain(hooks) {
                let callable = Callable { api: index, name, function, fingerprint, older };
                version.callables.insert(format!("{}.{shown}", api.name), callable);
            }
            for &id in
                api.types.iter().filter(|&&id| abi.model.def(id).purpose == Purpose::Declared)
            {
                let name = version.type_name(id);
                version.cases.extend(
                    abi.model.cases(id).iter().map(|it| (format!("{name}.{}", it.name), (id, it))),
                );
                if let TypeKind::Enum(members) | TypeKind::Flags(members, _) =
                    &abi.model.def(id).kind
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

    pub fn type_name(&self, id: TypeId) -> String {
        let def = self.abi.model.def(id);
        format!("{}.{}", self.abi.model.apis[def.api].name, def.name)
    }

    pub fn hit(&self, callable: &Callable<'_>) -> (String, String) {
        // What a mod sends as a function of its own, others have as a hook.
        let name =
            callable.function.signature.event.map_or(callable.name, |_| &callable.function.name);
        (self.abi.model.apis[callable.api].name.clone(), name.into())
    }

    /// The functions and hooks that take or give a type, also inside a record.
    pub fn users_of(&self, id: TypeId) -> BTreeSet<(String, String)> {
        let model = &self.abi.model;
        let mut holders = BTreeSet::from([id]);
        let circle = |id: &TypeId| model.def(*id).circle;
        for group in model
            .record_order
            .chunk_by(|one, other| circle(one).is_some() && circle(one) == circle(other))
        {
            let mut holds = false;
            for ty in group.iter().flat_map(|&id| model.held(id)) {
                ty.each_named(&mut |held| holds |= holders.contains(&held));
            }
            holders.extend(group.iter().filter(|_| holds));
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

    pub fn declaration(&self, callable: &Callable<'_>) -> String {
        let Function { rules, has_receiver, signature, .. } = callable.function;
        let infallible = if rules.infallible { "@infallible " } else { "" };
        let scoped = if rules.scoped { "@scoped " } else { "" };
        let kind = if *has_receiver { "method " } else { signature.keyword() };
        format!(
            "{infallible}{scoped}{kind}{}",
            self.abi.model.written_signature(signature, callable.api)
        )
    }

    /// A record's fields, what an alias stands for, or the width of flags.
    pub fn contents(&self, id: TypeId) -> String {
        match &self.abi.model.def(id).kind {
            TypeKind::Alias(Some(ty)) => self.abi.model.written(ty, self.abi.model.def(id).api),
            TypeKind::Flags(_, bits) => format!("u{bits}"),
            _ => self.fields(id),
        }
    }

    fn fields(&self, id: TypeId) -> String {
        let (model, api) = (&self.abi.model, self.abi.model.def(id).api);
        let fields = model
            .fields(id)
            .iter()
            .map(|it| format!("{}: {}", it.name, model.written(&it.ty, api)));
        format!("{{ {} }}", Vec::from_iter(fields).join(", "))
    }

    pub fn ancestors(&self, id: TypeId) -> Vec<String> {
        self.abi.model.ancestors(id).map(|it| self.type_name(it)).collect()
    }
}
