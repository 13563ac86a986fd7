//! The list of mods. A frame draws only the rows in view, so its cost does not grow with the list.

mod dragging;
mod filters;
mod keys;
mod row;

use std::collections::{HashMap, HashSet};

use egui::{Frame, Margin, Modifiers, Rect, ScrollArea, Ui, vec2};
use towbar::catalog::{Edit, Listing, Row, Wanted};

use crate::Live;
use crate::action::Action;
use crate::browse::Updates;
use crate::parts::banner;
use crate::thumbnails::Thumbnails;
use crate::words::{say, say_count};
use filters::{Counts, Filters};

const ROW_HEIGHT: f32 = 52.0;
const COMPACT_HEIGHT: f32 = 28.0;
const SEPARATOR_HEIGHT: f32 = 32.0;

#[derive(Default)]
pub struct List {
    pub counts: Counts,
    /// What the player has clicked boxes to, and the catalog has not confirmed yet.
    pub promised: HashMap<String, bool>,
    pub updates: Updates,
    lacking: Vec<Wanted>,
    filters: Filters,
    is_compact: bool,
    /// Where each row that passes begins, with its separator, and then where the last ends.
    tops: Vec<f32>,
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
    pub fn follow(&mut self, listing: &Listing, updates: &Updates) {
        (self.counts, self.updates) = (Counts::of(listing, updates), updates.clone());
        self.lacking = if listing.sources().is_empty() { Vec::new() } else { listing.lacking() };
        self.scrolls_to_cursor |= std::mem::take(&mut self.follows_move);
        self.filter(listing);
    }

    /// What is out of sight is not selected, so that nothing happens to it unseen.
    fn filter(&mut self, listing: &Listing) {
        self.passing = self.filters.passing(listing, &self.updates);
        let (row_height, mut end) = (self.row_height(), 0.0);
        let ends = self.passing.iter().map(|&place| {
            end += row_height + listing.rows()[place].separator().map_or(0.0, |_| SEPARATOR_HEIGHT);
            end
        });
        self.tops = [0.0].into_iter().chain(ends).collect();
        let passes = |id: &String| {
            listing.place(id).is_some_and(|it| self.passing.binary_search(&it).is_ok())
        };
        self.selected.retain(passes);
    }

    fn row_height(&self) -> f32 {
        if self.is_compact { COMPACT_HEIGHT } else { ROW_HEIGHT }
    }

    /// The position of the row at a height, or of the nearest.
    fn position_at(&self, y: f32) -> usize {
        self.tops
            .partition_point(|&top| top <= y)
            .saturating_sub(1)
            .min(self.passing.len().saturating_sub(1))
    }

    /// Returns whether the rows have to be laid out again.
    fn show_header(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) -> bool {
        let missing = HashSet::<&str>::from_iter(self.lacking.iter().map(|it| &*it.id)).len();
        if missing > 0 && banner(ui, &say_count("mods-lacking", missing), &say("get-all")).clicked()
        {
            actions.push(Action::Get(self.lacking.clone()));
        }
        if self.counts.outdated > 0
            && banner(ui, &say_count("updates-wait", self.counts.outdated), &say("update-all"))
                .clicked()
        {
            actions.push(Action::Update(Vec::new()));
        }
        let id = egui::Id::unique("towbar compact rows");
        let mut is_compact = ui.data_mut(|it| it.get_persisted(id)).unwrap_or(false);
        let has_changed = self.filters.show(ui, self.counts, &mut is_compact);
        ui.data_mut(|it| it.insert_persisted(id, is_compact));
        std::mem::replace(&mut self.is_compact, is_compact) != is_compact || has_changed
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
            .show(ui, |ui| self.show_header(ui, actions))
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
            let size = vec2(ui.available_width(), self.tops[self.passing.len()]);
            let (all, _) = ui.allocate_exact_size(size, egui::Sense::hover());
            let area_of = |list: &Self, position: usize| {
                Rect::from_x_y_ranges(
                    all.x_range(),
                    all.top() + list.tops[position]..=all.top() + list.tops[position + 1],
                )
            };
            for position in self.position_at(viewport.top())..=self.position_at(viewport.bottom()) {
                let (place, whole) = (self.passing[position], area_of(self, position));
                let (above, area) = whole.split_top_bottom_at_y(whole.bottom() - self.row_height());
                row::show_separator(ui, &listing.rows()[place], above, actions);
                let stopped = live.and_then(|live| live.why_stopped(listing.rows()[place].id()));
                let view = row::View { listing, place, area, stopped };
                self.show_row(ui, &view, thumbnails, actions);
            }
            self.drag(ui, listing, all, actions);
            let cursor = self.cursor.as_ref().and_then(|id| self.position(listing, id));
            if let Some(position) = cursor.filter(|_| std::mem::take(&mut self.scrolls_to_cursor)) {
                ui.scroll_to_rect(area_of(self, position), None);
            }
        });
    }
}
