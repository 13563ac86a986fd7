//! Lays out the stage's widgets, and paints them with egui.

use std::sync::Arc;

use egui::{Align, Align2, Color32, Galley, Rect, Sense, TextureHandle, Ui, Vec2, vec2};
use towbar_stage::{Anchor, Content, Element, Font, Picture, Placed};

use crate::lettering::Lettering;
use crate::mirrored::Mirrored;

/// In points: from the screen's edge, between widgets, and within a panel or a button.
const MARGIN: f32 = 22.0;
const GAP: f32 = 6.0;
const PADDING: Vec2 = vec2(14.0, 10.0);

/// Paints the mods' widgets.
///
/// ```
/// use towbar_render::Hud;
///
/// fn paint(hud: &mut Hud, ui: &egui::Ui, show: &towbar_stage::Show, clicks: &mut Vec<String>) {
///     hud.use_fonts(ui.ctx(), &show.fonts);
///     // Give each to `Stage::click`, between two ticks.
///     clicks.extend(hud.paint(ui, &show.hud));
/// }
/// ```
#[derive(Default)]
pub struct Hud {
    textures: Mirrored<Picture, TextureHandle>,
    lettering: Lettering,
}

struct Measured<'a> {
    element: &'a Element,
    size: Vec2,
    text: Option<Arc<Galley>>,
    inner: Vec<Measured<'a>>,
}

fn measure<'a>(ui: &Ui, lettering: &Lettering, element: &'a Element, width: f32) -> Measured<'a> {
    let (text, inner) = match &element.content {
        Content::Label(text, size) | Content::Button(text, size, _) => {
            (Some(lettering.lay_out(ui, text, *size, width)), Vec::new())
        }
        Content::Panel(inner) | Content::Row(inner) => {
            (None, inner.iter().map(|it| measure(ui, lettering, it, width)).collect())
        }
        _ => (None, Vec::new()),
    };
    let sizes = || inner.iter().map(|it: &Measured<'_>| it.size);
    let (largest, words) =
        (sizes().fold(Vec2::ZERO, Vec2::max), text.as_ref().map_or(Vec2::ZERO, |it| it.size()));
    let in_line = sizes().reduce(|sum, size| sum + size + Vec2::splat(GAP)).unwrap_or_default();
    let size = match element.content {
        Content::Panel(_) => vec2(largest.x, in_line.y) + 2.0 * PADDING,
        Content::Row(_) => vec2(in_line.x, largest.y),
        Content::Button(..) => words + vec2(2.0, 1.0) * PADDING,
        _ => words,
    };
    Measured { element, size: size.max(element.size.into()), text, inner }
}

fn alignment(anchor: Anchor) -> Option<Align2> {
    Some(match anchor {
        Anchor::TopLeft => Align2::LEFT_TOP,
        Anchor::Top => Align2::CENTER_TOP,
        Anchor::TopRight => Align2::RIGHT_TOP,
        Anchor::Left => Align2::LEFT_CENTER,
        Anchor::Centre => Align2::CENTER_CENTER,
        Anchor::Right => Align2::RIGHT_CENTER,
        Anchor::BottomLeft => Align2::LEFT_BOTTOM,
        Anchor::Bottom => Align2::CENTER_BOTTOM,
        Anchor::BottomRight => Align2::RIGHT_BOTTOM,
        _ => return None,
    })
}

impl Hud {
    /// Takes up a frame's [`fonts`](towbar_stage::Show::fonts). Letters that neither they nor the
    /// built-in font have come from the context's other fonts, which in `eframe` are the system's.
    pub fn use_fonts(&mut self, context: &egui::Context, fonts: &[Arc<Font>]) {
        self.lettering.use_fonts(context, fonts);
    }

    /// Fills `ui`. Returns the name of a button that was pressed.
    pub fn paint(&mut self, ui: &Ui, hud: &[Placed]) -> Option<String> {
        let (screen, mut pressed) = (ui.max_rect(), None);
        let mut rooms = [None; 10];
        for (index, Placed { anchor, offset, element, .. }) in hud.iter().enumerate() {
            let measured = measure(ui, &self.lettering, element, screen.width() * 0.8);
            let (rect, align) = match alignment(*anchor) {
                None => (Rect::from_center_size(screen.min, measured.size), Align::Center),
                Some(align) => {
                    let room: &mut Option<f32> = &mut rooms[anchor.0 as usize];
                    let first = align.align_size_within_rect(measured.size, screen.shrink(MARGIN));
                    let rises = align.y() == Align::Max;
                    let rect = first.translate(vec2(
                        0.0,
                        room.map_or(0.0, |edge| {
                            edge - if rises { first.max.y } else { first.min.y }
                        }),
                    ));
                    *room = Some(if rises { rect.min.y - GAP } else { rect.max.y + GAP });
                    (rect, align.x())
                }
            };
            self.paint_one(
                ui,
                &measured,
                rect.translate(offset.into()),
                align,
                ui.scope_id().with(index),
                &mut pressed,
            );
        }
        self.textures.forget_dropped();
        pressed
    }

    /// What is in a panel keeps to the same side as the panel's anchor.
    fn paint_one(
        &mut self,
        ui: &Ui,
        it: &Measured<'_>,
        rect: Rect,
        align: Align,
        id: egui::Id,
        pressed: &mut Option<String>,
    ) {
        let [red, green, blue, opacity] =
            it.element.colour.map(|part| (part * 255.0).round() as u8);
        let (colour, painter) =
            (Color32::from_rgba_unmultiplied(red, green, blue, opacity), ui.painter());
        let (mut room, mut align) = (rect, Align2([align, Align::Center]));
        match &it.element.content {
            Content::Bar(value) => {
                painter.rect_filled(rect, 4.0, Color32::from_black_alpha(130));
                let filled = rect.with_max_x(rect.min.x + rect.width() * value);
                painter.with_clip_rect(filled).rect_filled(rect, 4.0, colour);
            }
            Content::Image(picture) => {
                let texture = self.textures.of(picture, |picture| {
                    let size = picture.size.map(|side| side as usize);
                    let image = egui::ColorImage::from_rgba_unmultiplied(
                        size,
                        picture.pixels.as_flattened(),
                    );
                    ui.ctx().load_texture("hud", image, egui::TextureOptions::LINEAR)
                });
                painter.image(
                    texture.id(),
                    rect,
                    Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0),
                    colour,
                );
            }
            Content::Button(.., name) => {
                let response = ui.interact(rect, id, Sense::CLICK);
                painter.rect_filled(
                    rect,
                    6.0,
                    Color32::from_rgb(0x24, 0x68, 0xd4).gamma_multiply(if response.hovered() {
                        1.0
                    } else {
                        0.85
                    }),
                );
                *pressed = pressed.take().or_else(|| response.clicked().then(|| name.clone()));
                align = Align2::CENTER_CENTER;
            }
            Content::Panel(_) => {
                painter.rect_filled(rect, 10.0, colour);
                room = rect.shrink2(PADDING);
            }
            _ => {}
        }
        if let Some(text) = &it.text {
            let corner = align.align_size_within_rect(text.size(), rect).min;
            painter.galley(
                corner + vec2(1.0, 1.5),
                text.clone(),
                Color32::from_black_alpha(opacity / 3 * 2),
            );
            painter.galley(corner, text.clone(), colour);
        }
        for (index, inner) in it.inner.iter().enumerate() {
            let is_row = matches!(it.element.content, Content::Row(_));
            let corner = if is_row { Align2::LEFT_CENTER } else { Align2([align.x(), Align::Min]) };
            let rect = corner.align_size_within_rect(inner.size, room);
            room = if is_row {
                room.with_min_x(rect.max.x + GAP)
            } else {
                room.with_min_y(rect.max.y + GAP)
            };
            self.paint_one(ui, inner, rect, align.x(), id.with(index), pressed);
        }
    }
}
