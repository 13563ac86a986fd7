//! One row of the list.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Button, Color32, FontId, Layout, Modifiers, Rect, Response, Role, Sense, Stroke,
    StrokeKind, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};
use towbar::catalog::{Edit, Listing, Place, Row};

use super::List;
use crate::action::Action;
use crate::parts::{badge, edged_button, fix_label, kind_badge, line, name_of, sentence};
use crate::theme::Palette;
use crate::thumbnails::Thumbnails;
use crate::words::{say, say_count, say_with};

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
        thumbnails.paint(
            ui,
            row,
            Rect::from_center_size(at(109.0), vec2(34.0, 34.0)),
            if is_on { 1.0 } else { 0.4 },
        );

        let rest = area.with_min_x(at(138.0).x).with_max_x(area.right() - 12.0);
        let mut right = ui.new_child(
            UiBuilder::new()
                .id_salt(row.id())
                .max_rect(rest)
                .layout(Layout::right_to_left(Align::Center)),
        );
        badges_and_fix(&mut right, row, view.stopped.is_some(), actions);
        texts(
            ui,
            rest.with_max_x(right.min_rect().left() - 10.0),
            row,
            (name, is_on),
            view.stopped,
        );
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

fn badges_and_fix(ui: &mut Ui, row: &Row, is_stopped: bool, actions: &mut Vec<Action>) {
    kind_badge(ui, row);
    if row.is_new() {
        badge(ui, &say("is-new"), Palette::of(ui).accent).on_hover_text(say("is-new-hint"));
    }
    let fix = match row.problems().next().and_then(|problem| problem.fix()) {
        _ if is_stopped => Some((say("restart"), Action::Restart(row.id().into()))),
        fix => fix.map(|fix| (fix_label(fix), Action::Ask(fix.clone()))),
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

fn texts(ui: &Ui, area: Rect, row: &Row, (name, is_on): (String, bool), stopped: Option<&str>) {
    let palette = Palette::of(ui);
    let about = row.description().or_else(|| row.manifest()?.author.as_deref());
    let (mut second, colour) = match (stopped, row.error(), row.warnings().first()) {
        (Some(reason), ..) => {
            (say_with("stopped-because", [("reason", line(reason, 200).into())]), palette.error)
        }
        (_, Some(error), _) => (sentence(error.message()), palette.error),
        (.., Some(warning)) => (sentence(warning.message()), palette.warning),
        _ => (line(about.and_then(|it| it.lines().next()).unwrap_or(""), 200), palette.weak),
    };
    if let more @ 1.. = row.problems().count().saturating_sub(1) {
        second = format!("{second} ({})", say_count("and-more", more));
    }
    // Returns where the text ends.
    let paint = |text: String, size: f32, colour: Color32, left: f32, right: f32, y: f32| {
        let mut job = LayoutJob::simple_singleline(text, FontId::proportional(size), colour);
        job.wrap = TextWrapping::truncate_at_width(right - left);
        let galley = ui.painter().layout_job(job);
        let rect = Align2::LEFT_CENTER.anchor_size(pos2(left, area.center().y + y), galley.size());
        ui.painter().galley(rect.min, galley, colour);
        rect.right()
    };
    let (version, y) =
        (line(row.version().unwrap_or(""), 16), if second.is_empty() { 0.0 } else { -9.0 });
    let room = version.chars().count() as f32 * 7.0 + 10.0;
    let end = paint(
        name,
        15.0,
        if is_on { palette.text } else { palette.weak },
        area.left(),
        area.right() - room,
        y,
    );
    paint(version, 12.0, palette.weak, end + 8.0, area.right(), y + 1.0);
    paint(second, 12.5, colour, area.left(), area.right(), 10.0);
}
