//! The search, the tags and the mods that pass them.

use std::sync::Arc;

use egui::{
    Align, Frame, Layout, Margin, Rect, RichText, Role, ScrollArea, Sense, Ui, UiBuilder,
    WidgetInfo, pos2, vec2,
};
use towbar::catalog::Listing;
use towbar::catalog::text::file_size;
use towbar_index::Offer;

use super::{Browse, SourcesForm, Updates};
use crate::action::Action;
use crate::dialogs::Dialog;
use crate::parts::{badge, edged_button, line, paint_line, primary, problem_card, search_field};
use crate::theme::Palette;
use crate::thumbnails::Thumbnails;
use crate::words::{say, say_of};

const ROW_HEIGHT: f32 = 64.0;
const TAGS: usize = 12;

/// What can be done about an offer: its button's text, and what that does. None if it is installed as it is.
pub fn step_for(offer: &Offer, listing: &Listing, updates: &Updates) -> Option<(String, Action)> {
    match listing.get(offer.id()).filter(|it| it.files().is_some()) {
        None => Some((say("get"), Action::Get(vec![offer.wanted()]))),
        Some(_) if !offer.is_installed(listing) => {
            Some((say("get-instead"), Action::Get(vec![offer.wanted()])))
        }
        Some(row) => updates
            .get(row.id())?
            .latest
            .as_ref()
            .map(|_| (say("update"), Action::Update(vec![row.id().into()]))),
    }
}

impl Browse {
    pub fn has_results(&self) -> bool {
        !self.found.is_empty()
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        listing: &Listing,
        thumbnails: &mut Thumbnails,
        actions: &mut Vec<Action>,
    ) {
        if listing.sources().is_empty() {
            return no_source(ui, actions);
        }
        Frame::NONE
            .inner_margin(Margin::symmetric(16, 10))
            .show(ui, |ui| self.show_filters(ui, listing, actions));
        if self.found.is_empty() {
            let is_waiting = self.browser.activity().is_some();
            ui.centered_and_justified(|ui| {
                if is_waiting { ui.spinner() } else { ui.weak(say("none-found")) }
            });
            return;
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().id_salt((&self.search, &self.tag)).auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            self.found.len(),
            |ui, visible| {
                for place in visible {
                    self.show_row(ui, &self.found[place].clone(), listing, thumbnails, actions);
                }
            },
        );
    }

    fn show_filters(&mut self, ui: &mut Ui, listing: &Listing, actions: &mut Vec<Action>) {
        let before = (self.search.clone(), self.tag.clone());
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button(say("menu-sources")).clicked() {
                    actions.push(Action::Open(Dialog::Sources(SourcesForm::default())));
                }
                if ui
                    .add_enabled(
                        self.browser.activity().is_none(),
                        egui::Button::new(say("refresh")),
                    )
                    .clicked()
                {
                    self.browser.refresh(listing);
                }
                search_field(ui, &mut self.search);
            });
        });
        if !self.tags.is_empty() {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
                ui.selectable_value(&mut self.tag, None, say("all"));
                let shown = self
                    .tags
                    .iter()
                    .enumerate()
                    .filter(|(rank, it)| *rank < TAGS || before.1.as_ref() == Some(&it.0));
                for (_, (tag, count)) in shown {
                    ui.selectable_value(
                        &mut self.tag,
                        Some(tag.clone()),
                        format!("{} {count}", line(tag, 24)),
                    );
                }
            });
        }
        for problem in self.browser.sources().problems() {
            problem_card(ui, problem, Palette::of(ui).warning, listing, actions);
        }
        if (&self.search, &self.tag) != (&before.0, &before.1) {
            self.search();
        }
    }

    fn show_row(
        &mut self,
        ui: &mut Ui,
        offer: &Arc<Offer>,
        listing: &Listing,
        thumbnails: &mut Thumbnails,
        actions: &mut Vec<Action>,
    ) {
        let (whole, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
        let (area, palette, release) =
            (whole.shrink2(vec2(8.0, 1.0)), Palette::of(ui), offer.latest());
        let (name, id) =
            (line(offer.name(), 80), ui.make_persistent_id((offer.id(), &offer.source().name)));
        let response = ui.interact(area, id, Sense::click());
        if response.clicked() {
            (self.chosen, self.screenshot) = (Some(offer.clone()), 0);
        }
        let is_chosen = self.chosen.as_ref().is_some_and(|it| Arc::ptr_eq(it, offer));
        response.widget_info(|| WidgetInfo::selected(Role::ListItem, true, is_chosen, &name));
        if is_chosen || response.contains_pointer() || response.has_focus() {
            ui.painter().rect_filled(
                area,
                6,
                if is_chosen { palette.tint(palette.accent) } else { palette.panel },
            );
        }
        thumbnails.paint_offer(
            ui,
            offer,
            Rect::from_center_size(area.left_center() + vec2(32.0, 0.0), vec2(46.0, 46.0)),
        );

        let rest = area.with_min_x(area.left() + 68.0).with_max_x(area.right() - 12.0);
        let mut right = ui.new_child(
            UiBuilder::new()
                .id_salt(id)
                .max_rect(rest)
                .layout(Layout::right_to_left(Align::Center)),
        );
        match step_for(offer, listing, &self.updates) {
            Some((text, action)) => {
                actions.extend(edged_button(&mut right, &text).clicked().then_some(action))
            }
            None => _ = badge(&mut right, &say("is-installed"), palette.good),
        }
        right.label(RichText::new(file_size(release.size())).small().weak());
        if release.has_native_code() {
            badge(&mut right, &say("trust-native"), palette.native)
                .on_hover_text(say("trust-native.meaning"));
        }
        let (edge, middle) = (right.min_rect().left() - 10.0, area.center().y);
        let author = Some(release.text("author"))
            .filter(|it| !it.is_empty())
            .map(|it| say_of("by-author", line(it, 40)));
        let facts =
            format!("{}  {}", line(release.text("version"), 16), author.unwrap_or_default());
        let end = paint_line(
            ui,
            name,
            (15.0, palette.text),
            pos2(rest.left(), middle - 10.0),
            edge - 40.0,
        );
        paint_line(ui, facts, (12.0, palette.weak), pos2(end + 8.0, middle - 9.0), edge);
        let about = line(release.text("description").lines().next().unwrap_or(""), 200);
        paint_line(ui, about, (12.5, palette.weak), pos2(rest.left(), middle + 11.0), edge);
    }
}

fn no_source(ui: &mut Ui, actions: &mut Vec<Action>) {
    let area = Rect::from_center_size(ui.max_rect().center(), vec2(460.0, 180.0))
        .intersect(ui.max_rect().shrink(16.0));
    ui.scope_builder(UiBuilder::new().max_rect(area), |ui| {
        ui.vertical_centered(|ui| {
            ui.spacing_mut().item_spacing.y = 12.0;
            ui.label(RichText::new(say("no-source")).size(24.0));
            ui.label(say("no-source-help"));
            if primary(ui, &say("add-a-source")).clicked() {
                actions.push(Action::Open(Dialog::Sources(SourcesForm::default())));
            }
        });
    });
}
