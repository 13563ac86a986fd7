//! IDL names as C identifiers.
//!
//! A global name is `api_Group_function`. Only the middle part has capitals, so no two ways to
//! split names give the same text, and none is a name of the C library.

use crate::case::{Case, Words};
use crate::lower::{Group, Import, Role};
use crate::model::{Api, Model, TypeId};

/// The keywords of C and C++, since a header is read as both.
static KEYWORDS: Words = Words::new(
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await
    co_return co_yield compl concept const const_cast consteval constexpr constinit continue
    contract_assert decltype default defined delete do double dynamic_cast else enum explicit export
    extern false final float for friend goto if import inline int long module mutable namespace new
    noexcept not not_eq nullptr operator or or_eq override private protected public register
    reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast
    struct switch template this thread_local throw true try typedef typeid typename typeof
    typeof_unqual union unsigned using virtual void volatile while xor xor_eq",
);

/// The macros that nearly every program has, and that would stand in the way of those who use the
/// bindings. The headers themselves are shielded from every macro: see [`super::macros`].
static MACROS: Words = Words::new(
    "assert complex errno i386 imaginary linux noreturn offsetof setjmp stderr stdin stdout unix
    unreachable va_arg va_copy va_end va_start",
);

/// The parameters that bindings add to the IDL's.
static PARAMETERS: Words = Words::new("call callback context host mod out self subscription");

/// The middle parts that bindings use for themselves.
static GROUPS: Words = Words::new("Api Ask Emit Hook Raise");

/// A field, and in C++ any other lower-case name.
pub fn value(name: &str) -> String {
    escaped(Case::Snake.apply(name))
}

/// A name that is in snake case already.
pub fn escaped(name: String) -> String {
    if name.starts_with("tb_") {
        // The SDK's own temporaries end with one.
        name + "__"
    } else if name.ends_with("_t") || KEYWORDS.contains(&name) || MACROS.contains(&name) {
        name + "_"
    } else {
        name
    }
}

pub fn param(name: &str) -> String {
    if name.is_empty() { "self".into() } else { PARAMETERS.avoid(value(name)) }
}

pub fn prefix(api: &Api) -> String {
    let name = Case::Snake.apply(&api.name);
    if name == "tb" || name.starts_with("tb_") { name + "_" } else { name }
}

pub fn group(api: &Api, name: &str) -> String {
    format!("{}_{}", prefix(api), GROUPS.avoid(Case::Camel.apply(name)))
}

pub fn ty(model: &Model, id: TypeId) -> String {
    group(&model.apis[model.def(id).api], &model.def(id).name)
}

pub fn constant(api: &Api, name: &str) -> String {
    format!("{}_{}", prefix(api), Case::Shout.apply(name))
}

pub fn function(api: &Api, owner: &Group, import: &Import) -> String {
    function_named(api, owner, import, &import.function.name)
}

/// The same for a mod, which has two forms of a function with defaults.
pub fn form(api: &Api, owner: &Group, import: &Import) -> String {
    function_named(api, owner, import, &import.name_of_form())
}

fn function_named(api: &Api, owner: &Group, import: &Import, name: &str) -> String {
    let name = Case::Snake.apply(name);
    let is_hidden = import.role == Role::Declared
        && owner.implied(Role::Release).is_some()
        && matches!(name.as_str(), "retain" | "release");
    match import.role {
        Role::Cast => format!("{}_Is_{}", prefix(api), Case::Camel.apply(&owner.name)),
        _ => format!("{}_{name}{}", group(api, &owner.name), if is_hidden { "_" } else { "" }),
    }
}

/// The struct that holds a callback.
pub fn callback(function: &str, param: &str) -> String {
    let looks_like_a_cast = function.ends_with("_as") || function.ends_with("_from");
    format!("{function}{}_{}", if looks_like_a_cast { "_" } else { "" }, Case::Camel.apply(param))
}

/// `direction` is `as` or `from`.
pub fn cast(model: &Model, derived: TypeId, direction: &str, base: TypeId) -> String {
    let name = |id: TypeId| Case::Camel.apply(&model.def(id).name);
    let cast = format!("{}_{direction}_{}", ty(model, derived), name(base));
    let mut nearer = model.ancestors(derived).take_while(|&id| id != base);
    if nearer.any(|id| name(id) == name(base)) {
        format!("{cast}_{}", prefix(&model.apis[model.def(base).api]))
    } else {
        cast
    }
}

/// `verb` is one of [`GROUPS`].
pub fn hook(api: &Api, verb: &str, name: &str) -> String {
    format!("{}_{verb}_{}", prefix(api), Case::Snake.apply(name))
}

pub fn retire(model: &Model, id: TypeId) -> String {
    let def = model.def(id);
    format!("{}_Retire_{}", prefix(&model.apis[def.api]), Case::Camel.apply(&def.name))
}

/// The function that returns an engine's table.
pub fn table(api: &Api) -> String {
    format!("{}_Api", prefix(api))
}

/// An engine's files, without their extensions.
pub fn host_file(api: &Api) -> String {
    format!("{}_host", Case::Snake.apply(&api.name))
}
