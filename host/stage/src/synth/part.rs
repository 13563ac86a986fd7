//! A value in a `.sound` file that knows where it stands, so that a problem can point at it.

use serde_json::Value as Json;
use towbar::catalog::text::{fold, suggestion};
use towbar::catalog::{JsonFile, Problem};

/// The least and the most.
pub type Range = (f32, f32);

pub struct Part<'a> {
    pub json: &'a Json,
    /// What a message calls it.
    pub name: &'a str,
    file: &'a JsonFile,
    keys: Vec<String>,
}

impl<'a> Part<'a> {
    pub fn top(file: &'a JsonFile) -> Self {
        Self { json: file.value(), name: "", file, keys: Vec::new() }
    }

    pub fn inner(&self, json: &'a Json, key: &str, name: &'a str) -> Self {
        Self { json, name, file: self.file, keys: [&self.keys[..], &[key.to_owned()]].concat() }
    }

    pub fn refuse(&self, message: impl Into<String>) -> Problem {
        self.file.problem(&Vec::from_iter(self.keys.iter().map(String::as_str)), message)
    }

    pub fn must_be(&self, what: &str) -> Problem {
        self.refuse(format!("`{}` must be {what}", self.name))
    }

    /// Refuses all but an object with some of these keys.
    pub fn only(&self, what: &str, known: &[&str]) -> Result<(), Problem> {
        let not_one = || self.refuse(format!("{what} is an object, in {{ }}"));
        let mut entries = self.json.as_object().ok_or_else(not_one)?.iter();
        entries.find(|(key, _)| !known.contains(&key.as_str())).map_or(Ok(()), |(key, json)| {
            let similar = suggestion(key, known.iter().copied());
            Err(self.inner(json, key, key).refuse(format!("{what} has no key `{key}`{similar}")))
        })
    }

    /// Null counts as left out.
    pub fn get(&self, key: &'a str) -> Option<Self> {
        self.json.get(key).filter(|it| !it.is_null()).map(|json| self.inner(json, key, key))
    }

    pub fn need(&self, key: &'a str) -> Result<Self, Problem> {
        self.get(key).ok_or_else(|| self.refuse(format!("this needs the key `{key}`")))
    }

    /// There is at least one.
    pub fn items(&self, most: usize) -> Result<Vec<Self>, Problem> {
        let items = self.json.as_array().filter(|it| (1..=most).contains(&it.len()));
        let items = items.ok_or_else(|| self.must_be(&format!("a list of 1 to {most} items")))?;
        Ok(items
            .iter()
            .zip(0..)
            .map(|(it, at)| self.inner(it, &at.to_string(), self.name))
            .collect())
    }

    pub fn text(&self) -> Result<&'a str, Problem> {
        self.json.as_str().ok_or_else(|| self.must_be("text, in quotes"))
    }

    pub fn boolean(&self) -> Result<bool, Problem> {
        self.json.as_bool().ok_or_else(|| self.must_be("true or false"))
    }

    pub fn number(&self, (least, most): Range) -> Result<f32, Problem> {
        let number =
            self.json.as_f64().map(|it| it as f32).filter(|it| (least..=most).contains(it));
        number.ok_or_else(|| self.must_be(&format!("a number from {least} to {most}")))
    }

    pub fn number_or(&self, key: &'a str, default: f32, range: Range) -> Result<f32, Problem> {
        self.get(key).map_or(Ok(default), |it| it.number(range))
    }

    pub fn choice<T: Copy>(&self, all: &[(&str, T)]) -> Result<T, Problem> {
        let name = self.json.as_str().map(fold).unwrap_or_default();
        all.iter().find(|it| it.0 == name).map(|it| it.1).ok_or_else(|| {
            self.must_be(&format!(
                "one of {}",
                Vec::from_iter(all.iter().map(|it| it.0)).join(", ")
            ))
        })
    }
}
