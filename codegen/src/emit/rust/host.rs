//! An engine's bindings: a module per API, with its types, trait, hooks and function table.

use super::names;
use super::unit::{Unit, declare_module};
use crate::emit::Reader;
use crate::emit::code::Code;
use crate::emit::methods::Methods;
use crate::emit::{generated_apis, notice};
use crate::files::Files;
use crate::lower::{Abi, Role};

pub fn host_modules(abi: &Abi, root: usize) -> Files {
    let mut files = Files::default();
    let mut index = Code::default();
    index.line(format!("// {}", notice(&abi.model.apis[root])));
    for (position, api) in generated_apis(abi, root) {
        declare_module(&mut index, api);
        let glue = "use ::towbar::glue::{self, Call, Callback, Result};";
        let mut unit = Unit::new(abi, position, Reader::Host, glue);
        let methods = Methods::new(abi, &[position]);
        unit.data();
        unit.host_handles(&methods);
        unit.host_trait(&methods);
        unit.host_channels();
        unit.host_hooks();
        unit.host_events();
        unit.host_table(&methods);
        files.add(format!("{}.rs", names::module(&api.name)), unit.code.finish());
    }
    files.add("mod.rs", index.finish());
    files
}

impl Unit<'_> {
    fn host_handles(&mut self, methods: &Methods) {
        for group in &self.lowered.groups {
            let Some(id) = group.ty else { continue };
            if self.model.is_any_object(id) {
                self.code.gap();
                self.code.line("pub use glue::AnyObject;");
                continue;
            }
            let name = self.type_name(id).to_owned();
            let ancestors: Vec<&str> =
                self.model.ancestors(id).map(|it| self.type_name(it)).collect();
            let test = format!(
                "{}::{}",
                names::host_trait(self.api),
                methods.implied(self.index, group, Role::Cast)
            );
            let rest = if ancestors.is_empty() {
                String::new()
            } else {
                format!(": {} where {test}", ancestors.join(", "))
            };
            let declare = self.model.def(id).kind.keyword();
            self.code.gap();
            self.code.open(format!("glue::{declare}! {{"));
            self.about(&group.about, None);
            self.code.line(format!("pub struct {name}({:?}){rest};", group.name));
            self.code.close("}");
        }
    }
}
