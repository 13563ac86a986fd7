//! IDL names as C++ identifiers. Lower-case ones are as in C.

use crate::case::{Case, Words};
use crate::emit::c::names::value;
use crate::model::Api;

/// The types that generated code names without a path.
static TYPES: Words = Words::new("Api Call Callback Handle Host Result Subscription");

/// The namespaces that it names.
static NAMESPACES: Words = Words::new("detail std towbar");

/// What the SDKs declare beside the APIs' namespaces.
static NEIGHBOURS: Words = Words::new(
    "debug describe_group error fail field info read_asset read_component register_asset
    register_component replicated warn write_asset write_component",
);

pub fn ty(name: &str) -> String {
    TYPES.avoid(Case::Camel.apply(name))
}

/// A case of a variant is a type within it.
pub fn case(variant: &str, name: &str) -> String {
    let name = Case::Camel.apply(name);
    if name == ty(variant) || name == "Unknown" { name + "_" } else { name }
}

pub fn module(name: &str) -> String {
    NAMESPACES.avoid(value(name))
}

pub fn namespace(api: &Api) -> String {
    NEIGHBOURS.avoid(module(&api.name))
}

pub fn method(name: &str) -> String {
    Some(value(name)).filter(|name| name != "cast").unwrap_or("cast_".into())
}

/// In capitals it could be a macro's name.
pub fn constant(name: &str) -> String {
    format!("k{}", Case::Camel.apply(name))
}
