//! IDL names as Zig identifiers. Zig can quote any name, so few need to change.

use crate::case::{Case, Words};
use crate::model::Api;

static KEYWORDS_AND_PRIMITIVES: Words = Words::new(
    "addrspace align allowzero and anyframe anytype asm async await break callconv catch comptime
    const continue defer else enum errdefer error export extern fn for if inline linksection noalias
    noinline nosuspend opaque or orelse packed pub resume return struct suspend switch test
    threadlocal try union unreachable usingnamespace var volatile while
    anyerror anyopaque bool c_char c_int c_long c_longdouble c_longlong c_short c_uint c_ulong
    c_ulonglong c_ushort comptime_float comptime_int f16 f32 f64 f80 f128 false isize noreturn null
    true type undefined usize void",
);

/// The parameters that bindings add, which no declaration around them may share a name with.
static PARAMETERS: Words = Words::new("allocator self");

/// What bindings declare in a class or a resource, in flags, and in the root.
pub static HANDLE_METHODS: Words = Words::new("as cast release retain");
static FLAGS_METHODS: Words = Words::new("bits contains with without");
static ROOT: Words = Words::new("free gpa math register scratch");

pub fn quoted(name: String) -> String {
    let width = name.strip_prefix(['i', 'u']).filter(|width| !width.is_empty());
    let is_integer = width.is_some_and(|width| width.bytes().all(|it| it.is_ascii_digit()));
    if is_integer || KEYWORDS_AND_PRIMITIVES.contains(&name) {
        format!("@\"{name}\"")
    } else {
        name
    }
}

/// A record's field or an enum's member.
pub fn field(name: &str) -> String {
    quoted(Case::Snake.apply(name))
}

/// A constant, a module or a parameter.
pub fn value(name: &str) -> String {
    quoted(PARAMETERS.avoid(Case::Snake.apply(name)))
}

pub fn flag(name: &str) -> String {
    FLAGS_METHODS.avoid(value(name))
}

pub fn function(name: &str) -> String {
    let mut name = Case::Camel.apply(name);
    name[..1].make_ascii_lowercase();
    quoted(PARAMETERS.avoid(name))
}

pub fn ty(name: &str) -> String {
    Case::Camel.apply(name)
}

pub fn api(api: &Api) -> String {
    ROOT.avoid(field(&api.name))
}

pub fn file(api: &Api) -> String {
    format!("{}_api.zig", Case::Snake.apply(&api.name))
}

/// What one API's file calls another's.
pub fn import(api: &Api) -> String {
    format!("{}_api_", Case::Snake.apply(&api.name))
}
