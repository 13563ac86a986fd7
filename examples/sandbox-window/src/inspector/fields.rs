//! A widget for each field, made from what the world says of it.

use egui::collapsing_header::CollapsingState;
use egui::{ComboBox, DragValue, Id, Label, Response, TextEdit, Ui};
use serde_json::{Value, json};
use towbar::catalog::text::Inert;

const NAME_WIDTH: f32 = 112.0;
const LISTED_ITEMS: usize = 64;

fn text(value: &Value) -> String {
    Inert(value.as_str().unwrap_or_default()).to_string()
}

/// Gives a name its help, and returns its id.
pub fn explain(name: Response, definition: &Value) -> Id {
    match text(&definition["about"]) {
        about if about.is_empty() => name.id,
        about => name.on_hover_text(about).id,
    }
}

/// Returns the name of a field that was changed.
pub fn group(ui: &mut Ui, fields: &Value, values: &mut Value) -> Option<String> {
    let mut changed = None;
    for field in fields.as_array()? {
        let (name, kind) = (field["name"].as_str()?, field["type"].as_str()?);
        let value = values.get_mut(name)?;
        let shown = ui.add_enabled_ui(field["read_only"] != true, |ui| {
            named(ui, &text(&field["name"]), field, kind, value)
        });
        changed = changed.or_else(|| shown.inner.then(|| name.to_owned()));
    }
    changed
}

/// Each of these returns whether it has changed `value`.
fn named(ui: &mut Ui, name: &str, field: &Value, kind: &str, value: &mut Value) -> bool {
    if kind.ends_with("group") || kind.contains("list of ") {
        let state =
            CollapsingState::load_with_default_open(ui.ctx(), ui.scope_id().with(name), false);
        let mut label = Id::NULL;
        let header = state.show_header(ui, |ui| label = explain(ui.label(name), field));
        return header
            .body(|ui| editor(ui, label, field, kind, value))
            .2
            .is_some_and(|it| it.inner);
    }
    let row = |ui: &mut Ui| {
        let label = ui.scope(|ui| {
            ui.set_width(NAME_WIDTH);
            ui.add(Label::new(name).truncate())
        });
        let is_changed = editor(ui, explain(label.inner, field), field, kind, value);
        ui.weak(text(&field["unit"]));
        is_changed
    };
    ui.push_id(name, |ui| ui.horizontal(row).inner).inner
}

fn editor(ui: &mut Ui, label: Id, field: &Value, kind: &str, value: &mut Value) -> bool {
    if let Some(inner) = kind.strip_prefix("optional ") {
        let mut is_given = !value.is_null();
        if ui.checkbox(&mut is_given, "").labelled_by(label).changed() {
            *value = if is_given { blank(field, inner) } else { Value::Null };
            return true;
        }
        return is_given && editor(ui, label, field, inner, value);
    }
    match (kind, value) {
        (_, Value::Array(items)) if let Some(inner) = kind.strip_prefix("list of ") => {
            list(ui, field, inner, items)
        }
        (_, Value::Array(parts)) => {
            parts
                .iter_mut()
                .filter_map(|part| number(ui, label, field, false, part).then_some(()))
                .count()
                > 0
        }
        ("group", value) => group(ui, &field["fields"], value).is_some(),
        ("boolean", Value::Bool(is_on)) => ui.checkbox(is_on, "").labelled_by(label).changed(),
        ("integer" | "float", value) => number(ui, label, field, kind == "integer", value),
        (_, Value::String(chosen)) if kind.contains(" | ") => {
            let (earlier, combo) = (
                chosen.clone(),
                ComboBox::from_id_salt("choice").selected_text(Inert(&chosen).to_string()),
            );
            combo
                .show_ui(ui, |ui| {
                    kind.split(" | ").for_each(|it| {
                        _ = ui.selectable_value(chosen, it.to_owned(), Inert(it).to_string())
                    })
                })
                .response
                .labelled_by(label);
            *chosen != earlier
        }
        ("text", Value::String(words)) => typed(ui, label, words).map(|new| *words = new).is_some(),
        ("object", value) => {
            let typed = typed(ui, label, value.as_str().unwrap_or_default());
            typed.map(|id| *value = Some(id.trim()).filter(|it| !it.is_empty()).into()).is_some()
        }
        // What is not JSON is taken as text, and the world says what is wrong with it.
        (_, value) => typed(ui, label, &value.to_string())
            .map(|new| *value = serde_json::from_str(&new).unwrap_or(new.into()))
            .is_some(),
    }
}

fn number(ui: &mut Ui, label: Id, field: &Value, is_whole: bool, value: &mut Value) -> bool {
    let (mut number, [least, most]) =
        (value.as_f64().unwrap_or_default(), ["min", "max"].map(|key| field[key].as_f64()));
    let (range, speed) = (
        least.unwrap_or(f64::MIN)..=most.unwrap_or(f64::MAX),
        (number.abs() * 0.005).max(if is_whole { 0.1 } else { 0.01 }),
    );
    let drag = DragValue::new(&mut number)
        .range(range)
        .clamp_existing_to_range(false)
        .speed(speed)
        .update_while_editing(false);
    let is_changed =
        ui.add(drag.max_decimals(if is_whole { 0 } else { 3 })).labelled_by(label).changed();
    if is_changed {
        *value = if is_whole { json!(number.round() as i64) } else { json!(number) };
    }
    is_changed
}

/// Gives what was typed, once the player has left the box.
fn typed(ui: &mut Ui, label: Id, current: &str) -> Option<String> {
    let id = ui.next_auto_id();
    let mut draft = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| current.to_owned());
    let response = ui.add(TextEdit::singleline(&mut draft).desired_width(190.0)).labelled_by(label);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft.clone()));
    }
    (response.lost_focus() && draft != current).then_some(draft)
}

fn list(ui: &mut Ui, field: &Value, kind: &str, items: &mut Vec<Value>) -> bool {
    let mut is_changed = false;
    for (index, item) in items.iter_mut().enumerate().take(LISTED_ITEMS) {
        is_changed |= named(ui, &index.to_string(), field, kind, item);
    }
    if items.len() > LISTED_ITEMS {
        ui.weak(format!("and {} more", items.len() - LISTED_ITEMS));
    }
    let count = items.len();
    ui.horizontal(|ui| {
        if ui.button("Add").clicked() {
            items.push(items.last().cloned().unwrap_or_else(|| blank(field, kind)));
        }
        if ui.add_enabled(count > 0, egui::Button::new("Remove the last")).clicked() {
            items.pop();
        }
    });
    is_changed || items.len() != count
}

/// A value of a type to start from.
fn blank(field: &Value, kind: &str) -> Value {
    let zero = 0_f64
        .max(field["min"].as_f64().unwrap_or(0.0))
        .min(field["max"].as_f64().unwrap_or(f64::MAX));
    match kind {
        "boolean" => json!(false),
        "integer" => json!(zero as i64),
        "float" => json!(zero),
        "text" => json!(""),
        "vector" | "rotation" => json!([zero, zero, zero]),
        "group" => json!({}),
        "object" => json!("Player"),
        _ if kind.starts_with("list of ") => json!([]),
        _ if kind.starts_with("optional ") => Value::Null,
        _ if kind.starts_with("asset ") => json!({ "$data": {} }),
        choices => json!(choices.split(" | ").next()),
    }
}
