//! Which constants, enums and flags a build of a mod may depend on. It errs toward too many.

use std::collections::BTreeSet;

use memchr::memmem;

use crate::lower::Abi;
use crate::model::TypeId;

/// Without letter case or `_`, a name is the same in every language's bindings.
fn bare(text: &str) -> String {
    text.replace('_', "").to_ascii_lowercase()
}

/// Their full names, such as `world.Press`: those that the `source` names, and the types that cross
/// in a function or a hook of the `code`.
pub fn used(abi: &Abi, code: &[u8], source: &str) -> BTreeSet<String> {
    let (model, source) = (&abi.model, bare(source));
    let mut open =
        Vec::from_iter((0..model.types.len()).map(TypeId).filter(|&id| {
            model.fields(id).is_empty() && source.contains(&bare(&model.def(id).name))
        }));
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
    let constants = constants.filter(|(_, name)| source.contains(&bare(name)));
    types.chain(constants).map(|(api, name)| format!("{}.{name}", api.name)).collect()
}
