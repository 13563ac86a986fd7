//! Where each value of a JSON file stands in its text.

use std::collections::HashMap;
use std::ops::Range;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;

#[derive(Clone, Debug, Default)]
pub struct Spans {
    range: Range<usize>,
    /// By key, or by index.
    inner: HashMap<String, Spans>,
}

impl Spans {
    pub fn of(value: &ast::Value<'_>) -> Self {
        let inner = match value {
            ast::Value::Object(object) => object
                .properties
                .iter()
                .map(|it| (it.name.as_str().into(), Self::of(&it.value)))
                .collect(),
            ast::Value::Array(array) => array
                .elements
                .iter()
                .enumerate()
                .map(|(at, it)| (at.to_string(), Self::of(it)))
                .collect(),
            _ => HashMap::new(),
        };
        Self { range: value.start()..value.end(), inner }
    }

    /// Of the value under `keys`, or of the nearest one around it.
    pub fn range(&self, keys: &[&str]) -> Range<usize> {
        match keys.split_first().and_then(|(key, rest)| Some((self.inner.get(*key)?, rest))) {
            Some((inner, rest)) => inner.range(rest),
            None => self.range.clone(),
        }
    }
}
