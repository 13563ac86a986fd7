//! What a script calls things. It has no `use`, so each module, class and constant is a global.

use std::collections::{HashMap, HashSet};

use crate::lower::{Abi, Group, Hook};
use crate::model::{Origin, TypeId};

/// What the bindings add to every class and resource.
const ADDED_TO_HANDLES: [&str; 3] = ["cast", "is", "release"];

/// The words that a language has taken. Such a name gains a `_`, which no IDL name ends with.
pub struct Reserved {
    pub keywords: &'static [&'static str],
    /// Of values and of types.
    pub globals: &'static [&'static str],
}

/// By the API's place, and the name in its IDL file.
type Chosen<'a> = HashMap<(usize, &'a str), String>;

pub struct Names<'a> {
    abi: &'a Abi,
    reserved: &'a Reserved,
    globals: Chosen<'a>,
    hooks: Chosen<'a>,
}

/// The first to ask gets the plain name, and a later one `<api>_<name>`.
fn choose<'a>(
    abi: &Abi,
    asking: impl Iterator<Item = (usize, &'a str)>,
    is_reserved: impl Fn(&str) -> bool,
) -> Chosen<'a> {
    let (mut taken, mut chosen) = (HashSet::new(), Chosen::new());
    for (api, name) in asking {
        chosen.entry((api, name)).or_insert_with(|| {
            let mut spelt = match taken.contains(name) {
                true => format!("{}_{name}", abi.model.apis[api].name),
                false => name.to_owned(),
            };
            while is_reserved(&spelt) || !taken.insert(spelt.clone()) {
                spelt.push('_');
            }
            spelt
        });
    }
    chosen
}

impl<'a> Names<'a> {
    pub fn new(abi: &'a Abi, root: usize, reserved: &'a Reserved) -> Self {
        let apis = &abi.model.apis;
        // The game's names come before Towbar's, so that a new one of ours takes none of theirs.
        let mut order = Vec::from_iter(0..=root);
        order.sort_by_key(|&api| match apis[api].origin {
            Origin::Game => u8::from(apis[api].built_in),
            Origin::Own => 2,
            Origin::Dependency => 3,
        });
        let items = |&api: &usize| {
            let types = apis[api].types.iter().map(|&id| &abi.model.def(id).name);
            let modules = apis[api].modules.iter().map(|it| &it.name);
            let constants = apis[api].constants.iter().map(|it| &it.name);
            types.chain(modules).chain(constants).map(move |name| (api, name.as_str()))
        };
        let is_keyword = |name: &str| reserved.keywords.contains(&name);
        let globals = choose(abi, order.iter().flat_map(items), |name| {
            is_keyword(name) || reserved.globals.contains(&name)
        });
        // Every game has the hooks of `core`, and they mean the same in each.
        let hooks =
            |api: usize| abi.apis[api].hooks.iter().map(move |it| (api, &*it.function.name));
        let hooks = choose(abi, [0].into_iter().chain(order).flat_map(hooks), is_keyword);
        Self { abi, reserved, globals, hooks }
    }

    /// That of a type, a module or a constant.
    pub fn global(&self, api: usize, name: &'a str) -> &str {
        &self.globals[&(api, name)]
    }

    pub fn of_type(&self, id: TypeId) -> &str {
        let def = self.abi.model.def(id);
        self.global(def.api, &def.name)
    }

    pub fn hook(&self, api: usize, hook: &'a Hook) -> &str {
        &self.hooks[&(api, &*hook.function.name)]
    }

    /// That of a field, a parameter or a flag.
    pub fn member(&self, name: &str) -> String {
        format!("{name}{}", if self.reserved.keywords.contains(&name) { "_" } else { "" })
    }

    pub fn function(&self, group: &Group, name: &str) -> String {
        match group.ty.is_some() && ADDED_TO_HANDLES.contains(&name) {
            true => format!("{name}_"),
            false => self.member(name),
        }
    }
}
