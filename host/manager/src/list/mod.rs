//! The list of mods. A frame draws only the rows in view, so its cost does not grow with the list.

mod dragging;
mod filters;
mod keys;
mod row;

use std::collections::{HashMap, HashSet};

use egui::{Frame, Margin, Modifiers, Rect, ScrollArea, Ui, vec2};
use towbar::catalog::{Edit, Listing, Row};

use crate::Live;
use crate::action::Action;
use crate::thumbnails::Thumbnails;
use crate::words::say;
use filters::{Counts, Filters};

const ROW_HEIGHT: f32 = 52.0;

#[derive(Default)]
pub struct List {
    pub counts: Counts,
    /// What the player has clicked boxes to, and the catalog has not confirmed yet.
    pub promised: HashMap<String, bool>,
    filters: Filters,
    /// The places of the rows that pass the filters.
    passing: Vec<usize>,
    selected: HashSet<String>,
    /// Where a range of selection starts, and where it ends.
    anchor: Option<String>,
    cursor: Option<String>,
    scrolls_to_cursor: bool,
    /// Whether a move that was sent is to be followed with the view.
    follows_move: bool,
    is_dragging: bool,
}

impl List {
    pub fn follow(&mut self, listing: &Listing) {
        self.counts = Counts::of(listing);
        self.scrolls_to_cursor |= std::mem::take(&mut self.follows_move);
        self.filter(listing);
    }

    /// What is out of sight is not selected, so that nothing happens to it unseen.
    fn filter(&mut self, listing: &Listing) {
        self.passing = self.filters.passing(listing);
        let passes = |id: &String| {
            listing.place(id).is_some_and(|it| self.passing.binary_search(&it).is_ok())
        };
        self.selected.retain(passes);
    }

    pub fn expect(&mut self, edit: &Edit) {
        if let Edit::Enable(ids) | Edit::Disable(ids) = edit {
            self.promised
                .extend(ids.iter().map(|id| (id.clone(), matches!(edit, Edit::Enable(_)))));
        }
    }

    pub fn reveal(&mut self, listing: &Listing, id: &str) {
        let Some(row) = listing.get(id) else { return };
        if self.position(listing, id).is_none() {
            self.filters = Filters::default();
            self.filter(listing);
        }
        self.select(listing, row.id(), Modifiers::NONE);
        self.scrolls_to_cursor = true;
    }

    pub fn selected(&self) -> &HashSet<String> {
        &self.selected
    }

    fn selected_ids(&self) -> Vec<String> {
        self.selected.iter().cloned().collect()
    }

    fn is_on(&self, row: &Row) -> bool {
        self.promised.get(row.id()).copied().unwrap_or(row.is_enabled())
    }

    /// Among the rows that pass the filters.
    fn position(&self, listing: &Listing, id: &str) -> Option<usize> {
        self.passing.binary_search(&listing.place(id)?).ok()
    }

    fn id_at<'a>(&self, listing: &'a Listing, position: usize) -> Option<&'a str> {
        self.passing.get(position).map(|&place| listing.rows()[place].id())
    }

    fn select(&mut self, listing: &Listing, id: &str, modifiers: Modifiers) {
        self.cursor = Some(id.into());
        if !modifiers.command {
            self.selected.clear();
        }
        let anchor = self
            .anchor
            .as_ref()
            .filter(|_| modifiers.shift)
            .and_then(|it| self.position(listing, it));
        if let Some((from, to)) = anchor.zip(self.position(listing, id)) {
            let range = self.passing[from.min(to)..=from.max(to)].iter();
            return self.selected.extend(range.map(|&place| listing.rows()[place].id().to_owned()));
        }
        self.anchor = Some(id.into());
        if !self.selected.remove(id) {
            self.selected.insert(id.into());
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        listing: &Listing,
        live: Option<&Live>,
        thumbnails: &mut Thumbnails,
        has_keys: bool,
        actions: &mut Vec<Action>,
    ) {
        let was_typing = ui.ctx().text_edit_focused();
        if Frame::NONE
            .inner_margin(Margin::symmetric(16, 10))
            .show(ui, |ui| self.filters.show(ui, self.counts))
            .inner
        {
            self.filter(listing);
        }
        // Down leaves the search field for the list.
        if has_keys || (was_typing && !ui.ctx().text_edit_focused()) {
            self.take_keys(ui, listing, actions);
        }
        if self.passing.is_empty() {
            ui.centered_and_justified(|ui| ui.weak(say("no-mod-passes")));
            return;
        }
        ScrollArea::vertical().auto_shrink(false).show_viewport(ui, |ui, viewport| {
            let size = vec2(ui.available_width(), ROW_HEIGHT * self.passing.len() as f32);
            let (all, _) = ui.allocate_exact_size(size, egui::Sense::hover());
            let area_of = |position: usize| {
                Rect::from_min_size(
                    all.min + vec2(0.0, ROW_HEIGHT * position as f32),
                    vec2(size.x, ROW_HEIGHT),
                )
            };
            let in_view =
                (viewport.top() / ROW_HEIGHT) as usize..=(viewport.bottom() / ROW_HEIGHT) as usize;
            for position in in_view.take_while(|&it| it < (size.y / ROW_HEIGHT).round() as usize) {
                let place = self.passing[position];
                let stopped = live.and_then(|live| live.why_stopped(listing.rows()[place].id()));
                let view = row::View { listing, place, area: area_of(position), stopped };
                self.show_row(ui, &view, thumbnails, actions);
            }
            self.drag(ui, listing, all, actions);
            let cursor = self.cursor.as_ref().and_then(|id| self.position(listing, id));
            if let Some(position) = cursor.filter(|_| std::mem::take(&mut self.scrolls_to_cursor)) {
                ui.scroll_to_rect(area_of(position), None);
            }
        });
    }
}
