//! A game's IDL in the forms that the runtime needs to be static. It is made once for each IDL.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use towbar::glue::{ChannelInfo, Function, Kind};
use towbar::{Api, Descriptor};
use towbar_codegen::Idl;
use towbar_codegen::lower::{Abi, Group, Hook, Import, Typed};
use towbar_codegen::model::{Channel, Model, Signature, Type, TypeId};

use crate::game::Engine;
use crate::serving;

pub struct Schema {
    idl: &'static Idl,
    pub abi: &'static Abi,
    pub model: &'static Model,
    /// Those that the game serves, in the order of [`functions`].
    pub functions: Vec<Served>,
    /// By the name that a script gives: that of a hook, or as in `Door.opened`.
    pub callees: FxHashMap<String, Callee>,
    pub channels: FxHashMap<&'static str, (ChannelInfo, &'static Channel)>,
    /// By type: the one at the top of its line, and that one's kind.
    tops: Vec<(TypeId, &'static Kind)>,
}

pub struct Served {
    pub group: &'static Group,
    pub import: &'static Import,
    descriptor: Descriptor,
}

/// What a game calls in its mods.
#[derive(Clone, Copy)]
pub enum Callee {
    Hook(&'static Hook, &'static Descriptor),
    /// The event of one object, with the function that subscribes to it.
    Subscribers(TypeId, &'static Import, &'static Signature),
}

/// Those of every API but `core`, which the runtime itself has. Each has the place of its API.
pub fn functions(abi: &Abi) -> impl Iterator<Item = (usize, &Group, &Import)> {
    let groups = abi
        .apis
        .iter()
        .enumerate()
        .skip(1)
        .flat_map(|(api, it)| it.groups.iter().map(move |it| (api, it)));
    groups.flat_map(|(api, group)| group.imports.iter().map(move |import| (api, group, import)))
}

impl Schema {
    pub fn of(idl: &Idl) -> &'static Self {
        static KNOWN: Mutex<Vec<(u64, &Schema)>> = Mutex::new(Vec::new());
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(idl);
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        match known.iter().find(|it| it.0 == hash) {
            Some(found) => found.1,
            None => {
                known
                    .push_mut((
                        hash,
                        Box::leak(Box::new(Self::new(Box::leak(Box::new(idl.clone()))))),
                    ))
                    .1
            }
        }
    }

    fn new(idl: &'static Idl) -> Self {
        let (abi, model, description) = (idl.abi(), &idl.abi().model, idl.describe());
        let kinds = &*Vec::from_iter(model.types.iter().map(|def| Kind(&def.name))).leak();
        let tops = (0..kinds.len())
            .map(|id| model.root(TypeId(id)))
            .map(|top| (top, &kinds[top.0]))
            .collect();
        let descriptors = description.functions.into_iter().skip(abi.apis[0].imports().count());
        let served = |((_, group, import), descriptor)| Served { group, import, descriptor };
        let (mut callees, mut channels) = (FxHashMap::default(), FxHashMap::default());
        let hooks = abi.apis.iter().flat_map(|api| api.hooks.iter().chain(&api.absent_hooks));
        for (hook, descriptor) in
            hooks.zip(&*description.hooks.leak()).filter(|it| it.1.api != model.apis[0].name)
        {
            callees.insert(hook.name.clone(), Callee::Hook(hook, descriptor));
            callees.insert(hook.function.name.clone(), Callee::Hook(hook, descriptor));
        }
        for (api, group, import) in functions(abi) {
            if let Some((class, signature)) = group.ty.zip(import.function.subscription()) {
                callees.insert(
                    import.name.replacen(".on_", ".", 1),
                    Callee::Subscribers(class, import, signature),
                );
            } else if let Some((channel, shape)) = &group.channel {
                let name = || format!("{}.{}", model.apis[api].name, group.name).leak();
                channels
                    .entry(&*group.name)
                    .or_insert_with(|| (ChannelInfo { name: name(), shape }, channel));
            }
        }
        Self {
            idl,
            abi,
            model,
            functions: functions(abi).zip(descriptors).map(served).collect(),
            callees,
            channels,
            tops,
        }
    }

    pub fn api(&'static self) -> Api<Engine> {
        let functions = self
            .functions
            .iter()
            .enumerate()
            .map(|(place, it)| Function::tagged(it.descriptor, serving::thunk, place));
        let mut api = Api::new(self.idl.name(), self.idl.version(), &Vec::from_iter(functions));
        for own in &self.model.apis[1..] {
            api.add_values(&Vec::from_iter(own.values.lines()));
            (!own.built_in).then(|| api.add_source(&own.bare_lines));
        }
        api.set_genre(self.idl.genre());
        api.include(towbar::idl::api());
        for hook in self.abi.apis[1..].iter().flat_map(|api| &api.hooks) {
            if let Callee::Hook(_, descriptor) = self.callees[&hook.name] {
                api.add_hook(descriptor);
            }
        }
        for top in self.tops().filter(|&id| self.model.is_resource(id)) {
            api.add_kind(
                self.kind(top),
                Box::new(move |engine: &mut Engine, key| engine.release(top, key)),
            );
        }
        api
    }

    /// The classes and resources that have no base.
    pub fn tops(&self) -> impl Iterator<Item = TypeId> {
        let is_own =
            |id: &TypeId| self.model.is_handle(&Type::Named(*id)) && !self.model.is_any_object(*id);
        (0..self.tops.len()).map(TypeId).filter(move |id| self.top(*id) == *id && is_own(id))
    }

    #[inline]
    pub fn top(&self, id: TypeId) -> TypeId {
        self.tops[id.0].0
    }

    #[inline]
    pub fn kind(&self, id: TypeId) -> &'static Kind {
        self.tops[id.0].1
    }

    pub fn is_lasting(&self, top: TypeId) -> bool {
        self.model.def(top).functions.iter().any(|function| function.lasting.is_some())
    }

    pub fn typed<'a>(&self, ty: &'a Type) -> Typed<'a> {
        self.abi.layouts.typed(ty, self.model)
    }
}

impl Callee {
    pub fn signature(self) -> &'static Signature {
        match self {
            Self::Hook(hook, _) => &hook.function.signature,
            Self::Subscribers(_, _, signature) => signature,
        }
    }
}
