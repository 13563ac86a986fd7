//! A value in a JSON file that knows where it stands, so that a problem can point at it.

use std::sync::Arc;

use serde_json::Value as Json;
use towbar::catalog::text::suggestion;
use towbar::catalog::{JsonFile, Problem};

use crate::objects::check_length;

/// It borrows the part around it, so going into a file allocates nothing.
#[derive(Clone, Copy)]
pub struct Part<'j, 'outer> {
    pub json: &'j Json,
    file: &'j Arc<JsonFile>,
    way: Option<(&'outer Part<'j, 'outer>, Key<'outer>)>,
}

#[derive(Clone, Copy)]
enum Key<'a> {
    Name(&'a str),
    Index(usize),
}

/// The same place, to keep. JSON that a mod gives to `set` has no file.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub file: Option<Arc<JsonFile>>,
    pub keys: Vec<String>,
}

impl Origin {
    pub fn at(mut self, key: &str) -> Self {
        self.keys.push(key.to_owned());
        self
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        match &self.file {
            Some(file) => file.problem(&Vec::from_iter(self.keys.iter().map(|it| &**it)), message),
            None => Problem::new(message),
        }
    }
}

/// With the id of the mod at fault, unless that is the game or is blamed further up.
pub type Blamed = (Option<String>, Problem);

impl<'j> Part<'j, '_> {
    pub fn top(file: &'j Arc<JsonFile>) -> Self {
        Self { json: file.value(), file, way: None }
    }

    fn inner<'a>(&'a self, json: &'j Json, key: Key<'a>) -> Part<'j, 'a> {
        Part { json, file: self.file, way: Some((self, key)) }
    }

    pub fn origin(&self) -> Origin {
        match self.way {
            Some((outer, Key::Name(name))) => outer.origin().at(name),
            Some((outer, Key::Index(index))) => outer.origin().at(&index.to_string()),
            None => Origin { file: Some(self.file.clone()), keys: Vec::new() },
        }
    }

    pub fn refuse(&self, message: impl Into<String>) -> Blamed {
        (None, self.origin().problem(message))
    }

    fn must_be(&self, what: &str) -> Blamed {
        let keys = self.origin().keys;
        self.refuse(match keys.iter().rposition(|key| key.parse::<usize>().is_err()) {
            Some(place) if place + 1 == keys.len() => format!("`{}` must be {what}", keys[place]),
            Some(place) => format!("each of `{}` must be {what}", keys[place]),
            None => format!("the file must be {what}"),
        })
    }

    /// Refuses all but an object with some of these keys.
    pub fn only(&self, what: &str, known: &[&str]) -> Result<(), Blamed> {
        let keys = self.json.as_object().ok_or_else(|| self.must_be("an object, in { }"))?.keys();
        keys.filter(|key| !known.contains(&key.as_str())).try_for_each(|key| {
            let mut similar = suggestion(key, known.iter().copied());
            if similar.is_empty() {
                let listed = Vec::from_iter(known.iter().copied().filter(|it| *it != "$schema"));
                similar = format!("; it may have {}", listed.join(", "));
            }
            Err((
                None,
                self.origin().at(key).problem(format!("{what} has no key `{key}`{similar}")),
            ))
        })
    }

    /// Null counts as left out. It is for objects of a few known keys, which are quicker to compare than to hash.
    pub fn get<'a>(&'a self, key: &'a str) -> Option<Part<'j, 'a>> {
        let (_, json) = self.json.as_object()?.iter().find(|(own, _)| *own == key)?;
        (!json.is_null()).then(|| self.inner(json, Key::Name(key)))
    }

    pub fn require<'a>(&'a self, what: &str, key: &'a str) -> Result<Part<'j, 'a>, Blamed> {
        self.get(key).ok_or_else(|| self.refuse(format!("{what} needs a `{key}`")))
    }

    pub fn items(&self) -> Result<Vec<Part<'j, '_>>, Blamed> {
        let items = self.json.as_array().ok_or_else(|| self.must_be("a list, in [ ]"))?;
        Ok(items.iter().zip(0..).map(|(json, index)| self.inner(json, Key::Index(index))).collect())
    }

    /// Those of a list that may be left out.
    pub fn items_of<'a>(list: &'a Option<Part<'j, 'a>>) -> Result<Vec<Part<'j, 'a>>, Blamed> {
        list.as_ref().map_or(Ok(Vec::new()), Part::items)
    }

    pub fn entries(&self) -> Result<impl Iterator<Item = (&'j str, Part<'j, '_>)>, Blamed> {
        let map = self.json.as_object().ok_or_else(|| self.must_be("an object, in { }"))?;
        Ok(map.iter().map(|(key, json)| (&**key, self.inner(json, Key::Name(key)))))
    }

    pub fn text(&self) -> Result<&'j str, Blamed> {
        self.json.as_str().ok_or_else(|| self.must_be("text, in quotes"))
    }

    pub fn name(&self) -> Result<&'j str, Blamed> {
        let text = self.text()?;
        check_length(text).map_err(|why| self.refuse(format!("a name {why}")))?;
        Ok(text)
    }

    /// Other tools number their objects.
    pub fn id(&self) -> Result<String, Blamed> {
        match self.json {
            Json::Number(number) if !number.is_f64() => Ok(number.to_string()),
            _ => self.text().map(str::to_owned),
        }
    }
}
