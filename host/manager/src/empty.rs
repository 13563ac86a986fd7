//! What a newcomer sees, and what a file that is held over the window shows.

use egui::{Align2, FontId, LayerId, Order, Rect, RichText, Shape, Stroke, Ui, vec2};
use towbar::catalog::{Edit, Listing};

use crate::action::Action;
use crate::bars::Tab;
use crate::dialogs::Dialog;
use crate::parts::primary;
use crate::pickers::Picker;
use crate::theme::Palette;
use crate::words::say;

pub fn welcome(ui: &mut Ui, listing: &Listing, actions: &mut Vec<Action>) {
    let ways = [
        (!listing.sources().is_empty()).then(|| ("browse-mods", Action::Show(Tab::Browse))),
        listing.examples().map(|it| ("show-examples", Action::Edit(Edit::AddFolder(it.into())))),
        Some(("choose-zip", Action::Pick(Picker::Zips))),
    ];
    let ways = Vec::from_iter(ways.into_iter().flatten());
    let area = Rect::from_center_size(
        ui.max_rect().center(),
        vec2(560.0, 240.0 + 40.0 * ways.len() as f32),
    )
    .intersect(ui.max_rect().shrink(16.0));
    dashed(ui.painter(), area, Stroke::new(1.5, Palette::of(ui).line));
    ui.scope_builder(egui::UiBuilder::new().max_rect(area.shrink(28.0)), |ui| {
        ui.vertical_centered(|ui| {
            ui.spacing_mut().item_spacing.y = 12.0;
            ui.add_space(if listing.removed().is_empty() { 14.0 } else { 0.0 });
            ui.label(RichText::new(say("no-mods-yet")).size(24.0));
            ui.label(say("welcome"));
            for (place, (key, action)) in ways.into_iter().enumerate() {
                let button = if place == 0 { primary(ui, &say(key)) } else { ui.button(say(key)) };
                actions.extend(button.clicked().then_some(action));
            }
            ui.add_space(4.0);
            ui.weak(say("welcome-folder"));
            let folder = listing.home().join("mods");
            if ui.link(folder.display().to_string()).clicked() {
                actions.push(Action::OpenFolder(folder));
            }
            if !listing.removed().is_empty() && ui.link(say("menu-restore")).clicked() {
                actions.push(Action::Open(Dialog::Restore));
            }
        });
    });
}

pub fn drop_hint(ui: &Ui) {
    if ui.input(|input| input.raw.hovered_files.is_empty()) {
        return;
    }
    let (palette, area) = (Palette::of(ui), ui.max_rect());
    let painter =
        ui.ctx().layer_painter(LayerId::new(Order::Foreground, ui.make_persistent_id("drop")));
    painter.rect_filled(area, 0, palette.page.gamma_multiply(0.9));
    dashed(&painter, area.shrink(20.0), Stroke::new(2.0, palette.accent));
    painter.text(
        area.center(),
        Align2::CENTER_CENTER,
        say("drop-to-install"),
        FontId::proportional(26.0),
        palette.accent,
    );
}

fn dashed(painter: &egui::Painter, area: Rect, stroke: Stroke) {
    let corners = [
        area.left_top(),
        area.right_top(),
        area.right_bottom(),
        area.left_bottom(),
        area.left_top(),
    ];
    painter.extend(Shape::dashed_line(&corners, stroke, 8.0, 6.0));
}
