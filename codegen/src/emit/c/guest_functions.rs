//! The wrapper around each import.

use super::names;
use super::text::or_void;
use super::unit::Unit;
use crate::lower::{Group, Import, Param, Passing, Raw, Role};
use crate::model::{Api, Primitive, Type};

pub fn raw_type(raw: Raw) -> &'static str {
    match raw {
        Raw::I32 => "uint32_t",
        Raw::I64 => "uint64_t",
        Raw::F32 => "float",
        Raw::F64 => "double",
        Raw::Pointer => "const void *",
    }
}

impl Unit<'_> {
    pub fn guest_function(&mut self, api: &Api, group: &Group, import: &Import) {
        let name = names::function(api, group, import);
        for (param, signature) in import.callbacks() {
            self.guest_callback(&names::callback(&name, &param.name), signature);
        }
        import.forms().for_each(|form| self.guest_form(api, group, &name, form));
    }

    /// The names of its callbacks start with `function`.
    fn guest_form(&mut self, api: &Api, group: &Group, function: &str, import: &Import) {
        let name = names::form(api, group, import);
        self.code.gap();
        self.raw_import(api, &name, import);
        let mut params = self.import_params(function, import);
        if import.subscribes() {
            params.push("tb_subscription *subscription".into());
        }
        let warning = self.about(&group.about_import(import), Some(&import.function.rules));
        match import.role {
            Role::Declared => {}
            Role::Cast => self.code.line("/** `TB_OK` if the thing is alive and of this class. */"),
            Role::Retain => {
                self.code.line("/** Adds a reference, which takes a release of its own. */")
            }
            Role::Release => {
                self.code.line("/** Call it once for each reference that you hold. */")
            }
        }
        let head = format!("{warning}static inline {} {name}(", self.returned(import));
        self.code.list(&head, &or_void(params), ") {");
        self.code.indent();
        match &import.result {
            Some(Param { passing: Passing::Lent { item_size }, ty: Type::Slice(item), .. }) => {
                self.lending_body(&name, item, *item_size)
            }
            _ => self.guest_body([&name, function], import),
        }
        self.code.close("}");
    }

    fn raw_import(&mut self, api: &Api, name: &str, import: &Import) {
        let written_from = import.result.as_ref().map_or(usize::MAX, |result| result.slot);
        let raws = import.raw_params.iter().enumerate().map(|(at, &raw)| match raw {
            Raw::Pointer if at >= written_from => "void *".to_owned(),
            _ => raw_type(raw).to_owned(),
        });
        let arguments = [
            format!("{name}_import_"),
            format!("{:?}, {:?}", api.name, import.field()),
            import.raw_result.map_or("void", raw_type).to_owned(),
            format!("({})", or_void(raws.collect()).join(", ")),
        ];
        self.code.list("TB_IMPORT(", &arguments, ")");
    }

    fn lending_body(&mut self, name: &str, item: &Type, item_size: u32) {
        self.code.line("static tb_room room_;");
        self.code.line("uint64_t raw_;");
        self.code.open("do {");
        self.code.line(format!("raw_ = TB_CALL({name}_import_, TB_ROOM(room_));"));
        self.code.close("} while (tb_room_grew(&room_, raw_));");
        self.code.line("TB_TRY(tb_checked(raw_));");
        self.code.line(format!("out->data = ({} *)(void *)room_.items;", self.spell(item)));
        self.code.line(format!("out->size = room_.size / {item_size};"));
        self.code.line("return TB_OK;");
    }

    fn guest_body(&mut self, [name, function]: [&str; 2], import: &Import) {
        let infallible = import.function.rules.infallible;
        // What a callback takes of the scratch memory must outlast the call that runs it.
        let encodes = import.params.iter().any(|param| param.passing == Passing::Encoded)
            && !import.function.rules.scoped;
        if encodes {
            self.code.line("const size_t mark_ = tb_scratch_mark();");
        }
        let mut arguments = vec![format!("{name}_import_")];
        for param in &import.params {
            arguments.extend(self.guest_argument(function, param));
        }
        let out = if infallible { "&out" } else { "out" };
        let result = import.result.as_ref();
        match result.map(|result| (result.passing, self.spell(&result.ty))) {
            None | Some((Passing::Slot(_), _)) => {}
            Some((passing, ty)) => {
                if infallible {
                    self.code.line(format!("{ty} out = TB_ZERO;"));
                }
                if let Passing::Flat { .. } = passing {
                    arguments.push(format!("TB_POINTER({out})"));
                } else {
                    self.code.line("TB_DECLARE_BUFFER(buffer_);");
                    arguments.push("TB_BUFFER(buffer_)".into());
                }
            }
        }
        let call = if arguments.len() == 1 { "TB_CALL_BARE(" } else { "TB_CALL(" };
        let (before, after) = match import.raw_result {
            None => (String::new(), ");"),
            Some(Raw::F32) => ("const float raw_ = TB_AS_F32(".into(), "));"),
            Some(Raw::F64) => ("const double raw_ = TB_AS_F64(".into(), "));"),
            Some(_) => ("const uint64_t raw_ = ".into(), ");"),
        };
        self.code.list(&format!("{before}{call}"), &arguments, after);
        if encodes {
            self.code.line("tb_scratch_rewind(mark_);");
        }
        let receive = result.and_then(|result| self.receive(result, out));
        match result {
            _ if !infallible => self.finish_with_status(import, receive),
            Some(Param { passing: Passing::Slot(_), ty, .. }) => {
                self.code.line(format!("return {};", self.narrow(ty, "raw_")));
            }
            Some(_) => {
                receive.into_iter().chain(["return out;".into()]).for_each(|it| self.code.line(it))
            }
            None => {}
        }
    }

    fn finish_with_status(&mut self, import: &Import, receive: Option<String>) {
        let status = match import.callbacks().next() {
            Some((first, _)) => {
                let count = import.callbacks().count();
                match import.subscribes() {
                    true => format!(
                        "tb_settle(tb_checked(raw_), a{}_, {count}, subscription)",
                        first.slot
                    ),
                    false => format!("tb_release_all(tb_checked(raw_), a{}_, {count})", first.slot),
                }
            }
            None => "tb_checked(raw_)".into(),
        };
        let Some(receive) = receive else { return self.code.line(format!("return {status};")) };
        self.code.line(format!("TB_TRY({status});"));
        self.code.line(receive);
        self.code.line("return TB_OK;");
    }

    /// The statement that moves a result of no fixed size out of the buffer.
    fn receive(&self, result: &Param, out: &str) -> Option<String> {
        let item_size = match result.passing {
            Passing::Text | Passing::Bytes => 1,
            Passing::Array { item_size } => item_size,
            Passing::Encoded => {
                let ty = self.described(&result.ty);
                return Some(format!("tb_receive_encoded(&buffer_, {ty}, {out});"));
            }
            _ => return None,
        };
        Some(format!("tb_receive_items(&buffer_, {item_size}, {out});"))
    }

    /// Writes what has to be prepared, and returns the raw arguments.
    fn guest_argument(&mut self, function: &str, param: &Param) -> Vec<String> {
        let name = if param.is_option {
            format!("options_.{}", names::value(&param.name))
        } else {
            names::param(&param.name)
        };
        let own = format!("a{}_", param.slot);
        let sequence =
            |it: &str| vec![format!("TB_POINTER({it}.data)"), format!("TB_I32({it}.size)")];
        match param.passing {
            Passing::Slot(_) if self.model.is_handle(self.plain(&param.ty)) => {
                vec![format!("{name}.handle")]
            }
            Passing::Slot(raw) => vec![format!("TB_{}({name})", raw.wasm_name().to_uppercase())],
            Passing::Flat { .. } => vec![format!("TB_POINTER(&{name})")],
            Passing::Text | Passing::Bytes | Passing::Array { .. } | Passing::Lent { .. } => {
                sequence(&name)
            }
            Passing::Encoded => {
                let ty = self.described(&param.ty);
                self.code.line(format!("const tb_bytes {own} = tb_encode({ty}, &{name});"));
                sequence(&own)
            }
            Passing::Callback => {
                let entry = names::callback(function, &param.name) + "_entry_";
                self.code.line(format!("const uint64_t {own} = TB_OFFER({entry}, {name});"));
                vec![if param.ty.is_option() { format!("({name}.run ? {own} : 0)") } else { own }]
            }
        }
    }

    /// A scalar, from the raw value that carried it.
    pub fn narrow(&self, ty: &Type, raw: &str) -> String {
        match ty {
            Type::Primitive(Primitive::Bool) => format!("(uint32_t){raw} != 0"),
            Type::Primitive(Primitive::Float(_)) => raw.into(),
            _ => format!("({}){raw}", self.spell(ty)),
        }
    }
}
