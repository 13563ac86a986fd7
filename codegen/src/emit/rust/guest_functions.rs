//! The safe wrapper around each import.

use super::names;
use super::unit::{Unit, tuple};
use crate::lower::{Group, Import, Param, Passing, Raw, Role};
use crate::model::{Type, TypeKind};

pub fn raw_type(raw: Raw) -> &'static str {
    if raw == Raw::Pointer { "usize" } else { raw.wasm_name() }
}

impl Unit<'_> {
    pub fn guest_functions(&mut self, group: &Group) {
        for import in group.imports.iter().filter(|import| import.role == Role::Declared) {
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
        for param in import.declared_params() {
            let mutable = if param.passing == Passing::Callback { "mut " } else { "" };
            params.push(format!(
                "{mutable}{}: {}",
                names::value(&param.name),
                self.borrowed(&param.ty)
            ));
        }
        params.extend(self.fetches_results(import).then(|| "size: u32".to_owned()));
        let result = match (&function.signature.result, import.callbacks().next()) {
            (None, Some(_)) => "Subscription".into(),
            (Some(ty), Some(_)) => format!("({}, Subscription)", self.owned(ty)),
            (result, None) => self.result(result.as_ref()),
        };
        let tail = match (function.rules.infallible, &import.result) {
            (true, None) => ") {".to_owned(),
            (true, Some(_)) => format!(") -> {result} {{"),
            (false, _) => format!(") -> Result<{result}> {{"),
        };
        self.code.list(&format!("pub fn {}(", names::value(&function.name)), &params, &tail);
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
            Type::Named(_) if !self.is_copy(ty) => format!("&{}", self.owned(ty)),
            _ => self.owned(ty),
        }
    }

    fn prepare_arguments(&mut self, import: &Import) {
        for param in import.declared_params() {
            let name = names::value(&param.name);
            if let Type::Callback(signature) = &param.ty {
                let own: Vec<String> =
                    (0..signature.params.len()).map(|it| format!("a{it}_")).collect();
                let closure = format!("move |{}| {name}({})", tuple(&own), own.join(", "));
                self.code.line(format!("let {name} = glue::Offered::new({closure});"));
            } else if param.passing == Passing::Encoded {
                self.code.line(format!("let {name} = glue::encode(&{name});"));
            }
        }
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

        let callbacks: Vec<String> =
            import.callbacks().map(|it| names::value(&it.0.name)).collect();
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
        let by_value =
            |id| self.is_copy(&param.ty) && matches!(self.model.def(id).kind, TypeKind::Record(_));
        let borrow = match param.ty {
            Type::Named(id) if by_value(id) => "&",
            _ if param.passing == Passing::Encoded => "&*",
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
