//! A value in a scene's file that knows where it stands.

use serde_json::Value as Json;
use towbar::catalog::text::suggestion;

use crate::fields::Origin;
use crate::objects::check_length;
use crate::roster::Blamed;

pub struct Part<'j> {
    pub json: &'j Json,
    pub origin: Origin,
}

impl<'j> Part<'j> {
    pub fn new(json: &'j Json, origin: Origin) -> Self {
        Self { json, origin }
    }

    /// The file's mod is blamed further up.
    pub fn refuse(&self, message: impl Into<String>) -> Blamed {
        (None, self.origin.problem(message))
    }

    fn must_be(&self, what: &str) -> Blamed {
        self.refuse(match self.origin.keys.iter().rposition(|key| key.parse::<usize>().is_err()) {
            Some(place) if place + 1 == self.origin.keys.len() => {
                format!("`{}` must be {what}", self.origin.keys[place])
            }
            Some(place) => format!("each of `{}` must be {what}", self.origin.keys[place]),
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
            Err((None, self.origin.at(key).problem(format!("{what} has no key `{key}`{similar}"))))
        })
    }

    /// Null counts as left out.
    pub fn get(&self, key: &str) -> Option<Self> {
        let json = self.json.get(key).filter(|json| !json.is_null())?;
        Some(Self::new(json, self.origin.at(key)))
    }

    pub fn require(&self, what: &str, key: &str) -> Result<Self, Blamed> {
        self.get(key).ok_or_else(|| self.refuse(format!("{what} needs a `{key}`")))
    }

    pub fn items(&self, key: &str) -> Result<Vec<Self>, Blamed> {
        let Some(list) = self.get(key) else { return Ok(Vec::new()) };
        let items = list.json.as_array().ok_or_else(|| list.must_be("a list, in [ ]"))?;
        Ok(items
            .iter()
            .zip(0..)
            .map(|(json, place)| Self::new(json, list.origin.at(place)))
            .collect())
    }

    pub fn entries(&self) -> Result<Vec<(&'j str, Self)>, Blamed> {
        let map = self.json.as_object().ok_or_else(|| self.must_be("an object, in { }"))?;
        Ok(map.iter().map(|(key, json)| (&**key, Self::new(json, self.origin.at(key)))).collect())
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
