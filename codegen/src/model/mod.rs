//! Checked APIs: every name is resolved, and every construct can be lowered.

mod queries;
mod types;

use towbar_abi::{Genre, Side};

pub use types::{BYTE, Primitive, Type, Value};

#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Each API comes after those that it uses. The first is `core`.
    pub apis: Vec<Api>,
    pub types: Vec<TypeDef>,
    /// Every record and variant, each after those that it holds. Those of a circle lie together,
    /// each after those that it embeds.
    pub record_order: Vec<TypeId>,
    /// The records and variants that hold themselves, in groups that hold each other.
    pub circles: Vec<Vec<TypeId>>,
    /// What the game's APIs say of it.
    pub genre: Genre,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(pub usize);

#[derive(Clone, Debug, Default)]
pub struct Api {
    pub name: String,
    pub version: u32,
    pub docs: Vec<String>,
    pub built_in: bool,
    /// Whether `Node3D` has the words `node` and `3d`.
    pub has_whole_words: bool,
    pub origin: Origin,
    pub uses: Vec<usize>,
    pub types: Vec<TypeId>,
    pub constants: Vec<Constant>,
    /// Its constants and members, as builds record them.
    pub values: towbar_idl::Values,
    /// Its file without comments, which a host reads again for script mods. One that is built in has none.
    pub bare_lines: Vec<String>,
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
    /// Whether its callbacks run within its call, and end with it.
    pub scoped: bool,
}

#[derive(Clone, Debug)]
pub struct TypeDef {
    pub api: usize,
    pub name: String,
    pub about: About,
    pub kind: TypeKind,
    pub purpose: Purpose,
    /// Whether an SDK may have its own type for it.
    pub is_provided: bool,
    /// Its place among the model's circles.
    pub circle: Option<usize>,
    /// A class's or a resource's. A property is here as its getter and its setter.
    pub functions: Vec<Function>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Declared,
    /// A record of a function's parameters that have defaults. Only mods have it.
    Options,
    /// A record of `cancelled`, and then an event's parameters.
    Event,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Record(Vec<Field>),
    Variant(Vec<VariantCase>),
    Enum(Vec<Member>),
    /// With their number of bits.
    Flags(Vec<Member>, u8),
    /// No type names it, since each use is replaced. It has no type until it has been resolved.
    Alias(Option<Type>),
    Class {
        base: Option<TypeId>,
    },
    Resource {
        base: Option<TypeId>,
    },
}

/// A record's field, or a parameter.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub about: About,
    pub ty: Type,
    /// Whether those who get an event may change it.
    pub is_mutable: bool,
    pub default: Option<Value>,
}

#[derive(Clone, Debug)]
pub struct VariantCase {
    pub name: String,
    pub about: About,
    pub payload: Option<Type>,
    pub tag: u32,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub about: About,
    pub value: i128,
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    pub about: About,
    pub ty: Type,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub struct Module {
    pub name: String,
    pub about: About,
    pub functions: Vec<Function>,
    pub kind: ModuleKind,
}

/// Who runs a module's functions: the engine, another mod, or the host itself.
#[derive(Clone, Debug)]
pub enum ModuleKind {
    Plain,
    Service,
    /// A mod raises its own events with them.
    Events,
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
    /// The property that it gets or sets.
    pub property: Option<String>,
    pub signature: Signature,
    /// Set for those that a `@lasting` class has without declaring them. The host serves them.
    pub lasting: Option<Lasting>,
    /// The record of its parameters that have defaults, but for callbacks.
    pub options: Option<TypeId>,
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
    /// Of a hook or a callback that is for an event: the record that a mod gets its parameters in.
    pub event: Option<TypeId>,
}

impl About {
    pub fn saying(docs: &str) -> Self {
        Self { docs: docs.lines().map(Into::into).collect(), ..Self::default() }
    }
}

impl TypeDef {
    pub fn new(api: usize, name: String, kind: TypeKind) -> Self {
        let (about, is_provided, circle, functions) = Default::default();
        Self { api, name, about, kind, purpose: Purpose::Declared, is_provided, circle, functions }
    }
}

impl Field {
    pub fn new(name: &str, ty: Type) -> Self {
        Self { name: name.into(), about: About::default(), ty, is_mutable: false, default: None }
    }
}

impl Function {
    /// The event of one object that it subscribes to, if that is what it does.
    pub fn subscription(&self) -> Option<&Signature> {
        self.signature.params.first()?.ty.callback().filter(|it| it.event.is_some())
    }
}

impl Signature {
    pub fn new(params: impl IntoIterator<Item = Field>, result: Option<Type>) -> Self {
        Self { params: params.into_iter().collect(), result, ..Self::default() }
    }

    /// How many parameters come before those that have defaults.
    pub fn required(&self) -> usize {
        self.params.iter().take_while(|param| param.default.is_none()).count()
    }

    /// The same with only its first parameters.
    pub fn cut(&self, count: usize) -> Self {
        Self { params: self.params[..count].to_vec(), result: self.result.clone(), ..*self }
    }

    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.params.iter().map(|param| &param.ty).chain(&self.result)
    }

    pub fn each_named(&self, visit: &mut dyn FnMut(TypeId)) {
        self.types().for_each(|ty| ty.each_named(visit));
        self.event.into_iter().for_each(visit);
    }
}
