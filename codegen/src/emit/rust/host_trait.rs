//! The trait that an engine implements.

use std::collections::HashMap;

use towbar_abi::CORE_API;

use super::names;
use super::unit::Unit;
use crate::emit::methods::Methods;
use crate::lower::{Import, Param, Passing, Role};
use crate::model::TypeId;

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
        let mut of_others = HashMap::new();
        for group in &self.lowered.groups {
            for import in group.imports.iter().filter(|it| !it.is_of_host()) {
                self.code.gap();
                match (import.role, group.ty) {
                    _ if group.channel.is_some() => {
                        self.channel_method(group, import, methods.of(self.index, import))
                    }
                    (Role::Declared, _) => {
                        self.declared_method(import, methods.of(self.index, import))
                    }
                    (Role::Cast, Some(id)) => self.test_method(id, methods.of(self.index, import)),
                    (Role::Release, Some(id)) if let Some(base) = self.model.base(id) => self
                        .release_as_base(
                            [id, base],
                            methods.of(self.index, import),
                            methods,
                            &mut of_others,
                        ),
                    (Role::Release, Some(id)) => {
                        self.release_method(id, methods.of(self.index, import))
                    }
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

    /// An engine releases a resource as the top of its line.
    fn release_as_base(
        &mut self,
        [id, base]: [TypeId; 2],
        method: &str,
        own: &Methods,
        of_others: &mut HashMap<usize, Methods>,
    ) {
        let home = self.model.def(base).api;
        let (methods, owner) = match home == self.index {
            true => (own, String::new()),
            false => (
                &*of_others.entry(home).or_insert_with(|| Methods::new(self.abi, &[home])),
                self.path_of(home) + "::",
            ),
        };
        let group = self.abi.apis[home].groups.iter().find(|group| group.ty == Some(base));
        let of_base = group.map_or("", |group| methods.implied(home, group, Role::Release));
        self.code.line("#[doc(hidden)]");
        self.code.open(format!("fn {method}(&mut self, this: {}) {{", self.type_name(id)));
        self.code.line(format!(
            "{owner}{}::{of_base}(self, this.into());",
            names::host_trait(&self.model.apis[home])
        ));
        self.code.close("}");
    }

    fn release_method(&mut self, id: TypeId, method: &str) {
        let name = self.type_name(id).to_owned();
        self.code
            .line(format!("/// Called once for each time that a mod was given this [`{name}`],"));
        self.code.line("/// when the mod lets go of it or stops.");
        self.code.line(format!("fn {method}(&mut self, this: {name});"));
    }
}
