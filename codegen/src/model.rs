//! Checked APIs: every name is resolved, and every construct can be lowered.

use std::collections::BTreeSet;

use towbar_abi::{Genre, Side};

#[derive(Debug, Default)]
pub struct Model {
    /// Each API comes after those that it uses. The first is `core`.
    pub apis: Vec<Api>,
    pub types: Vec<TypeDef>,
    /// Every record, each after those that it holds.
    pub record_order: Vec<TypeId>,
    /// What the game's APIs say of it.
    pub genre: Genre,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(pub usize);

#[derive(Debug, Default)]
pub struct Api {
    pub name: String,
    pub version: u32,
    pub docs: Vec<String>,
    pub built_in: bool,
    pub origin: Origin,
    pub uses: Vec<usize>,
    pub types: Vec<TypeId>,
    pub constants: Vec<Constant>,
    /// Its constants and members, as builds record them.
    pub values: towbar_idl::Values,
    pub modules: Vec<Module>,
    pub hooks: Vec<Function>,
    /// Those that this kind of game never calls.
    pub absent_hooks: Vec<Function>,
}

/// Whose API it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Game,
    /// That of the mod whose bindings are being made.
    Own,
    /// That of a mod which it depends on.
    Dependency,
}

/// What a declaration tells its reader, none of which reaches the ABI.
#[derive(Clone, Debug, Default)]
pub struct About {
    pub docs: Vec<String>,
    pub since: Option<u32>,
    pub deprecated: Option<String>,
}

/// Who may call a function, and at what price.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    pub side: Option<Side>,
    pub capability: Option<String>,
    /// For a hook, its `@budget`.
    pub cost: u32,
    pub infallible: bool,
}

#[derive(Debug)]
pub struct TypeDef {
    pub api: usize,
    pub name: String,
    pub about: About,
    pub kind: TypeKind,
    /// A class's or a resource's. A property is here as its getter and its setter.
    pub functions: Vec<Function>,
}

#[derive(Debug)]
pub enum TypeKind {
    Record(Vec<Field>),
    Enum(Vec<Member>),
    Flags(Vec<Member>),
    Class { base: Option<TypeId> },
    Resource,
}

/// A record's field, or a parameter.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub about: About,
    pub ty: Type,
}

#[derive(Debug)]
pub struct Member {
    pub name: String,
    pub about: About,
    pub value: i64,
}

#[derive(Debug)]
pub struct Constant {
    pub name: String,
    pub about: About,
    pub ty: Type,
    pub value: Value,
}

#[derive(Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(String),
}

#[derive(Debug)]
pub struct Module {
    pub name: String,
    pub about: About,
    pub functions: Vec<Function>,
    pub kind: ModuleKind,
}

/// Who runs a module's functions: the engine, another mod, or the host itself.
#[derive(Debug)]
pub enum ModuleKind {
    Plain,
    Service,
    Channel(Channel),
}

#[derive(Clone, Debug)]
pub struct Channel {
    pub item: TypeId,
    /// That of an array's objects.
    pub class: Option<TypeId>,
    /// A ring's events a tick.
    pub capacity: Option<u32>,
    /// What others than its declarer may do.
    pub is_readable: bool,
    pub is_writable: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    pub about: About,
    pub rules: Rules,
    pub has_receiver: bool,
    pub signature: Signature,
    /// Set for those that a `@lasting` class has without declaring them. The host serves them.
    pub lasting: Option<Lasting>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lasting {
    Id,
    WithId,
    Data,
    SetData,
    WithData,
}

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub params: Vec<Field>,
    pub result: Option<Type>,
    /// It was written as `result<T>`. Only docs tell, since all but an `@infallible` can be refused.
    pub may_fail: bool,
}

#[derive(Clone, Debug)]
pub enum Type {
    Primitive(Primitive),
    String,
    Bytes,
    List(Box<Type>),
    Option(Box<Type>),
    /// A channel's items, as they lie in memory. No IDL file can name it.
    Slice(Box<Type>),
    Named(TypeId),
    Callback(Box<Signature>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Bool,
    Unsigned(u8),
    Signed(u8),
    Float(u8),
}

impl Primitive {
    pub const ALL: [(&str, Self); 11] = [
        ("bool", Self::Bool),
        ("u8", Self::Unsigned(8)),
        ("u16", Self::Unsigned(16)),
        ("u32", Self::Unsigned(32)),
        ("u64", Self::Unsigned(64)),
        ("i8", Self::Signed(8)),
        ("i16", Self::Signed(16)),
        ("i32", Self::Signed(32)),
        ("i64", Self::Signed(64)),
        ("f32", Self::Float(32)),
        ("f64", Self::Float(64)),
    ];

    /// Its name in the IDL.
    pub fn name(self) -> &'static str {
        Self::ALL.iter().find(|(_, primitive)| *primitive == self).map_or("", |(name, _)| name)
    }

    pub fn size(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Unsigned(bits) | Self::Signed(bits) | Self::Float(bits) => u32::from(bits / 8),
        }
    }
}

impl Type {
    /// Calls `visit` with each declared type that this one names. It does not enter records.
    pub fn each_named(&self, visit: &mut dyn FnMut(TypeId)) {
        match self {
            Self::Named(id) => visit(*id),
            Self::List(inner) | Self::Option(inner) | Self::Slice(inner) => inner.each_named(visit),
            Self::Callback(signature) => signature.each_named(visit),
            Self::Primitive(_) | Self::String | Self::Bytes => {}
        }
    }
}

impl Signature {
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.params.iter().map(|param| &param.ty).chain(&self.result)
    }

    pub fn each_named(&self, visit: &mut dyn FnMut(TypeId)) {
        self.types().for_each(|ty| ty.each_named(visit));
    }
}

impl Model {
    pub fn def(&self, id: TypeId) -> &TypeDef {
        &self.types[id.0]
    }

    /// A record's fields. Other types have none.
    pub fn fields(&self, id: TypeId) -> &[Field] {
        match &self.def(id).kind {
            TypeKind::Record(fields) => fields,
            _ => &[],
        }
    }

    pub fn base(&self, id: TypeId) -> Option<TypeId> {
        match self.def(id).kind {
            TypeKind::Class { base } => base,
            _ => None,
        }
    }

    /// A class's base, that one's base, and so on.
    pub fn ancestors(&self, id: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(self.base(id), |&id| self.base(id))
    }

    pub fn is_handle(&self, ty: &Type) -> bool {
        let kind = |id: &TypeId| &self.def(*id).kind;
        matches!(ty, Type::Named(id) if matches!(kind(id), TypeKind::Class { .. } | TypeKind::Resource))
    }

    /// A mod computes with core's vectors and matrices, so they are the SDK's maths types.
    pub fn is_maths(&self, id: TypeId) -> bool {
        self.def(id).api == 0 && self.def(id).name != "Slot"
    }

    pub fn is_resource(&self, id: TypeId) -> bool {
        matches!(self.def(id).kind, TypeKind::Resource)
    }

    /// Every function and hook of an API.
    pub fn functions(&self, api: usize) -> impl Iterator<Item = &Function> {
        let api = &self.apis[api];
        let methods = api.types.iter().flat_map(|&id| &self.def(id).functions);
        methods.chain(api.modules.iter().flat_map(|module| &module.functions)).chain(&api.hooks)
    }

    /// The types of other APIs that one's declarations name.
    pub fn foreign_types(&self, api: usize) -> BTreeSet<TypeId> {
        let mut used = BTreeSet::new();
        let mut note = |id: TypeId| used.extend((self.def(id).api != api).then_some(id));
        self.functions(api).for_each(|function| function.signature.each_named(&mut note));
        for &id in &self.apis[api].types {
            self.fields(id).iter().for_each(|field| field.ty.each_named(&mut note));
            self.ancestors(id).for_each(&mut note);
        }
        used
    }
}
