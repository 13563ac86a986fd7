//! The method that an engine writes for each function. They share one scope, though the IDL gives
//! each group its own.

use std::collections::HashMap;

use crate::case::{Case, snake_of_whole_words};
use crate::lower::{Abi, Group, Import, Role};

#[doc(hidden)]
pub struct Methods(HashMap<(usize, String), String>);

#[doc(hidden)]
impl Methods {
    pub fn new(abi: &Abi, apis: &[usize]) -> Self {
        let mut spellings = Vec::new();
        for &api in apis {
            let home = match apis {
                [_] => String::new(),
                _ => format!("{}__", Case::Snake.apply(&abi.model.apis[api].name)),
            };
            for group in &abi.apis[api].groups {
                let owner = match abi.model.apis[api].has_whole_words {
                    true => snake_of_whole_words(&group.name),
                    false => Case::Snake.apply(&group.name),
                };
                for import in &group.imports {
                    let name = Case::Snake.apply(&import.function.name);
                    let (plain, unique) = match import.role {
                        Role::Declared => (format!("{owner}_{name}"), format!("{owner}__{name}")),
                        Role::Cast => (format!("is_{owner}"), format!("is_{owner}_")),
                        Role::Retain => (format!("retain_{owner}"), format!("retain_{owner}_")),
                        Role::Release => (format!("release_{owner}"), format!("release_{owner}_")),
                    };
                    spellings.push(((api, import.name.clone()), plain, format!("{home}{unique}")));
                }
            }
        }
        let mut uses: HashMap<String, usize> = HashMap::new();
        for (_, plain, _) in &spellings {
            *uses.entry(plain.clone()).or_default() += 1;
        }
        let choose = |(key, plain, unique): ((usize, String), String, String)| {
            // Two underscores in a row come from a name that starts with a digit.
            let is_clear = uses[&plain] == 1 && !plain.contains("__");
            (key, if is_clear { plain } else { unique })
        };
        Self(spellings.into_iter().map(choose).collect())
    }

    pub fn of(&self, api: usize, import: &Import) -> &str {
        &self.0[&(api, import.name.clone())]
    }

    /// A derived type's test, or a resource's release.
    pub fn implied(&self, api: usize, group: &Group, role: Role) -> &str {
        group.implied(role).map_or("", |import| self.of(api, import))
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(String::as_str)
    }
}
