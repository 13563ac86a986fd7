//! The C functions that an engine's table calls, each passed on to the C++ interface.

use super::host::method_name;
use super::names;
use super::unit::Unit;
use crate::emit::Reader;
use crate::emit::c::names as c_names;
use crate::emit::methods::Methods;
use crate::emit::table::served_apis;
use crate::lower::{Abi, Group, Import, Param, Role};
use crate::model::Type;

pub fn host_source(abi: &Abi, root: usize, methods: &Methods) -> String {
    let game = &abi.model.apis[root];
    let stem = c_names::host_file(game);
    let mut unit = Unit::new(abi, root, Reader::Host);
    unit.c.lines([&format!("#include \"{stem}.hpp\"")]);
    unit.c.lines([&format!("#include \"{stem}.c\""), &format!("#include \"{stem}_hide.h\"")]);
    unit.c.lines(["namespace towbar::detail {"]);
    unit.c.lines([&format!("using Api_ = towbar::{}::Api;", names::namespace(game))]);
    unit.c.lines(["TB_BEGIN_C"]);
    for (index, api) in served_apis(abi, root) {
        for group in &abi.apis[index].groups {
            for import in group.served() {
                let method = method_name(methods.of(index, import));
                unit.c.code.gap();
                unit.pass_on(&c_names::function(api, group, import), group, import, &method);
            }
        }
    }
    unit.c.lines(["TB_END_C"]);
    unit.c.lines(["} // namespace towbar::detail"]);
    unit.c.lines([&format!("#include \"{stem}_restore.h\"")]);
    unit.c.code.finish()
}

impl Unit<'_> {
    fn pass_on(&mut self, name: &str, group: &Group, import: &Import, method: &str) {
        let (returned, this) = match (import.role, group.ty) {
            (Role::Declared, _) => return self.pass_on_declared(name, import, method),
            (Role::Cast, Some(id)) => ("bool", Type::Named(self.c.model.base(id).unwrap_or(id))),
            (Role::Release, Some(id)) => ("void", Type::Named(id)),
            _ => return,
        };
        self.c
            .code
            .open(format!("{returned} {name}(void *game_, {} self) {{", self.c.spell(&this)));
        self.c
            .code
            .line(format!("return game<Api_>(game_).{method}({});", self.lift(&this, "self")));
        self.c.code.close("}");
    }

    fn pass_on_declared(&mut self, name: &str, import: &Import, method: &str) {
        let params = [vec!["tb_call *call".into()], self.c.import_params(name, import)].concat();
        let argument = |param: &Param| match (&param.ty, c_names::param(&param.name)) {
            (Type::String, own) => format!("detail::lift<std::string_view>({own})"),
            (ty, own) if ty.callback().is_some() => {
                let (callback, bare) = (
                    c_names::callback(name, &param.name),
                    self.owned(ty.inner().first().unwrap_or(ty)),
                );
                let made = format!("{bare}({own}, {callback}_invoke, {callback}_raise)");
                if ty.is_option() {
                    format!("{own}.raw ? std::optional({made}) : std::nullopt")
                } else {
                    made
                }
            }
            (ty, own) => self.lift(ty, &own),
        };
        let mut arguments = vec!["wrapped_".to_owned()];
        arguments.extend(import.params.iter().map(argument));
        let (infallible, result) = (import.function.rules.infallible, import.result.as_ref());
        self.c.code.list(&format!("{} {name}(", self.c.returned(import)), &params, ") {");
        self.c.code.indent();
        let out = match (result, infallible) {
            (Some(result), true) => {
                self.c.code.line(format!("{} out{{}};", self.c.spell(&result.ty)));
                "&out"
            }
            (Some(_), false) => "out",
            (None, _) => "nullptr",
        };
        let returns = if infallible { "" } else { "return " };
        self.c.code.open(format!(
            "{returns}detail::serve<Api_>(call, {out}, [&](Api_ &api_, Call &wrapped_) {{"
        ));
        self.c.code.list(&format!("return api_.{method}("), &arguments, ");");
        self.c.code.close("});");
        if infallible && result.is_some() {
            self.c.code.line("return out;");
        }
        self.c.code.close("}");
    }
}
