//! Short messages at the top of the screen, and the state of time.

use std::time::{Duration, Instant};

use egui::{Align2, Area, Frame, Order, Rect, RichText, Ui};
use towbar::catalog::text::Inert;

const SHOWN: usize = 4;
const NOTE_TIME: Duration = Duration::from_secs(5);
const TROUBLE_TIME: Duration = Duration::from_secs(12);

/// Each is good news or bad, with when it goes.
#[derive(Default)]
pub struct Notes(Vec<(Result<String, String>, Instant)>);

impl Notes {
    pub fn add(&mut self, note: Result<String, String>) {
        self.0.retain(|(earlier, _)| *earlier != note);
        self.0.drain(..self.0.len().saturating_sub(SHOWN - 1));
        let end = Instant::now() + if note.is_ok() { NOTE_TIME } else { TROUBLE_TIME };
        self.0.push((note, end));
    }

    /// `standing` comes first, and stays.
    pub fn show(&mut self, ui: &Ui, mut scene: Rect, standing: Option<String>) {
        let toasts = ui.memory(|it| it.area_rect(egui::Id::unique("towbar toasts")));
        if let Some(toasts) = toasts.filter(|it| it.width() > 100.0 && it.left() > scene.center().x)
        {
            scene.max.x = toasts.left();
        }
        self.0.retain(|(_, end)| *end > Instant::now());
        let standing = standing.map(Ok);
        let area = Area::new(egui::Id::unique("notes"))
            .order(Order::Tooltip)
            .interactable(false)
            .pivot(Align2::CENTER_TOP);
        area.fixed_pos(scene.center_top() + egui::vec2(0.0, 14.0)).show(ui.ctx(), |ui| {
            ui.set_width((scene.width() - 40.0).clamp(200.0, 640.0));
            for note in standing.iter().chain(self.0.iter().map(|(note, _)| note)) {
                let (Ok(text) | Err(text)) = note;
                let colour = if note.is_ok() {
                    ui.visuals().text_color()
                } else {
                    ui.visuals().error_fg_color
                };
                let text = RichText::new(Inert(&text[..text.floor_char_boundary(600)]).to_string())
                    .color(colour);
                let words = egui::WidgetText::from(text).into_galley(
                    ui,
                    None,
                    ui.available_width() - 20.0,
                    egui::TextStyle::Body,
                );
                ui.horizontal(|ui| {
                    ui.add_space((ui.available_width() - words.size().x - 20.0) / 2.0);
                    Frame::popup(ui.style())
                        .multiply_with_opacity(0.9)
                        .show(ui, |ui| ui.label(words));
                });
            }
        });
    }
}
