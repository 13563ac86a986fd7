//! `towbar.h`: every API of a game as a mod sees it.

use super::names;
use super::unit::Unit;
use crate::emit::{Reader, has_world};
use crate::lower::{Abi, Group, Role};
use crate::model::{Api, TypeId};

pub fn guest_header(abi: &Abi, root: usize) -> String {
    let mut unit = Unit::new(abi, root, Reader::Guest);
    unit.code.line("#pragma once");
    unit.lines(["#include \"towbar/glue.h\""]);
    unit.lines(["#include \"towbar/macros_hide.h\"", "TB_BEGIN_C", "TB_BEGIN_GENERATED"]);
    for (index, api) in abi.model.apis[..=root].iter().enumerate() {
        unit.data(index);
        for group in &abi.apis[index].groups {
            unit.group_heading(api, group);
            group.imports.iter().for_each(|import| unit.guest_function(api, group, import));
            group.ty.iter().for_each(|&id| unit.casts(api, id, group));
            group.ty.iter().for_each(|&id| unit.any_casts(api, id, group));
        }
        if !api.hooks.is_empty() {
            unit.heading(
                &format!("The hooks of {}", api.name),
                &["Bind each with TB_HOOK.".into()],
            );
        }
        abi.apis[index].hooks.iter().for_each(|hook| unit.guest_hook(api, hook));
    }
    unit.lines(["TB_END_GENERATED", "TB_END_C", "#include \"towbar/macros_restore.h\""]);
    unit.code.line("#include \"towbar/rotations.h\"");
    if has_world(abi, root) {
        unit.code.line("#include \"towbar/component.h\"");
    }
    unit.code.finish()
}

impl Unit<'_> {
    fn any_casts(&mut self, api: &Api, id: TypeId, group: &Group) {
        if !self.model.is_class(id)
            || self.model.is_any_object(id)
            || self.model.any_object().is_none()
        {
            return;
        }
        let (name, root) = (names::ty(self.model, id), &self.model.def(self.model.root(id)).name);
        self.code.gap();
        self.code.open(format!("static inline core_AnyObject {name}_To_any({name} self) {{"));
        self.code.line("const core_AnyObject out = {self.handle};");
        self.code.line("return out;");
        self.code.close("}");
        self.code.gap();
        self.code.line("/** The same thing, or `TB_WRONG_TYPE` if it is not of this class. */");
        self.code.open(format!(
            "static inline tb_status {name}_From_any(core_AnyObject self, {name} *out) {{"
        ));
        self.code.line("out->handle = self.handle;");
        self.code.line(format!("TB_TRY(tb_check_class(self.handle, {root:?}));"));
        let check = group
            .implied(Role::Cast)
            .map(|check| format!("{}(*out)", names::function(api, group, check)));
        self.code.line(format!("return {};", check.unwrap_or("TB_OK".into())));
        self.code.close("}");
    }

    fn casts(&mut self, api: &Api, id: TypeId, group: &Group) {
        let Some(check) = group.implied(Role::Cast) else { return };
        let (model, name) = (self.model, names::ty(self.model, id));
        let check = names::function(api, group, check);
        for ancestor in model.ancestors(id) {
            let base = names::ty(model, ancestor);
            self.code.gap();
            let up = names::cast(model, id, "as", ancestor);
            self.code.open(format!("static inline {base} {up}({name} self) {{"));
            self.code.line(format!("const {base} out = {{self.handle}};"));
            self.code.line("return out;");
            self.code.close("}");
            self.code.gap();
            self.code.line("/** The same thing, or `TB_WRONG_TYPE` if it is not of this class. */");
            let down = names::cast(model, id, "from", ancestor);
            self.code.open(format!("static inline tb_status {down}({base} self, {name} *out) {{"));
            self.code.line("out->handle = self.handle;");
            self.code.line(format!("return {check}(*out);"));
            self.code.close("}");
        }
    }
}
