//! The defaults of parameters, and the record in which a mod gives others.

use super::{Checker, Scope};
use crate::case::Case;
use crate::model::{
    About, BYTE, Field, Member, Purpose, Signature, Type, TypeDef, TypeId, TypeKind, Value,
};
use crate::syntax::tree::{self, Literal, LiteralKind, Name, ValueKind};

fn word(written: &tree::Value) -> Option<&str> {
    match &written.kind {
        ValueKind::Literal(Literal { kind: LiteralKind::Word(word), .. }) => Some(word),
        _ => None,
    }
}

impl Checker<'_> {
    pub(super) fn value(&mut self, ty: &Type, written: &tree::Value) -> Option<Value> {
        let expected = match (ty, &written.kind) {
            _ if ty.is_option() && word(written) == Some("none") => {
                return Some(Value::Option(None));
            }
            _ if ty.is_option() && word(written) == Some("null") => "`none`".into(),
            _ if ty.callback().is_some() => "`none`, and a type of `option<fn…>`".into(),
            (Type::Option(inner) | Type::Boxed(inner), _) => {
                return self.value(inner, written).map(|it| Value::Option(Some(it.into())));
            }
            (&Type::Primitive(primitive), ValueKind::Literal(literal)) => {
                return self.primitive_value(primitive, literal);
            }
            (Type::String, ValueKind::Literal(Literal { kind: LiteralKind::Text(text), .. })) => {
                return Some(Value::Text(text.clone()));
            }
            (Type::Array(_, count), ValueKind::List(items)) if items.len() != *count as usize => {
                format!("{count} items")
            }
            (Type::Bytes | Type::List(_) | Type::Array(..), ValueKind::List(items)) => {
                let item = ty.inner().first().unwrap_or(&BYTE);
                return items
                    .iter()
                    .map(|it| self.value(item, it))
                    .collect::<Option<_>>()
                    .map(Value::Parts);
            }
            (Type::Map(_), ValueKind::Record(entries)) if entries.is_empty() => {
                return Some(Value::Parts(Vec::new()));
            }
            (Type::Map(_), _) => "`{}`, since a map's default is empty".into(),
            (Type::Named(_), _) if self.model.is_handle(ty) => {
                "`none`, and a type of `option<…>`".into()
            }
            (&Type::Named(id), _) => return self.declared_value(id, written),
            _ => format!("a value of `{}`", self.model.written(ty, self.api)),
        };
        self.errors.error(written.span, format!("expected {expected}"));
        None
    }

    fn declared_value(&mut self, id: TypeId, written: &tree::Value) -> Option<Value> {
        let expected = match (self.model.def(id).kind.clone(), &written.kind) {
            (TypeKind::Enum(all), ValueKind::Literal(it)) => {
                return self
                    .member(&all, it, (i32::MIN.into(), i32::MAX.into()))
                    .map(Value::Integer);
            }
            (TypeKind::Flags(all, bits), ValueKind::Literal(it)) => {
                return self.union(&all, bits, std::slice::from_ref(it));
            }
            (TypeKind::Flags(all, bits), ValueKind::Union(chosen)) => {
                return self.union(&all, bits, chosen);
            }
            (TypeKind::Record(fields), ValueKind::Record(given)) => {
                let find =
                    |field: &Field| given.iter().find(|it| it.0.text == field.name).map(|it| &it.1);
                match fields
                    .iter()
                    .map(find)
                    .collect::<Option<Vec<_>>>()
                    .filter(|all| all.len() == given.len())
                {
                    Some(all) => {
                        let values =
                            fields.iter().zip(all).map(|(field, it)| self.value(&field.ty, it));
                        return values.collect::<Option<_>>().map(Value::Parts);
                    }
                    None => format!(
                        "the fields {}",
                        Vec::from_iter(fields.iter().map(|it| &*it.name)).join(", ")
                    ),
                }
            }
            (TypeKind::Variant(cases), kind) => {
                let (name, given) = match kind {
                    ValueKind::Case(name, payload) => (&*name.text, Some(payload)),
                    _ => (word(written).unwrap_or_default(), None),
                };
                let found = cases.iter().enumerate().find(|it| it.1.name == name);
                match (found.map(|(place, case)| (place, &case.payload)), given) {
                    (Some((place, None)), None) => return Some(Value::Case(place, None)),
                    (Some((place, Some(ty))), Some(given)) => {
                        return self.value(ty, given).map(|it| Value::Case(place, Some(it.into())));
                    }
                    _ if self.model.is_any(id) => {
                        "a case of `any`, such as `nothing`, `integer(3)` or `text(\"a\")`".into()
                    }
                    _ => format!(
                        "a case of `{}`, with its value in brackets if it has one",
                        self.model.def(id).name
                    ),
                }
            }
            _ => format!("a value of `{}`", self.model.def(id).name),
        };
        self.errors.error(written.span, format!("expected {expected}"));
        None
    }

    fn union(&mut self, all: &[Member], bits: u8, chosen: &[Literal]) -> Option<Value> {
        let add = |sum, it| Some(sum | self.member(all, it, (0, (1 << bits) - 1))?);
        chosen.iter().try_fold(0, add).map(Value::Integer)
    }

    /// By its name or its number.
    fn member(
        &mut self,
        all: &[Member],
        written: &Literal,
        (min, max): (i128, i128),
    ) -> Option<i128> {
        let LiteralKind::Word(name) = &written.kind else { return self.integer(written, min, max) };
        let found = all.iter().find(|it| it.name == *name).map(|it| it.value);
        if found.is_none() {
            self.errors.unknown(written.span, "member", name, all.iter().map(|it| &*it.name));
        }
        found
    }

    /// Takes the names that a function with defaults has in a mod's bindings, and returns its record.
    pub(super) fn options(
        &mut self,
        [owner, name]: [&Name; 2],
        signature: &Signature,
        scope: &mut Scope,
    ) -> Option<TypeId> {
        let optional = &signature.params[signature.required()..];
        optional.first()?;
        scope.declare(&Name { text: format!("{}_with", name.text), span: name.span }, self.errors);
        let fields =
            Vec::from_iter(optional.iter().filter(|it| it.ty.callback().is_none()).cloned());
        fields.first()?;
        let about = About::saying(&format!(
            "The parameters of `{}.{}` that have defaults.",
            owner.text, name.text
        ));
        Some(self.implied_record(Some(owner), name, Purpose::Options, about, fields))
    }

    /// Adds a record that no file declares, such as `ThingHurtOptions`.
    pub(super) fn implied_record(
        &mut self,
        owner: Option<&Name>,
        name: &Name,
        purpose: Purpose,
        about: About,
        fields: Vec<Field>,
    ) -> TypeId {
        let words = owner.into_iter().chain([name]).map(|it| Case::Camel.apply(&it.text));
        let text = format!("{}{purpose:?}", String::from_iter(words));
        self.scopes[self.api].declare(&Name { text: text.clone(), span: name.span }, self.errors);
        let id = TypeId(self.model.types.len());
        self.model.types.push(TypeDef {
            about,
            purpose,
            ..TypeDef::new(self.api, text, TypeKind::Record(fields))
        });
        self.model.apis[self.api].types.push(id);
        self.model.record_order.push(id);
        self.contents.push(&self.model);
        id
    }
}
