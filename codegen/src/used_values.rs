//! Which constants, enums and flags a build of a mod may depend on. It errs toward too many.

use std::collections::BTreeSet;

use memchr::memmem;

use crate::lower::Abi;
use crate::model::{Api, TypeId};

/// Without letter case or `_`, the languages' bindings differ only in what they put around a name.
fn bare(text: &str) -> String {
    text.replace('_', "").to_ascii_lowercase()
}

/// Their full names, such as `world.Press`: those that the `source` names, and the types that cross
/// in a function or a hook of the `code`.
pub fn used(abi: &Abi, code: &[u8], source: &str) -> BTreeSet<String> {
    let (model, words) = (&abi.model, source.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let words = BTreeSet::from_iter(words.map(bare));
    let is_named = |api: &Api, name: &str| {
        let (api, name) = (bare(&api.name), bare(name));
        // C puts a type's members after its name. A name that starts with a digit gets an `N`.
        let in_c = format!("{api}{name}");
        words.range(in_c.clone()..).next().is_some_and(|word| word.starts_with(&in_c))
            || ["", "k"].iter().any(|prefix| words.contains(&format!("{prefix}{name}")))
            || name.starts_with(|c: char| c.is_ascii_digit())
    };
    let is_named_type =
        |&id: &TypeId| is_named(&model.apis[model.def(id).api], &model.def(id).name);
    let mut open = Vec::from_iter((0..model.types.len()).map(TypeId).filter(is_named_type));
    // Each import and export has its fingerprint in its name, and a fingerprint stands for types.
    let is_linked = |print: u32| memmem::find(code, format!("{print:08x}").as_bytes()).is_some();
    for api in &abi.apis {
        let imports = api.imports().map(|it| (it.fingerprint, &it.function));
        let all = imports.chain(api.hooks.iter().map(|it| (it.fingerprint, &it.function)));
        for (_, function) in all.filter(|it| is_linked(it.0)) {
            function.signature.each_named(&mut |id| open.push(id));
        }
    }
    let mut types = BTreeSet::new();
    while let Some(id) = open.pop() {
        for field in model.fields(id).iter().filter(|_| !types.contains(&id)) {
            field.ty.each_named(&mut |id| open.push(id));
        }
        types.insert(id);
    }
    let types = types.into_iter().map(|id| (&model.apis[model.def(id).api], &model.def(id).name));
    let constants =
        model.apis.iter().flat_map(|api| api.constants.iter().map(move |it| (api, &it.name)));
    let constants = constants.filter(|(api, name)| is_named(api, name));
    types.chain(constants).map(|(api, name)| format!("{}.{name}", api.name)).collect()
}
