//! The trait that an engine implements.

use std::collections::HashMap;

use towbar_abi::CORE_API;

use super::names;
use super::unit::Unit;
use crate::emit::names::Case;
use crate::lower::{Group, Import, LoweredApi, Param, Passing, Role};
use crate::model::TypeId;

/// The method for each function. They share one scope, though the IDL gives each group its own.
pub struct Methods(HashMap<String, String>);

impl Methods {
    pub fn new(api: &LoweredApi) -> Self {
        let mut spellings = Vec::new();
        for group in &api.groups {
            let owner = Case::Snake.apply(&group.name);
            for import in &group.imports {
                let name = Case::Snake.apply(&import.function.name);
                let (plain, unique) = match import.role {
                    Role::Declared => (format!("{owner}_{name}"), format!("{owner}__{name}")),
                    Role::Cast => (format!("is_{owner}"), format!("is_{owner}_")),
                    Role::Retain => (format!("retain_{owner}"), format!("retain_{owner}_")),
                    Role::Release => (format!("release_{owner}"), format!("release_{owner}_")),
                };
                spellings.push((&import.name, plain, unique));
            }
        }
        let mut uses: HashMap<String, usize> = HashMap::new();
        for (_, plain, _) in &spellings {
            *uses.entry(plain.clone()).or_default() += 1;
        }
        let choose = |(name, plain, unique): (&String, String, String)| {
            (name.clone(), if uses[&plain] == 1 { plain } else { unique })
        };
        Self(spellings.into_iter().map(choose).collect())
    }

    pub fn of(&self, import: &Import) -> &str {
        &self.0[&import.name]
    }

    /// A derived class's test, or a resource's release. Other groups have none.
    pub fn implied(&self, group: &Group) -> &str {
        let implied =
            group.imports.iter().rfind(|it| matches!(it.role, Role::Cast | Role::Release));
        implied.map_or("", |import| self.of(import))
    }
}

impl Unit<'_> {
    pub fn host_trait(&mut self, methods: &Methods) {
        let used = self.api.uses.iter().map(|&index| (index, &self.model.apis[index]));
        let bounds: Vec<String> = used
            .filter(|(_, api)| api.name != CORE_API)
            .map(|(index, api)| format!("{}::{}", self.path_of(index), names::host_trait(api)))
            .collect();
        let bounds =
            if bounds.is_empty() { String::new() } else { format!(": {}", bounds.join(" + ")) };
        self.code.gap();
        self.code.line(format!("/// What a game implements to offer the `{}` API.", self.api.name));
        self.code.line("///");
        self.code
            .line("/// Side, capability and handles have been checked before a method is called.");
        self.code.open(format!("pub trait {}{bounds} {{", names::host_trait(self.api)));
        for group in &self.lowered.groups {
            for import in &group.imports {
                self.code.gap();
                match (import.role, group.ty) {
                    (Role::Declared, _) => self.declared_method(import, methods.of(import)),
                    (Role::Cast, Some(id)) => self.test_method(id, methods.of(import)),
                    (Role::Release, Some(id)) => self.release_method(id, methods.of(import)),
                    _ => {}
                }
            }
        }
        self.code.close("}");
    }

    fn declared_method(&mut self, import: &Import, method: &str) {
        let mut params = vec!["&mut self".to_owned(), "call: &mut Call<'_>".to_owned()];
        params.extend(import.params.iter().map(|param| self.host_param(param)));
        let function = &import.function;
        let result = self.result(function.signature.result.as_ref());
        let tail = match (function.rules.infallible, &import.result) {
            (true, None) => ");".to_owned(),
            (true, Some(_)) => format!(") -> {result};"),
            (false, _) => format!(") -> Result<{result}>;"),
        };
        self.about(&function.about, Some(&function.rules));
        self.code.list(&format!("fn {method}("), &params, &tail);
    }

    fn host_param(&self, param: &Param) -> String {
        let name =
            if param.name.is_empty() { "this".into() } else { names::host_param(&param.name) };
        match param.passing {
            Passing::Text => format!("{name}: &str"),
            Passing::Bytes => format!("{name}: &[u8]"),
            _ => format!("{name}: {}", self.owned(&param.ty)),
        }
    }

    fn test_method(&mut self, id: TypeId, method: &str) {
        let name = self.type_name(id).to_owned();
        let base = self.type_name(self.model.base(id).unwrap_or(id)).to_owned();
        self.code
            .line(format!("/// Whether this [`{base}`] is a [`{name}`]. It is asked at each use."));
        self.code.line(format!("fn {method}(&mut self, this: {base}) -> bool;"));
    }

    fn release_method(&mut self, id: TypeId, method: &str) {
        let name = self.type_name(id).to_owned();
        self.code
            .line(format!("/// Called once for each time that a mod was given this [`{name}`],"));
        self.code.line("/// when the mod lets go of it or stops.");
        self.code.line(format!("fn {method}(&mut self, this: {name});"));
    }
}
