//! Reading and writing one field of a row by JSON pointer.

use std::sync::Arc;

use serde_json::Value as Json;
use towbar::catalog::Problem;

use super::types::find_member;
use super::{Kind, Reading, Row, Schema, Value};
use crate::World;

/// The member that a pointer starts with, unless that was removed, and the rest of the pointer.
fn split<'p>(schema: &Schema, pointer: &'p str) -> Result<(Option<usize>, &'p str), String> {
    let Some(keys) = pointer.strip_prefix('/') else {
        return Err(format!("has nothing at `{pointer}`: a JSON pointer starts with `/`"));
    };
    let (key, rest) = keys.split_at(keys.find('/').unwrap_or(keys.len()));
    Ok((find_member(&schema.members, &schema.migrations, key)?, rest))
}

impl World {
    /// What a pointer leads to. That is null if it leads into an empty option.
    pub(crate) fn json_at(
        &self,
        schema: &Schema,
        row: &[Value],
        pointer: &str,
    ) -> Result<Json, String> {
        if pointer.is_empty() {
            return Ok(self.row_json(&schema.members, row));
        }
        let nothing = || format!("`{}` has nothing at `{pointer}`", schema.name);
        let (place, rest) =
            split(schema, pointer).map_err(|why| format!("`{}` {why}", schema.name))?;
        let place = place.ok_or_else(nothing)?;
        let mut json = self.value_json(&schema.members[place].ty, &row[place]);
        let mut ends = rest.match_indices('/').map(|(end, _)| end);
        if ends.any(|end| json.pointer(&rest[..end]).is_some_and(Json::is_null)) {
            return Ok(Json::Null);
        }
        json.pointer_mut(rest).map(Json::take).ok_or_else(nothing)
    }
}

impl Reading<'_> {
    /// `base`, but with `json` where a pointer leads. `-` adds to a list, and a new key to a map.
    pub fn row_with(
        &mut self,
        schema: &Schema,
        base: &Row,
        pointer: &str,
        json: &Json,
    ) -> Result<Row, Problem> {
        if pointer.is_empty() {
            return self.row(schema, base, json);
        }
        let (place, rest) = split(schema, pointer).map_err(|why| self.refuse(why))?;
        let Some(place) = place else { return Ok(base.clone()) };
        let member = &schema.members[place];
        let mut whole = Json::Null;
        if !rest.is_empty() || matches!(member.ty.kind, Kind::Map(_)) {
            whole = self.world.value_json(&member.ty, &base[place]);
        }
        let kind_at = |pointer: &str| member.ty.at(pointer).map(|ty| &ty.kind);
        let (holder, key) = rest.rsplit_once('/').unwrap_or_default();
        if let (Some(Kind::Map(_)), Some(Json::Object(entries))) =
            (kind_at(holder), whole.pointer_mut(holder))
        {
            entries.entry(key.replace("~1", "/").replace("~0", "~")).or_insert(Json::Null);
        }
        let is_given_whole = matches!(kind_at(rest), Some(Kind::Variant(_)));
        let list =
            rest.strip_suffix("/-").filter(|list| !matches!(kind_at(list), Some(Kind::Map(_))));
        let list = list.and_then(|list| whole.pointer_mut(list));
        match list.and_then(Json::as_array_mut) {
            Some(items) => items.push(json.clone()),
            None => {
                let nothing = || self.refuse(format!("has nothing at `{pointer}`"));
                match (whole.pointer_mut(rest).ok_or_else(nothing)?, json) {
                    // The fields that are left out stay, as they do at the top.
                    (Json::Object(fields), Json::Object(given))
                        if !fields.contains_key("$asset") && !is_given_whole =>
                    {
                        fields.retain(|key, _| key != "$data");
                        fields.extend(given.clone())
                    }
                    (target, _) => *target = json.clone(),
                }
            }
        }
        let value = self.under(&member.name, |it| match member.is_read_only {
            true => Err(it.refuse("can only be read")),
            false => it.value(&member.ty, &base[place], &schema.defaults[place], &whole),
        })?;
        let mut row = base.clone();
        Arc::make_mut(&mut row)[place] = value;
        Value::check_size(&row).map_err(|why| self.refuse(why))?;
        Ok(row)
    }
}
