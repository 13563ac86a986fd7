//! Where two runs that should be the same have parted.

use std::fmt;

use serde::Serialize;
use serde_json::Value;
use towbar::catalog::text::Inert;
use towbar::{Result, Side};

use crate::driver::is_lacking;
use crate::{Driver, Play, Played};

/// The first thing in which two runs differ.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The tick in which it came about, or none if that was before the first.
    pub tick: Option<u64>,
    /// `server` or `client`.
    pub side: String,
    /// The object's id, unless only the logs differ.
    pub object: Option<String>,
    /// Such as `body/velocity/1`, or `log`.
    pub field: String,
    /// What each run has there.
    pub values: [Value; 2],
}

impl Difference {
    /// Compares two plays that have run for the same ticks.
    ///
    /// # Errors
    /// If their game gives no hash, or has broken down.
    pub fn between<G: Played>(mut plays: [&mut Play<'_, G>; 2]) -> Result<Option<Self>> {
        let tick = plays[0].session().ticks().checked_sub(1);
        let of = |side: Side, object, field, values| Self {
            tick,
            side: side.to_string(),
            object,
            field,
            values,
        };
        for side in [Side::Server, Side::Client] {
            let (one, other) = (plays[0].session().hash(side)?, plays[1].session().hash(side)?);
            if one != other {
                let [own, others] = plays.each_mut().map(|it| match it.session().objects(side) {
                    Err(error) if is_lacking(&error) => Ok(Value::Null),
                    objects => objects.map(Value::Object),
                });
                let worlds = [own?, others?];
                let Some((keys, values)) = first([Some(&worlds[0]), Some(&worlds[1])]) else {
                    let hashes = [one, other].map(Value::from);
                    return Ok(Some(of(side, None, "the world's hash".into(), hashes)));
                };
                let within = &keys[1 + usize::from(keys.len() > 2 && keys[1] == "components")..];
                return Ok(Some(of(side, Some(keys[0].clone()), within.join("/"), values)));
            }
        }
        let [one, other] = plays.map(|play| play.lines());
        let pairs = (0..one.len().max(other.len())).map(|place| [one.get(place), other.get(place)]);
        Ok(pairs.filter(|[one, other]| one != other).find_map(|lines| {
            let texts = lines.map(|it| it.map(|line| &*line.text).into());
            Some(of(lines[0].or(lines[1])?.side, None, "log".into(), texts))
        }))
    }
}

/// The keys that lead to the first value that differs, and what is there. A component's field
/// comes before what follows from it.
fn first(pair: [Option<&Value>; 2]) -> Option<(Vec<String>, [Value; 2])> {
    let within = |key: String, pair| {
        first(pair).map(|(keys, values)| ([key].into_iter().chain(keys).collect(), values))
    };
    match pair {
        // As text, so that 0 and -0 differ.
        [one, other] if one.map(Value::to_string) == other.map(Value::to_string) => None,
        [Some(Value::Object(one)), Some(Value::Object(other))] => {
            let mut keys = Vec::from_iter(one.keys().chain(other.keys()));
            keys.sort_by_key(|key| {
                (*key != "components", !key.contains('.') || one.contains_key("name"))
            });
            keys.into_iter().find_map(|key| within(key.clone(), [one.get(key), other.get(key)]))
        }
        [Some(Value::Array(one)), Some(Value::Array(other))] => (0..one.len().max(other.len()))
            .find_map(|place| within(place.to_string(), [one.get(place), other.get(place)])),
        _ => Some((Vec::new(), pair.map(|value| value.cloned().unwrap_or_default()))),
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, side, object, field, values: [one, other] } = self;
        let when = tick.map_or("before the first tick".into(), |tick| format!("in tick {tick}"));
        let what = match object {
            Some(object) if field.is_empty() => format!("the object `{object}`"),
            Some(object) => format!("`{field}` of `{object}`"),
            None if field == "log" => "a line of the log".into(),
            None => field.clone(),
        };
        write!(
            f,
            "{}",
            Inert(format_args!("{when}, on the {side}, {what} is {one} against {other}"))
        )
    }
}
