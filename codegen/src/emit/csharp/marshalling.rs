//! The methods that move each type between C#'s values and the library's memory.

use super::layout::{Member, TableType};
use super::unit::{COLLECTIONS, INTEROP, LIBRARY, Unit};
use crate::model::{Type, TypeId};

impl Unit<'_> {
    /// Whether its bytes are the same on both sides.
    fn is_copied(&self, ty: &Type) -> bool {
        match *ty {
            Type::Named(id) if self.model.is_compound(id) => self.model.is_maths(id),
            Type::Named(_) => !self.model.is_handle(ty),
            _ => matches!(ty, Type::Primitive(_)),
        }
    }

    /// An expression for the value at a place.
    pub fn read(&mut self, ty: &Type, place: &str) -> String {
        match *ty {
            _ if self.is_copied(ty) => format!("{place}.Read<{}>()", self.spell(ty)),
            Type::String => format!("ReadText({place})"),
            Type::Bytes => format!("ReadBytes({place})"),
            Type::Named(id) if self.model.is_any_object(id) => format!("ReadAnyObject({place})"),
            Type::Named(id) if self.model.is_handle(ty) => {
                format!("(({})ReadObject({place}, {}))", self.named(id), self.top(id))
            }
            _ => format!("Read{}({place})", self.types.number(ty)),
        }
    }

    /// A statement that puts a value at a place, which holds zeros.
    pub fn write(&mut self, ty: &Type, place: &str, value: &str) -> String {
        match *ty {
            _ if self.is_copied(ty) => format!("{place}.Write<{}>({value});", self.spell(ty)),
            Type::String => format!("WriteText({place}, {value});"),
            Type::Bytes => format!("WriteBytes({place}, {value});"),
            Type::Named(id) if self.model.is_any_object(id) => {
                format!("WriteAnyObject({place}, {value});")
            }
            Type::Named(id) if self.model.is_handle(ty) => {
                format!("WriteObject({place}, {}, {value});", self.top(id))
            }
            _ => format!("Write{}({place}, {value});", self.types.number(ty)),
        }
    }

    /// The place of the class at the top of a line.
    pub fn top(&self, id: TypeId) -> usize {
        self.types.places[&self.model.root(id)]
    }

    /// For each type that has a number.
    pub fn marshalling(&mut self) {
        for number in 0..self.types.all.len() {
            let TableType { ty: Some(ty), members, .. } = self.types.all[number].clone() else {
                continue;
            };
            if members.is_empty() || self.is_copied(&ty) || matches!(ty, Type::String | Type::Bytes)
            {
                continue;
            }
            let name = self.spell(&ty);
            let heads = [
                format!("private {name} Read{number}({INTEROP}.Place place)"),
                format!("private void Write{number}({INTEROP}.Place place, {name} value)"),
            ];
            let bodies = match &ty {
                Type::Map(both) => self.map(both, members[0]),
                Type::Option(inner) | Type::Boxed(inner) => self.option(&ty, inner, members[0]),
                &Type::Named(id) if self.model.is_record(id) => self.fields(id, &members),
                &Type::Named(id) => self.cases(id, members[0].offset),
                _ => self.items(&ty),
            };
            for (head, body) in heads.into_iter().zip(bodies) {
                self.open(head);
                body.into_iter().for_each(|line| self.code.line(line));
                self.close();
            }
        }
    }

    fn items(&mut self, ty: &Type) -> [Vec<String>; 2] {
        let item = &ty.inner()[0];
        let (size, name) = (self.types.layout(item).size, self.spell(item));
        let (place, mut made) =
            (format!("items.At(at * {size})"), format!("NewArray<{name}>(count)"));
        let (reading, writing) = match ty {
            Type::Array(_, count) => {
                let mut given = format!("RequireCount(value?.Count, {count})");
                if self.inline_size(ty).is_some() {
                    (made, given) = (format!("default({})", self.spell(ty)), count.to_string());
                }
                let start = |count: String| format!("var (items, count) = (place, {count});");
                (start(count.to_string()), start(given))
            }
            _ => (
                "var (items, count) = ReadSequence(place);".into(),
                format!("var (items, count) = WriteSequence(place, value?.Count, {size});"),
            ),
        };
        let each = "for (int at = 0; at < count; at++)";
        [
            vec![
                reading,
                format!("var value = {made};"),
                format!("{each} value[at] = {};", self.read(item, &place)),
                "return value;".into(),
            ],
            vec![writing, format!("{each} {}", self.write(item, &place, "value[at]"))],
        ]
    }

    fn map(&mut self, [key, value]: &[Type; 2], entry: Member) -> [Vec<String>; 2] {
        let TableType { size, members, .. } = self.types.all[entry.ty.unwrap_or_default()].clone();
        let [of_key, of_value] =
            [0, members[1].offset].map(|offset| format!("items.At(at * {size} + {offset})"));
        let comparer = if matches!(key, Type::Bytes) { ", BytesComparer" } else { "" };
        let dictionary =
            format!("{COLLECTIONS}.Dictionary<{}, {}>", self.spell(key), self.spell(value));
        let reading = vec![
            "var (items, count) = ReadSequence(place);".into(),
            format!("var value = new {dictionary}(count{comparer});"),
            format!(
                "for (int at = 0; at < count; at++) value[{}] = {};",
                self.read(key, &of_key),
                self.read(value, &of_value)
            ),
            "return value;".into(),
        ];
        let writing = vec![
            format!("var (items, count) = WriteSequence(place, value?.Count, {size});"),
            "if (count == 0) return;".into(),
            "using var entries = value.GetEnumerator();".into(),
            "for (int at = 0; at < count && entries.MoveNext(); at++)".into(),
            format!(
                "{{ {} {} }}",
                self.write(key, &of_key, "entries.Current.Key"),
                self.write(value, &of_value, "entries.Current.Value")
            ),
        ];
        [reading, writing]
    }

    fn option(&mut self, ty: &Type, inner: &Type, member: Member) -> [Vec<String>; 2] {
        let (is_present, from, to) = match ty {
            Type::Boxed(_) => (
                "!place.Target.IsNull",
                "place.Target".into(),
                format!("WriteBox(place, {})", self.types.layout(inner).size),
            ),
            _ => (
                "place.Read<bool>()",
                format!("place.At({})", member.offset),
                format!("WritePresent(place, {})", member.offset),
            ),
        };
        let (mut read, mut given) = (self.read(inner, &from), "value");
        if inner.is_option() {
            (read, given) =
                (format!("new {LIBRARY}.Some<{}>({read})", self.spell(inner)), "value.Value.Value");
        } else if self.is_value_type(inner) {
            given = "value.Value";
        }
        [
            vec![format!("if ({is_present}) return {read};"), "return null;".into()],
            vec![format!("if (value is not null) {}", self.write(inner, &to, given))],
        ]
    }

    fn fields(&mut self, id: TypeId, members: &[Member]) -> [Vec<String>; 2] {
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        let named = self.model.fields(id).iter().zip(self.names.parts(self.model, id));
        for ((field, name), member) in named.zip(members) {
            let place = format!("place.At({})", member.offset);
            reads.push(self.read(&field.ty, &place));
            writes.push(self.write(&field.ty, &place, &format!("value.{name}")));
        }
        let reading = match self.model.def(id).purpose {
            // Only what mods may have changed is read back, by the method that sends it.
            crate::model::Purpose::Event => "return default;".into(),
            _ => format!("return new {}({});", self.named(id), reads.join(", ")),
        };
        [vec![reading], writes]
    }

    fn cases(&mut self, id: TypeId, offset: u32) -> [Vec<String>; 2] {
        let (whole, place) = (self.named(id), format!("place.At({offset})"));
        let (mut reading, mut writing) = (Vec::new(), Vec::new());
        let named = self.model.cases(id).iter().zip(self.names.parts(self.model, id));
        for (at, (case, name)) in named.enumerate() {
            let read = case.payload.as_ref().map(|ty| self.read(ty, &place)).unwrap_or_default();
            let write = case
                .payload
                .as_ref()
                .map(|ty| self.write(ty, &place, &format!("(({whole}.{name})value).Value")));
            reading
                .push(format!("if (place.Read<int>() == {at}) return new {whole}.{name}({read});"));
            writing.push(format!(
                "if (value is {whole}.{name}) {{ place.Write({at}); {} return; }}",
                write.unwrap_or_default()
            ));
        }
        reading.push("return null;".into());
        writing.push(format!("throw Missing(\"{}\");", self.model.def(id).name));
        [reading, writing]
    }
}
