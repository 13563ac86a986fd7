//! Lists that scroll: by the wheel, by their bars, by pages, and to follow the focus.

use egui::{Color32, Rect, Sense, Ui, vec2};
use towbar_stage::Content;

use super::{Found, Hud, Laid, Spot, id_of};

const BAR_WIDTH: f32 = 6.0;
const SHORTEST_THUMB: f32 = 24.0;

/// How much of what follows the focus is brought into view with it.
const PEEK: f32 = 24.0;

#[derive(Default)]
pub struct List {
    offset: f32,
    /// What it has followed so far.
    pages: i32,
    focus: Option<u64>,
    is_shown: bool,
}

/// The key of the focused widget in a list, and that widget or the inner list which holds it.
fn focus_in<'l, 'a>(it: &'l Laid<'a>) -> Option<(u64, &'l Laid<'a>)> {
    it.inner.iter().find_map(|inner| match focus_in(inner) {
        Some((key, _)) if matches!(inner.element.content, Content::Scroll(..)) => {
            Some((key, inner))
        }
        None => inner.element.focus.map(|_| (inner.element.key, inner)),
        found => found,
    })
}

impl Hud {
    /// Returns where to paint what is in it.
    pub(super) fn paint_list<'u>(
        &mut self,
        spot: &Spot<'u>,
        it: &Laid<'_>,
        pages: i32,
        found: &mut Found<'_>,
    ) -> Spot<'u> {
        let (rect, id) = (spot.rect(it.area), id_of(spot.ui, it.element));
        let (list, focus) = (self.lists.entry(it.element.key).or_default(), focus_in(it));
        if let Some((_, widget)) = focus.filter(|focus| list.focus != Some(focus.0)) {
            let (top, bottom) =
                (widget.area.min[1] - it.area.min[1], widget.area.max[1] - it.area.max[1]);
            list.offset = list.offset.max(bottom + PEEK).min(top - PEEK);
        }
        list.offset += pages.wrapping_sub(list.pages) as f32 * rect.height() * 0.8;
        (list.pages, list.focus, list.is_shown) = (pages, focus.map(|it| it.0), true);
        list.offset = list.offset.clamp(0.0, it.overflow);
        if it.overflow > 0.0 {
            if spot.sense(rect, id, Sense::CLICK).contains_pointer() {
                found.wheeled = Some(it.element.key);
            }
            let track = rect.with_min_x(rect.max.x - BAR_WIDTH);
            let length =
                (rect.height().powi(2) / (rect.height() + it.overflow)).max(SHORTEST_THUMB);
            let travel = (rect.height() - length).max(1.0);
            let bar = spot.sense(track.expand2(vec2(4.0, 0.0)), id.with("bar"), Sense::DRAG);
            list.offset =
                (list.offset + bar.drag_delta().y / travel * it.overflow).clamp(0.0, it.overflow);
            let top = track.min + vec2(0.0, list.offset / it.overflow * travel);
            let shade =
                Color32::from_white_alpha(if bar.hovered() || bar.dragged() { 170 } else { 100 });
            spot.painter.rect_filled(track, 3.0, Color32::from_white_alpha(16));
            spot.painter.rect_filled(Rect::from_min_size(top, vec2(BAR_WIDTH, length)), 3.0, shade);
        }
        let shift = spot.shift - vec2(0.0, list.offset);
        Spot { ui: spot.ui, painter: spot.painter.with_clip_rect(rect), shift }
    }

    pub(super) fn finish_lists(&mut self, ui: &Ui, wheeled: Option<u64>) {
        if let Some(list) = wheeled.and_then(|key| self.lists.get_mut(&key)) {
            list.offset -= ui.input(|it| it.smooth_scroll_delta().y);
        }
        self.lists.retain(|_, list| std::mem::take(&mut list.is_shown));
    }
}
