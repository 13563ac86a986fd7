//! One API's Zig file while it is being written, and how it names types.

use std::collections::{BTreeSet, HashSet};

use super::names;
use crate::emit::code::Code;
use crate::emit::{documentation, notice};
use crate::lower::{Abi, LoweredApi, Raw};
use crate::model::{About, Api, Model, Rules, Signature, Type, TypeId};

pub struct Unit<'a> {
    pub code: Code,
    pub abi: &'a Abi,
    pub model: &'a Model,
    pub index: usize,
    pub api: &'a Api,
    pub lowered: &'a LoweredApi,
    /// The file's constants and modules. Zig lets no parameter hide a declaration.
    pub declared: HashSet<String>,
}

impl<'a> Unit<'a> {
    pub fn new(abi: &'a Abi, index: usize) -> Self {
        let (model, api) = (&abi.model, &abi.model.apis[index]);
        let mut code = Code::default();
        code.line(format!("// {}", notice(api)));
        code.gap();
        code.line("const glue_ = @import(\"../sdk/glue.zig\");");
        let homes: BTreeSet<usize> =
            model.foreign_types(index).iter().map(|&id| model.def(id).api).collect();
        for home in homes.into_iter().map(|home| &model.apis[home]) {
            code.line(format!("const {} = @import({:?});", names::import(home), names::file(home)));
        }
        code.gap();
        code.line(format!("pub const name_ = {:?};", api.name));
        let values =
            api.constants.iter().map(|it| &it.name).chain(api.modules.iter().map(|it| &it.name));
        let declared = values.map(|name| names::value(name)).collect();
        Self { code, abi, model, index, api, lowered: &abi.apis[index], declared }
    }

    pub fn type_name(&self, id: TypeId) -> String {
        let def = self.model.def(id);
        match def.api == self.index {
            true => names::ty(&def.name),
            false => {
                format!("{}.{}", names::import(&self.model.apis[def.api]), names::ty(&def.name))
            }
        }
    }

    pub fn spell(&self, ty: &Type) -> String {
        match ty {
            _ if ty.callback().is_some() => "anytype".into(),
            Type::Primitive(primitive) => primitive.name().into(),
            Type::String | Type::Bytes => "[]const u8".into(),
            Type::List(item) | Type::Slice(item) => format!("[]const {}", self.spell(item)),
            Type::Option(inner) => format!("?{}", self.spell(inner)),
            Type::Boxed(inner) => format!("?*const {}", self.spell(inner)),
            Type::Array(item, count) => format!("[{count}]{}", self.spell(item)),
            Type::Map(both) => {
                format!("glue_.Map({}, {})", self.spell(&both[0]), self.spell(&both[1]))
            }
            Type::Named(id) => self.type_name(*id),
            Type::Callback(_) => unreachable!("it is spelt above"),
        }
    }

    pub fn spell_or_void(&self, ty: Option<&Type>) -> String {
        ty.map_or("void".into(), |ty| self.spell(ty))
    }

    /// A hook or callback as a mod writes it, for a doc comment.
    pub fn shown(&self, name: &str, signature: &Signature) -> String {
        let params = signature
            .params
            .iter()
            .map(|it| format!("{}: {}", names::value(&it.name), self.spell(&it.ty)));
        let (params, result) = (Vec::from_iter(params).join(", "), signature.result.as_ref());
        let params = signature.event.map_or(params, |id| format!("event: *{}", self.type_name(id)));
        format!("`fn {name}({params}) !{}`", self.spell_or_void(result)).replace("_api_.", ".")
    }

    /// Zig has no attribute for a deprecation. Its tools look in the doc comment.
    pub fn about(&mut self, about: &About, rules: Option<&Rules>) {
        docs(&mut self.code, &documentation(about, rules, true));
    }
}

pub fn docs(code: &mut Code, lines: &[String]) {
    lines.iter().for_each(|line| code.line(format!("/// {line}")));
}

pub fn raw_type(raw: Raw) -> &'static str {
    match raw {
        Raw::I32 => "u32",
        Raw::I64 => "u64",
        Raw::Pointer => "usize",
        Raw::F32 | Raw::F64 => raw.wasm_name(),
    }
}
