//! The safe wrapper around each import.

use super::names;
use super::unit::{Unit, tuple};
use crate::lower::{Group, Import, Param, Passing, Raw};
use crate::model::{Signature, Type};

pub fn raw_type(raw: Raw) -> &'static str {
    if raw == Raw::Pointer { "usize" } else { raw.wasm_name() }
}

/// What a mod answers to `event_`.
pub fn outcome(event: &Signature) -> String {
    let changeable =
        event.params.iter().filter(|it| it.is_mutable).map(|it| names::value(&it.name));
    tuple(&Vec::from_iter(
        ["cancelled".into()].into_iter().chain(changeable).map(|it| format!("event_.{it}")),
    ))
}

impl Unit<'_> {
    pub fn guest_functions(&mut self, group: &Group) {
        for import in group.forms() {
            self.code.gap();
            self.about(&import.function.about, Some(&import.function.rules));
            self.code.line("#[inline]");
            self.guest_signature(import);
            self.prepare_arguments(import);
            self.guest_call(import);
            self.code.close("}");
        }
    }

    /// The one function whose caller knows the size of the result: it is how others are fetched.
    fn fetches_results(&self, import: &Import) -> bool {
        self.is_core() && import.name == "abi.take"
    }

    fn guest_signature(&mut self, import: &Import) {
        let function = &import.function;
        let mut params = Vec::new();
        if function.has_receiver {
            params
                .push(if self.is_copy(&import.params[0].ty) { "self" } else { "&self" }.to_owned());
        }
        for param in import.declared_params().iter().filter(|it| !it.is_option) {
            let name = names::value(&param.name);
            params.push(
                match (
                    param.ty.callback().map(|it| self.closure(it)),
                    param.ty.is_option(),
                    function.rules.scoped,
                ) {
                    (None, ..) => format!("{name}: {}", self.borrowed(&param.ty)),
                    (Some(closure), false, false) => {
                        format!("mut {name}: impl {closure} + 'static")
                    }
                    (Some(closure), false, true) => format!("mut {name}: impl {closure}"),
                    (Some(closure), true, false) => {
                        format!("{name}: Option<::std::boxed::Box<dyn {closure}>>")
                    }
                    (Some(closure), true, true) => format!("{name}: Option<&mut dyn {closure}>"),
                },
            );
        }
        params.extend(function.options.map(|id| format!("options_: {}", self.type_name(id))));
        params.extend(self.fetches_results(import).then(|| "size: u32".to_owned()));
        let result = match (&function.signature.result, import.subscribes()) {
            (None, true) => "Subscription".into(),
            (Some(ty), true) => format!("({}, Subscription)", self.owned(ty)),
            (result, false) => self.result(result.as_ref()),
        };
        let tail = match (function.rules.infallible, &import.result) {
            (true, None) => ") {".to_owned(),
            (true, Some(_)) => format!(") -> {result} {{"),
            (false, _) => format!(") -> Result<{result}> {{"),
        };
        self.code.list(
            &format!("pub fn {}(", names::value(&import.name_of_form())),
            &params,
            &tail,
        );
        self.code.indent();
    }

    /// The type in which a caller gives up nothing.
    fn borrowed(&self, ty: &Type) -> String {
        match ty {
            Type::String => "&str".into(),
            Type::Bytes => "&[u8]".into(),
            Type::List(item) if matches!(**item, Type::String) => "&[&str]".into(),
            Type::List(item) | Type::Slice(item) => format!("&[{}]", self.owned(item)),
            Type::Option(inner) => format!("Option<{}>", self.borrowed(inner)),
            Type::Named(_) | Type::Array(..) | Type::Map(_) if !self.is_copy(ty) => {
                format!("&{}", self.owned(ty))
            }
            _ => self.owned(ty),
        }
    }

    fn prepare_arguments(&mut self, import: &Import) {
        for param in import.declared_params() {
            let name = names::value(&param.name);
            if param.is_option {
                let borrow = match param.passing {
                    Passing::Text | Passing::Bytes | Passing::Array { .. } => "&*",
                    _ if self.is_copy(&param.ty) => "",
                    _ => "&",
                };
                self.code.line(format!("let {name} = {borrow}options_.{name};"));
            }
            if let Some(signature) = param.ty.callback() {
                let closure = self.spreading(&name, signature);
                let given = match param.ty.is_option() {
                    true => format!("{name}.map(|#[allow(unused_mut)] mut {name}| {closure})"),
                    false => format!("Some({closure})"),
                };
                self.code.line(match import.function.rules.scoped {
                    true => format!("let {name} = unsafe {{ glue::Offered::scoped({given}) }};"),
                    false => format!("let {name} = glue::Offered::new({given});"),
                });
            } else if param.passing == Passing::Encoded {
                self.code.line(format!("let {name} = glue::encode(&{name});"));
            }
        }
    }

    /// A closure that takes a callback's arguments as one tuple.
    fn spreading(&self, name: &str, signature: &Signature) -> String {
        let own = Vec::from_iter((0..signature.params.len()).map(|it| format!("a{it}_")));
        let Some(id) = signature.event else {
            return format!("move |{}| {name}({})", tuple(&own), own.join(", "));
        };
        let fields = signature
            .params
            .iter()
            .zip(&own)
            .map(|(it, own)| format!(", {}: {own}", names::value(&it.name)));
        let event =
            format!("{} {{ cancelled: false{} }}", self.type_name(id), String::from_iter(fields));
        format!(
            "move |{}| {{ let mut event_ = {event}; {name}(&mut event_).map(|()| {}) }}",
            tuple(&own),
            outcome(signature)
        )
    }

    fn guest_call(&mut self, import: &Import) {
        let result = import.result.as_ref().map(|result| result.passing);
        let buffer = "|out_, capacity_, size_| ";
        let (wrapper, finish) = match result {
            _ if self.fetches_results(import) => (format!("glue::sized(size, {buffer}"), ""),
            None => ("glue::status(".into(), ""),
            Some(Passing::Slot(_) | Passing::Callback) => ("glue::from_slot(".into(), ""),
            Some(Passing::Flat { .. }) => ("glue::flat(|out_| ".into(), ""),
            Some(Passing::Text) => (format!("glue::variable({buffer}"), ".and_then(glue::text)"),
            Some(Passing::Bytes) => (format!("glue::variable({buffer}"), ""),
            Some(Passing::Array { .. }) => {
                (format!("glue::variable({buffer}"), ".and_then(glue::array)")
            }
            Some(Passing::Lent { .. }) => {
                self.code.line("static ROOM_: glue::Room = glue::Room::empty();");
                (format!("ROOM_.lend({buffer}"), "")
            }
            Some(Passing::Encoded) => {
                (format!("glue::variable({buffer}"), ".and_then(glue::decode)")
            }
        };
        let mut values: Vec<String> =
            import.params.iter().flat_map(|it| self.raw_values(it)).collect();
        values.extend(["out_", "capacity_", "size_"].map(String::from));
        let raws = import.raw_params.iter().zip(values);
        let raws: Vec<String> =
            raws.map(|(&raw, value)| format!("{} = {value}", raw_type(raw))).collect();
        let returns =
            import.raw_result.map(|raw| format!(" -> {}", raw_type(raw))).unwrap_or_default();

        let callbacks = import.callbacks().filter(|_| import.subscribes());
        let callbacks = Vec::from_iter(callbacks.map(|it| names::value(&it.0.name)));
        let binding = if callbacks.is_empty() || result.is_none() { "" } else { "let result_ = " };
        let infallible = import.function.rules.infallible;
        let (before, after) = match (infallible, callbacks.is_empty()) {
            (true, _) => ("glue::sure(", ")"),
            (false, true) => ("", ""),
            (false, false) => (binding, "?;"),
        };
        self.code.open(format!("{before}unsafe {{"));
        self.code.open(format!(
            "{wrapper}glue::import!({:?}, {:?},",
            self.api.name,
            import.field()
        ));
        self.code.list("fn(", &raws, &format!("){returns}"));
        self.code.close(format!(")){finish}"));
        self.code.close(format!("}}{after}"));
        if !callbacks.is_empty() {
            let accepted = format!("glue::accepted([{}])", callbacks.join(", "));
            self.code.line(match result {
                Some(_) => format!("Ok((result_, {accepted}))"),
                None => format!("Ok({accepted})"),
            });
        }
    }

    fn raw_values(&self, param: &Param) -> Vec<String> {
        let name = if param.name.is_empty() { "self".into() } else { names::value(&param.name) };
        let borrow = match param.passing {
            Passing::Flat { .. } if self.is_copy(&param.ty) => "&",
            Passing::Encoded => "&*",
            _ => "",
        };
        let address = format!("glue::address({borrow}{name})");
        match param.passing {
            Passing::Slot(_) => vec![format!("glue::slot(&{name})")],
            Passing::Callback => vec![format!("{name}.token()")],
            Passing::Flat { .. } => vec![address],
            _ => vec![address, format!("{name}.len() as u64")],
        }
    }
}
