//! The ABI, decided once: how each value is passed, and what each function is called.
//! Emitters only spell what is here. `docs/abi.md` is the specification.

mod fingerprint;
mod layout;
mod passing;
mod shape;

use towbar_abi::Descriptor;
use towbar_abi::native::hook_symbol;

use crate::contents::Contents;
use crate::model::{
    About, Api, Channel, Field, Function, Model, Module, ModuleKind, Origin, Signature, Type,
    TypeId, TypeKind,
};
use fingerprint::Fingerprints;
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
    /// Checks that an object is of a derived class.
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
}

impl Group {
    pub fn declared(&self) -> impl Iterator<Item = &Import> {
        self.imports.iter().filter(|import| import.role == Role::Declared)
    }

    /// The functions that an engine in C or C++ writes.
    pub fn served(&self) -> impl Iterator<Item = &Import> {
        self.imports.iter().filter(|it| self.channel.is_none() && it.function.lasting.is_none())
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
        self.params.iter().filter_map(|param| match &param.ty {
            Type::Callback(signature) => Some((param, &**signature)),
            _ => None,
        })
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
            let implied: &[(Role, &str)] = match def.kind {
                TypeKind::Class { base: None } => &[],
                TypeKind::Class { .. } => &[(Role::Cast, "cast")],
                TypeKind::Resource => &[(Role::Retain, "retain"), (Role::Release, "release")],
                _ => return None,
            };
            let mut group = self.group(&def.name, &def.about, Some(id), &def.functions);
            for &(role, name) in implied {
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
                ModuleKind::Service => import.shape = self.shapes().of_function(&import.function),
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

    fn import(&self, owner: &str, ty: Option<TypeId>, role: Role, function: Function) -> Import {
        let receiver = ty.filter(|_| function.has_receiver).map(|id| Field {
            name: String::new(),
            about: About::default(),
            ty: Type::Named(id),
        });
        let fields: Vec<&Field> = receiver.iter().chain(&function.signature.params).collect();
        let mut raw_params = Vec::new();
        let mut place = |name: &str, ty: &Type, passing: Passing, raws: &[Raw]| {
            let slot = raw_params.len();
            raw_params.extend_from_slice(raws);
            Param { name: name.to_owned(), ty: ty.clone(), passing, slot }
        };
        let mut params = Vec::new();
        for field in &fields {
            let passing = Passing::of(&field.ty, self.model, self.layouts);
            params.push(place(&field.name, &field.ty, passing, &passing.as_param()));
        }
        let infallible = function.rules.infallible;
        let result = function.signature.result.as_ref().map(|ty| {
            let passing = Passing::of_result(ty, infallible, self.model, self.layouts);
            place("", ty, passing, passing.as_result())
        });
        let raw_result = match result.as_ref().map(|result| result.passing) {
            Some(Passing::Slot(raw)) => Some(raw),
            _ => (!infallible).then_some(Raw::I32),
        };
        // No name in the IDL has a colon, so an implied function never hides a declared one.
        let separator = if role == Role::Declared { '.' } else { ':' };
        Import {
            name: format!("{owner}{separator}{}", function.name),
            fingerprint: self.prints.of(fields, function.signature.result.as_ref(), infallible),
            shape: String::new(),
            role,
            params,
            result,
            raw_params,
            raw_result,
            function,
        }
    }

    fn hook(&self, api: &Api, function: &Function) -> Hook {
        let Signature { params: fields, result, .. } = &function.signature;
        let (mut params, mut raw_params) = (Vec::new(), Vec::new());
        for Field { name, ty, .. } in fields {
            let slot = raw_params.len();
            let passing = match Passing::of(ty, self.model, self.layouts) {
                Passing::Slot(raw) => Passing::Slot(*raw_params.push_mut(raw)),
                _ => Passing::Encoded,
            };
            params.push(Param { name: name.clone(), ty: ty.clone(), passing, slot });
        }
        let size_slot = (raw_params.len() < params.len()).then_some(raw_params.len());
        raw_params.extend(size_slot.map(|_| Raw::I32));
        Hook {
            function: function.clone(),
            name: Descriptor::qualify_hook(&api.name, &function.name),
            shape: if api.origin == Origin::Game {
                String::new()
            } else {
                self.shapes().of_function(function)
            },
            fingerprint: self.prints.of(fields, result.as_ref(), false),
            params,
            size_slot,
            raw_params,
        }
    }
}
