//! Changing, removing and adding single items of a list, as in `{"0": {…}, "2": null, "-": [{…}]}`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value as Json};
use towbar::catalog::Problem;
use towbar::catalog::text::fold;

use super::{Reading, Type, Value};

/// The key whose items go at the end.
const ADDED: &str = "-";

/// The items that files have taken out of an object's lists, by the folded keys that lead to each list.
/// Their numbers stay in use, so that one mod's removal does not move the item that another changes.
#[derive(Clone, Default)]
pub struct RemovedItems(BTreeMap<Vec<String>, BTreeSet<usize>>);

impl RemovedItems {
    /// What lies there has been given anew.
    pub fn forget(&mut self, keys: &[String]) {
        self.0.retain(|list, _| !list.starts_with(keys));
    }
}

fn added_items(json: &Json) -> &[Json] {
    json.as_array().map_or(std::slice::from_ref(json), |items| items)
}

impl Reading<'_> {
    fn way_here(&self) -> Vec<String> {
        [self.subject].into_iter().chain(self.keys.iter().map(String::as_str)).map(fold).collect()
    }

    pub(super) fn forget_removed_items(&mut self) {
        if !self.removed.0.is_empty() {
            self.removed.forget(&self.way_here());
        }
    }

    pub(super) fn edited_list(
        &mut self,
        item: &Type,
        base: &[Value],
        edits: &Map<String, Json>,
    ) -> Result<Value, Problem> {
        self.make_room(base.len())?;
        let (way, zero) = (self.way_here(), item.zero());
        let mut removed = self.removed.0.remove(&way).unwrap_or_default();
        let count = base.len() + removed.len();
        let numbers = (0..count).filter(|number| !removed.contains(number));
        let mut items = BTreeMap::from_iter(numbers.zip(base.iter().cloned()));
        for (key, json) in edits.iter().filter(|(key, _)| *key != ADDED) {
            let number = key.parse::<usize>().map_err(|_| {
                self.refuse(format!(
                    "must be a list, or an object of its items' numbers, and `{key}` is no number"
                ))
            })?;
            if number >= count {
                let why = format!(
                    "has no item {number}: it has {count}, counted from 0, and `{ADDED}` adds more"
                );
                return Err(self.refuse(why));
            }
            if json.is_null() {
                items.remove(&number);
                removed.insert(number);
            } else if let Some(earlier) = items.get_mut(&number) {
                *earlier = self.under(key, |it| it.value(item, earlier, &zero, json))?;
            }
        }
        let added = edits.get(ADDED).map_or(&[][..], added_items);
        self.make_room(added.len())?;
        let mut items = Vec::from_iter(items.into_values());
        for (place, json) in added.iter().enumerate() {
            items.push(
                self.under(ADDED, |it| it.under(place, |it| it.value(item, &zero, &zero, json)))?,
            );
        }
        self.removed.0.extend((!removed.is_empty()).then_some((way, removed)));
        Ok(Value::List(items.into()))
    }
}

/// Lays one file's JSON over another's, for a component whose types are not known.
pub fn merge_json(earlier: &mut Json, given: &Json) {
    match (earlier, given) {
        (Json::Array(items), Json::Object(edits)) => {
            let mut numbers = (0..).map(|number: usize| edits.get(&number.to_string()));
            items.retain_mut(|item| {
                numbers
                    .next()
                    .flatten()
                    .inspect(|edit| merge_json(item, edit))
                    .is_none_or(|it| !it.is_null())
            });
            items.extend_from_slice(edits.get(ADDED).map_or(&[][..], added_items));
        }
        (Json::Object(fields), Json::Object(given)) => {
            given
                .iter()
                .for_each(|(key, json)| merge_json(fields.entry(key).or_insert(Json::Null), json));
            fields.retain(|key, _| !given.get(key).is_some_and(Json::is_null));
        }
        (earlier, _) => json_patch::merge(earlier, given),
    }
}
