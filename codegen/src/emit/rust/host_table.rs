//! The function table: a descriptor and a checked thunk per function.

use towbar_abi::{Genre, Side};
use towbar_idl::growth::Older;

use super::names;
use super::unit::Unit;
use crate::emit::methods::Methods;
use crate::lower::{Group, Import, Param, Passing, Role, text_of};
use crate::model::{Api, Lasting, Rules};

pub fn descriptor(
    api: &Api,
    (name, fingerprint, signature): (&str, u32, &str),
    rules: &Rules,
    older: &[Older],
) -> String {
    let mut text = format!(
        "glue::Descriptor::new({:?}, {name:?}, {fingerprint:#010x}, {signature:?})",
        api.name
    );
    text += match rules.side {
        Some(Side::Server) => ".on(glue::Side::Server)",
        Some(Side::Client) => ".on(glue::Side::Client)",
        None => "",
    };
    text.extend(rules.capability.iter().map(|capability| format!(".needs({capability:?})")));
    text.extend((rules.cost > 0).then(|| format!(".cost({})", rules.cost)));
    text.extend(rules.infallible.then_some(".infallible()"));
    text.extend((!older.is_empty()).then(|| format!(".after({:?})", text_of(older))));
    text
}

impl Unit<'_> {
    pub fn host_table(&mut self, methods: &Methods) {
        self.api_function(methods);
        self.code.gap();
        self.code.open("mod thunks {");
        self.code.line("use ::towbar::glue::{Args, Crossing, Result};");
        self.code.gap();
        self.code.line(format!("use super::{} as Api;", names::host_trait(self.api)));
        for group in &self.lowered.groups {
            for import in &group.imports {
                self.thunk(group, import, methods.of(self.index, import));
            }
        }
        self.code.close("}");
    }

    fn api_function(&mut self, methods: &Methods) {
        let (api, bound) = (self.api, names::host_trait(self.api));
        self.code.gap();
        self.code.line(format!(
            "/// The function table of `{}`, and of the APIs that it uses.",
            api.name
        ));
        self.code.open(format!("pub fn api<G: {bound} + 'static>() -> glue::Api<G> {{"));
        self.code.open("let functions: &[glue::Function<G>] = const { &[");
        for import in self.lowered.imports() {
            let rules = &import.function.rules;
            self.code.open("glue::Function::new(");
            let described = descriptor(
                api,
                (&import.name, import.fingerprint, &import.signature()),
                rules,
                &import.older,
            );
            self.code.line(format!("{described},"));
            self.code.line(format!("thunks::{},", methods.of(self.index, import)));
            self.code.close("),");
        }
        self.code.close("] };");
        let (name, version) = (&api.name, api.version);
        self.code.line(format!("let mut api = glue::Api::new({name:?}, {version}, functions);"));
        let genre = self.model.genre;
        if genre != Genre::default() {
            let (one_side, no_ticks) = (genre.has_one_side, genre.has_no_ticks);
            self.code.line(format!("api.set_genre(glue::Genre::new({one_side}, {no_ticks}));"));
        }
        let values = Vec::from_iter(api.values.lines().map(|line| format!("{line:?}")));
        if !values.is_empty() {
            self.code.list("api.add_values(&[", &values, "]);");
        }
        let core = (!self.is_core()).then_some(0);
        for used in core.into_iter().chain(api.uses.iter().copied().filter(|&used| used > 0)) {
            self.code.line(format!("api.include({}::api());", self.path_of(used)));
        }
        let source = Vec::from_iter(api.bare_lines.iter().map(|line| format!("{line:?}")));
        if !source.is_empty() {
            self.code.list("api.add_source(&[", &source, "]);");
        }
        for hook in &self.lowered.hooks {
            let event = hook.function.signature.event.map(|id| self.type_name(id).to_owned());
            let owner = event.unwrap_or_else(|| format!("hooks::{}", self.hook_type(hook)));
            self.code.line(format!("api.add_hook({owner}::descriptor());"));
        }
        for group in &self.lowered.groups {
            if group
                .ty
                .is_some_and(|id| self.model.is_resource(id) && self.model.base(id).is_none())
            {
                self.code.line(format!(
                    "api.add_resource(<G as {bound}>::{});",
                    methods.implied(self.index, group, Role::Release)
                ));
            }
        }
        self.code.line("api");
        self.code.close("}");
    }

    fn thunk(&mut self, group: &Group, import: &Import, method: &str) {
        let idle = if import.params.is_empty() && import.result.is_none() { "_" } else { "" };
        let params = ["cx: &mut Crossing<'_, G>".to_owned(), format!("{idle}args: &mut Args<'_>")];
        let lifetime = if import.function.rules.scoped { " + 'static" } else { "" };
        self.code.gap();
        self.code.list(
            &format!("pub fn {method}<G: Api{lifetime}>("),
            &params,
            ") -> Result<()> {",
        );
        self.code.indent();
        let this = group.ty.map(|id| format!("super::{}", self.type_name(id))).unwrap_or_default();
        match import.role {
            _ if group.channel.is_some() => self.channel_thunk(group, import, method),
            _ if let Some(lasting) = import.function.lasting => {
                self.lasting_thunk(&this, import, lasting)
            }
            _ if import.function.subscription().is_some() => {
                self.code.line(format!("args.subscribe::<{this}, G>({:?}, cx)", import.name))
            }
            Role::Declared if import.callbacks().next().is_some() => {
                self.code.open("cx.taking_callbacks(|cx| {");
                self.thunk_body(import, method);
                self.code.close("})");
            }
            Role::Declared => self.thunk_body(import, method),
            Role::Cast => self.code.line(format!("args.slot::<{this}, G>(0, cx).map(drop)")),
            Role::Retain => self.code.line(format!("args.retain::<{this}, G>(cx)")),
            Role::Release => self.code.line(format!("args.release(cx, <G as Api>::{method})")),
        }
        self.code.close("}");
    }

    /// The host has a function of the same name, which takes and gives keys.
    fn lasting_thunk(&mut self, class: &str, import: &Import, lasting: Lasting) {
        self.code.line(format!("let kind = <{class} as super::glue::Handled>::kind();"));
        let mut arguments = vec!["kind".to_owned()];
        for (index, param) in import.params.iter().enumerate() {
            let is_receiver = param.name.is_empty();
            let ty = if is_receiver { format!(": {class}") } else { String::new() };
            self.code.line(format!("let a{index}{ty} = args.{}?;", read(param, false)));
            arguments.push(format!("a{index}{}", if is_receiver { ".0" } else { "" }));
        }
        let call = format!("cx.call.{}({})", import.function.name, arguments.join(", "));
        let Some(result) = &import.result else { return self.code.line(call) };
        self.code.line(match lasting {
            Lasting::WithId => format!("let result = {call}?.map({class});"),
            Lasting::WithData => {
                format!("let result = Vec::from_iter({call}?.into_iter().map({class}));")
            }
            _ => format!("let result = {call}?;"),
        });
        self.code.line(format!("args.{}", write(result)));
    }

    fn thunk_body(&mut self, import: &Import, method: &str) {
        let Rules { infallible, scoped, .. } = import.function.rules;
        let mut arguments = vec!["cx.game".to_owned(), "&mut cx.call".to_owned()];
        for (index, param) in import.params.iter().enumerate() {
            // A callback that runs may change the mod's memory.
            let is_copied = scoped && matches!(param.passing, Passing::Text | Passing::Bytes);
            let copy = if is_copied { ".to_owned()" } else { "" };
            self.code.line(format!("let a{index} = args.{}?{copy};", read(param, infallible)));
            let borrow =
                if is_copied || param.passing == Passing::Text && infallible { "&" } else { "" };
            arguments.push(format!("{borrow}a{index}"));
        }
        if import.result.as_ref().is_some_and(|result| self.abi.contents.of(&result.ty).resources) {
            self.code.line("cx.call.room_for_resources()?;");
        }
        let (opening, closing) = if scoped { ("args.scoped(cx, |cx| ", "))") } else { ("", ")") };
        let call = format!("{opening}<G as Api>::{method}(");
        let end = &format!("{closing}{}", if infallible { ";" } else { "?;" });
        match &import.result {
            None if !infallible => self.code.list(&call, &arguments, closing),
            None => {
                self.code.list(&call, &arguments, end);
                self.code.line("Ok(())");
            }
            Some(result) => {
                self.code.list(&format!("let result = {call}"), &arguments, end);
                self.code.line(format!("args.{}", write(result)));
            }
        }
    }
}

fn read(param: &Param, infallible: bool) -> String {
    let slot = param.slot;
    match param.passing {
        Passing::Slot(_) => format!("slot({slot}, cx)"),
        Passing::Flat { size } => format!("flat({slot}, {size}, cx)"),
        Passing::Text if infallible => format!("lossy_text({slot}, cx)"),
        Passing::Text => format!("text({slot}, cx)"),
        Passing::Bytes => format!("bytes({slot}, cx)"),
        Passing::Array { item_size } | Passing::Lent { item_size } => {
            format!("array({slot}, {item_size}, cx)")
        }
        Passing::Encoded => format!("encoded({slot}, cx)"),
        Passing::Callback if param.ty.is_option() => format!("optional_callback({slot}, cx)"),
        Passing::Callback => format!("callback({slot}, cx)"),
    }
}

fn write(result: &Param) -> String {
    let slot = result.slot;
    match result.passing {
        Passing::Slot(_) | Passing::Callback => "return_slot(&result, cx)".into(),
        Passing::Flat { .. } => format!("return_flat({slot}, &result, cx)"),
        Passing::Text => format!("return_bytes({slot}, result.into_bytes(), cx)"),
        Passing::Bytes => format!("return_bytes({slot}, result, cx)"),
        Passing::Array { .. } | Passing::Lent { .. } => {
            format!("return_array({slot}, &result, cx)")
        }
        Passing::Encoded => format!("return_encoded({slot}, &result, cx)"),
    }
}
