//! A link to a dormant object must outlast being lent to a mod. A field's own link reads as empty,
//! and is put back in its place. An item of a list has no fixed place, so there the link is a
//! *stand-in*: a dead handle that names the object, and goes wherever the mod moves the item.

use super::Value;
use crate::Object;
use crate::objects::Objects;

/// No real handle has both bits, since they are its side.
const STAND_IN: u64 = 3 << 60;

impl Objects {
    /// What a list holds for a link to an object that is not awake.
    pub fn stand_in(&self, object: Object) -> u64 {
        if self.is_dormant(object) { STAND_IN | object.0 } else { 0 }
    }

    /// None if the handle is no stand-in.
    pub fn link_for_stand_in(&self, handle: u64) -> Option<Value> {
        let object = (handle >> 60 == STAND_IN >> 60).then_some(Object(handle & !STAND_IN))?;
        Some(self.identity(object).map_or(Value::Nothing, |_| Value::Object(object)))
    }

    /// What a mod gave for `earlier`, with each link that had read as empty.
    pub fn with_dormant_links(&self, given: Value, earlier: &Value) -> Value {
        match (&given, earlier) {
            (Value::Nothing, &Value::Object(object)) if self.is_dormant(object) => earlier.clone(),
            (Value::Record(new), Value::Record(old)) => {
                let restored = |(new, old): (&Value, _)| self.with_dormant_links(new.clone(), old);
                Value::Record(new.iter().zip(&**old).map(restored).collect())
            }
            _ => given,
        }
    }
}
