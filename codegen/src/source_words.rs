//! Which of an API's declarations a mod's source may name, in any language. It errs toward too many.

use std::collections::BTreeSet;

use crate::model::{Api, Function, Model, TypeId};

/// Without letter case or `_`, the languages' bindings differ only in what they put around a name.
fn bare(text: &str) -> String {
    text.replace('_', "").to_ascii_lowercase()
}

pub struct SourceWords(BTreeSet<String>);

impl SourceWords {
    pub fn of(source: &str) -> Self {
        Self(source.split(|c: char| !c.is_alphanumeric() && c != '_').map(bare).collect())
    }

    fn any_starts_with(&self, start: String) -> bool {
        self.0.range(start.clone()..).next().is_some_and(|word| word.starts_with(&start))
    }

    /// Whether they name a type, a module or a constant.
    pub fn name(&self, api: &Api, name: &str) -> bool {
        let name = bare(name);
        // C puts a type's members after its name. A name that starts with a digit gets an `N`.
        self.any_starts_with(format!("{}{name}", bare(&api.name)))
            || self.0.contains(&format!("k{name}"))
            || name.starts_with(|c: char| c.is_ascii_digit())
            || self.0.contains(&name)
    }

    /// The model with only those of a game's own functions and types that the source may need.
    pub fn trim(&self, whole: &Model) -> Model {
        let is_named = |api: &str, owner: &str, function: &Function| {
            let name = bare(&function.name);
            self.any_starts_with(format!("{api}{owner}{name}")) || self.0.contains(&name)
        };
        let kept = |api: &Api, owner: &str, functions: &[Function]| {
            let (prefix, owner) = (bare(&api.name), bare(owner));
            Vec::from_iter(
                functions
                    .iter()
                    .filter(|it| api.built_in || is_named(&prefix, &owner, it))
                    .cloned(),
            )
        };
        let mut model = whole.without_functions();
        let mut open = Vec::new();
        for (index, api) in whole.apis.iter().enumerate() {
            for (module, own) in api.modules.iter().zip(&mut model.apis[index].modules) {
                own.functions = kept(api, &module.name, &module.functions);
            }
            for &id in &api.types {
                let (def, own) = (whole.def(id), &mut model.types[id.0]);
                own.functions = kept(api, &def.name, &def.functions);
                open.extend(
                    (api.built_in || !own.functions.is_empty() || self.name(api, &def.name))
                        .then_some(id),
                );
            }
            for function in model.functions(index) {
                function.signature.each_named(&mut |id| open.push(id));
                open.extend(function.options);
            }
            for module in &api.modules {
                if let crate::model::ModuleKind::Channel(channel) = &module.kind {
                    open.extend(channel.class.into_iter().chain([channel.item]));
                }
            }
        }
        let types = model.closure(open);
        let is_kept = |id: &TypeId| types.contains(id);
        model.apis.iter_mut().for_each(|api| api.types.retain(is_kept));
        model.record_order.retain(is_kept);
        model
    }
}

impl Model {
    fn without_functions(&self) -> Self {
        let bare = |def: &crate::model::TypeDef| crate::model::TypeDef {
            functions: Vec::new(),
            name: def.name.clone(),
            about: def.about.clone(),
            kind: def.kind.clone(),
            ..*def
        };
        let (apis, record_order, circles) =
            (self.apis.clone(), self.record_order.clone(), self.circles.clone());
        Self {
            apis,
            types: self.types.iter().map(bare).collect(),
            record_order,
            circles,
            genre: self.genre,
        }
    }
}
