//! Which constants, enums and flags a build of a mod may depend on. It errs toward too many.

use std::collections::{BTreeSet, HashSet};

use crate::lower::{Abi, Import};
use crate::model::TypeId;
use crate::source_words::SourceWords;

/// Each import and export has its fingerprint in its name, after a `#` or a `_`.
fn fingerprints_in(code: &[u8]) -> HashSet<u32> {
    let after =
        |at: usize| u32::from_str_radix(str::from_utf8(code.get(at + 1..at + 9)?).ok()?, 16).ok();
    memchr::memchr2_iter(b'#', b'_', code).filter_map(after).collect()
}

/// Their full names, such as `world.Press`: those that the `source` names, and the types that cross
/// in a function or a hook of the `code`.
pub fn used(abi: &Abi, code: &[u8], source: &str) -> BTreeSet<String> {
    let (model, words, linked) = (&abi.model, SourceWords::of(source), fingerprints_in(code));
    let is_named_type =
        |&id: &TypeId| words.name(&model.apis[model.def(id).api], &model.def(id).name);
    let mut open = Vec::from_iter((0..model.types.len()).map(TypeId).filter(is_named_type));
    for api in &abi.apis {
        let imports =
            api.imports().flat_map(Import::forms).map(|it| (it.fingerprint, &it.function));
        let all = imports.chain(api.hooks.iter().map(|it| (it.fingerprint, &it.function)));
        for (_, function) in all.filter(|it| linked.contains(&it.0)) {
            function.signature.each_named(&mut |id| open.push(id));
        }
    }
    let types = model
        .closure(open)
        .into_iter()
        .map(|id| (&model.apis[model.def(id).api], &model.def(id).name));
    let constants =
        model.apis.iter().flat_map(|api| api.constants.iter().map(move |it| (api, &it.name)));
    let constants = constants.filter(|(api, name)| words.name(api, name));
    types.chain(constants).map(|(api, name)| format!("{}.{name}", api.name)).collect()
}
