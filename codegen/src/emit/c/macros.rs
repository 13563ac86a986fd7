//! Shields the headers from macros. A program may have any, such as `major`, `near` or `EOF`, so
//! each IDL name that stands without a prefix is undefined while the bindings are read.

use std::collections::BTreeSet;

use super::names;
use crate::case::Case;
use crate::emit::notice;
use crate::files::Files;
use crate::lower::Abi;
use crate::model::{Signature, TypeKind};

/// The two files, whose names start with `stem`.
pub fn shields(abi: &Abi, root: usize, stem: &str, more: impl Iterator<Item = String>) -> Files {
    let mut names = bare_names(abi, root);
    names.extend(more);
    let start = |job: &str| format!("/* {}\n * {job} */\n\n", notice(&abi.model.apis[root]));
    let mut hide = start("Undefines any macro that has one of the API's names.");
    let mut restore = start("Brings back the macros that were hidden.");
    for name in names {
        hide += &format!("#pragma push_macro(\"{name}\")\n#undef {name}\n");
        restore += &format!("#pragma pop_macro(\"{name}\")\n");
    }
    let mut files = Files::default();
    files.add(format!("{stem}_hide.h"), hide);
    files.add(format!("{stem}_restore.h"), restore);
    files
}

fn bare_names(abi: &Abi, root: usize) -> BTreeSet<String> {
    let model = &abi.model;
    let (mut values, mut types) = (BTreeSet::new(), BTreeSet::new());
    for (index, api) in model.apis[..=root].iter().enumerate() {
        values.insert(&api.name);
        values.extend(api.modules.iter().map(|module| &module.name));
        for function in model.functions(index) {
            values.insert(&function.name);
            parameters(&function.signature, &mut values);
        }
        for def in api.types.iter().map(|&id| model.def(id)) {
            types.insert(Case::Camel.apply(&def.name));
            match &def.kind {
                TypeKind::Record(fields) => values.extend(fields.iter().map(|it| &it.name)),
                TypeKind::Enum(members) | TypeKind::Flags(members, _) => {
                    values.extend(members.iter().map(|it| &it.name));
                }
                TypeKind::Variant(cases) => {
                    values.extend(cases.iter().map(|it| &it.name));
                    types.extend(cases.iter().map(|it| Case::Camel.apply(&it.name)));
                }
                TypeKind::Alias(_) | TypeKind::Class { .. } | TypeKind::Resource { .. } => {}
            }
        }
    }
    values.into_iter().map(|name| names::value(name)).chain(types).collect()
}

fn parameters<'a>(signature: &'a Signature, found: &mut BTreeSet<&'a String>) {
    for param in &signature.params {
        found.insert(&param.name);
        if let Some(inner) = param.ty.callback() {
            parameters(inner, found);
        }
    }
}
