//! Carrying values from one layout over to another.

use super::layout::FIELDS;
use super::types::find_member;
use super::{Kind, Member, Row, Schema, Type, Value, case_of};
use crate::idl::Migration;

impl Schema {
    /// A row that was kept under an earlier layout. A field that does not fit gets its default,
    /// and `lost` then has a sentence about the first such.
    pub(crate) fn migrate(&self, earlier: &Self, row: &[Value], lost: &mut Option<String>) -> Row {
        let mut lose =
            |why: String| _ = lost.get_or_insert_with(|| format!("`{}` {why}", self.name));
        record((&earlier.members, row), &self.members, &self.defaults, &self.migrations, &mut lose)
    }

    /// Whether this layout from outside can be used.
    pub(super) fn is_sound(&self) -> bool {
        is_sound(&self.members, &self.defaults)
    }

    /// Whether a row from outside fits it, apart from what own assets hold.
    pub(super) fn holds(&self, row: &[Value]) -> bool {
        holds(&self.members, row)
    }
}

fn is_sound(members: &[Member], defaults: &[Value]) -> bool {
    fn is_usable(ty: &Type) -> bool {
        match &ty.kind {
            Kind::Choice(names) => !names.is_empty(),
            Kind::List(inner) | Kind::Optional(inner) => is_usable(inner),
            Kind::Map(entry) => entry.is_entry() && is_usable(entry),
            Kind::Variant(cases) => !cases.is_empty() && cases.iter().all(|it| is_usable(&it.ty)),
            Kind::Record(members, defaults) => is_sound(members, defaults),
            _ => true,
        }
    }
    members.len() <= FIELDS
        && members.iter().all(|it| is_usable(&it.ty))
        && holds(members, defaults)
}

fn holds(members: &[Member], row: &[Value]) -> bool {
    let fits = |(it, own): (&Member, &Value)| value(&it.ty, own, &it.ty).is_ok();
    members.len() == row.len() && members.iter().zip(row).all(fits)
}

fn record(
    (earlier, row): (&[Member], &[Value]),
    members: &[Member],
    defaults: &[Value],
    migrations: &[Migration],
    lose: &mut dyn FnMut(String),
) -> Row {
    let mut values = defaults.to_vec();
    for (Member { name, ty, .. }, own) in earlier.iter().zip(row) {
        match find_member(members, migrations, name) {
            Ok(Some(place)) => match value(ty, own, &members[place].ty) {
                Ok(carried) => values[place] = carried,
                Err(why) => lose(format!("has a field `{name}` that {why}")),
            },
            Ok(None) => {}
            Err(_) => {
                lose(format!("had a field `{name}`, and no migration says what became of it"))
            }
        }
    }
    values.into()
}

fn case_named<'a>(cases: &'a [Member], name: &str) -> Result<&'a Member, String> {
    cases
        .iter()
        .find(|it| it.name == name)
        .ok_or_else(|| format!("is `{name}`, which is not one of its cases"))
}

/// The error is the rest of a sentence.
fn value(earlier: &Type, own: &Value, now: &Type) -> Result<Value, String> {
    use Kind as K;
    let carried = match (&earlier.kind, own, &now.kind) {
        (_, Value::Nothing, K::Optional(_) | K::Object | K::Asset(_)) => return Ok(Value::Nothing),
        (K::Optional(_), Value::Nothing, _) => return Err("is empty, and no longer may be".into()),
        (K::Optional(inner), ..) => return value(inner, own, now),
        (.., K::Optional(inner)) => return value(earlier, own, inner),
        (K::Integer, &Value::Integer(number), K::Float) => Value::Float(number as f32),
        (_, Value::Text(text), K::Choice(names)) if !names.iter().any(|it| *it == **text) => {
            return Err(format!("is `{text}`, which is not one of its choices"));
        }
        // An enum has become a variant as soon as one of its cases holds something.
        (K::Choice(_), Value::Text(name), K::Variant(cases)) => {
            case_named(cases, name).map(|it| it.case(it.ty.zero()))?
        }
        (K::Variant(from), Value::List(_), _)
            if let Some((_, was, payload)) = case_of(from, own) =>
        {
            match &now.kind {
                K::Variant(cases) => {
                    let case = case_named(cases, &was.name)?;
                    case.case(if was.ty.is_nothing() && !case.ty.is_nothing() {
                        case.ty.zero()
                    } else {
                        value(&was.ty, payload, &case.ty)?
                    })
                }
                K::Choice(_) if was.ty.is_nothing() => return value(now, &own.inner()[0], now),
                _ => return Err(format!("was a variant, and is now {}", now.name())),
            }
        }
        (K::Map(from), Value::List(entries), K::Map(to))
            if entries.iter().all(|it| it.inner().len() == 2) =>
        {
            let entry = |it: &Value| {
                let parts =
                    from.key_and_value().into_iter().zip(it.inner()).zip(to.key_and_value());
                parts
                    .map(|((from, own), to)| value(from, own, to))
                    .collect::<Result<_, _>>()
                    .map(Value::Record)
            };
            let entries = Value::List(entries.iter().map(entry).collect::<Result<_, _>>()?);
            now.check(&entries).map(|()| entries)?
        }
        (K::List(from), Value::List(items), K::List(to)) => {
            Value::List(items.iter().map(|item| value(from, item, to)).collect::<Result<_, _>>()?)
        }
        (K::Record(from, _), Value::Record(row), K::Record(to, defaults))
            if from.len() == row.len() =>
        {
            let mut lost = None;
            let row =
                record((from, row), to, defaults, &[], &mut |why| _ = lost.get_or_insert(why));
            lost.map_or(Ok(Value::Record(row)), Err)?
        }
        (K::Asset(from), Value::Own(_) | Value::Shared(_), K::Asset(to)) if from == to => {
            own.clone()
        }
        (_, Value::Boolean(_), K::Boolean)
        | (_, Value::Integer(_), K::Integer)
        | (_, Value::Float(_), K::Float)
        | (_, Value::Text(_), K::Text | K::Choice(_))
        | (K::Vector, Value::Vector(_), K::Vector)
        | (K::Angles, Value::Vector(_), K::Angles)
        | (_, Value::Rotation(_), K::Rotation)
        | (_, Value::Object(_), K::Object) => own.clone(),
        _ => return Err(format!("was of the type {}, and is now {}", earlier.name(), now.name())),
    };
    // A live field may hold what no file could give it.
    if (earlier.min, earlier.max, earlier.at_most) != (now.min, now.max, now.at_most) {
        now.check(&carried)?;
    }
    Ok(carried)
}
