//! Mods' icons. Each is read and shrunk on another thread, once its mod is first drawn.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::{Arc, Weak, mpsc};
use std::thread;

use egui::ecolor::Hsva;
use egui::{
    Align2, Color32, ColorImage, Context, FontId, Image, Rect, TextureHandle, TextureOptions, Ui,
};
use towbar::catalog::{ModFiles, Row};

/// Enough for the largest that is drawn, at twice the usual density.
const PIXELS: u32 = 112;
const LARGEST_SIDE: u32 = 4096;

type Loaded = (String, Option<TextureHandle>);

pub struct Thumbnails {
    /// By id, with the files that it was last asked of.
    known: HashMap<String, (Weak<ModFiles>, Option<TextureHandle>)>,
    wanted: mpsc::Sender<(Arc<ModFiles>, Context)>,
    loaded: mpsc::Receiver<Loaded>,
}

impl Default for Thumbnails {
    fn default() -> Self {
        let ((wanted, inbox), (outbox, loaded)) =
            (mpsc::channel::<(Arc<ModFiles>, Context)>(), mpsc::channel());
        thread::spawn(move || {
            for (files, context) in inbox {
                let id = files.manifest().id.clone();
                let texture = (files.icon().and_then(|png| decode_picture(&png, [PIXELS; 2])))
                    .map(|image| context.load_texture(&id, image, TextureOptions::LINEAR));
                let is_new = texture.is_some();
                if outbox.send((id, texture)).is_ok() && is_new {
                    context.request_repaint();
                }
            }
        });
        Self { known: HashMap::new(), wanted, loaded }
    }
}

/// Scaled and cropped to this size.
pub fn decode_picture(file: &[u8], [width, height]: [u32; 2]) -> Option<ColorImage> {
    let mut reader = image::ImageReader::new(Cursor::new(file)).with_guessed_format().ok()?;
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LARGEST_SIDE), Some(LARGEST_SIDE));
    reader.limits(limits);
    let small =
        reader.decode().ok()?.resize_to_fill(width, height, image::imageops::Triangle).into_rgba8();
    Some(ColorImage::from_rgba_unmultiplied([width as usize, height as usize], &small))
}

impl Thumbnails {
    /// A mod without an icon gets its initial, on a colour of its own.
    pub fn paint(&mut self, ui: &Ui, row: &Row, area: Rect, opacity: f32) {
        let radius = area.width() / 5.0;
        if let Some(texture) = self.texture(ui.ctx(), row) {
            return Image::new(texture)
                .corner_radius(radius)
                .tint(Color32::WHITE.gamma_multiply(opacity))
                .paint_at(ui, area);
        }
        let hue = row
            .id()
            .bytes()
            .fold(7u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
            % 360;
        let saturation = if row.files().is_some() { 0.72 } else { 0.0 };
        let fill = Color32::from(Hsva::new(hue as f32 / 360.0, saturation, 0.24, 1.0));
        ui.painter().rect_filled(area, radius, fill.gamma_multiply(opacity));
        let initial =
            row.name().chars().find(|it| it.is_alphanumeric()).unwrap_or('?').to_uppercase();
        ui.painter().text(
            area.center(),
            Align2::CENTER_CENTER,
            initial,
            FontId::proportional(area.width() / 2.0),
            Color32::WHITE.gamma_multiply(opacity.max(0.8)),
        );
    }

    fn texture(&mut self, context: &Context, row: &Row) -> Option<&TextureHandle> {
        for (id, texture) in self.loaded.try_iter() {
            self.known.entry(id).or_default().1 = texture;
        }
        let (files, known) = (row.files()?, self.known.entry(row.id().to_owned()).or_default());
        if !std::ptr::eq(known.0.as_ptr(), Arc::as_ptr(files)) {
            known.0 = Arc::downgrade(files);
            self.wanted.send((files.clone(), context.clone())).ok();
        }
        known.1.as_ref()
    }
}
