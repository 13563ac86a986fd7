//! What an engine implements: an interface for each class and resource, and one for the rest of an API.

use super::names::{self, is_lasting};
use super::unit::Unit;
use crate::emit::table::served_apis;
use crate::lower::{Group, Import, Role};

/// The functions that an engine writes.
pub fn written(group: &Group) -> impl Iterator<Item = &Import> {
    group.served().filter(|import| import.role == Role::Declared)
}

impl Unit<'_> {
    pub fn interfaces(&mut self, api: usize) {
        let groups = if api == 0 { &[][..] } else { &self.abi.apis[api].groups };
        for (group, id) in groups.iter().filter_map(|group| Some((group, group.ty?))) {
            let base = self.model.base(id).map(|base| format!(" : {}", self.named(base)));
            self.about(&group.about, None);
            self.open(format!(
                "public interface {}{}",
                self.names.ty(id),
                base.as_deref().unwrap_or("")
            ));
            if base.is_some() {
                self.summary(&["For a class of yours whose objects are of this one only at times. It is asked at each use."]);
                self.code.line(format!("bool {} => true;", names::test(self.model, id)));
            } else if is_lasting(self.model, id) {
                self.summary(&["What the game knows it by. It must be the same after a load."]);
                self.code.line("ulong LastingKey { get; }");
            } else if self.model.is_resource(id) {
                self.summary(&["Called once for each time that a mod was given this."]);
                self.code.line("void Release();");
            }
            self.members(api, group, true);
            self.close();
        }
        let used = served_apis(self.abi, self.root).filter(|it| api == self.root && it.0 != api);
        let used =
            Vec::from_iter(used.map(|(index, _)| self.within(index, &self.names.apis[index][0])));
        let colon = if used.is_empty() { "" } else { " : " };
        self.summary(&self.model.apis[api].docs);
        self.open(format!(
            "public interface {}{colon}{}",
            self.names.apis[api][0],
            used.join(", ")
        ));
        for group in groups {
            self.members(api, group, false);
            if let Some(id) = group.ty.filter(|&id| is_lasting(self.model, id)) {
                self.code.gap();
                self.summary(&["The one that has this LastingKey, if it is still there."]);
                self.code.line(format!(
                    "{}? {}(ulong key);",
                    self.named(id),
                    self.names.finders[&id]
                ));
            }
        }
        self.close();
    }

    fn members(&mut self, api: usize, group: &Group, has_receiver: bool) {
        let imports =
            Vec::from_iter(written(group).filter(|it| it.function.has_receiver == has_receiver));
        let is_setter = |a: &&Import, b: &&Import| {
            a.function.property.is_some() && a.function.property == b.function.property
        };
        for accessors in imports.chunk_by(is_setter) {
            let (import, function) = (accessors[0], &accessors[0].function);
            let name = self.names.member(api, import).to_owned();
            let result =
                function.signature.result.as_ref().map_or("void".into(), |ty| self.spell(ty));
            self.code.gap();
            self.about(&function.about, Some(&function.rules));
            if function.property.is_some() {
                let setter = if accessors.len() > 1 { " set;" } else { "" };
                self.code.line(format!("{result} {name} {{ get;{setter} }}"));
                continue;
            }
            let mut params = Vec::new();
            for param in &function.signature.params {
                let ty = match param.ty.callback() {
                    Some(_) => {
                        let mark = if param.ty.is_option() { "?" } else { "" };
                        self.within(self.root, &self.callback_class(api, import, &param.name))
                            + mark
                    }
                    None => self.spell(&param.ty),
                };
                params.push(format!("{ty} {}", names::param(param)));
            }
            self.code.list(&format!("{result} {name}("), &params, ");");
        }
    }

    /// Each is in the game's own namespace, since it needs the game's table.
    pub fn callback_class(&self, api: usize, import: &Import, param: &str) -> String {
        let name = self.names.callback(api, import, param);
        if api == self.root { name.to_owned() } else { format!("{name}_{api}") }
    }
}
