//! Changes of case, and the rule that keeps any IDL name legal in any language.
//!
//! A converted name never ends in `_`, nor has two in a row. So a name that a language has
//! taken gets a `_` at its end, which cannot collide with another converted name; and an
//! emitter's own temporaries are words that are not taken, followed by `_`.

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

#[derive(Clone, Copy)]
pub enum Case {
    Snake,
    Camel,
    Shout,
}

impl Case {
    pub fn apply(self, name: &str) -> String {
        let converted = match self {
            Self::Snake => name.to_snake_case(),
            Self::Camel => name.to_upper_camel_case(),
            Self::Shout => name.to_shouty_snake_case(),
        };
        if converted.starts_with(|c: char| c.is_ascii_digit()) {
            format!("_{converted}")
        } else {
            converted
        }
    }

    /// The name in this case, unless it is among the space-separated words of `taken`.
    pub fn avoiding(self, name: &str, taken: &[&str]) -> String {
        let mut name = self.apply(name);
        if taken.iter().flat_map(|words| words.split_ascii_whitespace()).any(|word| word == name) {
            name.push('_');
        }
        name
    }
}
