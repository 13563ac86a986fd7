//! Small pieces that several parts of the widget draw.

use egui::style::WidgetVisuals;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Button, Color32, ComboBox, FontId, Frame, Key, Label, Layout, Margin, Modifiers,
    Pos2, Rect, Response, RichText, Role, Sense, Stroke, TextEdit, Ui, WidgetInfo, vec2,
};
use towbar::catalog::text::Inert;
use towbar::catalog::{Edit, Listing, ModKind, Problem, Row};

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

/// A mod's text of several lines. More would take several frames to lay out.
pub fn paragraphs(ui: &mut Ui, text: &str) {
    let lines = text[..text.floor_char_boundary(20_000)].lines();
    if !text.is_empty() {
        ui.label(Vec::from_iter(lines.take(100).map(|it| line(it, 2000))).join("\n"));
    }
}

/// One line from a point on, cut off at `right`. Returns where it ends.
pub fn paint_line(
    ui: &Ui,
    text: String,
    (size, colour): (f32, Color32),
    start: Pos2,
    right: f32,
) -> f32 {
    let mut job = LayoutJob::simple_singleline(text, FontId::proportional(size), colour);
    job.wrap = TextWrapping::truncate_at_width(right - start.x);
    let galley = ui.painter().layout_job(job);
    let rect = Align2::LEFT_CENTER.anchor_size(start, galley.size());
    if right > start.x {
        ui.painter().galley(rect.min, galley, colour);
    }
    rect.right()
}

pub fn search_field(ui: &mut Ui, search: &mut String) {
    let field = TextEdit::singleline(search).hint_text(say("search")).desired_width(f32::INFINITY);
    let field = ui.add(field.margin(vec2(8.0, 5.0)));
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(say("search")));
    if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::F)) {
        field.request_focus();
    }
    if field.has_focus() && ui.input(|input| input.key_pressed(Key::ArrowDown)) {
        field.surrender_focus();
    }
    if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
        search.clear();
    }
}

/// A line of news with one button, whose response it returns.
pub fn banner(ui: &mut Ui, text: &str, verb: &str) -> Response {
    let palette = Palette::of(ui);
    let frame = Frame::NONE
        .fill(palette.tint(palette.accent))
        .corner_radius(6)
        .inner_margin(Margin::symmetric(12, 6));
    let contents = |ui: &mut Ui| {
        let button = primary(ui, verb);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(text).truncate())
        });
        button
    };
    frame
        .show(ui, |ui| {
            ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), contents).inner)
                .inner
        })
        .inner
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
fn fix_label(fix: &Edit, listing: &Listing) -> String {
    let of = |key: &str, id: &str| say_of(key, listing.name_of(id).unwrap_or(id));
    let dots = if matches!(fix, Edit::Sort | Edit::Allow { .. }) { "…" } else { "" };
    let text = match fix {
        Edit::Enable(ids) if ids.len() == 1 => of("fix-enable", &ids[0]),
        Edit::Disable(ids) if ids.len() == 1 => of("fix-disable", &ids[0]),
        Edit::Remove(ids) if ids.len() == 1 => of("fix-remove", &ids[0]),
        Edit::Restore(ids) if ids.len() == 1 => of("fix-restore", &ids[0]),
        Edit::Allow { id, .. } => of("trust-fix", id),
        Edit::Sort => say("sort"),
        other => listing.label_of(other),
    };
    format!("{}{dots}", line(&text, 36))
}

/// The buttons for a problem, the best first.
pub fn remedies(problem: &Problem, listing: &Listing) -> impl Iterator<Item = (String, Action)> {
    let get = problem.lacking().filter(|_| !listing.sources().is_empty());
    let fix = problem.fix().map(|fix| (fix_label(fix, listing), Action::Ask(fix.clone())));
    get.map(|it| (say("get"), Action::Get(vec![it.clone()]))).into_iter().chain(fix)
}

/// A problem in full, with its fix. A path in the home is shown from there.
pub fn problem_card(
    ui: &mut Ui,
    problem: &Problem,
    colour: Color32,
    listing: &Listing,
    actions: &mut Vec<Action>,
) {
    let short = |text: &str| text.replace(&listing.home().join("").display().to_string(), "");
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
        if remedies(problem, listing).next().is_none() && problem.choices().is_empty() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            actions.extend(
                remedies(problem, listing)
                    .filter(|it| edged_button(ui, &it.0).clicked())
                    .map(|it| it.1),
            );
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
