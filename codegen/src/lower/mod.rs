//! The ABI, decided once: how each value is passed, and what each function is called.
//! Emitters only spell what is here. `docs/abi.md` is the specification.

mod described;
mod fingerprint;
mod functions;
mod layout;
mod passing;
mod shape;

use towbar_abi::native::hook_symbol;
use towbar_idl::growth::Older;

use crate::contents::Contents;
use crate::model::{
    About, Api, Channel, Field, Function, Model, Module, ModuleKind, Origin, Signature, Type,
    TypeId,
};
pub use described::Typed;
pub use fingerprint::Fingerprints;
pub use layout::Layouts;
pub use passing::{Passing, Raw};
pub use shape::Shapes;

#[derive(Debug)]
pub struct Abi {
    pub model: Model,
    pub layouts: Layouts,
    pub contents: Contents,
    /// In the order of the model's.
    pub apis: Vec<LoweredApi>,
}

#[derive(Debug)]
pub struct LoweredApi {
    pub groups: Vec<Group>,
    pub hooks: Vec<Hook>,
    /// Those that this kind of game never calls. No binding has them.
    pub absent_hooks: Vec<Hook>,
}

/// The functions of one module, class or resource.
#[derive(Debug)]
pub struct Group {
    pub name: String,
    pub about: About,
    /// None for a module.
    pub ty: Option<TypeId>,
    /// With its shape. The host itself runs a channel's functions.
    pub channel: Option<(Channel, String)>,
    pub imports: Vec<Import>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Declared,
    /// Checks that an object or a resource is of a derived type.
    Cast,
    /// Adds a reference to a resource.
    Retain,
    /// Takes one away.
    Release,
}

/// A function that the host implements.
#[derive(Debug)]
pub struct Import {
    pub role: Role,
    pub function: Function,
    /// Such as `Body.add_force`.
    pub name: String,
    pub fingerprint: u32,
    /// Empty unless it is of a mod's own API.
    pub shape: String,
    pub older: Vec<Older>,
    /// The same without the parameters that have defaults, if it has any.
    pub short: Option<Box<Import>>,
    /// Whether the first of `params` is the receiver is in `function`.
    pub params: Vec<Param>,
    pub result: Option<Param>,
    pub raw_params: Vec<Raw>,
    pub raw_result: Option<Raw>,
}

/// A function that a mod implements. Its result, if any, travels through `abi.answer`.
#[derive(Debug)]
pub struct Hook {
    pub function: Function,
    /// Such as `garage.on_lap`.
    pub name: String,
    pub fingerprint: u32,
    /// Empty unless it is of a mod's own API.
    pub shape: String,
    pub older: Vec<Older>,
    /// Each is a `Slot`, or else `Encoded` among the bytes that the host holds.
    pub params: Vec<Param>,
    /// The slot with the number of held bytes, if any parameter is encoded.
    pub size_slot: Option<usize>,
    pub raw_params: Vec<Raw>,
}

#[derive(Debug)]
pub struct Param {
    pub name: String,
    pub ty: Type,
    pub passing: Passing,
    /// The first raw parameter that carries it.
    pub slot: usize,
    pub is_mutable: bool,
    /// Whether a mod gives it in its function's record of options.
    pub is_option: bool,
}

impl Param {
    fn new(
        Field { name, ty, is_mutable, default, .. }: &Field,
        passing: Passing,
        slot: usize,
    ) -> Self {
        let is_option = default.is_some() && passing != Passing::Callback;
        Self {
            name: name.clone(),
            ty: ty.clone(),
            passing,
            slot,
            is_mutable: *is_mutable,
            is_option,
        }
    }
}

impl Group {
    pub fn declared(&self) -> impl Iterator<Item = &Import> {
        self.imports.iter().filter(|import| import.role == Role::Declared)
    }

    /// The declared functions as a mod has them, where one with defaults is two.
    pub fn forms(&self) -> impl Iterator<Item = &Import> {
        self.declared().flat_map(Import::forms)
    }

    /// The functions that an engine in C or C++ writes. It releases a resource as the top of its line.
    pub fn served(&self) -> impl Iterator<Item = &Import> {
        let is_derived = self.implied(Role::Cast).is_some();
        let is_its =
            move |it: &&Import| !(it.is_of_host() || is_derived && it.role == Role::Release);
        self.imports.iter().filter(|_| self.channel.is_none()).filter(is_its)
    }

    /// The function with a role that the IDL implies. Those come last.
    pub fn implied(&self, role: Role) -> Option<&Import> {
        let mut implied = self.imports.iter().rev().take_while(|it| it.role != Role::Declared);
        implied.find(|import| import.role == role)
    }

    /// For a language in which a deprecated group does not warn those who call its functions.
    pub fn about_import(&self, import: &Import) -> About {
        let own = &import.function.about;
        About {
            deprecated: own.deprecated.clone().or(self.about.deprecated.clone()),
            ..own.clone()
        }
    }
}

impl Import {
    /// Its name among a module's imports.
    pub fn field(&self) -> String {
        format!("{}#{:08x}{}", self.name, self.fingerprint, self.shape)
    }

    pub fn signature(&self) -> String {
        Raw::signature(&self.raw_params, self.raw_result)
    }

    /// The parameters that the IDL lists, which the receiver is not among.
    pub fn declared_params(&self) -> &[Param] {
        &self.params[usize::from(self.function.has_receiver)..]
    }

    pub fn callbacks(&self) -> impl Iterator<Item = (&Param, &Signature)> {
        self.params.iter().filter_map(|param| Some((param, param.ty.callback()?)))
    }

    /// Whether a mod gets something to cancel its callbacks with.
    pub fn subscribes(&self) -> bool {
        self.callbacks().next().is_some() && !self.function.rules.scoped
    }

    pub fn forms(&self) -> impl Iterator<Item = &Self> {
        self.short.as_deref().into_iter().chain([self])
    }

    /// What a mod calls it, in a language that has no default arguments.
    pub fn name_of_form(&self) -> String {
        format!("{}{}", self.function.name, if self.short.is_some() { "_with" } else { "" })
    }

    /// Whether the host serves it, with no code of the engine's.
    pub fn is_of_host(&self) -> bool {
        self.function.lasting.is_some() || self.function.subscription().is_some()
    }
}

impl Hook {
    /// Its name among a module's exports.
    pub fn export(&self) -> String {
        format!("{}#{:08x}{}", self.name, self.fingerprint, self.shape)
    }

    /// Its name among a library's exports.
    pub fn symbol(&self, api: &Api) -> String {
        hook_symbol(&api.name, &self.function.name, self.fingerprint) + &self.shape
    }

    pub fn signature(&self) -> String {
        Raw::signature(&self.raw_params, None)
    }

    /// Whether a mod can tell cheaply that it has changed nothing of an event, and then need not answer.
    pub fn can_compare(&self) -> bool {
        self.params.iter().all(|param| !param.is_mutable || param.passing != Passing::Encoded)
    }
}

/// As a descriptor holds them.
pub fn text_of(older: &[Older]) -> String {
    older.iter().map(Older::to_string).collect()
}

impl LoweredApi {
    pub fn imports(&self) -> impl Iterator<Item = &Import> {
        self.groups.iter().flat_map(|group| &group.imports)
    }
}

pub fn lower(model: Model) -> Abi {
    let layouts = Layouts::new(&model);
    let lowering = Lowering { model: &model, layouts: &layouts, prints: Fingerprints::new(&model) };
    let apis = (0..model.apis.len()).map(|api| lowering.api(api)).collect();
    Abi { contents: Contents::new(&model), model, layouts, apis }
}

struct Lowering<'a> {
    model: &'a Model,
    layouts: &'a Layouts,
    prints: Fingerprints<'a>,
}

impl Lowering<'_> {
    fn api(&self, api: usize) -> LoweredApi {
        let api = &self.model.apis[api];
        let handles = api.types.iter().filter_map(|&id| {
            let def = self.model.def(id);
            self.model.is_handle(&Type::Named(id)).then_some(())?;
            let counting = [(Role::Retain, "retain"), (Role::Release, "release")].into_iter();
            let cast = self.model.base(id).map(|_| (Role::Cast, "cast"));
            let mut group = self.group(&def.name, &def.about, Some(id), &def.functions);
            for (role, name) in
                cast.into_iter().chain(counting.filter(|_| self.model.is_resource(id)))
            {
                let function =
                    Function { name: name.into(), has_receiver: true, ..Function::default() };
                group.imports.push(self.import(&def.name, Some(id), role, function));
            }
            Some(group)
        });
        let modules = api.modules.iter().map(|module| self.module(api, module));
        LoweredApi {
            groups: handles.chain(modules).collect(),
            hooks: api.hooks.iter().map(|hook| self.hook(api, hook)).collect(),
            absent_hooks: api.absent_hooks.iter().map(|hook| self.hook(api, hook)).collect(),
        }
    }

    fn shapes(&self) -> Shapes<'_> {
        Shapes { model: self.model, layouts: self.layouts }
    }

    fn module(&self, api: &Api, module: &Module) -> Group {
        let mut group = self.group(&module.name, &module.about, None, &module.functions);
        for import in &mut group.imports {
            match &module.kind {
                ModuleKind::Plain => {}
                ModuleKind::Service => {
                    import.shape = self.shapes().of_function(&import.function, &[]);
                    import
                        .short
                        .iter_mut()
                        .for_each(|it| it.shape = self.shapes().of_function(&it.function, &[]));
                }
                // The host learns all that an event is from either form.
                ModuleKind::Events => {
                    let older = Vec::from_iter(import.older.iter().map(|it| it.fingerprint));
                    let shape =
                        |given: usize| self.shapes().of_event(&import.function, &older, given);
                    if let Some(short) = &mut import.short {
                        (short.fingerprint, short.shape) =
                            (import.fingerprint, shape(short.params.len()));
                    }
                    import.shape = shape(import.params.len());
                }
                ModuleKind::Channel(channel) => {
                    let shape = self.shapes().of_channel(channel, import.function.rules.side);
                    // Two mods may import different functions of a channel, and must still agree.
                    if api.origin != Origin::Game {
                        (import.fingerprint, import.shape) =
                            (self.prints.of_channel(channel), shape.clone());
                    }
                    group.channel = Some((channel.clone(), shape));
                }
            }
        }
        group
    }

    fn group(
        &self,
        name: &str,
        about: &About,
        ty: Option<TypeId>,
        functions: &[Function],
    ) -> Group {
        let imports = functions.iter().map(|it| self.import(name, ty, Role::Declared, it.clone()));
        Group {
            name: name.to_owned(),
            about: about.clone(),
            ty,
            channel: None,
            imports: imports.collect(),
        }
    }
}
