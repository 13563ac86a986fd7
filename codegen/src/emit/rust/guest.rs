//! One API as a mod sees it: its types, modules and handles.

use super::names;
use super::unit::Unit;
use crate::emit::Reader;
use crate::lower::{Abi, Group, Role};
use crate::model::TypeId;

pub fn guest_module(abi: &Abi, index: usize) -> String {
    let glue = "use ::towbar_sdk::{Result, Subscription, glue};";
    let mut unit = Unit::new(abi, index, Reader::Guest, glue);
    unit.data();
    for group in &unit.lowered.groups {
        match group.ty {
            Some(id) => unit.guest_handle(id, group),
            None => unit.guest_functions_module(group),
        }
    }
    unit.guest_hooks();
    unit.code.finish()
}

impl Unit<'_> {
    fn guest_handle(&mut self, id: TypeId, group: &Group) {
        let name = self.type_name(id).to_owned();
        let ancestors: Vec<&str> = self.model.ancestors(id).map(|it| self.type_name(it)).collect();
        let ancestors = if ancestors.is_empty() {
            String::new()
        } else {
            format!(": {}", ancestors.join(", "))
        };
        let declare = if self.model.is_resource(id) { "resource" } else { "class" };
        self.code.gap();
        self.code.open(format!("glue::{declare}! {{"));
        self.about(&group.about, None);
        let is_root_class = self.model.is_class(id) && ancestors.is_empty();
        let own = if is_root_class { format!("({:?})", group.name) } else { ancestors };
        self.code.line(format!("pub struct {name}{own};"));
        for import in group.imports.iter().filter(|import| import.role != Role::Declared) {
            let (role, api) = (&import.function.name, &self.api.name);
            self.code.line(format!("{role}({api:?}, {:?});", import.field()));
        }
        self.code.close("}");
        if group.imports.iter().any(|import| import.role == Role::Declared) {
            self.code.gap();
            self.code.open(format!("impl {name} {{"));
            self.guest_functions(group);
            self.code.close("}");
        }
    }

    fn guest_functions_module(&mut self, group: &Group) {
        self.code.gap();
        self.about(&group.about, None);
        self.code.open(format!("pub mod {} {{", names::module(&group.name)));
        self.code.line("use super::*;");
        self.guest_functions(group);
        self.code.close("}");
    }
}
