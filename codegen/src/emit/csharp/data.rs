//! Constants, enums, flags, records, variants and arrays.

use super::names::{self, Scope};
use super::unit::{Unit, primitive_name};
use crate::case::Case;
use crate::emit::Reader;
use crate::model::{Member, Primitive, Purpose, Type, TypeId, TypeKind, Value};

const SERVICES: &str = "global::System.Runtime.InteropServices";

impl Unit<'_> {
    pub fn data(&mut self, index: usize) {
        let model = self.model;
        self.constants(index);
        for &id in model.apis[index].types.iter().filter(|&&id| Reader::Host.has(model, id)) {
            match &model.def(id).kind {
                TypeKind::Enum(members) => self.enumeration(id, members, Primitive::Signed(32)),
                TypeKind::Flags(members, bits) => {
                    self.enumeration(id, members, Primitive::Unsigned(*bits))
                }
                TypeKind::Record(_) => self.record(id),
                TypeKind::Variant(_) => self.variant(id),
                TypeKind::Alias(_) | TypeKind::Class { .. } | TypeKind::Resource { .. } => {}
            }
        }
    }

    fn constants(&mut self, index: usize) {
        let (constants, class) =
            (&self.model.apis[index].constants, self.names.apis[index][1].clone());
        if constants.is_empty() {
            return;
        }
        let mut scope = Scope::beside([&*class]);
        self.open(format!("public static class {class}"));
        for constant in constants {
            let value = match (&constant.value, &constant.ty) {
                (Value::Text(text), _) => names::string(text),
                (Value::Float(value), Type::Primitive(Primitive::Float(32))) => {
                    format!("{:?}f", *value as f32)
                }
                (Value::Float(value), _) => format!("{value:?}"),
                (Value::Integer(value), _) => value.to_string(),
                (value, _) => (*value == Value::Bool(true)).to_string(),
            };
            let (ty, name) =
                (self.spell(&constant.ty), scope.take(Case::Camel.apply(&constant.name)));
            self.about(&constant.about, None);
            self.code.line(format!("public const {ty} {name} = {value};"));
        }
        self.close();
    }

    fn enumeration(&mut self, id: TypeId, members: &[Member], width: Primitive) {
        self.about(&self.model.def(id).about, None);
        if matches!(width, Primitive::Unsigned(_)) {
            self.code.line("[global::System.Flags]");
        }
        self.open(format!("public enum {} : {}", self.names.ty(id), primitive_name(width)));
        for member in members {
            self.about(&member.about, None);
            self.code.line(format!("{} = {},", Case::Camel.apply(&member.name), member.value));
        }
        self.close();
    }

    /// One that holds itself is a class.
    fn record(&mut self, id: TypeId) {
        let (def, fields) = (self.model.def(id), self.model.fields(id));
        let (name, parts) = (self.names.ty(id).to_owned(), self.names.parts(self.model, id));
        self.about(&def.about, None);
        self.open(format!(
            "public {} {name}",
            if def.circle.is_some() { "sealed class" } else { "struct" }
        ));
        for (field, part) in fields.iter().zip(&parts) {
            self.about(&field.about, None);
            let ty = self.spell(&field.ty);
            self.code.line(format!("public {ty} {part};"));
        }
        self.code.gap();
        // An event starts with `cancelled`, which its sender leaves false.
        let given = usize::from(def.purpose == Purpose::Event);
        if fields.len() > given {
            let params = self.params(&fields[given..]);
            self.code.list(&format!("public {name}("), &params, ")");
            self.code.open("{");
            for (at, (field, part)) in fields.iter().zip(&parts).enumerate() {
                let value = if at < given { "false".into() } else { names::param(field) };
                self.code.line(format!("this.{part} = {value};"));
            }
            self.close();
        }
        self.close();
    }

    fn variant(&mut self, id: TypeId) {
        let (name, whole) = (self.names.ty(id).to_owned(), self.named(id));
        self.about(&self.model.def(id).about, None);
        self.open(format!("public abstract class {name}"));
        self.code.line(format!("private {name}() {{ }}"));
        self.code.gap();
        for (case, part) in self.model.cases(id).iter().zip(self.names.parts(self.model, id)) {
            self.about(&case.about, None);
            self.open(format!("public sealed class {part} : {whole}"));
            if let Some(ty) = case.payload.as_ref().map(|ty| self.spell(ty)) {
                self.code.line(format!("public readonly {ty} Value;"));
                self.code.line(format!("public {part}({ty} value) => Value = value;"));
            }
            self.close();
        }
        self.close();
    }

    /// Those that the file has named so far.
    pub fn arrays(&mut self) {
        for ((item, count), (name, size)) in std::mem::take(&mut self.arrays) {
            self.summary(&[format!("{count} items, side by side.")]);
            self.code.line(format!(
                "[{SERVICES}.StructLayout({SERVICES}.LayoutKind.Sequential, Size = {size})]"
            ));
            self.open(format!("public struct {name}"));
            self.code.line(format!("public const int Length = {count};"));
            self.code.line(format!("private {item} first;"));
            self.code.gap();
            self.open(format!("public {item} this[int index]"));
            let place = format!("{SERVICES}.MemoryMarshal.CreateSpan(ref first, Length)[index]");
            self.code.line(format!("get => {place};"));
            self.code.line(format!("set => {place} = value;"));
            self.close();
            self.close();
        }
    }
}
