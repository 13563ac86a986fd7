//! Reads JSON into values, and refuses an object that has a key twice.

use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// `Value` itself would keep the later of two equal keys in silence.
pub struct UniqueKeys(pub Value);

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Reader::default().deserialize(deserializer).map(Self)
    }
}

/// What the lists and objects that are still open hold so far. Each is then made at its exact size,
/// which for a large scene saves much memory.
#[derive(Default)]
struct Reader {
    items: Vec<Value>,
    entries: Vec<(String, Value)>,
}

impl<'de> DeserializeSeed<'de> for &mut Reader {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Value, E> {
            Ok(value.into())
        }
    )*};
}

impl<'de> Visitor<'de> for &mut Reader {
    type Value = Value;

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let first = self.items.len();
        while let Some(item) = items.next_element_seed(&mut *self)? {
            self.items.push(item);
        }
        Ok(self.items.split_off(first).into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let first = self.entries.len();
        while let Some(key) = entries.next_key()? {
            let value = entries.next_value_seed(&mut *self)?;
            self.entries.push((key, value));
        }
        let count = self.entries.len() - first;
        let all = Map::from_iter(self.entries.drain(first..));
        (all.len() == count)
            .then(|| all.into())
            .ok_or_else(|| A::Error::custom("a key is given twice"))
    }
}
