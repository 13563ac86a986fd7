//! Changing the values of a JSON file, and leaving its comments and layout as they are.

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::{Map, Value};

use crate::json::SYNTAX;
use crate::{JsonFile, Problem};

/// The text of a JSON file, as it is being changed.
pub struct JsonEditor {
    tree: CstRootNode,
    value: Value,
    line_ending: &'static str,
}

impl JsonEditor {
    /// Starts from a file as it is.
    pub fn new(file: &JsonFile) -> Result<Self, Problem> {
        let tree = CstRootNode::parse(file.text(), &SYNTAX)
            .map_err(|cause| file.problem(&[], cause.to_string()))?;
        Ok(Self { tree, value: file.value().clone(), line_ending: file.line_ending })
    }

    /// What the file now holds.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Makes the file hold another value. The less that differs, the more of the text stays.
    pub fn set(&mut self, value: Value) {
        if !change_within(self.tree.value(), &self.value, &value) {
            self.tree.set_value(input(&value));
        }
        self.value = value;
    }

    /// The text, with the line endings that it had.
    pub fn text(&self) -> String {
        self.tree.to_string().replace('\n', self.line_ending)
    }
}

/// Returns false if the node must be replaced whole.
fn change_within(node: Option<CstNode>, old: &Value, new: &Value) -> bool {
    let changed = node.and_then(|node| match (old, new) {
        _ if old == new => Some(()),
        (Value::Object(old), Value::Object(new)) => change_object(&node.as_object()?, old, new),
        (Value::Array(old), Value::Array(new)) => change_array(&node.as_array()?, old, new),
        _ => None,
    });
    changed.is_some()
}

fn change_object(
    object: &CstObject,
    old: &Map<String, Value>,
    new: &Map<String, Value>,
) -> Option<()> {
    for (key, value) in new {
        match old.get(key).zip(object.get(key)) {
            Some((old, property)) if change_within(property.value(), old, value) => {}
            Some((_, property)) => property.set_value(input(value)),
            None => drop(object.append(key, input(value))),
        }
    }
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        object.get(key)?.remove();
    }
    Some(())
}

fn change_array(array: &CstArray, old: &[Value], new: &[Value]) -> Option<()> {
    let (mut wanted, mut surplus) = (new.iter().peekable(), old.len().saturating_sub(new.len()));
    for (place, (element, old)) in (0..).zip(array.elements().into_iter().zip(old)) {
        if surplus > 0 && wanted.peek() != Some(&old) {
            surplus -= 1;
            element.remove();
        } else if let value = wanted.next()?
            && !change_within(Some(element.clone()), old, value)
        {
            array.insert(element.element_index().unwrap_or(place), input(value));
            element.remove();
        }
    }
    wanted.for_each(|value| drop(array.append(input(value))));
    Some(())
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => (*value).into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(object) => {
            CstInputValue::Object(object.iter().map(|it| (it.0.clone(), input(it.1))).collect())
        }
    }
}
