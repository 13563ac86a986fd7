//! One language of one mod's text, and putting values into its messages.

use std::fmt;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::types::FluentNumber;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use serde_json::{Map, Value};
use unic_langid::LanguageIdentifier;

use super::LanguageFile;
use crate::limits;

/// As many as a number shows unless its message says otherwise.
const USUAL_DECIMALS: usize = 3;
const MOST_DECIMALS: usize = 9;

pub struct Bundle(FluentBundle<FluentResource>);

/// Text that ends at the limit, whatever a message's references add up to.
struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fitting = &text[..text.floor_char_boundary(limits::MESSAGE_BYTES - self.0.len())];
        self.0.push_str(fitting);
        if fitting.len() == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

impl Bundle {
    /// A later file's message replaces an earlier one's.
    pub fn new(language: &LanguageIdentifier, files: &[LanguageFile]) -> Self {
        let mut bundle = FluentBundle::new_concurrent(vec![language.clone()]);
        // Many games' fonts draw the marks of isolation as boxes.
        bundle.set_use_isolating(false);
        bundle.set_formatter(Some(|value, _| match value {
            FluentValue::Number(number) => Some(rounded(number.clone()).as_string().into_owned()),
            _ => None,
        }));
        bundle.add_function("NUMBER", number).expect("a new bundle has no function");
        let parsed = files.iter().filter_map(|file| file.parse().ok());
        parsed.for_each(|it| bundle.add_resource_overriding(it.resource));
        Self(bundle)
    }

    /// The key may be `message.attribute`. An error holds the words with a gap in them.
    pub fn format(&self, key: &str, values: &Map<String, Value>) -> Option<Result<String, String>> {
        let pattern = match key.split_once('.') {
            Some((id, attribute)) => self.0.get_message(id)?.get_attribute(attribute)?.value(),
            None => self.0.get_message(key)?.value()?,
        };
        let values = FluentArgs::from_iter(values.iter().map(|(name, it)| (&**name, value(it))));
        let (mut words, mut errors) = (Bounded(String::new()), Vec::new());
        self.0.write_pattern(&mut words, pattern, Some(&values), &mut errors).ok();
        Some(if errors.is_empty() { Ok(words.0) } else { Err(words.0) })
    }
}

fn value(given: &Value) -> FluentValue<'_> {
    match given {
        Value::String(text) => text.as_str().into(),
        // The rules for plurals panic on a number with more digits than a `u64` holds.
        Value::Number(it) => to_decimals(it.as_f64().unwrap_or(0.0), MOST_DECIMALS).into(),
        Value::Null => "".into(),
        other => other.to_string().into(),
    }
}

fn to_decimals(number: f64, decimals: usize) -> f64 {
    // Adding 0 makes a 0 of -0.
    format!("{number:.decimals$}").parse().unwrap_or(number) + 0.0
}

/// The library's own takes no notice of `maximumFractionDigits`, and pads as far as it is told.
fn rounded(mut number: FluentNumber) -> FluentNumber {
    let options = &mut number.options;
    let least = options.minimum_fraction_digits.map(|it| it.min(MOST_DECIMALS));
    let most = options.maximum_fraction_digits.unwrap_or(USUAL_DECIMALS);
    options.minimum_fraction_digits = least.filter(|&it| it > 0);
    number.value = to_decimals(number.value, most.clamp(least.unwrap_or(0), MOST_DECIMALS));
    number
}

fn number<'a>(given: &[FluentValue<'a>], options: &FluentArgs<'_>) -> FluentValue<'a> {
    let Some(FluentValue::Number(number)) = given.first() else { return FluentValue::Error };
    let mut number = number.clone();
    number.options.merge(options);
    rounded(number).into()
}
