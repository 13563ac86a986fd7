//! One row of the list.

use egui::{
    Align, Align2, Button, Color32, FontId, Label, Layout, Modifiers, Rect, Response, RichText,
    Role, Sense, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};
use towbar::catalog::{Edit, Listing, Place, Row};

use super::List;
use crate::action::Action;
use crate::dialogs::{Dialog, Question};
use crate::parts::{
    badge, edged_button, kind_badge, line, name_of, paint_line, remedies, sentence,
};
use crate::theme::Palette;
use crate::thumbnails::Thumbnails;
use crate::words::{say, say_count, say_of, say_with};

pub struct View<'a> {
    pub listing: &'a Listing,
    pub place: usize,
    pub area: Rect,
    /// Why the running game has stopped it.
    pub stopped: Option<&'a str>,
}

impl List {
    pub(super) fn show_row(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        thumbnails: &mut Thumbnails,
        actions: &mut Vec<Action>,
    ) {
        let (row, area, palette) =
            (&view.listing.rows()[view.place], view.area.shrink2(vec2(8.0, 1.0)), Palette::of(ui));
        let (id, name, is_on) = (ui.make_persistent_id(row.id()), name_of(row), self.is_on(row));
        let response = ui.interact(area, id, Sense::CLICK | Sense::DRAG);
        self.take_pointer(&response, view.listing, row, actions);
        let is_selected = self.selected.contains(row.id());
        response.widget_info(|| WidgetInfo::selected(Role::ListItem, true, is_selected, &name));
        if is_selected || (response.contains_pointer() && !self.is_dragging) {
            ui.painter().rect_filled(
                area,
                6,
                if is_selected { palette.tint(palette.accent) } else { palette.panel },
            );
        }
        let at = |x: f32| pos2(area.left() + x, area.center().y);
        for (x, y) in [9.0, 14.0].into_iter().flat_map(|x| [-5.0, 0.0, 5.0].map(|y| (x, y))) {
            ui.painter().circle_filled(
                at(x) + vec2(0.0, y),
                1.2,
                palette.weak.gamma_multiply(0.55),
            );
        }
        ui.painter().text(
            at(48.0),
            Align2::RIGHT_CENTER,
            view.place + 1,
            FontId::proportional(12.0),
            palette.weak,
        );
        let switch = ui.interact(
            Rect::from_center_size(at(70.0), vec2(30.0, area.height())),
            id.with("on"),
            Sense::click(),
        );
        checkbox(ui, &switch, is_on, &name);
        if switch.clicked() {
            let ids = if is_selected { self.selected_ids() } else { vec![row.id().into()] };
            actions.push(Action::Edit(if is_on { Edit::Disable(ids) } else { Edit::Enable(ids) }));
        }
        let icon = if self.is_compact { 20.0 } else { 34.0 };
        thumbnails.paint(
            ui,
            row,
            Rect::from_center_size(at(92.0 + icon / 2.0), vec2(icon, icon)),
            if is_on { 1.0 } else { 0.4 },
        );

        let rest = area.with_min_x(at(104.0 + icon).x).with_max_x(area.right() - 12.0);
        let mut right = ui.new_child(
            UiBuilder::new()
                .id_salt(row.id())
                .max_rect(rest)
                .layout(Layout::right_to_left(Align::Center)),
        );
        self.show_marks(&mut right, row);
        show_fix(&mut right, view, actions);
        texts(
            ui,
            rest.with_max_x(right.min_rect().left() - 10.0),
            row,
            (name, is_on),
            view.stopped,
            self.is_compact,
        );
    }

    fn show_marks(&self, ui: &mut Ui, row: &Row) {
        let palette = Palette::of(ui);
        kind_badge(ui, row);
        if row.is_new() {
            badge(ui, &say("is-new"), palette.accent).on_hover_text(say("is-new-hint"));
        }
        if row.kept_version().is_some() {
            badge(ui, &say("is-kept"), palette.weak).on_hover_text(say("keep-version-hint"));
        }
        if let Some(update) = self.updates.get(row.id()) {
            update.latest.iter().for_each(|it| {
                _ = badge(ui, &say("has-update"), palette.accent)
                    .on_hover_text(say_of("version-is-out", line(it, 24)))
            });
            update
                .withdrawn
                .iter()
                .for_each(|_| _ = badge(ui, &say("trust-is-withdrawn"), palette.warning));
        }
        let [wins, losses] = row.wins_and_losses();
        for (key, count, colour) in
            [("loses-files", losses, palette.warning), ("wins-files", wins, palette.good)]
        {
            if count > 0 {
                let mark = RichText::new(say_count(key, count)).size(11.5).color(colour);
                ui.add(Label::new(mark).selectable(false))
                    .on_hover_text(say(&format!("{key}.meaning")));
            }
        }
    }

    fn take_pointer(
        &mut self,
        response: &Response,
        listing: &Listing,
        row: &Row,
        actions: &mut Vec<Action>,
    ) {
        let starts_drag = response.drag_started_by(egui::PointerButton::Primary);
        self.is_dragging |= starts_drag;
        if response.clicked() {
            self.select(listing, row.id(), response.ctx.input(|input| input.modifiers));
        } else if (starts_drag || response.secondary_clicked()) && !self.selected.contains(row.id())
        {
            self.select(listing, row.id(), Modifiers::NONE);
        }
        response.context_menu(|ui| {
            let ids = || self.selected_ids();
            let entries = [
                (say("turn-on"), "Space", Edit::Enable(ids())),
                (say("turn-off"), "Space", Edit::Disable(ids())),
                (say("move-to-top"), "Alt+Home", Edit::Move(ids(), Place::By(isize::MIN))),
                (say("move-to-bottom"), "Alt+End", Edit::Move(ids(), Place::By(isize::MAX))),
                (say("remove"), "Del", Edit::Remove(ids())),
            ];
            let chosen = entries
                .into_iter()
                .filter(|(text, keys, _)| ui.add(Button::new(text).shortcut_text(*keys)).clicked());
            actions.extend(chosen.map(|it| Action::Edit(it.2)));
            ui.separator();
            if ui.button(say("menu-note")).clicked() {
                actions.push(Action::Open(Dialog::Typing(
                    Question::Note(row.id().into()),
                    row.note().unwrap_or("").into(),
                )));
            }
            actions.extend(ui.button(say("menu-separator")).clicked().then(|| retitle(row)));
        });
    }
}

fn checkbox(ui: &Ui, response: &Response, is_on: bool, name: &str) {
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_on, name));
    let (palette, centre) = (Palette::of(ui), response.rect.center());
    let edge = match (response.hovered() || response.has_focus(), is_on) {
        (true, _) => palette.text,
        (_, true) => palette.primary,
        _ => palette.weak.gamma_multiply(0.7),
    };
    let fill = if is_on { palette.primary } else { Color32::TRANSPARENT };
    ui.painter().rect(
        Rect::from_center_size(centre, vec2(18.0, 18.0)),
        4,
        fill,
        Stroke::new(1.2, edge),
        StrokeKind::Inside,
    );
    if is_on {
        let tick =
            [vec2(-4.5, 0.0), vec2(-1.5, 3.5), vec2(4.5, -3.5)].map(|offset| centre + offset);
        ui.painter().line(tick.into(), Stroke::new(1.8, Color32::WHITE));
    }
}

fn retitle(row: &Row) -> Action {
    Action::Open(Dialog::Typing(
        Question::Separator(row.id().into()),
        row.separator().unwrap_or("").into(),
    ))
}

pub fn show_separator(ui: &Ui, row: &Row, area: Rect, actions: &mut Vec<Action>) {
    let Some(title) = row.separator().map(|it| line(it, 80)) else { return };
    let (palette, area) = (Palette::of(ui), area.shrink2(vec2(16.0, 0.0)));
    let response =
        ui.interact(area, ui.make_persistent_id((row.id(), "separator")), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &title));
    actions
        .extend((response.double_clicked() || response.secondary_clicked()).then(|| retitle(row)));
    let y = area.center().y + 3.0;
    let end =
        paint_line(ui, title, (13.5, palette.accent), pos2(area.left(), y), area.right() - 20.0);
    ui.painter().hline(end + 10.0..=area.right(), y, Stroke::new(1.0, palette.line));
}

fn show_fix(
    ui: &mut Ui,
    View { listing, place, stopped, .. }: &View<'_>,
    actions: &mut Vec<Action>,
) {
    let row = &listing.rows()[*place];
    let fix = match stopped {
        Some(_) => Some((say("restart"), Action::Restart(row.id().into()))),
        None => row.problems().next().and_then(|problem| remedies(problem, listing).next()),
    };
    let Some((text, action)) = fix else { return };
    let is_narrow = ui.available_width() < 300.0 && text.len() > 8;
    let button = if is_narrow {
        edged_button(ui, &say("fix")).on_hover_text(text)
    } else {
        edged_button(ui, &text)
    };
    actions.extend(button.clicked().then_some(action));
}

fn texts(
    ui: &Ui,
    area: Rect,
    row: &Row,
    (name, is_on): (String, bool),
    stopped: Option<&str>,
    is_compact: bool,
) {
    let palette = Palette::of(ui);
    let about = row.description().or_else(|| row.manifest()?.author.as_deref());
    let (mut second, colour) = match (stopped, row.error(), row.warnings().first()) {
        (Some(reason), ..) => {
            (say_with("stopped-because", [("reason", line(reason, 200).into())]), palette.error)
        }
        (_, Some(error), _) => (sentence(error.message()), palette.error),
        (.., Some(warning)) => (sentence(warning.message()), palette.warning),
        _ if let Some(note) = row.note() => (line(note, 200), palette.accent),
        _ => (line(about.and_then(|it| it.lines().next()).unwrap_or(""), 200), palette.weak),
    };
    if let more @ 1.. = row.problems().count().saturating_sub(1) {
        second = format!("{second} ({})", say_count("and-more", more));
    }
    let (middle, version) = (area.center().y, line(row.version().unwrap_or(""), 16));
    let y = if second.is_empty() || is_compact { middle } else { middle - 9.0 };
    let room = version.chars().count() as f32 * 7.0 + 10.0;
    let style =
        (if is_compact { 14.0 } else { 15.0 }, if is_on { palette.text } else { palette.weak });
    let end = paint_line(ui, name, style, pos2(area.left(), y), area.right() - room);
    let end = paint_line(ui, version, (12.0, palette.weak), pos2(end + 8.0, y + 1.0), area.right());
    let start =
        if is_compact { pos2(end + 12.0, y + 1.0) } else { pos2(area.left(), middle + 10.0) };
    paint_line(ui, second, (12.5, colour), start, area.right());
}
