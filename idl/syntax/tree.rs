//! An IDL file as it was written.

use crate::diagnostics::Span;

#[derive(Clone, Debug, Default)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct File {
    /// What stands before its `api` line.
    pub preamble: Preamble,
    pub name: Name,
    pub version: Option<Literal>,
    pub uses: Vec<Name>,
    pub items: Vec<Item>,
}

/// What comes before any declaration.
#[derive(Debug, Default)]
pub struct Preamble {
    pub docs: Vec<String>,
    pub attributes: Vec<Attribute>,
}

#[derive(Debug)]
pub struct Attribute {
    pub name: Name,
    pub argument: Option<Literal>,
}

#[derive(Clone, Debug)]
pub struct Literal {
    pub kind: LiteralKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum LiteralKind {
    Integer(i128),
    Float(f64),
    Text(String),
    Word(String),
}

#[derive(Debug)]
pub struct Item {
    pub preamble: Preamble,
    pub name: Name,
    pub kind: ItemKind,
}

#[derive(Debug)]
pub enum ItemKind {
    Record(Body<Field>),
    Enum(Body<Member>),
    Flags { width: Option<Name>, members: Body<Member> },
    Variant(Body<Case>),
    Alias(Type),
    Class { base: Option<Path>, functions: Body<Function> },
    Resource { base: Option<Path>, functions: Body<Function> },
    Event(Signature),
    Module(Body<Function>),
    Hooks(Body<Function>),
    Service(Body<Function>),
    Channel(Channel),
    Const { ty: Type, value: Literal },
}

#[derive(Debug)]
pub struct Channel {
    pub access: Name,
    pub item: Type,
    pub extent: Extent,
}

#[derive(Debug)]
pub enum Extent {
    /// A slot for each object of a class.
    Per(Path),
    /// A number of events a tick.
    Ring(Literal),
}

/// What stands between two braces.
#[derive(Debug)]
pub struct Body<T> {
    pub entries: Vec<T>,
    /// Whether an entry was left out for a syntax error, which has been reported.
    pub damaged: bool,
}

/// A record's field, or a parameter.
#[derive(Debug)]
pub struct Field {
    pub preamble: Preamble,
    pub name: Name,
    pub ty: Type,
    /// Whether `mut` stands before it.
    pub is_mutable: bool,
    pub default: Option<Value>,
}

#[derive(Debug)]
pub struct Case {
    pub preamble: Preamble,
    pub name: Name,
    pub payload: Option<Type>,
}

/// A parameter's default.
#[derive(Debug)]
pub struct Value {
    pub kind: ValueKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ValueKind {
    Literal(Literal),
    /// Flags with `|` between them.
    Union(Vec<Literal>),
    List(Vec<Value>),
    Record(Vec<(Name, Value)>),
    Case(Name, Box<Value>),
}

#[derive(Debug)]
pub struct Member {
    pub preamble: Preamble,
    pub name: Name,
    pub value: Option<Literal>,
}

#[derive(Debug)]
pub struct Function {
    pub preamble: Preamble,
    pub is_static: bool,
    pub name: Name,
    pub kind: FunctionKind,
}

#[derive(Debug)]
pub enum FunctionKind {
    Plain(Signature),
    Event(Signature),
    Property { readonly: bool, ty: Type },
}

#[derive(Debug)]
pub struct Signature {
    pub params: Vec<Field>,
    pub result: Option<Type>,
}

/// A type's name, such as `Vec3` or `core.Vec3`.
#[derive(Debug)]
pub struct Path {
    pub api: Option<Name>,
    pub name: Name,
}

#[derive(Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum TypeKind {
    Named(Path),
    Generic(Name, Box<Type>),
    Map(Box<[Type; 2]>),
    Array(Box<Type>, Literal),
    Callback(Box<Signature>),
}
