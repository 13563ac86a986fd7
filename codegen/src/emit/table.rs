//! What an engine's function table says, in whichever language it is written for the C library.

use crate::lower::{Abi, Group, Import, Param, Passing, Role, text_of};
use crate::model::{Api, Primitive, Type, TypeId};
use towbar_idl::growth::Older;

/// The APIs that an engine implements. The library itself has the first, `core`.
pub fn served_apis(abi: &Abi, root: usize) -> impl Iterator<Item = (usize, &Api)> {
    abi.model.apis[..=root].iter().enumerate().skip(1)
}

/// Every class and resource, in the order of the table.
pub fn handles(abi: &Abi, root: usize) -> impl Iterator<Item = TypeId> {
    abi.apis[..=root].iter().flat_map(|api| &api.groups).filter_map(|group| group.ty)
}

/// The game's IDL files. An empty line ends each.
pub fn source_lines(abi: &Abi, root: usize) -> impl Iterator<Item = &str> {
    let of_game = abi.model.apis[..=root].iter().filter(|api| !api.built_in);
    of_game.flat_map(|api| api.bare_lines.iter().map(String::as_str).chain([""]))
}

pub fn wasm_type(signature: String, older: &[Older]) -> String {
    if older.is_empty() { signature } else { format!("{signature}|{}", text_of(older)) }
}

/// The end of a `TB_ROLE_` constant's name.
pub fn role(group: &Group, import: &Import) -> &'static str {
    match import.role {
        _ if group.channel.is_some() => "CHANNEL",
        Role::Cast => "CAST",
        Role::Retain => "RETAIN",
        Role::Release => "RELEASE",
        Role::Declared if import.function.lasting.is_some() => "LASTING",
        Role::Declared if import.is_of_host() => "SUBSCRIBE",
        Role::Declared if import.function.rules.scoped => "SCOPED",
        Role::Declared => "DECLARED",
    }
}

/// The end of a `TB_PASS_` constant's name, and what the value or one item takes in a mod's memory.
pub fn passing(param: &Param) -> (&'static str, u32) {
    match (param.passing, &param.ty) {
        (Passing::Slot(_), Type::Primitive(Primitive::Signed(_))) => ("SIGNED_SLOT", 0),
        (Passing::Slot(_), _) => ("SLOT", 0),
        (Passing::Flat { size }, _) => ("FLAT", size),
        (Passing::Text | Passing::Bytes, _) => ("ITEMS", 1),
        (Passing::Array { item_size } | Passing::Lent { item_size }, _) => ("ITEMS", item_size),
        (Passing::Encoded, _) => ("ENCODED", 0),
        (Passing::Callback, ty) if ty.is_option() => ("OPTIONAL_CALLBACK", 0),
        (Passing::Callback, _) => ("CALLBACK", 0),
    }
}
