//! Changes to a tree of values. Changing its bytes would mostly spoil the names of its fields.

use arbitrary::{Result, Unstructured};
use rmpv::Value;
use towbar::catalog::JsonFile;

const INTEGERS: [u64; 9] = [0, 1, 2, 3, 255, 100_000, u32::MAX as u64, i64::MAX as u64, u64::MAX];
pub const FLOATS: [f32; 14] = [
    0.0,
    1.0,
    -1.0,
    0.5,
    2.0,
    10.0,
    1e-6,
    1e-40,
    1e3,
    -1e6,
    1e9,
    f32::MAX,
    f32::INFINITY,
    f32::NAN,
];

/// Makes up to four changes. With `TOWBAR_EXPLAIN` set, it prints them.
pub fn edit(tree: &mut Value, mut choices: Unstructured<'_>) {
    for _ in 0..4 {
        if choices.is_empty() || edit_once(tree, &mut choices).is_err() {
            break;
        }
    }
}

/// The same, for the text of a JSON file.
pub fn edited_json(text: &[u8], choices: Unstructured<'_>) -> Option<Vec<u8>> {
    let sample = JsonFile::parse("sample", text).ok()?;
    let mut tree = serde_json::from_value(sample.into_value()).ok()?;
    edit(&mut tree, choices);
    serde_json::to_vec(&tree).ok()
}

fn edit_once(tree: &mut Value, choices: &mut Unstructured<'_>) -> Result<()> {
    let other = descend(tree, choices, &mut String::new())?.clone();
    let mut path = String::new();
    let place = descend(tree, choices, &mut path)?;
    match (choices.int_in_range(0..=7)?, &mut *place) {
        (0, _) => *place = Value::Nil,
        (1, _) => *place = other,
        (_, Value::Boolean(flag)) => *flag = !*flag,
        (2..5, Value::Integer(_)) => *place = (*choices.choose(&INTEGERS)?).into(),
        (_, Value::Integer(_)) => *place = choices.arbitrary::<i8>()?.into(),
        (_, Value::F32(_) | Value::F64(_)) => *place = (*choices.choose(&FLOATS)?).into(),
        (_, Value::String(_)) if other.is_str() => *place = other,
        (_, Value::String(_)) => *place = choices.arbitrary::<&str>()?.into(),
        (_, Value::Binary(bytes)) => {
            let at = choices.choose_index(bytes.len())?;
            bytes[at] = choices.arbitrary()?;
            path += &format!(" at {at}");
        }
        (2..5, Value::Array(items)) => _ = items.remove(choices.choose_index(items.len())?),
        (_, Value::Array(items)) => items.push(choices.choose(items).cloned().unwrap_or(other)),
        (_, Value::Map(fields)) => _ = fields.remove(choices.choose_index(fields.len())?),
        _ => *place = other,
    }
    if std::env::var_os("TOWBAR_EXPLAIN").is_some() {
        eprintln!("{path} becomes {:.200}", place.to_string());
    }
    Ok(())
}

/// One choice for each level, so that a fuzzer can vary a place and stay near it.
fn descend<'t>(
    tree: &'t mut Value,
    choices: &mut Unstructured<'_>,
    path: &mut String,
) -> Result<&'t mut Value> {
    let count = tree.as_array().map(Vec::len).or(tree.as_map().map(Vec::len)).unwrap_or(0);
    if count == 0 || !path.is_empty() && choices.ratio(1, 8)? {
        return Ok(tree);
    }
    let chosen = choices.choose_index(count)?;
    let (name, child) = match tree {
        Value::Map(fields) => (fields[chosen].0.to_string(), &mut fields[chosen].1),
        Value::Array(items) => (chosen.to_string(), &mut items[chosen]),
        leaf => return Ok(leaf),
    };
    *path += &format!("/{}", name.trim_matches('"'));
    descend(child, choices, path)
}

/// The value at a path such as `server/game`.
pub fn at<'t>(tree: &'t mut Value, path: &str) -> Option<&'t mut Value> {
    path.split('/').try_fold(tree, |tree, name| match tree {
        Value::Map(fields) => {
            fields.iter_mut().find(|it| it.0.as_str() == Some(name)).map(|it| &mut it.1)
        }
        Value::Array(items) => items.get_mut(name.parse::<usize>().ok()?),
        _ => None,
    })
}
