//! IDL names as Rust identifiers.

use towbar_abi::CORE_API;

use crate::case::{Case, Words};
use crate::model::{Api, Origin};

static KEYWORDS: Words = Words::new(
    "abstract as async await become box break const continue crate do dyn else
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual
    where while yield",
);

/// The types that generated code or every mod names without a path, and constructors that a
/// wrapper type of the same name would hide.
static TYPES: Words = Words::new(
    "Self Call Callback Result Subscription Option Some None Ok Err String Vec
    FnMut G Mod",
);

/// The modules that generated code or every mod names, and the types that look like modules.
static MODULES: Words =
    Words::new("towbar glue prelude lib bool str usize u8 u16 u32 u64 i8 i16 i32 i64 f32 f64");

/// A function, a field or a mod's parameter.
pub fn value(name: &str) -> String {
    KEYWORDS.avoid(Case::Snake.apply(name))
}

/// A parameter of the host's trait.
pub fn host_param(name: &str) -> String {
    static OWN: Words = Words::new("call this");
    OWN.avoid(value(name))
}

pub fn module(name: &str) -> String {
    MODULES.avoid(value(name))
}

pub fn ty(name: &str, api: &Api) -> String {
    let name = TYPES.avoid(Case::Camel.apply(name));
    if name == host_trait(api) || name == hooks_trait(api) { name + "_" } else { name }
}

pub fn variant(name: &str) -> String {
    static OWN: Words = Words::new("Self");
    OWN.avoid(Case::Camel.apply(name))
}

/// That of a variant.
pub fn case(name: &str) -> String {
    static OWN: Words = Words::new("Unknown");
    OWN.avoid(variant(name))
}

pub fn constant(name: &str) -> String {
    Case::Shout.apply(name)
}

pub fn host_trait(api: &Api) -> String {
    format!("{}Api", Case::Camel.apply(&api.name))
}

pub fn hooks_trait(api: &Api) -> String {
    let noun = match api.origin {
        Origin::Game => "Hooks",
        Origin::Dependency if !api.hooks.is_empty() => "Events",
        _ => "Services",
    };
    format!("{}{noun}", Case::Camel.apply(&api.name))
}

/// The crate that holds a built-in API's bindings for engines.
pub fn host_crate(api: &Api) -> String {
    if api.name == CORE_API { "towbar".into() } else { format!("towbar_{}", api.name) }
}

/// The crate that holds a built-in API's bindings for mods.
pub fn guest_crate(api: &Api) -> String {
    format!("{}_sdk", host_crate(api))
}
