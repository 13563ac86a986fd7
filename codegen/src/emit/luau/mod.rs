//! Luau's type definitions. A script needs no bindings, since its VM reads the [graph](super::graph).

mod functions;
mod types;

use towbar_sdk_sources::LUAU;

use super::code::Code;
use super::script_names::{Names, Reserved};
use super::{documentation, has_world, notice};
use crate::files::Files;
use crate::lower::Abi;
use crate::model::{About, Model, Rules};

pub static RESERVED: Reserved = Reserved {
    keywords: &[
        "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in",
        "local", "nil", "not", "or", "repeat", "return", "self", "then", "true", "until", "while",
    ],
    globals: &[
        // Luau's own.
        "_G",
        "_VERSION",
        "any",
        "assert",
        "bit32",
        "boolean",
        "buffer",
        "class",
        "coroutine",
        "debug",
        "error",
        "gcinfo",
        "getfenv",
        "getmetatable",
        "integer",
        "ipairs",
        "keyof",
        "loadstring",
        "math",
        "never",
        "newproxy",
        "next",
        "number",
        "os",
        "pairs",
        "pcall",
        "print",
        "rawequal",
        "rawget",
        "rawlen",
        "rawset",
        "require",
        "select",
        "setfenv",
        "setmetatable",
        "string",
        "table",
        "thread",
        "tonumber",
        "tostring",
        "type",
        "typeof",
        "unknown",
        "unpack",
        "userdata",
        "utf8",
        "vector",
        "xpcall",
        // Those of `sdk/luau`.
        "AssetDefinition",
        "AssetType",
        "Component",
        "ComponentDefinition",
        "FieldDefinition",
        "Hooks",
        "Refusal",
        "Script",
        "Subscription",
        "state",
        "towbar",
    ],
};

struct Unit<'a> {
    abi: &'a Abi,
    model: &'a Model,
    names: &'a Names<'a>,
    code: Code,
}

pub fn definitions(abi: &Abi, root: usize) -> Files {
    let (names, written) = (&Names::new(abi, root, &RESERVED), Files::embedded(&LUAU));
    let mut unit = Unit { abi, model: &abi.model, names, code: Code::without_trailing_commas() };
    unit.code.line(format!("-- {}", notice(&abi.model.apis[root])));
    unit.code.gap();
    unit.code.line(written.get("core.d.luau").unwrap_or_default());
    (0..=root).for_each(|api| unit.types(api));
    (0..=root).for_each(|api| unit.globals(api));
    unit.hooks(root);
    let (world, helpers) = match has_world(abi, root) {
        true => (written.get("world.d.luau"), "TowbarCore_ & TowbarWorld_"),
        false => (None, "TowbarCore_"),
    };
    unit.code.gap();
    world.into_iter().for_each(|text| unit.code.line(text));
    unit.code.gap();
    unit.code.line(format!("declare towbar: {helpers}"));
    let mut files = Files::default();
    files.add("towbar.d.luau", unit.code.finish());
    files
}

impl Unit<'_> {
    fn about(&mut self, about: &About, rules: Option<&Rules>) {
        documentation(about, rules, true).iter().for_each(|it| self.code.line(format!("--- {it}")));
    }
}
