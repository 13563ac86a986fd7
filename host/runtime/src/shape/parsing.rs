//! Reads a shape. It comes from a mod, so whatever passes must be safe to act on.

use std::str::Chars;

use towbar_abi::Side;
use towbar_abi::shared::{CHANNEL_BYTES, ITEM_BYTES, SHAPE_LENGTH};

use super::{Kind, Layout, Passed, Passing, Shape, Signature, Value, flat_size};
use crate::call::MAX_SLOTS;

impl Shape {
    pub fn parse(text: &str) -> Option<Self> {
        let (head, types) = text.split_once('Z').filter(|_| text.len() <= SHAPE_LENGTH)?;
        let (letter, rules) = head.split_at_checked(1)?;
        let side = [('v', Side::Server), ('c', Side::Client)].into_iter();
        let side = side.filter(|it| rules.contains(it.0)).map(|it| it.1).next();
        let capacity = rules.trim_start_matches(['v', 'c', 'r', 'w']);
        let kind = match (letter, capacity) {
            ("U", "") => Kind::Function(signature(types)?),
            ("A", "") => Kind::Channel(layout(rules, types, None)?),
            ("G", _) => Kind::Channel(layout(rules, types, Some(capacity.parse().ok()?))?),
            _ => return None,
        };
        Some(Self { identity: format!("{letter}{types}"), side, kind })
    }
}

fn layout(rules: &str, types: &str, capacity: Option<usize>) -> Option<Layout> {
    let item = values(&mut format!("{types}E").chars()).filter(|it| it.len() == types.len())?;
    let (item_size, mut offset) = (flat_size(&item)? as usize, 0);
    let is_plain = |value: &Value| {
        let size = flat_size(std::slice::from_ref(value)).unwrap_or(1) as usize;
        offset += size;
        matches!(value, Value::Integer(_) | Value::F32 | Value::F64)
            && offset % size == 0
            && item_size % size == 0
    };
    let fits = item_size <= ITEM_BYTES && capacity <= Some(CHANNEL_BYTES / item_size);
    let (is_readable, is_writable) = (rules.contains('r'), rules.contains('w'));
    (fits && item.iter().all(is_plain)).then_some(Layout {
        item,
        item_size,
        is_readable,
        is_writable,
        capacity,
    })
}

fn signature(types: &str) -> Option<Signature> {
    let (params, result) = types.split_once('R').unwrap_or((types, ""));
    let (params, mut results) = (all_passed(params)?, all_passed(result)?);
    let result = results.pop();
    let is_sound = params.len() < MAX_SLOTS
        && results.is_empty()
        && result.as_ref().is_none_or(|it| it.passing != Passing::Slot);
    is_sound.then_some(Signature { params, result })
}

fn all_passed(text: &str) -> Option<Vec<Passed>> {
    let (mut letters, mut all) = (text.chars(), Vec::new());
    while let Some(letter) = letters.next() {
        let values = values(&mut letters)?;
        let passing = match (letter, &values[..]) {
            ('S', [_]) => flat_size(&values).map(|_| Passing::Slot)?,
            ('F', _) => Passing::Flat { size: flat_size(&values)? },
            ('I', [Value::Text]) => Passing::Items { size: 1 },
            ('I', [Value::List(item)]) => Passing::Items { size: flat_size(item)? },
            ('X', _) => Passing::Encoded,
            _ => return None,
        };
        all.push(Passed { passing, values });
    }
    Some(all)
}

/// At least one, up to their `E`.
fn values(letters: &mut Chars<'_>) -> Option<Vec<Value>> {
    let mut all = Vec::new();
    loop {
        all.push(match letters.next()? {
            'E' => {
                all.shrink_to_fit();
                return (!all.is_empty()).then_some(all);
            }
            'b' => Value::Bool,
            'c' => Value::Integer(1),
            's' => Value::Integer(2),
            'i' => Value::Integer(4),
            'l' => Value::Integer(8),
            'f' => Value::F32,
            'd' => Value::F64,
            'h' => Value::Handle,
            'p' => Value::Padding,
            't' => Value::Text,
            'L' => Value::List(values(letters)?),
            'O' => Value::Option(values(letters)?),
            _ => return None,
        });
    }
}
