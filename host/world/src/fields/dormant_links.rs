//! A mod is lent a link to a dormant object as an empty one. That must not end the link.

use super::Value;
use crate::objects::Objects;

impl Objects {
    /// What a mod gave for `earlier`, with each such link back in the place that it had.
    pub fn with_dormant_links(&self, given: Value, earlier: &Value) -> Value {
        match (&given, earlier) {
            (Value::Nothing, _) if self.is_dormant_link(earlier) => earlier.clone(),
            (Value::List(new), Value::List(old)) | (Value::Record(new), Value::Record(old))
                if self.has_dormant_link(earlier) =>
            {
                // Items may have come or gone between a start and an end that are as they were.
                let is_same = |&(new, old): &(&Value, &Value)| self.was_lent_as(old, new);
                let start = new.iter().zip(&**old).take_while(is_same).count();
                let ends = new[start..].iter().rev().zip(old[start..].iter().rev());
                let same = ends.take_while(is_same).count();
                let (old, end) = old.split_at(old.len() - same);
                let rest = new[..new.len() - same].iter().enumerate().map(|(place, it)| {
                    self.with_dormant_links(it.clone(), old.get(place).unwrap_or(&Value::Nothing))
                });
                given.with_inner(rest.chain(end.iter().cloned()).collect())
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

    fn was_lent_as(&self, held: &Value, lent: &Value) -> bool {
        match (held, lent) {
            (&Value::Object(object), Value::Nothing) => !self.is_awake(object),
            (Value::List(held), Value::List(lent)) | (Value::Record(held), Value::Record(lent)) => {
                held.len() == lent.len()
                    && held.iter().zip(&**lent).all(|(held, lent)| self.was_lent_as(held, lent))
            }
            _ => held == lent,
        }
    }
}
