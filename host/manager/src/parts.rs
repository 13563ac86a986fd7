//! Small pieces that several parts of the widget draw.

use egui::style::WidgetVisuals;
use egui::{
    Button, Color32, ComboBox, FontId, Frame, Margin, Rect, Response, RichText, Role, Sense,
    Stroke, Ui, WidgetInfo, vec2,
};
use towbar::catalog::text::Inert;
use towbar::catalog::{Edit, ModKind, Problem, Row};

use crate::action::Action;
use crate::theme::Palette;
use crate::words::{say, say_of, say_with};

/// A mod's text as one line of bounded length, whatever it holds.
pub fn line(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", Inert(&text[..end])),
        None => Inert(text).to_string(),
    }
}

pub fn name_of(row: &Row) -> String {
    line(row.name(), 80)
}

/// A message as a sentence. One that starts with an id keeps that as it is spelt.
pub fn sentence(text: &str) -> String {
    let starts = [
        "it ", "its ", "the ", "this ", "there ", "that ", "nothing ", "cannot ", "unknown ", "no ",
    ];
    let mut text = line(text, 600);
    if starts.iter().any(|start| text.starts_with(start)) {
        text[..1].make_ascii_uppercase();
    }
    text
}

pub fn primary(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(RichText::new(text).color(Color32::WHITE)).fill(Palette::of(ui).primary))
}

pub fn badge(ui: &mut Ui, text: &str, colour: Color32) -> Response {
    let galley = ui.painter().layout_no_wrap(text.into(), FontId::proportional(11.5), colour);
    let (rect, response) =
        ui.allocate_exact_size(vec2((galley.size().x + 14.0).max(50.0), 20.0), Sense::hover());
    ui.painter().rect_filled(rect, 10, Palette::of(ui).tint(colour));
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, colour);
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    response
}

pub fn kind_badge(ui: &mut Ui, row: &Row) {
    let palette = Palette::of(ui);
    let (key, colour) = match row.files().map(|files| files.kind()) {
        Some(ModKind::Native) => ("trust-native", palette.native),
        Some(ModKind::Data) => ("trust-data", palette.weak),
        Some(ModKind::Script) => ("trust-script", palette.good),
        Some(_) => ("trust-wasm", palette.good),
        None if row.path().is_some() => ("kind-broken", palette.error),
        None => ("kind-missing", palette.error),
    };
    badge(ui, &say(key), colour).on_hover_text(say(&format!("{key}.meaning")));
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(12.0);
    ui.label(RichText::new(title.to_uppercase()).size(11.5).extra_letter_spacing(0.8).weak());
}

/// It has an edge, since it stands on backgrounds of many colours.
pub fn edged_button(ui: &mut Ui, text: &str) -> Response {
    let palette = Palette::of(ui);
    let edge = Stroke::new(1.0, palette.line.lerp_to_gamma(palette.weak, 0.35));
    ui.add(Button::new(RichText::new(text).size(13.0)).stroke(edge))
}

/// A choice from a list, with a lighter arrow than egui's own.
pub fn combo<'a>(id: &str, width: f32, chosen: String) -> ComboBox<'a> {
    let chevron = |ui: &Ui, area: Rect, _: &WidgetVisuals, _: bool| {
        let points =
            [vec2(-4.0, -2.0), vec2(0.0, 2.0), vec2(4.0, -2.0)].map(|it| area.center() + it);
        ui.painter().line(points.into(), Stroke::new(1.5, Palette::of(ui).weak));
    };
    ComboBox::from_id_salt(id).width(width).selected_text(chosen).icon(chevron)
}

/// An edit that asks first says so with dots.
pub fn fix_label(fix: &Edit) -> String {
    let dots = if matches!(fix, Edit::Sort | Edit::Allow { .. }) { "…" } else { "" };
    let text = match fix {
        Edit::Enable(ids) if ids.len() == 1 => say_of("fix-enable", &ids[0]),
        Edit::Disable(ids) if ids.len() == 1 => say_of("fix-disable", &ids[0]),
        Edit::Remove(ids) if ids.len() == 1 => say_of("fix-remove", &ids[0]),
        Edit::Restore(ids) if ids.len() == 1 => say_of("fix-restore", &ids[0]),
        Edit::Allow { id, .. } => say_of("trust-fix", id),
        Edit::Sort => say("sort"),
        other => other.to_string(),
    };
    format!("{}{dots}", line(&text, 36))
}

/// A problem in full, with its fix. A path under `home` is shown from there.
pub fn problem_card(
    ui: &mut Ui,
    problem: &Problem,
    colour: Color32,
    home: &std::path::Path,
    actions: &mut Vec<Action>,
) {
    let short = |text: &str| text.replace(&home.join("").display().to_string(), "");
    let frame = Frame::NONE
        .fill(Palette::of(ui).tint(colour))
        .corner_radius(6)
        .inner_margin(Margin::symmetric(12, 10));
    frame.show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.label(RichText::new(sentence(&short(problem.message()))).color(colour));
        if let Some(place) = problem.place() {
            ui.label(RichText::new(line(&short(place), 300)).monospace().weak());
        }
        if let Some(quote) = problem.quote() {
            ui.label(RichText::new(line(quote, 300)).monospace());
        }
        if let Some(help) = problem.next_step() {
            ui.label(say_with("what-to-do", [("step", line(help, 300).into())]));
        }
        if let Some(fix) = problem.fix()
            && edged_button(ui, &fix_label(fix)).clicked()
        {
            actions.push(Action::Ask(fix.clone()));
        }
        ui.horizontal_wrapped(|ui| {
            for choice in problem.choices() {
                let Edit::Install(paths) = choice else { continue };
                let variant = paths[0].file_name().unwrap_or_default().display();
                if edged_button(ui, &line(&say_of("install-variant", variant.to_string()), 60))
                    .clicked()
                {
                    actions.push(Action::Ask(choice.clone()));
                }
            }
        });
    });
}

/// For a mod's fault, or with none for a crash.
pub fn bisect_button(ui: &mut Ui, id: Option<&str>, actions: &mut Vec<Action>) {
    let hint = say("find-cause-hint");
    if edged_button(ui, &say("find-cause")).on_hover_text(hint).clicked() {
        actions.push(Action::Bisect(id.map(str::to_owned)));
    }
}
