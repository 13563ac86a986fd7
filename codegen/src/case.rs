//! Changes of case, and the rule that keeps any IDL name legal in any language.
//!
//! A converted name has no two `_` in a row, and ends in none unless it is a constant that starts
//! with a digit. So a name that a language has taken gets a `_` at its end, which cannot collide
//! with another converted name; and an emitter's own temporaries are words that are not taken,
//! followed by `_`.

use std::collections::HashSet;
use std::sync::OnceLock;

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
        // `_1` loses its underscore. Each case mends that in a way that keeps it apart from the others.
        match self {
            _ if !converted.starts_with(|c: char| c.is_ascii_digit()) => converted,
            Self::Snake => format!("_{converted}"),
            Self::Camel => format!("N_{converted}"),
            Self::Shout => format!("N_{converted}_"),
        }
    }
}

/// Snake case in which `Texture2DArray` is `texture_2d_array`, and not `texture2_d_array`.
pub fn snake_of_whole_words(name: &str) -> String {
    let mut words: Vec<String> = Vec::new();
    for word in Case::Snake.apply(name).split('_') {
        let before = words.last().map_or("", |it| it);
        let letters = before.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let digits = words
            .last_mut()
            .filter(|_| word.len() == 1 && letters > 0)
            .map(|it| it.split_off(letters));
        words.push(digits.unwrap_or_default() + word);
    }
    words.join("_")
}

/// The words that a language, or an emitter, has taken.
pub struct Words {
    text: &'static str,
    set: OnceLock<HashSet<&'static str>>,
}

impl Words {
    pub const fn new(separated_by_spaces: &'static str) -> Self {
        Self { text: separated_by_spaces, set: OnceLock::new() }
    }

    pub fn contains(&self, word: &str) -> bool {
        self.set.get_or_init(|| self.text.split_ascii_whitespace().collect()).contains(word)
    }

    pub fn avoid(&self, name: String) -> String {
        if self.contains(&name) { name + "_" } else { name }
    }
}
