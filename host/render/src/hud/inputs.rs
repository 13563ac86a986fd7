//! Buttons, text inputs, checkboxes, sliders and choices.

use egui::accesskit::Role;
use egui::{Color32, Key, Popup, Rect, Response, Sense, StrokeKind, TextEdit, UiBuilder};
use egui::{WidgetInfo, pos2, vec2};
use serde_json::Value;
use towbar_stage::{Focus, Input, InputKind};

use super::{Found, Hud, Laid, Spot, colour, id_of};

const WELL: Color32 = Color32::from_black_alpha(140);
const KNOB_RADIUS: f32 = 8.0;

/// So many always fit in the 1,024 bytes of a widget's text.
const LETTERS: usize = 256;

/// The text input that the player is typing in. The stage's answer comes a frame or more later, so
/// this has the newer text.
pub struct Editor {
    key: u64,
    name: String,
    text: String,
    rewrites: u64,
    has_begun: bool,
    has_ended: bool,
}

/// Also names the widget to screen readers.
fn sense(spot: &Spot<'_>, it: &Laid<'_>, role: Role, sense: Sense) -> Response {
    let response = spot.sense(spot.rect(it.area), id_of(spot.ui, it.element), sense);
    let words = it.text.as_ref().map(|it| it.1.text()).or(it.element.name()).unwrap_or_default();
    response.widget_info(|| WidgetInfo::labeled(role, it.element.is_enabled, words));
    response
}

/// For a widget whose click the stage makes sense of.
fn clickable(spot: &Spot<'_>, it: &Laid<'_>, role: Role, found: &mut Found<'_>) -> Response {
    let response = sense(spot, it, role, Sense::CLICK);
    if response.clicked() && it.element.is_enabled {
        found.click = it.element.name().map(str::to_owned);
    }
    response
}

/// The dark box of an input.
fn well(spot: &Spot<'_>, it: &Laid<'_>, rect: Rect, is_lit: bool) {
    let edge = match is_lit && it.element.is_enabled {
        true => (1.5, colour(it.element.accent)),
        false => (1.0, Color32::from_white_alpha(60)),
    };
    spot.painter.rect(rect, 5.0, WELL, edge, StrokeKind::Inside);
}

pub fn button(spot: &Spot<'_>, it: &Laid<'_>, found: &mut Found<'_>) -> Response {
    let response = clickable(spot, it, Role::Button, found);
    let fill = match (it.element.is_enabled, colour(it.element.accent)) {
        (false, _) => Color32::from_gray(105),
        (true, accent) => accent.gamma_multiply(if response.hovered() { 1.0 } else { 0.85 }),
    };
    spot.painter.rect_filled(spot.rect(it.area), 6.0, fill);
    spot.write(it, colour(it.element.colour));
    response
}

fn checkbox(spot: &Spot<'_>, it: &Laid<'_>, side: f32, is_checked: bool, is_lit: bool) {
    let middle = spot.rect(it.area).left_center() + vec2(side / 2.0 + 1.0, 0.0);
    let square = Rect::from_center_size(middle, vec2(side, side));
    well(spot, it, square, is_lit);
    if is_checked {
        spot.painter.rect_filled(square, 5.0, colour(it.element.accent));
        let tick = [vec2(0.24, 0.52), vec2(0.43, 0.71), vec2(0.77, 0.31)];
        spot.painter
            .line(tick.map(|it| square.min + it * side).into(), (side / 8.0, Color32::WHITE));
    }
    spot.write(it, colour(it.element.colour));
}

/// Returns where the pointer has put it, if it has.
fn slider(spot: &Spot<'_>, it: &Laid<'_>, response: &Response, share: f32) -> Option<f32> {
    let rect = spot.rect(it.area);
    let track = Rect::from_center_size(
        rect.center(),
        vec2((rect.width() - 2.0 * KNOB_RADIUS).max(1.0), 6.0),
    );
    let knob = pos2(track.min.x + track.width() * share, track.center().y);
    spot.painter.rect_filled(track, 3.0, Color32::from_white_alpha(45));
    spot.painter.rect_filled(track.with_max_x(knob.x), 3.0, colour(it.element.accent));
    spot.painter.circle_filled(knob, KNOB_RADIUS, colour(it.element.colour));
    response.interact_pointer_pos().map(|at| ((at.x - track.min.x) / track.width()).clamp(0.0, 1.0))
}

impl Hud {
    /// Ends typing, as when a menu opens over the HUD.
    pub fn end_typing(&mut self) {
        if let Some(editor) = self.editor.as_mut().filter(|it| !it.has_ended) {
            editor.has_ended = true;
            self.values.push((editor.name.clone(), Value::Null));
        }
    }

    pub(super) fn paint_input(
        &mut self,
        spot: &Spot<'_>,
        it: &Laid<'_>,
        input: &Input,
        found: &mut Found<'_>,
    ) -> Response {
        let (element, rect) = (it.element, spot.rect(it.area));
        let (response, value) = match &input.kind {
            InputKind::Checkbox(_, is_checked) => {
                let response = clickable(spot, it, Role::CheckBox, found);
                checkbox(spot, it, input.text_size, *is_checked, response.hovered());
                (response, None)
            }
            &InputKind::Slider(value, [min, max]) => {
                let response = sense(spot, it, Role::Slider, Sense::CLICK | Sense::DRAG);
                let share = slider(spot, it, &response, (value - min) / (max - min));
                let wanted = share.map(|share| (min + (max - min) * share).clamp(min, max));
                (response, wanted.filter(|it| *it != value).map(Value::from))
            }
            InputKind::Choice(options, selected) => {
                let response = sense(spot, it, Role::ComboBox, Sense::CLICK);
                let chosen = self.choice(spot, it, input, (options, *selected), &response);
                (response, chosen.map(Value::from))
            }
            InputKind::Text { typed, rewrites, .. } if element.focus == Some(Focus::Typing) => {
                well(spot, it, rect, true);
                let response = sense(spot, it, Role::TextInput, Sense::CLICK);
                self.edit(spot, it, input, (typed, *rewrites), found);
                (response, None)
            }
            InputKind::Text { typed, .. } => {
                let response = clickable(spot, it, Role::TextInput, found);
                well(spot, it, rect, response.hovered());
                let inside =
                    Spot { painter: spot.painter.with_clip_rect(rect.shrink(3.0)), ..*spot };
                inside.write(
                    it,
                    colour(element.colour).gamma_multiply(if typed.is_empty() {
                        0.45
                    } else {
                        1.0
                    }),
                );
                (response, None)
            }
            _ => (sense(spot, it, Role::Unknown, Sense::HOVER), None),
        };
        self.values.extend(value.filter(|_| element.is_enabled).map(|it| (input.name.clone(), it)));
        response
    }

    /// Its arrows step through the options, and its middle lists them. Returns the one that was chosen.
    fn choice(
        &self,
        spot: &Spot<'_>,
        it: &Laid<'_>,
        input: &Input,
        (options, selected): (&[String], usize),
        response: &Response,
    ) -> Option<usize> {
        let (rect, size, mut chosen) = (spot.rect(it.area), input.text_size, None);
        well(spot, it, rect, response.hovered());
        spot.write(it, colour(it.element.colour));
        for (outwards, step) in [(-1.0, options.len() - 1), (1.0, 1)] {
            let middle = rect.center() + vec2(outwards * (rect.width() - size - 10.0) / 2.0, 0.0);
            let zone = Rect::from_center_size(middle, vec2(size + 10.0, rect.height()));
            let arrow = spot.sense(zone, response.id.with(outwards > 0.0), Sense::CLICK);
            chosen = chosen.or(arrow.clicked().then_some((selected + step) % options.len()));
            let points = [vec2(-0.12, -0.26), vec2(0.14, 0.0), vec2(-0.12, 0.26)];
            let shade =
                if arrow.hovered() { Color32::WHITE } else { Color32::from_white_alpha(170) };
            spot.painter.line(
                points.map(|it| middle + it * vec2(outwards, 1.0) * size).into(),
                (2.0, shade),
            );
        }
        Popup::menu(Some(response).filter(|_| it.element.is_enabled)?).width(rect.width()).show(
            |ui| {
                egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                    for (place, option) in options.iter().enumerate() {
                        let words = self.lettering.lay_out(ui, option, size, rect.width());
                        chosen = chosen.or(ui
                            .selectable_label(place == selected, words)
                            .clicked()
                            .then_some(place));
                    }
                });
            },
        );
        chosen
    }

    fn edit(
        &mut self,
        spot: &Spot<'_>,
        it: &Laid<'_>,
        input: &Input,
        (typed, rewrites): (&str, u64),
        found: &mut Found<'_>,
    ) {
        let (key, name) = (it.element.key, &input.name);
        self.editor.take_if(|it| it.key != key);
        let editor = self.editor.get_or_insert_with(|| {
            let (name, text) = (name.clone(), typed.to_owned());
            Editor { key, name, text, rewrites, has_begun: false, has_ended: false }
        });
        let id = id_of(spot.ui, it.element).with("editor");
        let is_rewritten = std::mem::replace(&mut editor.rewrites, rewrites) != rewrites;
        if is_rewritten || !editor.has_begun {
            typed.clone_into(&mut editor.text);
            // With no state, the cursor starts at the end.
            TextEdit::store_state(spot.ui.ctx(), id, Default::default());
        }
        if editor.has_ended {
            return spot.write(it, colour(it.element.colour));
        }
        let room = spot.rect(it.area).shrink2(vec2(10.0, 5.0));
        let builder = UiBuilder::new().max_rect(room).layer_id(spot.ui.layer_id());
        let mut ui = egui::Ui::new(spot.ui.ctx().clone(), id.with("ui"), builder);
        ui.set_clip_rect(spot.painter.clip_rect());
        let line = TextEdit::singleline(&mut editor.text)
            .id(id)
            .frame(egui::Frame::NONE)
            .font(self.lettering.font(input.text_size))
            .text_color(colour(it.element.colour))
            .char_limit(LETTERS)
            .desired_width(room.width());
        let response = ui.add(line);
        if response.changed() {
            self.values.push((name.clone(), editor.text.clone().into()));
        }
        if !std::mem::replace(&mut editor.has_begun, true) {
            response.request_focus();
        } else if response.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter)) {
            (editor.has_ended, found.click) = (true, Some(name.clone()));
        } else if !ui.memory(|it| it.has_focus(id)) {
            self.end_typing();
        }
    }
}
