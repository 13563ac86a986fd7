//! Mods' icons and screenshots. Each is read and shrunk on another thread, once it is first drawn.

use std::hash::{Hash, Hasher};
use std::io::Cursor;
use std::sync::{Arc, Weak};

use egui::ecolor::Hsva;
use egui::{Align2, Color32, ColorImage, FontId, Image, Rect, TextureHandle, TextureOptions, Ui};
use towbar::catalog::{ModFiles, Row};
use towbar_index::{Offer, Picture};

use crate::later::Later;
use crate::theme::Palette;

/// Enough for the largest that is drawn, at twice the usual density.
const ICON: [u32; 2] = [112, 112];
const SCREENSHOT: [u32; 2] = [768, 432];
const LARGEST_SIDE: u32 = 4096;

#[derive(Default)]
pub struct Thumbnails {
    installed: Later<Reading, Option<TextureHandle>>,
    offered: Later<(Picture, [u32; 2]), Option<TextureHandle>>,
}

/// A mod's files as they were read once. It does not keep them open.
#[derive(Clone)]
pub struct Reading(Weak<ModFiles>);

impl Reading {
    pub fn of(files: &Arc<ModFiles>) -> Self {
        Self(Arc::downgrade(files))
    }
}

impl PartialEq for Reading {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

impl Eq for Reading {}

impl Hash for Reading {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ptr().hash(state);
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

fn loading(
    ui: &Ui,
    size: [u32; 2],
    read: impl FnOnce() -> Option<Vec<u8>> + Send + 'static,
) -> impl FnOnce() -> Option<TextureHandle> + Send + 'static {
    let context = ui.ctx().clone();
    move || {
        Some(context.load_texture(
            "a mod's picture",
            decode_picture(&read()?, size)?,
            TextureOptions::LINEAR,
        ))
    }
}

impl Thumbnails {
    pub fn paint(&mut self, ui: &Ui, row: &Row, area: Rect, opacity: f32) {
        let texture = row.files().and_then(|files| self.of_files(ui, files));
        paint_icon(ui, texture, (row.files().map(|_| row.id()), row.name()), area, opacity);
    }

    pub fn paint_files(&mut self, ui: &Ui, files: &Arc<ModFiles>, area: Rect) {
        paint_icon(
            ui,
            self.of_files(ui, files),
            (Some(&files.manifest().id), &files.manifest().name),
            area,
            1.0,
        );
    }

    pub fn paint_offer(&mut self, ui: &Ui, offer: &Arc<Offer>, area: Rect) {
        let texture = offer.latest().icon().and_then(|icon| self.of_offer(ui, offer, icon, ICON));
        paint_icon(ui, texture, (Some(offer.id()), offer.name()), area, 1.0);
    }

    pub fn paint_screenshot(&mut self, ui: &Ui, offer: &Arc<Offer>, picture: &Picture, area: Rect) {
        match self.of_offer(ui, offer, picture, SCREENSHOT) {
            Some(texture) => Image::new(texture).corner_radius(6).paint_at(ui, area),
            None => _ = ui.painter().rect_filled(area, 6, Palette::of(ui).raised),
        }
    }

    /// Those that could not be fetched are tried again.
    pub fn forget_offers(&mut self) {
        self.offered = Later::default();
    }

    fn of_files(&mut self, ui: &Ui, files: &Arc<ModFiles>) -> Option<&TextureHandle> {
        let own = files.clone();
        self.installed
            .get(ui.ctx(), Reading::of(files), loading(ui, ICON, move || own.icon()))?
            .as_ref()
    }

    fn of_offer(
        &mut self,
        ui: &Ui,
        offer: &Arc<Offer>,
        picture: &Picture,
        size: [u32; 2],
    ) -> Option<&TextureHandle> {
        let (offer, own) = (offer.clone(), picture.clone());
        self.offered
            .get(
                ui.ctx(),
                (picture.clone(), size),
                loading(ui, size, move || offer.picture(&own).ok()),
            )?
            .as_ref()
    }
}

/// A mod without an icon gets its initial, on a colour of its own. With no id, that is grey.
fn paint_icon(
    ui: &Ui,
    texture: Option<&TextureHandle>,
    (id, name): (Option<&str>, &str),
    area: Rect,
    opacity: f32,
) {
    let radius = area.width() / 5.0;
    if let Some(texture) = texture {
        return Image::new(texture)
            .corner_radius(radius)
            .tint(Color32::WHITE.gamma_multiply(opacity))
            .paint_at(ui, area);
    }
    let hue = id
        .unwrap_or("")
        .bytes()
        .fold(7u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
        % 360;
    let saturation = if id.is_some() { 0.72 } else { 0.0 };
    let fill = Color32::from(Hsva::new(hue as f32 / 360.0, saturation, 0.24, 1.0));
    ui.painter().rect_filled(area, radius, fill.gamma_multiply(opacity));
    let initial = name.chars().find(|it| it.is_alphanumeric()).unwrap_or('?').to_uppercase();
    ui.painter().text(
        area.center(),
        Align2::CENTER_CENTER,
        initial,
        FontId::proportional(area.width() / 2.0),
        Color32::WHITE.gamma_multiply(opacity.max(0.8)),
    );
}
