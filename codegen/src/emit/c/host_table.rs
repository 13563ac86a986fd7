//! An engine's function table, as data that the library reads. It is both C and C++.

use towbar_abi::Side;

use super::host::Sender;
use super::unit::Unit;
use super::{names, text};
use crate::emit::Reader;
use crate::emit::table::{self, handles, served_apis};
use crate::lower::{Abi, Group, Hook, Import, Param, Passing, Role};
use crate::model::{Api, Rules, Signature, Type, TypeId};

/// The version of the library's table structs that this writes.
const FORMAT: u32 = 4;

pub fn host_table(abi: &Abi, root: usize) -> String {
    let game = &abi.model.apis[root];
    let stem = names::host_file(game);
    let mut unit = Unit::new(abi, root, Reader::Host);
    unit.lines([&format!("#include \"{stem}.h\"")]);
    unit.lines([&format!("#include \"{stem}_hide.h\"")]);
    let (mut functions, mut hooks, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for (index, api) in served_apis(abi, root) {
        values.extend(api.values.lines().map(|line| format!("{line:?}")));
        for group in &abi.apis[index].groups {
            functions.extend(group.imports.iter().map(|it| unit.table_function(api, group, it)));
        }
        hooks.extend(abi.apis[index].hooks.iter().map(|hook| unit.table_hook(api, hook)));
    }
    let classes = handles(abi, root).map(|id| unit.class(id)).collect();
    let arrays = [
        unit.array("tb_function *const", "tb_functions_", functions),
        unit.array("tb_signature *const", "tb_hooks_", hooks),
        unit.array("tb_class", "tb_classes_", classes),
    ];
    let values = unit.array("char *const", "tb_values_", values);
    let sources = table::source_lines(abi, root).map(text::string).collect();
    let sources = unit.array("char *const", "tb_sources_", sources);
    unit.code.gap();
    unit.code.open(format!("const tb_api *{}(void) {{", names::table(game)));
    let api = format!("{{{FORMAT}, {:?}, {}u, {}}}", game.name, game.version, arrays.join(", "));
    let genre = format!("{}, {}", abi.model.genre.has_one_side, abi.model.genre.has_no_ticks);
    let parts = [api, values, genre, sources];
    unit.code.list("static const tb_api_and_values tb_api_ = {", &parts, "};");
    unit.code.line("return &tb_api_.api;");
    unit.code.close("}");
    unit.lines([&format!("#include \"{stem}_restore.h\"")]);
    unit.code.finish()
}

impl Unit<'_> {
    /// Returns its address and its length. C has no empty arrays.
    fn array(&mut self, ty: &str, name: &str, items: Vec<String>) -> String {
        if items.is_empty() {
            return "0, 0".into();
        }
        self.code.list(&format!("static const {ty} {name}[] = {{"), &items, "};");
        format!("{name}, {}", items.len())
    }

    fn class(&self, id: TypeId) -> String {
        let (model, name) = (self.model, names::ty(self.model, id));
        let base = self.handles[&model.base(id).unwrap_or(id)];
        let thunks = match model.base(id) {
            Some(_) => format!("{name}_Test_, 0"),
            None if model.is_resource(id) => format!("0, {name}_Release_"),
            None => "0, 0".into(),
        };
        format!("{{{:?}, {base}, {thunks}}}", model.def(id).name)
    }

    /// Returns the address of its entry.
    fn table_function(&mut self, api: &Api, group: &Group, import: &Import) -> String {
        let name = names::function(api, group, import);
        for (param, signature) in import.callbacks().filter(|it| it.1.event.is_none()) {
            self.table_callback(&names::callback(&name, &param.name), signature);
        }
        self.code.gap();
        let rules = &import.function.rules;
        let described = describe(
            api,
            &import.name,
            import.fingerprint,
            &table::wasm_type(import.signature(), &import.older),
            rules,
        );
        if let Some(event) = import.function.subscription() {
            let params = event.params.iter().map(|param| self.held(&param.ty)).collect();
            let shape = self.shape(&format!("{name}_event"), params, self.answer(event));
            self.code.list(
                &format!("static const tb_signature {name}_event_ = {{"),
                &[described.clone(), shape],
                "};",
            );
            self.define_send(event, &format!("{name}_event_"));
        }
        let head = format!("static const tb_function {name}_info_ = {{");
        if group.channel.is_some() {
            let channel = format!("&{}_channel_", names::group(api, &group.name));
            let signature = format!("{{{described}, {}}}", self.shape(&name, Vec::new(), None));
            self.code.list(&head, &[signature, "TB_ROLE_CHANNEL, 0, false".into(), channel], "};");
            return format!("&{name}_info_");
        }
        let thunk = match (import.role, group.ty) {
            (Role::Declared, _) if !import.is_of_host() => self.thunk(&name, import),
            (Role::Release, Some(id)) if self.model.base(id).is_some() => "0".into(),
            (Role::Cast | Role::Release, Some(id)) => {
                self.implied_thunk(&name, id);
                "0".into()
            }
            _ => "0".into(),
        };
        let role = format!("TB_ROLE_{}, {thunk}", table::role(group, import));
        let params = import.params.iter().map(|param| self.table_param(param)).collect();
        let shape =
            self.shape(&name, params, import.result.as_ref().map(|it| self.table_param(it)));
        let gives = import.result.as_ref().is_some_and(|it| self.abi.contents.of(&it.ty).resources);
        let fields = [format!("{{{described}, {shape}}}"), role, format!("{gives}, 0")];
        self.code.list(&head, &fields, "};");
        format!("&{name}_info_")
    }

    /// Returns its name.
    fn thunk(&mut self, name: &str, import: &Import) -> String {
        let mut arguments = vec!["call".to_owned()];
        for (at, param) in import.params.iter().enumerate() {
            arguments.push(format!("*(const {} *)arguments_[{at}]", self.spell_param(name, param)));
        }
        let out = import.result.as_ref().map(|result| format!("({} *)out", self.spell(&result.ty)));
        self.code.open(format!("TB_THUNK({name}_thunk_) {{"));
        if import.function.rules.infallible {
            let assign = out.map(|out| format!("*{out} = ")).unwrap_or_default();
            self.code.list(&format!("{assign}{name}("), &arguments, ");");
            self.code.line("return TB_OK;");
        } else {
            arguments.extend(out);
            self.code.list(&format!("return {name}("), &arguments, ");");
        }
        self.code.close("}");
        format!("{name}_thunk_")
    }

    /// A class's test or a resource's release, with a plain key.
    fn implied_thunk(&mut self, name: &str, id: TypeId) {
        let (own, base) = (names::ty(self.model, id), self.model.base(id));
        let (head, returns) = match base {
            Some(_) => (format!("bool {own}_Test_"), "return "),
            None => (format!("void {own}_Release_"), ""),
        };
        self.code.open(format!("static {head}(void *game_, uint64_t key_) {{"));
        self.code
            .line(format!("const {} self = {{key_}};", names::ty(self.model, base.unwrap_or(id))));
        self.code.line(format!("{returns}{name}(game_, self);"));
        self.code.close("}");
    }

    fn table_hook(&mut self, api: &Api, hook: &Hook) -> String {
        let (function, name) = (&hook.function, names::hook(api, "Hook", &hook.function.name));
        self.code.gap();
        let params = hook.params.iter().map(|param| self.table_param(param)).collect();
        let shape = self.shape(&name, params, self.answer(&function.signature));
        let fields = [
            describe(
                api,
                &function.name,
                hook.fingerprint,
                &table::wasm_type(hook.signature(), &hook.older),
                &function.rules,
            ),
            shape,
        ];
        self.code.list(&format!("static const tb_signature {name}_info_ = {{"), &fields, "};");
        self.senders(self.hook_senders(api, hook), &function.signature);
        self.define_send(&function.signature, &format!("{name}_info_"));
        format!("&{name}_info_")
    }

    fn table_callback(&mut self, name: &str, signature: &Signature) {
        self.code.gap();
        let params = signature.params.iter().map(|param| self.held(&param.ty)).collect();
        let shape = self.shape(name, params, self.answer(signature));
        self.code.line(format!("static const tb_shape {name}_shape_ = {shape};"));
        self.senders(self.callback_senders(name, signature), signature);
    }

    fn senders(&mut self, senders: impl IntoIterator<Item = Sender>, signature: &Signature) {
        let addresses =
            signature.params.iter().map(|param| format!("&{}", names::param(&param.name)));
        let addresses: Vec<String> = addresses.chain(["0".into()]).collect();
        for Sender { head, params, call, after } in senders {
            self.code.list(&head, &params, ") {");
            self.code.indent();
            self.code.list("const void *const arguments_[] = {", &addresses, "};");
            self.code.line(format!("return {call}, arguments_{after});"));
            self.code.close("}");
        }
    }

    /// Writes the parameters, and returns the `tb_shape` that holds them.
    fn shape(&mut self, name: &str, params: Vec<String>, result: Option<String>) -> String {
        let params = self.array("tb_param", &format!("{name}_params_"), params);
        format!("{{{params}, {}}}", result.unwrap_or("{0, 0, 0, 0}".into()))
    }

    fn held(&self, ty: &Type) -> String {
        format!("{{{}, TB_PASS_ENCODED, 0, 0}}", self.described(ty))
    }

    fn table_param(&self, param: &Param) -> String {
        let (passing, size) = table::passing(param);
        let described =
            if param.passing == Passing::Callback { "0".into() } else { self.described(&param.ty) };
        format!("{{{described}, TB_PASS_{passing}, {}, {size}}}", param.slot)
    }
}

/// The fields of a `tb_signature`, but for its shape.
fn describe(api: &Api, name: &str, fingerprint: u32, wasm_type: &str, rules: &Rules) -> String {
    let side = match rules.side {
        Some(Side::Server) => "TB_SERVER",
        Some(Side::Client) => "TB_CLIENT",
        None => "0",
    };
    let capability = rules.capability.as_ref().map_or("0".into(), |it| format!("{it:?}"));
    let Rules { cost, infallible, .. } = rules;
    let identity = format!("{:?}, {name:?}, {fingerprint:#010x}, {wasm_type:?}", api.name);
    format!("{identity}, {side}, {capability}, {cost}u, {infallible}")
}
