//! Paints the stage's widgets with egui, and tells what the pointer and the keyboard do to them.

mod canvas;
mod inputs;
mod scrolling;

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Color32, Galley, Id, Painter, Rect, Response, Sense, StrokeKind, TextureHandle};
use egui::{TextureId, Ui, Vec2, vec2};
use serde_json::Value;
use towbar_stage::{Area, Content, Element, Focus, Font, Picture, Placed, lay_out};

use crate::lettering::Lettering;
use crate::mirrored::Mirrored;

const DISABLED_OPACITY: f32 = 0.4;
const FOCUS_MARK: Color32 = Color32::from_rgb(0xff, 0xd9, 0x73);
const TOOLTIP_WIDTH: f32 = 300.0;

type Laid<'a> = towbar_stage::Laid<'a, Arc<Galley>>;

/// Paints the mods' widgets.
///
/// ```
/// use serde_json::Value;
/// use towbar_render::Hud;
///
/// fn paint(hud: &mut Hud, ui: &egui::Ui, show: &towbar_stage::Show) -> (Vec<(String, Value)>, Option<String>) {
///     hud.use_fonts(ui.ctx(), &show.fonts);
///     let click = hud.paint(ui, &show.hud);
///     // Give these to `Stage::fill_in` and then that to `Stage::click`, between two ticks.
///     (hud.take_values(), click)
/// }
/// ```
#[derive(Default)]
pub struct Hud {
    textures: Mirrored<Picture, TextureHandle>,
    lettering: Lettering,
    /// By the key of each list that is shown.
    lists: HashMap<u64, scrolling::List>,
    editor: Option<inputs::Editor>,
    values: Vec<(String, Value)>,
}

/// What one frame's painting has met so far.
#[derive(Default)]
struct Found<'a> {
    click: Option<String>,
    /// The topmost list under the pointer.
    wheeled: Option<u64>,
    /// Of the widget under the pointer, and of the one that has been steered to.
    tooltips: [Option<(&'a str, Rect)>; 2],
    is_typing: bool,
}

/// Where a widget is painted.
#[derive(Clone)]
struct Spot<'u> {
    ui: &'u Ui,
    /// It is clipped to the lists around the widget.
    painter: Painter,
    /// From the layout's coordinates to egui's.
    shift: Vec2,
}

impl Spot<'_> {
    fn rect(&self, Area { min, max }: Area) -> Rect {
        Rect::from_min_max(min.into(), max.into()).translate(self.shift)
    }

    fn sense(&self, rect: Rect, id: Id, sense: Sense) -> Response {
        self.ui.interact(rect.intersect(self.painter.clip_rect()), id, sense)
    }

    fn write(&self, it: &Laid<'_>, colour: Color32) {
        if let Some((corner, text)) = &it.text {
            let (corner, shadow) = (egui::Pos2::from(corner) + self.shift, colour.a() / 3 * 2);
            self.painter.galley(
                corner + vec2(1.0, 1.5),
                text.clone(),
                Color32::from_black_alpha(shadow),
            );
            self.painter.galley(corner, text.clone(), colour);
        }
    }
}

fn colour(parts: [f32; 4]) -> Color32 {
    let [red, green, blue, opacity] = parts.map(|part| (part * 255.0).round() as u8);
    Color32::from_rgba_unmultiplied(red, green, blue, opacity)
}

/// The game's own widgets have no key, and keep their order.
fn id_of(ui: &Ui, element: &Element) -> Id {
    ui.scope_id().with(("widget", element.key, element.name()))
}

impl Hud {
    /// Takes up a frame's [`fonts`](towbar_stage::Show::fonts). Letters that neither they nor the
    /// built-in font have come from the context's other fonts, which in `eframe` are the system's.
    pub fn use_fonts(&mut self, context: &egui::Context, fonts: &[Arc<Font>]) {
        self.lettering.use_fonts(context, fonts);
    }

    /// Fills `ui`. Returns the name of a widget that was clicked.
    pub fn paint(&mut self, ui: &Ui, hud: &[Placed]) -> Option<String> {
        let (screen, mut found) = (ui.max_rect(), Found::default());
        let roots = lay_out(hud, screen.size().into(), &mut |text, size, width| {
            let galley = self.lettering.lay_out(ui, text, size, width);
            (galley.size().into(), galley)
        });
        let spot = Spot { ui, painter: ui.painter().clone(), shift: screen.min.to_vec2() };
        for (place, layer) in roots.chunk_by(|one, other| one.layer == other.layer).enumerate() {
            let mut covers = Vec::new();
            layer.iter().filter(|_| place > 0).for_each(|it| it.add_covers(&mut covers));
            for (index, area) in covers.into_iter().enumerate() {
                found.cover(&spot, spot.rect(area), ui.scope_id().with(("cover", place, index)));
            }
            for root in layer {
                if let Content::Dialog(_) = root.element.content {
                    spot.painter.rect_filled(screen, 0.0, Color32::from_black_alpha(110));
                    found.cover(&spot, screen, id_of(ui, root.element).with("around"));
                }
                self.paint_one(&spot, root, &mut found);
            }
        }
        if let Some((text, beside)) = found.tooltips[0].or(found.tooltips[1]) {
            self.paint_tooltip(ui, text, beside);
        }
        self.finish_lists(ui, found.wheeled);
        self.editor.take_if(|_| !found.is_typing);
        self.textures.forget_dropped();
        found.click
    }

    /// The inputs that the player has set since the last call, each with its value.
    pub fn take_values(&mut self) -> Vec<(String, Value)> {
        std::mem::take(&mut self.values)
    }

    fn texture(&mut self, ui: &Ui, picture: &Arc<Picture>) -> TextureId {
        let upload = |picture: &Picture| {
            let size = picture.size.map(|side| side as usize);
            let image =
                egui::ColorImage::from_rgba_unmultiplied(size, picture.pixels.as_flattened());
            ui.ctx().load_texture("hud", image, egui::TextureOptions::LINEAR)
        };
        self.textures.of(picture, upload).id()
    }

    fn paint_one<'a>(&mut self, around: &Spot<'_>, it: &Laid<'a>, found: &mut Found<'a>) {
        let (element, rect, mut spot) = (it.element, around.rect(it.area), around.clone());
        found.is_typing |= element.focus == Some(Focus::Typing);
        // The editor keeps egui's focus only for as long as it is there.
        if !rect.intersects(spot.painter.clip_rect()) && !found.is_typing {
            return;
        }
        if !element.is_enabled {
            spot.painter.multiply_opacity(DISABLED_OPACITY);
        }
        let (colour, painter) = (colour(element.colour), &spot.painter);
        let mut response = (!element.tooltip.is_empty() && element.name().is_none())
            .then(|| spot.sense(rect, id_of(spot.ui, element).with("tooltip"), Sense::HOVER));
        match &element.content {
            Content::Label(..) => spot.write(it, colour),
            Content::Bar(value) => {
                painter.rect_filled(rect, 4.0, Color32::from_black_alpha(130));
                let filled = rect.with_max_x(rect.min.x + rect.width() * value);
                painter.with_clip_rect(filled).rect_filled(rect, 4.0, colour);
            }
            Content::Image(picture) => {
                let whole = Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0);
                painter.image(self.texture(spot.ui, picture), rect, whole, colour);
            }
            Content::Button(..) => response = Some(inputs::button(&spot, it, found)),
            Content::Input(input) => response = Some(self.paint_input(&spot, it, input, found)),
            Content::Canvas(drawing) => self.paint_canvas(&spot, rect, drawing, colour),
            Content::Panel(_) => _ = painter.rect_filled(rect, 10.0, colour),
            Content::Dialog(_) => {
                painter.rect(
                    rect,
                    14.0,
                    colour,
                    (1.0, Color32::from_white_alpha(30)),
                    StrokeKind::Inside,
                );
            }
            _ => {}
        }
        if matches!(element.focus, Some(Focus::Marked | Focus::Steered)) {
            around.painter.rect_stroke(
                rect.expand(1.5),
                7.0,
                (2.0, FOCUS_MARK),
                StrokeKind::Outside,
            );
        }
        let wanted =
            [response.is_some_and(|it| it.hovered()), element.focus == Some(Focus::Steered)];
        for (slot, _) in found.tooltips.iter_mut().zip(wanted).filter(|it| it.1) {
            *slot = Some((&*element.tooltip, rect)).filter(|it| !it.0.is_empty());
        }
        let inside = match element.content {
            Content::Scroll(_, pages) => self.paint_list(around, it, pages, found),
            _ => around.clone(),
        };
        it.inner.iter().for_each(|inner| self.paint_one(&inside, inner, found));
    }

    fn paint_tooltip(&self, ui: &Ui, text: &str, beside: Rect) {
        let (words, padding) =
            (self.lettering.lay_out(ui, text, 15.0, TOOLTIP_WIDTH), vec2(10.0, 6.0));
        let (size, screen) = (words.size() + 2.0 * padding, ui.max_rect().shrink(4.0));
        let fits_below = beside.max.y + 8.0 + size.y <= screen.max.y;
        let top = if fits_below { beside.max.y + 8.0 } else { beside.min.y - 8.0 - size.y };
        let corner = egui::pos2(beside.center().x - size.x / 2.0, top)
            .min(screen.max - size)
            .max(screen.min);
        let (fill, edge) = (Color32::from_rgb(8, 9, 14), (1.0, Color32::from_white_alpha(70)));
        ui.painter().rect(Rect::from_min_size(corner, size), 6.0, fill, edge, StrokeKind::Inside);
        ui.painter().galley(corner + padding, words, Color32::WHITE);
    }
}

impl Found<'_> {
    /// Keeps the pointer from all that has been painted in `rect`.
    fn cover(&mut self, spot: &Spot<'_>, rect: Rect, id: Id) {
        if spot.sense(rect, id, Sense::CLICK | Sense::DRAG).contains_pointer() {
            self.wheeled = None;
        }
    }
}
