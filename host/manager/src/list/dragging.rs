//! Dragging the selected mods to a gap between two rows.

use egui::{CursorIcon, FontId, Key, LayerId, Order, Rect, Stroke, Ui, pos2, vec2};
use towbar::catalog::{Edit, Listing, Place};

use super::{List, ROW_HEIGHT};
use crate::action::Action;
use crate::parts::name_of;
use crate::theme::Palette;
use crate::words::say_count;

/// Points a second, for each point that the pointer is past the last row in view.
const SCROLL_SPEED: f32 = 18.0;

impl List {
    /// The list follows the pointer itself, since the row that was grabbed may scroll out of view.
    pub(super) fn drag(
        &mut self,
        ui: &Ui,
        listing: &Listing,
        all: Rect,
        actions: &mut Vec<Action>,
    ) {
        let (pointer, is_held, is_given_up, dt) = ui.input(|it| {
            (
                it.pointer.interact_pos(),
                it.pointer.primary_down(),
                it.key_pressed(Key::Escape),
                it.stable_dt,
            )
        });
        let Some(pointer) = pointer.filter(|_| self.is_dragging && !is_given_up) else {
            self.is_dragging = false;
            return;
        };
        let view = ui.clip_rect();
        let y = view.y_range().clamp(pointer.y) - all.top();
        let under = self.position_at(y);
        let gap = under + usize::from(y > self.tops[under + 1] - self.row_height() / 2.0);
        if !is_held {
            self.is_dragging = false;
            let before = self.id_at(listing, gap).map(|id| Place::Before(id.into()));
            let place = before.or_else(|| {
                self.id_at(listing, gap.checked_sub(1)?).map(|id| Place::After(id.into()))
            });
            let place = place.filter(|_| view.x_range().contains(pointer.x));
            return actions
                .extend(place.map(|place| Action::Edit(Edit::Move(self.selected_ids(), place))));
        }
        let past = pointer.y - view.y_range().shrink(ROW_HEIGHT / 2.0).clamp(pointer.y);
        if past != 0.0 {
            ui.scroll_with_delta_animation(
                vec2(0.0, -past * SCROLL_SPEED * dt.min(0.1)),
                egui::style::ScrollAnimation::none(),
            );
            ui.ctx().request_repaint();
        }
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        let (palette, y) =
            (Palette::of(ui), view.y_range().shrink(1.0).clamp(all.top() + self.tops[gap]));
        ui.painter().hline(all.x_range().shrink(12.0), y, Stroke::new(2.0, palette.accent));
        ui.painter().circle_filled(pos2(all.left() + 12.0, y), 4.0, palette.accent);

        let only = self
            .selected
            .iter()
            .next()
            .filter(|_| self.selected.len() == 1)
            .and_then(|id| listing.get(id));
        let text = only.map_or_else(|| say_count("some-mods", self.selected.len()), name_of);
        let painter =
            ui.ctx().layer_painter(LayerId::new(Order::Tooltip, ui.make_persistent_id("dragged")));
        let galley = painter.layout_no_wrap(text, FontId::proportional(14.0), egui::Color32::WHITE);
        let label = Rect::from_min_size(pointer + vec2(24.0, 12.0), galley.size());
        painter.rect_filled(label.expand2(vec2(10.0, 5.0)), 6, palette.primary);
        painter.galley(label.min, galley, palette.text);
    }
}
