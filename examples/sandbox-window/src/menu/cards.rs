//! Levels and vehicles, as pictures to choose from.

use std::collections::HashMap;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, FontId, Image, Rect, Role, Sense, StrokeKind, TextureHandle, Ui, Vec2,
    WidgetInfo, vec2,
};
use towbar::catalog::Resource;
use towbar::catalog::text::Inert;

use crate::game::Choice;

const PICTURE: Vec2 = vec2(208.0, 117.0);
const CAPTION: f32 = 46.0;
const PICTURE_BYTES: u64 = 4 << 20;

#[derive(Default)]
pub struct Cards {
    /// By path, each with the file that it was decoded from.
    pictures: HashMap<String, (Resource, Option<TextureHandle>)>,
}

impl Cards {
    /// Returns the one that was clicked.
    pub fn show<'a>(&mut self, ui: &mut Ui, choices: &'a [Choice]) -> Option<&'a Choice> {
        let mut clicked = None;
        ui.spacing_mut().item_spacing = vec2(10.0, 10.0);
        ui.horizontal_wrapped(|ui| {
            for choice in choices {
                clicked = self.card(ui, choice).then_some(choice).or(clicked);
            }
        });
        clicked
    }

    fn card(&mut self, ui: &mut Ui, choice: &Choice) -> bool {
        let (area, response) = ui.allocate_exact_size(PICTURE + vec2(0.0, CAPTION), Sense::click());
        response.widget_info(|| {
            WidgetInfo::selected(Role::Button, true, choice.is_chosen, &choice.name)
        });
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        if !ui.is_rect_visible(area) {
            return response.clicked();
        }
        let (visuals, above) = (ui.visuals(), Rect::from_min_size(area.min, PICTURE));
        let corners = egui::CornerRadius { nw: 8, ne: 8, sw: 0, se: 0 };
        ui.painter().rect_filled(area, 8, visuals.widgets.inactive.weak_bg_fill);
        match choice.picture.as_ref().and_then(|file| self.texture(ui, file)) {
            Some(texture) => Image::new(texture).corner_radius(corners).paint_at(ui, above),
            None => {
                ui.painter().rect_filled(above, corners, Color32::from_black_alpha(90));
                let (initial, font) =
                    (String::from_iter(choice.name.chars().take(1)), FontId::proportional(48.0));
                ui.painter().text(
                    above.center(),
                    Align2::CENTER_CENTER,
                    initial,
                    font,
                    visuals.weak_text_color(),
                );
            }
        }
        let origin = if choice.origin.is_empty() { "Sandbox" } else { &choice.origin };
        for (text, size, colour, down) in [
            (&*choice.name, 15.0, visuals.strong_text_color(), 6.0),
            (origin, 12.0, visuals.weak_text_color(), 25.0),
        ] {
            let text = Inert(&text[..text.floor_char_boundary(200)]).to_string();
            let mut job = LayoutJob::simple_singleline(text, FontId::proportional(size), colour);
            job.wrap = TextWrapping::truncate_at_width(PICTURE.x - 20.0);
            ui.painter().galley(
                above.left_bottom() + vec2(10.0, down),
                ui.painter().layout_job(job),
                colour,
            );
        }
        let edge = match response.hovered() || response.has_focus() {
            true => Some(visuals.strong_text_color()),
            false => choice.is_chosen.then_some(visuals.hyperlink_color),
        };
        edge.into_iter().for_each(|colour| {
            _ = ui.painter().rect_stroke(area, 8, (2.0, colour), StrokeKind::Inside)
        });
        response.clicked()
    }

    fn texture(&mut self, ui: &Ui, file: &Resource) -> Option<&TextureHandle> {
        if !self.pictures.get(file.path()).is_some_and(|known| known.0.is(file)) {
            let bytes = (file.size() <= PICTURE_BYTES).then(|| file.read().ok()).flatten();
            let size = [PICTURE.x, PICTURE.y].map(|side| side as u32 * 2);
            let image = bytes.and_then(|bytes| towbar_manager::decode_picture(&bytes, size));
            let texture = image
                .map(|it| ui.ctx().load_texture(file.path(), it, egui::TextureOptions::LINEAR));
            self.pictures.insert(file.path().into(), (file.clone(), texture));
        }
        self.pictures[file.path()].1.as_ref()
    }
}
