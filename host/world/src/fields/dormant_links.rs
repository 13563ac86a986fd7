//! A mod is lent a link to a dormant object as an empty one. That must not end the link.

use super::pairing::pair_items;
use super::{Row, Value};
use crate::objects::Objects;

impl Objects {
    /// What a mod gave for `earlier`, with each such link back in the item that had it.
    pub fn with_dormant_links(&self, given: Value, earlier: &Value) -> Value {
        let restored = |(new, old): (&Value, &Value)| self.with_dormant_links(new.clone(), old);
        match (&given, earlier) {
            (Value::Nothing, _) if self.is_dormant_link(earlier) => earlier.clone(),
            (Value::Record(new), Value::Record(old)) if self.has_dormant_link(earlier) => {
                Value::Record(new.iter().zip(&**old).map(restored).collect())
            }
            (Value::List(new), Value::List(old)) if self.has_dormant_link(earlier) => {
                let pairs = pair_items(&self.as_lent(old), new);
                let item = |(new, was): (&Value, Option<usize>)| {
                    was.map_or_else(|| new.clone(), |was| restored((new, &old[was])))
                };
                Value::List(new.iter().zip(pairs).map(item).collect())
            }
            _ => given,
        }
    }

    fn is_dormant_link(&self, value: &Value) -> bool {
        matches!(value, &Value::Object(it) if self.identity(it).is_some_and(|it| it.is_dormant))
    }

    fn has_dormant_link(&self, value: &Value) -> bool {
        self.is_dormant_link(value) || value.inner().iter().any(|it| self.has_dormant_link(it))
    }

    fn as_lent(&self, row: &Row) -> Row {
        let Ok(lent) = Value::map::<std::convert::Infallible>(row, &mut |value| match *value {
            Value::Object(object) if !self.is_awake(object) => Some(Ok(Value::Nothing)),
            _ => None,
        });
        lent
    }
}
