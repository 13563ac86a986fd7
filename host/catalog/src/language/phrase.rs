//! What a mod holds in place of translated words, so that it never learns the player's language.

use std::borrow::Cow;

use serde_json::{Deserializer, Map, Value, json};

use crate::{Problem, limits};

/// Unicode keeps it for notes within a program's text. The phrase follows it, as JSON.
const MARK: char = '\u{fff9}';

/// A message of a Fluent file, with the values for it. As [text](Self::to_text) it is the same for every
/// player, and can be joined to other text, stored and sent. [`Translations`](super::Translations) puts it into words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phrase {
    pub(super) subject: String,
    pub(super) key: String,
    pub(super) values: Map<String, Value>,
    /// What a manifest says, if that is what it stands for.
    pub(super) original: Option<String>,
}

impl Phrase {
    /// A message of the mod with this id. The key may be `message.attribute`, and may begin
    /// with another mod's id and a colon.
    ///
    /// # Errors
    /// If no Fluent file could have such a key.
    pub fn new(mod_id: &str, key: &str) -> Result<Self, Problem> {
        let (subject, own) = key.rsplit_once(':').unwrap_or((mod_id, key));
        let is_name = |name: &str| {
            name.starts_with(|it: char| it.is_ascii_alphabetic()) && name.chars().all(is_of_name)
        };
        if !own.splitn(2, '.').all(is_name) {
            let key = &key[..key.floor_char_boundary(limits::ID_LENGTH)];
            return Err(Problem::new(format!(
                "`{key}` is no message's key, which has letters, digits, `-` and `_`, as in `shop-title`"
            )));
        }
        Ok(Self { subject: subject.into(), key: own.into(), values: Map::new(), original: None })
    }

    /// For a text of a manifest, which is used unless the player's language has this key.
    pub(crate) fn in_place_of(original: &str, mod_id: &str, key: &str) -> String {
        let (subject, key, values) = (mod_id.into(), key.into(), Map::new());
        let phrase = Self { subject, key, values, original: Some(original.into()) };
        phrase.to_text().unwrap_or_else(|_| original.into())
    }

    /// What a name from a manifest is within a key.
    pub(crate) fn key_part(name: &str) -> String {
        name.replace(|it| !is_of_name(it), "-")
    }

    /// Gives the message's `$name` a number or a text, which may hold phrases too.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.values.insert(name.into(), value.into());
        self
    }

    /// As a mod holds it.
    ///
    /// # Errors
    /// If it is longer than [`PHRASE_BYTES`](limits::PHRASE_BYTES).
    pub fn to_text(&self) -> Result<String, Problem> {
        let parts = json!([self.subject, self.key, self.values, self.original]).to_string();
        if parts.len() > limits::PHRASE_BYTES {
            let limit = limits::PHRASE_BYTES;
            return Err(Problem::new(format!("a key and its values have at most {limit} bytes")));
        }
        Ok(format!("{MARK}{parts}"))
    }

    /// From a phrase that has been cut short on, a text stays as it is.
    pub(super) fn replace_all(text: &str, mut words: impl FnMut(Self) -> String) -> Cow<'_, str> {
        let (mut whole, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once(MARK) {
            let within_limit = &after[..after.floor_char_boundary(limits::PHRASE_BYTES)];
            let mut parts = Deserializer::from_str(within_limit).into_iter();
            let Some(Ok((subject, key, values, original))) = parts.next() else { break };
            whole.extend([before, &words(Self { subject, key, values, original })]);
            rest = &after[parts.byte_offset()..];
        }
        if rest.len() == text.len() { text.into() } else { (whole + rest).into() }
    }

    /// A text with a stand-in for each phrase that is about as long, and the same in every language.
    pub fn sketched(text: &str) -> Cow<'_, str> {
        Self::replace_all(text, |phrase| phrase.original.unwrap_or(phrase.key))
    }

    /// What a player has typed, as text that holds no phrase.
    pub fn defused(typed: &str) -> String {
        typed.replace(MARK, "")
    }
}

fn is_of_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '-' || letter == '_'
}
