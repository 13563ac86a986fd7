//! Carrying values from one layout over to another.

use super::layout::FIELDS;
use super::types::find_member;
use super::{Kind, Member, Row, Schema, Type, Value};
use crate::idl::Migration;

impl Schema {
    /// A row that was kept under an earlier layout. A field that does not fit gets its default,
    /// and `lost` then has a sentence about the first such.
    pub fn migrate(&self, earlier: &Self, row: &[Value], lost: &mut Option<String>) -> Row {
        let mut lose =
            |why: String| _ = lost.get_or_insert_with(|| format!("`{}` {why}", self.name));
        record((&earlier.members, row), &self.members, &self.defaults, &self.migrations, &mut lose)
    }

    /// Why these rows of a save cannot be carried over whole.
    pub fn first_misfit<'a>(
        &self,
        saved: &Self,
        rows: impl IntoIterator<Item = &'a Row>,
    ) -> Option<String> {
        let mut lost = None;
        rows.into_iter().find_map(|row| {
            self.migrate(saved, row, &mut lost);
            Some(format!("the save's data does not fit, and is kept as it is: {}", lost.take()?))
        })
    }

    /// Whether a row from outside can be used with this layout from outside.
    pub fn holds(&self, row: &[Value]) -> bool {
        holds(&self.members, &self.defaults) && holds(&self.members, row)
    }
}

fn holds(members: &[Member], row: &[Value]) -> bool {
    fn is_sound(ty: &Type) -> bool {
        match &ty.kind {
            Kind::Choice(names) => !names.is_empty(),
            Kind::List(inner) | Kind::Optional(inner) => is_sound(inner),
            Kind::Record(members, defaults) => holds(members, defaults),
            _ => true,
        }
    }
    let fits =
        |(it, own): (&Member, &Value)| is_sound(&it.ty) && value(&it.ty, own, &it.ty).is_ok();
    members.len() == row.len() && members.len() <= FIELDS && members.iter().zip(row).all(fits)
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
        (K::Asset(from), Value::Own(data), K::Asset(to))
            if from == to && data.schema.holds(&data.row) =>
        {
            own.clone()
        }
        (K::Asset(from), Value::Shared(_), K::Asset(to)) if from == to => own.clone(),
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
